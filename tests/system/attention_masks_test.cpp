// The ways in which exporters write a mask all run on a processor without floats.
// clang-format off
#include "compiler/import/onnx/onnx_proto.h"  // first, as it sets the library's macros
#include <onnx/defs/parser.h>
// clang-format on

#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/import/import.h"
#include "compiler/reference/interpreter.h"
#include "isa/config/config_file.h"
#include "tests/common/paths.h"
#include "tests/system/checked_run.h"

namespace takt::test {
namespace {

Graph parsed_graph(const std::string& text) {
  onnx::ModelProto model;
  const std::string whole = R"(<ir_version: 8, opset_import: ["" : 17]> g )" + text;
  REQUIRE(onnx::OnnxParser::Parse(model, whole.c_str()).IsOK());
  const TemporaryDirectory folder;
  return import_network(folder.write("model.onnx", model.SerializeAsString()));
}

TEST_CASE("a mask hides the same scores on kv260 as in floats, though calibration hid none") {
  const std::string inverted = "f = Cast<to = 1>(keep) i = Sub(one, f) ";
  const std::string masking =
      GENERATE_COPY(inverted + "m = Mul(i, least) a = Add(s, m)",
                    inverted + "c = Cast<to = 9>(i) m = Where(c, least, i) a = Add(s, m)",
                    inverted + "m = Mul(i, least) both = Add(bias, m) a = Add(s, both)",
                    inverted + "m = Mul(i, least) b = Add(s, bias) a = Add(m, b)",
                    std::string("f = Cast<to = 1>(keep) c = Less(f, half) a = Where(c, least, s)"));
  CAPTURE(masking);
  const Graph model = parsed_graph(R"((float[2,2,4,3] x, int64[2,1,1,4] keep) => (float y) <
      float one = {1}, float half = {0.5}, float least = {-3e38},
      float[2,1,4] bias = {0.4, -0.4, 0.3, 0, -0.3, 0.45, 0, 0.2}> {
      t = Transpose<perm = [0, 1, 3, 2]>(x) s = MatMul(x, t) )" +
                                   masking + " y = Softmax(a) }");
  const Config config = load_config("kv260");
  PrepareOptions options = prepare_options_for(config);
  options.with_values = true;
  options.seed = 1;
  std::vector<Array> inputs{seeded_inputs(model, 1)[0],
                            Array::of(ElementType::I64, {2, 1, 1, 4}, std::vector<double>(8, 1))};
  options.samples = {inputs};
  inputs[1] = Array::of(ElementType::I64, {2, 1, 1, 4}, {1, 1, 1, 0, 0, 1, 1, 1});
  const Array got = checked_run(prepare(model, options), config, inputs, false).outputs[0];
  const Array exact = interpret(model, inputs)[0];
  for (std::int64_t i = 0; i < exact.size(); ++i)
    CHECK(got.get(i) == Approx(exact.get(i)).margin(0.02));
}

}  // namespace
}  // namespace takt::test
