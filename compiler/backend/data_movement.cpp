#include "compiler/backend/data_movement.h"

#include <algorithm>
#include <span>

#include "compiler/backend/lowering.h"
#include "compiler/graph/grouped_weights.h"
#include "isa/instructions/map_operation.h"
#include "support/error.h"

namespace takt {
namespace {

/// The input's storage order with the batch outermost, if the Reshape can leave its elements in it.
std::optional<AxisOrder> order_to_keep(const Context& context, const Node& reshape) {
  const Graph& graph = context.graph;
  const TensorId flat = reshape.outputs[0];
  const Shape& from = graph[reshape.inputs[0]].shape;
  const Shape& to = graph[flat].shape;
  if (to.size() != 2 || from.size() < 3 || to[0] != from[0] || context.is_output(flat))
    return std::nullopt;
  for (const int reader : context.readers(flat)) {
    const Node& node = graph.nodes[reader];
    if (!std::holds_alternative<op::MatMul>(node.operation) ||
        suits_no_engine(graph, node, context.hardware))
      return std::nullopt;
    if (!graph[node.inputs[1]].constant || graph[node.inputs[1]].shape.size() != 2)
      return std::nullopt;
    // Another order of the rows would mix their groups, which then take 8 bits.
    if (four_bit_group(graph[node.inputs[1]]).value_or(0) > 0 &&
        has_packed_weights(context.hardware) && has_alu(context.hardware))
      return std::nullopt;
  }
  AxisOrder order = context.layouts[reshape.inputs[0]].order;
  std::stable_partition(order.begin(), order.end(), [](int axis) { return axis == 0; });
  return std::ranges::is_sorted(order) ? std::nullopt : std::optional(order);
}

/// Whether only engines read a tensor, as the second operand of products, perhaps transposed.
bool only_weighs(const Context& context, TensorId tensor) {
  const Graph& graph = context.graph;
  const auto rank = std::ssize(graph[tensor].shape);
  return !context.is_output(tensor) && std::ranges::all_of(context.readers(tensor), [&](int n) {
    const Node& node = graph.nodes[n];
    if (const auto* transpose = std::get_if<op::Transpose>(&node.operation)) {
      return std::ranges::min(std::span(transpose->permutation).last(2)) + 2 == rank &&
             only_weighs(context, node.outputs[0]);
    }
    return std::holds_alternative<op::MatMul>(node.operation) && node.inputs[0] != tensor &&
           !suits_no_engine(graph, node, context.hardware);
  });
}

/// Grouped-query attention repeats each matrix for several heads, and then joins the repeats with
/// the axis before them. This is the view of the matrices alone.
std::optional<View> without_repeats(const View& from, const Shape& to) {
  const int axis = from.rank() - 3;
  if (axis < 1 || from.strides[axis] != 0 || to.size() < 3 ||
      !std::equal(to.end() - 2, to.end(), from.shape.end() - 2) ||
      to.end()[-3] % from.shape[axis] != 0) {
    return std::nullopt;
  }
  Shape shape = to;
  shape.end()[-3] /= from.shape[axis];
  return from.slice(axis, 0, 1).reshaped(shape);
}

/// No transfer goes from the buffer to the buffer, so such a copy would occupy the vector unit. The
/// store unit alone makes a large one several times as fast, if its result lies in DRAM.
void spare_vector_unit(Context& context, const Node& copy) {
  const auto is_stored_directly = [&](TensorId id) {
    const View& view = context.view(id);
    const View ordered = view.transposed(view.order());
    const auto axes = merge_axes(ordered.shape, ordered.strides, ordered.strides);
    return is_in_buffer(view) && !axes.empty() && axes.back().stride == size_of(view.type) &&
           view.shape[view.order().back()] * size_of(view.type) >= context.hardware.bus_bytes;
  };
  const Tensor& output = context.graph[copy.outputs[0]];
  if (element_count(output.shape) * size_of(output.type) >=
          context.hardware.capacity(Unit::Vector, Role::Input) &&
      std::ranges::all_of(copy.inputs, is_stored_directly))
    context.place_in_dram(copy.outputs[0]);
}

void lower_reshape(Context& context, const Node& node) {
  const TensorId output = node.outputs[0];
  View from = context.view(node.inputs[0]);
  if (const auto order = order_to_keep(context, node)) from = from.transposed(*order);
  if (auto same = from.reshaped(context.graph[output].shape))
    return context.alias(output, node.inputs[0], *same);
  if (const auto fewer = without_repeats(from, context.graph[output].shape);
      fewer && only_weighs(context, output))
    return context.alias(output, node.inputs[0], *fewer);

  spare_vector_unit(context, node);
  const View& to = context.view(output);
  if (const auto target = to.reshaped(from.shape)) return copy_on_alu(context, from, *target);
  const View between = context.temporary(from.shape, from.type);
  copy_on_alu(context, from, between);
  copy_on_alu(context, *between.reshaped(to.shape), to);
}

void lower_concat(Context& context, const Node& node, int axis) {
  spare_vector_unit(context, node);
  const View& whole = context.view(node.outputs[0]);
  std::vector<Part> parts;
  Shape start(whole.rank());
  for (const TensorId input : node.inputs) {
    const std::int64_t count = context.graph[input].shape[axis];
    if (count > 0) {
      const View& from = context.view(input);
      const View place = whole.slice(axis, start[axis], count);
      if (from.address != place.address || !same_strides(from, place))
        parts.push_back({from, start});
    }
    start[axis] += count;
  }
  join_views(context, parts, whole);
}

}  // namespace

bool only_moves_data(const Node& node) {
  return is_view(node.operation) || std::holds_alternative<op::Concat>(node.operation);
}

void lower_data_movement(Context& context, const Node& node) {
  if (std::holds_alternative<op::Reshape>(node.operation)) return lower_reshape(context, node);
  if (const auto* concat = std::get_if<op::Concat>(&node.operation))
    return lower_concat(context, node, concat->axis);
  View view = context.view(node.inputs[0]);
  if (const auto* transpose = std::get_if<op::Transpose>(&node.operation)) {
    view = view.transposed(transpose->permutation);
  } else if (const auto* slice = std::get_if<op::Slice>(&node.operation)) {
    for (int axis = 0; axis < view.rank(); ++axis)
      view = view.slice(axis, slice->start[axis], slice->shape[axis], slice->step[axis]);
  } else {
    view = view.broadcast(context.graph[node.outputs[0]].shape);
  }
  context.alias(node.outputs[0], node.inputs[0], view);
}

void copy_on_alu(Context& context, const View& from, const View& to) {
  const std::string_view key = missing_key(context.hardware, AluBlock::Basic);
  if (!key.empty()) refuse("it needs a copy through the vector unit; set {}=true", key);
  copy_view(context, from, to);
}

bool needs_long_runs(const Context& context, const View& view) {
  const auto axes = merge_axes(view.shape, view.strides, view.strides);
  return !axes.empty() && axes.back().stride != size_of(view.type) &&
         context.hardware.alu_lanes > 0;
}

View with_long_runs(Context& context, const View& view) {
  if (!needs_long_runs(context, view)) return view;
  View copy = context.temporary(view.shape, view.type);
  copy_view(context, view, copy);
  return copy;
}

std::optional<View> folded_flatten(const Context& context, TensorId tensor) {
  const Node* producer = context.producer(tensor);
  if (producer == nullptr || !std::holds_alternative<op::Reshape>(producer->operation))
    return std::nullopt;
  const auto order = order_to_keep(context, *producer);
  if (!order) return std::nullopt;
  const Shape& shape = context.graph[producer->inputs[0]].shape;
  return View{0, shape, dense_strides(shape)}.slice(0, 0, 1).transposed(*order);
}

}  // namespace takt
