// What the requests share. A field is named as its option in docs/commands.md, which says what it
// means; one that is empty takes its default.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/array.h"

namespace takt {

struct ProcessorOptions {
  std::string config;            // a preset or a file
  std::vector<std::string> set;  // each KEY=VALUE, with the value in YAML
};

/// The values of one of a network's inputs.
struct Input {
  std::string name;  // empty: the next input, in order, that no other entry names
  std::variant<std::string, Array> source;  // a file, or the values themselves
};

struct NamedShape {
  std::string name;  // as for Input
  Shape shape;
};

/// A network, and how its input arrives.
struct NetworkOptions {
  std::string network;  // a model file, a shipped name or a program file
  std::string weights;
  std::vector<NamedShape> input_shape;
  std::vector<std::string> outputs;
  bool strict = false;

  std::vector<Input> inputs;
  std::optional<std::int64_t> seed;

  std::string resize, channel_order;
  std::vector<double> mean, scale;
  std::string input_nv12, input_type, input_layout;
  std::optional<std::int64_t> input_gap;
  std::optional<std::int64_t> frames;  // that one run is, if not the network's batch

  bool steps = false;
  std::vector<std::pair<std::string, std::string>>
      state;  // each an output, and the input that it feeds
  std::optional<std::int64_t> context;
  std::optional<std::int64_t> weight_bits;
};

struct BackendOptions {
  std::string backend;  // tlm, rtl or board
  std::string port;     // a board's serial device
};

}  // namespace takt
