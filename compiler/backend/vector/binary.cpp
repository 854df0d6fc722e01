#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/backend/vector/rows.h"
#include "compiler/graph/traits.h"
#include "isa/instructions/custom_function.h"
#include "support/error.h"

namespace takt::alu {
namespace {

using BinaryKind = op::Binary::Kind;

/// 0 or 1. Only NotEqual holds for a NaN.
Value compare_reals(BinaryKind kind, const Value& a, const Value& b) {
  if (kind == BinaryKind::Less) return (a < b) & 1;
  Value fails = is_nan(max(a, b));
  fails = fails | (b < a);
  if (kind != BinaryKind::LessOrEqual) fails = fails | (a < b);
  return kind == BinaryKind::NotEqual ? fails & 1 : fails + 1;
}

Value real_binary(BinaryKind kind, const Value& a, const Value& b) {
  using enum op::Binary::Kind;
  switch (kind) {
    case Add: return a + b;
    case Subtract: return a - b;
    case Multiply: return a * b;
    case Divide: return divide(a, b);
    case Minimum: return min(a, b);
    case Maximum: return max(a, b);
    case Power: return pow(a, b);
    case PRelu: {
      const Value negative = min(a, 0.0F) * b;
      return negative + max(a, 0.0F);
    }
    case SquaredDifference: {
      const Value difference = a - b;
      return difference * difference;
    }
    case FloorDivide: return floor(divide(a, b));
    case Modulo:
    case Remainder: return remainder(a, b, kind == Modulo);
    case Equal:
    case NotEqual:
    case Less:
    case LessOrEqual: return compare_reals(kind, a, b);
    case ShiftLeft:
    case ShiftRight:
    case And:
    case Or:
    case Xor: break;
  }
  refuse("it works on bits, so its inputs must be integers or bools");
}

/// TFLite's arithmetic, from stored values to the result less its zero point.
Value fixed_point_binary(BinaryKind kind, const Site& site, Value a, Value b) {
  const Tensor& other = site.input(1);
  const float a_scale = site.x.scale(), b_scale = other.scale(), y_scale = site.y.scale();
  const int a_bits = centred_bits(site.x), b_bits = centred_bits(other);
  const auto times = [&](const Value& x, double factor, int bits) {
    return rescaled(x, byte_scale(factor), site.rounding(), bits);
  };
  a = a - site.x.zero_point();
  b = b - other.zero_point();
  const int product_bits = a_bits + b_bits - 2;
  if (kind == BinaryKind::Multiply) return times(a * b, a_scale * b_scale / y_scale, product_bits);
  if (kind == BinaryKind::PRelu) {
    b = times(min(a, 0) * b, a_scale * b_scale / y_scale, product_bits);
    return times(max(a, 0), a_scale / y_scale, a_bits) + b;
  }
  if (kind == BinaryKind::Minimum || kind == BinaryKind::Maximum) {
    a = times(a, a_scale / y_scale, a_bits);
    return integer_binary(kind, a, times(b, b_scale / y_scale, b_bits), 32);
  }
  // Both come to one scale, with as many bits below the point as the result leaves room for.
  constexpr int kHeadroomOfSquares = 7, kHeadroomOfWords = 15;
  const bool squares = kind == BinaryKind::SquaredDifference;
  const int headroom = squares ? kHeadroomOfSquares
                       : is_quantised_byte(site.x) && is_quantised_byte(other)
                           ? kAdditionHeadroomBits
                           : kHeadroomOfWords;
  const double common = 2 * std::max(a_scale, b_scale);
  const Rounding first = site.rounding() == Rounding::Even ? Rounding::Double : site.rounding();
  a = rescaled(a, byte_scale(a_scale / common), first, a_bits, headroom);
  b = rescaled(b, byte_scale(b_scale / common), first, b_bits, headroom);
  a = integer_binary(kind, a, std::exchange(b, {}), 32);
  const double step = std::ldexp(common, -headroom);
  return times(a, (squares ? step * step : step) / y_scale, 31);
}

enum class BinaryMethod : std::uint8_t { FixedPoint, Integers, Reals };

BinaryMethod method_of(const Site& site, BinaryKind kind) {
  using enum op::Binary::Kind;
  const Tensor& other = site.input(1);
  if (site.y.is_plain_integer() &&
      ((site.x.is_plain_integer() && other.is_plain_integer()) ||
       (compares(kind) && site.x.quantisation && site.x.quantisation == other.quantisation))) {
    return BinaryMethod::Integers;
  }
  const auto has_steps = [&](const Tensor& t) {
    return is_quantised_byte(t) || (kind != SquaredDifference && t.type == ElementType::I16 &&
                                    t.quantisation && t.quantisation->scales.size() == 1);
  };
  const bool has_kernel = kind == Add || kind == Subtract || kind == Multiply || kind == Minimum ||
                          kind == Maximum || kind == PRelu || kind == SquaredDifference;
  return has_kernel && has_steps(site.x) && has_steps(other) && has_steps(site.y)
             ? BinaryMethod::FixedPoint
             : BinaryMethod::Reals;
}

void lower_on_integers(Machine& machine, const Site& site, const op::Binary& binary) {
  Context& context = machine.context;
  const View a = context.view(site.node.inputs[0]), b = context.view(site.node.inputs[1]);
  const View y = context.view(site.node.outputs[0]);
  const op::Unary clip{op::Unary::Kind::Clip, binary.clamp.lowest, binary.clamp.highest};
  if (is_wide(a.type) || is_wide(b.type) || is_wide(y.type)) {
    return map_wide(machine, y, {a, b}, [&](auto x) {
      return integer_unary(clip, integer_binary(binary.kind, x[0], x[1], 64));
    });
  }
  map_elements(machine, for_lanes(y), {for_lanes(a), for_lanes(b)}, [&](auto x) {
    const Value result =
        integer_unary(clip, integer_binary(binary.kind, x[0], x[1], bits_of(a.type)));
    // Logic and comparisons cannot leave the range of their type.
    return binary.kind >= BinaryKind::And ? result : wrapped(result, y.type);
  });
}

/// A constant with a scale for each channel, as floats.
View dequantised_constant(Context& context, const Tensor& tensor) {
  return context.constant(tensor.shape, ElementType::F32, [&] {
    const auto& [scales, zero_points, axis] = *tensor.quantisation;
    const std::int64_t step = dense_strides(tensor.shape)[axis];
    Array reals = Array::zeros(ElementType::F32, tensor.shape);
    for (std::int64_t i = 0; i < reals.size(); ++i) {
      const std::int64_t channel = i / step % tensor.shape[axis];
      reals.set(i, (tensor.constant.values().get(i) - zero_points[channel]) * scales[channel]);
    }
    return reals;
  });
}

}  // namespace

Needs needs(const Site& site, const op::Binary& binary) {
  if (method_of(site, binary.kind) != BinaryMethod::Reals) return {AluBlock::Basic};
  refuse_wide_integers(site);
  if (binary.kind == BinaryKind::Power) return {AluBlock::Float, AluBlock::Logarithm};
  return {AluBlock::Float};
}

void lower(Machine& machine, const Site& site, const op::Binary& binary) {
  const BinaryMethod method = method_of(site, binary.kind);
  if (method == BinaryMethod::Integers) return lower_on_integers(machine, site, binary);
  if (binary.kind == BinaryKind::Multiply && multiply_by_rows(machine, site, binary)) return;
  Context& context = machine.context;
  std::vector<View> inputs;
  for (const TensorId id : site.node.inputs) {
    const Tensor& input = site.graph[id];
    const bool per_channel =
        input.constant && input.quantisation && input.quantisation->scales.size() > 1;
    inputs.push_back(per_channel ? dequantised_constant(context, input) : stored_view(context, id));
  }
  map_elements(machine, stored_view(context, site.node.outputs[0]), inputs, [&](auto x) {
    const auto finished = [&](Value y) { return clamped(std::move(y), binary.clamp, site.y); };
    if (method == BinaryMethod::FixedPoint)
      return finished(fixed_point_binary(binary.kind, site, x[0], x[1]) + site.y.zero_point());
    const auto real = [&](int i) { return x[i].is_float() ? x[i] : to_real(x[i], site.input(i)); };
    const Value a = real(0);
    Value y = real_binary(binary.kind, a, real(1));
    return compares(binary.kind) ? y : to_stored(finished(std::move(y)), site.y);
  });
}

Needs needs(const Site&, const op::Select&) { return {AluBlock::Basic}; }

void lower(Machine& machine, const Site& site, const op::Select&) {
  std::vector<View> inputs;
  for (const TensorId id : site.node.inputs) inputs.push_back(stored_view(machine.context, id));
  const View y = stored_view(machine.context, site.node.outputs[0]);
  if (!is_wide(y.type))
    return map_elements(machine, y, inputs, [](auto x) { return select(0 < x[2], x[0], x[1]); });
  map_wide(machine, y, inputs, [](auto x) {
    const Value mask = 0 < x[2].low;
    return Wide{select(mask, x[0].low, x[1].low), select(mask, x[0].high, x[1].high)};
  });
}

}  // namespace takt::alu
