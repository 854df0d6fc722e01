#include "compiler/backend/engine/tiling.h"

#include <algorithm>
#include <bit>

#include "compiler/backend/emitter.h"
#include "compiler/backend/engine/size_descent.h"
#include "compiler/backend/engine/tile_costs.h"
#include "isa/instructions/latency.h"

namespace takt {
namespace {

/// A tile that takes this many times its products' cycles may gain from a whole memory.
constexpr double kCramped = 1.2;
/// Smaller tiles can stay on chip where larger ones do not, so they may recover a little.
constexpr double kHopeless = 1.1;

class TilingSearch {
 public:
  TilingSearch(const Hardware& hardware, Unit unit, const EngineLayer& layer)
      : hardware_(hardware),
        unit_(unit),
        engine_(hardware.engine(unit)),
        layer_(layer),
        window_(layer.window),
        costs_(hardware, unit, layer),
        height_(layer.output.shape[kRows]),
        width_(layer.output.shape[kColumns]),
        channels_(layer.output.shape[kChannels] / layer.groups),
        depth_(engine_.per_lane ? 1 : layer.input.shape[kChannels] / layer.groups),
        in_size_(size_of(layer.input.type)),
        out_size_(size_of(layer.output.type)),
        most_features_(most_features(hardware, unit)) {}

  std::optional<Tiling> run() {
    // Half of each memory lets transfers hide. All of one may still be better than a cramped tile.
    for (share_ = 2; share_ > 0 && (!best_ || is_cramped_); --share_) {
      tried_halves_ = best_.has_value();
      op::Pair kernel = window_.kernel;
      for (SizeDescent descent;
           descent.goes_on(try_kernel_chunk(kernel)) && kernel != op::Pair{1, 1};) {
        if (!may_gain_by_chunks()) break;
        std::int64_t& halved = kernel[0] > 1 ? kernel[0] : kernel[1];
        halved = ceil_div(halved, 2);
      }
    }
    return best_;
  }

 private:
  std::int64_t room(Role role) const {
    // A table comes through the other half of the parameters. Records that serve the whole layer
    // need no second buffer.
    const bool whole = role != Role::Parameters
                           ? share_ == 1
                           : !layer_.table && (share_ == 1 || channels_ * engine_.parameter_bytes <=
                                                                  hardware_.capacity(unit_, role));
    const std::int64_t bytes =
        whole ? hardware_.capacity(unit_, role) : half_of(hardware_, unit_, role);
    return role == Role::Output && layer_.residual ? std::min(bytes, room(Role::Residual)) : bytes;
  }

  /// Chunks of the kernel load inputs again and again. That pays only if the kernel is dilated, or
  /// so large that it crowds out channels.
  bool may_gain_by_chunks() const {
    return !best_ || window_.dilation != op::Pair{1, 1} ||
           best_->channels < std::min<std::int64_t>(channels_, engine_.threads) ||
           best_->depth < std::min<std::int64_t>(depth_, engine_.taps);
  }

  TileEstimate try_kernel_chunk(op::Pair kernel) {
    if (std::max(kernel[0], kernel[1]) > hardware_.largest_count()) return {};
    std::int64_t most = std::min(most_features_, room(Role::Output) / out_size_);
    if (layer_.has_parameters())
      most = std::min(most, room(Role::Parameters) / engine_.parameter_bytes);
    const std::int64_t threads = engine_.threads;
    const std::int64_t groups = ceil_div(channels_, threads);
    Tiling tile{.kernel_rows = kernel[0], .kernel_columns = kernel[1]};
    tile.channels = channels_ <= most ? channels_
                    : most < threads  ? most
                                      : threads * even_tile(groups, most / threads);
    SizeDescent descent;
    while (tile.channels > 0 && could_win(tile) && descent.goes_on(try_channels(tile))) {
      // Less than a whole group leaves threads idle, but may let other things fit.
      tile.channels =
          tile.channels <= threads
              ? static_cast<std::int64_t>(std::bit_floor<std::uint64_t>(tile.channels - 1))
              : threads * smaller_tile(groups, ceil_div(tile.channels, threads), false);
    }
    return descent.best();
  }

  bool could_win(const Tiling& tile) const {
    return !best_ || costs_.least_compute(tile.channels) < best_->estimated_cycles;
  }

  TileEstimate try_channels(Tiling tile) {
    const std::int64_t positions = tile.kernel_rows * tile.kernel_columns;
    const bool whole_kernel = positions == window_.kernel[0] * window_.kernel[1];
    const std::int64_t rows_of_weights =
        layer_.weighs() ? room(Role::Weights) / weight_row_bytes(hardware_, unit_, tile.channels)
                        : INT32_MAX;
    std::int64_t most =
        layer_.same_weights_for_all_taps ? rows_of_weights : rows_of_weights / positions;
    most =
        std::min({most, depth_, most_features_, hardware_.largest_count() / tile.kernel_columns});
    SizeDescent descent;
    if (most == depth_ && whole_kernel && layer_.passes.size() == 1) {
      tile.depth = depth_;
      descent.goes_on(try_pixels(tile, INT32_MAX));
      most /= 2;
    }
    // Chunks must keep all their sums in the accumulators.
    const std::int64_t pixels = engine_.accumulators / ceil_div(tile.channels, engine_.threads);
    // A depth that fills the taps wastes no products at the end of a run.
    const std::int64_t steps = ceil_div(depth_, engine_.taps);
    const auto depth_within = [&](std::int64_t limit) {
      return limit < engine_.taps
                 ? even_tile(depth_, limit)
                 : std::min(engine_.taps * even_tile(steps, limit / engine_.taps), depth_);
    };
    tile.depth = pixels > 0 ? depth_within(most) : 0;
    while (tile.depth > 0 && descent.goes_on(try_pixels(tile, pixels))) {
      tile.depth = depth_within(
          tile.depth <= engine_.taps
              ? tile.depth / 2
              : engine_.taps * smaller_tile(steps, ceil_div(tile.depth, engine_.taps), false));
    }
    return descent.best();
  }

  TileEstimate try_pixels(Tiling tile, std::int64_t most_pixels) {
    most_pixels = std::min(most_pixels, room(Role::Output) / (tile.channels * out_size_));
    const std::int64_t pixel_bytes = (engine_.per_lane ? tile.channels : tile.depth) * in_size_;
    const std::int64_t widest = (std::int64_t{1} << hardware_.address_bits) - 1;
    // The most outputs along an axis whose inputs fit, at `bytes` for each input position.
    const auto fitting = [&](int axis, std::int64_t kernel, std::int64_t bytes,
                             std::int64_t padded_bytes) {
      std::int64_t positions = room(Role::Input) / bytes;
      if (positions >= layer_.input.shape[kRows + axis]) positions = widest;
      positions =
          std::min(positions, widest / padded_bytes) - input_extent(window_, axis, 1, kernel);
      return positions < 0
                 ? 0
                 : std::min(hardware_.largest_count(), positions / window_.stride[axis] + 1);
    };
    const std::int64_t first_rows = input_extent(window_, 0, 1, tile.kernel_rows);
    const std::int64_t column_bytes =
        pixel_bytes * std::max<std::int64_t>(costs_.stored(0, 1, tile.kernel_rows), 1);
    tile.columns = even_tile(
        width_, std::min(most_pixels, fitting(1, tile.kernel_columns, column_bytes, pixel_bytes)));
    SizeDescent widths;
    for (; tile.columns > 0; tile.columns = smaller_tile(width_, tile.columns, false)) {
      const std::int64_t row_bytes =
          pixel_bytes *
          std::max<std::int64_t>(costs_.stored(1, tile.columns, tile.kernel_columns), 1);
      const std::int64_t most_rows =
          std::min(most_pixels / tile.columns, fitting(0, tile.kernel_rows, row_bytes, row_bytes));
      SizeDescent heights;
      tile.rows = even_tile(height_, most_rows);
      while (tile.rows > 0 && heights.goes_on(consider(tile)))
        tile.rows = smaller_tile(height_, tile.rows);
      // Narrower tiles only pay while overlapping rows are a large part of each, or where they let
      // another memory hold two.
      const bool is_tall = most_rows >= std::min(height_, 4 * first_rows - 3);
      if (!widths.goes_on(heights.best()) || (is_tall && share_ > 1)) break;
    }
    return widths.best();
  }

  TileEstimate consider(Tiling tile) {
    TileEstimate estimate{.is_hopeless = true};
    for (const TileCost& cost : costs_.of(tile)) {
      tile.channels_outermost = cost.channels_outermost;
      tile.estimated_cycles = cost.total();
      if (!best_ || tile.estimated_cycles < best_->estimated_cycles) {
        best_ = tile;
        is_cramped_ = cost.steady > kCramped * costs_.least_compute(channels_);
      }
      estimate.cycles = std::min(estimate.cycles, tile.estimated_cycles);
      const bool was_tried = share_ == 1 && cost.fewest_slots > 1 && tried_halves_;
      estimate.is_hopeless &= was_tried || overlapped(cost.compute, cost.transfers) + cost.length >
                                               kHopeless * best_->estimated_cycles;
    }
    return estimate;
  }

  const Hardware& hardware_;
  Unit unit_;
  const Engine& engine_;
  const EngineLayer& layer_;
  const op::Window& window_;
  TileCosts costs_;
  std::int64_t height_, width_, channels_, depth_, in_size_, out_size_, most_features_;
  int share_ = 2;
  bool is_cramped_ = false, tried_halves_ = false;
  std::optional<Tiling> best_;
};

}  // namespace

std::optional<Tiling> choose_tiling(const Hardware& hardware, Unit unit, const EngineLayer& layer) {
  return TilingSearch(hardware, unit, layer).run();
}

std::int64_t most_features(const Hardware& hardware, Unit unit) {
  return unit == Unit::Conv
             ? std::min(hardware.largest_count(), hardware.config.conv.feature_size_limit)
             : hardware.largest_count();
}

std::int64_t half_of(const Hardware& hardware, Unit unit, Role role) {
  const Scratchpad& pad = hardware.scratchpad(memory_of(unit, role));
  return round_down(pad.bytes / 2, slot_alignment(pad));
}

std::int64_t weight_row_bytes(const Hardware& hardware, Unit unit, std::int64_t channels) {
  return round_up(packed_bytes(hardware.engine(unit).format.weight, channels),
                  hardware.scratchpad(memory_of(unit, Role::Weights)).read_alignment);
}

void set_loops(Dot& dot, const Hardware& hardware, Unit unit, const op::Window& window,
               const Tiling& tile, bool chunked) {
  const Engine& engine = hardware.engine(unit);
  const auto field = [](std::int64_t value) { return static_cast<std::int32_t>(value); };
  dot.rows = field(tile.rows);
  dot.columns = field(tile.columns);
  dot.channels = field(tile.channels);
  dot.kernel_rows = field(tile.kernel_rows);
  const bool row_is_one_run = !engine.per_lane && window.dilation[1] == 1;
  dot.runs = field(row_is_one_run ? 1 : tile.kernel_columns);
  dot.run_length = field(row_is_one_run ? tile.kernel_columns * tile.depth : tile.depth);

  const std::int64_t pixels = tile.rows * tile.columns;
  const std::int64_t groups = ceil_div(tile.channels, engine.threads);
  // A block must last long enough to refill the resident matrix and to hide the adder. Beyond
  // that, small blocks are better: the last one drains while nothing accumulates.
  const std::int64_t enough = std::max<std::int64_t>(engine.taps, 2 * kFloatAddCycles);
  const std::int64_t block =
      even_tile(pixels, std::min<std::int64_t>(engine.accumulators, 2 * enough));
  std::int64_t fitted = block;
  for (std::int64_t more = block + 1; pixels % fitted != 0 && pixels % fitted < enough &&
                                      more <= std::min<std::int64_t>(engine.accumulators, pixels);
       ++more) {
    fitted = more;
  }
  // Of the sizes that waste no cycle, take the one that leaves the least for the last block.
  const auto last_block = [&](std::int64_t size) { return (pixels - 1) % size + 1; };
  for (std::int64_t size = fitted - 1; size >= enough; --size) {
    if (last_block(size) >= enough &&
        (last_block(size) < last_block(fitted) || last_block(fitted) < enough))
      fitted = size;
  }
  dot.block_pixels = field(chunked ? pixels : fitted);
  dot.block_groups = field(
      chunked ? groups
              : std::clamp<std::int64_t>(
                    std::min(ceil_div(enough, fitted), engine.accumulators / fitted), 1, groups));
}

}  // namespace takt
