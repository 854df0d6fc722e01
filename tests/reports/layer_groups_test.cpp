#include "reports/layer_groups.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "reports/bound.h"
#include "support/text.h"

namespace takt {
namespace {

using Names = std::vector<std::string>;

/// Each layer takes ten cycles of the conv unit.
Profile profile_of(const Names& names, const Names& kinds = {"Convolution"}) {
  Profile profile{.frequency_mhz = 100, .cycles = 10 * std::ssize(names)};
  for (const std::string& name : names) {
    LayerProfile layer{{name, kinds[profile.layers.size() % kinds.size()], "conv"}};
    layer.instructions = 1;
    layer.cycles = layer.critical.running[index(Unit::Conv)] = 10;
    profile.layers.push_back(layer);
  }
  return profile;
}

Names names_of(const std::vector<LayerGroup>& groups) {
  Names names;
  for (const LayerGroup& group : groups) names.push_back(group.name);
  return names;
}

TEST_CASE("a stretch is bound by what fills two thirds of it") {
  CriticalCycles critical;
  CHECK(BoundShares(critical).bound() == "hidden");
  critical.running[index(Unit::Store)] = 40;
  critical.running[index(Unit::Vector)] = 35;
  critical.running[index(Unit::Load)] = 25;
  CHECK(BoundShares(critical).bound() == "dependency");
  critical.running[index(Unit::Load)] = 30;
  CHECK(BoundShares(critical).bound() == "DRAM");
  critical.moving = 40;
  CHECK(BoundShares(critical).dram == 30);
  CHECK(BoundShares(critical).bound() == "dependency");
  critical.moving = critical.running[index(Unit::Store)] = 200;
  CHECK(BoundShares(critical).bound() == "link");
}

TEST_CASE("kinds are summed, the longest first") {
  Profile profile = profile_of({"a", "b", "c", "d"}, {"Pool", "Add", "Add", "Reshape"});
  profile.layers[3].instructions = 0;
  const auto kinds = groups_by_kind(profile);
  REQUIRE(names_of(kinds) == Names{"Add", "Pool"});
  CHECK(kinds[0].cycles == 20);
  CHECK(kinds[0].layers == std::vector<std::size_t>{1, 2});
}

TEST_CASE("blocks follow the names that exporters write") {
  const auto blocks = [](const Names& names) {
    return names_of(groups_by_block(profile_of(names)));
  };
  CHECK(blocks({"/m/embed/Add", "/m/embed/Mul", "/m/layer.0/q/MatMul", "/m/layer.0/Add_1",
                "/m/layer.1/q/MatMul", "/m/layer.1/Add_1"}) ==
        Names{"/m/embed", "/m/layer.0", "/m/layer.1"});
  CHECK(blocks({"res2a.conv1", "res2a.conv2", "res2b.conv1", "res2b.conv2"}) ==
        Names{"res2a", "res2b"});
  CHECK(blocks({"net50/stage1/a;net50/x", "net50/stage1/b", "net50/stage2/a", "net50/stage2/b"}) ==
        Names{"net50/stage1", "net50/stage2"});
  CHECK(blocks({"conv1", "conv2", "conv3"}).empty());
}

TEST_CASE("where names say nothing, blocks are the kinds that repeat") {
  Names names;
  for (int i = 0; i < 13; ++i) names.push_back(fmt::format("n{}", i));
  Profile profile = profile_of(names, {"Add", "Mean", "MatMul", "Softmax"});
  profile.layers[0].kind = "Convolution";
  CHECK(names_of(groups_by_block(profile)) == Names{"n0", "n1 to n4", "n5 to n8", "n9 to n12"});
}

TEST_CASE("long names leave a profile's figures on the screen, and stay distinct") {
  const std::string scope = "/self_attention/" + std::string(60, 'x') + "/\u00e9/MatMul";
  Profile profile = profile_of({"/layer.0" + scope, "/layer.1" + scope});
  profile.layers[0].fused = {scope, scope};
  const std::string text = profile_text(profile);
  CHECK_THAT(text, Catch::Contains("\n/layer.0..") && Catch::Contains("\n/layer.1.."));
  for (const std::string& line : split(text, '\n')) CHECK(line.size() <= 120);
}

}  // namespace
}  // namespace takt
