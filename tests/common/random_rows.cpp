#include "tests/common/random_rows.h"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "tests/common/random_lanes.h"

namespace takt::test {
namespace {

class RowDraw {
 public:
  RowDraw(const Hardware& hardware, std::mt19937& random) : hardware_(hardware), random_(random) {}

  RowCase draw(bool has_table) {
    const std::int64_t table_room = capacity(Role::Input) - kRowTableWords * kWord;
    pass_.load_table = table_room >= 0 && between(0, has_table ? 15 : 1) == 0;
    pass_.table = pass_.load_table != 0 ? between(0, table_room) : 0;
    pass_.term =
        between(0, code(has_table || pass_.load_table ? RowTerm::Entry : RowTerm::Product));
    pass_.result = between(0, code(RowResult::ByRow));
    pass_.rounding = between(0, code(Rounding::Even));
    pass_.columns = between(1, std::min<std::int64_t>(3 * hardware_.row_lanes + 2, record_count()));
    pass_.rows = between(1, 4);
    draw_inputs();
    draw_words();
    draw_results();
    return {pass_, pass_.result == code(RowResult::ByColumn) ? draw_records() : Bytes()};
  }

 private:
  static constexpr std::int64_t kWord = 4;

  int between(std::int64_t low, std::int64_t high) {
    return static_cast<int>(low + static_cast<std::int64_t>(random_() % (high - low + 1)));
  }
  std::int64_t capacity(Role role) const { return hardware_.capacity(Unit::Vector, role); }
  std::int64_t record_count() const {
    return capacity(Role::Parameters) / sizeof(ChannelParameters);
  }
  int byte_type() { return code(between(0, 1) == 0 ? ElementType::I8 : ElementType::U8); }

  /// The first element and a stride of either sign, for rows of `run` within `room`.
  std::pair<int, int> place(int run, std::int64_t room) {
    const int stride = between(-run - 3, run + 3), reach = stride * (pass_.rows - 1);
    return {between(0, room - run - std::abs(reach)) - std::min(reach, 0), stride};
  }

  void draw_inputs() {
    pass_.x_type = byte_type();
    pass_.w_type = byte_type();
    pass_.x_zero = between(-256, 255);
    pass_.w_zero = between(-256, 255);
    pass_.w_repeats = between(0, 3) == 0;
    std::tie(pass_.x, pass_.x_row_stride) = place(pass_.columns, capacity(Role::Input));
    std::tie(pass_.w, pass_.w_row_stride) = place(pass_.columns, capacity(Role::Weights));
  }

  /// Words are read from the first half of vector.work, and written to the second.
  std::int64_t half_of_words() const { return capacity(Role::Work) / kWord / 2; }

  void draw_words() {
    pass_.per_row = between(0, 1);
    if (pass_.per_row != 0) {
      pass_.a = kWord * between(0, half_of_words() - pass_.rows);
      pass_.b = kWord * between(0, half_of_words() - pass_.rows);
      return;
    }
    pass_.a = random_lane_word(random_);
    pass_.b = between(0, 3) == 0 ? random_lane_word(random_)
                                 : between(-33 * (1 << kRowShiftPosition), 10 << kRowShiftPosition);
  }

  void draw_results() {
    if (folds(pass_)) {
      const auto [first, stride] = place(1, half_of_words());
      pass_.y = static_cast<int>(kWord * (half_of_words() + first));
      pass_.y_row_stride = kWord * stride;
      return;
    }
    std::tie(pass_.y, pass_.y_row_stride) = place(pass_.columns, capacity(Role::Output));
    const bool wild = between(0, 3) == 0;
    pass_.y_zero = between(-128, 255);
    pass_.lowest = wild ? between(-256, 255) : -128;
    pass_.highest = wild ? between(-256, 255) : 255;
  }

  Bytes draw_records() {
    const int alignment =
        hardware_.scratchpad(memory_of(Unit::Vector, Role::Parameters)).read_alignment;
    Bytes bytes(pass_.columns * sizeof(ChannelParameters));
    pass_.parameters =
        alignment * between(0, (capacity(Role::Parameters) - std::ssize(bytes)) / alignment);
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(ChannelParameters)) {
      const ChannelParameters record{
          random_lane_word(random_),
          {random_lane_word(random_), between(-31, kLargestNarrowShift)}};
      std::memcpy(&bytes[at], &record, sizeof record);
    }
    return bytes;
  }

  const Hardware& hardware_;
  std::mt19937& random_;
  RowPass pass_;
};

}  // namespace

RowCase random_row_case(const Hardware& hardware, bool has_table, std::mt19937& random) {
  return RowDraw(hardware, random).draw(has_table);
}

}  // namespace takt::test
