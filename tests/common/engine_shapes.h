// Small processors that each have one engine, for testing it alone.
#pragma once

#include <random>

#include "models/datapath/scratchpads.h"
#include "tests/common/random_dot.h"

namespace takt::test {

struct EngineShape {
  Unit unit;
  ElementType type;
  int threads, taps, accumulators, requantisers;
  bool sums = true;
  /// What the second generation of engines adds. A table comes with residuals, except for WINDOW.
  bool cascade = false, narrow = false, table = false, wide_memories = false;
  bool int4_weights = false;
};

/// Gives `config` an engine of that shape, with memories of odd sizes.
void add_engine(Config& config, const EngineShape& shape);

/// Random bytes in every scratchpad that LOAD fills, then the case's own.
void fill_scratchpads(const DotCase& dot_case, Scratchpads& scratchpads, std::mt19937& random);

}  // namespace takt::test
