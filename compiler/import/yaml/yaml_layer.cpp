#include "compiler/import/yaml/yaml_layer.h"

#include <algorithm>
#include <cfloat>

#include "compiler/import/common/spatial.h"
#include "support/npy.h"
#include "support/output_file.h"
#include "support/text.h"

namespace takt {

const Yaml& YamlKeys::resolved(const Yaml& value) const {
  if (!value.is_scalar() || !value.text().starts_with('$')) return value;
  const auto found = parameters_.find(value.text().substr(1));
  if (found == parameters_.end()) {
    value.fail("no parameter is called '{}'; list it under its block's 'parameters'",
               value.text().substr(1));
  }
  return *found->second;
}

const Yaml* YamlKeys::find(const std::string& key) {
  if (std::ranges::find(asked_, key) == asked_.end()) asked_.push_back(key);
  const Yaml* value = map_.is_map() ? map_.find(key) : nullptr;
  return value != nullptr ? &resolved(*value) : nullptr;
}

const Yaml& YamlKeys::at(const std::string& key) {
  if (const Yaml* value = find(key)) return *value;
  if (!map_.is_map()) map_.fail("it needs the key '{0}', as in {{{0}: ...}}", key);
  std::vector<std::string> given;
  for (const Yaml& entry : map_.entries()) given.push_back(entry.key());
  map_.fail("it needs the key '{}', and has [{}]", key, join(given, ", "));
}

void YamlKeys::finish() const {
  if (map_.is_map()) map_.allow_keys(asked_);
}

std::vector<const Yaml*> YamlKeys::list(const std::string& key) {
  const Yaml* value = find(key);
  if (value == nullptr) return {};
  if (!value->is_list()) return {value};
  std::vector<const Yaml*> items;
  for (const Yaml& item : value->items()) items.push_back(&resolved(item));
  return items;
}

std::int64_t YamlKeys::integer(const std::string& key, std::int64_t lowest,
                               std::optional<std::int64_t> fallback) {
  return fallback && find(key) == nullptr ? *fallback : at(key).integer(lowest);
}

float YamlKeys::number(const std::string& key, std::optional<float> fallback) {
  if (fallback && find(key) == nullptr) return *fallback;
  return static_cast<float>(at(key).number(-FLT_MAX, FLT_MAX));
}

bool YamlKeys::flag(const std::string& key, bool fallback) {
  return find(key) != nullptr ? at(key).flag() : fallback;
}

int YamlKeys::choice(const std::string& key, const std::vector<std::string>& choices) {
  return find(key) != nullptr ? at(key).choice(choices) : 0;
}

Shape YamlKeys::integers(const std::string& key, std::int64_t lowest) {
  at(key);
  Shape values;
  for (const Yaml* item : list(key)) values.push_back(item->integer(lowest));
  return values;
}

std::vector<float> YamlKeys::numbers(const std::string& key) {
  std::vector<float> values;
  for (const Yaml* item : list(key)) {
    values.push_back(static_cast<float>(item->number(-FLT_MAX, FLT_MAX)));
  }
  return values;
}

op::Pair YamlKeys::pair(const std::string& key, std::int64_t lowest,
                        std::optional<op::Pair> fallback) {
  if (fallback && find(key) == nullptr) return *fallback;
  const Shape values = integers(key, lowest);
  if (values.empty() || values.size() > 2) at(key).fail("expected one number, or [rows, columns]");
  return {values.front(), values.back()};
}

ValueFormat read_encoding(YamlKeys& keys) {
  constexpr std::array kTypes{ElementType::F32, ElementType::F16, ElementType::I8, ElementType::U8,
                              ElementType::I16, ElementType::I32, ElementType::I64};
  std::vector<std::string> names;
  for (const ElementType type : kTypes) names.emplace_back(info(type).name);
  const ElementType type = kTypes[keys.choice("type", names)];
  if (is_float(type) || size_of(type) > 1) return {type, {}};
  const float scale = keys.number("scale", 1);
  if (!(scale > 0)) keys.at("scale").fail("it must be positive");
  const Yaml* zero = keys.find("zero_point");
  const auto zero_point =
      zero != nullptr ? zero->integer(info(type).lowest, info(type).highest) : 0;
  return {type, Quantisation{{scale}, {static_cast<std::int32_t>(zero_point)}}};
}

op::Layout read_layout(YamlKeys& keys) {
  return static_cast<op::Layout>(keys.choice("layout", {"nchw", "nhwc"}));
}

TensorId YamlLayer::input(std::size_t index) {
  inputs_used = std::max(inputs_used, index + 1);
  if (!inputs.has(index)) refuse("'from' must name at least {} layers", index + 1);
  return inputs[index];
}

Tensors YamlLayer::all_inputs() {
  inputs_used = inputs.size();
  return inputs.all();
}

int YamlLayer::channel_axis() {
  const int rank = builder.rank(input());
  return rank == 4 ? takt::channel_axis(layout) : normal_axis(std::min(rank - 1, 1), rank);
}

int YamlLayer::axis() {
  return normal_axis(keys.integer("axis", INT32_MIN, channel_axis()), builder.rank(input()));
}

TensorId YamlLayer::weights(const std::string& role, const Shape& shape) {
  const std::string name = fmt::format("{}.{}.npy", builder.name(), role);
  const std::filesystem::path file = weights_folder / name;
  std::error_code ignored;
  if (weights_folder.empty() || !std::filesystem::exists(file, ignored)) {
    return builder.missing(role, shape,
                           "put " + name + " in the folder given with " + option("weights"));
  }
  note_input(file);  // even if its values are never asked for
  const auto read = [file, shape] {
    Array stored = read_npy(file);
    if (stored.shape != shape) {
      refuse("{}: its shape is {}, but the layer needs {}", file.string(), shape_text(stored.shape),
             shape_text(shape));
    }
    return as_fp32(std::move(stored));
  };
  return builder.constant({role, shape, ElementType::F32, {}, Constant(read)});
}

}  // namespace takt
