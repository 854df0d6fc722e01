#include "compiler/passes/masks.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/rules.h"

namespace takt {
namespace {

bool carries_mask(const Node& node) {
  return picks_values(node.operation) || is_one_of<op::Convert>(node.operation) ||
         is_binary(&node, op::Binary::Kind::Add) || is_binary(&node, op::Binary::Kind::Multiply);
}

/// For each tensor, whether it reaches a softmax through layers that may carry a mask.
std::vector<bool> leads_to_softmax(const Graph& graph) {
  std::vector<bool> leads(graph.tensors.size());
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    if (!is_one_of<op::Softmax>(node->operation) &&
        !(carries_mask(*node) && leads[node->outputs[0]]))
      continue;
    for (const TensorId id : node->inputs) leads[id] = true;
  }
  return leads;
}

bool all_values(const Tensor& constant, const std::function<bool(double)>& test) {
  if (!constant.constant || constant.constant.missing() ||
      (constant.quantisation && constant.quantisation->scales.size() > 1))
    return false;
  const Array& values = constant.constant.values();
  for (std::int64_t i = 0; i < values.size(); ++i) {
    if (!test((values.get(i) - constant.zero_point()) * constant.scale())) return false;
  }
  return true;
}

/// A sum with zeros, or a conjunction with a constant that is all true, only broadcasts.
bool drop_empty_mask(Rewriter& graph, Node& node, bool before_softmax) {
  const Tensor& y = graph[node.outputs[0]];
  const bool sums = before_softmax && is_binary(&node, op::Binary::Kind::Add) &&
                    y.type == ElementType::F32 && *fused_clamp(node.operation) == op::Clamp{};
  if (!sums && !(is_binary(&node, op::Binary::Kind::And) && y.type == ElementType::Bool))
    return false;
  for (const int i : {0, 1}) {
    if (same_format(graph[node.inputs[1 - i]], y) &&
        all_values(graph[node.inputs[i]], [&](double x) { return (x == 0) == sums; })) {
      graph.visit_next({{node.name, op::Expand{y.shape}, {node.inputs[1 - i]}, node.outputs}});
      return true;
    }
  }
  return false;
}

/// Lets an element-wise layer work before a broadcast, and not after it.
bool delay_expansion(Rewriter& graph, Node& node, bool before_softmax) {
  if (!is_one_of<op::Binary, op::Unary, op::Select, op::Convert>(node.operation)) return false;
  Node small = node;
  Tensor y = graph[node.outputs[0]];
  Shape shape;
  for (TensorId& id : small.inputs) {
    Node* source = graph.producer(id);
    if (operation_of<op::Expand>(source) != nullptr &&
        same_format(graph[source->inputs[0]], graph[id]))
      id = source->inputs[0];
    shape = *broadcast_shapes(shape, graph[id].shape);
  }
  if (small.inputs == node.inputs || (y.quantisation && y.quantisation->scales.size() > 1) ||
      (element_count(shape) == element_count(y.shape) && !before_softmax))
    return false;
  const op::Expand expand{std::exchange(y.shape, shape)};
  y.name += "/small";
  small.outputs = {graph.add(y)};
  graph.visit_next({small, {node.name + "/Expand", expand, small.outputs, node.outputs}});
  return true;
}

/// Exporters turn one mask of bools into numbers again in every layer.
class SharedMasks {
 public:
  bool operator()(Rewriter& graph, Node& node) {
    const TensorId y = node.outputs[0];
    if (!is_one_of<op::Select>(node.operation) || graph[y].type != ElementType::F32 ||
        graph.is_output(y))
      return false;
    const auto set = single_number(graph[node.inputs[0]]);
    const auto clear = single_number(graph[node.inputs[1]]);
    if (!set || !clear) return false;
    TensorId& first = known_
                          .try_emplace(fmt::format("{} {} {} {}", *set, *clear, node.inputs[2],
                                                   shape_text(graph[y].shape)),
                                       y)
                          .first->second;
    if (graph.producer(first) == nullptr) first = y;
    if (first == y) return false;
    note_fused(*graph.producer(first), node);
    graph.redirect(y, first);
    return true;
  }

 private:
  std::map<std::string, TensorId> known_;
};

/// Whether no infinity comes to `id` from a constant, or from an input, by way of a mask's layers.
bool is_finite(Rewriter& graph, TensorId id, int depth) {
  if (!is_float(graph[id].type)) return true;
  if (graph[id].constant) return all_values(graph[id], [](double x) { return std::abs(x) < 1e30; });
  const Node* source = graph.producer(id);
  if (source == nullptr || depth == 0) return false;
  return is_weighted(source->operation) ||
         ((carries_mask(*source) || is_one_of<op::Softmax>(source->operation)) &&
          std::ranges::all_of(source->inputs,
                              [&](TensorId input) { return is_finite(graph, input, depth - 1); }));
}

bool drop_nan_guard(Rewriter& graph, Node& node, bool all_are_finite) {
  constexpr int kMostLayersToProduct = 8;
  if (!is_one_of<op::Select>(node.operation)) return false;
  const Node* test = graph.producer(node.inputs[2]);
  const TensorId x = node.inputs[1];
  if (!is_binary(test, op::Binary::Kind::NotEqual) || test->inputs[0] != test->inputs[1] ||
      graph[x].shape != graph[node.outputs[0]].shape || graph[x].constant ||
      !same_format(graph[x], graph[node.outputs[0]])) {
    return false;
  }
  // A NaN may also come in by a product, but then the guard is not there for a mask.
  const Node* tested = graph.producer(test->inputs[0]);
  if (!all_are_finite &&
      !(tested != nullptr && is_one_of<op::Softmax, op::Convert>(tested->operation) &&
        is_finite(graph, test->inputs[0], kMostLayersToProduct)))
    return false;
  graph.visit_next({{node.name, op::Reshape{graph[x].shape}, {x}, node.outputs}});
  return true;
}

Tensor softened(Tensor constant) {
  constexpr float kWeakestMask = -9000;  // exporters write -10,000 or less
  const Constant given = constant.constant;
  const auto make = [given] {
    Array values = given.values();
    std::ranges::replace_if(
        values.as<float>(), [](float value) { return value < kWeakestMask; }, kSoftMask);
    return values;
  };
  constant.constant = Constant(make, given.missing());
  return constant;
}

/// Directly, or by way of a scale or a bias.
bool comes_from_product(Rewriter& graph, TensorId id) {
  const Node* source = graph.producer(id);
  if (source != nullptr && is_one_of<op::Binary>(source->operation))
    source = graph.producer(source->inputs[0]);
  return source != nullptr && is_weighted(source->operation);
}

/// A drain can add a mask to a product, but not select by one.
bool add_selected_mask(Rewriter& graph, Node& node) {
  if (!is_one_of<op::Select>(node.operation)) return false;
  const int hidden = single_number(graph[node.inputs[0]]) == kSoftMask ? 0 : 1;
  const TensorId scores = node.inputs[1 - hidden], condition = node.inputs[2];
  if (single_number(graph[node.inputs[hidden]]) != kSoftMask ||
      !comes_from_product(graph, scores) || graph[scores].shape != graph[node.outputs[0]].shape)
    return false;
  Node mask{node.name + "/mask", op::Select{}, node.inputs};
  mask.inputs[hidden] = graph.add(scalar_constant(kSoftMask));
  mask.inputs[1 - hidden] = graph.add(scalar_constant(0));
  std::vector<Node> nodes;
  if (graph[condition].constant) {
    mask.outputs = {graph.add(folded_constant(
        op::Select{}, {graph[mask.inputs[0]], graph[mask.inputs[1]], graph[condition]}))};
  } else {
    mask.outputs = {graph.add({mask.name, graph[condition].shape})};
    nodes.push_back(mask);
  }
  nodes.push_back({node.name, op::Binary{}, {scores, mask.outputs[0]}, node.outputs});
  graph.visit_next(std::move(nodes));
  return true;
}

/// Eight bits that span a mask would leave nothing of a position bias that is added to it first, so
/// the scores get the two in turn.
bool add_bias_apart(Rewriter& graph, Node& node) {
  if (!is_binary(&node, op::Binary::Kind::Add)) return false;
  for (const int i : {0, 1}) {
    const TensorId scores = node.inputs[i];
    const Node* sum = graph.producer(node.inputs[1 - i]);
    if (!is_binary(sum, op::Binary::Kind::Add) || *fused_clamp(sum->operation) != op::Clamp{} ||
        !comes_from_product(graph, scores) || graph[scores].shape != graph[node.outputs[0]].shape)
      continue;
    const int bias = graph[sum->inputs[0]].constant ? 0 : 1;
    if (!graph[sum->inputs[bias]].constant || single_number(graph[sum->inputs[bias]]) ||
        comes_from_product(graph, sum->inputs[1 - bias]))
      continue;
    const TensorId biased = graph.add({node.name + "/bias", graph[scores].shape});
    graph.visit_next({{node.name + "/bias", op::Binary{}, {scores, sum->inputs[bias]}, {biased}},
                      {node.name, node.operation, {biased, sum->inputs[1 - bias]}, node.outputs}});
    return true;
  }
  return false;
}

}  // namespace

void simplify_masks(Graph& graph) {
  const auto before_softmax = [leads = leads_to_softmax(graph)](const Node& node) {
    return node.outputs[0] < std::ssize(leads) && leads[node.outputs[0]];
  };
  const auto shrink = [&](Rewriter& rewriter, Node& node) {
    return drop_empty_mask(rewriter, node, before_softmax(node)) ||
           delay_expansion(rewriter, node, before_softmax(node)) ||
           drop_nan_guard(rewriter, node, false);
  };
  Rewriter::run(graph, {rule::drop_identity, shrink, SharedMasks()});
}

void soften_masks(Graph& graph) {
  const std::vector<bool> leads = leads_to_softmax(graph);
  for (Node& node : graph.nodes) {
    if (!leads[node.outputs[0]] || !carries_mask(node)) continue;
    for (TensorId& id : node.inputs) {
      if (!graph[id].constant || graph[id].type != ElementType::F32) continue;
      graph.tensors.push_back(softened(graph[id]));
      id = static_cast<TensorId>(graph.tensors.size() - 1);
    }
  }
  const auto soften = [&](Rewriter& rewriter, Node& node) {
    const bool before_softmax = node.outputs[0] < std::ssize(leads) && leads[node.outputs[0]];
    return drop_nan_guard(rewriter, node, true) ||
           (before_softmax &&
            (add_selected_mask(rewriter, node) || add_bias_apart(rewriter, node)));
  };
  Rewriter::run(graph, {soften, rule::drop_identity});
}

}  // namespace takt
