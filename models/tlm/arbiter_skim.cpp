// The arbiter's loop over the inner bursts of transfers, in front of a bare memory. It is the
// hottest code of a sweep, so it is compiled for each kind of run, with no call left in it.
#include <cstring>
#include <optional>

#include "models/tlm/arbiter.h"

namespace takt {

template <Master kMaster, bool kOnePort, bool kWithValues>
bool Arbiter::skim_row(Cycle& cycle, Cycle last) {
  constexpr int kSelf = static_cast<int>(kMaster);
  constexpr bool kWrites = kMaster == Master::Store;
  OpenTransfer& transfer = *transfers_[kSelf];
  const BurstCutter::Cut cut = transfer.cutter.next();
  if (transfer.cutter.is_last(cut) || cut.address < 0 || cut.address + cut.bytes > bare_.bytes)
      [[unlikely]]
    return false;
  std::uint8_t* const near = kWithValues ? transfer.scratchpad + transfer.cutter.near() : nullptr;
  transfer.cutter.pass(cut);

  const auto words = static_cast<int>(cut.bytes >> word_shift_);
  std::int64_t address = cut.address;
  Cycle next_request = 0;
  const auto cross = [&](Cycle answer) {
    Crossing crossing;
    if constexpr (kOnePort) {
      crossing = kWrites ? ports_.write_one_port(words, cycle, answer)
                         : ports_.read_one_port(words, cycle, answer);
    } else {
      crossing = kWrites ? ports_.write(ports_.write_port(address), words, cycle, answer)
                         : ports_.read(ports_.next_read_port(), words, cycle, answer);
    }
    address += cut.bytes;
    next_request = cycle + 1;
    cycle = std::max(next_request, slots_.hold_until(crossing.done + delay::kResponseToGrant));
    return cycle <= last ? std::optional(cycle + delay::kGrantToAddress) : std::nullopt;
  };
  DramTiming& dram = *bare_.dram;
  const DramAnswer answer =
      dram.access(cycle + delay::kGrantToAddress, address, cut.bytes, kWrites);
  if (answer.activations != 0) transfer.activations += answer.activations;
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
  if constexpr (kWithValues) {
    std::uint8_t* const far = bare_.content + cut.far;
    std::memcpy(kWrites ? far : near, kWrites ? near : far,
                cut.wanted + address - (cut.address + cut.bytes));
  }
  winner_ = kSelf;
  ready_[kSelf] = next_request;
  return true;
}

template <bool kOnePort, bool kWithValues>
[[gnu::flatten, gnu::noinline]] void Arbiter::skim_until(Cycle last) {
  const Cycle& load = ready_[static_cast<int>(Master::Load)];
  const Cycle& store = ready_[static_cast<int>(Master::Store)];
  Cycle cycle = std::max(earliest_grant_, slots_.earliest());
  for (bool inner = true; inner;) {
    Cycle grant = std::max(cycle, std::min(load, store));
    if (grant > last) break;
    // Each keeps the bus until the other asks.
    if (store <= grant && (load > grant || winner_ == static_cast<int>(Master::Load))) {
      inner = skim_row<Master::Store, kOnePort, kWithValues>(grant, std::min(last, load - 1));
    } else {
      inner = skim_row<Master::Load, kOnePort, kWithValues>(grant, std::min(last, store - 1));
    }
    if (inner) cycle = grant;
  }
  earliest_grant_ = cycle;
}

void Arbiter::skim(Cycle horizon) {
  const Cycle last = std::min(horizon, ready_[static_cast<int>(Master::Fetch)] - 1);
  if (state_.launch.with_values) {
    return ports_.has_one_port() ? skim_until<true, true>(last) : skim_until<false, true>(last);
  }
  return ports_.has_one_port() ? skim_until<true, false>(last) : skim_until<false, false>(last);
}

}  // namespace takt
