#include "compiler/backend/engine/tile_costs.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/backend/emitter.h"
#include "compiler/backend/engine/pixel_folding.h"
#include "compiler/backend/engine/weight_packing.h"
#include "isa/instructions/control_delays.h"
#include "isa/instructions/latency.h"
#include "isa/instructions/packed_weights.h"

namespace takt {
namespace {

/// These keep programs short, and so quick to compile and to simulate: cycles for each instruction,
/// and the share of a layer's time that half as many instructions are worth. Most of what small
/// tiles seem to gain at a lone layer's ends, its neighbours would hide anyway.
constexpr double kInstructionPenalty = 4;
constexpr double kLoneHalving = 0.012, kOverlappingHalving = 0.002;
/// Compute and transfers never interlock perfectly. If they take equally long, this share of one is
/// exposed; it falls with the square of their ratio.
constexpr double kExposedAtBalance = 0.2;
/// Transfers count a little even where they are hidden, since other layers want the bus too.
constexpr double kHiddenWeight = 0.08;
/// What the first pass loads for the later ones to reuse may be fetched during the layer before, or
/// not. Weights that leave no room for the next layer's cannot.
constexpr double kFirstPassExposed = 0.5;
/// The first weights mostly arrive during the layer before, unless they need the whole memory.
constexpr double kFirstWeightsExposed = 0.25;
/// An engine idles for about a band at each end of a layer, but only the busier one's idling
/// counts.
constexpr double kBandWeight = 0.3;
/// Any other layer's neighbours wait for a band only at times.
constexpr double kLoneBandWeight = 0.03;

double real(std::int64_t n) { return static_cast<double>(n); }

/// Dot::packed for chunks of `depth` input channels. If there are several, the second stands for
/// all.
std::int32_t packs_chunks(const Engine& engine, const EngineLayer& layer, const Dot& dot,
                          std::int64_t depth, std::int64_t whole_depth) {
  return packs_weights(engine, layer, dot, depth < whole_depth ? depth : 0, depth) ? 1 : 0;
}

/// A tiling that would be refused for its length loses to any that is less than this much slower.
constexpr double kTooLong = 4;

/// Of the most instructions that a program may have, and that a unit can count.
double share_of_limits(const Hardware& hardware, double computing, double loads, double stores) {
  const std::int64_t most = has_loops(hardware) ? kMostInstructions : kMostStoredInstructions;
  const std::int64_t counted = std::int64_t{1} << hardware.config.fetch.counter_bits;
  return std::max((computing + loads + stores) / static_cast<double>(most),
                  std::max(computing, loads) / static_cast<double>(counted));
}

}  // namespace

/// The tiles of one group, and the chunks of each. Those at an edge are smaller, so `full_` counts
/// how many whole ones they all amount to.
struct TileCosts::Counts {
  double pixel_tiles, channel_tiles, chunks;
  double full_pixel_tiles, full_channel_tiles, full_chunks;
};

/// What passes through one scratchpad, in pieces of a transfer each.
struct TileCosts::Operand {
  Traffic piece;
  double cycles = 0, latency = 0;      // of a piece's transfer
  double slots = INFINITY;             // pieces that the scratchpad's ring holds
  double pieces = 1, full_pieces = 1;  // for each tile
  bool varies_with_pixels = true, varies_with_channels = true;
};

double overlapped(double compute, double bus) {
  const auto [shorter, longer] = std::minmax(compute, bus);
  const double balance = shorter / std::max(longer, 1.0);
  return longer + shorter * (kHiddenWeight + kExposedAtBalance * balance * balance);
}

TileCosts::TileCosts(const Hardware& hardware, Unit unit, const EngineLayer& layer, Link link)
    : hardware_(hardware),
      unit_(unit),
      engine_(hardware.engine(unit)),
      layer_(layer),
      link_(link),
      bus_(hardware),
      channels_(layer.output.shape[kChannels] / layer.groups),
      depth_(engine_.per_lane ? 1 : layer.input.shape[kChannels] / layer.groups),
      gap_(bus_.dot_words + delay::kConditionToStart + kInstructionPenalty) {
  Dot smallest = layer.settings;
  set_loops(smallest, hardware, unit, layer.window, {1, 1, 1, 1, 1, 1}, false);
  fixed_ = real(dot_latency(engine_, smallest) - engine_.taps) + gap_;
}

std::int64_t TileCosts::stored(int axis, std::int64_t outputs, std::int64_t kernel) const {
  return std::min(layer_.input.shape[kRows + axis],
                  input_extent(layer_.window, axis, outputs, kernel));
}

double TileCosts::least_compute(std::int64_t channels) const {
  const op::Pair& kernel = layer_.window.kernel;
  // A WINDOW of few channels may take several pixels at once.
  const std::int64_t lanes = channels * (engine_.per_lane ? kWidestFold : 1);
  return real(layer_.output.size()) * real(kernel[0] * kernel[1] * depth_) /
         real(engine_.taps * std::min<std::int64_t>(lanes, engine_.threads));
}

TileCosts::Counts TileCosts::counts_of(const Tiling& tile) const {
  const Shape& shape = layer_.output.shape;
  const std::int64_t kernel_chunks = ceil_div(layer_.window.kernel[0], tile.kernel_rows) *
                                     ceil_div(layer_.window.kernel[1], tile.kernel_columns);
  return {.pixel_tiles = real(shape[kBatch] * ceil_div(shape[kRows], tile.rows) *
                              ceil_div(shape[kColumns], tile.columns)),
          .channel_tiles = real(ceil_div(channels_, tile.channels)),
          .chunks = real(kernel_chunks * ceil_div(depth_, tile.depth)),
          .full_pixel_tiles =
              real(shape[kBatch] * shape[kRows] * shape[kColumns]) / real(tile.rows * tile.columns),
          .full_channel_tiles = real(channels_) / real(tile.channels),
          .full_chunks = real(kernel_chunks * depth_) / real(tile.depth)};
}

double TileCosts::tile_compute(const Tiling& tile, double instructions) const {
  Dot dot = layer_.settings;
  const auto cycles = [&] { return real(dot_latency(engine_, dot)) + gap_; };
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
  set_loops(dot, hardware_, unit_, layer_.window, tile, instructions > 1);
  dot.packed = packs_chunks(engine_, layer_, dot, tile.depth, depth_);
  const double last_chunk = cycles();
  dot.hold = 1;
  return last_chunk + (instructions > 1 ? (instructions - 1) * cycles() : 0);
}

/// Scales a whole tile's cycles. A tile at an edge has its share of the steps, but all of the fixed
/// cost.
double TileCosts::layer_compute(const Tiling& tile, const Counts& counts) const {
  const Shape& shape = layer_.output.shape;
  // A step lasts at least as long as it takes to fill the taps.
  const auto step = [&](std::int64_t pixels) {
    return pixels == 0 ? 0 : std::max<std::int64_t>(pixels, engine_.taps);
  };
  const auto band = [&](std::int64_t rows) {
    return shape[kColumns] / tile.columns * step(rows * tile.columns) +
           step(rows * (shape[kColumns] % tile.columns));
  };
  const double pixel_tiles = real(shape[kBatch] * (shape[kRows] / tile.rows * band(tile.rows) +
                                                   band(shape[kRows] % tile.rows))) /
                             real(step(tile.rows * tile.columns));
  const double channel_tiles =
      std::max(counts.full_channel_tiles, real(ceil_div(channels_, engine_.threads)) /
                                              real(ceil_div(tile.channels, engine_.threads)));
  const double passes = real(std::ssize(layer_.passes));
  const double instructions = counts.pixel_tiles * counts.channel_tiles * counts.chunks * passes;
  const double tiles = pixel_tiles * channel_tiles;
  return tiles * tile_compute(tile, counts.full_chunks * passes) +
         std::max(instructions - tiles * counts.full_chunks * passes, 0.0) * fixed_;
}

/// Overlap can hide no more than the shorter of two layers. Between two neighbours, the engine has
/// its next layer's first band in time once it is a few bands ahead.
double TileCosts::band_wait(double compute, double bands, double handed) const {
  if (!layer_.overlap) return layer_.is_part ? 0 : kLoneBandWeight * compute / bands;
  const Overlap& overlap = *layer_.overlap;
  return std::min(compute, overlap.cycles) / handed * (overlap.is_tight ? 1 : kBandWeight) *
         (overlap.on_both_sides ? std::min(1.0, 2 / handed) : 1);
}

/// A slot never straddles the middle of a ring, unless it is larger than a half.
double TileCosts::slots_for(Role role, std::int64_t bytes) const {
  const std::int64_t alignment = slot_alignment(hardware_.scratchpad(memory_of(unit_, role)));
  const std::int64_t slot = round_up(std::max<std::int64_t>(bytes, 1), alignment);
  return real(std::max<std::int64_t>(2 * (half_of(hardware_, unit_, role) / slot), 1));
}

TileCosts::Operand TileCosts::box(Role role, const View& view, std::int64_t rows,
                                  std::int64_t columns, std::int64_t channels) const {
  std::int64_t bytes = channels * size_of(view.type), runs = rows * columns;
  if (link_ == Link::Takes && role == Role::Input) return {};
  if (link_ == Link::Makes && role == Role::Output) {
    const Traffic piece = bus_.move({1, runs * bytes, 1});
    return {piece, piece.storing, 0, slots_for(role, runs * bytes)};
  }
  std::int64_t starts = bytes | view.strides[kColumns];
  if (layer_.runs && role != Role::Input) {
    runs *= ceil_div(channels, layer_.runs->length);
    bytes = layer_.runs->length;
    starts |= bytes;
  } else if (columns == 1 || view.strides[kColumns] == bytes) {
    starts = view.strides[kRows] | (columns < view.shape[kColumns] ? view.strides[kColumns] : 0) |
             (channels < view.shape[kChannels] ? bytes : 0);
    bytes *= columns;
    runs = rows;
    if (view.strides[kRows] == bytes) bytes *= std::exchange(runs, 1);
  }
  const Runs all{runs, bytes, alignment_of(starts)};
  const bool on_chip = is_in_buffer(view);
  const Traffic piece = on_chip                ? bus_.move(all)
                        : role == Role::Output ? bus_.store(all)
                                               : bus_.load(all);
  return {piece, bus_.cycles(piece), on_chip ? 0 : bus_.latency, slots_for(role, runs * bytes)};
}

TileCosts::Operand TileCosts::inputs_of(const Tiling& tile, const Counts& counts) const {
  Operand inputs = box(Role::Input, layer_.input, stored(0, tile.rows, tile.kernel_rows),
                       stored(1, tile.columns, tile.kernel_columns),
                       engine_.per_lane ? tile.channels : tile.depth);
  inputs.pieces = counts.chunks;
  inputs.full_pieces = counts.full_chunks;
  inputs.varies_with_channels = engine_.per_lane;
  return inputs;
}

TileCosts::Operand TileCosts::weights_of(const Tiling& tile, const Counts& counts) const {
  if (!layer_.weighs()) return {};
  std::int64_t rows =
      layer_.same_weights_for_all_taps ? 1 : tile.kernel_rows * tile.kernel_columns * tile.depth;
  if (layer_.four_bit_group) {
    Dot dot;
    set_loops(dot, hardware_, unit_, layer_.window, tile, false);
    dot.packed = packs_chunks(engine_, layer_, dot, tile.depth, depth_);
    rows = weight_rows(engine_, dot);
  }
  const std::int64_t bytes = rows * weight_row_bytes(hardware_, unit_, tile.channels);
  Runs runs{1, bytes, hardware_.bus_bytes};
  const std::optional<View>& computed = layer_.computed_weights;
  if (computed) {
    const std::int64_t row = tile.channels * size_of(layer_.input.type);
    if (computed->strides[0] != row || rows * row != bytes)
      runs = {rows, row,
              alignment_of(computed->strides[0] | (tile.channels < channels_ ? row : 0))};
  }
  const bool on_chip = computed && is_in_buffer(*computed);
  const Traffic piece = on_chip ? bus_.move(runs) : bus_.load(runs);
  return {piece,
          bus_.cycles(piece),
          on_chip ? 0 : bus_.latency,
          slots_for(Role::Weights, bytes),
          counts.chunks,
          counts.full_chunks,
          false};
}

TileCosts::Operand TileCosts::records_of(const Tiling& tile) const {
  if (!layer_.has_parameters()) return {};
  const std::int64_t bytes = tile.channels * engine_.parameter_bytes;
  const Traffic piece = bus_.load({1, bytes, hardware_.bus_bytes});
  return {piece, bus_.cycles(piece), bus_.latency, slots_for(Role::Parameters, bytes), 1, 1, false};
}

std::array<TileCost, 2> TileCosts::of(const Tiling& tile,
                                      const std::optional<PixelTiles>& overlapping) const {
  const Shape& shape = layer_.output.shape;
  Counts counts = counts_of(tile);
  double compute = layer_compute(tile, counts);
  if (overlapping) {
    compute *= overlapping->full / counts.full_pixel_tiles;
    counts.pixel_tiles = overlapping->count;
    counts.full_pixel_tiles = overlapping->full;
  }
  const double groups = real(layer_.groups);
  const double tiles = counts.pixel_tiles * counts.channel_tiles;
  const double instructions = tiles * counts.chunks * real(std::ssize(layer_.passes));
  const double chunk = compute / (tiles * counts.chunks);
  const auto tile_of = [&](Role role, const View& view) {
    return box(role, view, tile.rows, tile.columns, tile.channels);
  };
  const std::array operands{
      inputs_of(tile, counts), weights_of(tile, counts), records_of(tile),
      tile_of(Role::Output, layer_.output),
      layer_.residual ? tile_of(Role::Residual, *layer_.residual) : Operand()};
  const Operand &inputs = operands[0], &weights = operands[1], &outputs = operands[3];
  const bool short_laps = takes_short_laps(hardware_, groups * instructions);

  const auto cost = [&](bool channels_outermost) {
    const double outer = channels_outermost ? counts.channel_tiles : counts.pixel_tiles;
    const double inner = tiles / outer;
    std::array<Traffic, operands.size()> traffic;
    Traffic all = instructions * bus_.computation(), first_pass;
    double stalls = 0, ring_bound = 0, loads = 0, room_ahead = 1;
    for (std::size_t i = 0; i < operands.size(); ++i) {
      const Operand& operand = operands[i];
      if (operand.cycles == 0) continue;
      const bool varies_outside =
          channels_outermost ? operand.varies_with_channels : operand.varies_with_pixels;
      const bool varies_inside =
          channels_outermost ? operand.varies_with_pixels : operand.varies_with_channels;
      // A ring that starts anywhere may lose a slot.
      const double held = operand.pieces * (varies_inside ? inner : 1);
      const bool stays = !(varies_outside && varies_inside) &&
                         (varies_inside ? outer : inner) > 1 &&
                         held <= operand.slots - (operand.slots > 2 ? 1 : 0);
      const auto passes = [&](bool varies, double count, double full) {
        return varies ? full : stays ? 1 : count;
      };
      const double pieces =
          operand.full_pieces *
          passes(operand.varies_with_pixels, counts.pixel_tiles, counts.full_pixel_tiles) *
          passes(operand.varies_with_channels, counts.channel_tiles, counts.full_channel_tiles);
      traffic[i] = pieces * operand.piece;
      all = all + traffic[i];
      if (&operand != &outputs)
        loads += operand.pieces * (!stays ? tiles : varies_inside ? inner : outer);
      if (!stays) {
        // A slot is taken from the start of its transfer to the end of its use.
        const double slots = short_laps ? std::min(operand.slots, 2.0) : operand.slots;
        const double transfers = tiles * operand.pieces;
        const double taken = pieces * operand.cycles + transfers * (operand.latency + chunk);
        if (slots > 1 || operand.pieces < counts.chunks) {
          ring_bound = std::max(ring_bound, taken / slots);
        } else {
          stalls += (taken - transfers * chunk) * (1 - 1 / transfers);
        }
      } else if (varies_inside) {
        first_pass = first_pass + traffic[i];
        if (&operand == &weights) room_ahead = std::min(1.0, (operand.slots - held) / held);
      } else if (const double late = 2 * held - operand.slots; late > 0) {
        // These pieces of the next pass must wait for slots that this one's last tile frees.
        const double free_for = (2 * counts.chunks - 2) * chunk;
        stalls += (outer - 1) * std::max(operand.latency + late * operand.cycles - free_for, 0.0);
      }
    }
    const double excess =
        share_of_limits(hardware_, groups * instructions, groups * loads, groups * tiles);
    if (excess > 1) stalls += kTooLong * excess * (compute + bus_.cycles(all));
    const double transfers = bus_.cycles(all);
    const double busy = std::max(compute + stalls, ring_bound);
    const Traffic later_pass = 1 / outer * (all + -1 * first_pass);
    const double phased = std::max(busy / outer, bus_.cycles(later_pass + first_pass)) +
                          (outer - 1) * std::max(busy / outer, bus_.cycles(later_pass));
    const bool in_bands = layer_.groups == 1 && (!channels_outermost || counts.channel_tiles == 1);
    const double bands = in_bands ? real(shape[kBatch] * shape[kRows]) / real(tile.rows) : 1;
    // A single pixel is handed on by channels.
    const double handed = layer_.output.size() == channels_ ? counts.channel_tiles : bands;
    // The fc module keeps pace with its weights' arrival, so nothing hides its last products.
    const double last_products = unit_ == Unit::Fc ? chunk * std::min(1.0, transfers / busy) : 0;
    return TileCost{
        .channels_outermost = channels_outermost,
        .compute = groups * compute,
        .inputs = groups * traffic[0],
        .weights = groups * (traffic[1] + traffic[2] + instructions * bus_.computation()),
        .outputs = groups * (traffic[3] + traffic[4]),
        .busy = groups * busy,
        .transfers = groups * transfers,
        .steady =
            groups * (overlapped(busy, transfers) + std::lerp(1.0, kFirstPassExposed, room_ahead) *
                                                        (phased - std::max(busy, transfers))),
        .first_load =
            layer_.is_part && weights.slots > 1
                ? 0
                : inputs.cycles + weights.cycles * (weights.slots > 1 ? kFirstWeightsExposed : 1),
        .last_store = layer_.is_part ? 0 : last_products + outputs.cycles,
        .fewest_slots = std::ranges::min(operands, {}, &Operand::slots).slots,
        .bands = bands,
        .band = band_wait(groups * compute, bands, handed),
        .length = groups * busy * (layer_.overlap ? kOverlappingHalving : kLoneHalving) *
                  std::log2(instructions + loads + tiles)};
  };
  return {cost(false), cost(true)};
}

}  // namespace takt
