// The rules of each kind of operands, for Legality. Each throws InputError, and may assume that
// counts are positive and that types, scratchpads and operations exist.
#pragma once

#include "isa/instructions/instruction.h"

namespace takt {

void check_transfer(const Hardware& hardware, Opcode opcode, const Transfer& transfer,
                    const Index& last_index);
void check_index(const Index& index);
void check_dot(const Hardware& hardware, Unit unit, const Dot& dot);
void check_map(const Hardware& hardware, Opcode opcode, const Map& map);
void check_rows(const Hardware& hardware, const RowPass& rows);
void check_custom(const Hardware& hardware, const Custom& custom);

/// Planes of rows of bytes.
struct Strided {
  std::int64_t address, bytes, rows, row_stride, planes, plane_stride;
};

/// These refuse bytes that the scratchpad lacks.
void check_inside(const Hardware& hardware, Memory memory, std::int64_t first, std::int64_t end);
void check_inside(const Hardware& hardware, Memory memory, const Strided& bytes);

}  // namespace takt
