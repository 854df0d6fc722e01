// More memory or bandwidth must not be slower. benchmarks/doublings.py finds such cases at random.
#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "compiler/compile.h"
#include "compiler/import/import.h"
#include "isa/config/config_file.h"
#include "models/simulate.h"
#include "support/text.h"

namespace takt::test {
namespace {

struct DoublingCase {
  const char *network, *preset, *key;
  double value;
  const char* other_settings;
};

constexpr DoublingCase kDoublingCases[] = {
    // A band is worth no more than the neighbour that it lets overlap.
    {"mobilenet_v1", "pynq_z2", "conv.accumulators", 32,
     "buffer_memory=32768 conv.input_memory=8192 conv.residual_memory=2048 vector.lanes=8 "
     "vector.input_memory=4096 vector.parameter_memory=1024 vector.accumulators=32 "
     "fetch.queue_depth=4 fetch.blocks=2 fetch.loop_memory=32768 dram.bandwidth_gbps=0.525"},
    // Weights are fetched in the time before a LOAD that is itself ahead of its turn.
    {"mobilenet_v2", "zcu102_mma", "mma.parameter_memory", 1024,
     "mma.input_memory=65536 mma.output_memory=32768 mma.weight_memory=3145728 mma.accumulators=64 "
     "mma.residual_memory=524288 vector.input_memory=16384 vector.output_memory=16384 "
     "vector.weight_memory=32768 vector.accumulators=64 bus.outstanding=2 fetch.blocks=1 "
     "dram.bandwidth_gbps=4.275"},
    // A crowded link takes linked tiles, although the buffer could hold the map.
    {"mobilenet_v1", "zcu102_mma", "buffer_memory", 1048576,
     "mma.input_memory=65536 mma.parameter_memory=2048 mma.accumulators=512 "
     "vector.input_memory=16384 vector.weight_memory=8192 vector.parameter_memory=1024 "
     "vector.accumulators=2 bus.ports=2 fetch.queue_depth=8 fetch.blocks=8 fetch.loop_memory=8192 "
     "dram.bandwidth_gbps=34.2"},
    // An engine that runs ahead does not starve the busier one.
    {"mobilenet_v2", "zcu102_int8", "dram.bandwidth_gbps", 4.8,
     "conv.threads=32 conv.input_memory=309174 conv.weight_memory=81920 conv.parameter_memory=4096 "
     "vector.lanes=16 vector.input_memory=131072 vector.output_memory=16384 "
     "vector.weight_memory=4096 vector.parameter_memory=1024 vector.accumulators=32 "
     "fetch.blocks=1"},
    // A narrower tile lets the input memory hold two.
    {"mobilenet_v1", "mma64", "vector.output_memory", 32768,
     "mma.input_memory=32768 mma.weight_memory=32768 mma.parameter_memory=256 "
     "vector.input_memory=32768 vector.weight_memory=2048 vector.parameter_memory=64 "
     "fetch.queue_depth=4 fetch.blocks=1 dram.bandwidth_gbps=19.2"},
    // Nothing hides the products of the fc module's last tile.
    {"lenet", "zcu102_int8", "fc.weight_memory", 65536,
     "conv.taps=4 fc.threads=8 fc.parameter_memory=256 vector.lanes=16 bus.outstanding=2"},
};

TEST_CASE("doubling a memory or the bandwidth costs at most 3%") {
  for (const DoublingCase& doubling : kDoublingCases) {
    CAPTURE(doubling.network, doubling.preset, doubling.key);
    const auto cycles_with = [&](double value) {
      std::vector<std::string> settings = split(doubling.other_settings, ' ');
      settings.push_back(fmt::format("{}={}", doubling.key, value));
      const Config config = load_config(doubling.preset, settings);
      const Graph graph = prepare(import_network(doubling.network), prepare_options_for(config));
      return simulate(compile(graph, config)).cycles;
    };
    CHECK(100 * cycles_with(2 * doubling.value) <= 103 * cycles_with(doubling.value));
  }
}

}  // namespace
}  // namespace takt::test
