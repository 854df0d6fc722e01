#include "compiler/backend/engine/linked_tiling.h"

#include <algorithm>
#include <bit>

#include "compiler/backend/engine/size_descent.h"
#include "compiler/backend/engine/tile_costs.h"

namespace takt {
namespace {

/// The convolution after the pair is taken to be this share of the first. It is often as long, but
/// seldom all free to overlap.
constexpr double kNextLayerShare = 0.3;

/// Narrower tiles would cross the link and the bus at a small fraction of their width.
constexpr std::int64_t kFewestLinkedChannels = 16;

Tiling unchunked(const EngineLayer& layer, std::int64_t rows, std::int64_t columns,
                 std::int64_t channels, std::int64_t depth) {
  return {rows, columns, channels, layer.window.kernel[0], layer.window.kernel[1], depth};
}

/// Padding counts as if stored, which also keeps every offset within its field.
bool fits_twice(const Hardware& hardware, Unit unit, const EngineLayer& layer, const Tiling& tile) {
  const Engine& engine = hardware.engine(unit);
  const std::int64_t size = size_of(layer.input.type);
  const auto holds = [&](Role role, std::int64_t bytes) {
    return bytes <= half_of(hardware, unit, role);
  };
  const std::int64_t positions = input_extent(layer.window, 0, tile.rows, tile.kernel_rows) *
                                 input_extent(layer.window, 1, tile.columns, tile.kernel_columns);
  const std::int64_t run = tile.kernel_columns * tile.depth;
  return std::max({tile.rows, tile.columns, tile.kernel_rows, run}) <= hardware.largest_count() &&
         std::max(tile.channels, tile.depth) <= most_features(hardware, unit) &&
         holds(Role::Input, positions * (engine.per_lane ? tile.channels : tile.depth) * size) &&
         holds(Role::Output,
               tile.rows * tile.columns * tile.channels * size_of(layer.output.type)) &&
         (!layer.weighs() ||
          holds(Role::Weights,
                tile.kernel_rows * run * weight_row_bytes(hardware, unit, tile.channels))) &&
         (!layer.has_parameters() ||
          holds(Role::Parameters, tile.channels * engine.parameter_bytes));
}

class LinkedSearch {
 public:
  LinkedSearch(const Hardware& hardware, Unit unit, const EngineLayer& first,
               const EngineLayer& second)
      : hardware_(hardware),
        unit_(unit),
        first_(first),
        second_(second),
        first_costs_(hardware, unit, first, TileCosts::Link::Makes),
        second_costs_(hardware, Unit::Vector, second, TileCosts::Link::Takes) {}

  std::optional<LinkedTiling> run() {
    const Shape& shape = second_.output.shape;
    const std::int64_t threads =
        std::max(hardware_.engine(unit_).threads, hardware_.engine(Unit::Vector).threads);
    const std::int64_t groups = ceil_div(shape[kChannels], threads);
    // Less than a group of the wider unit leaves threads idle, but the link may still repay that.
    const auto fewer = [&](std::int64_t channels) {
      if (channels > threads) return threads * even_tile(groups, ceil_div(channels, threads) / 2);
      const auto half = static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(channels - 1));
      const bool could_win = half >= kFewestLinkedChannels &&
                             (!best_ || first_costs_.least_compute(half) < best_->estimated_cycles);
      return could_win ? half : 0;
    };
    for (std::int64_t channels = shape[kChannels]; channels > 0; channels = fewer(channels)) {
      for (std::int64_t columns = shape[kColumns]; columns > 0;
           columns = even_tile(shape[kColumns], columns / 2)) {
        std::int64_t rows = shape[kRows];
        while (rows > 0 && !tiling_of(rows, columns, channels))
          rows = smaller_tile(shape[kRows], rows);
        // Once a tile is taller than wide, narrower ones only repeat more pixels.
        const bool tall = rows >= std::min(columns, shape[kRows]);
        SizeDescent heights;
        while (rows > 0 && heights.goes_on(consider(*tiling_of(rows, columns, channels))))
          rows = smaller_tile(shape[kRows], rows);
        if (tall) break;
      }
    }
    return best_;
  }

 private:
  std::optional<LinkedTiling> tiling_of(std::int64_t rows, std::int64_t columns,
                                        std::int64_t channels) const {
    const op::Pair& kernel = second_.window.kernel;
    const LinkedTiling tiling{unchunked(first_, second_costs_.stored(0, rows, kernel[0]),
                                        second_costs_.stored(1, columns, kernel[1]), channels,
                                        first_.input.shape[kChannels]),
                              unchunked(second_, rows, columns, channels, 1)};
    const bool fits = fits_twice(hardware_, unit_, first_, tiling.first) &&
                      fits_twice(hardware_, Unit::Vector, second_, tiling.second);
    return fits ? std::optional(tiling) : std::nullopt;
  }

  /// How often the first layer computes a position along an axis, on average.
  double repeats(int axis, std::int64_t tile) const {
    const op::Window& window = second_.window;
    const std::int64_t overlap =
        input_extent(window, axis, 1, window.kernel[axis]) - window.stride[axis];
    const std::int64_t seams = ceil_div(second_.output.shape[kRows + axis], tile) - 1;
    return 1 + static_cast<double>(seams * overlap) /
                   static_cast<double>(second_.input.shape[kRows + axis]);
  }

  TileEstimate consider(LinkedTiling tiling) {
    const Tiling& made = tiling.first;
    const double repeated = repeats(0, tiling.second.rows) * repeats(1, tiling.second.columns);
    const Shape& shape = second_.output.shape;
    const TileCosts::PixelTiles pixels{
        static_cast<double>(shape[kBatch] * ceil_div(shape[kRows], tiling.second.rows) *
                            ceil_div(shape[kColumns], tiling.second.columns)),
        repeated * static_cast<double>(first_.output.size()) /
            static_cast<double>(made.rows * made.columns * shape[kChannels])};
    const double tiles =
        pixels.count * static_cast<double>(ceil_div(shape[kChannels], made.channels));
    const std::array firsts = first_costs_.of(made, pixels);
    const std::array seconds = second_costs_.of(tiling.second);
    const BusEstimate& bus = first_costs_.bus();
    TileEstimate estimate{.is_hopeless = true};
    for (std::size_t order = 0; order < firsts.size(); ++order) {
      const TileCost& a = firsts[order];
      const TileCost& b = seconds[order];
      const double transfers = bus.cycles(a.traffic() + b.traffic());
      const double filling = (std::min(a.compute, b.compute) + bus.cycles(a.outputs)) / tiles;
      tiling.second.channels_outermost = b.channels_outermost;
      tiling.estimated_cycles =
          overlapped(std::max(a.busy, b.busy), transfers) + a.first_load + filling + b.last_store;
      if (!best_ || tiling.estimated_cycles < best_->estimated_cycles) best_ = tiling;
      estimate.cycles = std::min(estimate.cycles, tiling.estimated_cycles);
      estimate.is_hopeless &= std::max({a.compute, b.compute, transfers}) > best_->estimated_cycles;
    }
    return estimate;
  }

  const Hardware& hardware_;
  Unit unit_;
  const EngineLayer& first_;
  const EngineLayer& second_;
  TileCosts first_costs_, second_costs_;
  std::optional<LinkedTiling> best_;
};

}  // namespace

std::optional<LinkedTiling> choose_linked_tiling(const Hardware& hardware, Unit unit,
                                                 const EngineLayer& first,
                                                 const EngineLayer& second) {
  return LinkedSearch(hardware, unit, first, second).run();
}

// They overlap band by band, and share the bus. The second also overlaps the convolution after it,
// which the link would keep waiting.
double cycles_without_link(const Hardware& hardware, const TileCost& first,
                           const TileCost& second) {
  const double next = kNextLayerShare * first.busy;
  const double handover = first.last_store + second.first_load;
  const double band = second.busy / second.bands;
  const double second_starts =
      first.busy * std::min(1.0, 1 / first.bands + 1 / second.bands) + handover;
  const double second_ends =
      std::max(second_starts + second.busy, first.busy + handover + band) + second.last_store;
  const double next_starts = std::max(first.busy, second_starts + band + second.last_store);
  const double next_ends = std::max(next_starts + next, second_ends + next / second.bands);
  const Traffic traffic = (1 + kNextLayerShare) * first.traffic() + second.traffic();
  return overlapped(next_ends, BusEstimate(hardware).cycles(traffic)) -
         kNextLayerShare * overlapped(first.busy, first.transfers) + first.first_load +
         second.last_store;
}

}  // namespace takt
