#include "isa/fingerprint.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>

#include "isa/config/config_keys.h"
#include "isa/instructions/instruction.h"
#include "isa/instructions/map_operation.h"

namespace takt {
namespace {

/// Any other key counts as hardware, so that a new one errs on the safe side.
constexpr std::array kKeysOutsideTheChip{"board", "frequency_mhz", "dram.", "energy_table"};
constexpr std::array kKeysOfTheCompiler{"data_type", "rounding", "conv.feature_size_limit",
                                        "conv.fully_connected", "mma.use"};
/// These count through what Hardware makes of them, since different values can build the same.
constexpr std::array kResolvedKeys{"conv.lrn",        "conv.segmentation",   "fc.softmax",
                                   "fc.sigmoid",      "vector.fp32",         "conv.requantisers",
                                   "fc.requantisers", "mma.requantisers",    "custom.lanes",
                                   "custom.layers",   "vector.requantisers", "vector.alu_lanes",
                                   "vector.rows",     "conv.int4_weights",   "mma.int4_weights"};

bool shapes_hardware(const ConfigKey& key, const Config& config) {
  const auto among = [&](const auto& names) {
    return std::ranges::any_of(names, [&](std::string_view name) {
      return name.ends_with('.') ? key.name.starts_with(name) : key.name == name;
    });
  };
  const ConfigKey* enabled = find_config_key(key.name.substr(0, key.name.find('.')) + ".enabled");
  return !among(kKeysOutsideTheChip) && !among(kKeysOfTheCompiler) && !among(kResolvedKeys) &&
         (enabled == nullptr || enabled->json(config) == "true");
}

}  // namespace

std::uint32_t hardware_fingerprint(const Hardware& hardware) {
  const Config& config = hardware.config;
  std::string text = fmt::format("revision {}\n", kIsaRevision);
  for (const ConfigKey& key : config_keys()) {
    if (shapes_hardware(key, config)) text += fmt::format("{} {}\n", key.name, key.json(config));
  }
  for (int u = 0; u < kUnitCount; ++u) {
    const Engine& engine = hardware.engine(Unit(u));
    text +=
        fmt::format("requantisers {}\npacked rows {}\n", engine.requantisers, engine.packed_rows);
  }
  for (const MapOperationInfo& operation : kMapOperations) {
    if (missing_key(hardware, operation.block).empty()) text += fmt::format("{}\n", operation.name);
  }
  text +=
      fmt::format("tables {}\nalu lanes {}\nrow lanes {}\ncustom lanes {}\n", has_tables(hardware),
                  hardware.alu_lanes, hardware.row_lanes, hardware.custom_lanes);
  if (config.custom.enabled) {
    for (const CustomLayer& layer : config.custom.layers) {
      text += fmt::format("{} {} {} {}", layer.name, layer.inputs, layer.function, layer.latency);
      for (const LayerProperty& property : layer.properties) text += " " + property.name;
      text += "\n";
    }
  }
  return XXH32(text.data(), text.size(), 0);
}

}  // namespace takt
