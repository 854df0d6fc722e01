// The depths of the RTL's pipelined cells.
#pragma once

namespace takt {

inline constexpr int kFloatAddCycles = 4;
inline constexpr int kFloatMultiplyCycles = 3;
inline constexpr int kFloatClampCycles = 1;
inline constexpr int kRequantiseCycles = 4;
/// A narrow drain's, from a sum to its clamped byte.
inline constexpr int kNarrowResultCycles = 9;
/// The drain's table, and the addition of a residual after it.
inline constexpr int kTableCycles = 2, kResidualCycles = 3;
/// ROW's lanes, from the scratchpads' bytes to the terms.
inline constexpr int kRowTermCycles = 5;
/// The ALU's integer operations, and its conversions.
inline constexpr int kAluCycles = 3;

}  // namespace takt
