// Layers put in front of an imported network, so that the processor takes frames as a camera or a
// driver delivers them.
#pragma once

#include "compiler/import/common/colour.h"
#include "compiler/inputs/image.h"

namespace takt {

/// How the frames arrive. What is not set is as the model has it.
struct InputAdapter {
  std::optional<ColourOptions> nv12;
  std::optional<ElementType> type;  // uint8 for NV12
  std::optional<op::Layout> layout;
  std::optional<std::int64_t> gap;  // the batch lies side by side, this many columns apart
  PixelOptions pixels;

  bool reshapes() const { return nv12 || layout || gap; }
  bool converts() const { return reshapes() || type; }
};

/// What of the processor shapes the layers. A sweep keeps a graph for each PrepareOptions, so this
/// may hold no more than those do.
struct AdaptingProcessor {
  bool int8 = false, float_lanes = true;
};

/// Adapts the first input, which keeps its name.
Graph adapt_input(Graph graph, InputAdapter adapter, const AdaptingProcessor& processor = {});

}  // namespace takt
