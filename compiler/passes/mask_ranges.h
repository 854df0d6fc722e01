// What calibration must know of masks and softmaxes, beyond the values that it sees.
#pragma once

#include <map>
#include <optional>

#include "compiler/passes/constants.h"

namespace takt {

/// Finds how far down the inputs of softmaxes matter: a value far below its row's largest counts
/// for nothing, and may as well saturate. A mask keeps its whole range, even if no sample uses it.
class SoftmaxRanges {
 public:
  explicit SoftmaxRanges(const Graph& graph);
  void observe(TensorId id, const Array& values);
  void adjust(std::vector<Range>& ranges) const;

 private:
  struct Floor {
    int axis;
    float margin;
    std::vector<TensorId> tensors;  // the input, and those that it is only a view of
    float least_peak = INFINITY;
    /// If the last of the tensors is a sum of scores and a mask.
    std::optional<TensorId> scores, mask;
  };
  struct Bounds {
    float lowest, highest;
  };

  std::optional<Bounds> bounds_of(TensorId id, int depth);

  const Graph& graph_;
  std::vector<const Node*> producers_;
  std::map<TensorId, Floor> floors_;
  std::map<TensorId, Bounds> mask_bounds_;
  std::map<TensorId, bool> only_hides_;  // whether each value of a mask is zero or hides a score
};

}  // namespace takt
