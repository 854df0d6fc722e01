// The sum over a map is the product of a row of ones and the map, which an array takes as its
// weights, a pixel a cycle.
#pragma once

#include "compiler/backend/emitter.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

/// Whether a WINDOW layer sums whole maps in the buffer, and the main array can do so too.
bool array_can_sum(const Hardware& hardware, const EngineLayer& pool);
/// Whether it should. Whichever unit makes the map cannot sum it meanwhile.
bool array_sums_sooner(const Hardware& hardware, const EngineLayer& pool, bool array_is_idle);
/// With `in_bands`, it takes a few pixels at a time, and so follows the layer that makes them.
void sum_on_array(Emitter& emitter, const EngineLayer& pool, bool in_bands);

}  // namespace takt
