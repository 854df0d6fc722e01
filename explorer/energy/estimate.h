#pragma once

#include "isa/config/board.h"
#include "isa/config/board_fit.h"
#include "reports/energy.h"
#include "reports/profile.h"

namespace takt {

/// A run's activity times the config's energy table.
Energy estimate_energy(const Config& config, const Board& board, const BoardFit& fit,
                       const Profile& profile);
/// The same without `layer_millijoules`, which take most of the time.
Energy estimate_total_energy(const Config& config, const Board& board, const BoardFit& fit,
                             const Profile& profile);

constexpr double milliseconds_of(double cycles, double frequency_mhz) {
  return cycles / (1000 * frequency_mhz);
}

}  // namespace takt
