#include "compiler/graph/constant.h"

#include <catch2/catch.hpp>

namespace takt {

TEST_CASE("Lent values are not kept, nor are those that they come from") {
  int made = 0;
  const Constant source([&made, draws = 0.0]() mutable {
    ++made;
    return Array::of(ElementType::F32, {1}, {++draws});
  });
  const Constant twice([source] {
    return Array::of(ElementType::F32, {1}, {source.values().get(0) + source.values().get(0)});
  });
  CHECK(twice.lend()->get(0) == 2);
  CHECK(made == 1);
  CHECK(twice.values().get(0) == 2);
  CHECK(made == 2);
  CHECK(twice.lend().get() == &twice.values());
  CHECK(made == 2);
}

TEST_CASE("Weights of any size are transposed from OIHW to HWIO") {
  const int bytes = GENERATE(1, 2, 4);
  const std::int64_t outputs = GENERATE(3, 16, 85), inputs = GENERATE(1, 7), taps = GENERATE(1, 9);
  Bytes from(outputs * inputs * taps * bytes), to(from.size());
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = static_cast<std::uint8_t>(i % 251);
  const Shape shape{taps, inputs, outputs};
  copy_strided(shape, bytes, from.data(), {bytes, taps * bytes, inputs * taps * bytes}, to.data(),
               dense_strides(shape, bytes));
  Bytes expected;
  for (std::int64_t t = 0; t < taps; ++t) {
    for (std::int64_t i = 0; i < inputs; ++i) {
      for (std::int64_t o = 0; o < outputs; ++o) {
        const auto element = from.begin() + ((o * inputs + i) * taps + t) * bytes;
        expected.insert(expected.end(), element, element + bytes);
      }
    }
  }
  CHECK(to == expected);
}

}  // namespace takt
