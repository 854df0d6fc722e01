// Rows of a table by indices that the network computes: an INDEX and a LOAD for each.
#include "compiler/backend/lowering.h"
#include "compiler/backend/vector/integer_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "isa/instructions/features.h"
#include "support/error.h"

namespace takt::alu {
namespace {

/// Only DRAM can be indexed.
View table_in_dram(Context& context, const View& table) {
  if (!is_in_buffer(table)) return table;
  View copy = context.scratch(table.shape, table.type);
  copy_view(context, table, copy);
  return copy;
}

/// A dense int32 copy in DRAM. An index that int32 cannot hold becomes one that no table has.
View indices_in_dram(Machine& machine, const View& given) {
  const View words = machine.context.scratch(given.shape, ElementType::I32);
  map_wide(machine, words, {given}, [](auto x) {
    const Value fits = is_zero((x[0].low >> 31) ^ x[0].high);
    return Wide{select(fits, x[0].low, INT32_MAX), 0};
  });
  return words;
}

void copy_on_chip(Emitter& emitter, const Slot& from, const Slot& to, std::int64_t bytes) {
  const ElementType type = bytes % 4 == 0 ? ElementType::I32 : ElementType::I8;
  const auto run = [&](const Slot& slot) {
    return Operand{Source::Memory, {slot.address, {bytes / size_of(type)}, {size_of(type)}, type}};
  };
  const Operand zero{Source::Immediate, Value(0).view.broadcast(run(to).view.shape)};
  emit_loops(emitter, Opcode::Map, code(MapOperation::Copy), run(from), zero, run(to));
}

}  // namespace

Needs needs(const Site& site, const op::Take& take) {
  if (!has_index(site.hardware)) refuse("its addresses come from data; switch on bus.indexed");
  if (site.x.shape[take.axis] >= 1 << kIndexBits)
    refuse("its table has {} entries, and the limit is {}", site.x.shape[take.axis],
           (1 << kIndexBits) - 1);
  return {AluBlock::Basic};
}

void lower(Machine& machine, const Site& site, const op::Take& take) {
  Context& context = machine.context;
  Emitter& emitter = context.emitter;
  const View indices = indices_in_dram(machine, context.view(site.node.inputs[1]));
  // Both sides have the axis that is picked along first, and then those of one entry.
  AxisOrder picked_first = row_major(static_cast<int>(site.x.shape.size()));
  std::rotate(picked_first.begin(), picked_first.begin() + take.axis,
              picked_first.begin() + take.axis + 1);
  const View table =
      table_in_dram(context, context.view(site.node.inputs[0])).transposed(picked_first);
  const View& y = context.view(site.node.outputs[0]);
  Shape flat = site.x.shape;
  flat[take.axis] = indices.size();
  const std::optional<View> direct = y.reshaped(flat);
  const View result = direct ? *direct : context.scratch(flat, y.type);
  const View rows = result.transposed(picked_first);

  const std::int64_t size = size_of(y.type);
  const std::int64_t room = std::min(site.hardware.capacity(Unit::Vector, Role::Input),
                                     site.hardware.capacity(Unit::Vector, Role::Output)) /
                            2;
  emitter.expect_instructions(static_cast<double>(indices.size()), Unit::Vector);
  const Shape box = contiguous_box(rows.shape, std::max<std::int64_t>(room / size, 1));
  for_each_box(rows.shape, box, [&](const Shape& start, const Shape& counts) {
    const std::int64_t bytes = element_count(counts) * size;
    const Slot input = emitter.allocate(memory_of(Unit::Vector, Role::Input), bytes);
    const Slot output = emitter.allocate(memory_of(Unit::Vector, Role::Output), bytes);
    const View first_entry = table.box(start, counts).slice(0, -start[0], 1);
    for (std::int64_t row = 0; row < counts[0]; ++row) {
      emitter.set_index({.far_address = indices.address + (start[0] + row) * kIndexBytes,
                         .count = static_cast<std::int32_t>(table.shape[0]),
                         .stride = table.strides[0],
                         .wraps = 1});
      emitter.load_indexed(first_entry, input.memory, input.address + row * bytes / counts[0]);
    }
    copy_on_chip(emitter, input, output, bytes);
    emitter.store(output.memory, output.address, rows.box(start, counts));
  });
  if (!direct) copy_view(context, *result.reshaped(y.shape), y);
}

}  // namespace takt::alu
