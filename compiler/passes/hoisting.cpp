// Element-wise layers move up to the layer that can do them for nothing: in its weights, its bias
// or its drain.
#include <algorithm>

#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

/// For an operand that broadcasts to the shape `to` of a reshape's result, the shape under which it
/// broadcasts to the reshape's input. There is none if it repeats along part of an axis there.
std::optional<Shape> shape_before_reshape(const Shape& operand, const Shape& from,
                                          const Shape& to) {
  const Shape from_strides = dense_strides(from), to_strides = dense_strides(to);
  Shape shape = from;
  for (std::size_t a = 0; a < from.size(); ++a) {
    bool varies = false, repeats = false;
    for (std::size_t b = 0; b < to.size(); ++b) {
      if (std::max(from_strides[a], to_strides[b]) <
          std::min(from_strides[a] * from[a], to_strides[b] * to[b]))
        (operand[b] == 1 ? repeats : varies) = true;
    }
    if (varies && repeats) return {};
    if (!varies) shape[a] = 1;
  }
  return shape;
}

/// The reshapes and transposes between an operand and the layer that computes it.
struct ViewChain {
  ViewChain(Rewriter& graph, TensorId operand) : source(operand) {
    for (const Node* node = graph.private_producer(source);
         node != nullptr && is_one_of<op::Reshape, op::Transpose>(node->operation) &&
         same_format(graph[node->inputs[0]], graph[source]);
         node = graph.private_producer(source)) {
      views.push_back(*node);
      source = node->inputs[0];
    }
  }

  std::vector<Node> views;  // last first
  TensorId source;
};

struct ViewStep {
  Operation operation;
  Shape shape;
};

/// What brings another operand of `shape` to the axes of the chain's source.
std::optional<std::vector<ViewStep>> steps_to_source(Rewriter& graph, const ViewChain& chain,
                                                     Shape shape) {
  shape.insert(shape.begin(), graph[chain.views[0].outputs[0]].shape.size() - shape.size(), 1);
  std::vector<ViewStep> steps{{op::Reshape{shape}, shape}};
  for (const Node& view : chain.views) {
    ViewStep step;
    if (const auto* transpose = std::get_if<op::Transpose>(&view.operation)) {
      op::Transpose inverse = *transpose;
      step.shape = shape;
      for (int axis = 0; axis < std::ssize(shape); ++axis) {
        inverse.permutation[transpose->permutation[axis]] = axis;
        step.shape[transpose->permutation[axis]] = shape[axis];
      }
      step.operation = inverse;
    } else if (const auto before = shape_before_reshape(shape, graph[view.inputs[0]].shape,
                                                        graph[view.outputs[0]].shape)) {
      step = {op::Reshape{*before}, *before};
    } else {
      return {};
    }
    shape = steps.emplace_back(std::move(step)).shape;
  }
  return steps;
}

/// Whether strides surely express the chain, so that another tensor can take it backwards for free.
bool needs_no_copy(Rewriter& graph, const ViewChain& chain) {
  const auto long_axes = [&](TensorId id) {
    Shape shape = graph[id].shape;
    std::erase(shape, 1);
    return shape;
  };
  return chain.views.size() == 1 || std::ranges::all_of(chain.views, [&](const Node& view) {
           return is_one_of<op::Transpose>(view.operation) ||
                  long_axes(view.inputs[0]) == long_axes(view.outputs[0]);
         });
}

/// Moves the node ahead of the chain before its input `operand`, if `suits` the shape that its
/// other input would have there.
bool hoist(Rewriter& graph, Node node, std::size_t operand, const ViewChain& chain,
           const std::function<bool(const Shape&)>& suits) {
  const auto has_one_scale = [&](TensorId id) {
    return !graph[id].quantisation || graph[id].quantisation->scales.size() == 1;
  };
  const Tensor y = graph[node.outputs[0]];
  if (chain.views.empty() || graph[node.inputs[operand]].shape != y.shape ||
      !std::ranges::all_of(node.inputs, has_one_scale) || !has_one_scale(node.outputs[0]))
    return false;
  std::vector<Node> nodes;
  if (node.inputs.size() > 1) {
    TensorId& other = node.inputs[1 - operand];
    const auto steps = steps_to_source(graph, chain, graph[other].shape);
    if (!steps || !suits(steps->back().shape) ||
        !(graph[other].constant || needs_no_copy(graph, chain)))
      return false;
    for (const auto& [operation, shape] : *steps) {
      Tensor moved = graph[other];
      if (moved.constant) {
        other = graph.add(folded_constant(operation, {moved}));
        continue;
      }
      moved.name = node.name + "/" + kind_name(operation);
      moved.shape = shape;
      nodes.push_back({moved.name, operation, {other}, {graph.add(moved)}});
      other = nodes.back().outputs[0];
    }
  }
  const std::vector<TensorId> result = node.outputs;
  node.inputs[operand] = chain.source;
  nodes.push_back(std::move(node));
  for (auto view = chain.views.rbegin(); view != chain.views.rend(); ++view) {
    const TensorId between = graph.add(in_format_of(graph[view->inputs[0]], y));
    nodes.back().outputs = {between};
    nodes.push_back({view->name, view->operation, {between}, result, view->fused});
  }
  graph.visit_next(std::move(nodes));
  return true;
}

/// Whether a table can stand for the node: a function of its first input alone.
bool maps_first_input(const Node& node, const Tensor& last_input) {
  return is_one_of<op::Unary, op::Lookup>(node.operation) ||
         (is_one_of<op::Binary>(node.operation) && last_input.constant &&
          element_count(last_input.shape) == 1);
}

bool adds_tensors(const Node& node) {
  return is_binary(&node, op::Binary::Kind::Add) || is_binary(&node, op::Binary::Kind::Subtract);
}

/// The weighted layer whose drain gives `id`, if there is one.
const Node* drained_layer(Rewriter& graph, TensorId id) {
  const Node* layer = graph.private_producer(id);
  while (layer != nullptr && maps_first_input(*layer, graph[layer->inputs.back()]))
    layer = graph.private_producer(layer->inputs[0]);
  const bool drains =
      layer != nullptr && is_weighted(layer->operation) && graph[id].type == ElementType::I8;
  return drains ? layer : nullptr;
}

bool hoist_to_drain(Rewriter& graph, Node& node) {
  const bool maps = maps_first_input(node, graph[node.inputs.back()]);
  const auto is_drained = [&](TensorId id) { return drained_layer(graph, id) != nullptr; };
  if ((!maps && !adds_tensors(node)) || graph[node.outputs[0]].type != ElementType::I8 ||
      std::ranges::any_of(node.inputs, is_drained))
    return false;
  for (std::size_t operand = 0; operand < (maps ? 1 : 2); ++operand) {
    const ViewChain chain(graph, node.inputs[operand]);
    if (is_drained(chain.source) &&
        hoist(graph, node, operand, chain, [](const Shape&) { return true; }))
      return true;
  }
  return false;
}

/// A constant lies in row-major order, and a drain wants its channels innermost. So one that is
/// added to an NCHW result, such as a position embedding, becomes a view of an NHWC one.
bool store_channels_last(Rewriter& graph, Node& node) {
  for (std::size_t i = 0; i < 2 && adds_tensors(node); ++i) {
    const Node* layer = drained_layer(graph, node.inputs[1 - i]);
    const Tensor constant = graph[node.inputs[i]];
    const Shape& shape = constant.shape;
    if (layer == nullptr || !constant.constant || shape.size() != 4 || shape[1] == 1 ||
        shape[2] * shape[3] == 1 || output_channel_axis(layer->operation, shape) != 1)
      continue;
    const TensorId stored = graph.add(folded_constant(op::Transpose{{0, 2, 3, 1}}, {constant}));
    node.inputs[i] = graph.add(in_format_of({constant.name + "/nchw", shape}, graph[stored]));
    graph.keep({node.name + "/Transpose", op::Transpose{{0, 3, 1, 2}}, {stored}, {node.inputs[i]}});
  }
  return false;
}

/// A drain adds only what is computed already, so a weighted layer waits for the few layers, such
/// as a mask's, that give the other operand.
void put_residuals_first(Graph& graph) {
  const std::vector<std::vector<int>> readers = readers_of(graph);
  std::vector<Node>& nodes = graph.nodes;
  auto layer = nodes.end();  // the latest weighted one
  std::vector<TensorId> drained;
  for (auto node = nodes.begin(); node != nodes.end(); ++node) {
    if (is_weighted(node->operation)) {
      layer = node;
      drained = node->outputs;
    } else if (drained.empty() || readers[drained.back()].size() > 1 ||
               std::ranges::count(node->inputs, drained.back()) == 0) {
      continue;
    } else if (maps_first_input(*node, graph[node->inputs.back()])) {
      drained.push_back(node->outputs[0]);
    } else {
      const auto is_apart = [&](const Node& other) {
        return std::ranges::count(drained, other.outputs[0]) == 0;
      };
      if (adds_tensors(*node)) std::stable_partition(layer, node, is_apart);
      drained.clear();
    }
  }
}

}  // namespace

bool rule::hoist_affine(Rewriter& graph, Node& node) {
  const bool clips = is_unary(&node, op::Unary::Kind::Clip);
  if (!clips && affine_step(graph, &node) == nullptr) return false;
  const ViewChain chain(graph, node.inputs[0]);
  const Node* host = graph.private_producer(chain.source);
  if (host == nullptr || !same_format(graph[chain.source], graph[node.outputs[0]])) return false;
  const auto* norm = std::get_if<op::Normalise>(&host->operation);
  if (!is_weighted(host->operation) && (clips || norm == nullptr)) return false;
  const Shape shape = graph[chain.source].shape;
  const Shape taken = gain_shape(
      norm != nullptr ? *norm : op::Normalise{{output_channel_axis(host->operation, shape)}},
      shape);
  return hoist(graph, node, 0, chain,
               [&](const Shape& operand) { return broadcast_shapes(operand, taken) == taken; });
}

void gather_at_drains(Graph& graph) {
  Rewriter::run(graph,
                {rule::drop_identity, rule::merge_chain, hoist_to_drain, store_channels_last});
  put_residuals_first(graph);
}

}  // namespace takt
