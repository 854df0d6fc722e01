#include "compiler/backend/engine/numerics.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/backend/vector/rows.h"
#include "compiler/graph/traits.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

using ReduceKind = op::Reduce::Kind;

bool reduces_integers(const Site& site, const op::Reduce& reduce) {
  if (is_float(site.x.type)) return false;
  if (gives_indices(reduce) || (site.x.quantisation && site.y.quantisation &&
                                size_of(site.x.type) <= 2 && size_of(site.y.type) <= 2))
    return true;
  return !site.x.quantisation && site.y.is_plain_integer();
}

/// Where the best element is. Each candidate bids its rank among ties, and the `beaten` bid -1.
Value index_of_best(const Tile& tile, const op::Reduce& reduce,
                    const std::function<Value(const Tile&)>& beaten) {
  const auto axis =
      static_cast<int>(std::ranges::find(tile.space.reduced, true) - tile.space.reduced.begin());
  const auto last = static_cast<std::int32_t>(tile.counts[axis] - 1);
  const auto ranked = [&](const Value& index) { return reduce.last_wins ? index : last - index; };
  return ranked(tile.reduce(max, [&](const Tile& chunk) {
    const Value mask = beaten(chunk);
    return mask | ranked(chunk.indices(axis));
  }));
}

/// The low words are summed a byte at a time, so that no carry is lost.
constexpr std::int64_t kMostWideTerms = 1 << 23;

bool reduces_wide(const Site& site, const op::Reduce& reduce) {
  return site.x.is_plain_integer() && site.y.is_plain_integer() &&
         (is_wide(site.x.type) || is_wide(site.y.type) || reduce.kind == ReduceKind::Mean);
}

Wide wide_reduction(const Tile& tile, const op::Reduce& reduce, std::int64_t count) {
  using enum op::Reduce::Kind;
  const auto input = [&](const Tile& chunk) { return load_wide(tile.machine, chunk.part(0)); };
  if (reduce.kind == Sum || reduce.kind == Mean) {
    const Value high = tile.reduce(operator+, [&](const Tile& chunk) { return input(chunk).high; });
    Wide sum{high & 0, high};
    for (int shift = 0; shift < 32; shift += 8) {
      const Value part = tile.reduce(operator+, [&](const Tile& chunk) {
        return (input(chunk).low >> shift) & UINT8_MAX;
      });
      sum = sum + Wide{part << shift, part >> std::min(32 - shift, 31)};
    }
    if (reduce.kind == Sum) return sum;
    const Value zero = sum.low & 0;
    return integer_binary(op::Binary::Kind::Divide, sum,
                          {zero + static_cast<std::int32_t>(count), zero}, 64);
  }
  const bool largest = reduce.kind == Maximum || reduce.kind == ArgMax;
  const Tile::Combine combine = largest ? max : min;
  const Value high = tile.reduce(combine, [&](const Tile& chunk) { return input(chunk).high; });
  const Value low = unsigned_key(tile.reduce(combine, [&](const Tile& chunk) {
    const Wide x = input(chunk);
    const Value leads = is_zero(x.high ^ high);
    return select(leads, unsigned_key(x.low), largest ? INT32_MIN : INT32_MAX);
  }));
  if (!gives_indices(reduce)) return {low, high};
  const Value index = index_of_best(tile, reduce, [&](const Tile& chunk) {
    const Wide x = input(chunk);
    const Value difference = x.low ^ low;
    return is_zero(difference | (x.high ^ high)) ^ -1;
  });
  return {index, 0};
}

}  // namespace

Needs needs(const Site& site, const op::Reduce& reduce) {
  if (element_count(site.x.shape) == 0 && element_count(site.y.shape) > 0)
    refuse("it reduces an empty tensor");
  if (reduces_wide(site, reduce) && !gives_indices(reduce) &&
      element_count(site.x.shape) > kMostWideTerms * element_count(site.y.shape)) {
    refuse("it reduces more than {} integers at once; cast them to floats in the model",
           kMostWideTerms);
  }
  if (!reduces_wide(site, reduce)) refuse_wide_integers(site);
  return {reduces_integers(site, reduce) ? AluBlock::Basic : AluBlock::Float};
}

void lower(Machine& machine, const Site& site, const op::Reduce& reduce) {
  using enum op::Reduce::Kind;
  const bool integers = reduces_integers(site, reduce),
             sums = reduce.kind == Mean || reduce.kind == Sum;
  const Tile::Combine combine =
      sums ? operator+ : reduce.kind == Maximum || reduce.kind == ArgMax ? max : min;
  const std::int64_t count = element_count(site.x.shape) / element_count(site.y.shape);
  const std::vector views{stored_view(machine.context, site.node.inputs[0]),
                          stored_view(machine.context, site.node.outputs[0])};
  const bool suits_rows = integers && is_quantised_byte(site.x) && (sums || reduce.kind == Maximum);
  const auto rows = suits_rows ? as_rows(site.hardware, views, reduce.axes) : std::nullopt;
  const RowPass fold = folding(RowTerm::Affine, sums ? RowResult::Sum : RowResult::Maximum, 0);
  for_each_tile(
      machine, rows ? *rows : Space::simplified(views, reduce.axes), [&](const Tile& tile) {
        if (reduces_wide(site, reduce))
          return store_wide(machine, wide_reduction(tile, reduce, count), tile.part(1));
        const Value whole = rows ? tile.load_rows(0) : tile.load(0);
        const auto input = [&](const Tile& chunk) {
          const Value x = tile.is_one_chunk() ? whole : chunk.load(0);
          return integers ? x : to_real(x, site.x);
        };
        Value y = rows ? machine.fold_rows({fold, whole}) : tile.reduce(combine, input);
        if (gives_indices(reduce)) {
          y = index_of_best(tile, reduce, [&](const Tile& chunk) {
            return reduce.kind == ArgMax ? input(chunk) < y : y < input(chunk);
          });
        } else if (!integers) {
          y = to_stored(reduce.kind == Mean ? divide(y, static_cast<float>(count)) : y, site.y);
        } else if (site.x.quantisation) {
          const Scale scale = byte_scale(double{site.x.scale()} / site.y.scale());
          const int bits = std::min(centred_bits(site.x) + bits_for(sums ? count - 1 : 0), 31);
          y = y - static_cast<std::int32_t>(site.x.zero_point() * (sums ? count : 1));
          y = rescaled(y, reduce.kind == Mean ? scale_of_mean(scale, count) : scale,
                       site.rounding(), bits) +
              site.y.zero_point();
        } else if (sums) {
          y = wrapped(y, site.y.type);
        }
        tile.store(std::move(y), 1);
      });
}

}  // namespace takt::alu
