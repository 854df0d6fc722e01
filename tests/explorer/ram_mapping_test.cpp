#include <fmt/core.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <random>

#include "explorer/fitting/cells.h"
#include "explorer/fitting/yosys.h"
#include "hardware/generate/family.h"
#include "support/output_file.h"
#include "support/scratch_folder.h"

namespace takt::test {
namespace {

constexpr int kRandomRams = 30;

std::string ram_module(int number, const Ram& ram) {
  return fmt::format(R"(
module ram{0} (input clk, input [7:0] write, input read, input [$clog2({1})-1:0] to, from,
               input [{2}-1:0] data, output logic [{2}-1:0] word);
  (* no_rw_check *) logic [{2}-1:0] words[{1}];
  always_ff @(posedge clk) begin
    if (read) word <= words[from];
    for (int b = 0; b < {2} / {3}; b++) if (write[b]) words[to][b*{3}+:{3}] <= data[b*{3}+:{3}];
  end
endmodule
)",
                     number, ram.depth, ram.width, ram.has_byte_enables ? 8 : ram.width);
}

/// Banks of bytes and of words, columns of wide memories, and queues of any width.
Ram random_ram(std::mt19937& random) {
  const auto depth_up_to = [&](double bits) {
    return std::llround(std::exp2(1 + (bits - 1) * static_cast<double>(random() % 1000) / 1000));
  };
  switch (random() % 4) {
    case 0: return {depth_up_to(16), 8};
    case 1: return {depth_up_to(14), 32};
    case 2: return {depth_up_to(13), 64, true};
    default: return {depth_up_to(11), static_cast<std::int64_t>(1 + random() % 150)};
  }
}

TEST_CASE("a memory takes the block RAMs that Yosys gives it") {
  const Family& family = family_named("ultrascale+");
  std::mt19937 random(1);
  std::vector<Ram> rams;
  std::string source, instances;
  for (int number = 0; number < kRandomRams; ++number) {
    source += ram_module(number, rams.emplace_back(random_ram(random)));
    instances += fmt::format("(* keep *) ram{0} u{0} ();\n", number);
  }
  const ScratchFolder folder;
  write_file(folder.path() / "rams.sv", source + "module top;\n" + instances + "endmodule\n");
  const Json cells = count_cells(
      fmt::format("read_verilog -sv rams.sv; {} -top top -run :map_ffram", family.synthesis),
      folder.path());
  for (int number = 0; const Ram& ram : rams) {
    Area area;
    for (const auto& [type, count] : cells.at(fmt::format("\\ram{}", number++)).items())
      area.add(area_of_cell(type), count.get<double>());
    CAPTURE(ram.depth, ram.width, ram.has_byte_enables);
    CHECK(map_ram(family, ram).blocks == area.bram);
  }
}

}  // namespace
}  // namespace takt::test
