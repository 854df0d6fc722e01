// From sums to results: bias, requantisation and the clamp.
#pragma once

#include "models/datapath/engine/kernels.h"

namespace takt {

struct Results {
  const std::uint8_t* parameters;  // the first channel's record
  std::uint8_t* const* pixels;     // where each pixel's first channel goes
  std::int32_t largest_shift;      // that a record of 8-bit operands may have
};

/// Each may overwrite the tile's sums.
void drain_tile(const Dot& dot, const SumTile<float>& tile, const Results& results);
void drain_tile(const Dot& dot, const SumTile<std::int32_t>& tile, const Results& results);
void drain_tile(const Dot& dot, const SumTile<std::int64_t>& tile, const Results& results);

}  // namespace takt
