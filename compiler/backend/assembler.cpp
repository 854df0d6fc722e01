#include "compiler/backend/assembler.h"

#include <algorithm>
#include <numeric>

#include "compiler/backend/schedule.h"
#include "support/error.h"
#include "support/progress.h"

namespace takt {
namespace {

/// As much as kMostStoredInstructions take on the widest bus.
constexpr std::size_t kMostCodeBytes = std::size_t{1} << 30;

/// An instruction's group for folding is its layer, and below that its constant region from 1 on.
/// Layers differ in their scales, so a loop across them would form for a timing-only run's
/// stand-ins and not for the real ones, and the two runs would take different cycles. The steps
/// of a recurrence have the same scales in both, and so count as one layer.
constexpr int kGroupsOfALayer = 256;

/// Instructions are large, so the batch grows in few steps.
constexpr std::size_t kShortProgram = 2048;

std::int64_t* far_address_of(Instruction& instruction) {
  if (auto* transfer = std::get_if<Transfer>(&instruction.operands)) return &transfer->far_address;
  if (auto* lookup = std::get_if<Index>(&instruction.operands)) return &lookup->far_address;
  return nullptr;
}

}  // namespace

void Assembler::add(Opcode opcode, Unit unit, const Operands& operands, std::uint32_t layer) {
  if (batch_.size() == batch_.capacity())
    batch_.reserve(std::min(kBatch, std::max(kShortProgram, 8 * batch_.size())));
  batch_.push_back({opcode, unit, operands});
  batch_layers_.push_back(layer);
  if (batch_.size() == kBatch) assemble_batch();
}

void Assembler::assemble_batch() {
  check_cancelled();
  const Dependencies dependencies = find_dependencies(hardware_, batch_, last_index_);
  const auto output = [&](Instruction& instruction, int source) {
    int group = static_cast<int>(first_alike(batch_layers_[source])) * kGroupsOfALayer;
    if (std::int64_t* address = far_address_of(instruction); address && *address >= kConstants) {
      group += 1 + static_cast<int>((*address - kConstants) / kRegionSpan);
      *address %= kRegionSpan;
    }
    folder_.add(instruction, group);
    if (layer_runs_.empty() || layer_runs_.back().first != batch_layers_[source]) {
      layer_runs_.emplace_back(batch_layers_[source], 0);
    }
    ++layer_runs_.back().second;
  };
  add_waits(batch_, dependencies, schedule(hardware_, batch_, dependencies), assembled_, output);
  batch_.clear();
  batch_layers_.clear();
  folder_.flush(code_, [&](int group, std::size_t offset) {
    const unsigned region = group % kGroupsOfALayer;
    if (region > 0) relocations_.push_back({static_cast<std::uint32_t>(offset), region - 1});
  });
  if (code_.size() > kMostCodeBytes) {
    refuse("the code would pass {} MiB; raise fetch.loop_memory, or the scratchpads' sizes",
           kMostCodeBytes >> 20);
  }
}

void Assembler::finish(const std::vector<Region>& constants, Program& program) && {
  assemble_batch();
  // In a loop, this moves every turn's address.
  const Encoding encoding(hardware_);
  Bytes moved;
  Instruction instruction;
  for (const auto [offset, region] : relocations_) {
    encoding.decode(std::span(code_).subspan(offset), instruction);
    *far_address_of(instruction) += constants[region].address;
    moved.clear();
    encoding.append(instruction, moved);
    std::ranges::copy(moved, &code_[offset]);
  }
  program.code = std::move(code_);
  std::vector<std::uint32_t>& layers = program.layer_of_instruction;
  layers.reserve(std::reduce(assembled_.begin(), assembled_.end()));
  for (const auto& [layer, length] : layer_runs_) layers.insert(layers.end(), length, layer);
}

}  // namespace takt
