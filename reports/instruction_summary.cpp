#include "reports/instruction_summary.h"

#include <fmt/core.h>

#include "isa/instructions/map_operation.h"
#include "support/number_text.h"

namespace takt {
namespace {

std::string transfer_summary(Opcode opcode, const Transfer& transfer) {
  std::string text =
      fmt::format("{} x {} B {} {}", with_commas(std::int64_t{transfer.planes} * transfer.rows),
                  with_commas(transfer.bytes), opcode == Opcode::Load ? "to" : "from",
                  name_of(Memory(transfer.memory)));
  if (opcode == Opcode::Move) text += " to " + name_of(Memory(transfer.far_memory));
  return text;
}

std::string work_summary(const Instruction& instruction) {
  const Operands& operands = instruction.operands;
  if (const auto* transfer = std::get_if<Transfer>(&operands))
    return transfer_summary(instruction.opcode, *transfer);
  if (const auto* dot = std::get_if<Dot>(&operands)) {
    return fmt::format("{} x {} x {} results of {} terms", dot->rows, dot->columns, dot->channels,
                       with_commas(std::int64_t{dot->kernel_rows} * dot->runs * dot->run_length));
  }
  if (const auto* map = std::get_if<Map>(&operands)) {
    const std::string size = fmt::format("{} x {} x {}", map->planes, map->rows, map->columns);
    if (instruction.opcode == Opcode::Gather) return size;
    return fmt::format("{} of {}", info(MapOperation(map->operation)).name, size);
  }
  if (const auto* rows = std::get_if<RowPass>(&operands))
    return fmt::format("{} of {} x {}", folds(*rows) ? "fold" : "bytes", rows->rows, rows->columns);
  if (const auto* custom = std::get_if<Custom>(&operands))
    return fmt::format("function {} of {} elements", custom->function,
                       with_commas(custom->elements));
  return "on " + std::string(name_of(instruction.unit));
}

}  // namespace

std::string summary_of(const Instruction& instruction) {
  return fmt::format("{} {}", info(instruction.opcode).name, work_summary(instruction));
}

}  // namespace takt
