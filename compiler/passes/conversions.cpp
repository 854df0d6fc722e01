// Quantisations move up the graph and dequantisations down, until they meet at a layer.
#include <algorithm>
#include <span>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/rules.h"
#include "compiler/passes/user_tables.h"

namespace takt {
namespace {

bool is_int8(const Tensor& tensor) { return tensor.quantisation && tensor.type == ElementType::I8; }

bool quantises(Rewriter& graph, const Node& node) {
  return is_one_of<op::Convert>(node.operation) && graph[node.inputs[0]].type == ElementType::F32 &&
         is_int8(graph[node.outputs[0]]);
}

/// The node's inputs with each float replaced by the int8 tensor that it is dequantised from, if
/// every computed float is.
std::optional<std::vector<TensorId>> quantised_inputs(Rewriter& graph, const Node& node) {
  std::vector<TensorId> inputs = node.inputs;
  for (TensorId& id : inputs) {
    if (graph[id].constant || graph[id].is_plain_integer()) continue;
    Node* source = graph.producer(id);
    if (!operation_of<op::Convert>(source) || !is_int8(graph[source->inputs[0]])) return {};
    id = source->inputs[0];
  }
  return inputs == node.inputs ? std::nullopt : std::optional(inputs);
}

bool quantise_producer(Rewriter& graph, Node& node) {
  Node* host = quantises(graph, node) ? graph.private_producer(node.inputs[0]) : nullptr;
  // In TFLite, a float layer between conversions is meant to run in floats.
  if (host == nullptr || std::get<op::Convert>(node.operation).rule == op::Convert::Rule::Tflite ||
      is_detection(host->operation) || is_one_of<op::Convert>(host->operation) ||
      needs_its_own_types(host->operation)) {
    return false;
  }
  if (const op::Hybrid* hybrid = hybrid_mode(host->operation); hybrid && *hybrid != op::Hybrid::No)
    return false;
  const auto inputs = quantised_inputs(graph, *host);
  if (!inputs || picks_values(host->operation)) return false;
  for (std::size_t i = 0; i < inputs->size(); ++i) graph.set_input(*host, i, (*inputs)[i]);
  graph.absorb(*host, node);
  return true;
}

bool hoist_quantisation(Rewriter& graph, Node& node) {
  const Node* host = quantises(graph, node) ? graph.private_producer(node.inputs[0]) : nullptr;
  if (host == nullptr || !picks_values(host->operation)) return false;
  Node moved = *host;
  moved.outputs = node.outputs;
  std::vector<Node> nodes;
  for (TensorId& id : moved.inputs) {
    if (graph[id].constant || graph[id].type != ElementType::F32) continue;
    const TensorId quantised = graph.add(in_format_of(graph[id], graph[node.outputs[0]]));
    nodes.push_back({node.name, node.operation, {std::exchange(id, quantised)}, {quantised}});
  }
  nodes.push_back(std::move(moved));
  graph.visit_next(std::move(nodes));
  return true;
}

/// A layer's inputs as integers, if an int8 engine takes them as they are.
std::optional<std::vector<TensorId>> engine_inputs(Rewriter& graph, const Node& layer) {
  if (!is_weighted(layer.operation) || has_factor(layer)) return {};
  auto inputs = quantised_inputs(graph, layer);
  if (!inputs || !is_int8(graph[(*inputs)[0]]) || !engine_takes(graph[(*inputs)[1]])) return {};
  return inputs;
}

/// The format of the int32 sums of a layer with these inputs and an output of this shape.
Quantisation steps_of_sums(Rewriter& graph, const Node& layer,
                           const std::vector<TensorId>& inputs) {
  Quantisation steps = accumulator_steps(graph[inputs[0]], graph[inputs[1]]);
  if (steps.scales.size() > 1)
    steps.axis = output_channel_axis(layer.operation, graph[layer.outputs[0]].shape);
  return steps;
}

/// A weighted layer and its leaky ReLU often share one quantisation. Without float lanes, the
/// activation takes the layer's bare sums, so that it alone rounds.
bool rectify_sums(Rewriter& graph, Node& node) {
  Node* host = quantises(graph, node) ? graph.private_producer(node.inputs[0]) : nullptr;
  const auto* leaky = operation_of<op::Unary>(host);
  if (leaky == nullptr || leaky->kind != op::Unary::Kind::LeakyRelu) return false;
  Node* layer = graph.private_producer(host->inputs[0]);
  const auto inputs = layer != nullptr ? engine_inputs(graph, *layer) : std::nullopt;
  if (!inputs || *fused_clamp(layer->operation) != op::Clamp{}) return false;
  for (std::size_t i = 0; i < inputs->size(); ++i) graph.set_input(*layer, i, (*inputs)[i]);
  graph[host->inputs[0]].type = ElementType::I32;
  graph[host->inputs[0]].quantisation = steps_of_sums(graph, *layer, *inputs);
  graph.absorb(*host, node);
  return true;
}

/// `requantised[id]`: the tensor must have one scale, even if its parts came with several.
bool sink_dequantisation(Rewriter& graph, Node& node, const std::vector<bool>& requantised) {
  const TensorId output = node.outputs[0];
  const bool indices = gives_indices(node.operation);
  if (!indices && (!picks_values(node.operation) || graph[output].type != ElementType::F32))
    return false;
  const auto inputs = quantised_inputs(graph, node);
  const auto is_constant = [&](TensorId id) { return bool{graph[id].constant}; };
  const auto* pad = operation_of<op::Pad>(&node);
  if (!inputs || std::ranges::any_of(*inputs, is_constant) || (pad && pad->value != 0))
    return false;

  // A pool's clamp may lie between two steps.
  if (const op::Clamp* clamp = fused_clamp(node.operation);
      clamp && *clamp != op::Clamp{} && *clamp != op::Clamp{0, INFINITY})
    return false;
  Tensor format = graph[(*inputs)[0]];
  const auto matches = [&](TensorId id) { return same_format(graph[id], format); };
  if (!std::ranges::all_of(std::span(*inputs).first(value_inputs(node)), matches)) {
    if (!is_one_of<op::Concat>(node.operation) || output >= std::ssize(requantised) ||
        !requantised[output]) {
      return false;
    }
    Range range;
    for (const TensorId id : *inputs) range.include(representable_range(graph[id]));
    format.quantisation = spanning(range);
    for (const TensorId id : *inputs) {
      const Range own = representable_range(graph[id]);
      if (own.lowest <= range.lowest && own.highest >= range.highest) format = graph[id];
    }
  }
  node.inputs = *inputs;
  if (indices) return false;
  node.outputs = {graph.add(in_format_of(graph[output], format))};
  graph.visit_next({node, {node.name + "/fp32", op::kConvertToEven, node.outputs, {output}}});
  return true;
}

/// The steps from a layer's bare sums to its float output.
std::vector<Node> rescaling(Rewriter& graph, const Node& layer, TensorId sums,
                            const std::vector<float>& channel_scales) {
  const Tensor y = graph[layer.outputs[0]];
  std::vector<Node> steps{{layer.name + "/fp32", op::Convert{}, {sums}, {graph.add(y)}}};
  Shape by_channel(y.shape.size(), 1);
  const int axis = output_channel_axis(layer.operation, y.shape);
  by_channel[axis] = y.shape[axis];
  const auto append = [&](const char* role, Operation operation, std::optional<Tensor> operand) {
    Node step{layer.name + role, std::move(operation), steps.back().outputs, {graph.add(y)}};
    if (operand)
      step.inputs.push_back(graph.add(folded_constant(op::Reshape{by_channel}, {*operand})));
    steps.push_back(std::move(step));
  };
  if (channel_scales.size() > 1) {
    Tensor scales{layer.name + "/scales", {y.shape[axis]}};
    scales.constant = Constant(
        Array::of(scales.type, scales.shape, {channel_scales.begin(), channel_scales.end()}));
    append("/scale", op::Binary{op::Binary::Kind::Multiply}, scales);
  }
  if (layer.inputs.size() > 2) {
    append("/bias", op::Binary{}, converted_constant(graph[layer.inputs[2]], ElementType::F32));
  }
  const op::Clamp clamp = *fused_clamp(layer.operation);
  append("/clip", op::Unary{op::Unary::Kind::Clip, clamp.lowest, clamp.highest}, {});
  steps.back().outputs = layer.outputs;
  return steps;
}

/// Without float lanes, a layer's sums are brought to the steps of its coarsest channel, which
/// the host can dequantise if they are an output.
std::vector<Node> in_common_steps(Rewriter& graph, const Node& layer,
                                  const std::vector<TensorId>& inputs) {
  Tensor sums{layer.name + "/sums", graph[layer.outputs[0]].shape, ElementType::I32,
              steps_of_sums(graph, layer, inputs)};
  std::vector<Node> nodes{{layer.name, layer.operation, inputs, {graph.add(sums)}, layer.fused}};
  const op::Clamp clamp = std::exchange(*fused_clamp(nodes[0].operation), {});
  sums.quantisation = {{std::ranges::max(sums.quantisation->scales)}, {0}};
  nodes.push_back({layer.name + "/scale", op::Convert{}, nodes.back().outputs, {graph.add(sums)}});
  nodes.push_back({layer.name + "/clip",
                   op::Unary{op::Unary::Kind::Clip, clamp.lowest, clamp.highest},
                   nodes.back().outputs,
                   {graph.add(sums)}});
  nodes.push_back({layer.name + "/fp32", op::Convert{}, nodes.back().outputs, layer.outputs});
  return nodes;
}

bool sum_integers(Rewriter& graph, Node& node, bool float_lanes) {
  const auto inputs = engine_inputs(graph, node);
  if (!inputs || graph[node.outputs[0]].type != ElementType::F32) return false;
  if (!float_lanes) {
    graph.visit_next(in_common_steps(graph, node, *inputs));
    return true;
  }
  Node product{node.name, node.operation, {(*inputs)[0], (*inputs)[1]}, {}, node.fused};
  *fused_clamp(product.operation) = {};
  Tensor weights = graph[product.inputs[1]];
  const std::vector<float> scales = weights.quantisation->scales;
  if (scales.size() > 1) {
    weights.quantisation = {{1}, {weights.zero_point()}};
    product.inputs[1] = graph.add(weights);
  }
  product.outputs = {graph.add({node.name + "/sums", graph[node.outputs[0]].shape, ElementType::I32,
                                accumulator_steps(graph[product.inputs[0]], weights)})};
  std::vector<Node> nodes = rescaling(graph, node, product.outputs[0], scales);
  nodes.insert(nodes.begin(), std::move(product));
  graph.visit_next(std::move(nodes));
  return true;
}

/// For each tensor, whether a weighted layer reads it, as it is or after layers that pick values.
std::vector<bool> leads_to_weights(const Graph& graph) {
  std::vector<bool> leads(graph.tensors.size());
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!is_weighted(node->operation) &&
        !(picks_values(node->operation) && leads[node->outputs[0]]))
      continue;
    for (const TensorId id : node->inputs) leads[id] = true;
  }
  return leads;
}

}  // namespace

void multiply_in_integers(Graph& graph, bool float_lanes) {
  Rewriter::run(graph, {[&](Rewriter& rewriter, Node& node) {
                  return sum_integers(rewriter, node, float_lanes);
                }});
  simplify(graph);
}

void absorb_conversions(Graph& graph, const PrepareOptions& options) {
  std::vector<Rewriter::Rule> rules{rule::drop_identity, rule::merge_chain, hoist_quantisation};
  if (options.tables && !is_float(options.data_type)) rules.emplace_back(rule::tabulate);
  rules.emplace_back(quantise_producer);
  if (!options.float_lanes) rules.emplace_back(rectify_sums);
  Rewriter::run(graph, rules);
  const std::vector<bool> requantised = leads_to_weights(graph);
  rules.emplace_back([&](Rewriter& rewriter, Node& node) {
    return sink_dequantisation(rewriter, node, requantised);
  });
  Rewriter::run(graph, rules);
}

}  // namespace takt
