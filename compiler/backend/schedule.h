#pragma once

#include "compiler/backend/dependencies.h"

namespace takt {

/// A program order for `instructions`. Fetch and the DMA units work in order, so the streams are
/// merged by estimated start: weights are then fetched ahead, and layers on different units
/// overlap.
std::vector<int> schedule(const Hardware& hardware, std::span<const Instruction> instructions,
                          const Dependencies& dependencies);

}  // namespace takt
