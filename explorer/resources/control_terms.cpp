#include <algorithm>
#include <numeric>

#include "explorer/resources/terms.h"
#include "isa/instructions/encoding.h"
#include "isa/instructions/latency.h"
#include "isa/registers.h"
#include "models/port_timing.h"
#include "support/integer.h"

namespace takt {
namespace {

/// The words that takt_store_unit may have read and not yet sent.
constexpr std::int64_t kStoreCredits = next_power_of_two(kScratchpadReadCycles + 4);
/// A LUT takes three units' counts, each with its enable.
constexpr std::int64_t kUnitsInOneLut = 3;
/// A wider takt_fifo that suits LUT memory has a register for only the low byte of its head.
constexpr std::int64_t kWidestHeldHead = 256, kLutRamRows = 64;
/// takt_host_link and takt_board_memory without their data paths, as Yosys maps them alone.
constexpr Area kBoardControl{.lut = 300, .ff = 150};

std::int64_t length_bits(const Hardware& hardware) {
  return std::max<std::int64_t>(index_bits(hardware.burst_words), 1);
}

bool has_profiler(const Hardware& hardware) {
  return hardware.config.bus.address_bits > kSmallAddressBits;
}

void add_fifo(ResourceTally& tally, std::int64_t width, std::int64_t depth) {
  tally.logic("takt_fifo.instances", 1);
  if (depth == 1) return tally.count("takt_fifo", {.ff = 1}, width);
  const std::int64_t rows = next_power_of_two(depth);
  const std::int64_t held = width > kWidestHeldHead && depth <= kLutRamRows ? 8 : width;
  tally.rams("takt_fifo", 1, {rows, held});
  if (held < width)
    tally.rams("takt_fifo", 1, {.depth = rows, .width = width - held, .is_registered = false});
  tally.logic("takt_fifo.pointer_bits", index_bits(depth));
}

/// The two streams, which the top level has except on Lattice boards.
void add_streams(ResourceTally& tally) {
  const BusConfig& bus = tally.hardware.config.bus;
  tally.logic("top.address_bits", bus.address_bits);
  tally.logic("top.instances", 1);
  tally.luts("top.port_bits", bus.bits);
}

/// The registers, the arbiter, fetch and dispatch.
void add_processor(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const Config& config = hardware.config;
  const std::int64_t bus = 8 * std::int64_t{hardware.bus_bytes};
  tally.logic("takt_processor.instances", 1);
  tally.logic("takt_processor.address_bits", config.bus.address_bits);
  tally.logic("takt_processor.counter_bits", config.fetch.counter_bits);
  tally.flip_flops("takt_processor.bus_bits", bus);
  add_fifo(tally, bus, config.fetch.blocks * hardware.block_words);
  if (has_profiler(hardware)) {
    tally.rams("takt_profiler", 1, {kProfilerMarks, 32});
    tally.logic("takt_profiler.instances", 1);
  }
  if (has_index(hardware)) {
    tally.logic("takt_index_unit.instances", 1);
    tally.luts("takt_index_unit.bus_bits", bus);
  }
  if (!has_loops(hardware)) return;
  const std::int64_t word_bytes = std::min(hardware.bus_bytes, LoopCycles::kMostWordBytes);
  tally.rams("takt_unroller", 1,
             {std::max<std::int64_t>(config.fetch.loop_memory / word_bytes, 2), 8 * word_bytes});
  tally.logic("takt_unroller.instances", 1);
  tally.logic("takt_unroller.bus_bits", bus);
}

void add_sequencers(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const Encoding encoding(hardware);
  const std::int64_t bus = 8 * std::int64_t{hardware.bus_bytes};
  int operand_bits = 0;
  for (const OpcodeInfo& entry : kOpcodes) {
    const std::vector<int>& fields = encoding.field_bits(entry.opcode);
    operand_bits = std::max(operand_bits, std::reduce(fields.begin(), fields.end()));
  }
  std::int64_t units = 0;
  for (int unit = 0; unit < kUnitCount; ++unit) {
    if (!hardware.has(Unit(unit))) continue;
    ++units;
    std::int64_t beats = 0;
    for (const OpcodeInfo& entry : kOpcodes) {
      if ((entry.units >> unit & 1) != 0 && entry.feature(hardware))
        beats = std::max<std::int64_t>(beats, encoding.beats(entry.opcode));
    }
    add_fifo(tally, bus, hardware.config.fetch.queue_depth * beats);
    tally.logic("takt_sequencer.instances", 1);
    tally.logic("takt_sequencer.counter_bits", hardware.config.fetch.counter_bits);
    tally.luts("takt_sequencer.beats", beats);
    tally.flip_flops("takt_sequencer.instruction_bits",
                     std::min<std::int64_t>(beats * bus, encoding.header_bits() + operand_bits));
  }
  // Each sequencer reads two counts, and the registers, run control and the profiler one each.
  const std::int64_t readers = 2 * units + (has_profiler(hardware) ? 3 : 2);
  tally.luts("takt_retired_count.bits", readers * hardware.config.fetch.counter_bits);
  tally.luts("takt_retired_count.unit_bits", readers * hardware.config.fetch.counter_bits *
                                                 std::max<std::int64_t>(units - kUnitsInOneLut, 0));
}

void add_transfers(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const std::int64_t bytes = hardware.bus_bytes;
  const std::int64_t descriptor = kSelectorBits + hardware.address_bits + length_bits(hardware) +
                                  2 * std::max<std::int64_t>(index_bits(bytes), 1) + 1;
  for (const std::int64_t width : {descriptor, descriptor, std::int64_t{1}})
    add_fifo(tally, width, hardware.outstanding);
  add_fifo(tally, 9 * bytes + 1, kStoreCredits);
  tally.logic("takt_transfer_walker.dram_address_bits", hardware.config.bus.address_bits);
  tally.logic("takt_transfer_walker.address_bits", hardware.address_bits);
  tally.logic("takt_load_unit.address_bits", hardware.address_bits);
  tally.logic("takt_load_unit.bus_bytes", bytes);
  tally.logic("takt_store_unit.address_bits", hardware.address_bits);
  tally.logic("takt_store_unit.bus_bytes", bytes);
  if (Encoding(hardware).runs(Unit::Store, Opcode::Move))
    tally.flip_flops("takt_store_unit.moved_bits", 9 * bytes + hardware.address_bits);
}

/// The choice of what the store unit reads, the buffer, and the rotators that wide memories share.
void add_link(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const std::int64_t bytes = hardware.bus_bytes;
  std::int64_t sources = hardware.scratchpad(kBuffer).bytes > 0 ? 1 : 0;
  for (int unit = index(Unit::Conv); unit < kUnitCount; ++unit)
    sources += hardware.has(Unit(unit)) ? 1 : 0;
  // A LUT takes three sources, each with its enable.
  tally.luts("takt_link.choices", 8 * bytes * ceil_div(sources, 3));
  add_memory(tally, kBuffer, bytes, bytes);
  if (!hardware.config.wide_memories) return;
  // The data of a read and of LOAD, and the strobes of LOAD and of MOVE.
  for (const int lane_bits : {8, 8, 1, 1}) add_rotator(tally, bytes, lane_bits);
}

/// Each direction has a bank for each port, and a crossbar.
void add_ports(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const BusConfig& bus = hardware.config.bus;
  const std::int64_t ports = bus.ports, words = std::int64_t{1} << length_bits(hardware);
  const std::int64_t slots = kWriteSlotsPerPort * ports;
  const std::int64_t read_rows = std::max<std::int64_t>(next_power_of_two(bus.outstanding), 2);
  tally.rams("takt_read_ports", ports, {read_rows * ports * words, bus.bits + 1});
  tally.logic("takt_read_ports.ports", ports);
  tally.flip_flops("takt_read_ports.bus_bits", ports * bus.bits);
  tally.luts("takt_read_ports.choices", ports * bus.bits * choice_luts(ports));
  tally.rams(
      "takt_write_ports", ports,
      {.depth = slots * words, .width = bus.bits + hardware.port_bytes, .is_registered = false});
  tally.logic("takt_write_ports.ports", ports);
  tally.flip_flops("takt_write_ports.bus_bits", ports * bus.bits);
  tally.luts("takt_write_ports.choices", ports * bus.bits * choice_luts(ports));
  for (const std::int64_t width : {1 + length_bits(hardware), index_bits(ports), index_bits(ports)})
    add_fifo(tally, width, hardware.outstanding);
  for (std::int64_t port = 0; port < ports; ++port) {
    add_fifo(tally, index_bits(slots * words), slots);
    add_fifo(tally, 1, hardware.outstanding);
  }
}

}  // namespace

void add_control(ResourceTally& tally) {
  if (tally.board.flow != "nextpnr") add_streams(tally);
  add_processor(tally);
  add_sequencers(tally);
  add_transfers(tally);
  add_link(tally);
  if (tally.hardware.config.bus.ports > 1) add_ports(tally);
}

void add_board(ResourceTally& tally) {
  const std::int64_t bytes = tally.hardware.bus_bytes, memory = tally.board.program_bytes;
  tally.count("takt_board", kBoardControl);
  // The choice between the bus's data and the host's.
  tally.count("takt_board", {.lut = 1}, 8 * bytes);
  if (memory > tally.family.single_port_bytes)
    tally.rams("takt_board", 1,
               {.depth = memory / bytes, .width = 8 * bytes, .has_byte_enables = true});
}

}  // namespace takt
