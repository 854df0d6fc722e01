// A compiled network: all that passes from the compiler to the models.
#pragma once

#include <string>
#include <vector>

#include "isa/config/config.h"
#include "isa/program/picture_recipe.h"
#include "support/array.h"

namespace takt {

/// real = (stored - zero_point) * scale
struct NumberFormat {
  ElementType type = ElementType::F32;
  float scale = 1;
  std::int32_t zero_point = 0;
  bool operator==(const NumberFormat&) const = default;
};

/// What an input of a decoder holds when it is left out: its mask, or its position.
enum class Filler : std::uint8_t { None, Ones, StepNumber };

/// A stretch of an output that has steps of its own, as a detector's scores do beside its boxes.
struct OutputPart {
  std::int64_t length = 0;
  NumberFormat format;
  bool operator==(const OutputPart&) const = default;
};
inline constexpr int kMostOutputParts = 8;

/// Where one of the network's inputs or outputs lies in DRAM.
struct Binding {
  std::string name;
  Shape shape;  // the model's own
  std::int64_t address = 0;
  Shape strides;  // bytes, for each axis of `shape`
  /// The driver converts between the two formats if they differ.
  NumberFormat stored, model;
  /// A last softmax that is left to the host runs over this axis of the real values.
  int host_softmax_axis = -1;
  float host_softmax_beta = 1;
  PictureRecipe picture;     // of an input
  std::int64_t classes = 0;  // of an output that holds class numbers
  /// State lies at one address as an input and as an output, and so carries over to the next run.
  bool is_state = false;
  /// If there are any, the input's values decided the network's control flow, and may not change.
  std::vector<std::int64_t> settled;
  Filler filler = Filler::None;
  /// How the driver quantises: as ONNX does, or else with ties away from zero.
  bool ties_to_even = false;
  /// Of an output whose length depends on data: the axis that is padded, and where an int32 says
  /// how much of it counts.
  int padded_axis = -1;
  std::int64_t count_address = 0;
  /// If there are any, they follow each other along this axis, and `stored` gives only the type.
  int parts_axis = -1;
  std::vector<OutputPart> parts;
  bool operator==(const Binding&) const = default;
};

struct Layer {
  std::string name;
  std::string kind;  // such as "Convolution"
  std::string unit;  // a Unit's name, "host", or "none" for one that needs no instruction
  std::vector<std::string> fused;
  std::int64_t macs = 0;
  bool operator==(const Layer&) const = default;
};

/// A line of the memory map.
struct Region {
  std::string name;
  std::int64_t address = 0, bytes = 0;
  /// What it holds before the first run: weights, tables and state. Empty for the others, and in a
  /// program compiled for timing only.
  Bytes content;
  bool constant = false;
  bool holds_state() const { return name == "state"; }
  bool operator==(const Region&) const = default;
};

struct Program {
  Config config;
  std::string network;
  bool has_values = false;  // false if compiled for timing only
  std::int64_t frames = 1;  // that one run computes
  Bytes code;               // the run ends when all of it has retired
  std::int64_t code_address = 0;
  std::int64_t dram_bytes = 0;  // every address lies below it
  std::vector<Region> regions;
  std::vector<Binding> inputs, outputs;
  std::vector<Layer> layers;
  std::vector<std::uint32_t> layer_of_instruction;
  std::int64_t context = 0;  // the steps for which its cache has room; 0 if no state grows
  bool operator==(const Program&) const = default;
};

}  // namespace takt
