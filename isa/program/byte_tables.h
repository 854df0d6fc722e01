// Before ROW, a drain's table of bytes had a record for each byte. It now has four bytes in each.
#pragma once

#include <map>
#include <set>

#include "isa/instructions/code_format.h"
#include "isa/instructions/instruction.h"
#include "isa/program/program.h"

namespace takt {

/// Packs such tables where they lie among a program's constants.
class ByteTablePacker {
 public:
  static bool is_needed(const CodeFormat& stored);

  explicit ByteTablePacker(Program& program) : program_(program) {}
  /// Takes every instruction, in order.
  void follow(const Instruction& instruction);

 private:
  void pack(std::int64_t address);

  Program& program_;
  std::map<std::pair<int, std::int32_t>, std::int64_t> sources_;  // by memory and address there
  std::set<std::int64_t> packed_;
};

}  // namespace takt
