#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

/// The sum over a map is the product of a row of ones and the map, which the array takes as its
/// weights, a pixel a cycle. Returns false, and emits nothing, if WINDOW would be no slower.
bool sum_on_array(Context& context, const Node& node, const EngineLayer& pool);

}  // namespace takt
