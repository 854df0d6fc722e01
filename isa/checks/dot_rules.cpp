#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "isa/checks/rules.h"
#include "isa/instructions/packed_weights.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

class DotRules {
 public:
  DotRules(const Hardware& hardware, Unit unit, const Dot& dot)
      : hardware_(hardware), unit_(unit), engine_(hardware.engine(unit)), dot_(dot) {}

  void check() const {
    check_counts();
    if (is_float(engine_.format.input)) {
      check_float_types();
    } else {
      check_integer_types();
    }
    check_lean_parts();
    check_lookup();
    check_blocks();
    check_addresses();
    check_inputs();
  }

 private:
  [[noreturn, gnu::noinline]] static void refuse_breach(const char* rule) {
    refuse("it breaks the rule that {}", rule);
  }
  static void require(bool holds, const char* rule) {
    if (!holds) refuse_breach(rule);
  }

  bool weighs() const { return dot_.reduction == code(Reduction::Weighted); }
  bool is_maximum() const { return dot_.reduction == code(Reduction::Maximum); }
  int operand_bytes() const { return size_of(ElementType(dot_.input_type)); }
  static bool fits(std::int32_t value, std::int32_t type) {
    return value >= kElementTypes[type].lowest && value <= kElementTypes[type].highest;
  }

  void check_counts() const {
    require(dot_.rounding <= code(Rounding::Even), "its rounding is one that exists");
    if (!engine_.per_lane) return require(weighs(), "DOT only weighs");
    require(dot_.run_length == 1, "its runs have one element");
    require(weighs() || is_maximum() || dot_.reduction == code(Reduction::Sum),
            "its reduction is one that exists");
    require(is_maximum() || hardware_.config.vector.sums, "sums need vector.sums");
  }

  void check_float_types() const {
    const std::int32_t fp32 = code(ElementType::F32);
    require(dot_.input_type == fp32 && (!weighs() || dot_.weight_type == fp32) &&
                (dot_.hold != 0 || dot_.output_type == fp32),
            "an fp32 engine reads and writes only fp32");
    require(!std::isnan(std::bit_cast<float>(dot_.lowest)) &&
                !std::isnan(std::bit_cast<float>(dot_.highest)),
            "the clamp's bounds are numbers");
  }

  void check_integer_types() const {
    const int bytes = operand_bytes();
    const auto is_integer = [&](std::int32_t type) {
      return hardware_.knows(ElementType(type)) && !is_float(ElementType(type));
    };
    require(is_integer(dot_.input_type) && (!weighs() || is_integer(dot_.weight_type)) &&
                (dot_.hold != 0 || is_integer(dot_.output_type)),
            "an integer engine reads and writes only integers");
    require(bytes == 1 || (bytes == 2 && engine_.wide),
            "operands have 8 bits, or 16 on an MMA with an even size and number of requantisers, "
            "and without cascade, narrow_results or wide_memories");
    require(!weighs() || size_of(ElementType(dot_.weight_type)) == bytes,
            "inputs and weights are equally wide");
    require(bytes == 1 || (dot_.input_zero == 0 && dot_.weight_zero == 0),
            "16-bit operands have no zero points");
    require((is_maximum() || fits(dot_.input_zero, dot_.input_type)) &&
                (!weighs() || fits(dot_.weight_zero, dot_.weight_type)),
            "a zero point is a value of its operand's type");
    if (dot_.hold != 0 || (dot_.output_type == code(ElementType::I32) && !is_maximum())) return;
    require(size_of(ElementType(dot_.output_type)) == bytes,
            "results are as wide as operands, or are int32 sums");
    require(dot_.wrap != 0 ||
                (fits(dot_.lowest, dot_.output_type) && fits(dot_.highest, dot_.output_type)),
            "the clamp's bounds are values of the output type");
  }

  bool gives_bytes() const { return size_of(ElementType(dot_.output_type)) == 1; }

  void check_lean_parts() const {
    const std::int32_t int8 = code(ElementType::I8);
    require(engine_.chain_length == 0 ||
                (dot_.input_type == int8 && dot_.weight_type == int8 && dot_.weight_zero == 0),
            "a cascade multiplies int8 by int8, whose weights have no zero point");
    require(dot_.packed == 0 || engine_.packed_rows > 0, "packed weights need int4_weights");
    require(!engine_.narrow || dot_.hold != 0 || (gives_bytes() && dot_.wrap == 0),
            "narrow_results are clamped bytes");
  }

  void check_lookup() const {
    require(dot_.lookup <= code(Lookup::Residual), "its lookup is one that exists");
    require(engine_.has_table || (dot_.lookup == code(Lookup::None) && dot_.load_table == 0),
            "only a drain with a table loads or uses one");
    require(engine_.has_residual || dot_.lookup != code(Lookup::Residual),
            "a residual needs a residual_memory");
    if (dot_.load_table != 0) check_records(dot_.table, table_entries(dot_.lookup));
    if (dot_.lookup == code(Lookup::None) || dot_.hold != 0) return;
    require(gives_bytes(), "only bytes are looked up");
    if (dot_.lookup != code(Lookup::Residual)) return;
    require(dot_.sum_lowest <= dot_.sum_highest, "the sum's bounds are in order");
    check_results(Role::Residual, dot_.residual);
  }

  void require_read_aligned(Role role, std::int64_t bits_of_addresses) const {
    const int alignment = hardware_.scratchpad(memory_of(unit_, role)).read_alignment;
    if (bits_of_addresses % alignment != 0)
      refuse("it breaks the rule that {} is read from multiples of {}",
             name_of(memory_of(unit_, role)), alignment);
  }

  void check_records(std::int64_t first, std::int64_t count) const {
    require_read_aligned(Role::Parameters, first);
    check_inside(hardware_, memory_of(unit_, Role::Parameters), first,
                 first + count * engine_.parameter_bytes);
  }

  /// The results, or the residuals that lie as they do.
  void check_results(Role role, std::int64_t first) const {
    check_inside(hardware_, memory_of(unit_, role),
                 {first, std::int64_t{dot_.channels} * size_of(ElementType(dot_.output_type)),
                  dot_.columns, dot_.output_column_stride, dot_.rows, dot_.output_row_stride});
  }

  void check_blocks() const {
    require(std::int64_t{dot_.block_pixels} * dot_.block_groups <= engine_.accumulators,
            "a block fits the accumulators");
    if (dot_.hold == 0 && dot_.resume == 0) return;
    const std::int64_t threads = engine_.threads * size_of(engine_.format.input) / operand_bytes();
    require(std::int64_t{dot_.rows} * dot_.columns <= dot_.block_pixels &&
                dot_.channels <= threads * dot_.block_groups,
            "sums that are held or resumed fill one block at most");
  }

  void require_aligned(std::int64_t bits_of_addresses, int bytes) const {
    require(bits_of_addresses % bytes == 0, "addresses and steps are whole elements");
  }

  void check_addresses() const {
    const std::int64_t channels = dot_.channels;
    require_aligned(dot_.input | dot_.y_start | dot_.y_step | dot_.kernel_row_step | dot_.x_start |
                        dot_.x_step | dot_.run_step,
                    operand_bytes());
    if (weighs()) {
      require_aligned(dot_.weights | dot_.weight_stride, operand_bytes());
      require_read_aligned(Role::Weights, dot_.weights | dot_.weight_stride);
      // Any more rows than this leave the scratchpad too, and could overflow the product.
      const std::int64_t rows = std::min<std::int64_t>(weight_rows(engine_, dot_) - 1, INT32_MAX);
      check_inside(hardware_, memory_of(unit_, Role::Weights), dot_.weights,
                   dot_.weights + rows * dot_.weight_stride + channels * operand_bytes());
    }
    if (dot_.hold != 0) return;
    if (!is_maximum()) check_records(dot_.parameters, channels);
    require_aligned(dot_.output | dot_.output_row_stride | dot_.output_column_stride,
                    size_of(engine_.format.input));
    check_results(Role::Output, dot_.output);
  }

  /// One of the two coordinates of the input, y or x.
  struct Coordinate {
    std::int64_t start, pixels, pixel_step, taps, tap_step, limit;

    /// The highest value below `limit`, if it takes any.
    std::optional<std::int64_t> last() const {
      std::optional<std::int64_t> highest;
      for (std::int64_t tap = taps - 1; tap >= 0; --tap) {
        const std::int64_t first = start + tap * tap_step;
        if (first >= limit) continue;
        const std::int64_t pixel =
            pixel_step == 0 ? pixels - 1 : std::min(pixels - 1, (limit - 1 - first) / pixel_step);
        highest = std::max(highest.value_or(INT64_MIN), first + pixel * pixel_step);
        if (pixel == pixels - 1) break;
      }
      return highest;
    }
  };

  /// Padding may lie outside the scratchpad, so this finds the last element that is present.
  void check_inputs() const {
    const Dot& d = dot_;
    const auto y =
        Coordinate{d.y_start, d.rows, d.y_step, d.kernel_rows, d.kernel_row_step, d.y_limit}.last();
    const auto x = Coordinate{d.x_start, d.columns, d.x_step, d.runs, d.run_step, d.x_limit}.last();
    if (!y || !x || *y < 0) return;
    const std::int64_t size = operand_bytes();
    const std::int64_t run_end = *x + std::min(d.run_length * size, round_up(d.x_limit - *x, size));
    if (run_end <= 0) return;
    const std::int64_t row = d.input + *y;
    check_inside(hardware_, memory_of(unit_, Role::Input), row + std::max<std::int64_t>(*x, 0),
                 row + (engine_.per_lane ? *x + d.channels * size : run_end));
  }

  const Hardware& hardware_;
  Unit unit_;
  const Engine& engine_;
  const Dot& dot_;
};

}  // namespace

void check_dot(const Hardware& hardware, Unit unit, const Dot& dot) {
  DotRules(hardware, unit, dot).check();
}

}  // namespace takt
