#include "compiler/backend/engine/array_depthwise.h"

#include <algorithm>

#include "compiler/backend/bus_estimate.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/pixel_folding.h"

namespace takt {
namespace {

/// The pipeline, the last drain and the transfers' starts, for each slice.
constexpr double kSliceCycles = 150;
/// The vector unit's transfers come between those of a slice.
constexpr double kLinkCrowding = 1.3;
/// Narrower slices would cross the link at a small fraction of its width.
constexpr std::int64_t kNarrowestSlice = 8;

}  // namespace

bool array_can_share(const Hardware& hardware, const EngineLayer& layer) {
  const Engine& array = hardware.engine(main_array(hardware));
  const bool has_plain_weights =
      layer.settings.weight_zero == 0 && layer.settings.weight_type == code(ElementType::I8);
  return layer.weighs() && array.threads >= kNarrowestSlice && array.taps >= kNarrowestSlice &&
         array.format.input == ElementType::I8 && layer.input.type == ElementType::I8 &&
         size_of(layer.output.type) == 1 && (array.has_table || !layer.table) &&
         layer.window.dilation[1] == 1 && (array.chain_length == 0 || has_plain_weights) &&
         is_in_buffer(layer.input) && is_in_buffer(layer.output);
}

std::vector<ArraySlicing> slicings_of(const Hardware& hardware, const EngineLayer& layer,
                                      std::int64_t rows) {
  const Engine& array = hardware.engine(main_array(hardware));
  const BusEstimate bus(hardware);
  const std::int64_t frames = layer.output.shape[kBatch], columns = layer.output.shape[kColumns];
  const std::int64_t input_rows = std::min(
      input_extent(layer.window, 0, rows, layer.window.kernel[0]), layer.input.shape[kRows]);
  // Each pixel of a slice crosses the link as a run of its own.
  const auto link =
      static_cast<double>(frames * (input_rows * layer.input.shape[kColumns] + rows * columns));
  std::vector<ArraySlicing> slicings;
  for (std::int64_t channels = kNarrowestSlice; channels <= std::min(array.taps, array.threads);
       channels *= 2) {
    std::int64_t fold = array.threads / channels;
    while (columns % fold != 0) --fold;
    const std::int64_t steps = folded_steps(array, layer.window, channels, fold);
    const auto compute = static_cast<double>(
        frames * steps * std::max<std::int64_t>(rows * columns / fold, array.taps));
    const double weights = bus.occupancy(1, steps * array.taps * array.threads);
    slicings.push_back(
        {channels, fold, std::max({compute, weights, link * kLinkCrowding}) + kSliceCycles, link});
  }
  return slicings;
}

double window_cycles(const Hardware& hardware, const EngineLayer& layer, std::int64_t channels) {
  const std::int64_t pixels = layer.output.size() / layer.output.shape[kChannels];
  return static_cast<double>(pixels * layer.window.kernel[0] * layer.window.kernel[1] *
                             ceil_div(channels, hardware.engine(Unit::Vector).threads));
}

void run_slice_on_array(Context& context, EngineLayer slice, std::int64_t fold) {
  const Unit unit = main_array(context.hardware);
  context.emitter.set_main_unit(Unit::Vector);
  slice.groups = slice.output.shape[kChannels];
  slice.overlap.reset();
  slice = with_joined_groups(std::move(slice), context.hardware.engine(unit).threads);
  run_on_engine(context, std::array{unit}, folded_by(std::move(slice), fold));
}

}  // namespace takt
