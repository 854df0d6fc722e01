#include "compiler/passes/prepare.h"

#include <algorithm>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/four_bits.h"
#include "compiler/passes/int8.h"
#include "compiler/passes/masks.h"
#include "compiler/passes/output_parts.h"
#include "compiler/passes/phases.h"
#include "compiler/passes/rules.h"
#include "compiler/passes/seeding.h"
#include "compiler/passes/state_formats.h"
#include "compiler/passes/user_tables.h"
#include "support/error.h"

namespace takt {
namespace {

/// Whether the model brings its own scales. The layers that convert a float model's input may have
/// quantised tensors too, so where there are weights, some must be quantised or lead to steps.
bool came_quantised(const Graph& graph) {
  const auto is_quantised = [&](TensorId id) {
    return graph[id].quantisation && !graph[id].constant;
  };
  bool follows_weights = false, has_steps = std::ranges::any_of(graph.inputs, is_quantised);
  for (const Node& node : graph.nodes) {
    if (is_weighted(node.operation)) {
      const auto* hybrid = hybrid_mode(node.operation);
      if (has_steps && graph[node.inputs[1]].quantisation && *hybrid == op::Hybrid::No) return true;
      follows_weights = true;
    }
    if (!is_quantised(node.outputs[0])) continue;
    if (follows_weights) return true;
    has_steps = true;
  }
  return has_steps && !follows_weights;
}

std::vector<Range> seeded_ranges(Graph graph, const PrepareOptions& options) {
  for (Node& node : graph.nodes) {
    // Such a function means nothing for floats, so its input's range stands in.
    if (sees_stored_integers(node.operation))
      node.operation = op::Expand{graph[node.outputs[0]].shape};
  }
  std::vector<Range> ranges;
  const std::vector<Array> seeded = seeded_inputs(graph, *options.seed);
  if (options.samples.empty()) observe_ranges(graph, seeded, ranges);
  for (std::vector<Array> inputs : options.samples) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (inputs[i].bytes.empty()) inputs[i] = seeded[i];
    }
    observe_ranges(graph, inputs, ranges);
  }
  return ranges;
}

/// The first layer that computes floats, if there is one.
const Node* float_layer(const Graph& graph) {
  const auto layer = std::ranges::find_if(graph.nodes, [&](const Node& node) {
    return is_float(graph[node.outputs[0]].type) &&
           !is_one_of<op::Convert, op::Reshape>(node.operation);
  });
  return layer == graph.nodes.end() ? nullptr : &*layer;
}

void bring_to_int8(Graph& graph, const PrepareOptions& options) {
  const Node* layer = float_layer(graph);
  if (layer == nullptr) return;
  if (options.with_values && !options.seed) {
    refuse(
        "{}: layer '{}' is float and the processor is int8; make an int8 model with `takt "
        "quantize`, choose an fp32 processor, or let {} stand in for the scales",
        graph.name, layer->name, option("seed", "N"));
  }
  // `takt quantize` writes ONNX, whose rounding takes the ALU other steps.
  if (graph.typed_edges) graph.ties_to_even = true;
  quantise_tensors(graph,
                   options.with_values ? seeded_ranges(graph, options) : std::vector<Range>{});
  Rewriter::run(graph, {rule::drop_identity});
  apply_weight_bits(graph, options.with_values);
}

void check_weight_bits(const Graph& graph, bool quantised, bool becomes_int8) {
  if (graph.usage.weight_bits == 0 || becomes_int8) return;
  refuse("{} is for a float model that becomes int8, and {}; leave it out", option("weight_bits"),
         quantised ? graph.name + " is quantised already" : "this processor computes in floats");
}

/// For each tensor, whether it reaches an output of the graph without becoming a float.
std::vector<bool> stays_integer(const Graph& graph) {
  std::vector<bool> stays(graph.tensors.size());
  for (const TensorId id : graph.outputs) stays[id] = !is_float(graph[id].type);
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!stays[node->outputs[0]]) continue;
    for (const TensorId id : node->inputs) stays[id] = !is_float(graph[id].type);
  }
  return stays;
}

/// Whether the processor computes a layer of quantised tensors on their integers.
bool runs_on_integers(const Graph& graph, const Node& node, const PrepareOptions& options,
                      const std::vector<bool>& stays) {
  const Operation& operation = node.operation;
  const bool int8 = !is_float(options.data_type);
  const Tensor &x = graph[node.inputs[0]], &y = graph[node.outputs[0]];
  if (is_one_of<op::Pool>(operation) && picks_values(operation)) return int8;
  if (picks_values(operation) || gives_indices(operation) ||
      is_one_of<op::Convert, op::Reinterpret, op::Lookup, op::IntegerLstm>(operation)) {
    return true;
  }
  const auto is_narrow = [&](TensorId id) {
    return graph[id].constant || !graph[id].quantisation || size_of(graph[id].type) == 1;
  };
  // TFLite's 16-bit layers are in fixed point, as the lanes have them.
  if (int8 && !graph.ties_to_even && x.type == ElementType::I16 && y.type == ElementType::I16 &&
      is_one_of<op::Binary, op::Unary, op::Reduce, op::Pool>(operation)) {
    return true;
  }
  if (!is_weighted(operation)) {
    const auto* unary = std::get_if<op::Unary>(&operation);
    const bool on_sums = unary != nullptr && x.type == ElementType::I32;
    if (on_sums && unary->kind == op::Unary::Kind::Clip && same_format(x, y)) return true;
    return int8 && is_narrow(node.outputs[0]) &&
           ((on_sums && unary->kind == op::Unary::Kind::LeakyRelu) ||
            std::ranges::all_of(node.inputs, is_narrow));
  }
  const bool gives_sums =
      y.type == ElementType::I32 && y.quantisation && *fused_clamp(operation) == op::Clamp{} &&
      y.quantisation->scales == accumulator_steps(x, graph[node.inputs[1]]).scales;
  if (!std::ranges::all_of(node.inputs, is_narrow) || (!gives_sums && !is_narrow(node.outputs[0])))
    return false;
  const auto* convolution = std::get_if<op::Convolution>(&operation);
  const bool depthwise =
      convolution != nullptr && convolution->groups > 1 && graph[node.inputs[1]].shape[2] == 1;
  if (int8 || (options.int8_weights && !depthwise)) return true;
  // fp32 holds sums exactly only up to 2^24.
  constexpr std::int64_t kMostExactProducts = (1 << 24) / (UINT8_MAX * UINT8_MAX);
  return gives_sums && stays[node.outputs[0]] &&
         mac_count(graph, node) > kMostExactProducts * element_count(y.shape);
}

}  // namespace

Graph prepare(Graph graph, const PrepareOptions& given) {
  PrepareOptions options = given;
  // Such a graph cannot be compiled, and that is the error to report.
  if (!graph.unsupported.empty()) options.with_values = false;
  const bool int8 = !is_float(options.data_type), quantised = came_quantised(graph);
  const bool int8_products = int8 || options.int8_weights;
  const bool gets_scales =
      !quantised && (int8 || options.for_quantising) && float_layer(graph) != nullptr;
  check_weight_bits(graph, quantised, !quantised && (int8 || options.for_quantising));
  use_processor_types(graph, !gets_scales);
  Rewriter::run(graph,
                {rule::recognise_normalisation, rule::recognise_gate, rule::recognise_softmax});
  if (gets_scales) {
    soften_masks(graph);
    Rewriter::run(graph, {rule::multiply_by_inverse, rule::regroup});
  }
  simplify_masks(graph);
  split_products(graph);
  simplify(graph, rule::gather_factors);
  simplify(graph);
  if (int8 && !options.float_lanes) count_angles_in_turns(graph, quantised);
  if (int8_products) absorb_conversions(graph, options);
  if (!gets_scales) spell_out_factors(graph);
  if (int8_products && quantised) multiply_in_integers(graph, options.float_lanes);
  compute_in_floats(graph, [&, stays = stays_integer(graph)](const Node& node) {
    return !runs_on_integers(graph, node, options, stays);
  });
  simplify(graph);
  if (options.with_values && options.seed) seed_missing_constants(graph, *options.seed);
  if (int8 && !quantised) bring_to_int8(graph, options);
  if (int8) spell_out_factors(graph);
  if (int8) keep_state_quantised(graph);
  if (int8 && options.tables) tabulate_user_layers(graph);
  match_operands(graph, options, quantised);
  if (int8 && !options.float_lanes) join_parts_as_bytes(graph);
  if (int8 && options.tables) tabulate_requantisations(graph);
  if (int8 && options.tables && !options.float_lanes) tabulate_tests(graph);
  if (int8) gather_at_drains(graph);
  if (options.with_values) check_accumulators(graph);
  return graph;
}

}  // namespace takt
