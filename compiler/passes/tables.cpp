// Any function from one 8-bit tensor to another is a table, with the model's very bytes.
#include <algorithm>
#include <map>
#include <numeric>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/rules.h"
#include "compiler/passes/user_tables.h"
#include "compiler/reference/interpreter.h"

namespace takt {
namespace {

constexpr std::int64_t kTableEntries = 256;
constexpr std::size_t kMostTabulatedLayers = 32;  // Mish and GELU have fewer than ten

/// The layers behind a quantisation, copied into a graph of their own over all stored values.
class Chain {
 public:
  explicit Chain(Rewriter& graph) : graph_(graph) {}

  /// False if the node depends on anything but one 8-bit tensor and single numbers.
  bool add(Node node) {
    if (++visited_ > kMostTabulatedLayers) return false;
    for (TensorId& id : node.inputs) {
      if (!copies_.contains(id) && !add_source(id, node)) return false;
      id = copies_[id];
    }
    node.outputs = {copy(node.outputs[0])};
    alone.outputs = node.outputs;
    alone.nodes.push_back(std::move(node));
    return true;
  }

  Graph alone;
  TensorId source = -1;

 private:
  bool add_source(TensorId id, const Node& reader) {
    const Tensor& tensor = graph_[id];
    if (tensor.constant) {
      copy(id);
      return !tensor.constant.missing() && element_count(tensor.shape) == 1;
    }
    if (tensor.type == ElementType::I8 && tensor.quantisation) {
      alone.inputs = {copy(id)};
      return is_one_of<op::Convert>(reader.operation) && std::exchange(source, id) < 0;
    }
    const Node* producer = graph_.producer(id);
    return producer != nullptr &&
           (tensor.type == ElementType::F32 || tensor.type == ElementType::Bool) &&
           (is_one_of<op::Unary, op::Binary, op::Select, op::Convert>(producer->operation) ||
            computes_real_values(producer->operation)) &&
           add(*producer);
  }

  TensorId copy(TensorId id) {
    Tensor tensor = graph_[id];
    if (!tensor.constant) {
      tensor.shape = {kTableEntries};
    } else {
      tensor.shape = {};
      tensor.constant = Constant([stored = tensor.constant] {
        return Array{stored.values().type, {}, stored.values().bytes};
      });
    }
    alone.tensors.push_back(std::move(tensor));
    return copies_[id] = static_cast<TensorId>(alone.tensors.size() - 1);
  }

  Rewriter& graph_;
  std::map<TensorId, TensorId> copies_;
  std::size_t visited_ = 0;
};

/// The output of a graph for each of the 256 bytes.
Constant table_of(Graph alone) {
  return Constant([alone = std::move(alone)] {
    std::vector<double> stored(kTableEntries);
    std::iota(stored.begin(), stored.end(), INT8_MIN);
    return interpret(alone, {Array::of(ElementType::I8, {kTableEntries}, stored)})[0];
  });
}

/// Whether the layers have an 8-bit form of their own, which is as exact and may be faster.
bool is_one_byte_layer(const std::vector<const Node*>& layers) {
  if (layers.size() != 1) return layers.empty();
  const auto* binary = std::get_if<op::Binary>(&layers[0]->operation);
  using enum op::Binary::Kind;
  if (needs_its_own_types(layers[0]->operation)) return false;
  return binary == nullptr || binary->kind == Add || binary->kind == Multiply;
}

}  // namespace

void tabulate_requantisations(Graph& graph) {
  const std::vector<std::vector<int>> readers = readers_of(graph);
  const auto is_byte = [&](TensorId id) {
    const Tensor& tensor = graph[id];
    return tensor.type == ElementType::I8 && tensor.quantisation &&
           tensor.quantisation->scales.size() == 1;
  };
  const auto converts = [&](int node) {
    return is_one_of<op::Convert>(graph.nodes[node].operation);
  };
  for (Node& node : graph.nodes) {
    const auto* convert = std::get_if<op::Convert>(&node.operation);
    const TensorId x = node.inputs[0], y = node.outputs[0];
    // Those at the graph's edges may fall to the driver.
    if (convert == nullptr || convert->rule != op::Convert::Rule::TiesToEven || !is_byte(x) ||
        !is_byte(y) || same_format(graph[x], graph[y]) ||
        std::ranges::count(graph.outputs, y) > 0 || std::ranges::any_of(readers[y], converts))
      continue;
    Graph alone{.tensors = {graph[x], graph[y]},
                .nodes = {{node.name, *convert, {0}, {1}}},
                .inputs = {0},
                .outputs = {1}};
    for (Tensor& tensor : alone.tensors) tensor.shape = {kTableEntries};
    node.operation = op::Lookup{table_of(std::move(alone))};
  }
}

void tabulate_tests(Graph& graph) {
  for (Node& node : graph.nodes) {
    const auto is_byte = [&](TensorId id) {
      return graph[id].type == ElementType::I8 && graph[id].quantisation && !graph[id].constant;
    };
    const auto is_number = [&](TensorId id) { return single_number(graph[id]).has_value(); };
    const auto x = std::ranges::find_if(node.inputs, is_byte);
    const Tensor& y = graph[node.outputs[0]];
    if (y.type != ElementType::Bool || x == node.inputs.end() || graph[*x].shape != y.shape ||
        !is_one_of<op::Convert, op::Binary>(node.operation) ||
        std::ranges::count_if(node.inputs, is_number) + 1 != std::ssize(node.inputs))
      continue;
    Graph alone{.tensors = {graph[*x], y},
                .nodes = {{node.name, node.operation, {}, {1}}},
                .inputs = {0},
                .outputs = {1}};
    for (Tensor& tensor : alone.tensors) tensor.shape = {kTableEntries};
    for (const TensorId id : node.inputs) {
      if (id != *x) alone.tensors.push_back(folded_constant(op::Reshape{}, {graph[id]}));
      alone.nodes[0].inputs.push_back(id == *x ? 0 : 2);
    }
    node.operation = op::Lookup{table_of(std::move(alone))};
    node.inputs = {TensorId{*x}};
  }
}

bool rule::tabulate(Rewriter& graph, Node& node) {
  const auto* convert = operation_of<op::Convert>(&node);
  const Tensor y = graph[node.outputs[0]];
  if (convert == nullptr || !y.quantisation || size_of(y.type) > 1 ||
      graph[node.inputs[0]].type != ElementType::F32) {
    return false;
  }
  Chain chain(graph);
  if (!chain.add(node) || graph[chain.source].shape != y.shape) return false;
  std::vector<const Node*> layers;
  for (const Node& each : chain.alone.nodes) {
    if (!is_one_of<op::Convert>(each.operation)) layers.push_back(&each);
  }
  if (convert->rule != op::Convert::Rule::Tflite && is_one_byte_layer(layers)) return false;

  Node lookup{layers.empty() ? node.name : layers[0]->name,
              op::Lookup{table_of(chain.alone)},
              {chain.source},
              node.outputs};
  for (const Node* layer : layers) note_fused(lookup, *layer);
  graph.visit_next({lookup});
  return true;
}

}  // namespace takt
