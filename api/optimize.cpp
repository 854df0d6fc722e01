#include "api/optimize.h"

#include <algorithm>

#include "api/common/fields.h"
#include "api/common/short_list.h"
#include "api/explore/stored.h"
#include "api/explore/workloads.h"
#include "explorer/advice/optimize.h"
#include "explorer/sweep/sweep.h"
#include "isa/config/config_file.h"
#include "isa/config/config_text.h"
#include "support/call.h"
#include "support/number_text.h"
#include "support/output_file.h"
#include "support/text.h"

namespace takt {
namespace {

Workload workload_to_optimize(const OptimizeRequest& request) {
  if (request.workload.empty() == request.networks.empty()) {
    refuse("name either networks or a {}", option("workload", "FILE"));
  }
  Workload workload = request.workload.empty() ? Workload{} : read_workload(request.workload);
  for (const std::string& name : request.networks) {
    if (std::ranges::count(workload.networks, name, &NetworkEntry::name) > 0) {
      refuse("{} is named twice; a {} can give it runs_per_frame", name, option("workload"));
    }
    workload.networks.push_back(network_entry(name));
  }
  for (NetworkEntry& network : workload.networks) network.request.strict |= request.strict;
  workload.shared = !request.each;
  if (request.fps) workload.frames_per_second = in_range("fps", request.fps, 1e-6, 1e9);
  if (!workload.frames_per_second) {
    refuse("give {}{}", option("fps", "N"),
           request.workload.empty() ? "" : ", or frames_per_second in the workload");
  }
  return workload;
}

Optimisation optimisation_of(const OptimizeRequest& request) {
  Optimisation task{
      .workload = workload_to_optimize(request),
      .budget = in_range("budget", request.budget, 1, kMostSimulatedPoints)
                    .value_or(kDefaultOptimizeBudget),
      .seed = static_cast<std::uint64_t>(in_range("seed", request.seed, 0, INT64_MAX).value_or(1)),
      .workers = workers_of(request.jobs),
      .database = request.db};
  if (!request.processor.config.empty()) task.config.emplace(request.processor.config);
  if (const auto watts = in_range("watts", request.watts, 1e-9, 1e6))
    task.bounds.push_back(fmt::format("watts: {}", *watts));
  task.fixed = task.workload.settings;
  for (const std::string& assignment : request.processor.set) {
    std::ranges::move(parse_settings(assignment), std::back_inserter(task.fixed));
  }
  if (!request.board.empty())
    task.fixed.push_back({find_config_key("board"), load_board(request.board)});
  return task;
}

std::string failure_of(const Optimum& optimum) {
  std::vector<std::string> misses = optimum.misses;
  if (!optimum.fit.fits()) misses.push_back("it " + excesses_text(optimum.fit.exceeds));
  return fmt::format("no design that was found meets the goal. In the nearest, {}. {}{}",
                     join(misses, "; "), optimum.binding.why,
                     is_float(optimum.config.data_type)
                         ? fmt::format(" Try {}", option("set", "data_type=int8"))
                         : "");
}

}  // namespace

OptimizeResult optimize(const OptimizeRequest& request, const Observer& observer) {
  const Call call(observer);
  declare_output(request.output);
  note_input(request.db);
  const Optimisation task = optimisation_of(request);
  const Optimum optimum = find_optimum(task);
  OptimizeResult result{
      .config = optimum.config,
      .frame = frame_figures(optimum.design.figures, task.workload.frames_per_second),
      .fit = optimum.fit,
      .dropped = optimum.dropped,
      .must_quantise = optimum.fell_back_to_int8,
      .binding = optimum.binding.name,
      .why = optimum.binding.why,
      .simulations = optimum.simulations,
      .failure = optimum.met ? "" : failure_of(optimum)};
  for (const Program& program : optimum.programs) {
    for (const Layer& layer : program.layers) {
      if (layer.unit == "host")
        result.host_layers.push_back(fmt::format("'{}' ({})", layer.name, layer.kind));
    }
  }
  if (!request.output.empty()) write_file(request.output, to_yaml(result));
  return result;
}

Json to_json(const OptimizeResult& result) {
  Json json{{"met", result.failure.empty()},
            {"binding", result.binding},
            {"why", result.why},
            {"simulations", result.simulations},
            {"must_quantise", result.must_quantise},
            {"host_layers", result.host_layers}};
  json.update(result.frame.figures);
  json.update(fit_json(result.fit));
  json["config"] = parse_json(config_to_json(result.config));
  return json;
}

std::string to_text(const OptimizeResult& result) {
  std::string text =
      fmt::format("The {} design of {} simulations runs in {} at {} MHz\n",
                  result.failure.empty() ? "cheapest" : "nearest", with_commas(result.simulations),
                  info(result.config.data_type).name, result.config.frequency_mhz);
  if (result.must_quantise)
    text += "No fp32 design fits this board: quantise the networks for this one\n";
  text += to_text(result.frame) + fit_text(result.fit);
  if (!result.dropped.empty())
    text += "Unused, so switched off: " + join(result.dropped, ", ") + "\n";
  if (!result.host_layers.empty())
    text += "The host runs " + short_list(result.host_layers) + ", outside the time counted\n";
  return text + result.why + "\n";
}

std::string to_yaml(const OptimizeResult& result) {
  std::string text = to_text(result), yaml;
  // A layer's name must not be able to end the comment.
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' ' && letter != '\n'; }, '?');
  for (const std::string& line : split(trimmed(text), '\n')) yaml += "# " + valid_utf8(line) + "\n";
  return yaml + config_to_short_yaml(result.config);
}

}  // namespace takt
