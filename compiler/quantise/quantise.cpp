#include "compiler/quantise/quantise.h"

#include <algorithm>

#include "compiler/graph/traits.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/int8.h"
#include "compiler/passes/rules.h"
#include "compiler/passes/user_tables.h"
#include "compiler/quantise/channels_first.h"
#include "compiler/quantise/onnx_document.h"
#include "support/error.h"
#include "support/text.h"

namespace takt {
namespace {

void check_quantisable(const Graph& graph) {
  if (!graph.unsupported.empty()) {
    const Unsupported& layer = graph.unsupported[0];
    refuse("{}: layer '{}' ({}): {}", graph.name, layer.name, layer.kind, layer.reason);
  }
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.quantisation && !tensor.constant) {
      refuse("{} is quantised already, at '{}'; run it as it is, or quantise its float original",
             graph.name, tensor.name);
    }
    // Says where the weights are to be had.
    if (tensor.constant && tensor.constant.missing()) tensor.constant.values();
  }
  for (const Node& node : graph.nodes) {
    if (sees_stored_integers(node.operation)) {
      refuse(
          "layer '{}': the function of {} sees stored integers, so it would not follow the scales "
          "that calibration finds; write it for real values, and make the layer again with takt "
          "layer new {}",
          node.name, kind_name(node.operation), option("values", "real"));
    }
    if (!is_detection(node.operation)) continue;
    std::vector<std::string> sources;
    for (const TensorId id : node.inputs) {
      if (!graph[id].constant) sources.push_back(graph[id].name);
    }
    refuse("layer '{}': ONNX has no {}; quantise the network before it with {}", node.name,
           kind_name(node.operation), option("outputs", join(sources, ",")));
  }
}

}  // namespace

Graph float_network(Graph imported) {
  check_quantisable(imported);
  Graph graph = prepare(std::move(imported), {.with_values = true, .for_quantising = true});
  put_channels_first(graph);
  simplify(graph);
  UniqueNames names;
  for (Node& node : graph.nodes) node.name = names.take(node.name);
  return graph;
}

Graph int8_network(Graph floats, const std::vector<Range>& ranges,
                   const MomentsOfWeights& moments) {
  quantise_tensors(floats, ranges);
  apply_weight_bits(floats, true, moments);
  match_operands(floats, {.data_type = ElementType::I8, .with_values = true});
  check_accumulators(floats);
  return floats;
}

}  // namespace takt
