#include "api/explain.h"

#include <cmath>

#include "api/common/resolve.h"
#include "api/explore/stored.h"
#include "api/explore/workloads.h"
#include "api/run.h"
#include "explorer/advice/doublings.h"
#include "explorer/workload/rows_alone.h"
#include "support/call.h"

namespace takt {
namespace {

std::vector<DoublingGain> gains_of_doubling(const Workload& workload, const ConfigDraft& base,
                                            const Figures& before, int workers) {
  std::vector<Doubling> doublings = possible_doublings(base);
  Study study(workload, base);
  study.points = std::ssize(doublings);
  Database scratch("", Database::Open::Write);
  Runner runner(std::move(study), scratch, workers);
  simulate_doublings(doublings, runner);
  if (runner.tally().failed > 0)
    warn("{} runs failed, and their doublings are left out", runner.tally().failed);
  std::vector<DoublingGain> gains;
  for (const Doubling& doubling : doublings) {
    const Figures& after = doubling.design.figures;
    DoublingGain gain{doubling.key,
                      doubling.from,
                      doubling.to,
                      std::llround(after["cycles"]),
                      before["cycles"] / after["cycles"] - 1,
                      {},
                      doubling.design.fits()};
    for (const ResourceKind& kind : kResourceKinds)
      gain.more.*kind.count = std::llround(after[kind.name] - before[kind.name]);
    gains.push_back(gain);
  }
  return gains;
}

}  // namespace

ExplainResult explain(const ExplainRequest& request, const Observer& observer) {
  const Call call(observer);
  const int workers = workers_of(request.jobs);
  const Workload workload = workload_of(request.workload, request.model);
  const ProcessorOptions processor = processor_for(workload, request.processor);
  const ConfigDraft base = draft_of(processor, "default");
  ExplainResult result;
  NetworkMix mix{.shared = workload.shared, .frames_per_second_asked = workload.frames_per_second};
  for (const NetworkEntry& network : workload.networks) {
    RunResult ran =
        run({.processor = processor, .rows_alone = is_topology(network.request)}, network.request);
    mix.networks.push_back({measure_figures({base.board(), ran.fit, &ran.program, &ran.timeline,
                                             &ran.profile, &ran.energy}),
                            network.weight, network.runs_per_frame});
    result.networks.push_back(
        {network.name, mix.networks.back().runs(), std::move(ran.profile), ran.cycles_alone});
  }
  const Figures whole = figures_over_networks(mix);
  if (!request.workload.empty()) result.frame = frame_figures(whole, workload.frames_per_second);
  result.doublings = gains_of_doubling(workload, base, whole, workers);
  return result;
}

}  // namespace takt
