#include "api/workload.h"

#include "api/explore/workloads.h"
#include "explorer/resources/fit.h"
#include "isa/program/host_bytes.h"
#include "models/simulate.h"
#include "reports/bound.h"
#include "reports/html/page.h"
#include "reports/html/run_report.h"
#include "support/call.h"
#include "support/number_text.h"
#include "support/output_file.h"
#include "support/table.h"

namespace takt {

WorkloadResult run_workload(const WorkloadRequest& request, const Observer& observer) {
  const Call call(observer);
  require_page_name(request.report);
  declare_output(request.report);
  const Workload workload = workload_of(request.workload, {});
  const RunRequest shared{.processor = processor_for(workload, request.processor),
                          .device = request.device};
  WorkloadResult result{.name = std::filesystem::path(request.workload).stem()};
  NetworkMix mix{.shared = true, .frames_per_second_asked = workload.frames_per_second};
  std::optional<Board> board;
  for (const NetworkEntry& network : workload.networks) {
    RunResult ran = run(shared, network.request);
    if (!board) board = load_board(ran.program.config.board);
    const Figures figures =
        measure_figures({*board, ran.fit, &ran.program, &ran.timeline, &ran.profile, &ran.energy});
    mix.networks.push_back({figures, network.weight, network.runs_per_frame});
    result.networks.push_back({network.name, mix.networks.back().runs(), std::move(ran)});
  }
  const Figures whole = figures_over_networks(mix);
  const Config& config = result.networks.front().run.program.config;
  result.frame = frame_figures(whole, workload.frames_per_second);
  result.fit =
      fit_on_board(Hardware(config), *board, static_cast<std::int64_t>(whole["program_bytes"]));
  if (!request.report.empty()) write_file(request.report, to_html(result));
  return result;
}

std::string to_html(const WorkloadResult& result) {
  const FrameFigures& frame = result.frame;
  ReportedWorkload workload{result.name, frame.frames_per_second, frame.latency_ms,
                            frame.figures.at("watts"), frame.frames_per_second_asked};
  for (const auto& [name, runs_per_frame, run] : result.networks) {
    workload.networks.push_back({name, runs_per_frame, &run.program,
                                 simulate(run.program, {}, {.record_bursts = true}), run.energy});
  }
  return workload_report(workload, result.fit);
}

Json to_json(const WorkloadResult& result) {
  Json json = result.frame.figures;
  if (const std::optional<double> asked = result.frame.frames_per_second_asked) {
    json["frames_per_second_asked"] = *asked;
    json["met"] = result.frame.frames_per_second >= *asked;
  }
  json.update(fit_json(result.fit));
  for (const auto& [name, runs_per_frame, run] : result.networks) {
    const HostBytes bytes = host_bytes(run.program);
    Json network{{"name", name},
                 {"runs_per_frame", runs_per_frame},
                 {"host_bytes", bytes.total()},
                 {"host_converted_bytes", bytes.converted}};
    network.update(to_json(run));
    json["networks"].push_back(std::move(network));
  }
  return json;
}

std::string to_text(const WorkloadResult& result) {
  Table table{{{"Network", ColumnKind::Text},
               {"Runs"},
               {"Cycles a run"},
               {"Of a frame"},
               {"Bound by", ColumnKind::Text},
               {"Host bytes a run"},
               {"Converted"}}};
  const std::int64_t cycles = result.frame.figures.at("cycles");
  for (const auto& [name, runs, run] : result.networks) {
    const HostBytes bytes = host_bytes(run.program);
    table.rows.push_back(
        {name, fmt::format("{:.4g}", runs), with_commas(run.profile.cycles),
         fmt::format("{:.0f}%", 100 * runs * static_cast<double>(run.profile.cycles) /
                                    static_cast<double>(cycles)),
         std::string(BoundShares(run.profile.critical).bound()), with_commas(bytes.total()),
         with_commas(bytes.converted)});
  }
  return fmt::format("{}\nA frame takes {} cycles at {} MHz\n{}{}", table.text(),
                     with_commas(cycles), result.networks.front().run.profile.frequency_mhz,
                     to_text(result.frame), fit_text(result.fit));
}

}  // namespace takt
