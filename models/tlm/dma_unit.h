#pragma once

#include "models/tlm/arbiter.h"
#include "models/tlm/sequencer.h"

namespace takt {

/// The load unit, or the store unit, which also runs MOVE. A STORE's bytes leave the scratchpad at
/// each burst's grant, and a LOAD's enter it with the memory's answer.
class DmaUnit final : public Sequencer, public BusMaster {
 public:
  DmaUnit(const sc_core::sc_module_name& name, RunState& state, Unit unit, Arbiter& arbiter);

 private:
  void execute(const Instruction& instruction, Cycle start) override;
  void granted(BusBurst& burst) override;
  void completed(const BusBurst& burst, Cycle done) override;
  void take_index(Cycle read);
  void move();
  std::uint8_t* near_bytes() const { return open_.scratchpad + open_.cutter.near(); }

  Arbiter& arbiter_;
  const Master master_;
  OpenTransfer open_;
  std::optional<Index> index_;  // while an INDEX runs, whose value goes to `index_bytes_`
  std::array<std::uint8_t, kIndexBytes> index_bytes_{};
  std::int64_t instruction_ = 0;
};

}  // namespace takt
