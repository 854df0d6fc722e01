#include "isa/instructions/packed_weights.h"

#include <algorithm>
#include <numeric>

#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr int kCodeBits = 4;

constexpr int shift_of_code(std::int64_t tap) { return tap % 2 == 0 ? 0 : kCodeBits; }
constexpr std::int64_t row_of_code(std::int64_t tap) { return kPackedHeaderRows + tap / 2; }

}  // namespace

std::int64_t weight_rows(const Engine& engine, const Dot& dot) {
  const std::int64_t per_run =
      dot.packed != 0 ? std::int64_t{ceil_div(dot.run_length, engine.taps)} * engine.packed_rows
                      : dot.run_length;
  return std::int64_t{dot.kernel_rows} * dot.runs * per_run;
}

bool pack_step(std::span<const std::int8_t> weights, std::uint8_t* column, std::int64_t stride) {
  const auto [lowest, highest] = std::ranges::minmax(weights);
  int common = 0;
  for (const std::int8_t weight : weights) common = std::gcd(common, highest - weight);
  int spacing = kLargestWeightSpacing;
  while (common % spacing != 0) --spacing;
  if (highest - lowest > kLargestWeightCode * spacing) return false;
  column[0] = static_cast<std::uint8_t>(highest);
  column[stride] = static_cast<std::uint8_t>(spacing);
  for (std::int64_t tap = 0; tap < std::ssize(weights); ++tap)
    column[row_of_code(tap) * stride] |= (highest - weights[tap]) / spacing << shift_of_code(tap);
  return true;
}

void unpack_weights(const Engine& engine, const Dot& dot, const std::uint8_t* packed,
                    std::uint8_t* to, std::int64_t row_bytes) {
  const std::int64_t stride = dot.weight_stride, channels = dot.channels;
  int lowest = 0;
  for (std::int64_t run = 0; run < std::int64_t{dot.kernel_rows} * dot.runs; ++run) {
    for (int first = 0; first < dot.run_length; first += engine.taps) {
      for (int tap = 0; tap < std::min(engine.taps, dot.run_length - first); ++tap) {
        const std::uint8_t* codes = packed + row_of_code(tap) * stride;
        for (std::int64_t n = 0; n < channels; ++n) {
          const int weight = static_cast<std::int8_t>(packed[n]) -
                             (codes[n] >> shift_of_code(tap) & kLargestWeightCode) *
                                 (packed[stride + n] & kLargestWeightSpacing);
          lowest = std::min(lowest, weight);
          to[n] = static_cast<std::uint8_t>(weight);
        }
        to += row_bytes;
      }
      packed += engine.packed_rows * stride;
    }
  }
  if (lowest < INT8_MIN) refuse("a packed weight is {}, below the least int8", lowest);
}

}  // namespace takt
