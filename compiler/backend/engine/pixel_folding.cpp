#include "compiler/backend/engine/pixel_folding.h"

#include <algorithm>
#include <cstring>

namespace takt {
namespace {

/// A wider fold has more weights and more edges, so it must save this share of the cycles.
constexpr double kLeastGain = 0.1;
/// Edges take instructions of their own, which a row must be this many folded pixels long to repay.
constexpr std::int64_t kLeastFoldedColumns = 4;

/// The power of two, among those allowed, with which a pixel takes the fewest cycles.
template <typename Steps, typename Allowed>
std::int64_t best_fold(const Engine& engine, std::int64_t channels, Steps steps, Allowed allowed) {
  const auto cycles = [&](std::int64_t fold) {
    return static_cast<double>(std::max(steps(fold) * ceil_div(fold * channels, engine.threads),
                                        ceil_div(fold * channels, engine.requantisers))) /
           static_cast<double>(fold);
  };
  std::int64_t best = 1;
  for (std::int64_t fold = 2; fold <= kWidestFold && allowed(fold); fold *= 2) {
    if (cycles(fold) < (1 - kLeastGain) * cycles(best)) best = fold;
  }
  return best;
}

/// [N, H, W, C] as [N, H, W / fold, fold * C], where the folded pixels need not be contiguous. In
/// one long column of pixels, the rows fold.
View folded(const View& view, std::int64_t fold, int axis) {
  View result = view.slice(axis, 0, view.shape[axis] / fold, fold);
  result.shape[kChannels] *= fold;
  result.strides[kChannels] = size_of(view.type);
  return result;
}

int folded_axis(const EngineLayer& layer) {
  const op::Window& window = layer.window;
  const bool is_lined = window.kernel == op::Pair{1, 1} && window.stride == op::Pair{1, 1} &&
                        window.pad_before == op::Pair{0, 0} && layer.input.shape[kColumns] == 1 &&
                        layer.output.shape[kColumns] == 1 &&
                        layer.input.shape[kRows] == layer.output.shape[kRows];
  return is_lined ? kRows : kColumns;
}

}  // namespace

std::optional<EngineLayer> with_folded_pixels(const Engine& engine, EngineLayer layer) {
  const op::Window& window = layer.window;
  if (engine.per_lane || is_float(engine.format.input) || layer.groups > 1 ||
      layer.computed_weights || window.dilation[1] > 1 || layer.runs ||
      layer.four_bit_group.value_or(0) > 0) {
    return std::nullopt;
  }
  const std::int64_t fold = best_fold(
      engine, layer.output.shape[kChannels],
      [&](std::int64_t f) {
        return folded_steps(engine, layer.window, layer.input.shape[kChannels], f);
      },
      [&](std::int64_t f) {
        const int axis = folded_axis(layer);
        const View& output = layer.output;
        // Only bytes may lie in runs.
        return output.shape[axis] % f == 0 &&
               (size_of(output.type) == 1 ||
                output.strides[axis] == output.shape[kChannels] * size_of(output.type));
      });
  return fold == 1 ? std::nullopt : std::optional(folded_by(std::move(layer), fold));
}

std::int64_t folded_steps(const Engine& engine, const op::Window& window, std::int64_t depth,
                          std::int64_t fold) {
  return window.kernel[0] *
         ceil_div((window.kernel[1] + (fold - 1) * window.stride[1]) * depth, engine.taps);
}

EngineLayer folded_by(EngineLayer layer, std::int64_t fold) {
  op::Window& window = layer.window;
  const int axis = folded_axis(layer);
  const std::int64_t channels = layer.output.shape[kChannels], depth = layer.input.shape[kChannels];
  const std::int64_t kernel = window.kernel[1], stride = window.stride[1];
  if (axis == kRows) {
    layer.input = *layer.input.reshaped(
        {layer.input.shape[kBatch], layer.input.shape[kRows] / fold, fold, depth});
  }
  const ChannelRuns runs{channels, layer.output.strides[axis],
                         layer.residual ? layer.residual->strides[axis] : channels};
  if (runs.output_stride != channels * size_of(layer.output.type) ||
      runs.residual_stride != channels)
    layer.runs = runs;
  layer.output = folded(layer.output, fold, axis);
  if (layer.residual) layer.residual = folded(*layer.residual, fold, axis);
  window.kernel[1] += (fold - 1) * stride;
  window.stride[1] *= fold;
  layer.parameters = [channels, own = layer.parameters](std::int64_t n, std::uint8_t* to) {
    own(n % channels, to);
  };
  layer.weights = [=, own = layer.weights, zero = layer.settings.weight_zero](
                      Tap tap, std::int64_t first, std::int64_t count, std::uint8_t* to) {
    std::memset(to, zero, count);
    for (std::int64_t n = first; n < first + count; n = round_down(n, channels) + channels) {
      const std::int64_t column = tap.column - n / channels * stride;
      if (column < 0 || column >= kernel) continue;
      own({tap.row, column, tap.channel}, n % channels,
          std::min(channels - n % channels, first + count - n), to + (n - first));
    }
  };
  return layer;
}

std::int64_t window_fold(const Hardware& hardware, const EngineLayer& layer, const Tiling& tile) {
  const Engine& engine = hardware.engine(Unit::Vector);
  const op::Window& window = layer.window;
  if (window.stride[1] != 1 || layer.computed_weights ||
      op::Pair{tile.kernel_rows, tile.kernel_columns} != window.kernel)
    return 1;
  const std::int64_t taps = window.kernel[0] * window.kernel[1], size = size_of(layer.input.type);
  // Records that serve the whole layer need no second buffer.
  const std::int64_t records_room = tile.channels == layer.output.shape[kChannels] && !layer.table
                                        ? hardware.capacity(Unit::Vector, Role::Parameters)
                                        : half_of(hardware, Unit::Vector, Role::Parameters);
  return best_fold(
      engine, tile.channels, [&](std::int64_t) { return taps; },
      [&](std::int64_t fold) {
        const std::int64_t channels = fold * tile.channels;
        return tile.columns >= kLeastFoldedColumns * fold && channels <= hardware.largest_count() &&
               (!layer.weighs() ||
                taps * channels * size <= half_of(hardware, Unit::Vector, Role::Weights)) &&
               (!layer.has_parameters() || channels * engine.parameter_bytes <= records_room);
      });
}

}  // namespace takt
