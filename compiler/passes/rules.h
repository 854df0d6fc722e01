// Rules for the Rewriter. None reads a weight, and none removes an output of the graph.
#pragma once

#include "compiler/passes/rewriter.h"

namespace takt::rule {

// identities.cpp
bool drop_identity(Rewriter& graph, Node& node);
/// Joins two reshapes, transposes or reinterpretations, or two conversions of which one loses
/// nothing.
bool merge_chain(Rewriter& graph, Node& node);
/// Joins the reshapes around a transposition of matrices, as PyTorch writes that of attention's
/// keys.
bool reshape_before_transpose(Rewriter& graph, Node& node);
/// Writes a Gather of evenly spaced positions as a Slice, which needs no copy.
bool gather_as_slice(Rewriter& graph, Node& node);

// normalisations.cpp and activations.cpp. Each makes one operation of the float layers that spell
// it out. A model that rounds between those layers keeps them.
bool recognise_normalisation(Rewriter& graph, Node& node);
/// GELU and SiLU.
bool recognise_gate(Rewriter& graph, Node& node);
bool recognise_softmax(Rewriter& graph, Node& node);

// product_factors.cpp
/// Makes numbers that multiply a product of computed floats, or its operands, the product's factor.
bool gather_factors(Rewriter& graph, Node& node);

// regrouping.cpp
/// Joins the small factors of a large tensor, as in ConvNeXt's global response normalisation.
bool regroup(Rewriter& graph, Node& node);

// hoisting.cpp
/// Moves x + c, x * c and clipping ahead of reshapes and transposes, to a layer that takes them in.
bool hoist_affine(Rewriter& graph, Node& node);

// affine.cpp
/// The operation, if `node` is a float x + c or x * c whose result has the shape of x.
op::Binary* affine_step(Rewriter& graph, Node* node);
/// Writes x - c, x / c, c + x and c * x as x + c or x * c.
bool normalise_affine(Rewriter& graph, Node& node);
/// Writes a / sqrt(b), and a division by a smaller tensor, as a product with a function of one
/// element, which in int8 is a table.
bool multiply_by_inverse(Rewriter& graph, Node& node);
/// Folds x + c and x * c into the weighted layer, normalisation or like step that computes x.
bool fold_affine(Rewriter& graph, Node& node);
/// Drops x * 1 and x + 0.
bool drop_neutral_step(Rewriter& graph, Node& node);

// tables.cpp
/// Makes one Lookup of float layers that lie between an 8-bit tensor and a quantisation.
bool tabulate(Rewriter& graph, Node& node);

// fusion.cpp
bool fuse_clip(Rewriter& graph, Node& node);
/// Turns a Pad of zeros into the padding of the convolution or pool that reads it.
bool fold_padding(Rewriter& graph, Node& node);

}  // namespace takt::rule

namespace takt {

/// Folds and fuses what it can. `extra` is tried with those rules that round differently.
void simplify(Graph& graph, const Rewriter::Rule& extra = {});

/// Multiplies by a product's factor in a layer of its own, unless a requantiser will.
void spell_out_factors(Graph& graph);

/// Makes a product of each part of one that is cut into columns before they get their biases.
void split_products(Graph& graph);

/// Makes a Lookup of each conversion from int8 to int8 inside the graph, which a drain can then do.
void tabulate_requantisations(Graph& graph);

/// Makes a Lookup of each cast of int8 to bools, and each comparison of it with a number.
void tabulate_tests(Graph& graph);

/// Puts int8 functions and additions right behind the weighted layer whose drain can do them.
void gather_at_drains(Graph& graph);

/// For each tensor, whether its last bit can decide a floor, a cast to integers or a comparison.
/// Sums of products hide it, as the order of their terms is free.
std::vector<bool> decides_steps(const Graph& graph);

int output_channel_axis(const Operation& weighted, const Shape& output);

/// The clamp that does `first`, then `second`.
op::Clamp chained(op::Clamp first, op::Clamp second);

}  // namespace takt
