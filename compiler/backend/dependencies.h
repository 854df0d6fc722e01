#pragma once

#include <span>
#include <vector>

#include "isa/instructions/instruction.h"

namespace takt {

/// Instructions of one stream keep their order. Each compute unit is a stream, and so are the
/// transfers of each scratchpad, and those from the buffer to each.
inline constexpr int kStreamCount = 2 * kMemoryCount + kUnitCount;
int stream_of(const Instruction& instruction);

/// For each instruction, the latest of every other stream that must end before it starts.
struct Dependencies {
  std::vector<int> targets;
  std::vector<std::size_t> offsets{0};

  std::span<const int> operator[](std::size_t instruction) const {
    return {targets.data() + offsets[instruction], offsets[instruction + 1] - offsets[instruction]};
  }
};

/// `last_index` is the last INDEX before them, and becomes the last among them.
Dependencies find_dependencies(const Hardware& hardware, std::span<const Instruction> instructions,
                               Index& last_index);

}  // namespace takt
