#pragma once

#include <optional>

#include "isa/instructions/encoding.h"
#include "reports/profile.h"

namespace takt {

/// Makes a Profile from a run that arrives in parts, in memory that does not grow with the run. The
/// critical path is traced within each part, from the instruction that ends last.
class Profiler {
 public:
  /// `program` outlives it.
  explicit Profiler(const Program& program);

  /// For SimulateOptions::on_part.
  void add(const Timeline& part);
  /// Takes the run's result, which holds the instructions after the last part.
  Profile finish(const Timeline& rest) &&;

 private:
  struct Progress {
    std::optional<Unit> unit;
    Cycle explained = 0;  // `busy` and `waits` cover the layer up to here
    Unit last_to_end = Unit::Load;
    bool computes = false;  // rather than only moving data
    bool settled = false;   // its start no longer moves
  };

  void take(const Timeline& part, std::optional<Cycle> end_of_run);
  void forget_all_but_latest();
  std::uint32_t layer_of(std::int32_t i) const {
    return program_.layer_of_instruction.at(window_.first + i);
  }
  void count_activity(std::int32_t i, const Instruction& instruction);
  void add_span(std::int32_t i);
  void blame(std::int32_t waiting, Cycle from, Waits& waits) const;
  void add_waits(std::int32_t i);
  void add_critical_path(std::optional<Cycle> end_of_run);
  void finish_layers();

  const Program& program_;
  const Hardware hardware_;
  const Encoding encoding_;
  CodeReader reader_;
  Profile profile_;
  std::vector<Progress> progress_;
  std::array<Cycle, kUnitCount> idle_from_{};
  Cycle traced_ = 0;  // the critical path is known up to here

  /// The latest instructions. Their causes count from the window's first.
  Timeline window_;
  std::vector<Unit> units_;
  std::vector<bool> is_move_;
  /// When the unbroken chain of its own layer's instructions that leads to each one began.
  std::vector<Cycle> led_from_;
};

}  // namespace takt
