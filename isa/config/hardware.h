// The structure that follows from a config: units, scratchpads, engines and widths.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "isa/config/config.h"

namespace takt {

enum class Unit : std::uint8_t { Load, Store, Conv, Fc, Mma, Vector, Custom };
inline constexpr std::array<std::string_view, 7> kUnitNames{"load", "store",  "conv",  "fc",
                                                            "mma",  "vector", "custom"};
inline constexpr int kUnitCount = kUnitNames.size();
constexpr int index(Unit unit) { return static_cast<int>(unit); }
constexpr std::string_view name_of(Unit unit) { return kUnitNames[index(unit)]; }

/// A scratchpad's job within its unit. Weights also holds the second operand of MAP, GATHER and
/// CUSTOM.
enum class Role : std::uint8_t { Input, Weights, Parameters, Output, Work, Residual, Buffer };
inline constexpr std::array<std::string_view, 6> kRoleNames{"input",  "weights", "parameters",
                                                            "output", "work",    "residual"};
/// Those that a unit can have; the one buffer belongs to none.
inline constexpr int kRoleCount = kRoleNames.size();

/// A scratchpad; its value is its encoding.
enum class Memory : std::uint8_t {};
constexpr int index(Memory memory) { return static_cast<int>(memory); }
/// Holds tensors between layers. Only MOVE reaches it, so it counts as the store unit's.
inline constexpr Memory kBuffer{(kUnitCount - index(Unit::Conv)) * kRoleCount};
inline constexpr int kMemoryCount = index(kBuffer) + 1;
constexpr Memory memory_of(Unit unit, Role role) {
  return static_cast<Memory>((index(unit) - index(Unit::Conv)) * kRoleCount +
                             static_cast<int>(role));
}
constexpr Unit unit_of(Memory memory) {
  if (memory == kBuffer) return Unit::Store;
  return static_cast<Unit>(index(memory) / kRoleCount + index(Unit::Conv));
}
constexpr Role role_of(Memory memory) {
  return memory == kBuffer ? Role::Buffer : static_cast<Role>(index(memory) % kRoleCount);
}
constexpr bool load_fills(Memory memory) {
  return role_of(memory) <= Role::Parameters || role_of(memory) == Role::Residual;
}
constexpr bool move_fills(Memory memory) { return load_fills(memory) || memory == kBuffer; }
/// With STORE or MOVE.
constexpr bool store_unit_reads(Memory memory) {
  return role_of(memory) == Role::Output || memory == kBuffer;
}
/// Such as "conv.input".
std::string name_of(Memory memory);

/// From asking a scratchpad until its bytes are at the bus's port.
inline constexpr int kScratchpadReadCycles = 3;

/// Banks and a rotator: each cycle, one write and one read of consecutive granules from any
/// granule on. Addresses count bytes.
struct Scratchpad {
  std::int64_t bytes = 0;  // 0 if the processor lacks it
  int granule = 1;         // bytes in a bank; addresses and lengths are multiples of it
  int banks = 1;           // a power of two, enough for the wider of its ports
  int word_bytes = 0;      // if not 0, it is built as two banks of words this wide instead
  int read_alignment = 1;  // its engine reads only from multiples of this
};

/// What an integer engine reads from its Parameters memory for each output channel. An fp32 engine
/// reads one float, the bias.
struct ChannelParameters {
  std::int32_t bias;
  Scale scale;
  std::int32_t unused;
};

/// The types that an engine is built for. An instruction may name their unsigned twins too.
struct EngineFormat {
  ElementType input = ElementType::F32, weight = ElementType::F32;
  ElementType accumulator = ElementType::F32, output = ElementType::F32;
};

/// The datapath of DOT (conv, fc, mma) or WINDOW (vector).
struct Engine {
  EngineFormat format;
  int threads = 0;        // output channels side by side; 0 if there is no engine
  int taps = 0;           // products that a thread sums each cycle
  bool per_lane = false;  // WINDOW: each thread reads its own input element
  int accumulators = 0;
  int requantisers = 0;
  int parameter_bytes = 0;  // per output channel
  bool wide = false;        // also takes 16-bit operands
  /// Products that a cascade of multipliers sums; 0 if trees of adders do.
  int chain_length = 0;
  bool narrow = false;  // its results are only clamped bytes
  bool has_table = false, has_residual = false;
  int read_cycles = 0;  // of its scratchpads
  /// The rows that a step of packed weights takes; 0 if it cannot unpack them.
  int packed_rows = 0;
};

/// Packed weights begin each step with a row of highest values and a row of spacings.
inline constexpr int kPackedHeaderRows = 2;

/// The drain's table has an entry for each byte. In the parameters scratchpad an entry takes the
/// place of a channel's record.
inline constexpr int kTableEntries = 256;
/// A table of bytes packs four into each `first`, so that it loads in a quarter of the time.
inline constexpr int kByteTableEntries = kTableEntries / 4;
struct TableEntry {
  /// With Lookup::Table, the result for q is byte q / 64 of entry q % 64's `first`. With
  /// Lookup::Residual, these are the worth of a result and of a residual, with kTableFractionBits.
  std::int32_t first, second;
  std::array<std::int32_t, 2> unused{};
};
inline constexpr int kTableFractionBits = 20;
/// A narrow drain's scales are below 2^8, as any larger one gives the same bytes.
inline constexpr int kLargestNarrowShift = 8;

struct Hardware {
  explicit Hardware(Config from);

  Config config;
  /// A bus word, which the core moves in a cycle, is as wide as all ports together. A burst
  /// travels through one port, where each of its words takes `bus.ports` beats.
  int bus_bytes = 0, port_bytes = 0;
  int burst_words = 0, block_words = 0;  // in the longest burst of data, and of code
  int outstanding = 0;                   // bursts, over all ports
  int alu_lanes = 0;                     // 32-bit lanes of MAP; 0 without the ALU
  int row_lanes = 0;                     // of ROW; 0 without it
  int custom_lanes = 0;                  // 0 without the module
  int address_bits = 0;                  // holds the size of the largest scratchpad
  int count_bits = 0;                    // of an instruction's loop counts
  int read_cycles = 0;                   // that a compute unit waits for a scratchpad
  bool alu_has_float = false;

  bool has(Unit unit) const;
  /// Whether an instruction may name this type.
  bool knows(ElementType type) const;
  const Engine& engine(Unit unit) const { return engines_[index(unit)]; }
  const Scratchpad& scratchpad(Memory memory) const { return scratchpads_[index(memory)]; }
  std::int64_t capacity(Unit unit, Role role) const {
    return scratchpad(memory_of(unit, role)).bytes;
  }
  std::int64_t largest_count() const { return (std::int64_t{1} << count_bits) - 1; }
  std::int64_t peak_macs_per_cycle(Unit unit) const;

 private:
  Scratchpad& add_scratchpad(Memory memory, std::int64_t bytes, int granule,
                             std::int64_t port_bytes);
  void add_engine(Unit unit, const EngineConfig& module, std::int64_t threads, std::int64_t taps);
  void add_custom();

  std::array<Engine, kUnitCount> engines_{};
  std::array<Scratchpad, kMemoryCount> scratchpads_{};
};

}  // namespace takt
