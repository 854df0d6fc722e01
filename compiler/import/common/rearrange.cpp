#include "compiler/import/common/rearrange.h"

#include <algorithm>
#include <numeric>

namespace takt {
namespace {

std::int64_t exact_quotient(std::int64_t whole, std::int64_t parts, const char* what) {
  if (parts < 1 || parts > whole || whole % parts != 0) {
    refuse("its {} {} do not divide by {}", whole, what, parts);
  }
  return whole / parts;
}

/// Views x as `view`, permutes that, and gives the result `shape`.
TensorId regrouped(LayerBuilder& layer, TensorId x, const Shape& view, std::vector<int> permutation,
                   const Shape& shape) {
  x = layer.add(op::Transpose{std::move(permutation)}, {reshaped(layer, x, view)});
  return reshaped(layer, x, shape);
}

}  // namespace

TensorId reshaped(LayerBuilder& layer, TensorId x, const Shape& shape) {
  return layer.shape(x) == shape ? x : layer.add_part(op::Reshape{shape}, {x});
}

TensorId transposed(LayerBuilder& layer, TensorId x, const std::vector<int>& permutation) {
  return std::ranges::is_sorted(permutation) ? x : layer.add_part(op::Transpose{permutation}, {x});
}

TensorId in_layout(LayerBuilder& layer, TensorId x, op::Layout from, op::Layout to) {
  if (from == to) return x;
  layer.shape(x, 4);
  return transposed(layer, x,
                    to == op::Layout::Nhwc ? std::vector{0, 2, 3, 1} : std::vector{0, 3, 1, 2});
}

Shape complete_shape(Shape shape, std::int64_t count) {
  const auto open = std::ranges::find(shape, -1);
  if (open == shape.end()) return shape;
  const std::string text = shape_text(shape);
  *open = 1;
  std::int64_t left = count;
  for (const std::int64_t size : shape) {
    if (size < 1 || left % size != 0) refuse("{} elements do not fit the shape {}", count, text);
    left /= size;
  }
  *open = left;
  return shape;
}

Shape flattened_shape(const Shape& shape, int first, int last) {
  if (first > last) refuse("its first axis, {}, comes after its last, {}", first, last);
  Shape flat(shape.begin(), shape.begin() + first);
  flat.push_back(element_count({shape.begin() + first, shape.begin() + last + 1}));
  flat.insert(flat.end(), shape.begin() + last + 1, shape.end());
  return flat;
}

TensorId along_axis(LayerBuilder& layer, TensorId values, TensorId x, int axis) {
  Shape shape = layer.shape(values);
  if (axis + std::ssize(shape) > layer.rank(x)) {
    refuse("{} does not fit into {} at axis {}", shape_text(shape), shape_text(layer.shape(x)),
           axis);
  }
  shape.insert(shape.begin(), axis, 1);
  shape.resize(layer.rank(x), 1);
  return reshaped(layer, values, shape);
}

TensorId permuted_weights(LayerBuilder& layer, TensorId weights,
                          const std::vector<int>& permutation) {
  const Shape stored = layer.shape(weights, static_cast<int>(permutation.size()));
  Tensor result = layer.tensor(weights);
  if (!result.constant) not_supported("its weights '{}' depend on data", result.name);
  const int width = size_of(result.type);
  const Shape dense = dense_strides(stored, width);
  Shape strides;
  for (std::size_t axis = 0; axis < permutation.size(); ++axis) {
    result.shape[axis] = stored[permutation[axis]];
    strides.push_back(dense[permutation[axis]]);
  }
  if (result.quantisation && result.quantisation->scales.size() > 1) {
    int& axis = result.quantisation->axis;
    axis = static_cast<int>(std::ranges::find(permutation, axis) - permutation.begin());
  }
  const auto permute = [source = result.constant, shape = result.shape, strides, width] {
    Array values = Array::zeros(source.values().type, shape);
    copy_strided(shape, width, source.values().bytes.data(), strides, values.bytes.data(),
                 dense_strides(shape, width));
    return values;
  };
  std::optional<FourBitGroups> groups = result.constant.four_bits();
  if (groups)
    groups->axis =
        static_cast<int>(std::ranges::find(permutation, groups->axis) - permutation.begin());
  result.name = "kernel";
  result.constant = result.constant.derived(
      fmt::format("permute {} by {}", shape_text(stored), shape_text(strides)),
      Constant(permute, result.constant.missing()));
  result.constant.mark_four_bits(groups);
  return layer.constant(std::move(result));
}

TensorId deconvolution_weights(LayerBuilder& layer, TensorId weights, std::int64_t groups) {
  const Shape stored = layer.shape(weights, 4);
  const std::int64_t in = exact_quotient(stored[0], groups, "channels");
  weights = reshaped(layer, weights, {groups, in, stored[1], stored[2], stored[3]});
  return reshaped(layer, permuted_weights(layer, weights, {3, 4, 1, 0, 2}),
                  {stored[2], stored[3], in, groups * stored[1]});
}

TensorId transposed_matrix(LayerBuilder& layer, TensorId x) {
  std::vector<int> order(layer.rank(x));
  if (order.size() < 2) refuse("'{}' is not a matrix", layer.tensor(x).name);
  std::iota(order.begin(), order.end(), 0);
  std::swap(order.rbegin()[0], order.rbegin()[1]);
  return layer.tensor(x).constant ? permuted_weights(layer, x, order) : transposed(layer, x, order);
}

op::Transpose checked_transpose(const std::vector<std::int64_t>& order, int rank) {
  op::Transpose transpose;
  for (const std::int64_t axis : order) transpose.permutation.push_back(normal_axis(axis, rank));
  std::vector<int> axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  if (!std::ranges::is_permutation(transpose.permutation, axes)) {
    refuse("its order must name each of the {} axes once", rank);
  }
  return transpose;
}

op::Slice whole_slice(const Shape& shape) {
  return {Shape(shape.size(), 0), Shape(shape.size(), 1), shape};
}

std::vector<TensorId> split_by_sizes(LayerBuilder& layer, TensorId x, int axis, Shape sizes) {
  op::Slice slice = whole_slice(layer.shape(x));
  const std::int64_t whole = slice.shape[axis];
  const auto total = [&] { return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}); };
  if (const auto open = std::ranges::find(sizes, -1); open != sizes.end()) *open += whole - total();
  if (sizes.empty() || total() != whole || std::ranges::min(sizes) < 0) {
    refuse("its parts do not add up to the {} elements of axis {}", whole, axis);
  }
  std::vector<TensorId> parts;
  for (const std::int64_t size : sizes) {
    slice.shape[axis] = size;
    parts.push_back(layer.add(slice, {x}));
    slice.start[axis] += size;
  }
  return parts;
}

std::vector<TensorId> split_evenly(LayerBuilder& layer, TensorId x, int axis, std::int64_t parts) {
  constexpr std::int64_t kMostParts = 1 << 14;
  if (parts > kMostParts) refuse("it has {} parts, and the limit is {}", parts, kMostParts);
  const std::int64_t size = exact_quotient(layer.shape(x)[axis], parts, "elements");
  return split_by_sizes(layer, x, axis, Shape(parts, size));
}

TensorId tiled(LayerBuilder& layer, TensorId x, const Shape& counts) {
  for (std::size_t axis = 0; axis < counts.size(); ++axis) {
    if (counts[axis] == 1) continue;
    Shape shape = layer.shape(x), view = shape;
    const auto copies = view.insert(view.begin() + static_cast<std::ptrdiff_t>(axis), 1);
    x = reshaped(layer, x, view);
    *copies = counts[axis];
    shape[axis] *= counts[axis];
    x = reshaped(layer, layer.add(op::Expand{view}, {x}), shape);
  }
  return x;
}

TensorId depth_to_space(LayerBuilder& layer, TensorId x, op::Layout layout, std::int64_t block,
                        BlockOrder order) {
  const auto [n, deep, size] = image_shape(layer, x, layout);
  const auto [h, w] = size;
  const std::int64_t c = exact_quotient(exact_quotient(deep, block, "channels"), block, "channels");
  const Shape shape = ImageShape{n, c, {h * block, w * block}}.in(layout);
  const bool block_first = order == BlockOrder::BlockFirst;
  if (layout == op::Layout::Nchw) {
    return block_first ? regrouped(layer, x, {n, block, block, c, h, w}, {0, 3, 4, 1, 5, 2}, shape)
                       : regrouped(layer, x, {n, c, block, block, h, w}, {0, 1, 4, 2, 5, 3}, shape);
  }
  return block_first ? regrouped(layer, x, {n, h, w, block, block, c}, {0, 1, 3, 2, 4, 5}, shape)
                     : regrouped(layer, x, {n, h, w, c, block, block}, {0, 1, 4, 2, 5, 3}, shape);
}

TensorId space_to_depth(LayerBuilder& layer, TensorId x, op::Layout layout, std::int64_t block) {
  const auto [n, c, size] = image_shape(layer, x, layout);
  const std::int64_t h = exact_quotient(size[0], block, "rows");
  const std::int64_t w = exact_quotient(size[1], block, "columns");
  const Shape shape = ImageShape{n, c * block * block, {h, w}}.in(layout);
  return layout == op::Layout::Nchw
             ? regrouped(layer, x, {n, c, h, block, w, block}, {0, 3, 5, 1, 2, 4}, shape)
             : regrouped(layer, x, {n, h, block, w, block, c}, {0, 1, 3, 2, 4, 5}, shape);
}

TensorId shuffle_channels(LayerBuilder& layer, TensorId x, int axis, std::int64_t groups) {
  const Shape shape = layer.shape(x);
  Shape view = shape;
  view[axis] = exact_quotient(shape[axis], groups, "channels");
  view.insert(view.begin() + axis, groups);
  std::vector<int> permutation(view.size());
  std::iota(permutation.begin(), permutation.end(), 0);
  std::swap(permutation[axis], permutation[axis + 1]);
  return regrouped(layer, x, view, permutation, shape);
}

TensorId batch_to_image(LayerBuilder& layer, TensorId x, op::Layout layout, std::int64_t gap) {
  const auto [n, c, size] = image_shape(layer, x, layout);
  const std::int64_t pitch = size[1] + gap;
  if (gap > 0) {
    x = layer.add_part(
        op::Pad{.before = Shape(4, 0), .after = ImageShape{0, 0, {0, gap}}.in(layout)}, {x});
  }
  x = regrouped(layer, x, layer.shape(x),
                layout == op::Layout::Nchw ? std::vector{1, 2, 0, 3} : std::vector{1, 0, 2, 3},
                ImageShape{1, c, {size[0], n * pitch}}.in(layout));
  if (gap == 0) return x;
  return layer.add_part(whole_slice(ImageShape{1, c, {size[0], n * pitch - gap}}.in(layout)), {x});
}

TensorId image_to_batch(LayerBuilder& layer, TensorId x, op::Layout layout, std::int64_t batch,
                        std::int64_t gap) {
  const auto [n, c, size] = image_shape(layer, x, layout);
  if (n != 1) refuse("its input must be one image, not {}", n);
  const std::int64_t pitch = exact_quotient(size[1] + gap, batch, "columns, with one more gap,");
  if (pitch <= gap) refuse("its gaps of {} columns leave no room for images", gap);
  if (gap > 0) {
    x = layer.add_part(
        op::Pad{.before = Shape(4, 0), .after = ImageShape{0, 0, {0, gap}}.in(layout)}, {x});
  }
  const Shape padded = ImageShape{batch, c, {size[0], pitch}}.in(layout);
  x = layout == op::Layout::Nchw
          ? regrouped(layer, x, {c, size[0], batch, pitch}, {2, 0, 1, 3}, padded)
          : regrouped(layer, x, {size[0], batch, pitch, c}, {1, 0, 2, 3}, padded);
  if (gap == 0) return x;
  return layer.add_part(whole_slice(ImageShape{batch, c, {size[0], pitch - gap}}.in(layout)), {x});
}

}  // namespace takt
