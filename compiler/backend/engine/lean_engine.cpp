#include "compiler/backend/engine/lean_engine.h"

#include <algorithm>
#include <cstring>
#include <memory>

#include <fmt/core.h>
#include "isa/config/scale_range.h"
#include "support/error.h"

namespace takt {
namespace {

constexpr std::int32_t kSignBit = 0x80;

template <typename Change>
void change_records(EngineLayer& layer, Change change) {
  layer.parameters = [own = layer.parameters, change](std::int64_t channel, std::uint8_t* to) {
    ChannelParameters record{};
    own(channel, to);
    std::memcpy(&record, to, sizeof record);
    change(channel, record);
    std::memcpy(to, &record, sizeof record);
  };
}

void limit_scale(std::int64_t /*channel*/, ChannelParameters& record) {
  record.scale = narrowed(record.scale);
}

/// Each output channel's sum of its constant int8 weights.
std::vector<std::int64_t> weight_sums(const EngineLayer& layer) {
  const std::int64_t width = layer.output.shape[kChannels] / layer.groups;
  std::vector<std::int64_t> sums(layer.output.shape[kChannels]);
  std::vector<std::uint8_t> row(width);
  for (std::int64_t first = 0; first < std::ssize(sums); first += width) {
    for (std::int64_t position = 0; position < layer.window.kernel[0] * layer.window.kernel[1];
         ++position) {
      for (std::int64_t k = 0; k < layer.input.shape[kChannels] / layer.groups; ++k) {
        layer.weights({position / layer.window.kernel[1], position % layer.window.kernel[1], k},
                      first, width, row.data());
        for (std::int64_t n = 0; n < width; ++n)
          sums[first + n] += static_cast<std::int8_t>(row[n]);
      }
    }
  }
  return sums;
}

/// Adds the passes in which `operand` is constants that sum to `total`.
void add_passes(std::vector<Pass>& passes, std::optional<std::int8_t> Pass::*operand,
                std::int32_t total) {
  while (total != 0) {
    const std::int32_t part = std::clamp(total, INT8_MIN, INT8_MAX);
    passes.emplace_back().*operand = static_cast<std::int8_t>(part);
    total -= part;
  }
}

// Over K taps, with padding that holds a:
//   sum (x - a)(w - b) = sum x w + sum x (-b) + sum (-a) w + K a b.
// The bias takes the last term, and the third too if the weights are constant.
void remove_zero_points(EngineLayer& layer) {
  Dot& settings = layer.settings;
  if (settings.weight_type == code(ElementType::U8)) {
    settings.weight_type = code(ElementType::I8);
    settings.weight_zero -= kSignBit;
    layer.weights = [own = layer.weights](Tap tap, std::int64_t first, std::int64_t count,
                                          std::uint8_t* to) {
      own(tap, first, count, to);
      for (std::int64_t n = 0; n < count; ++n) to[n] ^= kSignBit;
    };
  }
  const std::int64_t a = settings.input_zero, b = std::exchange(settings.weight_zero, 0);
  add_passes(layer.passes, &Pass::weight, static_cast<std::int32_t>(-b));
  if (layer.computed_weights) add_passes(layer.passes, &Pass::input, static_cast<std::int32_t>(-a));
  if (a == 0) return;
  // The records now depend on the weights too.
  const bool has_names = !layer.parameters_name.empty() && !layer.weights_name.empty();
  layer.parameters_name =
      has_names ? fmt::format("{} {} {} {}", layer.parameters_name,
                              layer.computed_weights ? "computed" : layer.weights_name, a, b)
                : "";
  const std::int64_t taps = layer.window.kernel[0] * layer.window.kernel[1] *
                            (layer.input.shape[kChannels] / layer.groups);
  change_records(layer, [=, sums = std::make_shared<std::vector<std::int64_t>>()](
                            std::int64_t channel, ChannelParameters& record) {
    if (sums->empty() && !layer.computed_weights) *sums = weight_sums(layer);
    // Sums wrap, so the bias may.
    record.bias = static_cast<std::int32_t>(
        record.bias + a * (taps * b - (sums->empty() ? 0 : (*sums)[channel])));
  });
}

}  // namespace

EngineLayer restated_for(const Hardware& hardware, Unit unit, EngineLayer layer) {
  const Engine& engine = hardware.engine(unit);
  if (engine.narrow && size_of(ElementType(layer.settings.output_type)) > 1)
    refuse("it needs whole int32 sums; set {}.narrow_results=false", name_of(unit));
  if (engine.narrow && layer.has_parameters()) change_records(layer, limit_scale);
  if (engine.chain_length == 0) return layer;
  if (layer.computed_weights && layer.settings.weight_type != code(ElementType::I8))
    refuse("its second operand is computed in uint8; set {}.cascade=false", name_of(unit));
  remove_zero_points(layer);
  return layer;
}

}  // namespace takt
