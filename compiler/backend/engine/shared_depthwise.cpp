#include "compiler/backend/engine/shared_depthwise.h"

#include <algorithm>

#include "compiler/backend/bus_estimate.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/pixel_folding.h"
#include "compiler/backend/engine/tile_costs.h"

namespace takt {
namespace {

/// Estimates are rough, and sharing makes a program longer, so it must save this share.
constexpr double kLeastSaving = 0.08;
/// The pipeline, the last drain and the transfers' starts, for each slice of channels.
constexpr double kSliceCycles = 150;
/// Narrower slices would cross the link at a small fraction of its width.
constexpr std::int64_t kNarrowestSlice = 8;

/// The array takes `rows` rows, in slices of `channels`. Its threads hold `fold` neighbouring
/// pixels of a slice, and its weights are zero between different channels.
struct Share {
  std::int64_t rows = 0, channels = 0, fold = 1;
};

bool array_can_share(const Hardware& hardware, const EngineLayer& layer) {
  const Engine& array = hardware.engine(Unit::Conv);
  return hardware.has(Unit::Conv) && array.format.input == ElementType::I8 &&
         layer.input.type == ElementType::I8 && size_of(layer.output.type) == 1 &&
         (array.has_table || !layer.table) && layer.window.dilation[1] == 1 &&
         (array.chain_length == 0 || (layer.settings.weight_zero == 0 &&
                                      layer.settings.weight_type == code(ElementType::I8))) &&
         is_in_buffer(layer.input) && is_in_buffer(layer.output);
}

Share best_share(const Hardware& hardware, const EngineLayer& layer, double array_busy) {
  const std::optional<Tiling> tiling = choose_tiling(hardware, Unit::Vector, layer);
  if (!tiling) return {};
  const TileCost alone = TileCosts(hardware, Unit::Vector, layer).chosen(*tiling);
  const Engine& array = hardware.engine(Unit::Conv);
  const BusEstimate bus(hardware);
  const Shape& shape = layer.output.shape;
  const auto real = [](std::int64_t n) { return static_cast<double>(n); };
  // The neighbours write the input and read the output over the same link.
  const double link_alone = bus.cycles(alone.inputs + alone.outputs);

  Share best;
  double least = (1 - kLeastSaving) * std::max(alone.compute, array_busy);
  for (std::int64_t channels = kNarrowestSlice; channels <= array.taps; channels *= 2) {
    std::int64_t fold = array.threads / channels;
    while (fold > 1 && shape[kColumns] % fold != 0) --fold;
    if (fold == 0) break;
    const double slices = real(shape[kBatch] * ceil_div(shape[kChannels], channels));
    const std::int64_t steps = folded_steps(array, layer.window, channels, fold);
    const double weights = bus.occupancy(1, steps * array.taps * array.threads);
    for (std::int64_t rows = 1; rows < shape[kRows]; ++rows) {
      const double left = 1 - real(rows) / real(shape[kRows]);
      const std::int64_t pixels = std::max<std::int64_t>(rows * shape[kColumns] / fold, array.taps);
      const std::int64_t runs = input_extent(layer.window, 0, rows, layer.window.kernel[0]) *
                                    layer.input.shape[kColumns] +
                                rows * shape[kColumns];
      const double cycles =
          std::max({left * alone.compute,
                    array_busy + slices * (std::max({real(steps * pixels), weights, real(runs)}) +
                                           kSliceCycles),
                    (1 + left) * link_alone + slices * real(runs)});
      if (cycles >= least) continue;
      least = cycles;
      best = {rows, channels, fold};
    }
  }
  return best;
}

EngineLayer rows_of(EngineLayer layer, std::int64_t first, std::int64_t count) {
  layer.output = layer.output.slice(kRows, first, count);
  layer.window.pad_before[0] -= first * layer.window.stride[0];
  return layer;
}

/// Some channels of a WINDOW layer, as a grouped convolution.
EngineLayer channels_of(EngineLayer layer, std::int64_t first, std::int64_t count) {
  layer.input = layer.input.slice(kChannels, first, count);
  layer.output = layer.output.slice(kChannels, first, count);
  layer.groups = count;
  layer.weights = [first, own = layer.weights](Tap tap, std::int64_t channel, std::int64_t channels,
                                               std::uint8_t* to) {
    own(tap, first + channel, channels, to);
  };
  layer.parameters = [first, own = layer.parameters](std::int64_t channel, std::uint8_t* to) {
    own(first + channel, to);
  };
  return layer;
}

}  // namespace

void run_depthwise(Context& context, EngineLayer layer, TensorId input, TensorId output) {
  const Hardware& hardware = context.hardware;
  const Engine& array = hardware.engine(Unit::Conv);
  const Share share =
      array_can_share(hardware, layer)
          ? best_share(hardware, layer, array_cycles_beside(context, array, input, output))
          : Share{};
  const std::int64_t kept = layer.output.shape[kRows] - share.rows;
  const std::int64_t channels = layer.output.shape[kChannels];
  run_on_engine(context, std::array{Unit::Vector}, rows_of(layer, 0, kept));
  if (share.rows == 0) return;
  context.emitter.set_main_unit(Unit::Vector);
  layer = rows_of(std::move(layer), kept, share.rows);
  layer.overlaps_neighbour = false;
  for (std::int64_t first = 0; first < channels; first += share.channels) {
    EngineLayer slice = with_joined_groups(
        channels_of(layer, first, std::min(share.channels, channels - first)), array.threads);
    run_on_engine(context, std::array{Unit::Conv}, folded_by(std::move(slice), share.fold));
  }
}

}  // namespace takt
