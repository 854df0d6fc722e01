// A DOT on bytes as one matrix product, for hosts with AVX-512 VNNI, which multiplies four pairs of
// bytes in each lane. Highway 1.0 has no such operation. The sums are those of `add_runs`.
#pragma once

#include <span>

#include "models/datapath/engine/kernels.h"
#include "support/array.h"

namespace takt {

struct Pixel {
  std::int64_t row, column;
};

struct ByteOperands {
  const std::uint8_t* input;    // where y and x are zero
  const std::uint8_t* weights;  // the first
  std::int32_t padding;         // what stands for an absent input, less the zero point
  std::span<const Pixel> pixels;
};

/// Adds all of the DOT's products to a tile's sums, or returns false if the host cannot. It may
/// read 64 bytes past an operand.
bool add_byte_products(const Dot& dot, const ByteOperands& operands,
                       const SumTile<std::int32_t>& tile, Bytes& workspace);

}  // namespace takt
