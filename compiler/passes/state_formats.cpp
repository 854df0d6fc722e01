#include "compiler/passes/state_formats.h"

#include <algorithm>
#include <utility>

#include "compiler/graph/prune.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rewriter.h"

namespace takt {

void keep_state_quantised(Graph& graph) {
  if (graph.usage.states.empty()) return;
  for (StatePair& state : graph.usage.states) {
    const TensorId input = graph.inputs[state.input], output = graph.outputs[state.output];
    const auto entry =
        std::ranges::find(graph.nodes, input, [](const Node& node) { return node.inputs[0]; });
    const auto exit =
        std::ranges::find(graph.nodes, output, [](const Node& node) { return node.outputs[0]; });
    if (!is_float(graph[input].type) || entry == graph.nodes.end() || exit == graph.nodes.end() ||
        !is_one_of<op::Convert>(entry->operation) || !is_one_of<op::Convert>(exit->operation)) {
      continue;
    }
    const TensorId stored = entry->outputs[0];
    const auto readers = [&](TensorId id) {
      return std::ranges::count_if(
          graph.nodes, [&](const Node& node) { return std::ranges::count(node.inputs, id) > 0; });
    };
    if (!graph[stored].quantisation || readers(input) > 1 || readers(output) > 0) continue;
    if (same_format(graph[exit->inputs[0]], graph[stored]) && !state.hidden) continue;
    Tensor next{graph[output].name + "/stored", graph[output].shape, graph[stored].type,
                graph[stored].quantisation};
    const auto next_id = static_cast<TensorId>(graph.tensors.size());
    Node requantise{
        next.name, op::kConvertToEven, {std::exchange(exit->inputs[0], next_id)}, {next_id}};
    graph.tensors.push_back(std::move(next));
    if (state.hidden) {
      if (state.initial) {
        Tensor initial = graph[input];
        initial.constant = state.initial;
        state.initial =
            converted_constant(initial, graph[stored].type, graph[stored].quantisation).constant;
      }
      graph[stored].name = graph[input].name;
      graph.inputs[state.input] = stored;
      graph.outputs[state.output] = next_id;
      *exit = std::move(requantise);
      graph.nodes.erase(entry);
    } else {
      graph.nodes.insert(exit, std::move(requantise));
    }
  }
  prune(graph);
}

}  // namespace takt
