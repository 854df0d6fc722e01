#pragma once

#include "compiler/passes/four_bits.h"
#include "compiler/quantise/calibration.h"

namespace takt {

/// Whether any matrix product of a float network will get weights of 4 bits.
bool needs_moments(const Graph& graph);

/// What those products meet on the samples.
MomentsOfWeights input_moments(const Graph& graph, const Samples& samples);

}  // namespace takt
