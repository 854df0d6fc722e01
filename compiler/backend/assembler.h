#pragma once

#include "compiler/backend/waits.h"
#include "isa/instructions/loop_folder.h"
#include "isa/program/program.h"

namespace takt {

/// Turns instructions in a one-at-a-time order into code: overlaps them, derives their waits, and
/// folds them into loops. It works in batches, so that its memory does not grow with the program.
class Assembler {
 public:
  /// Constant region r is addressed from kConstants + r * kRegionSpan until its place is known.
  static constexpr std::int64_t kConstants = std::int64_t{1} << 48;
  static constexpr std::int64_t kRegionSpan = std::int64_t{1} << 42;
  /// Batches do not overlap, which costs about one tile's time in this many instructions.
  static constexpr std::size_t kBatch = 1 << 17;

  explicit Assembler(const Hardware& hardware) : hardware_(hardware), folder_(hardware) {}

  void add(Opcode opcode, Unit unit, const Operands& operands, std::uint32_t layer);
  /// For each of the first layers, the first one that does the same work in another step.
  std::vector<std::uint32_t> alike_layers;
  std::uint32_t first_alike(std::uint32_t layer) const {
    return layer < alike_layers.size() ? alike_layers[layer] : layer;
  }
  /// Gives `program` its code and the layer of each instruction.
  void finish(const std::vector<Region>& constants, Program& program) &&;

 private:
  struct Relocation {
    std::uint32_t offset, region;
  };

  void assemble_batch();

  const Hardware& hardware_;
  std::vector<Instruction> batch_;
  std::vector<std::uint32_t> batch_layers_;
  Index last_index_{.count = 1};
  UnitCounts assembled_{};
  LoopFolder folder_;
  Bytes code_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> layer_runs_;  // a layer, and a length
  std::vector<Relocation> relocations_;
};

}  // namespace takt
