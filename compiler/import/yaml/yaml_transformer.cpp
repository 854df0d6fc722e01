// The layers of transformers, over [batch, tokens, width], with PyTorch's weights and formulas.
#include <algorithm>
#include <cfloat>

#include "compiler/import/common/attention.h"
#include "compiler/import/common/indexing.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/yaml/yaml_layer.h"

namespace takt::yaml_layers {
namespace {

std::int64_t last_size(YamlLayer& layer) {
  const Shape shape = layer.builder.shape(layer.input());
  return shape[normal_axis(-1, static_cast<int>(shape.size()))];
}

Tensors normalise_tokens(YamlLayer& layer, bool centres, float epsilon) {
  LayerBuilder& builder = layer.builder;
  const std::int64_t width = last_size(layer);
  Shape spread(builder.rank(layer.input()), 1);
  spread.back() = width;
  Tensors inputs{layer.input(), reshaped(builder, layer.weights("weight", {width}), spread)};
  if (centres && layer.keys.flag("bias", true))
    inputs.push_back(reshaped(builder, layer.weights("bias", {width}), spread));
  epsilon = layer.keys.number("epsilon", epsilon);
  if (epsilon < 0) layer.keys.at("epsilon").fail("it may not be negative");
  return {
      builder.add(op::Normalise{{static_cast<int>(spread.size()) - 1}, centres, epsilon}, inputs)};
}

/// Turns each head of queries and keys by its token's position, if the key `rotary` says so.
void rotate(YamlLayer& layer, std::array<Formula*, 2> queries_and_keys) {
  const int pairing = layer.keys.choice("rotary", {"none", "halves", "interleaved"});
  if (pairing == 0) return;
  const float base = layer.keys.number("rotary_base", 10'000);
  if (!(base >= 1)) layer.keys.at("rotary_base").fail("it must be at least 1");
  for (std::size_t i = 0; i < 2; ++i) {
    Formula& x = *queries_and_keys[i];
    const std::int64_t width = layer.builder.shape(x.id)[3];
    if (width % 2 != 0) refuse("a head of {} elements cannot be turned in pairs", width);
    const auto [cosines, sines] =
        layer.tokens.rotations(layer.builder, layer.input(i), width / 2, base);
    x = rotated(x, {x.layer, cosines}, {x.layer, sines}, pairing == 2);
  }
}

}  // namespace

Tensors linear(YamlLayer& layer) {
  const std::int64_t outputs = layer.keys.integer("outputs", 1);
  const TensorId weights = layer.weights("weight", {outputs, last_size(layer)});
  Tensors inputs{layer.input(), permuted_weights(layer.builder, weights, {1, 0})};
  if (layer.keys.flag("bias", true)) inputs.push_back(layer.weights("bias", {outputs}));
  return {layer.builder.add(op::MatMul{read_activation(layer)}, inputs)};
}

Tensors embedding(YamlLayer& layer) {
  if (!layer.builder.tensor(layer.input()).is_plain_integer())
    refuse("it takes token ids; give its input 'type: int32' or 'type: int64'");
  const Shape table{layer.keys.integer("entries", 1), layer.keys.integer("width", 1)};
  return {taken(layer.builder, layer.weights("weight", table), layer.input(), 0)};
}

Tensors position_embedding(YamlLayer& layer) {
  LayerBuilder& builder = layer.builder;
  const Shape shape = builder.shape(layer.input(), 3);
  const std::int64_t needed = std::max(shape[1], layer.tokens.context());
  const std::int64_t entries = layer.keys.integer("entries", needed, needed);
  const TensorId table = layer.weights("weight", {entries, shape[2]});
  LayerBuilder inner = builder.inner("rows");
  const TensorId rows = taken(inner, table, layer.tokens.positions(inner, layer.input()), 0);
  return {builder.add(op::Binary{}, {layer.input(), rows})};
}

Tensors class_token(YamlLayer& layer) {
  LayerBuilder& builder = layer.builder;
  const Shape shape = builder.shape(layer.input(), 3);
  const TensorId token = builder.add_part(op::Expand{{shape[0], 1, shape[2]}},
                                          {layer.weights("weight", {1, 1, shape[2]})});
  return {builder.add(op::Concat{1}, {token, layer.input()}, builder.encoding(layer.input()))};
}

Tensors layer_norm(YamlLayer& layer) { return normalise_tokens(layer, true, 1e-5F); }
Tensors rms_norm(YamlLayer& layer) { return normalise_tokens(layer, false, 1e-6F); }

Tensors attention(YamlLayer& layer) {
  LayerBuilder& builder = layer.builder;
  const auto input = [&](std::size_t index) { return Formula{&builder, layer.input(index)}; };
  const std::int64_t heads = layer.keys.integer("heads", 1);
  const std::int64_t shared_heads = layer.keys.integer("kv_heads", 1, heads);
  Formula queries = split_heads(input(0), heads);
  Formula keys = split_heads(input(1), shared_heads);
  Formula values = split_heads(input(2), shared_heads);
  rotate(layer, {&queries, &keys});

  std::optional<TensorId> mask;
  if (layer.inputs.has(3)) mask = layer.input(3);
  const bool causal = layer.keys.flag("causal", false);
  const bool is_cached = causal && layer.tokens.is_decoder();
  if (is_cached) {
    if (mask) refuse("with a 'context', its mask is the input {}", kMaskInput);
    mask = layer.tokens.cache_mask(builder, layer.input(1));
    const auto whole = layer.tokens.cached(builder, {keys.id, values.id});
    keys.id = whole[0];
    values.id = whole[1];
  }
  Formula scores = attention_scores(queries, keys, layer.keys.number("scale", 0));
  if (mask) scores = scores + Formula{&builder, layer.tokens.score_offsets(builder, *mask)};
  if (causal && !is_cached) {
    const Shape shape = builder.shape(scores.id);
    const Formula first{&builder, builder.integer_constant({}, {shape[3] - shape[2]})};
    const Formula nothing = scores.number(0);
    scores =
        scores + causal_mask(first, shape[2], shape[3]).select(nothing, scores.number(-FLT_MAX));
  }
  return {joined_heads(attended(scores.then(op::Softmax{3}), values)).id};
}

}  // namespace takt::yaml_layers
