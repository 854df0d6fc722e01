#include "hardware/generate/package.h"

#include <fmt/core.h>

#include <cctype>
#include <numeric>

#include "hardware/generate/family.h"
#include "hardware/generate/ram_plan.h"
#include "isa/config/board.h"
#include "isa/fingerprint.h"
#include "isa/instructions/bit_string.h"
#include "isa/instructions/custom_function.h"
#include "isa/instructions/encoding.h"
#include "isa/instructions/latency.h"
#include "isa/instructions/map_operation.h"
#include "isa/registers.h"
#include "models/port_timing.h"

namespace takt {
namespace {

/// "conv.input" and "LOAD" become "ConvInput" and "Load".
std::string camel_case(std::string_view name) {
  std::string result;
  bool starts_word = true;
  for (const unsigned char c : name) {
    if (std::isalnum(c)) result += static_cast<char>(starts_word ? toupper(c) : tolower(c));
    starts_word = !std::isalnum(c);
  }
  return result;
}

struct PackageText {
  std::string text;

  void section(std::string_view title) { text += fmt::format("\n  // {}\n", title); }
  void constant(std::string_view name, std::int64_t value) {
    text += fmt::format("  localparam int {} = {};\n", name, value);
  }
  void enumerator(std::string_view name, int bits, std::int64_t value) {
    text += fmt::format("  localparam logic [{}:0] {} = {}'d{};\n", bits - 1, name, bits, value);
  }
  /// A function from 0 .. size - 1 to value(i), which is 0 elsewhere.
  template <typename Value>
  void table(std::string_view name, std::string_view argument, int size, const Value& value) {
    text += fmt::format("  function automatic int {}(input int {});\n    case ({})\n", name,
                        argument, argument);
    for (int i = 0; i < size; ++i) {
      const std::int64_t entry = value(i);
      if (entry != 0) text += fmt::format("      {}: {} = {};\n", i, name, entry);
    }
    text += fmt::format("      default: {} = 0;\n    endcase\n  endfunction\n", name);
  }
};

void add_widths(PackageText& out, const Hardware& hardware, const Encoding& encoding) {
  const Config& config = hardware.config;
  out.section("Bus and fetch. In the core, a beat is as wide as all ports together");
  out.constant("BusBytes", hardware.bus_bytes);
  out.constant("BusBits", 8 * hardware.bus_bytes);
  out.constant("Ports", config.bus.ports);
  out.constant("PortBytes", hardware.port_bytes);
  out.constant("PortBits", config.bus.bits);
  out.constant("BurstBeats", hardware.burst_words);
  out.constant("Outstanding", hardware.outstanding);
  out.constant("WriteSlots", kWriteSlotsPerPort * config.bus.ports);
  out.constant("QueueDepth", config.fetch.queue_depth);
  out.constant("BlockBeats", hardware.block_words);
  out.constant("Blocks", config.fetch.blocks);

  out.constant("LoopBytes", config.fetch.loop_memory);
  out.constant("LoopDepth", kMostLoopDepth);
  out.constant("LoopWordBytes", std::min(hardware.bus_bytes, LoopCycles::kMostWordBytes));
  out.constant("LoopTag", encoding.framing().loop_tag());
  out.enumerator("HasIndex", 1, has_index(hardware));
  out.constant("IndexValueBits", kIndexBits);

  out.section("Widths of fields");
  out.constant("OpcodeBits", kOpcodeBits);
  out.constant("UnitBits", kUnitBits);
  out.constant("EncodedOpcodeBits", encoding.opcode_bits());
  out.constant("EncodedUnitBits", encoding.unit_bits());
  out.constant("CounterBits", config.fetch.counter_bits);
  out.constant("HeaderBits", encoding.header_bits());
  out.constant("TypeBits", kTypeBits);
  out.constant("SelectorBits", kSelectorBits);
  out.constant("CountBits", encoding.field_bits(FieldKind::Count));
  out.constant("BlockBits", encoding.field_bits(FieldKind::Block));
  out.constant("AddressBits", encoding.field_bits(FieldKind::Address));
  out.constant("OffsetBits", encoding.field_bits(FieldKind::Offset));
  out.constant("DramAddressBits", encoding.field_bits(FieldKind::DramAddress));
  out.constant("ZeroPointBits", encoding.field_bits(FieldKind::ZeroPoint));

  out.section("Latencies");
  out.constant("ScratchpadReadCycles", kScratchpadReadCycles);
  out.constant("FloatAddCycles", kFloatAddCycles);
  out.constant("FloatMultiplyCycles", kFloatMultiplyCycles);
  out.constant("RequantiseCycles", kRequantiseCycles);
  out.constant("UnitReadCycles", hardware.read_cycles);
  out.constant("NarrowResultCycles", kNarrowResultCycles);
  out.constant("TableCycles", kTableCycles);
  out.constant("ResidualCycles", kResidualCycles);
}

void add_enumerators(PackageText& out, const Encoding& encoding) {
  out.section("Enumerators");
  const int choice = encoding.field_bits(FieldKind::Choice);
  for (const OpcodeInfo& entry : kOpcodes) {
    out.enumerator("Op" + camel_case(entry.name), kOpcodeBits, code(entry.opcode));
  }
  for (int type = 0; type < std::ssize(kElementTypes); ++type) {
    out.enumerator("Type" + camel_case(kElementTypes[type].name), kTypeBits, type);
  }
  out.enumerator("RoundingDouble", choice, code(Rounding::Double));
  out.enumerator("RoundingEven", choice, code(Rounding::Even));
  out.enumerator("ReductionWeighted", choice, code(Reduction::Weighted));
  out.enumerator("ReductionSum", choice, code(Reduction::Sum));
  out.enumerator("ReductionMaximum", choice, code(Reduction::Maximum));
  out.enumerator("LookupNone", choice, code(Lookup::None));
  out.enumerator("LookupResidual", choice, code(Lookup::Residual));
  out.enumerator("SourceMemory", choice, code(Source::Memory));
  out.enumerator("SourceWork", choice, code(Source::Work));
  out.enumerator("SourceImmediate", choice, code(Source::Immediate));
  out.enumerator("SourceCounter", choice, code(Source::Counter));
  out.enumerator("TermAffine", choice, code(RowTerm::Affine));
  out.enumerator("TermProduct", choice, code(RowTerm::Product));
  out.enumerator("TermEntry", choice, code(RowTerm::Entry));
  out.enumerator("ResultSum", choice, code(RowResult::Sum));
  out.enumerator("ResultMaximum", choice, code(RowResult::Maximum));
  out.enumerator("ResultByColumn", choice, code(RowResult::ByColumn));
  out.enumerator("ResultByRow", choice, code(RowResult::ByRow));
  for (int i = 0; i < std::ssize(kMapOperations); ++i) {
    out.enumerator(fmt::format("Map{}", kMapOperations[i].name), kSelectorBits, i);
  }
  out.enumerator("AdditionFunction", kSelectorBits, kAdditionFunction);
  out.enumerator("MultiplicationFunction", kSelectorBits, kMultiplicationFunction);
  out.enumerator("FirstLayerFunction", kSelectorBits, kFirstLayerFunction);
}

void add_units(PackageText& out, const Hardware& hardware) {
  out.section("Units, and the engines of DOT and WINDOW");
  out.constant("UnitCount", kUnitCount);
  for (int u = 0; u < kUnitCount; ++u) out.constant("Unit" + camel_case(kUnitNames[u]), u);
  out.table("has_unit", "unit", kUnitCount, [&](int u) { return hardware.has(Unit(u)); });
  const auto engines = [&](std::string_view name, auto member) {
    out.table(name, "unit", kUnitCount, [&](int u) { return hardware.engine(Unit(u)).*member; });
  };
  out.table("engine_is_float", "unit", kUnitCount,
            [&](int u) { return is_float(hardware.engine(Unit(u)).format.input); });
  engines("engine_threads", &Engine::threads);
  engines("engine_taps", &Engine::taps);
  engines("engine_per_lane", &Engine::per_lane);
  engines("engine_wide", &Engine::wide);
  engines("engine_accumulators", &Engine::accumulators);
  engines("engine_requantisers", &Engine::requantisers);
  engines("engine_parameter_bytes", &Engine::parameter_bytes);
  engines("engine_chain_length", &Engine::chain_length);
  engines("engine_packed_rows", &Engine::packed_rows);
  engines("engine_narrow", &Engine::narrow);
  engines("engine_has_table", &Engine::has_table);
  out.constant("UsedRecordBits", kUsedRecordBits);
  out.constant("LargestNarrowShift", kLargestNarrowShift);
  out.constant("TableEntries", kTableEntries);
  out.constant("ByteTableEntries", kByteTableEntries);
  out.constant("TableFractionBits", kTableFractionBits);

  out.section("Vector and custom lanes");
  const Config& config = hardware.config;
  out.enumerator("VectorSums", 1, config.vector.sums);
  out.constant("AluLanes", hardware.alu_lanes);
  const auto block = [&](std::string_view name, AluBlock which) {
    out.enumerator(name, 1, missing_key(hardware, which).empty());
  };
  block("AluHasBasic", AluBlock::Basic);
  block("AluHasFloat", AluBlock::Float);
  block("AluHasExponential", AluBlock::Exponential);
  block("AluHasLogarithm", AluBlock::Logarithm);
  block("AluHasNormaliser", AluBlock::Normaliser);
  block("AluHasMatcher", AluBlock::Matcher);
  block("AluHasTables", AluBlock::Tables);
  out.constant("CustomLanes", hardware.custom_lanes);
  out.enumerator("CustomIsFloat", 1, is_float(config.custom.data_type));
  out.enumerator("CustomAddition", 1, config.custom.addition);
  out.enumerator("CustomMultiplication", 1, config.custom.multiplication);
  out.constant("AdditionHeadroomBits", kAdditionHeadroomBits);
}

void add_scratchpads(PackageText& out, const Hardware& hardware) {
  out.section("Scratchpads; one that is absent has no bytes");
  out.constant("MemoryCount", kMemoryCount);
  out.constant("RoleCount", kRoleCount);
  for (int r = 0; r < kRoleCount; ++r) out.constant("Role" + camel_case(kRoleNames[r]), r);
  out.text +=
      "  function automatic int memory_of(input int unit, input int role);\n"
      "    memory_of = (unit - UnitConv) * RoleCount + role;\n"
      "  endfunction\n";
  const auto pads = [&](std::string_view name, auto member) {
    out.table(name, "memory", kMemoryCount,
              [&](int m) { return hardware.scratchpad(Memory(m)).*member; });
  };
  pads("scratchpad_bytes", &Scratchpad::bytes);
  pads("scratchpad_granule", &Scratchpad::granule);
  pads("scratchpad_banks", &Scratchpad::banks);
  pads("scratchpad_word_bytes", &Scratchpad::word_bytes);
  pads("scratchpad_read_alignment", &Scratchpad::read_alignment);
  out.constant("Buffer", index(kBuffer));
  out.enumerator("WideMemories", 1, hardware.config.wide_memories);
}

void add_rows(PackageText& out, const Hardware& hardware) {
  out.section("ROW");
  out.constant("RowLanes", hardware.row_lanes);
  out.constant("RowFactorBits", kRowFactorBits);
  out.constant("RowTableWords", kRowTableWords);
  out.constant("RowShiftPosition", kRowShiftPosition);
  out.constant("RowTermCycles", kRowTermCycles);
  out.constant("LentLanes", std::max(1, hardware.row_lanes));
  out.text +=
      R"(  // ROW's operands for the multipliers and requantisers that WINDOW's engine lends it.
  typedef struct packed {
    logic lent;  // steady, as are all from by_row on
    logic [LentLanes*9-1:0] inputs;
    logic [LentLanes*RowFactorBits-1:0] factors;
    logic reads_records;
    logic [AddressBits-1:0] records_address;
    logic [LentLanes*32-1:0] terms;  // when their records come
    logic [37:0] scale;  // with the terms: a shift above a multiplier
    logic by_row;  // that scale, and no bias, instead of the records
    logic [1:0] rounding;
    logic [ZeroPointBits-1:0] zero;
    logic [ZeroPointBits-1:0] lowest;
    logic [ZeroPointBits-1:0] highest;
  } loan_t;
)";
}

/// These change no byte and no cycle.
void add_primitives(PackageText& out, const Hardware& hardware) {
  out.section("What the board's chip offers");
  const Board board = hardware.config.board.empty() ? Board() : load_board(hardware.config.board);
  const auto in_ultra_ram = ultra_rams(hardware, board.resources.uram);
  out.table("scratchpad_in_ultra_ram", "memory", kMemoryCount,
            [&](int m) { return in_ultra_ram[m] > 0; });
  out.text += "`ifdef SYNTHESIS\n";
  out.enumerator("InstantiatesDsp48e2", 1,
                 !board.family.empty() && family_named(board.family).has_dsp48e2);
  out.text += "`else\n";
  out.enumerator("InstantiatesDsp48e2", 1, 0);
  out.text += "`endif\n";
}

/// A field's width in its struct, where a code is as wide as the enumerators that it meets.
int member_bits(const Encoding& encoding, FieldKind kind) {
  const bool selects =
      kind == FieldKind::Memory || kind == FieldKind::Operation || kind == FieldKind::Function;
  return selects ? kSelectorBits : kind == FieldKind::Type ? kTypeBits : encoding.field_bits(kind);
}

/// The struct of an opcode's operands, and the function that fills it from their encoded bits.
void add_struct(PackageText& out, const Encoding& encoding, Opcode opcode, std::string_view name) {
  std::string members, parts;
  int total = 0, position = 0;
  const int* next_width = encoding.field_bits(opcode).data();
  for_each_field(info(opcode).blank, [&](const FieldInfo& field, auto) {
    const bool keyword = field.name == "input" || field.name == "output" ||
                         field.name == "function" || field.name == "table" ||
                         field.name == "packed";
    const int bits = member_bits(encoding, field.kind), encoded = *next_width++;
    members.insert(0, fmt::format("    logic [{}:0] {}{};  // {}\n", bits - 1, field.name,
                                  keyword ? "_" : "", field.meaning));
    if (encoded > 0) parts.insert(0, fmt::format(", encoded[{}+:{}]", position, encoded));
    if (encoded < bits) parts.insert(0, fmt::format(", {}'d0", bits - encoded));
    total += bits;
    position += encoded;
  });
  out.constant(camel_case(name) + "Bits", total);
  out.text += fmt::format(
      "  typedef struct packed {{\n{0}  }} {1}_t;\n"
      "  function automatic [{2}:0] unpack_{1}(input [OperandBits-1:0] encoded);\n"
      "    unpack_{1} = {{{3}}};\n"
      "  endfunction\n",
      members, name, total - 1, parts.substr(2));
}

void add_instructions(PackageText& out, const Hardware& hardware, const Encoding& encoding) {
  out.section("Instructions");
  out.table("opcode_beats", "opcode", kOpcodes.size() + 1,
            [&](int opcode) { return opcode == 0 ? 0 : encoding.beats(Opcode(opcode)); });
  out.table("unit_opcodes", "unit", kUnitCount, [&](int unit) {
    int mask = 0;
    for (const OpcodeInfo& entry : kOpcodes) {
      if (encoding.runs(Unit(unit), entry.opcode)) mask |= 1 << code(entry.opcode);
    }
    return mask;
  });
  out.constant("HasLink", encoding.runs(Unit::Store, Opcode::Move) ? 1 : 0);
  const auto longest = [&](int unit) {
    int beats = 0;
    for (const OpcodeInfo& entry : kOpcodes) {
      if ((entry.units >> unit & 1) != 0 && entry.feature(hardware))
        beats = std::max(beats, encoding.beats(entry.opcode));
    }
    return beats;
  };
  out.table("unit_beats", "unit", kUnitCount, longest);
  int longest_of_all = 0;
  for (int unit = 0; unit < kUnitCount; ++unit) {
    longest_of_all = std::max(longest_of_all, longest(unit));
  }
  out.constant("LongestBeats", longest_of_all);
  int operand_bits = 0;
  for (const OpcodeInfo& entry : kOpcodes) {
    const std::vector<int>& fields = encoding.field_bits(entry.opcode);
    operand_bits = std::max(operand_bits, std::reduce(fields.begin(), fields.end()));
  }
  out.constant("OperandBits", operand_bits);
  add_struct(out, encoding, Opcode::Load, "transfer");
  add_struct(out, encoding, Opcode::Dot, "dot");
  add_struct(out, encoding, Opcode::Map, "map");
  add_struct(out, encoding, Opcode::Custom, "custom");
  add_struct(out, encoding, Opcode::Index, "index");
  add_struct(out, encoding, Opcode::Row, "row");
}

void add_control(PackageText& out, const Hardware& hardware) {
  out.section("Registers");
  out.constant("RegisterAddressBits", kRegisterAddressBits);
#define TAKT_ADD_REGISTER(name, offset) \
  out.enumerator("Register" #name, kRegisterAddressBits, offset);
  TAKT_REGISTERS(TAKT_ADD_REGISTER)
#undef TAKT_ADD_REGISTER
  out.constant("ErrorUnitShift", kErrorUnitShift);
  // A processor that addresses little memory runs short programs, and has no room to spare.
  const bool small = hardware.config.bus.address_bits <= kSmallAddressBits;
  out.constant("Marks", small ? 0 : kProfilerMarks);
  out.constant("CycleBits", small ? 32 : 48);
  out.constant("MarkUnitShift", kMarkUnitShift);
  const int error_bits = bits_for(kErrorCodes.size() - 1);
  out.constant("ErrorBits", error_bits);
  for (int i = 0; i < std::ssize(kErrorCodes); ++i) {
    out.enumerator(fmt::format("Error{}", kErrorCodes[i].name), error_bits, i);
  }

  out.section("Transfers");
  std::int64_t fillable = 0, movable = 0, readable = 0;
  for (int m = 0; m < kMemoryCount; ++m) {
    const std::int64_t present =
        hardware.scratchpad(Memory(m)).bytes > 0 ? std::int64_t{1} << m : 0;
    if (load_fills(Memory(m))) fillable |= present;
    if (move_fills(Memory(m))) movable |= present;
    if (store_unit_reads(Memory(m))) readable |= present;
  }
  out.enumerator("FillableMemories", 1 << kSelectorBits, fillable);
  out.enumerator("MoveTargets", 1 << kSelectorBits, movable);
  out.enumerator("ReadableMemories", 1 << kSelectorBits, readable);
  out.constant("CodeBits", std::min<std::int64_t>(hardware.config.bus.address_bits, 32));
  out.constant("LengthBits", std::max(1, bits_for(hardware.burst_words - 1)));
  out.constant("ByteBits", std::max(1, bits_for(hardware.bus_bytes - 1)));
  out.text += R"(  typedef struct packed {
    logic [DramAddressBits-1:0] address;
    logic [LengthBits-1:0] length;  // beats, less one
  } burst_t;
  localparam int DescriptorBits = SelectorBits + AddressBits + LengthBits + 2 * ByteBits + 1;
  // The scratchpad's side of a burst.
  typedef struct packed {
    logic [SelectorBits-1:0] memory;
    logic [AddressBits-1:0] address;  // of the first beat's byte 0
    logic [LengthBits-1:0] length;
    logic [ByteBits-1:0] first_byte;  // of the first beat
    logic [ByteBits-1:0] last_byte;  // of the last beat
    logic ends_instruction;
  } descriptor_t;
  // A beat on its way into a scratchpad.
  typedef struct packed {
    logic [MemoryCount-1:0] write;
    logic [AddressBits-1:0] address;
    logic [BusBytes-1:0] strobe;
    logic [BusBits-1:0] data;
  } fill_t;
)";
}

std::string package_body(const Hardware& hardware) {
  const Encoding encoding(hardware);
  PackageText out;
  add_widths(out, hardware, encoding);
  add_enumerators(out, encoding);
  add_units(out, hardware);
  add_scratchpads(out, hardware);
  add_rows(out, hardware);
  add_primitives(out, hardware);
  add_instructions(out, hardware, encoding);
  add_control(out, hardware);
  return out.text;
}

}  // namespace

std::string rtl_package(const Hardware& hardware) {
  return fmt::format(
      "// Generated by Takt from a processor config and the instruction table.\n"
      "/* verilator lint_off UNUSEDPARAM */\n"
      "/* verilator lint_off UNUSEDSIGNAL */\n"
      "package takt_pkg;\n"
      "  localparam logic [31:0] Fingerprint = 32'h{:08x};\n{}"
      "endpackage\n"
      "/* verilator lint_on UNUSEDSIGNAL */\n"
      "/* verilator lint_on UNUSEDPARAM */\n",
      hardware_fingerprint(hardware), package_body(hardware));
}

Bytes operand_bits(const Hardware& hardware, const Instruction& instruction) {
  const Encoding encoding(hardware);
  BitString bits;
  for_each_field(instruction.operands, [&](const FieldInfo& field, std::int64_t value) {
    bits.put(value, member_bits(encoding, field.kind));
  });
  return {bits.data(), bits.data() + BitString::kMostBits / 8};
}

}  // namespace takt
