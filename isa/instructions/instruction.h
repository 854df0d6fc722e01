// The instruction table. The encoder, decoder, disassembler, RTL package and ISA page derive from
// it. A new field's zero must mean what the instruction did without it, as older programs get zero.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <variant>

#include "isa/config/hardware.h"
#include "isa/instructions/features.h"

namespace takt {

/// Raised whenever the same instructions would give other bytes or cycles on some processor, or a
/// processor's encoding changes. A program file and a processor's fingerprint both carry it.
inline constexpr int kIsaRevision = 3;

/// The most that a program may run. Without loops it stores them all, which sets a lower limit.
inline constexpr std::int64_t kMostInstructions = 64'000'000, kMostStoredInstructions = 8'000'000;

/// How a field is encoded; `field_bits` gives each kind's width on a given processor.
enum class FieldKind : std::uint8_t {
  Flag,
  Choice,       // one of up to four
  Type,         // an ElementType
  Memory,       // a scratchpad
  Operation,    // a MapOperation
  Function,     // of the custom module
  Count,        // a loop count, at least 1
  Block,        // a count of accumulators
  Address,      // scratchpad bytes, unsigned
  Offset,       // scratchpad bytes, signed
  DramAddress,  // from the program's base address
  DramOffset,   // signed
  ZeroPoint,    // signed
  Word,         // 32 bits: an integer or the bits of a float
};

// A field is F(name, kind, meaning), or F(name, kind, meaning, feature) if only processors with
// that feature have it. On the others it takes no bits, and is zero.

// LOAD, STORE and MOVE copy planes x rows runs of `bytes`. The near side is a scratchpad. The far
// side is DRAM, or for MOVE the scratchpad that it fills.
#define TAKT_TRANSFER_FIELDS(F)                                     \
  F(memory, Memory, "Scratchpad: LOAD's target, or the source")     \
  F(far_memory, Memory, "MOVE's target scratchpad")                 \
  F(bytes, Address, "Length of a run")                              \
  F(rows, Count, "Runs in a plane")                                 \
  F(planes, Count, "Planes")                                        \
  F(address, Address, "First byte in `memory`")                     \
  F(row_stride, Offset, "Between runs in `memory`")                 \
  F(plane_stride, Offset, "Between planes in `memory`")             \
  F(far_address, DramAddress, "First byte in DRAM or `far_memory`") \
  F(far_row_stride, DramOffset, "Between runs on the far side")     \
  F(far_plane_stride, DramOffset, "Between planes on the far side") \
  F(indexed, Flag, "Add the last INDEX's offset to `far_address`; not for MOVE", has_index)

// INDEX reads an int32 from DRAM. Unless it lies from 0 to count - 1, the processor stops.
// Otherwise index * stride is the offset of the indexed LOADs and STOREs that follow.
#define TAKT_INDEX_FIELDS(F)                                   \
  F(far_address, DramAddress, "Of the index; a multiple of 4") \
  F(count, Word, "Entries in the table; below 2^24")           \
  F(stride, DramOffset, "Between entries")                     \
  F(wraps, Flag, "A negative index counts from the table's end")

/// INDEX multiplies a bit a cycle.
inline constexpr int kIndexBits = 24;
inline constexpr int kIndexBytes = 4;

// DOT and WINDOW compute rows x columns pixels of `channels` results. For pixel (r, c), kernel row
// i, run j and element e of that run, let
//   y = y_start + r * y_step + i * kernel_row_step,   x = x_start + c * x_step + j * run_step + e *
//   size.
// The element is padding, and counts as zero (for a maximum, as absent), unless 0 <= y < y_limit
// and 0 <= x < x_limit. DOT reads it at input + y + x for all channels. WINDOW has runs of one
// element, and channel n reads input + y + x + n * size. The k-th element in (i, j, e) order meets
// the weight at weights + k * weight_stride + n * size. A step takes `taps` elements of one run.
//
// Work goes in blocks of block_pixels pixels (in row-major order) by block_groups groups of
// `threads` channels: channel blocks outermost, then pixel blocks, steps, groups, pixels. While a
// block accumulates, the one before it drains: bias, requantise, add output_zero, clamp.
// 16-bit operands halve `threads` and `taps`; docs/engine.md has their arithmetic.
#define TAKT_DOT_FIELDS(F)                                                                      \
  F(reduction, Choice, "A Reduction; DOT only weighs")                                          \
  F(resume, Flag, "Add to the sums that the last instruction held; one block only")             \
  F(hold, Flag, "Keep the sums and write nothing; one block only")                              \
  F(rounding, Choice, "A Rounding")                                                             \
  F(wrap, Flag, "Keep an integer result's low bits instead of clamping it")                     \
  F(input_type, Type, "Of the input")                                                           \
  F(weight_type, Type, "Of the weights")                                                        \
  F(output_type, Type, "int32 writes the bare sum plus bias, unscaled, unclamped")              \
  F(rows, Count, "Output rows")                                                                 \
  F(columns, Count, "Output columns")                                                           \
  F(channels, Count, "Output channels")                                                         \
  F(block_pixels, Block, "Pixels in a block")                                                   \
  F(block_groups, Block, "Channel groups in a block")                                           \
  F(kernel_rows, Count, "Kernel rows")                                                          \
  F(runs, Count, "Runs in a kernel row")                                                        \
  F(run_length, Count, "Consecutive elements in a run")                                         \
  F(input, Address, "Where y and x are zero")                                                   \
  F(y_start, Offset, "Negative under top padding")                                              \
  F(y_step, Address, "Per output row")                                                          \
  F(kernel_row_step, Address, "Per kernel row")                                                 \
  F(y_limit, Address, "Where bottom padding starts")                                            \
  F(x_start, Offset, "Negative under left padding")                                             \
  F(x_step, Address, "Per output column")                                                       \
  F(run_step, Address, "Per run")                                                               \
  F(x_limit, Address, "Where right padding starts")                                             \
  F(weights, Address, "First weight")                                                           \
  F(weight_stride, Address, "Between the weights of consecutive elements")                      \
  F(packed, Flag, "The weights have 4 bits, in rows `weight_stride` apart", has_packed_weights) \
  F(parameters, Address, "First channel's record; a maximum uses none")                         \
  F(output, Address, "First result; a pixel's channels are consecutive")                        \
  F(output_row_stride, Address, "Between output rows")                                          \
  F(output_column_stride, Address, "Between output columns")                                    \
  F(input_zero, ZeroPoint,                                                                      \
    "Subtracted from integer inputs, but not for a maximum; what a cascade pads with")          \
  F(weight_zero, ZeroPoint, "Subtracted from integer weights")                                  \
  F(output_zero, ZeroPoint, "Added after requantising; a maximum is only clamped")              \
  F(lowest, Word, "Lower clamp")                                                                \
  F(highest, Word, "Upper clamp")                                                               \
  F(lookup, Choice, "A Lookup: what follows the clamp", has_drain_table)                        \
  F(load_table, Flag, "First replace the drain's table", has_drain_table)                       \
  F(table, Address, "The new table's first entry, among the parameters", has_drain_table)       \
  F(residual, Address, "First residual; they lie as the results do", has_residuals)             \
  F(sum_zero, ZeroPoint, "Added to the rounded sum of result and residual", has_residuals)      \
  F(sum_lowest, ZeroPoint, "Lower clamp of that sum", has_residuals)                            \
  F(sum_highest, ZeroPoint, "Upper clamp of that sum", has_residuals)

// MAP computes y = operation(a, b) in 32-bit lanes over planes x rows x columns. Integers are
// extended on reading and saturated on writing; int32 and fp32 pass as bits. Columns are
// consecutive elements, unless an operand repeats its row's first. GATHER computes, one element a
// cycle, y = the element at a's address for that row + b * its size.
// A step may not read what an earlier step of the same instruction wrote.
#define TAKT_MAP_FIELDS(F)                                         \
  F(operation, Operation, "A MapOperation; GATHER ignores it")     \
  F(columns, Count, "Elements in a row")                           \
  F(rows, Count, "Rows in a plane")                                \
  F(planes, Count, "Planes")                                       \
  F(immediate, Word, "The value of an Immediate source")           \
  F(a_source, Choice, "A Source; its memory is vector.input")      \
  F(a_type, Type, "In vector.work, only 32-bit types")             \
  F(a_repeats, Flag, "Every column reads the row's first element") \
  F(a, Address, "First element")                                   \
  F(a_row_stride, Offset, "Between rows")                          \
  F(a_plane_stride, Offset, "Between planes")                      \
  F(b_source, Choice, "A Source; its memory is vector.weights")    \
  F(b_type, Type, "As for a")                                      \
  F(b_repeats, Flag, "As for a")                                   \
  F(b, Address, "First element")                                   \
  F(b_row_stride, Offset, "Between rows")                          \
  F(b_plane_stride, Offset, "Between planes")                      \
  F(y_to_work, Flag, "Write vector.work instead of vector.output") \
  F(y_type, Type, "As for a")                                      \
  F(y, Address, "First result")                                    \
  F(y_row_stride, Offset, "Between rows")                          \
  F(y_plane_stride, Offset, "Between planes")

// ROW makes a 32-bit term of each byte x in rows x columns, on as many lanes as WINDOW has
// requantisers. It folds each row's terms into a word of vector.work, or requantises each term to a
// byte of vector.output. Below, x and w have lost their zero points, and keep nine bits.
#define TAKT_ROW_FIELDS(F)                                                                     \
  F(term, Choice, "A RowTerm")                                                                 \
  F(result, Choice, "A RowResult")                                                             \
  F(rounding, Choice, "A Rounding")                                                            \
  F(columns, Count, "Elements in a row")                                                       \
  F(rows, Count, "Rows")                                                                       \
  F(x_type, Type, "int8 or uint8")                                                             \
  F(x, Address, "First element, in vector.input")                                              \
  F(x_row_stride, Offset, "Between rows")                                                      \
  F(x_zero, ZeroPoint, "Subtracted from x")                                                    \
  F(w_type, Type, "As for x")                                                                  \
  F(w_repeats, Flag, "Every column reads the row's first element")                             \
  F(w, Address, "First element, in vector.weights")                                            \
  F(w_row_stride, Offset, "Between rows")                                                      \
  F(w_zero, ZeroPoint, "Subtracted from w")                                                    \
  F(per_row, Flag, "a and b are the addresses of consecutive words of vector.work, one a row") \
  F(a, Word, "A factor or a multiplier")                                                       \
  F(b, Word, "An offset, or a table's origin in bits 0 to 7 and a shift above them")           \
  F(load_table, Flag, "First replace ROW's table")                                             \
  F(table, Address, "The new table's first word, in vector.input")                             \
  F(parameters, Address, "First column's record")                                              \
  F(y, Address, "First result")                                                                \
  F(y_row_stride, Offset, "Between rows")                                                      \
  F(y_zero, ZeroPoint, "Added after requantising")                                             \
  F(lowest, ZeroPoint, "Lower clamp")                                                          \
  F(highest, ZeroPoint, "Upper clamp")

// CUSTOM streams consecutive elements through one of the custom module's functions.
#define TAKT_CUSTOM_FIELDS(F)                                             \
  F(function, Function, "Addition, multiplication, then `custom.layers`") \
  F(elements, Address, "How many")                                        \
  F(x0, Address, "First operand, in custom.input")                        \
  F(x1, Address, "Second operand, in custom.weights")                     \
  F(y, Address, "Result, in custom.output")                               \
  F(property0, Word, "Held steady on the lanes' property inputs")         \
  F(property1, Word, "As above")                                          \
  F(property2, Word, "As above")                                          \
  F(property3, Word, "As above")                                          \
  F(property4, Word, "As above")                                          \
  F(property5, Word, "As above")

#define TAKT_NO_FIELDS(F)

struct FieldInfo {
  std::string_view name;
  FieldKind kind;
  std::string_view meaning;
  Feature feature = always;
};

template <FieldKind kKind>
using FieldValue =
    std::conditional_t<kKind == FieldKind::DramAddress || kKind == FieldKind::DramOffset,
                       std::int64_t, std::int32_t>;

#define TAKT_DECLARE_FIELD(name, kind, ...) FieldValue<FieldKind::kind> name = 0;
#define TAKT_VISIT_FIELD(name, kind, ...) \
  visit(FieldInfo{#name, FieldKind::kind, __VA_ARGS__}, self.name);
/// `for_each_field(operands, visit)` calls visit(FieldInfo, value) in encoding order.
#define TAKT_OPERANDS(Name, FIELDS)                                        \
  struct Name {                                                            \
    FIELDS(TAKT_DECLARE_FIELD)                                             \
    template <typename Self, typename Visit>                               \
    static constexpr void for_each_field([[maybe_unused]] Self& self,      \
                                         [[maybe_unused]] Visit&& visit) { \
      FIELDS(TAKT_VISIT_FIELD)                                             \
    }                                                                      \
    bool operator==(const Name&) const = default;                          \
  }

TAKT_OPERANDS(Nothing, TAKT_NO_FIELDS);
TAKT_OPERANDS(Transfer, TAKT_TRANSFER_FIELDS);
TAKT_OPERANDS(Dot, TAKT_DOT_FIELDS);
TAKT_OPERANDS(Map, TAKT_MAP_FIELDS);
TAKT_OPERANDS(Custom, TAKT_CUSTOM_FIELDS);
TAKT_OPERANDS(Index, TAKT_INDEX_FIELDS);
TAKT_OPERANDS(RowPass, TAKT_ROW_FIELDS);
using Operands = std::variant<Nothing, Transfer, Dot, Map, Custom, Index, RowPass>;

/// Calls visit(FieldInfo, value) for each field of whichever operands these are.
template <typename Variant, typename Visit>
constexpr void for_each_field(Variant& operands, const Visit& visit) {
  std::visit([&](auto& fields) { fields.for_each_field(fields, visit); }, operands);
}

/// Zero is no opcode, so that a run into blank memory stops.
enum class Opcode : std::uint8_t {
  Nop = 1,
  Load,
  Store,
  Move,
  Dot,
  Window,
  Map,
  Gather,
  Custom,
  Index,
  Row
};

struct OpcodeInfo {
  Opcode opcode;
  std::string_view name;
  Operands blank;
  unsigned units;  // a bit for each Unit that runs it
  std::string_view meaning;
  Feature feature = always;
};

constexpr unsigned bit(Unit unit) { return 1U << index(unit); }

inline constexpr std::array<OpcodeInfo, 11> kOpcodes{{
    {Opcode::Nop, "NOP", Nothing{}, (1U << kUnitCount) - 1, "Only waits"},
    {Opcode::Load, "LOAD", Transfer{}, bit(Unit::Load), "DRAM to a scratchpad"},
    {Opcode::Store, "STORE", Transfer{}, bit(Unit::Store),
     "An output scratchpad or the buffer to DRAM"},
    {Opcode::Move, "MOVE", Transfer{}, bit(Unit::Store),
     "The same to the buffer, or to a scratchpad that LOAD could fill, though never while one does",
     has_link},
    {Opcode::Dot, "DOT", Dot{}, bit(Unit::Conv) | bit(Unit::Fc) | bit(Unit::Mma),
     "Convolution or matrix product"},
    {Opcode::Window, "WINDOW", Dot{}, bit(Unit::Vector),
     "Per-channel weighted sum, sum or maximum"},
    {Opcode::Map, "MAP", Map{}, bit(Unit::Vector), "Lane arithmetic", has_alu},
    {Opcode::Gather, "GATHER", Map{}, bit(Unit::Vector), "Table look-up", has_tables},
    {Opcode::Custom, "CUSTOM", Custom{}, bit(Unit::Custom), "Element-wise layer"},
    {Opcode::Index, "INDEX", Index{}, bit(Unit::Load), "Takes an offset for transfers from data",
     has_index},
    {Opcode::Row, "ROW", RowPass{}, bit(Unit::Vector),
     "Softmax, normalisation and products of bytes", has_rows},
}};
constexpr const OpcodeInfo& info(Opcode opcode) { return kOpcodes[static_cast<int>(opcode) - 1]; }

enum class Reduction : std::uint8_t { Weighted, Sum, Maximum };
/// What the drain makes of a clamped result q, with the TableEntry t[q] of its byte. Table gives a
/// packed byte. Residual gives t[q].first + t[r].second for the residual r, rounded, plus sum_zero,
/// and clamped. Its ties go to even under Rounding::Even, and otherwise away from zero.
enum class Lookup : std::uint8_t { None, Table, Residual };
/// How many entries `load_table` replaces, in an instruction with this `lookup`.
constexpr int table_entries(std::int32_t lookup) {
  return Lookup(lookup) == Lookup::Residual ? kTableEntries : kByteTableEntries;
}

/// Counter yields, as an int32, the operand's address for that row plus the column (unless it
/// repeats).
enum class Source : std::uint8_t { Memory, Work, Immediate, Counter };

/// Affine is x * a + b, which wraps, with a's low kRowFactorBits. Square is x * x, and Product
/// x * w. Entry is word (b - x) mod 256 of the table: of its second half for a Sum.
enum class RowTerm : std::uint8_t { Affine, Square, Product, Entry };
/// Sum wraps, and Maximum compares the terms' low nine bits. ByColumn requantises with each
/// column's record. ByRow has no bias, the multiplier a, and the shift b >> 8, held to a narrow
/// drain's range.
enum class RowResult : std::uint8_t { Sum, Maximum, ByColumn, ByRow };
/// What the narrowest DSP slices take.
inline constexpr int kRowFactorBits = 25;
inline constexpr int kRowTableWords = 2 * kTableEntries;
inline constexpr int kRowShiftPosition = 8;

/// An enumerator as a field's value.
template <typename Enum>
constexpr std::int32_t code(Enum value) {
  return static_cast<std::int32_t>(value);
}

/// Whether a ROW gives a word for each row, and not a byte for each element.
constexpr bool folds(const RowPass& rows) { return rows.result <= code(RowResult::Maximum); }

/// Holds an instruction back until `unit` has retired `count` instructions; 0 asks nothing.
struct Wait {
  Unit unit = Unit::Load;
  std::int32_t count = 0;
  bool operator==(const Wait&) const = default;
};

struct Instruction {
  Opcode opcode = Opcode::Nop;
  Unit unit = Unit::Load;
  Operands operands;
  std::array<Wait, 2> waits{};
  bool operator==(const Instruction&) const = default;
};

}  // namespace takt
