#include "explorer/workload/rows_alone.h"

#include <filesystem>
#include <map>

#include "compiler/compile.h"
#include "models/simulate.h"
#include "support/progress.h"
#include "support/text.h"

namespace takt {

bool is_topology(const NetworkRequest& request) {
  const std::string extension =
      lower_case(std::filesystem::path(request.network).extension().string());
  return extension == ".csv" || extension == ".tsv";
}

std::vector<Cycle> cycles_of_rows_alone(const NetworkRequest& topology, const Program& together) {
  const Config& config = together.config;
  const Graph whole = import_request(topology, config);
  std::map<std::string, Cycle> of_row;
  Progress progress("rows", std::ssize(whole.nodes));
  for (const Node& node : whole.nodes) {
    Graph row{.name = whole.name, .nodes = {node}, .typed_edges = whole.typed_edges};
    for (std::vector<TensorId>* ids : {&row.nodes[0].inputs, &row.nodes[0].outputs}) {
      for (TensorId& id : *ids) {
        row.tensors.push_back(whole[id]);
        id = static_cast<TensorId>(row.tensors.size()) - 1;
        if (ids == &row.nodes[0].inputs && !row[id].constant) row.inputs.push_back(id);
      }
    }
    row.outputs = row.nodes[0].outputs;
    row.usage.weight_bits = whole.usage.weight_bits;
    const Program program = compile(prepare(std::move(row), prepare_options_for(config)), config);
    of_row[node.name] = simulate(program, {}, {.on_part = [](const Timeline&) {}}).cycles;
    progress.advance();
  }
  std::vector<Cycle> cycles;
  for (const Layer& layer : together.layers) cycles.push_back(of_row[layer.name]);
  return cycles;
}

}  // namespace takt
