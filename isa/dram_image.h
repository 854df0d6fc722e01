// The driver's side of a run: what it puts into DRAM before, and takes out after.
#pragma once

#include <span>
#include <vector>

#include "isa/program/program.h"

namespace takt {

/// `program.dram_bytes` bytes holding the code, the constants and `inputs`, in binding order.
/// Throws InputError if an input's shape or type is not the model's.
Bytes make_dram_image(const Program& program, const std::vector<Array>& inputs);
/// The same, made in the memory of the program's largest region, which loses its content.
Bytes take_dram_image(Program& program, const std::vector<Array>& inputs);

/// Replaces the inputs of an image, for a further run.
void write_inputs(const Program& program, const std::vector<Array>& inputs,
                  std::span<std::uint8_t> dram);

/// The outputs in the model's own layout and type.
std::vector<Array> read_outputs(const Program& program, std::span<const std::uint8_t> dram);

}  // namespace takt
