#include "compiler/backend/footprint.h"

#include <algorithm>

#include "isa/instructions/custom_function.h"
#include "isa/instructions/packed_weights.h"

namespace takt {
namespace {

struct Sweep {
  std::int64_t count, stride;
};

[[gnu::always_inline]] inline Access covering(int space, bool writes, std::int64_t address,
                                              std::int64_t bytes, Sweep a = {1, 0},
                                              Sweep b = {1, 0}) {
  const std::int64_t a_reach = (a.count - 1) * a.stride, b_reach = (b.count - 1) * b.stride;
  return {space, address + (a.stride < 0 ? a_reach : 0) + (b.stride < 0 ? b_reach : 0),
          address + bytes + (a.stride < 0 ? 0 : a_reach) + (b.stride < 0 ? 0 : b_reach), writes};
}

int space_of(Unit unit, Role role) { return index(memory_of(unit, role)); }
std::int64_t bytes_of(std::int32_t type) { return size_of(static_cast<ElementType>(type)); }

void add_accesses(const Hardware&, const Instruction&, const Nothing&, std::vector<Access>&) {}

void add_accesses(const Hardware&, const Instruction& instruction, const Transfer& t,
                  std::vector<Access>& out) {
  const bool loads = instruction.opcode == Opcode::Load;
  out.push_back(covering(t.memory, loads, t.address, t.bytes, {t.rows, t.row_stride},
                         {t.planes, t.plane_stride}));
  out.push_back(covering(instruction.opcode == Opcode::Move ? t.far_memory : kDramSpace, !loads,
                         t.far_address, t.bytes, {t.rows, t.far_row_stride},
                         {t.planes, t.far_plane_stride}));
}

void add_accesses(const Hardware& hardware, const Instruction& instruction, const Dot& d,
                  std::vector<Access>& out) {
  const Unit unit = instruction.unit;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t size = bytes_of(d.input_type);
  const std::int64_t last_y = std::int64_t{d.y_start} + std::int64_t{d.rows - 1} * d.y_step +
                              std::int64_t{d.kernel_rows - 1} * d.kernel_row_step;
  if (d.y_limit > 0 && d.x_limit > 0 && last_y >= 0) {
    // Rows may overlap or have gaps, so only the limits bound what is read.
    const std::int64_t row_bytes = d.x_limit + (engine.per_lane ? d.channels * size - 1 : 0);
    const std::int64_t reach = std::min<std::int64_t>(last_y, d.y_limit - 1) + row_bytes;
    out.push_back(covering(space_of(unit, Role::Input), false, d.input, reach));
  }
  const auto reduction = static_cast<Reduction>(d.reduction);
  if (reduction == Reduction::Weighted) {
    out.push_back(covering(space_of(unit, Role::Weights), false, d.weights,
                           d.channels * bytes_of(d.weight_type),
                           {weight_rows(engine, d), d.weight_stride}));
  }
  if (d.load_table != 0) {
    out.push_back(covering(space_of(unit, Role::Parameters), false, d.table,
                           std::int64_t{table_entries(d.lookup)} * engine.parameter_bytes));
  }
  if (d.hold != 0) return;
  if (d.lookup == code(Lookup::Residual)) {
    out.push_back(covering(space_of(unit, Role::Residual), false, d.residual, d.channels,
                           {d.rows, d.output_row_stride}, {d.columns, d.output_column_stride}));
  }
  if (reduction != Reduction::Maximum) {
    out.push_back(covering(space_of(unit, Role::Parameters), false, d.parameters,
                           std::int64_t{d.channels} * engine.parameter_bytes));
  }
  out.push_back(covering(space_of(unit, Role::Output), true, d.output,
                         d.channels * bytes_of(d.output_type), {d.rows, d.output_row_stride},
                         {d.columns, d.output_column_stride}));
}

// vector.work is left out: only the vector unit touches it, and a unit keeps its order.
void add_accesses(const Hardware& hardware, const Instruction& instruction, const Map& m,
                  std::vector<Access>& out) {
  const auto add = [&](Role role, std::int32_t type, bool repeats, std::int32_t address,
                       std::int32_t row_stride, std::int32_t plane_stride) {
    out.push_back(covering(space_of(Unit::Vector, role), role == Role::Output, address,
                           (repeats ? 1 : m.columns) * bytes_of(type), {m.rows, row_stride},
                           {m.planes, plane_stride}));
  };
  if (m.a_source == code(Source::Memory)) {
    add(Role::Input, m.a_type, m.a_repeats != 0, m.a, m.a_row_stride, m.a_plane_stride);
    // Data decide where a look-up reads.
    if (instruction.opcode == Opcode::Gather) {
      out.back().begin = 0;
      out.back().end = hardware.capacity(Unit::Vector, Role::Input);
    }
  }
  if (m.b_source == code(Source::Memory))
    add(Role::Weights, m.b_type, m.b_repeats != 0, m.b, m.b_row_stride, m.b_plane_stride);
  if (m.y_to_work == 0) add(Role::Output, m.y_type, false, m.y, m.y_row_stride, m.y_plane_stride);
}

void add_accesses(const Hardware& hardware, const Instruction&, const RowPass& r,
                  std::vector<Access>& out) {
  const auto add = [&](Role role, std::int32_t address, std::int64_t bytes, std::int32_t stride) {
    out.push_back(covering(space_of(Unit::Vector, role), role == Role::Output, address, bytes,
                           {r.rows, stride}));
  };
  add(Role::Input, r.x, r.columns, r.x_row_stride);
  if (r.load_table != 0)
    add(Role::Input, r.table, kRowTableWords * bytes_of(code(ElementType::I32)), 0);
  if (r.term == code(RowTerm::Product))
    add(Role::Weights, r.w, r.w_repeats != 0 ? 1 : r.columns, r.w_row_stride);
  if (r.result == code(RowResult::ByColumn)) {
    add(Role::Parameters, r.parameters,
        std::int64_t{r.columns} * hardware.engine(Unit::Vector).parameter_bytes, 0);
  }
  if (!folds(r)) add(Role::Output, r.y, r.columns, r.y_row_stride);
}

void add_accesses(const Hardware& hardware, const Instruction&, const Custom& c,
                  std::vector<Access>& out) {
  const CustomConfig& custom = hardware.config.custom;
  const std::int64_t bytes = std::int64_t{c.elements} * size_of(custom.data_type);
  out.push_back(covering(space_of(Unit::Custom, Role::Input), false, c.x0, bytes));
  if (c.function < kFirstLayerFunction ||
      custom.layers[c.function - kFirstLayerFunction].inputs == 2) {
    out.push_back(covering(space_of(Unit::Custom, Role::Weights), false, c.x1, bytes));
  }
  out.push_back(covering(space_of(Unit::Custom, Role::Output), true, c.y, bytes));
}

void add_accesses(const Hardware&, const Instruction&, const Index& lookup,
                  std::vector<Access>& out) {
  out.push_back(covering(kDramSpace, false, lookup.far_address, kIndexBytes));
  out.push_back(covering(kIndexSpace, true, 0, 1));
}

}  // namespace

[[gnu::flatten]] void footprint(const Hardware& hardware, const Instruction& instruction,
                                const Index& last_index, std::vector<Access>& accesses) {
  accesses.clear();
  std::visit([&](const auto& operands) { add_accesses(hardware, instruction, operands, accesses); },
             instruction.operands);
  if (const auto* t = std::get_if<Transfer>(&instruction.operands); t && t->indexed != 0) {
    Access& far = accesses.back();
    far = covering(far.space, far.writes, far.begin, far.end - far.begin,
                   {last_index.count, last_index.stride});
    accesses.push_back(covering(kIndexSpace, false, 0, 1));
  }
}

}  // namespace takt
