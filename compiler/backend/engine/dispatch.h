// Gives a layer to the engine that runs it fastest.
#pragma once

#include <span>

#include "compiler/backend/context.h"
#include "compiler/backend/engine/linked_tiling.h"

namespace takt {

/// An addition that takes a layer's tiles over the on-chip link. The layer's output is then the
/// sum.
struct Residual {
  View other;
  Custom settings;
  int node;
};

/// Those of `units` that the processor has, for operands of `type`, and that `mma.use` allows.
/// If there are none, throws InputError naming the key that would make the first one serve.
std::vector<Unit> usable_engines(const Hardware& hardware, std::vector<Unit> units,
                                 ElementType type);

/// Joins narrow groups into wider ones with block-diagonal weights. That takes no more steps, and
/// moves longer runs. It is for integers only: a NaN times a zero weight would cross groups.
EngineLayer with_joined_groups(EngineLayer layer, int threads);

/// Returns the unit that it chose.
Unit run_on_engine(Context& context, std::span<const Unit> units, EngineLayer layer,
                   std::optional<Residual> residual = {});

/// Runs both layers with the first's output kept on chip, if that is estimated to be faster.
/// `has_bands` says that they could overlap through the buffer instead. Returns the first's unit,
/// or else emits nothing.
std::optional<Unit> run_linked(Context& context, std::span<const Unit> units, EngineLayer first,
                               const LinkedLayer& second, bool has_bands);

}  // namespace takt
