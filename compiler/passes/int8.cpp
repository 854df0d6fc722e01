#include "compiler/passes/int8.h"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <set>

#include "compiler/graph/steps.h"
#include "compiler/graph/traits.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/mask_ranges.h"
#include "compiler/passes/output_parts.h"
#include "compiler/passes/user_tables.h"
#include "compiler/reference/interpreter.h"

namespace takt {
namespace {

/// Integer softmax is defined for one output format only, as in TFLite.
std::optional<Quantisation> fixed_quantisation(const Operation& operation) {
  const auto* softmax = std::get_if<op::Softmax>(&operation);
  if (softmax == nullptr) return std::nullopt;
  return softmax->logarithm ? Quantisation{{1.0F / 16}, {INT8_MAX}}
                            : Quantisation{{1.0F / 256}, {INT8_MIN}};
}

/// Attention's probabilities are small in long rows, so they get steps of their own.
bool weighs_values(const Graph& graph, const std::vector<std::vector<int>>& readers, TensorId id) {
  return std::ranges::any_of(readers[id], [&](int reader) {
    const Node& node = graph.nodes[reader];
    return is_one_of<op::MatMul>(node.operation) ||
           (only_moves_data(node.operation) && weighs_values(graph, readers, node.outputs[0]));
  });
}

/// Rotary embeddings take sines of positions times frequencies, which eight bits cannot hold. These
/// are the float tensors on the way from integers to a sine or a cosine.
std::set<TensorId> angles_of(const Graph& graph) {
  std::vector<bool> from_integers(graph.tensors.size());
  for (const Node& node : graph.nodes) {
    from_integers[node.outputs[0]] =
        !is_one_of<op::Take>(node.operation) && std::ranges::all_of(node.inputs, [&](TensorId id) {
          return graph[id].constant || graph[id].is_plain_integer() || from_integers[id];
        });
  }
  std::set<TensorId> angles;
  for (auto node = graph.nodes.rbegin(); node != graph.nodes.rend(); ++node) {
    const auto* unary = std::get_if<op::Unary>(&node->operation);
    const bool turns = unary != nullptr &&
                       (unary->kind == op::Unary::Kind::Sin || unary->kind == op::Unary::Kind::Cos);
    if (!turns && !angles.contains(node->outputs[0])) continue;
    for (const TensorId id : node->inputs) {
      if (from_integers[id] && is_float(graph[id].type)) angles.insert(id);
    }
  }
  return angles;
}

}  // namespace

void observe_ranges(const Graph& graph, const std::vector<Array>& inputs,
                    std::vector<Range>& ranges) {
  ranges.resize(graph.tensors.size());
  std::vector<Range> seen(ranges.size());
  SoftmaxRanges softmaxes(graph);
  interpret(graph, inputs, [&](TensorId id, const Array& values) {
    if (values.type != ElementType::F32) return;
    for (const float value : values.as<float>()) seen[id].include(value);
    softmaxes.observe(id, values);
  });
  softmaxes.adjust(seen);
  for (std::size_t id = 0; id < seen.size(); ++id) ranges[id].include(seen[id]);
}

void quantise_tensors(Graph& graph, const std::vector<Range>& ranges) {
  const auto is_fp32 = [&](TensorId id) { return graph[id].type == ElementType::F32; };
  boost::disjoint_sets_with_storage<> sharing(graph.tensors.size());
  std::map<std::size_t, Quantisation> fixed;  // by tensor
  std::set<TensorId> stay_float = angles_of(graph);
  for (const TensorId id : outputs_of_unlike_parts(graph)) stay_float.insert(id);
  const std::vector<std::vector<int>> readers = readers_of(graph);
  for (const Node& node : graph.nodes) {
    const TensorId output = node.outputs[0];
    const bool concatenates = is_one_of<op::Concat>(node.operation);
    if (concatenates && stay_float.contains(output)) continue;
    const bool keeps_format = picks_values(node.operation) || sees_stored_integers(node.operation);
    // Boxes, labels and scores have no common scale.
    if (is_detection(node.operation) || (keeps_format && stay_float.contains(node.inputs[0]))) {
      stay_float.insert(node.outputs.begin(), node.outputs.end());
    } else if (const auto own = fixed_quantisation(node.operation);
               own && !weighs_values(graph, readers, output)) {
      fixed[output] = *own;
    } else if (const Tensor& x = graph[node.inputs[0]];
               is_one_of<op::Convert>(node.operation) && is_fp32(output) && x.quantisation &&
               x.quantisation->scales.size() == 1 && size_of(x.type) == 1) {
      // Bytes that become floats, such as a camera's pixels, keep their own steps.
      const auto lowest = static_cast<std::int32_t>(info(x.type).lowest);
      fixed[output] = {{x.scale()}, {x.zero_point() - lowest + INT8_MIN}};
    } else if (keeps_format && !concatenates && fixed.contains(node.inputs[0])) {
      fixed[output] = fixed[node.inputs[0]];
    } else if (keeps_format && is_fp32(output)) {
      for (const TensorId id : node.inputs) {
        if (is_fp32(id) && !fixed.contains(id)) sharing.union_set(id, output);
      }
    }
  }

  for (std::size_t n = 0; const std::uint32_t first : first_in_role(graph)) {
    const TensorId own = graph.nodes[n++].outputs[0], other = graph.nodes[first].outputs[0];
    if (is_fp32(own) && is_fp32(other)) sharing.union_set(own, other);
  }

  std::vector<Range> shared(graph.tensors.size(), ranges.empty() ? kPlaceholderRange : Range{});
  for (TensorId id = 0; id < std::ssize(ranges); ++id)
    shared[sharing.find_set(id)].include(ranges[id]);

  // No bias can make up for the zero points in a product with computed weights.
  std::set<std::size_t> centred;
  for (const Node& node : graph.nodes) {
    if (!is_weighted(node.operation) || graph[node.inputs[1]].constant) continue;
    for (const int i : {0, 1}) centred.insert(sharing.find_set(node.inputs[i]));
  }

  std::map<std::size_t, Quantisation> chosen;  // by group
  std::map<float, float> last_scale;           // for each scale asked for, the last one given
  change_formats(graph, [&](TensorId id, Tensor& tensor) {
    if (tensor.type != ElementType::F32 || stay_float.contains(id)) return;
    const std::size_t group = sharing.find_set(id);
    const auto [entry, is_new] =
        chosen.try_emplace(group, (centred.contains(group) ? symmetric : spanning)(shared[group]));
    if (is_new) {
      // Equal formats allow short cuts, which must not depend on what the values happen to be.
      float& scale = entry->second.scales[0];
      float& last = last_scale.try_emplace(scale, scale).first->second;
      scale = last = std::nextafter(last, INFINITY);
    }
    tensor.type = ElementType::I8;
    tensor.quantisation = fixed.contains(id) ? fixed[id] : entry->second;
  });
}

}  // namespace takt
