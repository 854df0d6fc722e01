#include "models/datapath/lane_words.h"

#include <algorithm>
#include <cstring>
#include <limits>

namespace takt {
namespace {

/// Calls `visit` with a zero of the integer type that holds an element.
template <typename Visit>
void with_stored_integer(ElementType type, const Visit& visit) {
  const bool has_sign = info(type).lowest < 0;
  if (size_of(type) == 1) return has_sign ? visit(std::int8_t{}) : visit(std::uint8_t{});
  return has_sign ? visit(std::int16_t{}) : visit(std::uint16_t{});
}

}  // namespace

void read_words(ElementType type, const std::uint8_t* from, std::span<std::int32_t> words) {
  if (size_of(type) == sizeof words[0]) {
    std::memcpy(words.data(), from, words.size_bytes());
    return;
  }
  with_stored_integer(type, [&](auto element) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      std::memcpy(&element, from + i * sizeof element, sizeof element);
      words[i] = element;
    }
  });
}

void write_words(ElementType type, std::span<const std::int32_t> words, std::uint8_t* to) {
  if (size_of(type) == sizeof words[0]) {
    std::memcpy(to, words.data(), words.size_bytes());
    return;
  }
  with_stored_integer(type, [&]<typename T>(T element) {
    using Limits = std::numeric_limits<T>;
    // Copies, which the bytes written cannot alias, so that the loop is vectorised.
    const std::span<const std::int32_t> from = words;
    std::uint8_t* const bytes = to;
    for (std::size_t i = 0; i < from.size(); ++i) {
      element = static_cast<T>(std::clamp<std::int32_t>(from[i], Limits::min(), Limits::max()));
      std::memcpy(bytes + i * sizeof element, &element, sizeof element);
    }
  });
}

}  // namespace takt
