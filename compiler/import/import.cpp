#include "compiler/import/import.h"

#include "compiler/import/front_ends.h"
#include "compiler/import/infer_usage.h"
#include "compiler/import/state_pairs.h"
#include "support/error.h"
#include "support/shipped_files.h"
#include "support/text.h"

namespace takt {
namespace {

struct FrontEnd {
  std::string_view extension;
  Graph (*import)(const std::filesystem::path&, const ImportOptions&);
  bool separate_weights = false;
};

constexpr FrontEnd kFrontEnds[] = {
    {".onnx", import_onnx},     {".yaml", import_yaml, true}, {".yml", import_yaml, true},
    {".tflite", import_tflite}, {".lite", import_tflite},     {".prototxt", import_caffe, true},
    {".pb", import_tensorflow}, {".csv", import_topology},    {".tsv", import_topology},
};

const FrontEnd& front_end_for(const std::filesystem::path& file) {
  const std::string extension = lower_case(file.extension().string());
  std::vector<std::string> known;
  for (const FrontEnd& front_end : kFrontEnds) {
    if (front_end.extension == extension) return front_end;
    known.emplace_back(front_end.extension);
  }
  if (extension == ".caffemodel") {
    refuse("this holds only weights; give the .prototxt as the network, and this with {}",
           option("weights"));
  }
  refuse("a network's file name must end in one of {}", join(known, ", "));
}

/// State must be computed even if only other outputs are asked for.
ImportOptions with_state_outputs(const FrontEnd& front_end, const std::filesystem::path& file,
                                 ImportOptions options) {
  if (options.outputs.empty() || (options.state.empty() && !options.pairs_caches())) return options;
  for (const StateNames& pair : state_names(front_end.import(file, options), options)) {
    if (std::ranges::count(options.outputs, pair.output) == 0)
      options.outputs.push_back(pair.output);
  }
  return options;
}

/// Such a node may be unsupported only for want of an input's value.
bool is_control_flow(const std::string& kind) {
  return kind == "If" || kind == "Loop" || kind == "IF" || kind == "WHILE";
}

/// Where a branch or a loop depends on data, takes given inputs as constants: all that may be, and
/// then as few as will do.
Graph settled_import(const FrontEnd& front_end, const std::filesystem::path& file,
                     ImportOptions options) {
  const auto is_unsettled = [](const Graph& graph) {
    return std::ranges::any_of(graph.unsupported, is_control_flow, &Unsupported::kind);
  };
  Graph graph = front_end.import(file, options);
  if (!is_unsettled(graph) ||
      std::ranges::all_of(options.input_shapes,
                          [](const InputShape& given) { return given.integers.empty(); }))
    return graph;
  std::vector<std::string> candidates;
  for (const TensorId id : graph.inputs) {
    if (graph[id].is_plain_integer() && !options.is_state(graph[id].name))
      candidates.push_back(graph[id].name);
  }
  options.settled = candidates;
  graph = front_end.import(file, options);
  for (const std::string& name :
       candidates.size() > 1 && !is_unsettled(graph) ? candidates : std::vector<std::string>{}) {
    std::erase(options.settled, name);
    Graph freer = front_end.import(file, options);
    if (is_unsettled(freer)) {
      options.settled.push_back(name);
    } else {
      graph = std::move(freer);
    }
  }
  return graph;
}

}  // namespace

Graph import_network(const std::string& file_or_name, const ImportOptions& options) {
  const std::filesystem::path file = shipped_or_path(file_or_name, "configs/networks", "network");
  try {
    const FrontEnd& front_end = front_end_for(file);
    if (!options.weights.empty() && !front_end.separate_weights) {
      refuse("{} is only for Caffe and YAML networks; leave it out", option("weights"));
    }
    Graph graph = settled_import(front_end, file, with_state_outputs(front_end, file, options));
    if (!graph.unsupported.empty()) return graph;
    ImportOptions pairing = options;
    if (graph.usage.context > 0) pairing.context = graph.usage.context;  // the model states one
    pair_states(graph, pairing);
    infer_usage(graph);
    return graph;
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(file.string())) throw;
    refuse("{}: {}", file.string(), error.what());
  }
}

}  // namespace takt
