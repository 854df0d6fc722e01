// The arithmetic cells that several units share.
#include "explorer/resources/terms.h"

namespace takt {

void add_requantisers(ResourceTally& tally, std::int64_t lanes, int input_bits) {
  tally.products("takt_requantise", lanes, {input_bits, 17});
  tally.products("takt_requantise", lanes, {input_bits, 16});
  tally.logic("takt_requantise.lanes", lanes);
  tally.logic("takt_requantise.input_bits", lanes * input_bits);
}

void add_float_adders(ResourceTally& tally, std::int64_t lanes) {
  tally.logic("takt_fp32_add.lanes", lanes);
}

void add_float_multipliers(ResourceTally& tally, std::int64_t lanes) {
  tally.products("takt_fp32_multiply", lanes, {24, 17, false});
  tally.products("takt_fp32_multiply", lanes, {24, 7, false});
  tally.logic("takt_fp32_multiply.lanes", lanes);
}

void add_float_clamps(ResourceTally& tally, std::int64_t lanes) {
  tally.logic("takt_fp32_clamp.lanes", lanes);
}

}  // namespace takt
