#include "explorer/energy/estimate.h"

#include "isa/config/energy_table.h"
#include "isa/config/hardware.h"

namespace takt {
namespace {

constexpr double kMillijoulesInPicojoule = 1e-9;

double priced(std::int64_t count, double picojoules) {
  return static_cast<double>(count) * picojoules * kMillijoulesInPicojoule;
}

using ModuleEnergies = std::vector<std::pair<std::string, double>>;

void add_to_module(ModuleEnergies& modules, std::string_view name, double millijoules) {
  if (millijoules == 0) return;
  for (auto& [module, sum] : modules) {
    if (module != name) continue;
    sum += millijoules;
    return;
  }
  modules.emplace_back(name, millijoules);
}

bool computes_in_float(const Hardware& hardware, Unit unit) {
  return is_float(unit == Unit::Custom ? hardware.config.custom.data_type
                                       : hardware.engine(unit).format.input);
}

/// A scratchpad counts with the unit whose name begins its own.
ModuleEnergies price_activity(const Hardware& hardware, const EnergyTable& table,
                              const Activity& activity) {
  ModuleEnergies modules;
  for (int u = 0; u < kUnitCount; ++u) {
    const UnitActivity& unit = activity.units[u];
    const bool floats = computes_in_float(hardware, Unit(u));
    add_to_module(modules, name_of(Unit(u)),
                  priced(unit.macs, floats ? table.float_mac_pj : table.integer_mac_pj) +
                      priced(unit.lane_operations + unit.results,
                             floats ? table.float_lane_pj : table.integer_lane_pj));
  }
  for (int m = 0; m < kMemoryCount; ++m) {
    const MemoryActivity& memory = activity.memories[m];
    if (memory == MemoryActivity{}) continue;
    const std::string name = name_of(Memory(m));
    add_to_module(modules, name.substr(0, name.find('.')),
                  priced(memory.read_bytes, table.scratchpad_read_byte_pj) +
                      priced(memory.written_bytes, table.scratchpad_write_byte_pj));
  }
  const DramActivity dram = activity.dram();
  add_to_module(modules, "dram",
                priced(dram.read_bytes, table.dram_read_byte_pj) +
                    priced(dram.written_bytes, table.dram_write_byte_pj) +
                    priced(dram.activations, table.dram_activation_pj));
  return modules;
}

double sum_over_modules(const ModuleEnergies& modules) {
  double sum = 0;
  for (const auto& [module, millijoules] : modules) sum += millijoules;
  return sum;
}

}  // namespace

Energy estimate_energy(const Config& config, const Board& board, const BoardFit& fit,
                       const Profile& profile) {
  Energy energy = estimate_total_energy(config, board, fit, profile);
  const Hardware hardware(config);
  const EnergyTable table = energy_table_of(config, board);
  for (const LayerProfile& layer : profile.layers) {
    energy.layer_millijoules.push_back(
        sum_over_modules(price_activity(hardware, table, layer.activity)));
  }
  return energy;
}

Energy estimate_total_energy(const Config& config, const Board& board, const BoardFit& fit,
                             const Profile& profile) {
  const Hardware hardware(config);
  const EnergyTable table = energy_table_of(config, board);
  Energy energy{.table = table.name};
  const double thousands_of_luts = static_cast<double>(board.resources.lut) / 1000;
  energy.static_watts =
      (table.leakage_mw_per_1000_luts * thousands_of_luts + table.dram_background_mw) / 1000;
  // Millijoules a cycle, times cycles a millisecond.
  energy.clock_watts = priced(fit.resources.ff + fit.allowance.ff, table.flip_flop_cycle_pj) *
                       config.frequency_mhz * 1000;

  ModuleEnergies modules = price_activity(hardware, table, profile.activity);
  energy.dynamic_millijoules = sum_over_modules(modules);

  const double milliseconds =
      milliseconds_of(static_cast<double>(profile.cycles), config.frequency_mhz);
  add_to_module(modules, "clock", energy.clock_watts * milliseconds);
  add_to_module(modules, "static", energy.static_watts * milliseconds);
  energy.watts = milliseconds > 0 ? sum_over_modules(modules) / milliseconds : energy.idle_watts();
  for (auto& [module, millijoules] : modules) millijoules /= static_cast<double>(profile.frames);
  energy.millijoules_per_frame = sum_over_modules(modules);
  energy.millijoules_by_module = std::move(modules);
  return energy;
}

}  // namespace takt
