#include <algorithm>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/engine/array_sum.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/engine/maximum_by_products.h"
#include "compiler/backend/engine/neighbours.h"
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

/// A layer for each stretch of rows and of columns, as the divisor is a constant of an instruction.
std::vector<EngineLayer> average_layers(Context& context, const Node& node, const op::Pool& pool) {
  const EngineLayer whole = pool_layer(context, node, channels_last(pool.layout), pool.window);
  std::vector<EngineLayer> layers;
  for (const Stretch& rows :
       equal_count_stretches(pool, 0, whole.input.shape[kRows], whole.output.shape[kRows])) {
    for (const Stretch& columns : equal_count_stretches(pool, 1, whole.input.shape[kColumns],
                                                        whole.output.shape[kColumns])) {
      EngineLayer& layer = layers.emplace_back(whole);
      layer.output = whole.output.slice(kRows, rows.start, rows.outputs)
                         .slice(kColumns, columns.start, columns.outputs);
      layer.window.pad_before[0] -= rows.start * pool.window.stride[0];
      layer.window.pad_before[1] -= columns.start * pool.window.stride[1];
      set_average_numerics(layer, context.graph[node.inputs[0]], context.graph[node.outputs[0]],
                           pool.clamp,
                           std::max<std::int64_t>(rows.positions * columns.positions, 1), true,
                           context.engine_rounding());
    }
  }
  return layers;
}

bool window_sums(const Context& context, const Node& node) {
  const ElementType type = context.graph[node.inputs[0]].type;
  return vector_takes(context.hardware, type) && context.hardware.config.vector.sums &&
         context.graph[node.outputs[0]].type == type;
}

/// The permutation that makes NHWC of a mean, or a quantised sum, over rows and columns.
std::optional<AxisOrder> spatial_order(const Tensor& input, const op::Reduce& reduce) {
  const std::vector<int>& axes = reduce.axes;
  const bool sums = reduce.kind == op::Reduce::Kind::Sum && input.quantisation;
  if ((reduce.kind != op::Reduce::Kind::Mean && !sums) || input.shape.size() != 4 ||
      axes.size() != 2 || axes[0] == 0)
    return std::nullopt;
  return AxisOrder{0, axes[0], axes[1], kRows + kColumns + kChannels - axes[0] - axes[1]};
}

EngineLayer mean_layer(Context& context, const Node& node, const AxisOrder& to_nhwc) {
  const Tensor& input = context.graph[node.inputs[0]];
  const op::Pair kernel{input.shape[to_nhwc[kRows]], input.shape[to_nhwc[kColumns]]};
  EngineLayer layer = pool_layer(context, node, to_nhwc, {.kernel = kernel});
  const bool averages = std::get<op::Reduce>(node.operation).kind == op::Reduce::Kind::Mean;
  set_average_numerics(layer, input, context.graph[node.outputs[0]], {},
                       averages ? kernel[0] * kernel[1] : 1, false, context.engine_rounding());
  return layer;
}

void run_sum(Context& context, const Node& node, EngineLayer layer) {
  const Node* writer = writer_of(context, node.inputs[0]);
  const bool array_is_idle = writer != nullptr && runs_on_vector_unit(context, *writer);
  if (array_can_sum(context.hardware, layer) &&
      array_sums_sooner(context.hardware, layer, array_is_idle))
    return sum_on_array(context.emitter, layer, array_is_idle);
  layer.same_record_for_all_channels = true;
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
  const bool maximum = pool.kind == op::Pool::Kind::Maximum;
  if (maximum && !config.vector.enabled && input.type == ElementType::I8)
    return run_maximum_by_products(context, maximum_layer(context, node, pool));
  const std::vector<Unit> units = usable_engines(context.hardware, {Unit::Vector}, input.type);
  if (maximum) {
    run_on_engine(context, units, maximum_layer(context, node, pool));
    return;
  }
  if (!config.vector.sums) refuse("the vector unit only finds maxima; set vector.sums=true");
  for (EngineLayer& layer : average_layers(context, node, pool))
    run_sum(context, node, std::move(layer));
}

bool lower_spatial_mean(Context& context, const Node& node, const op::Reduce& reduce) {
  const std::optional<AxisOrder> order = spatial_order(context.graph[node.inputs[0]], reduce);
  if (!order || !window_sums(context, node)) return false;
  run_sum(context, node, mean_layer(context, node, *order));
  return true;
}

std::optional<EngineLayer> global_average_layer(Context& context, const Node& node,
                                                op::Layout layout) {
  if (!window_sums(context, node)) return std::nullopt;
  const auto* pool = std::get_if<op::Pool>(&node.operation);
  if (pool != nullptr && pool->kind == op::Pool::Kind::Average && pool->layout == layout)
    return average_layers(context, node, *pool).front();
  const auto* reduce = std::get_if<op::Reduce>(&node.operation);
  if (reduce == nullptr ||
      spatial_order(context.graph[node.inputs[0]], *reduce) != channels_last(layout))
    return std::nullopt;
  return mean_layer(context, node, channels_last(layout));
}

}  // namespace takt
