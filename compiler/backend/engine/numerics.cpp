#include "compiler/backend/engine/numerics.h"

#include <bit>
#include <cstring>

#include "support/integer.h"

namespace takt {
namespace {

template <typename Record>
void put_record(const Record& record, std::uint8_t* to) {
  std::memcpy(to, &record, sizeof record);
}

}  // namespace

Dot settings_for(Reduction reduction, const Tensor& input, const Tensor& output, op::Clamp clamp,
                 Rounding rounding) {
  const auto [lowest, highest] = stored_clamp(output, clamp);
  return {.reduction = code(reduction),
          .rounding = code(rounding),
          .input_type = code(input.type),
          .weight_type = code(input.type),
          .output_type = code(output.type),
          .input_zero = input.zero_point(),
          .output_zero = output.zero_point(),
          .lowest = lowest,
          .highest = highest};
}

void set_product_numerics(EngineLayer& layer, const Graph& graph, const Node& node, op::Clamp clamp,
                          bool hybrid, Rounding rounding) {
  const Tensor& input = graph[node.inputs[0]];
  const Tensor& weights = graph[node.inputs[1]];
  const Tensor& output = graph[node.outputs[0]];
  const Tensor* bias = node.inputs.size() > 2 ? &graph[node.inputs[2]] : nullptr;
  const auto bias_of = [bias](std::int64_t channel) {
    return bias != nullptr ? bias->constant.values().get(channel) : 0.0;
  };

  layer.settings = settings_for(Reduction::Weighted, input, output, clamp, rounding);
  layer.settings.weight_type = code(weights.type);
  layer.settings.weight_zero = weights.zero_point();
  if (hybrid) {
    layer.settings.input_type = code(ElementType::I8);
    layer.settings.output_type = code(ElementType::I32);
    layer.settings.lowest = INT32_MIN;
    layer.settings.highest = INT32_MAX;
    layer.parameters = [](std::int64_t, std::uint8_t*) {};
  } else if (is_float(input.type)) {
    layer.parameters = [=](std::int64_t channel, std::uint8_t* to) {
      put_record(static_cast<float>(bias_of(channel)), to);
    };
  } else {
    const bool per_channel = weights.quantisation && weights.quantisation->scales.size() > 1;
    const auto* matmul = std::get_if<op::MatMul>(&node.operation);
    // TFLite multiplies the two scales in single precision for these, and a last bit can show.
    const bool single = !per_channel && (weights.type == ElementType::U8 || matmul != nullptr);
    const double factor = matmul != nullptr ? matmul->factor : 1;
    layer.parameters = [=, &input, &weights, &output](std::int64_t channel, std::uint8_t* to) {
      const float weight_scale =
          per_channel ? weights.quantisation->scales[channel] : weights.scale();
      const double product =
          single ? input.scale() * weight_scale : double{input.scale()} * weight_scale;
      put_record(ChannelParameters{static_cast<std::int32_t>(bias_of(channel)),
                                   scale_from(product * factor / output.scale())},
                 to);
    };
  }
}

decltype(EngineLayer::parameters) same_record(ChannelParameters record) {
  return [record](std::int64_t, std::uint8_t* to) { put_record(record, to); };
}

Scale scale_of_mean(Scale scale, std::int64_t count) {
  const int bits = std::min(bits_for(count) - 1, 31 + scale.shift);
  return {static_cast<std::int32_t>((std::int64_t{scale.multiplier} << bits) / count),
          scale.shift - bits};
}

void set_average_numerics(EngineLayer& layer, const Tensor& input, const Tensor& output,
                          op::Clamp clamp, std::int64_t count, bool is_pool, Rounding rounding) {
  if (is_float(input.type)) {
    layer.settings = settings_for(Reduction::Weighted, input, output, clamp, rounding);
    layer.same_weights_for_all_taps = true;
    layer.weights = [count](Tap, std::int64_t, std::int64_t channels, std::uint8_t* to) {
      for (std::int64_t n = 0; n < channels; ++n)
        put_record(1.0F / static_cast<float>(count), to + n * sizeof(float));
    };
    layer.parameters = [](std::int64_t, std::uint8_t*) {};
    return;
  }
  layer.settings = settings_for(Reduction::Sum, input, output, clamp, rounding);
  ChannelParameters record{0, scale_from(double{input.scale()} / output.scale())};
  if (is_pool && input.quantisation == output.quantisation && rounding != Rounding::Even) {
    // The stored values are averaged, ties away from zero. The bias puts their zero points back.
    record = {static_cast<std::int32_t>(count * input.zero_point()), scale_dividing_by(count)};
    layer.settings.output_zero = 0;
    layer.settings.rounding = code(Rounding::Single);
  } else {
    record.scale = scale_of_mean(record.scale, count);
  }
  layer.parameters = same_record(record);
}

}  // namespace takt
