#include "isa/program/disassembler.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "isa/instructions/encoding.h"
#include "isa/instructions/map_operation.h"

namespace takt {
namespace {

/// The name of an enumerated field's value, or nothing.
std::string enumerator_name(const FieldInfo& field, Opcode opcode, std::int64_t value) {
  const auto pick = [&](std::initializer_list<const char*> names) -> std::string {
    return value >= 0 && value < std::ssize(names) ? names.begin()[value] : "";
  };
  if (field.kind == FieldKind::Type) return std::string(kElementTypes.at(value).name);
  if (field.name == "memory" || (field.name == "far_memory" && opcode == Opcode::Move)) {
    return value < kMemoryCount ? name_of(static_cast<Memory>(value)) : "";
  }
  if (field.name == "operation" && opcode == Opcode::Map && value < std::ssize(kMapOperations)) {
    return std::string(kMapOperations[value].name);
  }
  if (field.name.ends_with("_source")) return pick({"memory", "work", "immediate", "counter"});
  if (field.name == "reduction") return pick({"weighted", "sum", "maximum"});
  if (field.name == "term") return pick({"affine", "square", "product", "entry"});
  if (field.name == "result") return pick({"sum", "maximum", "by_column", "by_row"});
  if (field.name == "lookup") return pick({"none", "table", "residual"});
  if (field.name == "rounding") return pick({"double", "single", "even"});
  if (field.name == "function") return pick({"addition", "multiplication"});
  return "";
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

}  // namespace

std::string disassemble(const Instruction& instruction) {
  std::string text(info(instruction.opcode).name);
  const auto print = [&](const FieldInfo& field, std::int64_t value) {
    if (const std::string name = enumerator_name(field, instruction.opcode, value); !name.empty()) {
      text += fmt::format(" {}={}", field.name, name);
    } else if (value == 0) {
      return;
    } else if (field.kind == FieldKind::DramAddress ||
               (field.kind == FieldKind::Word && std::abs(value) > UINT16_MAX)) {
      text += fmt::format(" {}={:#x}", field.name,
                          field.kind == FieldKind::Word ? value & UINT32_MAX : value);
    } else {
      text += fmt::format(" {}={}", field.name, value);
    }
  };
  std::visit([&](const auto& operands) { operands.for_each_field(operands, print); },
             instruction.operands);
  for (const Wait& wait : instruction.waits) {
    if (wait.count != 0) text += fmt::format(" after {}#{}", name_of(wait.unit), wait.count);
  }
  return text;
}

void disassemble(const Program& program, std::ostream& out) {
  const Encoding encoding{Hardware(program.config)};
  const std::vector<std::uint32_t>& owners = program.layer_of_instruction;
  std::array<std::int64_t, kUnitCount> counts{};
  CodeReader reader(encoding.framing(), program.code);
  std::size_t i = 0;
  for (auto bytes = reader.next(); !bytes.empty(); bytes = reader.next(), ++i) {
    const Instruction instruction = encoding.decode(bytes);
    if (i < owners.size() && (i == 0 || owners[i] != owners[i - 1])) {
      const Layer& layer = program.layers.at(owners[i]);
      out << on_one_line(fmt::format("; {} ({})", layer.name, layer.kind)) << '\n';
    }
    for (const LoopHeader& loop : reader.entered()) {
      out << fmt::format("; loop: {} turns of {} bytes\n", loop.turns, loop.body_bytes);
    }
    out << fmt::format(
        "{:>6}  {:08x}  {:<12}  {}\n", i, program.code_address + reader.offset(),
        fmt::format("{}#{}", name_of(instruction.unit), ++counts[index(instruction.unit)]),
        disassemble(instruction));
  }
}

}  // namespace takt
