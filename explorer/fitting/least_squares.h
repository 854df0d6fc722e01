// Fits LogicWeights to synthesis runs.
#pragma once

#include <vector>

#include "explorer/fitting/parts.h"

namespace takt {

/// A weight for each term that the samples have. None is negative.
LogicWeights fit_terms(const std::vector<PartSample>& samples);

/// A family's file, times one factor for LUTs and one for flip-flops.
LogicWeights fit_scale(const std::vector<PartSample>& samples, LogicWeights reference);

}  // namespace takt
