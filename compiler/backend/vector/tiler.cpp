#include "compiler/backend/vector/tiler.h"

#include <algorithm>

#include "compiler/backend/vector/arrange.h"
#include "compiler/backend/vector/staging.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

constexpr std::int64_t kBeatsInAGoodRun = 8;

/// A box of at most `budget` elements: first long enough for DMA in every view, then as much of the
/// reduced axes as fits, then the others from the innermost on.
Shape choose_box(const Space& space, std::int64_t budget, std::int64_t bus_bytes) {
  const Shape& shape = space.shape;
  Shape box(shape.size(), 1);
  const auto grow = [&](int axis, std::int64_t wanted) {
    const std::int64_t most = std::min(wanted, budget / (element_count(box) / box[axis]));
    if (most <= box[axis]) return;
    // Even tiles, and whole bus beats where there is room for that.
    const std::int64_t even = ceil_div(shape[axis], ceil_div(shape[axis], most));
    const std::int64_t wanted_size = space.whole_rows ? even : round_up(even, bus_bytes);
    box[axis] = std::max(box[axis], std::min({wanted_size, most, shape[axis]}));
  };
  for (const View& view : space.views) {
    std::int64_t run = std::min(kBeatsInAGoodRun * bus_bytes / size_of(view.type),
                                static_cast<std::int64_t>(std::sqrt(budget)));
    for (const int axis : innermost_first(view)) {
      if (view.shape[axis] == 1 || view.strides[axis] == 0) continue;
      grow(axis, run);
      if (box[axis] < shape[axis]) break;
      run = ceil_div(run, shape[axis]);
    }
  }
  for (const bool reduced : {true, false}) {
    for (int axis = static_cast<int>(shape.size()) - 1; axis >= 0; --axis) {
      if (space.reduced[axis] == reduced) grow(axis, shape[axis]);
    }
  }
  return box;
}

}  // namespace

Space::Space(std::vector<View> operands, const std::vector<int>& reduced_axes)
    : views(std::move(operands)), shape(views[0].shape), reduced(shape.size()) {
  for (const View& view : views) {
    for (int axis = 0; axis < view.rank(); ++axis) {
      if (shape[axis] == 1) shape[axis] = view.shape[axis];
    }
  }
  for (const int axis : reduced_axes) reduced[axis] = true;
}

Space Space::simplified(std::vector<View> operands, const std::vector<int>& reduced_axes) {
  const int rank = std::ranges::max(operands, {}, &View::rank).rank();
  for (View& view : operands) {
    view.strides.insert(view.strides.begin(), rank - view.rank(), 0);
    view.shape.insert(view.shape.begin(), rank - view.rank(), 1);
  }
  const Space whole(operands, reduced_axes);
  for (View& view : operands) view.shape = view.strides = {};
  std::vector<int> now_reduced;
  int last = -1;
  for (const int axis : whole.views[0].order()) {
    if (whole.shape[axis] == 1 && !whole.reduced[axis]) continue;
    const auto continues = [&](const View& view) {
      const bool repeats = view.shape[axis] < whole.shape[axis];
      return repeats == (view.shape[last] < whole.shape[last]) &&
             (repeats || view.strides[last] == view.strides[axis] * view.shape[axis]);
    };
    const bool joins = last >= 0 && whole.reduced[axis] == whole.reduced[last] &&
                       std::ranges::all_of(whole.views, continues);
    if (!joins && whole.reduced[axis]) now_reduced.push_back(operands[0].rank());
    for (std::size_t v = 0; v < operands.size(); ++v) {
      if (!joins) {
        operands[v].shape.push_back(1);
        operands[v].strides.emplace_back();
      }
      operands[v].shape.back() *= whole.views[v].shape[axis];
      operands[v].strides.back() = whole.views[v].strides[axis];
    }
    last = axis;
  }
  return Space(std::move(operands), now_reduced);
}

View Tile::part(int view) const {
  View result = space.views[view];
  for (int axis = 0; axis < result.rank(); ++axis) {
    if (result.shape[axis] == 1) continue;
    result.address += start[axis] * result.strides[axis];
    result.shape[axis] = counts[axis];
  }
  return result;
}

Value Tile::indices(int axis) const {
  return machine.positions(counts, axis) + static_cast<std::int32_t>(start[axis]);
}

bool Tile::is_one_chunk() const { return std::ranges::equal(counts, box, std::less_equal()); }

void Tile::for_each_chunk(const std::function<void(const Tile&)>& visit) const {
  bool first = true;
  for_each_box(counts, box, [&](const Shape& offset, const Shape& chunk_counts) {
    if (!std::exchange(first, false) && machine.overflowed()) return;
    Tile chunk{machine, space, start, chunk_counts, box};
    std::ranges::transform(start, offset, chunk.start.begin(), std::plus());
    visit(chunk);
  });
}

Value Tile::reduce(Combine combine, const std::function<Value(const Tile&)>& term) const {
  const auto folded = [&](Value value) {
    for (int axis = 0; axis < std::ssize(counts); ++axis) {
      if (space.reduced[axis]) value = fold(std::move(value), axis, combine);
    }
    return value;
  };
  // Whole chunks combine element by element and fold once. Shorter ones fold at once.
  std::optional<Value> whole, rest;
  for_each_chunk([&](const Tile& chunk) {
    const bool is_whole = !whole || whole->shape() == chunk.counts;
    Value value = term(chunk);
    value.view = value.view.broadcast(chunk.counts);
    if (!is_whole) value = folded(std::move(value));
    std::optional<Value>& total = is_whole ? whole : rest;
    total = total ? combine(value, *total) : held(value);
  });
  const Value total = folded(*std::exchange(whole, {}));
  return rest ? combine(total, *rest) : total;
}

void for_each_tile(Machine& machine, const Space& space,
                   const std::function<void(const Tile&)>& kernel) {
  if (element_count(space.shape) == 0) return;
  const Hardware& hardware = machine.context.hardware;
  const std::int64_t least = space.whole_rows ? space.shape.back() : 1;
  Shape box;
  const auto walk = [&] {
    Shape spans = box;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
      if (space.reduced[axis]) spans[axis] = space.shape[axis];
    }
    for_each_box(space.shape, spans, [&](const Shape& start, const Shape& counts) {
      if (!machine.overflowed()) kernel({machine, space, start, counts, box});
    });
  };
  for (std::int64_t budget = std::min(space.largest_tile, std::int64_t{1} << hardware.address_bits);
       ;) {
    box = choose_box(space, std::max(budget, least), hardware.bus_bytes);
    const std::int64_t elements = element_count(box);
    // Each tile is loaded and worked on at least, so there is no need to rehearse this many.
    machine.context.emitter.expect_instructions(2.0 * element_count(space.shape) / elements,
                                                Unit::Vector);
    const double demand = elements == least ? 0 : machine.rehearse(walk);
    if (demand <= 1) break;
    const auto fitting = static_cast<std::int64_t>(static_cast<double>(elements) / demand);
    budget =
        std::clamp<std::int64_t>(fitting, ceil_div(elements, 4), elements - ceil_div(elements, 32));
  }
  walk();
}

void map_elements(Machine& machine, const View& output, const std::vector<View>& inputs,
                  const std::function<Value(std::span<const Value>)>& formula) {
  std::vector<View> views{output};
  views.insert(views.end(), inputs.begin(), inputs.end());
  for_each_tile(machine, Space::simplified(std::move(views)), [&](const Tile& tile) {
    std::vector<Value> values;
    for (int i = 1; i <= std::ssize(inputs); ++i) values.push_back(tile.load(i));
    tile.store(formula(values), 0);
  });
}

}  // namespace takt::alu
