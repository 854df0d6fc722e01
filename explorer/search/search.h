// Strategies that choose which points of a space to simulate. They know nothing of processors.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace takt {

/// A point's place in the grid, whose last axis varies fastest.
using PointIndex = std::int64_t;
/// A choice on each axis. Neighbouring choices are taken to be alike.
using Coordinates = std::vector<int>;

struct Grid {
  std::vector<int> sizes;

  std::int64_t count() const;
  Coordinates coordinates(PointIndex index) const;
  PointIndex index(const Coordinates& coordinates) const;
};

struct Score {
  std::vector<double> objectives;  // lower is better
  double violation = 0;            // how far it is from meeting the constraints
};

/// Whether `a` is nearer the constraints, or as near and worse in nothing and better in something.
bool dominates(const Score& a, const Score& b);
/// The indices of the scores that no other dominates, in the order of their objectives.
std::vector<std::size_t> pareto_front(const std::vector<Score>& scores);
/// That front, then the front of the rest, and so on, up to `most` of them.
std::vector<std::vector<std::size_t>> pareto_fronts(const std::vector<Score>& scores,
                                                    std::size_t most);

struct Judge {
  /// Simulates them. A strategy never asks for a point twice.
  std::function<std::vector<Score>(const std::vector<PointIndex>&)> score;
  /// Optional, and far cheaper: a score that simulating the point cannot better.
  std::function<Score(PointIndex)> bound;
};

struct SearchLimits {
  std::int64_t budget = 0;  // points; at most the grid's count
  std::uint64_t seed = 1;
  /// Points asked for at once, where the strategy is free to choose. The default bounds memory, and
  /// is long enough that workers seldom wait for the end of a batch.
  std::int64_t batch = 2048;
};

struct Strategy {
  std::string name;
  bool adaptive;  // its choices depend on scores, so it cannot be cut into shards
  void (*run)(const Grid&, const SearchLimits&, const Judge&);
};

/// The first is the default.
const std::vector<Strategy>& all_strategies();

void search_grid(const Grid& grid, const SearchLimits& limits, const Judge& judge);
void search_random(const Grid& grid, const SearchLimits& limits, const Judge& judge);
void search_nsga2(const Grid& grid, const SearchLimits& limits, const Judge& judge);

}  // namespace takt
