// Attention's masks: as small and as few as they can be, and in a form that eight bits can hold.
#pragma once

#include "compiler/graph/graph.h"

namespace takt {

/// Far more than scores differ by, and yet few enough of their steps for an addition to stay exact.
inline constexpr float kSoftMask = -256;

/// Computes a mask once for all layers and without the axes along which it only repeats. Drops
/// masks that hide nothing, and guards against NaNs that cannot occur.
void simplify_masks(Graph& graph);

/// Raises the huge negative constants on the way to a softmax to kSoftMask, which hides as much,
/// adds them where the model selects them, and drops the guards against the NaNs that only those
/// could cause.
void soften_masks(Graph& graph);

}  // namespace takt
