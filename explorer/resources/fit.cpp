#include "explorer/resources/fit.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include <bit>
#include "explorer/resources/weights.h"
#include "lanes/verification/lane_cost.h"
#include "support/text.h"

namespace takt {
namespace {

const LogicWeights& shipped_weights(const Family& family) {
  static std::mutex mutex;
  static std::map<std::string_view, LogicWeights> weights;
  const std::lock_guard lock(mutex);
  if (!weights.contains(family.name))
    weights[family.name] = completed_weights(installed_weights(family));
  return weights[family.name];
}

/// Each module gets what it adds to the rounded sum, so that the modules add up to the whole.
void count_modules(const Hardware& hardware, const Board& board, BoardFit& fit) {
  const LogicWeights& weights = shipped_weights(family_named(board.family));
  Area so_far;
  for (const auto& [name, structure] : module_structures(hardware, board)) {
    so_far.add(weigh(structure, weights));
    Resources own = so_far.rounded();
    add_resources(own, fit.resources, -1);
    add_resources(fit.resources, own);
    fit.resources_by_module.emplace_back(name, own);
  }
}

void check_custom_lanes(const Hardware& hardware, BoardFit& fit) {
  if (!hardware.has(Unit::Custom)) return;
  std::vector<std::string> unknown;
  for (const CustomLayer& layer : hardware.config.custom.layers) {
    if (!lane_cost(layer)) unknown.push_back(layer.name);
  }
  if (unknown.empty()) return;
  fit.exceeds.push_back({"unsynthesisable_layers", static_cast<double>(unknown.size()), 0,
                         fmt::format("lanes that Yosys could not count ({})", join(unknown, ", ")),
                         "verify those layers, to see why"});
}

void require_room(BoardFit& fit, std::string_view resource, auto needs, auto has, std::string what,
                  std::string remedy) {
  if (needs <= has) return;
  fit.exceeds.push_back({std::string(resource), static_cast<double>(needs),
                         static_cast<double>(has), std::move(what), std::move(remedy)});
}

void check_chip(const Board& board, BoardFit& fit) {
  Resources needs = fit.resources;
  add_resources(needs, fit.allowance);
  const double lone = family_named(board.family).lone_flip_flops;
  needs.lut += std::llround(lone * static_cast<double>(needs.ff));
  for (const ResourceKind& kind : kResourceKinds) {
    const double share = kind.is_logic ? board.logic_share : 1;
    fit.capacity.*kind.count =
        static_cast<std::int64_t>(share * static_cast<double>(board.resources.*kind.count));
    std::string what(kind.count == &Resources::lut && lone > 0 ? "logic cells" : kind.title);
    if (share < 1) what += fmt::format(" ({:.0f}% of the chip's may be used)", 100 * share);
    const bool is_memory = kind.count == &Resources::bram || kind.count == &Resources::uram;
    require_room(fit, kind.name, needs.*kind.count, fit.capacity.*kind.count, what,
                 is_memory ? "shrink the memories" : "use fewer threads, lanes or modules");
  }
}

void check_surroundings(const Config& config, const Board& board, std::int64_t program_bytes,
                        BoardFit& fit) {
  require_room(fit, "bus", config.bus.ports, board.ports, "memory ports",
               fmt::format("set bus.ports to {}", std::bit_floor<std::uint64_t>(board.ports)));
  require_room(fit, "bus", config.bus.bits, board.port_bits, "bits on a memory port",
               fmt::format("set bus.bits to {}", board.port_bits));
  require_room(fit, "frequency_mhz", config.frequency_mhz, board.top_frequency_mhz, "MHz",
               fmt::format("set frequency_mhz to {}", board.top_frequency_mhz));
  const std::int64_t reached = std::max<std::int64_t>(
      (std::int64_t{1} << std::min<std::int64_t>(config.bus.address_bits, 62)) - board.base_address,
      0);
  fit.program_room = std::min(reached, board.program_bytes);
  if (reached < board.program_bytes) {
    require_room(fit, "dram_bytes", std::max<std::int64_t>(program_bytes, 1), reached,
                 "bytes of memory within bus.address_bits", "raise bus.address_bits");
  } else {
    require_room(fit, "dram_bytes", program_bytes, board.program_bytes, "bytes of memory",
                 "use a smaller network");
  }
}

}  // namespace

BoardFit fit_on_board(const Hardware& hardware, const Board& board, std::int64_t program_bytes) {
  BoardFit fit{.board = board.title, .allowance = board.allowance};
  count_modules(hardware, board, fit);
  check_custom_lanes(hardware, fit);
  check_chip(board, fit);
  check_surroundings(hardware.config, board, program_bytes, fit);
  return fit;
}

}  // namespace takt
