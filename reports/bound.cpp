#include "reports/bound.h"

#include <algorithm>

namespace takt {

BoundShares::BoundShares(const CriticalCycles& critical)
    : dram(-critical.moving), link(critical.moving), fetch(critical.fetching) {
  for (int unit = 0; unit < kUnitCount; ++unit) {
    const bool moves = unit == index(Unit::Load) || unit == index(Unit::Store);
    (moves ? dram : compute) += critical.running[unit];
  }
}

std::string_view BoundShares::bound() const {
  const Cycle largest = std::max({compute, dram, link, fetch});
  if (largest == 0) return "hidden";
  if (3 * largest < 2 * total()) return "dependency";
  if (largest == link) return "link";
  return largest == compute ? "compute" : (largest == dram ? "DRAM" : "fetch");
}

}  // namespace takt
