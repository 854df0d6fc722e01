#include "compiler/import/growing_cache.h"

#include <algorithm>
#include <numeric>

#include "compiler/graph/prune.h"
#include "compiler/graph/traits.h"
#include "support/error.h"

namespace takt {
namespace {

int input_index(const Graph& graph, std::string_view name) {
  const auto found =
      std::ranges::find(graph.inputs, name, [&](TensorId id) { return graph[id].name; });
  if (found == graph.inputs.end()) {
    refuse(
        "its cache grows, and one program can serve every length only if the model takes {} and "
        "{}; export it with those inputs",
        kMaskInput, kPositionInput);
  }
  return static_cast<int>(found - graph.inputs.begin());
}

/// Follows a tensor back through the nodes that only pass its values on. A quantised model rounds
/// its cache on the way, which loses nothing as long as it is always to the same steps.
class CacheTrail {
 public:
  explicit CacheTrail(const Graph& graph) : graph_(graph) {}

  /// Moves `id` to the start, and returns the node that computes it, if any does.
  const Node* follow(TensorId& id) {
    for (auto node = graph_.nodes.rbegin(); node != graph_.nodes.rend(); ++node) {
      if (node->outputs[0] != id) continue;
      if (!passes_on(*node)) return &*node;
      id = node->inputs[0];
    }
    return nullptr;
  }

 private:
  bool passes_on(const Node& node) {
    const Tensor &x = graph_[node.inputs[0]], &y = graph_[node.outputs[0]];
    if (x.shape != y.shape) return false;
    if (x.type == y.type && x.quantisation == y.quantisation)
      return is_one_of<op::Reshape, op::Concat, op::Convert, op::Reinterpret>(node.operation);
    const Tensor& steps = x.quantisation ? x : y;
    if (!is_one_of<op::Convert>(node.operation) || !steps.quantisation ||
        (x.quantisation ? y : x).type != ElementType::F32) {
      return false;
    }
    if (steps_ == nullptr) steps_ = &steps;
    return steps.type == steps_->type && steps.quantisation == steps_->quantisation;
  }

  const Graph& graph_;
  const Tensor* steps_ = nullptr;
};

/// What one step appends to a cache.
TensorId appended_part(const Graph& graph, const StatePair& pair) {
  TensorId whole = graph.outputs[pair.output];
  CacheTrail trail(graph);
  const Node* joins = trail.follow(whole);
  if (joins != nullptr && is_one_of<op::Concat>(joins->operation) && joins->inputs.size() == 2) {
    TensorId past = joins->inputs[0];
    trail.follow(past);
    if (past == graph.inputs[pair.input]) return joins->inputs[1];
  }
  refuse("'{}' is not '{}' with one step appended, so it cannot be updated in place",
         graph[graph.outputs[pair.output]].name, graph[graph.inputs[pair.input]].name);
}

/// A sliding window or a bias by distance would tie a slot to its place beside the new token.
void require_even_attention(const Graph& graph, std::int64_t places) {
  for (const Node& node : graph.nodes) {
    if (!is_one_of<op::Binary, op::Select>(node.operation)) continue;
    const Shape& result = graph[node.outputs[0]].shape;
    for (const TensorId id : node.inputs) {
      const Tensor& tensor = graph[id];
      const bool over_places = tensor.shape.size() == 4 && tensor.shape[3] == places &&
                               result[3] == places && result[2] == 1 && tensor.shape[1] == 1;
      if (!tensor.constant || !over_places || tensor.constant.missing()) continue;
      const Array& values = tensor.constant.values();
      for (std::int64_t i = 1; i < places; ++i) {
        if (values.get(i) == values.get(0)) continue;
        refuse(
            "'{}' treats a token by its distance, as a sliding window does; use a {} within that "
            "window",
            node.name, option("context"));
      }
    }
  }
}

/// Adds the nodes that count steps and mask the empty slots, ahead of all others.
class StepCounter {
 public:
  explicit StepCounter(Graph& graph) : graph_(graph) {}

  void add(int mask_input, std::int64_t capacity) {
    using enum op::Binary::Kind;
    const TensorId mask = graph_.inputs[mask_input];
    const Tensor declared = graph_[mask];
    if (declared.shape.size() != 2 || declared.shape[1] != capacity + 1) {
      refuse("its {} is {}, and should cover the cache of {} and the new token", kMaskInput,
             shape_text(declared.shape), capacity);
    }
    const Shape slots{declared.shape[0], capacity};
    graph_[mask].name += "/filled";
    const TensorId given = graph_.inputs[mask_input] =
        tensor({declared.name, slots, declared.type});
    const TensorId count = tensor({"step count", {1}, ElementType::I32});

    std::vector<double> places(capacity);
    std::iota(places.begin(), places.end(), 0);
    const TensorId filled = node("filled", op::Binary{Less},
                                 {constant(Array::of(ElementType::I32, {capacity}, places)), count},
                                 {capacity}, ElementType::Bool);
    const TensorId kept =
        node("kept", op::Select{}, {given, constant(Array::zeros(declared.type, {})), filled},
             slots, declared.type);
    const TensorId ones =
        constant(Array::of(declared.type, {slots[0], 1}, std::vector<double>(slots[0], 1)));
    nodes_.push_back({graph_[mask].name, op::Concat{1}, {kept, ones}, {mask}});
    const TensorId next =
        node("next", op::Binary{Add}, {count, constant(Array::of(ElementType::I32, {}, {1}))}, {1},
             ElementType::I32);

    graph_.nodes.insert(graph_.nodes.begin(), nodes_.begin(), nodes_.end());
    graph_.usage.states.push_back(
        {static_cast<int>(graph_.inputs.size()), static_cast<int>(graph_.outputs.size()), true});
    graph_.inputs.push_back(count);
    graph_.outputs.push_back(next);
  }

 private:
  TensorId tensor(Tensor added) {
    graph_.tensors.push_back(std::move(added));
    return static_cast<TensorId>(graph_.tensors.size() - 1);
  }
  TensorId constant(const Array& values) {
    return tensor({"step count/constant", values.shape, values.type, {}, Constant(values)});
  }
  TensorId node(const std::string& role, Operation operation, std::vector<TensorId> inputs,
                Shape shape, ElementType type) {
    nodes_.push_back({"step count/" + role,
                      std::move(operation),
                      std::move(inputs),
                      {tensor({"step count/" + role, std::move(shape), type})}});
    return nodes_.back().outputs[0];
  }

  Graph& graph_;
  std::vector<Node> nodes_;
};

}  // namespace

int growing_axis(const Shape& before, const Shape& after) {
  for (int axis = 0; axis < std::ssize(before); ++axis) {
    Shape longer = before;
    ++longer[axis];
    if (longer == after) return axis;
  }
  return -1;
}

void fix_cache_capacity(Graph& graph, const ImportOptions& options) {
  Usage& usage = graph.usage;
  const int mask = input_index(graph, kMaskInput);
  usage.fillers = {{mask, Filler::Ones}, {input_index(graph, kPositionInput), Filler::StepNumber}};
  for (StatePair& pair : usage.states) {
    if (pair.grows_along < 0) continue;
    const Tensor& cache = graph[graph.inputs[pair.input]];
    const std::int64_t slots = cache.shape[pair.grows_along];
    if (std::ranges::count(options.input_shapes, cache.name, &InputShape::name) > 0) {
      refuse(
          "'{}' grows with each step, so it starts empty; give it no values or shape, but its "
          "capacity with {}",
          cache.name, option("context", "N"));
    }
    if (usage.context == 0) usage.context = options.context.value_or(slots);
    if (slots != usage.context) {
      refuse("'{}' has room for {} steps, not {}; export the model with a symbolic length",
             cache.name, slots, usage.context);
    }
    if (std::ranges::count(options.outputs, graph[graph.outputs[pair.output]].name) > 0) {
      refuse("'{}' grows with each step, and stays on the device; leave it out of {}",
             graph[graph.outputs[pair.output]].name, option("outputs"));
    }
    graph.outputs[pair.output] = appended_part(graph, pair);
    pair.hidden = true;
  }
  require_even_attention(graph, usage.context + 1);
  StepCounter(graph).add(mask, usage.context);
  prune(graph);
}

}  // namespace takt
