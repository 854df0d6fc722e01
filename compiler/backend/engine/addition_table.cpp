#include "compiler/backend/engine/addition_table.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "compiler/backend/stored_clamp.h"

namespace takt {
namespace {

constexpr std::int64_t kOne = std::int64_t{1} << kTableFractionBits;
/// A round mends what the one before it broke, which is seldom anything.
constexpr int kMostRounds = 64;

using Worths = std::array<std::int64_t, kTableEntries>;

Worths real_worths(const Tensor& operand, double factor) {
  Worths worths{};
  for (int i = 0; i < kTableEntries; ++i) {
    const std::int64_t centred = info(operand.type).lowest + i - operand.zero_point();
    const double worth = static_cast<double>(centred * kOne) * operand.scale() * factor;
    worths[i] = std::llround(std::clamp(worth, -0x1p40, 0x1p40));
  }
  return worths;
}

/// A worth that no `other` can bring back into the result's range, as a mask's, may be any such.
void saturate_beyond(Worths& worths, const Worths& other) {
  constexpr std::int64_t kBeyondAnyByte = 2 * kTableEntries * kOne;
  const auto [least, most] = std::ranges::minmax(other);
  for (std::int64_t& worth : worths)
    worth = std::clamp(worth, -most - kBeyondAnyByte, kBeyondAnyByte - least);
}

bool narrow_to_words(const Worths& worths, std::array<std::int32_t, kTableEntries>& words) {
  std::ranges::transform(worths, words.begin(), saturate_i32);
  return std::ranges::equal(worths, words);
}

// Real worths give the right byte except within the framework's own rounding error of a tie. Each
// pair bounds the sum of its two worths, and Bellman-Ford relaxation meets all the bounds.
std::optional<AdditionTable> relax_worths(const Graph& graph, const Node& node, Rounding rounding) {
  const Tensor &a = graph[node.inputs[0]], &b = graph[node.inputs[1]], &y = graph[node.outputs[0]];
  const auto& binary = std::get<op::Binary>(node.operation);
  const auto [lowest, highest] = stored_clamp(y, binary.clamp);
  if (lowest > highest) return std::nullopt;
  const ByteFunction function = byte_function(graph, node, rounding);
  const auto a_lowest = static_cast<int>(info(a.type).lowest),
             b_lowest = static_cast<int>(info(b.type).lowest);
  std::vector<std::int32_t> results;
  results.reserve(std::size_t{kTableEntries} * kTableEntries);
  for (int i = 0; i < kTableEntries; ++i) {
    for (int j = 0; j < kTableEntries; ++j) results.push_back(function(a_lowest + i, b_lowest + j));
  }

  Worths first = real_worths(a, 1.0 / y.scale());
  Worths second =
      real_worths(b, (binary.kind == op::Binary::Kind::Subtract ? -1.0 : 1.0) / y.scale());
  saturate_beyond(second, first);
  saturate_beyond(first, second);
  const std::int32_t zero = y.zero_point();
  const bool to_even = rounding == Rounding::Even;
  for (int round = 0; round < kMostRounds; ++round) {
    bool changed = false;
    const std::int32_t* result = results.data();
    for (std::int64_t& left : first) {
      for (std::int64_t& right : second) {
        const std::int64_t whole = *result - zero, sum = left + right;
        const std::int64_t least =
            whole * kOne - kOne / 2 + ((to_even ? whole % 2 != 0 : whole <= 0) ? 1 : 0);
        const std::int64_t most =
            whole * kOne + kOne / 2 - ((to_even ? whole % 2 != 0 : whole >= 0) ? 1 : 0);
        if (sum > most && *result < highest) left -= sum - most;
        if (sum<least&& * result> lowest) right += least - sum;
        changed = changed || left + right != sum;
        ++result;
      }
    }
    if (changed) continue;
    AdditionTable table{};
    if (narrow_to_words(first, table.first) && narrow_to_words(second, table.second)) return table;
    break;
  }
  return std::nullopt;
}

}  // namespace

std::optional<AdditionTable> fit_addition(const Graph& graph, const Node& node, Rounding rounding) {
  // A fit takes as long as compiling a small network, and every point of a sweep asks for the same.
  constexpr std::size_t kMostKept = 256;
  thread_local std::map<std::vector<double>, std::optional<AdditionTable>> fitted;
  const auto& binary = std::get<op::Binary>(node.operation);
  const auto [lowest, highest] = stored_clamp(graph[node.outputs[0]], binary.clamp);
  std::vector<double> key{static_cast<double>(binary.kind), static_cast<double>(rounding),
                          static_cast<double>(lowest), static_cast<double>(highest)};
  for (const TensorId id : {node.inputs[0], node.inputs[1], node.outputs[0]}) {
    key.insert(key.end(), {static_cast<double>(graph[id].type), graph[id].scale(),
                           static_cast<double>(graph[id].zero_point())});
  }
  if (const auto known = fitted.find(key); known != fitted.end()) return known->second;
  if (fitted.size() == kMostKept) fitted.clear();
  return fitted.emplace(std::move(key), relax_worths(graph, node, rounding)).first->second;
}

}  // namespace takt
