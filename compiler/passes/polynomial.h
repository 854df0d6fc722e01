// Float arithmetic multiplied out, so that a formula is known in whatever order a model writes it.
#pragma once

#include <map>
#include <optional>

#include "compiler/passes/rewriter.h"

namespace takt {

/// The power of each tensor in a product. Negative ids are free for a caller's own symbols.
using Monomial = std::map<TensorId, int>;
/// The coefficient of each product in a sum.
using Polynomial = std::map<Monomial, double>;

inline Polynomial power_of(TensorId symbol, int power = 1) {
  return {{Monomial{{symbol, power}}, 1.0}};
}
Polynomial sum_of(Polynomial a, const Polynomial& b, double factor_of_b = 1);
Polynomial product_of(const Polynomial& a, const Polynomial& b);
/// The k for which `a` is k times `b`, but for the last digits of a model's constants.
std::optional<double> ratio_of(const Polynomial& a, const Polynomial& b);

/// Multiplies out the few layers before a tensor.
class Expansion {
 public:
  /// Gives the tensors at which to stop, or that the caller knows better.
  using Symbols = std::function<std::optional<Polynomial>(Expansion&, TensorId)>;
  Expansion(Rewriter& graph, Symbols symbols) : graph_(graph), symbols_(std::move(symbols)) {}

  Polynomial of(TensorId id);
  Polynomial of(const Node& node);
  /// Counts a layer as part of the formula.
  void include(const Node& node) { layers_.emplace(node.outputs[0], node); }

  /// Replaces `last` by `operation` on `x`, times the constants of `gain`, plus those of `bias`.
  /// The result carries the names of the formula's layers.
  void replace(const Node& last, Operation operation, TensorId x, const Polynomial& gain,
               const Polynomial& bias = {});

 private:
  std::optional<Polynomial> arithmetic(const Node& node);
  TensorId constant_of(const Polynomial& constants);

  Rewriter& graph_;
  Symbols symbols_;
  std::map<TensorId, Node> layers_;  // by output, which is the model's order
  int visits_ = 0;
};

/// The tensors at most `depth` float layers before `node`, nearest first. The search goes through
/// element-wise layers and reductions, but not through those that `stops` picks.
std::vector<TensorId> tensors_before(Rewriter& graph, const Node& node, int depth,
                                     const std::function<bool(const Node&)>& stops = {});

}  // namespace takt
