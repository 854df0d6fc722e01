#include "compiler/backend/vector/copy.h"

#include "compiler/backend/lowering.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/backend/vector/tiler.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// Adds an innermost axis that runs through each element's bytes.
View as_bytes(View view) {
  view.shape.push_back(size_of(view.type));
  view.strides.push_back(1);
  view.type = ElementType::I8;
  return view;
}

/// Without an ALU, elements cross the vector unit as maxima of one element each.
void copy_by_window(Context& context, const View& from, const View& to) {
  const Hardware& hardware = context.hardware;
  const Engine& engine = hardware.engine(Unit::Vector);
  if (engine.threads == 0 || (is_float(engine.format.input) && to.type != engine.format.input)) {
    refuse("its {} data must be copied; switch on {}", info(to.type).name,
           missing_key(hardware, AluBlock::Basic));
  }
  const bool floats = is_float(engine.format.input);
  const alu::Space space = floats ? alu::Space::simplified({to, from})
                                  : alu::Space::simplified({as_bytes(to), as_bytes(from)});
  const std::int64_t size = size_of(engine.format.input);
  const std::int64_t room = std::min(hardware.capacity(Unit::Vector, Role::Input),
                                     hardware.capacity(Unit::Vector, Role::Output));
  const Shape box = contiguous_box(
      space.shape, std::clamp<std::int64_t>(room / 2 / size, 1, hardware.largest_count()));
  Emitter& emitter = context.emitter;
  for_each_box(space.shape, box, [&](const Shape& start, const Shape& counts) {
    const auto count = static_cast<std::int32_t>(element_count(counts));
    const Slot input = emitter.allocate(memory_of(Unit::Vector, Role::Input), count * size);
    const Slot output = emitter.allocate(memory_of(Unit::Vector, Role::Output), count * size);
    emitter.load(space.views[1].box(start, counts), input.memory, input.address);
    emitter.emit(Opcode::Window, Unit::Vector,
                 Dot{.reduction = code(Reduction::Maximum),
                     .input_type = code(engine.format.input),
                     .weight_type = code(engine.format.weight),
                     .output_type = code(engine.format.output),
                     .rows = 1,
                     .columns = 1,
                     .channels = count,
                     .block_pixels = 1,
                     .block_groups = engine.accumulators,
                     .kernel_rows = 1,
                     .runs = 1,
                     .run_length = 1,
                     .input = input.address,
                     .y_limit = static_cast<std::int32_t>(size),
                     .x_limit = static_cast<std::int32_t>(size),
                     .output = output.address,
                     .lowest = floats ? std::bit_cast<std::int32_t>(-INFINITY) : INT8_MIN,
                     .highest = floats ? std::bit_cast<std::int32_t>(INFINITY) : INT8_MAX});
    emitter.store(output.memory, output.address, space.views[0].box(start, counts));
  });
}

/// How many elements of a part DMA would store at a time.
std::int64_t run_length(const View& part) {
  const View ordered = part.transposed(part.order());
  const auto axes = merge_axes(ordered.shape, ordered.strides, ordered.strides);
  return !axes.empty() && axes.back().stride == size_of(part.type) ? axes.back().count : 1;
}

void join_on_chip(Context& context, std::vector<Part> parts, const View& to) {
  const AxisOrder order = to.order();
  for (auto& [from, start] : parts) {
    from = alu::for_lanes(from).transposed(order);
    start = View{0, start, start}.transposed(order).shape;
  }
  alu::Machine machine(context);
  for_each_tile(
      machine, alu::Space({alu::for_lanes(to).transposed(order)}), [&](const alu::Tile& tile) {
        std::vector<alu::Machine::Piece> pieces;
        for (const auto& [whole, start] : parts) {
          View from = whole, where = alu::Machine::layout(tile.counts);
          for (int axis = 0; axis < from.rank(); ++axis) {
            const std::int64_t first = std::max(start[axis], tile.start[axis]);
            const std::int64_t end =
                std::min(start[axis] + whole.shape[axis], tile.start[axis] + tile.counts[axis]);
            const std::int64_t count = std::max<std::int64_t>(end - first, 0);
            from = from.slice(axis, first - start[axis], count);
            where = where.slice(axis, first - tile.start[axis], count);
          }
          if (from.size() > 0) pieces.push_back({machine.load(from), where});
        }
        tile.store(machine.assemble(tile.counts, pieces), 0);
      });
}

}  // namespace

void copy_on_vector_unit(Context& context, const View& from, const View& to) {
  if (context.hardware.alu_lanes == 0) return copy_by_window(context, from, to);
  alu::Machine machine(context);
  map_bytes(machine, to, from, std::identity());
}

void join_views(Context& context, const std::vector<Part>& parts, const View& to) {
  // A short burst takes about four cycles, in which MAP could have placed its elements.
  const std::int64_t short_run = std::int64_t{4} * context.hardware.alu_lanes;
  std::int64_t runs = 0, covered = 0;
  for (const auto& [from, start] : parts) {
    if (from.size() == 0) continue;
    runs += from.size() / run_length(to.box(start, from.shape));
    covered += from.size();
  }
  if (covered == to.size() && size_of(to.type) <= 4 && covered < runs * short_run)
    return join_on_chip(context, parts, to);
  if (to.rank() == 0) return copy_view(context, parts[0].from, to);
  // All parts of a band come together, so that the next layer can start on it.
  const AxisOrder order = to.order();
  const auto outermost = std::ranges::find_if(order, [&](int a) { return to.shape[a] > 1; });
  const int axis = outermost == order.end() ? order.front() : *outermost;
  const std::int64_t band = ceil_div(to.shape[axis], bands_of_copy(context.hardware, to));
  for (std::int64_t first = 0; first < to.shape[axis]; first += band) {
    for (const auto& [from, start] : parts) {
      const std::int64_t begin = std::max<std::int64_t>(first - start[axis], 0);
      const std::int64_t count = std::min(first + band - start[axis], from.shape[axis]) - begin;
      if (count <= 0) continue;
      copy_view(context, from.slice(axis, begin, count),
                to.box(start, from.shape).slice(axis, begin, count));
    }
  }
}

void alu::map_bytes(Machine& machine, const View& to, const View& from,
                    const std::function<Value(const Value&)>& formula) {
  std::vector<View> views = Space::simplified({as_bytes(to), as_bytes(from)}).views;
  for (const ElementType type : {ElementType::I32, ElementType::I16}) {
    const auto whole = [&](const View& view) {
      return view.rank() > 0 && view.strides.back() == 1 && view.shape.back() % size_of(type) == 0;
    };
    if (!std::ranges::all_of(views, whole)) continue;
    for (View& view : views) {
      view.shape.back() /= size_of(type);
      view.strides.back() = size_of(view.type = type);
    }
  }
  map_elements(machine, views[0], {views[1]}, [&](auto x) { return formula(x[0]); });
}

}  // namespace takt
