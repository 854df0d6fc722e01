// The layers that every importer translates into. Tensors keep the model's own axis order; the
// back end chooses how they lie in memory. Axes are never negative.
//
// One rule governs element types: a layer works on the real values of its inputs, and its result
// is then stored in its output's format. A quantised tensor rounds and saturates, a plain integer
// truncates and wraps, a bool is whether the value is not zero, and a float rounds. A pass may
// hold a tensor in another format only if it keeps those values.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include <functional>
#include "compiler/graph/constant.h"
#include "compiler/graph/unary_functions.h"
#include "support/array.h"

namespace takt::op {

/// The axis order of a spatial layer's four-dimensional input and output.
enum class Layout : std::uint8_t { Nchw, Nhwc };

using Pair = std::array<std::int64_t, 2>;  // rows, columns

struct Window {
  Pair kernel{1, 1}, stride{1, 1}, dilation{1, 1};
  Pair pad_before{0, 0}, pad_after{0, 0};
};

/// A fused activation, in real values.
struct Clamp {
  float lowest = -INFINITY, highest = INFINITY;
  bool operator==(const Clamp&) const = default;
};

/// How float activations meet int8 weights. Each batch row is quantised on the processor.
enum class Hybrid : std::uint8_t { No, Symmetric, Asymmetric };

/// x, constant weights [rows, columns, in / groups, out], optional constant bias [out].
/// If x is quantised the bias is int32, at the input's scale times the weights'.
struct Convolution {
  Layout layout = Layout::Nchw;
  Window window;
  std::int64_t groups = 1;
  Clamp clamp;
  Hybrid hybrid = Hybrid::No;
};

/// Inputs as for Convolution. Input row i and kernel row k add to output row
/// i * stride + k * dilation - pad_before; a negative pad_after extends the output.
struct Deconvolution {
  Layout layout = Layout::Nchw;
  Window window;
  std::int64_t groups = 1;
  Clamp clamp;
  Hybrid hybrid = Hybrid::No;
};

/// a [..., M, K] times b [..., K, N], whose leading axes broadcast; optional constant bias [N].
struct MatMul {
  Clamp clamp;
  Hybrid hybrid = Hybrid::No;
  /// A positive factor of the result, which a requantiser applies for nothing. The back end meets
  /// one other than 1 only on quantised bytes, and never with a bias.
  float factor = 1;
};

/// Ceil mode is more pad_after. An average divides by the number of window positions that lie in
/// the input extended by the counted padding.
struct Pool {
  enum class Kind : std::uint8_t { Maximum, Average } kind = Kind::Maximum;
  Layout layout = Layout::Nchw;
  Window window;
  Pair counted_before{0, 0}, counted_after{0, 0};
  Clamp clamp;
};

/// For each window of a max pool, the row-major index into the whole of x of its first maximum.
struct PoolIndices {
  Layout layout = Layout::Nchw;
  Window window;
};

/// values, and PoolIndices' indices into an output of `size`, which is zero elsewhere.
struct Unpool {
  Layout layout = Layout::Nchw;
  Window window;
  Pair size{};
};

/// Two inputs that broadcast as in numpy. An integer divided by zero gives zero.
struct Binary {
  enum class Kind : std::uint8_t {
    Add,
    Subtract,
    Multiply,
    Divide,
    Minimum,
    Maximum,
    Power,
    PRelu,  // a < 0 ? a * b : a
    SquaredDifference,
    FloorDivide,
    Modulo,     // with the sign of b
    Remainder,  // with the sign of a
    ShiftLeft,  // these two shift integers by 0 to 63 bits
    ShiftRight,
    And,  // these three work on the bits of integers and bools
    Or,
    Xor,
    Equal,  // these four give bools
    NotEqual,
    Less,
    LessOrEqual,
  } kind = Kind::Add;
  Clamp clamp;
};

/// a, b and a bool, which broadcast: a where the bool is set, and b elsewhere.
struct Select {};

struct Unary {
#define TAKT_KIND(kind, ...) kind,
  enum class Kind : std::uint8_t { TAKT_UNARY_FUNCTIONS(TAKT_KIND) } kind = Kind::Clip;
#undef TAKT_KIND
  float alpha = 0, beta = 0;
};

/// Any function of an 8-bit tensor: the stored results for its 256 stored values, lowest first.
struct Lookup {
  Constant table;
};

struct Softmax {
  int axis = 0;
  float beta = 1;
  bool logarithm = false;
};

/// LayerNorm, or RMSNorm if it does not centre: d / sqrt(mean of d^2 + epsilon) * gain + bias,
/// where d is x less its mean, or x itself. Means are over the sorted `axes`. Its inputs are x, an
/// optional gain and, after a gain, an optional bias. Those two are fp32 constants of x's rank,
/// with x's size on the `axes` and 1 on the others.
struct Normalise {
  std::vector<int> axes;
  bool centres = true;
  float epsilon = 0;
};

/// The reduced axes, sorted, stay with size 1. ArgMax and ArgMin take one axis and give integers.
struct Reduce {
  enum class Kind : std::uint8_t { Mean, Sum, Maximum, Minimum, ArgMax, ArgMin } kind = Kind::Mean;
  std::vector<int> axes;
  bool last_wins = false;
};

/// x (bias + alpha * sum of x^2)^-beta, over channels c - before to c + after. alpha is not divided
/// by the window's size.
struct Lrn {
  Layout layout = Layout::Nchw;
  std::int64_t before = 0, after = 0;
  float alpha = 0, beta = 0, bias = 1;
};

/// Resamples any axes to `shape`. Coordinates and roundings are those of ONNX's Resize.
struct Resize {
  enum class Mode : std::uint8_t { Nearest, Linear } mode = Mode::Nearest;
  enum class Coordinates : std::uint8_t {
    HalfPixel,
    HalfPixelSymmetric,
    PytorchHalfPixel,
    AlignCorners,
    Asymmetric,
    TfHalfPixelForNearest,
  } coordinates = Coordinates::HalfPixel;
  enum class Nearest : std::uint8_t {
    RoundPreferFloor,
    RoundPreferCeil,
    Floor,
    Ceil
  } nearest = Nearest::RoundPreferFloor;
  Shape shape;
  std::vector<double> scales;  // output over input, for each axis
  /// Whose kernel to follow to the last bit. TFLite's rounds int8 and uint8 models differently.
  enum class Kernel : std::uint8_t { Onnx, Tflite, TfliteUint8 } kernel = Kernel::Onnx;
};

struct Reshape {
  Shape shape;
};

/// Output axis i is input axis permutation[i].
struct Transpose {
  std::vector<int> permutation;
};

/// On every axis, shape[i] elements from start[i] on, step[i] apart; steps may be negative.
struct Slice {
  Shape start, step, shape;
};

/// Broadcasts to `shape`.
struct Expand {
  Shape shape;
};

/// Picks fixed positions along an axis.
struct Gather {
  int axis = 0;
  std::vector<std::int64_t> indices;
};

/// x and integer indices, which the network computes: picks along an axis, whose place the indices'
/// axes take. A negative index counts from the end, and one outside the axis stops the processor.
struct Take {
  int axis = 0;
};

/// The positions of the `count` largest or smallest along an axis, best first; earlier ones win
/// ties.
struct TopK {
  int axis = 0;
  std::int64_t count = 1;
  bool largest = true;
};

/// The positions at which a vector of bools is set, and then its length until that is filled.
struct NonZero {};

/// Boxes [batch, boxes, 4] and scores [batch, classes, boxes] give [batch, classes, most]: the
/// boxes that each class keeps, best first, and then the number of boxes until that is filled.
struct Suppression {
  std::int64_t most = 1;
  float iou_threshold = 0, score_threshold = -INFINITY;  // a score must exceed it
  bool centred = false;                                  // else a box is two opposite corners
};

struct Concat {
  int axis = 0;
};

/// Amounts are not negative; `value` is real.
struct Pad {
  enum class Mode : std::uint8_t { Constant, Edge, Reflect, Symmetric } mode = Mode::Constant;
  Shape before, after;
  float value = 0;
};

/// The same real values in the output tensor's format: quantise, dequantise, requantise or cast.
struct Convert {
  /// How a value becomes a step of a quantised tensor.
  enum class Rule : std::uint8_t {
    TiesAway,
    TiesToEven,    // ONNX
    TiesUpward,    // TensorFlow's fake quantisation
    Tflite,        // a layer of its own: ties away from zero, and integers in fixed point
    TfliteConcat,  // in floats, as TFLite's uint8 concatenation requantises
  } rule = Rule::TiesAway;
};
inline constexpr Convert kConvertToEven{Convert::Rule::TiesToEven};

/// The same stored integers under the output tensor's quantisation, or under none.
struct Reinterpret {};

/// Caffe's SSD head: locations, confidences and constant priors give [1, 1, rows, 7], where rows is
/// the batch times keep_top_k. Unused rows are zero but for an image number of -1.
struct DetectionOutput {
  enum class Code : std::uint8_t { Corner, CentreSize, CornerSize } code = Code::CentreSize;
  std::int64_t classes = 0, background = 0, top_k = -1, keep_top_k = -1;
  float score_threshold = 0, iou_threshold = 0;
  bool variance_in_target = false;
};

/// TensorFlow's SSD head: box encodings, class scores and constant anchors give boxes, classes,
/// scores and their count.
struct DetectionPostProcess {
  std::int64_t classes = 0, max_detections = 0, classes_per_detection = 1,
               detections_per_class = 100;
  bool regular_nms = false;
  float score_threshold = 0, iou_threshold = 0;
  std::array<float, 4> scales{};  // y, x, height, width
};

/// One step of TFLite's int8 LSTM, on stored integers. The int32 products of the input and of the
/// hidden state, each [..., 4 H] with the gates input, output, forget and cell, and the int16 cell
/// state
/// [..., H] give the next hidden and cell states.
struct IntegerLstm {
  static constexpr int kGateFractionBits = 12;
  /// For the input and for the hidden state: from each gate's product to those fraction bits.
  std::array<std::array<float, 4>, 2> gate_factors{};
  int cell_fraction_bits = 0;
  std::int32_t cell_bound = 0;  // 0 for none
  float hidden_factor = 0;      // from a product with 30 fraction bits to steps of the hidden state
  std::int32_t hidden_zero = 0;
};

/// A user's element-wise layer, found by name among the config's `custom.layers`.
struct UserLayer {
  std::string name;
  std::map<std::string, double> properties;
  std::string domain;  // in an ONNX file

  // The rest comes from the config, through `bind_user_layers`.
  std::function<double(double x0, double x1)> function;  // unrounded
  bool real_values = false;  // else the function sees the stored integers, and keeps x0's format
  bool takes_steps = false;  // it can run on quantised tensors, between their conversions
  bool is_table = false;     // on quantised tensors, it becomes a Lookup
};

}  // namespace takt::op

namespace takt {

using Operation =
    std::variant<op::Convolution, op::Deconvolution, op::MatMul, op::Pool, op::PoolIndices,
                 op::Unpool, op::Binary, op::Unary, op::Softmax, op::Reduce, op::Lrn, op::Resize,
                 op::Reshape, op::Transpose, op::Slice, op::Expand, op::Gather, op::Concat, op::Pad,
                 op::Convert, op::DetectionOutput, op::DetectionPostProcess, op::UserLayer,
                 op::Select, op::Lookup, op::Reinterpret, op::Take, op::TopK, op::NonZero,
                 op::Suppression, op::IntegerLstm, op::Normalise>;

/// Such as "Convolution", "MaxPool" or "Add".
std::string kind_name(const Operation& operation);

/// The function's definition, in float or double arithmetic.
template <typename Real>
Real unary_value(const op::Unary& unary, Real x);

}  // namespace takt
