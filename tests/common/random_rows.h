// Random legal ROW instructions.
#pragma once

#include <random>

#include "isa/instructions/instruction.h"
#include "support/array.h"

namespace takt::test {

struct RowCase {
  RowPass pass;
  Bytes records;  // for vector.parameters, at pass.parameters
};

/// It looks its table up only if it loads one, or if `has_table` says that an earlier one did.
RowCase random_row_case(const Hardware& hardware, bool has_table, std::mt19937& random);

}  // namespace takt::test
