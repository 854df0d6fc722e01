// The kernels whose bytes follow from their own fixed-point steps, written out on plain integers.
#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/graph/traits.h"
#include "compiler/import/common/array_operators.h"
#include "compiler/import/common/formulas.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/tflite/tflite_node.h"
#include "isa/config/arithmetic.h"

namespace takt::tflite_layers {
namespace {

using Step = op::Binary::Kind;
constexpr ElementType kWord = ElementType::I32, kLong = ElementType::I64;

Formula operator<<(Formula x, auto bits) { return x.with(Step::ShiftLeft, bits); }
Formula operator>>(Formula x, auto bits) { return x.with(Step::ShiftRight, bits); }

Formula within(Formula x, double lowest, double highest) {
  return x.with(Step::Maximum, lowest).with(Step::Minimum, highest);
}

Formula stored_in(LayerBuilder& layer, TensorId x, ElementType type) {
  return Formula{&layer, x}.reinterpreted().as(type);
}

TensorId as_output(Formula steps, const ValueFormat& output, op::Clamp clamp = {}) {
  const ElementTypeInfo& type = info(output.type);
  const auto bound = [&](float real) {
    return std::clamp<double>(
        std::round(real / output.quantisation->scales[0]) + output.quantisation->zero_points[0],
        static_cast<double>(type.lowest), static_cast<double>(type.highest));
  };
  return within(steps, bound(clamp.lowest), bound(clamp.highest))
      .as(output.type)
      .reinterpreted(output.quantisation)
      .id;
}

Formula listed(LayerBuilder& layer, const std::vector<double>& values) {
  return {&layer, layer.constant("steps", Array::of(kLong, {std::ssize(values)}, values))};
}

/// x / 2^bits, ties upward, for at least one bit.
Formula shifted_to_nearest(Formula x, Formula bits) { return ((x >> (bits - 1)) + 1) >> 1; }

/// a b / 2^31, ties upward.
Formula high_product(Formula a, auto b) { return (a * b + 0x1p30) >> 31; }

/// x times multiplier 2^(shift - 31), rounding twice.
Formula scaled_twice(Formula x, Formula multiplier, Formula shift) {
  const Formula left = shift.with(Step::Maximum, 0), right = left - shift;
  const Formula y = high_product(x << left, multiplier);
  const Formula negative = y.with(Step::Less, 0).as(kLong);
  const Formula half = (right.number(1) << right) >> 1;
  return (y + (half - negative).with(Step::Maximum, 0)) >> right;
}

Formula summed(Formula x) {
  return x.then(op::Reduce{op::Reduce::Kind::Sum, {x.layer->rank(x.id) - 1}});
}

/// How many of `thresholds` each of x reaches.
Formula count_reached(Formula x, const std::vector<double>& thresholds) {
  LayerBuilder& layer = *x.layer;
  const Shape shape = layer.tensor(x.id).shape;
  const Formula column{&layer, reshaped(layer, x.id, {element_count(shape), 1})};
  const Formula counts =
      summed(listed(layer, thresholds).with(Step::LessOrEqual, column).as(kLong));
  return {&layer, reshaped(layer, counts.id, shape)};
}

/// The bits that each of x takes, which are at most `most`.
Formula bit_widths(Formula x, int most = 31) {
  std::vector<double> powers;
  for (int bit = 0; bit < most; ++bit) powers.push_back(std::ldexp(1, bit));
  return count_reached(x, powers);
}

/// entry(i) for each i of `index`, from 0 to 255.
Formula entries_at(Formula index, const std::function<double(int)>& entry) {
  Array table = Array::zeros(kWord, {256});
  for (int i = 0; i < table.size(); ++i) table.set(i, entry(i));
  return {index.layer,
          index.layer->add(op::Lookup{Constant(table)}, {index.as(ElementType::U8).id}, {kWord})};
}

/// A function from [first, first + span] to (-1, 1), in 512 straight pieces that share their error
/// between their ends and their middles. Both `x` and the result span int16.
Formula interpolated_at(Formula x, float first, float span, float (*function)(float)) {
  const auto knot = [&](int i) {
    const auto at = [&](float piece) { return function(first + piece * (span / 512)) * 32768; };
    const auto place = static_cast<float>(i);
    const float value = std::round(at(place));
    const float error = std::round((at(place + 1) + value) / 2) - std::round(at(place + 0.5F));
    return std::min(value - (i < 512 ? std::round(error / 2) : 0), 32767.0F);
  };
  x = x.as(kWord);
  const Formula piece = (x >> 7).with(Step::And, UINT8_MAX), negative = x.with(Step::Less, 0);
  const auto from_knots = [&](const std::function<double(int)>& entry) {
    const Formula below = entries_at(piece, entry);
    return negative.select(below, entries_at(piece, [&](int i) { return entry(256 + i); }));
  };
  const Formula slope = from_knots([&](int i) { return knot(i + 1) - knot(i); });
  const Formula rise = (slope * x.with(Step::And, 127) + 64) >> 7;
  return (from_knots(knot) + rise).as(kLong);
}

/// The engines take the input's two bytes in turn.
TensorId wide_product(LayerBuilder& layer, Node node, const ValueFormat& output) {
  const Tensor x = layer.tensor(node.inputs[0]), weights = layer.tensor(node.inputs[1]);
  const op::Clamp clamp = std::exchange(*fused_clamp(node.operation), {});
  const Quantisation units{{1}, {0}};
  const TensorId plain_weights = Formula{&layer, node.inputs[1]}.reinterpreted(units).id;
  const auto sums_of = [&](Formula bytes, ElementType type) {
    const TensorId input = bytes.as(type).reinterpreted(units).id;
    return stored_in(layer, layer.add_part(node.operation, {input, plain_weights}, {kWord, units}),
                     kLong);
  };
  const Formula words = Formula{&layer, node.inputs[0]}.reinterpreted();
  Formula sums = sums_of(words >> 8, ElementType::I8) * 256;
  sums = sums + sums_of(words, ElementType::U8);
  const bool has_bias = node.inputs.size() > 2;
  if (has_bias) sums = sums + stored_in(layer, node.inputs[2], kLong);

  // Sums of 64 bits meet only the multiplier's upper half.
  const bool is_long = !has_bias || layer.tensor(node.inputs[2]).type == kLong;
  std::vector<double> multipliers, shifts;
  // A fully connected layer with one scale multiplies it by the input's in single precision.
  const bool single =
      is_one_of<op::MatMul>(node.operation) && weights.quantisation->scales.size() == 1;
  for (const float scale : weights.quantisation->scales) {
    const double product = single ? x.scale() * scale : double{x.scale()} * scale;
    const auto [multiplier, shift] = scale_from(product / output.quantisation->scales[0]);
    multipliers.push_back(is_long ? std::min(std::floor(multiplier / 0x1p16 + 0.5), 32767.0)
                                  : multiplier);
    shifts.push_back(is_long ? std::max(15 - shift, 1) : shift);
  }
  const Formula multiplier = listed(layer, multipliers), shift = listed(layer, shifts);
  return as_output(is_long ? shifted_to_nearest(sums * multiplier, shift)
                           : scaled_twice(sums, multiplier, shift),
                   output, clamp);
}

/// 65536 times the sigmoid of i / 24, as that kernel's table has it.
double sigmoid_knot(int i) {
  // A knot is raised by half of the sag of the straight pieces beside it.
  const auto at = [](int k) { return 65536 / (1 + std::exp(-k / 24.0)); };
  return i == 255 ? UINT16_MAX : std::round(at(i) + (2 * at(i) - at(i - 1) - at(i + 1)) / 16);
}

/// The two share a table, as tanh x is 2 sigmoid(2x) - 1.
TensorId wide_curve(LayerBuilder& layer, TensorId input, bool is_tanh, const ValueFormat& output) {
  double factor = double{layer.tensor(input).scale()} * 4096 * 3;
  int shift = 0;
  for (; factor <= 32767.0 / 2 && shift <= 30; ++shift) factor *= 2;
  const Formula x =
      (stored_in(layer, input, kWord) * std::floor(factor) + std::floor(std::ldexp(0.5, shift))) >>
      shift;
  const int bits = is_tanh ? 8 : 9;
  const Formula size = x.then(op::Unary::Kind::Abs),
                piece = (size >> bits).with(Step::Minimum, 255);
  const Formula slope =
      entries_at(piece, [](int i) { return i < 255 ? sigmoid_knot(i + 1) - sigmoid_knot(i) : 0; });
  const Formula rise = slope * size.with(Step::And, (1 << bits) - 1);
  const double last = is_tanh ? 65535 : 65534;
  const Formula y =
      entries_at(piece, [&](int i) { return std::ldexp(i < 255 ? sigmoid_knot(i) : last, bits); }) +
      rise;
  const double whole = std::ldexp(65536, bits), half_step = is_tanh ? 128 : 512,
               centre = is_tanh ? whole / 2 : 0;
  const Formula mirrored = y.number(whole - centre + half_step - 1) - y;
  return as_output(
      x.with(Step::Less, 0).select(mirrored, y + (half_step - centre)) >> (is_tanh ? 8 : 10),
      output);
}

TensorId wide_softmax(LayerBuilder& layer, TensorId input, float beta, const ValueFormat& output) {
  constexpr float kReach = 10;  // of the exponential's table
  const Scale scale = scale_from(double{layer.tensor(input).scale()} * beta / (kReach / 65535.0));
  const Formula x = stored_in(layer, input, kLong);
  const Formula below = x - x.then(op::Reduce{op::Reduce::Kind::Maximum, {layer.rank(input) - 1}});
  const Formula distance =
      scaled_twice(below, x.number(scale.multiplier), x.number(scale.shift)) + INT16_MAX;
  const Formula powers = interpolated_at(within(distance, INT16_MIN, INT16_MAX), -kReach, kReach,
                                         [](float v) { return std::exp(v); });
  const Formula sum = summed(powers), width = bit_widths(sum);
  const Formula fraction = (((sum << (x.number(31) - width)) + (1 << 13)) >> 14) - (3 << 15);
  const Formula inverse = interpolated_at(within(fraction, INT16_MIN, INT16_MAX), 0, 1,
                                          [](float v) { return 1 / (1 + v); });
  return as_output(shifted_to_nearest(powers * inverse, width - 1), output);
}

/// The int8 kernel scales a sum of `count` stored values in floats. That is the nearest whole
/// number but at a few sums near ties, which are found here.
Formula scaled_in_floats(Formula sums, const Tensor& x, const ValueFormat& output,
                         std::int64_t count) {
  const float scale = x.scale() / output.quantisation->scales[0];
  const float bias = static_cast<float>(-x.zero_point()) * scale * static_cast<float>(count);
  const auto in_floats = [&](std::int64_t sum) {
    // The product is rounded before the addition, on any host.
    const auto stored = static_cast<float>(sum + x.zero_point() * count);
    return std::round(static_cast<float>(double{stored} * scale) + bias);
  };
  const Scale fixed = scale_from(scale);
  const int bits = std::clamp(31 - fixed.shift, 1, 62);
  const auto nearest = [&](std::int64_t sum) {
    return (((sum * fixed.multiplier) >> (bits - 1)) + 1) >> 1;
  };
  const auto first_to_reach = [&](int level, const auto& function) {
    std::int64_t low = -UINT8_MAX * count, high = UINT8_MAX * count + 1;
    while (low < high) {
      const std::int64_t middle = low + (high - low) / 2;
      if (function(middle) < level)
        low = middle + 1;
      else
        high = middle;
    }
    return static_cast<double>(low);
  };
  std::vector<double> wanted, unwanted;
  for (int stored = INT8_MIN + 1; stored <= INT8_MAX; ++stored) {
    const int level = stored - output.quantisation->zero_points[0];
    if (first_to_reach(level, in_floats) == first_to_reach(level, nearest)) continue;
    wanted.push_back(first_to_reach(level, in_floats));
    unwanted.push_back(first_to_reach(level, nearest));
  }
  Formula steps = shifted_to_nearest(sums * fixed.multiplier, sums.number(bits));
  if (wanted.empty()) return steps;
  steps = steps + count_reached(sums, wanted);
  return steps - count_reached(sums, unwanted);
}

}  // namespace

TensorId as_its_kernel_computes(LayerBuilder& layer, TensorId y) {
  const auto is_wide = [&](TensorId id) {
    const Tensor& tensor = layer.tensor(id);
    return tensor.type == ElementType::I16 && tensor.quantisation && tensor.zero_point() == 0;
  };
  if (layer.producer(y) == nullptr || !is_wide(y) || !is_wide(layer.producer(y)->inputs[0]))
    return y;
  const Node node = *layer.producer(y);
  const ValueFormat output = layer.encoding(y);
  layer.encode_outputs({});
  if (is_weighted(node.operation)) {
    const Tensor& weights = layer.tensor(node.inputs[1]);
    const bool has_byte_weights =
        weights.type == ElementType::I8 && weights.quantisation && weights.zero_point() == 0;
    return has_byte_weights ? wide_product(layer, node, output) : y;
  }
  if (const auto* softmax = std::get_if<op::Softmax>(&node.operation);
      softmax && !softmax->logarithm)
    return wide_softmax(layer, node.inputs[0], softmax->beta, output);
  const auto* unary = std::get_if<op::Unary>(&node.operation);
  if (unary == nullptr ||
      (unary->kind != op::Unary::Kind::Sigmoid && unary->kind != op::Unary::Kind::Tanh))
    return y;
  return wide_curve(layer, node.inputs[0], unary->kind == op::Unary::Kind::Tanh, output);
}

TensorId normalised_bytes(LayerBuilder& layer, TensorId x, const ValueFormat& output) {
  if (layer.rank(x) == 0 || size_of(output.type) > 1)
    refuse("it takes rows of floats or of 8-bit values");
  layer.encode_outputs({});
  const std::int32_t zero_point = layer.tensor(x).zero_point();
  const Formula centred = stored_in(layer, x, kWord) - zero_point;
  const Formula squares = summed(centred * centred).as(kLong);
  // Five Newton steps for the inverse root, with 28 fraction bits, of squares 4^pairs in [2^27,
  // 2^29).
  const Formula pairs = (squares.number(29) - bit_widths(squares)).with(Step::Maximum, 0) >> 1;
  const Formula half = (((squares << (pairs * 2)) >> 1) + 1) >> 1;
  Formula y = half * 0 + 0x1p28;
  for (int step = 0; step < 5; ++step) {
    const Formula cube = (high_product(high_product(y, y), y) * 64).with(Step::Minimum, INT32_MAX);
    const Formula ahead = high_product(y, 0x1.8p28);
    y = (ahead - high_product(half, cube)) * 8;
  }
  y = high_product(y, std::round(std::sqrt(0.5) * 0x1p31)) << (pairs - 11).with(Step::Maximum, 0);
  // The output has steps of 2^-7. The uint8 kernel shifts by that first, and the int8 kernel last.
  const int first = output.type == ElementType::U8 ? 7 : 0;
  const Formula shift = (pairs - 11).with(Step::Minimum, 0) + (7 - first);
  const Formula multiplier = squares.with(Step::LessOrEqual, 1).select(y.number(INT32_MAX), y);
  const Formula steps = scaled_twice(centred.as(kLong) * (1 << first), multiplier, shift);
  return as_output(steps + output.quantisation->zero_points[0], output);
}

Tensors sum_along_axes(TfliteNode& node) {
  LayerBuilder& layer = node.layer;
  const auto total = [&](TensorId x) {
    return array_operators::reduce(layer, Operands({x, node.inputs[1]}), op::Reduce::Kind::Sum,
                                   node.options<tfl::Reducer>().keep_dims());
  };
  const Tensor x = layer.tensor(node.inputs[0]);
  const std::optional<Quantisation>& steps = node.output.quantisation;
  if (!x.quantisation || !steps || size_of(x.type) > 1) return {total(node.inputs[0])};
  layer.encode_outputs({});
  const Formula centred = stored_in(layer, node.inputs[0], kWord) - x.zero_point();
  const Formula sums = Formula{&layer, total(centred.id)}.as(kLong);
  const std::int64_t results = element_count(layer.tensor(sums.id).shape);
  if (x.type == ElementType::I8 && results > 0) {
    const Formula scaled = scaled_in_floats(sums, x, node.output, element_count(x.shape) / results);
    return {as_output(scaled + steps->zero_points[0], node.output)};
  }
  const auto [multiplier, shift] = scale_from(double{x.scale()} / steps->scales[0]);
  const Formula factor = sums.number(multiplier);
  return {as_output(scaled_twice(sums, factor, sums.number(shift)) + steps->zero_points[0],
                    node.output)};
}

TensorId byte_quotient(LayerBuilder& layer, TensorId dividend, TensorId divisor, op::Clamp clamp,
                       const ValueFormat& output) {
  const Tensor x = layer.tensor(dividend), y = layer.tensor(divisor);
  layer.encode_outputs({});
  const Formula signed_b = stored_in(layer, divisor, kLong) - y.zero_point();
  const Formula sign = signed_b.with(Step::Less, 0).as(kLong) * -2 + 1, b = signed_b * sign;
  const Formula a = (stored_in(layer, dividend, kLong) - x.zero_point()) * sign;
  // Three Newton steps, with 29 fraction bits, for the reciprocal of b / 2^width.
  const Formula width = bit_widths(b, 8);
  const Formula half = b << (width * -1 + 31);
  Formula inverse =
      high_product(half, std::round(-32.0 / 17 * 0x1p29)) + std::round(48.0 / 17 * 0x1p29);
  for (int step = 0; step < 3; ++step)
    inverse = high_product(inverse, high_product(half, inverse) * -1 + 0x1p29) * 4 + inverse;
  inverse = (inverse * 2).with(Step::Minimum, INT32_MAX);

  const Formula headroom = bit_widths(a.with(Step::Maximum, a * -1 - 1), 8) * -1 + 31;
  const Formula quotient = high_product(a << headroom, inverse);
  const auto [multiplier, shift] =
      scale_from(x.scale() / (y.scale() * output.quantisation->scales[0]));
  const Formula total = ((headroom + width) * -1 + (shift + 1)).with(Step::Maximum, -62);
  const Formula steps = scaled_twice(quotient, quotient.number(multiplier), total);
  // A divisor of zero saturates, as it does in floats.
  const Formula saturated = a * 512;
  const Formula bounded = b.with(Step::Less, 1).select(saturated, steps);
  return as_output(bounded + output.quantisation->zero_points[0], output, clamp);
}

}  // namespace takt::tflite_layers
