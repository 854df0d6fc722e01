// When a burst crosses its AXI port, and when the core has it. It mirrors
// hardware/rtl/processor/ports.
#pragma once

#include <algorithm>
#include <vector>

#include "isa/config/hardware.h"
#include "isa/instructions/control_delays.h"
#include "support/integer.h"

namespace takt {

/// Write bursts that wait for their ports: one to send and one to follow it without a gap.
inline constexpr int kWriteSlotsPerPort = 2;

struct Crossing {
  Cycle first = 0, last = 0;  // its beats fill these cycles of the port, and all between
  Cycle done = 0;             // the core gets a read's last word, or a write's response
};

/// Each direction's bursts must cross in the order of their grants.
class PortTiming {
 public:
  explicit PortTiming(const Hardware& hardware)
      : lane_mask_(static_cast<int>(hardware.config.bus.ports) - 1),
        lane_bits_(bits_for(lane_mask_)),
        burst_shift_(bits_for(hardware.burst_words * hardware.bus_bytes - 1)),
        ports_(hardware.config.bus.ports),
        slot_free_(kWriteSlotsPerPort * ports_.size()) {}

  bool has_one_port() const { return lane_bits_ == 0; }
  /// Reads take the ports in turn.
  int next_read_port() { return static_cast<int>(reads_++) & lane_mask_; }
  /// A write's port follows from its address, so that AXI keeps writes to one place in order.
  int write_port(std::int64_t address) const {
    if (has_one_port()) return 0;
    auto digits = static_cast<std::uint64_t>(address) >> burst_shift_;
    for (int folded = lane_bits_; folded < 64; folded *= 2) digits ^= digits >> folded;
    return static_cast<int>(digits & lane_mask_);
  }

  /// `answer` is the cycle in which the memory could send the last beat.
  [[gnu::always_inline]] Crossing read(int port, int words, Cycle grant, Cycle answer) {
    if (has_one_port()) return read_one_port(words, grant, answer);
    const Cycle after_address = grant + delay::kGrantToAddress + 1;
    const Cycle beats = Cycle{words} << lane_bits_;
    Cycle& last = ports_[port].last_read;
    const Cycle first = in_phase(port, std::max(std::max(answer - beats, last) + 1, after_address));
    last = first + beats - 1;
    last_word_read_ = std::max(last + delay::kPortToCore, last_word_read_ + 1) + words - 1;
    return {first, last, last_word_read_};
  }

  /// `answer` is the cycle in which the memory could respond.
  [[gnu::always_inline]] Crossing write(int port, int words, Cycle grant, Cycle answer) {
    if (has_one_port()) return write_one_port(words, grant, answer);
    const Cycle offered = first_word_offered(grant);
    Port& state = ports_[port];
    last_word_written_ = std::max(offered, slot_free_[slot_]) + words - 1;
    // A beat leaves its bank a cycle before it is on offer.
    const Cycle ready = std::max(last_word_written_ + delay::kCoreToPort, state.last_write + 1);
    const Cycle first = in_phase(port, ready - 1) + 1;
    state.last_write = first + (Cycle{words} << lane_bits_) - 1;
    state.response = std::max({answer, state.last_write + 1, state.response + 1});
    slot_free_[slot_] = state.last_write;
    slot_ = (slot_ + 1) & (slot_free_.size() - 1);
    last_response_ = std::max(state.response + delay::kResponseToCore, last_response_ + 1);
    return {first, state.last_write, last_response_};
  }

  /// The same two where `has_one_port`.
  Crossing read_one_port(int words, Cycle grant, Cycle answer) {
    last_word_read_ =
        std::max(answer, std::max(last_word_read_, grant + delay::kGrantToAddress) + words);
    return {last_word_read_ - words + 1, last_word_read_, last_word_read_};
  }
  Crossing write_one_port(int words, Cycle grant, Cycle answer) {
    const Cycle offered = first_word_offered(grant);
    last_word_written_ = offered + words - 1;
    last_response_ = std::max(answer, std::max(last_word_written_, last_response_) + 1);
    return {offered, last_word_written_, last_response_};
  }

 private:
  struct Port {
    Cycle last_read = 0, last_write = 0, response = 0;
  };

  Cycle first_word_offered(Cycle grant) const {
    return std::max(grant + delay::kGrantToWriteData, last_word_written_ + 1);
  }
  /// The first cycle from `cycle` on in which the port has the bank of a word's first lane.
  Cycle in_phase(int port, Cycle cycle) const { return cycle + (-(cycle + port) & lane_mask_); }

  int lane_mask_, lane_bits_, burst_shift_;
  std::vector<Port> ports_;
  std::vector<Cycle> slot_free_;
  std::size_t slot_ = 0;
  unsigned reads_ = 0;
  Cycle last_word_read_ = 0, last_word_written_ = 0, last_response_ = 0;
};

}  // namespace takt
