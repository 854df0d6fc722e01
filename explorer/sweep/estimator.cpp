#include "explorer/sweep/estimator.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "explorer/energy/estimate.h"
#include "explorer/resources/fit.h"

namespace takt {
namespace {

double least_cycles(const Graph& graph, const Hardware& hardware) {
  std::int64_t macs = 0, weight_bytes = 0, multipliers = hardware.alu_lanes;
  std::set<TensorId> weights;
  for (const Node& node : graph.nodes) {
    const std::int64_t count = mac_count(graph, node);
    macs += count;
    if (count > 0 && node.inputs.size() > 1 && graph[node.inputs[1]].constant)
      weights.insert(node.inputs[1]);
  }
  for (const TensorId id : weights) {
    weight_bytes += packed_bytes(graph[id].type, element_count(graph[id].shape));
  }
  for (int unit = 0; unit < kUnitCount; ++unit) {
    multipliers += hardware.peak_macs_per_cycle(static_cast<Unit>(unit));
  }
  const Config& config = hardware.config;
  const double bytes_a_cycle =
      std::min(bus_gbps(config), config.dram.bandwidth_gbps) * 1000 / config.frequency_mhz;
  return std::max(
      {1.0, static_cast<double>(weight_bytes) / bytes_a_cycle,
       static_cast<double>(macs) / static_cast<double>(std::max<std::int64_t>(multipliers, 1))});
}

}  // namespace

double bus_gbps(const Config& config) {
  return static_cast<double>(config.bus.bits * config.bus.ports) / 8 * config.frequency_mhz / 1000;
}

Estimator::Estimator(const Workload& workload) : workload_(workload) {
  for (const NetworkEntry& network : workload.networks) evaluators_.emplace_back(network.request);
}

Design Estimator::optimistic(const ConfigDraft& draft) {
  NetworkMix mix{.shared = workload_.shared,
                 .frames_per_second_asked = workload_.frames_per_second};
  try {
    const Hardware hardware(draft.resolve());
    Figures figures = measure_figures({draft.board(), fit_on_board(hardware, draft.board())});
    for (const Metric& metric : all_metrics()) {
      if (metric.source == MeasuredOf::Run)
        figures.at(metric) = metric.wanted == Wanted::More ? INFINITY : 0;
    }
    for (std::size_t i = 0; i < evaluators_.size(); ++i) {
      const Graph& graph = evaluators_[i].graph_for(hardware.config);
      const double cycles = least_cycles(graph, hardware);
      const double milliseconds = milliseconds_of(cycles, hardware.config.frequency_mhz);
      figures.at(metric_named("cycles")) = cycles;
      figures.at(metric_named("milliseconds")) = milliseconds;
      figures.at(metric_named("frames_per_second")) =
          1000 * static_cast<double>(graph.usage.frames) / milliseconds;
      mix.networks.push_back(
          {figures, workload_.networks[i].weight, workload_.networks[i].runs_per_frame});
    }
  } catch (const InputError&) {
    return {.status = RunStatus::Infeasible};
  }
  return {.figures = figures_over_networks(mix), .is_bound = true};
}

}  // namespace takt
