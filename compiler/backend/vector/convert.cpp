#include <algorithm>
#include "compiler/backend/vector/copy.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

using Rule = op::Convert::Rule;

enum class Conversion : std::uint8_t { Integers, FixedPoint, Table, Floats };

Conversion conversion_of(const Site& site, Rule rule) {
  if (site.x.is_plain_integer() && site.y.is_plain_integer()) return Conversion::Integers;
  if (!site.x.quantisation || !site.y.quantisation || rule == Rule::TfliteConcat)
    return Conversion::Floats;
  if (rule == Rule::Tflite) return Conversion::FixedPoint;
  if (!is_quantised_byte(site.x) || !is_quantised_byte(site.y)) return Conversion::Floats;
  if (rule == Rule::TiesAway) return Conversion::FixedPoint;
  // The others are defined in floats, whose rounding decides the closest cases.
  if (site.has(AluBlock::Tables)) return Conversion::Table;
  return site.has(AluBlock::Float) ? Conversion::Floats : Conversion::FixedPoint;
}

/// From a layer's sums with a scale for each channel, to the largest of those scales.
bool joins_channels(const Site& site) {
  return site.x.type == ElementType::I32 && site.y.type == ElementType::I32 &&
         site.x.quantisation && site.y.quantisation == Quantisation{{coarsest_scale(site.x)}, {0}};
}

/// Such as a mask of ones and zeros, on a processor without floats.
bool scales_integers(const Site& site) {
  return site.x.is_plain_integer() && bits_of(site.x.type) >= 8 && is_quantised_byte(site.y) &&
         !site.has(AluBlock::Float);
}

void scale_integers(Machine& machine, const Site& site) {
  // Any larger integer saturates the result.
  const auto limit = static_cast<std::int32_t>(std::min(256.0 * site.y.scale() + 1, 0x1p29));
  const View x = machine.context.view(site.node.inputs[0]);
  const View y = machine.context.view(site.node.outputs[0]);
  for_each_tile(machine, Space::simplified({y, for_lanes(x)}), [&](const Tile& tile) {
    Value value = is_wide(x.type) ? Value() : tile.load(1);
    if (is_wide(x.type)) {
      const Wide wide = load_wide(machine, tile.part(1));
      const Value fits = is_zero((wide.low >> 31) ^ wide.high);
      value = select(fits, wide.low, (wide.high >> 31) ^ INT32_MAX);
    }
    value = rescaled(clamp(value, -limit, limit), byte_scale(1.0 / site.y.scale()), Rounding::Even,
                     bits_for(limit));
    tile.store(value + site.y.zero_point(), 0);
  });
}

/// The same steps as uint8 and as int8.
bool flips_sign_bits(const Site& site) {
  const auto from_lowest = [](const Tensor& t) { return t.zero_point() - info(t.type).lowest; };
  return is_quantised_byte(site.x) && is_quantised_byte(site.y) && site.x.type != site.y.type &&
         site.x.scale() == site.y.scale() && from_lowest(site.x) == from_lowest(site.y);
}

/// A tie's last bit is clear, so moving to the neighbour in that bit moves only ties across.
Value nearest_integer(const Value& x, Rule rule) {
  if (rule == Rule::TiesToEven) return to_integer(x);
  if (rule != Rule::TiesUpward) return to_integer(x | 1);
  return to_integer(as_float(as_bits(x) + (as_bits(x) >> 31)) | 1);
}

/// Rounds x / scale as a float division would have it, which a product with 1 / scale does not
/// near ties.
Value quantised(const Value& real, const Tensor& y, Rule rule) {
  const float scale = y.scale();
  if (size_of(y.type) > 1) {
    const Value steps = divide(real, scale);
    if (size_of(y.type) > 2) return to_integer(steps);  // its last bit may be worth many steps
    return nearest_integer(clamp(steps, -0x1p20F, 0x1p20F), rule) + y.zero_point();
  }
  // In fewer steps: the remainder from the nearest half is exact, with the scale in two parts.
  constexpr float kRoundsToHalves = 0x1.8p22F;
  const float limit = 0x1p20F * scale;
  const auto high = std::bit_cast<float>(std::bit_cast<std::int32_t>(scale) & ~0xfff);
  Value x = clamp(real, -limit, limit);
  const Value half = x * (1 / scale) + kRoundsToHalves - kRoundsToHalves;
  for (const float part : {high, scale - high}) x = x - half * part;
  return nearest_integer(x * (1 / scale) + half, rule) + y.zero_point();
}

Value from_real(const Value& real, const Tensor& to, Rule rule) {
  return to.quantisation ? quantised(real, to, rule) : to_stored(real, to);
}

Value converted(const Value& x, const Site& site, Rule rule) {
  const Tensor &from = site.x, &to = site.y;
  const Conversion conversion = conversion_of(site, rule);
  if (conversion == Conversion::Integers) return wrapped(x, to.type);
  if (conversion == Conversion::FixedPoint) {
    const double factor = double{from.scale()} / to.scale();
    const Rounding own = rule == Rule::TiesToEven   ? Rounding::Even
                         : rule == Rule::TiesUpward ? Rounding::Single
                                                    : site.hardware.config.rounding;
    return rescaled(x - from.zero_point(),
                    size_of(to.type) > 1 ? scale_from(factor) : byte_scale(factor), own,
                    centred_bits(from)) +
           to.zero_point();
  }
  if (rule == Rule::TfliteConcat) {
    // That kernel works on uint8, in floats.
    const std::int32_t to_unsigned = from.type == ElementType::I8 ? 128 : 0;
    const float factor = from.scale() * (1 / to.scale());
    const float bias = static_cast<float>(-from.zero_point() - to_unsigned) * factor;
    return nearest_integer(to_float(x + to_unsigned) * factor + bias, rule) + to.zero_point();
  }
  return from_real(to_real(x, from), to, rule);
}

void convert_wide(Machine& machine, const Site& site, Rule rule) {
  const View y = machine.context.view(site.node.outputs[0]);
  const View x = machine.context.view(site.node.inputs[0]);
  if (site.y.is_plain_integer()) {
    return map_wide(machine, y, {x}, [&](auto in) {
      return site.x.is_plain_integer() ? in[0] : float_to_wide(to_real(in[0].low, site.x));
    });
  }
  for_each_tile(machine, Space::simplified({for_lanes(y), x}), [&](const Tile& tile) {
    tile.store(from_real(wide_to_float(load_wide(machine, tile.part(1))), site.y, rule), 0);
  });
}

}  // namespace

Needs needs(const Site& site, const op::Convert& convert) {
  if (joins_channels(site) || scales_integers(site)) return {AluBlock::Basic};
  for (const Tensor* tensor : {&site.x, &site.y}) {
    if (tensor->type == ElementType::F64)
      refuse("the processor has no fp64; export the model in fp32");
    if (bits_of(tensor->type) < 8 || (tensor->quantisation && is_wide(tensor->type))) {
      refuse("'{}' is {}, which the processor does not convert; use 8, 16 or 32 bits for it",
             tensor->name, info(tensor->type).name);
    }
    if (tensor->quantisation && tensor->quantisation->scales.size() > 1) {
      refuse("'{}' has a scale for each channel; quantise activations per tensor", tensor->name);
    }
  }
  const bool in_floats =
      !flips_sign_bits(site) && conversion_of(site, convert.rule) == Conversion::Floats;
  return {in_floats ? AluBlock::Float : AluBlock::Basic};
}

void lower(Machine& machine, const Site& site, const op::Convert& convert) {
  if (scales_integers(site)) return scale_integers(machine, site);
  if (is_wide(site.x.type) || is_wide(site.y.type))
    return convert_wide(machine, site, convert.rule);
  const View x = stored_view(machine.context, site.node.inputs[0]);
  const View y = stored_view(machine.context, site.node.outputs[0]);
  if (joins_channels(site))
    return map_elements(machine, y, with_channel_factors(machine.context, site.node.inputs[0]),
                        in_coarsest_steps);
  if (flips_sign_bits(site)) {
    return map_bytes(machine, y, x, [](const Value& bytes) {
      return bytes ^
             (static_cast<std::int32_t>(0x80808080U) >> (32 - 8 * size_of(bytes.view.type)));
    });
  }
  if (conversion_of(site, convert.rule) != Conversion::Table)
    return map_elements(machine, y, {x},
                        [&](auto in) { return converted(in[0], site, convert.rule); });
  map_by_table(machine, site, [&](std::int32_t stored) {
    const double steps =
        static_cast<float>(stored - site.x.zero_point()) * site.x.scale() / site.y.scale();
    return (convert.rule == Rule::TiesToEven ? std::nearbyint(steps) : std::floor(steps + 0.5)) +
           site.y.zero_point();
  });
}

}  // namespace takt::alu
