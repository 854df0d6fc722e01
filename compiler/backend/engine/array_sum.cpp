#include "compiler/backend/engine/array_sum.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compiler/backend/engine/lean_engine.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/tiles.h"

namespace takt {
namespace {

/// The array sums this much of a map at a time, so that it can follow the layer that makes it.
constexpr std::int64_t kBandBytes = 16384;
/// WINDOW can add to a sum only this often, so one pixel of few channels leaves its lanes idle.
constexpr std::int64_t kSumLoopCycles = 3;

bool is_global_sum(const EngineLayer& layer) {
  const op::Window& window = layer.window;
  return layer.settings.reduction == code(Reduction::Sum) && layer.input.type == ElementType::I8 &&
         window.kernel == op::Pair{layer.input.shape[kRows], layer.input.shape[kColumns]} &&
         window.pad_before == op::Pair{0, 0} && window.dilation == op::Pair{1, 1} &&
         layer.output.shape[kRows] * layer.output.shape[kColumns] == 1;
}

}  // namespace

bool sum_on_array(Context& context, const Node& node, const EngineLayer& pool) {
  const Hardware& hardware = context.hardware;
  const Engine& array = hardware.engine(Unit::Conv);
  if (!is_global_sum(pool) || !hardware.has(Unit::Conv) || array.format.input != ElementType::I8)
    return false;
  const Shape& shape = pool.input.shape;
  const std::int64_t pixels = shape[kRows] * shape[kColumns], channels = shape[kChannels];
  const std::optional<View> maps = pool.input.reshaped({shape[kBatch], pixels, channels});
  const Node* writer = writer_of(context, node.inputs[0]);
  const bool array_is_idle = writer != nullptr && runs_on_vector_unit(context, *writer);
  const std::int64_t own = round_up(pixels, array.taps) * ceil_div(channels, array.threads);
  const std::int64_t window =
      pixels * std::max(kSumLoopCycles, ceil_div(channels, hardware.engine(Unit::Vector).threads));
  // Whichever unit makes the map cannot sum it meanwhile.
  const bool gains = array_is_idle ? own <= 2 * window : 2 * own <= window;
  if (!maps || !is_in_buffer(*maps) || !gains) return false;

  EngineLayer layer{.input = {0, {1, 1, 1, pixels}, {0, 0, 0, 1}, ElementType::I8},
                    .settings = pool.settings,
                    .passes = {Pass{.input = 1}}};
  layer.settings.reduction = code(Reduction::Weighted);
  layer.parameters = [&, zero = std::exchange(layer.settings.input_zero, 0)](std::int64_t channel,
                                                                             std::uint8_t* to) {
    ChannelParameters record{};
    pool.parameters(channel, to);
    std::memcpy(&record, to, sizeof record);
    record.bias = static_cast<std::int32_t>(record.bias - pixels * zero);
    std::memcpy(to, &record, sizeof record);
  };
  const std::int64_t most_channels = std::min(
      {most_features(hardware, Unit::Conv), std::int64_t{array.accumulators} * array.threads,
       half_of(hardware, Unit::Conv, Role::Output),
       half_of(hardware, Unit::Conv, Role::Parameters) / array.parameter_bytes});
  if (most_channels < array.threads) return false;
  Tiling tiling{1, 1, std::min(channels, round_down(most_channels, array.threads)), 1, 1};
  const std::int64_t row_bytes = weight_row_bytes(hardware, Unit::Conv, tiling.channels);
  const std::int64_t most_rows = std::min(most_features(hardware, Unit::Conv),
                                          half_of(hardware, Unit::Conv, Role::Weights) / row_bytes);
  tiling.depth = std::min(round_up(ceil_div(kBandBytes, row_bytes), array.taps), most_rows);
  if (most_rows < array.taps) return false;
  for (std::int64_t frame = 0; frame < shape[kBatch]; ++frame) {
    layer.computed_weights = maps->slice(0, frame, 1).reshaped({pixels, channels});
    layer.output = pool.output.slice(kBatch, frame, 1);
    emit_tiles(context.emitter, Unit::Conv, restated_for(hardware, Unit::Conv, layer), tiling);
  }
  return true;
}

}  // namespace takt
