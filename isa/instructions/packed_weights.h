// Weights of 4 bits. For each channel, a step of `taps` weights is a column of bytes, one in each
// of Engine::packed_rows rows: the highest weight, a spacing in the low four bits, and then two
// codes in each byte, the earlier tap's in the low half. A weight is highest - code * spacing.
#pragma once

#include <span>

#include "isa/instructions/instruction.h"

namespace takt {

inline constexpr int kLargestWeightCode = 15, kLargestWeightSpacing = 15;

/// The rows of the weights scratchpad that a DOT or WINDOW reads for each group of channels.
std::int64_t weight_rows(const Engine& engine, const Dot& dot);

/// Writes one channel's column for a step, whose rows are `stride` apart and hold zeros. Returns
/// false unless its `weights` are among 16 evenly spaced values that a column can express.
bool pack_step(std::span<const std::int8_t> weights, std::uint8_t* column, std::int64_t stride);

/// Writes the weights of a packed DOT as bytes, a row for each element. Refuses one below -128,
/// which would spoil its neighbour's sum.
void unpack_weights(const Engine& engine, const Dot& dot, const std::uint8_t* packed,
                    std::uint8_t* to, std::int64_t row_bytes);

}  // namespace takt
