// What transformers spell out becomes one operation or none, and still gives the model's values.
#include "compiler/passes/prepare.h"
#include "tests/compiler/onnx_text.h"

namespace takt::test {
namespace {

Graph tokens_graph(const std::string& nodes) {
  return onnx_graph(R"((float[1,3,4] x) => (float y) <
      float[4] g = {1, -2, 0.5, 3}, float[4] b = {0.25, -0.5, 1, 0}, float[3,1] tall = {2, 1, -1},
      float[4,4] w = {1, -2, 0.5, 3, 0, 1, 1, -1, 2, 0.5, -1, 0, 1, 1, 0.25, -3},
      float[4,1] column = {2, 1, -1, 0.5}, float[2,2] heads = {1, 2, 3, 4}, float[2] pair = {1, -3},
      float[3,3] zeros = {0, 0, 0, 0, 0, 0, 0, 0, 0},
      float[3,3] upper = {0, 1, 1, 0, 0, 1, 0, 0, 0}, float hidden = {-100000},
      float eps = {0.01}, float half = {0.5}, float one = {1}, float two = {2}, float zero = {0},
      float three = {3}, float root = {1.4142135}, float slope = {0.7978846},
      float cubic = {0.044715}, float step = {0.02}, int8 origin = {0}, int64[1] last = {-1},
      int64[4] cut = {1, 3, 2, 2}, int64[2] flat = {3, 4}, int64[3] whole = {1, 3, 4},
      int64[3] square = {1, 3, 3}> {)" +
                        nodes + "}",
                    17);
}

void check_layers(const std::string& nodes, const std::string& kinds, bool int8 = false) {
  CAPTURE(nodes);
  PrepareOptions options{.with_values = true};
  if (int8) options = {.data_type = ElementType::I8, .with_values = true, .seed = 1};
  const Graph imported = tokens_graph(nodes), prepared = prepare(imported, options);
  const Values x = values_of(seeded_inputs(imported, 1)[0]);
  CHECK(kinds_of(prepared) == kinds);
  CHECK_THAT(output_for(prepared, x),
             Catch::Approx(output_for(imported, x)).margin(int8 ? 0.1 : 2e-5));
  CHECK(kinds_of(prepare(imported, {.data_type = options.data_type})) == kinds);
}

const std::string kCentred = "m = ReduceMean<axes = [2]>(x) d = Sub(x, m) ";
const std::string kDeviation =
    "p = Pow(d, two) v = ReduceMean<axes = [2]>(p) e = Add(v, eps) r = Sqrt(e) ";
const std::string kScores = "t = Transpose<perm = [0, 2, 1]>(x) s = MatMul(x, t) ";

TEST_CASE("passes: every spelling of a normalisation is one layer") {
  check_layers("y = LayerNormalization(x, g, b)", "LayerNorm");
  check_layers(kCentred + kDeviation + "n = Div(d, r) a = Mul(g, n) y = Add(a, b)", "LayerNorm");
  check_layers(kCentred + kDeviation + "a = Mul(g, d) y = Div(a, r)", "LayerNorm");
  check_layers(kCentred + kDeviation +  // Keras
                   "i = Reciprocal(r) k = Mul(i, g) a = Mul(x, k) c = Mul(m, k) o = Sub(b, c) "
                   "y = Add(a, o)",
               "LayerNorm");
  check_layers(  // timm, with channels first and the variance from two means
      "m = ReduceMean<axes = [1]>(x) p = Mul(x, x) q = ReduceMean<axes = [1]>(p) mm = Mul(m, m) "
      "u = Sub(q, mm) v = Relu(u) e = Add(v, eps) r = Sqrt(e) d = Sub(x, m) n = Div(d, r) "
      "y = Add(n, tall)",
      "LayerNorm");
  check_layers("d = Identity(x) " + kDeviation + "i = Div(one, r) n = Mul(x, i) y = Mul(g, n)",
               "RMSNorm");
  check_layers("p = Mul(x, x) v = ReduceSum(p, last) e = Add(v, eps) r = Sqrt(e) y = Div(x, r)",
               "RMSNorm");
  check_layers(kCentred + kDeviation + "n = Div(d, r) y = Mul(n, tall)", "LayerNorm Multiply");
}

TEST_CASE("passes: what only resembles a normalisation stays as it is") {
  check_layers(kCentred + kDeviation + "y = Div(x, r)",
               "Mean Subtract Multiply Mean Add Sqrt Divide");
  check_layers("m = ReduceMean<axes = [1]>(x) d = Sub(x, m) " + kDeviation + "y = Div(d, r)",
               "Mean Subtract RMSNorm");
  check_layers(kCentred + kDeviation +
                   "q = QuantizeLinear(r, step, origin) u = DequantizeLinear(q, step, origin) "
                   "y = Div(d, u)",
               "Mean Subtract Multiply Mean Add Sqrt Convert Convert Divide");
}

TEST_CASE("passes: GELU, SiLU and softmax are one layer each") {
  const std::string by_tanh =
      "c = Pow(x, three) k = Mul(c, cubic) a = Add(x, k) u = Mul(a, slope) t = Tanh(u) ";
  check_layers("u = Div(x, root) e = Erf(u) a = Add(e, one) m = Mul(x, a) y = Mul(m, half)",
               "GELU");
  check_layers(by_tanh + "o = Add(one, t) h = Mul(x, half) y = Mul(h, o)", "GELU");
  check_layers(by_tanh + "o = Add(two, t) y = Mul(x, o)",
               "Multiply Multiply Multiply Add Multiply Tanh Add Multiply");
  check_layers("e = Erf(x) a = Add(e, one) y = Mul(x, a)", "Erf Add Multiply");
  check_layers("s = Sigmoid(x) y = Mul(s, x)", "SiLU");
  check_layers("u = Mul(x, root) s = Sigmoid(u) y = Mul(x, s)", "SiLU");
  const std::string shares = "e = Exp(d) s = ReduceSum(e, last) y = Div(e, s)";
  check_layers("m = ReduceMax<axes = [2]>(x) d = Sub(x, m) " + shares, "Softmax");
  check_layers("m = ReduceMax<axes = [1]>(x) d = Sub(x, m) " + shares,
               "ReduceMax Subtract Softmax");
}

TEST_CASE("passes: biases and scales reach their product through views and splits") {
  check_layers("p = MatMul(x, w) t = Transpose<perm = [0, 2, 1]>(p) y = Mul(t, column)",
               "MatMul Transpose");
  check_layers("p = MatMul(x, w) r = Reshape(p, cut) y = Add(r, heads)", "MatMul Reshape");
  check_layers("p = MatMul(x, w) r = Reshape(p, cut) y = Add(r, pair)", "MatMul Reshape Add");
  check_layers("p = MatMul(x, w) q, k = Split<axis = 2>(p) a = Add(q, pair) y = Mul(a, k)",
               "MatMul MatMul Multiply");
}

TEST_CASE("passes: attention's scale costs no layer in int8, and one on the queries in floats") {
  const std::string on_both =
      "q = Mul(x, half) k = Mul(x, half) t = Transpose<perm = [0, 2, 1]>(k) y = MatMul(q, t)";
  check_layers(on_both, "Convert Transpose MatMul Convert", true);
  check_layers(kScores + "y = Div(s, three)", "Convert Transpose MatMul Convert", true);
  check_layers(on_both, "Transpose Multiply MatMul");
}

TEST_CASE("passes: masks are small, shared, and ready before the product that they hide") {
  const std::string guard = "n = IsNaN(p) y = Where(n, zero, p)";
  check_layers(kScores + "a = Add(s, zeros) p = Softmax(a) " + guard, "Transpose MatMul Softmax");
  check_layers(kScores + "c = Cast<to = 9>(upper) a = Where(c, hidden, s) p = Softmax(a) " + guard,
               "Convert Transpose MatMul Add Softmax Convert", true);
  const Graph graph = prepare(onnx_graph(R"((float[3,3] x, bool[3] keep) => (float y)
          <float zero = {0}, float hidden = {-100000}, int64[2] square = {3, 3}> {
          all = Expand(keep, square) s = MatMul(x, x) m = Where(all, zero, hidden) a = Add(s, m)
          p = Softmax(a) t = MatMul(p, x) n = Where(all, zero, hidden) b = Add(t, n)
          y = Softmax(b) })"),
                              {.data_type = ElementType::I8, .with_values = true, .seed = 1});
  REQUIRE(kinds_of(graph) == "Convert Select MatMul Add Softmax MatMul Add Softmax Convert");
  CHECK(graph[graph.nodes[1].outputs[0]].shape == Shape{3});
  for (const TensorId operand : graph.nodes[5].inputs) CHECK(graph[operand].zero_point() == 0);
}

TEST_CASE("passes: in int8, the small factors of a large tensor meet each other first") {
  const std::string nodes =
      "n = ReduceMean<axes = [1]>(x) p = Mul(x, n) q = Mul(g, p) r = Add(q, b) y = Add(r, x)";
  check_layers(nodes, "Convert Mean Multiply Add Multiply Add Convert", true);
  const Graph graph = prepare(tokens_graph(nodes), {.data_type = ElementType::I8});
  CHECK(graph[graph.nodes.at(3).outputs[0]].shape == Shape{1, 1, 4});
}

TEST_CASE("passes: int8 functions and residuals follow their product directly") {
  check_layers(
      "f = Reshape(x, flat) p = MatMul(f, w) r = Reshape(p, whole) h = Tanh(r) y = Add(x, h)",
      "Convert Reshape Reshape MatMul Tanh Add Reshape Convert", true);
}

}  // namespace
}  // namespace takt::test
