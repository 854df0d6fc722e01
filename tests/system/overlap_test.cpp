// Blocks of attention, work that the array takes from the vector unit, and copies that cost little
// must all give the bytes of a processor that does none of this.
#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>

#include "compiler/builder/builder.h"
#include "compiler/reference/interpreter.h"
#include "isa/config/config_file.h"
#include "models/simulate.h"
#include "reports/bound.h"
#include "reports/profile.h"
#include "tests/system/checked_run.h"

namespace takt::test {
namespace {

using Arithmetic = op::Binary::Kind;

class Sketch {
 public:
  TensorId input(const Shape& shape) { return builder_.input(name("x"), shape, ElementType::F32); }

  TensorId add(const Operation& operation, const std::vector<TensorId>& inputs,
               const std::string& label = "") {
    return builder_.add(label.empty() ? name("n") : label, operation, inputs);
  }

  TensorId weights(const Shape& shape, double size) {
    Array values = Array::zeros(ElementType::F32, shape);
    for (std::int64_t i = 0; i < values.size(); ++i)
      values.set(i, (std::ldexp(random_(), -31) - 1) * size);
    return builder_.constant(name("w"), values);
  }

  /// Of NHWC tensors.
  TensorId convolution(TensorId x, std::int64_t channels, std::int64_t kernel = 1,
                       std::int64_t groups = 1, std::int64_t stride = 1,
                       const std::string& label = "") {
    const std::int64_t depth = shape_of(x)[3] / groups, pad = kernel / 2;
    const TensorId filter =
        weights({kernel, kernel, depth, channels}, 2 / std::sqrt(depth * kernel * kernel));
    const TensorId bias = weights({channels}, 0.5);
    const op::Window window{{kernel, kernel}, {stride, stride}, {1, 1}, {pad, pad}, {pad, pad}};
    return add(op::Convolution{op::Layout::Nhwc, window, groups}, {x, filter, bias}, label);
  }

  Shape shape_of(TensorId x) { return builder_[x].shape; }
  Graph finish(const std::vector<TensorId>& outputs) {
    return std::move(builder_).finish("sketch", outputs);
  }

 private:
  std::string name(std::string_view stem) { return fmt::format("{}{}", stem, ++names_); }

  std::mt19937 random_{1};
  GraphBuilder builder_;
  int names_ = 0;
};

Config kv260_with(const std::vector<std::string>& settings = {}) {
  return load_config("kv260", settings);
}

struct Compared {
  Program program;
  Profile profile;

  const LayerProfile& operator[](const std::string& name) const {
    const auto layer = std::ranges::find(profile.layers, name, &Layer::name);
    REQUIRE(layer != profile.layers.end());
    return *layer;
  }
};

/// Holds a run to the bytes of the same processor without a buffer, and near the interpreter's.
Compared compared_run(const Graph& graph, const Config& config, double steps_of_slack = 0) {
  Config plain = config;
  plain.buffer_memory = 0;
  const Graph prepared = seeded(graph, config, 7);
  const std::vector<Array> inputs = seeded_inputs(prepared, 7);
  CheckedRun run = checked_run(prepared, config, inputs, false);
  REQUIRE((run.outputs == checked_run(prepared, plain, inputs, false).outputs));
  const std::vector<Array> expected = interpret(prepared, inputs);
  for (std::size_t o = 0; o < expected.size(); ++o) {
    const auto last =
        std::ranges::find(prepared.nodes, std::vector{prepared.outputs[o]}, &Node::outputs);
    const double step = prepared[last->inputs[0]].scale();
    double worst = 0;
    for (std::int64_t i = 0; i < expected[o].size(); ++i)
      worst = std::max(worst, std::abs(run.outputs[o].get(i) - expected[o].get(i)));
    CHECK(worst <= (steps_of_slack + 0.01) * step);
  }
  const Profile profile = make_profile(run.program, run.timeline);
  return {std::move(run.program), profile};
}

struct AttentionShape {
  std::int64_t frames, heads, key_heads, tokens, width;
  Shape mask;                // none if empty
  bool is_windowed = false;  // it adds a second mask, under another shape
};

Graph attention_graph(const AttentionShape& a) {
  Sketch net;
  const TensorId x = net.input({a.frames, a.tokens, 24});
  const auto heads_of = [&](std::int64_t heads) {
    TensorId y = net.add(op::MatMul{}, {x, net.weights({24, heads * a.width}, 0.2)});
    y = net.add(op::Reshape{{a.frames, a.tokens, heads, a.width}}, {y});
    y = net.add(op::Transpose{{0, 2, 1, 3}}, {y});
    if (heads == a.heads) return y;
    y = net.add(op::Reshape{{a.frames, heads, 1, a.tokens, a.width}}, {y});
    y = net.add(op::Expand{{a.frames, heads, a.heads / heads, a.tokens, a.width}}, {y});
    return net.add(op::Reshape{{a.frames, a.heads, a.tokens, a.width}}, {y});
  };
  const TensorId queries = heads_of(a.heads), keys = heads_of(a.key_heads);
  TensorId y =
      net.add(op::MatMul{}, {queries, net.add(op::Transpose{{0, 1, 3, 2}}, {keys})}, "scores");
  const Shape scores = net.shape_of(y);
  if (!a.mask.empty()) y = net.add(op::Binary{Arithmetic::Add}, {y, net.weights(a.mask, 1)});
  if (a.is_windowed) {
    y = net.add(op::Reshape{{a.frames / 2, 2, a.heads, a.tokens, a.tokens}}, {y});
    y = net.add(op::Binary{Arithmetic::Add}, {y, net.weights({2, 1, a.tokens, a.tokens}, 1)});
    y = net.add(op::Reshape{scores}, {y});
  }
  y = net.add(op::Softmax{3}, {y}, "softmax");
  y = net.add(op::MatMul{}, {y, heads_of(a.key_heads)}, "weighted");
  y = net.add(op::Transpose{{0, 2, 1, 3}}, {y});
  y = net.add(op::Reshape{{a.frames, a.tokens, a.heads * a.width}}, {y}, "joined");
  return net.finish({net.add(op::MatMul{}, {y, net.weights({a.heads * a.width, 8}, 0.3)})});
}

TEST_CASE("Attention in blocks gives the bytes of whole layers") {
  const AttentionShape shape =
      GENERATE(AttentionShape{1, 2, 2, 101, 16, {}}, AttentionShape{2, 2, 2, 70, 20, {2, 1, 1, 70}},
               AttentionShape{1, 6, 2, 60, 8, {60, 60}}, AttentionShape{1, 12, 6, 40, 8, {}},
               AttentionShape{8, 3, 3, 30, 8, {3, 30, 30}, true});
  const int buffer = GENERATE(30'000, 1'000'000);
  CAPTURE(shape.heads, shape.tokens, buffer);
  const Graph graph = attention_graph(shape);
  const Compared run =
      compared_run(graph, kv260_with({fmt::format("buffer_memory={}", buffer)}), 4);
  // The products begin and end around the softmax, in one row each.
  CHECK(run["weighted"].start < run["scores"].end);
  CHECK(std::ranges::count(run.profile.layers, "softmax", &Layer::name) == 1);
  for (const LayerProfile& layer : run.profile.layers) {
    if (layer.kind == "Add") CHECK(layer.unit == "conv");
    if (layer.kind == "Reshape" || layer.kind == "Transpose") CHECK(layer.instructions == 0);
  }
}

TEST_CASE("Scores that are larger than the buffer never reach DRAM") {
  const AttentionShape shape{1, 2, 2, 512, 16, {}};
  const Config config = kv260_with({"buffer_memory=500000"});
  const Program program =
      compile(prepare(attention_graph(shape), prepare_options_for(config)), config);
  const Profile profile = make_profile(program, simulate(program));
  const std::int64_t scores = shape.heads * shape.tokens * shape.tokens;
  const DramActivity& tensors = profile.activity.tensors;
  CHECK(tensors.read_bytes + tensors.written_bytes < scores / 8);
  CHECK(profile.dram_bytes < scores);  // with the weights and the code
}

/// Expands, filters each channel, and scales the channels by their means.
Graph gated_block(const Shape& image, int channels, int kernel, int stride) {
  Sketch net;
  const TensorId expanded = net.convolution(net.input(image), channels);
  const TensorId filtered =
      net.add(op::Unary{op::Unary::Kind::HardSwish},
              {net.convolution(expanded, channels, kernel, channels, stride, "depthwise")});
  // A pool rounds otherwise than a mean.
  const Shape map = net.shape_of(filtered);
  const op::Pool pool{op::Pool::Kind::Average, op::Layout::Nhwc, {{map[1], map[2]}}};
  const op::Reduce reduce{op::Reduce::Kind::Mean, {1, 2}};
  const TensorId mean =
      net.add(kernel == 3 ? Operation(pool) : Operation(reduce), {filtered}, "mean");
  const TensorId gated =
      net.add(op::Binary{Arithmetic::Multiply}, {filtered, net.convolution(mean, channels)});
  return net.finish({net.convolution(gated, 8)});
}

TEST_CASE("The array shares a depthwise layer and sums its map") {
  const auto [side, channels, kernel, stride] =
      GENERATE(table<int, int, int, int>({{28, 72, 5, 1},
                                          {30, 40, 5, 2},
                                          {14, 200, 3, 1},
                                          {7, 330, 5, 1},
                                          {28, 72, 3, 2},
                                          {14, 136, 5, 2}}));
  CAPTURE(side, channels);
  const Compared run =
      compared_run(gated_block({1, side, side, 8}, channels, kernel, stride), kv260_with(), 3);
  CHECK(run["depthwise"].unit == "vector");
  CHECK(run["mean"].unit == "conv");
  // The vector unit alone would take a cycle for each tap of each 64 channels.
  if (channels == 72 && stride == 1)
    CHECK(run["depthwise"].busy < side * side * kernel * kernel * channels / 64);
}

TEST_CASE("Arrays of other kinds share as exactly") {
  const std::vector<std::string> settings =
      GENERATE(std::vector<std::string>{"conv.int4_weights=false", "conv.cascade=false"},
               std::vector<std::string>{"conv.int4_weights=false", "conv.cascade=false",
                                        "wide_memories=false", "conv.threads=24", "conv.taps=16",
                                        "conv.requantisers=8", "vector.lanes=48"});
  const int side = GENERATE(7, 24);
  CAPTURE(settings, side);
  const Compared run =
      compared_run(gated_block({2, side, side, 8}, 104, 5, 1), kv260_with(settings), 3);
  CHECK(run["mean"].unit == "conv");
}

TEST_CASE("Products overlap a normalisation, and read their weights once") {
  const std::int64_t rows = 150, width = 200;
  Sketch net;
  const auto product = [&](TensorId x, const std::string& name) {
    return net.add(op::MatMul{}, {x, net.weights({width, width}, 0.1)}, name);
  };
  const TensorId first = product(net.input({rows, width}), "first");
  const TensorId sum = net.add(op::Binary{Arithmetic::Add}, {first, product(first, "before")});
  const TensorId normal = net.add(op::Normalise{{1}, true, 1e-5F}, {sum}, "normalise");
  const Compared run = compared_run(net.finish({product(normal, "after")}),
                                    kv260_with({"conv.weight_memory=32768"}), 3);
  CHECK(run["normalise"].start < run["before"].end);
  CHECK(run["after"].start < run["normalise"].end);
  CHECK(run["before"].dram_bytes < 2 * width * width);
}

TEST_CASE("Shifted windows are copied band by band") {
  const std::int64_t side = 28, window = 7, windows = side / window, channels = 96;
  Sketch net;
  TensorId x = net.add(op::Unary{op::Unary::Kind::Sigmoid}, {net.input({1, side, side, channels})});
  for (const int axis : {1, 2}) {
    const auto part = [&](std::int64_t first, std::int64_t count) {
      op::Slice slice{{0, 0, 0, 0}, {1, 1, 1, 1}, {1, side, side, channels}};
      slice.start[axis] = first;
      slice.shape[axis] = count;
      return net.add(slice, {x});
    };
    x = net.add(op::Concat{axis}, {part(3, side - 3), part(0, 3)}, fmt::format("roll{}", axis));
  }
  x = net.add(op::Reshape{{windows, window, windows, window, channels}}, {x});
  x = net.add(op::Reshape{{windows * windows, window * window, channels}},
              {net.add(op::Transpose{{0, 2, 1, 3, 4}}, {x})}, "partition");
  const Compared run =
      compared_run(net.finish({net.add(op::Unary{op::Unary::Kind::Tanh}, {x})}), kv260_with());
  CHECK(run["roll1"].unit == "store");
  CHECK(run["partition"].start < run["roll2"].end);
}

TEST_CASE("Bytes are transposed several a cycle") {
  const auto [rows, columns] = GENERATE(table<int, int>({{96, 128}, {197, 61}, {5, 700}}));
  const int buffer = GENERATE(1000, 100'000);
  CAPTURE(rows, columns, buffer);
  Sketch net;
  const TensorId x = net.add(op::Unary{op::Unary::Kind::Sigmoid}, {net.input({2, rows, columns})});
  const TensorId flat =
      net.add(op::Reshape{{2, rows * columns}}, {net.add(op::Transpose{{0, 2, 1}}, {x})}, "copy");
  const Compared run = compared_run(net.finish({net.add(op::Unary{op::Unary::Kind::Tanh}, {flat})}),
                                    kv260_with({fmt::format("buffer_memory={}", buffer)}));
  CHECK(run["copy"].unit == (buffer > 1000 || rows > 16 ? "conv" : "vector"));
  if (buffer > 1000 && rows > 8) CHECK(run["copy"].end - run["copy"].start < rows * columns);
  // What stays in the buffer is no DRAM time.
  const BoundShares shares(run["copy"].critical);
  CHECK((buffer > 1000 ? shares.link >= shares.dram : shares.link == 0));
}

TEST_CASE("A detector's splits, joins and enlargements cost little") {
  const int buffer = GENERATE(12'000, 100'000);
  CAPTURE(buffer);
  Sketch net;
  const std::int64_t side = 16, half = 16;
  const TensorId x = net.convolution(net.input({1, side, side, 3}), 2 * half);
  const auto part = [&](std::int64_t first) {
    return net.add(op::Slice{{0, 0, 0, first}, {1, 1, 1, 1}, {1, side, side, half}}, {x});
  };
  const TensorId a = part(0), b = part(half);
  const TensorId c = net.add(op::Binary{Arithmetic::Add}, {b, net.convolution(b, half, 3)});
  const TensorId small = net.convolution(net.add(op::Concat{3}, {a, b, c}, "join"), 64, 3, 1, 2);
  const TensorId large = net.add(op::Resize{.coordinates = op::Resize::Coordinates::Asymmetric,
                                            .nearest = op::Resize::Nearest::Floor,
                                            .shape = {1, side, side, 64},
                                            .scales = {1, 2, 2, 1}},
                                 {small}, "enlarge");
  const auto head = [&](TensorId map) {
    const Shape shape = net.shape_of(map);
    return net.add(op::Reshape{{1, shape[1] * shape[2], 8}}, {net.convolution(map, 8)});
  };
  const TensorId first = head(small), second = head(large);
  const TensorId all = net.add(op::Concat{1}, {first, second}, "heads");
  const Compared run =
      compared_run(net.finish({all}), kv260_with({fmt::format("buffer_memory={}", buffer)}), 3);
  CHECK(run["join"].instructions == 0);
  CHECK(run["heads"].instructions == 0);
  CHECK(run["enlarge"].instructions < 8);
}

}  // namespace
}  // namespace takt::test
