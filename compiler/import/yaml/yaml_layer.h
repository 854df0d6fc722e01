// One layer of a YAML network, as its builder sees it.
#pragma once

#include "compiler/import/common/source_graph.h"
#include "compiler/import/support.h"
#include "compiler/import/yaml/yaml_tokens.h"
#include "support/yaml.h"

namespace takt {

/// A layer's keys. `$name` stands for a parameter of the enclosing block.
class YamlKeys {
 public:
  using Parameters = std::map<std::string, const Yaml*>;
  /// A `value` that is no map has no keys.
  YamlKeys(const Yaml& value, const Parameters& parameters)
      : map_(value), parameters_(parameters) {}

  const Yaml* find(const std::string& key);
  const Yaml& at(const std::string& key);
  /// A list, or a single value as a list of one; empty if the key is absent.
  std::vector<const Yaml*> list(const std::string& key);
  const Yaml& resolved(const Yaml& value) const;

  /// Without a fallback, the key is required.
  std::int64_t integer(const std::string& key, std::int64_t lowest,
                       std::optional<std::int64_t> fallback = {});
  float number(const std::string& key, std::optional<float> fallback = {});
  bool flag(const std::string& key, bool fallback);
  /// The first choice is the default.
  int choice(const std::string& key, const std::vector<std::string>& choices);
  Shape integers(const std::string& key, std::int64_t lowest);
  std::vector<float> numbers(const std::string& key);
  /// One value for both, or [rows, columns].
  op::Pair pair(const std::string& key, std::int64_t lowest, std::optional<op::Pair> fallback = {});

  /// Refuses any key that nothing asked for.
  void finish() const;

 private:
  const Yaml& map_;
  const Parameters& parameters_;
  std::vector<std::string> asked_;
};

/// The `type`, `scale` and `zero_point` of an input or a conversion.
ValueFormat read_encoding(YamlKeys& keys);
op::Layout read_layout(YamlKeys& keys);

struct YamlLayer {
  LayerBuilder& builder;
  YamlKeys& keys;
  Operands inputs;
  op::Layout layout;  // of the first input, and of the outputs unless the layer changes it
  const std::filesystem::path& weights_folder;
  YamlTokens& tokens;
  std::size_t inputs_used = 0;

  TensorId input(std::size_t index = 0);
  Tensors all_inputs();
  int channel_axis();
  std::int64_t channels() { return builder.shape(input())[channel_axis()]; }
  /// The key `axis`, or else the channels' axis.
  int axis();
  /// From FOLDER/LAYER.ROLE.npy, read on first use; missing if there is no such file.
  TensorId weights(const std::string& role, const Shape& shape);
};

using YamlOperator = OperatorEntry<Tensors(YamlLayer&)>;
const std::vector<YamlOperator>& yaml_operator_table();

/// The builders, by file.
namespace yaml_layers {
using Builder = Tensors(YamlLayer&);
// yaml_windows.cpp
Builder conv, depthwise, deconv, fc, max_pool, average_pool, global_max_pool, global_average_pool,
    lrn, resize, max_unpool;
// yaml_movement.cpp
Builder concat, slice, crop, flatten, reshape, transpose, shuffle, depth_to_space, space_to_depth,
    pad, batch_to_image, image_to_batch, convert, nv12;
// yaml_recurrent.cpp
Builder lstm, gru, rnn;
// yaml_transformer.cpp
Builder linear, embedding, position_embedding, class_token, layer_norm, rms_norm, attention;
// yaml_detection.cpp
Builder prior_box, detection_output, detection_postprocess, distribution_boxes;

/// The key `activation`.
op::Clamp read_activation(YamlLayer& layer);
}  // namespace yaml_layers

}  // namespace takt
