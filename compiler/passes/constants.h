// New constants from old. Values are made on first use; only finding a scale reads them at once.
#pragma once

#include "compiler/graph/graph.h"

namespace takt {

/// Keeps products of two scales normal numbers.
inline constexpr float kLeastScale = 1e-18F;

/// The real values that a tensor takes. It always holds zero, which padding must represent.
struct Range {
  float lowest = 0, highest = 0;

  void include(const Range& other);
  /// Values that are not finite do not count.
  void include(float value);
};

/// Stands in for every range in a timing-only run. Steps in a simple ratio other than 1 would put
/// sums on ties, where a drain's table may not fit as it does for real scales.
inline constexpr Range kPlaceholderRange{-4, 4};

/// The int8 quantisation whose 255 steps span `range`.
Quantisation spanning(const Range& range);
/// The int8 quantisation with a zero point of 0 that holds `range`.
Quantisation symmetric(const Range& range);
/// The real values that a quantised tensor can hold.
Range representable_range(const Tensor& tensor);
Range range_of_constant(const Tensor& constant);

/// The real value of a constant of one element, unless the model lacks it.
std::optional<double> single_number(const Tensor& tensor);
Tensor scalar_constant(double value);

Tensor folded_constant(const Operation& operation, const std::vector<Tensor>& inputs);
Tensor converted_constant(const Tensor& constant, ElementType type,
                          std::optional<Quantisation> quantisation = {});
/// Float `weights` with each index of their last axis times its own of the float `factors`.
Tensor scaled_channels(const Tensor& weights, const Tensor& factors);

/// Symmetric int8 with a scale for each index of the last axis, none below its `least_scales`.
/// Without values, the scales are placeholders.
Tensor symmetric_weights(const Tensor& weights, bool with_values,
                         const std::vector<float>& least_scales = {});

/// The steps in which a quantised layer's accumulators, and so its bias, count.
Quantisation accumulator_steps(const Tensor& input, const Tensor& weights);

}  // namespace takt
