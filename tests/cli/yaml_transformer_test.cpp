// The YAML layers of transformers and detectors, against their formulas written out.
#include <fmt/core.h>

#include <cmath>
#include <random>

#include <functional>
#include "support/npy.h"
#include "tests/cli/takt_process.h"

namespace takt::test {
namespace {

struct TokenWorkspace : Workspace {
  Array save(const std::string& name, const Shape& shape) {
    Array values = Array::zeros(ElementType::F32, shape);
    for (float& value : values.as<float>()) value = static_cast<float>(random()) * 0x1p-31F - 1;
    write_npy(*this / name, values);
    return values;
  }

  std::vector<double> y_of(const std::string& network, const std::string& options) const {
    write("n.yaml", network);
    run("run n.yaml --config full_fp32 --output-dir . --json " + options).json();
    const Array y = read_npy(*this / "y.npy");
    return {y.as<float>().begin(), y.as<float>().end()};
  }

  std::mt19937 random{1};
};

auto close_to(const std::vector<double>& expected) { return Catch::Approx(expected).margin(1e-4); }

constexpr int kSequence = 5, kQueryHeads = 4, kKeyHeads = 2, kHeadWidth = 4;

/// An element of a head, after the turn that pairs its two halves.
double turned_element(const Array& x, int token, int head, int i) {
  const std::int64_t first = token * x.shape[2] + std::int64_t{head} * kHeadWidth;
  const int half = kHeadWidth / 2;
  const double angle = token * std::pow(100.0, -2.0 * (i % half) / kHeadWidth);
  const double partner = i < half ? -x.get(first + i + half) : x.get(first + i - half);
  return x.get(first + i) * std::cos(angle) + partner * std::sin(angle);
}

template <typename Sees>
std::vector<double> attention_by_formula(const Array& q, const Array& k, const Array& v,
                                         Sees sees) {
  std::vector<double> y;
  for (int token = 0; token < kSequence; ++token) {
    for (int head = 0; head < kQueryHeads; ++head) {
      const int shared = head / (kQueryHeads / kKeyHeads);
      std::vector<double> sums(kHeadWidth);
      double total = 0;
      for (int key = 0; key < kSequence; ++key) {
        double score = 0;
        for (int i = 0; i < kHeadWidth; ++i)
          score += turned_element(q, token, head, i) * turned_element(k, key, shared, i);
        const double weight = sees(token, key) ? std::exp(score / std::sqrt(kHeadWidth)) : 0;
        total += weight;
        for (int i = 0; i < kHeadWidth; ++i)
          sums[i] += weight * v.get((key * kKeyHeads + shared) * kHeadWidth + i);
      }
      for (const double sum : sums) y.push_back(sum / total);
    }
  }
  return y;
}

}  // namespace

TEST_CASE_METHOD(TokenWorkspace,
                 "YAML attention shares heads, turns them, masks and keeps a cache") {
  std::vector<Array> x;
  for (const auto& [name, heads] :
       {std::pair{"q", kQueryHeads}, {"k", kKeyHeads}, {"v", kKeyHeads}}) {
    const std::int64_t width = std::int64_t{heads} * kHeadWidth;
    Array steps = x.emplace_back(save(fmt::format("{}.npy", name), {1, kSequence, width}));
    steps.shape = {kSequence, 1, 1, width};
    write_npy(*this / fmt::format("{}_steps.npy", name), steps);
  }
  const auto network = [](int tokens, const std::string& more_inputs, const std::string& keys) {
    return fmt::format(
        "inputs: {{q: [1, {0}, 16], k: [1, {0}, 8], v: [1, {0}, 8]{1}}}\nlayers:\n- attention: "
        "{{name: y, heads: 4, kv_heads: 2, rotary: halves, rotary_base: 100, {2}}}\n",
        tokens, more_inputs, keys);
  };
  const std::string whole = "--input q.npy --input k.npy --input v.npy";
  const std::string causal = "from: [q, k, v], causal: true";
  const auto earlier = attention_by_formula(x[0], x[1], x[2], std::greater_equal<>());
  CHECK_THAT(y_of(network(kSequence, "", causal), whole), close_to(earlier));
  CHECK_THAT(y_of(network(1, "", causal) + "context: 7",
                  "--steps --input q_steps.npy --input k_steps.npy --input v_steps.npy"),
             close_to(earlier));

  write_npy(*this / "m.npy", Array::of(ElementType::I64, {1, kSequence}, {1, 1, 0, 1, 1}));
  CHECK_THAT(
      y_of(network(kSequence, ", m: {shape: [1, 5], type: int64}", "from: [q, k, v, m]"),
           whole + " --input m.npy"),
      close_to(attention_by_formula(x[0], x[1], x[2], [](int, int key) { return key != 2; })));

  write("n.yaml", network(2, "", causal) + "context: 7");
  check_refused("check n.yaml", "one token a step");
  write("n.yaml", network(1, "", "from: [q, k, v]") + "context: 7");
  check_refused("check n.yaml", "n.yaml:4");
}

TEST_CASE_METHOD(TokenWorkspace, "YAML tokens are looked up, placed, normalised and projected") {
  constexpr int kWidth = 6;
  const bool centres = GENERATE(true, false);
  const Array words = save("words.weight.npy", {9, kWidth}),
              first = save("first.weight.npy", {1, 1, kWidth}),
              places = save("places.weight.npy", {4, kWidth}),
              gain = save("norm.weight.npy", {kWidth}), shift = save("norm.bias.npy", {kWidth}),
              matrix = save("y.weight.npy", {1, kWidth}), bias = save("y.bias.npy", {1});
  const std::vector<int> ids{8, 3};
  write_npy(*this / "ids.npy", Array::of(ElementType::I32, {1, 2}, {ids.begin(), ids.end()}));
  std::vector<double> expected;
  for (int token = 0; token < 3; ++token) {
    std::vector<double> x;
    double mean = 0, square = 0;
    for (int i = 0; i < kWidth; ++i) {
      x.push_back((token == 0 ? first.get(i) : words.get(ids[token - 1] * kWidth + i)) +
                  places.get(token * kWidth + i));
      mean += centres ? x[i] / kWidth : 0;
    }
    for (const double value : x) square += (value - mean) * (value - mean) / kWidth;
    double& sum = expected.emplace_back(bias.get(0));
    for (int i = 0; i < kWidth; ++i) {
      const double y =
          (x[i] - mean) / std::sqrt(square + 0.5) * gain.get(i) + (centres ? shift.get(i) : 0);
      sum += matrix.get(i) * y *
             (centres ? (1 + std::erf(y / std::sqrt(2))) / 2 : 1 / (1 + std::exp(-y)));
    }
  }
  const std::string network =
      fmt::format(R"(
inputs: {{ids: {{shape: [1, 2], type: int32}}}}
weights: .
layers:
  - embedding: {{name: words, entries: 9, width: 6}}
  - class_token: {{name: first}}
  - position_embedding: {{name: places, entries: 4}}
  - {}: {{name: norm, epsilon: 0.5}}
  - {}
  - linear: {{name: y, outputs: 1}})",
                  centres ? "layer_norm" : "rms_norm", centres ? "gelu" : "silu");
  CHECK_THAT(y_of(network, "--input ids.npy"), close_to(expected));
}

TEST_CASE_METHOD(TokenWorkspace, "a position embedding is timed as it runs with values") {
  write("n.yaml", "{inputs: {x: [1, 32, 128]}, layers: [sigmoid, position_embedding]}");
  CHECK(run("run n.yaml --config kv260 --json").json().at("cycles") ==
        run("run n.yaml --config kv260 --json --seed 1").json().at("cycles"));
}

TEST_CASE_METHOD(TokenWorkspace, "YAML boxes are the means of their sides' distributions") {
  // Two bins a side: a logit of 0 in the second gives a distance of 0.5, and a large one 1.
  Array fine = Array::zeros(ElementType::F32, {1, 8, 1, 2});
  fine.set(5 * 2 + 1, 50);  // the right side of the second place
  write_npy(*this / "a.npy", fine);
  write_npy(*this / "b.npy", Array::zeros(ElementType::F32, {1, 8, 1, 1}));
  CHECK_THAT(y_of("inputs: {a: [1, 8, 1, 2], b: [1, 8, 1, 1]}\n"
                  "layers: [distribution_boxes: {name: y, from: [a, b], strides: [8, 16]}]",
                  "--input a.npy --input b.npy"),
             close_to({4, 14, 8, 4, 4, 8, 8, 12, 16, 8, 8, 16}));
}

}  // namespace takt::test
