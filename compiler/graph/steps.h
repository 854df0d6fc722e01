// The steps of a recurrent layer or a loop are written out, but do the same work. Nodes that play
// one part in different steps share their scales, their constants and, in a loop, their code.
#pragma once

#include <cstdint>
#include <vector>

#include "compiler/graph/graph.h"

namespace takt {

/// For each node, the first that plays its part in any step; for a node of no step, itself.
std::vector<std::uint32_t> first_in_role(const Graph& graph);

/// The same, among nodes that also have the same formats and constants.
std::vector<std::uint32_t> first_alike_in_steps(const Graph& graph);

}  // namespace takt
