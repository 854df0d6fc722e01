// Finds attention in a graph.
#include <algorithm>
#include <set>
#include <span>

#include "compiler/backend/attention.h"
#include "compiler/backend/lowering.h"
#include "compiler/graph/traits.h"

namespace takt {
namespace {

bool is_plain_product(const Context& context, const Node& node) {
  const auto* product = std::get_if<op::MatMul>(&node.operation);
  return product != nullptr && product->hybrid == op::Hybrid::No &&
         !context.graph[node.inputs[1]].constant && node.inputs[0] != node.inputs[1] &&
         element_count(context.graph[node.outputs[0]].shape) > 0 &&
         !suits_no_engine(context.graph, node, context.hardware);
}

/// Whether each row of the node's output follows from that row of its inputs.
bool keeps_rows(const Graph& graph, const Node& node, const Shape& scores) {
  const Shape& shape = graph[node.outputs[0]].shape;
  if (shape.size() < 2 || element_count(shape) != element_count(scores) ||
      !std::equal(shape.end() - 2, shape.end(), scores.end() - 2)) {
    return false;
  }
  if (const auto* softmax = std::get_if<op::Softmax>(&node.operation))
    return softmax->axis + 1 == std::ssize(shape);
  return is_one_of<op::Binary, op::Unary, op::Lookup, op::Select, op::Convert, op::Reshape>(
      node.operation);
}

/// A tensor from outside can stand for only one of its parts at a time.
bool reads_each_once(const Graph& graph, std::span<const int> nodes,
                     const std::set<TensorId>& inner) {
  std::set<TensorId> read;
  for (const int n : nodes) {
    for (const TensorId input : graph.nodes[n].inputs) {
      if (!inner.contains(input) && element_count(graph[input].shape) > 1 &&
          !read.insert(input).second)
        return false;
    }
  }
  return true;
}

std::optional<Attention> attention_from(const Context& context, int first) {
  const Graph& graph = context.graph;
  const Shape& scores = graph[graph.nodes[first].outputs[0]].shape;
  Attention attention;
  std::set<TensorId> inner;
  std::set<int> waiting{first};
  while (!waiting.empty()) {
    const int n = waiting.extract(waiting.begin()).value();
    const Node& node = graph.nodes[n];
    attention.nodes.push_back(n);
    const TensorId output = node.outputs[0];
    if (n != first && is_plain_product(context, node)) {
      const bool has_softmax = std::ranges::any_of(
          attention.nodes, [&](int m) { return is_one_of<op::Softmax>(graph.nodes[m].operation); });
      const Shape& weighed = graph[node.inputs[0]].shape;
      const Shape& result = graph[output].shape;
      const bool is_whole =
          waiting.empty() && has_softmax && !inner.contains(node.inputs[1]) &&
          std::equal(weighed.begin(), weighed.end() - 1, result.begin(), result.end() - 1) &&
          reads_each_once(graph, std::span(attention.nodes).first(attention.nodes.size() - 1),
                          inner);
      return is_whole ? std::optional(attention) : std::nullopt;
    }
    if ((n != first && !keeps_rows(graph, node, scores)) || context.is_output(output) ||
        context.readers(output).empty())
      return std::nullopt;
    inner.insert(output);
    waiting.insert(context.readers(output).begin(), context.readers(output).end());
  }
  return std::nullopt;
}

}  // namespace

std::vector<Attention> find_attention(const Context& context) {
  std::vector<Attention> found;
  if (context.hardware.config.buffer_memory == 0) return found;
  std::set<int> taken;
  for (int n = 0; n < std::ssize(context.graph.nodes); ++n) {
    if (!is_plain_product(context, context.graph.nodes[n])) continue;
    const std::optional<Attention> attention = attention_from(context, n);
    if (!attention || room_for_blocks(context, *attention) == 0 ||
        std::ranges::any_of(attention->nodes, [&](int m) { return taken.contains(m); }))
      continue;
    taken.insert(attention->nodes.begin(), attention->nodes.end());
    found.push_back(*attention);
  }
  return found;
}

}  // namespace takt
