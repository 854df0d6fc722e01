#include "compiler/backend/engine/product.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include "compiler/backend/custom_module.h"
#include "compiler/backend/lowering.h"
#include "isa/instructions/map_operation.h"
#include "support/error.h"

namespace takt {

ElementType product_type(const Graph& graph, const Node& node, op::Hybrid hybrid) {
  const Tensor& weights = graph[node.inputs[1]];
  const ElementType type = hybrid != op::Hybrid::No ? ElementType::I8 : graph[node.inputs[0]].type;
  const bool byte_weights = weights.type == ElementType::I8 || weights.type == ElementType::U8;
  if (type == ElementType::F32 ? weights.type != type : type != ElementType::I8 || !byte_weights) {
    refuse("it multiplies {} by {}, and the engines take fp32 or 8-bit operands", info(type).name,
           info(weights.type).name);
  }
  if (weights.quantisation &&
      std::ranges::any_of(weights.quantisation->zero_points,
                          [&](auto zero) { return zero != weights.zero_point(); })) {
    refuse("its weights have a zero point per channel; quantise them symmetrically, or per tensor");
  }
  return type;
}

decltype(EngineLayer::weights) kernel_weights(const Tensor& weights) {
  // Copies of the function share the values, which last as long as the layer is being lowered.
  return [&weights, values = std::make_shared<std::shared_ptr<const Array>>()](
             Tap tap, std::int64_t first, std::int64_t count, std::uint8_t* to) {
    if (!*values) *values = weights.constant.lend();
    const Shape& shape = weights.shape;
    const std::int64_t row = (tap.row * shape[1] + tap.column) * shape[2] + tap.channel;
    const int size = size_of(weights.type);
    std::memcpy(to, &(*values)->bytes[(row * shape[3] + first) * size], count * size);
  };
}

Destination destination_of(Context& context, const Node& node, std::span<const Unit> units,
                           const std::function<std::optional<View>(const View&)>& arrange) {
  const Graph& graph = context.graph;
  const Config& config = context.hardware.config;
  const auto in_runs = [&](TensorId tensor) {
    const std::optional<View> view =
        arrange(context.view(tensor).broadcast(graph[node.outputs[0]].shape));
    return view && has_dense_channels(*view) ? view : std::nullopt;
  };
  Epilogue epilogue = epilogue_after(context, node.outputs[0], units);
  if (epilogue.addition) {
    const auto other = in_runs(epilogue.addition->other), sum = in_runs(epilogue.output(graph));
    if (other && sum) return {*sum, epilogue, other};
    epilogue.addition.reset();
  }
  if (!epilogue.chain.empty() && !in_runs(epilogue.chain_output))
    epilogue = no_epilogue(node.outputs[0]);

  const TensorId own = epilogue.chain_output;
  if (context.readers(own).size() == 1 && !context.is_output(own) && config.custom.enabled &&
      config.custom.addition) {
    const int reader = context.readers(own)[0];
    const Node& add = graph.nodes[reader];
    const auto* binary = std::get_if<op::Binary>(&add.operation);
    if (binary != nullptr && binary->kind == op::Binary::Kind::Add &&
        is_for_custom_module(graph, add, config)) {
      const bool second = add.inputs[1] == own;
      const TensorId other = add.inputs[second ? 0 : 1];
      if (context.computed(other) && in_runs(other) && in_runs(add.outputs[0])) {
        context.set_computed(add.outputs[0]);
        return {*in_runs(add.outputs[0]), epilogue, std::nullopt,
                Residual{*in_runs(other), custom_settings(graph, add, config, second), reader}};
      }
    }
  }
  return {*arrange(context.view(own)), epilogue};
}

void set_destination(EngineLayer& layer, const Context& context, const Destination& destination) {
  layer.output = destination.view;
  layer.residual = destination.drain_residual;
  if (destination.epilogue) set_epilogue(layer, context, *destination.epilogue);
}

void run_into(Context& context, std::span<const Unit> units, EngineLayer layer,
              Destination destination) {
  set_destination(layer, context, destination);
  const Unit unit =
      run_on_engine(context, units, std::move(layer), std::move(destination.residual));
  if (destination.epilogue) finish_epilogue(context, *destination.epilogue, unit);
}

void run_hybrid(Context& context, const Node& node, std::span<const Unit> units, EngineLayer layer,
                op::Clamp clamp) {
  const std::string_view key = missing_key(context.hardware, AluBlock::Float);
  if (!key.empty()) refuse("a hybrid layer finds its scales on the vector unit; set {}=true", key);
  const View x = layer.input;
  const View y = layer.output;
  View frame_scales = context.scratch({x.shape[kBatch]}, ElementType::F32);
  layer.input = context.scratch(x.shape, ElementType::I8);
  layer.output = context.scratch(y.shape, ElementType::I32);
  // A deconvolution's phase may read no input, and then any finite scale will do.
  if (x.size() == 0) {
    frame_scales = context.constant(frame_scales.shape, ElementType::F32, [&] {
      return Array::zeros(ElementType::F32, {x.shape[kBatch]});
    });
  }
  quantise_rows(context, x, layer.input, frame_scales);
  run_on_engine(context, units, layer);

  const Shape channels{y.shape[kChannels]};
  const auto make_scales = [&] {
    const std::vector<float>& scales = context.graph[node.inputs[1]].quantisation->scales;
    Array all = Array::zeros(ElementType::F32, channels);
    for (std::int64_t c = 0; c < all.size(); ++c) all.set(c, scales[c % scales.size()]);
    return all;
  };
  const Tensor& weights = context.graph[node.inputs[1]];
  const View weight_scales = context.shared_constant(
      fmt::format("scales {} {}", weights.constant.identity(), weights.scale()), channels,
      ElementType::F32, make_scales);
  const auto bias =
      node.inputs.size() > 2 ? context.view(node.inputs[2]).reshaped(channels) : std::nullopt;
  rescale_sums(context, layer.output, frame_scales, weight_scales, bias, clamp, y);
}

}  // namespace takt
