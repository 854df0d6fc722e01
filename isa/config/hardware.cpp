#include "isa/config/hardware.h"

#include <algorithm>

#include <bit>
#include <numeric>
#include "support/integer.h"

namespace takt {
namespace {

constexpr int kWordBytes = 4;
/// Two int8 products share a multiplier, and this many fit the 18 bits between them.
constexpr int kLongestChain = 8;
constexpr int kMostCountBits = 16;
constexpr int kMostAutomaticCustomLanes = 8;  // an int8 addition lane has three wide multipliers

EngineFormat format_of(const EngineConfig& module) {
  const ElementType type = module.data_type;
  return {.input = type,
          .weight = type,
          .accumulator = is_float(type) ? type : ElementType::I32,
          .output = type};
}

}  // namespace

std::string name_of(Memory memory) {
  if (memory == kBuffer) return "buffer";
  return std::string(name_of(unit_of(memory))) + "." +
         std::string(kRoleNames[static_cast<int>(role_of(memory))]);
}

Hardware::Hardware(Config from) : config(std::move(from)) {
  const BusConfig& bus = config.bus;
  port_bytes = static_cast<int>(bus.bits / 8);
  bus_bytes = static_cast<int>(bus.ports * port_bytes);
  burst_words = static_cast<int>(ceil_div(bus.burst_beats, bus.ports));
  block_words = static_cast<int>(ceil_div(config.fetch.block_beats, bus.ports));
  outstanding = static_cast<int>(bus.ports * bus.outstanding);
  // A wide memory has an output register, and a rotator after it.
  read_cycles = kScratchpadReadCycles + (config.wide_memories ? 1 : 0);
  const VectorConfig& vector = config.vector;
  if (vector.enabled && vector.alu) {
    alu_lanes = static_cast<int>(
        vector.alu_lanes > 0 ? vector.alu_lanes
                             : ceil_div(vector.lanes * size_of(vector.data_type), kWordBytes));
    alu_has_float = vector.fp32 || is_float(vector.data_type);
    add_scratchpad(memory_of(Unit::Vector, Role::Work), vector.work_memory * kWordBytes, kWordBytes,
                   std::int64_t{alu_lanes} * kWordBytes);
  }
  add_engine(Unit::Conv, config.conv, config.conv.threads, config.conv.taps);
  add_engine(Unit::Fc, config.fc, config.fc.threads, 1);
  add_engine(Unit::Mma, config.mma, config.mma.size, config.mma.size);
  add_engine(Unit::Vector, vector, vector.lanes, 1);
  // ROW borrows WINDOW's requantisers, and leaves what it finds of a row to the ALU.
  if (vector.rows && vector.narrow_results && alu_lanes > 0)
    row_lanes = engine(Unit::Vector).requantisers;
  add_custom();
  if (config.buffer_memory > 0) add_scratchpad(kBuffer, config.buffer_memory, 1, bus_bytes);
  for (const Scratchpad& pad : scratchpads_)
    address_bits = std::max(address_bits, bits_for(pad.bytes));
  count_bits = std::min(address_bits, kMostCountBits);
}

Scratchpad& Hardware::add_scratchpad(Memory memory, std::int64_t bytes, int granule,
                                     std::int64_t port_bytes) {
  const Role role = role_of(memory);
  if (role != Role::Work) port_bytes = std::max<std::int64_t>(port_bytes, bus_bytes);
  const auto banks = static_cast<int>(next_power_of_two(ceil_div(port_bytes, granule)));
  const bool wide = config.wide_memories && role != Role::Work && role != Role::Parameters;
  return scratchpads_[index(memory)] = {bytes, granule, banks, wide ? banks * granule : 0, granule};
}

void Hardware::add_engine(Unit unit, const EngineConfig& module, std::int64_t threads,
                          std::int64_t taps) {
  if (!module.enabled) return;
  const bool per_lane = unit == Unit::Vector;
  const EngineFormat format = format_of(module);
  const std::int64_t element = size_of(format.input);
  const std::int64_t suited = per_lane ? ceil_div(threads, 4) : ceil_div(bus_bytes, element);
  std::int64_t requantisers =
      std::min(threads, module.requantisers > 0 ? module.requantisers : suited);
  // Wide memories hold the records of a slice of the threads in one word.
  if (config.wide_memories && module.requantisers == 0)
    requantisers = std::gcd(threads, next_power_of_two(requantisers));
  const int parameter_bytes =
      is_float(format.accumulator) ? sizeof(float) : sizeof(ChannelParameters);
  // A 16-bit operand takes a pair of taps, of threads and of requantisers.
  const bool wide = unit == Unit::Mma && element == 1 && threads % 2 == 0 &&
                    requantisers % 2 == 0 && !module.cascade && !module.narrow_results &&
                    !config.wide_memories;
  const std::int64_t chain_length = ceil_div(taps, ceil_div(taps, kLongestChain));
  engines_[index(unit)] = {format,
                           static_cast<int>(threads),
                           static_cast<int>(taps),
                           per_lane,
                           static_cast<int>(module.accumulators),
                           static_cast<int>(requantisers),
                           parameter_bytes,
                           wide,
                           module.cascade ? static_cast<int>(chain_length) : 0,
                           module.narrow_results,
                           module.table,
                           module.residual_memory > 0,
                           read_cycles};
  // With a few taps only, packing would save nothing.
  const std::int64_t packed_rows = kPackedHeaderRows + ceil_div(taps, 2);
  if (module.cascade && module.int4_weights && packed_rows < taps)
    engines_[index(unit)].packed_rows = static_cast<int>(packed_rows);

  const std::int64_t alu_bytes = per_lane ? alu_lanes * kWordBytes : 0;
  const int granule = alu_bytes > 0 ? 1 : static_cast<int>(element);
  const auto add = [&](Role role, ElementType type, std::int64_t elements,
                       std::int64_t port_elements) -> Scratchpad& {
    return add_scratchpad(memory_of(unit, role), packed_bytes(type, elements), granule,
                          std::max(packed_bytes(type, port_elements), alu_bytes));
  };
  const bool only_maxima = per_lane && !config.vector.sums;
  add(Role::Input, format.input, module.input_memory, per_lane ? threads : taps);
  add(Role::Output, format.output, module.output_memory, requantisers);
  if (!only_maxima || alu_bytes > 0) {
    Scratchpad& weights = add(Role::Weights, format.weight, module.weight_memory, threads);
    // The ALU reads vector.weights anywhere, and an odd number of threads has no word of its own.
    if (config.wide_memories && !per_lane && std::has_single_bit<std::uint64_t>(threads))
      weights.read_alignment = static_cast<int>(packed_bytes(format.weight, threads));
  }
  if (module.residual_memory > 0)
    add(Role::Residual, format.output, module.residual_memory, requantisers);
  if (!only_maxima) {
    const auto slice = static_cast<int>(requantisers * parameter_bytes);
    add_scratchpad(memory_of(unit, Role::Parameters), module.parameter_memory * parameter_bytes,
                   config.wide_memories ? parameter_bytes : std::min(kWordBytes, bus_bytes), slice)
        .read_alignment = config.wide_memories ? slice : parameter_bytes;
  }
}

void Hardware::add_custom() {
  const CustomConfig& custom = config.custom;
  if (!custom.enabled) return;
  const int element = size_of(custom.data_type);
  custom_lanes = custom.lanes > 0 ? static_cast<int>(custom.lanes)
                                  : std::clamp(bus_bytes / element, 1, kMostAutomaticCustomLanes);
  const std::int64_t port_bytes = std::int64_t{custom_lanes} * element;
  for (const Role role : {Role::Input, Role::Weights}) {
    add_scratchpad(memory_of(Unit::Custom, role), custom.input_memory * bus_bytes, element,
                   port_bytes);
  }
  add_scratchpad(memory_of(Unit::Custom, Role::Output), custom.output_memory * bus_bytes, element,
                 port_bytes);
}

bool Hardware::has(Unit unit) const {
  if (unit == Unit::Load || unit == Unit::Store) return true;
  return unit == Unit::Custom ? custom_lanes > 0 : engine(unit).threads > 0;
}

bool Hardware::knows(ElementType type) const {
  // The ALU reads and writes every type up to fp16.
  return type <= ElementType::F16 || std::ranges::any_of(engines_, [&](const Engine& engine) {
           const EngineFormat& format = engine.format;
           return type == format.input || type == format.weight || type == format.output;
         });
}

std::int64_t Hardware::peak_macs_per_cycle(Unit unit) const {
  return std::int64_t{engine(unit).threads} * engine(unit).taps;
}

}  // namespace takt
