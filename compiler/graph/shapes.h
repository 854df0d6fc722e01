#pragma once

#include "compiler/graph/graph.h"

namespace takt {

inline constexpr std::size_t kMaxRank = 8;
inline constexpr std::int64_t kMaxDimension = INT32_MAX;
inline constexpr std::int64_t kMaxElements = std::int64_t{1} << 40;

/// Throws InputError, naming the tensor, for a negative size or a shape past the limits.
void check_shape(const std::string& name, const Shape& shape);

/// The shapes of a node's outputs. Throws InputError, naming the node, if its inputs and
/// attributes do not agree.
std::vector<Shape> infer_shapes(const Graph& graph, const Node& node);

/// The shape of a normalisation's gain and bias, for an input of shape `x`.
Shape gain_shape(const op::Normalise& norm, const Shape& x);

/// The shape that numpy broadcasts both to, if there is one.
std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b);

/// A four-dimensional shape by meaning.
struct ImageShape {
  std::int64_t batch, channels;
  op::Pair size;

  static ImageShape of(const Shape& shape, op::Layout layout);
  Shape in(op::Layout layout) const;
};

constexpr int channel_axis(op::Layout layout) { return layout == op::Layout::Nchw ? 1 : 3; }
/// The columns' axis is the next.
constexpr int row_axis(op::Layout layout) { return layout == op::Layout::Nchw ? 2 : 1; }

/// The rows (axis 0) or columns (axis 1) that one placement of a window spans.
constexpr std::int64_t window_span(const op::Window& window, int axis) {
  return (window.kernel[axis] - 1) * window.dilation[axis] + 1;
}

}  // namespace takt
