#include <algorithm>
#include <numeric>

#include <functional>
#include "compiler/graph/shapes.h"
#include "compiler/reference/kernels.h"

namespace takt::reference {
namespace {

using Line = std::vector<double>;

/// Rewrites each line along `axis`; `change` leaves `length` values in it.
template <typename Change>
Reals along_axis(const Reals& x, int axis, std::int64_t length, Change change) {
  Shape shape = x.shape;
  shape[axis] = length;
  Reals y(shape);
  const AxisSplit from(x.shape, axis), to(shape, axis);
  Line line;
  for (std::int64_t o = 0; o < from.outer && from.size > 0; ++o) {
    for (std::int64_t i = 0; i < from.inner; ++i) {
      line.resize(from.size);
      for (std::int64_t k = 0; k < from.size; ++k) line[k] = x.values[from.at(o, k, i)];
      change(line);
      for (std::int64_t k = 0; k < length; ++k) y.values[to.at(o, k, i)] = line[k];
    }
  }
  return y;
}

double reduced(const op::Reduce& reduce, const Line& line) {
  using enum op::Reduce::Kind;
  if (reduce.kind == Mean || reduce.kind == Sum)
    return std::accumulate(line.begin(), line.end(), 0.0);
  const double sign = reduce.kind == Maximum || reduce.kind == ArgMax ? 1 : -1;
  std::size_t best = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    if (sign * line[k] > sign * line[best] || (reduce.last_wins && line[k] == line[best])) best = k;
  }
  return reduce.kind == Maximum || reduce.kind == Minimum ? line[best] : static_cast<double>(best);
}

}  // namespace

void compute(const op::Softmax& softmax, const Operands& x, Reals& y) {
  y = along_axis(x[0], softmax.axis, y.shape[softmax.axis], [&](Line& line) {
    for (double& value : line) value *= softmax.beta;
    const double largest = std::ranges::max(line);
    double sum = 0;
    for (double& value : line) sum += std::exp(value -= largest);
    for (double& value : line)
      value = softmax.logarithm ? value - std::log(sum) : std::exp(value) / sum;
  });
}

void compute(const op::Reduce& reduce, const Operands& x, Reals& y) {
  y = x[0];
  for (const int axis : reduce.axes) {
    y = along_axis(y, axis, 1, [&](Line& line) { line[0] = reduced(reduce, line); });
  }
  if (reduce.kind != op::Reduce::Kind::Mean) return;
  // One division, so that a whole mean is whole.
  for (double& sum : y.values)
    sum /= static_cast<double>(x[0].values.size()) / static_cast<double>(y.values.size());
}

void compute(const op::Normalise& norm, const Operands& x, Reals& y) {
  const auto mean_of = [&](Reals values) {
    Operands operands;
    operands.push_back(std::move(values));
    Reals mean({});
    compute(op::Reduce{op::Reduce::Kind::Mean, norm.axes}, operands, mean);
    return mean;
  };
  const auto combine = [&](const Reals& other, auto operation) {
    std::ranges::transform(y.values, expanded(other, y.shape).values, y.values.begin(), operation);
  };
  y = x[0];
  if (norm.centres) combine(mean_of(y), std::minus());
  Reals squares = y;
  for (double& value : squares.values) value *= value;
  combine(mean_of(std::move(squares)), [&](double value, double variance) {
    return value / std::sqrt(variance + norm.epsilon);
  });
  if (x.size() > 1) combine(x[1], std::multiplies());
  if (x.size() > 2) combine(x[2], std::plus());
}

void compute(const op::Lrn& lrn, const Operands& x, Reals& y) {
  const int axis = channel_axis(lrn.layout);
  const std::int64_t channels = y.shape[axis];
  y = along_axis(x[0], axis, channels, [&](Line& line) {
    const Line input = line;
    for (std::int64_t c = 0; c < channels; ++c) {
      const auto first = input.begin() + std::max<std::int64_t>(c - lrn.before, 0);
      const auto last = input.begin() + std::min(c + lrn.after + 1, channels);
      line[c] *=
          std::pow(lrn.bias + lrn.alpha * std::inner_product(first, last, first, 0.0), -lrn.beta);
    }
  });
}

}  // namespace takt::reference
