// Optional parts of the instruction set. A processor without one spends no bits or logic on it.
#pragma once

#include "isa/config/hardware.h"

namespace takt {

using Feature = bool (*)(const Hardware&);

constexpr bool always(const Hardware& /*hardware*/) { return true; }
/// MOVE's path from an output scratchpad to another unit.
bool has_link(const Hardware& hardware);
bool has_alu(const Hardware& hardware);
bool has_tables(const Hardware& hardware);
inline bool has_rows(const Hardware& hardware) { return hardware.row_lanes > 0; }
inline bool has_index(const Hardware& hardware) { return hardware.config.bus.indexed; }
inline bool has_loops(const Hardware& hardware) { return hardware.config.fetch.loop_memory > 0; }
/// Some engine's drain has a table, or adds residuals.
bool has_drain_table(const Hardware& hardware);
bool has_residuals(const Hardware& hardware);
bool has_packed_weights(const Hardware& hardware);

}  // namespace takt
