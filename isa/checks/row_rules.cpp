// The rules of ROW.
#include <algorithm>

#include "isa/checks/rules.h"
#include "support/error.h"

namespace takt {
namespace {

constexpr std::int64_t kRowWordBytes = 4;

void check_row_bytes(char name, std::int32_t type) {
  if (type != code(ElementType::I8) && type != code(ElementType::U8))
    refuse("{} is {}, and ROW takes only bytes", name, info(ElementType(type)).name);
}

void check_row_words(const Hardware& hardware, char name, std::int64_t first, std::int64_t rows,
                     std::int64_t stride) {
  if ((first | stride) % kRowWordBytes != 0)
    refuse("{} is in vector.work, which holds only aligned 32-bit words", name);
  check_inside(hardware, memory_of(Unit::Vector, Role::Work),
               {first, kRowWordBytes, rows, stride, 1, 0});
}

/// A row's words are read for each of its steps, while earlier rows' results are being written.
void check_words_apart(const RowPass& r, char name, std::int64_t first) {
  const std::int64_t last_y = r.y + std::int64_t{r.rows - 1} * r.y_row_stride;
  if (std::max<std::int64_t>(r.y, last_y) >= first &&
      std::min<std::int64_t>(r.y, last_y) < first + r.rows * kRowWordBytes) {
    refuse("its results lie among the words of {}", name);
  }
}

}  // namespace

void check_rows(const Hardware& hardware, const RowPass& r) {
  if (!has_rows(hardware)) refuse("ROW needs vector.rows, vector.alu and vector.narrow_results");
  const auto inside = [&](Role role, std::int64_t first, std::int64_t bytes, std::int64_t stride) {
    check_inside(hardware, memory_of(Unit::Vector, role), {first, bytes, r.rows, stride, 1, 0});
  };
  check_row_bytes('x', r.x_type);
  inside(Role::Input, r.x, r.columns, r.x_row_stride);
  if (r.load_table != 0) inside(Role::Input, r.table, kRowTableWords * kRowWordBytes, 0);
  if (r.term == code(RowTerm::Product)) {
    check_row_bytes('w', r.w_type);
    inside(Role::Weights, r.w, r.w_repeats != 0 ? 1 : r.columns, r.w_row_stride);
  }
  if (r.per_row != 0) {
    for (const auto& [name, first] : {std::pair{'a', r.a}, {'b', r.b}}) {
      check_row_words(hardware, name, first, r.rows, kRowWordBytes);
      if (folds(r)) check_words_apart(r, name, first);
    }
  }
  if (folds(r)) return check_row_words(hardware, 'y', r.y, r.rows, r.y_row_stride);

  if (r.rounding > code(Rounding::Even)) refuse("rounding is {}, which is no mode", r.rounding);
  inside(Role::Output, r.y, r.columns, r.y_row_stride);
  if (r.result == code(RowResult::ByColumn)) {
    const int alignment =
        hardware.scratchpad(memory_of(Unit::Vector, Role::Parameters)).read_alignment;
    if (r.parameters % alignment != 0) refuse("parameters is no multiple of {}", alignment);
    inside(Role::Parameters, r.parameters, r.columns * std::int64_t{sizeof(ChannelParameters)}, 0);
  }
}

}  // namespace takt
