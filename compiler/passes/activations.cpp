// GELU, SiLU and softmax that a model spells out.
#include <algorithm>
#include <numbers>

#include "compiler/graph/traits.h"
#include "compiler/passes/polynomial.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

bool is_gate(const Node& node) {
  using enum op::Unary::Kind;
  return is_unary(&node, Erf) || is_unary(&node, Tanh) || is_unary(&node, Sigmoid);
}

/// The function that is x times this gate of `argument`, or half of x times one more than it.
std::optional<op::Unary> gated_function(const Node& gate, const Polynomial& argument, TensorId x) {
  using enum op::Unary::Kind;
  const auto is_near = [](std::optional<double> value, double wanted) {
    return value && std::abs(*value / wanted - 1) < 1e-5;
  };
  const std::optional<double> slope = ratio_of(argument, power_of(x));
  if (is_unary(&gate, Sigmoid) && slope) return op::Unary{Swish, static_cast<float>(*slope)};
  if (is_unary(&gate, Erf) && is_near(slope, 1 / std::numbers::sqrt2)) return op::Unary{Gelu};
  const Polynomial cubic = sum_of(power_of(x), power_of(x, 3), kGeluCubic);
  if (is_unary(&gate, Tanh) && is_near(ratio_of(argument, cubic), kGeluSlope))
    return op::Unary{GeluByTanh};
  return {};
}

bool replace_by_gated(Rewriter& graph, const Node& last, const Node& gate, TensorId x) {
  const TensorId gated = gate.outputs[0];
  Expansion expansion(graph, [&](Expansion&, TensorId id) {
    return id == x || id == gated ? std::optional(power_of(id)) : std::nullopt;
  });
  const auto function = gated_function(gate, expansion.of(gate.inputs[0]), x);
  if (!function) return false;
  Polynomial formula = product_of(power_of(x), power_of(gated));
  if (function->kind != op::Unary::Kind::Swish)
    formula = sum_of({}, sum_of(formula, power_of(x)), 0.5);
  const std::optional<double> factor = ratio_of(expansion.of(last), formula);
  if (!factor) return false;
  expansion.include(gate);
  expansion.replace(last, *function, x, {{Monomial{}, *factor}});
  return true;
}

/// The one axis along which `node` reduces `x` in this way, if it does.
std::optional<int> reduced_axis(Node* node, op::Reduce::Kind kind, TensorId x) {
  const auto* reduce = operation_of<op::Reduce>(node);
  if (reduce == nullptr || reduce->kind != kind || reduce->axes.size() != 1 || node->inputs[0] != x)
    return {};
  return reduce->axes[0];
}

}  // namespace

bool rule::recognise_gate(Rewriter& graph, Node& node) {
  // How many layers may lie between the result and the gate, and between the gate and x.
  constexpr int kDepthOfGate = 3, kDepthOfInput = 6;
  if (!is_one_of<op::Binary>(node.operation)) return false;
  const std::vector<TensorId> near = tensors_before(graph, node, kDepthOfGate, is_gate);
  for (const TensorId gated : near) {
    const Node* gate = graph.producer(gated);
    if (gate == nullptr || !is_gate(*gate)) continue;
    for (const TensorId x : tensors_before(graph, *gate, kDepthOfInput, is_gate)) {
      if (std::ranges::count(near, x) > 0 && graph[x].shape == graph[node.outputs[0]].shape &&
          replace_by_gated(graph, node, *gate, x))
        return true;
    }
  }
  return false;
}

bool rule::recognise_softmax(Rewriter& graph, Node& node) {
  if (!is_one_of<op::Binary>(node.operation)) return false;
  const std::vector<TensorId> near = tensors_before(graph, node, 2);
  for (const TensorId sum : near) {
    Node* summing = graph.producer(sum);
    if (operation_of<op::Reduce>(summing) == nullptr) continue;
    const TensorId powers = summing->inputs[0];
    const Node* raising = graph.producer(powers);
    const std::optional<int> axis = reduced_axis(summing, op::Reduce::Kind::Sum, powers);
    if (!axis || !is_unary(raising, op::Unary::Kind::Exp) ||
        graph[raising->inputs[0]].type != ElementType::F32 ||
        graph[powers].type != ElementType::F32 ||
        graph[powers].shape != graph[node.outputs[0]].shape)
      continue;
    Expansion expansion(graph, [](Expansion&, TensorId) { return std::nullopt; });
    const std::optional<double> factor =
        ratio_of(expansion.of(node), product_of(power_of(powers), power_of(sum, -1)));
    if (!factor) continue;
    expansion.include(*summing);
    expansion.include(*raising);
    TensorId x = raising->inputs[0];
    if (const Node* shift = graph.producer(x);
        is_binary(shift, op::Binary::Kind::Subtract) &&
        *fused_clamp(shift->operation) == op::Clamp{} &&
        reduced_axis(graph.producer(shift->inputs[1]), op::Reduce::Kind::Maximum,
                     shift->inputs[0]) == axis) {
      expansion.include(*shift);
      expansion.include(*graph.producer(shift->inputs[1]));
      x = shift->inputs[0];
    }
    expansion.replace(node, op::Softmax{*axis}, x, {{Monomial{}, *factor}});
    return true;
  }
  return false;
}

}  // namespace takt
