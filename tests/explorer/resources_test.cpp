#include "explorer/resources/fit.h"

#include <catch2/catch.hpp>

#include "explorer/resources/weights.h"
#include "isa/config/board.h"
#include "isa/config/config_file.h"
#include "lanes/verification/lane_cost.h"
#include "support/shipped_files.h"
#include "support/text.h"

namespace takt::test {
namespace {

Resources resources_of(const std::string& preset, const std::vector<std::string>& settings = {}) {
  const Config config = load_config(preset, settings);
  return fit_on_board(Hardware(config), load_board(config.board)).resources;
}

TEST_CASE("the shipped designs stay within MathWorks' DSPs and block RAMs") {
  CHECK(resources_of("zcu102_single").dsp <= 377);
  CHECK(resources_of("zcu102_single").bram <= 508);
  CHECK(resources_of("zcu102_int8").dsp <= 768);
  CHECK(resources_of("zcu102_int8").bram <= 386);
}

TEST_CASE("DSPs and block RAMs are those that Yosys 0.23 counts") {
  const auto [settings, dsp, bram] = GENERATE(table<std::string, int, int>({
      {"board=ice40-up5k", 6, 21},
      {"conv.threads=2 conv.taps=2 conv.weight_memory=2000 bus.bits=16", 8, 27},
      {"board=ulx3s conv.threads=4 conv.taps=3 conv.weight_memory=4096 bus.bits=32", 16, 132},
      {"board=zc706 conv.threads=4 conv.taps=3 conv.weight_memory=4096 bus.bits=32 "
       "bus.address_bits=32",
       16, 3},
      {"board=arria10-soc conv.threads=4 conv.taps=3 conv.weight_memory=4096 bus.bits=32 "
       "bus.address_bits=32",
       10, 16},
  }));
  CAPTURE(settings);
  const Resources estimate = resources_of("tiny", split(settings, ' '));
  CHECK(estimate.dsp == dsp);
  CHECK(estimate.bram == bram);
}

TEST_CASE("the presets that were made for a board fit it") {
  const Config config = load_config(GENERATE("tiny", "kv260", "zcu102_mma", "pynq_z2"), {});
  CAPTURE(config.board);
  CHECK(fit_on_board(Hardware(config), load_board(config.board)).exceeds.empty());
}

TEST_CASE("every term of the presets has a fitted weight") {
  const LogicWeights weights = read_weights(reference_weights_file());
  for (const std::string& preset : shipped_names("configs/processors")) {
    const Config config = load_config(preset, {});
    for (const auto& [module, structure] :
         module_structures(Hardware(config), load_board(config.board))) {
      for (const LogicTerm& term : structure.terms) {
        CAPTURE(preset, term.name);
        CHECK(weights.contains(term.name));
      }
    }
  }
}

TEST_CASE("a family's file scales the terms that it lacks, as one of release 0.1 lacks all") {
  const LogicWeights reference = read_weights(reference_weights_file());
  const LogicWeights weights = completed_weights(
      {{"other", {2, 3}}, {"scratchpad.rotators", {9, 9}}, {"takt_fp32_add.lanes", {5, 7}}});
  const Logic& multiplier = reference.at("takt_fp32_multiply.lanes");
  CHECK(weights.at("takt_fp32_multiply.lanes") == Logic{2 * multiplier[0], 3 * multiplier[1]});
  CHECK(weights.at("takt_fp32_add.lanes") == Logic{5, 7});
}

TEST_CASE("every switch removes hardware") {
  const std::string key = GENERATE("conv.lrn", "conv.segmentation", "fc.softmax", "custom.addition",
                                   "custom.multiplication", "conv.enabled", "fc.enabled",
                                   "custom.enabled", "vector.enabled");
  CAPTURE(key);
  CHECK(resources_of("full_fp32", {key + "=false"}).lut < resources_of("full_fp32").lut);
  CHECK(resources_of("default", {"fc.sigmoid=true"}).lut > resources_of("default").lut);
}

TEST_CASE("a custom layer adds its synthesised cost for each lane") {
  const std::vector<std::string> settings{"custom.lanes=3", "custom.layers=[exp]"};
  const Resources lane = lane_cost(load_config("default", settings).custom.layers.at(0)).value();
  REQUIRE(lane.lut > 0);
  CHECK(resources_of("default", settings).lut ==
        resources_of("default", {settings[0]}).lut + 3 * lane.lut);
}

}  // namespace
}  // namespace takt::test
