#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "support/array.h"

namespace takt {

/// Axes from the outermost in memory to the innermost.
using AxisOrder = std::vector<int>;

/// A strided array in DRAM or the buffer. Strides are in bytes, and may be zero or negative.
struct View {
  std::int64_t address = 0;
  Shape shape, strides;
  ElementType type = ElementType::F32;

  int rank() const { return static_cast<int>(shape.size()); }
  std::int64_t size() const { return element_count(shape); }

  /// `count` positions of one axis, `step` apart.
  View slice(int axis, std::int64_t start, std::int64_t count, std::int64_t step = 1) const;
  View box(const Shape& start, const Shape& counts) const;
  /// Axis i of the result is axis permutation[i].
  View transposed(const std::vector<int>& permutation) const;
  /// As numpy broadcasts.
  View broadcast(const Shape& to) const;
  /// The same elements in row-major order under another shape, if strides can express that.
  std::optional<View> reshaped(const Shape& to) const;
  /// By falling stride.
  AxisOrder order() const;
};

/// Views address the on-chip buffer from here, beyond any DRAM and below the emitter's constants.
inline constexpr std::int64_t kBufferBase = std::int64_t{1} << 46;
inline bool is_in_buffer(const View& view) { return view.address / kBufferBase == 1; }

AxisOrder row_major(int rank);
/// Without gaps, with its axes in `order`.
View dense_view(std::int64_t address, const Shape& shape, ElementType type, const AxisOrder& order);

/// Whether two views of one shape space their elements alike.
bool same_strides(const View& a, const View& b);

/// A loop over two strided layouts at once.
struct PairedAxis {
  std::int64_t count, stride, other_stride;
};
/// Drops axes of one element, and joins neighbours that are contiguous in both layouts.
std::vector<PairedAxis> merge_axes(const Shape& shape, const Shape& strides,
                                   const Shape& other_strides);
/// The same, replacing the content of `axes`.
void merge_axes(const Shape& shape, const Shape& strides, const Shape& other_strides,
                std::vector<PairedAxis>& axes);

/// The shape of the largest boxes, of at most `elements`, that are contiguous in row-major order.
Shape contiguous_box(const Shape& shape, std::int64_t elements);

/// Calls visit(start, counts) for the boxes of shape `box`, or less at the edges, that cover
/// `shape`.
template <typename Visit>
void for_each_box(const Shape& shape, const Shape& box, Visit&& visit) {
  if (element_count(shape) == 0) return;
  Shape start(shape.size()), counts(shape.size());
  while (true) {
    for (std::size_t a = 0; a < shape.size(); ++a)
      counts[a] = std::min(box[a], shape[a] - start[a]);
    visit(std::as_const(start), std::as_const(counts));
    auto axis = std::ssize(shape) - 1;
    for (; axis >= 0 && (start[axis] += box[axis]) >= shape[axis]; --axis) start[axis] = 0;
    if (axis < 0) return;
  }
}

}  // namespace takt
