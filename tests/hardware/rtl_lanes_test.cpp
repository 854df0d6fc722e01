#include <catch2/catch.hpp>

#include "isa/config/config_file.h"
#include "isa/program/disassembler.h"
#include "tests/common/random_lanes.h"
#include "tests/common/random_rows.h"
#include "tests/hardware/unit_pair.h"

namespace takt {
namespace {

void fill_with_lane_words(test::UnitPair& pair, Unit unit, Role role) {
  const std::span<std::uint8_t> bytes = pair.scratchpads[memory_of(unit, role)];
  for (std::size_t at = 0; at + 4 <= bytes.size(); at += 4) {
    const std::int32_t word = test::random_lane_word(pair.random);
    std::memcpy(&bytes[at], &word, sizeof word);
  }
  pair.load(role);
}

constexpr int kWords = 100;

/// All of vector.work, from vector.input or to vector.output.
void copy_words(test::UnitPair& pair, bool to_work) {
  const int word = code(ElementType::I32);
  pair.run({Opcode::Map, Unit::Vector,
            Map{.columns = kWords,
                .rows = 1,
                .planes = 1,
                .a_source = code(to_work ? Source::Memory : Source::Work),
                .a_type = word,
                .y_to_work = to_work,
                .y_type = word}});
}

using LaneSettings = std::vector<std::string>;

TEST_CASE("The custom unit's RTL matches its datapath in bytes and cycles") {
  const auto settings = GENERATE(LaneSettings{"custom.lanes=3", "custom.input_memory=7"},
                                 LaneSettings{"data_type=int8", "custom.lanes=5", "bus.bits=32"});
  test::UnitPair pair(load_config("default", settings), Unit::Custom, /*through_yosys=*/true);
  for (int i = 0; i < 2000; ++i) {
    const Instruction instruction = test::random_custom(pair.hardware, pair.random).value();
    INFO(disassemble(instruction));
    fill_with_lane_words(pair, Unit::Custom, Role::Input);
    fill_with_lane_words(pair, Unit::Custom, Role::Weights);
    pair.run(instruction);
    pair.read_output();
  }
}

TEST_CASE("The vector ALU's RTL matches its datapath in bytes and cycles") {
  auto [settings, through_yosys] = GENERATE(table<LaneSettings, bool>(
      {{{"vector.lanes=3", "conv.lrn=true", "fc.softmax=true", "vector.input_memory=100",
         "vector.weight_memory=90", "vector.output_memory=100"},
        false},
       {{"data_type=int8", "vector.lanes=2", "bus.bits=32", "vector.fp32=true", "conv.lrn=true",
         "fc.softmax=true", "vector.input_memory=403", "vector.weight_memory=130",
         "vector.output_memory=400"},
        true}}));
  settings.push_back("vector.work_memory=" + std::to_string(kWords));
  test::UnitPair pair(load_config("default", settings), Unit::Vector, through_yosys);
  for (int i = 0; i < 6000; ++i) {
    if (i % 8 == 0) {
      fill_with_lane_words(pair, Unit::Vector, Role::Input);
      copy_words(pair, true);
      fill_with_lane_words(pair, Unit::Vector, Role::Input);
      fill_with_lane_words(pair, Unit::Vector, Role::Weights);
    }
    const auto gather = i % 8 == 1 ? test::random_gather(pair.hardware, pair.random) : std::nullopt;
    const Instruction instruction =
        gather.value_or(test::random_map(pair.hardware, pair.random).value());
    INFO(disassemble(instruction));
    pair.run(instruction);
    if (std::get<Map>(instruction.operands).y_to_work) copy_words(pair, false);
    pair.read_output();
  }
}

TEST_CASE("ROW's RTL matches its datapath in bytes and cycles") {
  auto [settings, through_yosys] = GENERATE(table<LaneSettings, bool>(
      {{{"vector.lanes=7", "vector.requantisers=5", "vector.alu_lanes=2", "bus.bits=32"}, false},
       {{"vector.lanes=4", "vector.requantisers=2", "wide_memories=true", "bus.bits=128",
         "conv.requantisers=1", "board=zc706"},
        true}}));
  settings.insert(
      settings.begin(),
      {"data_type=int8", "vector.rows=true", "vector.narrow_results=true",
       "vector.input_memory=2100", "vector.weight_memory=130", "vector.output_memory=400",
       "vector.parameter_memory=24", "vector.work_memory=" + std::to_string(kWords)});
  test::UnitPair pair(load_config("default", settings), Unit::Vector, through_yosys);
  bool has_table = false;
  for (int i = 0; i < 2000; ++i) {
    if (i % 16 == 0) {
      fill_with_lane_words(pair, Unit::Vector, Role::Input);
      copy_words(pair, true);
      fill_with_lane_words(pair, Unit::Vector, Role::Weights);
    }
    const auto [pass, records] = test::random_row_case(pair.hardware, has_table, pair.random);
    has_table = has_table || pass.load_table != 0;
    std::ranges::copy(
        records, &pair.scratchpads[memory_of(Unit::Vector, Role::Parameters)][pass.parameters]);
    pair.load(Role::Parameters);
    const Instruction instruction{Opcode::Row, Unit::Vector, pass};
    INFO(disassemble(instruction));
    pair.run(instruction);
    if (folds(pass)) copy_words(pair, false);
    pair.read_output();
  }
}

}  // namespace
}  // namespace takt
