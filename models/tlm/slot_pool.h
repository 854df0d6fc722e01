#pragma once

#include <vector>

#include "support/integer.h"

namespace takt {

inline constexpr Cycle kNever = INT64_MAX;

/// The cycles from which the slots for outstanding bursts are free, as far as they are known.
/// Bursts end nearly in the order of their grants, so a ring stays sorted at little cost.
class SlotPool {
 public:
  explicit SlotPool(int slots)
      : ring_(next_power_of_two(slots + 2)),
        mask_(static_cast<unsigned>(ring_.size()) - 1),
        tail_(slots) {
    ring_[tail_] = kNever;
  }

  Cycle earliest() const { return ring_[head_]; }
  void take() {
    ring_[head_] = 0;
    head_ = (head_ + 1) & mask_;
  }
  void give(Cycle cycle) {
    unsigned at = tail_;
    tail_ = (tail_ + 1) & mask_;
    ring_[tail_] = kNever;
    for (; ring_[(at - 1) & mask_] > cycle; at = (at - 1) & mask_) {
      ring_[at] = ring_[(at - 1) & mask_];
    }
    ring_[at] = cycle;
  }

 private:
  std::vector<Cycle> ring_;  // 0 before the head, and kNever at the tail
  unsigned mask_, head_ = 0, tail_;
};

}  // namespace takt
