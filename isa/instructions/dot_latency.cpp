// The cycles of hardware/rtl/processor/engine/takt_engine.sv. docs/engine.md explains them.
#include <algorithm>

#include "isa/instructions/latency.h"

namespace takt {
namespace {

/// From reading a sum until it can be read again.
Cycle accumulate_cycles(const Engine& engine) {
  return (is_float(engine.format.input) ? kFloatAddCycles : 1) + 2;
}

/// From a step's operands to the sum of its products.
Cycle array_cycles(const Engine& engine) {
  const auto levels = [](std::int64_t terms) { return bits_for(terms - 1); };
  if (is_float(engine.format.input))
    return kFloatMultiplyCycles + levels(engine.taps) * kFloatAddCycles;
  if (engine.per_lane) return 1;
  // A chain has two registers before its first sum, and the halves are parted after the tree.
  if (engine.chain_length > 0) {
    const int unpacking = engine.packed_rows > 0 ? 1 : 0;
    return unpacking + 2 + engine.chain_length +
           levels(ceil_div(engine.taps, engine.chain_length)) + 1;
  }
  return engine.wide ? 4 + levels(ceil_div(engine.taps, 4)) : 2 + levels(ceil_div(engine.taps, 2));
}

/// From a clamped result to the register in which a drain with a table ends.
Cycle lookup_cycles(const Engine& engine, const Dot& dot) {
  if (!engine.has_table) return 0;
  return 1 + (dot.lookup != code(Lookup::None) ? kTableCycles : 0) +
         (dot.lookup == code(Lookup::Residual) ? kResidualCycles : 0);
}

/// From reading a finished sum to its clamped result.
Cycle result_cycles(const Engine& engine, const Dot& dot) {
  if (engine.narrow) return 2 + kNarrowResultCycles;
  const bool floats = is_float(engine.format.input);
  const Cycle scale = floats ? kFloatAddCycles : 1 + kRequantiseCycles;
  return 2 + (dot.reduction == code(Reduction::Maximum) ? 0 : scale) + (floats ? 1 : 2);
}

/// Each block accumulates while the one before it drains, and the slower of the two sets the pace.
/// The first block waits likewise, for `draining` cycles.
Cycle block_cycles(const Engine& engine, const Dot& dot, Cycle draining) {
  // A 16-bit operand takes two lanes and two taps.
  const Cycle width = engine.wide && dot.input_type >= code(ElementType::I16) ? 2 : 1;
  const bool bare = !is_float(engine.format.input) && dot.output_type == code(ElementType::I32);
  const Cycle passes = bare ? size_of(ElementType::I32) / width : 1;
  const Cycle steps =
      Cycle{dot.kernel_rows} * dot.runs * ceil_div(dot.run_length * width, engine.taps);
  const Cycle pixels = Cycle{dot.rows} * dot.columns;
  const Cycle blocks = ceil_div(pixels, dot.block_pixels);
  const Cycle all_lanes = dot.channels * width;
  const Cycle block_lanes = Cycle{dot.block_groups} * engine.threads;

  const Cycle matrix_rows = dot.packed != 0 ? engine.packed_rows : engine.taps;

  Cycle total = 0;
  for (Cycle done = 0; done < all_lanes; done += block_lanes) {
    const Cycle lanes = std::min(block_lanes, all_lanes - done);
    const Cycle slices = lanes / engine.threads * ceil_div(engine.threads, engine.requantisers) +
                         ceil_div(lanes % engine.threads, engine.requantisers);
    const auto run_blocks = [&](Cycle count, Cycle block_pixels) {
      if (count == 0) return;
      // The next resident matrix fills a row a cycle, and a sum must be back before its next step.
      const Cycle step = ceil_div(lanes, engine.threads) * std::max(block_pixels, matrix_rows);
      const Cycle compute = steps * std::max(step, accumulate_cycles(engine));
      const Cycle drain = dot.hold != 0 ? 0 : block_pixels * slices * passes;
      total += std::max(compute, draining) + (count - 1) * std::max(compute, drain);
      draining = drain;
    };
    run_blocks(blocks - 1, dot.block_pixels);
    run_blocks(1, pixels - (blocks - 1) * dot.block_pixels);
  }
  return total + draining;
}

}  // namespace

Cycle dot_latency(const Engine& engine, const Dot& dot) {
  const Cycle to_last_sum =
      engine.taps + engine.read_cycles + array_cycles(engine) + accumulate_cycles(engine);
  // A table is read an entry a cycle, beside the array's work and before the drain's first record.
  const Cycle table = dot.load_table != 0 ? table_entries(dot.lookup) + 1 - to_last_sum : 0;
  return block_cycles(engine, dot, table) + to_last_sum +
         (dot.hold != 0 ? 0 : result_cycles(engine, dot) + lookup_cycles(engine, dot));
}

}  // namespace takt
