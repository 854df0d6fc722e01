// The engine's RTL alone, in shapes that the shared processors lack.
#include <catch2/catch.hpp>

#include "isa/program/disassembler.h"
#include "tests/common/engine_shapes.h"
#include "tests/hardware/unit_pair.h"

namespace takt::test {
namespace {

void compare_engines(const EngineShape& shape, int cases, bool through_yosys = false) {
  CAPTURE(name_of(shape.unit), info(shape.type).name, shape.threads, shape.taps);
  Config config;
  add_engine(config, shape);
  UnitPair pair(config, shape.unit, through_yosys);
  for (int i = 0; i < cases; ++i) {
    const DotCase dot_case = random_dot_case(pair.hardware, shape.unit, pair.random);
    INFO("case " << i << ": " << disassemble(dot_case.instructions.back()));
    fill_scratchpads(dot_case, pair.scratchpads, pair.random);
    for (const Role role : {Role::Input, Role::Weights, Role::Parameters, Role::Residual})
      pair.load(role);
    for (const Instruction& instruction : dot_case.instructions) pair.run(instruction);
    pair.read_output();
  }
}

}  // namespace

TEST_CASE("The engine's RTL matches its datapath in bytes and cycles") {
  using enum ElementType;
  compare_engines(
      GENERATE(EngineShape{Unit::Conv, F32, 2, 5, 14, 1}, EngineShape{Unit::Mma, I8, 10, 10, 24, 4},
               EngineShape{Unit::Fc, I8, 9, 1, 1, 9},
               EngineShape{Unit::Vector, F32, 2, 1, 3, 1, false}),
      400);
}

TEST_CASE("Lean engines match their datapath in bytes and cycles") {
  using enum ElementType;
  compare_engines(
      GENERATE(EngineShape{Unit::Conv, I8, 4, 19, 24, 2, true, true, true, true, true, true},
               EngineShape{Unit::Vector, I8, 5, 1, 6, 3, true, false, true, true}),
      400);
}

TEST_CASE("Yosys reads the engine as Verilator does") {
  using enum ElementType;
  compare_engines(
      GENERATE(EngineShape{Unit::Mma, I8, 4, 4, 8, 2}, EngineShape{Unit::Vector, I8, 3, 1, 4, 2},
               EngineShape{Unit::Conv, F32, 1, 3, 8, 1}),
      400, true);
}

TEST_CASE("The engine's RTL matches its datapath in many shapes", "[.shapes]") {
  using enum ElementType;
  compare_engines(
      GENERATE(
          EngineShape{Unit::Conv, I8, 2, 1, 8, 1}, EngineShape{Unit::Vector, I8, 1, 1, 4, 1, false},
          EngineShape{Unit::Vector, I8, 7, 1, 8, 3}, EngineShape{Unit::Vector, F32, 3, 1, 8, 2},
          EngineShape{Unit::Conv, I8, 25, 9, 30, 4}, EngineShape{Unit::Conv, I8, 1, 64, 70, 1},
          EngineShape{Unit::Conv, F32, 9, 9, 20, 4}, EngineShape{Unit::Fc, F32, 1, 1, 2, 1},
          EngineShape{Unit::Mma, I8, 9, 9, 16, 3},
          EngineShape{Unit::Conv, I8, 3, 1, 4, 1, true, true},
          EngineShape{Unit::Conv, F32, 4, 3, 8, 2, true, false, false, false, true},
          EngineShape{Unit::Mma, I8, 8, 8, 16, 2, true, false, false, true},
          EngineShape{Unit::Fc, I8, 64, 1, 4, 8, true, false, true, true, true},
          EngineShape{Unit::Conv, I8, 3, 6, 8, 1, true, true, false, false, false, true},
          EngineShape{Unit::Conv, I8, 2, 32, 40, 2, true, true, true, false, true, true},
          EngineShape{Unit::Mma, I8, 64, 64, 128, 16}),
      2000);
}

}  // namespace takt::test
