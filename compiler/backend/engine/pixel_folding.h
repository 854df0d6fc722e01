// Layers with few channels fill an engine by taking several neighbouring pixels as one.
#pragma once

#include "compiler/backend/engine/tiling.h"

namespace takt {

/// Beyond this, the drain binds whatever the channels.
inline constexpr std::int64_t kWidestFold = 8;

/// For DOT in integers: the layer whose every pixel is several columns of this one's, with zeros
/// among its weights. Nothing unless that takes fewer steps.
std::optional<EngineLayer> with_folded_pixels(const Engine& engine, EngineLayer layer);

/// The same for any `fold` that divides the output's columns.
EngineLayer folded_by(EngineLayer layer, std::int64_t fold);
/// The steps that one folded pixel takes, for `depth` input channels.
std::int64_t folded_steps(const Engine& engine, const op::Window& window, std::int64_t depth,
                          std::int64_t fold);

/// For WINDOW: how many columns of a tile to take at once where none of them meets padding.
std::int64_t window_fold(const Hardware& hardware, const EngineLayer& layer, const Tiling& tile);

}  // namespace takt
