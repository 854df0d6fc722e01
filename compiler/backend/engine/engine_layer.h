// Every layer that runs on DOT or WINDOW, in one form: a grouped convolution over NHWC views.
#pragma once

#include <functional>

#include <cmath>
#include <span>
#include "compiler/backend/view.h"
#include "compiler/graph/operations.h"
#include "isa/instructions/instruction.h"

namespace takt {

inline constexpr int kBatch = 0, kRows = 1, kColumns = 2, kChannels = 3;

inline bool has_dense_channels(const View& view) {
  return view.shape[kChannels] == 1 || view.strides[kChannels] == size_of(view.type);
}

/// One kernel position and input channel (within its group).
struct Tap {
  std::int64_t row, column, channel;
};

/// One instruction for each chunk of a sum, in which a constant may stand for either operand.
struct Pass {
  std::optional<std::int8_t> input, weight;
};

/// A pixel's output channels in runs of `length`, so many bytes apart in the output and in the
/// residual.
struct ChannelRuns {
  std::int64_t length, output_stride, residual_stride = 0;
};

/// Layers beside one that run on the other kind of engine, and can overlap it band by band of rows.
struct Overlap {
  double cycles = INFINITY;  // of the longest, if that is known
  bool on_both_sides = false;
  bool is_tight = false;  // they hand over on chip, so no transfer hides the wait for a band
};

struct EngineLayer {
  View input, output;       // channels are contiguous
  op::Window window;        // pad_before may be negative; pad_after follows from the output's size
  std::int64_t groups = 1;  // of DOT; each channel is a group of its own for WINDOW
  std::optional<ChannelRuns> runs;  // for bytes whose channels are not all contiguous
  /// The reduction, types, zero points, rounding and clamp that all its instructions share.
  Dot settings;

  /// Writes the weights of one tap for `count` output channels. Never called for timing only.
  std::function<void(Tap tap, std::int64_t first_channel, std::int64_t count, std::uint8_t* to)>
      weights;
  bool same_weights_for_all_taps = false;
  /// If the weights have 4 bits: how many input channels share a spacing, or 0 for all taps.
  std::optional<std::int64_t> four_bit_group;
  /// Instead of `weights`: a [channels in, channels out] matrix that the network computes.
  std::optional<View> computed_weights;
  /// Writes an output channel's record. Never called for timing only.
  std::function<void(std::int64_t channel, std::uint8_t* to)> parameters;
  bool same_record_for_all_channels = false;

  /// Layers that give the same name to their weights, or to their records, share them in DRAM and
  /// on chip. Empty for a layer's own.
  std::string weights_name, parameters_name;
  /// Fills the zeroed table that `settings.lookup` uses. Never called for timing only.
  std::function<void(std::span<TableEntry>)> table;
  /// Parts of one layer that follow each other on a unit give the same name, and load it once.
  std::string table_name;
  /// With Lookup::Residual: what is added, in the shape of the output, and the layer that adds it.
  std::optional<View> residual;
  std::uint32_t residual_layer = 0;
  /// Their sums add up. More than one makes up for the zero points that a cascade lacks.
  std::vector<Pass> passes{Pass()};

  std::optional<Overlap> overlap;
  /// It is one of several parts of a layer, whose first loads and last stores overlap each other.
  bool is_part = false;

  bool weighs() const { return settings.reduction == code(Reduction::Weighted); }
  bool has_parameters() const { return settings.reduction != code(Reduction::Maximum); }
};

}  // namespace takt
