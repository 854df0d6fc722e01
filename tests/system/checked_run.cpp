#include "tests/system/checked_run.h"

#include <algorithm>
#include <catch2/catch.hpp>

#include "isa/checks/race_checker.h"
#include "isa/dram_image.h"
#include "models/simulate.h"

namespace takt::test {

CheckedRun checked_run(const Graph& prepared, const Config& config,
                       const std::vector<Array>& inputs, bool strict) {
  CheckedRun run{compile(prepared, config, {.with_values = true, .strict = strict})};
  REQUIRE_THAT(find_races(run.program), Catch::Equals(std::vector<std::string>{}));
  Bytes dram = make_dram_image(run.program, inputs);
  run.timeline = simulate(run.program, dram);
  run.outputs = read_outputs(run.program, dram);
  const auto timed = simulate(compile(prepared, config)).cycles;
  const bool reads_by_index = std::ranges::any_of(prepared.nodes, [](const Node& node) {
    return std::holds_alternative<op::Take>(node.operation);
  });
  // Which rows of a table are read depends on the data, and so does the time that DRAM takes.
  if (reads_by_index) {
    REQUIRE(timed == simulate(run.program).cycles);
    REQUIRE(timed == Approx(run.timeline.cycles).epsilon(0.02));
  } else {
    REQUIRE(timed == run.timeline.cycles);
  }
  return run;
}

Graph seeded(const Graph& graph, const Config& config, std::uint64_t seed) {
  PrepareOptions options = prepare_options_for(config);
  options.with_values = true;
  options.seed = seed;
  return prepare(graph, options);
}

void require_close(const std::vector<Array>& got, const std::vector<Array>& expected,
                   double integer_slack) {
  REQUIRE(got.size() == expected.size());
  for (std::size_t t = 0; t < got.size(); ++t) {
    REQUIRE(got[t].shape == expected[t].shape);
    REQUIRE(got[t].type == expected[t].type);
    double largest = 0;
    for (std::int64_t i = 0; i < got[t].size(); ++i)
      largest = std::max(largest, std::abs(expected[t].get(i)));
    const double allowed = is_float(got[t].type) ? 1e-5 * largest : integer_slack;
    for (std::int64_t i = 0; i < got[t].size(); ++i) {
      if (std::abs(got[t].get(i) - expected[t].get(i)) <= allowed) continue;
      FAIL("output " << t << ", element " << i << " is " << got[t].get(i) << ", not "
                     << expected[t].get(i));
    }
  }
}

}  // namespace takt::test
