#include "compiler/backend/engine/layer_parts.h"

#include <string>

namespace takt {

EngineLayer rows_of(EngineLayer layer, std::int64_t first, std::int64_t count) {
  layer.output = layer.output.slice(kRows, first, count);
  layer.window.pad_before[0] -= first * layer.window.stride[0];
  return layer;
}

EngineLayer output_channels_of(EngineLayer layer, std::int64_t first, std::int64_t count) {
  layer.output = layer.output.slice(kChannels, first, count);
  if (layer.residual) layer.residual = layer.residual->slice(kChannels, first, count);
  for (std::string* name : {&layer.weights_name, &layer.parameters_name}) {
    if (!name->empty()) *name += " from " + std::to_string(first);
  }
  layer.weights = [first, own = layer.weights](Tap tap, std::int64_t channel, std::int64_t channels,
                                               std::uint8_t* to) {
    own(tap, first + channel, channels, to);
  };
  layer.parameters = [first, own = layer.parameters](std::int64_t channel, std::uint8_t* to) {
    own(first + channel, to);
  };
  return layer;
}

EngineLayer channels_of(EngineLayer layer, std::int64_t first, std::int64_t count) {
  layer.input = layer.input.slice(kChannels, first, count);
  return output_channels_of(std::move(layer), first, count);
}

}  // namespace takt
