#include "explorer/resources/structure.h"

#include <algorithm>

#include "explorer/resources/terms.h"

namespace takt {
namespace {

/// A unit's input, weights and output scratchpads, and its choice between LOAD and MOVE.
void add_slot(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t size = size_of(engine.format.input), bus = hardware.bus_bytes;
  std::array<std::int64_t, 3> ports{size * (engine.per_lane ? engine.threads : engine.taps),
                                    size * engine.threads, size * engine.requantisers};
  if (unit == Unit::Vector) {
    for (std::int64_t& port : ports) port = std::max<std::int64_t>(port, 4 * hardware.alu_lanes);
  }
  if (unit == Unit::Custom)
    ports.fill(std::int64_t{hardware.custom_lanes} * size_of(hardware.config.custom.data_type));
  add_memory(tally, memory_of(unit, Role::Input), bus, ports[0]);
  add_memory(tally, memory_of(unit, Role::Weights), bus, ports[1]);
  add_memory(tally, memory_of(unit, Role::Output), ports[2], bus);
  const std::int64_t filled = unit == Unit::Custom ? 2 : engine.has_residual ? 4 : 3;
  tally.luts("takt_compute_slot.fill_bits", filled * (9 * bus + hardware.address_bits));
}

}  // namespace

ModuleStructures module_structures(const Hardware& hardware, const Board& board) {
  ResourceTally tally(hardware, board);
  ModuleStructures modules;
  const auto close = [&](std::string_view name) {
    modules.emplace_back(name, std::exchange(tally.structure, {}));
  };
  add_control(tally);
  close("control");
  for (const Unit unit : {Unit::Conv, Unit::Fc, Unit::Mma, Unit::Vector, Unit::Custom}) {
    if (!hardware.has(unit)) continue;
    add_slot(tally, unit);
    if (unit == Unit::Custom) {
      add_custom(tally);
    } else {
      add_engine(tally, unit);
    }
    if (unit == Unit::Vector && hardware.alu_lanes > 0) add_alu(tally);
    if (unit == Unit::Vector && hardware.row_lanes > 0) add_row_unit(tally);
    close(name_of(unit));
  }
  if (board.flow == "nextpnr") {
    add_board(tally);
    close("board");
  }
  return modules;
}

}  // namespace takt
