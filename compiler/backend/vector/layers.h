// For each kind of layer on the ALU: the hardware that it needs, and its lowering.
#pragma once

#include "compiler/backend/vector/tiler.h"

namespace takt::alu {

/// A node with its first input and output.
struct Site {
  Site(const Graph& owner, const Node& layer, const Hardware& target)
      : graph(owner),
        node(layer),
        hardware(target),
        x(owner[layer.inputs[0]]),
        y(owner[layer.outputs[0]]) {}

  const Graph& graph;
  const Node& node;
  const Hardware& hardware;
  const Tensor &x, &y;

  bool has(AluBlock block) const { return missing_key(hardware, block).empty(); }
  Rounding rounding() const {
    return graph.ties_to_even ? Rounding::Even : hardware.config.rounding;
  }
  const Tensor& input(std::size_t index) const { return graph[node.inputs[index]]; }
  bool keeps_format() const { return x.type == y.type && x.quantisation == y.quantisation; }
};

/// The blocks that a lowering uses. `needs` throws InputError for a layer that none would help.
using Needs = std::vector<AluBlock>;

#define TAKT_ALU_LAYER(Kind)                      \
  Needs needs(const Site& site, const op::Kind&); \
  void lower(Machine& machine, const Site& site, const op::Kind&)
TAKT_ALU_LAYER(Binary);
TAKT_ALU_LAYER(Convert);
TAKT_ALU_LAYER(Convolution);
TAKT_ALU_LAYER(DetectionOutput);
TAKT_ALU_LAYER(DetectionPostProcess);
TAKT_ALU_LAYER(Gather);
TAKT_ALU_LAYER(IntegerLstm);
TAKT_ALU_LAYER(Lookup);
TAKT_ALU_LAYER(Lrn);
TAKT_ALU_LAYER(MatMul);
TAKT_ALU_LAYER(NonZero);
TAKT_ALU_LAYER(Normalise);
TAKT_ALU_LAYER(Pad);
TAKT_ALU_LAYER(Pool);
TAKT_ALU_LAYER(PoolIndices);
TAKT_ALU_LAYER(Reduce);
TAKT_ALU_LAYER(Resize);
TAKT_ALU_LAYER(Select);
TAKT_ALU_LAYER(Softmax);
TAKT_ALU_LAYER(Suppression);
TAKT_ALU_LAYER(Take);
TAKT_ALU_LAYER(TopK);
TAKT_ALU_LAYER(Unary);
TAKT_ALU_LAYER(Unpool);
#undef TAKT_ALU_LAYER

/// Looks each stored value of the site's 8-bit input up in a table of entry(stored value).
void map_by_table(Machine& machine, const Site& site,
                  const std::function<double(std::int32_t)>& entry);
/// Refuses a layer that has int64 or uint32 tensors.
void refuse_wide_integers(const Site& site);

}  // namespace takt::alu
