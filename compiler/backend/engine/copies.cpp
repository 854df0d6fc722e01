// Chooses the fastest way for a copy: the store unit alone, an array, or the vector unit.
#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "compiler/backend/bus_estimate.h"
#include "compiler/backend/engine/dispatch.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/numerics.h"
#include "compiler/backend/lowering.h"
#include "support/integer.h"

namespace takt {
namespace {

/// Below this many bytes, an instruction's pipeline and its weights cost more than they save.
constexpr std::int64_t kSmallestTransposition = 1024;
/// A block with shorter sides is little faster than a byte a cycle.
constexpr std::int64_t kShortestSide = 2;
/// Shorter runs to DRAM are better joined in the vector unit's memories.
constexpr std::int64_t kShortestStore = 16;
/// A band of fewer bytes would spend much of its time in latency.
constexpr std::int64_t kMostBands = 8, kSmallestBand = 16384;

/// Both views with their axes in the target's memory order, and joined where they can be.
std::pair<View, View> in_target_order(const View& from, const View& to) {
  const AxisOrder order = to.order();
  const View source = from.transposed(order), target = to.transposed(order);
  std::pair<View, View> views{{from.address, {}, {}, from.type}, {to.address, {}, {}, to.type}};
  for (const PairedAxis& axis : merge_axes(target.shape, source.strides, target.strides)) {
    views.first.shape.push_back(axis.count);
    views.first.strides.push_back(axis.stride);
    views.second.strides.push_back(axis.other_stride);
  }
  views.second.shape = views.first.shape;
  return views;
}

/// The array reads blocks of `height` x `width` bytes, a row a cycle, and its weights put each
/// byte in the channel of its transposed place. Results then leave in runs of `height`.
/// The views are [frames, rows, columns]: `from` has contiguous columns, and `to` contiguous rows.
void transpose_blocks(Context& context, Unit unit, const View& from, const View& to,
                      std::int64_t height, std::int64_t width) {
  const Shape& shape = from.shape;
  if (from.size() == 0) return;
  const Tensor bytes{.type = ElementType::I8};
  EngineLayer layer{
      .input = {from.address,
                {shape[0], shape[1], shape[2] / width, width},
                {from.strides[0], from.strides[1], width, 1},
                bytes.type},
      .output = {to.address,
                 {shape[0], shape[1] / height, shape[2] / width, height * width},
                 {to.strides[0], height, width * to.strides[2], 1},
                 bytes.type},
      .window = {.kernel = {height, 1}, .stride = {height, 1}},
      .runs = ChannelRuns{height, to.strides[2]},
      .settings = settings_for(Reduction::Weighted, bytes, bytes, {}, context.engine_rounding()),
      .parameters = same_record({0, scale_from(1)}),
      .weights_name = fmt::format("transposition {} {}", height, width),
      .parameters_name = "unscaled"};
  layer.weights = [height](Tap tap, std::int64_t first, std::int64_t count, std::uint8_t* row) {
    std::memset(row, 0, count);
    const std::int64_t place = tap.channel * height + tap.row - first;
    if (place >= 0 && place < count) row[place] = 1;
  };
  run_on_engine(context, std::array{unit}, std::move(layer));
}

std::int64_t least_height(const View& to) {
  return is_in_buffer(to) ? kShortestSide : kShortestStore;
}

/// The height of the blocks with which the array and the stores together take the least time.
std::int64_t best_height(const Hardware& hardware, const Engine& engine, const View& to) {
  const BusEstimate bus(hardware);
  const auto cycles_a_byte = [&](std::int64_t height) {
    const double run = is_in_buffer(to) ? 1 : bus.occupancy(1, height);
    return static_cast<double>(height) / engine.threads + run / static_cast<double>(height);
  };
  std::int64_t best = least_height(to);
  for (std::int64_t height = best; height * kShortestSide <= engine.threads; height *= 2) {
    if (cycles_a_byte(height) < cycles_a_byte(best)) best = height;
  }
  return best;
}

/// Returns false, and emits nothing, unless the views hold bytes that are contiguous along
/// different axes, and an array can take them.
bool transpose_on_array(Context& context, const View& from, const View& to) {
  const Hardware& hardware = context.hardware;
  const Unit unit = main_array(hardware);
  const Engine& engine = hardware.engine(unit);
  const int rows = to.rank() - 1;
  const int columns = static_cast<int>(std::ranges::find(from.strides, 1) - from.strides.begin());
  if (size_of(to.type) != 1 || columns >= rows || to.strides[rows] != 1 ||
      engine.format.input != ElementType::I8 ||
      engine.threads < 2 * least_height(to) * kShortestSide || to.shape[rows] < least_height(to) ||
      to.shape[rows] * to.shape[columns] < kSmallestTransposition ||
      std::min(to.shape[rows], to.shape[columns]) < 2 * kShortestSide) {
    return false;
  }
  const std::int64_t height = std::min(best_height(hardware, engine, to), to.shape[rows]);
  const std::int64_t width = std::min(engine.threads / height, to.shape[columns]);
  const std::int64_t whole_rows = round_down(to.shape[rows], height);
  const std::int64_t whole_columns = round_down(to.shape[columns], width);
  Shape matrix(to.rank(), 1);
  matrix[rows] = whole_rows;
  matrix[columns] = whole_columns;
  // The last boxes along these two axes are what whole blocks leave over.
  for_each_box(to.shape, matrix, [&](const Shape& start, const Shape& counts) {
    const auto part = [&](const View& view) {
      return View{view.box(start, counts).address,
                  {1, counts[rows], counts[columns]},
                  {0, view.strides[rows], view.strides[columns]},
                  ElementType::I8};
    };
    transpose_blocks(context, unit, part(from), part(to), std::min(height, counts[rows]),
                     std::min(width, counts[columns]));
  });
  return true;
}

bool has_runs(const View& from, const View& to, std::int64_t least_bytes) {
  const std::int64_t size = size_of(to.type);
  return to.rank() > 0 && from.strides.back() == size && to.strides.back() == size &&
         to.shape.back() * size >= least_bytes;
}

/// The elements of a view, each once.
View without_broadcasts(View view) {
  for (int axis = 0; axis < view.rank(); ++axis) {
    if (view.strides[axis] == 0) view.shape[axis] = 1;
  }
  return view;
}

/// Goes in bands, so that it follows the layer before it and the next one can follow it.
void store_directly(Context& context, const View& from, const View& to) {
  const Shape band =
      contiguous_box(to.shape, ceil_div(to.size(), bands_of_copy(context.hardware, to)));
  // A transfer has two loops around its runs, so the longest axes should be the last.
  AxisOrder order = row_major(to.rank());
  std::stable_sort(order.begin(), order.end() - 1,
                   [&](int a, int b) { return to.rank() > 3 && band[a] < band[b]; });
  for_each_box(to.shape, band, [&](const Shape& start, const Shape& counts) {
    context.emitter.store_from_buffer(from.box(start, counts).transposed(order),
                                      to.box(start, counts).transposed(order));
  });
}

}  // namespace

std::int64_t bands_of_copy(const Hardware& hardware, const View& to) {
  if (hardware.config.buffer_memory == 0) return 1;
  return std::clamp<std::int64_t>(to.size() * size_of(to.type) / kSmallestBand, 1, kMostBands);
}

void copy_view(Context& context, const View& from, const View& to) {
  if (to.size() == 0) return;
  const auto [source, target] = in_target_order(from, to);
  if (!is_in_buffer(to) && has_runs(source, target, kShortestStore)) {
    if (is_in_buffer(from)) return store_directly(context, source, target);
    const View distinct = without_broadcasts(source);
    const std::int64_t bytes = distinct.size() * size_of(to.type);
    if (distinct.size() < source.size() &&
        round_up(bytes, context.hardware.bus_bytes) <= context.largest_gap()) {
      const View near = context.temporary(distinct.shape, to.type);
      copy_on_vector_unit(context, distinct, near);
      return store_directly(context, near.broadcast(target.shape), target);
    }
  }
  if (!transpose_on_array(context, source, target)) copy_on_vector_unit(context, from, to);
}

}  // namespace takt
