#include "hardware/generate/family.h"

#include <algorithm>
#include <cmath>

#include "support/error.h"
#include "support/integer.h"

namespace takt {
namespace {

/// From nextpnr's packing of `tiny`, with and without its vector unit.
constexpr double kIce40LoneFlipFlops = 0.46;

/// Adds a block whose depth halves from each of `widths` to the next.
void add_block(std::vector<RamShape>& rams, std::int64_t depth, std::initializer_list<int> widths,
               double cost, double blocks, int byte_bits = 0) {
  for (const int width : widths) {
    rams.push_back({depth, width, cost, blocks, 0, byte_bits});
    depth /= 2;
  }
}

std::vector<Family> make_families() {
  std::vector<RamShape> series7{{32, 6, 8, 0, 4, 0, 1}, {64, 3, 8, 0, 4, 0, 1}},
      ultrascale{{32, 14, 16, 0, 8}, {64, 7, 16, 0, 8}};
  for (auto* rams : {&series7, &ultrascale}) {
    add_block(*rams, 16384, {1, 2, 4, 9, 18, 36}, 129, 0.5, 9);
    add_block(*rams, 32768, {1, 2, 4, 9, 18, 36, 72}, 257, 1, 9);
  }
  std::vector<RamShape> arria{{32, 20, 32, 0, 20}}, ecp5{{16, 4, 4, 0, 6}}, ice40;
  add_block(arria, 16384, {1, 2, 4, 8, 16, 32}, 0, 1);
  add_block(arria, 4096, {5, 10, 20, 40}, 0, 1);
  add_block(ecp5, 16384, {1, 2, 4, 9, 18, 36}, 128, 1, 9);
  add_block(ice40, 2048, {2, 4, 8}, 64, 1);
  add_block(ice40, 256, {16}, 64, 1, 1);
  return {
      {"ultrascale+", "synth_xilinx -family xcup", 27, 18, true, false, ultrascale, 0, 0, 0, true},
      {"series7", "synth_xilinx -family xc7", 25, 18, true, false, series7},
      {"arria10", "synth_intel_alm -family cyclone10gx", 27, 27, false, true, arria, 0.05},
      {"ecp5", "synth_ecp5", 18, 18, false, true, ecp5},
      {"ice40up", "synth_ice40 -dsp -spram", 16, 16, false, true, ice40, 0, 128 << 10,
       kIce40LoneFlipFlops},
      {"ice40hx", "synth_ice40", 0, 0, false, true, ice40, 0, 0, kIce40LoneFlipFlops}};
}

}  // namespace

const Family& family_named(std::string_view name) {
  static const std::vector<Family> families = make_families();
  const auto found = std::ranges::find(families, name, &Family::name);
  if (found == families.end()) refuse("no FPGA family is called '{}'", name);
  return *found;
}

RamMapping map_ram(const Family& family, const Ram& ram) {
  const auto width = static_cast<double>(ram.width), bits = static_cast<double>(ram.depth) * width;
  const double read_register = ram.is_registered ? width : 0;
  const std::int64_t written_bits = ram.has_byte_enables ? 8 : ram.width;
  const std::int64_t enables = ram.width / written_bits;
  double least_cost = bits;
  RamMapping best{0, 0, bits + read_register, ram.depth};
  for (const RamShape& shape : family.rams) {
    const bool in_blocks = shape.blocks > 0;
    if (in_blocks && !ram.is_registered) continue;
    // Bits that are written together fill whole bytes of a primitive, and its rows share the rest.
    const std::int64_t rows = ceil_div(ram.depth, shape.depth);
    const int byte = shape.byte_bits > 0 ? std::min(shape.byte_bits, shape.width) : shape.width;
    const auto primitives =
        static_cast<double>(ceil_div(rows * enables * round_up(written_bits, byte), shape.width));
    const double used = in_blocks ? primitives : static_cast<double>(rows) * width / shape.width;
    const double selectors =
        rows == 1 ? 0 : 0.5 * static_cast<double>((rows - 1) * ram.width + rows * enables);
    double cost =
        primitives * shape.unscaled_cost + used * (shape.cost - shape.unscaled_cost) + selectors;
    if (in_blocks && family.least_fill > 0) {
      const double fill = bits / (primitives * static_cast<double>(shape.depth * shape.width));
      if (fill < family.least_fill) continue;
      // Whole percents decide, then the fewest blocks.
      cost = -std::floor(100 * fill) - 1 / (primitives + 1);
    }
    if (cost >= least_cost) continue;
    least_cost = cost;
    best = {primitives * shape.blocks, primitives * shape.luts, in_blocks ? 0 : read_register,
            rows};
  }
  return best;
}

std::int64_t dsp_blocks(const Family& family, const Product& product) {
  if (family.wide_operand == 0) return 0;
  // Every part but the topmost is unsigned. A topmost part of one bit is left to LUTs.
  const int part_bits = family.narrow_operand - (family.signed_only ? 1 : 0);
  const auto parts = [&](int bits, int port) {
    if (family.signed_only && !product.is_signed) ++bits;
    const std::int64_t lower = ceil_div(std::max(bits - port, 0), part_bits);
    return lower + (bits - lower * part_bits > 1 ? 1 : 0);
  };
  return parts(std::max(product.a_bits, product.b_bits), family.wide_operand) *
         parts(std::min(product.a_bits, product.b_bits), family.narrow_operand);
}

}  // namespace takt
