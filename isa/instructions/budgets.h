// How far each table of codes may grow. A processor's encoding is only as wide as its own codes.
#pragma once

#include <algorithm>

#include "isa/instructions/custom_function.h"
#include "isa/instructions/instruction.h"
#include "isa/instructions/map_operation.h"
#include "support/integer.h"

namespace takt {

/// Enough for every code there is. The RTL's signals have these widths on every processor.
inline constexpr int kOpcodeBits = bits_for(kOpcodes.size());
inline constexpr int kUnitBits = bits_for(kUnitCount);  // one more code means "the whole program"
inline constexpr int kTypeBits = bits_for(kElementTypes.size() - 1);
/// One code more than there are scratchpads lets INDEX load into none.
inline constexpr int kSelectorBits =
    bits_for(std::max<std::int64_t>({kMemoryCount + 1, std::ssize(kMapOperations),
                                     kFirstLayerFunction + kMostCustomLayers}) -
             1);

/// No field is wider than `bus.address_bits` can be.
inline constexpr int kMostFieldBits = 40;

static_assert(kOpcodeBits <= 5, "the RTL holds a unit's opcodes as a mask of 32 bits");
static_assert(kUnitBits <= 4, "the Retired registers have room for 16 units");
static_assert(kTypeBits <= 8, "a program file holds a type in a byte");
static_assert(kMemoryCount <= 63, "the RTL's masks of scratchpads come from a signed 64-bit word");
static_assert(kSelectorBits <= 8, "Memory and MapOperation are a byte");
static_assert(code(Source::Counter) < 4 && code(Reduction::Maximum) < 4 &&
                  code(Rounding::Even) < 4 && code(RowTerm::Entry) < 4 &&
                  code(RowResult::ByRow) < 4,
              "a Choice has two bits");
static_assert(std::ranges::all_of(kOpcodes,
                                  [](const OpcodeInfo& row) { return &info(row.opcode) == &row; }),
              "kOpcodes is in the order of Opcode");

}  // namespace takt
