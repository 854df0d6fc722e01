#include "compiler/backend/vector/fixed_point.h"

#include <bit>

#include "compiler/backend/engine/numerics.h"
#include "compiler/backend/vector/numbers.h"
#include "isa/config/scale_range.h"

namespace takt::alu {
namespace {

std::int32_t fixed(double value, int fraction_bits) {
  return static_cast<std::int32_t>(std::llround(std::ldexp(value, fraction_bits)));
}

/// Computed in 16 bits: the input on the output's scale, times a gate from 0 to 1.
std::int32_t fixed_hard_swish(std::int32_t centred, float x_scale, float y_scale) {
  const auto saturated = [](std::int64_t v) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(v, INT16_MIN, INT16_MAX));
  };
  const auto times = [&](std::int32_t v, Scale scale) {
    return saturated(
        (v * saturated((std::int64_t{scale.multiplier} + (1 << 15)) >> 16) + (1 << 14)) >> 15);
  };
  const std::int32_t fine = centred * 128;
  const Scale to_gate = scale_from(x_scale / 128 / (3.0F / 32768));
  const Scale to_output = scale_from(x_scale / 128 / y_scale);
  const std::int32_t gate =
      to_gate.shift > 0
          ? saturated(2 * times(saturated(std::int64_t{fine} << (to_gate.shift - 1)), to_gate))
          : takt::rounding_shift(times(fine, to_gate), -to_gate.shift);
  const std::int32_t product = ((gate + (1 << 15)) >> 1) * times(fine, to_output) / (1 << 15);
  return to_output.shift > 0 ? saturated(std::int64_t{product} << to_output.shift)
                             : takt::rounding_shift(product, -to_output.shift);
}

/// 1 / sqrt(x) for a positive integer, by five Newton steps with 28 fraction bits.
Scale inverse_root(std::int32_t x) {
  using takt::multiply_high;
  if (x <= 1) return {INT32_MAX, 0};
  // An even shift brings x to [2^27, 2^29).
  const int pairs = (std::countl_zero(static_cast<std::uint32_t>(x)) - 1) / 2 - 1;
  const std::int32_t half = takt::rounding_shift((pairs < 0 ? x / 4 : x << (2 * pairs)) >> 1, 1);
  const auto shifted = [](std::int32_t value, int bits) {
    return saturate_i32(std::int64_t{value} * (1 << bits));
  };
  std::int32_t y = fixed(1, 28);
  for (int step = 0; step < 5; ++step) {
    const std::int32_t cube = shifted(multiply_high(multiply_high(y, y), y), 6);
    y = shifted(multiply_high(fixed(1.5, 28), y) - multiply_high(half, cube), 3);
  }
  y = multiply_high(y, fixed(std::sqrt(0.5), 31));
  return pairs > 11 ? Scale{y << (pairs - 11), 0} : Scale{y, pairs - 11};
}

std::int32_t fixed_rsqrt(std::int32_t centred, float x_scale, float y_scale, Rounding rounding) {
  constexpr int kFraction = 20;
  if (centred <= 0) return INT16_MAX;
  const Scale root = inverse_root(centred);
  const Scale to_output = scale_from(1.0 / (std::sqrt(x_scale) * y_scale));
  return requantise(requantise(1, {root.multiplier, root.shift + kFraction}, rounding),
                    {to_output.multiplier, std::max(to_output.shift - kFraction, kSmallestShift)},
                    rounding);
}

}  // namespace

std::int32_t softmax_exponential(std::int32_t distance, double step) {
  using takt::multiply_high, takt::rounding_shift;
  constexpr int kFraction = 26;  // of the argument
  constexpr std::int32_t kQuarter = 1 << (kFraction - 2);
  const Scale scale = scale_from(std::ldexp(step, kFraction));
  if (std::ldexp(distance, scale.shift) > std::ldexp(31, kFraction)) return 0;
  const std::int32_t argument = requantise(-distance, scale, Rounding::Double);
  if (argument == 0) return INT32_MAX;

  // A Taylor series around -1/8 covers the last quarter, and each bit of the rest is a factor.
  const std::int32_t within = (argument & (kQuarter - 1)) - kQuarter;
  const std::int32_t x = within * (1 << (31 - kFraction)) + (1 << 28);
  const std::int32_t square = multiply_high(x, x);
  const std::int32_t higher =
      rounding_shift(multiply_high(square, square), 2) + multiply_high(square, x);
  const std::int32_t series =
      x + rounding_shift(multiply_high(higher, fixed(1.0 / 3, 31)) + square, 1);
  const std::int32_t centre = fixed(std::exp(-0.125), 31);
  std::int32_t result = centre + multiply_high(centre, series);
  for (int power = -2; power <= 4; ++power) {
    if (((within - argument) >> (kFraction + power) & 1) != 0) {
      result = multiply_high(result, fixed(std::exp(-std::ldexp(1, power)), 31));
    }
  }
  return result;
}

Value softmax_reciprocal(const Value& x) {
  // Newton's method on x / 2, with 29 fraction bits.
  const Value half = (x >> 1) & INT32_MAX;
  Value y = multiply_high(half, fixed(-32.0 / 17, 29)) + fixed(48.0 / 17, 29);
  for (int step = 0; step < 3; ++step)
    y = y + (multiply_high(y, (1 << 29) - multiply_high(half, y)) << 2);
  return y + min(y, INT32_MAX - y);  // doubled, and saturated
}

Value inverse_square_root(const Value& x) {
  // The best parabola is within 2.5%. A Newton step then takes 29 fraction bits, and leaves 26.
  Value y = multiply_high(x, fixed(1.638568, 29)) + fixed(-3.285357, 29);
  y = multiply_high(x, y) + fixed(2.670835, 29);
  const auto improved = [&](const Value& guess) {
    return multiply_high(guess, fixed(3, 27) - multiply_high(multiply_high(x, guess), guess));
  };
  return improved(improved(y) << (29 - kInverseRootBits));
}

double unary_table_entry(const op::Unary& unary, const Tensor& x, const Tensor& y,
                         std::int32_t stored, Rounding rounding) {
  using enum op::Unary::Kind;
  const std::int32_t centred = stored - x.zero_point();
  const float real = unary_value(unary, x.scale() * static_cast<float>(centred));
  if (rounding == Rounding::Even) return double{std::nearbyint(real / y.scale())} + y.zero_point();
  const auto times = [&](float factor) {
    return requantise(centred, byte_scale(x.scale() * factor / y.scale()), rounding) +
           y.zero_point();
  };
  if (unary.kind == LeakyRelu) return times(centred < 0 ? unary.alpha : 1);
  if (unary.kind == HardSwish)
    return fixed_hard_swish(centred, x.scale(), y.scale()) + y.zero_point();
  if (unary.kind == Clip) {
    const auto [lowest, highest] = stored_clamp(y, {unary.alpha, unary.beta});
    return std::min(std::max(times(1), lowest), highest);
  }
  if (unary.kind == Abs)
    return requantise(std::abs(centred), byte_scale(x.scale() / y.scale()), rounding) +
           y.zero_point();
  if (unary.kind == Rsqrt)
    return fixed_rsqrt(centred, x.scale(), y.scale(), rounding) + y.zero_point();
  if (unary.kind == Sqrt) return double{std::round(real / y.scale())} + y.zero_point();
  if (unary.kind == Log && centred <= 0) return -INFINITY;
  return double{std::round(real * (1 / y.scale()))} + y.zero_point();
}

}  // namespace takt::alu
