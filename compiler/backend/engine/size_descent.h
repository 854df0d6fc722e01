#pragma once

#include <cmath>

namespace takt {

/// What a tile, or the best of some, is estimated to take.
struct TileEstimate {
  double cycles = INFINITY;
  bool is_hopeless = false;  // and so are smaller ones, which only add work and traffic
};

/// Follows a size downwards until that has stopped paying. It judges by its own tiles alone, since
/// a larger memory starts it further from the best.
class SizeDescent {
 public:
  bool goes_on(const TileEstimate& estimate) {
    if (estimate.cycles < best_.cycles) {
      best_.cycles = estimate.cycles;
      setbacks_ = 0;
    } else if (std::isfinite(best_.cycles)) {
      ++setbacks_;
    }
    return setbacks_ < kMostSetbacks && !estimate.is_hopeless;
  }
  const TileEstimate& best() const { return best_; }

 private:
  /// Padding makes the estimates jagged, so one step that gains nothing proves little.
  static constexpr int kMostSetbacks = 2;

  TileEstimate best_;
  int setbacks_ = 0;
};

}  // namespace takt
