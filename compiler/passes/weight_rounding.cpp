#include "compiler/passes/weight_rounding.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "compiler/graph/grouped_weights.h"
#include "compiler/passes/constants.h"
#include "support/integer.h"
#include "support/progress.h"

namespace takt {
namespace {

constexpr int kLargestCode = GroupLevels::kLargestCode,
              kLargestSpacing = GroupLevels::kLargestSpacing;
/// Added to the moments' diagonal, as a share of its mean. Few rows say little about a block's
/// correlations, and get more.
constexpr double kLeastDamping = 0.01, kDampingOfFewRows = 0.1;
/// Output channels that are rounded together, so that a block of them stays in the cache.
constexpr std::int64_t kStripChannels = 256;

/// The values' range, which holds zero.
Range range_of_group(std::span<const float> values) {
  Range range;
  for (const float value : values) range.include(value);
  return range;
}

/// The widest step of which all values are multiples, if 16 levels of it span them.
std::optional<float> own_step(std::span<const float> values, float span) {
  constexpr float kTolerance = 0.02F;  // of a step; scales may have come in fp16
  for (int steps = 1; steps <= kLargestCode; ++steps) {
    const float step = span / static_cast<float>(steps);
    const auto is_multiple = [&](float value) {
      return std::abs(std::remainder(value, step)) <= kTolerance * step;
    };
    if (std::ranges::all_of(values, is_multiple)) return step;
  }
  return std::nullopt;
}

/// The step that a group would have if it could choose freely. A group of few values has many that
/// would serve, and takes none above `widest`.
float wanted_step(std::span<const float> values, float widest) {
  const Range range = range_of_group(values);
  const float span = range.highest - range.lowest;
  if (span <= 0) return 0;
  const std::optional<float> own = own_step(values, span);
  return own ? *own / std::ceil(*own / widest) : span / kLargestCode;
}

/// The scale whose multiples come nearest to the groups' steps.
float scale_for_steps(const std::vector<float>& steps, float largest_value) {
  constexpr int kHalfOfCodes = 8, kScalesTried = 24;
  constexpr float kScaleGrowth = 0.02F, kNeedlessGain = 1e-9F;
  const float widest = std::ranges::max(steps);
  const float least = std::max(widest, largest_value / kHalfOfCodes) / kLargestSpacing;
  float best = least, best_error = INFINITY;
  const auto consider = [&](float scale) {
    float error = 0;
    for (const float step : steps) {
      const float miss = (step - scale * std::max(std::round(step / scale), 1.0F)) / widest;
      error += step > 0 ? miss * miss : 0;
    }
    if (scale < least || error >= best_error - kNeedlessGain) return;
    best = scale;
    best_error = error;
  };
  for (int spacing = kLargestSpacing; spacing >= kHalfOfCodes; --spacing)
    consider(widest / static_cast<float>(spacing));
  for (int i = 0; i < kScalesTried; ++i)
    consider(least * (1 + kScaleGrowth * static_cast<float>(i)));
  return best;
}

/// `value` counts in the channel's scale. A NaN gets the first code.
int nearest_value(GroupLevels levels, float value) {
  const float code = value / static_cast<float>(levels.spacing) + static_cast<float>(levels.zero);
  const float within = code > 0 ? std::min<float>(code, kLargestCode) : 0;
  return levels.value(static_cast<int>(std::lrint(within)));
}

/// Tries the spacings and zero points around those that span the values. Narrower ones clip a
/// little, and often lose less.
GroupLevels best_levels(std::span<const float> values, float scale, float step) {
  const Range range = range_of_group(values);
  const int spanning = std::clamp(static_cast<int>(std::lround(step / scale)), 1, kLargestSpacing);
  GroupLevels best{spanning, kLargestCode / 2};
  float best_error = INFINITY;
  for (int spacing = std::max(spanning - 2, 1); spacing <= std::min(spanning + 1, kLargestSpacing);
       ++spacing) {
    const float middle = (range.lowest + range.highest) / 2 / scale / static_cast<float>(spacing);
    const int centred = std::clamp(static_cast<int>(std::lround(kLargestCode / 2.0F - middle)),
                                   std::max(kLargestCode - INT8_MAX / spacing, 0),
                                   std::min(-INT8_MIN / spacing, kLargestCode));
    for (int zero = std::max(centred - 1, 0); zero <= std::min(centred + 1, kLargestCode); ++zero) {
      const GroupLevels levels{spacing, zero};
      if (!levels.are_int8()) continue;
      float error = 0;
      for (const float value : values) {
        const float miss = value / scale - static_cast<float>(nearest_value(levels, value / scale));
        error += miss * miss;
      }
      if (error >= best_error) continue;
      best = levels;
      best_error = error;
    }
  }
  return best;
}

/// Weights [depth, channels], and what is chosen for them.
class WeightRounder {
 public:
  WeightRounder(const Array& reals, std::vector<float>& scales)
      : reals_(reals.as<float>()),
        channels_(reals.shape.back()),
        depth_(reals.size() / channels_),
        scales_(scales),
        levels_(ceil_div(depth_, kWeightGroup) * channels_),
        rounded_(Array::zeros(ElementType::I8, reals.shape)) {}

  Array round(const InputMoments* moments) && {
    for (std::int64_t n = 0; n < channels_; ++n) choose_levels(n);
    for (std::int64_t first = 0; first < depth_; first += InputMoments::kBlock) {
      check_cancelled();
      const std::int64_t size = std::min(InputMoments::kBlock, depth_ - first);
      const std::vector<float> shares =
          moments != nullptr ? moments->compensation(first, size) : std::vector<float>();
      for (std::int64_t n = 0; n < channels_; n += kStripChannels)
        round_strip(first, size, n, shares);
    }
    return std::move(rounded_);
  }

 private:
  void choose_levels(std::int64_t channel) {
    std::vector<float> column(depth_), steps;
    for (std::int64_t k = 0; k < depth_; ++k) column[k] = reals_[k * channels_ + channel];
    const auto group = [&](std::int64_t first) {
      return std::span(column).subspan(first, std::min(kWeightGroup, depth_ - first));
    };
    const Range range = range_of_group(column);
    const float largest = std::max(-range.lowest, range.highest);
    // A channel of next to nothing keeps its placeholder, and becomes zeros.
    if (largest < kLeastScale * INT8_MAX) return;
    constexpr float kFewestSteps = 6.5F;  // from zero to the largest value; int4 has 7 or 8
    for (std::int64_t k = 0; k < depth_; k += kWeightGroup)
      steps.push_back(wanted_step(group(k), largest / kFewestSteps));
    scales_[channel] = scale_for_steps(steps, largest);
    for (std::int64_t g = 0; g < std::ssize(steps); ++g)
      levels_[g * channels_ + channel] =
          best_levels(group(g * kWeightGroup), scales_[channel], steps[g]);
  }

  void round_strip(std::int64_t first_row, std::int64_t rows, std::int64_t first_channel,
                   const std::vector<float>& shares) {
    const std::int64_t width = std::min(kStripChannels, channels_ - first_channel);
    std::vector<float> owed(rows * kStripChannels);
    std::array<float, kStripChannels> errors{};
    for (std::int64_t i = 0; i < rows; ++i) {
      const std::int64_t row = first_row + i;
      for (std::int64_t n = 0; n < width; ++n) {
        const std::int64_t channel = first_channel + n, at = row * channels_ + channel;
        const float exact = reals_[at] / scales_[channel];
        const int value = nearest_value(levels_[row / kWeightGroup * channels_ + channel],
                                        exact + owed[i * kStripChannels + n]);
        rounded_.bytes[at] = static_cast<std::uint8_t>(value);
        errors[n] = exact - static_cast<float>(value);
      }
      for (std::int64_t j = i + 1; j < rows && !shares.empty(); ++j) {
        const float share = shares[i * rows + j];
        float* later = &owed[j * kStripChannels];
        for (std::int64_t n = 0; n < kStripChannels; ++n) later[n] += share * errors[n];
      }
    }
  }

  std::span<const float> reals_;
  std::int64_t channels_, depth_;
  std::vector<float>& scales_;
  std::vector<GroupLevels> levels_;  // [groups, channels]
  Array rounded_;
};

}  // namespace

void InputMoments::add(std::span<const float> values) {
  for (; std::ssize(values) >= depth_; values = values.subspan(depth_), ++rows_) {
    for (std::int64_t i = 0; i < depth_; ++i) {
      const std::int64_t first = round_down(i, kBlock);
      float* sums = &products_[i * kBlock];
      for (std::int64_t j = first; j <= i; ++j) sums[j - first] += values[i] * values[j];
    }
  }
}

// With the moments as (1 + A) D (1 + A)^T, for a strictly upper A, feeding errors forward through
// A leaves each row's rounding alone to count, by its entry of D.
std::vector<float> InputMoments::compensation(std::int64_t first, std::int64_t size) const {
  const auto sums = std::span(products_).subspan(first * kBlock, size * kBlock);
  std::vector<double> lower(sums.begin(), sums.end());
  double trace = 0;
  for (std::int64_t i = 0; i < size; ++i) trace += lower[i * kBlock + i];
  if (!std::isnormal(trace)) return {};
  const double damping =
      kLeastDamping + kDampingOfFewRows * static_cast<double>(size) / static_cast<double>(rows_);
  for (std::int64_t i = 0; i < size; ++i)
    lower[i * kBlock + i] += damping * trace / static_cast<double>(size);

  std::vector<float> shares(size * size);
  for (std::int64_t k = size - 1; k > 0; --k) {
    const double* last = &lower[k * kBlock];
    for (std::int64_t i = 0; i < k; ++i) {
      const double share = last[i] / last[k];
      shares[i * size + k] = static_cast<float>(share);
      for (std::int64_t j = 0; j <= i; ++j) lower[i * kBlock + j] -= share * last[j];
    }
  }
  return shares;
}

Tensor four_bit_weights(const Tensor& weights, bool with_values, const InputMoments* moments) {
  const Tensor reals = converted_constant(weights, ElementType::F32);
  Tensor result = symmetric_weights(reals, false);
  std::vector<float>& scales = result.quantisation->scales;
  if (with_values) {
    result.constant = Constant(WeightRounder(reals.constant.values(), scales).round(moments));
  } else {
    const auto make = [from = reals.constant, scales]() mutable {
      return WeightRounder(from.values(), scales).round(nullptr);
    };
    result.constant = Constant(make, reals.constant.missing());
  }
  result.constant.mark_four_bits(
      FourBitGroups{kWeightGroup, static_cast<int>(weights.shape.size()) - 2});
  return result;
}

}  // namespace takt
