#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <vector>

#include "isa/config/scale_range.h"
#include "models/datapath/datapath.h"
#include "models/datapath/requantise.h"
#include "support/error.h"

namespace takt {
namespace {

template <int kBits>
constexpr std::int32_t low_bits(std::int32_t word) {
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(word) << (32 - kBits)) >>
         (32 - kBits);
}

/// A row of one operand, less its zero point.
struct CentredBytes {
  const std::uint8_t* bytes;
  std::int32_t type, zero;

  std::int32_t operator[](std::size_t column) const {
    const std::int32_t stored = bytes[column];
    return low_bits<9>((type == code(ElementType::I8) ? low_bits<8>(stored) : stored) - zero);
  }
};

class RowDatapath : public Datapath {
 public:
  void execute(const Instruction& instruction, Scratchpads& scratchpads) override {
    const RowPass& r = std::get<RowPass>(instruction.operands);
    const auto at = [&](Role role, std::int64_t address) {
      return scratchpads[memory_of(Unit::Vector, role)].data() + address;
    };
    if (r.load_table != 0) std::memcpy(table_.data(), at(Role::Input, r.table), sizeof table_);
    if (r.result == code(RowResult::ByColumn)) read_records(r, at(Role::Parameters, r.parameters));
    terms_.resize(r.columns);

    for (std::int64_t row = 0; row < r.rows; ++row) {
      std::int32_t a = r.a, b = r.b;
      if (r.per_row != 0) {
        std::memcpy(&a, at(Role::Work, r.a) + row * sizeof a, sizeof a);
        std::memcpy(&b, at(Role::Work, r.b) + row * sizeof b, sizeof b);
      }
      const CentredBytes x{at(Role::Input, r.x + row * r.x_row_stride), r.x_type, r.x_zero};
      if (r.term == code(RowTerm::Product)) {
        make_products(r, x, {at(Role::Weights, r.w + row * r.w_row_stride), r.w_type, r.w_zero});
      } else {
        make_terms(r, x, a, b);
      }
      finish_row(r, a, b, at(folds(r) ? Role::Work : Role::Output, r.y + row * r.y_row_stride));
    }
  }

 private:
  void read_records(const RowPass& r, const std::uint8_t* bytes) {
    records_.resize(r.columns);
    std::memcpy(records_.data(), bytes, std::span(records_).size_bytes());
    for (const ChannelParameters& record : records_)
      check_shift(record.scale, kLargestNarrowShift, "column");
  }

  void make_products(const RowPass& r, const CentredBytes& x, const CentredBytes& w) {
    for (std::size_t c = 0; c < terms_.size(); ++c) terms_[c] = x[c] * w[r.w_repeats != 0 ? 0 : c];
  }

  void make_terms(const RowPass& r, const CentredBytes& x, std::int32_t a, std::int64_t b) {
    const auto fill = [&](const auto& term) {
      for (std::size_t c = 0; c < terms_.size(); ++c)
        terms_[c] = static_cast<std::int32_t>(term(x[c]));
    };
    if (r.term == code(RowTerm::Square)) return fill([](std::int32_t v) { return v * v; });
    if (r.term == code(RowTerm::Affine))
      return fill([&](std::int64_t v) { return v * low_bits<kRowFactorBits>(a) + b; });
    const std::int32_t* half = &table_[r.result == code(RowResult::Sum) ? kTableEntries : 0];
    fill([&](std::int32_t v) { return half[static_cast<std::uint8_t>(b - v)]; });
  }

  void finish_row(const RowPass& r, std::int32_t a, std::int32_t b, std::uint8_t* y) {
    if (folds(r)) {
      const auto word = r.result == code(RowResult::Sum)
                            ? static_cast<std::int32_t>(
                                  std::accumulate(terms_.begin(), terms_.end(), std::int64_t{0}))
                            : low_bits<9>(std::ranges::max(terms_, {}, low_bits<9>));
      std::memcpy(y, &word, sizeof word);
      return;
    }
    if (r.result == code(RowResult::ByRow)) {
      records_ = {
          {0, {a, std::clamp(b >> kRowShiftPosition, kSmallestShift, kLargestNarrowShift)}}};
    }
    requantise_rows({terms_.data(), 1, r.columns, r.columns}, records_,
                    {static_cast<Rounding>(r.rounding), r.y_zero, r.lowest, r.highest});
    low_bytes(terms_, y);
  }

  std::array<std::int32_t, kRowTableWords> table_{};
  std::vector<ChannelParameters> records_;
  std::vector<std::int32_t> terms_;
};

}  // namespace

std::unique_ptr<Datapath> make_row_datapath() { return std::make_unique<RowDatapath>(); }

}  // namespace takt
