#include "compiler/backend/vector/resample.h"

#include <algorithm>

#include "compiler/backend/lowering.h"
#include "compiler/backend/vector/arrange.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"

namespace takt::alu {
namespace {

std::span<const std::int64_t> within(const Tile& tile, int axis, const Indices& indices) {
  return std::span(indices).subspan(tile.start[axis], tile.counts[axis]);
}

/// A copy for each combination of the axes' progressions.
void copy_progressions(Context& context, const View& from, const View& to, const Picks& picks,
                       std::int64_t longest_period, int axis = 0) {
  if (axis == to.rank()) return copy_view(context, from, to);
  if (picks[axis].empty())
    return copy_progressions(context, from, to, picks, longest_period, axis + 1);
  for (const Progression& run : progressions_of(picks[axis], longest_period)) {
    copy_progressions(context, run.source(from, axis), run.target(to, axis), picks, longest_period,
                      axis + 1);
  }
}

/// Enlarging by whole factors repeats each position, which a stride of zero expresses. That is a
/// plain copy, if the repeated runs fill half the bus.
bool repeat_by_strides(Context& context, const View& from, const View& to, const Picks& picks) {
  View source{from.address, {}, {}, from.type}, target{to.address, {}, {}, to.type};
  for (int axis = 0; axis < to.rank(); ++axis) {
    const std::int64_t repeats = to.shape[axis] / std::max<std::int64_t>(from.shape[axis], 1);
    if (repeats * from.shape[axis] != to.shape[axis]) return false;
    for (std::int64_t i = 0; i < std::ssize(picks[axis]); ++i) {
      if (picks[axis][i] != i / repeats) return false;
    }
    if (repeats > 1 && to.strides[axis] < context.hardware.bus_bytes / 2) return false;
    for (View* view : {&source, &target})
      view->shape.insert(view->shape.end(), {from.shape[axis], repeats});
    source.strides.insert(source.strides.end(), {from.strides[axis], 0});
    target.strides.insert(target.strides.end(), {to.strides[axis] * repeats, to.strides[axis]});
  }
  copy_view(context, source, target);
  return true;
}

std::int64_t mirrored(op::Pad::Mode mode, std::int64_t position, std::int64_t length) {
  if (mode == op::Pad::Mode::Edge || length == 1)
    return std::clamp<std::int64_t>(position, 0, length - 1);
  const std::int64_t repeats_edge = mode == op::Pad::Mode::Symmetric ? 1 : 0;
  const std::int64_t period = 2 * (length - 1 + repeats_edge);
  const std::int64_t phase = (position < 0 ? -position - repeats_edge : position) % period;
  return std::min(phase, period - phase - repeats_edge);
}

void pad_with_constant(Context& context, const op::Pad& pad, const Tensor& tensor, const View& x,
                       const View& y) {
  const double stored = is_float(tensor.type)
                            ? pad.value
                            : double{std::round(pad.value / tensor.scale())} + tensor.zero_point();
  const View fill = make_table(context, y.type, 1, [&](auto) { return stored; });
  std::vector<Part> parts{{x, pad.before}};
  Shape start(y.rank()), counts = y.shape;
  for (const int axis : y.order()) {
    counts[axis] = pad.before[axis];
    parts.push_back({fill.broadcast(counts), start});
    start[axis] = pad.before[axis] + x.shape[axis];
    counts[axis] = pad.after[axis];
    parts.push_back({fill.broadcast(counts), start});
    start[axis] = pad.before[axis];
    counts[axis] = x.shape[axis];
  }
  join_views(context, parts, y);
}

/// Copies need only the vector unit, as they can cross it by WINDOW.
Needs needs_to_copy(const Site& site) {
  return site.hardware.has(Unit::Vector) ? Needs{} : Needs{AluBlock::Basic};
}

}  // namespace

Hull::Hull(const Tile& of, const View& from, std::initializer_list<const Picks*> picks)
    : tile(of), first(of.start) {
  Shape counts = tile.counts;
  for (int axis = 0; axis < from.rank(); ++axis) {
    if ((**picks.begin())[axis].empty()) continue;
    std::int64_t last = 0;
    first[axis] = INT64_MAX;
    for (const Picks* each : picks) {
      const auto [low, high] = std::ranges::minmax(within(tile, axis, (*each)[axis]));
      first[axis] = std::min(first[axis], low);
      last = std::max(last, high);
    }
    counts[axis] = last - first[axis] + 1;
  }
  value = tile.machine.load(from.box(first, counts));
}

Value Hull::pick(const Value& x, int axis, const Indices& indices) const {
  return indices.empty() ? x : take(x, axis, within(tile, axis, indices), first[axis]);
}

Value Hull::pick(const Picks& picks) const {
  // Innermost first, while there are few rows: the outer axes then copy long runs.
  Value x = value;
  for (int axis = x.view.rank() - 1; axis >= 0; --axis) x = pick(x, axis, picks[axis]);
  return x;
}

void resample(Machine& machine, const View& from, const View& to, const Picks& picks) {
  constexpr std::int64_t kBeatsWorthACopy = 4, kLongestPeriod = 16;
  const Hardware& hardware = machine.context.hardware;
  if (repeat_by_strides(machine.context, from, to, picks)) return;
  const AxisOrder order = to.order();
  Picks ordered;
  std::int64_t run = INT64_MAX;
  bool scattered = false;
  for (const int axis : order) {
    ordered.push_back(picks[axis]);
    if (picks[axis].empty()) continue;
    run = std::min(run, std::abs(to.strides[axis]));
    const auto leaps = [&](std::int64_t a, std::int64_t b) {
      return std::abs(a - b) * run > hardware.capacity(Unit::Vector, Role::Input) / 2;
    };
    scattered = scattered || std::ranges::adjacent_find(picks[axis], leaps) != picks[axis].end();
  }
  if (hardware.alu_lanes == 0 || size_of(to.type) > 4 || scattered ||
      run >= kBeatsWorthACopy * hardware.bus_bytes) {
    return copy_progressions(machine.context, from, to, picks, kLongestPeriod);
  }
  const View source = for_lanes(from).transposed(order);
  for_each_tile(machine, Space({for_lanes(to).transposed(order)}), [&](const Tile& tile) {
    tile.store(Hull(tile, source, {&ordered}).pick(ordered), 0);
  });
}

Needs needs(const Site& site, const op::Gather&) { return needs_to_copy(site); }

void lower(Machine& machine, const Site& site, const op::Gather& gather) {
  Picks picks(site.y.shape.size());
  picks[gather.axis] = gather.indices;
  resample(machine, machine.context.view(site.node.inputs[0]),
           machine.context.view(site.node.outputs[0]), picks);
}

Needs needs(const Site& site, const op::Pad&) { return needs_to_copy(site); }

void lower(Machine& machine, const Site& site, const op::Pad& pad) {
  const View x = machine.context.view(site.node.inputs[0]);
  const View y = machine.context.view(site.node.outputs[0]);
  if (pad.mode == op::Pad::Mode::Constant)
    return pad_with_constant(machine.context, pad, site.y, x, y);
  Picks picks(y.rank());
  for (int axis = 0; axis < y.rank(); ++axis) {
    for (std::int64_t i = 0; i < y.shape[axis] && y.shape[axis] > x.shape[axis]; ++i)
      picks[axis].push_back(mirrored(pad.mode, i - pad.before[axis], x.shape[axis]));
  }
  resample(machine, x, y, picks);
}

}  // namespace takt::alu
