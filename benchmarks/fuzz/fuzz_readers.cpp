// A libFuzzer target for each reader; TAKT_READER picks one. A reader may throw InputError and
// nothing else.
#include <xxhash.h>

#include <array>
#include <cstdlib>
#include <fstream>
#include <map>

#include "api/scoring/label_files.h"
#include "api/scoring/mean_precision.h"
#include "compiler/import/import.h"
#include "compiler/mma/kernel_file.h"
#include "explorer/config_import/config_import.h"
#include "explorer/store/database.h"
#include "explorer/sweep/sweep.h"
#include "isa/config/config_file.h"
#include "isa/config/custom_layer_file.h"
#include "isa/program_file.h"
#include "support/npy.h"

namespace takt {

extern const char* const kRelease = "fuzz";

namespace {

/// The readers take paths. They are in the current folder.
std::string saved(const std::filesystem::path& name, std::string_view content) {
  if (name.has_parent_path()) std::filesystem::create_directories(name.parent_path());
  std::ofstream(name, std::ios::binary) << content;
  return name;
}

/// Weights are read on first use, so use the small ones.
void read_network(const std::string& file, const ImportOptions& options = {}) {
  for (const Tensor& tensor : import_network(file, options).tensors) {
    if (tensor.constant && !tensor.constant.missing() && element_count(tensor.shape) < 1 << 14) {
      tensor.constant.values();
    }
  }
}

void read_caffe_weights(std::string_view content) {
  static const std::string network = saved("weighted.prototxt", R"(
      input: "x" input_shape { dim: [1, 1, 6, 6] }
      layer { name: "conv1" type: "Convolution" bottom: "x" top: "y"
              convolution_param { num_output: 20 kernel_size: 5 } })");
  read_network(network, {.weights = saved("input.caffemodel", content)});
}

/// Gives the body a true length and checksum, or no mutation would get past them.
void read_sealed_program(std::string_view content) {
  constexpr std::size_t kMagicAndVersion = 16, kHeaderBytes = 32;
  std::string sealed(content);
  if (content.size() >= kHeaderBytes) {
    const std::string_view body = content.substr(kHeaderBytes);
    const std::array<std::uint64_t, 2> fields{body.size(), XXH3_64bits(body.data(), body.size())};
    sealed.replace(kMagicAndVersion, sizeof fields, reinterpret_cast<const char*>(fields.data()),
                   sizeof fields);
  }
  read_program(saved("input.takt", sealed));
}

void read_database(std::string_view content) {
  const Database database(saved("input.db", content));
  parse_goal(parse_yaml(database.sweep().goal, "the stored goal"));
  database.for_each_result([](const Result& result) { parse_layers(result.layers); },
                           {.farthest = Standing::Retired, .with_axes = true, .with_layers = true});
}

void read_layer_folder(std::string_view content) {
  saved("folder/layer.yaml", content);
  const CustomLayer layer = load_custom_layer("folder", LaneFile::Optional);
  if (!is_written_in_cpp(layer)) expression_of(layer);
  property_words(layer);
}

const std::vector<std::string> kClassNames{"cat", "n02 dog, hound", "bird"};

const DataSet& two_pictures() {
  saved("pictures/a.png", "");
  saved("pictures/dog/b c.jpg", "");
  static const NetworkRequest request{.inputs = {{.file = "pictures"}}};
  static const DataSet data(request);
  return data;
}

void read_labels(std::string_view content) {
  static const DataSet& data = two_pictures();
  const std::string file = saved("input.txt", content);
  read_class_names(file);
  labels_from_text(file, data, kClassNames);
}

void read_coco(std::string_view content) {
  static const DataSet& data = two_pictures();
  static const Program program{.outputs = {{.shape = {1, 7, 100}}}};
  const BoxReader detector = BoxReader::of(program, "yolov8").value();
  const std::string file = saved("input.json", content);
  const FrameBoxes found(2, {{{0, 1}, {0, 0, 1, 1}}});
  mean_precision(found, read_coco_labels(file, data.pictures(), detector, {}, 1));
  read_coco_labels(file, data.pictures(), detector, kClassNames, std::nullopt);
}

using Text = std::string_view;

const std::map<std::string, void (*)(Text)> kReaders{
    {"takt", read_sealed_program},
    {"db", read_database},
    {"npy", [](Text text) { read_npy(saved("input.npy", text)); }},
    {"cfg", [](Text text) { import_config(saved("input.cfg", text)).draft.resolve(); }},
    {"caffemodel", read_caffe_weights},
    {"config", [](Text text) { config_to_json(load_config(saved("input.yaml", text))); }},
    {"board", [](Text text) { load_config("tiny", {"board=" + saved("./input.yaml", text)}); }},
    {"energy",
     [](Text text) { load_config("tiny", {"energy_table=" + saved("./input.yaml", text)}); }},
    {"workload", [](Text text) { read_workload(saved("input.yaml", text)); }},
    {"sweep", [](Text text) { parse_sweep(read_yaml(saved("input.yaml", text))).draft(0); }},
    {"layer", read_layer_folder},
    {"kernel", [](Text text) { mma::read_kernel(read_yaml(saved("input.yaml", text)), 64); }},
    {"labels", read_labels},
    {"coco", read_coco},
    {"picture",
     [](Text text) {
       read_image(saved("input.png", text), {1, 3, 8, 8}, {});
     }},
};

/// Any other reader is that of the networks with this extension.
void read_as(const std::string& reader, std::string_view content) {
  const auto found = kReaders.find(reader);
  if (found != kReaders.end()) return found->second(content);
  read_network(saved("input." + reader, content));
}

}  // namespace
}  // namespace takt

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const reader = std::getenv("TAKT_READER");
  if (reader == nullptr) takt::refuse("set TAKT_READER to a reader, such as npy");
  try {
    takt::read_as(reader, {reinterpret_cast<const char*>(data), size});
  } catch (const takt::InputError&) {
    return 0;
  }
  return 0;
}
