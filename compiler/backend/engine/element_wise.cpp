// Element-wise layers on bytes that no earlier layer's drain took over. An engine passes their
// operand through, several elements a cycle, where the ALU would take many passes.
#include <algorithm>
#include <cstring>
#include <numeric>

#include "compiler/backend/custom_module.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/epilogue.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/numerics.h"

namespace takt {
namespace {

/// Elements. The ALU would add fewer in the time that an engine takes to start.
constexpr std::int64_t kSmallestPart = 64;

/// Views of one shape as pixels of consecutive channels, in the first one's order. Where they are
/// dense, a pixel may fill the threads whatever their shape.
std::optional<std::vector<View>> as_pixels(const std::vector<View>& views, std::int64_t threads) {
  const AxisOrder order = views[0].order();
  const std::int64_t size = views[0].size(),
                     innermost = order.empty() ? 1 : views[0].shape[order.back()];
  for (const std::int64_t channels :
       {std::max(std::gcd(size, threads), std::min(innermost, threads)), innermost}) {
    std::vector<View> pixels;
    for (const View& view : views) {
      if (size % channels != 0) break;
      const auto lined = view.transposed(order).reshaped({1, size / channels, 1, channels});
      if (lined && has_dense_channels(*lined)) pixels.push_back(*lined);
    }
    if (pixels.size() == views.size()) return pixels;
  }
  return std::nullopt;
}

/// Settings and records with which an engine's results are its inputs.
EngineLayer passing_through(const Context& context, Reduction reduction, const Tensor& x) {
  EngineLayer layer{.settings = settings_for(reduction, x, x, {}, context.engine_rounding())};
  layer.settings.input_zero = layer.settings.output_zero = 0;
  layer.weights = [](Tap, std::int64_t, std::int64_t count, std::uint8_t* to) {
    std::memset(to, 1, count);
  };
  layer.parameters = same_record({0, scale_from(1)});
  return layer;
}

bool look_up_chain(Context& context, const Node& node) {
  const Engine& engine = context.hardware.engine(Unit::Vector);
  if (!engine.has_table) return false;
  const Epilogue epilogue = epilogue_from(context, node);
  if (epilogue.chain.empty()) return false;
  const auto views = as_pixels({context.view(epilogue.chain_output), context.view(epilogue.source)},
                               engine.threads);
  if (!views) return false;
  EngineLayer layer = passing_through(context, Reduction::Maximum, context.graph[epilogue.source]);
  layer.output = (*views)[0];
  layer.input = (*views)[1];
  set_epilogue(layer, context, epilogue);
  finish_epilogue(context, epilogue,
                  run_on_engine(context, std::array{Unit::Vector}, std::move(layer)));
  return true;
}

bool add_in_drain(Context& context, const Node& node) {
  const Graph& graph = context.graph;
  const Hardware& hardware = context.hardware;
  std::vector<Unit> units{Unit::Conv, Unit::Mma, Unit::Fc};
  std::erase_if(units, [&](Unit unit) {
    return !hardware.engine(unit).has_residual ||
           (unit == Unit::Mma && hardware.config.mma.use == "never");
  });
  const bool first_repeats = graph[node.inputs[0]].shape != graph[node.outputs[0]].shape;
  const TensorId x = first_repeats ? node.inputs.back() : node.inputs[0];
  if (units.empty() || graph[x].type != ElementType::I8) return false;
  Epilogue epilogue = no_epilogue(x);
  epilogue.addition = addition_to(context, static_cast<int>(&node - graph.nodes.data()), x);
  if (!epilogue.addition) return false;
  const AxisOrder order = context.view(node.outputs[0]).order();
  const std::array views{
      context.view(node.outputs[0]).transposed(order), context.view(x).transposed(order),
      context.view(epilogue.addition->other).broadcast(graph[x].shape).transposed(order)};
  const auto pixels_of = [&](const Shape& start, const Shape& counts) {
    return as_pixels(
        {views[0].box(start, counts), views[1].box(start, counts), views[2].box(start, counts)},
        hardware.engine(units[0]).threads);
  };
  // A mask that repeats along an outer axis is added to one part after another.
  Shape part = views[0].shape;
  for (std::size_t axis = 0; !pixels_of(Shape(part.size()), part); ++axis) {
    part[axis] = 1;
    if (element_count(part) < kSmallestPart) return false;
  }
  EngineLayer layer = passing_through(context, Reduction::Weighted, graph[x]);
  set_epilogue(layer, context, epilogue);
  layer.is_part = part != views[0].shape;
  if (layer.is_part) {
    layer.weights_name = "weights of " + layer.table_name;
    layer.parameters_name = "records of " + layer.table_name;
  }
  for_each_box(views[0].shape, part, [&](const Shape& start, const Shape& counts) {
    const std::vector<View> pixels = *pixels_of(start, counts);
    layer.output = pixels[0];
    layer.input = pixels[1];
    layer.residual = pixels[2];
    layer.groups = layer.input.shape[kChannels];
    run_on_engine(context, units, layer);
  });
  return true;
}

/// A product with one factor for each channel of a frame, as in squeeze and excitation, is a
/// depthwise convolution of one position.
bool scale_channels(Context& context, const Node& node) {
  const Graph& graph = context.graph;
  const Config& config = context.hardware.config;
  const auto* binary = std::get_if<op::Binary>(&node.operation);
  if (binary == nullptr || binary->kind != op::Binary::Kind::Multiply || !config.vector.enabled ||
      !config.vector.sums || is_float(config.vector.data_type)) {
    return false;
  }
  const Tensor& y = graph[node.outputs[0]];
  const bool swapped = graph[node.inputs[0]].shape != y.shape;
  const TensorId x = node.inputs[swapped ? 1 : 0], factor = node.inputs[swapped ? 0 : 1];
  if (graph[x].shape != y.shape || y.shape.size() < 2) return false;
  const AxisOrder order = context.view(node.outputs[0]).order();
  const std::int64_t channels = y.shape[order.back()],
                     frames = element_count(graph[factor].shape) / channels;
  if (frames == 0 || frames * channels == element_count(y.shape)) return false;
  const auto arranged = [&](TensorId id) {
    const auto view = context.view(id).broadcast(y.shape).transposed(order).reshaped(
        {frames, element_count(y.shape) / (frames * channels), 1, channels});
    return view && has_dense_channels(*view) ? view : std::nullopt;
  };
  if (element_count(y.shape) % (frames * channels) != 0) return false;
  const auto input = arranged(x), factors = arranged(factor), output = arranged(node.outputs[0]);
  if (!input || !factors || !output || factors->strides[kRows] != 0) return false;

  EngineLayer layer{.settings = settings_for(Reduction::Weighted, graph[x], y, binary->clamp,
                                             context.engine_rounding()),
                    .parameters = same_record({0, byte_product_scale(graph, node)})};
  layer.settings.weight_type = code(graph[factor].type);
  layer.settings.weight_zero = graph[factor].zero_point();
  layer.same_record_for_all_channels = true;
  if (config.buffer_memory > 0 && has_bands(context.hardware, input->shape[kRows]))
    layer.overlap.emplace();
  // Whole maps of a few channels follow the product that makes their factors.
  layer.is_part = config.buffer_memory > 0 && !layer.overlap;
  for (std::int64_t frame = 0; frame < frames; ++frame) {
    layer.input = input->slice(kBatch, frame, 1);
    layer.output = output->slice(kBatch, frame, 1);
    layer.computed_weights =
        factors->slice(kBatch, frame, 1).slice(kRows, 0, 1).reshaped({1, channels});
    run_on_engine(context, std::array{Unit::Vector}, layer);
  }
  return true;
}

}  // namespace

bool lower_bytes_on_engine(Context& context, const Node& node) {
  if (!has_byte_function(context.graph, node)) return false;
  if (look_up_chain(context, node)) return true;
  if (is_for_custom_module(context.graph, node, context.hardware.config)) return false;
  return add_in_drain(context, node) || scale_channels(context, node);
}

}  // namespace takt
