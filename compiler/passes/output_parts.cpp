#include "compiler/passes/output_parts.h"

#include <algorithm>
#include <set>

#include "compiler/graph/traits.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/rewriter.h"

namespace takt {
namespace {

/// The outputs that only the host takes.
std::set<TensorId> final_outputs(const Graph& graph) {
  std::set<TensorId> outputs(graph.outputs.begin(), graph.outputs.end());
  for (const StatePair& state : graph.usage.states) outputs.erase(graph.outputs[state.output]);
  for (const auto& [output, padding] : graph.usage.padded) outputs.erase(graph.outputs[output]);
  for (const Node& node : graph.nodes) {
    for (const TensorId id : node.inputs) outputs.erase(id);
  }
  return outputs;
}

bool joins_few_parts(const Node& node, const std::set<TensorId>& outputs) {
  return is_one_of<op::Concat>(node.operation) && outputs.contains(node.outputs[0]) &&
         std::ssize(node.inputs) <= kMostOutputParts;
}

bool gives_probabilities(const Operation& operation) {
  const auto* unary = std::get_if<op::Unary>(&operation);
  const auto* softmax = std::get_if<op::Softmax>(&operation);
  return (unary != nullptr && unary->kind == op::Unary::Kind::Sigmoid) ||
         (softmax != nullptr && !softmax->logarithm);
}

}  // namespace

std::vector<TensorId> outputs_of_unlike_parts(const Graph& graph) {
  const std::set<TensorId> outputs = final_outputs(graph);
  std::vector<bool> probable(graph.tensors.size());
  const auto is_probable = [&](TensorId id) -> bool { return probable[id]; };
  const auto is_computed = [&](TensorId id) { return !graph[id].constant; };
  std::vector<TensorId> found;
  for (const Node& node : graph.nodes) {
    const TensorId y = node.outputs[0];
    probable[y] = gives_probabilities(node.operation) ||
                  (picks_values(node.operation) && std::ranges::all_of(node.inputs, is_probable));
    if (joins_few_parts(node, outputs) && graph[y].type == ElementType::F32 && !probable[y] &&
        std::ranges::any_of(node.inputs, is_probable) &&
        std::ranges::all_of(node.inputs, is_computed)) {
      found.push_back(y);
    }
  }
  return found;
}

void join_parts_as_bytes(Graph& graph) {
  const std::set<TensorId> outputs = final_outputs(graph);
  const auto join = [&](Rewriter& rewriter, Node& node) {
    if (!joins_few_parts(node, outputs) || rewriter[node.outputs[0]].type != ElementType::F32)
      return false;
    Node bytes = node;
    Quantisation steps{.axis = std::get<op::Concat>(node.operation).axis};
    for (TensorId& id : bytes.inputs) {
      Node* source = rewriter.producer(id);
      if (operation_of<op::Convert>(source) == nullptr) return false;
      id = source->inputs[0];
      const Tensor& part = rewriter[id];
      if (part.type != ElementType::I8 || !part.quantisation ||
          part.quantisation->scales.size() > 1) {
        return false;
      }
      steps.scales.insert(steps.scales.end(), part.shape[steps.axis], part.scale());
      steps.zero_points.insert(steps.zero_points.end(), part.shape[steps.axis], part.zero_point());
    }
    if (steps.scales.empty()) return false;
    const Tensor y = rewriter[node.outputs[0]];
    bytes.outputs = {rewriter.add({y.name + "/int8", y.shape, ElementType::I8, std::move(steps)})};
    rewriter.visit_next({bytes, {y.name + "/fp32", op::Convert{}, bytes.outputs, node.outputs}});
    return true;
  };
  Rewriter::run(graph, {join});
}

}  // namespace takt
