// What binds a layer or a run. `explain`, the profile and the pages all take it from here.
#pragma once

#include "reports/profile.h"

namespace takt {

/// A stretch of the critical path, by what fills it.
struct BoundShares {
  explicit BoundShares(const CriticalCycles& critical);

  /// "compute", "DRAM", "link" or "fetch" if that fills two thirds of it. Otherwise "dependency",
  /// for they take turns in waiting for each other; or "hidden", if it has no cycles.
  std::string_view bound() const;
  Cycle total() const { return compute + transfers() + fetch; }
  Cycle transfers() const { return dram + link; }

  Cycle compute = 0, dram = 0, link = 0, fetch = 0;
};

}  // namespace takt
