// Chooses how each tensor lies in DRAM, so that few layers need a copy to change it.
#pragma once

#include "compiler/backend/view.h"
#include "compiler/graph/graph.h"

namespace takt {

struct TensorLayout {
  AxisOrder order;
  /// The output of a Concat in which the tensor is made in place, from `offset` along `axis`.
  /// It fills `count` positions, perhaps under another shape.
  std::optional<TensorId> home;
  int axis = 0;
  std::int64_t offset = 0, count = 0;
};

using Layouts = std::vector<TensorLayout>;

Layouts plan_layouts(const Graph& graph);

/// Whether strides alone can usually express a layer.
bool is_view(const Operation& operation);

/// The permutation that turns a spatial layer's tensors into NHWC, which is how they are stored.
AxisOrder channels_last(op::Layout layout);

}  // namespace takt
