#include "compiler/backend/layout.h"

#include <algorithm>
#include <span>
#include "isa/program/decoder.h"

namespace takt {
namespace {

constexpr std::int64_t kShortestRunInPlace = 4;  // elements, on average

/// The order that a layer needs of its first input and gives its output, if it has one.
std::optional<AxisOrder> fixed_order(const Graph& graph, const Node& node) {
  if (std::holds_alternative<op::MatMul>(node.operation) ||
      std::holds_alternative<op::DetectionOutput>(node.operation) ||
      std::holds_alternative<op::DetectionPostProcess>(node.operation)) {
    return row_major(static_cast<int>(graph[node.outputs[0]].shape.size()));
  }
  return std::visit(
      [](const auto& operation) -> std::optional<AxisOrder> {
        if constexpr (requires { operation.layout; }) return channels_last(operation.layout);
        return std::nullopt;
      },
      node.operation);
}

View planned(const Tensor& tensor, const AxisOrder& order) {
  return dense_view(0, tensor.shape, tensor.type, order);
}

std::optional<AxisOrder> reshaped_order(const Tensor& from, const AxisOrder& order,
                                        const Shape& to) {
  const std::optional<View> view = planned(from, order).reshaped(to);
  return view ? std::optional(view->order()) : std::nullopt;
}

/// For each tensor, the order that its first reader with a preference would like.
std::vector<std::optional<AxisOrder>> wanted_orders(const Graph& graph) {
  std::vector<std::optional<AxisOrder>> wanted(graph.tensors.size());
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const Tensor& output = graph[node->outputs[0]];
    std::optional<AxisOrder> order = fixed_order(graph, *node);
    if (!order) order = wanted[node->outputs[0]];
    if (!order) continue;
    if (const auto* transpose = std::get_if<op::Transpose>(&node->operation)) {
      for (int& axis : *order) axis = transpose->permutation[axis];
    } else if (std::holds_alternative<op::Reshape>(node->operation)) {
      order = reshaped_order(output, *order, graph[node->inputs[0]].shape);
    }
    for (const TensorId input : node->inputs) {
      if (order && graph[input].shape.size() == order->size()) wanted[input] = order;
    }
  }
  return wanted;
}

/// A product of many matrices writes each on its own, so their rows may lie in any order.
bool has_many_matrices(const Graph& graph, const Node& node) {
  if (!std::holds_alternative<op::MatMul>(node.operation)) return false;
  const Shape& b = graph[node.inputs[1]].shape;
  return element_count(b) > b.end()[-2] * b.back();
}

AxisOrder output_order(const Graph& graph, const Node& node, const Layouts& layouts,
                       const std::optional<AxisOrder>& wanted) {
  if (wanted && has_many_matrices(graph, node) && wanted->back() + 1 == std::ssize(*wanted))
    return *wanted;
  if (const std::optional<AxisOrder> fixed = fixed_order(graph, node)) return *fixed;
  const Tensor& output = graph[node.outputs[0]];
  const Tensor& first = graph[node.inputs[0]];
  const AxisOrder& first_order = layouts[node.inputs[0]].order;
  const AxisOrder plain = row_major(static_cast<int>(output.shape.size()));
  if (const auto* transpose = std::get_if<op::Transpose>(&node.operation)) {
    return planned(first, first_order).transposed(transpose->permutation).order();
  }
  if (std::holds_alternative<op::Reshape>(node.operation)) {
    if (const auto kept = reshaped_order(first, first_order, output.shape)) return *kept;
    // It takes a copy, which may as well leave the order that its reader wants.
    return wanted && planned(output, *wanted).reshaped(first.shape) ? *wanted : plain;
  }
  // Follow the largest computed input, unless it is too flat to have an order.
  const AxisOrder* followed = nullptr;
  std::int64_t largest = 0;
  for (const TensorId input : node.inputs) {
    const Shape& shape = graph[input].shape;
    const bool flat = std::count_if(shape.begin(), shape.end(), [](auto n) { return n > 1; }) < 2;
    if (graph[input].constant || shape.size() != plain.size() || (flat && wanted)) continue;
    if (element_count(shape) > largest) followed = &layouts[input].order;
    largest = std::max(largest, element_count(shape));
  }
  return followed != nullptr ? *followed : wanted.value_or(plain);
}

bool same_layout(const Tensor& tensor, AxisOrder a, AxisOrder b) {
  const auto single = [&](int axis) { return tensor.shape[axis] == 1; };
  std::erase_if(a, single);
  std::erase_if(b, single);
  return a == b;
}

/// Gives the inputs of each Concat, or the tensors that they are views of, their places in it.
class Homes {
 public:
  Homes(const Graph& graph, Layouts& layouts)
      : graph_(graph),
        layouts_(layouts),
        movable_(graph.tensors.size()),
        producers_(graph.tensors.size()) {
    // A cache lies where attention reads it, beside the place of the new token.
    for (const StatePair& state : graph.usage.states)
      movable_[graph.inputs[state.input]] = state.grows_along >= 0;
  }

  /// Nodes come in the graph's order.
  void add(const Node& node) {
    const TensorId output = node.outputs[0];
    producers_[output] = &node;
    // An input's Convert may fall to the driver, which then writes the tensor itself.
    movable_[output] = !is_view(node.operation) &&
                       std::ranges::find(graph_.outputs, output) == graph_.outputs.end() &&
                       !std::holds_alternative<op::Convert>(node.operation);
    const auto* concat = std::get_if<op::Concat>(&node.operation);
    if (concat == nullptr) return;
    const int axis = concat->axis;
    if (extends_cache(node)) movable_[node.inputs[0]] = true;
    // Inputs of a few channels each would be stored in a burst for every pixel.
    const View whole = planned(graph_[output], layouts_[output].order);
    const std::int64_t run = whole.shape[axis] * whole.strides[axis] / size_of(whole.type);
    if (run < whole.size() && run < kShortestRunInPlace * std::ssize(node.inputs)) return;
    std::int64_t offset = 0;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
      const TensorId input = node.inputs[i];
      const TensorId source = split_tensor(std::span(node.inputs).subspan(i), axis).value_or(input);
      const std::int64_t count = graph_[source].shape[axis];
      if (same_layout(graph_[source], layouts_[source].order, layouts_[output].order))
        settle(source, {layouts_[output].order, output, axis, offset, count}, whole);
      offset += graph_[input].shape[axis];
    }
  }

 private:
  /// A cache that the host gives, perhaps through a conversion, lies within its longer self.
  bool extends_cache(const Node& concat) const {
    TensorId past = concat.inputs[0];
    if (is_made_by<op::Convert>(past)) past = producers_[past]->inputs[0];
    return concat.inputs.size() == 2 && graph_[past].name.starts_with(kCacheInputPrefix) &&
           std::ranges::count(graph_.inputs, past) > 0;
  }

  void settle(TensorId tensor, TensorLayout place, const View& whole) {
    if (is_made_by<op::Reshape>(tensor)) {
      tensor = producers_[tensor]->inputs[0];
      const std::optional<View> view =
          whole.slice(place.axis, place.offset, place.count).reshaped(graph_[tensor].shape);
      place.order = layouts_[tensor].order;
      if (!view || !same_strides(*view, planned(graph_[tensor], place.order))) return;
    }
    if (movable_[tensor] && !layouts_[tensor].home) layouts_[tensor] = std::move(place);
  }

  template <typename Kind>
  bool is_made_by(TensorId tensor) const {
    return producers_[tensor] != nullptr &&
           std::holds_alternative<Kind>(producers_[tensor]->operation);
  }

  /// The tensor that the first few of `parts` were split from along `axis`, all of it and in order.
  std::optional<TensorId> split_tensor(std::span<const TensorId> parts, int axis) const {
    if (!is_made_by<op::Slice>(parts[0])) return std::nullopt;
    const TensorId source = producers_[parts[0]]->inputs[0];
    Shape start(graph_[source].shape.size()), shape = graph_[source].shape;
    for (const TensorId part : parts) {
      if (!is_made_by<op::Slice>(part) || producers_[part]->inputs[0] != source) break;
      const auto& slice = std::get<op::Slice>(producers_[part]->operation);
      shape[axis] = slice.shape[axis];
      if (slice.start != start || slice.shape != shape || slice.step != Shape(shape.size(), 1))
        break;
      start[axis] += shape[axis];
      if (start[axis] == graph_[source].shape[axis]) return source;
    }
    return std::nullopt;
  }

  const Graph& graph_;
  Layouts& layouts_;
  std::vector<bool> movable_;
  std::vector<const Node*> producers_;
};

}  // namespace

bool is_view(const Operation& operation) {
  return std::holds_alternative<op::Reshape>(operation) ||
         std::holds_alternative<op::Transpose>(operation) ||
         std::holds_alternative<op::Slice>(operation) ||
         std::holds_alternative<op::Expand>(operation) ||
         std::holds_alternative<op::Reinterpret>(operation);
}

AxisOrder channels_last(op::Layout layout) {
  return layout == op::Layout::Nchw ? AxisOrder{0, 2, 3, 1} : AxisOrder{0, 1, 2, 3};
}

Layouts plan_layouts(const Graph& graph) {
  const auto wanted = wanted_orders(graph);
  Layouts layouts(graph.tensors.size());
  for (std::size_t t = 0; t < layouts.size(); ++t) {
    layouts[t].order = row_major(static_cast<int>(graph.tensors[t].shape.size()));
  }
  for (const TensorId input : graph.inputs) {
    if (wanted[input]) layouts[input].order = *wanted[input];
  }
  Homes homes(graph, layouts);
  for (const Node& node : graph.nodes) {
    const TensorId output = node.outputs[0];
    layouts[output].order = output_order(graph, node, layouts, wanted[output]);
    homes.add(node);
  }
  return layouts;
}

}  // namespace takt
