#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/graph.h"
#include "isa/program/decoder.h"

namespace takt {

struct InputShape {
  std::string name;  // empty: the next input, in order, that no other entry names
  Shape shape;
  bool overrides = true;  // otherwise it only settles symbolic dimensions, and must match the rest
  bool frames = false;    // of a data set: it settles what it can, and never the batch
  std::vector<std::int64_t> integers;  // its values, if they are few: they may settle control flow
};

struct StateNames {
  std::string output, input;
};

inline constexpr std::int64_t kMostContext = 1 << 20;

struct ImportOptions {
  std::string weights;  // a .caffemodel, or the folder of a YAML network's .npy files
  std::vector<InputShape> input_shapes;
  std::vector<std::string> outputs;      // empty: the graph's own
  std::vector<std::string> user_layers;  // operator names that become op::UserLayer

  std::vector<StateNames> state;
  std::optional<std::int64_t> context;
  bool in_steps = false;             // it will run again and again, with its state kept
  std::int64_t sequence_length = 0;  // if not 0, the given arrays but state's hold so many steps
  std::vector<std::string> settled;  // inputs whose given values are taken as constants
  int weight_bits = 0;               // for Usage

  bool pairs_caches() const { return in_steps || context; }
  /// Of state that grows.
  std::int64_t capacity() const { return context.value_or(sequence_length); }
  bool is_state(const std::string& input) const {
    return std::ranges::count(state, input, &StateNames::input) > 0 ||
           (pairs_caches() && input.starts_with(kCacheInputPrefix));
  }
};

/// Reads a model file of any front end, or the network of that name in configs/networks.
Graph import_network(const std::string& file_or_name, const ImportOptions& options = {});

}  // namespace takt
