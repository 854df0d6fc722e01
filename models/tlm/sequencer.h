#pragma once

#include <vector>

#include "models/tlm/run_state.h"
#include "models/tlm/sockets.h"

namespace takt {

/// What every unit has: a queue, an instruction register, and the waits before a start.
class Sequencer : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Sequencer);
  Sequencer(const sc_core::sc_module_name& name, RunState& state, Unit unit);

  tlm::tlm_target_socket<>& instruction_socket() { return inlet_.socket; }
  void restart();

 protected:
  /// Runs in the start cycle of any instruction but NOP, and leads, then or later, to `release` and
  /// `end`. May throw InputError.
  virtual void execute(const Instruction& instruction, Cycle start) = 0;

  /// The current instruction needs the register until this cycle.
  void release(Cycle cycle);
  /// Follows a `release` from outside `execute`.
  void resume() { changed_.notify(); }
  /// The oldest instruction that was released and has not ended, `instruction`, ends in this cycle.
  void end(std::int64_t instruction, Cycle cycle);
  /// Releases and ends the current instruction.
  void retire(Cycle cycle);
  /// Stops the run, blaming an instruction of this unit.
  void fail(Fault code, std::int64_t instruction, Opcode opcode, std::string_view cause);
  std::int64_t current() const { return front().index; }
  InstructionTiming& timing() { return state_.timing(current()); }

  RunState& state_;
  const Unit unit_;

 private:
  struct Inlet : Target {
    explicit Inlet(Sequencer& owner) : Target("instructions"), sequencer(owner) {}
    void b_transport(Payload& payload, sc_core::sc_time& delay) override;
    Sequencer& sequencer;
  };
  struct Queued {
    std::int64_t index;
    Cycle dispatch;
    Instruction instruction;
  };
  enum class Phase : std::uint8_t { Empty, Waiting, Starting, Running };

  const Queued& front() const { return queue_[released_ & (queue_.size() - 1)]; }
  void advance();
  void begin();
  /// Whether the cycle of the start is certain yet. If not, it is woken once it may be.
  bool plan_start();

  Inlet inlet_{*this};
  std::vector<Queued> queue_;  // a ring; the front is in the register unless the phase is Empty
  sc_core::sc_event changed_;
  Phase phase_ = Phase::Empty;
  Cycle register_free_ = 0, start_ = 0;
  std::int64_t received_ = 0, released_ = 0;  // instructions
};

}  // namespace takt
