#include "compiler/backend/engine/tile_costs.h"

#include <algorithm>

#include "compiler/backend/emitter.h"
#include "compiler/backend/engine/pixel_folding.h"
#include "isa/instructions/latency.h"

namespace takt {
namespace {

/// What an instruction costs beyond its latency. It also keeps programs short, and so quick to
/// simulate.
constexpr double kInstructionCycles = 12;
/// Bus time counts a little even where it hides behind compute, since other layers want the bus
/// too.
constexpr double kHiddenWeight = 0.15;

/// An engine idles for about a band at each end of a layer, but only the busier one's idling
/// counts.
constexpr double kBandWeight = 0.3;

}  // namespace

double overlapped(double compute, double bus) {
  return std::max(compute, bus) + kHiddenWeight * std::min(compute, bus);
}

std::int64_t TileCosts::stored(int axis, std::int64_t outputs, std::int64_t kernel) const {
  return std::min(layer_.input.shape[kRows + axis],
                  input_extent(layer_.window, axis, outputs, kernel));
}

double TileCosts::box_cycles(const View& view, std::int64_t rows, std::int64_t columns,
                             std::int64_t channels) const {
  std::int64_t bytes = channels * size_of(view.type);
  std::int64_t runs = rows * columns;
  if (layer_.runs && &view != &layer_.input) {
    runs *= ceil_div(channels, layer_.runs->length);
    bytes = layer_.runs->length;
  } else if (columns == 1 || view.strides[kColumns] == bytes) {
    bytes *= columns;
    runs = rows;
    if (view.strides[kRows] == bytes) bytes *= std::exchange(runs, 1);
  }
  if (is_in_buffer(view))
    return static_cast<double>(runs * ceil_div(bytes, hardware_.bus_bytes)) + kInstructionCycles;
  return bus_.occupancy(runs, bytes) + bus_.latency / 2;
}

double TileCosts::tile_compute(const Tiling& tile, double chunks) const {
  Dot dot = layer_.settings;
  const auto cycles = [&] {
    return static_cast<double>(dot_latency(hardware_.engine(unit_), dot)) + kInstructionCycles;
  };
  if (const std::int64_t fold = unit_ == Unit::Vector ? window_fold(hardware_, layer_, tile) : 1;
      fold > 1) {
    // About a column at each edge is left to an instruction of its own.
    Tiling edge = tile, middle = tile;
    edge.columns = 1;
    middle.columns = (tile.columns - 2) / fold;
    middle.channels *= fold;
    set_loops(dot, hardware_, unit_, layer_.window, edge, false);
    const double edges = 2 * cycles();
    set_loops(dot, hardware_, unit_, layer_.window, middle, false);
    return edges + cycles();
  }
  set_loops(dot, hardware_, unit_, layer_.window, tile, chunks > 1);
  const double last_chunk = cycles();
  dot.hold = 1;
  return last_chunk + (chunks > 1 ? (chunks - 1) * cycles() : 0);
}

std::array<TileCost, 2> TileCosts::of(const Tiling& tile) const {
  const auto real = [](std::int64_t n) { return static_cast<double>(n); };
  const Engine& engine = hardware_.engine(unit_);
  const Shape& shape = layer_.output.shape;
  const std::int64_t channels = shape[kChannels] / layer_.groups;
  const std::int64_t depth = engine.per_lane ? 1 : layer_.input.shape[kChannels] / layer_.groups;
  const std::int64_t size = size_of(layer_.input.type);
  const double groups = real(layer_.groups);

  const std::int64_t kernel_chunks = ceil_div(layer_.window.kernel[0], tile.kernel_rows) *
                                     ceil_div(layer_.window.kernel[1], tile.kernel_columns);
  const double chunks = real(kernel_chunks * ceil_div(depth, tile.depth));
  const double channel_tiles = real(ceil_div(channels, tile.channels));
  const double pixel_tiles = real(shape[kBatch] * ceil_div(shape[kRows], tile.rows) *
                                  ceil_div(shape[kColumns], tile.columns));
  // Edge tiles are smaller, so totals scale by the share of a full tile that is used.
  const double full_pixel_tiles =
      real(shape[kBatch] * shape[kRows] * shape[kColumns]) / real(tile.rows * tile.columns);
  const double full_channel_tiles = real(channels) / real(tile.channels);
  const double full_chunks = real(kernel_chunks * depth) / real(tile.depth);
  const double busy_tiles =
      real(ceil_div(channels, engine.threads)) / real(ceil_div(tile.channels, engine.threads));
  const double compute = tile_compute(tile, full_chunks * real(std::ssize(layer_.passes))) *
                         (0.75 * full_pixel_tiles + 0.25 * pixel_tiles) *
                         std::max(busy_tiles, full_channel_tiles);

  const std::int64_t in_rows = stored(0, tile.rows, tile.kernel_rows);
  const std::int64_t in_columns = stored(1, tile.columns, tile.kernel_columns);
  const std::int64_t in_channels = engine.per_lane ? tile.channels : tile.depth;
  const std::int64_t input_bytes = in_rows * in_columns * in_channels * size;
  const std::int64_t weight_rows =
      layer_.same_weights_for_all_taps ? 1 : tile.kernel_rows * tile.kernel_columns * tile.depth;
  const std::int64_t weight_bytes =
      layer_.weighs() ? weight_rows * weight_row_bytes(hardware_, unit_, tile.channels) : 0;
  const double input_tile = box_cycles(layer_.input, in_rows, in_columns, in_channels);
  const double output_tile = box_cycles(layer_.output, tile.rows, tile.columns, tile.channels);
  const double residual_tile =
      layer_.residual ? box_cycles(*layer_.residual, tile.rows, tile.columns, tile.channels) : 0;
  const double weight_tile = layer_.computed_weights
                                 ? bus_.occupancy(weight_rows, tile.channels * size)
                                 : bus_.occupancy(1, weight_bytes);
  const auto stays = [&](Role role, double tiles, std::int64_t bytes) {
    // A ring wastes up to a tile at its middle and at its end.
    return tiles <= 1 || (tiles + 2) * real(bytes) <= real(hardware_.capacity(unit_, role));
  };

  const auto cost = [&](bool channels_outermost) {
    const bool inputs_stay =
        stays(Role::Input, chunks * (channels_outermost ? pixel_tiles : 1), input_bytes);
    const bool weights_stay =
        stays(Role::Weights, chunks * (channels_outermost ? 1 : channel_tiles), weight_bytes);
    const bool in_bands = layer_.groups == 1 && (!channels_outermost || channel_tiles == 1);
    const double bands = in_bands ? real(shape[kBatch] * shape[kRows]) / real(tile.rows) : 1;
    const double shared_input_passes = inputs_stay ? 1 : channel_tiles;
    return TileCost{
        .channels_outermost = channels_outermost,
        .compute = groups * compute,
        .inputs = groups * input_tile * full_chunks * full_pixel_tiles *
                  (engine.per_lane ? full_channel_tiles : shared_input_passes),
        .weights = groups * (weight_tile + bus_.latency) * full_chunks * full_channel_tiles *
                   (weights_stay ? 1 : pixel_tiles),
        .outputs = groups * (output_tile + residual_tile) * full_pixel_tiles * full_channel_tiles,
        .first_load = input_tile + weight_tile / 2,
        .last_store = output_tile,
        .band = layer_.overlaps_neighbour ? kBandWeight * groups * compute / bands : 0};
  };
  return {cost(false), cost(true)};
}

}  // namespace takt
