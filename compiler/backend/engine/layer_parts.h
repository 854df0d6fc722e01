// Parts of a layer, each a layer of its own.
#pragma once

#include "compiler/backend/engine/engine_layer.h"

namespace takt {

/// Some output rows of a layer that adds no residual.
EngineLayer rows_of(EngineLayer layer, std::int64_t first, std::int64_t count);
/// Some output channels of a layer, with all its inputs.
EngineLayer output_channels_of(EngineLayer layer, std::int64_t first, std::int64_t count);
/// Some channels of a WINDOW layer.
EngineLayer channels_of(EngineLayer layer, std::int64_t first, std::int64_t count);

}  // namespace takt
