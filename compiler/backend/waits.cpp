#include "compiler/backend/waits.h"

#include <algorithm>
#include <utility>

namespace takt {

void add_waits(std::span<Instruction> instructions, const Dependencies& dependencies,
               const std::vector<int>& order, UnitCounts& earlier,
               const std::function<void(Instruction&, int)>& output) {
  struct Placed {
    UnitCounts at_end;  // how many instructions each unit is known to have retired
    int rank;
    Unit unit;
  };
  std::vector<Placed> placed(instructions.size());
  std::array<bool, kUnitCount> has_begun{};
  std::array<UnitCounts, kUnitCount> known{};
  for (int u = 0; u < kUnitCount; ++u) known[u][u] = earlier[u];
  // A scratchpad has one write port, which a LOAD and a MOVE must not want at once.
  std::array<int, kMemoryCount> last_filler;
  last_filler.fill(-1);

  std::vector<int> awaited;
  int next_rank = 0;
  for (const int i : order) {
    Instruction& instruction = instructions[i];
    awaited.assign(dependencies[i].begin(), dependencies[i].end());
    if (instruction.opcode == Opcode::Load || instruction.opcode == Opcode::Move) {
      const auto& transfer = std::get<Transfer>(instruction.operands);
      int& filler =
          last_filler[instruction.opcode == Opcode::Load ? transfer.memory : transfer.far_memory];
      if (filler >= 0) awaited.push_back(filler);
      filler = i;
    }

    const int self = index(instruction.unit);
    UnitCounts& knowledge = known[self];
    std::size_t used = 0;
    const auto wait_for = [&](Unit unit, std::int32_t count) {
      if (knowledge[index(unit)] >= count) return false;
      if (used == instruction.waits.size()) {
        Instruction nop{Opcode::Nop, instruction.unit, Nothing{},
                        std::exchange(instruction.waits, {})};
        output(nop, i);
        ++knowledge[self];
        used = 0;
      }
      instruction.waits[used++] = {unit, count};
      knowledge[index(unit)] = count;
      return true;
    };
    // Waiting for a later instruction often implies the earlier ones.
    const auto later = [&](int a, int b) { return placed[a].rank > placed[b].rank; };
    for (; !awaited.empty(); awaited.pop_back()) {
      std::iter_swap(std::ranges::min_element(awaited, later), awaited.end() - 1);
      const Placed& other = placed[awaited.back()];
      if (!wait_for(other.unit, other.at_end[index(other.unit)])) continue;
      for (int u = 0; u < kUnitCount; ++u) knowledge[u] = std::max(knowledge[u], other.at_end[u]);
    }
    if (!std::exchange(has_begun[self], true)) {
      for (int u = 0; u < kUnitCount; ++u) wait_for(Unit(u), earlier[u]);
    }
    ++knowledge[self];
    placed[i] = {knowledge, next_rank++, instruction.unit};
    output(instruction, i);
  }
  for (int u = 0; u < kUnitCount; ++u) earlier[u] = known[u][u];
}

}  // namespace takt
