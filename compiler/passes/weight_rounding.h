// Rounds float weights to 4 bits, in the form of compiler/graph/grouped_weights.h.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "compiler/graph/graph.h"

namespace takt {

/// Consecutive input channels that share a spacing. It is onnxruntime's usual block.
inline constexpr std::int64_t kWeightGroup = 32;

/// The sums of x[i] * x[j] over the rows x that a matrix of weights meets. Only pairs within one
/// block are kept, so that time and memory follow the size of the weights.
class InputMoments {
 public:
  static constexpr std::int64_t kBlock = 256;

  explicit InputMoments(std::int64_t depth) : depth_(depth), products_(depth * kBlock) {}
  /// Any number of whole rows.
  void add(std::span<const float> values);
  /// For the `size` rows of weights from `first` on: entry [i * size + j] is the share of row i's
  /// rounding error that a later row j should make up for.
  std::vector<float> compensation(std::int64_t first, std::int64_t size) const;

 private:
  std::int64_t depth_, rows_ = 0;
  std::vector<float> products_;
};

/// Weights [..., in, out] as int8 with a scale for each output channel, and 16 values in each
/// group. Values that are evenly spaced already keep their codes, as far as the spacings allow.
/// With `moments`, rounding minimises the error of the products, and not of the weights. Without
/// values, the scales are placeholders.
Tensor four_bit_weights(const Tensor& weights, bool with_values,
                        const InputMoments* moments = nullptr);

}  // namespace takt
