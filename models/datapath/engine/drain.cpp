#include "models/datapath/engine/drain.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "isa/config/scale_range.h"
#include "models/datapath/requantise.h"
#include "support/error.h"

namespace takt {
namespace {

constexpr Scale kUnitScale{1 << 30, 1};

bool is_bare(const Dot& dot) { return dot.output_type == code(ElementType::I32); }

/// A maximum and an int32 result are not scaled, and a maximum has no bias either.
std::vector<ChannelParameters> channel_records(const Dot& dot, const Results& results,
                                               std::int32_t largest_shift) {
  if (dot.reduction == code(Reduction::Maximum)) return {{0, kUnitScale}};
  std::vector<ChannelParameters> channels(dot.channels);
  std::memcpy(channels.data(), results.parameters, std::span(channels).size_bytes());
  for (ChannelParameters& channel : channels) {
    if (is_bare(dot)) channel.scale = kUnitScale;
    check_shift(channel.scale, largest_shift, "channel");
  }
  return channels;
}

ResultRange result_range(const Dot& dot) {
  const bool clamps = dot.wrap == 0 && !is_bare(dot);
  const bool has_zero = dot.reduction != code(Reduction::Maximum) && !is_bare(dot);
  return {static_cast<Rounding>(dot.rounding), has_zero ? dot.output_zero : 0,
          clamps ? dot.lowest : INT64_MIN, clamps ? dot.highest : INT64_MAX};
}

}  // namespace

void drain_tile(const Dot& dot, const SumTile<float>& tile, const Results& results) {
  finish_sums(dot, results.parameters, tile);
  for (int p = 0; p < tile.pixels; ++p) {
    std::memcpy(results.pixels[p], tile.sums + p * tile.stride, tile.channels * sizeof(float));
  }
}

void drain_tile(const Dot& dot, const SumTile<std::int32_t>& tile, const Results& results) {
  requantise_rows({tile.sums, tile.pixels, tile.channels, tile.stride},
                  channel_records(dot, results, results.largest_shift), result_range(dot));
  for (int p = 0; p < tile.pixels; ++p) {
    const std::span<const std::int32_t> words(tile.sums + p * tile.stride, tile.channels);
    if (is_bare(dot)) {
      std::memcpy(results.pixels[p], words.data(), words.size_bytes());
    } else {
      low_bytes(words, results.pixels[p]);
    }
  }
}

void drain_tile(const Dot& dot, const SumTile<std::int64_t>& tile, const Results& results) {
  const std::vector<ChannelParameters> channels = channel_records(dot, results, 1);
  const ResultRange range = result_range(dot);
  const std::int64_t bytes = size_of(ElementType(dot.output_type));
  for (int p = 0; p < tile.pixels; ++p) {
    for (int n = 0; n < tile.channels; ++n) {
      const std::int64_t biased = tile.sums[p * tile.stride + n] + channels[n].bias;
      const std::int64_t scaled = ((biased * 2 >> (1 - channels[n].scale.shift)) + 1) >> 1;
      const std::int64_t result =
          std::min(std::max(scaled + range.zero, range.lowest), range.highest);
      std::memcpy(results.pixels[p] + n * bytes, &result, bytes);
    }
  }
}

}  // namespace takt
