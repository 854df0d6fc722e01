#include <catch2/catch.hpp>

#include "compiler/compile.h"
#include "compiler/graph/shapes.h"
#include "compiler/reference/interpreter.h"
#include "isa/config/config_file.h"
#include "isa/instructions/encoding.h"
#include "tests/system/vector_cases.h"

namespace takt::test {
namespace {

using Formats = std::array<Format, 2>;  // of the input and of the output
const Formats kBothFloat{};

TEST_CASE_METHOD(VectorCase, "views of any strides are copied") {
  for (const Format& format : {Format{}, int8(1, 0), Format{ElementType::I16}}) {
    const auto copied = [&](const Shape& shape, const Operation& view) {
      const TensorId x = add(view, {input(shape, format)});
      check({add(op::Concat{0}, {x, x})}, 0);
    };
    copied({3, 37, 50}, op::Transpose{{0, 2, 1}});
    copied({2, 3, 4, 5, 6}, op::Transpose{{4, 2, 0, 3, 1}});
    copied({9, 70}, op::Slice{{8, 69}, {-2, -3}, {5, 23}});
    copied({4, 300}, op::Slice{{0, 1}, {1, 70}, {4, 5}});
    copied({5, 1, 3}, op::Expand{{2, 5, 41, 3}});
    copied({1}, op::Expand{{70000}});
  }
}

TEST_CASE_METHOD(VectorCase, "no rearrangement spends a burst on every few elements") {
  constexpr std::int64_t kSide = 64;
  for (const Format& format : {Format{}, int8(0.1F, 0)}) {
    const auto image = [&](std::int64_t channels) {
      return input({1, kSide, kSide, channels}, format);
    };
    const auto permuted = [&](const Shape& split, const std::vector<int>& order) {
      return add(op::Reshape{{element_count(split)}},
                 {add(op::Transpose{order}, {input(split, format)})});
    };
    const auto doubled = [&](op::Resize::Mode mode) {
      return add(
          op::Resize{.mode = mode, .shape = {1, 2 * kSide, 2 * kSide, 1}, .scales = {1, 2, 2, 1}},
          {image(1)});
    };
    const auto magnitudes = [&] { return add(op::Unary{op::Unary::Kind::Abs}, {image(1)}); };
    const std::map<std::string, std::function<TensorId()>> layers{
        {"transpose",
         [&] {
           return permuted({256, 256}, {1, 0});
         }},
        {"to planes",
         [&] {
           return permuted({kSide * kSide, 3}, {1, 0});
         }},
        {"from planes",
         [&] {
           return permuted({3, kSide * kSide}, {1, 0});
         }},
        {"shuffle",
         [&] {
           return permuted({kSide * kSide, 2, 5}, {0, 2, 1});
         }},
        {"depth to space",
         [&] {
           return permuted({kSide, kSide, 2, 2}, {0, 2, 1, 3});
         }},
        {"softmax of channels", [&] { return add(op::Softmax{3}, {image(2)}); }},
        {"softmax of rows", [&] { return add(op::Softmax{1}, {image(2)}); }},
        {"argmax",
         [&] {
           return add(op::Reduce{op::Reduce::Kind::ArgMax, {3}}, {image(3)},
                      Format{ElementType::I32});
         }},
        {"nearest", [&] { return doubled(op::Resize::Mode::Nearest); }},
        {"linear", [&] { return doubled(op::Resize::Mode::Linear); }},
        {"gather",
         [&] {
           return add(op::Gather{3, {2, 0, 1}}, {image(3)});
         }},
        {"pad",
         [&] {
           return add(op::Pad{{}, {0, 0, 0, 0}, {0, 0, 0, 1}}, {image(3)});
         }},
        {"mirror",
         [&] {
           return add(op::Pad{op::Pad::Mode::Reflect, {0, 1, 1, 1}, {0, 1, 1, 0}}, {image(2)});
         }},
        {"concat", [&] {
           return add(op::Concat{3}, {magnitudes(), magnitudes()});
         }}};
    for (const auto& [name, layer] : layers) {
      const TensorId y = layer();
      const Config config = load_config(format.quantisation ? "full_int8" : "full_fp32");
      const Program program = compile(std::exchange(builder, {}).finish("case", {y}), config);
      std::int64_t runs = 0, bytes = 0;
      for (const Instruction& instruction : Encoding(Hardware(config)).decode_all(program.code)) {
        if (const auto* transfer = std::get_if<Transfer>(&instruction.operands)) {
          runs += std::int64_t{transfer->planes} * transfer->rows;
          bytes += std::int64_t{transfer->planes} * transfer->rows * transfer->bytes;
        }
      }
      CAPTURE(name, format.type);
      CHECK(bytes / runs >= 16 * size_of(format.type));
    }
  }
}

TEST_CASE_METHOD(VectorCase, "padding and gathering, with and without the ALU") {
  for (const Format& format : {Format{}, int8(0.5F, 3)}) {
    for (const int mode : {0, 1, 2, 3}) {
      const op::Pad pad{static_cast<op::Pad::Mode>(mode), {0, 2, 7, 1}, {1, 0, 3, 2}, 1.5F};
      check({add(pad, {input({2, 3, 4, 5}, format)})}, 0);
    }
    for (const int axis : {0, 1, 2}) {
      check({add(op::Gather{axis, {4, 0, 0, 5, 1, 2, 3, 3, 5, 0}}, {input({6, 7, 30}, format)})},
            0);
    }
    check({add(op::Pad{{}, {1, 2}, {0, 300}, -2}, {input({3, 200}, format)})}, 0);
    check({add(op::Concat{1}, {input({500, 1}, format), input({500, 2}, format)})}, 0);
    check({add(op::Gather{0, {9000, 3, 17000}}, {input({20000}, format)})}, 0);
  }
  const TensorId x = input(Array::of(ElementType::I8, {2, 2}, {1, -128, 127, 4}), int8(1, -7));
  CHECK(run(add(op::Pad{{}, {0, 1}, {0, 0}}, {x}), load_config("tiny", {"vector.enabled=true"})) ==
        Array::of(ElementType::I8, {2, 3}, {-7, 1, -128, -7, 127, 4}));
}

TEST_CASE_METHOD(VectorCase, "a processor without a vector unit finds the same maxima") {
  std::mt19937 random(1);
  const auto between = [&](int lowest, int highest) {
    return lowest + std::int64_t(random() % (highest - lowest + 1));
  };
  for (int trial = 0; trial < 40; ++trial) {
    Array values = Array::zeros(ElementType::I8, {between(1, 2), between(1, 5), 11, 13});
    for (std::int64_t i = 0; i < values.size(); ++i)
      values.set(i, static_cast<double>(between(-128, 127)));
    op::Pool pool{.clamp = {trial % 2 == 0 ? -INFINITY : 0}};
    op::Window& window = pool.window;
    for (const int axis : {0, 1}) {
      window.kernel[axis] = between(1, 5);
      window.stride[axis] = between(1, 3);
      window.dilation[axis] = between(1, 2);
      window.pad_before[axis] = window.pad_after[axis] = window.kernel[axis] / 2 * between(0, 1);
    }
    const auto pooled = [&](const std::string& setting) {
      return run(add(pool, {input(values, int8(1, 9))}), load_config("tiny", {setting}));
    };
    CAPTURE(trial);
    CHECK(pooled("vector.enabled=false") == pooled("vector.enabled=true"));
  }
}

TEST_CASE_METHOD(VectorCase, "binary layers broadcast") {
  using enum op::Binary::Kind;
  for (const auto kind : {Add, Subtract, Multiply, Divide, Minimum, Maximum, Power, PRelu}) {
    CAPTURE(kind);
    for (const Shape& other : {Shape{2, 1, 21}, Shape{21}, Shape{9, 1}, Shape{}}) {
      const TensorId a = input({2, 9, 21}, {}, kind == Power ? 0.1 : -4);
      check({add(op::Binary{kind, {-3, 5}}, {a, input(other)})});
    }
    const TensorId a = input({7, 1, 33}, int8(0.02F, kind == Power ? -128 : 5));
    check(
        {add(op::Binary{kind, {-1, 6}}, {a, input({13, 1}, int8(0.013F, -9))}, int8(0.04F, -20))});
  }
}

TEST_CASE_METHOD(VectorCase, "softmax and the index of the best run along any axis") {
  for (const Shape& shape : {Shape{3, 10, 21}, Shape{1, 2, 4200}}) {
    for (const int axis : {0, 1, 2}) {
      CAPTURE(shape, axis);
      for (const auto& [x, y] : {kBothFloat, Formats{int8(0.1F, 4), int8(1.0F / 256, -128)},
                                 Formats{int8(0.02F, 4), int8(0.0007F, -128)}}) {
        check({add(op::Softmax{axis, 1.5F}, {input(shape, x)}, y)});
      }
      check({add(op::Softmax{axis, 1, true}, {input(shape)})});
      check(
          {add(op::Softmax{axis, 1, true}, {input(shape, int8(0.03F, 0))}, int8(1.0F / 16, 127))});
      for (const Format& x : {Format{}, int8(0.1F, 4)}) {
        const op::Reduce arg{
            axis == 0 ? op::Reduce::Kind::ArgMin : op::Reduce::Kind::ArgMax, {axis}, shape[1] == 2};
        check({add(arg, {input(shape, x)}, Format{ElementType::I32})}, 0);
      }
    }
  }
}

TEST_CASE_METHOD(VectorCase, "reductions run along any axes") {
  for (const int kind : {0, 1, 2, 3}) {
    for (const std::vector<int>& axes :
         {std::vector{1}, std::vector{2}, std::vector{0, 2}, std::vector{0, 1, 2}}) {
      CAPTURE(kind, axes);
      for (const auto& [x, y] :
           {kBothFloat, Formats{int8(0.1F, -9), int8(kind == 1 ? 30 : 0.11F, 2)}}) {
        check({add(op::Reduce{static_cast<op::Reduce::Kind>(kind), axes},
                   {input({5, 27, 13}, x, -1)}, y)});
      }
    }
  }
}

TEST_CASE_METHOD(VectorCase, "an int8 sum over rows and columns runs as a mean does") {
  const TensorId x = input({2, 6, 7, 20}, int8(0.1F, -9));
  check({add(op::Reduce{op::Reduce::Kind::Sum, {1, 2}}, {x}, int8(1.5F, 2))});
}

TEST_CASE_METHOD(VectorCase, "LayerNorm and RMSNorm run along any axes") {
  const auto constant = [&](const Shape& shape, double first) {
    Array values = Array::zeros(ElementType::F32, shape);
    for (std::int64_t i = 0; i < values.size(); ++i)
      values.set(i, first + static_cast<double>(i % 7) / 5);
    return builder.constant("constant", values);
  };
  for (const auto& [shape, axes] : std::vector<std::pair<Shape, std::vector<int>>>{
           {{3, 10, 21}, {2}}, {{3, 10, 21}, {1}}, {{3, 10, 21}, {1, 2}}, {{1, 2, 2100}, {2}}}) {
    for (const auto& [x, y] : {kBothFloat, Formats{int8(0.1F, 4), int8(0.03F, -7)}}) {
      const op::Normalise layer_norm{axes, true, 1e-5F}, rms_norm{axes, false, 0.5F};
      const Shape row = gain_shape(layer_norm, shape);
      CAPTURE(row);
      const TensorId values = input(shape, x, 1, 9), gain = constant(row, -0.5);
      check({add(layer_norm, {values, gain, constant(row, -1)}, y),
             add(rms_norm, {values, gain}, y), add(layer_norm, {values}, y)});
    }
  }
}

TEST_CASE_METHOD(VectorCase, "resizing follows every coordinate rule") {
  for (int rule = 0; rule < 6; ++rule) {
    for (const Format& format : {Format{}, int8(0.1F, 4)}) {
      for (const Shape& shape : {Shape{1, 14, 18, 3}, Shape{1, 4, 31, 3}, Shape{2, 7, 5, 7}}) {
        CAPTURE(rule, shape);
        const Shape from{1, 7, 9, 3};
        op::Resize resize{{},
                          static_cast<op::Resize::Coordinates>(rule),
                          static_cast<op::Resize::Nearest>(rule % 4),
                          shape};
        for (int a = 0; a < 4; ++a)
          resize.scales.push_back(static_cast<double>(shape[a]) / static_cast<double>(from[a]));
        check({add(resize, {input(from, format)})}, 0);
        resize.mode = op::Resize::Mode::Linear;
        if (rule == 0 && shape[0] == 1) resize.kernel = op::Resize::Kernel::TfliteUint8;
        check({add(resize, {input(from, format)})});
        if (format.quantisation) check({add(resize, {input(from, format)}, int8(0.07F, -20))});
      }
    }
  }
}

TEST_CASE("a processor without floats normalises responses to within a tenth of a step") {
  for (const op::Lrn& lrn : {op::Lrn{op::Layout::Nhwc, 2, 2, 2e-5F, 0.75F, 1},
                             op::Lrn{op::Layout::Nchw, 1, 0, 0.3F, 0.5F, 0.1F}}) {
    Array stored = Array::zeros(ElementType::I8, {1, 9, 7, 30});
    for (std::int64_t i = 0; i < stored.size(); ++i) {
      const std::int64_t value = (i * i % 251 - 125) / (1 + i / 30 % 9 * 4);
      stored.set(i, static_cast<double>(value));
    }
    VectorCase c;
    const TensorId x = c.input(stored, int8(1.5F, 3));
    GraphBuilder exact = c.builder;
    const TensorId reals = exact.add("reals", lrn, {x}, ElementType::F32, {});
    const Array wanted = interpret(std::move(exact).finish("exact", {reals}), {stored})[0];
    const float step = lrn.beta == 0.5F ? 0.015F : 1;
    const Array got = c.run(c.add(lrn, {x}, int8(step, -2)), load_config("kv260"));
    double worst = 0;
    for (std::int64_t i = 0; i < got.size(); ++i) {
      const double steps = std::clamp(wanted.get(i) / step - 2, -128.0, 127.0);
      worst = std::max(worst, std::abs(got.get(i) - steps));
    }
    CHECK(worst < 0.6);
  }
}

TEST_CASE_METHOD(VectorCase, "local response normalisation and unpooling") {
  for (const Format& format : {Format{}, int8(0.05F, -3)}) {
    for (const auto layout : {op::Layout::Nchw, op::Layout::Nhwc}) {
      check({add(op::Lrn{layout, 2, 1, 0.3F, 0.75F, 2}, {input({2, 13, 5, 40}, format)})});
      for (const op::Window& window :
           {op::Window{{2, 2}, {2, 2}}, op::Window{{3, 2}, {2, 1}, {1, 2}, {1, 1}, {1, 0}}}) {
        const TensorId x = input({2, 9, 9, 9}, format);
        const TensorId indices =
            add(op::PoolIndices{layout, window}, {x}, Format{ElementType::I32});
        const TensorId pooled = input(Shape(builder[indices].shape), format);
        check({indices, add(op::Unpool{layout, window, {9, 9}}, {pooled, indices})}, 0);
      }
    }
  }
}

TEST_CASE_METHOD(VectorCase, "Caffe's detection output agrees with the interpreter") {
  constexpr std::int64_t kPriors = 70;
  Array priors = Array::zeros(ElementType::F32, {1, 2, kPriors * 4});
  for (std::int64_t i = 0; i < kPriors * 4; ++i) {
    priors.set(i,
               static_cast<double>(i / 4 * (i % 2 == 0 ? 3 : 5) % 8) / 10 + (i % 4 < 2 ? 0 : 0.3));
    priors.set(kPriors * 4 + i, 0.1);
  }
  using enum op::DetectionOutput::Code;
  for (const op::DetectionOutput& head :
       {op::DetectionOutput{CentreSize, 4, 0, 20, 30, 0.3F, 0.4F},
        op::DetectionOutput{Corner, 3, 1, -1, 12, 0.95F, 0.2F},
        op::DetectionOutput{CornerSize, 2, -1, 9, -1, -1, 0.3F, true}}) {
    // Quantised scores have ties.
    for (const Format& scores : {Format{}, int8(1.0F / 256, -128)}) {
      CAPTURE(head.code, scores.type);
      const std::int64_t batch = head.code == Corner ? 3 : 1;
      const TensorId locations = input({batch, kPriors * 4}, {}, -0.3, 0.3);
      check({add(head,
                 {locations, input({batch, kPriors * head.classes}, scores, 0, 1),
                  builder.constant("priors", priors)},
                 Format{})});
    }
  }
}

TEST_CASE_METHOD(VectorCase, "TensorFlow's detection head agrees with the interpreter") {
  constexpr std::int64_t kAnchors = 90;
  Array anchors = Array::zeros(ElementType::F32, {kAnchors, 4});
  for (std::int64_t i = 0; i < anchors.size(); ++i)
    anchors.set(i, i % 4 < 2 ? static_cast<double>(i * i % 7) / 9 : 0.4);
  for (const op::DetectionPostProcess& head :
       {op::DetectionPostProcess{5, 10, 1, 100, false, 0.1F, 0.5F, {10, 10, 5, 5}},
        op::DetectionPostProcess{6, 12, 2, 100, false, 0.98F, 0.2F, {10, 9, 5, 4}},
        op::DetectionPostProcess{5, 14, 1, 3, true, 0.9F, 0.3F, {10, 10, 5, 5}}}) {
    for (const Format& scores : {Format{}, int8(1.0F / 256, -128)}) {
      CAPTURE(head.max_detections, scores.type);
      const TensorId encodings = input({1, kAnchors, 4}, {}, -2, 2);
      const TensorId y = add(
          head,
          {encodings, input({1, kAnchors, 6}, scores, 0, 1), builder.constant("anchors", anchors)},
          Format{});
      check({y, y + 1, y + 2, y + 3});
    }
  }
}

TEST_CASE("a missing block is refused by its key") {
  const auto refusal = [](const Operation& operation,
                          const std::vector<std::string>& settings = {}) {
    VectorCase c;
    const TensorId y = c.add(operation, {c.input({1, 4, 4, 4})});
    return place_layers(std::move(c.builder).finish("case", {y}), load_config("default", settings),
                        {.strict = true})[0]
        .refusal;
  };
  using Catch::Contains;
  CHECK_THAT(refusal(op::Softmax{1}), Contains("fc.softmax"));
  CHECK_THAT(refusal(op::Unary{op::Unary::Kind::Tanh}), Contains("fc.sigmoid"));
  CHECK_THAT(refusal(op::Lrn{}), Contains("conv.lrn"));
  CHECK_THAT(refusal(op::PoolIndices{}, {"conv.segmentation=false"}),
             Contains("conv.segmentation"));
  CHECK_THAT(refusal(op::Unary{op::Unary::Kind::Abs}, {"vector.alu=false"}),
             Contains("vector.alu"));
  CHECK_THAT(refusal(op::Lrn{}, {"vector.alu=false"}), Contains("vector.alu and conv.lrn"));
}

}  // namespace
}  // namespace takt::test
