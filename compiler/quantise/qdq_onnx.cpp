#include "compiler/quantise/qdq_onnx.h"

#include <algorithm>

#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/quantise/qdq_writer.h"
#include "support/error.h"

namespace takt {
namespace {

/// Each call adds the operators of one kind of layer and returns its real result.
class LayerWriter {
 public:
  using Names = QdqWriter::Names;
  using Attributes = QdqWriter::Attributes;

  LayerWriter(QdqWriter& out, const Node& node)
      : out_(out), node_(node), x_(out[node.inputs[0]]), y_(out[node.outputs[0]]) {}

  std::string operator()(const op::Convolution& convolution) {
    return out_.add_layer("Conv", weighted_inputs(transposed_weights({3, 2, 0, 1}, 0)),
                          filter_attributes(convolution.window, convolution.groups));
  }

  std::string operator()(const op::Deconvolution& deconvolution) {
    const op::Pair& after = deconvolution.window.pad_after;
    Attributes attributes = filter_attributes(deconvolution.window, deconvolution.groups);
    attributes.emplace_back("output_padding", Shape{std::max<std::int64_t>(-after[0], 0),
                                                    std::max<std::int64_t>(-after[1], 0)});
    return out_.add_layer("ConvTranspose",
                          weighted_inputs(deconvolution_weights(deconvolution.groups)), attributes);
  }

  std::string operator()(const op::MatMul& product) {
    Names inputs = all_inputs();
    if (product.factor != 1)
      return out_.add("Mul", {out_.add_layer("MatMul", inputs), out_.scalar(product.factor)});
    if (inputs.size() == 2) return out_.add_layer("MatMul", inputs);
    if (y_.shape.size() == 2) return out_.add_layer("Gemm", inputs);
    return out_.add("Add", {out_.add_layer("MatMul", {inputs[0], inputs[1]}), inputs[2]});
  }

  std::string operator()(const op::Pool& pool) {
    if (pool.kind == op::Pool::Kind::Maximum)
      return out_.add_layer("MaxPool", {input()}, window_attributes(pool.window));
    if (pool.window.dilation != op::Pair{1, 1}) cannot_express("a dilated average");
    op::Window window = pool.window;
    const op::Pair &before = pool.counted_before, &after = pool.counted_after;
    const bool counts_all = before == window.pad_before && after == window.pad_after;
    std::string x = input();
    if (!counts_all && (before != op::Pair{} || after != op::Pair{})) {
      const Shape pads{0, 0, before[0], before[1], 0, 0, after[0], after[1]};
      x = out_.rounded(out_.add("Pad", {x, out_.integers(pads)}), x_);
      for (const int axis : {0, 1}) {
        window.pad_before[axis] -= before[axis];
        window.pad_after[axis] -= after[axis];
      }
    }
    Attributes attributes = window_attributes(window);
    attributes.emplace_back("count_include_pad", std::int64_t{counts_all ? 1 : 0});
    return out_.add_layer("AveragePool", {x}, attributes);
  }

  std::string operator()(const op::PoolIndices& pool) {
    if (pool.layout != op::Layout::Nchw) cannot_express("pooling indices into NHWC");
    return out_.add_layer("MaxPool", {input()}, window_attributes(pool.window), 2);
  }

  std::string operator()(const op::Unpool& unpool) {
    if (unpool.layout != op::Layout::Nchw) cannot_express("pooling indices into NHWC");
    const std::string indices = out_.add("Cast", {input(1)}, {{"to", ElementType::I64}});
    return out_.add_layer("MaxUnpool", {input(), indices, out_.integers(y_.shape)},
                          window_attributes(unpool.window));
  }

  std::string operator()(const op::Binary& binary) {
    using enum op::Binary::Kind;
    constexpr std::array kTypes{"Add",   "Sub", "Mul", "Div",   "Min",   "Max",  "Pow",
                                "PRelu", "Sub", "Div", "Mod",   "Mod",   "",     "",
                                "And",   "Or",  "Xor", "Equal", "Equal", "Less", "LessOrEqual"};
    const op::Binary::Kind kind = binary.kind;
    const bool floats = !x_.is_plain_integer();
    if (kind == (floats ? Modulo : FloorDivide) ||
        (kind >= ShiftLeft && kind <= Xor && x_.type != ElementType::Bool))
      cannot_express(kind_name(binary) + " of this type");
    const std::string y =
        out_.add_layer(kTypes[static_cast<std::size_t>(kind)],
                       computes_in_int64() ? Names{widened(0), widened(1)} : all_inputs(),
                       kind == Remainder ? Attributes{{"fmod", std::int64_t{1}}} : Attributes{});
    if (kind == SquaredDifference) return out_.add("Mul", {y, y});
    if (kind == FloorDivide) return out_.add("Floor", {y});
    return kind == NotEqual ? out_.add("Not", {y}) : y;
  }

  std::string operator()(const op::Select&) {
    const Names inputs = all_inputs();
    return out_.add_layer("Where", {inputs[2], inputs[0], inputs[1]});
  }

  std::string operator()(const op::Unary& unary) {
    using enum op::Unary::Kind;
#define TAKT_ONNX_NAME(kind, title, onnx, ...) onnx,
    constexpr std::array kTypes{TAKT_UNARY_FUNCTIONS(TAKT_ONNX_NAME)};
#undef TAKT_ONNX_NAME
    const op::Unary::Kind kind = unary.kind;
    const std::string x = input(), type = kTypes[static_cast<std::size_t>(kind)];
    if (!type.empty()) return out_.add_layer(type, {x});
    if (kind == Clip) return clamped(x, {unary.alpha, unary.beta}, true);
    if (kind == LeakyRelu || kind == Elu)
      return out_.add_layer(kind == Elu ? "Elu" : "LeakyRelu", {x}, {{"alpha", unary.alpha}});
    if (kind == HardSigmoid)
      return out_.add_layer("HardSigmoid", {x}, {{"alpha", unary.alpha}, {"beta", unary.beta}});
    if (kind == Rsqrt) return out_.add("Reciprocal", {out_.add_layer("Sqrt", {x})});
    const auto with = [&](const char* operation, const std::string& a, double b) {
      return out_.add(operation, {a, out_.scalar(static_cast<float>(b))});
    };
    if (kind == Swish) {
      const std::string argument = unary.alpha == 1 ? x : with("Mul", x, unary.alpha);
      return out_.add("Mul", {x, out_.add_layer("Sigmoid", {argument})});
    }
    if (kind != Gelu && kind != GeluByTanh) cannot_express(kind_name(unary));
    const auto slope = [&] {
      return with("Add", with("Mul", out_.add("Mul", {x, x}), kGeluSlope * kGeluCubic), kGeluSlope);
    };
    const std::string gate = kind == Gelu ? out_.add_layer("Erf", {with("Mul", x, std::sqrt(0.5))})
                                          : out_.add_layer("Tanh", {out_.add("Mul", {x, slope()})});
    return out_.add("Mul", {x, with("Mul", with("Add", gate, 1), 0.5)});
  }

  std::string operator()(const op::Softmax& softmax) {
    std::string x = input();
    if (softmax.beta != 1) x = out_.add("Mul", {x, out_.scalar(softmax.beta)});
    return out_.add_layer(softmax.logarithm ? "LogSoftmax" : "Softmax", {x},
                          {{"axis", std::int64_t{softmax.axis}}});
  }

  std::string operator()(const op::Reduce& reduce) {
    constexpr std::array kTypes{"ReduceMean", "ReduceSum", "ReduceMax",
                                "ReduceMin",  "ArgMax",    "ArgMin"};
    const char* type = kTypes[static_cast<std::size_t>(reduce.kind)];
    const Shape axes(reduce.axes.begin(), reduce.axes.end());
    if (axes.empty()) return input();
    if (gives_indices(reduce)) {
      return out_.add_layer(
          type, {input()},
          {{"axis", axes[0]}, {"select_last_index", std::int64_t{reduce.last_wins ? 1 : 0}}});
    }
    if (reduce.kind == op::Reduce::Kind::Sum)
      return out_.add_layer(type, {input(), out_.integers(axes)});
    return reduction(type, input(), axes, true);
  }

  // As exporters write it where the opset has no operator for it, and runtimes fuse it again.
  std::string operator()(const op::Normalise& norm) {
    const Shape axes(norm.axes.begin(), norm.axes.end());
    std::string x = input();
    if (norm.centres) x = out_.add("Sub", {x, reduction("ReduceMean", x, axes, true)});
    const std::string variance =
        reduction("ReduceMean", out_.add("Mul", {x, x}), axes, !norm.centres);
    const std::string spread = out_.add("Add", {variance, out_.scalar(norm.epsilon)});
    x = out_.add("Div", {x, out_.add("Sqrt", {spread})});
    if (node_.inputs.size() > 1) x = out_.add("Mul", {x, input(1)});
    return node_.inputs.size() > 2 ? out_.add("Add", {x, input(2)}) : x;
  }

  std::string operator()(const op::Lrn& lrn) {
    const std::int64_t size = lrn.before + lrn.after + 1;
    if (lrn.before != (size - 1) / 2) cannot_express("an LRN window that is off centre");
    return out_.add_layer("LRN", {input()},
                          {{"size", size},
                           {"alpha", lrn.alpha * static_cast<float>(size)},
                           {"beta", lrn.beta},
                           {"bias", lrn.bias}});
  }

  std::string operator()(op::Resize resize) {
    using enum op::Resize::Coordinates;
    constexpr std::array kCoordinates{"half_pixel",    "half_pixel", "pytorch_half_pixel",
                                      "align_corners", "asymmetric", "half_pixel"};
    constexpr std::array kNearest{"round_prefer_floor", "round_prefer_ceil", "floor", "ceil"};
    // Sizes say it all, unless a size was rounded down from its scale.
    bool by_sizes = true;
    for (std::size_t a = 0; a < resize.shape.size(); ++a) {
      const double exact = resize.scales[a] * static_cast<double>(x_.shape[a]);
      by_sizes = by_sizes && std::abs(exact - static_cast<double>(resize.shape[a])) < 1e-3;
    }
    const bool linear = resize.mode == op::Resize::Mode::Linear;
    if (resize.coordinates == TfHalfPixelForNearest) {
      if (linear || resize.nearest != op::Resize::Nearest::Floor)
        cannot_express("these coordinates");
      resize.nearest = op::Resize::Nearest::RoundPreferCeil;
    }
    if (resize.coordinates == HalfPixelSymmetric && !by_sizes) cannot_express("these coordinates");
    Names inputs{input(), "", ""};
    if (by_sizes) {
      inputs.push_back(out_.shape_in_batch(resize.shape));
    } else {
      inputs[2] =
          out_.literal(Array::of(ElementType::F32, {std::ssize(resize.scales)}, resize.scales));
    }
    return out_.add_layer("Resize", inputs,
                          {{"mode", linear ? "linear" : "nearest"},
                           {"coordinate_transformation_mode",
                            kCoordinates[static_cast<std::size_t>(resize.coordinates)]},
                           {"nearest_mode", kNearest[static_cast<std::size_t>(resize.nearest)]}});
  }

  std::string operator()(const op::Reshape& reshape) {
    return out_.add_layer("Reshape", {input(), out_.integers(out_.batched(reshape.shape))});
  }

  std::string operator()(const op::Transpose& transpose) {
    return out_.add_layer(
        "Transpose", {input()},
        {{"perm", Shape(transpose.permutation.begin(), transpose.permutation.end())}});
  }

  std::string operator()(const op::Slice& slice) {
    Shape starts, ends, axes, steps;
    for (std::size_t a = 0; a < slice.shape.size(); ++a) {
      if (slice.shape[a] == x_.shape[a] && slice.step[a] == 1) continue;
      const std::int64_t end = slice.start[a] + slice.step[a] * slice.shape[a];
      starts.push_back(slice.start[a]);
      ends.push_back(end < 0 ? INT32_MIN : end);  // a small negative end counts from the back
      axes.push_back(static_cast<std::int64_t>(a));
      steps.push_back(slice.step[a]);
    }
    return out_.add_layer("Slice", {input(), out_.integers(starts), out_.integers(ends),
                                    out_.integers(axes), out_.integers(steps)});
  }

  std::string operator()(const op::Expand& expand) {
    return out_.add_layer("Expand", {input(), out_.integers(expand.shape)});
  }

  std::string operator()(const op::Gather& gather) {
    return out_.add_layer("Gather", {input(), out_.integers(gather.indices)},
                          {{"axis", std::int64_t{gather.axis}}});
  }

  std::string operator()(const op::Take& take) {
    return out_.add_layer("Gather", {input(), widened(1)}, {{"axis", std::int64_t{take.axis}}});
  }

  std::string operator()(const op::TopK& top) {
    return out_.add_layer(
        "TopK", {input(), out_.integers({top.count})},
        {{"axis", std::int64_t{top.axis}}, {"largest", std::int64_t{top.largest ? 1 : 0}}}, 2);
  }

  std::string operator()(const op::Concat& concat) {
    Names parts = all_inputs();
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Tensor& part = out_[node_.inputs[i]];
      if (out_.has_open_batch() && part.constant && concat.axis > 0)
        parts[i] = out_.add("Expand", {parts[i], out_.shape_in_batch(part.shape)});
    }
    return out_.add_layer("Concat", parts, {{"axis", std::int64_t{concat.axis}}});
  }

  std::string operator()(const op::Pad& pad) {
    if (pad.mode == op::Pad::Mode::Symmetric) return mirrored(pad);
    constexpr std::array kModes{"constant", "edge", "reflect"};
    Shape pads = pad.before;
    pads.insert(pads.end(), pad.after.begin(), pad.after.end());
    Names inputs{input(), out_.integers(pads)};
    if (pad.value != 0) inputs.push_back(out_.scalar(pad.value));
    return out_.add_layer("Pad", inputs, {{"mode", kModes[static_cast<std::size_t>(pad.mode)]}});
  }

  std::string operator()(const op::UserLayer& use) {
    Attributes attributes;
    for (const auto& [name, value] : use.properties)
      attributes.emplace_back(name, static_cast<float>(value));
    return out_.add_user_layer(use, all_inputs(), attributes);
  }

  template <typename Other>
  std::string operator()(const Other&) {
    cannot_express(kind_name(node_.operation));
  }

  std::string clamped(const std::string& value, op::Clamp clamp, bool is_layer) {
    const bool relu = clamp == op::Clamp{0, INFINITY};
    Names inputs{value};
    if (!relu) {
      inputs.push_back(std::isinf(clamp.lowest) ? "" : out_.scalar(clamp.lowest));
      if (!std::isinf(clamp.highest)) inputs.push_back(out_.scalar(clamp.highest));
    }
    const char* type = relu ? "Relu" : "Clip";
    return is_layer ? out_.add_layer(type, inputs) : out_.add(type, inputs);
  }

  /// ONNX wants one type for all operands, and Takt may have narrowed some.
  bool computes_in_int64() const {
    return is_one_of<op::Binary>(node_.operation) && x_.is_plain_integer() &&
           x_.type != ElementType::Bool && out_[node_.inputs[1]].is_plain_integer();
  }

 private:
  std::string reduction(const char* type, const std::string& x, const Shape& axes, bool is_layer) {
    const Attributes attributes{{"axes", axes}};
    return is_layer ? out_.add_layer(type, {x}, attributes) : out_.add(type, {x}, attributes);
  }

  std::string widened(std::size_t index) {
    if (out_[node_.inputs[index]].type == ElementType::I64) return input(index);
    return out_.add("Cast", {input(index)}, {{"to", ElementType::I64}});
  }

  [[noreturn]] void cannot_express(const std::string& what) const {
    refuse("layer '{}': ONNX opset {} cannot express {}; cut the network before it with {}",
           node_.name, OnnxDocument::kOpset, what, option("outputs"));
  }

  std::string input(std::size_t index = 0) { return out_.real(node_.inputs[index]); }

  Names all_inputs() {
    Names names;
    for (const TensorId id : node_.inputs) names.push_back(out_.real(id));
    return names;
  }

  Names weighted_inputs(const std::string& weights) {
    Names names{input(), weights};
    if (node_.inputs.size() > 2) names.push_back(input(2));
    return names;
  }

  /// The weights' output channels, and so their scales, move to `channel_axis`.
  std::string transposed_weights(const std::vector<int>& permutation, int channel_axis) {
    Tensor steps = out_[node_.inputs[1]];
    const std::optional<Quantisation> quantisation = std::exchange(steps.quantisation, {});
    Tensor weights = folded_constant(op::Transpose{permutation}, {steps});
    weights.quantisation = quantisation;
    if (quantisation) weights.quantisation->axis = channel_axis;
    return out_.real_constant(weights);
  }

  /// As [in, out / groups, rows, columns].
  std::string deconvolution_weights(std::int64_t groups) {
    const Shape& s = out_[node_.inputs[1]].shape;
    if (groups == 1) return transposed_weights({2, 3, 0, 1}, 1);
    if (groups == s[3] && s[2] == 1) return transposed_weights({3, 2, 0, 1}, 0);
    // No one axis of that layout is the output channel, so the scales apply before it is made.
    const std::string split =
        out_.add("Reshape", {input(1), out_.integers({s[0], s[1], s[2], groups, s[3] / groups})});
    return out_.add("Reshape", {out_.add("Transpose", {split}, {{"perm", Shape{3, 2, 4, 0, 1}}}),
                                out_.integers({groups * s[2], s[3] / groups, s[0], s[1]})});
  }

  Attributes window_attributes(const op::Window& window) const {
    const auto& [kernel, stride, dilation, before, after] = window;
    if (before[0] < 0 || before[1] < 0) cannot_express("negative padding");
    Attributes attributes{{"kernel_shape", Shape{kernel[0], kernel[1]}},
                          {"strides", Shape{stride[0], stride[1]}},
                          {"pads", Shape{before[0], before[1], std::max<std::int64_t>(after[0], 0),
                                         std::max<std::int64_t>(after[1], 0)}}};
    if (dilation != op::Pair{1, 1})
      attributes.emplace_back("dilations", Shape{dilation[0], dilation[1]});
    return attributes;
  }

  Attributes filter_attributes(const op::Window& window, std::int64_t groups) const {
    Attributes attributes = window_attributes(window);
    attributes.emplace_back("group", groups);
    return attributes;
  }

  /// ONNX's Pad cannot repeat the edge in its mirror image.
  std::string mirrored(const op::Pad& pad) {
    std::string value = input();
    for (std::size_t a = 0; a < x_.shape.size(); ++a) {
      const std::int64_t period = 2 * x_.shape[a];
      if (y_.shape[a] == x_.shape[a]) continue;
      Shape indices;
      for (std::int64_t i = 0; i < y_.shape[a]; ++i) {
        const std::int64_t phase = ((i - pad.before[a]) % period + period) % period;
        indices.push_back(std::min(phase, period - 1 - phase));
      }
      value = out_.add("Gather", {value, out_.integers(indices)},
                       {{"axis", static_cast<std::int64_t>(a)}});
    }
    return value;
  }

  QdqWriter& out_;
  const Node& node_;
  const Tensor &x_, &y_;
};

}  // namespace

std::string qdq_onnx(const Graph& graph, bool open_batch) {
  QdqWriter out(graph, open_batch);
  for (const Node& node : graph.nodes) {
    out.begin_layer(node);
    if (is_one_of<op::Convert>(node.operation)) {
      out.convert(node.inputs[0], node.outputs[0]);
      continue;
    }
    LayerWriter layer(out, node);
    std::string value = std::visit(layer, node.operation);
    if (const op::Clamp* clamp = fused_clamp(node.operation); clamp && *clamp != op::Clamp{})
      value = layer.clamped(value, *clamp, false);
    const Tensor& x = graph[node.inputs[0]];
    const ElementType type = compares(node.operation)    ? ElementType::Bool
                             : layer.computes_in_int64() ? ElementType::I64
                             : x.quantisation            ? ElementType::F32
                                                         : x.type;
    out.define(node.outputs[0], value, gives_indices(node.operation) ? ElementType::I64 : type);
  }
  return std::move(out).finish();
}

}  // namespace takt
