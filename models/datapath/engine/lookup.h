// The end of a drain with a table. Both functions replace clamped results where they lie.
#pragma once

#include <array>
#include <span>

#include "isa/instructions/instruction.h"

namespace takt {

using DrainTable = std::array<TableEntry, kTableEntries>;

inline void look_up(const DrainTable& table, std::span<std::uint8_t> results) {
  for (std::uint8_t& result : results) {
    result = static_cast<std::uint8_t>(table[result % kByteTableEntries].first >>
                                       (8 * (result / kByteTableEntries)));
  }
}

inline void add_residuals(const Dot& dot, const DrainTable& table, const std::uint8_t* residuals,
                          std::span<std::uint8_t> results) {
  constexpr std::int64_t kHalf = std::int64_t{1} << (kTableFractionBits - 1);
  for (std::uint8_t& result : results) {
    const std::int64_t sum = std::int64_t{table[result].first} + table[*residuals++].second;
    const bool tie_goes_down =
        dot.rounding == code(Rounding::Even) ? (sum >> kTableFractionBits) % 2 == 0 : sum < 0;
    const std::int64_t rounded = (sum + kHalf - (tie_goes_down ? 1 : 0)) >> kTableFractionBits;
    result = static_cast<std::uint8_t>(
        std::clamp<std::int64_t>(rounded + dot.sum_zero, dot.sum_lowest, dot.sum_highest));
  }
}

}  // namespace takt
