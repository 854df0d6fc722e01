#include "compiler/passes/constants.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "compiler/builder/builder.h"
#include "compiler/reference/reals.h"
#include "support/hash.h"

namespace takt {
namespace {

constexpr float kPlaceholderWeightScale = 1.0F / 1024;

/// Calls `visit(index, channel)` for each element of a tensor whose channels are its last axis.
template <typename Visit>
void for_each_by_channel(const Shape& shape, Visit visit) {
  const std::int64_t channels = shape.back(), count = element_count(shape);
  for (std::int64_t row = 0; row < count; row += channels) {
    for (std::int64_t c = 0; c < channels; ++c) visit(row + c, c);
  }
}

}  // namespace

void Range::include(const Range& other) {
  include(other.lowest);
  include(other.highest);
}

void Range::include(float value) {
  if (!std::isfinite(value)) return;
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
}

Quantisation spanning(const Range& range) {
  const float step = range.highest / 255 - range.lowest / 255;
  const float scale = step > 0 ? std::max(step, kLeastScale) : 1.0F / 256;
  return {{scale}, {static_cast<std::int32_t>(INT8_MIN + std::lround(-range.lowest / scale))}};
}

Quantisation symmetric(const Range& range) {
  const float step = std::max(range.highest / INT8_MAX, range.lowest / INT8_MIN);
  return {{step > 0 ? std::max(step, kLeastScale) : 1.0F / 256}, {0}};
}

Range representable_range(const Tensor& tensor) {
  const auto real = [&](std::int64_t stored) {
    return static_cast<float>(stored - tensor.zero_point()) * tensor.scale();
  };
  return {real(info(tensor.type).lowest), real(info(tensor.type).highest)};
}

Range range_of_constant(const Tensor& constant) {
  Range range;
  const Reals reals = real_values(constant, constant.constant.values());
  for (const double value : reals.values) range.include(static_cast<float>(value));
  return range;
}

std::optional<double> single_number(const Tensor& tensor) {
  if (!tensor.constant || tensor.constant.missing() || element_count(tensor.shape) != 1) return {};
  return real_values(tensor, tensor.constant.values()).values[0];
}

Tensor scalar_constant(double value) {
  return {"number", {}, ElementType::F32, {}, Constant(Array::of(ElementType::F32, {}, {value}))};
}

Tensor folded_constant(const Operation& operation, const std::vector<Tensor>& inputs) {
  GraphBuilder builder;
  std::vector<TensorId> ids;
  for (const Tensor& input : inputs) ids.push_back(builder.constant(input));
  return builder[builder.add(inputs[0].name, operation, ids)];
}

Tensor converted_constant(const Tensor& constant, ElementType type,
                          std::optional<Quantisation> quantisation) {
  if (constant.type == type && constant.quantisation == quantisation) return constant;
  GraphBuilder builder;
  return builder[builder.add(constant.name, op::kConvertToEven, {builder.constant(constant)}, type,
                             std::move(quantisation))];
}

Tensor scaled_channels(const Tensor& weights, const Tensor& factors) {
  Tensor scaled = weights;
  const auto make = [from = weights.constant, by = factors.constant] {
    Array result = Array::zeros(ElementType::F32, from.values().shape);
    const auto values = result.as<float>();
    const auto own = from.values().as<float>(), factor = by.values().as<float>();
    for_each_by_channel(result.shape, [&](auto i, auto c) { values[i] = own[i] * factor[c]; });
    return result;
  };
  scaled.constant = Constant(make, weights.constant.missing() || factors.constant.missing());
  scaled.constant.mark_four_bits(weights.constant.four_bits());
  return scaled;
}

Tensor symmetric_weights(const Tensor& weights, bool with_values,
                         const std::vector<float>& least_scales) {
  Tensor result = converted_constant(weights, ElementType::F32);
  const Constant reals = result.constant;
  std::vector<float> scales(weights.shape.back(), with_values ? 0 : kPlaceholderWeightScale);
  if (with_values) {
    const auto values = reals.values().as<float>();
    for_each_by_channel(weights.shape, [&](auto i, auto c) {
      scales[c] =
          std::max(scales[c], std::min(std::abs(values[i]), std::numeric_limits<float>::max()));
    });
    for (std::size_t c = 0; c < scales.size(); ++c) {
      scales[c] = scales[c] > 0 ? std::max(scales[c] / 127, kLeastScale) : kPlaceholderWeightScale;
      if (!least_scales.empty()) scales[c] = std::max(scales[c], least_scales[c]);
    }
  }
  const auto make = [reals, scales] {
    Array stored = Array::zeros(ElementType::I8, reals.values().shape);
    const auto values = reals.values().as<float>();
    const auto steps = stored.as<std::int8_t>();
    for_each_by_channel(stored.shape, [&](auto i, auto c) {
      const float step = std::min(127.0F, std::max(-127.0F, values[i] / scales[c]));
      steps[i] = static_cast<std::int8_t>(step + std::copysign(0.5F, step));
    });
    return stored;
  };
  result.type = ElementType::I8;
  result.quantisation = {scales, std::vector<std::int32_t>(scales.size()),
                         static_cast<int>(weights.shape.size()) - 1};
  const std::string least = hash_of_text(
      {reinterpret_cast<const char*>(least_scales.data()), least_scales.size() * sizeof(float)});
  result.constant = reals.derived(fmt::format("symmetric {} {}", with_values, least),
                                  Constant(make, reals.missing()));
  return result;
}

Quantisation accumulator_steps(const Tensor& input, const Tensor& weights) {
  std::vector<float> scales =
      weights.quantisation ? weights.quantisation->scales : std::vector{1.0F};
  for (float& scale : scales) scale *= input.scale();
  return {scales, std::vector<std::int32_t>(scales.size())};
}

}  // namespace takt
