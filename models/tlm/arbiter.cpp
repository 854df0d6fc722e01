#include "models/tlm/arbiter.h"

#include <cstring>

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

template <Master kMaster>
[[gnu::always_inline]] inline bool Arbiter::skim_row(Cycle cycle, Cycle last) {
  constexpr int kSelf = static_cast<int>(kMaster);
  constexpr bool kWrites = kMaster == Master::Store;
  OpenTransfer& transfer = *transfers_[kSelf];
  const BurstCutter::Cut cut = transfer.cutter.next();
  if (transfer.cutter.is_last(cut) || cut.address < 0 || cut.address + cut.bytes > bare_.bytes)
    return false;
  std::uint8_t* const near =
      transfer.scratchpad != nullptr ? transfer.scratchpad + transfer.cutter.near() : nullptr;
  transfer.cutter.pass(cut);

  const auto words = static_cast<int>(divide_by_power_of_two(cut.bytes, state_.hardware.bus_bytes));
  std::int64_t address = cut.address;
  Cycle granted = 0;
  const auto cross = [&](Cycle answer) __attribute__((always_inline)) {
    const Crossing crossing = kWrites
                                  ? ports_.write(ports_.write_port(address), words, cycle, answer)
                                  : ports_.read(ports_.next_read_port(), words, cycle, answer);
    address += cut.bytes;
    slots_.take();
    slots_.give(crossing.done + delay::kResponseToGrant);
    granted = cycle;
    cycle = std::max(cycle + 1, slots_.earliest());
    return cycle <= last ? std::optional(cycle + delay::kGrantToAddress) : std::nullopt;
  };
  DramTiming& dram = *bare_.dram;
  const DramAnswer answer =
      dram.access(cycle + delay::kGrantToAddress, address, cut.bytes, kWrites);
  transfer.activations += answer.activations;
  if (const std::optional<Cycle> next = cross(answer.done)) {
    const std::int64_t alike = transfer.cutter.longest_after(cut);
    if (alike > 0 && address + alike * cut.bytes <= bare_.bytes) {
      const std::int64_t count =
          std::min(alike, dram.room_to_continue(cut.address, cut.bytes, kWrites));
      if (count > 0) {
        transfer.cutter.pass_bytes(
            cut.bytes * dram.continue_row(*next, address, cut.bytes, kWrites, count, cross));
      }
    }
  }
  transfer.bytes += address - cut.address;
  if (near != nullptr) {
    std::uint8_t* const far = bare_.content + cut.far;
    std::memcpy(kWrites ? far : near, kWrites ? near : far,
                cut.wanted + address - (cut.address + cut.bytes));
  }
  winner_ = kSelf;
  earliest_grant_ = ready_[kSelf] = granted + 1;
  return true;
}

void Arbiter::skim(Cycle horizon) {
  const Cycle& load = ready_[static_cast<int>(Master::Load)];
  const Cycle& store = ready_[static_cast<int>(Master::Store)];
  const Cycle last = std::min(horizon, ready_[static_cast<int>(Master::Fetch)] - 1);
  for (bool inner = true; inner;) {
    const Cycle cycle = std::max({std::min(load, store), earliest_grant_, slots_.earliest()});
    if (cycle > last) return;
    // Each keeps the bus until the other asks.
    if (store <= cycle && (load > cycle || winner_ == static_cast<int>(Master::Load))) {
      inner = skim_row<Master::Store>(cycle, std::min(last, load - 1));
    } else {
      inner = skim_row<Master::Load>(cycle, std::min(last, store - 1));
    }
  }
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
