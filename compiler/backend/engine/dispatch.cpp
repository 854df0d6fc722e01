#include "compiler/backend/engine/dispatch.h"

#include <algorithm>
#include <cstring>

#include "compiler/backend/custom_module.h"
#include "compiler/backend/engine/known_tilings.h"
#include "compiler/backend/engine/lean_engine.h"
#include "compiler/backend/engine/pixel_folding.h"
#include "compiler/backend/engine/tile_costs.h"
#include "compiler/backend/engine/tiles.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// Bands overlap more than linked tiles do, but cross the link twice. That tells once the link is
/// busy for this share of the time.
constexpr double kCrowdedLink = 0.83;

/// Where a kernel of one position skips inputs, leaves them in DRAM.
void skip_unread_inputs(EngineLayer& layer, int bus_bytes) {
  op::Window& window = layer.window;
  for (const int axis : {0, 1}) {
    const std::int64_t stride = window.stride[axis];
    const bool short_runs =
        axis == 1 && layer.input.shape[kChannels] * size_of(layer.input.type) < bus_bytes;
    if (window.kernel[axis] != 1 || window.pad_before[axis] != 0 || short_runs) continue;
    layer.input = layer.input.slice(kRows + axis, 0,
                                    ceil_div(layer.input.shape[kRows + axis], stride), stride);
    window.stride[axis] = 1;
  }
}

/// A pointwise layer is one long column of pixels, which tiles at any length.
void line_up_pixels(EngineLayer& layer, std::optional<Residual>& residual) {
  const op::Window& window = layer.window;
  if (window.kernel != op::Pair{1, 1} || window.stride != op::Pair{1, 1} ||
      window.pad_before != op::Pair{0, 0} || layer.runs ||
      !std::equal(layer.input.shape.begin(), layer.input.shape.begin() + kChannels,
                  layer.output.shape.begin())) {
    return;
  }
  const auto lined = [](const View& view) {
    return view.reshaped({1, view.size() / view.shape[kChannels], 1, view.shape[kChannels]});
  };
  const auto input = lined(layer.input);
  const auto output = lined(layer.output);
  if (!input || !output || (residual && !lined(residual->other)) ||
      (layer.residual && !lined(*layer.residual)))
    return;
  if (layer.residual) layer.residual = lined(*layer.residual);
  layer.input = *input;
  layer.output = *output;
  if (residual) residual->other = *lined(residual->other);
}

struct EngineChoice {
  Unit unit;
  EngineLayer layer;
  Tiling tiling;
};

/// With `keeps_pixels`, the tiles have the pixels of the layer's own output.
EngineChoice fastest_engine(Context& context, std::span<const Unit> units, const EngineLayer& layer,
                            bool keeps_pixels) {
  const Hardware& hardware = context.hardware;
  std::optional<EngineChoice> best;
  const auto consider = [&](Unit unit, EngineLayer variant) {
    variant = restated_for(hardware, unit, std::move(variant));
    const std::optional<Tiling> tiling = tiling_of(context, unit, variant);
    if (tiling && (!best || tiling->estimated_cycles < best->tiling.estimated_cycles))
      best = {unit, std::move(variant), *tiling};
  };
  for (const Unit unit : units) {
    const Engine& engine = hardware.engine(unit);
    consider(unit, with_joined_groups(layer, engine.threads));
    if (keeps_pixels) continue;
    if (auto folded = with_folded_pixels(engine, layer)) consider(unit, std::move(*folded));
  }
  if (!best) {
    refuse(
        "not one element of it fits the {0} module's memories; raise {0}.input_memory, "
        "{0}.weight_memory or {0}.output_memory",
        name_of(units.front()));
  }
  return std::move(*best);
}

}  // namespace

EngineLayer with_joined_groups(EngineLayer layer, int threads) {
  if (layer.groups == 1 || is_float(layer.input.type)) return layer;
  const std::int64_t depth = layer.input.shape[kChannels] / layer.groups;
  const std::int64_t width = layer.output.shape[kChannels] / layer.groups;
  std::int64_t joined = std::clamp<std::int64_t>(threads / width, 1, layer.groups);
  while (layer.groups % joined != 0) --joined;
  layer.groups /= joined;
  layer.weights = [=, own = layer.weights, zero = layer.settings.weight_zero](
                      Tap tap, std::int64_t first, std::int64_t count, std::uint8_t* to) {
    std::memset(to, zero, count);
    const std::int64_t group_start =
        round_down(first, joined * width) + tap.channel / depth * width;
    const std::int64_t begin = std::max(first, group_start);
    const std::int64_t end = std::min(first + count, group_start + width);
    if (begin < end)
      own({tap.row, tap.column, tap.channel % depth}, begin, end - begin, to + (begin - first));
  };
  return layer;
}

std::vector<Unit> usable_engines(const Hardware& hardware, std::vector<Unit> units,
                                 ElementType type) {
  const Unit first = units.front();
  const std::string& use = hardware.config.mma.use;
  std::erase_if(units, [&](Unit unit) {
    return !hardware.has(unit) || hardware.engine(unit).format.input != type ||
           (unit == Unit::Mma && use == "never");
  });
  if (use == "always" && std::ranges::find(units, Unit::Mma) != units.end()) return {Unit::Mma};
  if (!units.empty()) return units;
  if (!hardware.has(first)) refuse("it needs the {0} module; set {0}.enabled=true", name_of(first));
  refuse("its operands are {1}, which the {0} module does not take; set {0}.data_type={1}",
         name_of(first), info(type).name);
}

Unit run_on_engine(Context& context, std::span<const Unit> units, EngineLayer layer,
                   std::optional<Residual> residual) {
  skip_unread_inputs(layer, context.hardware.bus_bytes);
  line_up_pixels(layer, residual);
  const EngineChoice best = fastest_engine(context, units, layer, residual.has_value());
  Emitter& emitter = context.emitter;
  const TileSink add_residual = [&](const Slot& tile, const Shape& start, const Shape& counts) {
    const std::uint32_t own_layer = emitter.layer();
    const int size = size_of(layer.output.type);
    emitter.set_layer(residual->node);
    stream_custom(
        emitter, residual->settings,
        [&](std::int64_t offset, const Shape&, const Shape& piece, const Slot& slot) {
          emitter.move(tile.memory, tile.address + offset * size, slot.memory, slot.address,
                       element_count(piece) * size);
        },
        residual->other.box(start, counts), layer.output.box(start, counts));
    emitter.set_layer(own_layer);
  };
  emit_tiles(emitter, best.unit, best.layer, best.tiling, residual ? add_residual : TileSink());
  return best.unit;
}

std::optional<Unit> run_linked(Context& context, std::span<const Unit> units, EngineLayer first,
                               const LinkedLayer& second, bool has_bands) {
  const Hardware& hardware = context.hardware;
  skip_unread_inputs(first, hardware.bus_bytes);
  EngineLayer alone = first;
  std::optional<Residual> none;
  line_up_pixels(alone, none);
  const EngineChoice best = fastest_engine(context, units, alone, false);
  first = restated_for(hardware, best.unit, std::move(first));
  if (first.passes.size() > 1) return std::nullopt;
  const std::optional<Tiling> window = tiling_of(context, Unit::Vector, second.layer);
  if (!window) return std::nullopt;
  const TileCost a = TileCosts(hardware, best.unit, best.layer).chosen(best.tiling);
  const TileCost b = TileCosts(hardware, Unit::Vector, second.layer).chosen(*window);
  if (has_bands && (a.traffic() + b.traffic()).storing < kCrowdedLink * std::max(a.busy, b.busy))
    return std::nullopt;
  const std::optional<LinkedTiling> linked =
      choose_linked_tiling(hardware, best.unit, first, second.layer);
  if (!linked || linked->estimated_cycles >= cycles_without_link(hardware, a, b))
    return std::nullopt;
  const LinkedLayer taker{restated_for(hardware, Unit::Vector, second.layer), second.node};
  emit_linked_tiles(context.emitter, best.unit, first, taker, *linked);
  return best.unit;
}

}  // namespace takt
