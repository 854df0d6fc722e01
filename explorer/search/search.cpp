#include "explorer/search/search.h"

#include <algorithm>
#include <numeric>
#include <random>
#include <tuple>
#include <unordered_map>

namespace takt {
namespace {

void score_in_batches(const SearchLimits& limits,
                      const std::function<PointIndex(std::int64_t)>& point_at, const Judge& judge) {
  std::vector<PointIndex> batch;
  for (std::int64_t i = 0; i < limits.budget; ++i) {
    batch.push_back(point_at(i));
    if (std::ssize(batch) < limits.batch && i + 1 < limits.budget) continue;
    judge.score(batch);
    batch.clear();
  }
}

}  // namespace

std::int64_t Grid::count() const {
  return std::accumulate(sizes.begin(), sizes.end(), std::int64_t{1}, std::multiplies{});
}

Coordinates Grid::coordinates(PointIndex index) const {
  Coordinates result(sizes.size());
  for (std::size_t axis = sizes.size(); axis-- > 0; index /= sizes[axis]) {
    result[axis] = static_cast<int>(index % sizes[axis]);
  }
  return result;
}

PointIndex Grid::index(const Coordinates& coordinates) const {
  PointIndex result = 0;
  for (std::size_t axis = 0; axis < sizes.size(); ++axis)
    result = result * sizes[axis] + coordinates[axis];
  return result;
}

bool dominates(const Score& a, const Score& b) {
  if (a.violation != b.violation) return a.violation < b.violation;
  return a.objectives != b.objectives &&
         std::ranges::equal(a.objectives, b.objectives, std::less_equal{});
}

std::vector<std::vector<std::size_t>> pareto_fronts(const std::vector<Score>& scores,
                                                    std::size_t most) {
  std::vector<std::size_t> order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t i) {
    return std::tie(scores[i].violation, scores[i].objectives);
  });
  // In this order only an earlier score can dominate a later one. If a front dominates it, so does
  // every front before that.
  std::vector<std::vector<std::size_t>> fronts;
  for (const std::size_t i : order) {
    const auto own = std::ranges::partition_point(fronts, [&](const auto& front) {
      return std::any_of(front.rbegin(), front.rend(),
                         [&](std::size_t j) { return dominates(scores[j], scores[i]); });
    });
    if (own != fronts.end()) {
      own->push_back(i);
    } else if (fronts.size() < most) {
      fronts.push_back({i});
    }
  }
  return fronts;
}

std::vector<std::size_t> pareto_front(const std::vector<Score>& scores) {
  return scores.empty() ? std::vector<std::size_t>() : pareto_fronts(scores, 1)[0];
}

void search_grid(const Grid&, const SearchLimits& limits, const Judge& judge) {
  score_in_batches(
      limits, [](std::int64_t i) { return i; }, judge);
}

/// The start of a Fisher-Yates shuffle, holding only the entries that have moved.
void search_random(const Grid& grid, const SearchLimits& limits, const Judge& judge) {
  std::mt19937_64 random(limits.seed);
  std::unordered_map<PointIndex, PointIndex> moved;
  const auto entry = [&](PointIndex i) { return moved.contains(i) ? moved[i] : i; };
  const auto draw = [&](std::int64_t i) {
    const PointIndex other = i + static_cast<PointIndex>(random() % (grid.count() - i));
    const PointIndex drawn = entry(other);
    moved[other] = entry(i);
    return drawn;
  };
  score_in_batches(limits, draw, judge);
}

const std::vector<Strategy>& all_strategies() {
  static const std::vector<Strategy> strategies{{"grid", false, search_grid},
                                                {"random", false, search_random},
                                                {"nsga2", true, search_nsga2}};
  return strategies;
}

}  // namespace takt
