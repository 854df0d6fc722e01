#include "compiler/inputs/input_adapter.h"

#include <algorithm>

#include <utility>
#include "compiler/graph/traits.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/passes/constants.h"

namespace takt {
namespace {

constexpr op::Layout kInterleaved = op::Layout::Nhwc;

/// Quantised frames of a quantised model stay integers; all others are worked on as floats.
TensorId normalised(LayerBuilder& layer, TensorId x, const Tensor& target, PixelOptions options) {
  const bool integer = layer.tensor(x).quantisation.has_value();
  const std::int64_t channels = layer.shape(x)[3];
  const NumberFormat format =
      integer ? NumberFormat{target.type, target.scale(), target.zero_point()} : NumberFormat{};
  const std::vector<ChannelAffine> affines = pixel_affines(options, channels, format);
  std::vector<std::vector<double>> matrix(channels, std::vector<double>(channels));
  std::vector<double> offsets;
  for (std::int64_t c = 0; c < channels; ++c) {
    matrix[c][options.is_bgr() ? channels - 1 - c : c] = affines[c].scale;
    offsets.push_back(-affines[c].mean * affines[c].scale);
  }
  return mix_channels(layer, x, matrix, offsets, {},
                      integer ? ValueFormat{target.type, target.quantisation} : layer.encoding(x));
}

/// For an input of any shape whose real values arrive as floats, or as they are.
Graph conversion_graph(const Tensor& target, ElementType type) {
  GraphBuilder builder;
  TensorId x = builder.input(target.name, target.shape, type);
  if (type != target.type)
    x = builder.add(target.name + "/adapt", op::Convert{}, {x}, target.type, target.quantisation);
  return std::move(builder).finish("", {x});
}

/// The same graph, of one input and one output, with `shape` at both ends.
Graph reshaped_ends(Graph graph, const Shape& shape) {
  const auto outer = [&](TensorId inner) {
    graph.tensors.push_back(graph[inner]);
    graph.tensors.back().shape = shape;
    graph[inner].name += "/column";
    return static_cast<TensorId>(graph.tensors.size() - 1);
  };
  const TensorId first = graph.inputs[0], last = graph.outputs[0];
  graph.inputs = {outer(first)};
  graph.outputs = {outer(last)};
  graph.nodes.insert(graph.nodes.begin(),
                     {graph[first].name, op::Reshape{graph[first].shape}, graph.inputs, {first}});
  graph.nodes.push_back({graph[last].name, op::Reshape{shape}, {last}, graph.outputs});
  return graph;
}

/// The steps in which float frames reach an integer layer: they span the values that `target`,
/// after the mean and the scale, can tell apart.
ValueFormat steps_before(const Tensor& target, std::int64_t channels, const PixelOptions& pixels) {
  const Range held = representable_range(target);
  Range range;
  for (const auto [mean, scale] : pixel_affines(pixels, channels, {})) {
    if (scale == 0) continue;
    for (const double end : {held.lowest, held.highest})
      range.include(static_cast<float>(end / scale + mean));
  }
  return {ElementType::I8, spanning(range)};
}

/// A graph from the frames as they arrive to `target`. If `in_steps`, even floats are worked on as
/// integers.
Graph adapter_graph(const Tensor& target, const InputAdapter& adapter, bool in_steps) {
  if (adapter.type && !adapter.reshapes() && !adapter.pixels.changes_pixels() &&
      (*adapter.type == ElementType::F32 || *adapter.type == target.type)) {
    return conversion_graph(target, *adapter.type);
  }
  if (target.shape.size() != 4 && !adapter.reshapes()) {
    // Without axes of colours, every element is converted as a grey pixel is.
    Tensor column = target;
    column.shape = {1, 1, element_count(target.shape), 1};
    return reshaped_ends(adapter_graph(column, adapter, in_steps), target.shape);
  }
  const op::Layout model_layout = image_layout(target.shape);
  const ImageShape model = ImageShape::of(target.shape, model_layout);
  ImageShape frames = model;
  if (adapter.gap) {
    frames = {1,
              model.channels,
              {model.size[0], model.batch * (model.size[1] + *adapter.gap) - *adapter.gap}};
  }
  op::Layout layout = adapter.layout.value_or(model_layout);
  Shape shape = frames.in(layout);
  if (adapter.nv12) {
    if (adapter.layout)
      refuse("NV12 has a layout of its own; leave out {}", option("input_layout"));
    if (frames.channels != 3 || frames.size[0] % 2 != 0 || frames.size[1] % 2 != 0) {
      refuse("NV12 needs three channels and even sizes, but '{}' is {}", target.name,
             shape_text(target.shape));
    }
    shape = {frames.batch, frames.size[0] / 2 * 3, frames.size[1]};
    layout = kInterleaved;
  }

  const ValueFormat wanted{target.type, target.quantisation};
  ValueFormat given{adapter.type.value_or(adapter.nv12 ? ElementType::U8 : target.type)};
  const bool mixes = adapter.nv12 || adapter.pixels.changes_pixels();
  if (size_of(given.type) == 1) {  // an int8 pixel is stored less 128
    given.quantisation = Quantisation{{1}, {static_cast<std::int32_t>(info(given.type).lowest)}};
  }
  if (given.type == target.type && !mixes) given = wanted;

  GraphBuilder builder;
  LayerBuilder layer(builder, target.name + "/adapt");
  TensorId x = builder.input(target.name, shape, given.type, given.quantisation);
  const bool integer = wanted.quantisation && (given.quantisation || (in_steps && mixes));
  if (integer && !given.quantisation) {
    x = layer.add_part(op::kConvertToEven, {x},
                       steps_before(target, model.channels, adapter.pixels));
  } else if (!integer && given.type != ElementType::F32) {
    x = layer.add_part(op::Convert{}, {x}, {ElementType::F32});
  }
  if (adapter.nv12) x = nv12_to_rgb(layer, x, *adapter.nv12);
  if (adapter.gap) x = image_to_batch(layer, x, layout, model.batch, *adapter.gap);
  if (adapter.pixels.changes_pixels() || (integer && (mixes || given.type != target.type))) {
    x = normalised(layer, in_layout(layer, x, layout, kInterleaved), target, adapter.pixels);
    layout = kInterleaved;
  }
  x = in_layout(layer, x, layout, model_layout);
  if (layer.tensor(x).type != target.type) x = layer.add_part(op::Convert{}, {x}, wanted);
  return std::move(builder).finish("", {x});
}

/// Frames that arrive as pixels get the model's own mean, scale and channel order on the processor.
/// All that is then left of its recipe is the size of a picture.
void take_over_recipe(PictureRecipe& recipe, const Shape& shape, InputAdapter& adapter) {
  const bool bytes = adapter.nv12 || (adapter.type && size_of(*adapter.type) == 1);
  if (!bytes && !adapter.pixels.changes_pixels()) return;
  const ImageShape image = ImageShape::of(shape, image_layout(shape));
  if (adapter.pixels.mean.empty() && std::ssize(recipe.mean) > image.channels) {
    refuse(
        "the model has a mean for each pixel, and the processor subtracts one for each channel; "
        "give {}",
        option("mean"));
  }
  adapter.pixels = completed_by(recipe, adapter.pixels, image);
  recipe = {.resize = recipe.resize, .crops = recipe.crops, .refusal = recipe.refusal};
}

/// The 8-bit form that a QDQ model gives its float input before anything computes with it.
std::optional<Tensor> quantised_form(const Graph& graph, TensorId input) {
  const std::vector<std::vector<int>> readers = readers_of(graph);
  for (TensorId id = input; is_float(graph[id].type) && readers[id].size() == 1;) {
    const Node& reader = graph.nodes[readers[id][0]];
    if (!is_one_of<op::Convert, op::Transpose, op::Reshape>(reader.operation)) break;
    id = reader.outputs[0];
    const Tensor& next = graph[id];
    if (next.quantisation && next.quantisation->scales.size() == 1 && size_of(next.type) == 1)
      return Tensor{graph[input].name, graph[input].shape, next.type, next.quantisation};
  }
  return std::nullopt;
}

/// An int8 processor makes that form directly. The dequantisation that then leads to the model's
/// input cancels against the model's own quantisation.
Graph front_graph(const Graph& graph, InputAdapter adapter, const AdaptingProcessor& processor) {
  const Tensor& target = graph[graph.inputs[0]];
  const bool in_steps = processor.int8 && !processor.float_lanes;
  const bool bytes = adapter.nv12 || (adapter.type && size_of(*adapter.type) == 1);
  const std::optional<Tensor> stored = quantised_form(graph, graph.inputs[0]);
  if (!stored || !processor.int8 || !(bytes || (in_steps && adapter.pixels.changes_pixels())))
    return adapter_graph(target, adapter, in_steps);

  if (!bytes && !adapter.type) adapter.type = target.type;
  if (adapter.pixels.scale.empty()) adapter.pixels.scale = {1};  // a float input takes the pixel
  Graph front = adapter_graph(*stored, adapter, in_steps);
  const TensorId steps = std::exchange(front.outputs[0], std::ssize(front.tensors));
  front.tensors.push_back(target);
  front.nodes.push_back({target.name + "/adapt/real", op::Convert{}, {steps}, front.outputs});
  return front;
}

}  // namespace

Graph adapt_input(Graph graph, InputAdapter adapter, const AdaptingProcessor& processor) {
  if (graph.inputs.empty()) refuse("the network has no input to convert");
  if (graph.usage.pictures.contains(0)) {
    take_over_recipe(graph.usage.pictures[0], graph[graph.inputs[0]].shape, adapter);
  }
  const TensorId target = graph.inputs[0];
  Graph front = front_graph(graph, adapter, processor);
  if (front.nodes.empty()) return graph;

  std::vector<TensorId> moved;
  for (TensorId id = 0; id < std::ssize(front.tensors); ++id) {
    moved.push_back(id == front.outputs[0] ? target : static_cast<TensorId>(graph.tensors.size()));
    if (id != front.outputs[0]) graph.tensors.push_back(std::move(front[id]));
  }
  for (Node& node : front.nodes) {
    for (TensorId& id : node.inputs) id = moved[id];
    for (TensorId& id : node.outputs) id = moved[id];
  }
  graph.nodes.insert(graph.nodes.begin(), front.nodes.begin(), front.nodes.end());
  graph[target].name += "/adapted";
  graph.inputs[0] = moved[front.inputs[0]];
  return graph;
}

}  // namespace takt
