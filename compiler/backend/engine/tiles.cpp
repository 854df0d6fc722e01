#include "compiler/backend/engine/tiles.h"

#include <algorithm>

#include <cstring>
#include <map>
#include <utility>
#include "compiler/backend/engine/pixel_folding.h"
#include "compiler/backend/engine/weight_packing.h"
#include "isa/instructions/latency.h"
#include "isa/instructions/packed_weights.h"
#include "support/integer.h"

namespace takt {
namespace {

/// What an engine waits between two instructions, and a little for the longer program.
constexpr Cycle kCyclesBetweenInstructions = 16;

/// Part of an axis.
struct Span {
  std::int64_t start, count;
};

std::vector<Span> spans_of(std::int64_t whole, std::int64_t tile, std::int64_t offset = 0) {
  std::vector<Span> spans;
  for (std::int64_t start = 0; start < whole; start += tile)
    spans.push_back({offset + start, std::min(tile, whole - start)});
  return spans;
}

struct PixelTile {
  std::int64_t frame;
  Span rows, columns;
};

struct Chunk {
  Span rows, columns, depth;
};

std::vector<PixelTile> pixel_tiles(const Shape& shape, const Tiling& tiling) {
  std::vector<PixelTile> tiles;
  for (std::int64_t frame = 0; frame < shape[kBatch]; ++frame) {
    for (const Span& rows : spans_of(shape[kRows], tiling.rows)) {
      for (const Span& columns : spans_of(shape[kColumns], tiling.columns))
        tiles.push_back({frame, rows, columns});
    }
  }
  return tiles;
}

/// The stored part of the input along an axis, and where the first window starts within it.
std::pair<Span, std::int64_t> reached(const EngineLayer& layer, int axis, const Span& outputs,
                                      const Span& kernel) {
  const op::Window& window = layer.window;
  const std::int64_t first = outputs.start * window.stride[axis] +
                             kernel.start * window.dilation[axis] - window.pad_before[axis];
  const std::int64_t end = first + input_extent(window, axis, outputs.count, kernel.count);
  const std::int64_t start = std::max<std::int64_t>(first, 0);
  return {{start, std::min(end, layer.input.shape[kRows + axis]) - start}, first - start};
}

void expect_tiles(Emitter& emitter, Unit unit, const Shape& shape, const Tiling& tiling,
                  std::int64_t chunks) {
  emitter.expect_instructions(
      static_cast<double>(shape[kBatch] * ceil_div(shape[kRows], tiling.rows) *
                          ceil_div(shape[kColumns], tiling.columns)) *
          static_cast<double>(ceil_div(shape[kChannels], tiling.channels)) *
          static_cast<double>(chunks),
      unit);
}

class TileEmitter {
 public:
  TileEmitter(Emitter& emitter, Unit unit, const EngineLayer& layer, const Tiling& tiling,
              std::vector<PixelTile> pixels)
      : emitter_(emitter),
        unit_(unit),
        engine_(emitter.hardware().engine(unit)),
        layer_(layer),
        tiling_(tiling),
        pixels_(std::move(pixels)) {
    group_depth_ = engine_.per_lane ? 1 : layer.input.shape[kChannels] / layer.groups;
    for (const Span& depth : spans_of(group_depth_, tiling.depth)) {
      for (const Span& rows : spans_of(layer.window.kernel[0], tiling.kernel_rows)) {
        for (const Span& columns : spans_of(layer.window.kernel[1], tiling.kernel_columns))
          chunks_.push_back({rows, columns, depth});
      }
    }
  }

  /// Fills the input slot of a tile, given by its indices, in place of a LOAD.
  std::function<void(std::size_t, std::size_t, const Slot&)> source;

  void begin_group(std::int64_t group) {
    group_ = group;
    const std::int64_t channels = layer_.output.shape[kChannels] / layer_.groups;
    channels_ = spans_of(channels, tiling_.channels, group * channels);
    inputs_.assign(pixels_.size() * chunks_.size(), {});
    weights_.assign(channels_.size() * chunks_.size(), {});
    parameters_.assign(channels_.size(), {});
  }

  void emit_group(std::int64_t group, const TileSink& sink) {
    begin_group(group);
    const std::size_t inner = tiling_.channels_outermost ? pixels_.size() : channels_.size();
    for (std::size_t i = 0; i < pixels_.size() * channels_.size(); ++i) {
      const std::size_t pixel_index = tiling_.channels_outermost ? i % inner : i / inner;
      const std::size_t channel_index = tiling_.channels_outermost ? i / inner : i % inner;
      const Slot result = compute_tile(pixel_index, channel_index);
      const Shape start = start_of(pixel_index, channel_index);
      const Shape counts = counts_of(pixel_index, channel_index);
      if (sink) {
        sink(result, start, counts);
      } else {
        for_each_run(layer_.output, &ChannelRuns::output_stride, start, counts,
                     [&](std::int64_t offset, const View& part, const Shape& strides) {
                       emitter_.store(result.memory, result.address + offset, part, strides);
                     });
      }
    }
  }

  Shape start_of(std::size_t pixel_index, std::size_t channel_index) const {
    const PixelTile& pixels = pixels_[pixel_index];
    return {pixels.frame, pixels.rows.start, pixels.columns.start, channels_[channel_index].start};
  }

  Shape counts_of(std::size_t pixel_index, std::size_t channel_index) const {
    const PixelTile& pixels = pixels_[pixel_index];
    return {1, pixels.rows.count, pixels.columns.count, channels_[channel_index].count};
  }

  /// Leaves the tile, dense, in the unit's output memory.
  Slot compute_tile(std::size_t pixel_index, std::size_t channel_index) {
    const Span& channels = channels_[channel_index];
    const Shape counts = counts_of(pixel_index, channel_index);
    const std::int64_t pixel_bytes = channels.count * size_of(layer_.output.type);
    const Slot result =
        emitter_.allocate(memory(Role::Output), counts[kRows] * counts[kColumns] * pixel_bytes);

    const Tiling whole{counts[kRows],       counts[kColumns],       channels.count,
                       tiling_.kernel_rows, tiling_.kernel_columns, tiling_.depth};
    // Every tile of these channels has the same weights and records.
    Tiling widest = whole;
    widest.columns = tiling_.columns;
    fold_ = engine_.per_lane ? window_fold(emitter_.hardware(), layer_, widest) : 1;
    const std::size_t instructions = chunks_.size() * layer_.passes.size();
    for (std::size_t i = 0; i < instructions; ++i) {
      const std::size_t c = i / layer_.passes.size();
      const Chunk& chunk = chunks_[c];
      const Pass& pass = layer_.passes[i % layer_.passes.size()];
      Tiling part = whole;
      part.kernel_rows = chunk.rows.count;
      part.kernel_columns = chunk.columns.count;
      part.depth = chunk.depth.count;
      Dot dot = layer_.settings;
      set_loops(dot, emitter_.hardware(), unit_, layer_.window, part, instructions > 1);
      dot.resume = i > 0 ? 1 : 0;
      dot.hold = i + 1 < instructions ? 1 : 0;
      if (pass.weight) {
        set_constant_weights(dot, *pass.weight);
      } else if (layer_.weighs()) {
        set_weights(dot, channels, chunk,
                    shared_or(weights_[channel_index * chunks_.size() + c], layer_.weights_name,
                              channels, chunk));
      }
      if (dot.hold == 0) set_drain(dot, pixel_index, channel_index);
      Slot own;
      if (pass.input) {
        dot.input_zero = *pass.input;  // limits of zero make all of it padding
      } else {
        set_input(dot, pixel_index, channel_index, chunk,
                  engine_.per_lane ? own : inputs_[pixel_index * chunks_.size() + c]);
      }
      dot.output = result.address;
      dot.output_column_stride = field(pixel_bytes);
      dot.output_row_stride = field(pixel_bytes * counts[kColumns]);
      if (fold_ > 1 && dot.x_limit > 0) {
        emit_folded(dot, part);
      } else if (engine_.per_lane && instructions == 1 && dot.y_limit > 0 &&
                 !is_float(layer_.input.type)) {
        emit_without_padded_rows(dot, part);
      } else {
        emitter_.emit(engine_.per_lane ? Opcode::Window : Opcode::Dot, unit_, dot);
      }
    }
    return result;
  }

 private:
  /// Calls transfer(offset in the dense tile, part of `view`, strides in the tile) to cover a tile.
  template <typename Transfer>
  void for_each_run(const View& view, std::int64_t ChannelRuns::*member, const Shape& start,
                    const Shape& counts, const Transfer& transfer) const {
    if (!layer_.runs) return transfer(0, view.box(start, counts), {});
    const std::int64_t length = layer_.runs->length, stride = *layer_.runs.*member;
    Shape strides = dense_strides(counts);
    strides.insert(strides.begin() + kChannels, length);
    for (std::int64_t done = 0; done < counts[kChannels];) {
      const std::int64_t first = start[kChannels] + done, left = counts[kChannels] - done;
      const std::int64_t count = std::min(length - first % length, left);
      const std::int64_t runs = count == length ? left / length : 1;
      View part = view.box(start, counts);
      part.address += first / length * stride + first % length - start[kChannels];
      part.shape.back() = count;
      part.shape.insert(part.shape.begin() + kChannels, runs);
      part.strides.insert(part.strides.begin() + kChannels, stride);
      transfer(done, part, strides);
      done += runs * count;
    }
  }

  /// A WINDOW in three parts. The middle one, whose columns meet no padding, takes several at once.
  void emit_folded(Dot dot, const Tiling& tile) {
    const std::int64_t pixel = tile.channels * size_of(layer_.input.type);
    const std::int64_t last_start = dot.x_limit - 1 - std::int64_t{dot.runs - 1} * dot.run_step;
    const std::int64_t begin = std::clamp<std::int64_t>(-dot.x_start / pixel, 0, tile.columns);
    const std::int64_t clear =
        std::clamp((last_start - dot.x_start) / pixel + 1, begin, tile.columns);
    const std::int64_t end = begin + round_down(clear - begin, fold_);
    const auto emit = [&](std::int64_t first, std::int64_t columns, std::int64_t fold) {
      if (columns == 0) return;
      Dot part = dot;
      Tiling loops = tile;
      loops.columns = columns / fold;
      loops.channels *= fold;
      set_loops(part, emitter_.hardware(), unit_, layer_.window, loops, false);
      part.x_start += field(first * pixel);
      part.x_step = field(fold * pixel);
      part.x_limit -= field((fold - 1) * pixel);
      part.output += field(first * dot.output_column_stride);
      part.output_column_stride *= field(fold);
      emitter_.emit(Opcode::Window, unit_, part);
      dot.load_table = 0;
    };
    emit(0, begin, 1);
    emit(begin, end - begin, fold_);
    emit(end, tile.columns - end, 1);
  }

  /// Padding adds nothing to an integer WINDOW. So a row at the top or the bottom takes an
  /// instruction of its own, with a shorter kernel, where that saves more than it costs.
  void emit_without_padded_rows(Dot dot, const Tiling& tile) {
    const auto rows_of = [&](std::int32_t first, std::int32_t count) {
      Dot part = dot;
      part.y_start += first * dot.y_step;
      part.output += first * dot.output_row_stride;
      const std::int32_t step = std::max(dot.kernel_row_step, 1);
      const std::int32_t last_start = part.y_start + (count - 1) * dot.y_step;
      const auto above = field(std::clamp<std::int64_t>(ceil_div(std::max(-last_start, 0), step), 0,
                                                        dot.kernel_rows - 1));
      Tiling loops = tile;
      loops.rows = count;
      loops.kernel_rows =
          std::clamp<std::int64_t>(ceil_div(std::max(dot.y_limit - part.y_start, 0), step),
                                   above + 1, dot.kernel_rows) -
          above;
      set_loops(part, emitter_.hardware(), unit_, layer_.window, loops, false);
      part.y_start += above * dot.kernel_row_step;
      part.weights += above * dot.runs * dot.weight_stride;
      part.load_table = first == 0 ? dot.load_table : 0;
      return part;
    };
    const auto cycles = [&](std::int32_t first, std::int32_t end) {
      return dot_latency(engine_, rows_of(first, end - first)) + kCyclesBetweenInstructions;
    };
    std::int32_t top = 0, bottom = dot.rows;
    while (top + 1 < bottom && cycles(top, top + 1) + cycles(top + 1, bottom) < cycles(top, bottom))
      ++top;
    while (top + 1 < bottom &&
           cycles(top, bottom - 1) + cycles(bottom - 1, bottom) < cycles(top, bottom))
      --bottom;
    for (std::int32_t row = 0; row < dot.rows; row = row == top ? bottom : row + 1)
      emitter_.emit(Opcode::Window, unit_, rows_of(row, row == top ? bottom - top : 1));
  }

  Memory memory(Role role) const { return memory_of(unit_, role); }
  static std::int32_t field(std::int64_t value) { return static_cast<std::int32_t>(value); }

  void set_input(Dot& dot, std::size_t pixel_index, std::size_t channel_index, const Chunk& chunk,
                 Slot& slot) {
    const op::Window& window = layer_.window;
    const PixelTile& pixels = pixels_[pixel_index];
    const auto [rows, first_row] = reached(layer_, 0, pixels.rows, chunk.rows);
    const auto [columns, first_column] = reached(layer_, 1, pixels.columns, chunk.columns);
    if (rows.count <= 0 || columns.count <= 0) return;  // all padding, which limits of zero say

    const Span depth = engine_.per_lane
                           ? channels_[channel_index]
                           : Span{group_ * group_depth_ + chunk.depth.start, chunk.depth.count};
    const std::int64_t pixel = depth.count * size_of(layer_.input.type);
    const std::int64_t row = columns.count * pixel;
    if (!emitter_.intact(slot)) {
      slot = emitter_.allocate(memory(Role::Input), rows.count * row);
      if (source) {
        source(pixel_index, channel_index, slot);
      } else {
        emitter_.load(layer_.input.box({pixels.frame, rows.start, columns.start, depth.start},
                                       {1, rows.count, columns.count, depth.count}),
                      slot.memory, slot.address);
      }
    }
    const auto step = [](std::int64_t count, std::int64_t bytes) {
      return field(count > 1 ? bytes : 0);
    };
    dot.input = slot.address;
    dot.y_start = field(first_row * row);
    dot.y_step = step(dot.rows, window.stride[0] * row);
    dot.kernel_row_step = step(dot.kernel_rows, window.dilation[0] * row);
    dot.x_start = field(first_column * pixel);
    dot.x_step = step(dot.columns, window.stride[1] * pixel);
    dot.run_step = step(dot.runs, window.dilation[1] * pixel);
    // The tightest limits, so that the instruction's footprint ends with its tile.
    dot.y_limit = field((rows.count - 1) * row + 1);
    dot.x_limit = field(engine_.per_lane ? row - pixel + 1 : row);
  }

  Packed& shared_or(Packed& own, const std::string& name, const Span& channels,
                    const Chunk& chunk) {
    if (name.empty()) return own;
    const Shape part{index(unit_),
                     layer_.input.shape[kChannels],
                     layer_.output.shape[kChannels],
                     layer_.window.kernel[0],
                     layer_.window.kernel[1],
                     channels.start,
                     channels.count,
                     chunk.rows.start,
                     chunk.rows.count,
                     chunk.columns.start,
                     chunk.columns.count,
                     chunk.depth.start,
                     chunk.depth.count};
    return emitter_.shared(name + " " + shape_text(part));
  }

  template <typename Fill>
  std::int32_t on_chip(Packed& packed, Role role, std::int64_t bytes, const Fill& fill) {
    if (packed.address < 0) {
      packed.address = packed.is_shared ? emitter_.constant(bytes, fill, region_)
                                        : emitter_.step_constant(bytes, fill, region_);
    }
    if (!emitter_.intact(packed.slot)) {
      packed.slot = emitter_.allocate(memory(role), bytes);
      emitter_.load({packed.address, {bytes}, {1}, ElementType::U8}, packed.slot.memory,
                    packed.slot.address);
    }
    return packed.slot.address;
  }

  void set_weights(Dot& dot, const Span& channels, Chunk chunk, Packed& packed) {
    const std::int64_t size = size_of(layer_.input.type);
    const std::int64_t row_bytes =
        weight_row_bytes(emitter_.hardware(), unit_, fold_ * channels.count);
    dot.weight_stride = layer_.same_weights_for_all_taps ? 0 : field(row_bytes);
    if (layer_.computed_weights) {
      if (!emitter_.intact(packed.slot)) {
        packed.slot = emitter_.allocate(memory(Role::Weights), chunk.depth.count * row_bytes);
        emitter_.load(layer_.computed_weights->box({chunk.depth.start, channels.start},
                                                   {chunk.depth.count, channels.count}),
                      packed.slot.memory, packed.slot.address, {row_bytes, size});
      }
      dot.weights = packed.slot.address;
      return;
    }
    if (layer_.same_weights_for_all_taps) chunk = {{0, 1}, {0, 1}, {0, 1}};
    const std::int64_t taps = chunk.rows.count * chunk.columns.count * chunk.depth.count;
    const auto fill = [&](std::span<std::uint8_t> bytes) {
      std::uint8_t* to = bytes.data();
      for (std::int64_t i = 0; i < chunk.rows.count; ++i) {
        for (std::int64_t j = 0; j < chunk.columns.count; ++j) {
          for (std::int64_t k = 0; k < chunk.depth.count; ++k, to += row_bytes) {
            layer_.weights({chunk.rows.start + i, chunk.columns.start + j, chunk.depth.start + k},
                           channels.start, channels.count, to);
            for (std::int64_t f = 1; f < fold_; ++f)
              std::copy_n(to, channels.count * size, to + f * channels.count * size);
          }
        }
      }
    };
    if (!packs_weights(engine_, layer_, dot, chunk.depth.start, chunk.depth.count)) {
      dot.weights = on_chip(packed, Role::Weights, taps * row_bytes, fill);
      return;
    }
    dot.packed = 1;
    dot.weights = on_chip(packed, Role::Weights, weight_rows(engine_, dot) * row_bytes,
                          [&](std::span<std::uint8_t> bytes) {
                            Bytes plain(taps * row_bytes);
                            fill(plain);
                            pack_weights(engine_, dot, plain, bytes);
                          });
  }

  /// Every row of the matrix is the same one.
  void set_constant_weights(Dot& dot, std::int8_t value) {
    dot.weights = on_chip(constant_rows_[value], Role::Weights,
                          weight_row_bytes(emitter_.hardware(), unit_, tiling_.channels),
                          [&](std::span<std::uint8_t> bytes) { std::ranges::fill(bytes, value); });
  }

  /// The records, the residuals, and for the layer's first results the table.
  void set_drain(Dot& dot, std::size_t pixel_index, std::size_t channel_index) {
    if (layer_.table && !std::exchange(has_table_, true) &&
        !emitter_.keeps_table(unit_, layer_.table_name)) {
      dot.load_table = 1;
      Packed& table =
          layer_.table_name.empty() ? table_ : emitter_.shared(layer_.table_name + " " + region_);
      table.is_shared = false;  // among steps, since each has its own name for it
      dot.table = on_chip(table, Role::Parameters, table_entries(dot.lookup) * sizeof(TableEntry),
                          [&](std::span<std::uint8_t> bytes) {
                            std::array<TableEntry, kTableEntries> entries{};
                            layer_.table(entries);
                            std::memcpy(bytes.data(), entries.data(), bytes.size());
                          });
    }
    if (layer_.has_parameters()) {
      const bool shares_records = layer_.same_record_for_all_channels && fold_ == 1;
      const Span& channels = channels_[shares_records ? 0 : channel_index];
      const int record = engine_.parameter_bytes;
      dot.parameters = on_chip(
          shares_records
              ? common_records_
              : shared_or(parameters_[channel_index], layer_.parameters_name, channels, {}),
          Role::Parameters, fold_ * channels.count * record, [&](std::span<std::uint8_t> bytes) {
            for (std::int64_t n = 0; n < fold_ * channels.count; ++n)
              layer_.parameters(channels.start + n % channels.count, &bytes[n * record]);
          });
    }
    if (!layer_.residual) return;
    const Shape counts = counts_of(pixel_index, channel_index);
    const Slot slot = emitter_.allocate(memory(Role::Residual), element_count(counts));
    const std::uint32_t own_layer = emitter_.layer();
    emitter_.set_layer(layer_.residual_layer);
    for_each_run(*layer_.residual, &ChannelRuns::residual_stride,
                 start_of(pixel_index, channel_index), counts,
                 [&](std::int64_t offset, const View& part, const Shape& strides) {
                   emitter_.load(part, slot.memory, slot.address + offset, strides);
                 });
    emitter_.set_layer(own_layer);
    dot.residual = slot.address;
  }

  Emitter& emitter_;
  Unit unit_;
  const Engine& engine_;
  const EngineLayer& layer_;
  const Tiling& tiling_;
  std::vector<PixelTile> pixels_;
  std::int64_t group_ = 0, group_depth_ = 0;
  std::string region_ = std::string(name_of(unit_)) + " weights";
  std::vector<Chunk> chunks_;
  std::vector<Span> channels_;
  std::vector<Slot> inputs_;
  std::vector<Packed> weights_, parameters_;
  std::map<std::int8_t, Packed> constant_rows_;
  Packed table_, common_records_;
  bool has_table_ = false;
  std::int64_t fold_ = 1;  // of the tile at hand
};

}  // namespace

void emit_tiles(Emitter& emitter, Unit unit, const EngineLayer& layer, const Tiling& tiling,
                const TileSink& sink) {
  const std::int64_t depth = unit == Unit::Vector ? 1 : layer.input.shape[kChannels] / layer.groups;
  expect_tiles(emitter, unit, layer.output.shape, tiling,
               ceil_div(layer.window.kernel[0], tiling.kernel_rows) *
                   ceil_div(layer.window.kernel[1], tiling.kernel_columns) *
                   ceil_div(depth, tiling.depth));
  TileEmitter tiles(emitter, unit, layer, tiling, pixel_tiles(layer.output.shape, tiling));
  for (std::int64_t group = 0; group < layer.groups; ++group) tiles.emit_group(group, sink);
}

void emit_linked_tiles(Emitter& emitter, Unit unit, const EngineLayer& first,
                       const LinkedLayer& second, const LinkedTiling& tiling) {
  const EngineLayer& window = second.layer;
  expect_tiles(emitter, unit, window.output.shape, tiling.second, 1);
  const std::vector<PixelTile> pixels = pixel_tiles(window.output.shape, tiling.second);
  std::vector<PixelTile> read;
  read.reserve(pixels.size());
  for (const PixelTile& tile : pixels) {
    read.push_back({tile.frame, reached(window, 0, tile.rows, {0, window.window.kernel[0]}).first,
                    reached(window, 1, tile.columns, {0, window.window.kernel[1]}).first});
  }
  TileEmitter maker(emitter, unit, first, tiling.first, std::move(read));
  maker.begin_group(0);

  const std::uint32_t own_layer = emitter.layer();
  TileEmitter taker(emitter, Unit::Vector, window, tiling.second, pixels);
  taker.source = [&](std::size_t pixel_index, std::size_t channel_index, const Slot& slot) {
    emitter.set_layer(own_layer);
    const Slot made = maker.compute_tile(pixel_index, channel_index);
    emitter.move(
        made.memory, made.address, slot.memory, slot.address,
        element_count(maker.counts_of(pixel_index, channel_index)) * size_of(first.output.type));
    emitter.set_layer(second.node);
  };
  emitter.set_layer(second.node);
  taker.emit_group(0, {});
  emitter.set_layer(own_layer);
}

}  // namespace takt
