// ONNX keeps scales beside its integers, and the graph keeps them with the tensor. Every QLinear
// operator is written in QDQ form, from which the passes make one quantised layer.
#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "compiler/graph/grouped_weights.h"
#include "compiler/graph/prune.h"
#include "compiler/import/common/fake_quantisation.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/onnx/onnx_layers.h"
#include "support/integer.h"

namespace takt::onnx_layers {
namespace {

constexpr ElementType kReal = ElementType::F32;

/// A scale and a zero point: one for the tensor, or one for each index or block along `axis`.
struct Steps {
  TensorId scale, zero_point;
  std::int64_t axis = 0, block = 0;
};

Steps steps_at(const OnnxNode& node, std::size_t index, std::int64_t axis = 0) {
  return {node.inputs[index], node.given(index + 1) ? node.inputs[index + 1] : kAbsent, axis};
}

/// None if the steps depend on data, are missing, come in blocks, or are not all positive.
std::optional<Quantisation> as_quantisation(const OnnxNode& node, TensorId x, const Steps& steps) {
  const LayerBuilder& layer = node.layer;
  const auto at_hand = [&](TensorId id) {
    return id == kAbsent || (layer.tensor(id).constant && !layer.tensor(id).constant.missing());
  };
  if (steps.block > 0 || !at_hand(steps.scale) || !at_hand(steps.zero_point)) return {};
  Quantisation result;
  const Array& scales = layer.known(steps.scale);
  for (std::int64_t i = 0; i < scales.size(); ++i) {
    result.scales.push_back(static_cast<float>(scales.get(i)));
    if (!std::isnormal(result.scales.back()) || result.scales.back() < 0) return {};
  }
  const Shape zero_points =
      steps.zero_point == kAbsent ? Shape{0} : layer.integers(steps.zero_point);
  result.zero_points.assign(zero_points.begin(), zero_points.end());
  const std::size_t count = std::max(result.scales.size(), zero_points.size());
  if (result.scales.size() == 1) result.scales.resize(count, float{result.scales[0]});
  if (zero_points.size() == 1) result.zero_points.resize(count, zero_points[0]);
  if (count > 1) result.axis = normal_axis(steps.axis, layer.rank(x));
  return result;
}

/// A scale or a zero point in floats, shaped to broadcast against x.
Formula spread_over(OnnxNode& node, TensorId x, TensorId values, const Steps& steps) {
  LayerBuilder& layer = node.layer;
  const Formula real = node.term(values).as(kReal);
  if (element_count(layer.shape(values)) == 1) return node.term(reshaped(layer, real.id, {}));
  const int axis = normal_axis(steps.axis, layer.rank(x));
  if (steps.block <= 0) {
    return layer.rank(values) > 1 ? real : node.term(along_axis(layer, real.id, x, axis));
  }
  constexpr std::int64_t kLongestBlockedAxis = 1 << 20;
  if (layer.shape(x)[axis] > kLongestBlockedAxis) refuse("its blocked axis is too long");
  op::Gather blocks{axis};
  for (std::int64_t i = 0; i < layer.shape(x)[axis]; ++i) blocks.indices.push_back(i / steps.block);
  return real.then(blocks);
}

/// Four bits are held in eight.
ElementType byte_type_for(ElementType type) {
  if (bits_of(type) >= 8) return type;
  return info(type).lowest < 0 ? ElementType::I8 : ElementType::U8;
}

/// Blocks of 4-bit weights whose scales are small integers under a scale for each channel, as `takt
/// quantize` writes them, are int8 weights exactly.
std::optional<Tensor> as_int8_weights(const LayerBuilder& layer, const Tensor& codes,
                                      const Steps& steps, FourBitGroups groups) {
  if (steps.zero_point == kAbsent) return {};
  const Tensor &spacings = layer.tensor(layer.weights(steps.scale)),
               &zeros = layer.tensor(steps.zero_point);
  Shape by_group = codes.shape;
  by_group[groups.axis] = ceil_div(by_group[groups.axis], groups.length);
  for (const Tensor* part : {&spacings, &zeros}) {
    if (!part->constant || part->constant.missing() || part->shape != by_group) return {};
  }
  if (!spacings.quantisation || spacings.type != ElementType::U8 || zeros.type != codes.type)
    return {};
  const Quantisation& channels = *spacings.quantisation;
  if ((channels.scales.size() > 1 && channels.axis == groups.axis) ||
      std::ranges::any_of(channels.zero_points, std::identity()) ||
      !levels_are_int8(spacings.constant.values(), zeros.constant.values())) {
    return {};
  }
  const auto make = [=, q = codes.constant, m = spacings.constant, z = zeros.constant] {
    return int8_of_groups(q.values(), m.values(), z.values(), groups);
  };
  Tensor weights{
      "weights", codes.shape, ElementType::I8, channels,
      codes.constant.derived(fmt::format("int8 {} {} {} {}", spacings.constant.identity(),
                                         zeros.constant.identity(), groups.length, groups.axis),
                             Constant(make, codes.constant.missing()))};
  weights.constant.mark_four_bits(groups);
  return weights;
}

TensorId dequantised(OnnxNode& node, TensorId x, const Steps& steps) {
  LayerBuilder& layer = node.layer;
  const Tensor tensor = layer.tensor(x);
  if (is_float(tensor.type)) refuse("its input '{}' must hold integers", tensor.name);
  const std::optional<Quantisation> quantisation = as_quantisation(node, x, steps);
  const bool four_bits = tensor.constant && bits_of(tensor.type) < 8;
  if (quantisation && tensor.constant) {
    const ValueFormat format{byte_type_for(tensor.type), quantisation};
    const TensorId integers = layer.add_part(op::Reinterpret{}, {x}, format);
    const bool holds_zero =
        steps.zero_point == kAbsent || layer.tensor(steps.zero_point).type == tensor.type;
    if (four_bits && holds_zero) layer.tensor(integers).constant.mark_four_bits(FourBitGroups{});
    return node.term(integers).as(kReal).id;
  }
  std::optional<FourBitGroups> groups;
  if (four_bits && steps.block > 0) {
    groups = {steps.block, normal_axis(steps.axis, layer.rank(x))};
    if (const std::optional<Tensor> weights = as_int8_weights(layer, tensor, steps, *groups))
      return node.term(layer.constant(*weights)).as(kReal).id;
  }
  if (quantisation && quantisation->scales.size() == 1)
    return node.term(x).reinterpreted(quantisation).as(kReal).id;
  Formula real = node.term(x).reinterpreted().as(kReal);
  if (steps.zero_point != kAbsent) real = real - spread_over(node, x, steps.zero_point, steps);
  const TensorId y = (real * spread_over(node, x, steps.scale, steps)).id;
  if (layer.tensor(y).constant) layer.tensor(y).constant.mark_four_bits(groups);
  return y;
}

Formula saturated(Formula x, ElementType type) {
  const op::Unary range{op::Unary::Kind::Clip, static_cast<float>(info(type).lowest),
                        static_cast<float>(info(type).highest)};
  return x.then(range).as(byte_type_for(type));
}

TensorId quantised(OnnxNode& node, TensorId x, const Steps& steps, ElementType type) {
  LayerBuilder& layer = node.layer;
  if (steps.zero_point != kAbsent) type = layer.tensor(steps.zero_point).type;
  if (is_float(type)) refuse("its zero point must be an integer");
  const std::optional<Quantisation> quantisation = as_quantisation(node, x, steps);
  const bool constant{layer.tensor(x).constant};
  if (!quantisation || (!constant && quantisation->scales.size() > 1)) {
    Formula y = node.term(x).as(kReal);
    y = (y / spread_over(node, x, steps.scale, steps)).then(op::Unary::Kind::Round);
    if (steps.zero_point != kAbsent) y = y + spread_over(node, x, steps.zero_point, steps);
    return saturated(y, type).id;
  }
  Formula y = node.term(x);
  if (bits_of(type) < 8) {
    y = clipped_to_steps(y.as(kReal), {*quantisation, info(type).lowest, info(type).highest});
  }
  y.id = layer.add(op::kConvertToEven, {y.id}, {byte_type_for(type), quantisation});
  return (constant ? y.reinterpreted() : y).id;  // a constant's reader brings the scales again
}

TensorId dequantised_input(OnnxNode& node, std::size_t index, std::int64_t axis = 0) {
  return dequantised(node, node.inputs[index], steps_at(node, index + 1, axis));
}

/// Runs `build` on `reals`, and quantises by the scale at input `steps` if there is one.
Tensors requantised(OnnxNode& node, Builder* build, Tensors reals, std::size_t steps,
                    TensorId typed_like) {
  const Operands own = std::exchange(node.inputs, Operands(std::move(reals)));
  const TensorId y = build(node)[0];
  node.inputs = own;
  if (!node.given(steps)) return {y};
  return {quantised(node, y, steps_at(node, steps), node.layer.tensor(typed_like).type)};
}

/// The bias counts in steps of the input's scale times the weights'.
TensorId real_bias(OnnxNode& node, std::size_t index) {
  if (!node.given(index)) return kAbsent;
  return (node.input(index).as(kReal) * (node.input(1) * node.input(4))).id;
}

/// The zero point at input `index`, if it is known and the same for all channels.
std::optional<std::int32_t> single_zero_point(const OnnxNode& node, std::size_t index) {
  if (!node.given(index)) return 0;
  const Constant& constant = node.layer.tensor(node.inputs[index]).constant;
  if (!constant || constant.missing()) return {};
  const Shape values = node.layer.integers(node.inputs[index]);
  if (std::ranges::count(values, values[0]) != std::ssize(values)) return {};
  return static_cast<std::int32_t>(values[0]);
}

/// ConvInteger and MatMulInteger, whose sums are exact.
Tensors integer_product(OnnxNode& node, Builder* build, int row_axis, int weight_axis) {
  constexpr ElementType kSum = ElementType::I32;
  LayerBuilder& layer = node.layer;
  const Formula x = node.input(0), weights = node.input(1);
  const auto zero_point = [&](std::size_t index, int axis) {
    const TensorId values = node.input(index).reinterpreted().as(kSum).id;
    if (element_count(layer.shape(values)) == 1) return node.term(reshaped(layer, values, {}));
    const TensorId operand = node.inputs[index - 2];
    return node.term(layer.rank(values) > 1 ? values
                                            : along_axis(layer, values, operand,
                                                         normal_axis(axis, layer.rank(operand))));
  };
  const auto product = [&](Formula a, Formula b, const ValueFormat& format) {
    const Operands own = std::exchange(node.inputs, Operands({a.id, b.id}));
    layer.encode_outputs(format);
    const Formula y = node.term(build(node)[0]);
    layer.encode_outputs({});
    node.inputs = own;
    return y.reinterpreted();
  };
  const auto counted_from = [](std::int32_t zero) { return Quantisation{{1}, {zero}}; };
  const std::optional<std::int32_t> x_zero = single_zero_point(node, 2),
                                    weight_zero = single_zero_point(node, 3);
  if (!weight_zero || (!x_zero && !layer.tensor(weights.id).constant)) {
    // No engine takes these operands.
    const auto centred = [&](std::size_t index, int axis) {
      const Formula wide = node.input(index).reinterpreted().as(kSum);
      return node.given(index + 2) ? wide - zero_point(index + 2, axis) : wide;
    };
    const Formula a = centred(0, row_axis);
    return {product(a, centred(1, weight_axis), {kSum}).id};
  }
  const ValueFormat sums{kSum, counted_from(0)};
  const Formula b = weights.reinterpreted(counted_from(*weight_zero));
  const ElementType type = layer.tensor(x.id).type;
  const std::int32_t centre = x_zero.value_or(type == ElementType::U8 ? -INT8_MIN : 0);
  const Formula y = product(x.reinterpreted(counted_from(centre)), b, sums);
  if (x_zero) return {y.id};
  // The rest of a zero point that the network computes comes out, times the sums for an x of ones.
  Shape shape = layer.shape(x.id);
  std::fill(shape.begin(), build == conv ? shape.begin() + 1 : shape.end() - 1, 1);
  const TensorId one = layer.constant("one", Array::of(ElementType::I8, {}, {1}), counted_from(0));
  const Formula totals = product(node.term(layer.add_part(op::Expand{shape}, {one})), b, sums);
  return {(y - (zero_point(2, row_axis) - centre) * totals).id};
}

Steps steps_of_attributes(OnnxNode& node) {
  Steps steps = steps_at(node, 1, node.attributes.integer("axis", 1));
  steps.block = node.attributes.integer("block_size", 0);
  return steps;
}

}  // namespace

TensorId plain_integers(LayerBuilder& layer, TensorId x) {
  return Formula{&layer, x}.reinterpreted().id;
}

void give_inputs_their_scales(Graph& graph) {
  const std::vector<std::vector<int>> readers = readers_of(graph);
  std::map<TensorId, TensorId> replacements;
  for (const TensorId input : graph.inputs) {
    std::vector<TensorId> views;
    for (const int reader : readers[input]) {
      if (std::holds_alternative<op::Reinterpret>(graph.nodes[reader].operation))
        views.push_back(graph.nodes[reader].outputs[0]);
    }
    const auto differs = [&](TensorId id) {
      return graph[id].quantisation != graph[views[0]].quantisation;
    };
    if (views.empty() || views.size() < readers[input].size() ||
        std::ranges::any_of(views, differs))
      continue;
    graph[input].quantisation = graph[views[0]].quantisation;
    for (const TensorId view : views) replacements[view] = input;
  }
  for (Node& node : graph.nodes) {
    for (TensorId& id : node.inputs) id = replacements.contains(id) ? replacements[id] : id;
  }
  prune(graph);
}

float real_value(const Tensor& x, double stored) {
  return static_cast<float>((stored - x.zero_point()) * x.scale());
}

Tensors quantize_linear(OnnxNode& node) {
  node.attributes.accept({"saturate", "precision"});  // for 8-bit floats; we divide in fp32
  const std::int64_t code = node.attributes.integer("output_dtype", 0);
  return {quantised(node, node.inputs[0], steps_of_attributes(node),
                    code == 0 ? ElementType::U8 : onnx_type(code))};
}

Tensors dequantize_linear(OnnxNode& node) {
  node.attributes.accept({"output_dtype"});  // the graph's outputs get their declared types
  return {dequantised(node, node.inputs[0], steps_of_attributes(node))};
}

Tensors dynamic_quantize_linear(OnnxNode& node) {
  using Fold = op::Reduce::Kind;
  const Formula x = node.input(0);
  const Formula flat = node.term(reshaped(node.layer, x.id, {element_count(node.shape())}));
  const auto extreme = [&](Fold kind, op::Binary::Kind side) {
    return node.term(reshaped(node.layer, flat.then(op::Reduce{kind, {0}}).with(side, 0).id, {}));
  };
  const Formula lowest = extreme(Fold::Minimum, op::Binary::Kind::Minimum);
  const Formula span = extreme(Fold::Maximum, op::Binary::Kind::Maximum) - lowest;
  const Formula scale = span.with(op::Binary::Kind::Equal, 0).select(x.number(1), span / UINT8_MAX);
  const Formula zero_point =
      (lowest.then(op::Unary::Kind::Negate) / scale).then(op::Unary::Kind::Round);
  return {saturated((x / scale).then(op::Unary::Kind::Round) + zero_point, ElementType::U8).id,
          scale.id, zero_point.as(ElementType::U8).id};
}

Tensors qlinear(OnnxNode& node, Builder* build, int operands) {
  if (node.attributes.flag("channels_last")) not_supported("its channels_last must be 0");
  Tensors reals;
  std::size_t next = 0;
  for (int i = 0; i < operands; ++i, next += 3) reals.push_back(dequantised_input(node, next));
  return requantised(node, build, reals, next, node.inputs[0]);
}

Tensors qlinear_conv(OnnxNode& node) {
  return requantised(node, conv,
                     {dequantised_input(node, 0), dequantised_input(node, 3), real_bias(node, 8)},
                     6, node.inputs[0]);
}

Tensors qlinear_matmul(OnnxNode& node) {
  return requantised(node, matmul, {dequantised_input(node, 0, -2), dequantised_input(node, 3, -1)},
                     6, node.inputs[0]);
}

Tensors qlinear_gemm(OnnxNode& node) {
  const TensorId weights = dequantised_input(node, 3, node.attributes.flag("transB") ? 0 : 1);
  TensorId bias = real_bias(node, 6);
  if (bias != kAbsent) bias = (node.term(bias) * node.attributes.number("alpha", 1)).id;
  return requantised(node, gemm, {dequantised_input(node, 0), weights, bias}, 7, node.inputs[0]);
}

Tensors qlinear_concat(OnnxNode& node) {
  Tensors reals;
  for (std::size_t i = 2; i < node.inputs.size(); i += 3) {
    reals.push_back(dequantised_input(node, i));
  }
  return requantised(node, concat, reals, 0, node.inputs[2]);
}

Tensors qlinear_softmax(OnnxNode& node) {
  const std::int64_t own = std::exchange(node.model.opset, node.attributes.integer("opset", 13));
  Tensors y = qlinear(
      node, [](OnnxNode& inner) { return softmax(inner, false); }, 1);
  node.model.opset = own;
  return y;
}

Tensors conv_integer(OnnxNode& node) { return integer_product(node, conv, 0, 0); }
Tensors matmul_integer(OnnxNode& node) { return integer_product(node, matmul, -2, -1); }

}  // namespace takt::onnx_layers
