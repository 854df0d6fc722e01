#include "compiler/backend/vector/machine.h"

#include <algorithm>

#include "compiler/backend/vector/buffer.h"
#include "support/error.h"

namespace takt::alu {

namespace {

/// A burst costs about as much as this many beats more in the one before it.
constexpr std::int64_t kBeatsWorthSkipping = 2;

bool same_elements(const View& a, const View& b, std::int64_t a_size = kWord) {
  if (a.address != b.address || a.shape != b.shape) return false;
  for (int axis = 0; axis < a.rank(); ++axis) {
    if (a.shape[axis] > 1 && a.strides[axis] * kWord != b.strides[axis] * a_size) return false;
  }
  return true;
}

}  // namespace

View Machine::layout(const Shape& shape) {
  return {0, shape, dense_strides(shape, kWord), ElementType::I32};
}

Value Machine::load(const View& from) {
  return staged(from, kBeatsWorthSkipping * context.hardware.bus_bytes);
}

Value Machine::load_rows(const View& from) {
  return from.rank() > 2 ? staged(from, 0) : load(from);
}

Value Machine::staged(const View& from, std::int64_t largest_gap) {
  Staging staging = stage(from, largest_gap);
  Value value(this, Source::Memory, std::move(staging.on_chip),
              std::make_shared<Buffer>(*this, staging.bytes));
  value.buffer->staging = std::move(staging);
  return value;
}

void Machine::limit(std::int64_t count, std::int64_t most) {
  demand_ = std::max(demand_, static_cast<double>(count) / static_cast<double>(most));
}

Value Machine::positions(const Shape& shape, int axis) {
  View view{0, shape, Shape(shape.size()), ElementType::I32};
  view.strides[axis] = 1;
  // A counter is only as wide as an address.
  limit(shape[axis], std::int64_t{1} << context.hardware.address_bits);
  return {this, Source::Counter, std::move(view)};
}

Value Machine::compute(Opcode opcode, MapOperation operation, const Value& a, const Value& b,
                       ElementType type) {
  Shape shape(std::max(a.view.rank(), b.view.rank()), 1);
  Shape distinct = shape;  // along an axis where both operands repeat, one result is enough
  for (const View* view : {&a.view, &b.view}) {
    for (std::size_t from = 0, to = shape.size() - view->rank(); to < shape.size(); ++from, ++to) {
      shape[to] = std::max(shape[to], view->shape[from]);
      if (view->strides[from] != 0) distinct[to] = std::max(distinct[to], view->shape[from]);
    }
  }
  std::vector<Step> steps;
  steps.push_back({opcode, operation, a, b, layout(distinct)});
  Value result = defer(distinct, type, std::move(steps));
  if (distinct != shape) result.view = result.view.broadcast(shape);
  return result;
}

Value Machine::assemble(const Shape& shape, const std::vector<Piece>& pieces) {
  std::vector<Step> steps;
  for (const auto& [a, where, operation, b] : pieces) {
    if (where.size() > 0) steps.push_back({Opcode::Map, operation, a, b, where});
  }
  return defer(shape, pieces[0].a.is_float() ? ElementType::F32 : ElementType::I32,
               std::move(steps));
}

Value Machine::defer(const Shape& shape, ElementType type, std::vector<Step> steps) {
  settle();
  Value result(this, Source::Work, layout(shape),
               std::make_shared<Buffer>(*this, element_count(shape) * kWord));
  result.view.type = type;
  result.buffer->steps = std::move(steps);
  newest_ = result.buffer;
  return result;
}

void Machine::settle() {
  const std::shared_ptr<Buffer> result = newest_.lock();
  newest_.reset();
  if (!result) return;
  const std::int64_t address = place(*result);
  for (Step& step : result->steps) {
    step.y.address += address;
    run(step, Source::Work);
  }
  result->steps.clear();
  result->address = address;
  used_[address] = result->bytes;
}

std::int64_t Machine::place(Buffer& result) {
  if (const Step& step = result.steps[0]; result.steps.size() == 1) {
    for (const Value* operand : {&step.b, &step.a}) {
      const bool is_table = step.opcode == Opcode::Gather && operand == &step.a;
      if (operand->source == Source::Work && operand->buffer.use_count() == 1 && !is_table &&
          same_elements(operand->view, step.y)) {
        return operand->buffer->address;
      }
    }
  }
  return free_words(result.bytes);
}

std::int64_t Machine::free_words(std::int64_t bytes) {
  std::int64_t address = 0;
  for (const auto& [start, taken] : used_) {
    if (address + bytes <= start) break;
    address = start + taken;
  }
  const std::int64_t capacity = context.hardware.capacity(Unit::Vector, Role::Work);
  limit(address + bytes, capacity);
  if (!rehearsing_ && address + bytes > capacity) {
    refuse("its smallest tile needs more than {} words; raise vector.work_memory",
           capacity / kWord);
  }
  return address;
}

Slot Machine::claim(Role role, std::int64_t bytes) {
  if (!rehearsing_) return context.emitter.allocate(memory_of(Unit::Vector, role), bytes);
  limit(2 * bytes, context.hardware.capacity(Unit::Vector, role));
  return {};
}

Operand Machine::fetch(const Value& value, Role role, const Shape& shape) {
  Operand operand{value.source, value.view.broadcast(shape)};
  if (value.source == Source::Work) operand.view.address += value.buffer->address;
  if (value.source != Source::Memory) return operand;
  Buffer& buffer = *value.buffer;
  Slot& slot = buffer.slots[static_cast<int>(role)];
  if (!context.emitter.intact(slot)) {
    slot = claim(role, buffer.bytes);
    context.emitter.load(buffer.staging.dram, slot.memory, slot.address, buffer.staging.strides);
  }
  operand.view.address += slot.address;
  return operand;
}

void Machine::rehearse_step(const Value& a, const Value& b) {
  context.emitter.expect_instructions(++rehearsed_steps_, Unit::Vector);
  // A table made before the rehearsal is as large whatever the tile.
  if (a.source == Source::Memory && a.buffer->in_rehearsal) claim(Role::Input, a.buffer->bytes);
  if (b.source == Source::Memory && b.buffer->in_rehearsal) claim(Role::Weights, b.buffer->bytes);
}

void Machine::run(const Step& step, Source target) {
  if (rehearsing_) {
    rehearse_step(step.a, step.b);
    return;
  }
  const Operand a = fetch(step.a, Role::Input, step.y.shape);
  const Operand b = fetch(step.b, Role::Weights, step.y.shape);
  emit_loops(context.emitter, step.opcode, code(step.operation), a, b, {target, step.y});
}

void Machine::store(Value value, const View& to) {
  const Staging staging = stage(to, 0);
  const std::int64_t size = size_of(to.type);
  std::vector<Step> steps;
  if (value.buffer.use_count() == 1 && value.buffer == newest_.lock() &&
      value.buffer->bytes == to.size() * kWord && same_elements(value.view, layout(to.shape)) &&
      same_elements(staging.on_chip, value.view, size)) {
    steps = std::move(value.buffer->steps);
    newest_.reset();
    for (Step& step : steps) {
      step.y.type = to.type;
      step.y.address = step.y.address / kWord * size;
      for (std::int64_t& stride : step.y.strides) stride = stride / kWord * size;
    }
  } else {
    settle();
    steps.push_back({Opcode::Map, MapOperation::Copy, std::move(value), 0, staging.on_chip});
  }
  const Slot slot = claim(Role::Output, staging.bytes);
  for (Step& step : steps) {
    step.y.address += slot.address;
    run(step, Source::Memory);
  }
  if (!rehearsing_) context.emitter.store(slot.memory, slot.address, staging.dram, staging.strides);
}

double Machine::rehearse(const std::function<void()>& work) {
  settle();
  rehearsing_ = true;
  demand_ = 0;
  rehearsed_steps_ = 0;
  work();
  rehearsing_ = false;
  return demand_;
}

}  // namespace takt::alu
