// Before a float model is quantised, its arithmetic is regrouped so that small tensors meet each
// other first. A large tensor then takes fewer passes, and is rounded less often.
#include "compiler/graph/shapes.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

constexpr op::Binary kPlus{op::Binary::Kind::Add}, kTimes{op::Binary::Kind::Multiply};

/// The operands of a float sum or product, of which the second has the fewer elements.
struct Operands {
  TensorId large, small;
};

std::optional<Operands> operands_of(Rewriter& graph, const Node* node, op::Binary operation) {
  if (!is_binary(node, operation.kind) ||
      std::get<op::Binary>(node->operation).clamp != op::Clamp{})
    return {};
  const Tensor& y = graph[node->outputs[0]];
  for (const int i : {0, 1}) {
    const Tensor &large = graph[node->inputs[i]], &small = graph[node->inputs[1 - i]];
    if (large.shape == y.shape && !large.constant && y.type == ElementType::F32 &&
        same_format(large, y) && same_format(small, y) &&
        element_count(small.shape) < element_count(y.shape))
      return Operands{node->inputs[i], node->inputs[1 - i]};
  }
  return {};
}

/// A node that gives a new tensor.
Node joined(Rewriter& graph, const std::string& name, op::Binary operation, TensorId a,
            TensorId b) {
  const Shape shape = *broadcast_shapes(graph[a].shape, graph[b].shape);
  return {name, operation, {a, b}, {graph.add({name, shape})}};
}

/// (x s) t is x (s t), for a computed s.
bool join_factors(Rewriter& graph, Node& node) {
  const auto outer = operands_of(graph, &node, kTimes);
  const Node* first = outer ? graph.private_producer(outer->large) : nullptr;
  const auto inner = operands_of(graph, first, kTimes);
  if (!inner || graph[inner->small].constant ||
      *broadcast_shapes(graph[inner->small].shape, graph[outer->small].shape) ==
          graph[inner->large].shape)
    return false;
  const Node factor = joined(graph, first->name, kTimes, inner->small, outer->small);
  graph.visit_next({factor, {node.name, kTimes, {inner->large, factor.outputs[0]}, node.outputs}});
  return true;
}

/// x s + b + x is x (s + 1) + b, for a computed s and with or without b.
bool join_shortcut(Rewriter& graph, Node& node) {
  if (!is_binary(&node, kPlus.kind)) return false;
  for (const int i : {0, 1}) {
    const Node* last = graph.private_producer(node.inputs[i]);
    const auto shift = operands_of(graph, last, kPlus);
    const Node* product = shift ? graph.private_producer(shift->large) : last;
    const auto scale = operands_of(graph, product, kTimes);
    if (!scale || scale->large != node.inputs[1 - i] || graph[scale->small].constant ||
        std::get<op::Binary>(node.operation).clamp != op::Clamp{})
      continue;
    std::vector<Node> nodes{
        joined(graph, node.name, kPlus, scale->small, graph.add(scalar_constant(1)))};
    nodes.push_back(joined(graph, product->name, kTimes, scale->large, nodes[0].outputs[0]));
    if (shift) nodes.push_back(joined(graph, last->name, kPlus, nodes[1].outputs[0], shift->small));
    nodes.back().outputs = node.outputs;
    graph.visit_next(std::move(nodes));
    return true;
  }
  return false;
}

}  // namespace

bool rule::regroup(Rewriter& graph, Node& node) {
  return join_factors(graph, node) || join_shortcut(graph, node);
}

}  // namespace takt
