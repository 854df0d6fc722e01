// NSGA-II (Deb and others, 2002) on a grid. A simulation is dear, so no point is bred twice,
// and a child is passed over if its bound shows that it would not survive.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <random>
#include <unordered_map>
#include <unordered_set>

#include "explorer/search/search.h"

namespace takt {
namespace {

struct Individual {
  Coordinates genes;
  Score score;
};
using Population = std::vector<Individual>;

/// Those with the most room around them in objective space come first.
void sort_by_crowding(Population& front) {
  std::vector<double> room(front.size());
  std::vector<std::size_t> order(front.size());
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t objective = 0; objective < front[0].score.objectives.size(); ++objective) {
    const auto value = [&](std::size_t i) { return front[i].score.objectives[objective]; };
    std::ranges::stable_sort(order, {}, value);
    const double range = value(order.back()) - value(order.front());
    if (range <= 0) continue;
    room[order.front()] = room[order.back()] = std::numeric_limits<double>::infinity();
    for (std::size_t i = 1; i + 1 < order.size(); ++i) {
      room[order[i]] += (value(order[i + 1]) - value(order[i - 1])) / range;
    }
  }
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) { return room[i]; });
  Population sorted;
  for (const std::size_t i : order) sorted.push_back(std::move(front[i]));
  front = std::move(sorted);
}

/// The best `count`, best first: by non-dominated rank, then by crowding.
Population survivors_of(Population all, std::size_t count) {
  std::vector<Score> scores;
  for (const Individual& individual : all) scores.push_back(individual.score);
  Population survivors;
  for (std::vector<std::size_t>& members : pareto_fronts(scores, count)) {
    if (survivors.size() == count) break;
    std::ranges::sort(members);
    Population front;
    for (const std::size_t i : members) front.push_back(std::move(all[i]));
    sort_by_crowding(front);
    front.resize(std::min(front.size(), count - survivors.size()));
    std::ranges::move(front, std::back_inserter(survivors));
  }
  return survivors;
}

class Breeder {
 public:
  Breeder(const Grid& grid, std::uint64_t seed, const Judge& judge)
      : grid_(grid), judge_(judge), random_(seed) {}

  std::int64_t bred() const { return std::ssize(seen_); }

  /// A point not bred before. If several in a row are hopeless, it is the least so of them, since a
  /// space may hold no others.
  PointIndex next(const Population& parents) {
    constexpr int kMostBoundsForEachChild = 50;
    PointIndex chosen = candidate(parents);
    for (int attempt = 1; judge_.bound && attempt < kMostBoundsForEachChild; ++attempt) {
      if (!is_hopeless(bound_of(chosen), parents)) break;
      const PointIndex other = candidate(parents);
      const Score bound = bound_of(other);
      if (!is_hopeless(bound, parents) || bound.violation < bound_of(chosen).violation)
        chosen = other;
    }
    seen_.insert(chosen);
    return chosen;
  }

 private:
  /// A child of `parents` if they still have a new one, else any new point.
  PointIndex candidate(const Population& parents) {
    constexpr int kTries = 200;
    for (int attempt = 0; attempt < kTries && !parents.empty(); ++attempt) {
      const PointIndex child = grid_.index(child_of(parents));
      if (!seen_.contains(child)) return child;
    }
    while (true) {
      const PointIndex point = below(grid_.count());
      if (!seen_.contains(point)) return point;
    }
  }

  /// Children that were passed over are bred again and again.
  Score bound_of(PointIndex point) {
    constexpr std::size_t kMostBoundsKept = 1 << 20;
    if (bounds_.size() == kMostBoundsKept) bounds_.clear();
    const auto [entry, is_new] = bounds_.try_emplace(point);
    if (is_new) entry->second = judge_.bound(point);
    return entry->second;
  }

  /// At its best it would be worse than a parent, or in the first generation miss the constraints.
  static bool is_hopeless(const Score& bound, const Population& parents) {
    if (parents.empty()) return bound.violation > 0;
    return std::ranges::any_of(
        parents, [&](const Individual& parent) { return dominates(parent.score, bound); });
  }

  /// The standard's distributions differ between libraries, and a seed must not.
  std::int64_t below(std::int64_t limit) { return static_cast<std::int64_t>(random_() % limit); }

  const Coordinates& tournament(const Population& ranked) {
    const std::int64_t first = below(std::ssize(ranked));
    return ranked[std::min(first, below(std::ssize(ranked)))].genes;
  }

  Coordinates child_of(const Population& parents) {
    Coordinates genes = tournament(parents);
    const Coordinates& mate = tournament(parents);
    const bool cross = below(2) == 0;
    for (std::size_t axis = 0; axis < genes.size(); ++axis) {
      if (cross && below(2) == 0) genes[axis] = mate[axis];
      if (below(std::ssize(genes)) == 0) genes[axis] = mutated(genes[axis], grid_.sizes[axis]);
    }
    return genes;
  }

  /// Mostly a short step, and now and then a jump.
  int mutated(int gene, int size) {
    if (below(5) == 0) return static_cast<int>(below(size));
    const int step = 1 + static_cast<int>(below(1 + size / 10));
    return std::clamp(gene + (below(2) == 0 ? step : -step), 0, size - 1);
  }

  const Grid& grid_;
  const Judge& judge_;
  std::mt19937_64 random_;
  std::unordered_set<PointIndex> seen_;
  std::unordered_map<PointIndex, Score> bounds_;
};

}  // namespace

void search_nsga2(const Grid& grid, const SearchLimits& limits, const Judge& judge) {
  // As many generations as children in each, whatever the number of workers.
  const auto brood = static_cast<std::int64_t>(std::ceil(std::sqrt(limits.budget)));
  Breeder breeder(grid, limits.seed, judge);
  Population population;
  while (breeder.bred() < limits.budget) {
    std::vector<PointIndex> children;
    while (std::ssize(children) < brood && breeder.bred() < limits.budget) {
      children.push_back(breeder.next(population));
    }
    const std::vector<Score> scores = judge.score(children);
    for (std::size_t i = 0; i < children.size(); ++i) {
      population.push_back({grid.coordinates(children[i]), scores[i]});
    }
    population = survivors_of(std::move(population), 2 * brood);
  }
}

}  // namespace takt
