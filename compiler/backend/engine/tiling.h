#pragma once

#include "compiler/backend/engine/engine_layer.h"
#include "support/integer.h"

namespace takt {

/// How a layer is cut. A tile is rows x columns output pixels of `channels`. Its sums may be split
/// into chunks of the kernel and input channels, an instruction each.
struct Tiling {
  std::int64_t rows = 0, columns = 0, channels = 0;
  std::int64_t kernel_rows = 0, kernel_columns = 0, depth = 0;  // a chunk; depth is input channels
  bool channels_outermost = false;                              // otherwise pixels are
  double estimated_cycles = 0;

  bool operator==(const Tiling&) const = default;
};

/// The tiling with the least estimated time; nothing if the unit's memories hold no tile at all.
std::optional<Tiling> choose_tiling(const Hardware& hardware, Unit unit, const EngineLayer& layer);

/// The input positions that `outputs` consecutive outputs reach along one axis, with padding.
constexpr std::int64_t input_extent(const op::Window& window, int axis, std::int64_t outputs,
                                    std::int64_t kernel) {
  return (outputs - 1) * window.stride[axis] + (kernel - 1) * window.dilation[axis] + 1;
}

/// The largest size of at most `most` that splits `whole` evenly; 0 if `most` is.
constexpr std::int64_t even_tile(std::int64_t whole, std::int64_t most) {
  return most < 1 ? 0 : ceil_div(whole, ceil_div(whole, most));
}

/// The next smaller size worth trying for tiles of `whole`: the even split below a power of two, or
/// with `finely` also below one and a half times that. The steps do not depend on where they start,
/// so a larger memory tries what a smaller one does.
constexpr std::int64_t smaller_tile(std::int64_t whole, std::int64_t size, bool finely = true) {
  const auto power = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(size - 1));
  return even_tile(whole, finely && power * 3 / 2 < size ? power * 3 / 2 : power);
}

/// The most channels, in or out, of one instruction.
std::int64_t most_features(const Hardware& hardware, Unit unit);
/// The bytes that a double-buffered tile may take.
std::int64_t half_of(const Hardware& hardware, Unit unit, Role role);

/// The bytes between the rows of a tile's weights.
std::int64_t weight_row_bytes(const Hardware& hardware, Unit unit, std::int64_t channels);

/// Sets the loop counts and blocks of the instruction for one tile and chunk.
void set_loops(Dot& dot, const Hardware& hardware, Unit unit, const op::Window& window,
               const Tiling& tile, bool chunked);

}  // namespace takt
