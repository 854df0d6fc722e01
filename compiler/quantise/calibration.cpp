#include "compiler/quantise/calibration.h"

#include <algorithm>
#include <bit>

#include "compiler/passes/mask_ranges.h"
#include "compiler/reference/interpreter.h"
#include "support/error.h"

namespace takt {
namespace {

/// Counts floats by their leading bits. Bins are then 1.6% wide at any size, so one pass is
/// enough and an outlier costs the other values no resolution.
class Histogram {
 public:
  void add(std::span<const float> values) {
    counts_.resize(2 * kBinsPerSign);
    for (const float value : values) ++counts_[std::bit_cast<std::uint32_t>(value) >> kDroppedBits];
    total_ += std::ssize(values);
  }

  Range without_tails(Range whole, double share) const {
    if (counts_.empty()) return whole;
    const auto left_out = static_cast<std::int64_t>(share * static_cast<double>(total_));
    // An end that is all tail would leave nothing of a sparse tensor, so it stays.
    const auto reach = [&](std::uint32_t first_bin, float furthest) {
      std::int64_t beyond = 0;
      for (std::uint32_t bin = kBinsPerSign - 1; bin > 0; --bin) {
        beyond += counts_[first_bin + bin];
        if (beyond > left_out)
          return std::min(furthest, std::bit_cast<float>((bin + 1) << kDroppedBits));
      }
      return furthest;
    };
    return {-reach(kBinsPerSign, -whole.lowest), reach(0, whole.highest)};
  }

 private:
  static constexpr int kDroppedBits = 17;
  static constexpr std::size_t kBinsPerSign = std::size_t{1} << (31 - kDroppedBits);

  std::vector<std::int64_t> counts_;
  std::int64_t total_ = 0;
};

}  // namespace

std::vector<Range> calibrate(const Graph& graph, const Samples& samples, double percentile) {
  std::vector<Range> ranges(graph.tensors.size());
  std::vector<Histogram> histograms(graph.tensors.size());
  SoftmaxRanges softmaxes(graph);
  for (std::int64_t run = 0; run < samples.runs; ++run) {
    interpret(graph, samples.inputs(run), [&](TensorId id, const Array& array) {
      if (array.type != ElementType::F32) return;
      const auto values = array.as<float>();
      if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
        refuse(
            "the float network gives NaN or infinity in '{}' on calibration batch {}; check the "
            "weights, and that the data is scaled as in training",
            graph[id].name, run);
      }
      if (values.empty()) return;
      softmaxes.observe(id, array);
      const auto [lowest, highest] = std::ranges::minmax(values);
      ranges[id].include(Range{lowest, highest});
      if (percentile < 100) histograms[id].add(values);
    });
  }
  for (std::size_t id = 0; id < ranges.size(); ++id)
    ranges[id] = histograms[id].without_tails(ranges[id], (100 - percentile) / 100);
  softmaxes.adjust(ranges);
  return ranges;
}

}  // namespace takt
