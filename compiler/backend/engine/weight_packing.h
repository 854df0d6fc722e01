// Which weights an engine takes in 4 bits, and their bytes in that form.
#pragma once

#include "compiler/backend/engine/engine_layer.h"
#include "compiler/graph/grouped_weights.h"

namespace takt {

/// Whether to pack the weights of a DOT whose loops are set, and which covers `depth` input
/// channels from `first` on. Each step must lie in one group, and packing must save bytes.
bool packs_weights(const Engine& engine, const EngineLayer& layer, const Dot& dot,
                   std::int64_t first, std::int64_t depth);

/// Packs a DOT's weights, which `plain` holds with a row for each element.
void pack_weights(const Engine& engine, const Dot& dot, std::span<const std::uint8_t> plain,
                  std::span<std::uint8_t> packed);

}  // namespace takt
