#include "compiler/backend/engine/weight_packing.h"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include "isa/instructions/packed_weights.h"

namespace takt {

bool packs_weights(const Engine& engine, const EngineLayer& layer, const Dot& dot,
                   std::int64_t first, std::int64_t depth) {
  if (engine.packed_rows == 0 || !layer.four_bit_group) return false;
  const std::int64_t group = *layer.four_bit_group;
  const bool whole_steps = dot.run_length == depth || depth % engine.taps == 0;
  if (group != FourBitGroups::kWholeTensor &&
      (group % engine.taps != 0 || first % engine.taps != 0 || !whole_steps)) {
    return false;
  }
  Dot packed = dot, plain = dot;
  packed.packed = 1;
  plain.packed = 0;
  return weight_rows(engine, packed) < weight_rows(engine, plain);
}

void pack_weights(const Engine& engine, const Dot& dot, std::span<const std::uint8_t> plain,
                  std::span<std::uint8_t> packed) {
  const std::int64_t stride = dot.weight_stride;
  std::vector<std::int8_t> step;
  std::int64_t from = 0, to = 0;  // rows
  for (std::int64_t run = 0; run < std::int64_t{dot.kernel_rows} * dot.runs; ++run) {
    for (int first = 0; first < dot.run_length; first += engine.taps) {
      step.resize(std::min(engine.taps, dot.run_length - first));
      for (std::int64_t n = 0; n < dot.channels; ++n) {
        for (std::int64_t tap = 0; tap < std::ssize(step); ++tap)
          step[tap] = static_cast<std::int8_t>(plain[(from + tap) * stride + n]);
        if (!pack_step(step, &packed[to * stride + n], stride))
          throw std::logic_error("weights that are marked as of 4 bits have more");
      }
      from += std::ssize(step);
      to += engine.packed_rows;
    }
  }
}

}  // namespace takt
