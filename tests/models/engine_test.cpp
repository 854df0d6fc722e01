// The engine's datapath against the instruction table's definition, one element at a time.

#include <catch2/catch.hpp>
#include <cmath>
#include <cstring>
#include <map>

#include "isa/checks/legality.h"
#include "models/datapath/datapath.h"
#include "models/datapath/simd_targets.h"
#include "support/error.h"
#include "tests/common/engine_shapes.h"

namespace takt::test {
namespace {

float flushed(float x) { return std::fpclassify(x) == FP_SUBNORMAL ? 0.0F : x; }

class NaiveEngine {
 public:
  NaiveEngine(const Engine& engine, Unit unit, Scratchpads& scratchpads)
      : engine_(engine), unit_(unit), scratchpads_(scratchpads) {}

  void execute(const Dot& dot) {
    dot_ = dot;
    size_ = size_of(ElementType(dot.input_type));
    for (int r = 0; r < dot.rows; ++r) {
      for (int c = 0; c < dot.columns; ++c) {
        for (int n = 0; n < dot.channels; ++n) {
          double& sum = sums_[{r, c, n}];
          if (dot.resume == 0) sum = !is_maximum() ? 0 : size_ == 4 ? -INFINITY : -256;
          for (int run = 0; run < dot.kernel_rows * dot.runs; ++run) add_run(r, c, n, run, sum);
          if (dot.hold != 0) continue;
          const int bytes = size_of(ElementType(dot.output_type));
          const std::int64_t bits =
              size_ == 4 ? float_result(sum, n) : integer_result(std::llround(sum), n);
          std::memcpy(at(Role::Output, dot.output + r * dot.output_row_stride +
                                           c * dot.output_column_stride + n * bytes),
                      &bits, bytes);
        }
      }
    }
  }

 private:
  bool is_maximum() const { return dot_.reduction == code(Reduction::Maximum); }
  std::uint8_t* at(Role role, int address) {
    return &scratchpads_[memory_of(unit_, role)][address];
  }
  template <typename T>
  T read(Role role, int address) {
    T value;
    std::memcpy(&value, at(role, address), sizeof value);
    return value;
  }
  double operand(Role role, int address, int type, int zero) {
    switch (static_cast<ElementType>(type)) {
      case ElementType::I8: return read<std::int8_t>(role, address) - zero;
      case ElementType::U8: return read<std::uint8_t>(role, address) - zero;
      case ElementType::I16: return read<std::int16_t>(role, address);
      case ElementType::U16: return read<std::uint16_t>(role, address);
      default: return flushed(read<float>(role, address));
    }
  }
  /// A double holds these integers exactly, and rounds once more to the correct float.
  double rounded(double x) const { return size_ == 4 ? flushed(static_cast<float>(x)) : x; }

  int packed_weight(int run, int element, int n) {
    const int taps = engine_.taps, tap = element % taps;
    const int step = run * ((dot_.run_length + taps - 1) / taps) + element / taps;
    const auto row = [&](int r) {
      const int index = step * (2 + (taps + 1) / 2) + r;
      return read<std::uint8_t>(Role::Weights, dot_.weights + index * dot_.weight_stride + n);
    };
    const int codes = row(2 + tap / 2);
    return static_cast<std::int8_t>(row(0)) -
           (tap % 2 == 0 ? codes % 16 : codes / 16) * (row(1) % 16);
  }

  void add_run(int r, int c, int n, int run, double& sum) {
    const int y = dot_.y_start + r * dot_.y_step + run / dot_.runs * dot_.kernel_row_step;
    for (int first = 0; first < dot_.run_length; first += engine_.taps) {
      std::vector<double> terms(engine_.taps);
      for (int e = first; e < std::min(first + engine_.taps, dot_.run_length); ++e) {
        const int x = dot_.x_start + c * dot_.x_step + run % dot_.runs * dot_.run_step + e * size_;
        const bool present = y >= 0 && y < dot_.y_limit && x >= 0 && x < dot_.x_limit;
        const int address = dot_.input + y + x + (engine_.per_lane ? n * size_ : 0);
        double term = present
                          ? operand(Role::Input, address, dot_.input_type,
                                    is_maximum() || engine_.chain_length > 0 ? 0 : dot_.input_zero)
                      : engine_.chain_length > 0 ? dot_.input_zero
                                                 : 0;
        if (is_maximum() && present && (std::isnan(term) || term > sum)) sum = term;
        if (dot_.packed != 0) {
          term *= packed_weight(run, e, n);
        } else if (dot_.reduction == code(Reduction::Weighted)) {
          term *=
              operand(Role::Weights,
                      dot_.weights + (run * dot_.run_length + e) * dot_.weight_stride + n * size_,
                      dot_.weight_type, dot_.weight_zero);
        }
        terms[e - first] = rounded(term);
      }
      for (int gap = 1; gap < engine_.taps; gap *= 2) {
        for (int t = 0; t + gap < engine_.taps; t += 2 * gap)
          terms[t] = rounded(terms[t] + terms[t + gap]);
      }
      if (!is_maximum()) sum = rounded(sum + terms[0]);
    }
  }

  std::int64_t float_result(double sum, int n) {
    if (!is_maximum())
      sum = rounded(sum + flushed(read<float>(Role::Parameters, dot_.parameters + 4 * n)));
    if (std::isnan(sum)) return kCanonicalNan;
    const float result = std::clamp(static_cast<float>(sum), std::bit_cast<float>(dot_.lowest),
                                    std::bit_cast<float>(dot_.highest));
    return result == 0 ? 0 : std::bit_cast<std::uint32_t>(result);
  }

  std::int64_t integer_result(std::int64_t sum, int n) {
    if (!is_maximum()) {
      const auto channel =
          read<ChannelParameters>(Role::Parameters, dot_.parameters + n * engine_.parameter_bytes);
      sum += channel.bias;
      if (dot_.output_type == code(ElementType::I32)) return sum;
      sum = dot_.output_zero +
            (size_ == 1 ? requantise(static_cast<std::int32_t>(sum), channel.scale,
                                     static_cast<Rounding>(dot_.rounding))
                        : std::llround(std::floor(std::ldexp(sum, channel.scale.shift - 1) + 0.5)));
    }
    return dot_.wrap != 0 ? sum : std::clamp<std::int64_t>(sum, dot_.lowest, dot_.highest);
  }

  Engine engine_;
  Unit unit_;
  Scratchpads& scratchpads_;
  Dot dot_;
  int size_ = 1;
  std::map<std::array<int, 3>, double> sums_;
};

Hardware hardware_with(const EngineShape& shape) {
  Config config;
  add_engine(config, shape);
  return Hardware(config);
}

}  // namespace

TEST_CASE("The engine computes what the instruction table says, on every instruction set") {
  using enum ElementType;
  const EngineShape shape = GENERATE(
      EngineShape{Unit::Conv, F32, 9, 9, 100, 4}, EngineShape{Unit::Conv, I8, 25, 9, 100, 4},
      EngineShape{Unit::Fc, F32, 4, 1, 8, 1}, EngineShape{Unit::Mma, F32, 40, 40, 8, 2},
      EngineShape{Unit::Mma, I8, 8, 8, 16, 2}, EngineShape{Unit::Vector, F32, 5, 1, 8, 2},
      EngineShape{Unit::Vector, I8, 12, 1, 8, 3},
      EngineShape{Unit::Conv, I8, 6, 11, 20, 2, true, true, false, false, false, true});
  const Hardware hardware = hardware_with(shape);
  const Memory output = memory_of(shape.unit, Role::Output);
  std::mt19937 random(shape.threads);
  const int widest = simd_level();
  for (int level = 0; level <= widest; ++level) {
    simd_level() = level;
    const auto datapath = make_engine_datapath(hardware, shape.unit);
    for (int i = 0; i < 40; ++i) {
      const DotCase dot_case = random_dot_case(hardware, shape.unit, random);
      Scratchpads actual(hardware);
      fill_scratchpads(dot_case, actual, random);
      Scratchpads expected = actual;
      NaiveEngine naive(hardware.engine(shape.unit), shape.unit, expected);
      for (const Instruction& instruction : dot_case.instructions) {
        datapath->execute(instruction, actual);
        naive.execute(std::get<Dot>(instruction.operands));
      }
      CAPTURE(name_of(shape.unit), shape.threads, level, i);
      REQUIRE(std::ranges::equal(actual[output], expected[output]));
    }
  }
}

TEST_CASE("The engine refuses illegal fields with the rule that they break") {
  const Hardware hardware = hardware_with({Unit::Conv, ElementType::I8, 4, 3, 8, 2});
  const auto run = [&](std::int32_t Dot::*field, std::int32_t value) {
    Dot dot{.rows = 1,
            .columns = 2,
            .channels = 4,
            .block_pixels = 2,
            .block_groups = 1,
            .kernel_rows = 1,
            .runs = 1,
            .run_length = 3,
            .y_limit = 1,
            .x_step = 3,
            .x_limit = 6,
            .weight_stride = 4,
            .output_column_stride = 4};
    dot.*field = value;
    Legality(hardware).check({Opcode::Dot, Unit::Conv, dot});
  };
  using Catch::Contains;
  CHECK_NOTHROW(run(&Dot::input, 1494));
  CHECK_THROWS_WITH(run(&Dot::input, 1495), Contains("1498 to 1500 of conv.input"));
  CHECK_THROWS_WITH(run(&Dot::weights, 1989), Contains("conv.weights"));
  CHECK_THROWS_WITH(run(&Dot::parameters, 1072), Contains("conv.parameters"));
  CHECK_THROWS_WITH(run(&Dot::output, 1293), Contains("conv.output"));
  CHECK_THROWS_WITH(run(&Dot::rows, 0), Contains("at least 1"));
  CHECK_THROWS_WITH(run(&Dot::block_groups, 5), Contains("accumulators"));
  CHECK_THROWS_WITH(run(&Dot::resume, 1), Contains("did not hold"));
  CHECK_THROWS_WITH(run(&Dot::input_zero, 128), Contains("zero point"));
  CHECK_THROWS_WITH(run(&Dot::input_type, code(ElementType::I16)), Contains("MMA"));
}

}  // namespace takt::test
