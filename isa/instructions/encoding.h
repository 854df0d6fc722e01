// An instruction is a little-endian bit string, padded to whole bus beats: opcode, unit, two waits
// (unit, then count), and its fields in the table's order.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "isa/instructions/budgets.h"
#include "isa/instructions/instruction.h"
#include "isa/instructions/loops.h"
#include "support/array.h"

namespace takt {

constexpr bool is_signed(FieldKind kind) {
  return kind == FieldKind::Offset || kind == FieldKind::DramOffset ||
         kind == FieldKind::ZeroPoint || kind == FieldKind::Word;
}

/// The start of an instruction, which lies in its first beat.
struct Tag {
  Opcode opcode;
  Unit unit;
};

class Encoding {
 public:
  explicit Encoding(const Hardware& hardware);

  int opcode_bits() const { return opcode_bits_; }
  int unit_bits() const { return unit_bits_; }
  int counter_bits() const { return counter_bits_; }
  int header_bits() const { return opcode_bits_ + unit_bits_ + 2 * (unit_bits_ + counter_bits_); }
  int field_bits(FieldKind kind) const { return kind_bits_[static_cast<int>(kind)]; }
  /// Of each of the opcode's fields in turn; 0 for a field that this processor lacks.
  const std::vector<int>& field_bits(Opcode opcode) const { return layout(opcode).field_bits; }
  int beats(Opcode opcode) const { return layout(opcode).beats; }
  int bytes(Opcode opcode) const { return beats(opcode) * bus_bytes_; }

  bool runs(Unit unit, Opcode opcode) const { return (layout(opcode).units & bit(unit)) != 0; }

  /// Throws InputError if a value does not fit its field.
  void append(const Instruction& instruction, Bytes& code) const;

  /// What the beat at the start of `code` announces, unless this processor cannot run it.
  std::optional<Tag> tag_at(std::span<const std::uint8_t> code) const;
  /// Throws InputError if `code` does not start with a whole, legal instruction.
  Instruction decode(std::span<const std::uint8_t> code) const;
  void decode(std::span<const std::uint8_t> code, Instruction& instruction) const;
  /// Every instruction that the code dispatches. With loops that can be far more than it stores, so
  /// prefer `for_each`, or a CodeReader.
  std::vector<Instruction> decode_all(std::span<const std::uint8_t> code) const;
  template <typename Visit>
  void for_each(std::span<const std::uint8_t> code, const Visit& visit) const {
    CodeReader reader(framing_, code);
    for (auto bytes = reader.next(); !bytes.empty(); bytes = reader.next()) visit(decode(bytes));
  }
  const Framing& framing() const { return framing_; }

 private:
  /// Where a field lies in the 64 bits from `byte` on.
  struct Place {
    std::uint64_t mask, sign;  // no sign bit if it is unsigned
    std::int32_t byte;
    std::uint8_t shift;
    std::uint8_t bits_after_last;  // from the `byte` of the field before
  };
  struct Layout {
    std::vector<int> field_bits;
    std::vector<Place> places;  // of the header's fields too
    int beats = 0;
    unsigned units = 0;
  };
  const Layout& layout(Opcode opcode) const { return layouts_[code(opcode) - 1]; }
  void lay_out(const OpcodeInfo& entry, const Hardware& hardware);
  [[noreturn]] void refuse_misfit(const Instruction& instruction) const;

  int bus_bytes_, counter_bits_, opcode_bits_, unit_bits_;
  std::array<int, static_cast<int>(FieldKind::Word) + 1> kind_bits_{};
  std::array<Layout, kOpcodes.size()> layouts_;
  Framing framing_;
};

}  // namespace takt
