#include "isa/program/byte_tables.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "isa/config/hardware.h"

namespace takt {
namespace {

using UnpackedTable = std::array<TableEntry, kTableEntries>;

}  // namespace

bool ByteTablePacker::is_needed(const CodeFormat& stored) {
  return std::ranges::count(stored.opcodes, "ROW", &OpcodeFormat::name) == 0;
}

void ByteTablePacker::follow(const Instruction& instruction) {
  if (instruction.opcode == Opcode::Load) {
    const auto& load = std::get<Transfer>(instruction.operands);
    if (load.bytes == sizeof(UnpackedTable))
      sources_[{load.memory, load.address}] = load.far_address;
  }
  const auto* dot = std::get_if<Dot>(&instruction.operands);
  if (dot == nullptr || dot->load_table == 0 || Lookup(dot->lookup) != Lookup::Table) return;
  const auto source =
      sources_.find({index(memory_of(instruction.unit, Role::Parameters)), dot->table});
  if (source != sources_.end() && packed_.insert(source->second).second) pack(source->second);
}

void ByteTablePacker::pack(std::int64_t address) {
  for (Region& region : program_.regions) {
    UnpackedTable old{}, packed{};
    if (!region.constant || region.address < 0 || address < region.address ||
        address - region.address > std::ssize(region.content) - std::int64_t{sizeof old}) {
      continue;
    }
    std::uint8_t* const table = &region.content[address - region.address];
    std::memcpy(old.data(), table, sizeof old);
    for (int byte = 0; byte < kTableEntries; ++byte) {
      packed[byte % kByteTableEntries].first |= (old[byte].first & 0xff)
                                                << (8 * (byte / kByteTableEntries));
    }
    std::memcpy(table, packed.data(), sizeof packed);
  }
}

}  // namespace takt
