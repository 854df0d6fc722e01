#include <algorithm>

#include "explorer/resources/terms.h"
#include "isa/instructions/instruction.h"
#include "isa/instructions/latency.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr int kSumBits = 32;
/// An integer without its zero point.
constexpr int kOperandBits = 9;
/// Two threads' weights, which share a multiplier.
constexpr int kPackedBits = 27;
/// For each of two taps and two threads, a minuend of eight bits and a subtrahend of six.
constexpr int kUnpackedWeightBits = 2 * 2 * (8 + 6);
/// One thread's sum of a chain of products.
constexpr int kChainSumBits = 19;
/// Other families' bodies of takt_multiply_chain and takt_word_product, which no fit on UltraScale+
/// sees. These are their adders and registers, as if the DSPs took in none.
constexpr Area kPortableProduct{.lut = 48 + 18, .ff = 2 * kPackedBits + 8 + 35 + 48};
constexpr Area kPortableWordProduct{.lut = 150, .ff = 290};
/// The slices that takt_word_product instantiates.
constexpr double kWordProductSlices = 3;

/// Of a tree that pairs its words level by level, and delays an odd one out.
std::int64_t inner_nodes(std::int64_t leaves) {
  return leaves == 1 ? 0 : ceil_div(leaves, 2) + inner_nodes(ceil_div(leaves, 2));
}

void add_matrix(ResourceTally& tally, const Engine& engine, std::int64_t row_bits) {
  // The resident rows, and all but the last of the next.
  tally.flip_flops("takt_resident_matrix.bits", row_bits * (2 * engine.taps - 1));
}

void add_byte_array(ResourceTally& tally, const Engine& engine) {
  const std::int64_t pairs = ceil_div(engine.threads, 2);
  const std::int64_t trees = engine.wide ? 2 * pairs : pairs;
  const std::int64_t rows = engine.wide ? engine.taps / 2 : engine.taps, leaves = ceil_div(rows, 2);
  tally.products("takt_byte_array", pairs * engine.taps, {kPackedBits, kOperandBits});
  tally.luts("takt_byte_array.pairs", pairs);
  tally.flip_flops("takt_byte_array.products", pairs * engine.taps);
  tally.luts("takt_byte_array.packed_adders", trees * (rows / 2));
  tally.luts("takt_byte_array.parted_adders", trees * (leaves - 1));
  tally.flip_flops("takt_byte_array.nodes", trees * (leaves + inner_nodes(leaves)));
  if (engine.wide) tally.logic("takt_byte_array.wide_pairs", pairs);
  add_matrix(tally, engine, pairs * 32);
}

void add_cascade_array(ResourceTally& tally, const Engine& engine) {
  const std::int64_t pairs = ceil_div(engine.threads, 2);
  const std::int64_t chains = ceil_div(engine.taps, engine.chain_length);
  tally.logic("takt_cascade_array.taps", engine.taps);
  const bool unpacks = engine.packed_rows > 0;
  tally.luts("takt_thread_pair.pairs", pairs);
  tally.luts("takt_thread_pair.adders", pairs * (chains - 1));
  tally.flip_flops("takt_thread_pair.register_bits",
                   pairs * ((unpacks ? kUnpackedWeightBits : kPackedBits) +
                            2 * kChainSumBits * (inner_nodes(chains) + 1)));
  if (unpacks) {
    tally.logic("takt_weight_unpacker.threads", 2 * pairs);
    tally.logic("takt_cascade_array.unpacking_taps", engine.taps);
  }
  tally.products("takt_multiply_chain", pairs * engine.taps, {kPackedBits, 8});
  if (!tally.family.has_dsp48e2)
    tally.count("takt_multiply_chain", kPortableProduct, pairs * engine.taps);
}

void add_tree_array(ResourceTally& tally, const Engine& engine, bool sums) {
  const std::int64_t threads = engine.threads;
  const bool fp32 = is_float(engine.format.input);
  const std::int64_t operands = (engine.per_lane ? threads : engine.taps) + (sums ? threads : 0);
  tally.logic(fp32 ? "takt_engine_operands.floats" : "takt_engine_operands.bytes", operands);
  if (!sums) {
    // A delay in place of the multipliers.
    tally.flip_flops("takt_tree_array.waiting_bits",
                     threads * 32 * (fp32 ? kFloatMultiplyCycles : 1));
  } else if (fp32) {
    std::int64_t odd_levels = 0;
    for (std::int64_t rows = engine.taps; rows > 1; rows = ceil_div(rows, 2))
      odd_levels += rows % 2;
    tally.luts("takt_float_array.waiting_words", threads * odd_levels);
    add_float_multipliers(tally, threads * engine.taps);
    add_float_adders(tally, threads * (engine.taps - 1));
    add_matrix(tally, engine, threads * 32);
  } else if (engine.per_lane) {
    const std::int64_t lent = tally.hardware.row_lanes;
    tally.products("takt_byte_lanes", threads - lent, {kOperandBits, kOperandBits});
    tally.products("takt_byte_lanes", lent, {kOperandBits, kRowFactorBits});
    tally.flip_flops("takt_byte_lanes.lanes", threads);
  } else {
    add_byte_array(tally, engine);
  }
}

void add_accumulators(ResourceTally& tally, const Engine& engine, bool sums) {
  const bool fp32 = is_float(engine.format.input);
  const std::int64_t threads = engine.threads, bits = fp32 || sums ? kSumBits : kOperandBits;
  const std::int64_t lanes = engine.requantisers, slices = ceil_div(threads, lanes);
  tally.rams("takt_accumulators", 2, {std::max(engine.accumulators, 2), threads * bits});
  tally.logic("takt_accumulators.index_bits", index_bits(std::max(engine.accumulators, 2)));
  tally.luts("takt_accumulators.drain_choices", lanes * bits * choice_luts(2 * slices));
  tally.flip_flops("takt_accumulators.drained_bits", lanes * bits);
  if (!fp32 && !sums) return tally.logic("takt_accumulators.only_maxima", threads);
  if (!fp32) {
    tally.logic("takt_integer_sum.threads", threads);
    return tally.luts("takt_integer_sum.maxima", engine.per_lane ? threads : 0);
  }
  // The choice of the old sum.
  tally.count("takt_accumulators", {.lut = kSumBits}, threads);
  add_float_adders(tally, threads);
  if (!engine.per_lane) return;
  tally.logic("takt_accumulators.float_maxima", threads);
  add_float_clamps(tally, threads);
}

void add_narrow_results(ResourceTally& tally, const Engine& engine) {
  const std::int64_t lanes = engine.requantisers;
  tally.logic("takt_narrow_result.lanes", lanes);
  if (engine.per_lane) tally.luts("takt_narrow_result.maxima", lanes);
  if (tally.family.has_dsp48e2) {
    tally.count("takt_word_product", {.dsp = kWordProductSlices}, lanes);
    return tally.logic("takt_word_product.cascaded", lanes);
  }
  tally.products("takt_word_product", lanes, {32, 17});
  tally.products("takt_word_product", lanes, {32, 16});
  tally.count("takt_word_product", kPortableWordProduct, lanes);
}

void add_results(ResourceTally& tally, const Engine& engine, bool sums) {
  const std::int64_t lanes = engine.requantisers;
  if (is_float(engine.format.input)) {
    tally.luts("takt_float_results.lanes", lanes);
    add_float_adders(tally, lanes);
    return add_float_clamps(tally, lanes);
  }
  if (engine.narrow) return add_narrow_results(tally, engine);
  tally.logic("takt_integer_clamp.lanes", lanes);
  if (sums) {
    tally.logic("takt_integer_results.lanes", lanes);
    add_requantisers(tally, lanes, kSumBits);
  }
  if (!engine.wide) return;
  tally.logic("takt_wide_scale.lanes", lanes / 2);
  tally.logic("takt_integer_clamp.wide_lanes", lanes / 2);
}

void add_lookup(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t lanes = engine.requantisers;
  tally.logic("takt_lookup.instances", 1);
  tally.logic("takt_lookup.lanes", lanes);
  tally.luts("takt_lookup.record_choices", choice_luts(lanes) * (engine.has_residual ? 64 : 32));
  if (engine.has_residual) {
    tally.rams("takt_lookup_lane", 2 * lanes, {kTableEntries, 32});
    tally.logic("takt_lookup_lane.residual", lanes);
    add_memory(tally, memory_of(unit, Role::Residual), hardware.bus_bytes, lanes);
  } else {
    tally.rams("takt_lookup_lane", lanes, {kByteTableEntries, 32});
    tally.logic("takt_lookup_lane.plain", lanes);
  }
}

}  // namespace

void add_engine(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const bool sums = !engine.per_lane || hardware.config.vector.sums;
  // The walkers of the array and of the drain.
  tally.logic("takt_engine.instances", 1);
  tally.logic("takt_engine.address_bits", hardware.address_bits);
  tally.logic("takt_engine.count_bits", hardware.count_bits);
  tally.logic("takt_engine.taps", engine.taps);
  tally.logic("takt_engine.size_bits", bits_for(engine.threads) + bits_for(engine.taps) +
                                           bits_for(engine.accumulators) +
                                           bits_for(engine.requantisers));
  if (engine.chain_length > 0) {
    add_cascade_array(tally, engine);
  } else {
    add_tree_array(tally, engine, sums);
  }
  add_accumulators(tally, engine, sums);
  add_parameters(tally, unit);
  add_results(tally, engine, sums);
  if (engine.has_table) add_lookup(tally, unit);
}

}  // namespace takt
