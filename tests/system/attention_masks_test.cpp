// The ways in which exporters write a mask all run on a processor without floats.
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "isa/config/config_file.h"
#include "tests/compiler/onnx_text.h"
#include "tests/system/checked_run.h"

namespace takt::test {
namespace {

TEST_CASE("a mask hides the same scores on kv260 as in floats, though calibration hid none") {
  const std::string inverted = "f = Cast<to = 1>(keep) i = Sub(one, f) ";
  const std::string masking = GENERATE_COPY(
      inverted + "m = Mul(i, least) a = Add(s, m)",
      inverted + "c = Cast<to = 9>(i) m = Where(c, least, i) a = Add(s, m)",
      inverted + "m = Mul(i, least) both = Add(bias, m) a = Add(s, both)",
      inverted + "m = Mul(i, least) b = Add(s, bias) a = Add(m, b)",
      std::string("f = Cast<to = 1>(keep) c = Less(f, half) a = Where(c, least, s)"));
  CAPTURE(masking);
  const Graph model = onnx_graph(R"((float[2,2,4,3] x, int64[2,1,1,4] keep) => (float y) <
      float one = {1}, float half = {0.5}, float least = {-3e38},
      float[2,1,4] bias = {0.4, -0.4, 0.3, 0, -0.3, 0.45, 0, 0.2}> {
      t = Transpose<perm = [0, 1, 3, 2]>(x) s = MatMul(x, t) )" +
                                 masking + " p = Softmax(a) y = MatMul(p, x) }");
  const Config config = load_config("kv260");
  PrepareOptions options = prepare_options_for(config);
  options.with_values = true;
  options.seed = 1;
  std::vector<Array> inputs{seeded_inputs(model, 1)[0],
                            Array::of(ElementType::I64, {2, 1, 1, 4}, Values(8, 1))};
  options.samples = {inputs};
  inputs[1] = Array::of(ElementType::I64, {2, 1, 1, 4}, {1, 1, 1, 0, 0, 1, 1, 1});
  const Array got = checked_run(prepare(model, options), config, inputs, false).outputs[0];
  CHECK_THAT(values_of(got), Catch::Approx(values_of(interpret(model, inputs)[0])).margin(0.06));
}

}  // namespace
}  // namespace takt::test
