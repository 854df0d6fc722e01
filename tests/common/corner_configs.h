#pragma once

#include <random>
#include <string>
#include <vector>

#include <algorithm>
#include "isa/config/config_file.h"

namespace takt::test {

/// An int8 processor with small memories and no compute unit, changed by `settings`.
inline Config small_processor(const std::vector<std::string>& settings) {
  std::vector<std::string> all{"data_type=int8", "custom.enabled=false", "custom.input_memory=24",
                               "custom.output_memory=20"};
  for (const std::string module : {"conv", "fc", "mma", "vector"}) {
    for (const char* key : {".enabled=false", ".input_memory=700", ".output_memory=300",
                            ".weight_memory=900", ".parameter_memory=20", ".accumulators=6"}) {
      all.push_back(module + key);
    }
  }
  all.push_back("vector.work_memory=100");
  all.insert(all.end(), settings.begin(), settings.end());
  return load_config("default", all);
}

/// How many seeds of `random_settings` the benchmark takes.
inline constexpr unsigned kRandomProcessors = 20;

/// Settings for `small_processor`. Each module is on in about half of them.
inline std::vector<std::string> random_settings(unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::string> settings;
  const auto pick = [&](const std::string& key, const std::vector<int>& values) {
    const int value = values[random() % values.size()];
    settings.push_back(key + "=" + std::to_string(value));
    return value;
  };
  const int bus_bits = pick("bus.bits", {8, 16, 32, 64, 128, 128, 256, 512});
  const int burst = pick("bus.burst_beats", {1, 2, 8, 16, 64});
  pick("bus.outstanding", {1, 2, 3, 8, 16});
  pick("bus.address_bits", {20, 32, 40});
  pick("fetch.block_beats", {1, std::min(burst, 4), burst});
  pick("fetch.blocks", {1, 2, 3});
  pick("fetch.queue_depth", {1, 2, 3, 16});
  pick("conv.threads", {1, 4, 9, 16, 25});
  pick("conv.taps", {1, 2, 3, 9});
  pick("conv.requantisers", {0, 1, 2});
  pick("fc.threads", {1, 4, 9});
  pick("mma.size", {8, 10});
  pick("vector.lanes", {1, 4, 8});
  const bool is_float = bus_bits >= 32 && random() % 3 == 0;
  if (is_float) settings.emplace_back("data_type=fp32");
  const bool has_mma = !is_float && random() % 4 == 0;
  if (has_mma) settings.emplace_back("mma.enabled=true");
  settings.emplace_back(seed % 2 == 0 ? "conv.enabled=true" : "vector.enabled=true");
  for (const std::string module : {"conv", "fc", "vector", "custom"}) {
    if (random() % 5 < 2) settings.push_back(module + ".enabled=true");
  }
  const int ports = std::min({1 << random() % 4, burst, 512 / bus_bits});
  settings.push_back("bus.ports=" + std::to_string(ports));
  pick("fetch.loop_memory", {0, 1000, 4096});
  settings.emplace_back(random() % 2 == 0 ? "bus.indexed=true" : "bus.indexed=false");
  if (bus_bits >= 128 && random() % 2 == 0)
    settings.insert(settings.end(), {"wide_memories=true", "conv.requantisers=0"});
  pick("buffer_memory", {0, 3000});
  pick("vector.alu_lanes", {0, 1, 3});
  if (is_float) return settings;
  for (const std::string module : {"conv", "fc", "mma", "vector"}) {
    if (random() % 2 == 0) settings.push_back(module + ".narrow_results=true");
    if (random() % 2 == 0 && (module == "conv" || module == "mma"))
      settings.insert(settings.end(), {module + ".cascade=true", module + ".int4_weights=true"});
    if (random() % 2 == 0) continue;
    settings.insert(settings.end(), {module + ".table=true", module + ".parameter_memory=512"});
    if (module != "vector") pick(module + ".residual_memory", {0, 280});
  }
  if (seed % 4 == 1) {
    settings.insert(settings.end(),
                    {"vector.rows=true", "vector.narrow_results=true", "vector.input_memory=4100"});
  }
  return settings;
}

}  // namespace takt::test
