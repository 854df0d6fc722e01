#include "api/common/resolve.h"

#include <algorithm>
#include <cmath>

#include "api/common/fields.h"
#include "api/common/short_list.h"
#include "isa/config/config_draft.h"
#include "isa/config/config_file.h"
#include "isa/program_file.h"
#include "lanes/function/layer_function.h"
#include "support/npy.h"
#include "support/progress.h"
#include "support/text.h"

namespace takt {
namespace {

ConfigDraft with_settings(ConfigDraft draft, const ProcessorOptions& processor) {
  for (const std::string& setting : processor.set) draft.apply(parse_settings(setting));
  return draft;
}

Config config_for_network(const std::string& network, const ProcessorOptions& processor) {
  if (!processor.config.empty() || !is_program_file(network)) return config_of(processor);
  Config own = read_program_config(network);
  if (processor.set.empty()) return own;
  return with_settings(ConfigDraft(parse_yaml(config_to_json(own), network)), processor).resolve();
}

ImportOptions import_of(const NetworkOptions& options) {
  ImportOptions import{.weights = options.weights, .outputs = options.outputs};
  for (const auto& [name, shape] : options.input_shape) {
    for (const std::int64_t size : shape)
      in_range("input_shape", std::optional(size), 1, INT32_MAX);
    import.input_shapes.push_back({name, shape});
  }
  for (const auto& [output, input] : options.state) import.state.push_back({output, input});
  import.context = in_range("context", options.context, 1, kMostContext);
  import.in_steps = options.steps;
  if (const auto bits = options.weight_bits) {
    if (*bits != 4 && *bits != 8)
      refuse("{}: expected 4 or 8", option("weight_bits", std::to_string(*bits)));
    import.weight_bits = static_cast<int>(*bits);
  }
  return import;
}

const std::vector<double>& finite_numbers(std::string_view field,
                                          const std::vector<double>& numbers) {
  if (!std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) {
    refuse("{}: expected finite numbers", option(field));
  }
  return numbers;
}

InputAdapter adapter_of(const NetworkOptions& options) {
  InputAdapter adapter{
      .gap = in_range("input_gap", options.input_gap, 0, INT16_MAX),
      .pixels = {finite_numbers("mean", options.mean), finite_numbers("scale", options.scale)}};
  if (!options.channel_order.empty()) {
    adapter.pixels.bgr = chosen("channel_order", options.channel_order, {"rgb", "bgr"}) == 1;
  }
  if (!options.input_nv12.empty()) {
    const std::size_t index = chosen("input_nv12", options.input_nv12, kNv12Names);
    adapter.nv12 = ColourOptions{static_cast<ColourOptions::Standard>(index % 2), index >= 2};
  }
  if (!options.input_type.empty()) {
    const std::string& name =
        kFrameTypeNames[chosen("input_type", options.input_type, kFrameTypeNames)];
    const auto type = std::ranges::find(kElementTypes, name, &ElementTypeInfo::name);
    adapter.type = static_cast<ElementType>(type - kElementTypes.begin());
  }
  if (!options.input_layout.empty()) {
    adapter.layout =
        static_cast<op::Layout>(chosen("input_layout", options.input_layout, kLayoutNames));
  }
  return adapter;
}

void warn_of_host_layers(const Program& program) {
  std::vector<std::string> names;
  for (const Layer& layer : program.layers) {
    if (layer.unit == "host") names.push_back(fmt::format("'{}' ({})", layer.name, layer.kind));
  }
  if (names.empty()) return;
  warn("the host runs {}, outside the cycles counted; {} names the keys to switch on",
       short_list(names), option("strict"));
}

}  // namespace

Config config_of(const ProcessorOptions& processor) {
  return load_config(processor.config.empty() ? "default" : processor.config, processor.set);
}

ConfigDraft draft_of(const ProcessorOptions& processor, const std::string& preset) {
  return with_settings(ConfigDraft(processor.config.empty() ? preset : processor.config),
                       processor);
}

NamedInput input_of(const Input& input, std::string_view field) {
  if (const Array* values = std::get_if<Array>(&input.source)) {
    const std::string label = fmt::format("the array in {}", option(field));
    if (std::ssize(values->bytes) != element_count(values->shape) * size_of(values->type)) {
      refuse("{} has {} bytes, which do not make {} {}", label, values->bytes.size(),
             info(values->type).name, shape_text(values->shape));
    }
    return {input.name, label, *values};
  }
  const auto& file = std::get<std::string>(input.source);
  const bool later = is_image_file(file) || is_raw_frame_file(file) || is_folder(file);
  return {input.name, file, later ? Array{} : read_npy(file)};
}

NetworkRequest request_of(const NetworkOptions& options) {
  NetworkRequest request{.network = options.network,
                         .import = import_of(options),
                         .seed = in_range("seed", options.seed, 0, INT64_MAX),
                         .strict = options.strict,
                         .adapter = adapter_of(options),
                         .steps = options.steps,
                         .frames = in_range("frames", options.frames, 1, INT32_MAX)};
  request.layer_compiler = compiled_function;
  if (!options.resize.empty())
    request.fit = static_cast<ImageFit>(chosen("resize", options.resize, kFitNames));
  for (const Input& input : options.inputs) request.inputs.push_back(input_of(input, "inputs"));
  return request;
}

Session session_of(const NetworkRequest& request, const ProcessorOptions& processor) {
  Session session = open_session(request, config_for_network(request.network, processor));
  warn_of_host_layers(session.program);
  return session;
}

}  // namespace takt
