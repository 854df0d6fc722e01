#pragma once

#include <functional>

#include "compiler/backend/dependencies.h"

namespace takt {

/// A number of instructions for each unit.
using UnitCounts = std::array<std::int32_t, kUnitCount>;

/// Passes the instructions to `output` in `order`, each with the waits that its dependencies need
/// and its own index. One that needs more waits than it has room for follows a NOP with the rest.
/// They all start after the `earlier` instructions have ended, and are then added to those.
void add_waits(std::span<Instruction> instructions, const Dependencies& dependencies,
               const std::vector<int>& order, UnitCounts& earlier,
               const std::function<void(Instruction&, int)>& output);

}  // namespace takt
