#include <fmt/core.h>

#include "compiler/backend/vector/arrange.h"
#include "compiler/backend/vector/fixed_point.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/backend/vector/rows.h"
#include "support/error.h"
#include "support/integer.h"

namespace takt::alu {
namespace {

/// What differs between the softmaxes. Each makes three passes: largest, sum, results.
struct SoftmaxFormula {
  using Finish = std::function<Value(const Value& distance, const Value& exponential)>;

  std::function<Value(const Value& stored)> input;
  std::function<Value(const Value& distance)> exponential;
  std::function<Value(const Value& exponential)> term;
  Tile::Combine add;
  std::function<Finish(const Value& sum)> finish;
};

void run_softmax(Machine& machine, const Site& site, const op::Softmax& softmax,
                 const SoftmaxFormula& formula) {
  const Space space = Space::simplified({stored_view(machine.context, site.node.inputs[0]),
                                         stored_view(machine.context, site.node.outputs[0])},
                                        {softmax.axis});
  for_each_tile(machine, space, [&](const Tile& tile) {
    // A row that fits is read, and raised to its powers, only once.
    const bool keeps = tile.is_one_chunk();
    Value x, distance, exponential;
    const Value largest = tile.reduce(max, [&](const Tile& chunk) {
      return keeps ? x = formula.input(chunk.load(0)) : formula.input(chunk.load(0));
    });
    const auto raise = [&](const Tile& chunk) {
      distance = exponential = {};
      distance = (keeps ? std::exchange(x, {}) : formula.input(chunk.load(0))) - largest;
      exponential = formula.exponential(distance);
      if (!softmax.logarithm) distance = {};
    };
    const auto finish = formula.finish(tile.reduce(formula.add, [&](const Tile& chunk) {
      raise(chunk);
      return formula.term(exponential);
    }));
    tile.for_each_chunk([&](const Tile& chunk) {
      if (!keeps) raise(chunk);
      chunk.store(finish(distance, exponential), 1);
    });
  });
}

void float_softmax(Machine& machine, const Site& site, const op::Softmax& softmax) {
  const auto finish = [&](const Value& sum) -> SoftmaxFormula::Finish {
    if (softmax.logarithm) {
      return [&, log_sum = plain_log(sum)](const Value& distance, const Value&) {
        return to_stored(distance - log_sum, site.y);
      };
    }
    return [&, inverse = plain_reciprocal(sum)](const Value&, const Value& power) {
      return to_stored(power * inverse, site.y);
    };
  };
  const auto input = [&](const Value& x) {
    return softmax.beta == 1 ? to_real(x, site.x) : to_real(x, site.x) * softmax.beta;
  };
  run_softmax(machine, site, softmax, {input, exp, std::identity(), operator+, finish});
}

/// The fixed-point arithmetic of a softmax on bytes, which is TFLite's where TFLite has one.
struct ByteSoftmax {
  static constexpr int kTfliteSumBits = 12;  // above the sum's binary point

  ByteSoftmax(const Site& site, const op::Softmax& softmax)
      : step(double{softmax.beta} * site.x.scale()) {
    // TFLite's output step is 1/256. Any other is (1 - shortfall) 2^power times finer.
    const double finer = 1 / (256.0 * site.y.scale());
    const bool has_tflite_step = std::abs(finer - 1) < 1e-3;
    if (!has_tflite_step) {
      power = static_cast<int>(std::ceil(std::log2(finer)));
      shortfall = static_cast<std::int32_t>(std::ldexp(1 - std::ldexp(finer, -power), 31));
    }
    const int length_bits = bits_for(site.x.shape[softmax.axis]);
    may_overflow = length_bits > kTfliteSumBits && !site.graph.ties_to_even;
    if (!has_tflite_step || softmax.logarithm || site.graph.ties_to_even)
      sum_bits = std::clamp(length_bits + 1, kTfliteSumBits, 30);
  }

  /// A row's results are its exponentials times `multiplier`, and shifted right.
  struct RowScale {
    Value multiplier, shift;
  };
  RowScale scale_for(const Value& sum) const {
    const Value zeros = apply(MapOperation::LeadingZeros, sum, 0, ElementType::I32);
    Value inverse = softmax_reciprocal(sum << zeros);
    inverse = inverse - multiply_high(inverse, shortfall);
    const Value shift = (sum_bits + 23 - power) - zeros;
    inverse = inverse >> clamp(shift - 31, 0, 31);
    return {inverse, clamp(shift, 1, 31)};
  }

  double step;
  int power = 0, sum_bits = kTfliteSumBits;
  std::int32_t shortfall = 0;
  bool may_overflow = false;
};

bool softmax_by_rows(Machine& machine, const Site& site, const op::Softmax& softmax,
                     const ByteSoftmax& numbers) {
  Context& context = machine.context;
  const auto space = as_rows(
      site.hardware, {context.view(site.node.inputs[0]), context.view(site.node.outputs[0])},
      {softmax.axis});
  const bool holds_table = site.hardware.capacity(Unit::Vector, Role::Input) / 2 >=
                           std::int64_t{kRowTableWords} * size_of(ElementType::I32);
  if (!space || !holds_table || softmax.logarithm || numbers.may_overflow) return false;
  // The blocks of one attention layer share it.
  const View table = context.shared_constant(
      fmt::format("softmax {} {} {}", context.emitter.layer(), numbers.step, numbers.sum_bits),
      {kRowTableWords}, ElementType::I32, [&] {
        Array words = Array::zeros(ElementType::I32, {kRowTableWords});
        for (int distance = 0; distance < kTableEntries; ++distance) {
          const std::int32_t exponential = softmax_exponential(distance, numbers.step);
          words.set(distance, exponential);
          words.set(kTableEntries + distance, takt::rounding_shift(exponential, numbers.sum_bits));
        }
        return words;
      });

  // Counted from the type's lowest, a row's largest value is a byte beside its shift.
  const auto lowest = static_cast<std::int32_t>(info(site.x.type).lowest);
  RowPass results = requantising(RowTerm::Entry, RowResult::ByRow, site.y);
  results.x_zero = lowest;
  for_each_tile(machine, *space, [&](const Tile& tile) {
    const Value x = tile.load_rows(0);
    const Value largest = machine.fold_rows(
        {.pass = folding(RowTerm::Affine, RowResult::Maximum, lowest), .x = x, .table = table});
    const auto [multiplier, shift] = numbers.scale_for(
        machine.fold_rows({.pass = folding(RowTerm::Entry, RowResult::Sum, lowest),
                           .x = x,
                           .a = largest,
                           .b = largest}));
    const Value packed = largest - (shift << kRowShiftPosition);
    machine.store_rows({.pass = results, .x = x, .a = multiplier, .b = packed}, tile.part(1));
  });
  return true;
}

void byte_softmax(Machine& machine, const Site& site, const op::Softmax& softmax) {
  const ByteSoftmax numbers(site, softmax);
  if (softmax_by_rows(machine, site, softmax, numbers)) return;
  const double step = numbers.step;
  const int sum_bits = numbers.sum_bits;
  const Value table =
      machine
          .load(make_table(machine.context, ElementType::I32, 256,
                           [&](std::int64_t i) {
                             return softmax_exponential(static_cast<std::int32_t>(255 - i), step);
                           }))
          .slice(0, 255, 1);
  // Where TFLite's sum overflows, every result is zero, and a capped sum gives that.
  const Tile::Combine capped_add = [](const Value& a, const Value& b) {
    return min(a + b, INT32_MAX / 2);
  };

  const auto finish = [&](const Value& sum) -> SoftmaxFormula::Finish {
    if (softmax.logarithm) {
      return [&, log_sum = plain_log(to_float(sum) * std::ldexp(1.0F, sum_bits - 31))](
                 const Value& distance, const Value&) {
        return to_stored(to_float(distance) * static_cast<float>(step) - log_sum, site.y);
      };
    }
    return [&, scale = numbers.scale_for(sum)](const Value&, const Value& exponential) {
      Value y = multiply_high(exponential, scale.multiplier);
      y = rounding_shift(y, scale.shift);
      return y + site.y.zero_point();
    };
  };
  run_softmax(
      machine, site, softmax,
      {.input = std::identity(),
       .exponential = [&](const Value& distance) { return look_up(table, 0, distance); },
       .term = [&](const Value& exponential) { return rounding_shift(exponential, sum_bits); },
       .add = numbers.may_overflow ? capped_add : operator+,
       .finish = finish});
}

bool is_byte_softmax(const Site& site) {
  return is_quantised_byte(site.x) && is_quantised_byte(site.y);
}

}  // namespace

Needs needs(const Site& site, const op::Softmax& softmax) {
  Needs blocks{AluBlock::Normaliser};
  if (!is_byte_softmax(site) || softmax.logarithm) blocks.push_back(AluBlock::Float);
  if (softmax.logarithm) blocks.push_back(AluBlock::Logarithm);
  if (is_byte_softmax(site) && softmax.beta < 0)
    refuse("a quantised softmax needs a positive beta");
  return blocks;
}

void lower(Machine& machine, const Site& site, const op::Softmax& softmax) {
  (is_byte_softmax(site) ? byte_softmax : float_softmax)(machine, site, softmax);
}

}  // namespace takt::alu
