#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/tiling.h"

namespace takt {

/// As `choose_tiling`, but layers of one form share one search. Networks repeat their layers.
std::optional<Tiling> tiling_of(Context& context, Unit unit, const EngineLayer& layer);

}  // namespace takt
