#include "isa/instructions/latency.h"

namespace takt {

Cycle move_latency(const Hardware& hardware, const Transfer& move) {
  return Cycle{move.planes} * move.rows * ceil_div(move.bytes, hardware.bus_bytes) +
         kScratchpadReadCycles + 3;
}

Cycle latency(const Hardware& hardware, const Instruction& instruction) {
  const Operands& operands = instruction.operands;
  switch (instruction.opcode) {
    case Opcode::Move: return move_latency(hardware, std::get<Transfer>(operands));
    case Opcode::Dot:
    case Opcode::Window:
      return dot_latency(hardware.engine(instruction.unit), std::get<Dot>(operands));
    case Opcode::Map:
    case Opcode::Gather: return map_latency(hardware, instruction.opcode, std::get<Map>(operands));
    case Opcode::Row: return row_latency(hardware, std::get<RowPass>(operands));
    case Opcode::Custom: return custom_latency(hardware, std::get<Custom>(operands));
    case Opcode::Nop:
    case Opcode::Index:
    case Opcode::Load:
    case Opcode::Store: break;
  }
  return 1;
}

}  // namespace takt
