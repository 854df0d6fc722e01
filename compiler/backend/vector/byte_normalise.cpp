// A row's sum and sum of squares give a factor and an offset that make each byte its deviation in
// standard deviations, in fixed point. A record for each column then applies the gain and the bias.
#include "compiler/backend/vector/byte_normalise.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "compiler/backend/vector/fixed_point.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/backend/vector/rows.h"
#include "compiler/graph/shapes.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

/// A term and a bias each stay within this many bits, so that their sum fits a word.
constexpr int kTermBits = 30;
constexpr std::int64_t kLongestByteRow = std::int64_t{1} << (kTermBits - 16);
constexpr std::int32_t kLargestFactor = (1 << (kRowFactorBits - 1)) - 1;
/// Each band repeats the work on the rows' sums, which a smaller one would not repay.
constexpr std::int64_t kBands = 4, kSmallestBand = 8192;

class ByteNormaliser {
 public:
  ByteNormaliser(const Site& site, const op::Normalise& norm, bool with_values)
      : site_(site),
        centres_(norm.centres),
        length_(static_cast<std::int32_t>(element_count(gain_shape(norm, site.x.shape)))),
        epsilon_(norm.epsilon / std::pow(double{site.x.scale()}, 2)) {
    // The least spread is that of one element a step away from all the others.
    const double largest_inverse = 1 / std::sqrt(epsilon_ + 0.49 / length_);
    const double largest_term = std::min(std::sqrt(length_), 256 * largest_inverse);
    fraction_ = static_cast<int>(std::floor(std::min(std::log2(kLargestFactor / largest_inverse),
                                                     kTermBits - 1 - std::log2(largest_term))));
    if (with_values) make_room_for_biases();
  }

  /// What the sums count from.
  std::int32_t origin() const {
    return centres_ ? static_cast<std::int32_t>(info(site_.x.type).lowest) + 128
                    : site_.x.zero_point();
  }

  /// (x - origin) * factor + offset is the term.
  struct RowLine {
    Value factor, offset;
  };
  RowLine line_for(const Value& sum, Value squares) const {
    const int headroom = kTermBits - bits_for(std::int64_t{length_} << (centres_ ? 14 : 16));
    if (!centres_) {
      const Value factor =
          inverse_deviation(squares << std::max(headroom, 0), std::max(headroom, 0));
      return {factor, factor & 0};
    }
    // About the nearest whole mean, the squares are exact, and what is left cannot cancel them.
    const std::int32_t share = saturate_i32(std::llround(std::ldexp(1.0 / length_, 31)));
    const Value mean = multiply_high(sum, share);
    const Value rest = sum - mean * length_;
    const Value fraction = rest * share;
    squares = (squares - (sum + rest) * mean) << headroom;
    squares = squares - multiply_high(rest << headroom, fraction);
    const Value factor = inverse_deviation(squares, headroom);
    const Value whole = mean * factor;
    const Value offset = whole + multiply_high(fraction, factor);
    return {factor, 0 - offset};
  }

  ChannelParameters record(std::int64_t column) const {
    // The bias joins the term before it is scaled, which a gain of nothing would not survive.
    const double gain =
        std::copysign(std::max(std::abs(gain_of(column)), least_gain(column)), gain_of(column));
    const double factor = std::clamp(std::ldexp(gain, -fraction_), -0.999, 0.999);
    return {saturate_i32(std::llround(bias_of(column) / factor)), scale_from(factor)};
  }

 private:
  /// In steps of the result.
  double constant(std::size_t input, std::int64_t column, double otherwise) const {
    const bool given = site_.node.inputs.size() > input;
    return (given ? site_.input(input).constant.values().get(column) : otherwise) / site_.y.scale();
  }
  double gain_of(std::int64_t column) const { return constant(1, column, 1); }
  double bias_of(std::int64_t column) const { return constant(2, column, 0); }
  double least_gain(std::int64_t column) const {
    return std::ldexp(std::max(std::abs(bias_of(column)), 1.0), fraction_ - kTermBits);
  }

  /// Gives up fraction bits while raising a small gain costs more than a coarser factor would.
  void make_room_for_biases() {
    // A result of 128 steps, in a row whose deviation is 32, by half of the factor's last bit.
    const auto factor_error = [&] { return std::ldexp(128 * 32 * 0.5, -fraction_); };
    constexpr double kUsualDeviations = 4;
    for (std::int64_t column = 0; column < length_; ++column) {
      while ((least_gain(column) - std::abs(gain_of(column))) * kUsualDeviations > factor_error())
        --fraction_;
    }
  }

  /// From the squared deviations' sum, which has `point` bits below its binary point.
  Value inverse_deviation(const Value& squares, int point) const {
    const double epsilons = std::ldexp(epsilon_ * length_, point);
    const int dropped = std::clamp(std::ilogb(epsilons + 1) + 2 - kTermBits, 0, 31);
    const Value total =
        (squares >> dropped) + static_cast<std::int32_t>(std::clamp(
                                   std::round(std::ldexp(epsilons, -dropped)), 1.0, 0x1p29));
    // An even shift brings it to [2^29, 2^31).
    const Value pairs = (apply(MapOperation::LeadingZeros, total, 0, ElementType::I32) - 1) >> 1;
    Value inverse = inverse_square_root(total << (pairs + pairs));
    const Scale scale = scale_from(std::ldexp(std::sqrt(std::ldexp(length_, point - dropped - 31)),
                                              fraction_ - kInverseRootBits));
    inverse = multiply_high(inverse, scale.multiplier);
    return min(rounding_shift(inverse, clamp(-scale.shift - pairs, 0, 31)), kLargestFactor);
  }

  const Site& site_;
  bool centres_;
  std::int32_t length_;
  double epsilon_;    // in squared steps of the input
  int fraction_ = 0;  // a term's bits below its binary point
};

/// `space` has x, y and the gains' places.
void normalise_by_rows(Machine& machine, const Site& site, const op::Normalise& norm,
                       const Space& space, const ByteNormaliser& numbers) {
  Context& context = machine.context;
  constexpr std::int64_t kRecordBytes = sizeof(ChannelParameters);
  const Shape shape{space.shape.back(), kRecordBytes};
  const View records = context.constant(shape, ElementType::U8, [&] {
    Array bytes = Array::zeros(ElementType::U8, shape);
    for (std::int64_t column = 0; column < shape[0]; ++column) {
      const ChannelParameters record = numbers.record(column);
      std::memcpy(&bytes.bytes[column * kRecordBytes], &record, kRecordBytes);
    }
    return bytes;
  });
  RowPass results = requantising(RowTerm::Affine, RowResult::ByColumn, site.y);
  results.x_zero = numbers.origin();
  for_each_tile(machine, space, [&](const Tile& tile) {
    const Value x = tile.load_rows(0);
    const auto sum_of = [&](RowTerm term) {
      return machine.fold_rows({folding(term, RowResult::Sum, numbers.origin()), x});
    };
    const Value sum = norm.centres ? sum_of(RowTerm::Affine) : Value();
    const auto [factor, offset] = numbers.line_for(sum, sum_of(RowTerm::Square));
    machine.store_rows({.pass = results, .x = x, .a = factor, .b = offset, .records = records},
                       tile.part(1));
  });
}

void normalise_by_lanes(Machine& machine, const Site& site, const op::Normalise& norm,
                        std::vector<View> views, const ByteNormaliser& numbers) {
  constexpr int kBias = 2, kMultiplier = 3, kShift = 4;
  const Shape shape = gain_shape(norm, site.x.shape);
  const auto add_view = [&](const auto& part) {
    const auto entry = [&](std::int64_t column) { return part(numbers.record(column)); };
    views.push_back(*make_table(machine.context, ElementType::I32, element_count(shape), entry)
                         .reshaped(shape));
  };
  add_view([](const ChannelParameters& record) { return record.bias; });
  add_view([](const ChannelParameters& record) { return record.scale.multiplier; });
  add_view([](const ChannelParameters& record) { return -record.scale.shift; });

  for_each_tile(machine, Space::simplified(views, norm.axes), [&](const Tile& tile) {
    const auto centred = [&](const Tile& chunk) { return chunk.load(0) - numbers.origin(); };
    const Value kept = tile.is_one_chunk() ? centred(tile) : Value();
    const auto read = [&](const Tile& chunk) {
      return tile.is_one_chunk() ? kept : centred(chunk);
    };
    const Value sum = norm.centres ? tile.reduce(operator+, read) : Value();
    const auto line = numbers.line_for(sum, tile.reduce(operator+, [&](const Tile& chunk) {
      const Value x = read(chunk);
      return x * x;
    }));
    tile.for_each_chunk([&](const Tile& chunk) {
      Value y = read(chunk) * line.factor;
      y = y + line.offset;
      y = y + chunk.load(kBias);
      y = multiply_high(y, chunk.load(kMultiplier));
      y = rounding_shift(y, chunk.load(kShift));
      chunk.store(y + site.y.zero_point(), 1);
    });
  });
}

}  // namespace

bool normalises_bytes(const Site& site, const op::Normalise& norm) {
  return is_quantised_byte(site.x) && is_quantised_byte(site.y) &&
         element_count(gain_shape(norm, site.x.shape)) <= kLongestByteRow;
}

void normalise_bytes(Machine& machine, const Site& site, const op::Normalise& norm) {
  Context& context = machine.context;
  const ByteNormaliser numbers(site, norm, context.emitter.with_values());
  const View x = context.view(site.node.inputs[0]), y = context.view(site.node.outputs[0]);
  const Shape gains = gain_shape(norm, site.x.shape);
  const View places{0, gains, dense_strides(gains), ElementType::U8};
  if (auto space = as_rows(site.hardware, {x, y, places}, norm.axes)) {
    // Through the buffer, the products before and after it overlap all but a band of its rows.
    if (site.hardware.config.buffer_memory > 0) {
      space->largest_tile =
          std::max(round_up(ceil_div(x.size(), kBands), space->shape.back()), kSmallestBand);
    }
    normalise_by_rows(machine, site, norm, *space, numbers);
  } else {
    normalise_by_lanes(machine, site, norm, {x, y}, numbers);
  }
}

}  // namespace takt::alu
