#include <algorithm>
#include <cmath>
#include <functional>

#include <utility>
#include "compiler/backend/vector/arrange.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

bool normalises_responses_as_bytes(const Site& site) {
  return is_quantised_byte(site.x) && is_quantised_byte(site.y);
}

/// Calls `finish` with each element of `prepare`'s result and the sum of the squares in its window,
/// and stores what that gives.
void for_each_response(Machine& machine, const Site& site, const op::Lrn& lrn,
                       const std::function<Value(const Value& stored)>& prepare,
                       const std::function<Value(const Value& x, Value sum)>& finish) {
  constexpr int kChannels = 3;
  const AxisOrder order = channels_last(lrn.layout);
  const View x = stored_view(machine.context, site.node.inputs[0]).transposed(order);
  const View y = stored_view(machine.context, site.node.outputs[0]).transposed(order);
  const std::int64_t before = std::min(lrn.before, x.shape[kChannels] - 1);
  const std::int64_t after = std::min(lrn.after, x.shape[kChannels] - 1);
  const Value zero = is_float(x.type) ? Value(0.0F) : Value(site.x.zero_point());
  for_each_tile(machine, Space({y}), [&](const Tile& tile) {
    Shape start = tile.start, counts = tile.counts;
    start[kChannels] -= before;
    counts[kChannels] += before + after;
    const auto shifted = [&](const Value& wide, std::int64_t by) {
      return wide.slice(kChannels, by, tile.counts[kChannels]);
    };
    const Value wide = prepare(load_padded(machine, x, start, counts, zero));
    Value sum;
    {
      const Value squares = wide * wide;
      sum = shifted(squares, 0);
      for (std::int64_t i = 1; i <= before + after; ++i) sum = sum + shifted(squares, i);
    }
    tile.store(finish(shifted(wide, before), std::move(sum)), 0);
  });
}

void lrn_in_floats(Machine& machine, const Site& site, const op::Lrn& lrn) {
  // The scales are folded into the constants, so the lanes count in stored steps.
  const double step = site.x.scale();
  const bool bytes = normalises_responses_as_bytes(site);
  const auto prepare = [&](const Value& stored) {
    return bytes ? to_float(stored - site.x.zero_point()) : held(to_real(stored, site.x));
  };
  for_each_response(machine, site, lrn, prepare, [&](const Value& x, Value sum) {
    sum = sum * static_cast<float>(bytes ? lrn.alpha * step * step : lrn.alpha);
    sum = sum + lrn.bias;
    sum = fixed_power(std::move(sum), -lrn.beta, bytes ? step / site.y.scale() : 1,
                      bytes && std::abs(lrn.beta) <= 1);
    sum = sum * x;
    if (bytes) sum = sum + static_cast<float>(site.y.zero_point());
    return bytes ? to_integer(sum) : to_stored(sum, site.y);
  });
}

/// Of one more than the largest sum of squares.
int response_bits(const op::Lrn& lrn) { return bits_for(lrn.before + lrn.after + 1) + 16; }

/// The factor of an element depends on the integer sum of squares alone. A table holds it at 16
/// places in each octave of that sum plus one, and a line between them is within 0.1% of it.
void lrn_by_table(Machine& machine, const Site& site, const op::Lrn& lrn) {
  constexpr int kPlaceBits = 4, kPlaces = 1 << kPlaceBits, kFractionBits = 14;
  constexpr double kSaturates = 511;
  const double step = site.x.scale();
  const auto factor = [&](std::int64_t i) {
    const double sum =
        std::ldexp(kPlaces + i % kPlaces, static_cast<int>(i / kPlaces) - kPlaceBits) - 1;
    const double gain = std::pow(lrn.bias + lrn.alpha * step * step * sum, -lrn.beta);
    return std::ldexp(std::fmin(gain * step / site.y.scale(), kSaturates), kFractionBits);
  };
  const Value table = machine.load(
      make_table(machine.context, ElementType::I32, response_bits(lrn) * kPlaces + 1, factor));
  const auto centred = [&](const Value& stored) { return stored - site.x.zero_point(); };
  for_each_response(machine, site, lrn, centred, [&](const Value& x, Value sum) {
    sum = sum + 1;
    Value index = apply(MapOperation::LeadingZeros, sum, 0, ElementType::I32);
    sum = sum << index;
    index = index * kPlaces;
    // The leading one is the sign now, so the places count up from -kPlaces.
    index = (sum >> (31 - kPlaceBits)) - index;
    index = index + 32 * kPlaces;
    const Value below = look_up(table, 0, index);
    Value y = look_up(table.slice(0, 1, 1), 0, std::exchange(index, {}));
    y = y - below;
    sum = (sum << kPlaceBits) & INT32_MAX;
    y = multiply_high(y, std::exchange(sum, {})) + below;
    return rounding_shift(y * x, kFractionBits) + site.y.zero_point();
  });
}

bool takes_table(const Site& site, const op::Lrn& lrn) {
  return normalises_responses_as_bytes(site) && !site.has(AluBlock::Logarithm) &&
         site.has(AluBlock::Normaliser) && response_bits(lrn) < 31;
}

}  // namespace

Needs needs(const Site& site, const op::Lrn& lrn) {
  if (takes_table(site, lrn)) return {AluBlock::Normaliser, AluBlock::Tables};
  return {AluBlock::Float, AluBlock::Logarithm};
}

void lower(Machine& machine, const Site& site, const op::Lrn& lrn) {
  (takes_table(site, lrn) ? lrn_by_table : lrn_in_floats)(machine, site, lrn);
}

}  // namespace takt::alu
