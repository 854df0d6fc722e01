#include "compiler/import/state_pairs.h"

#include <algorithm>

#include "compiler/import/growing_cache.h"
#include "support/error.h"
#include "support/text.h"

namespace takt {
namespace {

int edge_called(const Graph& graph, const std::vector<TensorId>& edges, const std::string& name,
                const char* side) {
  std::vector<std::string> names;
  for (const TensorId id : edges) names.push_back(graph[id].name);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    refuse("{}: the network has no {} '{}'; {}", option("state", "OUTPUT=INPUT"), side, name,
           suggest(name, names));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace

std::vector<StateNames> state_names(const Graph& graph, const ImportOptions& options) {
  std::vector<StateNames> pairs = options.state;
  for (const TensorId id : options.pairs_caches() ? graph.inputs : std::vector<TensorId>{}) {
    const std::string& name = graph[id].name;
    if (!name.starts_with(kCacheInputPrefix) ||
        std::ranges::count(pairs, name, &StateNames::input) > 0)
      continue;
    pairs.push_back({cache_output_name(name), name});
  }
  return pairs;
}

void pair_states(Graph& graph, const ImportOptions& options) {
  std::vector<StatePair>& states = graph.usage.states;
  bool grows = false;
  for (const auto& [output_name, input_name] : state_names(graph, options)) {
    StatePair pair{edge_called(graph, graph.inputs, input_name, "input"),
                   edge_called(graph, graph.outputs, output_name, "output")};
    if (std::ranges::count(states, pair.input, &StatePair::input) +
            std::ranges::count(states, pair.output, &StatePair::output) >
        0) {
      refuse("'{}' or '{}' is state already; pair each only once", output_name, input_name);
    }
    const Tensor &input = graph[graph.inputs[pair.input]],
                 &output = graph[graph.outputs[pair.output]];
    pair.grows_along = growing_axis(input.shape, output.shape);
    if (input.type != output.type || input.quantisation != output.quantisation ||
        (input.shape != output.shape && pair.grows_along < 0)) {
      refuse("'{}' is {} {}, so it cannot be the next '{}', which is {} {}{}", output.name,
             info(output.type).name, shape_text(output.shape), input.name, info(input.type).name,
             shape_text(input.shape),
             input.quantisation != output.quantisation ? " with another scale" : "");
    }
    grows = grows || pair.grows_along >= 0;
    states.push_back(pair);
  }
  if (grows) return fix_cache_capacity(graph, options);
  if (options.context)
    refuse("it has no state that grows with each step; leave out {}", option("context"));
}

}  // namespace takt
