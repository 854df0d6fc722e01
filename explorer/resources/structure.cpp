#include "explorer/resources/structure.h"

#include <algorithm>

#include "explorer/resources/tally.h"
#include "isa/instructions/encoding.h"
#include "isa/instructions/map_operation.h"
#include "isa/registers.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr std::pair<std::string_view, std::string_view> kPartsOfModules[] = {
    {"takt_sequencer", "sequencer"},
    {"takt_load_unit", "transfer"},
    {"takt_store_unit", "transfer"},
    {"takt_compute_slot", "slot"},
    {"takt_fifo", "queue"},
    {"takt_scratchpad", "scratchpad"},
    {"takt_wide_scratchpad", "wide_scratchpad"},
    {"takt_record_memory", "records"},
    {"takt_rotator", "rotator"},
    {"takt_cascade_array", "cascade_array"},
    {"takt_narrow_result", "narrow_result"},
    {"takt_lookup", "lookup"},
    {"takt_engine", "engine"},
    {"takt_accumulators", "accumulators"},
    {"takt_byte_array", "byte_array"},
    {"takt_byte_lanes", "byte_array"},
    {"takt_resident_matrix", "matrix"},
    {"takt_integer_results", "results"},
    {"takt_float_results", "results"},
    {"takt_requantise", "requantiser"},
    {"takt_fp32_add", "float_adder"},
    {"takt_fp32_multiply", "float_multiplier"},
    {"takt_fp32_clamp", "float_clamp"},
    {"takt_alu", "alu"},
    {"takt_alu_integer", "alu_integer"},
    {"takt_alu_to_float", "alu_float"},
    {"takt_alu_from_float", "alu_float"},
    {"takt_custom_unit", "custom"}};

/// The choice of bank with the adder, and a share of the drain's multiplexer.
constexpr double kLutsOfSumBit = 2.2;

/// For each lane.
constexpr std::pair<AluBlock, int> kLutsOfAluBlocks[] = {{AluBlock::Exponential, 60},
                                                         {AluBlock::Logarithm, 20},
                                                         {AluBlock::Normaliser, 40},
                                                         {AluBlock::Matcher, 30},
                                                         {AluBlock::Tables, 30}};

void add_control(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const Config& config = hardware.config;
  const Encoding encoding(hardware);
  const std::int64_t bus = 8 * std::int64_t{hardware.bus_bytes},
                     far = encoding.field_bits(FieldKind::DramAddress);
  const std::int64_t near = hardware.address_bits, counter = config.fetch.counter_bits;
  const std::int64_t fill = bus + hardware.bus_bytes + near;

  tally.logic("control", 500 + 20 * far + 10 * counter, 300 + 9 * far + 2 * counter);
  tally.logic("control.bus", bus, 2 * bus);
  tally.fifo(bus, config.fetch.blocks * hardware.block_words);
  if (has_index(hardware)) tally.logic("control", 150 + 6 * far + 4 * near, 45 + far);
  if (has_loops(hardware)) {
    const std::int64_t word = 8 * std::min(hardware.bus_bytes, LoopCycles::kMostWordBytes);
    tally.logic("control", 600 + 2 * word + 1.25 * bus, 350 + 2 * word + bus);
    tally.rams("control", 1, {ceil_div(8 * config.fetch.loop_memory, word), word});
  }
  if (config.bus.address_bits > kSmallAddressBits) tally.rams("control", 1, {kProfilerMarks, 32});

  for (int u = 0; u < kUnitCount; ++u) {
    if (!hardware.has(Unit(u))) continue;
    std::int64_t beats = 0;
    for (const OpcodeInfo& entry : kOpcodes) {
      if (entry.units >> u & 1) beats = std::max<std::int64_t>(beats, encoding.beats(entry.opcode));
    }
    tally.fifo(bus, config.fetch.queue_depth * beats);
    tally.logic("sequencer", 60 + 7 * counter + beats, 20 + counter + beats * bus);
    if (u >= index(Unit::Conv)) tally.logic("slot", 3 * fill, 0);
  }

  const std::int64_t descriptor = 6 + near + std::max(1, bits_for(hardware.burst_words - 1)) +
                                  2 * std::max(1, bits_for(hardware.bus_bytes - 1));
  for (const std::int64_t width : {descriptor, descriptor, std::int64_t{1}})
    tally.fifo(width, hardware.outstanding);
  tally.fifo(bus + hardware.bus_bytes + 1, 8);
  tally.logic("transfer", 100 + 12 * far + 26 * near, 100 + 6 * far + 20 * near);
  tally.logic("transfer.bus", 3 * bus, 2.5 * bus);

  const std::int64_t ports = config.bus.ports;
  if (ports == 1) return;
  // Each direction has a bank for each port, and a crossbar of four-way multiplexers.
  for (std::int64_t port = 0; port < ports; ++port) {
    tally.fifo(config.bus.bits + 1, next_power_of_two(hardware.outstanding) * hardware.burst_words);
    tally.fifo(config.bus.bits + hardware.port_bytes, 2 * ports * hardware.burst_words);
  }
  tally.logic("transfer.bus", 2.125 * bus * ceil_div(ports, 4) + 100 * ports, bus + 60 * ports);
}

void add_byte_array(ResourceTally& tally, const Engine& engine) {
  if (engine.per_lane) {
    tally.products(engine.threads, {9, 9});
    return tally.logic("byte_array", 0, 27 * engine.threads);
  }
  const std::int64_t pairs = ceil_div(engine.threads, 2);
  tally.products(pairs * engine.taps, {27, 9});
  const std::int64_t leaves =
      engine.wide ? 2 * ceil_div(engine.taps / 2, 2) : ceil_div(engine.taps, 2);
  tally.logic(
      "byte_array", pairs * (10 + 40 * (engine.taps - 1) + (engine.wide ? 200 : 0)),
      pairs * (36 * engine.taps + 36 * leaves + 40 * (leaves - 1) + (engine.wide ? 128 : 0)));
  tally.logic("matrix", 0, pairs * 32 * (2 * engine.taps - 1));
}

void add_cascade_array(ResourceTally& tally, const Engine& engine) {
  constexpr double kSumBits = 19;
  const std::int64_t pairs = ceil_div(engine.threads, 2);
  const double adders = 2.0 * static_cast<double>(ceil_div(engine.taps, engine.chain_length) - 1);
  tally.products(pairs * engine.taps, {27, 8});
  // A pair packs its weights and adds its chains. A tap pads and delays its input.
  tally.logic("cascade_array", pairs * (20 + kSumBits * adders) + 14.0 * engine.taps,
              pairs * (60 + kSumBits * adders) + 8.0 * engine.taps);
}

void add_lookup(ResourceTally& tally, Unit unit) {
  const Engine& engine = tally.hardware.engine(unit);
  const std::int64_t lanes = engine.requantisers;
  tally.rams("lookup", lanes * (engine.has_residual ? 2 : 1),
             {engine.has_residual ? kTableEntries : kByteTableEntries, 32});
  tally.logic("lookup", 150 + lanes * (engine.has_residual ? 110 : 30),
              200 + lanes * (engine.has_residual ? 125 : 16));
  tally.scratchpad(memory_of(unit, Role::Residual), tally.hardware.bus_bytes, lanes);
}

/// The buffer, and the rotators that wide memories share.
void add_link(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const int bus = hardware.bus_bytes;
  tally.scratchpad(kBuffer, bus, bus);
  if (hardware.config.wide_memories) tally.rotator(bus, 8 + 2 * 9);
}

void add_engine(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t threads = engine.threads, lanes = engine.requantisers;
  const bool fp32 = is_float(engine.format.input),
             sums = !engine.per_lane || hardware.config.vector.sums;
  const std::int64_t sum_bits = fp32 || sums ? 32 : 9;
  const std::int64_t operands = threads + (engine.per_lane ? threads : engine.taps);

  tally.logic("engine", 200 + 70 * hardware.address_bits, 150 + 45 * hardware.address_bits);
  if (engine.has_table) add_lookup(tally, unit);
  if (fp32) {
    tally.logic("engine.data",
                32 * operands + 0.5 * (threads - lanes) * sum_bits + 10 * engine.taps,
                32 * operands + lanes * sum_bits);
  } else if (engine.chain_length == 0) {
    // An operand has a subtractor of nine bits, and a choice between that and the padding.
    tally.logic("engine.operands", 19 * operands + 10 * engine.taps,
                9 * operands + lanes * sum_bits);
  }
  tally.rams("accumulators", 2, {std::max(engine.accumulators, 2), threads * sum_bits});
  tally.logic("accumulators", 30 + (fp32 || engine.wide ? 3 : kLutsOfSumBit) * threads * sum_bits,
              20 + (fp32 ? 0 : threads * sum_bits));
  tally.scratchpad(memory_of(unit, Role::Parameters), hardware.bus_bytes,
                   lanes * engine.parameter_bytes, engine.parameter_bytes);
  if (fp32) {
    if (sums) {
      tally.float_multipliers(threads * engine.taps);
      tally.logic("matrix", 0, threads * 32 * (2 * engine.taps - 1));
    }
    tally.float_adders(threads * engine.taps + lanes);
    tally.float_clamps(threads + lanes);
    tally.logic("results", 35 * lanes, 0);
    return;
  }
  if (engine.chain_length > 0) {
    add_cascade_array(tally, engine);
  } else if (sums) {
    add_byte_array(tally, engine);
  }
  if (engine.narrow) {
    tally.word_products(lanes);
    return tally.logic("narrow_result", 190 * lanes, 140 * lanes);
  }
  if (sums) tally.requantisers(lanes, 32);
  tally.logic("results", lanes * (sums ? 200 : 100), lanes * (sums ? 90 : 20));
  if (engine.wide) tally.logic("results.wide", lanes * 350, lanes * 170);
}

void add_alu(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const std::int64_t lanes = hardware.alu_lanes;
  for (int copy = 0; copy < 2; ++copy)
    tally.scratchpad(memory_of(Unit::Vector, Role::Work), 4 * lanes, 4 * lanes);
  tally.logic("alu", 700 + 30 * hardware.address_bits, 300 + 15 * hardware.address_bits);
  tally.logic("alu.lanes", 400 * lanes, 100 * lanes);
  tally.products(lanes, {32, 17});
  tally.products(lanes, {32, 16});
  tally.logic("alu_integer", 900 * lanes, 250 * lanes);
  for (const auto& [block, luts] : kLutsOfAluBlocks) {
    if (missing_key(hardware, block).empty()) tally.logic("alu_integer", luts * lanes, 0);
  }
  if (!hardware.alu_has_float) return;
  tally.float_adders(lanes);
  tally.float_multipliers(lanes);
  tally.float_clamps(lanes);
  tally.logic("alu_float", 700 * lanes, 200 * lanes);
}

void add_custom(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const CustomConfig& custom = hardware.config.custom;
  const std::int64_t lanes = hardware.custom_lanes, size = size_of(custom.data_type);
  const std::int64_t adding = custom.addition ? lanes : 0,
                     multiplying = custom.multiplication ? lanes : 0;
  tally.logic("custom", 12 * hardware.address_bits + 8 * size * lanes,
              5 * hardware.address_bits + 8 * size * lanes);
  if (is_float(custom.data_type)) {
    tally.float_adders(adding);
    tally.float_multipliers(multiplying);
    return tally.float_clamps(adding + multiplying);
  }
  tally.requantisers(2 * adding, 9);
  tally.requantisers(adding, 32);
  tally.requantisers(multiplying, 18);
  tally.products(multiplying, {9, 9});
  tally.logic("custom.lanes", 100 * (adding + multiplying), 55 * (adding + multiplying));
}

/// The input, weights and output scratchpads.
void add_scratchpads(ResourceTally& tally, Unit unit) {
  const Hardware& hardware = tally.hardware;
  const Engine& engine = hardware.engine(unit);
  const std::int64_t size = size_of(engine.format.input);
  std::array<std::int64_t, 3> ports{size * (engine.per_lane ? engine.threads : engine.taps),
                                    size * engine.threads, size * engine.requantisers};
  if (unit == Unit::Vector) {
    for (std::int64_t& port : ports) port = std::max<std::int64_t>(port, 4 * hardware.alu_lanes);
  }
  if (unit == Unit::Custom)
    ports.fill(hardware.custom_lanes * size_of(hardware.config.custom.data_type));
  tally.scratchpad(memory_of(unit, Role::Input), hardware.bus_bytes, ports[0]);
  tally.scratchpad(memory_of(unit, Role::Weights), hardware.bus_bytes, ports[1]);
  tally.scratchpad(memory_of(unit, Role::Output), ports[2], hardware.bus_bytes);
}

/// The serial link, and the on-chip memory in place of DRAM.
void add_board(ResourceTally& tally, const Board& board) {
  const std::int64_t bus = tally.hardware.config.bus.bits, lanes = tally.hardware.bus_bytes;
  tally.logic("board", 380 + 2 * bus, 200 + bus);
  if (board.program_bytes > family_named(board.family).single_port_bytes)
    tally.rams("board", 1, {board.program_bytes / lanes, bus});
}

}  // namespace

ModuleStructures module_structures(const Hardware& hardware, const Board& board) {
  ResourceTally tally(hardware, board);
  ModuleStructures modules;
  const auto close = [&](std::string_view name) {
    modules.emplace_back(name, std::exchange(tally.structure, {}));
  };
  add_control(tally);
  add_link(tally);
  close("control");
  for (const Unit unit : {Unit::Conv, Unit::Fc, Unit::Mma, Unit::Vector, Unit::Custom}) {
    if (!hardware.has(unit)) continue;
    add_scratchpads(tally, unit);
    if (unit == Unit::Custom) {
      add_custom(tally);
    } else {
      add_engine(tally, unit);
    }
    if (unit == Unit::Vector && hardware.alu_lanes > 0) add_alu(tally);
    close(name_of(unit));
  }
  if (board.flow == "nextpnr") {
    add_board(tally, board);
    close("board");
  }
  return modules;
}

void add_structure(Structure& sum, const Structure& more) {
  sum.dsp += more.dsp;
  sum.ultra_rams += more.ultra_rams;
  sum.block_rams += more.block_rams;
  for (const auto& [term, logic] : more.terms) {
    Logic& total = sum.terms[term];
    total = {total[0] + logic[0], total[1] + logic[1]};
  }
}

Structure structure_of(const Hardware& hardware, const Board& board) {
  Structure whole;
  for (const auto& [name, structure] : module_structures(hardware, board))
    add_structure(whole, structure);
  return whole;
}

std::string_view part_of_module(std::string_view module) {
  // Yosys puts a module's parameters around its name, between backslashes.
  module.remove_prefix(std::min(module.find("takt_"), module.size()));
  module = module.substr(0, module.find('\\'));
  for (const auto& [name, part] : kPartsOfModules) {
    if (name == module) return part;
  }
  return {};
}

}  // namespace takt
