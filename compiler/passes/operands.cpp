#include <fmt/core.h>

#include <algorithm>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/rewriter.h"

namespace takt {
namespace {

/// A bias may fill half of the accumulator, which leaves the other half to the products.
constexpr float kLargestBias = 1 << 30;

float channel_scale(const Tensor& weights, std::size_t channel) {
  return weights.quantisation->scales[channel % weights.quantisation->scales.size()];
}

void set_constant(Rewriter& graph, TensorId& id, Tensor constant) {
  if (!same_format(graph[id], constant)) id = graph.add(std::move(constant));
}

void match_quantised_layer(Rewriter& graph, Node& node, bool with_values) {
  const Tensor x = graph[node.inputs[0]], weights = graph[node.inputs[1]];
  std::optional<Tensor> bias;
  if (node.inputs.size() > 2 && graph[node.inputs[2]].type != ElementType::I32) {
    bias = converted_constant(graph[node.inputs[2]], ElementType::F32);
  }
  // A channel whose weights are next to nothing needs coarser steps for its bias to fit.
  std::vector<float> least_scales;
  bool too_fine = false;
  const bool usable = engine_takes(weights);
  if (bias && with_values) {
    for (const float value : bias->constant.values().as<float>()) {
      const float needed = std::abs(value) / kLargestBias / x.scale();
      const float own = usable ? channel_scale(weights, least_scales.size()) : 0;
      too_fine |= own < needed;
      least_scales.push_back(std::max(own, needed));
    }
  }
  // Bare sums count in the steps that the weights have.
  too_fine = too_fine && graph[node.outputs[0]].type != ElementType::I32;
  if (weights.constant && (!usable || too_fine)) {
    node.inputs[1] = graph.add(symmetric_weights(weights, with_values, least_scales));
  }
  if (!bias) return;
  node.inputs[2] = graph.add(
      converted_constant(*bias, ElementType::I32, accumulator_steps(x, graph[node.inputs[1]])));
}

void match_float_layer(Rewriter& graph, Node& node, const PrepareOptions& options) {
  const Tensor weights = graph[node.inputs[1]];
  op::Hybrid* hybrid = hybrid_mode(node.operation);
  if (hybrid != nullptr) {
    const auto* convolution = operation_of<op::Convolution>(&node);
    const bool depthwise = convolution && convolution->groups > 1 && weights.shape[2] == 1;
    if (!options.int8_weights || !weights.constant) {
      *hybrid = op::Hybrid::No;
    } else if (*hybrid == op::Hybrid::No && !depthwise) {
      *hybrid = op::Hybrid::Symmetric;
    }
  }
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    TensorId& id = node.inputs[i];
    if (!graph[id].constant) continue;
    if (i != 1 || hybrid == nullptr || *hybrid == op::Hybrid::No) {
      set_constant(graph, id, converted_constant(graph[id], ElementType::F32));
    } else if (!engine_takes(weights) || weights.type != ElementType::I8 ||
               weights.zero_point() != 0) {
      id = graph.add(symmetric_weights(weights, options.with_values));
    }
  }
}

/// A constant operand beside a quantised one.
Tensor as_int8(const Tensor& constant, bool with_values) {
  if (!constant.quantisation || constant.quantisation->scales.size() > 1 ||
      size_of(constant.type) > 1) {
    return converted_constant(
        constant, ElementType::I8,
        spanning(with_values ? range_of_constant(constant) : kPlaceholderRange));
  }
  const auto shift = static_cast<std::int32_t>(INT8_MIN - info(constant.type).lowest);
  return converted_constant(constant, ElementType::I8,
                            Quantisation{{constant.scale()}, {constant.zero_point() + shift}});
}

/// The same, as precise as the lanes allow. Eight bits hold any single number.
Tensor as_it_came(const Tensor& constant, const PrepareOptions& options) {
  const bool has_one_scale = constant.quantisation && constant.quantisation->scales.size() == 1;
  if (has_one_scale && size_of(constant.type) > 1) return constant;
  if (has_one_scale || element_count(constant.shape) == 1)
    return as_int8(constant, options.with_values);
  if (options.float_lanes) return converted_constant(constant, ElementType::F32);
  const Range range = options.with_values ? range_of_constant(constant) : Range{};
  const float largest = std::max(-range.lowest, range.highest);
  return converted_constant(constant, ElementType::I16,
                            Quantisation{{largest > 0 ? largest / INT16_MAX : 1}, {0}});
}

/// What a constant operand of a layer without weights must be, beside the computed operand `x`.
Tensor fitted_constant(const Tensor& constant, const Tensor& x, const Operation& operation,
                       const PrepareOptions& options, bool came_quantised) {
  const auto* binary = std::get_if<op::Binary>(&operation);
  // Lanes take integers of any two types.
  if (binary != nullptr && x.is_plain_integer() && constant.is_plain_integer()) return constant;
  // Neither box priors, nor gains, nor an exponent, nor a threshold would survive eight bits.
  if (is_detection(operation) || is_one_of<op::Suppression, op::Normalise>(operation) ||
      (binary != nullptr && binary->kind == op::Binary::Kind::Power) ||
      (compares(operation) && constant.quantisation != x.quantisation)) {
    return converted_constant(constant, ElementType::F32);
  }
  if (!x.quantisation) return converted_constant(constant, x.type);
  return came_quantised && binary != nullptr ? as_it_came(constant, options)
                                             : as_int8(constant, options.with_values);
}

void match_weighted(Rewriter& graph, Node& node, const Tensor& x, const PrepareOptions& options) {
  if (x.is_plain_integer()) return;
  if (!x.quantisation) return match_float_layer(graph, node, options);
  if (const Tensor a = graph[node.inputs[0]]; a.constant) {
    const Range range = options.with_values ? range_of_constant(a) : kPlaceholderRange;
    set_constant(graph, node.inputs[0],
                 a.quantisation ? as_int8(a, options.with_values)
                                : converted_constant(a, ElementType::I8, symmetric(range)));
  }
  *hybrid_mode(node.operation) = op::Hybrid::No;
  match_quantised_layer(graph, node, options.with_values);
}

void match_constants(Rewriter& graph, Node& node, const PrepareOptions& options,
                     bool came_quantised) {
  const auto computed =
      std::ranges::find_if(node.inputs, [&](TensorId id) { return !graph[id].constant; });
  if (computed == node.inputs.end()) return;
  const Tensor x = graph[*computed], y = graph[node.outputs[0]];
  if (is_weighted(node.operation)) return match_weighted(graph, node, x, options);
  for (std::size_t i = 0; i < node.inputs.size(); ++i) {
    const Tensor constant = graph[node.inputs[i]];
    if (!constant.constant) continue;
    if (!picks_values(node.operation)) {
      set_constant(graph, node.inputs[i],
                   fitted_constant(constant, x, node.operation, options, came_quantised));
    } else if (i < value_inputs(node)) {
      set_constant(graph, node.inputs[i], converted_constant(constant, y.type, y.quantisation));
    } else if (constant.type != ElementType::Bool) {
      set_constant(graph, node.inputs[i], converted_constant(constant, ElementType::I32));
    }
  }
}

bool convert_around_picks(Rewriter& graph, Node& node, op::Convert rounding) {
  if (!picks_values(node.operation)) return false;
  const Tensor y = graph[node.outputs[0]];
  int count = 0;
  const auto convert_input = [&](TensorId& id, const Tensor& format) {
    if (same_format(graph[id], format)) return;
    const TensorId converted = graph.add(in_format_of(graph[id], format));
    graph.keep({fmt::format("{}/Convert{}", node.name, ++count),
                rounding,
                {std::exchange(id, converted)},
                {converted}});
  };
  if (is_one_of<op::Unpool>(node.operation))
    convert_input(node.inputs[1], {.type = ElementType::I32});
  if (is_one_of<op::Concat, op::Select>(node.operation)) {
    for (std::size_t i = 0; i < value_inputs(node); ++i) convert_input(node.inputs[i], y);
    return false;
  }
  if (same_format(graph[node.inputs[0]], y)) return false;
  const std::vector<TensorId> picked{graph.add(in_format_of(y, graph[node.inputs[0]]))};
  Node convert{node.name + "/Convert", rounding, picked, std::exchange(node.outputs, picked)};
  graph.keep(node);
  graph.keep(std::move(convert));
  return true;
}

}  // namespace

bool engine_takes(const Tensor& weights) {
  if (!weights.quantisation || size_of(weights.type) > 1) return false;
  const auto& [scales, zero_points, axis] = *weights.quantisation;
  return (scales.size() == 1 || axis == std::ssize(weights.shape) - 1) &&
         std::ranges::count(zero_points, zero_points[0]) == std::ssize(zero_points);
}

void match_operands(Graph& graph, const PrepareOptions& options, bool came_quantised) {
  const op::Convert rounding = graph.ties_to_even ? op::kConvertToEven : op::Convert{};
  Rewriter::run(graph, {[&](Rewriter& rewriter, Node& node) {
                  match_constants(rewriter, node, options, came_quantised);
                  return convert_around_picks(rewriter, node, rounding);
                }});
}

}  // namespace takt
