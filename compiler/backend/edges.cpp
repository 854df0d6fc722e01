#include "compiler/backend/edges.h"

#include <algorithm>
#include <numeric>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/lowering.h"

namespace takt {
namespace {

template <typename Kind>
bool is(const Node* node) {
  return node != nullptr && std::holds_alternative<Kind>(node->operation);
}

int index_of(const Context& context, const Node* node) {
  return static_cast<int>(node - context.graph.nodes.data());
}

NumberFormat format_of(const Tensor& tensor) {
  return {tensor.type, tensor.scale(), tensor.zero_point()};
}

/// The axis of `to` that is axis `axis` of `from`, when one is a reshape of the other.
std::optional<int> same_axis(const Shape& from, int axis, const Shape& to) {
  const std::int64_t outer =
      std::accumulate(from.begin(), from.begin() + axis, std::int64_t{1}, std::multiplies<>());
  std::int64_t before = 1;
  for (int a = 0; a < std::ssize(to); before *= to[a++]) {
    if (before == outer && to[a] == from[axis]) return a;
  }
  return std::nullopt;
}

/// The stretches of equal steps in an int8 tensor with a scale for each index; none in any other.
std::vector<OutputPart> parts_of(const Tensor& tensor) {
  std::vector<OutputPart> parts;
  if (tensor.type != ElementType::I8 || !tensor.quantisation) return parts;
  const auto& [scales, zero_points, axis] = *tensor.quantisation;
  for (std::size_t i = 0; scales.size() > 1 && i < scales.size(); ++i) {
    const NumberFormat format{tensor.type, scales[i], zero_points[i]};
    if (parts.empty() || parts.back().format != format) parts.push_back({0, format});
    ++parts.back().length;
  }
  return std::ssize(parts) <= kMostOutputParts ? parts : std::vector<OutputPart>{};
}

/// The driver quantises, dequantises and widens. It does no cast that loses anything.
bool driver_converts(const Tensor& from, const Tensor& to) {
  if (from.quantisation && from.quantisation->scales.size() > 1) return false;
  if (!to.is_plain_integer()) return true;
  return from.is_plain_integer() && info(to.type).lowest <= info(from.type).lowest &&
         info(to.type).highest >= info(from.type).highest;
}

bool rounds_to_even(const Node& node) {
  return is<op::Convert>(&node) &&
         std::get<op::Convert>(node.operation).rule == op::Convert::Rule::TiesToEven;
}

/// The conversions and reshapes that alone lead to an output, last first, and a softmax before
/// them.
std::vector<const Node*> tail_of(const Context& context, TensorId output) {
  std::vector<const Node*> tail;
  if (!context.readers(output).empty()) return tail;
  for (const Node* node = context.producer(output); node != nullptr;
       node = context.producer(node->inputs[0])) {
    if (is<op::Softmax>(node)) {
      const auto& softmax = std::get<op::Softmax>(node->operation);
      if (!softmax.logarithm && same_axis(context.graph[node->inputs[0]].shape, softmax.axis,
                                          context.graph[output].shape))
        tail.push_back(node);
      break;
    }
    if (!is<op::Convert>(node) && !is<op::Reshape>(node)) break;
    if (is<op::Convert>(node)) {
      // The driver makes one conversion of them all, so only the last may round.
      const Tensor &from = context.graph[node->inputs[0]], &to = context.graph[node->outputs[0]];
      const bool loses = to.quantisation || size_of(to.type) < size_of(ElementType::F32);
      if (tail.empty() && !loses && is_float(to.type) && !parts_of(from).empty()) return {node};
      if (!driver_converts(from, to) || (loses && std::ranges::any_of(tail, is<op::Convert>)))
        break;
    }
    tail.push_back(node);
    if (context.readers(node->inputs[0]).size() > 1 || context.is_output(node->inputs[0])) break;
  }
  return tail;
}

const Node* input_conversion(const Context& context, TensorId input) {
  const std::vector<int>& readers = context.readers(input);
  if (readers.size() != 1 || context.is_output(input)) return nullptr;
  const Node* reader = &context.graph.nodes[readers[0]];
  const TensorId converted = reader->outputs[0];
  return is<op::Convert>(reader) && !context.is_output(converted) &&
                 driver_converts(context.graph[input], context.graph[converted])
             ? reader
             : nullptr;
}

/// Whether an output that lies among the inputs is a cache with its past in place.
bool extends_input(const Context& context, TensorId output) {
  const Node* node = context.producer(output);
  while (is<op::Convert>(node) || is<op::Reshape>(node)) node = context.producer(node->inputs[0]);
  return is<op::Concat>(node);
}

}  // namespace

std::vector<bool> host_nodes(const Context& context) {
  const Graph& graph = context.graph;
  std::vector<bool> on_host(graph.nodes.size());
  const auto refused = [&](const Node* node) {
    return !alu_refusal(graph, *node, context.hardware).empty();
  };
  for (const TensorId input : graph.inputs) {
    const Node* convert = input_conversion(context, input);
    if (convert != nullptr && refused(convert)) on_host[index_of(context, convert)] = true;
  }
  for (const TensorId output : graph.outputs) {
    const std::vector<const Node*> tail = tail_of(context, output);
    bool left_processor = false;
    for (auto node = tail.rbegin(); node != tail.rend(); ++node) {
      if (is<op::Reshape>(*node) || on_host[index_of(context, *node)]) continue;
      left_processor = left_processor || refused(*node);
      on_host[index_of(context, *node)] = left_processor;
    }
  }
  return on_host;
}

std::vector<Binding> bind_inputs(Context& context, const std::vector<bool>& on_host) {
  std::vector<Binding> bindings;
  for (const TensorId input : context.graph.inputs) {
    const Node* convert = input_conversion(context, input);
    const TensorId stored =
        convert != nullptr && on_host[index_of(context, convert)] ? convert->outputs[0] : input;
    context.keep(stored);
    context.set_computed(stored);
    const View& view = context.view(stored);
    bindings.push_back({context.graph[input].name, view.shape, view.address, view.strides,
                        format_of(context.graph[stored]), format_of(context.graph[input])});
    bindings.back().ties_to_even = stored != input && rounds_to_even(*convert);
  }
  return bindings;
}

Binding bind_output(Context& context, TensorId output, const std::vector<bool>& on_host,
                    std::int64_t inputs_end) {
  const Graph& graph = context.graph;
  Binding binding{.name = graph[output].name,
                  .shape = graph[output].shape,
                  .stored = format_of(graph[output]),
                  .model = format_of(graph[output])};
  for (const Node* node : tail_of(context, output)) {
    if (!on_host[index_of(context, node)]) continue;
    const bool at_input = std::ranges::any_of(
        graph.inputs, [&](TensorId input) { return input_conversion(context, input) == node; });
    if (at_input) continue;
    binding.stored = format_of(graph[node->inputs[0]]);
    binding.parts = parts_of(graph[node->inputs[0]]);
    if (!binding.parts.empty()) binding.parts_axis = graph[node->inputs[0]].quantisation->axis;
    binding.ties_to_even = binding.ties_to_even || rounds_to_even(*node);
    if (const auto* softmax = std::get_if<op::Softmax>(&node->operation)) {
      binding.host_softmax_axis =
          *same_axis(graph[node->inputs[0]].shape, softmax->axis, binding.shape);
      binding.host_softmax_beta = softmax->beta;
    }
  }

  View view = context.view(output);
  const auto axes = merge_axes(view.shape, view.strides, view.strides);
  const bool scattered =
      std::ranges::any_of(axes, [](const PairedAxis& axis) { return axis.stride <= 0; });
  // Inputs lie first in DRAM; the buffer and the constants have addresses beyond it.
  const bool is_an_input = view.address < inputs_end && !extends_input(context, output);
  if (view.size() > 0 && (scattered || is_an_input || view.address >= kBufferBase)) {
    const View copy = context.scratch(view.shape, view.type);
    copy_on_alu(context, view, copy);
    view = copy;
  }
  binding.address = view.address;
  binding.strides = view.strides;
  return binding;
}

}  // namespace takt
