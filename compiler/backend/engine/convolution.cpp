#include <numeric>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/engine/array_sum.h"
#include "compiler/backend/engine/channel_pipeline.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/numerics.h"
#include "compiler/backend/engine/product.h"
#include "compiler/backend/engine/shared_depthwise.h"
#include "compiler/backend/engine/weight_packing.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// A layer with its input, weights and numerics, and the units that could run it.
std::pair<EngineLayer, std::vector<Unit>> begin_convolution(Context& context, const Node& node,
                                                            op::Layout layout, std::int64_t groups,
                                                            op::Clamp clamp, op::Hybrid hybrid) {
  const Hardware& hardware = context.hardware;
  const Tensor& weights = context.graph[node.inputs[1]];
  const ElementType type = product_type(context.graph, node, hybrid);
  const bool depthwise = runs_per_lane(context, node, groups, hybrid);
  std::vector<Unit> units = depthwise ? std::vector{Unit::Vector}
                                      : usable_engines(hardware, {Unit::Conv, Unit::Mma}, type);

  EngineLayer layer;
  layer.input =
      with_long_runs(context, context.view(node.inputs[0]).transposed(channels_last(layout)));
  layer.groups = depthwise ? 1 : groups;
  layer.weights = kernel_weights(weights);
  // Joined groups have zeros among their weights, which only a whole tensor's values surely
  // include.
  if ((groups == 1 && !depthwise) || four_bit_group(weights) == FourBitGroups::kWholeTensor)
    layer.four_bit_group = four_bit_group(weights);
  set_product_numerics(layer, context.graph, node, clamp, hybrid != op::Hybrid::No,
                       context.engine_rounding());
  return {std::move(layer), std::move(units)};
}

struct WindowReader {
  LinkedLayer linked;
  Epilogue epilogue;
};

/// The depthwise convolution or max pool that alone reads `tensor`, if there is one.
std::optional<WindowReader> window_reader(Context& context, TensorId tensor, op::Layout layout) {
  if (context.readers(tensor).size() != 1 || context.is_output(tensor)) return std::nullopt;
  const int reader = context.readers(tensor)[0];
  const Node& node = context.graph.nodes[reader];
  if (element_count(context.graph[node.outputs[0]].shape) == 0) return std::nullopt;
  if (const auto* pool = std::get_if<op::Pool>(&node.operation);
      pool != nullptr && pool->kind == op::Pool::Kind::Maximum && pool->layout == layout &&
      vector_takes(context.hardware, context.graph[tensor].type)) {
    return WindowReader{{maximum_layer(context, node, *pool), reader},
                        no_epilogue(node.outputs[0])};
  }
  const auto* depthwise = std::get_if<op::Convolution>(&node.operation);
  if (depthwise == nullptr || depthwise->layout != layout || node.inputs[0] != tensor ||
      !runs_per_lane(context, node, depthwise->groups, depthwise->hybrid)) {
    return std::nullopt;
  }
  try {
    EngineLayer layer = begin_convolution(context, node, layout, depthwise->groups,
                                          depthwise->clamp, op::Hybrid::No)
                            .first;
    layer.window = depthwise->window;
    Epilogue epilogue = epilogue_after(context, node.outputs[0], std::array{Unit::Vector});
    const auto arranged = [&] {
      return context.view(epilogue.chain_output).transposed(channels_last(layout));
    };
    if (!has_dense_channels(arranged())) epilogue = no_epilogue(node.outputs[0]);
    set_destination(layer, context, {arranged(), epilogue});
    layer.overlap = overlap_with_array(context, tensor, epilogue.chain_output);
    return WindowReader{{std::move(layer), reader}, epilogue};
  } catch (const InputError&) {
    return std::nullopt;  // it is refused in its turn, under its own name
  }
}

std::optional<LinkedLayer> array_sum_of(Context& context, int pool, op::Layout layout) {
  std::optional<EngineLayer> layer =
      global_average_layer(context, context.graph.nodes[pool], layout);
  if (!layer || !array_can_sum(context.hardware, *layer) || !has_dense_channels(layer->output))
    return std::nullopt;
  return LinkedLayer{std::move(*layer), pool};
}

/// Runs a convolution together with the WINDOW layer that alone reads it, or else emits nothing.
bool run_with_reader(Context& context, const Node& node, op::Layout layout,
                     std::span<const Unit> units, EngineLayer layer,
                     const Destination& destination) {
  const Epilogue& epilogue = *destination.epilogue;
  const Hardware& hardware = context.hardware;
  // Through the buffer, a large map is handed over in bands of rows.
  const std::int64_t pixels = destination.view.shape[kRows] * destination.view.shape[kColumns];
  const bool in_buffer = is_in_buffer(destination.view);
  const bool in_bands = in_buffer && has_bands(hardware, pixels);
  const bool is_large = in_bands && pixels * hardware.engine(Unit::Vector).threads >
                                        half_of(hardware, Unit::Vector, Role::Input);
  const std::optional<WindowReader> reader = window_reader(context, epilogue.chain_output, layout);
  if (!reader) return false;
  // Bands serve the layer after the reader too, unless that one waits for all of them.
  const std::optional<int> pool = global_pool_of(context, reader->epilogue.chain_output);
  const bool prefers_bands = is_large || (in_bands && !pool);
  set_destination(layer, context, destination);
  std::optional<Unit> unit;
  if (in_buffer && !prefers_bands && !context.layouts[epilogue.chain_output].home &&
      can_run_by_channels(hardware, layer, reader->linked.layer)) {
    const std::optional<LinkedLayer> sum =
        pool ? array_sum_of(context, *pool, layout) : std::nullopt;
    unit = run_by_channels(context, units, layer, reader->linked, sum, array_cycles(context, node));
    if (sum) context.set_computed(context.graph.nodes[*pool].outputs[0]);
  }
  if (!unit) unit = run_linked(context, units, layer, reader->linked, in_bands);
  if (!unit) return false;
  context.set_computed(reader->epilogue.source);
  finish_epilogue(context, epilogue, *unit);
  finish_epilogue(context, reader->epilogue, Unit::Vector);
  return true;
}

/// The outputs of a deconvolution that lie `phase` past a multiple of the stride are a plain
/// convolution, with every `spacing`-th kernel position in reverse.
struct Phase {
  std::int64_t kernel = 0, last_position = 0, spacing = 1, dilation = 1, pad_before = 0;
};

Phase phase_of(const op::Window& window, int axis, std::int64_t phase) {
  const std::int64_t stride = window.stride[axis];
  const std::int64_t dilation = window.dilation[axis];
  Phase result{.spacing = stride / std::gcd(stride, dilation),
               .dilation = dilation / std::gcd(stride, dilation)};
  for (std::int64_t k = 0; k < window.kernel[axis]; ++k) {
    const std::int64_t lead = k * dilation - window.pad_before[axis] - phase;
    if (lead % stride != 0) continue;
    ++result.kernel;
    result.last_position = k;
    result.pad_before = lead / stride;
  }
  return result;
}

}  // namespace

void lower_convolution(Context& context, const Node& node, const op::Convolution& convolution) {
  auto [layer, units] = begin_convolution(context, node, convolution.layout, convolution.groups,
                                          convolution.clamp, convolution.hybrid);
  layer.window = convolution.window;
  const auto arrange = [&](const View& view) {
    return view.transposed(channels_last(convolution.layout));
  };
  if (convolution.hybrid != op::Hybrid::No) {
    layer.output = arrange(context.view(node.outputs[0]));
    return run_hybrid(context, node, units, layer, convolution.clamp);
  }
  Destination destination = destination_of(context, node, units, arrange);
  const TensorId result = destination.epilogue->output(context.graph);
  const std::int64_t pixels = destination.view.size() / destination.view.shape[kChannels];
  layer.overlap = units[0] == Unit::Vector
                      ? overlap_with_array(context, node.inputs[0], result)
                      : overlap_with_vector_unit(context, node.inputs[0], result, pixels);
  if (units[0] == Unit::Vector && !destination.residual) {
    set_destination(layer, context, destination);
    run_depthwise(context, layer, node.inputs[0], result);
    return finish_epilogue(context, *destination.epilogue, Unit::Vector);
  }
  if (convolution.groups == 1 && !destination.drain_residual &&
      run_with_reader(context, node, convolution.layout, units, layer, destination))
    return;
  run_into(context, units, std::move(layer), std::move(destination));
}

void lower_deconvolution(Context& context, const Node& node,
                         const op::Deconvolution& deconvolution) {
  const auto [whole, units] =
      begin_convolution(context, node, deconvolution.layout, deconvolution.groups,
                        deconvolution.clamp, deconvolution.hybrid);
  const op::Window& window = deconvolution.window;
  const View output = context.view(node.outputs[0]).transposed(channels_last(deconvolution.layout));
  for (std::int64_t row = 0; row < std::min(window.stride[0], output.shape[kRows]); ++row) {
    for (std::int64_t column = 0; column < std::min(window.stride[1], output.shape[kColumns]);
         ++column) {
      const Phase y = phase_of(window, 0, row);
      const Phase x = phase_of(window, 1, column);
      EngineLayer layer = whole;
      layer.output =
          output
              .slice(kRows, row, ceil_div(output.shape[kRows] - row, window.stride[0]),
                     window.stride[0])
              .slice(kColumns, column, ceil_div(output.shape[kColumns] - column, window.stride[1]),
                     window.stride[1]);
      if (y.kernel == 0 || x.kernel == 0) {
        layer.input = layer.input.slice(kRows, 0, 0);  // only the bias reaches these outputs
      } else {
        layer.window = {.kernel = {y.kernel, x.kernel},
                        .dilation = {y.dilation, x.dilation},
                        .pad_before = {y.pad_before, x.pad_before}};
        layer.weights = [y, x, all = whole.weights](Tap tap, std::int64_t first, std::int64_t count,
                                                    std::uint8_t* to) {
          all({y.last_position - tap.row * y.spacing, x.last_position - tap.column * x.spacing,
               tap.channel},
              first, count, to);
        };
      }
      if (deconvolution.hybrid != op::Hybrid::No) {
        run_hybrid(context, node, units, std::move(layer), deconvolution.clamp);
      } else {
        run_on_engine(context, units, std::move(layer));
      }
    }
  }
}

}  // namespace takt
