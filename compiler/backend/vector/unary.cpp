#include <numbers>

#include "compiler/backend/vector/arrange.h"
#include "compiler/backend/vector/fixed_point.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"

namespace takt::alu {
namespace {

using UnaryKind = op::Unary::Kind;

/// A function's steps in floats, and the block that they need besides AluBlock::Float.
struct RealUnary {
  std::function<Value(const Value&)> of;
  AluBlock block = AluBlock::Float;
};

RealUnary real_unary(const op::Unary& unary) {
  using enum op::Unary::Kind;
  using X = const Value&;
  constexpr AluBlock kExponential = AluBlock::Exponential;
  const float alpha = unary.alpha, beta = unary.beta;
  const auto plus_positive = [](X negative, X x) { return negative + max(x, 0.0F); };
  switch (unary.kind) {
    case Clip: return {[=](X x) { return clamped(x, {alpha, beta}, Tensor{}); }};
    case LeakyRelu:
      if (alpha > 0 && alpha <= 1) return {[=](X x) { return max(x, x * alpha); }};
      return {[=](X x) { return plus_positive(min(x, 0.0F) * alpha, x); }};
    case HardSigmoid: return {[=](X x) { return clamp(x * alpha + beta, 0.0F, 1.0F); }};
    case Elu:
      return {[=](X x) { return plus_positive(expm1(min(x, 0.0F)) * alpha, x); }, kExponential};
    case HardSwish: return {[](X x) { return x * clamp(x * (1.0F / 6) + 0.5F, 0.0F, 1.0F); }};
    case Sigmoid: return {sigmoid, kExponential};
    case Swish: return {[=](X x) { return x * sigmoid(alpha == 1 ? x : x * alpha); }, kExponential};
    case Tanh: return {tanh, kExponential};
    case Softplus: return {softplus, kExponential};
    case Softsign: return {[](X x) { return x * reciprocal(abs(x) + 1.0F); }};
    case Gelu:
      return {[](X x) { return x * (erf(x * (1 / std::numbers::sqrt2_v<float>)) * 0.5F + 0.5F); },
              kExponential};
    case GeluByTanh:  // (1 + tanh u) / 2 is the sigmoid of 2u
      return {[](X x) {
                constexpr auto kLinear = static_cast<float>(2 * kGeluSlope);
                constexpr auto kCubic = static_cast<float>(2 * kGeluSlope * kGeluCubic);
                return x * sigmoid(x * (x * x * kCubic + kLinear));
              },
              kExponential};
    case Erf: return {erf, kExponential};
    case Exp: return {exp, kExponential};
    case Log: return {log, AluBlock::Logarithm};
    case Sin:
    case Cos: return {[cosine = unary.kind == Cos](X x) { return sine(x, cosine); }};
    case Sqrt: return {sqrt};
    case Rsqrt: return {rsqrt};
    case Reciprocal: return {[](X x) { return divide(1.0F, x); }};
    case Abs: return {abs};
    case Negate: return {[](X x) { return x ^ INT32_MIN; }};
    case Sign:
      return {[](X x) {
        const Value size = Value(1.0F) & (0.0F < abs(x));
        return size - (Value(2.0F) & (x < 0.0F));
      }};
    case Floor: return {floor};
    case Ceil: return {ceil};
    case Round: break;
  }
  return {rounded};
}

/// The MAPs that `rectified` takes, or none for a function that it cannot compute.
int rectifier_steps(UnaryKind kind) {
  return kind == UnaryKind::Clip ? 7 : kind == UnaryKind::LeakyRelu ? 11 : 0;
}

/// TFLite's bytes, as the table gives them. The input may also be a layer's int32 sums.
Value rectified(const op::Unary& unary, const Site& site, const Value& stored) {
  const Value x = stored - site.x.zero_point();
  const auto times = [&](const Value& part, float factor) {
    return rescaled(part, byte_scale(coarsest_scale(site.x) * factor / site.y.scale()),
                    site.rounding(), centred_bits(site.x));
  };
  if (unary.kind == UnaryKind::Clip)
    return clamped(times(x, 1) + site.y.zero_point(), {unary.alpha, unary.beta}, site.y);
  const Value negative = times(min(x, 0), unary.alpha);
  return times(max(x, 0), 1) + negative + site.y.zero_point();
}

enum class UnaryMethod : std::uint8_t { Integers, Clamp, Rectifier, Table, Reals };

UnaryMethod method_of(const Site& site, UnaryKind kind) {
  if (site.x.is_plain_integer() && site.y.is_plain_integer() && maps_integers(kind))
    return UnaryMethod::Integers;
  if (site.x.quantisation && kind == UnaryKind::Clip && site.keeps_format())
    return UnaryMethod::Clamp;
  if (!site.x.quantisation || !site.y.quantisation || size_of(site.y.type) > 2)
    return UnaryMethod::Reals;
  const int steps = rectifier_steps(kind);
  if (!is_quantised_byte(site.x) || !is_quantised_byte(site.y))
    return steps > 0 ? UnaryMethod::Rectifier : UnaryMethod::Reals;
  // A table gives one result a cycle, however many lanes there are, and ONNX's very bytes.
  const bool lanes_win = steps < site.hardware.alu_lanes && site.rounding() != Rounding::Even;
  return steps > 0 && (lanes_win || !site.has(AluBlock::Tables)) ? UnaryMethod::Rectifier
                                                                 : UnaryMethod::Table;
}

}  // namespace

void map_by_table(Machine& machine, const Site& site,
                  const std::function<double(std::int32_t)>& entry) {
  const View x = stored_view(machine.context, site.node.inputs[0]);
  const View y = stored_view(machine.context, site.node.outputs[0]);
  const auto lowest = static_cast<std::int32_t>(info(x.type).lowest);
  const View entries = make_table(machine.context, y.type, 256, [&](std::int64_t i) {
    return entry(lowest + static_cast<std::int32_t>(i));
  });
  const Value table = machine.load(entries).slice(0, -lowest, 1);
  map_elements(machine, y, {x}, [&](auto in) { return look_up(table, 0, in[0]); });
}

Needs needs(const Site&, const op::Lookup&) { return {AluBlock::Tables}; }

void lower(Machine& machine, const Site& site, const op::Lookup& lookup) {
  map_by_table(machine, site, [&](std::int32_t stored) {
    return lookup.table.values().get(stored - info(site.x.type).lowest);
  });
}

Needs needs(const Site& site, const op::Unary& unary) {
  const UnaryMethod method = method_of(site, unary.kind);
  if (method != UnaryMethod::Reals)
    return {method == UnaryMethod::Table ? AluBlock::Tables : AluBlock::Basic};
  refuse_wide_integers(site);
  return {AluBlock::Float, real_unary(unary).block};
}

void lower(Machine& machine, const Site& site, const op::Unary& unary) {
  const UnaryMethod method = method_of(site, unary.kind);
  if (method == UnaryMethod::Table) {
    return map_by_table(machine, site, [&](std::int32_t stored) {
      return unary_table_entry(unary, site.x, site.y, stored, site.rounding());
    });
  }
  const View x = stored_view(machine.context, site.node.inputs[0]);
  const View y = stored_view(machine.context, site.node.outputs[0]);
  if (is_wide(x.type) || is_wide(y.type))
    return map_wide(machine, y, {x}, [&](auto in) { return integer_unary(unary, in[0]); });
  const RealUnary real = real_unary(unary);
  map_elements(machine, y, with_channel_factors(machine.context, site.node.inputs[0]),
               [&](auto in) {
                 if (method == UnaryMethod::Integers)
                   return wrapped(integer_unary(unary, in[0]), y.type);
                 if (method == UnaryMethod::Clamp)
                   return clamped(in[0], {unary.alpha, unary.beta}, site.y);
                 if (method == UnaryMethod::Rectifier)
                   return rectified(unary, site, in_coarsest_steps(in));
                 return to_stored(real.of(to_real(in[0], site.x)), site.y);
               });
}

}  // namespace takt::alu
