#include "isa/config/arithmetic.h"

#include <bit>
#include <cmath>

#include "isa/config/scale_range.h"
#include "support/integer.h"

namespace takt {

Scale scale_from(double factor) {
  int exponent = 0;
  std::int64_t multiplier = std::llround(std::ldexp(std::frexp(factor, &exponent), 31));
  if (std::abs(multiplier) == std::int64_t{1} << 31) {
    multiplier /= 2;
    ++exponent;
  }
  if (exponent < kSmallestShift) return {};
  if (exponent > kLargestShift) return {factor < 0 ? -INT32_MAX : INT32_MAX, kLargestShift};
  return {static_cast<std::int32_t>(multiplier), exponent};
}

Scale scale_dividing_by(std::int64_t count) {
  // The multiplier is a little too large, which pushes exact ties away from zero.
  const int bits = 30 + bits_for(count - 1);
  return {static_cast<std::int32_t>((std::int64_t{1} << bits) / count + 1), 31 - bits};
}

}  // namespace takt
