#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

namespace takt {

/// Names for a sentence. Of many, only the first few and the last.
inline std::string short_list(const std::vector<std::string>& names) {
  constexpr std::size_t kShown = 3;
  if (names.size() <= kShown + 2) return fmt::to_string(fmt::join(names, ", "));
  return fmt::format("{}, {} more and {}", fmt::join(names.begin(), names.begin() + kShown, ", "),
                     names.size() - kShown - 1, names.back());
}

}  // namespace takt
