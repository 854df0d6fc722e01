// What the compute instructions do to the scratchpads, all at once and without time.
#pragma once

#include <memory>

#include "isa/instructions/instruction.h"
#include "models/datapath/lane_function.h"
#include "models/datapath/scratchpads.h"

namespace takt {

/// One unit's arithmetic, with whatever it keeps between instructions.
class Datapath {
 public:
  virtual ~Datapath() = default;
  /// The instruction has passed Legality::check.
  virtual void execute(const Instruction& instruction, Scratchpads& scratchpads) = 0;
};

/// DOT on conv, fc or mma; WINDOW on vector. `hardware` outlives each of these.
std::unique_ptr<Datapath> make_engine_datapath(const Hardware& hardware, Unit unit);
/// MAP and GATHER.
std::unique_ptr<Datapath> make_alu_datapath(const Hardware& hardware);
std::unique_ptr<Datapath> make_row_datapath();
std::unique_ptr<Datapath> make_custom_datapath(const Hardware& hardware,
                                               const LaneProvider& lanes = expression_lane);

}  // namespace takt
