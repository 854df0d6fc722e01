#include <random>

#include "support/npy.h"
#include "tests/cli/takt_process.h"
#include "tests/common/picture_files.h"

namespace takt::test {
namespace {

/// A small float network with weights, and frames to calibrate it on.
struct FloatWorkspace : Workspace {
  FloatWorkspace() {
    write("n.yaml", R"(
inputs: {x: [1, 3, 8, 8]}
weights: .
layers:
  - conv: {name: first, channels: 6, kernel: 3, activation: relu}
  - max_pool: {kernel: 2}
  - fc: {name: last, outputs: 12})");
    save("first.weight.npy", {6, 3, 3, 3});
    save("first.bias.npy", {6});
    save("last.weight.npy", {12, 54});
    save("last.bias.npy", {12});
    save("frames.npy", {40, 3, 8, 8});
    save("frame.npy", {1, 3, 8, 8});
  }

  Array save(const std::string& name, const Shape& shape) {
    Array values = Array::zeros(ElementType::F32, shape);
    for (float& value : values.as<float>()) value = static_cast<float>(random()) * 0x1p-31F - 1;
    write_npy(*this / name, values);
    return values;
  }

  Array output_of(const std::string& model, const std::string& config) const {
    const Json result =
        run("run " + model + " --config " + config + " --input frame.npy --output-dir out --json")
            .json();
    return read_npy(*this / result.at("outputs")[0].at("file").get<std::string>());
  }

  Json layers(const std::string& options) const {
    return run("quantize n.yaml -o q.onnx --json " + options).json().at("layers");
  }

  std::mt19937 random{1};
};

TEST_CASE("scores keep their own steps in an output that they share with pixels") {
  const Workspace work;
  work.write("n.yaml", R"(
inputs: {boxes: [1, 2, 3], logits: [1, 1, 3]}
layers:
  - relu
  - sigmoid: {from: logits}
  - concat: {name: y, from: [relu1, sigmoid1]})");
  write_npy(work / "a.npy", Array::of(ElementType::F32, {1, 2, 3}, {0, 640, 320, 50, 100, 600}));
  write_npy(work / "b.npy", Array::of(ElementType::F32, {1, 1, 3}, {-1, 0, 2}));
  REQUIRE(work.run("quantize n.yaml --calibration a.npy --calibration b.npy -o q.onnx").status ==
          0);
  const std::string config = GENERATE("kv260", "full_int8");
  REQUIRE(work.run("compile q.onnx -o q.takt --config " + config).status == 0);
  work.run("run q.takt --input a.npy --input b.npy --output-dir . --json").json();
  const Array y = read_npy(work / "y.npy");
  const std::vector<double> expected{0, 640, 320, 50, 100, 600, 0.269, 0.5, 0.881};
  for (int i = 0; i < 9; ++i) CHECK(y.get(i) == Approx(expected[i]).margin(i < 6 ? 1.3 : 0.005));
}

TEST_CASE("a quantised network runs in int8, and errs by about what is reported") {
  const FloatWorkspace work;
  work.check_refused("run n.yaml --config full_int8 --input frame.npy", "takt quantize");
  const Json layers = work.layers("--calibration frames.npy");
  REQUIRE(layers.front().at("kind") == "Input");
  // 255 steps over a uniform spread leave an error of one part in 255.
  CHECK(layers.front().at("own_error").get<double>() == Approx(1.0 / 255).epsilon(0.05));
  REQUIRE(layers.back().at("name") == "last");
  const double reported = layers.back().at("total_error").get<double>();

  const Array exact = work.output_of("n.yaml", "full_fp32"),
              got = work.output_of("q.onnx", "full_int8");
  double signal = 0, noise = 0;
  for (std::int64_t i = 0; i < exact.size(); ++i) {
    signal += std::pow(exact.get(i), 2);
    noise += std::pow(got.get(i) - exact.get(i), 2);
  }
  CHECK(reported < 0.03);
  CHECK(std::sqrt(noise / signal) == Approx(reported).epsilon(0.6));
  work.check_refused("quantize q.onnx --calibration frames.npy -o again.onnx", "quantised already");
}

TEST_CASE("percentile calibration passes over an outlier") {
  FloatWorkspace work;
  Array frames = work.save("frames.npy", {40, 3, 8, 8});
  frames.set(5, 100);
  write_npy(work / "frames.npy", frames);
  const auto input_scale = [&](const std::string& options) {
    return work.layers("--calibration frames.npy" + options)[0].at("scale").get<double>();
  };
  CHECK(input_scale("") == Approx(101.0 / 255).epsilon(0.01));
  CHECK(input_scale(" --percentile 99.9") == Approx(2.0 / 255).epsilon(0.03));
}

TEST_CASE("a folder of pictures calibrates") {
  const FloatWorkspace work;
  work.write("pictures/notes.txt", "not a picture");
  work.check_refused("quantize n.yaml --calibration pictures -o q.onnx", "pictures is empty");
  for (const int grey : {0, 102}) {
    PictureFile{10, 10, std::vector(300, grey)}.write_png(work /
                                                          fmt::format("pictures/{}.png", grey));
  }
  const Json layers = work.layers("--calibration pictures --scale 1/2");
  CHECK(layers[0].at("scale").get<double>() == Approx(51.0 / 255));
}

TEST_CASE("unusable calibration data is refused, and nothing is written") {
  const FloatWorkspace work;
  const auto refused = [&](const Array& frames, const std::string& message) {
    write_npy(work / "bad.npy", frames);
    work.check_refused("quantize n.yaml --calibration bad.npy -o q.onnx", message);
  };
  refused(Array::zeros(ElementType::F32, {0, 3, 8, 8}), "bad.npy is empty");
  refused(Array::zeros(ElementType::F32, {2, 8, 8, 3}), "takes 1x3x8x8");
  Array frames = Array::zeros(ElementType::F32, {2, 3, 8, 8});
  refused(frames, "bad.npy is constant");
  frames.as<float>()[200] = NAN;
  refused(frames, "frame 1 holds NaN");
  work.check_refused("quantize n.yaml --calibration frames.npy -o frames.npy", "frames.npy");
  CHECK(!std::filesystem::exists(work / "q.onnx"));
}

}  // namespace
}  // namespace takt::test
