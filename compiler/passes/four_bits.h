// Which of a float model's weights become 4 bits when it becomes int8.
#pragma once

#include <cstdint>
#include <map>

#include "compiler/passes/weight_rounding.h"

namespace takt {

/// By the identity of the weights that meet those inputs.
using MomentsOfWeights = std::map<std::uint64_t, InputMoments>;

/// Matrix products, and convolutions whose input channels are whole groups, as Usage::weight_bits
/// asks. First and depthwise convolutions thus keep 8 bits.
bool gets_four_bits(const Graph& graph, const Node& node);

/// Gives those layers weights of 4 bits. Asked for 8, it forgets that any came with fewer.
void apply_weight_bits(Graph& graph, bool with_values, const MomentsOfWeights& moments = {});

}  // namespace takt
