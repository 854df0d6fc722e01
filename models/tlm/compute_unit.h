#pragma once

#include "models/datapath/datapath.h"
#include "models/tlm/sequencer.h"

namespace takt {

/// Conv, fc, mma, vector or custom. It applies an instruction at its start, and is busy for the
/// instruction's latency.
class ComputeUnit : public Sequencer {
 public:
  using Sequencer::Sequencer;

 private:
  void execute(const Instruction& instruction, Cycle start) override;
  Datapath& datapath_for(Opcode opcode);

  std::unique_ptr<Datapath> engine_, lanes_, rows_;
};

}  // namespace takt
