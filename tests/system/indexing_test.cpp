// Layers whose addresses or lengths come from data.
#include <catch2/catch.hpp>

#include "isa/config/config_file.h"
#include "tests/system/onnx_case.h"
#include "tests/system/vector_cases.h"

namespace takt::test {
namespace {

using enum ElementType;

TEST_CASE_METHOD(VectorCase, "rows are taken along any axis, by indices of any type") {
  for (const ElementType type : {I8, I32, I64}) {
    for (const int axis : {0, 1, 2}) {
      CAPTURE(info(type).name, axis);
      const TensorId table = input({3, 4, 70}, type == I32 ? Format{} : int8(0.5F, 1));
      check({add(op::Take{axis}, {table, input(Array::of(type, {2, 2}, {2, -3, 0, -1}), {type})})},
            0);
    }
  }
}

TEST_CASE_METHOD(OnnxCase, "a table may be computed, on a processor that keeps tensors on chip") {
  const std::string table = add("Add", {input(Array::of(I32, {3}, {1, 2, 3})), number(4, I32)});
  finish(add("Gather", {table, input(Array::of(I32, {2}, {2, 0}))}));
  CHECK(run(load_config("kv260")) == Array::of(I32, {2}, {7, 5}));
}

TEST_CASE_METHOD(OnnxCase, "an index outside its table stops the processor") {
  const double index = GENERATE(3.0, -4.0, 0x1p32);
  const std::string table = constant(Array::of(F32, {2, 3}, {1, 2, 3, 4, 5, 6}));
  finish(add("GatherElements", {table, input(Array::of(I64, {1, 1}, {index}))},
             {{"axis", std::int64_t{1}}}));
  CHECK_THROWS_WITH(run(load_config("full_fp32")),
                    Catch::Contains("index", Catch::CaseSensitive::No));
}

TEST_CASE_METHOD(VectorCase, "TopK ranks floats and bytes, with earlier ones first among equals") {
  check({add(op::TopK{0, 3, false}, {input({9, 2})})}, 0);
  check({add(op::TopK{1, 24}, {input({1, 90}, int8(0.5F, 1))})}, 0);
}

TEST_CASE_METHOD(OnnxCase, "an output after suppression has its true length") {
  // The second box hides the first, and the last scores too little.
  const std::string boxes =
      input(Array::of(F32, {1, 4, 4}, {0, 0, 2, 2, 2, 2.2, 0, 0, 5, 5, 6, 6, 8, 8, 9, 9}));
  const std::string scores =
      input(Array::of(F32, {1, 2, 4}, {0.8, 0.9, 0.6, 0.1, 0.2, 0.2, 0.2, 0.7}));
  const std::string kept =
      add("NonMaxSuppression", {boxes, scores, number(3, I64), number(0.5), number(0.3)});
  Array expected = Array::of(I64, {3, 3}, {0, 0, 1, 0, 0, 2, 0, 1, 3});
  SECTION("as it is") { finish(kept); }
  SECTION("with rows after it") {
    finish(add("Concat", {kept, constant(Array::of(I64, {1, 3}, {7, 7, 7}))},
               {{"axis", std::int64_t{0}}}));
    expected = Array::of(I64, {4, 3}, {0, 0, 1, 0, 0, 2, 0, 1, 3, 7, 7, 7});
  }
  CHECK(run(load_config("full_fp32")) == expected);
}

TEST_CASE_METHOD(OnnxCase, "NonZero's padding never reaches a value") {
  const std::string found = add("NonZero", {input(Array::of(F32, {2, 2}, {0, 3, -1, 0}))});
  if (GENERATE(true, false)) {
    finish(found);
    CHECK(run(load_config("full_fp32")) == Array::of(I64, {2, 2}, {0, 1, 1, 0}));
  } else {
    finish(add("ReduceSum", {found}));
    CHECK_THROWS_WITH(run(load_config("full_fp32")), Catch::Contains("depends on data"));
  }
}

}  // namespace
}  // namespace takt::test
