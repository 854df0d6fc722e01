#include "compiler/passes/seeding.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "compiler/graph/traits.h"
#include "compiler/passes/constants.h"
#include "compiler/passes/prepare.h"
#include "compiler/reference/kernels.h"

namespace takt {
namespace {

/// SplitMix64: quick enough for 25 million weights, and the same on every platform.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t stream) : state_(seed) {
    state_ = next() ^ stream;
    state_ = next();
  }

  std::uint64_t next() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }
  float between(float lowest, float highest) {
    return lowest +
           (highest - lowest) * static_cast<float>(static_cast<int>(next() >> 40)) * 0x1p-24F;
  }
  /// Of variance one, and nearly normal.
  float bell() { return between(-1, 1) + between(-1, 1) + between(-1, 1); }

 private:
  std::uint64_t state_;
};

/// Follows a small sample of each tensor's values through the graph, which tells how large the
/// input of each weighted layer is for far less than running the network.
class Seeder {
 public:
  Seeder(Graph& graph, std::uint64_t seed)
      : graph_(graph), seed_(seed), random_(seed, UINT64_MAX), samples_(graph.tensors.size()) {}

  void visit(const Node& node) {
    Reals y = is_weighted(node.operation) ? weighted(node) : unweighted(node);
    if (const op::Clamp* clamp = fused_clamp(node.operation)) {
      for (double& value : y.values)
        value = std::min<double>(std::max<double>(value, clamp->lowest), clamp->highest);
    }
    samples_[node.outputs[0]].assign(y.values.begin(), y.values.end());
  }

 private:
  static constexpr std::int64_t kSampleSize = 2048;

  bool lacks(TensorId id) const { return graph_[id].constant && graph_[id].constant.missing(); }

  void fill(TensorId id, float lowest, float highest) {
    if (!lacks(id)) return;
    Tensor reals{graph_[id].name, graph_[id].shape};
    reals.constant = Constant([=, shape = reals.shape, random = RandomStream(seed_, id)]() mutable {
      Array values = Array::zeros(ElementType::F32, shape);
      for (float& value : values.as<float>()) value = random.between(lowest, highest);
      return values;
    });
    reals.constant = graph_[id].constant.derived(
        fmt::format("seed {} {}", seed_, shape_text(reals.shape)), reals.constant);
    if (is_float(graph_[id].type)) reals.constant.mark_four_bits(graph_[id].constant.four_bits());
    graph_[id] = converted_constant(reals, graph_[id].type, graph_[id].quantisation);
    samples_[id].resize(kSampleSize);
    for (float& value : samples_[id]) value = random_.between(lowest, highest);
  }

  /// In a new order each time, so that two operands are independent.
  Reals draw(TensorId id) {
    const Tensor& tensor = graph_[id];
    const std::vector<float>& own = samples_[id];
    const Array* stored = own.empty() && tensor.constant ? &tensor.constant.values() : nullptr;
    const Range range = tensor.quantisation ? representable_range(tensor) : Range{-1, 1};
    Reals sample({kSampleSize});
    // An odd step visits every place of a power of two.
    const std::uint64_t first = random_.next(), step = random_.next() | 1;
    for (std::int64_t i = 0; i < kSampleSize; ++i) {
      if (!own.empty()) {
        sample.values[i] = own[(first + i * step) % kSampleSize];
      } else if (stored != nullptr && stored->size() > 0) {
        const auto index = static_cast<std::int64_t>(random_.next() % stored->size());
        sample.values[i] = (stored->get(index) - tensor.zero_point()) * tensor.scale();
      } else {
        sample.values[i] = random_.between(range.lowest, range.highest);
      }
    }
    return sample;
  }

  double mean_square(TensorId id) {
    const std::vector<double> values = draw(id).values;
    const double mean =
        std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / kSampleSize;
    return std::isnormal(mean) ? mean : 1;
  }

  Reals weighted(const Node& node) {
    const double products = static_cast<double>(mac_count(graph_, node)) /
                            static_cast<double>(element_count(graph_[node.outputs[0]].shape));
    fill(node.inputs[0], -1, 1);
    const double gain = products * mean_square(node.inputs[0]);
    const auto bound = static_cast<float>(std::sqrt(3 / gain));
    const double deviation =
        lacks(node.inputs[1]) ? 1 : std::sqrt(gain * mean_square(node.inputs[1]));
    fill(node.inputs[1], -bound, bound);
    if (node.inputs.size() > 2) fill(node.inputs[2], -0.1F, 0.1F);
    Reals y({kSampleSize});
    for (double& value : y.values) value = deviation * random_.bell();
    return y;
  }

  Reals unweighted(const Node& node) {
    using enum op::Binary::Kind;
    const auto* binary = std::get_if<op::Binary>(&node.operation);
    const bool scales = binary != nullptr && (binary->kind == Multiply || binary->kind == Divide);
    const auto* norm = std::get_if<op::Normalise>(&node.operation);
    reference::Operands x;
    for (const TensorId id : node.inputs) {
      const bool is_gain = scales || (norm != nullptr && x.size() == 1);
      fill(id, is_gain ? 0.5F : 0.05F, is_gain ? 1.5F : 0.3F);
      x.push_back(draw(id));
    }
    Reals y = x[0];
    const auto* pool = std::get_if<op::Pool>(&node.operation);
    if (binary != nullptr) {
      reference::compute(*binary, x, y);
    } else if (const auto* unary = std::get_if<op::Unary>(&node.operation)) {
      reference::compute(*unary, x, y);
    } else if (norm != nullptr) {
      reference::compute(op::Normalise{{0}, norm->centres, norm->epsilon}, x, y);
    } else if (is_one_of<op::Select>(node.operation)) {
      y = graph_[node.inputs[0]].constant ? x[1] : x[0];
    } else if (pool != nullptr && pool->kind == op::Pool::Kind::Maximum) {
      // Neighbours are much alike, so a window is worth about two independent values.
      reference::compute(op::Binary{Maximum}, {x[0], draw(node.inputs[0])}, y);
    } else if (is_one_of<op::Concat>(node.operation)) {
      for (std::int64_t i = 0; i < kSampleSize; ++i) y.values[i] = x[i % x.size()].values[i];
    }
    return y;
  }

  Graph& graph_;
  std::uint64_t seed_;
  RandomStream random_;
  std::vector<std::vector<float>> samples_;
};

}  // namespace

void seed_missing_constants(Graph& graph, std::uint64_t seed) {
  if (std::ranges::none_of(graph.tensors,
                           [](const Tensor& t) { return t.constant && t.constant.missing(); }))
    return;
  Seeder seeder(graph, seed);
  for (const Node& node : graph.nodes) seeder.visit(node);
}

std::vector<Array> seeded_inputs(const Graph& graph, std::uint64_t seed) {
  std::vector<Array> inputs;
  for (const TensorId id : graph.inputs) {
    RandomStream random(~seed, inputs.size());
    const ElementTypeInfo& type = info(graph[id].type);
    // Wide integers are counts or indices, which are small. Every table has two entries.
    const float lowest = type.is_float ? -1 : type.bits > 16 ? 0 : static_cast<float>(type.lowest);
    const float highest = type.is_float ? 1 : type.bits > 16 ? 1 : static_cast<float>(type.highest);
    Array& values = inputs.emplace_back(Array::zeros(graph[id].type, graph[id].shape));
    for (std::int64_t i = 0; i < values.size(); ++i) {
      const float value = random.between(lowest, highest);
      values.set(i, type.is_float ? value : std::round(value));
    }
  }
  return inputs;
}

}  // namespace takt
