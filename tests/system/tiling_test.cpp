#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <random>
#include <set>

#include "compiler/builder/builder.h"
#include "compiler/import/import.h"
#include "compiler/reference/interpreter.h"
#include "isa/config/config_file.h"
#include "isa/instructions/encoding.h"
#include "models/simulate.h"
#include "tests/common/paths.h"
#include "tests/system/checked_run.h"

namespace takt::test {
namespace {

/// Random engine layers, and processors whose memories cut them in every direction.
class TilingCases {
 public:
  explicit TilingCases(unsigned seed) : random_(seed) {}

  Config processor(const std::string& preset) {
    std::vector<std::string> settings{
        fmt::format("conv.taps={}", one_of({1, 3, 9})),
        fmt::format("conv.threads={}", one_of({1, 4, 9, 16, 25, 36, 49, 64, 256})),
        fmt::format("conv.feature_size_limit={}", one_of({7, 2048})),
        fmt::format("fc.threads={}", one_of({1, 4, 16})),
        fmt::format("vector.lanes={}", one_of({4, 8, 32})),
        fmt::format("custom.input_memory={}", one_of({4, 40, 1024})),
        fmt::format("bus.bits={}", one_of({32, 128, 256}))};
    for (const char* module : {"conv", "fc", "vector"}) {
      for (const char* memory : {"input", "output", "weight"}) {
        settings.push_back(
            fmt::format("{}.{}_memory={}", module, memory, one_of({256, 1000, 4096, 100000})));
      }
      settings.push_back(fmt::format("{}.accumulators={}", module, one_of({4, 16, 64})));
    }
    return load_config(preset, settings);
  }

  Graph layer() {
    GraphBuilder builder;
    const std::int64_t kind = between(0, 5);
    const std::int64_t groups = kind == 1 ? between(2, 20) : one_of({1, 1, 2, 3});
    const std::int64_t depth = kind == 1 ? 1 : between(1, 24);
    const std::int64_t channels = groups * (kind == 1 ? between(1, 2) : between(1, 24));
    op::Window window;
    Shape shape{between(1, 2), groups * depth, 0, 0};
    for (const int axis : {0, 1}) {
      window.kernel[axis] = between(1, 4);
      window.stride[axis] = between(1, 3);
      window.dilation[axis] = one_of({1, 1, 2});
      window.pad_before[axis] = between(0, (window.kernel[axis] - 1) / 2);
      window.pad_after[axis] = between(0, (window.kernel[axis] - 1) / 2);
      shape[2 + axis] = (window.kernel[axis] - 1) * window.dilation[axis] + between(1, 12);
    }
    const TensorId x = builder.input("x", shape, ElementType::F32);
    const auto operands = [&](TensorId input, const Shape& weights) {
      return std::vector{input, builder.constant("w", values(weights)),
                         builder.constant("b", values({channels}))};
    };
    const Shape kernel{window.kernel[0], window.kernel[1], depth, channels};
    TensorId y = 0;
    if (kind <= 1) {
      y = builder.add("conv", op::Convolution{.window = window, .groups = groups},
                      operands(x, kernel));
    } else if (kind == 2) {
      y = builder.add("deconv", op::Deconvolution{.window = window, .groups = groups},
                      operands(x, kernel));
    } else if (kind == 3) {
      y = builder.add(
          "pool", op::Pool{.kind = static_cast<op::Pool::Kind>(between(0, 1)), .window = window},
          {x});
    } else if (kind == 4) {
      const TensorId pooled = builder.add("pool", op::Pool{.window = window}, {x});
      const std::int64_t features = element_count(builder[pooled].shape) / shape[0];
      const TensorId flat = builder.add("flatten", op::Reshape{{shape[0], features}}, {pooled});
      y = builder.add("fc", op::MatMul{}, operands(flat, {features, channels}));
    } else {
      const op::Convolution convolution{.window = window, .groups = groups};
      const TensorId left = builder.add("left", convolution, operands(x, kernel));
      y = builder.add("add", op::Binary{},
                      {left, builder.add("right", convolution, operands(x, kernel))});
    }
    return std::move(builder).finish("random layer", {y});
  }

  /// A pointwise or small convolution, read only by a depthwise convolution or a max pool.
  Graph pair() {
    GraphBuilder builder;
    const std::int64_t depth = between(1, 8);
    const std::int64_t channels = between(8, 70);
    const TensorId x = builder.input("x", {between(1, 2), depth, between(9, 30), between(9, 30)},
                                     ElementType::F32);
    const auto convolve = [&](const std::string& name, TensorId input, std::int64_t groups,
                              std::int64_t inputs) {
      const op::Window window = small_window();
      return builder.add(
          name, op::Convolution{.window = window, .groups = groups},
          {input,
           builder.constant("w", values({window.kernel[0], window.kernel[1], inputs, channels})),
           builder.constant("b", values({channels}))});
    };
    const TensorId wide = convolve("first", x, 1, depth);
    const TensorId y = between(0, 1) == 0
                           ? convolve("second", wide, channels, 1)
                           : builder.add("second", op::Pool{.window = small_window()}, {wide});
    return std::move(builder).finish("random pair", {y});
  }

 private:
  op::Window small_window() {
    op::Window window;
    for (const int axis : {0, 1}) {
      window.kernel[axis] = between(1, 3);
      window.stride[axis] = between(1, 2);
      window.pad_before[axis] = between(0, window.kernel[axis] / 2);
      window.pad_after[axis] = between(0, window.kernel[axis] / 2);
    }
    return window;
  }
  std::int64_t between(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(random_() % (high - low + 1));
  }
  std::int64_t one_of(std::vector<std::int64_t> choices) {
    return choices[random_() % choices.size()];
  }
  Array values(const Shape& shape) {
    Array array = Array::zeros(ElementType::F32, shape);
    for (float& value : array.as<float>()) value = static_cast<float>(between(-100, 100)) / 400;
    return array;
  }

  std::mt19937 random_;
};

/// Without the last dequantisation, so that an int8 network's bytes themselves are compared.
Graph with_stored_output(Graph graph) {
  if (std::holds_alternative<op::Convert>(graph.nodes.back().operation)) {
    graph.outputs = graph.nodes.back().inputs;
    graph.nodes.pop_back();
  }
  return graph;
}

std::int64_t count_of(const Program& program, Opcode opcode) {
  const auto instructions = Encoding(Hardware(program.config)).decode_all(program.code);
  return std::ranges::count(instructions, opcode, &Instruction::opcode);
}

TEST_CASE("tiled fp32 layers agree with the interpreter") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    TilingCases cases(seed);
    const Config config = cases.processor("full_fp32");
    const Graph graph = seeded(cases.layer(), config, seed);
    const std::vector<Array> inputs = seeded_inputs(graph, seed);
    require_close(checked_run(graph, config, inputs).outputs, interpret(graph, inputs));
  }
}

TEST_CASE("layers that pass tiles over the on-chip link agree with the interpreter") {
  int linked = 0;
  for (unsigned seed = 500; seed < 560; ++seed) {
    CAPTURE(seed);
    TilingCases cases(seed);
    const Config config = cases.processor(seed % 2 == 0 ? "full_fp32" : "full_int8");
    const Graph graph = with_stored_output(seeded(cases.pair(), config, seed));
    const std::vector<Array> inputs = seeded_inputs(graph, seed);
    const CheckedRun run = checked_run(graph, config, inputs);
    require_close(run.outputs, interpret(graph, inputs), 2);
    linked += count_of(run.program, Opcode::Move) > 0 ? 1 : 0;
  }
  CHECK(linked >= 10);
}

TEST_CASE("a linked tile may hold less than a group of channels, and may bypass the buffer") {
  const TemporaryDirectory folder;
  const Graph pair = import_network(folder.write("n.yaml", R"(
      inputs: {x: [1, 8, 48, 48]}
      layers:
        - conv: {channels: 128, kernel: 1}
        - conv: {channels: 128, kernel: 3, pad: 1, stride: 2, groups: 128})"));
  const bool is_narrow = GENERATE(true, false);
  const Config config =
      is_narrow ? load_config("zcu102_int8", {"conv.threads=128", "vector.input_memory=2048",
                                              "dram.bandwidth_gbps=0.5"})
                : load_config("zcu102_mma", {"bus.ports=1"});
  const Graph graph = with_stored_output(seeded(pair, config, 1));
  const std::vector<Array> inputs = seeded_inputs(graph, 1);
  const CheckedRun run = checked_run(graph, config, inputs, false);
  require_close(run.outputs, interpret(graph, inputs), 2);

  int linked = 0, most_channels = 0;
  Encoding(Hardware(config)).for_each(run.program.code, [&](const Instruction& instruction) {
    if (instruction.opcode == Opcode::Window)
      most_channels = std::max(most_channels, std::get<Dot>(instruction.operands).channels);
    if (instruction.opcode != Opcode::Move) return;
    const auto& move = std::get<Transfer>(instruction.operands);
    linked += Memory(move.memory) != kBuffer && Memory(move.far_memory) != kBuffer ? 1 : 0;
  });
  CHECK(linked > 0);
  if (is_narrow) CHECK(most_channels < config.conv.threads);
}

TEST_CASE("int8 results are the same bytes for every thread count and memory size") {
  for (unsigned seed = 1000; seed < 1060; ++seed) {
    CAPTURE(seed);
    TilingCases cases(seed);
    const Config roomy = load_config(
        "full_int8", {seed % 4 == 0 ? "mma.enabled=true" : "mma.enabled=false", "mma.use=always"});
    const Graph graph = with_stored_output(seeded(cases.layer(), roomy, seed));
    const std::vector<Array> inputs = seeded_inputs(graph, seed);
    const std::vector<Array> outputs = checked_run(graph, roomy, inputs).outputs;
    require_close(outputs, interpret(graph, inputs), 2);

    const auto bytes = outputs[0].as<std::int8_t>();
    if (bytes.size() >= 500) {
      CHECK(std::set(bytes.begin(), bytes.end()).size() >= 20);
      CHECK(std::ranges::count_if(bytes, [](int value) { return value == 127 || value == -128; }) <
            std::ssize(bytes) / 10);
    }
    for (int other = 0; other < 3; ++other) {
      REQUIRE((checked_run(graph, cases.processor("full_int8"), inputs).outputs == outputs));
    }
  }
}

TEST_CASE("ResNet-18 keeps the conv array busy, and its additions stay on chip") {
  const Config config = load_config("zcu102_single");
  const Program program =
      compile(prepare(import_network("resnet18"), prepare_options_for(config)), config);
  std::int64_t macs = 0;
  for (const Layer& layer : program.layers) macs += layer.unit == "conv" ? layer.macs : 0;
  CHECK(macs * 100 >=
        65 * simulate(program).cycles * Hardware(config).peak_macs_per_cycle(Unit::Conv));
  CHECK(count_of(program, Opcode::Move) > 0);
  CHECK(count_of(program, Opcode::Move) == count_of(program, Opcode::Custom));
}

TEST_CASE("behind a wide bus, a large 3 x 3 layer keeps the MMA busy") {
  const Config config = load_config("mma64", {"bus.bits=512", "dram.bandwidth_gbps=19.2"});
  const TemporaryDirectory folder;
  const Graph layer = import_network(folder.write(
      "n.yaml",
      "{inputs: {x: [1, 256, 56, 56]}, layers: [conv: {channels: 256, kernel: 3, pad: 1}]}"));
  const Cycle ideal = std::int64_t{56} * 56 * 256 * 256 * 9 / (64 * 64);
  const Cycle cycles =
      simulate(compile(prepare(layer, prepare_options_for(config)), config)).cycles;
  CHECK(cycles > ideal);
  CHECK(ideal * 100 >= 85 * cycles);
}

TEST_CASE("MobileNet-v2 keeps its widest tensors on chip") {
  const Config config = load_config("zcu102_int8");
  CHECK(simulate(
            compile(prepare(import_network("mobilenet_v2"), prepare_options_for(config)), config))
            .cycles <= 1'400'000);
}

TEST_CASE("every layer that lacks its hardware is listed with the key to switch on") {
  const Config config = load_config("default", {"custom.addition=false", "fc.enabled=false"});
  const Graph graph = prepare(import_network("resnet18"), prepare_options_for(config));
  CHECK_THROWS_WITH(compile(graph, config),
                    Catch::Contains("custom.addition=true") && Catch::Contains("fc.enabled=true"));
}

TEST_CASE("a last softmax falls to the host only if the processor lacks one") {
  const auto last_layer = [](const std::string& preset, bool strict) {
    const Config config = load_config(preset);
    GraphBuilder builder;
    const TensorId y = builder.add("softmax", op::Softmax{.axis = 1},
                                   {builder.input("x", {1, 10}, ElementType::F32)});
    return place_layers(
               prepare(std::move(builder).finish("softmax", {y}), prepare_options_for(config)),
               config, {.strict = strict})
        .back();
  };
  CHECK(last_layer("default", false).layer.unit == "host");
  CHECK_THAT(last_layer("default", true).refusal, Catch::Contains("fc.softmax"));
  CHECK(last_layer("full_fp32", true).layer.unit == "vector");
}

}  // namespace
}  // namespace takt::test
