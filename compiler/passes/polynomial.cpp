#include "compiler/passes/polynomial.h"

#include <algorithm>
#include <cmath>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"

namespace takt {
namespace {

/// Keras' LayerNorm, the longest formula, takes half as many.
constexpr int kMostVisits = 48;
constexpr std::size_t kMostTerms = 8;

Polynomial number_term(double value) { return {{Monomial{}, value}}; }

std::optional<Polynomial> inverse_of(const Polynomial& divisor) {
  if (divisor.size() != 1 || divisor.begin()->second == 0) return {};
  Monomial inverse = divisor.begin()->first;
  for (auto& [symbol, power] : inverse) power = -power;
  return Polynomial{{inverse, 1 / divisor.begin()->second}};
}

}  // namespace

Polynomial sum_of(Polynomial a, const Polynomial& b, double factor_of_b) {
  for (const auto& [term, coefficient] : b) {
    if ((a[term] += factor_of_b * coefficient) == 0) a.erase(term);
  }
  return a;
}

Polynomial product_of(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  for (const auto& [left, left_coefficient] : a) {
    for (const auto& [right, right_coefficient] : b) {
      Monomial term = left;
      // A power that cancels stays, as x / x is not 1 for every x.
      for (const auto& [symbol, power] : right) term[symbol] += power;
      product = sum_of(std::move(product), {{term, left_coefficient}}, right_coefficient);
    }
  }
  return product;
}

std::optional<double> ratio_of(const Polynomial& a, const Polynomial& b) {
  constexpr double kTolerance = 1e-5;
  if (a.empty() || a.size() != b.size()) return {};
  const double ratio = a.begin()->second / b.begin()->second;
  const bool agree = std::ranges::equal(a, b, [&](const auto& left, const auto& right) {
    return left.first == right.first &&
           std::abs(left.second - ratio * right.second) <= kTolerance * std::abs(left.second);
  });
  return agree ? std::optional(ratio) : std::nullopt;
}

Polynomial Expansion::of(TensorId id) {
  if (++visits_ > kMostVisits) return power_of(id);
  if (std::optional<Polynomial> known = symbols_(*this, id)) return std::move(*known);
  if (const auto value = single_number(graph_[id]); value && std::isfinite(*value))
    return number_term(*value);
  const Node* node = graph_.producer(id);
  return node != nullptr ? of(*node) : power_of(id);
}

Polynomial Expansion::of(const Node& node) {
  const auto is_real = [&](TensorId id) {
    return graph_[id].type == ElementType::F32 || graph_[id].constant;
  };
  const op::Clamp* clamp = fused_clamp(node.operation);
  std::optional<Polynomial> result;
  if (is_real(node.outputs[0]) && std::ranges::all_of(node.inputs, is_real) &&
      (clamp == nullptr || *clamp == op::Clamp{})) {
    result = arithmetic(node);
  }
  if (!result || result->size() > kMostTerms) return power_of(node.outputs[0]);
  include(node);
  return std::move(*result);
}

std::optional<Polynomial> Expansion::arithmetic(const Node& node) {
  if (const auto* unary = std::get_if<op::Unary>(&node.operation)) {
    if (unary->kind == op::Unary::Kind::Negate) return sum_of({}, of(node.inputs[0]), -1);
    if (unary->kind == op::Unary::Kind::Reciprocal) return inverse_of(of(node.inputs[0]));
  }
  const auto* binary = std::get_if<op::Binary>(&node.operation);
  if (binary == nullptr) return {};
  using enum op::Binary::Kind;
  const op::Binary::Kind kind = binary->kind;
  const Polynomial a = of(node.inputs[0]);
  const Polynomial b = node.inputs[1] == node.inputs[0] ? a : of(node.inputs[1]);
  if (kind == Add || kind == Subtract) return sum_of(a, b, kind == Add ? 1 : -1);
  if (kind == Multiply) return product_of(a, b);
  if (kind == SquaredDifference) return product_of(sum_of(a, b, -1), sum_of(a, b, -1));
  if (kind == Power && b == number_term(2)) return product_of(a, a);
  if (kind == Power && b == number_term(3)) return product_of(a, product_of(a, a));
  const std::optional<Polynomial> inverse = kind == Divide ? inverse_of(b) : std::nullopt;
  return inverse ? std::optional(product_of(a, *inverse)) : std::nullopt;
}

TensorId Expansion::constant_of(const Polynomial& constants) {
  const auto& [term, coefficient] = *constants.begin();
  Tensor value = scalar_constant(coefficient);
  for (const auto& [id, power] : term) {
    value = folded_constant(op::Binary{op::Binary::Kind::Multiply},
                            {converted_constant(graph_[id], ElementType::F32), value});
  }
  return graph_.add(std::move(value));
}

void Expansion::replace(const Node& last, Operation operation, TensorId x, const Polynomial& gain,
                        const Polynomial& bias) {
  const std::string name = layers_.begin()->second.name;
  std::vector<Node> nodes{{name, std::move(operation), {x}}};
  for (const auto& [output, layer] : layers_) note_fused(nodes[0], layer);
  const auto append = [&](const char* role, op::Binary::Kind kind, const Polynomial& constants) {
    const TensorId between = graph_.add({name + role, graph_[x].shape});
    nodes.back().outputs = {between};
    nodes.push_back({name + role, op::Binary{kind}, {between, constant_of(constants)}});
  };
  constexpr double kLastBits = 3e-7;  // of a float, which a factor that should be 1 may be off
  const std::optional<double> number = ratio_of(gain, number_term(1));
  if (!number || std::abs(*number - 1) > kLastBits)
    append("/gain", op::Binary::Kind::Multiply, gain);
  if (!bias.empty()) append("/bias", op::Binary::Kind::Add, bias);
  nodes.back().outputs = last.outputs;
  graph_.visit_next(std::move(nodes));
}

std::vector<TensorId> tensors_before(Rewriter& graph, const Node& node, int depth,
                                     const std::function<bool(const Node&)>& stops) {
  std::vector<TensorId> found;
  const auto add_inputs = [&](const Node& reader) {
    for (const TensorId id : reader.inputs) {
      if (!graph[id].constant && graph[id].type == ElementType::F32 &&
          std::ranges::count(found, id) == 0)
        found.push_back(id);
    }
  };
  add_inputs(node);
  for (std::size_t next = 0; depth > 1; --depth) {
    for (const std::size_t end = found.size(); next < end; ++next) {
      const Node* source = graph.producer(found[next]);
      if (source != nullptr && is_one_of<op::Unary, op::Binary, op::Reduce>(source->operation) &&
          !(stops && stops(*source)))
        add_inputs(*source);
    }
  }
  return found;
}

}  // namespace takt
