#include "models/tlm/compute_unit.h"

#include "isa/instructions/latency.h"

namespace takt {

void ComputeUnit::execute(const Instruction& instruction, Cycle start) {
  if (state_.launch.with_values) {
    datapath_for(instruction.opcode).execute(instruction, *state_.scratchpads);
  }
  retire(start + latency(state_.hardware, instruction));
}

Datapath& ComputeUnit::datapath_for(Opcode opcode) {
  const Hardware& hardware = state_.hardware;
  if (opcode == Opcode::Dot || opcode == Opcode::Window) {
    if (!engine_) engine_ = make_engine_datapath(hardware, unit_);
    return *engine_;
  }
  if (opcode == Opcode::Row) {
    if (!rows_) rows_ = make_row_datapath();
    return *rows_;
  }
  if (!lanes_) {
    lanes_ = unit_ == Unit::Custom ? make_custom_datapath(hardware, state_.lanes)
                                   : make_alu_datapath(hardware);
  }
  return *lanes_;
}

}  // namespace takt
