#include "explorer/search/search.h"

#include <algorithm>
#include <catch2/catch.hpp>
#include <set>

namespace takt {

TEST_CASE("the Pareto front keeps ties, and puts constraints first") {
  CHECK(pareto_front({{{3, 1}}, {{2, 2}}, {{2, 3}}, {{1, 4}}, {{2, 2}}, {{0, 0}, 0.5}}) ==
        std::vector<std::size_t>{3, 1, 4, 0});
}

TEST_CASE("each front is the Pareto front of what the ones before it leave") {
  using Fronts = std::vector<std::vector<std::size_t>>;
  const std::vector<Score> scores{{{3, 3}}, {{2, 2}}, {{0, 0}, 1}, {{1, 4}}, {{4, 2}}, {{4, 4}}};
  CHECK(pareto_fronts(scores, 9) == Fronts{{3, 1}, {0, 4}, {5}, {2}});
  CHECK(pareto_fronts(scores, 2) == Fronts{{3, 1}, {0, 4}});
}

TEST_CASE("given the whole space as its budget, every strategy visits each point once") {
  const Grid grid{{3, 1, 7, 4}};
  for (const Strategy& strategy : all_strategies()) {
    std::multiset<PointIndex> visited;
    strategy.run(grid, {84, 5},
                 {[&](const std::vector<PointIndex>& points) {
                    visited.insert(points.begin(), points.end());
                    return std::vector<Score>(points.size(), Score{{1}});
                  },
                  [](PointIndex point) {
                    return Score{{1}, point % 2 * 1.0};
                  }});
    CHECK(visited.size() == 84);
    for (PointIndex point = 0; point < 84; ++point) CHECK(visited.count(point) == 1);
  }
}

TEST_CASE("NSGA-II finds a known front of ten among a million points") {
  // The first axis trades one objective for the other; the rest only cost, unless they are 3.
  const Grid grid{{10, 10, 10, 10, 10, 10}};
  int found = 0;
  search_nsga2(grid, {2000, 1}, {[&](const std::vector<PointIndex>& points) {
                 std::vector<Score> scores;
                 for (const PointIndex point : points) {
                   const Coordinates genes = grid.coordinates(point);
                   double waste = 0;
                   for (int axis = 1; axis < 6; ++axis) waste += std::abs(genes[axis] - 3);
                   found += waste == 0 ? 1 : 0;
                   scores.push_back({{genes[0] + waste, 9 - genes[0] + waste}});
                 }
                 return scores;
               }});
  CHECK(found == 10);
}

TEST_CASE("NSGA-II simulates no point that its bound rules out, while there are others") {
  // A point fits if its first two genes sum to 8 or less, and is as fast as their product.
  const Grid grid{{10, 10, 100, 100}};
  const auto judged = [&](PointIndex point) {
    const Coordinates genes = grid.coordinates(point);
    return Score{{-1.0 * genes[0] * genes[1]}, std::max(genes[0] + genes[1] - 8.0, 0.0)};
  };
  Score best{{0}};
  int wasted = 0;
  const auto simulate = [&](const std::vector<PointIndex>& points) {
    std::vector<Score> scores;
    std::ranges::transform(points, std::back_inserter(scores), judged);
    wasted +=
        std::ranges::count_if(scores, [&](const Score& score) { return dominates(best, score); });
    for (const Score& score : scores) best = dominates(score, best) ? score : best;
    return scores;
  };
  search_nsga2(grid, {400, 1}, {simulate, judged});
  CHECK(best.objectives[0] == -16);
  CHECK(wasted == 0);
  best = {{0}};
  search_nsga2(grid, {400, 1}, {simulate});
  CHECK(wasted > 50);
}

}  // namespace takt
