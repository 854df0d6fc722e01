#include "compiler/passes/four_bits.h"

#include <utility>

#include "compiler/graph/traits.h"

namespace takt {
namespace {

/// Smaller groups than ours would be rounded a second time.
bool came_in_four_bits(const Tensor& weights) {
  const std::optional<FourBitGroups>& groups = weights.constant.four_bits();
  return groups &&
         (groups->length == FourBitGroups::kWholeTensor ||
          (groups->length % kWeightGroup == 0 && groups->axis == std::ssize(weights.shape) - 2));
}

Tensor unmarked(Tensor weights) {
  weights.constant =
      Constant([own = weights.constant] { return own.values(); }, weights.constant.missing());
  return weights;
}

}  // namespace

bool gets_four_bits(const Graph& graph, const Node& node) {
  if (!is_one_of<op::MatMul, op::Convolution>(node.operation)) return false;
  const Tensor &x = graph[node.inputs[0]], &weights = graph[node.inputs[1]];
  if (!weights.constant || x.is_plain_integer() || weights.is_plain_integer()) return false;
  const auto* convolution = std::get_if<op::Convolution>(&node.operation);
  const bool suits = convolution != nullptr
                         ? convolution->groups == 1 && weights.shape[2] % kWeightGroup == 0
                         : weights.shape.size() == 2 && weights.shape[0] >= kWeightGroup;
  const int bits = graph.usage.weight_bits;
  return suits && (bits == 4 || (bits == 0 && came_in_four_bits(weights)));
}

void apply_weight_bits(Graph& graph, bool with_values, const MomentsOfWeights& moments) {
  std::map<std::pair<std::uint64_t, bool>, TensorId> made;  // layers may share their weights
  for (Node& node : graph.nodes) {
    if (!is_weighted(node.operation) || !graph[node.inputs[1]].constant) continue;
    const Tensor weights = graph[node.inputs[1]];
    const bool narrows = gets_four_bits(graph, node);
    if (!narrows && (graph.usage.weight_bits != 8 || !weights.constant.four_bits())) continue;
    const auto [entry, is_new] = made.try_emplace({weights.constant.identity(), narrows},
                                                  static_cast<TensorId>(graph.tensors.size()));
    node.inputs[1] = entry->second;
    if (!is_new) continue;
    const auto own = moments.find(weights.constant.identity());
    graph.tensors.push_back(
        narrows
            ? four_bit_weights(weights, with_values, own != moments.end() ? &own->second : nullptr)
            : unmarked(weights));
  }
}

}  // namespace takt
