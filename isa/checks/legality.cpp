#include "isa/checks/legality.h"

#include <utility>

#include <algorithm>
#include "isa/checks/rules.h"
#include "isa/instructions/map_operation.h"
#include "support/error.h"

namespace takt {
namespace {

[[noreturn, gnu::noinline]] void refuse_field(std::string_view name, std::int64_t value,
                                              const char* cause) {
  refuse("{} is {}, {}", name, value, cause);
}

void check_field(const FieldInfo& field, std::int64_t value) {
  const auto require = [&](bool holds, const char* cause) {
    if (!holds) refuse_field(field.name, value, cause);
  };
  const auto among = [&](std::int64_t count) { return value >= 0 && value < count; };
  switch (field.kind) {
    case FieldKind::Count:
    case FieldKind::Block: return require(value >= 1, "but every count is at least 1");
    case FieldKind::Address: return require(value >= 0, "but no address is negative");
    case FieldKind::Type: return require(among(kElementTypes.size()), "which is no element type");
    case FieldKind::Memory: return require(among(kMemoryCount), "which is no scratchpad");
    case FieldKind::Operation:
      return require(among(kMapOperations.size()), "which is no operation");
    case FieldKind::Flag:
    case FieldKind::Choice:
    case FieldKind::Function:
    case FieldKind::Offset:
    case FieldKind::DramAddress:
    case FieldKind::DramOffset:
    case FieldKind::ZeroPoint:
    case FieldKind::Word: break;
  }
}

/// Flattened, so that each field's kind is known where it is checked.
[[gnu::flatten]] void check_fields(const Operands& operands) {
  for_each_field(operands,
                 [](const FieldInfo& field, std::int64_t value) { check_field(field, value); });
}

}  // namespace

void Legality::check(const Instruction& instruction) {
  const auto& [opcode, unit, operands, waits] = instruction;
  check_fields(operands);
  switch (opcode) {
    case Opcode::Nop: return;
    case Opcode::Load:
    case Opcode::Store:
    case Opcode::Move:
      return check_transfer(hardware_, opcode, std::get<Transfer>(operands), last_index_);
    case Opcode::Index: return check_index(last_index_ = std::get<Index>(operands));
    case Opcode::Dot:
    case Opcode::Window:
      check_dot(hardware_, unit, std::get<Dot>(operands));
      check_table(unit, std::get<Dot>(operands));
      return check_held_sums(unit, std::get<Dot>(operands));
    case Opcode::Map:
    case Opcode::Gather: return check_map(hardware_, opcode, std::get<Map>(operands));
    case Opcode::Row:
      check_rows(hardware_, std::get<RowPass>(operands));
      return check_row_table(std::get<RowPass>(operands));
    case Opcode::Custom: return check_custom(hardware_, std::get<Custom>(operands));
  }
}

void Legality::check_held_sums(Unit unit, const Dot& dot) {
  const Block block{std::int64_t{dot.rows} * dot.columns,
                    dot.channels,
                    dot.block_pixels,
                    dot.block_groups,
                    dot.reduction,
                    bits_of(ElementType(dot.input_type))};
  const std::optional<Block> held =
      std::exchange(held_[index(unit)], dot.hold != 0 ? std::optional(block) : std::nullopt);
  if (dot.resume != 0 && held != block) {
    refuse("it resumes sums that the engine's last instruction did not hold");
  }
  if (dot.resume == 0 && held) refuse("it drops the sums that the engine's last instruction held");
}

void Legality::check_table(Unit unit, const Dot& dot) {
  int& loaded = loaded_entries_[index(unit)];
  if (dot.load_table != 0) loaded = std::max(loaded, table_entries(dot.lookup));
  if (dot.lookup != code(Lookup::None) && dot.hold == 0 && loaded < table_entries(dot.lookup))
    refuse("it looks up a table that nothing loaded");
}

void Legality::check_row_table(const RowPass& rows) {
  has_loaded_row_table_ = has_loaded_row_table_ || rows.load_table != 0;
  if (rows.term == code(RowTerm::Entry) && !has_loaded_row_table_)
    refuse("it looks up a table that nothing loaded");
}

void check_inside(const Hardware& hardware, Memory memory, std::int64_t first, std::int64_t end) {
  const std::int64_t bytes = hardware.scratchpad(memory).bytes;
  if (first < 0 || end > bytes) {
    refuse("it uses bytes {} to {} of {}, which has {}", first, end - 1, name_of(memory), bytes);
  }
}

void check_inside(const Hardware& hardware, Memory memory, const Strided& bytes) {
  std::int64_t first = bytes.address, end = bytes.address + bytes.bytes;
  for (const std::int64_t reach :
       {(bytes.rows - 1) * bytes.row_stride, (bytes.planes - 1) * bytes.plane_stride}) {
    (reach < 0 ? first : end) += reach;
  }
  check_inside(hardware, memory, first, end);
}

}  // namespace takt
