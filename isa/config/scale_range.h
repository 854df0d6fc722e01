// The shifts that a Scale may have.
#pragma once

#include <string_view>

#include "isa/config/arithmetic.h"
#include "isa/config/hardware.h"
#include "support/error.h"

namespace takt {

inline constexpr std::int32_t kSmallestShift = -31, kLargestShift = 30;

/// A scale for a narrow drain or for ROW that gives the same bytes. A multiplier need not use all
/// its bits.
constexpr Scale narrowed(Scale scale) {
  for (; scale.shift > kLargestNarrowShift; --scale.shift)
    scale.multiplier = saturate_i32(std::int64_t{2} * scale.multiplier);
  return scale;
}

/// `owner` names what the scale belongs to.
inline void check_shift(Scale scale, std::int32_t largest, std::string_view owner) {
  if (scale.shift < kSmallestShift || scale.shift > largest)
    refuse("a {}'s shift is {}, outside {} to {}", owner, scale.shift, kSmallestShift, largest);
}

}  // namespace takt
