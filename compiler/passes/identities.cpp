#include <algorithm>
#include <numeric>

#include "compiler/graph/traits.h"
#include "compiler/passes/rules.h"

namespace takt::rule {
namespace {

/// For an operation whose output has its only input's shape and format.
bool changes_nothing(const Operation& operation) {
  const auto all_ones = [](const auto& values) {
    return std::ranges::count(values, 1) == std::ssize(values);
  };
  if (const auto* o = std::get_if<op::Transpose>(&operation))
    return std::ranges::is_sorted(o->permutation);
  if (const auto* o = std::get_if<op::Slice>(&operation)) return all_ones(o->step);
  if (const auto* o = std::get_if<op::Resize>(&operation)) return all_ones(o->scales);
  if (const auto* o = std::get_if<op::Reduce>(&operation)) return !gives_indices(*o);
  if (const auto* o = std::get_if<op::Pool>(&operation)) {
    return all_ones(o->window.kernel) && all_ones(o->window.stride) && o->clamp == op::Clamp{};
  }
  if (const auto* o = std::get_if<op::Unary>(&operation)) {
    return o->kind == op::Unary::Kind::Clip && op::Clamp{o->alpha, o->beta} == op::Clamp{};
  }
  return is_one_of<op::Reshape, op::Expand, op::Concat, op::Pad, op::Convert, op::Reinterpret>(
      operation);
}

/// uint8 and int8 with the same real values.
bool differ_in_sign_only(const Tensor& a, const Tensor& b) {
  return a.quantisation && b.quantisation && size_of(a.type) == size_of(b.type) &&
         a.quantisation->scales == b.quantisation->scales &&
         a.zero_point() - info(a.type).lowest == b.zero_point() - info(b.type).lowest;
}

/// Whether converting `first` straight to `last` gives what converting by way of `middle` does.
bool may_skip(const Tensor& first, const Tensor& middle, const Tensor& last, op::Convert convert) {
  if (differ_in_sign_only(first, middle)) return true;
  if (first.is_plain_integer() && middle.is_plain_integer()) {
    return info(middle.type).lowest <= info(first.type).lowest &&
           info(middle.type).highest >= info(first.type).highest;
  }
  if (middle.type != ElementType::F32) return false;
  // Only a conversion between integers would not go through fp32 anyway.
  if (first.is_plain_integer() && last.is_plain_integer()) return size_of(first.type) <= 2;
  if (!first.quantisation || !last.quantisation) return first.type != ElementType::F64;
  const bool same_steps = differ_in_sign_only(first, last);
  return size_of(first.type) <= 2 && (same_steps || convert.rule != op::Convert::Rule::Tflite);
}

/// Swaps the last two axes.
op::Transpose matrix_transpose(const Shape& shape) {
  op::Transpose transpose{std::vector<int>(shape.size())};
  std::iota(transpose.permutation.begin(), transpose.permutation.end(), 0);
  std::swap(transpose.permutation.end()[-2], transpose.permutation.back());
  return transpose;
}

}  // namespace

bool drop_identity(Rewriter& graph, Node& node) {
  const TensorId input = node.inputs[0], output = node.outputs[0];
  if (node.inputs.size() > 1 || graph[input].shape != graph[output].shape ||
      !same_format(graph[input], graph[output]) || !changes_nothing(node.operation)) {
    return false;
  }
  if (Node* host = graph.private_producer(input)) {
    graph.absorb(*host, node);
    return true;
  }
  if (graph.is_output(output)) {
    node.operation = op::Reshape{graph[output].shape};
    return false;
  }
  if (Node* host = graph.producer(input)) note_fused(*host, node);
  graph.redirect(output, input);
  return true;
}

bool gather_as_slice(Rewriter& graph, Node& node) {
  const auto* gather = operation_of<op::Gather>(&node);
  if (gather == nullptr || gather->indices.empty()) return false;
  const std::vector<std::int64_t>& indices = gather->indices;
  const std::int64_t step = indices.size() > 1 ? indices[1] - indices[0] : 1;
  const auto breaks = [&](std::int64_t a, std::int64_t b) { return b - a != step; };
  if (step <= 0 || std::ranges::adjacent_find(indices, breaks) != indices.end()) return false;
  const Shape& shape = graph[node.outputs[0]].shape;
  op::Slice slice{Shape(shape.size(), 0), Shape(shape.size(), 1), shape};
  slice.start[gather->axis] = indices[0];
  slice.step[gather->axis] = step;
  node.operation = slice;
  graph.visit_next({node});
  return true;
}

bool reshape_before_transpose(Rewriter& graph, Node& node) {
  if (!is_one_of<op::Reshape>(node.operation)) return false;
  Node* turn = graph.private_producer(node.inputs[0]);
  const auto* transpose = operation_of<op::Transpose>(turn);
  if (transpose == nullptr || operation_of<op::Reshape>(graph.producer(turn->inputs[0])) == nullptr)
    return false;
  const Tensor x = graph[turn->inputs[0]];
  Tensor y = graph[node.outputs[0]];
  const Shape& turned = graph[node.inputs[0]].shape;
  if (x.shape.size() < 2 || y.shape.size() < 2 || !same_format(x, y) ||
      transpose->permutation != matrix_transpose(x.shape).permutation ||
      !std::equal(turned.end() - 2, turned.end(), y.shape.end() - 2)) {
    return false;
  }
  y.name = node.name;
  std::swap(y.shape.end()[-2], y.shape.back());
  const Node reshape{node.name, op::Reshape{y.shape}, turn->inputs, {graph.add(y)}, node.fused};
  graph.visit_next(
      {reshape,
       {turn->name, matrix_transpose(y.shape), reshape.outputs, node.outputs, turn->fused}});
  return true;
}

bool merge_chain(Rewriter& graph, Node& node) {
  Node* before = graph.producer(node.inputs[0]);
  if (before == nullptr || before->operation.index() != node.operation.index()) return false;
  const Tensor &first = graph[before->inputs[0]], &middle = graph[node.inputs[0]];
  if (auto* convert = operation_of<op::Convert>(&node)) {
    // The layer behind this dequantisation may yet take the int8 tensor itself.
    if (first.type == ElementType::U8 && differ_in_sign_only(first, middle) &&
        is_float(graph[node.outputs[0]].type))
      return false;
    if (!may_skip(first, middle, graph[node.outputs[0]], *convert)) {
      if (size_of(middle.type) > 1 || !differ_in_sign_only(middle, graph[node.outputs[0]]) ||
          !graph.private_producer(node.inputs[0]))
        return false;
      *convert = std::get<op::Convert>(before->operation);
    }
  } else if (!is_one_of<op::Reinterpret>(node.operation) &&
             (!is_one_of<op::Reshape, op::Transpose>(node.operation) ||
              !same_format(first, middle))) {
    return false;
  } else if (auto* transpose = operation_of<op::Transpose>(&node)) {
    for (int& axis : transpose->permutation)
      axis = std::get<op::Transpose>(before->operation).permutation[axis];
  }
  if (graph.private_producer(node.inputs[0]) != nullptr) note_fused(node, *before);
  node.inputs = before->inputs;
  graph.visit_next({node});
  return true;
}

}  // namespace takt::rule
