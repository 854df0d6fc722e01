// A depthwise layer takes the vector unit far longer than the layers beside it take the array. So
// the array, which would wait, computes a part of it.
#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

/// Runs a WINDOW layer that reads `input`, and whose drain writes `output`. The array may take its
/// last rows, and the channels that would leave most lanes idle.
void run_depthwise(Context& context, const EngineLayer& layer, TensorId input, TensorId output);

}  // namespace takt
