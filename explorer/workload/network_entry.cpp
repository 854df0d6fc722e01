#include "explorer/workload/network_entry.h"

#include <algorithm>
#include <cmath>

#include "isa/program_file.h"
#include "support/shipped_files.h"
#include "support/text.h"

namespace takt {
namespace {

const std::vector<std::string> kNv12Words{"bt601", "bt709", "bt601-full", "bt709-full"};
const std::vector<std::string> kLayoutWords{"nchw", "nhwc"};
const std::vector<std::string> kFrameTypeWords{"uint8", "int8", "fp16", "fp32"};

/// A list, or one text with commas as the command takes it.
std::vector<std::string> words_of(const Yaml& value) {
  std::vector<std::string> words;
  if (value.is_list()) {
    for (const Yaml& item : value.items()) words.push_back(item.text());
  } else {
    for (const std::string& word : split(value.text(), ',')) words.emplace_back(trimmed(word));
  }
  return words;
}

std::vector<double> parse_channel_numbers(const Yaml& value) {
  std::vector<double> numbers;
  for (const std::string& word : words_of(value)) {
    const std::size_t slash = word.find('/');
    const auto above = parse_number(trimmed(word.substr(0, slash)));
    const auto below =
        slash == std::string::npos ? 1.0 : parse_number(trimmed(word.substr(slash + 1)));
    if (!above || !below || !std::isfinite(*above / *below)) {
      value.fail("expected numbers or fractions, such as 1/255 or [104, 117, 123]");
    }
    numbers.push_back(*above / *below);
  }
  return numbers;
}

/// One shape, a map from inputs to shapes, or a list of either.
void parse_input_shapes(const Yaml& value, const std::string& input, std::vector<InputShape>& to) {
  const auto is_size = [](const Yaml& item) {
    return item.is_scalar() && parse_number(item.text());
  };
  if (value.is_map()) {
    for (const Yaml& entry : value.entries()) parse_input_shapes(entry, entry.key(), to);
  } else if (value.is_list() && !value.is_spaced_list() &&
             !std::ranges::all_of(value.items(), is_size)) {
    for (const Yaml& item : value.items()) parse_input_shapes(item, input, to);
  } else {
    const std::string text = value.flow_text();
    const std::size_t equals = text.rfind('=');
    to.push_back({equals == std::string::npos ? input : text.substr(0, equals),
                  at_place_of(value, [&] { return parse_shape(text.substr(equals + 1)); })});
  }
}

struct EntryOption {
  std::string key;
  void (*parse)(const Yaml&, NetworkRequest&);
  std::string (*text)(const NetworkRequest&);  // empty if it is not given
};

template <typename Items, typename Text>
std::string list_text(const Items& items, Text text_of) {
  std::vector<std::string> texts;
  for (const auto& item : items) texts.push_back(text_of(item));
  return texts.empty() ? "" : "[" + join(texts, ", ") + "]";
}

std::string numbers_text(const std::vector<double>& numbers) {
  return list_text(numbers, [](double number) { return fmt::format("{}", number); });
}

std::string input_shape_text(const InputShape& input) {
  std::vector<std::string> sizes;
  for (const std::int64_t size : input.shape) sizes.push_back(std::to_string(size));
  const std::string shape = quoted_bytes(join(sizes, "x"));
  return input.name.empty() ? shape : fmt::format("{{{}: {}}}", quoted_bytes(input.name), shape);
}

/// Stops the build when a request gains a member, which then needs a row below if it shapes the
/// network. Without one, workers and `emit` would time another network than was asked for.
[[maybe_unused]] void name_every_member(const NetworkRequest& request) {
  [[maybe_unused]] const auto& [network, import, inputs, stacks_frames, seed, strict, values,
                                adapter, fit, binds_inputs, steps, frames, layer_compiler] =
      request;
  [[maybe_unused]] const auto& [weights, input_shapes, outputs, user_layers, state, context,
                                in_steps, sequence_length, settled, weight_bits] = import;
  [[maybe_unused]] const auto& [nv12, type, layout, gap, pixels] = adapter;
}

const std::vector<EntryOption>& entry_options() {
  using Request = NetworkRequest;
  using Text = std::string;
  static const std::vector<EntryOption> options{
      {"weights", [](const Yaml& v, Request& r) { r.import.weights = v.folder() / v.text(); },
       [](const Request& r) -> Text {
         if (r.import.weights.empty()) return "";
         return quoted_bytes(
             std::filesystem::absolute(r.import.weights).lexically_normal().string());
       }},
      {"input_shape",
       [](const Yaml& v, Request& r) { parse_input_shapes(v, "", r.import.input_shapes); },
       [](const Request& r) { return list_text(r.import.input_shapes, input_shape_text); }},
      {"outputs", [](const Yaml& v, Request& r) { r.import.outputs = words_of(v); },
       [](const Request& r) { return list_text(r.import.outputs, quoted_bytes); }},
      {"state",
       [](const Yaml& v, Request& r) {
         for (const Yaml& pair : v.entries()) r.import.state.push_back({pair.key(), pair.text()});
       },
       [](const Request& r) -> Text {
         std::vector<std::string> pairs;
         for (const auto& [output, input] : r.import.state)
           pairs.push_back(quoted_bytes(output) + ": " + quoted_bytes(input));
         return pairs.empty() ? "" : "{" + join(pairs, ", ") + "}";
       }},
      {"context", [](const Yaml& v, Request& r) { r.import.context = v.integer(1, kMostContext); },
       [](const Request& r) -> Text {
         return r.import.context ? std::to_string(*r.import.context) : "";
       }},
      {"weight_bits",
       [](const Yaml& v, Request& r) {
         r.import.weight_bits = v.choice({"4", "8"}) == 0 ? 4 : 8;
       },
       [](const Request& r) -> Text {
         return r.import.weight_bits != 0 ? std::to_string(r.import.weight_bits) : "";
       }},
      {"frames", [](const Yaml& v, Request& r) { r.frames = v.integer(1); },
       [](const Request& r) -> Text { return r.frames ? std::to_string(*r.frames) : ""; }},
      {"strict", [](const Yaml& v, Request& r) { r.strict = v.flag(); },
       [](const Request& r) -> Text { return r.strict ? "true" : ""; }},
      {"mean", [](const Yaml& v, Request& r) { r.adapter.pixels.mean = parse_channel_numbers(v); },
       [](const Request& r) { return numbers_text(r.adapter.pixels.mean); }},
      {"scale",
       [](const Yaml& v, Request& r) { r.adapter.pixels.scale = parse_channel_numbers(v); },
       [](const Request& r) { return numbers_text(r.adapter.pixels.scale); }},
      {"channel_order",
       [](const Yaml& v, Request& r) {
         r.adapter.pixels.bgr = v.choice({"rgb", "bgr"}) == 1;
       },
       [](const Request& r) -> Text {
         return r.adapter.pixels.bgr ? quoted_bytes(*r.adapter.pixels.bgr ? "bgr" : "rgb") : "";
       }},
      {"input_nv12",
       [](const Yaml& v, Request& r) {
         const int word = v.choice(kNv12Words);
         r.adapter.nv12 = ColourOptions{static_cast<ColourOptions::Standard>(word % 2), word >= 2};
       },
       [](const Request& r) -> Text {
         const auto& nv12 = r.adapter.nv12;
         if (!nv12) return "";
         return quoted_bytes(
             kNv12Words[static_cast<int>(nv12->standard) + (nv12->full_range ? 2 : 0)]);
       }},
      {"input_type",
       [](const Yaml& v, Request& r) {
         const auto type = std::ranges::find(
             kElementTypes, kFrameTypeWords[v.choice(kFrameTypeWords)], &ElementTypeInfo::name);
         r.adapter.type = static_cast<ElementType>(type - kElementTypes.begin());
       },
       [](const Request& r) -> Text {
         return r.adapter.type ? quoted_bytes(info(*r.adapter.type).name) : "";
       }},
      {"input_layout",
       [](const Yaml& v, Request& r) {
         r.adapter.layout = static_cast<op::Layout>(v.choice(kLayoutWords));
       },
       [](const Request& r) -> Text {
         return r.adapter.layout ? quoted_bytes(kLayoutWords[static_cast<int>(*r.adapter.layout)])
                                 : "";
       }},
      {"input_gap", [](const Yaml& v, Request& r) { r.adapter.gap = v.integer(0, INT16_MAX); },
       [](const Request& r) -> Text {
         return r.adapter.gap ? std::to_string(*r.adapter.gap) : "";
       }},
  };
  return options;
}

void parse_entry_options(const Yaml& map, std::vector<std::string> other_keys,
                         NetworkRequest& request) {
  for (const EntryOption& option : entry_options()) other_keys.push_back(option.key);
  map.allow_keys(other_keys);
  for (const EntryOption& option : entry_options()) {
    if (const Yaml* value = map.find(option.key)) option.parse(*value, request);
  }
}

}  // namespace

NetworkEntry network_entry(const std::string& name, const std::filesystem::path& base) {
  const std::filesystem::path file = shipped_or_path(name, "configs/networks", "network", base);
  if (is_program_file(file)) {
    refuse("{} is a program, but other processors need it compiled anew; name its model", name);
  }
  return {name, {.network = file}};
}

NetworkEntry parse_network_entry(const Yaml& entry) {
  constexpr double kLeastShare = 1e-9, kMostShare = 1e9;
  NetworkRequest options;
  if (entry.is_map())
    parse_entry_options(entry, {"network", "name", "weight", "runs_per_frame"}, options);
  const Yaml& name = entry.is_map() ? entry.at("network") : entry;
  NetworkEntry network =
      at_place_of(name, [&] { return network_entry(name.text(), name.folder()); });
  if (!entry.is_map()) return network;
  options.network = network.request.network;
  network.request = options;
  if (const Yaml* label = entry.find("name")) network.name = label->text();
  if (const Yaml* weight = entry.find("weight"))
    network.weight = weight->number(kLeastShare, kMostShare);
  if (const Yaml* runs = entry.find("runs_per_frame")) {
    network.runs_per_frame = runs->number(kLeastShare, kMostShare);
  }
  return network;
}

std::vector<NetworkEntry> parse_network_entries(const Yaml& list) {
  std::vector<NetworkEntry> networks;
  for (const Yaml& entry : list.one_or_more()) {
    NetworkEntry network = parse_network_entry(entry);
    if (std::ranges::count(networks, network.name, &NetworkEntry::name) > 0) {
      entry.fail("{} is listed twice; drop one, or give it a 'name'", network.name);
    }
    networks.push_back(std::move(network));
  }
  if (networks.empty()) list.fail("list at least one");
  return networks;
}

std::string network_options_text(const NetworkRequest& request) {
  std::vector<std::string> members;
  for (const EntryOption& option : entry_options()) {
    const std::string text = option.text(request);
    if (!text.empty()) members.push_back(quoted_bytes(option.key) + ": " + text);
  }
  return "{" + join(members, ", ") + "}";
}

NetworkRequest network_request(const std::string& file_or_name, const std::string& options_text) {
  NetworkRequest request = network_entry(file_or_name).request;
  parse_entry_options(parse_yaml(options_text, "the stored options"), {}, request);
  return request;
}

}  // namespace takt
