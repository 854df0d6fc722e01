#include "isa/manual.h"

#include <fmt/core.h>

#include "isa/config/config_file.h"
#include "isa/instructions/encoding.h"
#include "isa/instructions/map_operation.h"

namespace takt {
namespace {

std::string table_cell(std::string_view text) {
  std::string cell;
  for (const char c : text) {
    if (c == '|' || c == '*') cell += '\\';
    cell += c;
  }
  return cell;
}

std::string opcode_table(const Encoding& encoding) {
  std::string text = "| Code | Name | Units | Bytes | Does |\n|---|---|---|---|---|\n";
  for (const OpcodeInfo& entry : kOpcodes) {
    std::string units;
    for (int u = 0; u < kUnitCount; ++u) {
      if ((entry.units >> u & 1) != 0)
        units += fmt::format("{}{}", units.empty() ? "" : ", ", kUnitNames[u]);
    }
    text += fmt::format("| {} | {} | {} | {} | {} |\n", code(entry.opcode), entry.name, units,
                        encoding.bytes(entry.opcode), entry.meaning);
  }
  return text;
}

template <typename Fields>
std::string field_table(const Encoding& encoding) {
  std::string names;
  for (const OpcodeInfo& entry : kOpcodes) {
    if (std::holds_alternative<Fields>(entry.blank))
      names += fmt::format("{}{}", names.empty() ? "" : ", ", entry.name);
  }
  std::string text =
      fmt::format("\n### Fields of {}\n\n| Field | Bits | Meaning |\n|---|---|---|\n", names);
  const Fields blank;
  Fields::for_each_field(blank, [&](const FieldInfo& field, auto) {
    text += fmt::format("| `{}` | {}{} | {} |\n", field.name, encoding.field_bits(field.kind),
                        is_signed(field.kind) ? ", signed" : "", table_cell(field.meaning));
  });
  return text;
}

std::string operation_table() {
  // With every optional block off, each operation names the key that builds it.
  const Hardware bare(load_config("default", {"fc.softmax=false", "fc.sigmoid=false",
                                              "conv.lrn=false", "conv.segmentation=false"}));
  std::string text =
      "\n### MAP operations\n\n| Code | Name | Result | Cycles | Needs |\n|---|---|---|---|---|\n";
  for (std::size_t i = 0; i < kMapOperations.size(); ++i) {
    const auto& [name, block, cycles, meaning] = kMapOperations[i];
    const std::string_view key =
        block == AluBlock::Float ? "vector.fp32" : missing_key(bare, block);
    text += fmt::format("| {} | {} | {} | {} | {} |\n", i, name, table_cell(meaning), cycles,
                        key.empty() ? "" : fmt::format("`{}`", key));
  }
  return text;
}

}  // namespace

std::string instruction_tables() {
  const Encoding encoding{Hardware(load_config("full_fp32"))};
  return opcode_table(encoding) + field_table<Transfer>(encoding) + field_table<Dot>(encoding) +
         field_table<Map>(encoding) + field_table<Custom>(encoding) + field_table<Index>(encoding) +
         field_table<RowPass>(encoding) + operation_table();
}

}  // namespace takt
