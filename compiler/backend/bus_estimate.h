// Rough costs of transfers, which only steer the compiler's choices. No reported cycle comes from
// them. docs/timing.md has the rules that they approximate.
#pragma once

#include <algorithm>

#include "isa/config/hardware.h"

namespace takt {

/// The cycles for which transfers hold each thing that they share. These work side by side.
struct Traffic {
  double loading = 0;            // the load unit, and the bus's way in
  double storing = 0;            // the store unit, which also runs MOVE, and the way out
  double reads = 0, writes = 0;  // the DRAM
  double slots = 0;              // all of `bus.outstanding`
  double fetching = 0;           // the way of their instructions to the queues

  friend Traffic operator+(const Traffic& a, const Traffic& b) {
    return {a.loading + b.loading, a.storing + b.storing, a.reads + b.reads,
            a.writes + b.writes,   a.slots + b.slots,     a.fetching + b.fetching};
  }
  friend Traffic operator*(double n, const Traffic& a) {
    return {n * a.loading, n * a.storing, n * a.reads, n * a.writes, n * a.slots, n * a.fetching};
  }
};

/// Stretches of consecutive bytes, each of which starts at a multiple of `alignment`, a power of
/// two.
struct Runs {
  std::int64_t count, bytes, alignment;
};

/// The largest power of two that divides addresses and strides, given the OR of them all.
constexpr std::int64_t alignment_of(std::int64_t bits) {
  constexpr std::int64_t kLongestBurst = 4096;
  return (bits | kLongestBurst) & -(bits | kLongestBurst);
}

class BusEstimate {
 public:
  explicit BusEstimate(const Hardware& hardware);

  /// Each of these is one instruction, with the fetching of its code.
  Traffic load(const Runs& runs) const;
  Traffic store(const Runs& runs) const;
  Traffic move(const Runs& runs) const;
  Traffic computation() const { return code(dot_words); }

  double cycles(const Traffic& traffic) const {
    const double dram = traffic.reads + traffic.writes +
                        mixed_read_ * std::min(traffic.reads, kMixedRatio * traffic.writes) +
                        mixed_write_ * std::min(traffic.writes, kMixedRatio * traffic.reads);
    // A burst that queues for the DRAM holds its slot meanwhile.
    const auto [less, more] = std::minmax(dram, traffic.slots);
    const double bursts = more + kQueueing * less * less / std::max(more, 1.0);
    return std::max({traffic.loading, traffic.storing, bursts, traffic.fetching});
  }

  /// The cycles of a LOAD of `runs` runs of `bytes` each.
  double occupancy(std::int64_t runs, std::int64_t bytes) const {
    return cycles(load({runs, bytes, alignment_of(bytes)}));
  }

  double latency;    // from a transfer's last grant until what waits for it can start
  double dot_words;  // of a DOT's code, for which its unit idles before it

 private:
  /// So many bytes count as mixed traffic after each that goes the other way.
  static constexpr double kMixedRatio = 8;
  /// What that adds if the slots and the DRAM are equally busy.
  static constexpr double kQueueing = 0.1;

  struct Cut {
    double words, bursts;
  };
  Cut cut(const Runs& runs) const;
  double slot_cycles(const Cut& cut, double answer) const;
  Traffic code(double words) const;

  std::int64_t word_bytes_, burst_bytes_;
  double ports_, slots_, transfer_words_;
  double read_answer_, write_answer_, read_word_, write_word_, mixed_read_, mixed_write_;
  Traffic code_word_;
};

}  // namespace takt
