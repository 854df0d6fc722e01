// Attention's scale, which exporters put on the queries, the keys or the scores.
#include <algorithm>
#include <cmath>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

/// The number, if `node` multiplies a float tensor by a positive one.
std::optional<float> positive_factor(Rewriter& graph, const Node* node) {
  if (!is_binary(node, op::Binary::Kind::Multiply)) return {};
  const Tensor &x = graph[node->inputs[0]], &y = graph[node->outputs[0]];
  const auto number = static_cast<float>(single_number(graph[node->inputs[1]]).value_or(0));
  const bool usable = number > 0 && std::isnormal(number) && x.type == ElementType::F32 &&
                      same_format(x, y) && x.shape == y.shape &&
                      *fused_clamp(node->operation) == op::Clamp{};
  return usable ? std::optional(number) : std::nullopt;
}

op::MatMul* computed_product(Rewriter& graph, Node* node) {
  auto* product = operation_of<op::MatMul>(node);
  const auto is_computed = [&](TensorId id) {
    return !graph[id].constant && graph[id].type == ElementType::F32;
  };
  return product != nullptr && product->clamp == op::Clamp{} && is_computed(node->outputs[0]) &&
                 std::ranges::all_of(node->inputs, is_computed)
             ? product
             : nullptr;
}

bool take_operand_factor(Rewriter& graph, Node& node, std::size_t operand) {
  Node *view = nullptr, *source = graph.private_producer(node.inputs[operand]);
  while (source != nullptr && only_moves_data(source->operation))
    view = std::exchange(source, graph.private_producer(source->inputs[0]));
  const std::optional<float> factor = positive_factor(graph, source);
  if (!factor) return false;
  std::get<op::MatMul>(node.operation).factor *= *factor;
  note_fused(node, *source);
  if (view != nullptr) {
    graph.set_input(*view, 0, source->inputs[0]);
  } else {
    node.inputs[operand] = source->inputs[0];
  }
  graph.visit_next({node});
  return true;
}

bool spell_out_factor(Rewriter& graph, Node& node) {
  auto* product = operation_of<op::MatMul>(&node);
  const Tensor a = graph[node.inputs[0]], y = graph[node.outputs[0]];
  if (product == nullptr || product->factor == 1 || !is_float(y.type)) return false;
  Node scale{node.name + "/scale", op::Binary{op::Binary::Kind::Multiply}};
  const TensorId factor = graph.add(scalar_constant(std::exchange(product->factor, 1)));
  // A dequantised operand may yet be multiplied as integers.
  if (operation_of<op::Convert>(graph.producer(node.inputs[0])) != nullptr) {
    *fused_clamp(scale.operation) = std::exchange(product->clamp, {});
    scale.outputs = std::exchange(node.outputs, {graph.add({y.name + "/unscaled", y.shape})});
    scale.inputs = {node.outputs[0], factor};
    graph.visit_next({node, scale});
  } else {
    scale.outputs = {graph.add({scale.name, a.shape})};
    scale.inputs = {std::exchange(node.inputs[0], scale.outputs[0]), factor};
    graph.visit_next({scale, node});
  }
  return true;
}

}  // namespace

bool rule::gather_factors(Rewriter& graph, Node& node) {
  if (computed_product(graph, &node) != nullptr)
    return take_operand_factor(graph, node, 0) || take_operand_factor(graph, node, 1);
  Node* host = graph.private_producer(node.inputs[0]);
  op::MatMul* product = computed_product(graph, host);
  const std::optional<float> factor =
      product != nullptr ? positive_factor(graph, &node) : std::nullopt;
  if (!factor) return false;
  product->factor *= *factor;
  graph.absorb(*host, node);
  return true;
}

void spell_out_factors(Graph& graph) {
  if (std::ranges::any_of(graph.nodes, has_factor)) Rewriter::run(graph, {spell_out_factor});
}

}  // namespace takt
