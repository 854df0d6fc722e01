#include "compiler/backend/engine/neighbours.h"

#include <algorithm>
#include <functional>

#include "compiler/backend/byte_function.h"
#include "compiler/graph/traits.h"
#include "support/integer.h"

namespace takt {
namespace {

/// A product with a factor for each channel, which no drain takes.
bool is_gate(const Graph& graph, const Node& node) {
  const auto* binary = std::get_if<op::Binary>(&node.operation);
  if (binary == nullptr || binary->kind != op::Binary::Kind::Multiply) return false;
  const Tensor &a = graph[node.inputs[0]], &b = graph[node.inputs[1]];
  return a.shape != b.shape && element_count(a.shape) > 1 && element_count(b.shape) > 1;
}

/// The layers that read a tensor, beyond any views and concats.
void add_readers(const Context& context, TensorId tensor, std::vector<const Node*>& readers) {
  for (const int n : context.readers(tensor)) {
    const Node& node = context.graph.nodes[n];
    if (is_view(node.operation) || is_one_of<op::Concat>(node.operation)) {
      add_readers(context, node.outputs[0], readers);
    } else {
      readers.push_back(&node);
    }
  }
}

bool is_global_pool(const Graph& graph, const Node& node) {
  const Shape& shape = graph[node.outputs[0]].shape;
  if (shape.size() != 4) return false;
  if (const auto* pool = std::get_if<op::Pool>(&node.operation))
    return shape[2] * shape[pool->layout == op::Layout::Nchw ? 3 : 1] == 1;
  const auto* reduce = std::get_if<op::Reduce>(&node.operation);
  return reduce != nullptr && reduce->axes.size() == 2;
}

std::vector<const Node*> layers_beside(const Context& context, TensorId input, TensorId output) {
  std::vector<const Node*> beside;
  if (const Node* writer = writer_of(context, input)) beside.push_back(writer);
  add_readers(context, output, beside);
  return beside;
}

/// Roughly how long the vector unit takes for a layer; 0 for one that it does not run.
double vector_cycles(const Context& context, const Node& node) {
  if (!runs_on_vector_unit(context, node)) return 0;
  const Graph& graph = context.graph;
  const auto* pool = std::get_if<op::Pool>(&node.operation);
  const std::int64_t terms = pool != nullptr ? element_count(graph[node.outputs[0]].shape) *
                                                   pool->window.kernel[0] * pool->window.kernel[1]
                                             : std::max(mac_count(graph, node),
                                                        element_count(graph[node.inputs[0]].shape));
  return static_cast<double>(terms) / std::max(context.hardware.engine(Unit::Vector).threads, 1);
}

}  // namespace

bool vector_takes(const Hardware& hardware, ElementType type) {
  return hardware.has(Unit::Vector) && hardware.engine(Unit::Vector).format.input == type;
}

bool runs_per_lane(const Context& context, const Node& node, std::int64_t groups,
                   op::Hybrid hybrid) {
  const Shape& weights = context.graph[node.inputs[1]].shape;
  return groups > 1 && weights[2] == 1 && weights[3] == groups && hybrid == op::Hybrid::No &&
         context.hardware.config.vector.sums &&
         vector_takes(context.hardware, context.graph[node.inputs[0]].type);
}

const Node* writer_of(const Context& context, TensorId tensor) {
  const Graph& graph = context.graph;
  const Node* node = context.producer(tensor);
  while (node != nullptr && (is_view(node->operation) ||
                             (has_byte_function(graph, *node) && !is_gate(graph, *node)))) {
    // Of an addition's inputs, the drain has the later.
    const Node* latest = nullptr;
    for (const TensorId input : node->inputs)
      latest = std::max(latest, context.producer(input), std::less<>());
    node = latest;
  }
  return node;
}

bool runs_on_vector_unit(const Context& context, const Node& node) {
  if (const auto* convolution = std::get_if<op::Convolution>(&node.operation))
    return runs_per_lane(context, node, convolution->groups, convolution->hybrid);
  return is_one_of<op::Pool, op::Softmax, op::Normalise>(node.operation) ||
         is_gate(context.graph, node);
}

bool has_bands(const Hardware& hardware, std::int64_t pixels) {
  return pixels > 2 * hardware.engine(main_array(hardware)).taps;
}

bool follows_vector_unit(const Context& context, TensorId input, std::int64_t pixels) {
  if (!has_bands(context.hardware, pixels)) return false;
  const Node* writer = writer_of(context, input);
  return writer != nullptr && runs_on_vector_unit(context, *writer);
}

bool feeds_vector_unit(const Context& context, TensorId output, std::int64_t pixels) {
  if (pixels > 1 && !has_bands(context.hardware, pixels)) return false;
  std::vector<const Node*> readers;
  add_readers(context, output, readers);
  return std::ranges::any_of(readers,
                             [&](const Node* node) { return runs_on_vector_unit(context, *node); });
}

std::optional<int> global_pool_of(const Context& context, TensorId tensor) {
  for (const int n : context.readers(tensor)) {
    if (is_global_pool(context.graph, context.graph.nodes[n])) return n;
  }
  return std::nullopt;
}

Unit main_array(const Hardware& hardware) {
  const auto macs = [&](Unit unit) {
    return hardware.engine(unit).threads * hardware.engine(unit).taps;
  };
  const std::string& use = hardware.config.mma.use;
  const bool prefers_mma =
      use == "always" || (use != "never" && macs(Unit::Mma) > macs(Unit::Conv));
  return hardware.has(Unit::Mma) && prefers_mma ? Unit::Mma : Unit::Conv;
}

double array_cycles(const Context& context, const Node& node) {
  const Graph& graph = context.graph;
  const Engine& engine = context.hardware.engine(main_array(context.hardware));
  // It sums a pixel a cycle.
  if (is_global_pool(graph, node))
    return static_cast<double>(element_count(graph[node.inputs[0]].shape)) / engine.threads;
  if (!is_one_of<op::Convolution, op::MatMul>(node.operation) || runs_on_vector_unit(context, node))
    return 0;
  const std::int64_t results = element_count(graph[node.outputs[0]].shape);
  if (results == 0) return 0;
  const std::int64_t steps = ceil_div(mac_count(graph, node) / results, engine.taps);
  const std::int64_t channels = graph[node.inputs[1]].shape.back();
  // A narrow layer takes several pixels at once.
  const std::int64_t lanes =
      2 * channels > engine.threads ? round_up(channels, engine.threads) : 2 * channels;
  const std::int64_t pixels = results / channels;
  return std::max(static_cast<double>(pixels * lanes * steps) / engine.threads,
                  static_cast<double>(results) / engine.requantisers);
}

double array_cycles_beside(const Context& context, TensorId input, TensorId output) {
  double cycles = 0;
  for (const Node* node : layers_beside(context, input, output))
    cycles += array_cycles(context, *node);
  return cycles;
}

Overlap overlap_with_array(const Context& context, TensorId input, TensorId output) {
  return {.cycles = array_cycles_beside(context, input, output)};
}

std::optional<Overlap> overlap_with_vector_unit(const Context& context, TensorId input,
                                                TensorId output, std::int64_t pixels) {
  const bool follows = follows_vector_unit(context, input, pixels);
  const bool feeds = feeds_vector_unit(context, output, pixels);
  if (!follows && !feeds) return std::nullopt;
  Overlap overlap{0, follows && feeds, context.hardware.config.buffer_memory > 0};
  for (const Node* node : layers_beside(context, input, output))
    overlap.cycles = std::max(overlap.cycles, vector_cycles(context, *node));
  return overlap;
}

}  // namespace takt
