// A small map has too few rows to be handed from unit to unit in bands, so a convolution, the
// depthwise layer that alone reads it and that one's global pool hand it on by channels.
#pragma once

#include <span>

#include "compiler/backend/context.h"
#include "compiler/backend/engine/linked_tiling.h"

namespace takt {

/// The first's output must be a whole tensor that only `depthwise` reads.
bool can_run_by_channels(const Hardware& hardware, const EngineLayer& first,
                         const EngineLayer& depthwise);

/// The array, which takes about `first_cycles` for the first layer, also sums the pool and may take
/// the depthwise layer's last channels. Returns the first's unit.
Unit run_by_channels(Context& context, std::span<const Unit> units, EngineLayer first,
                     const LinkedLayer& depthwise, const std::optional<LinkedLayer>& pool,
                     double first_cycles);

}  // namespace takt
