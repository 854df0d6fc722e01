#include "compiler/backend/engine/array_sum.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include <span>
#include "compiler/backend/engine/lean_engine.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/tiles.h"

namespace takt {
namespace {

/// Large enough to repay an instruction, and small beside the maps that take long.
constexpr std::int64_t kBandBytes = 16384;
/// WINDOW can add to a sum only this often, so one pixel of few channels leaves its lanes idle.
constexpr std::int64_t kSumLoopCycles = 3;

std::int64_t pixels_of(const EngineLayer& pool) {
  return pool.input.shape[kRows] * pool.input.shape[kColumns];
}

/// [frames, pixels, channels]
std::optional<View> maps_of(const EngineLayer& pool) {
  return pool.input.reshaped(
      {pool.input.shape[kBatch], pixels_of(pool), pool.input.shape[kChannels]});
}

/// The largest tile and chunk; its depth is 0 if the memories are too small.
Tiling largest_tile(const Hardware& hardware, Unit unit, std::int64_t channels) {
  const Engine& array = hardware.engine(unit);
  const std::int64_t most =
      std::min({most_features(hardware, unit), std::int64_t{array.accumulators} * array.threads,
                half_of(hardware, unit, Role::Output),
                half_of(hardware, unit, Role::Parameters) / array.parameter_bytes});
  if (most < array.threads) return {};
  channels = std::min(channels, round_down(most, array.threads));
  const std::int64_t rows =
      std::min(half_of(hardware, unit, Role::Weights) / weight_row_bytes(hardware, unit, channels),
               half_of(hardware, unit, Role::Input));
  return {1, 1, channels,
          1, 1, round_down(std::min(rows, most_features(hardware, unit)), array.taps)};
}

}  // namespace

bool array_can_sum(const Hardware& hardware, const EngineLayer& pool) {
  const op::Window& window = pool.window;
  const Unit unit = main_array(hardware);
  return pool.settings.reduction == code(Reduction::Sum) && pool.input.type == ElementType::I8 &&
         window.kernel == op::Pair{pool.input.shape[kRows], pool.input.shape[kColumns]} &&
         window.pad_before == op::Pair{0, 0} && window.dilation == op::Pair{1, 1} &&
         pool.output.shape[kRows] * pool.output.shape[kColumns] == 1 && is_in_buffer(pool.input) &&
         maps_of(pool) && hardware.has(unit) &&
         hardware.engine(unit).format.input == ElementType::I8 &&
         largest_tile(hardware, unit, pool.input.shape[kChannels]).depth > 0;
}

bool array_sums_sooner(const Hardware& hardware, const EngineLayer& pool, bool array_is_idle) {
  const Engine& array = hardware.engine(main_array(hardware));
  const std::int64_t pixels = pixels_of(pool), channels = pool.input.shape[kChannels];
  const std::int64_t own = round_up(pixels, array.taps) * ceil_div(channels, array.threads);
  const std::int64_t window =
      pixels * std::max(kSumLoopCycles, ceil_div(channels, hardware.engine(Unit::Vector).threads));
  return array_is_idle ? own <= 2 * window : 2 * own <= window;
}

void sum_on_array(Emitter& emitter, const EngineLayer& pool, bool in_bands) {
  const Hardware& hardware = emitter.hardware();
  const Unit unit = main_array(hardware);
  const std::int64_t pixels = pixels_of(pool), channels = pool.input.shape[kChannels];
  EngineLayer layer{.input = {0, {1, 1, 1, pixels}, {0, 0, 0, 1}, ElementType::I8},
                    .settings = pool.settings,
                    .same_record_for_all_channels = true};
  // A cascade pads with any value. Other arrays pad with zero, and so read their ones.
  if (hardware.engine(unit).chain_length > 0) {
    layer.passes = {Pass{.input = 1}};
  } else {
    layer.input.address =
        emitter.constant(pixels, [](std::span<std::uint8_t> ones) { std::ranges::fill(ones, 1); });
  }
  layer.settings.reduction = code(Reduction::Weighted);
  const std::int32_t zero = std::exchange(layer.settings.input_zero, 0);
  layer.parameters = [&](std::int64_t channel, std::uint8_t* to) {
    ChannelParameters record{};
    pool.parameters(channel, to);
    std::memcpy(&record, to, sizeof record);
    record.bias = static_cast<std::int32_t>(record.bias - pixels * zero);
    std::memcpy(to, &record, sizeof record);
  };
  Tiling tiling = largest_tile(hardware, unit, channels);
  const std::int64_t band = ceil_div(kBandBytes, weight_row_bytes(hardware, unit, tiling.channels));
  if (in_bands) tiling.depth = std::min(tiling.depth, round_up(band, hardware.engine(unit).taps));
  for (std::int64_t frame = 0; frame < pool.input.shape[kBatch]; ++frame) {
    layer.computed_weights = maps_of(pool)->slice(0, frame, 1).reshaped({pixels, channels});
    layer.output = pool.output.slice(kBatch, frame, 1);
    emit_tiles(emitter, unit, restated_for(hardware, unit, layer), tiling);
  }
}

}  // namespace takt
