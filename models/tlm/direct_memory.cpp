#include "models/tlm/direct_memory.h"

#include <algorithm>
#include <cstring>

#include "isa/instructions/control_delays.h"

namespace takt {

DirectMemory::DirectMemory(const Program& program, std::span<std::uint8_t> content, Bytes* stored)
    : timing_(program.config),
      program_(program),
      bytes_(round_up(program.dram_bytes, program.config.bus.ports * program.config.bus.bits / 8)),
      content_(content),
      stored_(stored) {}

void DirectMemory::serve(BusBurst& burst) {
  const Cycle now = burst.grant + delay::kGrantToAddress;
  burst.answered = true;
  burst.failed = burst.address < 0 || burst.address > bytes_ - burst.bytes ||
                 (burst.carries_values() && !move_values(burst));
  const DramAnswer answer = burst.failed
                                ? DramAnswer{now}
                                : timing_.access(now, burst.address, burst.bytes, burst.is_write());
  burst.answer = answer.done;
  burst.activations = answer.activations;
}

BareMemory DirectMemory::bare_memory() {
  if (content_.empty()) return {&timing_, bytes_};
  if (stored_ != nullptr) return {};
  return {&timing_, std::min(bytes_, std::ssize(content_)), content_.data()};
}

bool DirectMemory::move_values(BusBurst& burst) {
  const std::int64_t first = burst.address + burst.skipped;
  if (content_.empty()) {
    burst.data = &program_.code[first - program_.code_address];
    return true;
  }
  if (first + burst.wanted > std::ssize(content_)) return false;
  burst.data = &content_[first];
  if (!burst.is_write()) return true;
  std::memcpy(&content_[first], burst.scratchpad, burst.wanted);
  if (stored_ != nullptr) stored_->insert(stored_->end(), burst.data, burst.data + burst.wanted);
  return true;
}

}  // namespace takt
