#include "compiler/quantise/channels_first.h"

#include <algorithm>
#include <map>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rewriter.h"

namespace takt {
namespace {

const std::vector<int> kToNchw{0, 3, 1, 2}, kToNhwc{0, 2, 3, 1};

template <typename T>
std::vector<T> in_nchw(const std::vector<T>& nhwc) {
  return {nhwc[0], nhwc[3], nhwc[1], nhwc[2]};
}

/// The same layer on NCHW tensors, for one that works in any order of axes.
std::optional<Operation> on_moved_axes(Operation operation) {
  if (auto* concat = std::get_if<op::Concat>(&operation)) {
    concat->axis = kToNhwc[concat->axis];
  } else if (auto* resize = std::get_if<op::Resize>(&operation)) {
    resize->shape = in_nchw(resize->shape);
    resize->scales = in_nchw(resize->scales);
  } else if (auto* pad = std::get_if<op::Pad>(&operation)) {
    pad->before = in_nchw(pad->before);
    pad->after = in_nchw(pad->after);
  } else if (auto* slice = std::get_if<op::Slice>(&operation)) {
    *slice = {in_nchw(slice->start), in_nchw(slice->step), in_nchw(slice->shape)};
  } else if (auto* reduce = std::get_if<op::Reduce>(&operation)) {
    for (int& axis : reduce->axes) axis = kToNhwc[axis];
    std::ranges::sort(reduce->axes);
  } else if (auto* norm = std::get_if<op::Normalise>(&operation)) {
    for (int& axis : norm->axes) axis = kToNhwc[axis];
    std::ranges::sort(norm->axes);
  } else if (!is_one_of<op::Binary, op::Unary>(operation)) {
    return std::nullopt;
  }
  return operation;
}

/// Indices count elements in the model's own order, so their two layers stay as they are.
op::Layout* movable_layout(Operation& operation) {
  return std::visit(
      [&](auto& layer) -> op::Layout* {
        if constexpr (requires { layer.layout; }) {
          if (!is_one_of<op::PoolIndices, op::Unpool>(operation)) return &layer.layout;
        }
        return nullptr;
      },
      operation);
}

class ChannelsFirst {
 public:
  bool operator()(Rewriter& graph, Node& node) {
    std::size_t images = 1;
    if (op::Layout* layout = movable_layout(node.operation)) {
      if (std::exchange(*layout, op::Layout::Nchw) == op::Layout::Nchw) return false;
    } else {
      if (!follows_moved_layer(graph, node)) return false;
      const std::optional<Operation> moved = on_moved_axes(node.operation);
      if (!moved) return false;
      node.operation = *moved;
      images = node.inputs.size();
    }
    Node layer = node;
    for (std::size_t i = 0; i < images; ++i) layer.inputs[i] = twin_of(graph, node.inputs[i]);
    layer.outputs = {add_twin(graph, node.outputs[0])};
    graph.keep(layer);
    // Dropped later if all readers take the twin.
    graph.keep({node.name + "/nhwc", op::Transpose{kToNhwc}, layer.outputs, node.outputs});
    return true;
  }

 private:
  bool follows_moved_layer(Rewriter& graph, const Node& node) const {
    const auto has_twin = [&](TensorId id) { return twins_.contains(id); };
    const auto can_move = [&](TensorId id) {
      return graph[id].constant || graph[id].shape.size() == 4;
    };
    return graph[node.outputs[0]].shape.size() == 4 && std::ranges::any_of(node.inputs, has_twin) &&
           std::ranges::all_of(node.inputs, can_move);
  }

  TensorId add_twin(Rewriter& graph, TensorId id) {
    const Tensor tensor = graph[id];
    return twins_[id] = graph.add({tensor.name + "/nchw", in_nchw(tensor.shape), tensor.type});
  }

  TensorId twin_of(Rewriter& graph, TensorId id) {
    if (twins_.contains(id)) return twins_[id];
    const Tensor tensor = graph[id];
    if (tensor.constant) {
      Shape shape = tensor.shape;
      shape.insert(shape.begin(), 4 - shape.size(), 1);
      return graph.add(
          folded_constant(op::Transpose{kToNchw}, {folded_constant(op::Reshape{shape}, {tensor})}));
    }
    const TensorId twin = add_twin(graph, id);
    graph.keep({tensor.name + "/nchw", op::Transpose{kToNchw}, {id}, {twin}});
    return twin;
  }

  std::map<TensorId, TensorId> twins_;  // the NCHW tensor with the same values
};

}  // namespace

void put_channels_first(Graph& graph) {
  ChannelsFirst rule;
  Rewriter::run(graph, {std::ref(rule)});
}

}  // namespace takt
