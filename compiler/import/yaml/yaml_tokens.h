// What the attention layers of one YAML network share: positions, masks and caches.
#pragma once

#include <map>
#include <tuple>

#include "compiler/import/common/boundary.h"
#include "compiler/import/common/formulas.h"

namespace takt {

/// A decoder gets the inputs and outputs of Hugging Face's exports, so that all that serves those
/// serves it too.
class YamlTokens {
 public:
  /// `context` is the capacity of the caches; 0 if the network is no decoder.
  YamlTokens(GraphBuilder& graph, std::int64_t context) : graph_(graph), context_(context) {}

  std::int64_t context() const { return context_; }
  bool is_decoder() const { return context_ > 0; }

  /// Integers [1 or batch, tokens]: where the tokens of x, which is [batch, tokens, width], stand.
  TensorId positions(LayerBuilder& layer, TensorId x);
  /// The cosines and the sines of x's positions, [1 or batch, tokens, pairs].
  std::array<TensorId, 2> rotations(LayerBuilder& layer, TensorId x, std::int64_t pairs,
                                    float base);
  /// [batch, 1, 1, keys], to be added to scores. `mask` is [batch, keys], and 0 where it hides one.
  TensorId score_offsets(LayerBuilder& layer, TensorId mask);

  /// A decoder's mask over its cache and the new token.
  TensorId cache_mask(LayerBuilder& layer, TensorId x);
  /// The keys and values of earlier steps, followed by these, which are [batch, heads, 1, width].
  std::array<TensorId, 2> cached(LayerBuilder& layer, std::array<TensorId, 2> keys_and_values);
  const std::vector<NamedOutput>& caches() const { return caches_; }

 private:
  /// Adds the mask and the position on first use, and refuses more than one token a step.
  void require_step(LayerBuilder& layer, TensorId x);

  GraphBuilder& graph_;
  std::int64_t context_;
  std::optional<TensorId> mask_, position_;
  std::vector<NamedOutput> caches_;
  std::map<std::tuple<std::int64_t, std::int64_t, float>, std::array<TensorId, 2>> rotations_;
  std::map<TensorId, TensorId> offsets_;
};

}  // namespace takt
