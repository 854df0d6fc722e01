#include "api/explore/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "explorer/store/ranking.h"
#include "explorer/store/stored_json.h"
#include "support/number_text.h"
#include "support/table.h"
#include "support/text.h"

namespace takt {
namespace {

/// What 0.1 listed, in its order. CSV has every other metric after these, `status` and `reason`.
const std::vector<std::string> kListedMetrics{
    "cycles", "frames_per_second", "dsp", "bram", "lut", "ff", "fits"};

std::string one_short_line(const std::string& reason) {
  constexpr std::size_t kMostLetters = 200;
  std::string line = reason.size() > kMostLetters ? reason.substr(0, kMostLetters) + "..." : reason;
  std::ranges::replace(line, '\n', ' ');
  return line;
}

Json figure_json(const Metric& metric, double value) {
  if (std::isnan(value)) return nullptr;
  if (metric.form == MetricForm::Flag) return value != 0;
  return metric.form == MetricForm::Count ? Json(std::llround(value)) : Json(value);
}

std::string row_remarks(const ResultRow& row) {
  std::vector<std::string> remarks;
  if (row.takt_version != kRelease) remarks.push_back("from Takt " + row.takt_version);
  if (!row.latest) remarks.emplace_back(row.retired ? "retired" : "earlier sweep");
  return join(remarks, "; ");
}

/// Builds a table a column at a time.
class ResultColumns {
 public:
  explicit ResultColumns(const ResultTable& results) : results_(results) {
    table.rows.resize(results.rows.size());
    add("point", ColumnKind::Number,
        [](const ResultRow& row) { return std::to_string(row.point); });
    add("network", ColumnKind::Text, &ResultRow::network);
    for (std::size_t i = 0; i < results.axes.size(); ++i) {
      const std::string& axis = results.axes[i];
      add(axis, axis == "board" || axis == "custom.layers" ? ColumnKind::Text : ColumnKind::Number,
          [&](const ResultRow& row) { return row.axis_values[i]; });
    }
  }

  void add(const std::string& title, ColumnKind kind,
           const std::function<std::string(const ResultRow&)>& cell) {
    table.columns.push_back({title, kind});
    for (std::size_t i = 0; i < table.rows.size(); ++i)
      table.rows[i].push_back(cell(results_.rows[i]));
  }
  void add_unless_empty(const std::string& title,
                        const std::function<std::string(const ResultRow&)>& cell) {
    if (std::ranges::any_of(results_.rows,
                            [&](const ResultRow& row) { return !cell(row).empty(); })) {
      add(title, ColumnKind::Text, cell);
    }
  }
  void add_metric(const std::string& name, std::string (*text)(const Metric&, double)) {
    const Metric& metric = metric_named(name);
    add(name, ColumnKind::Number,
        [&](const ResultRow& row) { return text(metric, figure_of(row, metric)); });
  }
  static double figure_of(const ResultRow& row, const Metric& metric) {
    return row.figures[&metric - all_metrics().data()];
  }

  Table table;

 private:
  const ResultTable& results_;
};

std::string exact_figure(const Metric& metric, double value) {
  if (std::isnan(value)) return "";
  return metric.form == MetricForm::Real ? fmt::format("{}", value)
                                         : std::to_string(std::llround(value));
}

}  // namespace

Json to_json(const ResultTable& table, const ResultRow& row) {
  const Json config = stored_json(row.config);
  Json json{{"point", row.point}, {"network", row.network}, {"status", row.status}};
  if (!row.reason.empty()) json["reason"] = row.reason;
  for (const std::string& axis : table.axes) {
    const std::size_t dot = axis.find('.');
    const Json& group =
        dot == std::string::npos ? config : config.value(axis.substr(0, dot), Json::object());
    json[axis] = group.value(axis.substr(dot + 1), Json());
  }
  for (std::size_t i = 0; i < table.metrics.size(); ++i) {
    // A run that did not take place has no cycles, and a script may test for the member.
    if (all_metrics()[i].source == MeasuredOf::Run && row.status != "ok") continue;
    json[table.metrics[i]] = figure_json(all_metrics()[i], row.figures[i]);
  }
  json["exceeds"] = row.exceeds.empty() ? Json() : stored_json(row.exceeds);
  json["takt_version"] = row.takt_version;
  json["latest"] = row.latest;
  if (row.retired) json["retired"] = true;
  json["config"] = config;
  return json;
}

Json to_json(const ResultTable& table) {
  Json rows = Json::array();
  for (const ResultRow& row : table.rows) rows.push_back(to_json(table, row));
  return rows;
}

std::string to_text(const ResultTable& table) {
  const bool uses_uram = std::ranges::any_of(table.rows, [](const ResultRow& row) {
    return ResultColumns::figure_of(row, metric_named("uram")) > 0;
  });
  ResultColumns columns(table);
  for (const std::string& name : kListedMetrics) {
    columns.add_metric(name, figure_text);
    if (name == "bram" && uses_uram) columns.add_metric("uram", figure_text);
  }
  columns.add_unless_empty("exceeds",
                           [](const ResultRow& row) { return exceeds_text(row.exceeds); });
  columns.add_unless_empty("note", row_remarks);
  columns.add_unless_empty(
      "status", [](const ResultRow& row) { return row.status == "ok" ? "" : row.status; });
  columns.add_unless_empty("reason",
                           [](const ResultRow& row) { return one_short_line(row.reason); });
  return columns.table.text();
}

std::string to_csv(const ResultTable& table) {
  ResultColumns columns(table);
  for (const std::string& name : kListedMetrics) columns.add_metric(name, exact_figure);
  columns.add("status", ColumnKind::Text, &ResultRow::status);
  columns.add("reason", ColumnKind::Text, &ResultRow::reason);
  columns.add("exceeds", ColumnKind::Text,
              [](const ResultRow& row) { return exceeds_text(row.exceeds); });
  columns.add("takt_version", ColumnKind::Text, &ResultRow::takt_version);
  columns.add("latest", ColumnKind::Number,
              [](const ResultRow& row) { return row.latest ? "1" : "0"; });
  for (const std::string& name : table.metrics) {
    if (std::ranges::count(kListedMetrics, name) == 0) columns.add_metric(name, exact_figure);
  }
  return columns.table.csv();
}

Json to_json(const SweepSummary& summary) { return to_json(summary.front); }

std::string to_text(const SweepSummary& summary) {
  std::string text = fmt::format(
      "{} points: {} infeasible, {}{} fit their board and meet the constraints, {} on the Pareto "
      "front.\n",
      with_commas(summary.points), with_commas(summary.infeasible),
      summary.failed > 0 ? with_commas(summary.failed) + " failed, " : "",
      with_commas(summary.acceptable), with_commas(summary.front_points));
  Table reasons{{{"runs"}, {"reason", ColumnKind::Text}}};
  for (const auto& [reason, count] : summary.reasons)
    reasons.rows.push_back({with_commas(count), one_short_line(reason)});
  if (!reasons.rows.empty()) text += "\n" + reasons.text();
  if (!summary.best.rows.empty())
    text += "\nBest designs (resources are estimates):\n" + to_text(summary.best);
  if (!summary.findings.empty()) text += "\n" + join(summary.findings, "\n") + "\n";
  return text;
}

}  // namespace takt
