#include <algorithm>

#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rules.h"

namespace takt::rule {
namespace {

constexpr op::Binary kAdd{op::Binary::Kind::Add}, kMultiply{op::Binary::Kind::Multiply};

Tensor float_input(Rewriter& graph, const Node& node, std::size_t index) {
  return converted_constant(graph[node.inputs[index]], ElementType::F32);
}

/// Whether a constant that broadcasts to `shape` varies along no axis but `axis`.
bool varies_only_along(const Shape& constant, const Shape& shape, int axis) {
  const std::int64_t own_axis = axis - (std::ssize(shape) - std::ssize(constant));
  return element_count(constant) == (own_axis < 0 ? 1 : constant[own_axis]);
}

bool fold_into_weighted(Rewriter& graph, Node& host, const Node& node, const op::Binary& step) {
  const Shape shape = graph[node.outputs[0]].shape;
  const int axis = output_channel_axis(host.operation, shape);
  Tensor operand = float_input(graph, node, 1);
  const Tensor weights = graph[host.inputs[1]];
  const bool scales = step.kind == kMultiply.kind, has_bias = host.inputs.size() > 2;
  if (graph[host.inputs[0]].type != ElementType::F32 || has_factor(host) ||
      !varies_only_along(operand.shape, shape, axis) ||
      (scales && (!weights.constant || weights.type != ElementType::F32))) {
    return false;
  }
  operand = folded_constant(op::Reshape{{element_count(operand.shape)}}, {operand});
  operand = folded_constant(op::Expand{{shape[axis]}}, {operand});
  if (scales) graph.set_input(host, 1, graph.add(scaled_channels(weights, operand)));
  if (has_bias)
    operand = folded_constant(op::Binary{step.kind}, {float_input(graph, host, 2), operand});
  if (has_bias || !scales) graph.set_input(host, 2, graph.add(operand));
  return true;
}

bool fold_into_normalise(Rewriter& graph, Node& host, const Node& node, const op::Binary& step) {
  const Shape row =
      gain_shape(std::get<op::Normalise>(host.operation), graph[node.inputs[0]].shape);
  if (broadcast_shapes(graph[node.inputs[1]].shape, row) != row || step.clamp != op::Clamp{})
    return false;
  const Tensor operand = folded_constant(op::Expand{row}, {float_input(graph, node, 1)});
  const auto apply_to = [&](std::size_t index) {
    const bool is_new = index == host.inputs.size();
    graph.set_input(
        host, index,
        graph.add(is_new ? operand : folded_constant(step, {graph[host.inputs[index]], operand})));
  };
  if (step.kind == kMultiply.kind) {
    apply_to(1);
    if (host.inputs.size() > 2) apply_to(2);
    return true;
  }
  if (host.inputs.size() == 1)
    graph.set_input(host, 1, graph.add(folded_constant(op::Expand{row}, {scalar_constant(1)})));
  apply_to(2);
  return true;
}

/// (x + a) + c, (x * a) * c and (x * a + b) * c, unless that would make a larger constant.
bool fold_into_step(Rewriter& graph, Node& host, const Node& node, const op::Binary& step) {
  std::vector<Node*> steps{&host};
  if (std::get<op::Binary>(host.operation).kind != step.kind) {
    steps.push_back(graph.private_producer(host.inputs[0]));
    const op::Binary* first = affine_step(graph, steps.back());
    if (step.kind != kMultiply.kind || first == nullptr || first->kind != kMultiply.kind ||
        first->clamp != op::Clamp{}) {
      return false;
    }
  }
  const Tensor operand = float_input(graph, node, 1);
  for (const Node* each : steps) {
    const Shape& own = graph[each->inputs[1]].shape;
    if (element_count(*broadcast_shapes(own, operand.shape)) >
        std::max(element_count(own), element_count(operand.shape))) {
      return false;
    }
  }
  for (Node* each : steps) {
    const Tensor joined =
        folded_constant(op::Binary{step.kind}, {float_input(graph, *each, 1), operand});
    graph.set_input(*each, 1, graph.add(joined));
  }
  return true;
}

}  // namespace

op::Binary* affine_step(Rewriter& graph, Node* node) {
  auto* binary = operation_of<op::Binary>(node);
  if (binary == nullptr || (binary->kind != kAdd.kind && binary->kind != kMultiply.kind))
    return nullptr;
  const Tensor &x = graph[node->inputs[0]], &y = graph[node->outputs[0]];
  const bool floats = x.type == ElementType::F32 && y.type == ElementType::F32;
  return floats && graph[node->inputs[1]].constant && x.shape == y.shape ? binary : nullptr;
}

bool normalise_affine(Rewriter& graph, Node& node) {
  using enum op::Binary::Kind;
  auto* binary = operation_of<op::Binary>(&node);
  if (binary == nullptr || graph[node.outputs[0]].type != ElementType::F32) return false;
  if (graph[node.inputs[0]].constant && (binary->kind == Add || binary->kind == Multiply)) {
    std::swap(node.inputs[0], node.inputs[1]);
  } else if (graph[node.inputs[1]].constant &&
             (binary->kind == Subtract || binary->kind == Divide)) {
    const op::Unary inverse{binary->kind == Subtract ? op::Unary::Kind::Negate
                                                     : op::Unary::Kind::Reciprocal};
    node.inputs[1] = graph.add(folded_constant(inverse, {float_input(graph, node, 1)}));
    binary->kind = binary->kind == Subtract ? Add : Multiply;
  }
  return false;
}

bool multiply_by_inverse(Rewriter& graph, Node& node) {
  using enum op::Unary::Kind;
  const TensorId divisor = node.inputs.back();
  Node* root = graph.producer(divisor);
  const bool is_root = is_unary(root, Sqrt);
  if (is_root && is_unary(&node, Reciprocal)) {
    graph.visit_next({{node.name, op::Unary{Rsqrt}, root->inputs, node.outputs}});
    return true;
  }
  auto* binary = operation_of<op::Binary>(&node);
  if (binary == nullptr || binary->kind != op::Binary::Kind::Divide || graph[divisor].constant ||
      graph[divisor].type != ElementType::F32 ||
      (!is_root && graph[divisor].shape == graph[node.outputs[0]].shape)) {
    return false;
  }
  const Node invert{node.name + "/inverse",
                    op::Unary{is_root ? Rsqrt : Reciprocal},
                    {is_root ? root->inputs[0] : divisor},
                    {graph.add({node.name + "/inverse", graph[divisor].shape})}};
  binary->kind = kMultiply.kind;
  node.inputs[1] = invert.outputs[0];
  graph.visit_next({invert, node});
  return true;
}

bool fold_affine(Rewriter& graph, Node& node) {
  const op::Binary* step = affine_step(graph, &node);
  Node* host = step != nullptr ? graph.private_producer(node.inputs[0]) : nullptr;
  if (operation_of<op::Normalise>(host) != nullptr &&
      fold_into_normalise(graph, *host, node, *step)) {
    graph.absorb(*host, node);
    return true;
  }
  op::Clamp* clamp = host != nullptr ? fused_clamp(host->operation) : nullptr;
  if (clamp == nullptr || *clamp != op::Clamp{}) return false;
  const bool folded = is_weighted(host->operation)
                          ? fold_into_weighted(graph, *host, node, *step)
                          : affine_step(graph, host) && fold_into_step(graph, *host, node, *step);
  if (!folded) return false;
  *clamp = step->clamp;
  graph.absorb(*host, node);
  return true;
}

bool drop_neutral_step(Rewriter& graph, Node& node) {
  const op::Binary* step = affine_step(graph, &node);
  if (step == nullptr || single_number(graph[node.inputs[1]]) != (step->kind == kAdd.kind ? 0 : 1))
    return false;
  const op::Unary clip{op::Unary::Kind::Clip, step->clamp.lowest, step->clamp.highest};
  graph.visit_next({{node.name, clip, {node.inputs[0]}, node.outputs, node.fused}});
  return true;
}

}  // namespace takt::rule

namespace takt {

std::vector<bool> decides_steps(const Graph& graph) {
  const auto is_step = [&](const Node& node) {
    if (const auto* unary = std::get_if<op::Unary>(&node.operation)) {
      using enum op::Unary::Kind;
      return unary->kind == Floor || unary->kind == Ceil || unary->kind == Round ||
             unary->kind == Sign;
    }
    if (const auto* binary = std::get_if<op::Binary>(&node.operation)) {
      using enum op::Binary::Kind;
      return compares(binary->kind) || binary->kind == FloorDivide || binary->kind == Modulo ||
             binary->kind == Remainder;
    }
    return is_one_of<op::Convert>(node.operation) && graph[node.outputs[0]].is_plain_integer();
  };
  std::vector<bool> decides(graph.tensors.size());
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const bool passes_on = decides[node->outputs[0]] && !is_weighted(node->operation) &&
                           !is_one_of<op::Softmax, op::Normalise>(node->operation);
    if (!passes_on && !is_step(*node)) continue;
    for (const TensorId id : node->inputs) decides[id] = true;
  }
  return decides;
}

int output_channel_axis(const Operation& weighted, const Shape& output) {
  if (const auto* o = std::get_if<op::Convolution>(&weighted)) return channel_axis(o->layout);
  if (const auto* o = std::get_if<op::Deconvolution>(&weighted)) return channel_axis(o->layout);
  return static_cast<int>(output.size()) - 1;
}

}  // namespace takt
