// Every operator that takes indices from data checks them, on the models and on the RTL.
#include "compiler/quantise/onnx_document.h"
#include "support/npy.h"
#include "tests/cli/takt_process.h"
#include "tests/common/processors.h"

namespace takt::test {

TEST_CASE("an index outside its axis stops a gather or a scatter, though memory lies there") {
  using enum ElementType;
  struct IndexCase {
    std::string type;
    Shape shape;                  // of the indices
    std::vector<double> indices;  // the last is the largest that its axis allows
    std::vector<double> expected;
  };
  const IndexCase given = GENERATE(values<IndexCase>({
      {"Gather", {2}, {-3, 2}, {1, 3, 4, 6}},
      {"GatherElements", {1, 2}, {-3, 2}, {1, 3}},
      {"GatherND", {2, 2}, {1, -3, 0, 2}, {4, 3}},
      {"ScatterND", {2, 2}, {1, -3, 0, 2}, {1, 2, 8, 7, 5, 6}},
      {"ScatterElements", {1, 2}, {-3, 2}, {7, 2, 8, 4, 5, 6}},
  }));
  const bool by_coordinates = given.type.ends_with("ND");
  OnnxDocument model("case");
  model.add_input("x", I32, {2, 3});
  model.add_input("at", I64, given.shape);
  OnnxDocument::Node node{given.type, "pick", {"x", "at"}, {"y"}};
  if (!by_coordinates) node.attributes.emplace_back("axis", std::int64_t{1});
  if (given.type.starts_with("Scatter")) {
    model.add_initializer("new", Array::of(I32, by_coordinates ? Shape{2} : given.shape, {7, 8}));
    node.inputs.emplace_back("new");
  }
  model.add_node(node);
  model.add_output("y", I32, {});
  const Workspace work;
  work.write("n.onnx", model.serialised());
  write_npy(work / "x.npy", Array::of(I32, {2, 3}, {1, 2, 3, 4, 5, 6}));

  for (const std::string backend : {"tlm", "rtl"}) {
    for (const double last : {2.0, 3.0, -4.0, 0x1p32}) {
      CAPTURE(given.type, backend, last);
      Array indices = Array::of(I64, given.shape, given.indices);
      indices.set(indices.size() - 1, last);
      write_npy(work / "at.npy", indices);
      const TaktResult result =
          work.takt({"run", "n.onnx", "--config", rtl_processor("int8"), "--backend", backend,
                     "--input", "x.npy", "--input", "at.npy", "--output-dir", "."});
      INFO(result.err);
      if (last == 2) {
        REQUIRE(result.status == 0);
        const Array y = read_npy(work / "y.npy");
        CHECK(y == Array::of(I32, y.shape, given.expected));
      } else {
        CHECK(result.status == 2);
        CHECK_THAT(result.err, Catch::Contains("outside its table"));
      }
    }
  }
}

}  // namespace takt::test
