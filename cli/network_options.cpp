#include "cli/network_options.h"

#include <cmath>
#include <filesystem>

#include "api/common/resolve.h"
#include "support/error.h"
#include "support/text.h"

namespace takt {
namespace {

/// [NAME=]VALUE
std::pair<std::string, std::string> split_name(const std::string& word) {
  const std::size_t equals = word.find('=');
  std::error_code absent;
  if (equals == std::string::npos || std::filesystem::exists(word, absent)) return {"", word};
  return {word.substr(0, equals), word.substr(equals + 1)};
}

/// Such as "123.7,116.3,103.5" or "1/255".
std::vector<double> channel_numbers(const Arguments& arguments, const std::string& option) {
  if (!arguments.has(option)) return {};
  std::vector<double> numbers;
  for (const std::string& word : split(arguments.text(option), ',')) {
    const std::size_t slash = word.find('/');
    const auto above = parse_number(trimmed(word.substr(0, slash)));
    const auto below =
        slash == std::string::npos ? 1.0 : parse_number(trimmed(word.substr(slash + 1)));
    if (!above || !below || !std::isfinite(*above / *below)) {
      refuse("{} {}: expected numbers or fractions, such as 1/255 or 104,117,123", option,
             arguments.text(option));
    }
    numbers.push_back(*above / *below);
  }
  return numbers;
}

}  // namespace

Options import_options() {
  return {
      {"NETWORK", "", "A model file, or the name of a shipped network", Occurs::Once},
      {"--weights", "FILE", "A .caffemodel"},
      {"--input-shape", "[NAME=]1x3x224x224", "Settle or override an input's shape",
       Occurs::AnyNumber},
      {"--outputs", "NAME,NAME", "Tensors to return, intermediate ones too", Occurs::AnyNumber}};
}

Options pixel_options() {
  return {{"--mean", "M|M,M,M", "Subtract this from pixels of 0 to 255"},
          {"--scale", "S|S,S,S", "Then multiply by this, such as 1/255"},
          {"--channel-order", "rgb|bgr", "The order of colours that the network takes"}};
}

Option resize_option() {
  return {"--resize", join(kFitNames, "|"), "How a picture is fitted (default: stretch)"};
}

Options network_options() {
  return import_options() + config_options() +
         Options{{"--strict", "", "Leave no layer to the host"},
                 {"--state", "OUTPUT=INPUT", "That output is the next run's input; repeatable",
                  Occurs::AnyNumber},
                 {"--context", "N", "The capacity of state that grows, such as a KV cache"},
                 {"--weight-bits", "4|8", "Time a float model as quantize would write it"},
                 {"--frames", "N", "How many frames one run is (default: the network's batch)"}} +
         pixel_options() +
         Options{
             {"--input-nv12", "bt601|bt709[-full]", "The processor takes NV12 frames"},
             {"--input-type", join(kFrameTypeNames, "|"), "The processor takes this type"},
             {"--input-layout", join(kLayoutNames, "|"), "The processor takes this layout"},
             {"--input-gap", "N", "The batch is one wide image, with N columns between frames"}};
}

Options value_options() {
  return {{"--input", "[NAME=]FILE",
           "A PNG, a JPEG, or a .npy in the model's own layout; repeatable", Occurs::AnyNumber},
          {"--steps", "", "Each input holds a sequence, whose steps run in turn with state kept"},
          resize_option(),
          {"--seed", "N", "Stand in for missing weights, inputs and int8 scales"}};
}

std::vector<Input> inputs_from(const Arguments& arguments, const std::string& name) {
  std::vector<Input> inputs;
  for (const std::string& word : arguments.all(name)) {
    const auto [input, file] = split_name(word);
    inputs.push_back({input, file});
  }
  return inputs;
}

NetworkOptions network_from(const Arguments& arguments) {
  NetworkOptions options{.network = arguments.text("NETWORK"),
                         .weights = arguments.text("--weights"),
                         .strict = arguments.has("--strict"),
                         .inputs = inputs_from(arguments, "--input"),
                         .seed = arguments.integer("--seed"),
                         .resize = arguments.text("--resize"),
                         .channel_order = arguments.text("--channel-order"),
                         .mean = channel_numbers(arguments, "--mean"),
                         .scale = channel_numbers(arguments, "--scale"),
                         .input_nv12 = arguments.text("--input-nv12"),
                         .input_type = arguments.text("--input-type"),
                         .input_layout = arguments.text("--input-layout"),
                         .input_gap = arguments.integer("--input-gap"),
                         .frames = arguments.integer("--frames"),
                         .steps = arguments.has("--steps"),
                         .context = arguments.integer("--context"),
                         .weight_bits = arguments.integer("--weight-bits")};
  for (const std::string& pair : arguments.all("--state")) {
    const std::vector<std::string> names = split(pair, '=');
    if (names.size() != 2) refuse("--state {}: expected OUTPUT=INPUT", pair);
    options.state.emplace_back(names[0], names[1]);
  }
  for (const std::string& word : arguments.all("--input-shape")) {
    const auto [name, shape] = split_name(word);
    options.input_shape.push_back({name, parse_shape(shape)});
  }
  for (const std::string& names : arguments.all("--outputs")) {
    for (const std::string& name : split(names, ',')) options.outputs.emplace_back(trimmed(name));
  }
  return options;
}

}  // namespace takt
