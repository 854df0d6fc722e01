// The layers that ROW speeds up. VectorCase::check holds its bytes to those of the ALU alone.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "isa/config/config_file.h"
#include "tests/system/checked_run.h"
#include "tests/system/vector_cases.h"

namespace takt::test {
namespace {

/// Rows that are constant, nearly so, narrow about a far mean, with one outlier, and wide.
Array rows_of_every_spread(std::int64_t length) {
  std::mt19937 random(2);
  const std::vector<std::pair<double, double>> means_and_spreads{
      {17, 0}, {-128, 0}, {90, 0.2}, {-100, 1}, {110, 4}, {0, 3}, {-5, 12}, {8, 40}, {0, 500}};
  Array x = Array::zeros(ElementType::I8, {std::ssize(means_and_spreads), length});
  for (std::int64_t i = 0; i < x.size(); ++i) {
    const auto [mean, spread] = means_and_spreads[i / length];
    x.set(i, std::round(mean + spread * std::normal_distribution()(random)));
  }
  x.set(5 * length, 127);
  return x;
}

TEST_CASE_METHOD(VectorCase, "normalised bytes are the true values, rounded") {
  const std::int64_t length = GENERATE(1, 5, 197, 768);
  const bool centres = GENERATE(true, false);
  const float epsilon = GENERATE(1e-12F, 1e-5F, 30.0F);
  constexpr float kStep = 0.05F;
  const float y_step = epsilon > 1 ? 0.01F : 0.04F;
  constexpr int kZero = -9, kResultZero = 6;
  const Array x = rows_of_every_spread(length);
  Array gain = Array::zeros(ElementType::F32, {1, length}), bias = gain;
  for (std::int64_t c = 0; c < length; ++c) {
    gain.set(c, c == 3 ? 0 : c == 4 ? 1e-4 : 1.5 * std::sin(1 + 3.0 * static_cast<double>(c)));
    bias.set(c, 20 * y_step * std::cos(7.0 * static_cast<double>(c)));
  }
  const std::vector inputs{input(x, int8(kStep, kZero)), builder.constant("gain", gain),
                           builder.constant("bias", bias)};
  const Array y =
      check({add(op::Normalise{{1}, centres, epsilon}, inputs, int8(y_step, kResultZero))})[0];

  double worst = 0;
  for (std::int64_t first = 0; first < x.size(); first += length) {
    const auto real = [&](std::int64_t c) { return (x.get(first + c) - kZero) * kStep; };
    double mean = 0, variance = 0;
    const auto count = static_cast<double>(length);
    for (std::int64_t c = 0; centres && c < length; ++c) mean += real(c);
    mean /= count;
    for (std::int64_t c = 0; c < length; ++c) variance += std::pow(real(c) - mean, 2) / count;
    for (std::int64_t c = 0; c < length; ++c) {
      const double value =
          (real(c) - mean) / std::sqrt(variance + epsilon) * gain.get(c) + bias.get(c);
      const double steps = std::clamp(value / y_step + kResultZero, -128.0, 127.0);
      worst = std::max(worst, std::abs(y.get(first + c) - steps));
    }
  }
  CAPTURE(length, centres, epsilon);
  CHECK(worst < 0.6);
}

TEST_CASE_METHOD(VectorCase, "bytes are normalised along any axes, and without a gain") {
  const std::vector<int> axes =
      GENERATE(values<std::vector<int>>({{1}, {2, 3}, {1, 2, 3}, {0, 3}}));
  const Format unsigned_bytes{ElementType::U8, Quantisation{{0.1F}, {77}}};
  const TensorId x = input({2, 9, 7, 33}, unsigned_bytes);
  check({add(op::Normalise{axes, true, 1e-5F}, {x}, int8(0.02F, 3))});
}

TEST_CASE_METHOD(VectorCase, "products of bytes broadcast along rows, columns and planes") {
  const Shape other =
      GENERATE(values<Shape>({{3, 5, 37}, {3, 5, 1}, {5, 37}, {3, 1, 37}, {3, 1, 1}}));
  std::vector inputs{input({3, 5, 37}, int8(0.05F, -20)), input(other, int8(0.02F, 31))};
  if (GENERATE(false, true)) std::ranges::reverse(inputs);
  check({add(op::Binary{op::Binary::Kind::Multiply}, inputs, int8(0.1F, 4))});
}

TEST_CASE_METHOD(VectorCase, "a softmax reads rows that lie in groups with gaps between") {
  const TensorId heads =
      add(op::Slice{{0, 0, 0}, {1, 1, 1}, {11, 4, 16}}, {input({11, 9, 16}, int8(0.1F, 4))});
  check({add(op::Softmax{2}, {heads}, int8(1.0F / 256, -128))});
}

TEST_CASE("ROW takes softmax, normalisation and products on every lane") {
  constexpr std::int64_t kRows = 256, kColumns = 256;
  const auto [operation, passes] =
      GENERATE(table<Operation, int>({{op::Softmax{1}, 3},
                                      {op::Normalise{{1}, true, 1e-5F}, 3},
                                      {op::Normalise{{1}, false, 1e-5F}, 2},
                                      {op::Binary{op::Binary::Kind::Multiply}, 1}}));
  GraphBuilder builder;
  const Quantisation steps{{0.05F}, {0}};
  std::vector inputs{builder.input("x", {kRows, kColumns}, ElementType::I8, steps)};
  if (passes == 1) inputs.push_back(builder.input("w", {kRows, kColumns}, ElementType::I8, steps));
  const TensorId y = builder.add("layer", operation, inputs, ElementType::I8, steps);
  const Config config = load_config("kv260");
  const CheckedRun run =
      checked_run(std::move(builder).finish("case", {y}), config,
                  std::vector(inputs.size(), Array::zeros(ElementType::I8, {kRows, kColumns})));
  const std::int64_t least = passes * kRows * kColumns / Hardware(config).row_lanes;
  CAPTURE(kind_name(operation));
  CHECK(run.timeline.cycles > least);
  CHECK(run.timeline.cycles < least * 7 / 4);
}

}  // namespace
}  // namespace takt::test
