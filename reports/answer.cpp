#include "reports/answer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "reports/bound.h"
#include "support/number_text.h"

namespace takt {
namespace {

/// Below this use of its MACs while it runs, an array's shape matters more than its size.
constexpr double kWellFilledArray = 0.5;
/// Below this share of the peak, transfers wait more than they stream.
constexpr double kStreamingTransfers = 0.5;

/// Above this share of the peak, a faster unit would only wait for its transfers.
constexpr double kNearlyFullBus = 0.7;

std::string share_of(double part, double whole) {
  return fmt::format("{:.0f}%", 100 * part / std::max(whole, 1.0));
}

std::string share_of_run(Cycle cycles, const Profile& profile) {
  return share_of(static_cast<double>(cycles), static_cast<double>(profile.cycles));
}

/// As the page writes it.
std::string rate_text(double rate) {
  if (rate < 100) return fmt::format("{:#.3g}", rate);
  const std::int64_t tenths = std::llround(10 * rate);
  return fmt::format("{}.{}", with_commas(tenths / 10), tenths % 10);
}

bool moves_data(Unit unit) { return unit == Unit::Load || unit == Unit::Store; }

/// The compute unit that fills most of a stretch of the critical path.
Unit leading_unit(const CriticalCycles& critical) {
  Unit leader = Unit::Conv;
  for (int unit = 0; unit < kUnitCount; ++unit) {
    if (!moves_data(Unit(unit)) && critical.running[unit] > critical.running[index(leader)])
      leader = Unit(unit);
  }
  return leader;
}

/// The unit whose layers keep the critical path waiting longest for their transfers.
std::string unit_that_transfers_most(const Profile& profile) {
  std::array<Cycle, kUnitCount> waited{};
  for (const LayerProfile& layer : profile.layers) {
    const auto* unit = std::ranges::find(kUnitNames, layer.unit);
    if (unit != kUnitNames.end() && !moves_data(Unit(unit - kUnitNames.begin())))
      waited[unit - kUnitNames.begin()] += BoundShares(layer.critical).dram;
  }
  const auto* most = std::ranges::max_element(waited);
  return *most > 0 ? std::string(kUnitNames[most - waited.begin()]) : "";
}

std::string_view keys_that_widen(Unit unit) {
  switch (unit) {
    case Unit::Conv: return "conv.threads or conv.taps";
    case Unit::Fc: return "fc.threads";
    case Unit::Mma: return "mma.size";
    case Unit::Vector: return "vector.lanes";
    case Unit::Custom: return "custom.lanes";
    case Unit::Load:
    case Unit::Store: break;
  }
  return "bus.bits";
}

std::string_view what_adds_bandwidth(const Hardware& hardware) {
  return peak_bytes_per_cycle(hardware) < hardware.bus_bytes
             ? "use faster DRAM (dram.bandwidth_gbps)"
             : "widen the bus (bus.bits or bus.ports)";
}

std::string compute_advice(const Profile& profile, const Hardware& hardware) {
  const Unit unit = leading_unit(profile.critical);
  double bytes = 0, cycles = 0;
  for (const LayerProfile& layer : profile.layers) {
    if (layer.unit != name_of(unit)) continue;
    bytes += static_cast<double>(layer.dram_bytes);
    cycles += static_cast<double>(std::max(layer.cycles, layer.busy));
  }
  if (const double most = cycles * peak_bytes_per_cycle(hardware); bytes > kNearlyFullBus * most) {
    return fmt::format(
        "Its layers also use {} of the peak bandwidth, so to go faster both raise {} and {}",
        share_of(bytes, most), keys_that_widen(unit), what_adds_bandwidth(hardware));
  }
  const auto macs = static_cast<double>(profile.unit_macs[index(unit)]);
  const double room = static_cast<double>(profile.peak_macs_per_cycle[index(unit)]) *
                      static_cast<double>(profile.busy[index(unit)]);
  if (unit == Unit::Vector || macs >= kWellFilledArray * room)
    return fmt::format("To go faster, raise {}", keys_that_widen(unit));
  return fmt::format(
      "The layers use {} of the {} unit's MACs while it runs, so another shape of it ({}) may gain "
      "more than a larger one",
      share_of(macs, room), name_of(unit), keys_that_widen(unit));
}

std::string transfer_advice(const Profile& profile, const Hardware& hardware) {
  const double peak = peak_bytes_per_cycle(hardware);
  const Cycle transferring =
      std::min(profile.busy[index(Unit::Load)] + profile.busy[index(Unit::Store)], profile.cycles);
  const double room = peak * static_cast<double>(transferring);
  const auto bytes = static_cast<double>(profile.dram_bytes);
  const std::string unit = unit_that_transfers_most(profile);
  const std::string memories =
      unit.empty() ? "larger memories" : fmt::format("larger {} memories", unit);
  if (bytes < kStreamingTransfers * room) {
    return fmt::format(
        "Transfers reach only {} of the peak bandwidth; try more bus.outstanding, and {} for "
        "longer "
        "ones",
        share_of(bytes, room), memories);
  }
  return fmt::format("To go faster, {}, or cut the traffic with {}", what_adds_bandwidth(hardware),
                     memories);
}

std::string what_fills_the_path(const Profile& profile) {
  const BoundShares shares(profile.critical);
  const Unit unit = leading_unit(profile.critical);
  const std::string_view bound = shares.bound();
  if (bound == "compute") {
    return fmt::format("the {} unit fills {} of the critical path", name_of(unit),
                       share_of_run(profile.critical.running[index(unit)], profile));
  }
  if (bound == "DRAM")
    return fmt::format("transfers fill {} of the critical path",
                       share_of_run(shares.dram, profile));
  if (bound == "link") {
    return fmt::format("moves over the on-chip link fill {} of the critical path",
                       share_of_run(shares.link, profile));
  }
  if (bound == "fetch") {
    return fmt::format("fetching instructions fills {} of the critical path",
                       share_of_run(shares.fetch, profile));
  }
  const bool fetch_matters = shares.fetch > std::min(shares.transfers(), shares.compute);
  return fmt::format(
      "transfers ({} of the critical path){} and computing ({}, most on {}) take turns",
      share_of_run(shares.transfers(), profile),
      fetch_matters ? fmt::format(", fetching ({})", share_of_run(shares.fetch, profile)) : "",
      share_of_run(shares.compute, profile), name_of(unit));
}

std::string speed_advice(const Profile& profile, const Hardware& hardware) {
  const BoundShares shares(profile.critical);
  if (shares.fetch > std::max({shares.compute, shares.dram, shares.link}))
    return "To go faster, raise fetch.blocks, or enlarge the memories so that fewer instructions "
           "do the work";
  if (shares.link > std::max(shares.compute, shares.dram))
    return "To go faster, widen the on-chip link, which is as wide as the bus (bus.bits or "
           "bus.ports)";
  return shares.compute >= shares.dram ? compute_advice(profile, hardware)
                                       : transfer_advice(profile, hardware);
}

}  // namespace

double peak_bytes_per_cycle(const Hardware& hardware) {
  const Config& config = hardware.config;
  const double dram = config.dram.bandwidth_gbps * (1 - config.dram.others_share) * 1e3;
  return std::min<double>(hardware.bus_bytes, dram / config.frequency_mhz);
}

Answer answer_for(const Profile& profile, const Hardware& hardware, const BoardFit& fit) {
  const BoundShares shares(profile.critical);
  Answer answer{"The processor has nothing to run."};
  if (shares.total() > 0) {
    const double rate = profile.frames_per_second;
    answer.finding = fmt::format("It runs at {} frames/s and is bound by {}: {}.", rate_text(rate),
                                 shares.bound(), what_fills_the_path(profile));
    answer.advice =
        speed_advice(profile, hardware) + "; takt explain simulates what each change gains.";
  }
  if (!fit.fits()) {
    answer.advice += fmt::format(" It does not fit the {} ({}), so first {}.", fit.board,
                                 excesses_text(fit.exceeds), remedies_text(fit.exceeds));
  }
  return answer;
}

}  // namespace takt
