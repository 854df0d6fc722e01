#include "python/native/keywords.h"

#include <algorithm>

#include "support/error.h"
#include "support/npy.h"
#include "support/text.h"

namespace takt {

void Keywords::finish() const {
  for (const auto& entry : given_) {
    const auto name = entry.first.cast<std::string>();
    if (std::ranges::count(known_, name) > 0) continue;
    throw py::type_error(
        fmt::format("{}() has no keyword '{}'; {}", verb_, name, suggest(name, known_)));
  }
}

void Keywords::refuse_type(const char* name) const {
  throw py::type_error(fmt::format("{}(): '{}' cannot be {:.60}", verb_, name,
                                   py::repr(given_[name]).cast<std::string>()));
}

/// Arrays cross as .npy, so that the module serves every release of NumPy.
void Keywords::convert(const char* name, const py::handle& value, std::vector<Input>& field) {
  using Entry = std::tuple<std::string, bool, std::string>;
  for (const auto& [input, is_array, content] : value.cast<std::vector<Entry>>()) {
    try {
      field.push_back(is_array ? Input{input, parse_npy(content)} : Input{input, content});
    } catch (const InputError& error) {
      refuse("the array in `{}`: {}", name, error.what());
    }
  }
}

void Keywords::convert(const char* name, const py::handle& value, std::optional<Input>& field) {
  std::vector<Input> one;
  convert(name, value, one);
  field = one.at(0);
}

void Keywords::convert(const char*, const py::handle& value, std::vector<NamedShape>& field) {
  for (const auto& [input, shape] : value.cast<std::vector<std::pair<std::string, Shape>>>()) {
    field.push_back({input, shape});
  }
}

void take_all(Keywords& keywords, ProcessorOptions& processor) {
  TAKT_TAKE(processor, config);
  TAKT_TAKE(processor, set);
}

void take_all(Keywords& keywords, BackendOptions& device) {
  TAKT_TAKE(device, backend);
  TAKT_TAKE(device, port);
}

void take_import(Keywords& keywords, NetworkOptions& model) {
  TAKT_TAKE(model, network);
  TAKT_TAKE(model, weights);
  TAKT_TAKE(model, input_shape);
  TAKT_TAKE(model, outputs);
  TAKT_TAKE(model, resize);
  TAKT_TAKE(model, channel_order);
  TAKT_TAKE(model, mean);
  TAKT_TAKE(model, scale);
  TAKT_TAKE(model, context);
  TAKT_TAKE(model, weight_bits);
}

void take_shaping(Keywords& keywords, NetworkOptions& model) {
  take_import(keywords, model);
  TAKT_TAKE(model, strict);
  TAKT_TAKE(model, frames);
  TAKT_TAKE(model, state);
  TAKT_TAKE(model, input_nv12);
  TAKT_TAKE(model, input_type);
  TAKT_TAKE(model, input_layout);
  TAKT_TAKE(model, input_gap);
}

void take_all(Keywords& keywords, NetworkOptions& model) {
  take_shaping(keywords, model);
  TAKT_TAKE(model, inputs);
  TAKT_TAKE(model, seed);
  TAKT_TAKE(model, steps);
}

}  // namespace takt
