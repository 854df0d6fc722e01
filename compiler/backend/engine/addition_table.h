// The table with which a drain adds a residual, and gives the framework's very bytes.
#pragma once

#include <array>
#include <optional>

#include "compiler/backend/byte_function.h"
#include "isa/config/hardware.h"

namespace takt {

/// What a stored value of either operand is worth, from the lowest value of its type up.
struct AdditionTable {
  std::array<std::int32_t, kTableEntries> first, second;
};

/// For an Add or Subtract of bytes. It is checked on all 65,536 pairs. There is none if both
/// operands' scales are about eight times the result's or more.
std::optional<AdditionTable> fit_addition(const Graph& graph, const Node& node, Rounding rounding);

}  // namespace takt
