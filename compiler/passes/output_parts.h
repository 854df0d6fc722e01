// A detector often joins its boxes, in pixels, and its scores, which are at most 1, in one output.
// One 8-bit scale for both would round every score to zero, so each part keeps its own.
#pragma once

#include "compiler/graph/graph.h"

namespace takt {

/// The outputs that nothing reads, and that concatenate probabilities with other values.
std::vector<TensorId> outputs_of_unlike_parts(const Graph& graph);

/// Where a float output concatenates dequantised bytes, the processor joins the bytes, and leaves
/// the host one conversion with a scale for each part.
void join_parts_as_bytes(Graph& graph);

}  // namespace takt
