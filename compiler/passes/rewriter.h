// The frame of every pass: nodes arrive in order, and each is kept, changed or replaced.
#pragma once

#include <functional>
#include <utility>

#include "compiler/graph/graph.h"

namespace takt {

class Rewriter {
 public:
  /// Returns true if it has dealt with the node; otherwise the node stays, as the rule left it.
  using Rule = std::function<bool(Rewriter&, Node&)>;

  /// Tries the rules in turn on each node, and then drops what nothing reads.
  static void run(Graph& graph, const std::vector<Rule>& rules);

  /// The reference lasts until the next tensor is added.
  Tensor& operator[](TensorId id) { return graph_[id]; }
  TensorId add(Tensor tensor);
  bool is_output(TensorId id) const { return facts_[id].is_output; }

  /// The node that writes `id`, or null. The pointer lasts until the next node is kept.
  Node* producer(TensorId id);
  /// The same, if only the current node reads `id` and it is no output of the graph.
  Node* private_producer(TensorId id);

  /// Makes `host`, a private producer of `node`, write the node's output and carry its name.
  void absorb(Node& host, const Node& node);
  /// Makes later nodes read `source` in place of `id`.
  void redirect(TensorId id, TensorId source);
  /// Changes one input of a node that is kept already.
  void set_input(Node& kept, std::size_t index, TensorId id);
  /// Adds a node to the result, ahead of the current one.
  void keep(Node node);
  /// Has the rules visit these nodes next. They may supersede private producers.
  void visit_next(std::vector<Node> nodes);

 private:
  struct Facts {
    int producer = -1, readers = 0;
    TensorId replacement = -1;
    bool is_output = false;
  };

  explicit Rewriter(Graph& graph);
  void count_reads(const Node& node);
  void release(const std::vector<TensorId>& ids);

  Graph& graph_;
  std::vector<Node> pending_;  // last first
  std::vector<Facts> facts_;
};

/// Records that `node` was folded into `host`.
void note_fused(Node& host, const Node& node);

inline bool same_format(const Tensor& a, const Tensor& b) {
  return a.type == b.type && a.quantisation == b.quantisation;
}

/// `tensor` in the type and quantisation of `format`.
Tensor in_format_of(Tensor tensor, const Tensor& format);

inline bool is_unary(const Node* node, op::Unary::Kind kind) {
  const auto* unary = node != nullptr ? std::get_if<op::Unary>(&node->operation) : nullptr;
  return unary != nullptr && unary->kind == kind;
}

inline bool is_binary(const Node* node, op::Binary::Kind kind) {
  const auto* binary = node != nullptr ? std::get_if<op::Binary>(&node->operation) : nullptr;
  return binary != nullptr && binary->kind == kind;
}

inline bool has_factor(const Node& node) {
  const auto* product = std::get_if<op::MatMul>(&node.operation);
  return product != nullptr && product->factor != 1;
}

template <typename Kind>
Kind* operation_of(Node* node) {
  return node != nullptr ? std::get_if<Kind>(&node->operation) : nullptr;
}

}  // namespace takt
