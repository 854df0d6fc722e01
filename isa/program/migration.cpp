#include <algorithm>

#include "isa/instructions/encoding.h"
#include "isa/program/byte_tables.h"
#include "isa/program/stored_program.h"
#include "support/error.h"

namespace takt {

Program migrate(StoredProgram stored) {
  Program& program = stored.program;
  const Hardware hardware(program.config);
  if (stored.format == code_format(hardware)) return std::move(program);
  if (program.code_address < 0 || program.code_address > program.dram_bytes ||
      program.dram_bytes > std::int64_t{1} << program.config.bus.address_bits) {
    refuse("its code or its DRAM size is out of range");
  }

  // Loops come out unrolled.
  const Encoding encoding(hardware);
  Bytes code;
  ByteTablePacker tables(program);
  const bool packs_tables = ByteTablePacker::is_needed(stored.format);
  std::int64_t room = std::min(std::ssize(program.layer_of_instruction), kMostStoredInstructions);
  decode_by_name(stored.format, program.config, program.code, [&](const Instruction& instruction) {
    if (--room < 0) refuse("it has more instructions than its layers, or than can be migrated");
    encoding.append(instruction, code);
    if (packs_tables) tables.follow(instruction);
  });
  const auto region = std::ranges::find_if(program.regions, [&](const Region& candidate) {
    return candidate.address == program.code_address && candidate.bytes == std::ssize(program.code);
  });
  if (code.size() > program.code.size()) {
    const std::int64_t burst_bytes = std::int64_t{hardware.bus_bytes} * hardware.burst_words;
    const bool is_last = region != program.regions.end() &&
                         std::ranges::max_element(program.regions, {}, &Region::address) == region;
    if (!is_last) program.code_address = round_up(program.dram_bytes, burst_bytes);
    program.dram_bytes = std::max(program.dram_bytes,
                                  round_up(program.code_address + std::ssize(code), burst_bytes));
  }
  program.code = std::move(code);
  if (region != program.regions.end()) {
    region->address = program.code_address;
    region->bytes = std::ssize(program.code);
  }
  return std::move(program);
}

}  // namespace takt
