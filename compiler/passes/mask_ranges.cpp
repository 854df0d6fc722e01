#include "compiler/passes/mask_ranges.h"

#include <algorithm>

#include "compiler/graph/traits.h"
#include "compiler/passes/formats.h"
#include "compiler/passes/masks.h"
#include "compiler/passes/rewriter.h"
#include "compiler/reference/reals.h"

namespace takt {
namespace {

bool hides(float value) { return value <= kSoftMask / 2; }

bool only_hides(const Array& mask) {
  return mask.type == ElementType::F32 &&
         std::ranges::all_of(mask.as<float>(), [](float x) { return x == 0 || hides(x); });
}

}  // namespace

SoftmaxRanges::SoftmaxRanges(const Graph& graph) : graph_(graph), producers_(graph.tensors.size()) {
  // All that saturates then adds less than half a step of the result to a row's sum.
  constexpr float kStepsOfResult = 512;
  constexpr int kMostMaskLayers = 12;
  const std::vector<std::vector<int>> readers = readers_of(graph);
  const auto has_one_use = [&](TensorId id) {
    return readers[id].size() == 1 && std::ranges::count(graph.outputs, id) == 0;
  };
  for (const Node& node : graph.nodes) {
    producers_[node.outputs[0]] = &node;
    const TensorId x = node.inputs[0];
    const auto* softmax = std::get_if<op::Softmax>(&node.operation);
    if (softmax == nullptr || softmax->logarithm || softmax->beta <= 0 || !has_one_use(x)) continue;
    const auto length = static_cast<float>(graph[x].shape[softmax->axis]);
    Floor& floor =
        floors_[x] = {softmax->axis, std::log(length * kStepsOfResult) / softmax->beta, {x}};
    const Node* source = producers_[x];
    for (;
         source != nullptr && only_moves_data(source->operation) && has_one_use(source->inputs[0]);
         source = producers_[source->inputs[0]])
      floor.tensors.push_back(source->inputs[0]);
    if (!is_binary(source, op::Binary::Kind::Add)) continue;
    for (const int i : {1, 0}) {
      const TensorId mask = source->inputs[i], scores = source->inputs[1 - i];
      if (!bounds_of(mask, kMostMaskLayers)) continue;
      if (has_one_use(scores)) floor.scores = scores;
      floor.mask = mask;
      only_hides_[mask] = !graph[mask].constant || only_hides(graph[mask].constant.values());
      break;
    }
  }
}

/// For a tensor that comes from constants and from inputs of ones and zeros.
std::optional<SoftmaxRanges::Bounds> SoftmaxRanges::bounds_of(TensorId id, int depth) {
  const Tensor& tensor = graph_[id];
  const Node* node = producers_[id];
  if (mask_bounds_.contains(id)) return mask_bounds_[id];
  if (const auto number = single_number(tensor))
    return Bounds{static_cast<float>(*number), static_cast<float>(*number)};
  if (tensor.constant)
    return Bounds{range_of_constant(tensor).lowest, range_of_constant(tensor).highest};
  if (node == nullptr || tensor.is_plain_integer()) return mask_bounds_[id] = {0, 1};
  using enum op::Binary::Kind;
  const bool picks = picks_values(node->operation) || is_one_of<op::Convert>(node->operation);
  const bool multiplies = is_binary(node, Multiply), subtracts = is_binary(node, Subtract);
  if (depth == 0 || !(picks || multiplies || subtracts || is_binary(node, Add))) return {};
  std::vector<float> ends;
  for (std::size_t i = 0; i < (picks ? value_inputs(*node) : 2); ++i) {
    const std::optional<Bounds> part = bounds_of(node->inputs[i], depth - 1);
    if (!part) return {};
    ends.insert(ends.end(), {part->lowest, part->highest});
  }
  if (!picks) {
    const auto of = [&](int a, int b) {
      return multiplies ? ends[a] * ends[b] : subtracts ? ends[a] - ends[b] : ends[a] + ends[b];
    };
    ends = {of(0, 2), of(0, 3), of(1, 2), of(1, 3)};
  }
  return mask_bounds_[id] = {std::ranges::min(ends), std::ranges::max(ends)};
}

void SoftmaxRanges::observe(TensorId id, const Array& values) {
  if (const auto mask = only_hides_.find(id); mask != only_hides_.end())
    mask->second = mask->second && only_hides(values);
  const auto found = floors_.find(id);
  if (found == floors_.end() || values.type != ElementType::F32) return;
  Floor& floor = found->second;
  const AxisSplit rows(values.shape, floor.axis);
  const auto scores = values.as<float>();
  for (std::int64_t row = 0; row < rows.outer * rows.inner; ++row) {
    float peak = -INFINITY;
    for (std::int64_t k = 0; k < rows.size; ++k)
      peak = std::max(peak, scores[rows.at(row / rows.inner, k, row % rows.inner)]);
    if (!hides(peak)) floor.least_peak = std::min(floor.least_peak, peak);
  }
}

void SoftmaxRanges::adjust(std::vector<Range>& ranges) const {
  for (const auto& [id, bounds] : mask_bounds_) ranges[id].include({bounds.lowest, bounds.highest});
  for (const auto& [input, floor] : floors_) {
    if (std::isinf(floor.least_peak)) continue;
    const bool masked = floor.mask && only_hides_.at(*floor.mask);
    // A hidden score saturates, so the range must reach the floor though no sample hides one.
    const bool may_hide =
        masked && mask_bounds_.contains(*floor.mask) && hides(mask_bounds_.at(*floor.mask).lowest);
    for (const TensorId id : floor.tensors) {
      ranges[id].lowest = std::clamp(floor.least_peak - floor.margin,
                                     may_hide ? -INFINITY : ranges[id].lowest, 0.0F);
    }
    // With the same steps before and after the mask, a score is rounded once.
    if (masked && floor.scores) ranges[*floor.scores] = ranges[floor.tensors.back()];
  }
}

}  // namespace takt
