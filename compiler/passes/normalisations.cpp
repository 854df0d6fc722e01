// LayerNorm and RMSNorm, however they are spelt: the result must be (x - mean) or x over a root,
// and the root's argument the variance or the mean square, plus a number.
#include <algorithm>
#include <cmath>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/polynomial.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

constexpr TensorId kMean = -1, kMeanSquare = -2, kRoot = -3;

/// 1 for a square root, -1 for its reciprocal, and otherwise 0.
int root_power(Rewriter& graph, const Node* node) {
  if (is_unary(node, op::Unary::Kind::Sqrt)) return 1;
  if (is_unary(node, op::Unary::Kind::Rsqrt)) return -1;
  if (!is_binary(node, op::Binary::Kind::Power) || *fused_clamp(node->operation) != op::Clamp{})
    return 0;
  const double exponent = single_number(graph[node->inputs[1]]).value_or(0);
  return exponent == 0.5 ? 1 : exponent == -0.5 ? -1 : 0;
}

const op::Reduce* mean_or_sum(Node* node) {
  const auto* reduce = operation_of<op::Reduce>(node);
  const bool sums = reduce != nullptr && (reduce->kind == op::Reduce::Kind::Mean ||
                                          reduce->kind == op::Reduce::Kind::Sum);
  return sums ? reduce : nullptr;
}

Polynomial variance_in_means() { return sum_of(power_of(kMeanSquare), power_of(kMean, 2), -1); }

std::optional<Polynomial> mean_of(const Polynomial& values, TensorId x) {
  Polynomial mean;
  for (const auto& [whole, coefficient] : values) {
    Monomial term = whole;
    if (const auto own = term.extract(x)) {
      if (own.mapped() != 1 && own.mapped() != 2) return {};
      ++term[own.mapped() == 1 ? kMean : kMeanSquare];
    }
    if (!term.empty() && term.rbegin()->first >= 0) return {};
    mean = sum_of(std::move(mean), {{term, coefficient}});
  }
  return mean;
}

/// One guess at what a normalisation is of.
struct Statistics {
  Rewriter& graph;
  const Node& root;
  TensorId x;
  std::vector<int> axes;

  std::optional<Polynomial> operator()(Expansion& expansion, TensorId id) const {
    if (id == x) return power_of(x);
    Node* node = graph.producer(id);
    std::optional<Polynomial> result;
    if (id == root.outputs[0]) {
      result = power_of(kRoot, root_power(graph, &root));
    } else if (const op::Reduce* reduce = mean_or_sum(node)) {
      if (reduce->axes != axes || graph[node->inputs[0]].shape != graph[x].shape ||
          graph[id].type != ElementType::F32)
        return {};
      const std::int64_t count = element_count(graph[x].shape) / element_count(graph[id].shape);
      const bool sums = reduce->kind == op::Reduce::Kind::Sum;
      result = mean_of(sum_of({}, expansion.of(node->inputs[0]), sums ? count : 1), x);
    } else if (rectifies(node)) {
      // A variance that is a difference of means is kept from going negative by rounding.
      result = expansion.of(node->inputs[0]);
      if (ratio_of(*result, variance_in_means()).value_or(0) <= 0) return {};
    }
    if (result) expansion.include(*node);
    return result;
  }

  bool rectifies(Node* node) const {
    if (is_binary(node, op::Binary::Kind::Maximum))
      return single_number(graph[node->inputs[1]]) == 0.0;
    return is_unary(node, op::Unary::Kind::Clip) && kind_name(node->operation) == "ReLU";
  }
};

bool is_one_constant(Rewriter& graph, const Polynomial& value) {
  return value.size() == 1 && std::ranges::all_of(value.begin()->first, [&](const auto& factor) {
           return factor.first >= 0 && graph[factor.first].constant && factor.second == 1;
         });
}

bool replace_by_normalise(const Statistics& guess, const Node& last) {
  Rewriter& graph = guess.graph;
  Expansion expansion(graph, guess);
  Polynomial spread = expansion.of(guess.root.inputs[0]);
  const auto number = spread.extract(Monomial{});
  const double epsilon = number ? number.mapped() : 0;
  const bool centres = spread.size() > 1;
  const double factor =
      ratio_of(spread, centres ? variance_in_means() : power_of(kMeanSquare)).value_or(0);
  if (factor <= 0 || epsilon < 0) return false;

  Polynomial scaled, gain, bias;
  for (const auto& [term, coefficient] : expansion.of(last)) {
    (term.contains(kRoot) ? scaled : bias)[term] = coefficient;
    if (!term.contains(kRoot) || !term.contains(guess.x)) continue;
    Monomial constants = term;
    constants.erase(kRoot);
    constants.erase(guess.x);
    gain[constants] = coefficient;
  }
  const Polynomial values = sum_of(power_of(guess.x), power_of(kMean), centres ? -1 : 0);
  if (!is_one_constant(graph, gain) || !(bias.empty() || is_one_constant(graph, bias)) ||
      !ratio_of(scaled, product_of(gain, product_of(values, power_of(kRoot, -1)))))
    return false;
  expansion.replace(last, op::Normalise{guess.axes, centres, static_cast<float>(epsilon / factor)},
                    guess.x, sum_of({}, gain, 1 / std::sqrt(factor)), bias);
  return true;
}

}  // namespace

bool rule::recognise_normalisation(Rewriter& graph, Node& node) {
  // How many layers may lie between the result and the root, and between the root and x.
  constexpr int kDepthOfRoot = 4, kDepthOfInput = 8;
  if (!is_one_of<op::Binary>(node.operation)) return false;
  const auto is_root = [&](const Node& layer) { return root_power(graph, &layer) != 0; };
  for (const TensorId rooted : tensors_before(graph, node, kDepthOfRoot, is_root)) {
    const Node* root = graph.producer(rooted);
    if (root == nullptr || !is_root(*root)) continue;
    const std::vector<TensorId> before = tensors_before(graph, *root, kDepthOfInput);
    const auto reduced = std::ranges::find_if(
        before, [&](TensorId id) { return mean_or_sum(graph.producer(id)) != nullptr; });
    if (reduced == before.end()) continue;
    const std::vector<int> axes = mean_or_sum(graph.producer(*reduced))->axes;
    // Furthest first, since a LayerNorm is also an RMSNorm of the centred values.
    for (auto x = before.rbegin(); x != before.rend() && !axes.empty(); ++x) {
      if (graph[*x].shape == graph[node.outputs[0]].shape &&
          replace_by_normalise({graph, *root, *x, axes}, node))
        return true;
    }
  }
  return false;
}

}  // namespace takt
