// What the hardware does for an instruction, which is what costs energy. Like a latency, it follows
// from the fields and the config. docs/reports.md defines each count.
#pragma once

#include <array>
#include <cstdint>

#include "isa/instructions/instruction.h"

namespace takt {

struct UnitActivity {
  std::int64_t macs = 0;             // in the engine's format; a 16-bit product counts once
  std::int64_t lane_operations = 0;  // of MAP, GATHER, ROW and CUSTOM; terms of sums and maxima
  std::int64_t results = 0;          // that the engine's drain finished
  bool operator==(const UnitActivity&) const = default;
};

struct MemoryActivity {
  /// A unit's read takes its port's whole width. Writes, and reads by the bus, count their own
  /// bytes.
  std::int64_t read_bytes = 0, written_bytes = 0;
  bool operator==(const MemoryActivity&) const = default;
};

/// In whole bus words. It comes from a run, since addresses and the order of bursts decide it.
struct DramActivity {
  std::int64_t read_bytes = 0, written_bytes = 0, activations = 0;
  DramActivity& operator+=(const DramActivity& other);
  bool operator==(const DramActivity&) const = default;
};

struct Activity {
  std::array<UnitActivity, kUnitCount> units{};
  std::array<MemoryActivity, kMemoryCount> memories{};
  /// Weights are all of the program's constants. Code belongs to the run, and to no layer.
  DramActivity weights, tensors, code;

  DramActivity dram() const;
  Activity& operator+=(const Activity& other);
  bool operator==(const Activity&) const = default;
};

/// Adds what a legal instruction does on the chip.
void add_activity(const Hardware& hardware, const Instruction& instruction, Activity& activity);

}  // namespace takt
