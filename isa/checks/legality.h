// The one judge of what a processor can run. Simulations, with values and without, and the race
// checker all ask it, and the datapaths assume that it was asked.
#pragma once

#include <array>
#include <optional>

#include "isa/instructions/instruction.h"

namespace takt {

class Legality {
 public:
  /// `hardware` outlives it.
  explicit Legality(const Hardware& hardware) : hardware_(hardware) {}

  /// Throws InputError with the rule that `instruction` breaks. Instructions come in program order,
  /// or as they start.
  void check(const Instruction& instruction);
  /// Whether the unit's engine keeps sums for an instruction that has not come yet.
  bool holds_sums(Unit unit) const { return held_[index(unit)].has_value(); }
  /// The last INDEX, which has one entry if there was none.
  const Index& last_index() const { return last_index_; }

 private:
  /// What must stay the same from `hold` to `resume`.
  using Block = std::array<std::int64_t, 6>;

  void check_held_sums(Unit unit, const Dot& dot);
  void check_table(Unit unit, const Dot& dot);
  void check_row_table(const RowPass& rows);

  const Hardware& hardware_;
  std::array<int, kUnitCount> loaded_entries_{};  // of the drain's table
  bool has_loaded_row_table_ = false;
  std::array<std::optional<Block>, kUnitCount> held_;
  Index last_index_{.count = 1};
};

}  // namespace takt
