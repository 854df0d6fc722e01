// Which layers ROW can take, and its settings for them.
#pragma once

#include <optional>

#include "compiler/backend/vector/layers.h"

namespace takt::alu {

/// `views` as whole rows along `axes`, if the processor has ROW, a row is one element or
/// consecutive bytes in each view, and it fits the scratchpads.
std::optional<Space> as_rows(const Hardware& hardware, std::vector<View> views,
                             const std::vector<int>& axes);

/// A ROW of `term` that ends in a word for each row.
RowPass folding(RowTerm term, RowResult result, std::int32_t x_zero);
/// A ROW of `term` that ends in the bytes of `y`.
RowPass requantising(RowTerm term, RowResult result, const Tensor& y, op::Clamp clamp = {},
                     Rounding rounding = Rounding::Double);

/// Lowers a product of quantised bytes, unless ROW cannot take it.
bool multiply_by_rows(Machine& machine, const Site& site, const op::Binary& product);

}  // namespace takt::alu
