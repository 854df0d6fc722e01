// Reads Takt's own network format (docs/networks.md): inputs, blocks, repeats and names.
#include <algorithm>

#include "compiler/import/front_ends.h"
#include "compiler/import/growing_cache.h"
#include "compiler/import/yaml/yaml_layer.h"
#include "support/text.h"

namespace takt {
namespace {

constexpr int kMostYamlLayers = 20'000;  // with blocks and repeats expanded
constexpr int kMostBlockNesting = 16;
constexpr std::size_t kLongestLayerName = 100;

std::int64_t context_of(const Yaml& root, const ImportOptions& options) {
  const Yaml* own = root.find("context");
  return own != nullptr ? options.context.value_or(own->integer(1, kMostContext)) : 0;
}

class YamlNetwork {
 public:
  YamlNetwork(const Yaml& root, const ImportOptions& options)
      : root_(root), options_(options), tokens_(builder_, context_of(root, options)) {
    root.allow_keys({"name", "inputs", "blocks", "layers", "outputs", "weights", "context"});
    if (const Yaml* folder = root.find("weights")) weights_ = folder->folder() / folder->text();
    if (!options.weights.empty()) weights_ = options.weights;
    if (!weights_.empty() && !std::filesystem::is_directory(weights_)) {
      refuse("its weights must be a folder of .npy files, and {} is none", weights_.string());
    }
    if (const Yaml* blocks = root.find("blocks")) {
      for (const Yaml& block : blocks->entries()) {
        block.allow_keys({"parameters", "layers"});
        if (find_operator(yaml_operator_table(), block.key()) != nullptr) {
          block.fail("a layer type has this name; choose another for the block");
        }
        blocks_[block.key()] = &block;
      }
    }
  }

  Graph build(const std::string& default_name) && {
    Scope scope;
    add_inputs(scope);
    const Values last = add_layers(root_.at("layers"), scope);

    std::vector<NamedOutput> outputs;
    const std::vector<NamedOutput>& caches = tokens_.caches();
    if (tokens_.is_decoder() && caches.empty())
      root_.at("context").fail("no 'attention' is causal, so there is no cache");
    for (const std::string& name : options_.outputs) {
      if (std::ranges::count(caches, name, &NamedOutput::name) > 0) continue;
      outputs.push_back({name, all_tensors_[select_output(all_names_, name)]});
    }
    if (const Yaml* listed = root_.find("outputs"); listed != nullptr && outputs.empty()) {
      for (const Yaml& name : listed->one_or_more()) {
        outputs.push_back({name.text(), look_up(scope, name).tensor});
      }
    }
    if (outputs.empty()) {
      for (const Value& value : last) outputs.push_back({value.name, value.tensor});
    }
    outputs.insert(outputs.end(), caches.begin(), caches.end());
    const Yaml* name = root_.find("name");
    return finish_with_outputs(std::move(builder_), name ? name->text() : default_name, outputs);
  }

 private:
  struct Value {
    std::string name;
    TensorId tensor;
    op::Layout layout;
  };
  using Values = std::vector<Value>;

  /// The network, or one use of a block.
  struct Scope {
    std::string prefix;
    int depth = 0;
    YamlKeys::Parameters parameters;
    std::map<std::string, Value> values;
    std::map<std::string, int> uses;  // of each layer type, for default names
    Value previous;
  };

  void define(Scope& scope, const std::string& name, Value& value, const Yaml& place) {
    value.name = scope.prefix + name;
    if (!scope.values.emplace(name, value).second) place.fail("the name '{}' is taken", name);
    all_names_.push_back(value.name);
    all_tensors_.push_back(value.tensor);
  }

  static Value look_up(const Scope& scope, const Yaml& name) {
    const auto found = scope.values.find(name.text());
    if (found != scope.values.end()) return found->second;
    std::vector<std::string> known;
    for (const auto& entry : scope.values) known.push_back(entry.first);
    name.fail("no earlier layer or input is called '{}'; {}", name.text(),
              suggest(name.text(), known));
  }

  void add_inputs(Scope& scope) {
    const std::vector<Yaml>& inputs = root_.at("inputs").entries();
    if (inputs.empty()) root_.at("inputs").fail("name one, such as 'image: [1, 3, 224, 224]'");
    std::vector<DeclaredInput> declared;
    for (const Yaml& input : inputs) {
      Shape shape;
      for (const Yaml& size : (input.is_map() ? input.at("shape") : input).items()) {
        shape.push_back(size.integer(1));
      }
      const std::string& name = input.key();
      if (tokens_.is_decoder() &&
          (name == kMaskInput || name == kPositionInput || name.starts_with(kCacheInputPrefix)))
        input.fail("a network with a 'context' gets this input by itself; leave it out");
      declared.push_back({name, shape});
    }
    const std::vector<Shape> shapes = settle_input_shapes(declared, options_);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      YamlKeys keys(inputs[i], scope.parameters);
      keys.find("shape");
      const auto [type, quantisation] = read_encoding(keys);
      Value value{.tensor = builder_.input(inputs[i].key(), shapes[i], type, quantisation),
                  .layout = read_layout(keys)};
      keys.finish();
      define(scope, inputs[i].key(), value, inputs[i]);
      if (i == 0) scope.previous = value;
    }
  }

  Values add_layers(const Yaml& layers, Scope& scope) {
    if (layers.items().empty()) layers.fail("list at least one layer");
    Values outputs;
    for (const Yaml& item : layers.items()) {
      const bool bare = item.is_scalar();
      const Yaml& keys = item.is_map() && item.entries().size() == 1 ? item.entries()[0] : item;
      const std::string& type = bare ? item.text() : keys.key();
      if (type.empty() || (!bare && (&keys == &item || keys.is_scalar() || keys.is_list()))) {
        item.fail("a layer is 'TYPE' or 'TYPE: {{KEY: VALUE, ...}}', with its keys nested in it");
      }
      outputs = add_item(type, item, keys, scope);
    }
    return outputs;
  }

  Values add_item(const std::string& type, const Yaml& item, const Yaml& map, Scope& scope) {
    YamlKeys keys(map, scope.parameters);
    const Yaml* given_name = keys.find("name");
    const int use = ++scope.uses[type];
    const std::string name =
        given_name
            ? given_name->text()
            : fmt::format("{}{}{}", type,
                          std::isdigit(static_cast<unsigned char>(type.back())) ? "_" : "", use);
    if (name.empty() || name.size() > kLongestLayerName) {
      item.fail("a name has 1 to {} characters", kLongestLayerName);
    }
    Values inputs;
    for (const Yaml* source : keys.list("from")) inputs.push_back(look_up(scope, *source));
    if (inputs.empty()) inputs.push_back(scope.previous);

    Values outputs;
    const std::int64_t repeat = keys.integer("repeat", 1, 1);
    for (std::int64_t i = 0; i < repeat; ++i) {
      if (++layer_count_ > kMostYamlLayers) {
        item.fail("the network has more than {} layers", kMostYamlLayers);
      }
      const std::string full = scope.prefix + name + (repeat > 1 ? fmt::format(".{}", i) : "");
      const auto block = blocks_.find(type);
      outputs = block != blocks_.end() ? add_block(*block->second, full, keys, inputs, scope, item)
                                       : add_layer(type, full, keys, inputs, item);
      keys.finish();
      inputs[0] = outputs[0];
    }
    define(scope, name, outputs[0], item);
    scope.previous = outputs[0];
    if (outputs.size() > 1) {
      for (std::size_t i = 0; i < outputs.size(); ++i) {
        define(scope, fmt::format("{}.{}", name, i), outputs[i], item);
      }
    }
    return outputs;
  }

  Values add_block(const Yaml& block, const std::string& name, YamlKeys& keys, const Values& inputs,
                   const Scope& outer, const Yaml& item) {
    Scope scope{name + ".", outer.depth + 1};
    if (scope.depth > kMostBlockNesting) {
      item.fail("blocks nest more than {} deep; does '{}' use itself?", kMostBlockNesting,
                block.key());
    }
    if (const Yaml* parameters = block.find("parameters")) {
      for (const Yaml& entry : parameters->entries()) {
        const bool given = entry.is_null() || keys.find(entry.key()) != nullptr;
        scope.parameters[entry.key()] = given ? &keys.at(entry.key()) : &entry;
      }
    }
    keys.finish();
    scope.previous = scope.values["input"] = inputs[0];
    for (std::size_t i = 1; i < inputs.size(); ++i) {
      scope.values[fmt::format("input.{}", i)] = inputs[i];
    }
    return add_layers(block.at("layers"), scope);
  }

  Values add_layer(const std::string& type, const std::string& name, YamlKeys& keys,
                   const Values& inputs, const Yaml& item) {
    const YamlOperator* entry = find_operator(yaml_operator_table(), type);
    if (entry == nullptr) {
      std::vector<std::string> known;
      for (const auto& block : blocks_) known.push_back(block.first);
      for (const YamlOperator& other : yaml_operator_table()) known.emplace_back(other.name);
      item.fail("no layer type or block is called '{}'; {}", type, suggest(type, known));
    }
    Tensors tensors;
    for (const Value& input : inputs) tensors.push_back(input.tensor);
    LayerBuilder builder(builder_, name);
    YamlLayer layer{builder, keys, Operands(tensors), inputs[0].layout, weights_, tokens_};
    Values outputs;
    try {
      for (const TensorId output : entry->build(layer)) {
        outputs.push_back({name, output, layer.layout});
      }
      if (layer.inputs_used < inputs.size()) {
        refuse("it reads {} of the {} layers in 'from'", layer.inputs_used, inputs.size());
      }
    } catch (const InputError& error) {
      const std::string place = item.place();
      if (std::string_view(error.what()).starts_with(place.substr(0, place.rfind(':')))) throw;
      refuse("{}: {}", place, about_layer(name, type, error));
    }
    return outputs;
  }

  const Yaml& root_;
  const ImportOptions& options_;
  std::filesystem::path weights_;
  std::map<std::string, const Yaml*> blocks_;
  GraphBuilder builder_;
  YamlTokens tokens_;
  std::vector<std::string> all_names_;
  Tensors all_tensors_;
  int layer_count_ = 0;
};

}  // namespace

Graph import_yaml(const std::filesystem::path& file, const ImportOptions& options) {
  const Yaml root = read_yaml(file);
  return YamlNetwork(root, options).build(file.stem().string());
}

}  // namespace takt
