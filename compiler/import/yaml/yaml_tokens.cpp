#include "compiler/import/yaml/yaml_tokens.h"

#include <cfloat>
#include <cmath>

#include "compiler/import/common/indexing.h"
#include "compiler/import/common/rearrange.h"
#include "compiler/import/growing_cache.h"

namespace takt {

void YamlTokens::require_step(LayerBuilder& layer, TensorId x) {
  const Shape shape = layer.shape(x, 3);
  if (shape[1] != 1) {
    refuse("a network with a 'context' takes one token a step, and this layer has {}", shape[1]);
  }
  if (mask_) return;
  mask_ = graph_.input(std::string(kMaskInput), {shape[0], context_ + 1}, ElementType::I32);
  position_ = graph_.input(std::string(kPositionInput), {shape[0], 1}, ElementType::I32);
}

TensorId YamlTokens::positions(LayerBuilder& layer, TensorId x) {
  if (!is_decoder()) return positions_along(layer, {1, layer.shape(x, 3)[1]}, 1).id;
  require_step(layer, x);
  return *position_;
}

std::array<TensorId, 2> YamlTokens::rotations(LayerBuilder& layer, TensorId x, std::int64_t pairs,
                                              float base) {
  const TensorId places = positions(layer, x);
  const Shape shape = layer.shape(places);
  const auto [entry, is_new] = rotations_.try_emplace({shape[1], pairs, base});
  if (!is_new) return entry->second;

  const Constant rates([=] {
    Array values = Array::zeros(ElementType::F32, {pairs});
    for (std::int64_t i = 0; i < pairs; ++i)
      values.set(i, std::pow(double{base}, -static_cast<double>(i) / static_cast<double>(pairs)));
    return values;
  });
  LayerBuilder inner = layer.inner("angles");
  const Formula column{&inner, reshaped(inner, places, {shape[0], shape[1], 1})};
  const Formula real = column.as(ElementType::F32);
  const Formula angles =
      real * Formula{&inner, inner.constant({"rates", {pairs}, ElementType::F32, {}, rates})};
  return entry->second = {angles.then(op::Unary::Kind::Cos).id,
                          angles.then(op::Unary::Kind::Sin).id};
}

TensorId YamlTokens::score_offsets(LayerBuilder& layer, TensorId mask) {
  if (offsets_.contains(mask)) return offsets_[mask];
  LayerBuilder inner = layer.inner("mask");
  const Shape shape = inner.shape(mask, 2);
  const Formula spread{&inner, reshaped(inner, mask, {shape[0], 1, 1, shape[1]})};
  const Formula seen = spread.as(ElementType::Bool);
  const Formula nothing{&inner, inner.scalar(0)};
  return offsets_[mask] = seen.select(nothing, nothing.number(-FLT_MAX)).id;
}

TensorId YamlTokens::cache_mask(LayerBuilder& layer, TensorId x) {
  require_step(layer, x);
  return *mask_;
}

std::array<TensorId, 2> YamlTokens::cached(LayerBuilder& layer,
                                           std::array<TensorId, 2> keys_and_values) {
  const std::size_t number = caches_.size() / 2;
  for (std::size_t i = 0; i < 2; ++i) {
    TensorId& fresh = keys_and_values[i];
    const std::string role = fmt::format("{}.{}", number, i == 0 ? "key" : "value");
    Shape shape = layer.shape(fresh, 4);
    shape[2] = context_;
    const TensorId past =
        graph_.input(std::string(kCacheInputPrefix) + role, shape, layer.tensor(fresh).type);
    fresh = layer.add_part(op::Concat{2}, {past, fresh});
    caches_.push_back({graph_[fresh].name = "present." + role, fresh});
  }
  graph_.usage().context = context_;
  return keys_and_values;
}

}  // namespace takt
