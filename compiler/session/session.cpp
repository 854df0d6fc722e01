#include "compiler/session/session.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/compile.h"
#include "compiler/session/calibration_data.h"
#include "compiler/session/given_arrays.h"
#include "compiler/session/step_inputs.h"
#include "isa/config/config_keys.h"
#include "isa/config/custom_layer_file.h"
#include "isa/program_file.h"
#include "support/spelling.h"
#include "support/text.h"

namespace takt {
namespace {

/// Mean, scale and channel order are part of reading a picture. With any other input, or once the
/// processor converts the frames anyway, they are layers.
bool adapts_on_processor(const NetworkRequest& request) {
  const auto is_picture = [](const NamedInput& input) {
    return is_image_file(input.file) || is_folder(input.file);
  };
  return request.adapter.converts() || (request.adapter.pixels.changes_pixels() &&
                                        std::ranges::none_of(request.inputs, is_picture));
}

/// The values of one step, if they are such as a branch or a loop may depend on.
std::vector<std::int64_t> few_integers(const Array& values, bool holds_steps) {
  constexpr std::int64_t kMostDecidingValues = 8;
  const std::int64_t steps =
      holds_steps && !values.shape.empty() ? std::max<std::int64_t>(values.shape[0], 1) : 1;
  std::vector<std::int64_t> integers;
  if (is_float(values.type) || values.size() / steps > kMostDecidingValues) return integers;
  for (std::int64_t i = 0; i < values.size() / steps; ++i)
    integers.push_back(std::llround(values.get(i)));
  return integers;
}

bool model_has_values(const Graph& graph, const Config& config) {
  const auto missing = [](const Tensor& t) { return t.constant && t.constant.missing(); };
  return std::ranges::none_of(graph.tensors, missing) &&
         (is_float(config.data_type) || is_quantised(graph));
}

/// The given inputs, so that the int8 scales that a seed stands in for suit them.
std::vector<std::vector<Array>> given_samples(const Graph& graph, const NetworkRequest& request) {
  std::vector<std::vector<Array>> samples;
  if (request.stacks_frames) {
    constexpr std::int64_t kMostRuns = 8;
    const Samples all = calibration_samples(
        graph, request, adapts_on_processor(request) ? PixelOptions{} : request.adapter.pixels);
    const std::int64_t runs = std::min(all.runs, kMostRuns);
    for (std::int64_t run = 0; run < runs; ++run)
      samples.push_back(all.inputs(run * all.runs / runs));
    return samples;
  }
  std::vector<std::string> names;
  for (const TensorId id : graph.inputs) names.push_back(graph[id].name);
  std::vector<bool> is_state(names.size());
  for (const StatePair& state : graph.usage.states) is_state[state.input] = true;
  const std::vector<NamedInput> first_step = inputs_of_step(request, names, is_state, 0);
  std::vector<Array>& inputs = samples.emplace_back();
  for (const NamedInput* given : match_inputs(first_step, names, graph.name)) {
    const int index = static_cast<int>(inputs.size());
    const Tensor& input = graph[graph.inputs[index]];
    Binding binding{.name = input.name,
                    .shape = input.shape,
                    .model = {input.type, input.scale(), input.zero_point()}};
    if (graph.usage.pictures.contains(index)) binding.picture = graph.usage.pictures.at(index);
    inputs.push_back(given != nullptr && !graph.usage.fillers.contains(index)
                         ? input_values(*given, binding, request)
                         : Array{});
  }
  return samples;
}

Program compile_request(const NetworkRequest& request, const Config& config) {
  Graph graph = import_request(request, config);
  // Inputs that only settle the control flow leave a run for timing.
  const bool given = request.inputs.size() > graph.usage.settled.size() || request.seed;
  PrepareOptions options = prepare_options_for(config);
  options.seed = request.seed;
  options.with_values =
      request.values == WithValues::Always || (request.values != WithValues::Never && given) ||
      (request.values == WithValues::IfPossible && model_has_values(graph, config));
  if (request.seed && !request.inputs.empty() && !is_float(config.data_type) && graph.typed_edges)
    options.samples = given_samples(graph, request);
  return compile(prepare(std::move(graph), options), config,
                 {.with_values = options.with_values, .strict = request.strict});
}

Program read_requested_program(const NetworkRequest& request, const Config& config) {
  const std::string& file = request.network;
  const ImportOptions& import = request.import;
  if (!import.weights.empty() || !import.input_shapes.empty() || !import.outputs.empty()) {
    refuse("{} is compiled already; give {}, {} and {} to takt compile", file, option("weights"),
           option("input_shape"), option("outputs"));
  }
  if (!import.state.empty() || import.context || import.weight_bits != 0) {
    refuse("{} is compiled already; give {}, {} and {} to takt compile", file, option("state"),
           option("context"), option("weight_bits"));
  }
  if (adapts_on_processor(request)) {
    refuse("{} is compiled already; give the options that convert its input to takt compile", file);
  }
  Program program = read_program(file, &config);
  if (const std::string difference = first_difference(program.config, config);
      !difference.empty()) {
    refuse("{} was compiled for another processor, whose {}; compile it again, or drop {} and {}",
           file, difference, option("config"), option("set"));
  }
  if (!program.has_values &&
      (!request.inputs.empty() || request.seed || request.values == WithValues::Always)) {
    refuse("{} holds no weights, so it only runs for timing; compile it with {} or {}", file,
           option("weights"), option("seed"));
  }
  program.frames = request.frames.value_or(program.frames);
  const auto on_host = std::ranges::find(program.layers, "host", &Layer::unit);
  if (request.strict && on_host != program.layers.end()) {
    refuse("{0} leaves '{1}' to the host, which {2} forbids; compile it with {2}", file,
           on_host->name, option("strict"));
  }
  return program;
}

}  // namespace

Array input_values(const NamedInput& input, const Binding& binding, const NetworkRequest& request) {
  if (is_raw_frame_file(input.file)) {
    return as_input(read_raw_frames(input.file, binding.shape), binding, input.file);
  }
  if (is_folder(input.file))
    refuse("{} is a folder, which only takt run takes; name one picture in it", input.file);
  if (!is_image_file(input.file)) return as_input(input.values, binding, input.file);
  if (request.adapter.nv12)
    refuse("{}: {} takes a .nv12, .yuv or .npy file", input.file, option("input_nv12"));
  return read_image(input.file, binding.shape, binding.model,
                    adapts_on_processor(request) ? PixelOptions{} : request.adapter.pixels,
                    request.fit, binding.picture);
}

std::vector<const NamedInput*> match_inputs(const std::vector<NamedInput>& given,
                                            const std::vector<std::string>& names,
                                            const std::string& network) {
  std::vector<const NamedInput*> matched(names.size());
  for (const NamedInput& input : given) {
    if (input.name.empty()) continue;
    const auto name = std::ranges::find(names, input.name);
    if (name == names.end()) {
      refuse("{}: {} has no input '{}'; {}", input.file, network, input.name,
             suggest(input.name, names));
    }
    if (std::exchange(matched[name - names.begin()], &input) != nullptr) {
      refuse("the input '{}' is given twice", input.name);
    }
  }
  for (const NamedInput& input : given) {
    if (!input.name.empty()) continue;
    const auto free = std::ranges::find(matched, nullptr);
    if (free == matched.end()) {
      refuse("{}: one input too many; {} takes {}", input.file, network, join(names, ", "));
    }
    *free = &input;
  }
  return matched;
}

Graph import_request(const NetworkRequest& request, const Config& config) {
  ImportOptions options = request.import;
  if (request.steps) options.sequence_length = step_count(request);
  for (const CustomLayer& layer : registered_layers(config))
    options.user_layers.push_back(layer.name);
  // With --input-shape, only names tell which files still have a shape to settle.
  const std::vector<InputShape>& stated = request.import.input_shapes;
  for (const NamedInput& input : request.inputs) {
    const auto may_cover = [&](const InputShape& shape) {
      return input.name.empty() || shape.name.empty() || shape.name == input.name;
    };
    if (std::ranges::none_of(stated, may_cover) && !request.adapter.reshapes()) {
      options.input_shapes.push_back({input.name, input.values.shape, false, request.stacks_frames,
                                      few_integers(input.values, request.steps)});
    }
  }
  Graph graph = import_network(request.network, options);
  bind_user_layers(graph, config, request.layer_compiler);
  if (request.frames) graph.usage.frames = *request.frames;
  if (adapts_on_processor(request)) {
    graph = adapt_input(
        std::move(graph), request.adapter,
        {!is_float(config.data_type), config.vector.fp32 || is_float(config.vector.data_type)});
  }
  graph.usage.weight_bits = options.weight_bits;
  return graph;
}

Session open_session(const NetworkRequest& request, const Config& config) {
  Session session;
  session.program = is_program_file(request.network) ? read_requested_program(request, config)
                                                     : compile_request(request, config);
  const Program& program = session.program;
  const auto settled = std::ranges::count_if(
      program.inputs, [](const Binding& input) { return !input.settled.empty(); });
  const bool given = request.seed || std::ssize(request.inputs) >
                                         (std::ssize(program.inputs) > settled ? settled : 0);
  if (program.has_values && given && request.binds_inputs && !request.stacks_frames) {
    session.inputs = bound_inputs(inputs_of_step(request, program, 0), request, program);
  }
  return session;
}

std::string first_difference(const Config& actual, const Config& wanted) {
  for (const ConfigKey& key : config_keys()) {
    if (key.json(actual) != key.json(wanted)) {
      return fmt::format("{} is {}, not {}", key.name, key.json(actual), key.json(wanted));
    }
  }
  return actual == wanted ? "" : "custom.layers have been edited since";
}

bool is_quantised(const Graph& graph) {
  return std::ranges::any_of(graph.tensors,
                             [](const Tensor& tensor) { return tensor.quantisation.has_value(); });
}

Shape parse_shape(const std::string& text) {
  Shape shape;
  for (const std::string& word : size_words(text)) {
    const double size = parse_number(word).value_or(0);
    if (size < 1 || size > INT32_MAX || size != std::floor(size)) {
      refuse("'{}' is not a shape; write positive sizes, such as 1x3x224x224", text);
    }
    shape.push_back(static_cast<std::int64_t>(size));
  }
  return shape;
}

}  // namespace takt
