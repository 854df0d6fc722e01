// The one table of what is measured of a network on a processor. The database's columns, JSON, CSV,
// constraints, objectives and a report's axes all come from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace takt {

struct Board;
struct BoardFit;
struct Energy;
struct Metric;
struct Profile;
struct Program;
struct Timeline;

/// A value for each metric; NaN where there is none, as for the cycles of an infeasible point.
struct Figures {
  Figures();

  double operator[](const Metric& metric) const;
  double operator[](std::string_view name) const;
  double& at(const Metric& metric);

  std::vector<double> values;  // in the order of `all_metrics`
};

/// What metrics are measured from. The pointers are null if the network did not run.
struct Measurement {
  const Board& board;
  const BoardFit& fit;
  const Program* program = nullptr;
  const Timeline* timeline = nullptr;  // of a long run, it holds only the last instructions
  const Profile* profile = nullptr;
  const Energy* energy = nullptr;  // `measure_figures` works it out if need be
};

/// One of several networks on the same processor.
struct NetworkShare {
  Figures figures;
  double weight = 1;
  std::optional<double> runs_per_frame;  // by default, as many as make one frame of its batch

  double runs() const;
  /// If it had the processor to itself.
  double frames_per_second() const;
};

struct NetworkMix {
  std::vector<NetworkShare> networks;
  bool shared = false;  // they take turns within each frame; otherwise each is judged alone
  std::optional<double> frames_per_second_asked;
};

enum class MetricForm : std::uint8_t { Count, Real, Flag };
enum class Wanted : std::uint8_t { Neither, Less, More };
enum class MeasuredOf : std::uint8_t { Processor, Run };

struct Metric {
  std::string name;   // in SQL, JSON, CSV and sweep files
  std::string title;  // on an axis, with its unit
  MetricForm form;
  Wanted wanted;  // a constraint or an objective can name it unless this is Neither
  MeasuredOf source;
  double (*measure)(const Measurement&);
  double (*over_networks)(const NetworkMix&, const Metric&);
  std::string board_count;  // the metric of which "50%" is a share, if there is one
};

const std::vector<Metric>& all_metrics();
/// Throws std::out_of_range for an unknown name.
const Metric& metric_named(std::string_view name);

Figures measure_figures(Measurement measurement);
Figures figures_over_networks(const NetworkMix& mix);

/// For people: rounded, with commas. Empty for NaN.
std::string figure_text(const Metric& metric, double value);

}  // namespace takt
