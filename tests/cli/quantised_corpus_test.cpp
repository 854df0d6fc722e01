// takt quantize on real networks: the result is accurate, and a timing-only run foretells its
// cycles.
#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <string>

#include "support/npy.h"
#include "tests/cli/takt_process.h"

namespace takt::test {
namespace {

double relative_error(const Array& got, const Array& exact) {
  REQUIRE(got.shape == exact.shape);
  double difference = 0, norm = 0;
  for (std::int64_t i = 0; i < got.size(); ++i) {
    difference = std::hypot(difference, got.get(i) - exact.get(i));
    norm = std::hypot(norm, exact.get(i));
  }
  return difference / norm;
}

TEST_CASE("quantised networks on kv260 keep their outputs, in the cycles of a timing-only run") {
  const std::string name = GENERATE("transformer/bert_ts", "transformer/vit_hf_ts",
                                    "transformer/whisper_encoder_dynamo", "vision/convnext_ts");
  CAPTURE(name);
  const auto model = corpus_file(name + ".onnx");
  if (!model) return;
  const Workspace work;
  const auto array_file = [&](const char* role, std::size_t index) {
    const std::string file = fmt::format("{}{}.npy", role, index);
    const auto original = std::filesystem::path(*model).replace_extension(file);
    return exists(original) && copy_file(original, work / file) ? file : "";
  };
  copy_file(*model, work / "float.onnx");
  std::string shapes, calibration, inputs;
  for (std::size_t i = 0;; ++i) {
    const std::string file = array_file("in", i);
    if (file.empty()) break;
    shapes += " --input-shape " + shape_text(read_npy(work / file).shape);
    calibration += " --calibration " + file;
    inputs += " --input " + file;
  }
  work.run("quantize float.onnx -o int8.onnx --json" + calibration).json();
  const Json run = work.run("run int8.onnx --config kv260 --output-dir out --json" + inputs).json();
  REQUIRE(!run.at("outputs").empty());
  for (std::size_t i = 0; i < run.at("outputs").size(); ++i) {
    const Array got = read_npy(work / run.at("outputs")[i].at("file").get<std::string>());
    CHECK(relative_error(got, read_npy(work / array_file("out", i))) < 0.1);
  }
  const Json timed = work.run("run float.onnx --config kv260 --json" + shapes).json();
  CHECK(timed.at("cycles").get<double>() == Approx(run.at("cycles").get<double>()).epsilon(0.02));
}

}  // namespace
}  // namespace takt::test
