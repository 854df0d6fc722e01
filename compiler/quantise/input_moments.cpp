#include "compiler/quantise/input_moments.h"

#include <algorithm>
#include <map>

#include "compiler/graph/traits.h"
#include "compiler/reference/interpreter.h"

namespace takt {
namespace {

bool is_compensated(const Graph& graph, const Node& node) {
  return is_one_of<op::MatMul>(node.operation) && gets_four_bits(graph, node);
}

}  // namespace

bool needs_moments(const Graph& graph) {
  return std::ranges::any_of(graph.nodes,
                             [&](const Node& node) { return is_compensated(graph, node); });
}

MomentsOfWeights input_moments(const Graph& graph, const Samples& samples) {
  MomentsOfWeights moments;
  std::multimap<TensorId, InputMoments*> by_input;
  for (const Node& node : graph.nodes) {
    if (!is_compensated(graph, node)) continue;
    const Tensor& weights = graph[node.inputs[1]];
    const auto entry = moments.try_emplace(weights.constant.identity(), weights.shape[0]).first;
    by_input.emplace(node.inputs[0], &entry->second);
  }
  for (std::int64_t run = 0; run < samples.runs; ++run) {
    interpret(graph, samples.inputs(run), [&](TensorId id, const Array& values) {
      if (values.type != ElementType::F32) return;
      for (auto [entry, end] = by_input.equal_range(id); entry != end; ++entry)
        entry->second->add(values.as<float>());
    });
  }
  return moments;
}

}  // namespace takt
