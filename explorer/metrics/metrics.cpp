// To add a metric, add a row to the table here and to the one in docs/sweeps.md. A database gains
// its column when it is next opened.
#include "explorer/metrics/metrics.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "explorer/energy/estimate.h"
#include "isa/config/board.h"
#include "isa/config/board_fit.h"
#include "isa/program/host_bytes.h"
#include "reports/bound.h"
#include "support/number_text.h"

namespace takt {
namespace {

/// Of one frame if the networks share it, and else the weighted mean of one run of each.
double total_work(const NetworkMix& mix, const Metric& metric) {
  double weights = 0, sum = 0;
  for (const NetworkShare& network : mix.networks) weights += network.weight;
  for (const NetworkShare& network : mix.networks) {
    sum += network.figures[metric] * (mix.shared ? network.runs() : network.weight / weights);
  }
  return sum;
}

double joint_rate(const NetworkMix& mix, const Metric&) {
  double seconds = 0, slowest = mix.networks.front().frames_per_second();
  for (const NetworkShare& network : mix.networks) {
    seconds += 1 / network.frames_per_second();
    slowest = std::min(slowest, network.frames_per_second());
  }
  return mix.shared ? 1 / seconds : slowest;
}

/// Of the frame that waits longest: for its batch to fill, and then for every run that falls to it.
double frame_latency(const NetworkMix& mix, const Metric& metric) {
  const double joint = joint_rate(mix, metric);
  double filling = 0, running = 0, longest = 0;
  for (const NetworkShare& network : mix.networks) {
    const double reached = mix.shared ? joint : network.frames_per_second();
    const double rate = std::min(reached, mix.frames_per_second_asked.value_or(reached));
    const double fills = network.runs_per_frame ? 0 : 1000 * (1 / network.runs() - 1) / rate;
    const double runs = std::ceil(network.runs()) * network.figures["milliseconds"];
    filling = std::max(filling, fills);
    running += runs;
    longest = std::max(fills + runs, longest);
  }
  return mix.shared ? filling + running : longest;
}

double run_milliseconds(const Measurement& m) {
  return milliseconds_of(static_cast<double>(m.profile->cycles), m.profile->frequency_mhz);
}

/// Flat out, the first frame of a batch waits for the others for almost as long as a run takes.
double run_latency(const Measurement& m) {
  return run_milliseconds(m) * (2 - 1 / static_cast<double>(m.profile->frames));
}

double largest_figure(const NetworkMix& mix, const Metric& metric) {
  double largest = mix.networks.front().figures[metric];
  for (const NetworkShare& network : mix.networks) {
    largest = std::max(largest, network.figures[metric]);
  }
  return largest;
}

/// Programs that share a processor lie in its memory side by side.
double memory_taken(const NetworkMix& mix, const Metric& metric) {
  if (!mix.shared) return largest_figure(mix, metric);
  double sum = 0;
  for (const NetworkShare& network : mix.networks) sum += network.figures[metric];
  return sum;
}

struct PowerDraw {
  double watts, millijoules_per_frame;
};

/// At the rate asked for, or as near to it as the processor comes.
PowerDraw power_draw(const NetworkMix& mix, double top_rate, double dynamic_millijoules_a_frame) {
  const double rate = std::min(top_rate, mix.frames_per_second_asked.value_or(top_rate));
  const double watts =
      mix.networks.front().figures["idle_watts"] + dynamic_millijoules_a_frame * rate / 1000;
  return {watts, 1000 * watts / rate};
}

/// Of all networks together if they share the processor, and else of the most demanding one.
template <double PowerDraw::*kFigure>
double power_figure(const NetworkMix& mix, const Metric& metric) {
  double together = 0, largest = 0;
  for (const NetworkShare& network : mix.networks) {
    const double millijoules = network.figures["dynamic_millijoules"] * network.runs();
    together += millijoules;
    largest = std::max(power_draw(mix, network.frames_per_second(), millijoules).*kFigure, largest);
  }
  return mix.shared || std::isnan(together)
             ? power_draw(mix, joint_rate(mix, metric), together).*kFigure
             : largest;
}

double all_networks_fit(const NetworkMix& mix, const Metric& metric) {
  const auto fits = [&](const NetworkShare& network) { return network.figures[metric] == 1; };
  const bool overflows = memory_taken(mix, metric_named("program_bytes")) >
                         mix.networks.front().figures["board_program_bytes"];
  return std::ranges::all_of(mix.networks, fits) && !overflows;
}

double mean_share_of_board(const Measurement& m) {
  double sum = 0, kinds = 0;
  for (const ResourceKind& kind : kResourceKinds) {
    if (m.board.resources.*kind.count == 0) continue;
    sum += static_cast<double>(m.fit.resources.*kind.count) /
           static_cast<double>(m.board.resources.*kind.count);
    ++kinds;
  }
  return sum / kinds;
}

double overfill_of(const BoardFit& fit) {
  double sum = 0;
  for (const Excess& excess : fit.exceeds) {
    sum += (excess.needs - excess.has) / std::max(excess.has, 1.0);
  }
  return sum;
}

#define TAKT_MEASURE(expression) \
  [](const Measurement& m) { return static_cast<double>(expression); }

template <std::size_t kKind>
Metric used_resource() {
  const ResourceKind& kind = kResourceKinds[kKind];
  return {std::string(kind.name), std::string(kind.title),
          MetricForm::Count,      Wanted::Less,
          MeasuredOf::Processor,  TAKT_MEASURE(m.fit.resources.*kResourceKinds[kKind].count),
          largest_figure,         fmt::format("board_{}", kind.name)};
}

template <std::size_t kKind>
Metric board_resource() {
  const ResourceKind& kind = kResourceKinds[kKind];
  return {fmt::format("board_{}", kind.name),
          fmt::format("The board's {}", kind.title),
          MetricForm::Count,
          Wanted::Neither,
          MeasuredOf::Processor,
          TAKT_MEASURE(m.board.resources.*kResourceKinds[kKind].count),
          largest_figure};
}

template <std::size_t... kKinds>
std::vector<Metric> metric_table(std::index_sequence<kKinds...>) {
  using enum MetricForm;
  using enum Wanted;
  using enum MeasuredOf;
  // clang-format off
  return {
      {"cycles", "Cycles", Count, Less, Run, TAKT_MEASURE(m.profile->cycles), total_work},
      {"milliseconds", "Time (ms)", Real, Less, Run, run_milliseconds, total_work},
      {"latency_ms", "Latency (ms)", Real, Less, Run, run_latency, frame_latency},
      {"frames_per_second", "Frames a second", Real, More, Run,
       TAKT_MEASURE(m.profile->frames_per_second), joint_rate},
      {"macs", "MACs", Count, Neither, Run, TAKT_MEASURE(m.profile->macs), total_work},
      {"dram_bytes", "DRAM traffic (bytes)", Count, Less, Run,
       TAKT_MEASURE(m.profile->dram_bytes), total_work},
      {"host_bytes", "Copied by the host (bytes)", Count, Less, Run,
       TAKT_MEASURE(host_bytes(*m.program).total()), total_work},
      {"program_bytes", "Memory taken (bytes)", Count, Less, Run,
       TAKT_MEASURE(m.program->dram_bytes), memory_taken, "board_program_bytes"},
      {"compute_cycles", "Cycles bound by computing", Count, Neither, Run,
       TAKT_MEASURE(BoundShares(m.profile->critical).compute), total_work},
      {"transfer_cycles", "Cycles bound by transfers", Count, Neither, Run,
       TAKT_MEASURE(BoundShares(m.profile->critical).transfers()), total_work},
      {"watts", "Estimated power (W)", Real, Less, Run, TAKT_MEASURE(m.energy->watts),
       power_figure<&PowerDraw::watts>},
      {"millijoules_per_frame", "Estimated energy a frame (mJ)", Real, Less, Run,
       TAKT_MEASURE(m.energy->millijoules_per_frame),
       power_figure<&PowerDraw::millijoules_per_frame>},
      {"idle_watts", "Estimated idle power (W)", Real, Neither, Run,
       TAKT_MEASURE(m.energy->idle_watts()), largest_figure},
      {"dynamic_millijoules", "Estimated energy of a run's work (mJ)", Real, Neither, Run,
       TAKT_MEASURE(m.energy->dynamic_millijoules), total_work},
      used_resource<kKinds>()...,
      {"cost", "Mean share of the board", Real, Less, Processor, mean_share_of_board,
       largest_figure},
      {"fits", "Fits", Flag, Neither, Processor, TAKT_MEASURE(m.fit.fits()), all_networks_fit},
      {"overfill", "Excess over the board's limits", Real, Neither, Processor,
       TAKT_MEASURE(overfill_of(m.fit)), largest_figure},
      board_resource<kKinds>()...,
      {"board_program_bytes", "The board's memory (bytes)", Count, Neither, Processor,
       TAKT_MEASURE(m.fit.program_room), largest_figure},
  };
  // clang-format on
}

#undef TAKT_MEASURE

}  // namespace

const std::vector<Metric>& all_metrics() {
  static const std::vector<Metric> metrics =
      metric_table(std::make_index_sequence<kResourceKinds.size()>());
  return metrics;
}

const Metric& metric_named(std::string_view name) {
  const std::vector<Metric>& metrics = all_metrics();
  return metrics.at(std::ranges::find(metrics, name, &Metric::name) - metrics.begin());
}

Figures::Figures() : values(all_metrics().size(), std::numeric_limits<double>::quiet_NaN()) {}

double Figures::operator[](const Metric& metric) const {
  return values[&metric - all_metrics().data()];
}

double Figures::operator[](std::string_view name) const { return (*this)[metric_named(name)]; }

double& Figures::at(const Metric& metric) { return values[&metric - all_metrics().data()]; }

double NetworkShare::runs() const {
  if (runs_per_frame) return *runs_per_frame;
  return 1 / std::round(figures["frames_per_second"] * figures["milliseconds"] / 1000);
}

double NetworkShare::frames_per_second() const {
  return runs_per_frame ? 1000 / (*runs_per_frame * figures["milliseconds"])
                        : figures["frames_per_second"];
}

Figures measure_figures(Measurement measurement) {
  Energy energy;
  if (measurement.profile != nullptr && measurement.energy == nullptr) {
    energy = estimate_total_energy(measurement.program->config, measurement.board, measurement.fit,
                                   *measurement.profile);
    measurement.energy = &energy;
  }
  Figures figures;
  for (std::size_t i = 0; i < figures.values.size(); ++i) {
    const Metric& metric = all_metrics()[i];
    if (metric.source == MeasuredOf::Processor || measurement.profile != nullptr) {
      figures.values[i] = metric.measure(measurement);
    }
  }
  return figures;
}

Figures figures_over_networks(const NetworkMix& mix) {
  Figures figures;
  for (std::size_t i = 0; i < figures.values.size(); ++i) {
    figures.values[i] = all_metrics()[i].over_networks(mix, all_metrics()[i]);
  }
  return figures;
}

std::string figure_text(const Metric& metric, double value) {
  if (std::isnan(value)) return "";
  if (metric.form == MetricForm::Flag) return value != 0 ? "yes" : "no";
  if (metric.form == MetricForm::Count) return with_commas(std::llround(value));
  return value >= 1 ? fmt::format("{:.2f}", value) : fmt::format("{:.3g}", value);
}

}  // namespace takt
