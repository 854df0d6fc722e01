#include "compiler/backend/engine/shared_depthwise.h"

#include <algorithm>
#include <cmath>

#include "compiler/backend/engine/array_depthwise.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/known_tilings.h"
#include "compiler/backend/engine/layer_parts.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/tile_costs.h"

namespace takt {
namespace {

/// Estimates are rough, and sharing makes a program longer, so it must save this share.
constexpr double kLeastSaving = 0.04;
/// Rows that two bands share, and runs that leave a part of the link empty.
constexpr double kLinkOverhead = 1.2;

double as_real(std::int64_t count) { return static_cast<double>(count); }

/// The array takes the last `channels` of all rows, and the last `rows` of the other channels.
struct Share {
  std::int64_t channels = 0, rows = 0;
  ArraySlicing of_channels, of_rows;
  double cycles = INFINITY, vector_cycles = 0;
};

/// Adds the rows that make both units finish together.
Share with_rows(Context& context, const EngineLayer& whole, Share share, double array_busy) {
  const Hardware& hardware = context.hardware;
  const EngineLayer layer = channels_of(whole, 0, whole.output.shape[kChannels] - share.channels);
  const std::optional<Tiling> tiling = tiling_of(context, Unit::Vector, layer);
  if (!tiling) return share;
  const double alone = TileCosts(hardware, Unit::Vector, layer).chosen(*tiling).compute;
  const Shape& shape = layer.output.shape;
  // The neighbours write the input and read the output over the same link.
  const double link_alone =
      kLinkOverhead * as_real(whole.input.size() + whole.output.size()) / hardware.bus_bytes;
  const double link_busy = link_alone + (share.channels > 0 ? share.of_channels.link_cycles : 0);
  if (share.channels > 0) array_busy += share.of_channels.cycles_for(share.channels);
  share.cycles = std::max(share.vector_cycles = alone, array_busy);
  double least = (1 - kLeastSaving) * share.cycles;
  for (std::int64_t rows = 1; rows < shape[kRows] && array_busy < least; ++rows) {
    const double left = 1 - as_real(rows) / as_real(shape[kRows]);
    for (const ArraySlicing& slicing : slicings_of(hardware, layer, rows)) {
      const double slices = as_real(ceil_div(shape[kChannels], slicing.channels));
      const double cycles =
          std::max({left * alone, array_busy + slices * slicing.cycles,
                    link_busy + left * link_alone + slices * slicing.link_cycles});
      if (cycles >= least) continue;
      share = {share.channels, rows, share.of_channels, slicing, least = cycles, left * alone};
    }
  }
  return share;
}

Share best_share(Context& context, const EngineLayer& layer, double array_busy) {
  const Hardware& hardware = context.hardware;
  const Share by_rows = with_rows(context, layer, {}, array_busy);
  const std::int64_t channels = layer.output.shape[kChannels];
  const std::int64_t lanes = hardware.engine(Unit::Vector).threads, odd = channels % lanes;
  if (odd == 0 || odd == channels || 2 * odd > lanes) return by_rows;
  const ArraySlicing slicing =
      std::ranges::min(slicings_of(hardware, layer, layer.output.shape[kRows]), {},
                       [&](const ArraySlicing& each) { return each.cycles_for(odd); });
  const Share both =
      with_rows(context, layer, {.channels = odd, .of_channels = slicing}, array_busy);
  return both.cycles < by_rows.cycles ? both : by_rows;
}

void run_in_slices(Context& context, const EngineLayer& layer, const ArraySlicing& slicing) {
  const std::int64_t channels = layer.output.shape[kChannels];
  for (std::int64_t first = 0; first < channels; first += slicing.channels) {
    run_slice_on_array(context,
                       channels_of(layer, first, std::min(slicing.channels, channels - first)),
                       slicing.fold);
  }
}

}  // namespace

void run_depthwise(Context& context, const EngineLayer& layer, TensorId input, TensorId output) {
  const Hardware& hardware = context.hardware;
  const Share share = array_can_share(hardware, layer)
                          ? best_share(context, layer, array_cycles_beside(context, input, output))
                          : Share{};
  const std::int64_t rows = layer.output.shape[kRows] - share.rows;
  const std::int64_t channels = layer.output.shape[kChannels] - share.channels;
  const EngineLayer kept = channels_of(layer, 0, channels);
  const auto run_on_vector_unit = [&](std::int64_t first, std::int64_t end) {
    if (first < end)
      run_on_engine(context, std::array{Unit::Vector}, rows_of(kept, first, end - first));
  };
  // Results of different channels interleave in memory, so their stores keep the order in which
  // they are emitted. The array's come after the rows that the vector unit has done by then.
  std::int64_t early_rows = rows;
  if (share.channels > 0) {
    const Node* writer = writer_of(context, input);
    const double done = (writer != nullptr ? array_cycles(context, *writer) : 0) +
                        share.of_channels.cycles_for(share.channels) / 2;
    early_rows =
        static_cast<std::int64_t>(std::min(done / share.vector_cycles, 1.0) * as_real(rows));
  }
  run_on_vector_unit(0, early_rows);
  run_in_slices(context, channels_of(layer, channels, share.channels), share.of_channels);
  run_on_vector_unit(early_rows, rows);
  if (share.rows > 0) run_in_slices(context, rows_of(kept, rows, share.rows), share.of_rows);
}

}  // namespace takt
