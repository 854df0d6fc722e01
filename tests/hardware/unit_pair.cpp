#include "tests/hardware/unit_pair.h"

#include <fmt/core.h>

#include <catch2/catch.hpp>

#include "hardware/generate/package.h"
#include "isa/instructions/latency.h"
#include "lanes/function/lane.h"
#include "support/process.h"
#include "tests/common/paths.h"

namespace takt::test {
namespace {

RtlDesign unit_design(const Hardware& hardware, Unit unit, bool through_yosys) {
  const bool is_dot = unit < Unit::Vector;
  RtlDesign design{fmt::format("takt_{}_unit", is_dot ? "dot" : name_of(unit)),
                   rtl_sources(hardware),
                   {"-Wall"}};
  if (!through_yosys) {
    if (is_dot) design.arguments.push_back(fmt::format("-GUnit={}", index(unit)));
    return design;
  }
  const TemporaryDirectory folder;
  std::string script = "read_verilog -defer -sv";
  for (const SourceFile& source : design.sources) {
    script += " " + folder.write(source.name, source.text).filename().string();
  }
  script += "; hierarchy -top " + design.top;
  if (is_dot) script += fmt::format(" -chparam Unit {}", index(unit));
  script +=
      "; proc; flatten; opt -fast; rename -top " + design.top + "; write_verilog -noattr net.v";
  const ProcessResult result = run_process({"yosys", "-q", "-p", script}, folder.path());
  INFO(result.output);
  REQUIRE(result.status == 0);
  return {design.top, {read_source(folder / "net.v")}, {"-Wno-fatal", "-Wno-lint"}};
}

}  // namespace

UnitPair::UnitPair(const Config& config, Unit unit, bool through_yosys)
    : hardware(config), unit_(unit), rtl_(unit_design(hardware, unit, through_yosys), {.seed = 1}) {
  for (const char* port : {"start_i", "input_write_i", "weights_write_i", "output_read_i"}) {
    rtl_.port(port).set(0);
  }
  if (unit == Unit::Custom) {
    lanes_ = make_custom_datapath(hardware, modelled_lane);
  } else {
    rtl_.port("parameters_write_i").set(0);
    if (unit != Unit::Vector) rtl_.port("residual_write_i").set(0);
    engine_ = make_engine_datapath(hardware, unit);
    lanes_ = make_alu_datapath(hardware);
  }
  rtl_.reset();
  read_output(false);
}

int UnitPair::lane_of(int address, int byte) const {
  return hardware.config.wide_memories ? (address + byte) & (hardware.bus_bytes - 1) : byte;
}

void UnitPair::load(Role role) {
  const std::span<std::uint8_t> bytes = scratchpads[memory_of(unit_, role)];
  if (bytes.empty()) return;
  const std::string name(kRoleNames[static_cast<int>(role)]);
  const Port write = rtl_.port(name + "_write_i"), address = rtl_.port(name + "_address_i");
  const Port data = rtl_.port(name + "_data_i"), strobes = rtl_.port(name + "_strobe_i");
  const int beat = hardware.bus_bytes;
  const int granule = hardware.scratchpad(memory_of(unit_, role)).granule;
  write.set(1);
  for (int at = -granule * static_cast<int>(random() % (beat / granule)); at < std::ssize(bytes);
       at += beat) {
    std::uint64_t strobe = 0;
    Bytes lanes(beat);
    for (int i = 0; i < beat; ++i) {
      strobe |= std::uint64_t{at + i >= 0 && at + i < std::ssize(bytes)} << lane_of(at, i);
      lanes[lane_of(at, i)] = *(bytes.data() + at + i);
    }
    address.set(at);
    data.set_bytes(lanes);
    strobes.set(strobe);
    rtl_.tick();
  }
  write.set(0);
}

void UnitPair::run(const Instruction& instruction) {
  const bool is_dot = std::holds_alternative<Dot>(instruction.operands);
  (is_dot                              ? engine_
   : instruction.opcode == Opcode::Row ? rows_
                                       : lanes_)
      ->execute(instruction, scratchpads);
  const Bytes operands = operand_bits(hardware, instruction);
  rtl_.port(unit_ == Unit::Custom ? "custom_i" : "dot_i").set_bytes(operands);
  if (unit_ == Unit::Vector) {
    rtl_.port("opcode_i").set(code(instruction.opcode));
    for (const char* port : {"map_i", "row_i"}) rtl_.port(port).set_bytes(operands);
  }
  const Port start = rtl_.port("start_i"), done = rtl_.port("done_o");
  const Cycle expected = latency(hardware, instruction);
  for (Cycle cycle = 0; cycle <= expected; ++cycle) {
    start.set(cycle == 0);
    rtl_.settle();
    if (done.get() != (cycle == expected))
      FAIL("done_o is wrong in cycle " << cycle << " of " << expected);
    rtl_.clock_edge();
  }
}

void UnitPair::read_output(bool compare) {
  const std::span<std::uint8_t> expected = scratchpads[memory_of(unit_, Role::Output)];
  const Port read = rtl_.port("output_read_i"), address = rtl_.port("output_address_i");
  const Port data = rtl_.port("output_data_o");
  const int beat = hardware.bus_bytes, lead = beat > 4 ? 4 : 0;
  Bytes actual;
  read.set(1);
  for (int step = 0; std::ssize(actual) < lead + std::ssize(expected); ++step) {
    address.set(step * beat - lead);
    for (int i = 0; step >= kScratchpadReadCycles && i < beat; ++i)
      actual.push_back(data.bytes()[lane_of(-lead, i)]);
    rtl_.tick();
  }
  read.set(0);
  if (!compare) std::copy_n(actual.begin() + lead, expected.size(), expected.begin());
  std::string differences;
  for (std::size_t at = 0; at < expected.size(); ++at) {
    if (expected[at] != actual[lead + at])
      differences += fmt::format(" {}: {} for {};", at, actual[lead + at], expected[at]);
  }
  REQUIRE_THAT(differences, Catch::Equals(""));
}

}  // namespace takt::test
