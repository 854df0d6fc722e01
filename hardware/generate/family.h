// What an FPGA family's hard blocks hold, and how synthesis cuts RAMs and products to fit them.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace takt {

/// A primitive in one of its configurations.
struct RamShape {
  std::int64_t depth = 0;
  int width = 0;
  double cost = 0;    // as Yosys's memory library weighs it
  double blocks = 0;  // 0 for RAM made of LUTs, whose cost scales with the width in use
  double luts = 0;
  int byte_bits = 0;         // that share a write enable; 0 if the whole word does
  double unscaled_cost = 0;  // the share of a LUT RAM's cost that unused bits do not save
};

struct Family {
  std::string_view name;                     // as a board names it
  std::string_view synthesis;                // the Yosys command
  int wide_operand = 0, narrow_operand = 0;  // of a DSP block, signed; 0 if there is none
  bool signed_only = false;                  // a DSP block cannot take unsigned operands
  bool flattens = false;                     // and so drops RAM whose words nothing uses
  std::vector<RamShape> rams;
  double least_fill = 0;  // if set, a memory goes to the blocks that it fills best, from this share
  std::int64_t single_port_bytes =
      0;  // of RAM apart from the blocks, which only a board's memory uses
  /// Where a cell is one LUT and the flip-flop after it, the share of flip-flops that take a cell
  /// alone.
  double lone_flip_flops = 0;
  bool has_dsp48e2 = false;  // which the RTL instantiates for its cascades
};

/// Throws InputError for an unknown name.
const Family& family_named(std::string_view name);

/// A memory with one write port and one read port.
struct Ram {
  std::int64_t depth = 0, width = 0;
  bool has_byte_enables = false;
  bool is_registered = true;  // or else no block RAM can hold it
};

struct RamMapping {
  double blocks = 0, luts = 0, flip_flops = 0;
  std::int64_t rows = 1;  // of primitives, among which logic has to choose
};

/// The cheapest, with any register for the word read.
RamMapping map_ram(const Family& family, const Ram& ram);

struct Product {
  int a_bits = 0, b_bits = 0;
  bool is_signed = true;
};

std::int64_t dsp_blocks(const Family& family, const Product& product);

}  // namespace takt
