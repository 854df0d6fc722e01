#include "compiler/backend/engine/epilogue.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/backend/stored_clamp.h"

namespace takt {
namespace {

bool is_scalar_constant(const Tensor& tensor) {
  return tensor.constant && element_count(tensor.shape) == 1;
}

/// Follows nodes from `waiting` on, in the graph's order, and keeps the longest chain after which
/// only its last output is needed. `inner` are the tensors that it must not leave readers of.
Epilogue longest_chain(const Context& context, TensorId source, std::set<int> waiting,
                       std::vector<TensorId> inner) {
  const Graph& graph = context.graph;
  Epilogue best = no_epilogue(source);
  std::vector<int> taken;
  const auto is_known = [&](TensorId id) {
    return id == source || is_scalar_constant(graph[id]) || std::ranges::count(inner, id) > 0;
  };
  const auto is_spent = [&](TensorId id) {
    return !context.is_output(id) &&
           std::ranges::all_of(context.readers(id), [&](int n) { return n <= taken.back(); });
  };
  while (!waiting.empty()) {
    const int next = waiting.extract(waiting.begin()).value();
    const Node& node = graph.nodes[next];
    const TensorId output = node.outputs[0];
    if (!has_byte_function(graph, node) || !std::ranges::all_of(node.inputs, is_known) ||
        graph[output].shape != graph[source].shape) {
      break;
    }
    taken.push_back(next);
    if (std::ranges::all_of(inner, is_spent)) best = {source, taken, output};
    inner.push_back(output);
    waiting.insert(context.readers(output).begin(), context.readers(output).end());
  }
  return best;
}

std::int32_t stored_value(const Tensor& tensor, int byte) {
  return info(tensor.type).lowest < 0 ? static_cast<std::int8_t>(byte) : byte;
}

/// The chain's result for each byte of its source.
std::vector<std::int32_t> chain_values(const Graph& graph, const Epilogue& epilogue,
                                       Rounding rounding) {
  std::map<TensorId, std::vector<std::int32_t>> values;
  for (int byte = 0; byte < kTableEntries; ++byte)
    values[epilogue.source].push_back(stored_value(graph[epilogue.source], byte));
  for (const int n : epilogue.chain) {
    const Node& node = graph.nodes[n];
    for (const TensorId input : node.inputs) {
      if (values.contains(input)) continue;
      values[input].assign(kTableEntries,
                           static_cast<std::int32_t>(graph[input].constant.values().get(0)));
    }
    std::ranges::transform(values[node.inputs.front()], values[node.inputs.back()],
                           std::back_inserter(values[node.outputs[0]]),
                           byte_function(graph, node, rounding));
  }
  return values[epilogue.chain_output];
}

}  // namespace

std::optional<Epilogue::Addition> addition_to(const Context& context, int index, TensorId operand) {
  const Graph& graph = context.graph;
  const Node& node = graph.nodes[index];
  const auto* binary = std::get_if<op::Binary>(&node.operation);
  if (binary == nullptr || !has_byte_function(graph, node) ||
      (binary->kind != op::Binary::Kind::Add && binary->kind != op::Binary::Kind::Subtract)) {
    return std::nullopt;
  }
  const bool is_second = node.inputs[0] != operand;
  const TensorId other = node.inputs[is_second ? 0 : 1];
  if (!(context.computed(other) || graph[other].constant) ||
      graph[node.outputs[0]].shape != graph[operand].shape ||
      element_count(graph[other].shape) == 1)
    return std::nullopt;
  std::optional<AdditionTable> table = fit_addition(graph, node, context.engine_rounding());
  if (!table) return std::nullopt;
  if (is_second) std::swap(table->first, table->second);
  return Epilogue::Addition{index, other, *table};
}

Epilogue epilogue_after(const Context& context, TensorId source, std::span<const Unit> units) {
  const auto all_have = [&](bool Engine::*part) {
    return std::ranges::all_of(units,
                               [&](Unit unit) { return context.hardware.engine(unit).*part; });
  };
  if (!all_have(&Engine::has_table)) return no_epilogue(source);
  const std::vector<int>& readers = context.readers(source);
  Epilogue epilogue = longest_chain(context, source, {readers.begin(), readers.end()}, {source});
  const TensorId last = epilogue.chain_output;
  if (all_have(&Engine::has_residual) && context.readers(last).size() == 1 &&
      !context.is_output(last))
    epilogue.addition = addition_to(context, context.readers(last)[0], last);
  return epilogue;
}

Epilogue epilogue_from(const Context& context, const Node& node) {
  const Graph& graph = context.graph;
  const TensorId source =
      is_scalar_constant(graph[node.inputs[0]]) ? node.inputs.back() : node.inputs[0];
  return longest_chain(context, source, {static_cast<int>(&node - graph.nodes.data())}, {});
}

void set_epilogue(EngineLayer& layer, const Context& context, const Epilogue& epilogue) {
  const Graph& graph = context.graph;
  if (epilogue.chain.empty() && !epilogue.addition) return;
  layer.settings.lookup = code(epilogue.addition ? Lookup::Residual : Lookup::Table);
  if (epilogue.addition) {
    const Node& node = graph.nodes[epilogue.addition->node];
    const Tensor& sum = graph[node.outputs[0]];
    const auto [lowest, highest] = stored_clamp(sum, std::get<op::Binary>(node.operation).clamp);
    layer.settings.sum_zero = sum.zero_point();
    layer.settings.sum_lowest = lowest;
    layer.settings.sum_highest = highest;
    layer.residual_layer = epilogue.addition->node;
  }
  layer.table_name = fmt::format("table {} {}", epilogue.source, epilogue.output(graph));
  layer.table = [&graph, epilogue,
                 rounding = context.engine_rounding()](std::span<TableEntry> table) {
    const std::vector<std::int32_t> values = chain_values(graph, epilogue, rounding);
    for (int byte = 0; byte < kTableEntries; ++byte) {
      if (!epilogue.addition) {
        table[byte % kByteTableEntries].first |= (values[byte] & 0xff)
                                                 << (8 * (byte / kByteTableEntries));
        continue;
      }
      const Tensor& other = graph[epilogue.addition->other];
      const AdditionTable& worths = epilogue.addition->table;
      table[byte] = {worths.first[values[byte] - info(graph[epilogue.chain_output].type).lowest],
                     worths.second[stored_value(other, byte) - info(other.type).lowest]};
    }
  };
}

void finish_epilogue(Context& context, const Epilogue& epilogue, Unit unit) {
  std::vector<int> nodes = epilogue.chain;
  if (epilogue.addition) nodes.push_back(epilogue.addition->node);
  for (const int node : nodes) {
    context.set_computed(context.graph.nodes[node].outputs[0]);
    context.emitter.credit(node, unit);
  }
}

}  // namespace takt
