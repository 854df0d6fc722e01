#include <algorithm>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/engine/array_sum.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/engine/maximum_by_products.h"
#include "compiler/backend/engine/numerics.h"
#include "support/error.h"

namespace takt {
namespace {

/// Consecutive outputs along an axis whose windows count the same number of positions.
struct Stretch {
  std::int64_t start, outputs, positions;
};

std::vector<Stretch> equal_count_stretches(const op::Pool& pool, int axis, std::int64_t inputs,
                                           std::int64_t outputs) {
  const op::Window& window = pool.window;
  std::vector<Stretch> stretches;
  for (std::int64_t o = 0; o < outputs; ++o) {
    std::int64_t positions = 0;
    for (std::int64_t k = 0; k < window.kernel[axis]; ++k) {
      const std::int64_t at =
          o * window.stride[axis] + k * window.dilation[axis] - window.pad_before[axis];
      positions +=
          at >= -pool.counted_before[axis] && at < inputs + pool.counted_after[axis] ? 1 : 0;
    }
    if (stretches.empty() || stretches.back().positions != positions)
      stretches.push_back({o, 0, positions});
    ++stretches.back().outputs;
  }
  return stretches;
}

EngineLayer pool_layer(Context& context, const Node& node, const AxisOrder& to_nhwc,
                       const op::Window& window) {
  return {with_long_runs(context, context.view(node.inputs[0]).transposed(to_nhwc)),
          context.view(node.outputs[0]).transposed(to_nhwc), window};
}

void run_sum(Context& context, const Node& node, EngineLayer layer) {
  if (!sum_on_array(context, node, layer))
    run_on_engine(context, std::array{Unit::Vector}, std::move(layer));
}

}  // namespace

EngineLayer maximum_layer(Context& context, const Node& node, const op::Pool& pool) {
  EngineLayer layer = pool_layer(context, node, channels_last(pool.layout), pool.window);
  layer.settings =
      settings_for(Reduction::Maximum, context.graph[node.inputs[0]],
                   context.graph[node.outputs[0]], pool.clamp, context.engine_rounding());
  return layer;
}

void lower_pool(Context& context, const Node& node, const op::Pool& pool) {
  const Config& config = context.hardware.config;
  const Tensor& input = context.graph[node.inputs[0]];
  const Tensor& output = context.graph[node.outputs[0]];
  const bool maximum = pool.kind == op::Pool::Kind::Maximum;
  if (maximum && !config.vector.enabled && input.type == ElementType::I8)
    return run_maximum_by_products(context, maximum_layer(context, node, pool));
  const std::vector<Unit> units = usable_engines(context.hardware, {Unit::Vector}, input.type);
  if (maximum) {
    run_on_engine(context, units, maximum_layer(context, node, pool));
    return;
  }
  const EngineLayer whole = pool_layer(context, node, channels_last(pool.layout), pool.window);
  if (!config.vector.sums) refuse("the vector unit only finds maxima; set vector.sums=true");
  // The divisor is a constant of an instruction, so each border has instructions of its own.
  for (const Stretch& rows :
       equal_count_stretches(pool, 0, whole.input.shape[kRows], whole.output.shape[kRows])) {
    for (const Stretch& columns : equal_count_stretches(pool, 1, whole.input.shape[kColumns],
                                                        whole.output.shape[kColumns])) {
      EngineLayer layer = whole;
      layer.output = whole.output.slice(kRows, rows.start, rows.outputs)
                         .slice(kColumns, columns.start, columns.outputs);
      layer.window.pad_before[0] -= rows.start * pool.window.stride[0];
      layer.window.pad_before[1] -= columns.start * pool.window.stride[1];
      set_average_numerics(layer, input, output, pool.clamp,
                           std::max<std::int64_t>(rows.positions * columns.positions, 1), true,
                           context.engine_rounding());
      run_sum(context, node, std::move(layer));
    }
  }
}

bool lower_spatial_mean(Context& context, const Node& node, const op::Reduce& reduce) {
  const Hardware& hardware = context.hardware;
  const Tensor& input = context.graph[node.inputs[0]];
  const Tensor& output = context.graph[node.outputs[0]];
  if (reduce.kind != op::Reduce::Kind::Mean || input.shape.size() != 4 || reduce.axes.size() != 2 ||
      reduce.axes[0] == 0 || !hardware.has(Unit::Vector) || !hardware.config.vector.sums ||
      hardware.engine(Unit::Vector).format.input != input.type || output.type != input.type) {
    return false;
  }
  const int channels = kRows + kColumns + kChannels - reduce.axes[0] - reduce.axes[1];
  const op::Pair kernel{input.shape[reduce.axes[0]], input.shape[reduce.axes[1]]};
  EngineLayer layer =
      pool_layer(context, node, {0, reduce.axes[0], reduce.axes[1], channels}, {.kernel = kernel});
  set_average_numerics(layer, input, output, {}, kernel[0] * kernel[1], false,
                       context.engine_rounding());
  run_sum(context, node, std::move(layer));
  return true;
}

}  // namespace takt
