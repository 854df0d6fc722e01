#include "models/tlm/sequencer.h"

#include "isa/instructions/latency.h"
#include "support/error.h"

namespace takt {
namespace {

/// How far a unit may run ahead of the kernel's time: well within what RunState remembers.
constexpr std::int64_t kInstructionsOfAQuantum = 256;

}  // namespace

Sequencer::Sequencer(const sc_core::sc_module_name& name, RunState& state, Unit unit)
    : sc_module(name),
      state_(state),
      unit_(unit),
      queue_(next_power_of_two(state.hardware.config.fetch.queue_depth + 1)) {
  SC_METHOD(advance);
  sensitive << changed_;
  dont_initialize();
}

void Sequencer::restart() {
  phase_ = Phase::Empty;
  register_free_ = 0;
  received_ = released_ = 0;
  changed_.cancel();
}

void Sequencer::Inlet::b_transport(Payload& payload, sc_core::sc_time& delay) {
  RunState& state = sequencer.state_;
  try {
    Queued& queued = sequencer.queue_[sequencer.received_ & (sequencer.queue_.size() - 1)];
    queued.index = static_cast<std::int64_t>(payload.get_address());
    queued.dispatch = state.clock.after(delay);
    state.encoding.decode({payload.get_data_ptr(), payload.get_data_length()}, queued.instruction);
    ++sequencer.received_;
  } catch (const InputError& error) {
    state.fail(Fault::Illegal, sequencer.unit_,
               fmt::format("instruction {}: {}", payload.get_address(), error.what()));
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  if (sequencer.phase_ == Phase::Empty) sequencer.changed_.notify();
}

void Sequencer::advance() {
  while (!state_.failed()) {
    if (phase_ == Phase::Starting) begin();
    if (phase_ == Phase::Empty && released_ < received_) {
      const Cycle beats = state_.encoding.beats(front().instruction.opcode);
      state_.taken[index(unit_)].post(
          std::max(front().dispatch + delay::kQueueToUnit, register_free_ + beats - 1));
      phase_ = Phase::Waiting;
    }
    if (phase_ != Phase::Waiting || !plan_start()) return;
    phase_ = Phase::Starting;
    if (!state_.launch.runs_ahead || released_ % kInstructionsOfAQuantum == 0) {
      return changed_.notify(state_.clock.until(start_));
    }
  }
}

void Sequencer::begin() {
  phase_ = Phase::Running;
  timing().start = start_;
  const Instruction& instruction = front().instruction;
  try {
    state_.legality->check(instruction);
    if (instruction.opcode == Opcode::Nop) {
      retire(start_ + latency(state_.hardware, instruction));
    } else {
      execute(instruction, start_);
    }
  } catch (const InputError& error) {
    fail(Fault::Illegal, current(), instruction.opcode, error.what());
  }
}

bool Sequencer::plan_start() {
  const Instruction& instruction = front().instruction;
  Precedence& why = state_.cause(current());
  Cycle condition = state_.taken[index(unit_)].cycles.back();
  const auto held_by = [&](Unit unit, std::int32_t blocker) {
    why.cause = unit == unit_ ? Cause::OwnUnit : cause_of_waiting_for(unit);
    why.blocker = blocker;
  };
  if (condition > front().dispatch + delay::kQueueToUnit) held_by(unit_, why.previous);
  // The bus keeps LOADs and STOREs in order, so only they may start before the last one has ended.
  const bool overlaps = instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Store;
  Stamps& own = state_.retired[index(unit_)];
  if (!overlaps && own.count() < released_) {
    own.wake(changed_);
    return false;
  }
  if (!overlaps && own.count() > 0 && own.cycles.back() > condition) {
    condition = own.cycles.back();
    held_by(unit_, why.previous);
  }
  for (const Wait& wait : instruction.waits) {
    Stamps& retired = state_.retired[index(wait.unit)];
    if (retired.count() < wait.count) {
      retired.wake(changed_);
      return false;
    }
    const std::int64_t awaited = wait.count - 1;
    const Trail<std::int32_t>& issued = state_.issued[index(wait.unit)];
    if (!retired.cycles.remembers(awaited) || !issued.remembers(awaited)) continue;
    if (retired.cycles[awaited] < condition) continue;
    condition = retired.cycles[awaited];
    held_by(wait.unit, issued[awaited]);
  }
  start_ = condition + delay::kConditionToStart;
  return true;
}

void Sequencer::release(Cycle cycle) {
  phase_ = Phase::Empty;
  register_free_ = cycle + 1;
  ++released_;
}

void Sequencer::end(std::int64_t instruction, Cycle cycle) {
  state_.timing(instruction).end = cycle;
  state_.retired[index(unit_)].post(cycle);
  state_.finish_one(cycle);
}

void Sequencer::retire(Cycle cycle) {
  end(current(), cycle);
  release(cycle);
}

void Sequencer::fail(Fault code, std::int64_t instruction, Opcode opcode, std::string_view cause) {
  state_.fail(code, unit_,
              fmt::format("instruction {} ({} on {}): {}", instruction, info(opcode).name,
                          name_of(unit_), cause));
}

}  // namespace takt
