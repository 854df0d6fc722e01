// Where a run's time went, layer by layer. docs/reports.md defines each figure.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "isa/config/board_fit.h"
#include "isa/instructions/activity.h"
#include "isa/program/program.h"
#include "isa/program/timeline.h"
#include "reports/causes.h"

namespace takt {

/// Cycles of the critical path, by what fills them.
struct CriticalCycles {
  std::array<Cycle, kUnitCount> running{};
  Cycle fetching = 0;
  Cycle moving = 0;  // of the store unit's: MOVEs, which stay on chip
};

/// Cycles by Cause.
using Waits = std::array<Cycle, kCauseCount>;

struct LayerProfile : Layer {
  Cycle start = 0, end = 0;  // without transfers made ahead of time; layers overlap
  Cycle cycles = 0;          // its share of the critical path: the shares sum to the run's cycles
  CriticalCycles critical;   // sums to `cycles`
  Cycle busy = 0;            // its unit ran it
  Waits waits{};             // with `busy`, they sum to end - start
  std::int64_t instructions = 0, dram_bytes = 0;
  double utilisation = 0;  // of its unit's MACs, from 0 to 1
  Activity activity;

  /// The name of the longest of `waits`; empty if it never waited.
  std::string_view waited_for() const;
};

struct Profile {
  std::string network;
  double frequency_mhz = 0;
  std::int64_t frames = 1;
  Cycle cycles = 0;
  double frames_per_second = 0;
  double tokens_per_second = 0;  // of a decoder
  std::int64_t macs = 0, dram_bytes = 0, instructions = 0;
  std::int64_t assumed_indices = 0;  // that a timing-only run took to be 0
  std::array<std::int64_t, kUnitCount> peak_macs_per_cycle{}, unit_macs{};
  std::array<Cycle, kUnitCount> busy{};
  std::array<Waits, kUnitCount> waits{};  // each unit's, until its last instruction
  CriticalCycles critical;
  Activity activity;                 // the layers', and the code's DRAM traffic
  std::vector<LayerProfile> layers;  // in the order of Program::layers

  /// The share of a unit's MACs that did useful work, over the whole run.
  double utilisation(Unit unit) const;
};

/// Takes time in proportion to the number of instructions. A board's timeline has none, and its
/// profile no layers.
Profile make_profile(const Program& program, const Timeline& timeline);

/// The table that `takt run` prints.
std::string profile_text(const Profile& profile);

struct OutputFile {
  std::string name, file;
};

/// The document of `takt run --json`.
std::string profile_json(const Profile& profile, const BoardFit& fit,
                         const std::vector<OutputFile>& outputs = {});

/// A row per layer.
std::string profile_csv(const Profile& profile);

}  // namespace takt
