// The table of TFLite operators, and the builders that are a line or two. Each quantised operator
// stays one node, because TFLite rounds after each.
#include "compiler/import/common/array_operators.h"
#include "compiler/import/common/fake_quantisation.h"
#include "compiler/import/common/formulas.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/tflite/tflite_node.h"

namespace takt {
namespace tflite_layers {
namespace {

namespace shared = array_operators;
using Function = op::Unary::Kind;
using Arithmetic = op::Binary::Kind;
using Fold = op::Reduce::Kind;

Tensors apply(TfliteNode& node, Operation operation) {
  return {node.layer.add(std::move(operation), {node.inputs[0]})};
}

template <Function kKind>
Tensors function(TfliteNode& node) {
  return apply(node, op::Unary{kKind});
}

template <int kLowest, int kHighest>
Tensors clip(TfliteNode& node) {
  return apply(node, op::Unary{Function::Clip, kLowest, kHighest});
}

Tensors relu(TfliteNode& node) { return apply(node, kRelu); }
Tensors elu(TfliteNode& node) { return apply(node, op::Unary{Function::Elu, 1}); }
Tensors convert(TfliteNode& node) { return apply(node, op::Convert{op::Convert::Rule::Tflite}); }

/// It casts the stored values, whatever they stand for.
Tensors cast(TfliteNode& node) {
  const Formula stored = Formula{&node.layer, node.inputs[0]}.reinterpreted();
  const TensorId y = node.layer.add(op::Convert{}, {stored.id}, {node.output.type});
  return {Formula{&node.layer, y}.reinterpreted(node.output.quantisation).id};
}

Tensors fake_quant(TfliteNode& node) {
  const auto& options = node.options<tfl::FakeQuant>();
  const FakeSteps steps = nudged_steps(Array::of(ElementType::F32, {}, {options.min()}),
                                       Array::of(ElementType::F32, {}, {options.max()}),
                                       options.bits(), options.narrow_range(), 0);
  return {fake_quantised(node.layer, node.inputs[0], steps)};
}

Tensors leaky_relu(TfliteNode& node) {
  return apply(node, op::Unary{Function::LeakyRelu, node.options<tfl::LeakyRelu>().alpha()});
}

template <Arithmetic kKind, typename Options = void>
Tensors binary(TfliteNode& node) {
  op::Binary operation{kKind};
  if constexpr (!std::is_void_v<Options>) {
    operation.clamp = clamp_of(node.options<Options>().activation());
  }
  return {node.layer.add(operation, {node.inputs[0], node.inputs[1]})};
}

Tensors divide(TfliteNode& node) {
  const auto has_bytes = [&](TensorId id) {
    const Tensor& tensor = node.layer.tensor(id);
    return tensor.type == ElementType::U8 && tensor.quantisation;
  };
  if (!has_bytes(node.inputs[0]) || !has_bytes(node.inputs[1]) || !node.output.quantisation)
    return binary<Arithmetic::Divide, tfl::Div>(node);
  return {byte_quotient(node.layer, node.inputs[0], node.inputs[1],
                        clamp_of(node.options<tfl::Div>().activation()), node.output)};
}

template <Arithmetic kKind>
Tensors reversed(TfliteNode& node) {
  return {node.layer.add(op::Binary{kKind}, {node.inputs[1], node.inputs[0]})};
}

/// For an operator of several steps: a quantised one works on real values and rounds once.
template <Builder* kBuild>
Tensors in_float(TfliteNode& node) {
  if (!node.output.quantisation) return kBuild(node);
  node.layer.encode_outputs({});
  Tensors reals = node.inputs.all();
  for (TensorId& x : reals) x = node.layer.add_part(op::Convert{}, {x}, {ElementType::F32});
  const Operands inputs(reals);
  TfliteNode real{node.layer, inputs, node.source, {ElementType::F32}, node.dilations};
  return {node.layer.add(op::Convert{}, kBuild(real), node.output)};
}

Tensors gelu(TfliteNode& node) {
  return apply(node, gelu_function(node.options<tfl::Gelu>().approximate()));
}

int last_axis(const TfliteNode& node) { return normal_axis(-1, node.layer.rank(node.inputs[0])); }

Tensors l2_normalization(TfliteNode& node) {
  if (node.output.quantisation) return {normalised_bytes(node.layer, node.inputs[0], node.output)};
  const TensorId y = l2_normalise(node.layer, node.inputs[0], {last_axis(node)}, 1e-12F);
  return {activated(node, y, node.options<tfl::L2Norm>().activation())};
}

Tensors softmax(TfliteNode& node) {
  return apply(node, op::Softmax{last_axis(node), node.options<tfl::Softmax>().beta()});
}

Tensors log_softmax(TfliteNode& node) { return apply(node, op::Softmax{last_axis(node), 1, true}); }

Tensors lrn(TfliteNode& node) {
  const auto& options = node.options<tfl::Lrn>();
  return apply(node, op::Lrn{op::Layout::Nhwc, options.radius(), options.radius(), options.alpha(),
                             options.beta(), options.bias()});
}

template <Fold kKind>
Tensors reduce(TfliteNode& node) {
  return {shared::reduce(node.layer, node.inputs, kKind, node.options<tfl::Reducer>().keep_dims())};
}

Tensors product(TfliteNode& node) {
  return {shared::product(node.layer, node.inputs, node.options<tfl::Reducer>().keep_dims())};
}

template <op::Resize::Mode kMode, typename Options>
Tensors resize(TfliteNode& node) {
  const Options& options = node.options<Options>();
  op::Resize method =
      tensorflow_resize(kMode, options.align_corners(), options.half_pixel_centers());
  method.kernel = node.output.type == ElementType::U8 ? op::Resize::Kernel::TfliteUint8
                                                      : op::Resize::Kernel::Tflite;
  return {shared::resize(node.layer, node.inputs, method)};
}

Tensors concatenation(TfliteNode& node) {
  const auto& options = node.options<tfl::Concatenation>();
  const op::Concat concat{normal_axis(options.axis(), node.layer.rank(node.inputs[0]))};
  Tensors parts = node.inputs.all();
  for (TensorId& part : parts) {
    if (node.output.quantisation &&
        node.layer.tensor(part).quantisation != node.output.quantisation) {
      part = node.layer.add_part(op::Convert{op::Convert::Rule::TfliteConcat}, {part}, node.output);
    }
  }
  return {activated(node, node.layer.add(concat, parts), options.activation())};
}

Tensors reshape(TfliteNode& node) {
  if (node.inputs.has(1) && node.layer.rank(node.inputs[1]) == 1) {
    return {shared::reshape(node.layer, node.inputs)};
  }
  const Shape shape = tflite_integers(node.options<tfl::Reshape>().shape());
  const std::int64_t count = element_count(node.layer.shape(node.inputs[0]));
  return apply(node, op::Reshape{complete_shape(shape == Shape{0} ? Shape{} : shape, count)});
}

Tensors squeeze(TfliteNode& node) {
  return {shared::squeeze(node.layer, node.inputs[0],
                          tflite_integers(node.options<tfl::Squeeze>().axes()))};
}

Tensors strided_slice(TfliteNode& node) {
  const auto& options = node.options<tfl::StridedSlice>();
  return {shared::strided_slice(
      node.layer, node.inputs,
      {options.begin_mask(), options.end_mask(), options.ellipsis_mask(), options.new_axis_mask(),
       options.shrink_axis_mask(), options.end_is_offset()})};
}

Tensors split(TfliteNode& node) {
  return shared::split(node.layer, node.inputs, node.source.outputs()->size());
}

Tensors split_v(TfliteNode& node) { return shared::split_v(node.layer, node.inputs); }

Tensors pack(TfliteNode& node) {
  return {shared::pack(node.layer, node.inputs, node.options<tfl::Pack>().axis())};
}

Tensors unpack(TfliteNode& node) {
  return shared::unpack(node.layer, node.inputs[0], node.options<tfl::Unpack>().axis());
}

Tensors gather(TfliteNode& node) {
  const auto& options = node.options<tfl::Gather>();
  return {shared::gather(node.layer, node.inputs, options.axis(), options.batch_dims())};
}

Tensors top_k(TfliteNode& node) {
  node.layer.encode_outputs({});
  return shared::top_k(node.layer, node.inputs);
}

/// For an operator whose steps have other types than its output.
template <Builder* kBuild>
Tensors in_own_types(TfliteNode& node) {
  node.layer.encode_outputs({});
  const TensorId y = kBuild(node)[0];
  if (node.layer.tensor(y).type == node.output.type) return {y};
  return {node.layer.add(op::Convert{}, {y}, node.output)};
}

Tensors mirror_pad(TfliteNode& node) {
  return {shared::mirror_pad(node.layer, node.inputs, node.options<tfl::MirrorPad>().symmetric())};
}

Tensors to_space(TfliteNode& node) {
  return {depth_to_space(node.layer, node.inputs[0], op::Layout::Nhwc,
                         node.options<tfl::DepthToSpace>().block())};
}

Tensors to_depth(TfliteNode& node) {
  return {space_to_depth(node.layer, node.inputs[0], op::Layout::Nhwc,
                         node.options<tfl::SpaceToDepth>().block())};
}

Tensors space_to_batch(TfliteNode& node) {
  return {node.dilations.space_to_batch(node.layer, node.inputs)};
}

Tensors batch_to_space(TfliteNode& node) {
  return {node.dilations.batch_to_space(node.layer, node.inputs)};
}

template <shared::Plain* kOperator>
constexpr Builder* kPlain = shared::plain<kOperator, TfliteNode>;

std::vector<TfliteOperator> table() {
  using enum LayerType;
  std::vector<TfliteOperator> rows{
      {"CONV_2D", Convolution, conv},
      {"DEPTHWISE_CONV_2D", Convolution, depthwise},
      {"TRANSPOSE_CONV", Deconvolution, transpose_conv},
      {"FULLY_CONNECTED", InnerProduct, fully_connected},
      {"BATCH_MATMUL", InnerProduct, batch_matmul},
      {"MAX_POOL_2D", SpatialPooling, max_pool},
      {"AVERAGE_POOL_2D", SpatialPooling, average_pool},
      {"L2_POOL_2D", SpatialPooling, in_float<l2_pool>},
      {"MEAN", GlobalPooling, reduce<Fold::Mean>},
      {"REDUCE_MAX", GlobalPooling, reduce<Fold::Maximum>},
      {"REDUCE_MIN", Reduction, reduce<Fold::Minimum>},
      {"SUM", Reduction, sum_along_axes},
      {"ARG_MAX", ArgMax, reduce<Fold::ArgMax>},
      {"ARG_MIN", ArgMax, reduce<Fold::ArgMin>},
      {"LOCAL_RESPONSE_NORMALIZATION", Lrn, lrn},
      {"L2_NORMALIZATION", Normalisation, l2_normalization},
      {"SOFTMAX", Softmax, softmax},
      {"LOG_SOFTMAX", Softmax, log_softmax},
      {"RESIZE_BILINEAR", Resize, resize<op::Resize::Mode::Linear, tfl::ResizeBilinear>},
      {"RESIZE_NEAREST_NEIGHBOR", Resize, resize<op::Resize::Mode::Nearest, tfl::ResizeNearest>},
      {"RELU", Relu, relu},
      {"RELU6", Relu6, clip<0, 6>},
      {"PRELU", PRelu, binary<Arithmetic::PRelu>},
      {"RELU_N1_TO_1", Activation, clip<-1, 1>},
      {"RELU_0_TO_1", Activation, clip<0, 1>},
      {"LEAKY_RELU", Activation, leaky_relu},
      {"ELU", Activation, elu},
      {"GELU", Activation, gelu},
      {"SQUARE", Activation, kPlain<shared::square>},
      {"ADD", ElementWise, binary<Arithmetic::Add, tfl::Add>},
      {"SUB", ElementWise, binary<Arithmetic::Subtract, tfl::Sub>},
      {"MUL", ElementWise, binary<Arithmetic::Multiply, tfl::Mul>},
      {"DIV", ElementWise, divide},
      {"MAXIMUM", ElementWise, binary<Arithmetic::Maximum>},
      {"MINIMUM", ElementWise, binary<Arithmetic::Minimum>},
      {"POW", ElementWise, binary<Arithmetic::Power>},
      {"ADD_N", ElementWise, in_float<kPlain<shared::add_n>>},
      {"SQUARED_DIFFERENCE", ElementWise, binary<Arithmetic::SquaredDifference>},
      {"FLOOR_DIV", ElementWise, binary<Arithmetic::FloorDivide>},
      {"FLOOR_MOD", ElementWise, binary<Arithmetic::Modulo>},
      {"EQUAL", Logic, binary<Arithmetic::Equal>},
      {"NOT_EQUAL", Logic, binary<Arithmetic::NotEqual>},
      {"LESS", Logic, binary<Arithmetic::Less>},
      {"LESS_EQUAL", Logic, binary<Arithmetic::LessOrEqual>},
      {"GREATER", Logic, reversed<Arithmetic::Less>},
      {"GREATER_EQUAL", Logic, reversed<Arithmetic::LessOrEqual>},
      {"LOGICAL_AND", Logic, binary<Arithmetic::And>},
      {"LOGICAL_OR", Logic, binary<Arithmetic::Or>},
      {"LOGICAL_NOT", Logic, kPlain<shared::logical_not>},
      {"BITWISE_XOR", Logic, binary<Arithmetic::Xor>},
      {"REDUCE_ALL", Logic, reduce<Fold::Minimum>},
      {"REDUCE_ANY", Logic, reduce<Fold::Maximum>},
      {"SELECT", Logic, kPlain<shared::select_rows>},
      {"SELECT_V2", Logic, kPlain<shared::select>},
      {"CONCATENATION", Concatenate, concatenation},
      {"PACK", Concatenate, pack},
      {"SPLIT", Slice, split},
      {"SPLIT_V", Slice, split_v},
      {"UNPACK", Slice, unpack},
      {"SLICE", Crop, kPlain<shared::slice>},
      {"STRIDED_SLICE", Crop, strided_slice},
      {"RESHAPE", Flatten, reshape},
      {"SQUEEZE", Flatten, squeeze},
      {"DEPTH_TO_SPACE", DepthToSpace, to_space},
      {"PAD", Pad, kPlain<shared::pad>},
      {"PADV2", Pad, kPlain<shared::pad>},
      {"MIRROR_PAD", Pad, mirror_pad},
      {"EXPAND_DIMS", Rearrangement, kPlain<shared::expand_dims>},
      {"TRANSPOSE", Rearrangement, kPlain<shared::transpose>},
      {"TILE", Rearrangement, kPlain<shared::tile>},
      {"BROADCAST_TO", Rearrangement, kPlain<shared::broadcast_to>},
      {"REVERSE_V2", Rearrangement, kPlain<shared::reverse>},
      {"GATHER", Indexing, in_own_types<gather>},
      {"GATHER_ND", Indexing, in_own_types<kPlain<shared::gather_nd>>},
      {"EMBEDDING_LOOKUP", Indexing, in_own_types<kPlain<shared::embedding>>},
      {"TOPK_V2", Ranking, top_k},
      {"SPACE_TO_DEPTH", Rearrangement, to_depth},
      {"SPACE_TO_BATCH_ND", Rearrangement, space_to_batch},
      {"BATCH_TO_SPACE_ND", Rearrangement, batch_to_space},
      {"QUANTIZE", DataConversion, convert},
      {"DEQUANTIZE", DataConversion, convert},
      {"CAST", DataConversion, cast},
      {"FAKE_QUANT", DataConversion, fake_quant},
      {"TFLite_Detection_PostProcess", DetectionOutput, detection_postprocess},
      {"LSTM", Recurrent, lstm},
      {"UNIDIRECTIONAL_SEQUENCE_LSTM", Recurrent, sequence_lstm},
      {"BIDIRECTIONAL_SEQUENCE_LSTM", Recurrent, bidirectional_lstm},
      {"RNN", Recurrent, rnn},
      {"UNIDIRECTIONAL_SEQUENCE_RNN", Recurrent, sequence_rnn},
      {"BIDIRECTIONAL_SEQUENCE_RNN", Recurrent, bidirectional_rnn},
      {"IF", ControlFlow, branch},
      {"WHILE", ControlFlow, loop},
      // TfliteVariables builds these four.
      {"CALL_ONCE", ControlFlow, nullptr},
      {"VAR_HANDLE", ControlFlow, nullptr},
      {"READ_VARIABLE", ControlFlow, nullptr},
      {"ASSIGN_VARIABLE", ControlFlow, nullptr},
      {"DENSIFY", Folded, kPlain<shared::identity>},
      {"SHAPE", Folded, kPlain<shared::shape>},
      {"RANK", Folded, kPlain<shared::rank>},
      {"FILL", Folded, kPlain<shared::fill>},
      {"ZEROS_LIKE", Folded, kPlain<shared::zeros_like>},
      {"RANGE", Folded, kPlain<shared::range>},
      {"REDUCE_PROD", Folded, product},
#define TAKT_ROW(kind, title, onnx, tflite, ...) \
  {tflite, layer_type_of(Function::kind), function<Function::kind>},
      TAKT_UNARY_FUNCTIONS(TAKT_ROW)
#undef TAKT_ROW
  };
  return named_only(std::move(rows));
}

}  // namespace
}  // namespace tflite_layers

const std::vector<TfliteOperator>& tflite_operator_table() {
  static const std::vector<TfliteOperator> table = tflite_layers::table();
  return table;
}

std::vector<SupportedOperator> tflite_operators() { return operators_of(tflite_operator_table()); }

}  // namespace takt
