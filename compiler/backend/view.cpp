#include "compiler/backend/view.h"

#include <algorithm>
#include <numeric>

#include "support/integer.h"

namespace takt {

View View::slice(int axis, std::int64_t start, std::int64_t count, std::int64_t step) const {
  View result = *this;
  result.address += start * strides[axis];
  result.shape[axis] = count;
  result.strides[axis] *= step;
  return result;
}

View View::box(const Shape& start, const Shape& counts) const {
  return {std::inner_product(start.begin(), start.end(), strides.begin(), address), counts, strides,
          type};
}

View View::transposed(const std::vector<int>& permutation) const {
  View result = *this;
  for (int axis = 0; axis < rank(); ++axis) {
    result.shape[axis] = shape[permutation[axis]];
    result.strides[axis] = strides[permutation[axis]];
  }
  return result;
}

View View::broadcast(const Shape& to) const {
  View result{address, to, Shape(to.size()), type};
  const int added = result.rank() - rank();  // negative when a table meets a lone element
  for (int axis = std::max(0, -added); axis < rank(); ++axis) {
    if (shape[axis] == to[added + axis]) result.strides[added + axis] = strides[axis];
  }
  return result;
}

std::optional<View> View::reshaped(const Shape& to) const {
  View result{address, to, dense_strides(to, size_of(type)), type};
  if (size() == 0) return result;
  // Each new axis must be cut from one run of evenly spaced elements.
  std::vector<PairedAxis> runs = merge_axes(shape, strides, strides);
  for (int axis = result.rank() - 1; axis >= 0; --axis) {
    if (runs.empty()) {
      if (axis + 1 < result.rank()) result.strides[axis] = result.strides[axis + 1] * to[axis + 1];
      continue;
    }
    PairedAxis& run = runs.back();
    if (run.count % to[axis] != 0) return std::nullopt;
    result.strides[axis] = run.stride;
    run.stride *= to[axis];
    if ((run.count /= to[axis]) == 1) runs.pop_back();
  }
  return result;
}

AxisOrder View::order() const {
  AxisOrder axes = row_major(rank());
  std::stable_sort(axes.begin(), axes.end(), [&](int a, int b) {
    return std::pair(std::abs(strides[a]), shape[a] > 1) >
           std::pair(std::abs(strides[b]), shape[b] > 1);
  });
  return axes;
}

AxisOrder row_major(int rank) {
  AxisOrder order(rank);
  std::iota(order.begin(), order.end(), 0);
  return order;
}

View dense_view(std::int64_t address, const Shape& shape, ElementType type,
                const AxisOrder& order) {
  View view{address, shape, Shape(shape.size()), type};
  std::int64_t stride = size_of(type);
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    view.strides[*axis] = stride;
    stride *= shape[*axis];
  }
  return view;
}

bool same_strides(const View& a, const View& b) {
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] != b.strides[axis]) return false;
  }
  return true;
}

std::vector<PairedAxis> merge_axes(const Shape& shape, const Shape& strides,
                                   const Shape& other_strides) {
  std::vector<PairedAxis> axes;
  axes.reserve(shape.size());
  merge_axes(shape, strides, other_strides, axes);
  return axes;
}

void merge_axes(const Shape& shape, const Shape& strides, const Shape& other_strides,
                std::vector<PairedAxis>& axes) {
  axes.clear();
  for (std::size_t a = 0; a < shape.size(); ++a) {
    if (shape[a] == 1) continue;
    if (!axes.empty() && axes.back().stride == strides[a] * shape[a] &&
        axes.back().other_stride == other_strides[a] * shape[a]) {
      axes.back() = {axes.back().count * shape[a], strides[a], other_strides[a]};
    } else {
      axes.push_back({shape[a], strides[a], other_strides[a]});
    }
  }
}

Shape contiguous_box(const Shape& shape, std::int64_t elements) {
  Shape box(shape.size(), 1);
  for (auto axis = std::ssize(shape) - 1; axis >= 0 && shape[axis] > 0; --axis) {
    if (shape[axis] > elements) {
      box[axis] = ceil_div(shape[axis], ceil_div(shape[axis], elements));
      break;
    }
    box[axis] = shape[axis];
    elements /= shape[axis];
  }
  return box;
}

}  // namespace takt
