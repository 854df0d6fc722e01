#pragma once

#include "models/port_timing.h"
#include "models/tlm/bus.h"
#include "models/tlm/run_state.h"
#include "models/tlm/slot_pool.h"

namespace takt {

/// Grants one burst a cycle, round-robin among the requests that stand in that cycle. It decides on
/// their stamps, so the order in which SystemC runs processes has no effect.
class Arbiter : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Arbiter);
  Arbiter(const sc_core::sc_module_name& name, RunState& state, BusSlave& memory);

  void attach(Master role, BusMaster& master, OpenTransfer* transfer = nullptr) {
    masters_[static_cast<int>(role)] = &master;
    transfers_[static_cast<int>(role)] = transfer;
  }
  void restart();

  /// Asks for one burst, from cycle `ready` on.
  void request(Master master, Cycle ready) {
    ready_[static_cast<int>(master)] = ready;
    if (!arbitrating_) wake_.notify(state_.clock.until(ready));
  }
  /// Takes the answers that the memory has given since `serve` returned.
  void collect();

 private:
  /// The bursts of one direction that are not complete, in a ring.
  struct Direction {
    BusBurst& at(std::size_t count) { return bursts[count & (bursts.size() - 1)]; }

    std::vector<BusBurst> bursts;
    std::size_t granted = 0, completed = 0;
  };

  Cycle next_grant() const {
    return std::max(
        {std::min({ready_[0], ready_[1], ready_[2]}), earliest_grant_, slots_.earliest()});
  }
  int next_winner(Cycle cycle) const;
  void arbitrate();
  /// Grants inner bursts of open transfers up to `horizon`, until another kind of burst is next.
  void skim(Cycle horizon);
  template <bool kOnePort, bool kWithValues>
  void skim_until(Cycle last);
  /// Grants the master's next burst in `cycle`, and up to cycle `last` those that are just like it.
  /// Then `cycle` is the first in which another can be granted. False if the first is not an inner
  /// one.
  template <Master kMaster, bool kOnePort, bool kWithValues>
  bool skim_row(Cycle& cycle, Cycle last);
  /// Whether it may have given another process something to do.
  bool grant(Cycle cycle);
  void complete_answered(Direction& direction);

  RunState& state_;
  BusSlave& memory_;
  BareMemory bare_;                      // if this run may skim
  std::array<BusMaster*, 3> masters_{};  // by Master
  std::array<OpenTransfer*, 3> transfers_{};
  std::array<Cycle, 3> ready_{};
  PortTiming ports_;
  SlotPool slots_;
  Direction reads_, writes_;
  sc_core::sc_event wake_;
  int winner_ = 0;
  const int word_shift_ = bits_for(state_.hardware.bus_bytes - 1);
  Cycle earliest_grant_ = 0;
  bool arbitrating_ = false;
};

}  // namespace takt
