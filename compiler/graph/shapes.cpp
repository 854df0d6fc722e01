#include "compiler/graph/shapes.h"

#include <algorithm>
#include <numeric>

#include "compiler/graph/traits.h"
#include "support/error.h"

namespace takt {
namespace {

/// One overload for each operation.
class ShapeRules {
 public:
  ShapeRules(const Graph& graph, const Node& node) : graph_(graph), node_(node) {}
  using Shapes = std::vector<Shape>;

  Shapes operator()(const op::Convolution& convolution) const {
    ImageShape x = filtered(convolution);
    x.size = placements(x.size, convolution.window);
    return {x.in(convolution.layout)};
  }

  Shapes operator()(const op::Deconvolution& deconvolution) const {
    ImageShape x = filtered(deconvolution);
    const op::Window& window = deconvolution.window;
    check_window(window, -kMaxDimension);
    for (const int a : {0, 1}) {
      x.size[a] = (x.size[a] - 1) * window.stride[a] + window_span(window, a) -
                  window.pad_before[a] - window.pad_after[a];
      require(x.size[a] > 0, "its padding leaves no output");
    }
    return {x.in(deconvolution.layout)};
  }

  Shapes operator()(const op::MatMul&) const {
    takes(2, 3);
    const Shape &a = input(0), &b = input(1);
    require(a.size() >= 2 && b.size() >= 2, "both operands need at least two axes");
    require(a.back() == b[b.size() - 2], "rows of {} elements meet columns of {}", a.back(),
            b[b.size() - 2]);
    auto shape = broadcast_shapes({a.begin(), a.end() - 2}, {b.begin(), b.end() - 2});
    require(shape.has_value(), "the leading axes do not broadcast");
    shape->insert(shape->end(), {a[a.size() - 2], b.back()});
    check_bias(b.back());
    return {*shape};
  }

  Shapes operator()(const op::Pool& pool) const { return pooled(pool.layout, pool.window); }
  Shapes operator()(const op::PoolIndices& pool) const { return pooled(pool.layout, pool.window); }

  Shapes operator()(const op::Unpool& unpool) const {
    takes(2, 2);
    require(input(0) == input(1), "values and indices must have one shape");
    check_window(unpool.window, -kMaxDimension);
    ImageShape x = image(unpool.layout);
    x.size = unpool.size;
    return {x.in(unpool.layout)};
  }

  Shapes operator()(const op::Binary&) const {
    takes(2, 2);
    return broadcast_inputs();
  }
  Shapes operator()(const op::Select&) const {
    takes(3, 3);
    require(graph_[node_.inputs[2]].type == ElementType::Bool, "its condition must be a bool");
    return broadcast_inputs();
  }

  Shapes operator()(const op::UserLayer&) const {
    takes(1, 2);
    return broadcast_inputs();
  }
  Shapes operator()(const op::Unary&) const { return {only_input()}; }
  Shapes operator()(const op::IntegerLstm&) const {
    takes(3, 3);
    Shape gates = input(2);
    require(!gates.empty(), "its cell state is a scalar");
    gates.back() *= 4;
    require(input(0) == gates && input(1) == gates,
            "its products must have four gates for each unit");
    return {input(2), input(2)};
  }

  Shapes operator()(const op::Lookup&) const { return {only_input()}; }
  Shapes operator()(const op::Convert&) const { return {only_input()}; }
  Shapes operator()(const op::Reinterpret&) const { return {only_input()}; }

  Shapes operator()(const op::Softmax& softmax) const {
    takes(1, 1);
    check_axis(softmax.axis);
    return {input(0)};
  }

  Shapes operator()(const op::Normalise& norm) const {
    takes(1, 3);
    require(!norm.axes.empty(), "it takes at least one axis");
    check_axes(norm.axes);
    for (std::size_t i = 1; i < node_.inputs.size(); ++i) {
      const Shape wanted = gain_shape(norm, input(0));
      require(graph_[node_.inputs[i]].constant && input(i) == wanted,
              "its gain and bias must be constants of shape {}", shape_text(wanted));
    }
    return {input(0)};
  }

  Shapes operator()(const op::Reduce& reduce) const {
    Shape shape = only_input();
    check_axes(reduce.axes);
    require(!gives_indices(reduce) || reduce.axes.size() == 1, "it takes exactly one axis");
    for (const int axis : reduce.axes) shape[axis] = 1;
    return {shape};
  }

  Shapes operator()(const op::Lrn& lrn) const {
    takes(1, 1);
    require(std::min(lrn.before, lrn.after) >= 0 && std::max(lrn.before, lrn.after) < kMaxDimension,
            "its window must span from 1 to {} channels", kMaxDimension);
    return {image(lrn.layout).in(lrn.layout)};
  }

  Shapes operator()(const op::Resize& resize) const {
    one_for_each_axis(resize.shape.size(), "size");
    one_for_each_axis(resize.scales.size(), "scale");
    require(std::ranges::all_of(resize.scales, [](double s) { return s > 0 && std::isfinite(s); }),
            "scales must be positive");
    return {resize.shape};
  }

  Shapes operator()(const op::Reshape& reshape) const {
    check_shape(node_.name, reshape.shape);
    require(element_count(only_input()) == element_count(reshape.shape),
            "{} elements cannot take the shape {}", element_count(input(0)),
            shape_text(reshape.shape));
    return {reshape.shape};
  }

  Shapes operator()(const op::Transpose& transpose) const {
    std::vector<int> axes(only_input().size());
    std::iota(axes.begin(), axes.end(), 0);
    require(std::ranges::is_permutation(transpose.permutation, axes),
            "its permutation must name each axis once");
    Shape shape;
    for (const int axis : transpose.permutation) shape.push_back(input(0)[axis]);
    return {shape};
  }

  Shapes operator()(const op::Slice& slice) const {
    one_for_each_axis(slice.start.size(), "start");
    one_for_each_axis(slice.step.size(), "step");
    one_for_each_axis(slice.shape.size(), "size");
    check_shape(node_.name, slice.shape);
    for (std::size_t a = 0; a < slice.shape.size(); ++a) {
      if (slice.shape[a] == 0) continue;
      const auto inside = [&](std::int64_t i) { return i >= 0 && i < input(0)[a]; };
      require(slice.step[a] != 0 && in_range(slice.step[a], -kMaxDimension),
              "a step must not be zero or past {}", kMaxDimension);
      require(
          inside(slice.start[a]) && inside(slice.start[a] + (slice.shape[a] - 1) * slice.step[a]),
          "{} elements from {} on do not lie within axis {}", slice.shape[a], slice.start[a], a);
    }
    return {slice.shape};
  }

  Shapes operator()(const op::Expand& expand) const {
    require(broadcast_shapes(only_input(), expand.shape) == expand.shape,
            "the input does not broadcast to {}", shape_text(expand.shape));
    return {expand.shape};
  }

  Shapes operator()(const op::Gather& gather) const {
    Shape shape = only_input();
    check_axis(gather.axis);
    for (const std::int64_t index : gather.indices) {
      require(index >= 0 && index < shape[gather.axis], "index {} is outside axis {}", index,
              gather.axis);
    }
    shape[gather.axis] = std::ssize(gather.indices);
    return {shape};
  }

  Shapes operator()(const op::Take& take) const {
    takes(2, 2);
    check_axis(take.axis);
    require(graph_[node_.inputs[1]].is_plain_integer(), "its indices must be integers");
    Shape shape = input(0);
    shape.insert(shape.erase(shape.begin() + take.axis), input(1).begin(), input(1).end());
    return {shape};
  }

  Shapes operator()(const op::TopK& top) const {
    Shape shape = only_input();
    check_axis(top.axis);
    require(top.count >= 1 && top.count <= shape[top.axis], "it cannot pick {} of {}", top.count,
            shape[top.axis]);
    shape[top.axis] = top.count;
    return {shape};
  }

  Shapes operator()(const op::NonZero&) const {
    require(only_input().size() == 1, "its input must be a vector");
    return {input(0)};
  }

  Shapes operator()(const op::Suppression& suppression) const {
    takes(2, 2);
    const Shape& scores = input(1);
    require(scores.size() == 3 && input(0) == Shape{scores[0], scores[2], 4},
            "it takes boxes of BxNx4 and scores of BxCxN");
    return {{scores[0], scores[1], suppression.most}};
  }

  Shapes operator()(const op::Concat& concat) const {
    takes(1, SIZE_MAX);
    check_axis(concat.axis);
    Shape shape = input(0);
    for (std::size_t i = 1; i < node_.inputs.size(); ++i) {
      Shape part = input(i);
      require(part.size() == shape.size(), "its inputs differ in rank");
      const std::int64_t size = std::exchange(part[concat.axis], shape[concat.axis]);
      require(part == shape, "its inputs may differ only along axis {}", concat.axis);
      shape[concat.axis] += size;
    }
    return {shape};
  }

  Shapes operator()(const op::Pad& pad) const {
    one_for_each_axis(pad.before.size(), "amount");
    one_for_each_axis(pad.after.size(), "amount");
    Shape shape = input(0);
    for (std::size_t a = 0; a < shape.size(); ++a) {
      require(in_range(pad.before[a], 0) && in_range(pad.after[a], 0),
              "padding must be from 0 to {}", kMaxDimension);
      require(shape[a] > 0, "an empty tensor cannot be padded");
      shape[a] += pad.before[a] + pad.after[a];
    }
    return {shape};
  }

  Shapes operator()(const op::DetectionOutput& head) const {
    takes(3, 3);
    require(!input(0).empty() && input(0)[0] > 0, "locations need a batch axis");
    const std::int64_t batch = input(0)[0], priors = element_count(input(0)) / batch / 4;
    require(in_range(head.classes, 1) && in_range(priors, 1) &&
                element_count(input(0)) == batch * priors * 4 &&
                element_count(input(1)) / head.classes == batch * priors,
            "each prior needs 4 locations and {} confidences", head.classes);
    require(element_count(input(2)) >= priors * (head.variance_in_target ? 4 : 8),
            "{} locations need as many priors, with their variances", priors);
    const std::int64_t per_class = head.top_k > 0 ? std::min(head.top_k, priors) : priors;
    const std::int64_t rows = head.keep_top_k > 0 ? head.keep_top_k : per_class * head.classes;
    require(in_range(rows, 1), "it keeps more than {} rows; set keep_top_k", kMaxDimension);
    return {{1, 1, batch * rows, 7}};
  }

  Shapes operator()(const op::DetectionPostProcess& head) const {
    takes(3, 3);
    const Shape &boxes = input(0), &scores = input(1);
    require(boxes.size() == 3 && scores.size() == 3 && boxes[0] == 1 && scores[0] == 1 &&
                boxes[2] >= 4 && boxes[1] == scores[1] && element_count(input(2)) == boxes[1] * 4,
            "it takes boxes of 1xNx4, scores of 1xNxC and anchors of Nx4");
    require(head.classes >= 1 && head.classes <= scores[2] && scores[2] - head.classes <= 1,
            "{} classes do not match the scores", head.classes);
    require(in_range(head.max_detections, 1) && in_range(head.classes_per_detection, 1),
            "the numbers of detections must be from 1 to {}", kMaxDimension);
    const std::int64_t rows = head.max_detections * head.classes_per_detection;
    return {{1, rows, 4}, {1, rows}, {1, rows}, {1}};
  }

 private:
  template <typename... Args>
  void require(bool holds, fmt::format_string<Args...> cause, Args&&... args) const {
    if (holds) return;
    std::string shapes;
    for (const TensorId id : node_.inputs) {
      shapes += (shapes.empty() ? "" : ", ") + shape_text(graph_[id].shape);
    }
    refuse("layer '{}' ({} of {}): {}; check the layer and the network's input shape", node_.name,
           kind_name(node_.operation), shapes, fmt::format(cause, std::forward<Args>(args)...));
  }

  static bool in_range(std::int64_t value, std::int64_t least) {
    return value >= least && value <= kMaxDimension;
  }

  const Shape& input(std::size_t index) const { return graph_[node_.inputs[index]].shape; }

  void takes(std::size_t least, std::size_t most) const {
    const std::size_t count = node_.inputs.size();
    require(count >= least && count <= most, "it cannot take {} inputs", count);
  }

  const Shape& only_input() const {
    takes(1, 1);
    return input(0);
  }

  void check_axes(const std::vector<int>& axes) const {
    require(std::ranges::adjacent_find(axes, std::greater_equal<>()) == axes.end(),
            "an axis is repeated or out of order");
    for (const int axis : axes) check_axis(axis);
  }

  void check_axis(int axis) const {
    require(axis >= 0 && axis < std::ssize(input(0)), "the input has no axis {}", axis);
  }

  void one_for_each_axis(std::size_t count, const char* what) const {
    require(count == only_input().size(), "it needs one {} for each axis, and has {}", what, count);
  }

  void check_bias(std::int64_t channels) const {
    require(node_.inputs.size() < 3 || input(2) == Shape{channels},
            "the bias must be a vector of {}", channels);
  }

  void check_window(const op::Window& window, std::int64_t least_padding) const {
    for (const int a : {0, 1}) {
      require(in_range(window.kernel[a], 1) && in_range(window.stride[a], 1) &&
                  in_range(window.dilation[a], 1) && in_range(window_span(window, a), 1),
              "kernel, stride and dilation must be from 1 to {}", kMaxDimension);
      require(in_range(window.pad_before[a], least_padding) &&
                  in_range(window.pad_after[a], least_padding),
              "padding must be from {} to {}", least_padding, kMaxDimension);
    }
  }

  ImageShape image(op::Layout layout) const {
    require(input(0).size() == 4, "the input needs four axes");
    return ImageShape::of(input(0), layout);
  }

  op::Pair placements(op::Pair size, const op::Window& window) const {
    check_window(window, 0);
    for (const int a : {0, 1}) {
      const std::int64_t padded = size[a] + window.pad_before[a] + window.pad_after[a];
      require(padded >= window_span(window, a), "a window of {} does not fit {} padded {}",
              window_span(window, a), padded, a == 0 ? "rows" : "columns");
      size[a] = (padded - window_span(window, a)) / window.stride[a] + 1;
    }
    return size;
  }

  /// The input's shape, with the weights' output channels.
  template <typename Filter>
  ImageShape filtered(const Filter& filter) const {
    takes(2, 3);
    ImageShape x = image(filter.layout);
    const Shape& weights = input(1);
    require(weights.size() == 4, "the weights need four axes");
    require(op::Pair{weights[0], weights[1]} == filter.window.kernel,
            "the weights do not match a kernel of {}x{}", filter.window.kernel[0],
            filter.window.kernel[1]);
    require(in_range(filter.groups, 1) && weights[3] % filter.groups == 0,
            "{} output channels cannot form {} groups", weights[3], filter.groups);
    require(weights[2] * filter.groups == x.channels,
            "the input has {} channels and the weights expect {}", x.channels,
            weights[2] * filter.groups);
    check_bias(weights[3]);
    x.channels = weights[3];
    return x;
  }

  Shapes pooled(op::Layout layout, const op::Window& window) const {
    takes(1, 1);
    ImageShape x = image(layout);
    x.size = placements(x.size, window);
    return {x.in(layout)};
  }

  Shapes broadcast_inputs() const {
    std::optional shape = input(0);
    for (const TensorId id : node_.inputs) {
      shape = broadcast_shapes(*shape, graph_[id].shape);
      require(shape.has_value(), "the shapes do not broadcast");
    }
    return {*shape};
  }

  const Graph& graph_;
  const Node& node_;
};

}  // namespace

void check_shape(const std::string& name, const Shape& shape) {
  if (shape.size() > kMaxRank) {
    refuse("tensor '{}' has {} axes; the limit is {}", name, shape.size(), kMaxRank);
  }
  double elements = 1;
  for (const std::int64_t size : shape) {
    if (size < 0) refuse("tensor '{}' has a negative size: {}", name, shape_text(shape));
    elements *= static_cast<double>(std::max<std::int64_t>(size, 1));
    if (size > kMaxDimension || elements > kMaxElements) {
      refuse("tensor '{}' of {} is past the limits of {} along an axis and {} elements in all",
             name, shape_text(shape), kMaxDimension, kMaxElements);
    }
  }
}

std::vector<Shape> infer_shapes(const Graph& graph, const Node& node) {
  std::vector<Shape> shapes = std::visit(ShapeRules(graph, node), node.operation);
  for (const Shape& shape : shapes) check_shape(node.name, shape);
  return shapes;
}

Shape gain_shape(const op::Normalise& norm, const Shape& x) {
  Shape shape(x.size(), 1);
  for (const int axis : norm.axes) shape[axis] = x[axis];
  return shape;
}

std::optional<Shape> broadcast_shapes(const Shape& a, const Shape& b) {
  if (a.size() < b.size()) return broadcast_shapes(b, a);
  Shape shape = a;
  for (std::size_t i = 0; i < b.size(); ++i) {
    std::int64_t& size = shape[a.size() - b.size() + i];
    if (size == 1) size = b[i];
    if (b[i] != 1 && b[i] != size) return std::nullopt;
  }
  return shape;
}

ImageShape ImageShape::of(const Shape& shape, op::Layout layout) {
  const int rows = row_axis(layout);
  return {shape[0], shape[channel_axis(layout)], {shape[rows], shape[rows + 1]}};
}

Shape ImageShape::in(op::Layout layout) const {
  if (layout == op::Layout::Nchw) return {batch, channels, size[0], size[1]};
  return {batch, size[0], size[1], channels};
}

}  // namespace takt
