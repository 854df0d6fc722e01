#include <filesystem>
#include <set>

#include "tests/cli/takt_process.h"

namespace takt::test {
namespace {

/// It outlives the tests, so that a rerun synthesises only the modules that have changed.
std::string kept_runs() { return takt_program().parent_path() / "synthesis"; }

/// LUTs and flip-flops within `share` or `cells` of Yosys's, and all else exact.
void check_estimate(const Json& counts, double share, double cells) {
  const Json &estimated = counts.at("estimated"), &synthesised = counts.at("synthesised");
  CAPTURE(estimated.dump(), synthesised.dump());
  for (const char* kind : {"dsp", "bram", "uram"})
    CHECK(estimated.at(kind) == synthesised.at(kind));
  for (const char* kind : {"lut", "ff"}) {
    CHECK(estimated.at(kind).get<double>() ==
          Approx(synthesised.at(kind).get<double>()).epsilon(share).margin(cells));
  }
}

TEST_CASE_METHOD(Workspace, "each module of each kind of unit has the area that is estimated") {
  const std::string plan = source_dir() / "configs/resources/plans/every_unit.yaml";
  const Json result =
      takt({"resources", "fit", plan, "--work", kept_runs(), "--check", "--json"}).json();
  const Json& config = result.at("configs").at(0);
  check_estimate(config, 0.05, 0);
  std::set<std::string> modules;
  for (const Json& part : config.at("parts")) {
    INFO(part.at("part") << " in " << part.at("module") << " has drifted; see docs/resources.md");
    check_estimate(part, 0.2, 150);
    modules.insert(part.at("module").get<std::string>());
  }
  CHECK(modules == std::set<std::string>{"control", "conv", "custom", "fc", "mma", "vector"});
}

TEST_CASE_METHOD(Workspace, "a Lattice project is estimated with its board, and a fit meets it") {
  write("plan.yaml", "board: ice40-up5k\nscale: ultrascale+\nfit: [tiny]\ncheck: [tiny]\n");
  const auto fit = [&](std::vector<std::string> options) {
    options.insert(options.begin(), {"resources", "fit", "plan.yaml", "--work", kept_runs()});
    return takt(options);
  };
  check_estimate(fit({"--check", "--json"}).json().at("configs").at(0), 0.03, 0);
  CHECK_THAT(fit({"-o", "weights.yaml"}).out,
             Catch::Matches(R"([^]*\nfit 1( +[\d,]+ +0){5}\n[^]*)"));
  CHECK_THAT(read("weights.yaml"), Catch::Contains("\nother: {lut: "));
}

TEST_CASE_METHOD(Workspace, "a bad plan is refused before anything is synthesised") {
  const auto [configs, message] = GENERATE(table<std::string, std::string>({
      {"[]", "list at least one config"},
      {"[tiny, tiny board=ulx3s]", "its board is of the family ecp5"},
      {"[tiny, tiny bus.ports=2]", "this board's memory has one port"},
  }));
  write("plan.yaml", "board: ice40-up5k\ncheck: " + configs + "\n");
  check_refused("resources fit plan.yaml --work runs --check", message);
  CHECK(!std::filesystem::exists(path() / "runs"));
}

}  // namespace
}  // namespace takt::test
