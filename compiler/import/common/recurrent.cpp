#include "compiler/import/common/recurrent.h"

#include <algorithm>

#include "compiler/import/common/rearrange.h"

namespace takt {
namespace {

using Cell = RecurrentLayer::Cell;

TensorId sliced_along(LayerBuilder& layer, TensorId x, int axis, std::int64_t first,
                      std::int64_t count) {
  op::Slice slice = whole_slice(layer.shape(x));
  if (slice.shape[axis] == count) return x;
  slice.start[axis] = first;
  slice.shape[axis] = count;
  return layer.add_part(slice, {x});
}

TensorId weighted_sum(LayerBuilder& layer, op::Hybrid hybrid, TensorId x, TensorId weights,
                      std::optional<TensorId> bias) {
  const bool fuses = bias && layer.tensor(*bias).constant;
  std::vector<TensorId> operands{x, weights};
  if (fuses) operands.push_back(*bias);
  const TensorId y = layer.add_part(op::MatMul{{}, hybrid}, operands);
  return bias && !fuses ? layer.add_part(op::Binary{}, {y, *bias}) : y;
}

/// The formulas of one step. Statements are kept apart, so that the order of nodes is settled.
class CellStep {
 public:
  CellStep(LayerBuilder& layer, const RecurrentLayer& recurrent, std::int64_t units)
      : layer_(layer), recurrent_(recurrent), units_(units) {}

  RecurrentState plain(TensorId x, const RecurrentState& before) {
    return {activated(with_recurrence(x, before), recurrent_.candidate).id};
  }

  RecurrentState lstm(TensorId x, const RecurrentState& before) {
    using enum RecurrentLayer::Coupling;
    const Formula sums = with_recurrence(x, before);
    const bool peeks =
        std::ranges::any_of(recurrent_.peepholes, [](auto p) { return p.has_value(); });
    const Formula gates = peeks ? sums : activated(part(sums, 0, 3), recurrent_.gate);
    const auto gate = [&](int index, std::optional<TensorId> cell) {
      Formula sum = part(gates, index);
      if (!peeks) return sum;
      if (cell && recurrent_.peepholes[index])
        sum = sum + term(*cell) * term(*recurrent_.peepholes[index]);
      return activated(sum, recurrent_.gate);
    };
    Formula input = gate(0, before.cell), forget = gate(2, before.cell);
    if (recurrent_.coupling == ByInput) forget = input.number(1) - input;
    if (recurrent_.coupling == ByForget) input = forget.number(1) - forget;

    Formula cell = input * activated(part(sums, 3), recurrent_.candidate);
    if (before.cell) cell = forget * term(*before.cell) + cell;
    cell = clipped(cell, recurrent_.cell_clip);
    const Formula output = gate(1, cell.id);
    Formula hidden = output * cell.then(recurrent_.output);
    if (recurrent_.projection) {
      hidden = term(weighted_sum(layer_, recurrent_.hybrid, hidden.id, *recurrent_.projection,
                                 recurrent_.projection_bias));
      hidden = clipped(hidden, recurrent_.projection_clip);
    }
    return {hidden.id, cell.id};
  }

  /// `weights` are the recurrent ones: all of them, or those of the two gates and then the rest.
  RecurrentState gru(TensorId x, TensorId before, const std::vector<TensorId>& weights) {
    const bool after = recurrent_.resets_after_product;
    const Formula product = term(weighted_sum(layer_, recurrent_.hybrid, before, weights[0],
                                              after ? recurrent_.recurrent_bias : std::nullopt));
    const Formula given = part(term(x), 0, 2);
    const Formula gates = activated(given + part(product, 0, 2), recurrent_.gate);
    const Formula reset = part(gates, 1);
    Formula kept = reset * (after ? part(product, 2) : term(before));
    if (!after) kept = term(weighted_sum(layer_, recurrent_.hybrid, kept.id, weights[1], {}));
    const Formula candidate = activated(part(term(x), 2) + kept, recurrent_.candidate);
    const Formula update = part(gates, 0);
    return {(candidate + update * (term(before) - candidate)).id};
  }

 private:
  Formula term(TensorId id) const { return {&layer_, id}; }
  Formula part(Formula gates, std::int64_t first, std::int64_t count = 1) {
    return term(sliced_along(layer_, gates.id, 2, first * units_, count * units_));
  }
  static Formula clipped(Formula x, float bound) {
    return bound > 0 ? x.then(op::Unary{op::Unary::Kind::Clip, -bound, bound}) : x;
  }
  Formula activated(Formula x, const op::Unary& function) const {
    return clipped(x, recurrent_.gate_clip).then(function);
  }
  Formula with_recurrence(TensorId x, const RecurrentState& before) {
    if (!before.hidden) return term(x);
    return term(weighted_sum(layer_, recurrent_.hybrid, *before.hidden,
                             recurrent_.recurrent_weights, {})) +
           term(x);
  }

  LayerBuilder& layer_;
  const RecurrentLayer& recurrent_;
  std::int64_t units_;
};

/// Where a sequence has ended, keeps the state of the step before. Returns the step's output.
TensorId hold_ended(LayerBuilder& layer, const Sequence& sequence, std::int64_t step,
                    const RecurrentState& before, RecurrentState& after) {
  const Formula lengths{&layer, reshaped(layer, *sequence.lengths, step_shape(layer, sequence, 1))};
  const Formula running =
      lengths.number(static_cast<double>(step)).with(op::Binary::Kind::Less, lengths);
  const Formula zero{&layer, layer.scalar(0)};
  const auto held = [&](TensorId now, std::optional<TensorId> earlier) {
    return running.select({&layer, now}, earlier ? Formula{&layer, *earlier} : zero).id;
  };
  const TensorId y = held(*after.hidden, {});
  after.hidden = before.hidden ? held(*after.hidden, before.hidden) : y;
  if (after.cell) after.cell = held(*after.cell, before.cell);
  return y;
}

}  // namespace

Shape step_shape(const LayerBuilder& layer, const Sequence& sequence, std::int64_t size) {
  Shape shape = layer.shape(sequence.x, 3);
  shape[sequence.time_axis] = 1;
  shape[2] = size;
  return shape;
}

Unrolled walk_steps(LayerBuilder& layer, const Sequence& projected, RecurrentState state,
                    const RecurrentStep& step) {
  const Shape shape = layer.shape(projected.x, 3);
  const std::int64_t steps = shape[projected.time_axis], batch = shape[1 - projected.time_axis];
  std::int64_t& least_batch = layer.usage().recurrent_batch;
  least_batch = least_batch == 0 ? batch : std::min(least_batch, batch);

  std::vector<TensorId> outputs;
  for (std::int64_t count = 0; count < steps; ++count) {
    const std::int64_t t = projected.reversed ? steps - 1 - count : count;
    // Names tell which nodes play one part. Without a state, the first step has fewer of them.
    LayerBuilder inner =
        layer.step().inner(fmt::format("{}{}", state.hidden ? "pass" : "start", projected.x));
    RecurrentState after =
        step(inner, sliced_along(inner, projected.x, projected.time_axis, t, 1), state);
    outputs.push_back(projected.lengths ? hold_ended(inner, projected, t, state, after)
                                        : *after.hidden);
    state = after;
  }
  if (projected.reversed) std::ranges::reverse(outputs);
  return {steps == 1 ? outputs[0] : layer.add_part(op::Concat{projected.time_axis}, outputs),
          state};
}

Unrolled unroll(LayerBuilder& layer, const RecurrentLayer& recurrent, const Sequence& sequence,
                RecurrentState state) {
  const Shape square = layer.shape(recurrent.recurrent_weights, 2);
  const std::int64_t units = square[1] / gate_count(recurrent.cell);
  if (layer.shape(recurrent.input_weights, 2)[1] != square[1] ||
      square[1] % gate_count(recurrent.cell) != 0) {
    refuse("its weights, {} and {}, are not those of {} equal gates",
           shape_text(layer.shape(recurrent.input_weights)), shape_text(square),
           gate_count(recurrent.cell));
  }
  const bool gru = recurrent.cell == Cell::Gru;
  std::optional<TensorId> bias = recurrent.input_bias;
  if (recurrent.recurrent_bias && !(gru && recurrent.resets_after_product)) {
    bias = bias ? layer.add_part(op::Binary{}, {*bias, *recurrent.recurrent_bias})
                : recurrent.recurrent_bias;
  }
  // The inputs of all steps are known at once, so they are one product.
  Sequence projected = sequence;
  projected.x = weighted_sum(layer, recurrent.hybrid, sequence.x, recurrent.input_weights, bias);

  std::vector<TensorId> weights{recurrent.recurrent_weights};
  if (gru && !recurrent.resets_after_product)
    weights = split_by_sizes(layer, weights[0], 1, {2 * units, units});
  if (gru && !state.hidden) {
    state.hidden =
        layer.add_part(op::Expand{step_shape(layer, sequence, units)}, {layer.scalar(0)});
  }
  return walk_steps(
      layer, projected, state, [&](LayerBuilder& inner, TensorId x, const RecurrentState& before) {
        CellStep step(inner, recurrent, units);
        if (gru) return step.gru(x, *before.hidden, weights);
        return recurrent.cell == Cell::Lstm ? step.lstm(x, before) : step.plain(x, before);
      });
}

}  // namespace takt
