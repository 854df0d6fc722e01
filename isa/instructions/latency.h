// Cycles from an instruction's start to its end. Each depends on fields and config, never on data.
#pragma once

#include "isa/instructions/cell_delays.h"
#include "isa/instructions/instruction.h"
#include "support/integer.h"

namespace takt {

/// From the end of the transfer that reads an index: hold it, wrap it, check it, multiply.
inline constexpr Cycle kIndexCycles = 3 + kIndexBits;

Cycle dot_latency(const Engine& engine, const Dot& dot);
Cycle map_latency(const Hardware& hardware, Opcode opcode, const Map& map);
Cycle row_latency(const Hardware& hardware, const RowPass& rows);
Cycle custom_latency(const Hardware& hardware, const Custom& custom);
Cycle move_latency(const Hardware& hardware, const Transfer& move);

/// For all but LOAD, STORE and INDEX, whose time depends on the bus.
Cycle latency(const Hardware& hardware, const Instruction& instruction);

}  // namespace takt
