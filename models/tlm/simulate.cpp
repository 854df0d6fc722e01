#include "models/simulate.h"

#include "models/stall.h"
#include "models/tlm/core.h"
#include "models/tlm/direct_memory.h"
#include "models/tlm/fresh_context.h"
#include "support/error.h"

// SystemC's library refers to it, even in a program that has its own `main`.
[[gnu::weak]] int sc_main(int, char**) { return 0; }

namespace takt {

Timeline simulate(const Program& program, std::span<std::uint8_t> dram,
                  const SimulateOptions& options) {
  const FreshContext context;
  DirectMemory memory(program, dram, options.stored);
  Core core("processor", program.config, options.lanes, memory);
  core.state.on_part = options.on_part;
  core.start({.code_address = program.code_address,
              .code_bytes = std::ssize(program.code),
              .with_values = !dram.empty(),
              .record_bursts = options.record_bursts,
              .runs_ahead = dram.empty()});
  sc_core::sc_start();

  RunState& state = core.state;
  if (state.cancellation) std::rethrow_exception(state.cancellation);
  if (state.fault.code == Fault::Index) {
    const std::size_t at = state.issued[index(Unit::Load)][state.fault.index];
    refuse("the program stopped in layer {}: {}; correct the input",
           program.layers.at(program.layer_of_instruction.at(at)).name, state.fault.message);
  }
  if (state.failed()) refuse("the program stopped: {}", state.fault.message);
  if (state.unfinished > 0) {
    refuse("the program deadlocks:{}", describe_stall(program, state.timeline));
  }
  return std::move(state.timeline);
}

}  // namespace takt
