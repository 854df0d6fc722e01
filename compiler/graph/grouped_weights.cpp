#include "compiler/graph/grouped_weights.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "support/integer.h"

namespace takt {
namespace {

/// Calls visit(group, first, end, stride) with each group's index and the indices of its elements.
template <typename Visit>
void for_each_group(const Shape& shape, FourBitGroups groups, const Visit& visit) {
  const std::int64_t length = shape[groups.axis], inner = dense_strides(shape)[groups.axis];
  std::int64_t group = 0;
  for (std::int64_t outer = 0; outer < element_count(shape); outer += length * inner) {
    for (std::int64_t k = 0; k < length; k += groups.length) {
      const std::int64_t end = std::min(length, k + groups.length);
      for (std::int64_t i = outer; i < outer + inner; ++i)
        visit(group++, i + k * inner, i + end * inner, inner);
    }
  }
}

/// Signed codes count from the lowest here.
int code_at(const Array& nibbles, std::int64_t index) {
  return static_cast<std::int8_t>(nibbles.bytes[index]) -
         static_cast<int>(info(nibbles.type).lowest);
}

GroupLevels levels_that_hold(int lowest, int highest, int divisor) {
  for (GroupLevels levels{GroupLevels::kLargestSpacing}; levels.spacing > 0; --levels.spacing) {
    if (divisor % levels.spacing != 0) continue;
    for (levels.zero = 0; levels.zero <= GroupLevels::kLargestCode; ++levels.zero) {
      if (levels.are_int8() && levels.value(0) <= lowest &&
          levels.value(GroupLevels::kLargestCode) >= highest) {
        return levels;
      }
    }
  }
  throw std::logic_error("a group of weights has more than 4 bits");
}

}  // namespace

std::optional<std::int64_t> four_bit_group(const Tensor& weights) {
  if (!weights.constant || size_of(weights.type) > 1) return std::nullopt;
  const std::optional<FourBitGroups>& groups = weights.constant.four_bits();
  if (!groups || (groups->length != FourBitGroups::kWholeTensor &&
                  groups->axis != std::ssize(weights.shape) - 2)) {
    return std::nullopt;
  }
  return groups->length;
}

bool levels_are_int8(const Array& spacings, const Array& zeros) {
  for (std::int64_t group = 0; group < spacings.size(); ++group) {
    if (!GroupLevels{spacings.bytes[group], code_at(zeros, group)}.are_int8()) return false;
  }
  return true;
}

Array int8_of_groups(const Array& codes, const Array& spacings, const Array& zeros,
                     FourBitGroups groups) {
  Array weights = Array::zeros(ElementType::I8, codes.shape);
  for_each_group(codes.shape, groups, [&](auto group, auto first, auto end, auto stride) {
    const GroupLevels levels{spacings.bytes[group], code_at(zeros, group)};
    for (std::int64_t i = first; i < end; i += stride)
      weights.bytes[i] = static_cast<std::uint8_t>(levels.value(code_at(codes, i)));
  });
  return weights;
}

GroupedWeights groups_of_int8(const Array& weights, FourBitGroups groups) {
  Shape by_group = weights.shape;
  by_group[groups.axis] = ceil_div(by_group[groups.axis], groups.length);
  GroupedWeights result{Array::zeros(ElementType::U4, weights.shape),
                        Array::zeros(ElementType::U8, by_group),
                        Array::zeros(ElementType::U4, by_group)};
  const auto values = weights.as<std::int8_t>();
  for_each_group(weights.shape, groups, [&](auto group, auto first, auto end, auto stride) {
    int lowest = 0, highest = 0, divisor = 0;
    for (std::int64_t i = first; i < end; i += stride) {
      lowest = std::min<int>(lowest, values[i]);
      highest = std::max<int>(highest, values[i]);
      divisor = std::gcd(divisor, values[i]);
    }
    const GroupLevels levels = levels_that_hold(lowest, highest, divisor);
    result.spacings.bytes[group] = static_cast<std::uint8_t>(levels.spacing);
    result.zeros.bytes[group] = static_cast<std::uint8_t>(levels.zero);
    for (std::int64_t i = first; i < end; i += stride)
      result.codes.bytes[i] = static_cast<std::uint8_t>(values[i] / levels.spacing + levels.zero);
  });
  return result;
}

}  // namespace takt
