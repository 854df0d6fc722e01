// The vector unit's ALU, and the custom unit.
#include <algorithm>

#include "explorer/resources/terms.h"
#include "isa/instructions/instruction.h"
#include "isa/instructions/map_operation.h"
#include "lanes/verification/lane_cost.h"
#include "support/integer.h"

namespace takt {
namespace {

constexpr std::pair<AluBlock, std::string_view> kTermsOfAluBlocks[] = {
    {AluBlock::Float, "takt_alu_integer.float_comparers"},
    {AluBlock::Exponential, "takt_alu_integer.exponentials"}};
/// Blocks that are too small for a fit to see, in LUTs a lane: a subtraction from an exponent, a
/// count of leading zeros, and a test of two words for equality.
constexpr std::pair<AluBlock, double> kLutsOfSmallAluBlocks[] = {
    {AluBlock::Logarithm, 20}, {AluBlock::Normaliser, 40}, {AluBlock::Matcher, 12}};

/// An int8 without its zero point, and the product of two.
constexpr int kCentredBits = 9, kCentredProductBits = 18;

void add_built_in_lanes(ResourceTally& tally, std::int64_t adding, std::int64_t multiplying) {
  if (is_float(tally.hardware.config.custom.data_type)) {
    add_float_adders(tally, adding);
    add_float_multipliers(tally, multiplying);
    return add_float_clamps(tally, adding + multiplying);
  }
  tally.logic("takt_integer_lane.lanes", adding + multiplying);
  add_requantisers(tally, 2 * adding, kCentredBits);
  add_requantisers(tally, adding, 32);
  add_requantisers(tally, multiplying, kCentredProductBits);
  tally.products("takt_integer_lane", multiplying, {kCentredBits, kCentredBits});
}

}  // namespace

void add_alu(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const std::int64_t lanes = hardware.alu_lanes;
  // Each operand has a copy.
  for (int copy = 0; copy < 2; ++copy)
    add_memory(tally, memory_of(Unit::Vector, Role::Work), 4 * lanes, 4 * lanes);
  tally.luts("takt_vector_unit.address_bits", hardware.address_bits);
  tally.luts("takt_vector_unit.alu_lanes", lanes);
  tally.logic("takt_map_walker.instances", 1);
  tally.logic("takt_map_walker.address_bits", hardware.address_bits);
  tally.logic("takt_alu.instances", 1);
  tally.logic("takt_alu.lanes", lanes);
  tally.logic("takt_alu_operand.instances", 1);
  tally.logic("takt_alu_operand.lanes", lanes);
  tally.products("takt_alu_integer", 2 * lanes, {32, 17});
  tally.logic("takt_alu_integer.lanes", lanes);
  for (const auto& [block, term] : kTermsOfAluBlocks) {
    if (missing_key(hardware, block).empty()) tally.luts(term, lanes);
  }
  for (const auto& [block, luts] : kLutsOfSmallAluBlocks) {
    if (missing_key(hardware, block).empty()) tally.count("takt_alu_integer", {.lut = luts}, lanes);
  }
  if (!hardware.alu_has_float) return;
  add_float_adders(tally, lanes);
  add_float_multipliers(tally, lanes);
  add_float_clamps(tally, lanes);
  tally.logic("takt_alu_lanes.float_lanes", lanes);
}

void add_row_unit(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const std::int64_t lanes = hardware.row_lanes;
  tally.logic("takt_row_unit.address_bits", hardware.address_bits);
  tally.logic("takt_row_unit.lanes", lanes);
  tally.rams("takt_row_terms", lanes, {kRowTableWords, 32});
  tally.logic("takt_row_terms.instances", 1);
  tally.logic("takt_row_terms.lanes", lanes);
  tally.logic("takt_row_fold.nodes", next_power_of_two(lanes));
  tally.logic("takt_byte_lanes.lent", lanes);
  tally.luts("takt_engine.lent_lanes", lanes);
  tally.luts("takt_vector_unit.row_address_bits", hardware.address_bits);
}

void add_custom(ResourceTally& tally) {
  const Hardware& hardware = tally.hardware;
  const CustomConfig& custom = hardware.config.custom;
  const std::int64_t lanes = hardware.custom_lanes, bits = 8 * size_of(custom.data_type) * lanes;
  const std::int64_t functions =
      (custom.addition ? 1 : 0) + (custom.multiplication ? 1 : 0) + std::ssize(custom.layers);
  tally.logic("takt_custom_unit.address_bits", hardware.address_bits);
  tally.flip_flops("takt_custom_functions.result_bits", functions > 0 ? bits : 0);
  tally.luts("takt_custom_functions.choices",
             bits * choice_luts(std::max<std::int64_t>(functions, 1)));
  add_built_in_lanes(tally, custom.addition ? lanes : 0, custom.multiplication ? lanes : 0);
  for (const CustomLayer& layer : custom.layers)
    tally.count(kUsersLanes, Area::of(lane_cost(layer).value_or(Resources{})), lanes);
}

}  // namespace takt
