#include "isa/instructions/encoding.h"

#include <algorithm>
#include <cstring>

#include "isa/instructions/bit_string.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// Codes never take fewer bits than these, which hold all that the common processors have.
constexpr int kLeastOpcodeBits = 4, kLeastUnitBits = 3, kLeastSelectorBits = 5;
constexpr int kMostHeaderBits = kOpcodeBits + 3 * kUnitBits + 2 * 31;

static_assert(std::ranges::all_of(kOpcodes,
                                  [](const OpcodeInfo& entry) {
                                    int bits = kMostHeaderBits;
                                    for_each_field(entry.blank, [&](const FieldInfo&, auto) {
                                      bits += kMostFieldBits;
                                    });
                                    return bits <= BitString::kMostBits;
                                  }),
              "an instruction has too many fields for BitString");

/// The bits that hold the highest of `count` codes that is `used`.
template <typename Used>
int code_bits(std::int64_t count, int least, const Used& used) {
  while (count > 1 && !used(static_cast<int>(count - 1))) --count;
  return std::max(least, bits_for(count - 1));
}

int kind_bits(FieldKind kind, const Hardware& hardware) {
  switch (kind) {
    case FieldKind::Flag: return 1;
    case FieldKind::Choice: return 2;
    case FieldKind::Type:
      return code_bits(kElementTypes.size(), 1,
                       [&](int type) { return hardware.knows(ElementType(type)); });
    case FieldKind::Memory:
      return code_bits(kMemoryCount, kLeastSelectorBits,
                       [&](int memory) { return hardware.scratchpad(Memory(memory)).bytes > 0; });
    case FieldKind::Operation:
      return code_bits(kMapOperations.size(), kLeastSelectorBits, [&](int operation) {
        return missing_key(hardware, kMapOperations[operation].block).empty();
      });
    case FieldKind::Function:
      return code_bits(kFirstLayerFunction + std::ssize(hardware.config.custom.layers),
                       kLeastSelectorBits, [](int) { return true; });
    case FieldKind::Count: return hardware.count_bits;
    case FieldKind::Block: {
      int most = 1;
      for (int u = 0; u < kUnitCount; ++u) {
        most = std::max(most, hardware.engine(static_cast<Unit>(u)).accumulators);
      }
      return bits_for(most);
    }
    case FieldKind::Address: return hardware.address_bits;
    case FieldKind::Offset: return hardware.address_bits + 1;
    case FieldKind::DramAddress:
    case FieldKind::DramOffset:
      return std::max(static_cast<int>(hardware.config.bus.address_bits), hardware.address_bits);
    case FieldKind::ZeroPoint: return 9;
    case FieldKind::Word: break;
  }
  return 32;
}

bool fits_field(std::int64_t value, int bits, bool with_sign) {
  if (bits == 0) return value == 0;
  const std::int64_t rest = value >> (with_sign ? bits - 1 : bits);
  return rest == 0 || (with_sign && rest == -1);
}

[[noreturn, gnu::noinline]] void refuse_code(const char* cause) { throw InputError(cause); }

}  // namespace

Encoding::Encoding(const Hardware& hardware)
    : bus_bytes_(hardware.bus_bytes),
      counter_bits_(static_cast<int>(hardware.config.fetch.counter_bits)),
      unit_bits_(
          code_bits(kUnitCount, kLeastUnitBits, [&](int u) { return hardware.has(Unit(u)); })) {
  for (std::size_t kind = 0; kind < kind_bits_.size(); ++kind) {
    kind_bits_[kind] = kind_bits(static_cast<FieldKind>(kind), hardware);
  }
  unsigned present = 0;
  for (int u = 0; u < kUnitCount; ++u) present |= hardware.has(Unit(u)) ? bit(Unit(u)) : 0;
  for (std::size_t i = 0; i < kOpcodes.size(); ++i) {
    layouts_[i].units = kOpcodes[i].feature(hardware) ? kOpcodes[i].units & present : 0;
  }
  opcode_bits_ = code_bits(kOpcodes.size() + 1, kLeastOpcodeBits,
                           [&](int opcode) { return layout(Opcode(opcode)).units != 0; });
  if (opcode_bits_ + unit_bits_ > 8 * bus_bytes_) {
    refuse("bus.bits is {}, but an opcode and a unit take {} bits of one beat; widen the bus",
           hardware.config.bus.bits, opcode_bits_ + unit_bits_);
  }
  for (const OpcodeInfo& entry : kOpcodes) lay_out(entry, hardware);
  framing_ = {bus_bytes_, opcode_bits_, unit_bits_, hardware.config.fetch.loop_memory, {0}};
  for (const OpcodeInfo& entry : kOpcodes) framing_.opcode_bytes.push_back(bytes(entry.opcode));
}

void Encoding::lay_out(const OpcodeInfo& entry, const Hardware& hardware) {
  Layout& layout = layouts_[code(entry.opcode) - 1];
  int position = 0;
  const auto place = [&](int bits, bool with_sign = false) {
    const std::uint64_t values = std::uint64_t{1} << bits;
    const int last_byte = layout.places.empty() ? 0 : layout.places.back().byte;
    layout.places.push_back({values - 1, with_sign ? values / 2 : 0, position / 8,
                             static_cast<std::uint8_t>(position % 8),
                             static_cast<std::uint8_t>(8 * (position / 8 - last_byte))});
    position += bits;
  };
  for (const int bits :
       {opcode_bits_, unit_bits_, unit_bits_, counter_bits_, unit_bits_, counter_bits_}) {
    place(bits);
  }
  for_each_field(entry.blank, [&](const FieldInfo& field, auto) {
    place(layout.field_bits.emplace_back(field.feature(hardware) ? field_bits(field.kind) : 0),
          is_signed(field.kind));
  });
  layout.beats = static_cast<int>(ceil_div(position, 8 * bus_bytes_));
}

// This and `decode` run for every instruction at every point of a sweep. Flattened, they have no
// call and no branch for a field.
[[gnu::flatten]] void Encoding::append(const Instruction& instruction, Bytes& code) const {
  const std::size_t start = code.size(), end = start + bytes(instruction.opcode);
  code.resize(end + sizeof(std::uint64_t));
  std::uint8_t* out = &code[start];
  const Place* place = layout(instruction.opcode).places.data();
  std::uint64_t word = 0, lost_bits = 0;
  const auto put = [&](std::uint64_t value, bool with_sign = false) {
    lost_bits |= (with_sign ? value + place->sign : value) & ~place->mask;
    word = word >> place->bits_after_last | (with_sign ? value & place->mask : value)
                                                << place->shift;
    std::memcpy(out + place++->byte, &word, sizeof word);
  };
  put(takt::code(instruction.opcode));
  put(index(instruction.unit));
  for (const Wait& wait : instruction.waits) {
    put(index(wait.unit));
    put(wait.count);
  }
  for_each_field(instruction.operands, [&](const FieldInfo& field, std::int64_t value) {
    put(value, is_signed(field.kind));
  });
  code.resize(lost_bits == 0 ? end : start);
  if (lost_bits != 0) refuse_misfit(instruction);
}

[[gnu::noinline]] void Encoding::refuse_misfit(const Instruction& instruction) const {
  for (const Wait& wait : instruction.waits) {
    if (wait.count >> counter_bits_ != 0) {
      refuse("the {} unit has too many instructions to count; raise fetch.counter_bits",
             name_of(wait.unit));
    }
  }
  const std::string_view name = info(instruction.opcode).name;
  const int* next_width = field_bits(instruction.opcode).data();
  for_each_field(instruction.operands, [&](const FieldInfo& field, std::int64_t value) {
    const int width = *next_width++;
    if (fits_field(value, width, is_signed(field.kind))) return;
    if (width == 0) refuse("this processor's {} has no field {}", name, field.name);
    refuse("{} of {} is {}, which does not fit in {} bits; use larger memories", field.name, name,
           value, width);
  });
  refuse("this processor has no code for {} on {}, or for a unit that it waits for", name,
         name_of(instruction.unit));
}

std::optional<Tag> Encoding::tag_at(std::span<const std::uint8_t> code) const {
  if (std::ssize(code) < bus_bytes_) return std::nullopt;
  const unsigned bits = code[0] | (bus_bytes_ > 1 ? code[1] << 8 : 0);
  const unsigned opcode = bits & ((1U << opcode_bits_) - 1);
  const Tag tag{Opcode(opcode), Unit(bits >> opcode_bits_ & ((1U << unit_bits_) - 1))};
  if (opcode == 0 || opcode > kOpcodes.size() || !runs(tag.unit, tag.opcode)) return std::nullopt;
  return tag;
}

Instruction Encoding::decode(std::span<const std::uint8_t> code) const {
  Instruction instruction;
  decode(code, instruction);
  return instruction;
}

[[gnu::flatten]] void Encoding::decode(std::span<const std::uint8_t> code,
                                       Instruction& instruction) const {
  const std::optional<Tag> tag = tag_at(code);
  if (!tag || std::ssize(code) < bytes(tag->opcode)) refuse_code("illegal or cut-off instruction");
  // A whole word can be read at any field.
  std::array<std::uint8_t, BitString::kMostBits / 8 + sizeof(std::uint64_t)> padded;
  std::memcpy(padded.data(), code.data(), bytes(tag->opcode));
  std::memset(&padded[bytes(tag->opcode)], 0, sizeof(std::uint64_t));
  const Place* place = &layout(tag->opcode).places[2];
  const auto take = [&](bool with_sign = false) {
    const Place& at = *place++;
    std::uint64_t word = 0;
    std::memcpy(&word, &padded[at.byte], sizeof word);
    word = word >> at.shift & at.mask;
    return static_cast<std::int64_t>(with_sign ? (word ^ at.sign) - at.sign : word);
  };
  instruction.opcode = tag->opcode;
  instruction.unit = tag->unit;
  for (Wait& wait : instruction.waits) {
    wait.unit = static_cast<Unit>(take());
    wait.count = static_cast<std::int32_t>(take());
    if (index(wait.unit) >= kUnitCount)
      refuse_code("an instruction waits for a unit that does not exist");
  }
  instruction.operands = info(tag->opcode).blank;
  for_each_field(instruction.operands, [&]<typename Value>(const FieldInfo& field, Value& value) {
    value = static_cast<Value>(take(is_signed(field.kind)));
  });
}

std::vector<Instruction> Encoding::decode_all(std::span<const std::uint8_t> code) const {
  std::vector<Instruction> instructions;
  for_each(code, [&](const Instruction& instruction) { instructions.push_back(instruction); });
  return instructions;
}

}  // namespace takt
