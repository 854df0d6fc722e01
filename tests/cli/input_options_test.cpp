#include <algorithm>
#include <array>
#include <random>

#include "support/array.h"
#include "support/npy.h"
#include "tests/cli/takt_process.h"
#include "tests/common/picture_files.h"

namespace takt::test {
namespace {

/// The network's three scores are the means of its channels, and the picture is all one colour.
struct PictureWorkspace : Workspace {
  PictureWorkspace() {
    write("n.yaml", "inputs: {x: [1, 3, 4, 6]}\nlayers: [global_average_pool, flatten]");
    std::vector<int> pixels;
    for (int i = 0; i < 100; ++i) pixels.insert(pixels.end(), {50, 200, 100});
    PictureFile{10, 10, pixels}.write_png(*this / "a.png");
  }

  /// The class and score of each of the best.
  std::vector<double> best(const std::string& options) const {
    const Json result = run("run " + options + " --json").json();
    std::vector<double> numbers;
    for (const Json& entry : result.at("top_classes")) {
      numbers.insert(numbers.end(),
                     {entry.at("class").get<double>(), entry.at("score").get<double>()});
    }
    return numbers;
  }
};

}  // namespace

TEST_CASE("a picture gives the same classes whether its reader or the processor converts it") {
  const PictureWorkspace work;
  const std::string options =
      "n.yaml --input a.png --mean 10,20,30 --scale 1/10 --channel-order bgr";
  const std::vector<double> classes_and_scores{1, 18, 0, 9, 2, 2};
  const auto expected = Catch::Approx(classes_and_scores).margin(1e-4);
  CHECK_THAT(work.best(options), expected);
  CHECK_THAT(work.best(options + " --input-type uint8 --input-layout nhwc"), expected);

  work.write("names.txt", "\xEF\xBB\xBFred\r\ngreen\r\nblue\r\n");
  CHECK_THAT(work.run("run n.yaml --input a.png --class-names names.txt").out,
             Catch::Contains("1   200.0000  green\n") && Catch::Contains("0    50.0000  red\n"));
}

TEST_CASE("a processor without floats applies a mean and a scale to float frames") {
  const Workspace work;
  work.write("n.yaml", "inputs: {x: [1, 3, 4, 6]}\nlayers: [relu]");
  Array frames = Array::zeros(ElementType::F32, {1, 3, 4, 6}), reals = frames;
  for (std::int64_t i = 0; i < frames.size(); ++i) {
    frames.set(i, static_cast<double>(i * 37 % 256));
    reals.set(i, (frames.get(i) - (i < 24 ? 100 : 120)) / 50);
  }
  write_npy(work / "frames.npy", frames);
  write_npy(work / "reals.npy", reals);
  work.run("quantize n.yaml --calibration reals.npy -o int8.onnx --json").json();
  const Json result = work.run(
                              "run int8.onnx --config kv260 --input frames.npy --mean 100,120,120 "
                              "--scale 1/50 --output-dir out --json")
                          .json();
  const Array got = read_npy(work / result.at("outputs")[0].at("file").get<std::string>());
  for (std::int64_t i = 0; i < got.size(); ++i)
    CHECK(got.get(i) == Approx(std::max(reals.get(i), 0.0)).margin(0.04));
}

TEST_CASE("a compiled program takes raw NV12 frames") {
  const PictureWorkspace work;
  REQUIRE(work.run("compile n.yaml --input-nv12 bt601-full -o n.takt").status == 0);
  std::string frame(24, 100);
  for (int i = 0; i < 6; ++i) frame += "\x80\x8A";
  work.write("a.nv12", frame);
  CHECK_THAT(work.best("n.takt --input a.nv12"),
             Catch::Approx(std::vector<double>{0, 114.02, 2, 100, 1, 92.86}).margin(0.01));
  work.check_refused("run n.yaml --input a.nv12", "--input-nv12");
  work.check_refused("run n.takt --input a.nv12 --mean 3", "compiled already");
}

TEST_CASE("a quantised model takes NV12 frames or pixels on a processor without floats") {
  constexpr int kRows = 4, kColumns = 48, kArea = kRows * kColumns;
  const Workspace work;
  std::mt19937 random(1);
  Array frame = Array::zeros(ElementType::U8, {1, kRows / 2 * 3, kColumns});
  for (std::uint8_t& byte : frame.bytes) byte = random();
  Array pixels = Array::zeros(ElementType::F32, {1, 3, kRows, kColumns});
  for (int i = 0; i < kArea; ++i) {
    const int chroma = kArea + i / kColumns / 2 * kColumns + i % kColumns / 2 * 2;
    const double y = 1.164 * (frame.get(i) - 16), u = frame.get(chroma) - 128,
                 v = frame.get(chroma + 1) - 128;
    const std::array rgb{y + 1.596 * v, y - 0.392 * u - 0.813 * v, y + 2.017 * u};
    for (int c = 0; c < 3; ++c) pixels.set(c * kArea + i, std::clamp(rgb[c], 0.0, 255.0));
  }
  write_npy(work / "frame.npy", frame);
  write_npy(work / "pixels.npy", pixels);
  work.write("n.yaml", "inputs: {x: [1, 3, 4, 48]}\nlayers: [max_pool: {name: y, kernel: 1}]");

  const bool scaled = GENERATE(true, false);
  const std::string options = scaled ? " --mean 120,110,100 --scale 1/64" : "";
  REQUIRE(work.run("quantize n.yaml --calibration pixels.npy -o q.onnx" + options).status == 0);
  for (const std::string input : {"frame.npy --input-nv12 bt601", "pixels.npy"}) {
    CAPTURE(scaled, input);
    work.run("run q.onnx --config kv260 --output-dir . --json --input " + input + options).json();
    const Array y = read_npy(work / "y.npy");
    double worst = 0;  // in steps of a pixel
    for (int i = 0; i < 3 * kArea; ++i) {
      const int mean = 120 - i / kArea * 10;
      worst = std::max(worst, std::abs((scaled ? y.get(i) * 64 + mean : y.get(i)) - pixels.get(i)));
    }
    CHECK(worst < 3);
  }
}

TEST_CASE("faulty input options are refused") {
  const PictureWorkspace work;
  work.write("names.txt", "one\n");
  work.check_refused("run n.yaml --input a.png --scale 1/0", "--scale 1/0");
  work.check_refused("run n.yaml --input a.png --resize none", "10x10 pixels");
  work.check_refused("run n.yaml --input a.png --input-nv12 bt601", ".nv12");
  work.check_refused("run n.yaml --input a.png --class-names names.txt", "3 classes");
}

TEST_CASE("docs/layers.md is current") {
  INFO("run `takt layer types > docs/layers.md`");
  CHECK(Workspace().run("layer types").out ==
        read_small_file(source_dir() / "docs/layers.md", 1 << 20));
}

}  // namespace takt::test
