#include "explorer/fitting/least_squares.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace takt {
namespace {

/// A term's amount in each of the samples that have it.
using SparseColumn = std::vector<std::pair<std::size_t, double>>;

constexpr int kDescentSweeps = 20'000;
constexpr std::array kLogicKinds{&Area::lut, &Area::ff};

/// The weights, none negative, with which the columns come nearest to `residual`.
std::vector<double> nonnegative_least_squares(const std::vector<SparseColumn>& columns,
                                              std::vector<double> residual) {
  // Short steps let columns that the samples cannot tell apart share what they explain.
  constexpr double kStepShare = 0.25;
  std::vector<double> weights(columns.size());
  for (int sweep = 0; sweep < kDescentSweeps; ++sweep) {
    for (std::size_t c = 0; c < columns.size(); ++c) {
      double norm = 0, along = 0;
      for (const auto& [row, amount] : columns[c]) {
        norm += amount * amount;
        along += amount * residual[row];
      }
      if (norm == 0) continue;
      const double step = std::max(kStepShare * along / norm, -weights[c]);
      weights[c] += step;
      for (const auto& [row, amount] : columns[c]) residual[row] -= step * amount;
    }
  }
  return weights;
}

/// What a sample's terms have to explain.
double uncounted(const PartSample& sample, double Area::*kind) {
  double cells = sample.synthesised.*kind;
  for (const auto& [part, area] : sample.structure.counted) cells -= area.*kind;
  return cells;
}

}  // namespace

LogicWeights fit_terms(const std::vector<PartSample>& samples) {
  LogicWeights weights;
  for (std::size_t kind = 0; kind < kLogicKinds.size(); ++kind) {
    std::map<std::string_view, std::map<std::size_t, double>> amounts;
    std::vector<double> targets;
    for (const PartSample& sample : samples) {
      // The scatter of a sum of cells grows as its root.
      const double scatter = std::sqrt(std::max(sample.synthesised.*kLogicKinds[kind], 1.0));
      for (const LogicTerm& term : sample.structure.terms)
        amounts[term.name][targets.size()] += term.amount[kind] / scatter;
      targets.push_back(uncounted(sample, kLogicKinds[kind]) / scatter);
    }
    std::vector<SparseColumn> columns;
    columns.reserve(amounts.size());
    for (const auto& [term, rows] : amounts) columns.emplace_back(rows.begin(), rows.end());
    const std::vector<double> fitted = nonnegative_least_squares(columns, targets);
    for (std::size_t c = 0; const auto& [term, rows] : amounts)
      weights[std::string(term)][kind] = fitted[c++];
  }
  return weights;
}

LogicWeights fit_scale(const std::vector<PartSample>& samples, LogicWeights reference) {
  const LogicWeights complete = completed_weights(reference);
  reference[kOtherTerms] = complete.at(kOtherTerms);
  for (std::size_t kind = 0; kind < kLogicKinds.size(); ++kind) {
    double measured = 0, estimated = 0;
    for (const PartSample& sample : samples) {
      measured += uncounted(sample, kLogicKinds[kind]);
      for (const LogicTerm& term : sample.structure.terms)
        estimated += weigh(term, complete).*kLogicKinds[kind];
    }
    for (auto& [term, logic] : reference) logic[kind] *= measured / estimated;
  }
  return reference;
}

}  // namespace takt
