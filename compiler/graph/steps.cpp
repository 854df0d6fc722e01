#include "compiler/graph/steps.h"

#include <fmt/format.h>

#include <map>
#include <string>

namespace takt {
namespace {

std::string without_step_numbers(std::string name) {
  for (std::size_t at = 0; (at = name.find(kStepMark, at)) != std::string::npos;) {
    at += kStepMark.size();
    name.erase(at, name.find_first_not_of("0123456789", at) - at);
  }
  return name;
}

template <typename Describe>
std::vector<std::uint32_t> first_of_kind(const Graph& graph, const Describe& describe) {
  std::vector<std::uint32_t> firsts;
  std::map<std::string, std::uint32_t> by_description;
  std::map<std::string_view, int> namesakes;
  for (const Node& node : graph.nodes) {
    auto first = static_cast<std::uint32_t>(firsts.size());
    if (node.name.find(kStepMark) != std::string::npos) {
      const std::string description =
          fmt::format("{} {} {} {}", without_step_numbers(node.name), namesakes[node.name]++,
                      kind_name(node.operation), describe(node));
      first = by_description.try_emplace(description, first).first->second;
    }
    firsts.push_back(first);
  }
  return firsts;
}

}  // namespace

std::vector<std::uint32_t> first_in_role(const Graph& graph) {
  return first_of_kind(graph, [](const Node&) { return ""; });
}

std::vector<std::uint32_t> first_alike_in_steps(const Graph& graph) {
  return first_of_kind(graph, [&](const Node& node) {
    std::string formats;
    for (const auto* tensors : {&node.inputs, &node.outputs}) {
      for (const TensorId id : *tensors) {
        const Tensor& tensor = graph[id];
        formats += fmt::format("{} {} {} {} {};", shape_text(tensor.shape), info(tensor.type).name,
                               tensor.scale(), tensor.zero_point(),
                               tensor.constant ? tensor.constant.identity() : 0);
      }
    }
    return formats;
  });
}

}  // namespace takt
