// Weights of 4 bits as `takt quantize` stores them. Along one axis, each group has a spacing and a
// zero point, and a weight is the int8 (code - zero point) * spacing, under its channel's scale.
#pragma once

#include <cstdint>
#include <optional>

#include "compiler/graph/graph.h"

namespace takt {

/// The 16 values that a group can take.
struct GroupLevels {
  static constexpr int kLargestCode = 15, kLargestSpacing = 15;
  int spacing = 1, zero = 0;

  constexpr int value(int code) const { return (code - zero) * spacing; }
  constexpr bool are_int8() const {
    return spacing >= 1 && spacing <= kLargestSpacing && value(0) >= INT8_MIN &&
           value(kLargestCode) <= INT8_MAX;
  }
};

/// `codes` and `zeros` are of 4 bits, both signed or both not. `spacings` and `zeros` have one
/// index along the groups' axis for each group.
struct GroupedWeights {
  Array codes, spacings, zeros;
};

/// If integer weights [..., in, out] can be packed in 4 bits: the length of their groups along
/// `in`, or FourBitGroups::kWholeTensor.
std::optional<std::int64_t> four_bit_group(const Tensor& weights);

/// Whether every group's levels are int8. It reads no codes.
bool levels_are_int8(const Array& spacings, const Array& zeros);

Array int8_of_groups(const Array& codes, const Array& spacings, const Array& zeros,
                     FourBitGroups groups);
/// The reverse, for weights that were made so. Its codes are uint4.
GroupedWeights groups_of_int8(const Array& weights, FourBitGroups groups);

}  // namespace takt
