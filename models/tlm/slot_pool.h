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
      : ring_(next_power_of_two(slots + 1)),
        mask_(static_cast<unsigned>(ring_.size()) - 1),
        known_(slots) {}

  Cycle earliest() const { return known_ == 0 ? kNever : at(first_); }
  void take() {
    ++first_;
    --known_;
  }
  void give(Cycle cycle) { insert(first_ + known_++, cycle); }
  /// Takes one and gives it back from `cycle` on. Returns the earliest.
  Cycle hold_until(Cycle cycle) {
    insert(first_++ + known_, cycle);
    return at(first_);
  }

 private:
  Cycle at(unsigned place) const { return ring_[place & mask_]; }
  void insert(unsigned place, Cycle cycle) {
    if (cycle < latest_) [[unlikely]] {
      for (; place != first_ && at(place - 1) > cycle; --place)
        ring_[place & mask_] = at(place - 1);
    } else {
      latest_ = cycle;
    }
    ring_[place & mask_] = cycle;
  }

  std::vector<Cycle> ring_;
  Cycle latest_ = 0;
  unsigned mask_, first_ = 0, known_;
};

}  // namespace takt
