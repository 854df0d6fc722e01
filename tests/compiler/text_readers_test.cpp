// YAML networks, prototxt files and topologies.
#include <catch2/catch.hpp>

#include "support/error.h"
#include "support/shipped_files.h"
#include "tests/compiler/network_text.h"

namespace takt::test {
namespace {

using Catch::Contains;
using TextAndError = std::pair<std::string, std::string>;

std::int64_t network_macs(const Graph& graph) {
  std::int64_t macs = 0;
  for (const Node& node : graph.nodes) macs += mac_count(graph, node);
  return macs;
}

const std::string kYamlStart = "inputs: {x: [1, 4, 8, 8]}\n";
const std::string kCaffeStart = "input: 'x' input_shape { dim: [1, 1, 3, 3] }\n";
const std::string kTopologyHeader =
    "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
    "Strides,\n";

std::string caffe_network(const std::string& fields) {
  return kCaffeStart + "layer { name: 'y' bottom: 'x' top: 'y' " + fields + " }";
}

}  // namespace

TEST_CASE("the shipped networks have their published MAC counts") {
  const std::map<std::string, double> millions{
      {"mobilenet_v1", 569}, {"mobilenet_v2", 300}, {"mobilenet_v3", 217}, {"resnet18", 1814},
      {"resnet50", 4089},    {"vgg16", 15470},      {"lenet", 2.293}};
  for (const auto& [name, expected] : millions) {
    CAPTURE(name);
    CHECK(static_cast<double>(network_macs(import_network(name))) ==
          Approx(expected * 1e6).epsilon(0.005));
  }
  // As PyTorch counts them, less the 32 products of a Llama's position and its rotary frequencies.
  const std::map<std::string, std::int64_t> exact{{"yolov8n", 4'371'993'600},
                                                  {"vit_small", 4'598'882'304},
                                                  {"bert_base", 11'174'215'680},
                                                  {"llama_135m", 152'174'624 - 32}};
  for (const auto& [name, expected] : exact) {
    CAPTURE(name);
    CHECK(network_macs(import_network(name)) == expected);
  }
  for (const std::string& name : shipped_names("configs/networks")) {
    CHECK(import_network(name).unsupported.empty());
  }
}

TEST_CASE("YAML blocks take parameters, repeat, and name their layers") {
  const std::string text = kYamlStart + R"(
blocks:
  unit:
    parameters: {channels: null, stride: 1}
    layers: [{conv: {channels: $channels, kernel: 3, stride: $stride, pad: same}}, relu]
layers:
  - unit: {name: down, channels: 6, stride: 2, repeat: 2}
  - unit: {channels: 5}
)";
  CHECK(output_shape(imported("n.yaml", text)) == Shape{1, 5, 2, 2});
  CHECK(output_shape(imported("n.yaml", text, {.outputs = {"down.0.conv1"}})) == Shape{1, 6, 4, 4});
  CHECK(output_shape(imported("n.yaml", text, {.input_shapes = {{"x", {2, 4, 13, 8}}}})) ==
        Shape{2, 5, 4, 2});
}

TEST_CASE("a faulty YAML network is refused with its line and cause") {
  const auto [text, error] = GENERATE(values<TextAndError>({
      {"layers: [rleu]", "n.yaml:2: no layer type or block is called 'rleu'; did you mean 'relu'?"},
      {"layers: [{conv: {channels: 2, kernel: 3, strid: 2}}]", "did you mean 'stride'?"},
      {"layers: [{conv: {kernel: 3}}]", "needs the key 'channels'"},
      {"layers: [{conv: {channels: 3, kernel: 1, groups: 2}}]", "divide into 2 groups"},
      {"layers: [{add: {from: [x, later]}}]", "no earlier layer or input is called 'later'"},
      {"layers: [{relu: {name: x}}]", "the name 'x' is taken"},
      {"layers: [{relu: {repeat: 2000000000}}]", "more than 20000 layers"},
      {"blocks: {b: {layers: [b]}}\nlayers: [b]", "does 'b' use itself?"},
      {"layers: [{resize: {factor: 2000000000}}]", "n.yaml:2"},
      {"layers: []", "at least one layer"},
  }));
  CHECK_THROWS_WITH(imported("n.yaml", kYamlStart + text), Contains(error));
}

TEST_CASE("Caffe's pooling rounds up, and its average counts padding but not the overhang") {
  const Graph graph = imported(
      "n.prototxt",
      caffe_network("type: 'Pooling' pooling_param { pool: AVE kernel_size: 2 stride: 2 }"));
  CHECK(computed(graph, {1, 2, 3, 4, 5, 6, 7, 8, 9}) == std::vector<double>{3, 4.5, 7.5, 9});
  const Graph padded = imported(
      "n.prototxt",
      caffe_network("type: 'Pooling' pooling_param { pool: AVE kernel_size: 2 stride: 2 pad: 1 }"));
  CHECK(computed(padded, {1, 2, 3, 4, 5, 6, 7, 8, 9}) == std::vector<double>{0.25, 1.25, 2.75, 7});
}

TEST_CASE("Caffe layers work in place, in the old form too, and training layers fall away") {
  const Graph graph = imported("n.prototxt", "\xEF\xBB\xBF" + kCaffeStart + R"(
    layers { name: 'a' type: POWER bottom: 'x' top: 'y' power_param { shift: -5 } blobs_lr: 1 }
    layers { name: 'b' type: RELU bottom: 'y' top: 'y' }
    layers { name: 'c' type: SIGMOID bottom: 'y' top: 'y' include { phase: TRAIN } })");
  CHECK(graph[graph.outputs.at(0)].name == "y");
  CHECK(computed(graph, {1, 2, 3, 4, 5, 6, 7, 8, 9}) ==
        std::vector<double>{0, 0, 0, 0, 0, 1, 2, 3, 4});
}

TEST_CASE("every unknown Caffe layer or field is listed, with a way around it") {
  const std::string text = caffe_network("type: 'ReLU'") + R"(
    layer { name: 'a' type: 'Python' bottom: 'y' top: 'a' }
    layer { name: 'b' type: 'ReLU' bottom: 'y' top: 'b' relu_param { ceiling: 6 } })";
  const Graph graph = imported("n.prototxt", text);
  REQUIRE(graph.unsupported.size() == 2);
  CHECK_THAT(graph.unsupported[0].reason, Contains(option("outputs", "y")));
  CHECK_THAT(graph.unsupported[1].reason, Contains("'ceiling'"));
  CHECK(imported("n.prototxt", text, {.outputs = {"y"}}).unsupported.empty());
}

TEST_CASE("a faulty prototxt is refused with its cause") {
  std::string nested;
  for (int i = 0; i < 1000; ++i) nested += "a { ";
  const auto [text, error] = GENERATE_COPY(values<TextAndError>({
      {kCaffeStart + "layer { name: ", "n.prototxt:2"},
      {"base_lr: 0.01", "is this a solver"},
      {kCaffeStart + "layer { name: 'y' type: 'ReLU' bottom: 'z' top: 'y' }",
       "no earlier layer writes"},
      {"layer { type: 'Data' top: 'x' } layer { type: 'ReLU' bottom: 'x' top: 'y' }",
       "x=1x3x224x224"},
      {caffe_network("type: 'Pooling' pooling_param { kernel_size: 2 stride: 0 }"), "layer 'y'"},
      {caffe_network(nested), "n.prototxt:2"},
  }));
  CHECK_THROWS_WITH(imported("n.prototxt", text), Contains(error));
}

TEST_CASE("a topology reads the same however it was saved") {
  // ceil((10 - 3 + 2) / 2) = 5 rows and ceil((9 - 3 + 2) / 2) = 4 columns.
  const std::string text = GENERATE(values<std::string>({
      kTopologyHeader + "a, 10, 9, 3, 3, 4, 6, 2,\n",
      "\xEF\xBB\xBF" + kTopologyHeader +
          ",,,\r\n# note\r\na,\t10,\xC2\xA0"
          "9,3,3,4,6,2\r\n",
      "My network\n\n" + kTopologyHeader + "\"a, b\",10.0,9,3,3,4,6,2,extra",
      "LAYER;CHANNELS;NUM FILTER;IFMAP HEIGHT;IFMAP WIDTH;FILTER HEIGHT;FILTER "
      "WIDTH;STRIDES\na;4;6;10;9;3;3;2",
  }));
  const Graph graph = imported("t.csv", text);
  CHECK(output_shape(graph) == Shape{1, 5, 4, 6});
  CHECK(network_macs(graph) == 5 * 4 * 6 * 3 * 3 * 4);
}

TEST_CASE("a topology's header tells products from convolutions") {
  const Graph graph = imported("t.csv", "Layer, M, N, K,\na, 2, 3, 5,\na, 7, 1, 1,");
  CHECK(output_shape(graph) == Shape{2, 3});
  CHECK(network_macs(graph) == 37);
}

TEST_CASE("a faulty topology is refused with its line and cause") {
  const auto [text, error] = GENERATE(values<TextAndError>({
      {"a, 1, 2, 3", "it needs the header"},
      {kTopologyHeader, "no layers"},
      {kTopologyHeader + "a, 10, 9, 3, 3, 4, 6", "t.csv:2: column 8"},
      {kTopologyHeader + "a, 1.000, 9, 3, 3, 4, 6, 1", "column 2 holds '1.000'"},
      {kTopologyHeader + "a, 2, 2, 3, 3, 4, 6, 1", "larger than the input"},
      {"Layer,M,N,K\na,#DIV/0!,2,3\nb,1,2,3", "column 2 holds '#DIV/0!'"},
      {"Layer,M,N,K\na,1,2,3\nTotal,1,2,3", "t.csv:3: this may be a row of totals"},
      {"Layer,M,N,K\na,2000000000,2000000000,2000000000", "t.csv:2"},
      {std::string((1 << 20) + 1, ','), "larger than the limit"},
  }));
  CHECK_THROWS_WITH(imported("t.csv", text), Contains(error));
}

}  // namespace takt::test
