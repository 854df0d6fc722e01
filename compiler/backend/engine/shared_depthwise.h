// A depthwise layer takes the vector unit far longer than the layers beside it take the array. So
// the array, which would wait, computes its last rows.
#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

/// Runs a WINDOW layer with weights, which reads `input` and whose drain writes `output`.
void run_depthwise(Context& context, EngineLayer layer, TensorId input, TensorId output);

}  // namespace takt
