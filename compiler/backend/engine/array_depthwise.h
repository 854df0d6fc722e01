// A depthwise layer on an array, in slices of a few channels. The threads hold several neighbouring
// pixels of a slice, and the weights between different channels are zero.
#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"
#include "support/integer.h"

namespace takt {

struct ArraySlicing {
  std::int64_t channels = 0, fold = 1;
  double cycles = 0, link_cycles = 0;  // estimates, for one slice

  double cycles_for(std::int64_t count) const {
    return cycles * static_cast<double>(ceil_div(count, channels));
  }
};

/// Whether the processor's main array can take parts of this WINDOW layer.
bool array_can_share(const Hardware& hardware, const EngineLayer& layer);
/// The ways to slice `rows` output rows of it.
std::vector<ArraySlicing> slicings_of(const Hardware& hardware, const EngineLayer& layer,
                                      std::int64_t rows);
/// Roughly how long the vector unit takes for `channels` of it, without folding pixels.
double window_cycles(const Hardware& hardware, const EngineLayer& layer, std::int64_t channels);
/// Runs a slice, and leaves the layer listed under the vector unit.
void run_slice_on_array(Context& context, EngineLayer slice, std::int64_t fold);

}  // namespace takt
