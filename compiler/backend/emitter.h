// Collects instructions in an order that would be correct on a one-at-a-time machine. `finish`
// overlaps them and derives every wait from their addresses, so a lowering never thinks of timing.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include <utility>
#include "compiler/backend/assembler.h"
#include "compiler/backend/instruction_budget.h"
#include "compiler/backend/view.h"
#include "isa/instructions/instruction.h"
#include "isa/program/program.h"

namespace takt {

/// A stretch of a scratchpad.
struct Slot {
  Memory memory{};
  std::int32_t address = 0;
  std::int64_t position = -1;  // in the ring's history
};

/// Ends the lowering of a layer whose length is all that was wanted.
struct LayerForeseen {};
/// Every slot begins at a multiple of this: where its engine can read, and at least at a word.
constexpr int slot_alignment(const Scratchpad& pad) {
  return pad.read_alignment > 4 ? pad.read_alignment : 4;
}

/// Whether a layer of so many instructions takes turns between two slots, and leaves the rest of a
/// ring unused, so that it folds into loops.
bool takes_short_laps(const Hardware& hardware, double instructions);

/// Constants that one or more instructions read: packed in DRAM once, and loaded when not on chip.
struct Packed {
  std::int64_t address = -1;
  Slot slot;
  bool is_shared = false;  // under a name
};

class Emitter {
 public:
  /// Constants are addressed from here until `finish` knows where they go.
  static constexpr std::int64_t kConstants = Assembler::kConstants;
  /// From this many instructions on, it pays to foresee the length of the whole program.
  static constexpr std::int64_t kLongProgram = 250'000;

  enum class Mode : std::uint8_t {
    Assemble,
    Count,   // only checks the limits
    Foresee  // and judges a long layer by its start, which LayerForeseen ends
  };

  Emitter(const Hardware& hardware, bool with_values)
      : hardware_(hardware), with_values_(with_values), budget_(hardware), assembler_(hardware) {}
  void set_mode(Mode mode) { mode_ = mode; }
  /// Called once, when the program turns out to be long.
  std::function<void()> on_long_program;
  const Hardware& hardware() const { return hardware_; }
  bool with_values() const { return with_values_; }

  /// Instructions from now on belong to this entry of Program::layers.
  void set_layer(std::uint32_t layer) { layer_ = layer; }
  std::uint32_t layer() const { return layer_; }
  /// Counts a layer as running on a unit, though another layer's instructions do its work.
  void credit(std::uint32_t layer, Unit unit);
  /// Lists the layer under this unit, though others help with it.
  void set_main_unit(Unit unit) { main_units_[layer_] = unit; }
  /// A layer's main unit, or else those that have instructions of it, a bit for each.
  unsigned units_of(std::uint32_t layer) const {
    const auto main = main_units_.find(layer);
    return main != main_units_.end() ? bit(main->second) : budget_.units_of(layer);
  }
  void emit(Opcode opcode, Unit unit, const Operands& operands);
  /// Says that the layer will take at least `count` more instructions for its work on `unit`, and
  /// refuses at once if that is too many.
  void expect_instructions(double count, Unit unit);
  /// Refuses unless the bus can address this many bytes.
  void expect_dram(std::int64_t bytes) const;

  /// The next stretch of a scratchpad, used as a ring: it overwrites the oldest. A slot of up to
  /// half the scratchpad never overlaps the one before it, which is what double-buffers a lowering.
  /// Any older slot may be gone, so ask `intact` before using one.
  Slot allocate(Memory memory, std::int64_t bytes);
  /// Whether the ring has not yet come round to `slot`.
  bool intact(const Slot& slot);

  /// Copies between a view and a scratchpad, where the elements have the byte strides `strides`
  /// (row-major and dense if empty). Any rank and counts; it takes as many instructions as it must.
  /// A run is as long as the innermost axes are contiguous on both sides.
  void load(const View& from, Memory memory, std::int64_t address, const Shape& strides = {});
  void store(Memory memory, std::int64_t address, const View& to, const Shape& strides = {});
  /// Between views of one shape, in the buffer and in DRAM.
  void store_from_buffer(const View& from, const View& to);
  /// With `bus.indexed`: reads an index from DRAM, and checks it against its table. The indexed
  /// transfers that follow are given the table's first entry, and reach the entry that it names.
  void set_index(const Index& index);
  void load_indexed(const View& from, Memory memory, std::int64_t address,
                    const Shape& strides = {});
  void store_indexed(Memory memory, std::int64_t address, const View& to,
                     const Shape& strides = {});
  /// Every `store` that `work` makes is indexed.
  void with_indexed_stores(const std::function<void()>& work);
  /// Consecutive bytes over the on-chip link.
  void move(Memory from, std::int64_t from_address, Memory to, std::int64_t to_address,
            std::int64_t bytes);

  /// Adds `bytes` of constants and returns their address. `fill` runs at once, on zeroed bytes,
  /// unless the program is for timing only. The memory map lists them under `region_name`.
  std::int64_t constant(std::int64_t bytes,
                        const std::function<void(std::span<std::uint8_t>)>& fill,
                        const std::string& region_name = "tables");

  /// Constants that several layers share, such as the steps of a recurrence. The name must settle
  /// their every byte.
  Packed& shared(const std::string& name) {
    return shared_.try_emplace(name, Packed{.is_shared = true}).first->second;
  }
  /// For each of the first layers, the first one that does the same work in another step.
  void set_alike_layers(std::vector<std::uint32_t> layers) {
    assembler_.alike_layers = std::move(layers);
  }
  /// As `constant`, but a layer takes those of the first layer alike, in their order.
  std::int64_t step_constant(std::int64_t bytes,
                             const std::function<void(std::span<std::uint8_t>)>& fill,
                             const std::string& region_name);

  /// Whether the drain of an array still has the table of this name. If not, the caller loads it.
  bool keeps_table(Unit unit, const std::string& name);
  /// The same for ROW's table, by its address among the constants.
  bool keeps_row_table(std::int64_t address) {
    return std::exchange(row_table_, address) == address;
  }

  /// Lays constants and code out from `first_free` on, and writes the code, regions and sizes.
  void finish(std::int64_t first_free, Program& program) &&;

 private:
  struct Ring {
    std::int64_t position = 0;  // bytes handed out or skipped so far
    int slots = 0;              // in this lap
    std::uint32_t layer = 0;    // of the last slot
    std::int64_t last_address = 0;
    int laps_without_reuse = 0;
  };
  /// The start of a layer that expects `count` instructions on `unit`.
  struct Sample {
    std::uint32_t layer;
    Unit unit;
    double count;
    InstructionBudget::Counts before;
  };
  void transfer(Opcode opcode, Memory memory, std::int64_t address, const Shape& strides,
                const View& far, bool indexed = false);
  void notice_length(double instructions);
  void extrapolate_sample();

  const Hardware& hardware_;
  bool with_values_;
  std::uint32_t layer_ = 0;
  std::optional<std::uint32_t> long_layer_;  // the last one that expected many instructions
  Mode mode_ = Mode::Assemble;
  std::optional<Sample> sample_;
  InstructionBudget budget_;
  Assembler assembler_;
  std::array<Ring, kMemoryCount> rings_{};
  std::vector<Region> constants_;
  std::map<std::string, Packed> shared_;
  struct StepConstant {
    std::int64_t address, bytes;
  };
  std::map<std::uint32_t, std::vector<StepConstant>> step_constants_;  // by layer
  std::array<std::string, kUnitCount> tables_;
  std::int64_t row_table_ = -1;
  std::map<std::uint32_t, Unit> main_units_;
  bool indexes_stores_ = false;
  // Kept from one transfer to the next, since allocating them takes longer than the rest.
  Shape dense_strides_;
  std::vector<PairedAxis> axes_;
};

}  // namespace takt
