// The layers that a drain with a table takes over from the layer whose results it drains.
#pragma once

#include <span>

#include "compiler/backend/context.h"
#include "compiler/backend/engine/addition_table.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

struct Epilogue {
  TensorId source;
  /// Nodes whose every input is `source`, a scalar constant or the output of an earlier one.
  std::vector<int> chain;
  TensorId chain_output;

  /// An addition of `chain_output` and a tensor that is already computed.
  struct Addition {
    int node;
    TensorId other;
    AdditionTable table;
  };
  std::optional<Addition> addition;

  TensorId output(const Graph& graph) const {
    return addition ? graph.nodes[addition->node].outputs[0] : chain_output;
  }
};

/// The epilogue that takes over nothing.
inline Epilogue no_epilogue(TensorId source) { return {source, {}, source}; }

/// The most that all of `units` can do after making `source`, which then need never be stored.
Epilogue epilogue_after(const Context& context, TensorId source, std::span<const Unit> units);
/// The longest chain that begins with this node, which reads a stored tensor; it may be empty.
Epilogue epilogue_from(const Context& context, const Node& node);
/// Nothing unless the node adds or subtracts `operand` and another computed tensor, which may
/// broadcast to its shape.
std::optional<Epilogue::Addition> addition_to(const Context& context, int node, TensorId operand);

/// Gives the layer the table and the settings, but not the residual's view.
void set_epilogue(EngineLayer& layer, const Context& context, const Epilogue& epilogue);
/// Once the layer is emitted: the nodes are computed, and belong to its unit.
void finish_epilogue(Context& context, const Epilogue& epilogue, Unit unit);

}  // namespace takt
