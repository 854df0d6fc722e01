#include "tests/common/random_dot.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <optional>

#include "isa/instructions/encoding.h"
#include "isa/instructions/packed_weights.h"
#include "support/integer.h"

namespace takt::test {
namespace {

class DotDrawer {
 public:
  DotDrawer(const Hardware& hardware, Unit unit, std::mt19937& random)
      : hardware_(hardware), unit_(unit), engine_(hardware.engine(unit)), random_(random) {}

  /// Counts stay within `most`. Gives nothing if the case does not fit the processor.
  std::optional<DotCase> draw(int most) {
    most_ = most;
    choose_types();
    choose_blocks();
    choose_window();
    if (!place() || !encodable()) return std::nullopt;
    choose_clamp();
    const bool loads_table = dot_.lookup != code(Lookup::None);
    const int holds = one_block_ ? between(1, 2) : 0;
    for (int i = 0; i <= holds; ++i) {
      dot_.resume = i > 0;
      dot_.hold = i < holds;
      dot_.load_table = loads_table && i == holds / 2;
      case_.instructions.push_back({engine_.per_lane ? Opcode::Window : Opcode::Dot, unit_, dot_});
    }
    return case_;
  }

 private:
  int between(std::int64_t low, std::int64_t high) {
    return static_cast<int>(low + random_() % (high - low + 1));
  }
  int count(std::int64_t high) { return between(1, std::min<std::int64_t>(high, most_)); }
  bool one_in(int n) { return between(1, n) == 1; }
  int value_of(std::int32_t type) {
    return between(kElementTypes[type].lowest, kElementTypes[type].highest);
  }
  bool is_maximum() const { return dot_.reduction == code(Reduction::Maximum); }
  bool weighs() const { return dot_.reduction == code(Reduction::Weighted); }
  std::int64_t elements() const {
    return std::int64_t{dot_.kernel_rows} * dot_.runs * dot_.run_length;
  }

  void choose_types() {
    if (engine_.per_lane)
      dot_.reduction = hardware_.config.vector.sums ? between(0, 2) : code(Reduction::Maximum);
    if (is_float(engine_.format.input)) {
      dot_.input_type = dot_.weight_type = dot_.output_type = code(ElementType::F32);
    } else {
      const int first = code(engine_.wide && one_in(2) ? ElementType::I16 : ElementType::I8);
      dot_.input_type = first + between(0, 1);
      dot_.weight_type = first + between(0, 1);
      dot_.output_type =
          !is_maximum() && one_in(4) ? code(ElementType::I32) : first + between(0, 1);
      dot_.rounding = between(0, 2);
      dot_.wrap = one_in(6);
      dot_.output_zero = between(-100, 200);
    }
    size_ = size_of(ElementType(dot_.input_type));
    if (size_ == 1) {
      dot_.input_zero = value_of(dot_.input_type);
      dot_.weight_zero = value_of(dot_.weight_type);
    }
    if (engine_.chain_length > 0) {
      dot_.input_type = dot_.weight_type = code(ElementType::I8);
      dot_.input_zero = value_of(dot_.input_type);
      dot_.weight_zero = 0;
      at_extremes_ = one_in(8);
      dot_.packed = engine_.packed_rows > 0 && one_in(2);
    }
    if (engine_.narrow) {
      dot_.output_type = code(ElementType::I8) + between(0, 1);
      dot_.wrap = 0;
    }
    if (engine_.has_table && size_of(ElementType(dot_.output_type)) == 1)
      dot_.lookup = between(0, code(engine_.has_residual ? Lookup::Residual : Lookup::Table));
  }

  void choose_blocks() {
    const int threads = engine_.threads * size_of(engine_.format.input) / size_;
    dot_.block_groups = count(std::min(3, engine_.accumulators));
    dot_.block_pixels = count(engine_.accumulators / dot_.block_groups);
    one_block_ = one_in(4);
    dot_.rows = count(one_block_ ? std::min(5, dot_.block_pixels) : 5);
    dot_.columns = count(one_block_ ? dot_.block_pixels / dot_.rows : 9);
    dot_.channels =
        count(std::int64_t{threads} * (one_block_ ? dot_.block_groups : 2 * dot_.block_groups + 1));
  }

  void choose_window() {
    dot_.kernel_rows = count(3);
    dot_.runs = count(3);
    dot_.run_length = engine_.per_lane ? 1 : count(one_in(3) ? engine_.taps : 3 * engine_.taps + 1);
    const int pixel = size_ * (engine_.per_lane ? dot_.channels + between(0, 1) : count(5));
    dot_.x_step = between(0, 2) * pixel;
    dot_.run_step = between(0, 3) * pixel;
    dot_.x_start = between(-2, 1) * pixel;
    const int x_end = dot_.x_start + (dot_.columns - 1) * dot_.x_step +
                      (dot_.runs - 1) * dot_.run_step + dot_.run_length * size_;
    dot_.x_limit = std::max(size_, x_end - between(0, 2) * pixel);
    const int pitch = dot_.x_limit + (engine_.per_lane ? pixel : 0) + between(0, 2) * size_;
    dot_.y_step = between(0, 2) * pitch;
    dot_.kernel_row_step = between(1, 2) * pitch;
    dot_.y_start = between(-1, 1) * pitch;
    const int y_end = dot_.y_start + (dot_.rows - 1) * dot_.y_step +
                      (dot_.kernel_rows - 1) * dot_.kernel_row_step + pitch;
    dot_.y_limit = std::max(pitch, y_end - between(0, 1) * pitch);
  }

  /// A place for `bytes` bytes, quite often at the very end of the scratchpad.
  bool choose_address(Role role, std::int64_t bytes, int alignment, std::int32_t& address) {
    const std::int64_t spare = hardware_.capacity(unit_, role) - bytes;
    if (spare < 0) return false;
    address =
        static_cast<std::int32_t>(round_down(one_in(4) ? spare : between(0, spare), alignment));
    return true;
  }

  template <typename Draw>
  bool fill(Role role, std::int64_t bytes, int alignment, std::int32_t& address, Draw draw_one) {
    if (!choose_address(role, bytes, alignment, address)) return false;
    Bytes content(bytes);
    for (std::int64_t at = 0; at < bytes;) {
      const auto value = draw_one();
      std::memcpy(&content[at], &value, std::min<std::size_t>(sizeof value, bytes - at));
      at += sizeof value;
    }
    case_.fills.push_back({memory_of(unit_, role), address, std::move(content)});
    return true;
  }

  std::uint32_t operand_bits() {
    // The sums of a cascade fill their bits only with these.
    if (at_extremes_) return one_in(12) ? 0x7f807f80 : one_in(12) ? 0x7f7f7f7f : 0x80808080;
    if (!is_float(engine_.format.input)) return random_();
    constexpr std::array<std::uint32_t, 8> kEdges{0x80000000, 0x00000001, 0x807fffff, 0x80800000,
                                                  0x7f7fffff, 0x7f800000, 0xff800000, 0xffc12345};
    if (one_in(static_cast<int>(8 * elements() + 20))) return kEdges[between(0, kEdges.size() - 1)];
    return (random_() & 0x807fffff) | between(123, 128) << 23;
  }

  ChannelParameters channel_parameters() {
    const int sum_bits = (weighs() ? 8 * size_ : 0) + bits_for(elements()) / 2;
    const int multiplier = between(1 << 30, INT32_MAX) * (one_in(8) ? -1 : 1);
    const int shift = one_in(16) ? between(-31, engine_.narrow ? kLargestNarrowShift
                                                : size_ == 1   ? 30
                                                               : 1)
                                 : between(-1, 1) - sum_bits;
    return {one_in(16) ? static_cast<int>(random_()) : between(-2000, 2000),
            {multiplier, shift},
            static_cast<int>(random_())};
  }

  /// Sums near ties are likely, and so are those beyond the clamp.
  TableEntry table_entry() {
    const auto worth = [&] {
      if (one_in(16)) return static_cast<std::int32_t>(random_());
      return between(-150, 150) * (1 << (kTableFractionBits - 1)) + between(-1, 1) * between(0, 1);
    };
    if (dot_.lookup == code(Lookup::Table)) return {static_cast<std::int32_t>(random_()), 0};
    return {worth(), worth()};
  }

  int read_alignment(Role role) const {
    return std::max(size_, hardware_.scratchpad(memory_of(unit_, role)).read_alignment);
  }

  /// The table takes its place before the records, which may overwrite some of it.
  bool place_table() {
    if (dot_.lookup == code(Lookup::None)) return true;
    return fill(Role::Parameters, table_entries(dot_.lookup) * sizeof(TableEntry),
                read_alignment(Role::Parameters), dot_.table, [&] { return table_entry(); });
  }

  bool place_residuals(std::int64_t bytes) {
    if (dot_.lookup != code(Lookup::Residual)) return true;
    dot_.sum_zero = between(-100, 100);
    dot_.sum_lowest = between(-128, 0);
    dot_.sum_highest = between(100, 255);
    return fill(Role::Residual, bytes, 1, dot_.residual, [&] { return operand_bits(); });
  }

  /// Raises each packed step's highest weight until its lowest is at least -128.
  void keep_within_int8(Bytes& packed) const {
    const std::int64_t stride = dot_.weight_stride;
    for (std::int64_t row = 0; row < weight_rows(engine_, dot_); row += engine_.packed_rows) {
      for (std::int64_t at = row * stride; at < row * stride + dot_.channels; ++at) {
        const int least = INT8_MIN + 15 * (packed[at + stride] & 15);
        if (static_cast<std::int8_t>(packed[at]) < least)
          packed[at] = static_cast<std::uint8_t>(least);
      }
    }
  }

  bool place() {
    if (!place_table()) return false;
    const auto operand = [&] { return operand_bits(); };
    if (!fill(Role::Input, dot_.y_limit, size_, dot_.input, operand)) return false;
    if (weighs()) {
      dot_.weight_stride =
          one_in(8) && dot_.packed == 0
              ? 0
              : static_cast<int>(round_up(std::int64_t{dot_.channels + between(0, 2)} * size_,
                                          read_alignment(Role::Weights)));
      const std::int64_t bytes =
          (weight_rows(engine_, dot_) - 1) * dot_.weight_stride + dot_.channels * size_;
      if (!fill(Role::Weights, bytes, read_alignment(Role::Weights), dot_.weights, operand))
        return false;
      if (dot_.packed != 0) keep_within_int8(case_.fills.back().content);
    }
    const std::int64_t records = std::int64_t{dot_.channels} * engine_.parameter_bytes;
    const bool has_parameters =
        is_maximum() || (is_float(engine_.format.input)
                             ? fill(Role::Parameters, records, read_alignment(Role::Parameters),
                                    dot_.parameters, operand)
                             : fill(Role::Parameters, records, read_alignment(Role::Parameters),
                                    dot_.parameters, [&] { return channel_parameters(); }));
    const int granule = size_of(engine_.format.input);
    const int pixel = dot_.channels * size_of(ElementType(dot_.output_type));
    dot_.output_column_stride = pixel + between(0, 2) * granule;
    dot_.output_row_stride = dot_.columns * dot_.output_column_stride + between(0, 2) * granule;
    const int bytes = (dot_.rows - 1) * dot_.output_row_stride +
                      (dot_.columns - 1) * dot_.output_column_stride + pixel;
    return has_parameters && place_residuals(bytes) &&
           choose_address(Role::Output, bytes, granule, dot_.output);
  }

  bool encodable() const {
    const Encoding encoding(hardware_);
    bool fits = true;
    Dot::for_each_field(dot_, [&](const FieldInfo& field, std::int64_t value) {
      fits = fits && bits_for(std::abs(value)) <=
                         encoding.field_bits(field.kind) - (is_signed(field.kind) ? 1 : 0);
    });
    return fits;
  }

  void choose_clamp() {
    if (is_float(engine_.format.input)) {
      dot_.lowest = std::bit_cast<std::int32_t>(one_in(2) ? -INFINITY : one_in(2) ? 0.0F : -2.5F);
      dot_.highest = std::bit_cast<std::int32_t>(one_in(2) ? INFINITY : 6.0F);
      return;
    }
    const ElementTypeInfo& type = kElementTypes[dot_.output_type];
    dot_.lowest = static_cast<std::int32_t>(type.lowest + (one_in(2) ? 0 : between(0, 60)));
    dot_.highest = static_cast<std::int32_t>(type.highest - (one_in(2) ? 0 : between(0, 60)));
  }

  const Hardware& hardware_;
  Unit unit_;
  const Engine& engine_;
  std::mt19937& random_;
  int most_ = 1, size_ = 1;
  bool one_block_ = false, at_extremes_ = false;
  Dot dot_;
  DotCase case_;
};

}  // namespace

DotCase random_dot_case(const Hardware& hardware, Unit unit, std::mt19937& random) {
  for (int most = 256;; most = std::max(1, most * 7 / 8)) {
    if (auto drawn = DotDrawer(hardware, unit, random).draw(most)) return std::move(*drawn);
  }
}

}  // namespace takt::test
