// Tiles for a convolution and the WINDOW layer that takes its results over the on-chip link.
#pragma once

#include "compiler/backend/engine/tile_costs.h"

namespace takt {

struct LinkedLayer {
  EngineLayer layer;
  int node;
};

/// A tile of the first layer is the input of a tile of the second. Where windows overlap, the first
/// computes the shared pixels again.
struct LinkedTiling {
  Tiling first, second;
  double estimated_cycles = 0;
};

/// Nothing if no tile fits both units double-buffered, with its sums in one piece.
std::optional<LinkedTiling> choose_linked_tiling(const Hardware& hardware, Unit unit,
                                                 const EngineLayer& first,
                                                 const EngineLayer& second);

/// What the same two layers add to a run if the tensor between them goes through memory.
double cycles_without_link(const Hardware& hardware, const TileCost& first, const TileCost& second);

}  // namespace takt
