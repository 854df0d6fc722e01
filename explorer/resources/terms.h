// The terms of each group of modules in hardware/rtl.
#pragma once

#include "explorer/resources/tally.h"

namespace takt {

/// All but the compute units: the top level, control, transfers, ports and the buffer.
void add_control(ResourceTally& tally);
/// The serial link of a Lattice project, and its on-chip memory in place of DRAM.
void add_board(ResourceTally& tally);

/// takt_memory, with ports of so many bytes. An absent scratchpad adds nothing.
void add_memory(ResourceTally& tally, Memory memory, std::int64_t write_port,
                std::int64_t read_port);
/// An engine's scratchpad of biases and scales.
void add_parameters(ResourceTally& tally, Unit unit);
void add_rotator(ResourceTally& tally, std::int64_t lanes, std::int64_t lane_bits);

/// takt_engine, with its parameters and residuals.
void add_engine(ResourceTally& tally, Unit unit);
void add_alu(ResourceTally& tally);
/// takt_row_unit, and the choices through which it borrows from the engine.
void add_row_unit(ResourceTally& tally);
void add_custom(ResourceTally& tally);

void add_requantisers(ResourceTally& tally, std::int64_t lanes, int input_bits);
void add_float_adders(ResourceTally& tally, std::int64_t lanes);
void add_float_multipliers(ResourceTally& tally, std::int64_t lanes);
void add_float_clamps(ResourceTally& tally, std::int64_t lanes);

}  // namespace takt
