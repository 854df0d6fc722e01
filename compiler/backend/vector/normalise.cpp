// LayerNorm and RMSNorm in floats. A row that fits the scratchpads is read once.
#include <utility>

#include "compiler/backend/vector/byte_normalise.h"
#include "compiler/backend/vector/float_math.h"
#include "compiler/backend/vector/layers.h"
#include "compiler/backend/vector/numbers.h"
#include "compiler/graph/shapes.h"

namespace takt::alu {
namespace {

void normalise_in_floats(Machine& machine, const Site& site, const op::Normalise& norm) {
  constexpr int kInput = 0, kOutput = 1, kGain = 2, kBias = 3;
  std::vector<View> views;
  for (const TensorId id : site.node.inputs) views.push_back(stored_view(machine.context, id));
  views.insert(views.begin() + kOutput, stored_view(machine.context, site.node.outputs[0]));
  const float share = 1 / static_cast<float>(element_count(gain_shape(norm, site.x.shape)));

  for_each_tile(machine, Space::simplified(views, norm.axes), [&](const Tile& tile) {
    const bool keeps = tile.is_one_chunk();
    const auto read = [&](const Tile& chunk) { return to_real(chunk.load(kInput), site.x); };
    Value x = keeps ? read(tile) : Value(), mean;
    if (norm.centres)
      mean = tile.reduce(operator+, [&](const Tile& chunk) { return keeps ? x : read(chunk); }) *
             share;
    // Squaring the deviations, not the values, keeps a small spread about a large mean.
    const auto centre = [&](const Tile& chunk) {
      if (!keeps) x = read(chunk);
      x = norm.centres ? x - mean : held(x);
    };
    const Value squares = tile.reduce(operator+, [&](const Tile& chunk) {
      centre(chunk);
      return x * x;
    });
    const Value inverse = rsqrt(squares * share + norm.epsilon);
    tile.for_each_chunk([&](const Tile& chunk) {
      if (!keeps) centre(chunk);
      Value y = std::exchange(x, {}) * inverse;
      if (views.size() > kGain) y = y * chunk.load(kGain);
      if (views.size() > kBias) y = y + chunk.load(kBias);
      chunk.store(to_stored(y, site.y), kOutput);
    });
  });
}

}  // namespace

Needs needs(const Site& site, const op::Normalise& norm) {
  const bool in_floats = site.has(AluBlock::Float) && !site.has(AluBlock::Normaliser);
  return {normalises_bytes(site, norm) && !in_floats ? AluBlock::Normaliser : AluBlock::Float};
}

void lower(Machine& machine, const Site& site, const op::Normalise& norm) {
  const bool in_floats = needs(site, norm)[0] == AluBlock::Float;
  (in_floats ? normalise_in_floats : normalise_bytes)(machine, site, norm);
}

}  // namespace takt::alu
