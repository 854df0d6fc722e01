// The bus inside the processor. Its calls carry cycles; only the way out to a platform's memory
// uses sockets, so that a sweep does not pay for them.
#pragma once

#include "isa/program/timeline.h"
#include "models/dram_timing.h"
#include "models/tlm/burst_cutter.h"
#include "support/array.h"

namespace takt {

/// A burst, from its grant until its master has the answer.
struct BusBurst {
  // From the master.
  std::int64_t address = 0;            // in the program's memory, without the base
  int bytes = 0;                       // whole bus words
  int skipped = 0, wanted = 0;         // the bytes that count
  std::uint8_t* scratchpad = nullptr;  // where those go or come from; null without values
  std::int64_t instruction = 0;
  bool ends_instruction = false;

  // From the arbiter.
  Master master = Master::Fetch;
  int port = 0;
  Cycle grant = 0;
  std::size_t record = 0;  // in the timeline's bursts

  // From the memory.
  bool answered = false, failed = false;
  int activations = 0;
  Cycle answer = 0;                    // of a read's last beat, or of a write's response
  const std::uint8_t* data = nullptr;  // a read's wanted bytes
  Bytes buffer;                        // for a memory that has to keep them

  bool is_write() const { return master == Master::Store; }
  bool carries_values() const { return scratchpad != nullptr || master == Master::Fetch; }
};

/// A LOAD or a STORE under way. All but its last burst concern only the bus and the two memories,
/// so the arbiter may take them from here itself, and count them.
struct OpenTransfer {
  BurstCutter cutter;
  std::uint8_t* scratchpad = nullptr;  // its first byte; null without values
  std::int64_t bytes = 0, activations = 0;
};

/// A memory that is nothing but the DRAM's timing and its content, below `bytes`.
struct BareMemory {
  DramTiming* dram = nullptr;
  std::int64_t bytes = 0;
  std::uint8_t* content = nullptr;  // in a run with values
};

class BusMaster {
 public:
  /// Describes the burst that it asked for, and may ask for the next.
  virtual void granted(BusBurst& burst) = 0;
  /// Follows for each burst, in the order of the grants, and no later than cycle `done`.
  virtual void completed(const BusBurst& burst, Cycle done) = 0;

 protected:
  ~BusMaster() = default;
};

class BusSlave {
 public:
  /// Either answers the burst at once, or calls `Arbiter::collect` when it has.
  virtual void serve(BusBurst& burst) = 0;
  virtual BareMemory bare_memory() { return {}; }

 protected:
  ~BusSlave() = default;
};

}  // namespace takt
