// Every expected cycle here is worked by hand from docs/timing.md.
#include <algorithm>
#include <catch2/catch.hpp>
#include <functional>
#include <numeric>

#include "isa/config/config_file.h"
#include "isa/dram_image.h"
#include "models/dram_timing.h"
#include "models/simulate.h"
#include "tests/common/assemble.h"
#include "tests/common/corner_configs.h"
#include "tests/common/random_program.h"

namespace takt {
namespace {

/// A nanosecond is a cycle, a beat is 64 bytes, and a transfer is one beat of code.
Config plain_timing(std::vector<std::string> settings = {}) {
  settings.insert(settings.begin(), {"frequency_mhz=1000", "bus.bits=512", "dram.bandwidth_gbps=64",
                                     "dram.latency_ns=10", "dram.row_miss_ns=0",
                                     "dram.turnaround_ns=2", "dram.mixed_efficiency=1",
                                     "dram.refresh_ns=0", "dram.banks=2", "dram.row_bytes=2048"});
  return load_config("default", settings);
}

Instruction timed_transfer(Opcode opcode, std::int64_t far, int bytes, int rows = 1) {
  const bool loads = opcode == Opcode::Load;
  return {opcode, loads ? Unit::Load : Unit::Store,
          Transfer{.memory = index(memory_of(Unit::Conv, loads ? Role::Input : Role::Output)),
                   .far_memory = index(memory_of(Unit::Fc, Role::Input)),
                   .bytes = bytes,
                   .rows = rows,
                   .planes = 1,
                   .row_stride = bytes,
                   .far_address = far,
                   .far_row_stride = bytes}};
}

using Spans = std::vector<std::pair<Cycle, Cycle>>;

Spans spans_of(const Config& config, const std::vector<Instruction>& instructions) {
  Spans spans;
  for (const InstructionTiming& timing :
       simulate(test::assemble(config, instructions)).instructions) {
    spans.emplace_back(timing.start, timing.end);
  }
  return spans;
}

}  // namespace

TEST_CASE("DRAM charges latency, row misses, turnaround, bandwidth and refresh") {
  const auto done = [](DramTiming& dram, Cycle now, std::int64_t address, int beats,
                       bool write = false) {
    return dram.access(now, address, 64 * beats, write).done;
  };
  DramTiming rows(plain_timing({"dram.row_miss_ns=5"}));
  CHECK(done(rows, 0, 0, 4) == 18);
  CHECK(done(rows, 1, 256, 4) == 22);
  CHECK(done(rows, 2, 2048, 1) == 23);  // the other bank opened its row meanwhile
  CHECK(done(rows, 3, 0, 1) == 24);
  CHECK(done(rows, 4, 4096, 1) == 30);  // the first bank's next row
  CHECK(done(rows, 5, 4096, 1, true) == 34);
  CHECK(done(rows, 6, 0, 1) == 34);   // in time for the first row's batch of reads
  CHECK(done(rows, 40, 0, 1) == 55);  // too late for it
  CHECK(rows.access(100, 2048 * 3 - 64, 128, false).activations == 2);

  DramTiming in_order(plain_timing({"dram.row_miss_ns=5", "dram.lookahead_ns=0"}));
  CHECK(done(in_order, 0, 0, 8) == 22);
  CHECK(done(in_order, 1, 2048, 1) == 28);

  DramTiming slow(plain_timing({"dram.bandwidth_gbps=25.6"}));  // 2.5 cycles a beat
  CHECK(done(slow, 0, 0, 3) == 17);
  CHECK(done(slow, 1, 0, 3) == 24);
  DramTiming shared(plain_timing({"dram.others_share=0.75"}));
  CHECK(done(shared, 0, 0, 3) == 21);

  DramTiming refreshed(
      plain_timing({"dram.refresh_ns=20", "dram.refresh_interval_ns=100", "dram.row_miss_ns=5"}));
  CHECK(done(refreshed, 90, 0, 10) == 114);
  CHECK(done(refreshed, 91, 0, 1) == 140);   // refresh from 105 to 124 closes the row
  CHECK(done(refreshed, 440, 0, 1) == 455);  // the refresh at 400 is over

  DramTiming posted(plain_timing({"dram.write_latency_ratio=0.5"}));
  CHECK(done(posted, 10, 0, 2, true) == 17);
}

TEST_CASE("With four ports, a burst waits for its port's turn and reaches the core whole") {
  const Config config = plain_timing({"bus.ports=4", "bus.bits=128"});
  const Timeline timeline = simulate(test::assemble(config, {timed_transfer(Opcode::Load, 0, 512)}),
                                     {}, {.record_bursts = true});
  using Crossed = std::tuple<int, Cycle, Cycle, Cycle>;
  std::vector<Crossed> bursts;
  for (const Burst& burst : timeline.bursts) {
    bursts.emplace_back(burst.port, burst.grant, burst.first, burst.last);
  }
  CHECK(bursts == std::vector<Crossed>{{0, 1, 12, 15}, {1, 28, 39, 54}, {2, 29, 46, 61}});
  CHECK(timeline.instructions.at(0).end == 69);
}

TEST_CASE("One NOP shows the pipeline from fetch to retirement") {
  const Timeline timeline = simulate(test::assemble(plain_timing(), {{Opcode::Nop, Unit::Conv}}));
  CHECK(timeline.instructions.at(0) == InstructionTiming{16, 20, 21, 0});
  CHECK(timeline.cycles == 23);
  CHECK(timeline.dram_bytes == 64);
  CHECK(simulate(test::assemble(plain_timing(), {})).cycles == 2);
}

TEST_CASE("A LOAD is cut at burst boundaries, and waits follow its end") {
  const Instruction load = timed_transfer(Opcode::Load, 1000, 100);
  const Instruction waiter{Opcode::Nop, Unit::Conv, {}, {Wait{}, Wait{Unit::Load, 1}}};
  const Timeline timeline =
      simulate(test::assemble(plain_timing(), {load, waiter}), {}, {.record_bursts = true});
  CHECK(timeline.instructions.at(0) == InstructionTiming{16, 20, 37, 192, 1});
  CHECK(timeline.instructions.at(1).start == 39);
  REQUIRE(timeline.bursts.size() == 3);
  CHECK(timeline.bursts[2].grant == 23);
  CHECK(timeline.bursts[2].first == 34);
}

TEST_CASE("LOADs overlap, but a NOP and a MOVE wait for their unit to drain") {
  const Instruction load = timed_transfer(Opcode::Load, 0, 64);
  CHECK(spans_of(plain_timing(), {load, load, {Opcode::Nop, Unit::Load}}) ==
        Spans{{20, 35}, {25, 40}, {42, 43}});
  CHECK(spans_of(plain_timing(),
                 {timed_transfer(Opcode::Store, 0, 64), timed_transfer(Opcode::Move, 4, 100, 3)}) ==
        Spans{{20, 36}, {38, 50}});
}

TEST_CASE("A LOAD and a STORE take turns on the bus") {
  const std::vector<Instruction> both{timed_transfer(Opcode::Load, 0, 64, 3),
                                      timed_transfer(Opcode::Store, 1024, 64, 3)};
  CHECK(spans_of(plain_timing(), both) == Spans{{20, 43}, {21, 45}});
  CHECK(spans_of(plain_timing({"bus.outstanding=1"}), both) == Spans{{20, 89}, {21, 103}});
}

TEST_CASE("A full queue or fetch buffer holds back the instructions behind it") {
  const Instruction conv{Opcode::Nop, Unit::Conv}, fc{Opcode::Nop, Unit::Fc};
  CHECK(spans_of(plain_timing(), {conv, conv, conv, fc}).back().first == 23);
  CHECK(spans_of(plain_timing({"fetch.queue_depth=1"}), {conv, conv, conv, fc}).back().first == 29);
  CHECK(spans_of(plain_timing({"fetch.blocks=1", "fetch.block_beats=1"}), {conv, fc}) ==
        Spans{{20, 21}, {35, 36}});
}

TEST_CASE("A STORE writes its own bytes and no others, in the cycles of a timing-only run") {
  const Program program = test::assemble(plain_timing(), {timed_transfer(Opcode::Store, 60, 8)});
  Bytes dram = make_dram_image(program, {});
  std::fill_n(dram.begin(), 128, 1);
  CHECK(simulate(program, dram).instructions == simulate(program).instructions);
  CHECK(std::accumulate(&dram[60], &dram[68], 0) == 0);
  CHECK(std::accumulate(&dram[0], &dram[128], 0) == 120);
}

TEST_CASE("A run without values takes the cycles of one that records every burst") {
  for (unsigned seed = 1; seed <= 40; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Program program =
        test::random_program(test::small_processor(test::random_settings(seed)), random);
    const Timeline skimmed = simulate(program),
                   whole = simulate(program, {}, {.record_bursts = true});
    CHECK(skimmed.instructions == whole.instructions);
    CHECK(std::tie(skimmed.cycles, skimmed.dram_bytes, skimmed.dram_activations) ==
          std::tie(whole.cycles, whole.dram_bytes, whole.dram_activations));
  }
}

TEST_CASE("Long transfers give the cycles and bytes of a run that serves each burst alone") {
  for (unsigned seed = 1; seed <= 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    std::vector<std::string> settings;
    for (const auto& [key, values] : std::vector<std::pair<std::string, std::vector<double>>>{
             {"bus.ports", {1, 2, 4}},
             {"bus.bits", {32, 128}},
             {"bus.outstanding", {1, 3, 8, 32}},
             {"dram.bandwidth_gbps", {0.7, 4.8, 50}},
             {"dram.row_bytes", {128, 2048, 8192}},
             {"dram.refresh_interval_ns", {900, 7800}},
             {"dram.write_latency_ratio", {0.1, 1, 3}},
             {"dram.lookahead_ns", {0, 40, 100000}}}) {
      settings.push_back(key + "=" + std::to_string(values[random() % values.size()]));
    }
    std::vector<Instruction> transfers;
    for (int i = 0; i < 24; ++i) {
      const Opcode opcode = random() % 3 == 0 ? Opcode::Store : Opcode::Load;
      const auto far = static_cast<int>(random() % 4096), words = static_cast<int>(random() % 2048);
      transfers.push_back(timed_transfer(opcode, 4L * far, 4 + 4 * words, 1 + i % 2));
      // A run may follow the last on one side only.
      auto& transfer = std::get<Transfer>(transfers.back().operands);
      transfer.row_stride += 4 * (i % 3);
    }
    const Program program = test::assemble(load_config("default", settings), transfers, 1 << 16);
    Bytes dram = make_dram_image(program, {});
    std::generate_n(dram.begin(), program.code_address, std::ref(random));
    Bytes expected = dram;
    const Timeline whole = simulate(program, expected, {.record_bursts = true});
    for (const Timeline& skimmed : {simulate(program), simulate(program, dram)}) {
      CHECK(skimmed.instructions == whole.instructions);
      CHECK(skimmed.causes == whole.causes);
      CHECK(skimmed.cycles == whole.cycles);
    }
    CHECK(std::ranges::equal(dram, expected));
  }
}

TEST_CASE("The simulator names the instruction at fault") {
  using Catch::Contains;
  const auto run = [](const std::vector<Instruction>& instructions) {
    simulate(test::assemble(plain_timing(), instructions));
  };
  const Instruction nop{Opcode::Nop, Unit::Conv};
  CHECK_THROWS_WITH(run({nop, {Opcode::Nop, Unit::Mma}}), Contains("instruction 1 is illegal"));
  CHECK_THROWS_WITH(run({nop, timed_transfer(Opcode::Load, 1 << 20, 4)}),
                    Contains("instruction 1 (LOAD on load): the memory refused"));
  CHECK_THROWS_WITH(run({timed_transfer(Opcode::Store, 0, 400000, 2)}),
                    Contains("bytes 0 to 799999 of conv.output"));
  CHECK_THROWS_WITH(run({timed_transfer(Opcode::Load, 2, 4)}), Contains("no multiple of 4"));
  CHECK_THROWS_WITH(run({{Opcode::Dot, Unit::Conv, Dot{}}}), Contains("rows is 0"));
  CHECK_THROWS_WITH(run({nop, {Opcode::Nop, Unit::Fc, {}, {Wait{Unit::Conv, 2}}}}),
                    Contains("fc: instruction 1 (NOP) waits for conv to retire 2, and it has "
                             "retired 1"));
}

}  // namespace takt
