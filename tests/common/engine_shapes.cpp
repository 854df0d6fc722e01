#include "tests/common/engine_shapes.h"

#include <algorithm>

namespace takt::test {

void add_engine(Config& config, const EngineShape& shape) {
  const EngineConfig module{.enabled = true,
                            .data_type = shape.type,
                            .input_memory = 1500,
                            .output_memory = 1300,
                            .weight_memory = 2000,
                            .parameter_memory = shape.table ? 520 : 70,
                            .accumulators = shape.accumulators,
                            .requantisers = shape.requantisers,
                            .cascade = shape.cascade,
                            .narrow_results = shape.narrow,
                            .table = shape.table,
                            .residual_memory = shape.table && shape.unit != Unit::Vector ? 1100 : 0,
                            .int4_weights = shape.int4_weights};
  switch (shape.unit) {
    case Unit::Conv: config.conv = {module, shape.threads, shape.taps, 2048}; break;
    case Unit::Fc: config.fc = {module, shape.threads}; break;
    case Unit::Mma: config.mma = {module, shape.threads, "auto"}; break;
    default: config.vector = {module, shape.threads, shape.sums}; break;
  }
  config.bus = {.ports = 1, .bits = 64, .address_bits = 32, .burst_beats = 16, .outstanding = 4};
  config.wide_memories = shape.wide_memories;
  if (shape.wide_memories) config.bus.bits = 256;
  config.fetch = {4, 16, 2, 16};
}

void fill_scratchpads(const DotCase& dot_case, Scratchpads& scratchpads, std::mt19937& random) {
  for (const Role role : {Role::Input, Role::Weights, Role::Parameters, Role::Residual}) {
    for (std::uint8_t& byte : scratchpads[memory_of(dot_case.instructions[0].unit, role)]) {
      byte = static_cast<std::uint8_t>(random());
    }
  }
  for (const DotCase::Fill& fill : dot_case.fills) {
    std::ranges::copy(fill.content, scratchpads[fill.memory].begin() + fill.address);
  }
}

}  // namespace takt::test
