// Calibration of a decoder from token ids alone. Its float model runs step by step, and so makes
// the caches that its steps meet.
#pragma once

#include "compiler/quantise/calibration.h"
#include "compiler/session/session.h"

namespace takt {

/// If the model has caches that the data leaves out, gives the request their shapes, and returns
/// true.
bool settle_caches(NetworkRequest& request, const Config& config);

/// One sample for each step, of the graph that such a request imports as.
Samples decoder_samples(const Graph& graph, const NetworkRequest& request);

}  // namespace takt
