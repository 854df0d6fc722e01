// The Machine's ROW instructions.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "compiler/backend/vector/buffer.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

/// The operands of a ROW at their final addresses, all of one shape.
struct RowViews {
  View x, w, a, b, y;
};

/// Emits `pass` for every row: in one instruction for as many as are evenly spaced.
void emit_rows(Emitter& emitter, RowPass pass, RowViews views) {
  const std::array all{&views.x, &views.w, &views.a, &views.b, &views.y};
  const Shape& shape = views.x.shape;
  Shape box(shape.size(), 1);
  box.back() = shape.back();
  int inner = -1;
  std::int64_t rows = 1;
  for (int axis = views.x.rank() - 2; axis >= 0; --axis) {
    if (shape[axis] == 1) continue;
    const auto continues = [&](const View* v) {
      return v->strides[axis] == v->strides[inner] * rows;
    };
    if (inner >= 0 && (!std::ranges::all_of(all, continues) ||
                       rows * shape[axis] > emitter.hardware().largest_count())) {
      break;
    }
    if (inner < 0) inner = axis;
    box[axis] = std::min(shape[axis], emitter.hardware().largest_count());
    rows *= shape[axis];
  }
  for_each_box(shape, box, [&](const Shape& start, const Shape& counts) {
    const auto first = [&](const View& v) {
      return static_cast<std::int32_t>(v.box(start, counts).address);
    };
    const auto stride = [&](const View& v) {
      return static_cast<std::int32_t>(inner < 0 ? 0 : v.strides[inner]);
    };
    pass.columns = static_cast<std::int32_t>(counts.back());
    pass.rows = static_cast<std::int32_t>(element_count(counts) / counts.back());
    std::tie(pass.x, pass.x_row_stride) = std::pair(first(views.x), stride(views.x));
    std::tie(pass.w, pass.w_row_stride) = std::pair(first(views.w), stride(views.w));
    std::tie(pass.y, pass.y_row_stride) = std::pair(first(views.y), stride(views.y));
    if (pass.per_row != 0) std::tie(pass.a, pass.b) = std::pair(first(views.a), first(views.b));
    emitter.emit(Opcode::Row, Unit::Vector, pass);
    pass.load_table = pass.table = 0;
  });
}

/// Where `constant` is in a scratchpad, once it has been loaded if it is not there.
std::int32_t on_chip(Emitter& emitter, const View& constant, Role role) {
  Slot& slot = emitter.shared(fmt::format("ROW's constant at {}", constant.address)).slot;
  if (!emitter.intact(slot)) {
    slot =
        emitter.allocate(memory_of(Unit::Vector, role), constant.size() * size_of(constant.type));
    emitter.load(constant, slot.memory, slot.address);
  }
  return slot.address;
}

}  // namespace

void Machine::run_rows(const RowWork& work, const View& y) {
  const Shape& shape = work.x.shape();
  if (rehearsing_) {
    limit(shape.back(), context.hardware.largest_count());
    return rehearse_step(work.x, work.w);
  }
  Emitter& emitter = context.emitter;
  RowPass pass = work.pass;
  if (work.table && !emitter.keeps_row_table(work.table->address)) {
    pass.load_table = 1;
    pass.table = on_chip(emitter, *work.table, Role::Input);
  }
  // A braced list is evaluated in order.
  const RowViews views{fetch(work.x, Role::Input, shape).view,
                       fetch(work.w, Role::Weights, shape).view,
                       fetch(work.a, Role::Work, shape).view, fetch(work.b, Role::Work, shape).view,
                       y.broadcast(shape)};
  pass.x_type = code(views.x.type);
  pass.per_row = work.a.source == Source::Work;
  if (pass.term == code(RowTerm::Product)) {
    pass.w_type = code(views.w.type);
    pass.w_repeats = views.w.strides.back() == 0;
  }
  if (!work.records) return emit_rows(emitter, pass, views);

  // Records come half a scratchpad at a time, so that the next ones load meanwhile.
  const Scratchpad& pad = context.hardware.scratchpad(memory_of(Unit::Vector, Role::Parameters));
  const std::int64_t record_bytes = sizeof(ChannelParameters);
  const std::int64_t most =
      std::max<std::int64_t>(round_down(pad.bytes / 2, slot_alignment(pad)) / record_bytes, 1);
  for (std::int64_t first = 0; first < shape.back(); first += most) {
    const std::int64_t count = std::min(most, shape.back() - first);
    const auto part = [&](const View& v) { return v.slice(v.rank() - 1, first, count); };
    pass.parameters = on_chip(emitter, work.records->slice(0, first, count), Role::Parameters);
    emit_rows(emitter, pass,
              {part(views.x), part(views.w), part(views.a), part(views.b), part(views.y)});
  }
}

Value Machine::fold_rows(const RowWork& work) {
  settle();
  Shape shape = work.x.shape();
  shape.back() = 1;
  const auto words = std::make_shared<Buffer>(*this, element_count(shape) * kWord);
  words->address = free_words(words->bytes);
  used_[words->address] = words->bytes;
  View y = layout(shape);
  y.address = words->address;
  run_rows(work, y);
  return {this, Source::Work, layout(shape), words};
}

void Machine::store_rows(const RowWork& work, const View& to) {
  settle();
  Staging staging = stage(to, 0);
  const Slot slot = claim(Role::Output, staging.bytes);
  staging.on_chip.address += slot.address;
  run_rows(work, staging.on_chip);
  if (!rehearsing_) context.emitter.store(slot.memory, slot.address, staging.dram, staging.strides);
}

}  // namespace takt::alu
