#include "models/tlm/arbiter.h"

namespace takt {

Arbiter::Arbiter(const sc_core::sc_module_name& name, RunState& state, BusSlave& memory)
    : sc_module(name),
      state_(state),
      memory_(memory),
      ports_(state.hardware),
      slots_(state.hardware.outstanding) {
  SC_METHOD(arbitrate);
  sensitive << wake_;
  dont_initialize();
  for (Direction* direction : {&reads_, &writes_}) {
    direction->bursts.resize(next_power_of_two(state.hardware.outstanding));
  }
}

void Arbiter::restart() {
  ready_.fill(kNever);
  ports_ = PortTiming(state_.hardware);
  for (Direction* direction : {&reads_, &writes_}) {
    direction->granted = direction->completed = 0;
  }
  slots_ = SlotPool(state_.hardware.outstanding);
  bare_ = state_.launch.record_bursts ? BareMemory{} : memory_.bare_memory();
  winner_ = static_cast<int>(Master::Store);
  earliest_grant_ = 0;
  wake_.cancel();
}

int Arbiter::next_winner(Cycle cycle) const {
  int winner = winner_;
  do {
    if (++winner == std::ssize(ready_)) winner = 0;
  } while (ready_[winner] > cycle);
  return winner;
}

void Arbiter::arbitrate() {
  arbitrating_ = true;
  // A request stands from a later cycle than the one that makes it. So until another process is
  // due, no rival can appear, and the arbiter may run ahead of the kernel's time.
  Cycle horizon = state_.clock.last_undisturbed();
  while (!state_.failed()) {
    if (bare_.dram != nullptr) skim(horizon);
    const Cycle cycle = next_grant();
    if (cycle == kNever) break;
    if (cycle > horizon) {
      wake_.notify(state_.clock.until(cycle));
      break;
    }
    if (grant(cycle)) horizon = state_.clock.last_undisturbed();
  }
  arbitrating_ = false;
}

bool Arbiter::grant(Cycle cycle) {
  winner_ = next_winner(cycle);
  ready_[winner_] = kNever;
  earliest_grant_ = cycle + 1;
  slots_.take();

  const auto master = static_cast<Master>(winner_);
  Direction& direction = master == Master::Store ? writes_ : reads_;
  BusBurst& burst = direction.at(direction.granted++);
  burst.master = master;
  burst.grant = cycle;
  burst.answered = false;
  masters_[winner_]->granted(burst);
  burst.port = burst.is_write() ? ports_.write_port(burst.address) : ports_.next_read_port();
  ++state_.open_bursts;
  if (state_.launch.record_bursts) {
    burst.record = state_.timeline.bursts.size();
    state_.timeline.bursts.emplace_back();
  }
  memory_.serve(burst);
  complete_answered(direction);
  return !burst.answered || burst.ends_instruction || master == Master::Fetch;
}

void Arbiter::collect() {
  complete_answered(reads_);
  complete_answered(writes_);
  if (const Cycle cycle = next_grant(); cycle != kNever) wake_.notify(state_.clock.until(cycle));
}

void Arbiter::complete_answered(Direction& direction) {
  const Hardware& hardware = state_.hardware;
  Timeline& timeline = state_.timeline;
  while (direction.completed < direction.granted) {
    const BusBurst& burst = direction.at(direction.completed);
    if (!burst.answered) return;
    ++direction.completed;
    const int words = static_cast<int>(divide_by_power_of_two(burst.bytes, hardware.bus_bytes));
    const Crossing crossing = burst.is_write()
                                  ? ports_.write(burst.port, words, burst.grant, burst.answer)
                                  : ports_.read(burst.port, words, burst.grant, burst.answer);
    const Cycle slot_free = crossing.done + delay::kResponseToGrant;
    slots_.give(slot_free);
    timeline.dram_bytes += burst.bytes;
    timeline.dram_activations += burst.activations;
    if (state_.launch.record_bursts) {
      timeline.bursts[burst.record] = {burst.master,  burst.bytes / hardware.port_bytes,
                                       burst.grant,   crossing.first,
                                       crossing.last, burst.port};
    }
    if (!state_.failed()) masters_[static_cast<int>(burst.master)]->completed(burst, crossing.done);
    state_.close_burst(slot_free);
  }
}

}  // namespace takt
