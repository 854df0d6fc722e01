// The table of YAML layers, and the element-wise ones.
#include "compiler/import/common/formulas.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/yaml/yaml_layer.h"

namespace takt {
namespace yaml_layers {
namespace {

using Function = op::Unary::Kind;
using Arithmetic = op::Binary::Kind;

Tensors apply(YamlLayer& layer, Operation operation) {
  return {layer.builder.add(std::move(operation), {layer.input()})};
}

template <Function kKind>
Tensors function(YamlLayer& layer) {
  return apply(layer, op::Unary{kKind});
}

Tensors relu(YamlLayer& layer) { return apply(layer, kRelu); }
Tensors relu6(YamlLayer& layer) { return apply(layer, kRelu6); }

Tensors leaky_relu(YamlLayer& layer) {
  return apply(layer, op::Unary{Function::LeakyRelu, layer.keys.number("slope", 0.01F)});
}

Tensors hard_sigmoid(YamlLayer& layer) {
  return apply(layer, op::Unary{Function::HardSigmoid, 1.0F / 6, 0.5F});
}

Tensors gelu(YamlLayer& layer) {
  return apply(layer, gelu_function(layer.keys.choice("approximate", {"none", "tanh"}) == 1));
}

Tensors silu(YamlLayer& layer) { return apply(layer, op::Unary{Function::Swish, 1}); }

Tensors clip(YamlLayer& layer) {
  return apply(layer, op::Unary{Function::Clip, layer.keys.number("min", -INFINITY),
                                layer.keys.number("max", INFINITY)});
}

Tensors softmax(YamlLayer& layer) { return apply(layer, op::Softmax{layer.axis()}); }

Tensors argmax(YamlLayer& layer) {
  return {layer.builder.add(op::Reduce{op::Reduce::Kind::ArgMax, {layer.axis()}}, {layer.input()})};
}

template <op::Reduce::Kind kKind>
Tensors reduce(YamlLayer& layer) {
  return apply(layer, reduction_over(kKind, layer.keys.integers("axes", INT32_MIN),
                                     layer.builder.rank(layer.input())));
}

template <Arithmetic kKind>
Tensors element_wise(YamlLayer& layer) {
  Tensors inputs = layer.all_inputs();
  const TensorId last = layer.input(std::max<std::size_t>(inputs.size() - 1, 1));
  inputs.pop_back();
  return {layer.builder.add(op::Binary{kKind, read_activation(layer)},
                            {fold_inputs(layer.builder, kKind, inputs), last})};
}

TensorId with_channel_weights(YamlLayer& layer, Arithmetic kind, TensorId x, const char* role) {
  const TensorId values = layer.weights(role, {layer.channels()});
  return layer.builder.add(op::Binary{kind},
                           {x, along_axis(layer.builder, values, x, layer.channel_axis())});
}

Tensors prelu(YamlLayer& layer) {
  return {with_channel_weights(layer, Arithmetic::PRelu, layer.input(), "weight")};
}

Tensors bias(YamlLayer& layer) {
  return {with_channel_weights(layer, Arithmetic::Add, layer.input(), "bias")};
}

Tensors scale(YamlLayer& layer) {
  const TensorId y = with_channel_weights(layer, Arithmetic::Multiply, layer.input(), "weight");
  if (!layer.keys.flag("bias", false)) return {y};
  return {with_channel_weights(layer, Arithmetic::Add, y, "bias")};
}

Tensors normalise_batch(YamlLayer& layer) {
  const auto weights = [&](const char* role) { return layer.weights(role, {layer.channels()}); };
  return {batch_norm(layer.builder, layer.input(), layer.channel_axis(),
                     {weights("running_mean"), weights("running_var"), weights("weight"),
                      weights("bias"), layer.keys.number("epsilon", 1e-5F)})};
}

Tensors normalise_l2(YamlLayer& layer) {
  return {l2_normalise(layer.builder, layer.input(), {layer.axis()},
                       layer.keys.number("epsilon", 1e-10F))};
}

Tensors matmul(YamlLayer& layer) {
  return {layer.builder.add(op::MatMul{}, {layer.input(0), layer.input(1)})};
}

Tensors identity(YamlLayer& layer) { return {layer.input()}; }

Tensors custom(YamlLayer& layer) {
  op::UserLayer user{layer.keys.at("layer").text()};
  if (const Yaml* properties = layer.keys.find("properties")) {
    for (const Yaml& entry : properties->entries()) {
      user.properties[entry.key()] = layer.keys.resolved(entry).number();
    }
  }
  return {layer.builder.add(user, layer.all_inputs())};
}

std::vector<YamlOperator> table() {
  using enum LayerType;
  return {
      {"conv", Convolution, conv},
      {"depthwise", Convolution, depthwise},
      {"deconv", Deconvolution, deconv},
      {"fc", InnerProduct, fc},
      {"linear", InnerProduct, linear},
      {"matmul", InnerProduct, matmul},
      {"max_pool", SpatialPooling, max_pool},
      {"average_pool", SpatialPooling, average_pool},
      {"global_max_pool", GlobalPooling, global_max_pool},
      {"global_average_pool", GlobalPooling, global_average_pool},
      {"max_unpool", Unpooling, max_unpool},
      {"lrn", Lrn, lrn},
      {"resize", Resize, resize},
      {"relu", Relu, relu},
      {"relu6", Relu6, relu6},
      {"prelu", PRelu, prelu},
      {"sigmoid", Sigmoid, function<Function::Sigmoid>},
      {"leaky_relu", Activation, leaky_relu},
      {"clip", Activation, clip},
      {"tanh", Activation, function<Function::Tanh>},
      {"hard_sigmoid", Activation, hard_sigmoid},
      {"hard_swish", Activation, function<Function::HardSwish>},
      {"gelu", Activation, gelu},
      {"silu", Activation, silu},
      {"add", ElementWise, element_wise<Arithmetic::Add>},
      {"subtract", ElementWise, element_wise<Arithmetic::Subtract>},
      {"multiply", ElementWise, element_wise<Arithmetic::Multiply>},
      {"maximum", ElementWise, element_wise<Arithmetic::Maximum>},
      {"minimum", ElementWise, element_wise<Arithmetic::Minimum>},
      {"bias", Bias, bias},
      {"scale", Scale, scale},
      {"batch_norm", BatchNormalisation, normalise_batch},
      {"l2_normalize", Normalisation, normalise_l2},
      {"layer_norm", Normalisation, layer_norm},
      {"rms_norm", Normalisation, rms_norm},
      {"embedding", Indexing, embedding},
      {"position_embedding", Indexing, position_embedding},
      {"class_token", Concatenate, class_token},
      {"attention", Attention, attention},
      {"softmax", Softmax, softmax},
      {"argmax", ArgMax, argmax},
      {"mean", Reduction, reduce<op::Reduce::Kind::Mean>},
      {"sum", Reduction, reduce<op::Reduce::Kind::Sum>},
      {"concat", Concatenate, concat},
      {"slice", Slice, slice},
      {"crop", Crop, crop},
      {"flatten", Flatten, flatten},
      {"reshape", Rearrangement, reshape},
      {"transpose", Rearrangement, transpose},
      {"shuffle_channels", ShuffleChannel, shuffle},
      {"depth_to_space", DepthToSpace, depth_to_space},
      {"space_to_depth", Rearrangement, space_to_depth},
      {"pad", Pad, pad},
      {"nv12_to_rgb", ColourConversion, nv12},
      {"batch_to_image", BatchReshape, batch_to_image},
      {"image_to_batch", BatchReshape, image_to_batch},
      {"convert", DataConversion, convert},
      {"lstm", Recurrent, lstm},
      {"gru", Recurrent, gru},
      {"rnn", Recurrent, rnn},
      {"prior_box", DetectionOutput, prior_box},
      {"detection_output", DetectionOutput, detection_output},
      {"detection_postprocess", DetectionOutput, detection_postprocess},
      {"distribution_boxes", DetectionOutput, distribution_boxes},
      {"dropout", Folded, identity},
      {"custom", Custom, custom},
  };
}

}  // namespace
}  // namespace yaml_layers

const std::vector<YamlOperator>& yaml_operator_table() {
  static const std::vector<YamlOperator> table = yaml_layers::table();
  return table;
}

std::vector<SupportedOperator> yaml_operators() { return operators_of(yaml_operator_table()); }

}  // namespace takt
