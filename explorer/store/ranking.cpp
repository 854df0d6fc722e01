#include "explorer/store/ranking.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "explorer/store/stored_json.h"
#include "support/json.h"
#include "support/text.h"

namespace takt {
namespace {

std::vector<NetworkRecord> ranked_networks(const Database& database, const SweepRecord& sweep,
                                           const std::string& only) {
  std::vector<NetworkRecord> ranked;
  std::vector<std::string> names;
  for (const NetworkRecord& network : sweep.networks) {
    names.push_back(network.name);
    if (only.empty() ? network.weight > 0 : only == network.name) ranked.push_back(network);
  }
  if (only.empty()) return ranked;
  if (ranked.empty()) {
    refuse("{} has no network '{}'; {}", database.file().string(), only, suggest(only, names));
  }
  ranked.front().weight = 1;
  return ranked;
}

std::vector<Result> rows_of_point(const Database& database, std::int64_t point) {
  std::vector<Result> rows;
  const auto add = [&](const Result& row) { rows.push_back(row); };
  database.for_each_result(add, {.farthest = Standing::Retired, .point = point});
  std::ranges::stable_sort(rows, {}, &Result::standing);
  return rows;
}

}  // namespace

Design design_of(const std::vector<NetworkRecord>& networks, bool shared, const Goal& goal,
                 const std::vector<Outcome>& outcomes) {
  Design design;
  NetworkMix mix{.shared = shared, .frames_per_second_asked = goal.frames_per_second()};
  for (std::size_t i = 0; i < networks.size(); ++i) {
    design.status = std::max(design.status, outcomes[i].status);
    mix.networks.push_back({outcomes[i].figures, networks[i].weight, networks[i].runs_per_frame});
  }
  design.figures = figures_over_networks(mix);
  return design;
}

Ranking::Ranking(const Database& database, const RankingScope& scope,
                 const std::function<void(const Result&)>& visit) {
  const SweepRecord sweep = database.sweep();
  goal_ = parse_goal(parse_yaml(sweep.goal, database.file()));
  const std::vector<NetworkRecord> networks = ranked_networks(database, sweep, scope.network);
  std::vector<Outcome> outcomes(networks.size());
  std::int64_t point = 0;
  std::size_t found = 0;
  const auto add = [&](const Result& result) {
    const auto network = std::ranges::find(networks, result.network_id, &NetworkRecord::id);
    if (network == networks.end()) return;
    if (visit) visit(result);
    if (std::exchange(point, result.point) != result.point) found = 0;
    outcomes[network - networks.begin()] = {result.status, result.figures};
    if (++found < networks.size()) return;
    designs_.push_back(design_of(networks, sweep.shared, goal_, outcomes));
    designs_.back().point = point;
  };
  database.for_each_result(
      add, {.farthest = scope.every_sweep ? Standing::Earlier : Standing::OtherNetwork,
            .with_layers = visit != nullptr});
}

std::vector<Design> Ranking::best_first() const {
  std::vector<std::tuple<double, double, double, std::size_t>> order;
  for (std::size_t i = 0; i < designs_.size(); ++i) {
    const Design& design = designs_[i];
    if (!design.fits() || !goal_.met_by(design)) continue;
    order.emplace_back(design.milliseconds(), design.figures["dsp"], design.figures["bram"], i);
  }
  std::ranges::sort(order);
  std::vector<Design> best;
  for (const auto& key : order) best.push_back(designs_[std::get<std::size_t>(key)]);
  return best;
}

std::vector<std::int64_t> Ranking::order() const {
  std::vector<std::int64_t> points;
  for (const Design& design : best_first()) points.push_back(design.point);
  Goal fitting = goal_;
  fitting.must_fit = true;
  std::vector<std::tuple<double, double, std::int64_t>> others;
  for (const Design& design : designs_) {
    const double violation = fitting.score(design).violation;
    if (violation > 0)
      others.emplace_back(violation, design.ok() ? design.milliseconds() : 0, design.point);
  }
  std::ranges::sort(others);
  for (const auto& other : others) points.push_back(std::get<std::int64_t>(other));
  return points;
}

std::vector<Design> Ranking::front() const {
  std::vector<Score> scores;
  for (const Design& design : designs_) scores.push_back(goal_.score(design));
  std::vector<Design> front;
  for (const std::size_t i : pareto_front(scores)) {
    if (scores[i].violation == 0) front.push_back(designs_[i]);
  }
  return front;
}

std::optional<Design> Ranking::nearest() const {
  Goal fitting = goal_;
  fitting.must_fit = true;
  const auto nearest = std::ranges::min_element(designs_, {}, [&](const Design& design) {
    return std::pair(fitting.score(design).violation, design.milliseconds());
  });
  if (nearest == designs_.end() || !nearest->ok()) return std::nullopt;
  return *nearest;
}

std::string exceeds_text(const std::string& exceeds) {
  std::vector<std::string> items;
  for (const Json& excess : exceeds.empty() ? Json::array() : stored_json(exceeds)) {
    items.push_back(fmt::format("{} ({} of {})", excess.at("resource").get<std::string>(),
                                json_text(excess.at("needs")), json_text(excess.at("has"))));
  }
  return join(items, ", ");
}

std::string nearest_point_text(const Database& database, const Ranking& ranking) {
  const std::optional<Design> nearest = ranking.nearest();
  if (!nearest) return "No point runs every network.";
  std::vector<std::string> misses = ranking.goal().misses(*nearest);
  if (!nearest->fits()) {
    std::string exceeded;
    for (const Result& row : rows_of_point(database, nearest->point)) {
      if (exceeded.empty() && row.standing != Standing::Retired)
        exceeded = exceeds_text(row.exceeds);
    }
    const double bytes = nearest->figures["program_bytes"];
    if (const double room = nearest->figures["board_program_bytes"];
        exceeded.empty() && bytes > room) {
      exceeded = fmt::format("dram_bytes ({:.0f} of {:.0f})", bytes, room);
    }
    misses.push_back(exceeded.empty() ? "it does not fit its board"
                                      : "it exceeds the board's " + exceeded);
  }
  return fmt::format("The nearest is point {}: {}.", nearest->point, join(misses, "; "));
}

std::vector<Result> find_point(const Database& database, const std::string& number_or_best,
                               const RankingScope& scope) {
  const std::string file = database.file();
  std::int64_t point = 0;
  if (lower_case(number_or_best) == "best") {
    const Ranking ranking(database, scope);
    const std::vector<Design> best = ranking.best_first();
    if (best.empty()) {
      refuse(
          "no point of {} runs, fits its board and meets the constraints; name one by its number. "
          "{}",
          file, nearest_point_text(database, ranking));
    }
    point = best.front().point;
  } else {
    const char* end = number_or_best.data() + number_or_best.size();
    if (std::from_chars(number_or_best.data(), end, point).ptr != end) {
      refuse("'{}' names no point; give a number, or best", number_or_best);
    }
  }
  std::vector<Result> rows = rows_of_point(database, point);
  if (rows.empty()) refuse("{} has no point {}; takt results lists them", file, point);
  return rows;
}

}  // namespace takt
