// What the harness says of faulty hardware, and what the hardware does with faulty programs.
#include <catch2/catch.hpp>

#include "hardware/simulation/verify.h"
#include "isa/dram_image.h"
#include "tests/common/assemble.h"
#include "tests/common/corner_configs.h"
#include "tests/common/processors.h"

namespace takt {
namespace {

using Catch::Contains;

Instruction custom_transfer(Opcode opcode, Role role, std::int64_t far_address, int bytes = 64) {
  return {opcode, opcode == Opcode::Load ? Unit::Load : Unit::Store,
          Transfer{.memory = index(memory_of(Unit::Custom, role)),
                   .bytes = bytes,
                   .rows = 1,
                   .planes = 1,
                   .far_address = far_address}};
}

/// Adds zeros, and stores `stored` bytes of the sums at address 0x100.
std::vector<Instruction> addition_of(int elements, int stored = 64) {
  std::vector<Instruction> code{custom_transfer(Opcode::Load, Role::Input, 0, elements),
                                custom_transfer(Opcode::Load, Role::Weights, 0, elements),
                                {Opcode::Custom, Unit::Custom, Custom{.elements = elements}},
                                custom_transfer(Opcode::Store, Role::Output, 0x100, stored)};
  code[2].waits[0] = {Unit::Load, 2};
  code[3].waits[0] = {Unit::Custom, 1};
  return code;
}

void plant(RtlDesign& design, const std::string& file, const std::string& right,
           const std::string& wrong) {
  const auto source = std::ranges::find(design.sources, file, &SourceFile::name);
  REQUIRE(source != design.sources.end());
  REQUIRE_THAT(source->text, Contains(right));
  source->text.replace(source->text.find(right), right.size(), wrong);
}

TEST_CASE(
    "verify finds a one-cycle, a one-bit, an activity and a protocol fault planted in the RTL") {
  const Config config = test::small_processor(
      {"custom.enabled=true", "custom.lanes=1", "custom.multiplication=false", "bus.bits=32"});
  // One build holds them all: each fault strikes only an instruction of one length.
  RtlDesign design = processor_design(Hardware(config));
  plant(design, "takt_custom_unit.sv", "assign done_o = y_valid && 32'(unwritten_q) <= StepBytes",
        "assign done_o = y_valid && unwritten_q == (custom_i.elements == 65 ? 2 : 1)");
  plant(design, "takt_custom_unit.sv", ".y_i(y)",
        ".y_i(y ^ 8'(custom_i.elements == 66 && y_q == 37))");
  plant(design, "takt_custom_unit.sv", ".w_read_i(reading_q)",
        ".w_read_i(reading_q || (start_i && custom_i.elements == 67))");
  plant(design, "takt_store_unit.sv", "{read_data_i, read_strobe, read_last}",
        "{read_data_i, read_strobe, read_last || transfer_i.bytes == 63}");
  RtlProcessor processor(design, config);
  const auto check = [&](const std::vector<Instruction>& code) {
    Program program = test::assemble(config, code);
    program.regions = {{.name = "zeros", .bytes = 0x100, .constant = true}};
    return verify(program, make_dram_image(program, {}), processor);
  };

  CHECK_THAT(check(addition_of(64)).difference, Catch::Equals(""));
  const Verification early = check(addition_of(65));
  const Cycle end = early.tlm.instructions[2].end;
  CHECK_THAT(early.difference,
             Contains(fmt::format("instruction 2 of layer only ends in cycle {} on the TLM and in "
                                  "cycle {} on the RTL",
                                  end, end - 1)));
  CHECK_THAT(check(addition_of(66)).difference,
             Contains("instruction 3 of layer only stores 0x00 on the TLM and 0x01 on the RTL, at "
                      "address 0x125"));
  CHECK_THAT(check(addition_of(67)).difference,
             Contains("give custom.weights 67 bytes read, and the RTL's signals 68"));
  std::vector<Instruction> racy = addition_of(64);
  racy[2].waits[0].count = 1;
  CHECK_THROWS_WITH(check(racy), Contains("not proved free of races"));
  CHECK_THROWS_WITH(check(addition_of(64, 63)), Contains("WLAST is on the wrong beat"));
}

struct SharedProcessor {
  Program program_of(const std::vector<Instruction>& code) const {
    return test::assemble(config, code);
  }
  Timeline run(const Program& program) { return rtl.run(program, {}); }

  const Config config = load_config(test::rtl_processor("int8"));
  RtlProcessor rtl{processor_design(Hardware(config)), config, {.state_seed = 1}};
  std::vector<Instruction> code = addition_of(64);
};

TEST_CASE_METHOD(SharedProcessor,
                 "The RTL stops at a faulty instruction, and then runs the next program") {
  Program program;
  std::string message;
  const auto transfer = [&](int i) -> Transfer& { return std::get<Transfer>(code[i].operands); };
  SECTION("no such opcode") {
    program = program_of(code);
    program.code[program_of({code[0], code[1]}).code.size()] = 0xff;
    message = "error code 1: instruction 2 of layer only is illegal";
  }
  SECTION("a STORE from an input") {
    transfer(3).memory = transfer(0).memory;
    program = program_of(code);
    message = "error code 1: instruction 3 of layer only is illegal";
  }
  SECTION("cut off") {
    program = program_of({code[0], code[2]});
    program.code.resize(program.code.size() - config.bus.bits / 8);
    message = "error code 2: instruction 1 of layer only is cut off";
  }
  SECTION("a loop without turns, and one that is cut off") {
    program = test::assemble(config, std::vector(9, code[0]), 8192, true);
    const bool is_cut_off = GENERATE(false, true);
    if (is_cut_off) program.code.resize(program.code.size() - config.bus.bits / 8);
    if (!is_cut_off) program.code[offsetof(LoopHeader, turns)] = 0;
    message = is_cut_off ? "error code 2: instruction 0" : "error code 1: instruction 0";
  }
  SECTION("a read outside the memory") {
    transfer(1).far_address = 1 << 20;
    program = program_of(code);
    message = "error code 3: instruction 1 of layer only got an error response to a read";
  }
  SECTION("a write outside the memory") {
    transfer(3).far_address = 1 << 20;
    program = program_of(code);
    message = "error code 4: instruction 3 of layer only got an error response to a write";
  }
  SECTION("a wait that nothing ends") {
    code[2].waits[1] = {Unit::Store, 1};
    program = program_of(code);
    message = "custom: instruction 2 (CUSTOM) waits for store to retire 1, and it has retired 0";
  }
  CHECK_THROWS_WITH(run(program), Contains(message));
  CHECK_THROWS_AS(simulate(program), InputError);
  const Program good = program_of(addition_of(64));
  CHECK(run(good).cycles == simulate(good).cycles);
}

TEST_CASE_METHOD(SharedProcessor, "An assertion stops a LOAD and a MOVE that fill one scratchpad") {
  // The MOVE repeats one row, for longer than the LOAD takes.
  const Instruction move{Opcode::Move, Unit::Store,
                         Transfer{.memory = index(memory_of(Unit::Custom, Role::Output)),
                                  .far_memory = index(memory_of(Unit::Custom, Role::Input)),
                                  .bytes = 4,
                                  .rows = 200,
                                  .planes = 1,
                                  .far_address = 64}};
  code = {move, code[0]};
  code[1].waits[0] = {Unit::Store, 1};
  CHECK(run(program_of(code)).cycles > 200);
  code[1].waits[0] = {};
  CHECK_THROWS_WITH(run(program_of(code)),
                    Contains("takt_core.sv") && Contains("an assertion of the RTL failed"));
}

TEST_CASE_METHOD(SharedProcessor, "The RTL's fingerprint refuses a program for other hardware") {
  Config other = config;
  other.conv.threads += 1;
  CHECK_THROWS_WITH(run(test::assemble(other, code)), Contains("compiled for processor"));
}

TEST_CASE_METHOD(SharedProcessor, "The registers give an interrupt, counts and each mark's cycle") {
  RegisterPort& registers = rtl.registers();
  const Port interrupt = rtl.model().port("interrupt_o");
  registers.write(Register::InterruptEnable, 1);
  registers.write(Register::Marks, index(Unit::Load) << kMarkUnitShift | 2, 0);
  registers.write(Register::Marks, index(Unit::Store) << kMarkUnitShift | 1, 1);
  registers.write(Register::MarkCount, 2);
  CHECK(interrupt.get() == 0);
  const Timeline timeline = run(program_of(code));
  CHECK(interrupt.get() == 1);
  CHECK(registers.read(Register::Status) == kStatusDone);
  CHECK(registers.read(Register::Retired, index(Unit::Load)) == 2);
  CHECK(registers.read(Register::Marks, 0) == timeline.instructions[1].end + 2);
  CHECK(registers.read(Register::Marks, 1) == timeline.instructions[3].end + 2);
  registers.write(Register::Status, kStatusDone);
  CHECK(interrupt.get() == 0);
}

}  // namespace
}  // namespace takt
