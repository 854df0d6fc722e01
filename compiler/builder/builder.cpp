#include "compiler/builder/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/graph/prune.h"
#include "compiler/graph/shapes.h"
#include "compiler/graph/traits.h"
#include "compiler/reference/interpreter.h"
#include "support/error.h"
#include "support/hash.h"

namespace takt {
namespace {

constexpr int kMaxFoldDepth = 1000;
constexpr std::int64_t kMaxFoldedElements = std::int64_t{1} << 30;

void check_tensor(const Tensor& tensor) {
  check_shape(tensor.name, tensor.shape);
  if (!tensor.constant && element_count(tensor.shape) == 0) {
    refuse("tensor '{}' of {} has no elements; every size must be at least 1", tensor.name,
           shape_text(tensor.shape));
  }
  if (!tensor.quantisation) return;
  const auto& [scales, zero_points, axis] = *tensor.quantisation;
  const bool along_axis =
      axis >= 0 && axis < std::ssize(tensor.shape) && std::ssize(scales) == tensor.shape[axis];
  if (scales.empty() || scales.size() != zero_points.size() || (scales.size() > 1 && !along_axis)) {
    refuse(
        "tensor '{}' of {} has {} scales and {} zero points; it needs one of each, or one for "
        "each index of axis {}",
        tensor.name, shape_text(tensor.shape), scales.size(), zero_points.size(), axis);
  }
}

/// Where a per-channel axis of `from` lies after an operation that gives the shape `to`.
std::optional<int> moved_axis(const Operation& operation, const Shape& from, int axis,
                              const Shape& to) {
  if (const auto* transpose = std::get_if<op::Transpose>(&operation)) {
    return std::ranges::find(transpose->permutation, axis) - transpose->permutation.begin();
  }
  if (!is_one_of<op::Reshape>(operation)) return std::nullopt;
  const Shape strides = dense_strides(to);
  for (int a = 0; a < std::ssize(to); ++a) {
    if (to[a] == from[axis] && strides[a] == dense_strides(from)[axis]) return a;
  }
  return std::nullopt;
}

void inherit_format(const Operation& operation, const Tensor& from, Tensor& to) {
  if (gives_indices(operation)) to.type = ElementType::I32;
  if (compares(operation)) to.type = ElementType::Bool;
  if (gives_indices(operation) || compares(operation) || is_detection(operation)) return;
  to.type = from.type;
  to.quantisation = from.quantisation;
  if (!from.quantisation || from.quantisation->scales.size() == 1) return;
  if (const auto axis = moved_axis(operation, from.shape, from.quantisation->axis, to.shape)) {
    to.quantisation->axis = *axis;
  } else {  // the channels are mixed up, so only the real values can carry on
    to.type = ElementType::F32;
    to.quantisation.reset();
  }
}

/// The groups of a constant that is folded from `from`, if its values stay as they are.
std::optional<FourBitGroups> moved_groups(const Operation& operation, const Tensor& from,
                                          const Tensor& to) {
  std::optional<FourBitGroups> groups = from.constant.four_bits();
  const bool keeps_integers = only_moves_data(operation) || is_one_of<op::Reinterpret>(operation);
  if (!groups || !(keeps_integers || (is_one_of<op::Convert>(operation) && is_float(to.type))))
    return std::nullopt;
  if (groups->length == FourBitGroups::kWholeTensor || !only_moves_data(operation)) return groups;
  const std::optional<int> axis = moved_axis(operation, from.shape, groups->axis, to.shape);
  if (!axis) return std::nullopt;
  groups->axis = *axis;
  return groups;
}

std::string format_recipe(const Tensor& tensor) {
  const auto bytes = [](const auto& numbers) {
    return hash_of_text(
        {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof numbers[0]});
  };
  const Quantisation steps = tensor.quantisation.value_or(Quantisation{});
  return fmt::format("{} {} {} {} {}", info(tensor.type).name, shape_text(tensor.shape),
                     bytes(steps.scales), bytes(steps.zero_points), steps.axis);
}

/// All that decides the values of `output`, for the operations that lead to a layer's weights.
std::optional<std::string> recipe_of(const Operation& operation, const Tensor& input,
                                     const Tensor& output) {
  std::string settings;
  if (const auto* transpose = std::get_if<op::Transpose>(&operation)) {
    settings = fmt::to_string(fmt::join(transpose->permutation, " "));
  } else if (const auto* convert = std::get_if<op::Convert>(&operation)) {
    settings = std::to_string(static_cast<int>(convert->rule));
  } else if (!is_one_of<op::Reshape, op::Reinterpret>(operation)) {
    return std::nullopt;
  }
  return fmt::format("{} {} from {} to {}", kind_name(operation), settings, format_recipe(input),
                     format_recipe(output));
}

/// The value of a node's only output, from constant inputs.
Constant folded(const Graph& graph, Node node, const Tensor& output) {
  Graph alone;
  for (TensorId& input : node.inputs) {
    alone.tensors.push_back(graph[input]);
    input = static_cast<TensorId>(alone.tensors.size() - 1);
  }
  const bool missing =
      std::ranges::any_of(alone.tensors, [](const Tensor& t) { return t.constant.missing(); });
  alone.outputs = node.outputs = {static_cast<TensorId>(alone.tensors.size())};
  alone.tensors.push_back(output);
  alone.nodes = {std::move(node)};
  return Constant(
      [alone = std::move(alone)] {
        const Tensor& result = alone.tensors.back();
        if (element_count(result.shape) > kMaxFoldedElements) {
          refuse("constant '{}' of {} is past the limit of {} elements", result.name,
                 shape_text(result.shape), kMaxFoldedElements);
        }
        return std::move(interpret(alone, {})[0]);
      },
      missing);
}

}  // namespace

TensorId GraphBuilder::input(std::string name, Shape shape, ElementType type,
                             std::optional<Quantisation> quantisation) {
  graph_.inputs.push_back(
      constant(Tensor{std::move(name), std::move(shape), type, std::move(quantisation)}));
  return graph_.inputs.back();
}

TensorId GraphBuilder::constant(std::string name, Array values,
                                std::optional<Quantisation> quantisation) {
  Tensor tensor{std::move(name), values.shape, values.type, std::move(quantisation)};
  tensor.constant = Constant(std::move(values));
  return constant(std::move(tensor));
}

TensorId GraphBuilder::constant(Tensor tensor) {
  check_tensor(tensor);
  graph_.tensors.push_back(std::move(tensor));
  return static_cast<TensorId>(graph_.tensors.size() - 1);
}

TensorId GraphBuilder::state(Tensor tensor, Constant initial) {
  graph_.usage.states.push_back(
      {static_cast<int>(graph_.inputs.size()), 0, true, std::move(initial)});
  const TensorId id = input(tensor.name, tensor.shape, tensor.type, tensor.quantisation);
  return next_state_[id] = id;
}

void GraphBuilder::assign_state(TensorId state, TensorId next) {
  if (graph_[state].shape != graph_[next].shape) {
    refuse("its state '{}' is {}, and would become {}", graph_[state].name,
           shape_text(graph_[state].shape), shape_text(graph_[next].shape));
  }
  next_state_.at(state) = next;
}

TensorId GraphBuilder::scalar(float value) {
  return constant(fmt::format("{}", value), Array::of(ElementType::F32, {}, {value}));
}

TensorId GraphBuilder::add(const std::string& name, Operation operation,
                           std::vector<TensorId> inputs) {
  return add_node({name, operation, inputs},
                  [&](Tensor& output) { inherit_format(operation, graph_[inputs[0]], output); });
}

TensorId GraphBuilder::add(const std::string& name, Operation operation,
                           std::vector<TensorId> inputs, ElementType type,
                           std::optional<Quantisation> quantisation) {
  return add_node({name, std::move(operation), std::move(inputs)}, [&](Tensor& output) {
    output.type = type;
    output.quantisation = quantisation;
  });
}

TensorId GraphBuilder::add_node(Node node, const std::function<void(Tensor&)>& set_format) {
  const std::vector<Shape> shapes = infer_shapes(graph_, node);
  const bool folds =
      shapes.size() == 1 && !is_one_of<op::UserLayer>(node.operation) &&
      std::ranges::all_of(node.inputs, [&](TensorId id) { return bool{graph_[id].constant}; });
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    Tensor output{i == 0 ? node.name : fmt::format("{}:{}", node.name, i), shapes[i]};
    set_format(output);
    if (folds) {
      const Tensor& source = graph_[node.inputs[0]];
      output.constant = folded(graph_, node, output);
      output.constant.mark_four_bits(moved_groups(node.operation, source, output));
      if (const auto recipe = recipe_of(node.operation, source, output))
        output.constant = source.constant.derived(*recipe, output.constant);
    }
    node.outputs.push_back(constant(std::move(output)));
  }
  const TensorId first = node.outputs[0];
  if (!folds) {
    for (const TensorId id : node.outputs) producers_[id] = graph_.nodes.size();
    graph_.nodes.push_back(std::move(node));
    return first;
  }
  int& depth = fold_depth_[first];
  for (const TensorId input : node.inputs) depth = std::max(depth, fold_depth_[input] + 1);
  if (depth > kMaxFoldDepth) {
    refuse("constant '{}' ends a chain of more than {} constant layers, which is the limit",
           node.name, kMaxFoldDepth);
  }
  note_integer_form(node);
  return first;
}

void GraphBuilder::note_integer_form(const Node& folded) {
  const TensorId x = folded.inputs[0], y = folded.outputs[0], integers = integer_form(x);
  if (!is_float(graph_[y].type) || !graph_[integers].quantisation ||
      size_of(graph_[integers].type) > 1) {
    return;
  }
  if (is_one_of<op::Convert>(folded.operation)) {
    integer_forms_[y] = integers;
  } else if (integers != x && only_moves_data(folded.operation)) {
    const TensorId moved = add(folded.name + "/integers", folded.operation, {integers});
    if (graph_[moved].quantisation) integer_forms_[y] = moved;
  }
}

TensorId GraphBuilder::integer_form(TensorId id) const {
  const auto found = integer_forms_.find(id);
  return found == integer_forms_.end() ? id : found->second;
}

const Node* GraphBuilder::producer(TensorId id) const {
  const auto found = producers_.find(id);
  return found == producers_.end() ? nullptr : &graph_.nodes[found->second];
}

Graph GraphBuilder::finish(std::string name, std::vector<TensorId> outputs) && {
  graph_.name = std::move(name);
  graph_.outputs = std::move(outputs);
  for (StatePair& state : graph_.usage.states) {
    const TensorId input = graph_.inputs[state.input];
    state.output = static_cast<int>(graph_.outputs.size());
    graph_.outputs.push_back(
        add(graph_[input].name + "/next", op::Reshape{graph_[input].shape}, {next_state_[input]}));
  }
  prune(graph_);
  return std::move(graph_);
}

}  // namespace takt
