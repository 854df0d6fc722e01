#include "compiler/backend/dependencies.h"

#include "compiler/backend/assembler.h"
#include "compiler/backend/history.h"

namespace takt {

int stream_of(const Instruction& instruction) {
  const auto* transfer = std::get_if<Transfer>(&instruction.operands);
  if (transfer == nullptr) return 2 * kMemoryCount + index(instruction.unit);
  return Memory(transfer->memory) == kBuffer ? kMemoryCount + transfer->far_memory
                                             : transfer->memory;
}

Dependencies find_dependencies(const Hardware& hardware, std::span<const Instruction> instructions,
                               Index& last_index) {
  Dependencies dependencies;
  dependencies.offsets.reserve(instructions.size() + 1);
  History history;
  std::vector<Access> accesses;
  for (const Instruction& instruction : instructions) {
    if (instruction.opcode == Opcode::Index) last_index = std::get<Index>(instruction.operands);
    footprint(hardware, instruction, last_index, accesses);
    history.begin_instruction(stream_of(instruction));
    for (const Access& access : accesses) {
      // Nothing writes the constants.
      if (access.begin < Assembler::kConstants) history.record(access);
    }
    history.end_instruction(dependencies.targets);
    dependencies.offsets.push_back(dependencies.targets.size());
  }
  return dependencies;
}

}  // namespace takt
