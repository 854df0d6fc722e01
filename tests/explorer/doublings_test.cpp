// A larger memory, queue or bandwidth should not make a network slower. benchmarks/doublings.py
// tries many more.
#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <random>
#include <utility>

#include "explorer/advice/doublings.h"
#include "explorer/workers/evaluator.h"
#include "isa/config/config_file.h"
#include "models/simulate.h"

namespace takt {
namespace {

constexpr double kAllowedLoss = 0.03;

double cycles_on(Evaluator& network, const Config& config) {
  return static_cast<double>(simulate(network.compile_for(config)).cycles);
}

bool is_capacity(const Doubling& doubling) {
  const auto endings = {"_memory",      ".accumulators", ".outstanding",
                        ".queue_depth", ".blocks",       ".bandwidth_gbps"};
  return std::ranges::any_of(endings, [&](const char* end) { return doubling.key.ends_with(end); });
}

TEST_CASE("More hardware is no slower where it once was") {
  struct Case {
    std::string network, preset;
    std::vector<std::string> settings;
    std::string larger;
  };
  const std::vector<Case> cases{
      {"lenet",
       "zcu102_single",
       {"fc.output_memory=512", "fc.weight_memory=4096", "fc.parameter_memory=2048",
        "fc.accumulators=4"},
       "fc.output_memory=1024"},
      {"lenet",
       "zcu102_single",
       {"fc.weight_memory=16384", "fc.parameter_memory=256", "fc.accumulators=2",
        "bus.outstanding=1", "fetch.blocks=1", "dram.bandwidth_gbps=1.2"},
       "fc.parameter_memory=512"},
      {"mobilenet_v1", "zcu102_int8", {}, "bus.outstanding=32"},
      {"mobilenet_v1", "zcu102_int8", {"bus.ports=4", "bus.outstanding=2"}, "bus.outstanding=4"}};
  for (Case one : cases) {
    CAPTURE(one.network, one.larger);
    Evaluator network({.network = one.network});
    const double before = cycles_on(network, load_config(one.preset, one.settings));
    one.settings.push_back(one.larger);
    CHECK(cycles_on(network, load_config(one.preset, one.settings)) <= (1 + kAllowedLoss) * before);
  }
}

TEST_CASE("Random doublings of a small processor's memories, queues and bandwidth cost little") {
  constexpr int kChainLength = 30;
  Evaluator network({.network = "lenet"});
  std::mt19937 random(1);
  for (const char* preset : {"zcu102_int8", "zcu102_single", "mma64"}) {
    ConfigDraft draft(preset);
    for (const Doubling& doubling : possible_doublings(draft)) {
      const double less = std::max(1.0, doubling.from / (1 << random() % 4));
      if (is_capacity(doubling))
        draft.apply(parse_settings(fmt::format("{}={:.0f}", doubling.key, less)));
    }
    const double first = cycles_on(network, draft.resolve());
    double cycles = first;
    for (int step = 0; step < kChainLength; ++step) {
      std::vector<Doubling> doublings = possible_doublings(draft);
      std::erase_if(doublings, std::not_fn(is_capacity));
      const Doubling& chosen = doublings[random() % doublings.size()];
      CAPTURE(preset, step, chosen.key, chosen.from);
      draft = chosen.draft;
      const double before = std::exchange(cycles, cycles_on(network, draft.resolve()));
      CHECK(cycles <= (1 + kAllowedLoss) * before);
    }
    CHECK(cycles < first);
  }
}

}  // namespace
}  // namespace takt
