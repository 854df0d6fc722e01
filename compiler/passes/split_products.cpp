#include <algorithm>
#include <set>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

bool has_float_weights(const Graph& graph, const Node& node) {
  return is_one_of<op::MatMul>(node.operation) && graph[node.inputs[1]].constant &&
         std::ranges::all_of(node.inputs,
                             [&](TensorId id) { return graph[id].type == ElementType::F32; });
}

/// Whether the result is only cut into runs of columns, of which one then gets a bias or a scale.
bool is_cut_before_bias(const Graph& graph, const std::vector<std::vector<int>>& readers,
                        TensorId result) {
  const Shape& whole = graph[result].shape;
  std::int64_t columns = 0;
  bool biased = false;
  for (const int reader : readers[result]) {
    const auto* slice = std::get_if<op::Slice>(&graph.nodes[reader].operation);
    if (slice == nullptr || std::ranges::count(slice->step, 1) < std::ssize(whole) ||
        !std::equal(whole.begin(), whole.end() - 1, slice->shape.begin()))
      return false;
    columns += slice->shape.back();
    const std::vector<int>& next = readers[graph.nodes[reader].outputs[0]];
    if (next.size() != 1) continue;
    const Node& step = graph.nodes[next[0]];
    const auto is_row = [&](TensorId id) {
      const Shape& shape = graph[id].shape;
      return graph[id].constant && element_count(shape) > 1 && element_count(shape) == shape.back();
    };
    biased |=
        (is_binary(&step, op::Binary::Kind::Add) || is_binary(&step, op::Binary::Kind::Multiply)) &&
        std::ranges::any_of(step.inputs, is_row);
  }
  return biased && columns == whole.back() && std::ranges::count(graph.outputs, result) == 0;
}

}  // namespace

void split_products(Graph& graph) {
  const std::vector<std::vector<int>> readers = readers_of(graph);
  std::set<TensorId> cut;
  for (const Node& node : graph.nodes) {
    if (has_float_weights(graph, node) && is_cut_before_bias(graph, readers, node.outputs[0]))
      cut.insert(node.outputs[0]);
  }
  if (cut.empty()) return;
  const auto take_columns = [&](Rewriter& rewriter, Node& node) {
    if (!cut.contains(node.inputs[0])) return false;
    const auto& slice = std::get<op::Slice>(node.operation);
    Node part = *rewriter.producer(node.inputs[0]);
    part.name += "/" + node.name;
    part.outputs = node.outputs;
    for (std::size_t i = 1; i < part.inputs.size(); ++i) {
      const Tensor whole = rewriter[part.inputs[i]];
      op::Slice columns{Shape(whole.shape.size(), 0), Shape(whole.shape.size(), 1), whole.shape};
      columns.start.back() = slice.start.back();
      columns.shape.back() = slice.shape.back();
      part.inputs[i] = rewriter.add(folded_constant(columns, {whole}));
    }
    rewriter.keep(std::move(part));
    return true;
  };
  Rewriter::run(graph, {take_columns});
}

}  // namespace takt
