#include "compiler/backend/buffer_allocator.h"

#include <algorithm>

#include "support/integer.h"

namespace takt {

std::vector<bool> tensors_at_edges(const Graph& graph) {
  std::vector<bool> at_edge(graph.tensors.size());
  for (const TensorId output : graph.outputs) at_edge[output] = true;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const Operation& operation = node->operation;
    const bool may_alias = is_view(operation) || std::holds_alternative<op::Convert>(operation) ||
                           std::holds_alternative<op::Softmax>(operation);
    if (may_alias && at_edge[node->outputs[0]]) at_edge[node->inputs[0]] = true;
    if (std::holds_alternative<op::Take>(operation)) at_edge[node->inputs[0]] = true;
  }
  for (const TensorId input : graph.inputs) at_edge[input] = true;
  return at_edge;
}

std::vector<int> last_uses(const Graph& graph, const Layouts& layouts) {
  std::vector<int> last(graph.tensors.size());
  for (int n = static_cast<int>(graph.nodes.size()) - 1; n >= 0; --n) {
    const Node& node = graph.nodes[n];
    const TensorId output = node.outputs[0];
    if (const std::optional<TensorId> home = layouts[output].home)
      last[*home] = std::max(last[*home], last[output]);
    for (const TensorId input : node.inputs)
      last[input] = std::max({last[input], n, is_view(node.operation) ? last[output] : 0});
  }
  return last;
}

std::int64_t BufferAllocator::largest_gap() const {
  std::int64_t largest = 0, begin = 0;
  for (const auto& [first, end] : taken_) {
    largest = std::max(largest, first - begin);
    begin = end;
  }
  return std::max(largest, capacity_ - begin);
}

// A layer's input and output are alive together, so blocks go against either end of the buffer in
// turn. That leaves the one gap between them whole.
std::shared_ptr<DramBlock> BufferAllocator::allocate(std::int64_t bytes) {
  bytes = round_up(std::max<std::int64_t>(bytes, 1), alignment_);
  std::int64_t best = -1, best_distance = INT64_MAX, begin = 0;
  const auto consider_gap = [&](std::int64_t end) {
    if (end - begin < bytes) return;
    const std::int64_t from_top = capacity_ - end;
    if (std::min(begin, from_top) >= best_distance) return;
    best_distance = std::min(begin, from_top);
    best = begin <= from_top ? begin : round_down(end - bytes, alignment_);
  };
  for (const auto& [first, end] : taken_) {
    consider_gap(first);
    begin = end;
  }
  consider_gap(capacity_);
  if (best < 0) return nullptr;
  taken_[best] = best + bytes;
  return {new DramBlock{kBufferBase + best, bytes}, [this](DramBlock* block) {
            taken_.erase(block->address - kBufferBase);
            delete block;
          }};
}

}  // namespace takt
