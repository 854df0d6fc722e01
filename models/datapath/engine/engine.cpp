// DOT and WINDOW. Blocks change the timing but no result, so the host uses tiles of its own.
#include <algorithm>
#include <cmath>
#include <cstring>

#include <utility>
#include "isa/config/scale_range.h"
#include "isa/instructions/packed_weights.h"
#include "models/datapath/datapath.h"
#include "models/datapath/engine/byte_products.h"
#include "models/datapath/engine/drain.h"
#include "models/datapath/engine/flush_subnormals.h"
#include "models/datapath/engine/kernels.h"
#include "models/datapath/engine/lookup.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr int kTilePixels = 64;
/// The maximum of no integers.
constexpr int kAbsent = -256;

/// One instruction, on sums of type Sum and operands widened to Operand.
template <typename Operand, typename Sum>
class DotRun {
 public:
  DotRun(const Hardware& hardware, Unit unit, const Dot& dot, Scratchpads& scratchpads,
         const DrainTable& table)
      : unit_(unit),
        engine_(hardware.engine(unit)),
        dot_(dot),
        scratchpads_(scratchpads),
        table_(table) {
    if (engine_.chain_length > 0)
      padding_ = static_cast<Operand>(std::exchange(dot_.input_zero, 0));
    if (dot_.packed != 0) unpack();
  }

  void run(std::vector<Sum>& sums, std::vector<Operand>& operands) {
    const std::int64_t pixels = std::int64_t{dot_.rows} * dot_.columns;
    const std::int64_t stride = round_up(dot_.channels, kSumPadding);
    // Sums that outlive the instruction lie side by side; other tiles take turns in one place.
    const bool kept = dot_.hold != 0 || dot_.resume != 0;
    if (dot_.resume == 0)
      sums.resize((kept ? pixels : std::min<std::int64_t>(pixels, kTilePixels)) * stride);
    for (std::int64_t first = 0; first < pixels; first += kTilePixels) {
      const SumTile<Sum> tile{sums.data() + (kept ? first * stride : 0), stride,
                              static_cast<int>(std::min<std::int64_t>(kTilePixels, pixels - first)),
                              dot_.channels};
      if (dot_.resume == 0) std::fill_n(tile.sums, tile.pixels * stride, empty_sum());
      Pixel next{first / dot_.columns, first % dot_.columns};
      for (int p = 0; p < tile.pixels; ++p) {
        pixels_[p] = next;
        if (++next.column == dot_.columns) next = {next.row + 1, 0};
      }
      accumulate(tile, operands);
      if (dot_.hold == 0) drain(tile);
    }
  }

 private:
  static constexpr bool kIsFloat = std::is_same_v<Sum, float>;
  static constexpr bool kIsWide = std::is_same_v<Sum, std::int64_t>;
  static constexpr std::int64_t kBytes = kIsFloat ? 4 : kIsWide ? 2 : 1;

  std::uint8_t* memory(Role role) const { return scratchpads_[memory_of(unit_, role)].data(); }

  /// From here on the weights are plain bytes.
  void unpack() {
    const std::int64_t row_bytes = round_up(dot_.channels, kSumPadding);
    const std::int64_t rows = std::int64_t{dot_.kernel_rows} * dot_.runs * dot_.run_length;
    unpacked_.resize((rows + kRunPadding) * row_bytes);
    unpack_weights(engine_, dot_, memory(Role::Weights) + dot_.weights, unpacked_.data(),
                   row_bytes);
    dot_.weight_stride = static_cast<std::int32_t>(row_bytes);
  }

  Sum empty_sum() const {
    if (dot_.reduction != code(Reduction::Maximum)) return 0;
    if constexpr (kIsFloat) return -INFINITY;
    return kAbsent;
  }

  void accumulate(const SumTile<Sum>& tile, std::vector<Operand>& operands) const {
    const std::int64_t weight_stride =
        dot_.reduction == code(Reduction::Weighted) ? dot_.weight_stride : 0;
    const std::uint8_t* weights =
        dot_.packed != 0 ? unpacked_.data() : memory(Role::Weights) + dot_.weights;
    if constexpr (kBytes == 1) {
      thread_local Bytes workspace;
      const ByteOperands bytes{input_at(0), weights, padding_,
                               std::span(pixels_).first(tile.pixels)};
      if (!engine_.per_lane && add_byte_products(dot_, bytes, tile, workspace)) return;
    }
    for (std::int64_t i = 0; i < dot_.kernel_rows; ++i) {
      for (std::int64_t j = 0; j < dot_.runs; ++j) {
        const std::int64_t y = dot_.y_start + i * dot_.kernel_row_step;
        const std::int64_t x = dot_.x_start + j * dot_.run_step;
        const std::uint8_t* row = weights + (i * dot_.runs + j) * dot_.run_length * weight_stride;
        if (!engine_.per_lane) {
          add_run(y, x, row, tile, operands);
        } else if constexpr (!kIsWide) {
          add_window_element(y, x, row, tile);
        }
      }
    }
  }

  const std::uint8_t* input_at(std::int64_t offset) const {
    return input_.data() + dot_.input + offset;
  }

  void add_window_element(std::int64_t y0, std::int64_t x0, const std::uint8_t* weights,
                          const SumTile<Sum>& tile) const {
    std::array<const std::uint8_t*, kTilePixels> inputs;
    for (int p = 0; p < tile.pixels; ++p) {
      const std::int64_t y = y0 + pixels_[p].row * dot_.y_step;
      const std::int64_t x = x0 + pixels_[p].column * dot_.x_step;
      const bool present = y >= 0 && y < dot_.y_limit && x >= 0 && x < dot_.x_limit;
      inputs[p] = present ? input_at(y + x) : nullptr;
    }
    add_element(dot_, {inputs.data(), weights}, tile);
  }

  void add_run(std::int64_t y0, std::int64_t x0, const std::uint8_t* weights,
               const SumTile<Sum>& tile, std::vector<Operand>& operands) const {
    const std::int64_t length = dot_.run_length;
    const std::int64_t padded = round_up(length, kRunPadding);
    // The extra room also keeps a power-of-two run from crowding a few sets of the cache.
    const std::int64_t stride = padded + 2 * kRunPadding;
    if (std::ssize(operands) < tile.pixels * stride) operands.resize(tile.pixels * stride);
    for (int p = 0; p < tile.pixels; ++p) {
      const std::int64_t y = y0 + pixels_[p].row * dot_.y_step;
      const std::int64_t x = x0 + pixels_[p].column * dot_.x_step;
      const auto elements_before = [&](std::int64_t limit) {
        return std::min(length, ceil_div(std::max<std::int64_t>(limit - x, 0), kBytes));
      };
      const std::int64_t begin = elements_before(0);
      const std::int64_t end = y >= 0 && y < dot_.y_limit ? elements_before(dot_.x_limit) : begin;
      Operand* run = operands.data() + p * stride;
      std::fill(run, run + begin, padding_);
      if (begin < end) widen(dot_, input_at(y + x + begin * kBytes), end - begin, run + begin);
      std::fill(run + end, run + length, padding_);
      std::fill(run + length, run + padded, 0);
    }
    add_runs(engine_, dot_, {operands.data(), stride, dot_.run_length, weights}, tile);
  }

  void drain(const SumTile<Sum>& tile) const {
    std::array<std::uint8_t*, kTilePixels> outputs;
    for (int p = 0; p < tile.pixels; ++p) {
      outputs[p] = memory(Role::Output) + dot_.output + pixels_[p].row * dot_.output_row_stride +
                   pixels_[p].column * dot_.output_column_stride;
    }
    drain_tile(dot_, tile,
               {memory(Role::Parameters) + dot_.parameters, outputs.data(),
                engine_.narrow ? kLargestNarrowShift : kLargestShift});
    if (dot_.lookup == code(Lookup::None)) return;
    for (int p = 0; p < tile.pixels; ++p) {
      const std::span results(outputs[p], tile.channels);
      if (dot_.lookup == code(Lookup::Table)) {
        look_up(table_, results);
      } else {
        const std::ptrdiff_t offset = outputs[p] - memory(Role::Output) - dot_.output;
        add_residuals(dot_, table_, memory(Role::Residual) + dot_.residual + offset, results);
      }
    }
  }

  Unit unit_;
  const Engine& engine_;
  Dot dot_;
  Scratchpads& scratchpads_;
  const DrainTable& table_;
  Operand padding_ = 0;
  std::vector<std::uint8_t> unpacked_;
  std::span<const std::uint8_t> input_ = scratchpads_[memory_of(unit_, Role::Input)];
  std::array<Pixel, kTilePixels> pixels_;
};

class EngineDatapath : public Datapath {
 public:
  EngineDatapath(const Hardware& hardware, Unit unit) : hardware_(hardware), unit_(unit) {}

  void execute(const Instruction& instruction, Scratchpads& scratchpads) override {
    const Dot& dot = std::get<Dot>(instruction.operands);
    const int bytes = size_of(ElementType(dot.input_type));
    if (dot.load_table != 0) {
      std::memcpy(table_.data(), &scratchpads[memory_of(unit_, Role::Parameters)][dot.table],
                  table_entries(dot.lookup) * sizeof(TableEntry));
    }
    const FlushSubnormals flush;
    if (bytes == 4) run(dot, scratchpads, floats_);
    if (bytes == 2) run(dot, scratchpads, halfwords_);
    if (bytes == 1) run(dot, scratchpads, bytes_);
  }

 private:
  template <typename Operand, typename Sum>
  struct Buffers {
    std::vector<Operand> operands;
    std::vector<Sum> sums;
  };

  template <typename Operand, typename Sum>
  void run(const Dot& dot, Scratchpads& scratchpads, Buffers<Operand, Sum>& buffers) {
    DotRun<Operand, Sum>(hardware_, unit_, dot, scratchpads, table_)
        .run(buffers.sums, buffers.operands);
  }

  const Hardware& hardware_;
  Unit unit_;
  DrainTable table_{};
  Buffers<float, float> floats_;
  Buffers<std::int32_t, std::int64_t> halfwords_;
  Buffers<std::int16_t, std::int32_t> bytes_;
};

}  // namespace

std::unique_ptr<Datapath> make_engine_datapath(const Hardware& hardware, Unit unit) {
  return std::make_unique<EngineDatapath>(hardware, unit);
}

}  // namespace takt
