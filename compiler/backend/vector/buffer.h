// What a Value lives in. Only Machine looks inside.
#pragma once

#include "compiler/backend/vector/machine.h"
#include "compiler/backend/vector/staging.h"

namespace takt::alu {

inline constexpr std::int64_t kWord = 4;

/// A stretch of vector.work, or a load.
struct Buffer {
  Buffer(Machine& owner, std::int64_t size)
      : machine(owner), bytes(size), in_rehearsal(owner.rehearsing_) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { machine.used_.erase(address); }

  Machine& machine;
  std::int64_t bytes;
  bool in_rehearsal;
  std::int64_t address = -1;
  std::vector<Machine::Step> steps;  // that will fill it
  Staging staging;
  std::array<Slot, 2> slots;  // in vector.input and vector.weights
};

}  // namespace takt::alu
