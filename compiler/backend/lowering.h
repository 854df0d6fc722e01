// The lowerings onto the vector ALU (MAP and GATHER), which the other lowerings also call.
#pragma once

#include "compiler/backend/context.h"

namespace takt {

/// Whether a product or a pool has operands of a type that none of the processor's engines takes,
/// so that it falls to the ALU.
bool suits_no_engine(const Graph& graph, const Node& node, const Hardware& hardware);

/// Why the ALU cannot run a node, naming the config key to switch on; empty if it can.
std::string alu_refusal(const Graph& graph, const Node& node, const Hardware& hardware);
/// Reads `context.view` of the node's inputs and writes that of its outputs.
void lower_on_alu(Context& context, const Node& node);

/// Copies between views of one shape and type, whatever their strides.
void copy_view(Context& context, const View& from, const View& to);
/// The same on the vector unit, where `copy_view` knows no faster way.
void copy_on_vector_unit(Context& context, const View& from, const View& to);

/// Into how many bands to cut a copy, so that it overlaps the layers before and after it.
std::int64_t bands_of_copy(const Hardware& hardware, const View& to);

/// What goes into the box of another view that begins at `start`.
struct Part {
  View from;
  Shape start;
};
/// Copies parts that do not overlap. If they fill `to` in short runs, they are joined on chip.
void join_views(Context& context, const std::vector<Part>& parts, const View& to);

/// The first half of a hybrid layer, for fp32 `x` [rows, ...]: scales[r] = max |x[r]| / 127, of
/// shape [rows], and the int8 `quantised` = round(x / scale), which is 0 in a row of zeros.
void quantise_rows(Context& context, const View& x, const View& quantised, const View& scales);
/// The second half, for int32 `sums` [rows, ..., channels]:
/// y = clamp(float(sums) * (row_scales[r] * weight_scales[c]) + bias[c]).
void rescale_sums(Context& context, const View& sums, const View& row_scales,
                  const View& weight_scales, const std::optional<View>& bias, op::Clamp clamp,
                  const View& y);

}  // namespace takt
