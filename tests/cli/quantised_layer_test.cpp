// Custom layers from `layer new` through `quantize` to `verify`.
#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <random>

#include "support/npy.h"
#include "tests/cli/takt_process.h"

namespace takt {
namespace {

using Catch::Contains;

constexpr const char* kMish = "x0*tanh(softplus(x0))";
constexpr const char* kSmallInt8 =
    "extends: full_int8\nconv: {threads: 4, taps: 3}\nvector: {lanes: 4}\n";

double mish(double x, double) { return x * std::tanh(std::log1p(std::exp(x))); }

/// Holds net.yaml, which is the layer `mine` alone, and p.yaml, which registers it.
struct LayerWorkspace : test::Workspace {
  LayerWorkspace(const std::string& making, int input_count, const std::string& custom = "")
      : inputs(input_count) {
    made = succeed("layer new mine --name Mine " + making);
    write("p.yaml", fmt::format("{}custom: {{layers: [mine], {}}}\n", kSmallInt8, custom));
    write("net.yaml", inputs == 1
                          ? "inputs: {a: [1, 8, 8, 8]}\nlayers: [custom: {name: y, layer: Mine}]\n"
                          : "inputs: {a: [1, 8, 8, 8], b: [1, 8, 8, 8]}\n"
                            "layers: [custom: {name: y, layer: Mine, from: [a, b]}]\n");
  }

  std::string succeed(const std::string& line) const {
    const test::TaktResult result = run(line);
    INFO(line << '\n' << result.out << result.err);
    REQUIRE(result.status == 0);
    return result.out;
  }

  /// Calibrates on values from `lowest` to `highest`, runs on them, and gives the largest error in
  /// steps of the result.
  double error_in_steps(double lowest, double highest,
                        const std::function<double(double, double)>& function) const {
    std::mt19937 random(1);
    std::array<Array, 2> x{Array::zeros(ElementType::F32, {1, 8, 8, 8}),
                           Array::zeros(ElementType::F32, {1, 8, 8, 8})};
    for (int i = 0; i < 2; ++i) {
      // Both ends occur, and every value lies on a step, so the inputs lose nothing.
      for (int n = 0; n < x[i].size(); ++n)
        x[i].set(n,
                 (i + 1) * (lowest + (highest - lowest) *
                                         static_cast<double>(n < 256 ? n : random() % 256) / 255));
      write_npy(*this / (i == 0 ? "a.npy" : "b.npy"), x[i]);
    }
    const auto files = [&](const char* flag) {
      return fmt::format(fmt::runtime(inputs == 1 ? "{0} a.npy" : "{0} a=a.npy {0} b=b.npy"), flag);
    };
    const Json layers =
        run("quantize net.yaml --config p.yaml -o q.onnx --json " + files("--calibration"))
            .json()
            .at("layers");
    succeed("run q.onnx --config p.yaml --output-dir out " + files("--input"));
    const Array y = read_npy(*this / "out/y.npy");
    double error = 0;
    for (int n = 0; n < y.size(); ++n)
      error = std::max(error, std::abs(y.get(n) - function(x[0].get(n), x[1].get(n))));
    const auto result =
        std::ranges::find_if(layers, [](const Json& layer) { return layer.at("kind") == "Mine"; });
    REQUIRE(result != layers.end());
    return error / result->at("scale").get<double>();
  }

  int inputs;
  std::string made;
};

TEST_CASE("A one-input layer becomes a table at each calibration's scales") {
  const std::string type = GENERATE("fp32", "int8");
  const LayerWorkspace folder(fmt::format("--data-type {} --function {}", type, kMish), 1,
                              "enabled: false");
  if (type == "int8") CHECK_THAT(folder.made, Contains("needs no lane"));
  CHECK(folder.error_in_steps(-2, 3, mish) < 0.51);
  CHECK(folder.error_in_steps(-12, 8, mish) < 0.51);
  CHECK_THAT(folder.read("q.onnx"), Contains("DequantizeLinear") && Contains("Mine"));
}

TEST_CASE("A function in C++ becomes a table too") {
  LayerWorkspace folder(fmt::format("--data-type int8 --function {}", kMish), 1);
  folder.write(
      "mine/layer.yaml",
      "name: Mine\ndata_type: int8\nvalues: real\nproperties: {k: 0.5}\nfunction: cube.cpp\n");
  folder.write("mine/cube.cpp", "float cube(float x, float k) { return k * x * x * x; }\n");
  CHECK(folder.error_in_steps(-2, 3, [](double x, double) { return x * x * x / 2; }) < 0.51);
  CHECK_THAT(folder.succeed("layer verify mine"), Contains("as a table: model and RTL agree"));
}

TEST_CASE("One two-input lane serves every calibration, and is verified at a network's scales") {
  const LayerWorkspace folder("--data-type int8 --function x0*sigmoid(x1)", 2, "lanes: 1");
  const std::string lane = folder.read("mine/mine_lane.sv");
  const auto gate = [](double a, double b) { return a / (1 + std::exp(-b)); };
  CHECK(folder.error_in_steps(-2, 3, gate) < 0.52);
  CHECK(folder.error_in_steps(-12, 8, gate) < 0.52);
  CHECK(folder.read("mine/mine_lane.sv") == lane);
  CHECK_THAT(
      folder.succeed(
          "layer verify mine --skip synthesis --skip processor --config p.yaml --network q.onnx"),
      Contains("clean under -Wall") && Contains("65536 pairs at each of the 1 sets of scales"));
  CHECK_THAT(
      folder.succeed("verify q.onnx --config p.yaml"),
      Contains("TLM and RTL agree") && Contains("The lane of Mine was compared with itself"));
}

TEST_CASE("A lane that fails only at a network's scales is caught there") {
  const LayerWorkspace folder("--data-type int8 --values real --function max(x0,x1)-x0/2", 2);
  CHECK_THAT(folder.made, Contains("It is exact"));
  const auto function = [](double a, double b) { return std::max(a, b) - a / 2; };
  CHECK(folder.error_in_steps(-2000, 3000, function) < 0.51);
  std::string lane = folder.read("mine/mine_lane.sv");
  const std::string sound = "assign y = _y;";
  lane.replace(lane.find(sound), sound.size(),
               "assign y = x0_scale[30] ? 8'd0 : _y;");  // from 2 up
  folder.write("mine/mine_lane.sv", lane);
  const std::string check = "layer verify mine --skip synthesis --skip processor --config p.yaml";
  folder.succeed(check);
  const test::TaktResult result = folder.run(check + " --network q.onnx");
  CHECK(result.status == 1);
  CHECK_THAT(result.err, Contains("FAILED the network check: with x0_scale = 19.6"));
}

TEST_CASE("A function never sees the wrong kind of values") {
  const LayerWorkspace folder(fmt::format("--data-type int8 --function {}", kMish), 1);
  write_npy(folder / "a.npy", Array::zeros(ElementType::F32, {1, 8, 8, 8}));
  folder.write("raw.yaml",
               "inputs: {a: {shape: [1, 8], type: int8}}\nlayers: [custom: {layer: Mine}]\n");
  folder.check_refused("run raw.yaml --config p.yaml", "values: stored");
  folder.check_refused("run net.yaml --set custom.layers=[mine]", "takt quantize");
  folder.check_refused("run net.yaml --config p.yaml --set vector.alu=false --set conv.lrn=false",
                       "vector.alu=true");
  folder.write("baked.yaml",
               "inputs: {a: [1, 8, 8, 8]}\nlayers: [custom: {layer: Blend, from: [a, a]}]\n");
  folder.check_refused(
      "quantize baked.yaml --config full_int8 --set custom.layers=[blend] --calibration a.npy -o "
      "q.onnx",
      "sees stored integers");
}

TEST_CASE("MNIST with a custom Mish keeps its top-1, and is as fast as with ReLU") {
  const auto relu = test::corpus_file("onnx/mnist_cntk_opset8.onnx");
  if (!relu) return;
  const std::string images = test::corpus_file("data/mnist_test1000.x.npy").value();
  const std::string labels = test::corpus_file("data/mnist_test1000.labels.npy").value();
  const LayerWorkspace folder(fmt::format("--function {}", kMish), 1);
  // Operators' names of one length take each other's place in the file. Mish is also a standard
  // operator, which gives the float result without the custom layer.
  for (const std::string name : {"Mine", "Mish"}) {
    std::string model = read_small_file(*relu, 1 << 24);
    for (std::size_t at = 0; (at = model.find("\x22\x04Relu", at)) != std::string::npos;)
      model.replace(at + 2, name.size(), name);
    folder.write(name + ".onnx", model);
  }
  std::filesystem::copy(*relu, folder / "Relu.onnx");
  folder.write("p.yaml", "extends: kv260\ncustom: {layers: [mine]}\n");
  const Array bytes = read_npy(images);
  for (const std::int64_t count : {32, 1000}) {
    Array pictures = Array::zeros(ElementType::F32, {count, 1, 28, 28});
    for (std::int64_t i = 0; i < pictures.size(); ++i) pictures.set(i, bytes.bytes[i] / 255.0);
    write_npy(folder / fmt::format("{}.npy", count), pictures);
  }
  for (const std::string name : {"Mine", "Relu"}) {
    folder.succeed(
        fmt::format("quantize {0}.onnx --config p.yaml --calibration 32.npy -o {0}8.onnx", name));
  }
  const auto top1 = [&](const std::string& model, const std::string& config) {
    const test::TaktResult result = folder.takt(
        {"run", model, "--config", config, "--input", "1000.npy", "--labels", labels, "--json"});
    return result.json().at("accuracy").at("top1").get<double>();
  };
  const double floats = top1("Mish.onnx", "full_fp32");
  CHECK(floats > 0.9);
  CHECK(top1("Mine8.onnx", "p.yaml") >= floats - 0.01);
  const auto cycles = [&](const std::string& model) {
    return folder.run(fmt::format("run {} --config p.yaml --json", model))
        .json()
        .at("cycles")
        .get<double>();
  };
  CHECK(cycles("Mine8.onnx") <= 1.05 * cycles("Relu8.onnx"));
}

}  // namespace
}  // namespace takt
