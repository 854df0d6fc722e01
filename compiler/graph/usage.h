// What a model says about its use, beside its layers. Passes keep the order of a graph's inputs and
// outputs, so their positions name them.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "compiler/graph/constant.h"
#include "isa/program/program.h"

namespace takt {

/// An output that is an input of the next run.
struct StatePair {
  int input, output;
  bool hidden = false;  // as TFLite's variables are: the program has no binding for it
  Constant initial;     // none: zero
  /// For a cache, the output is only what a step appends along this axis. The last pair then counts
  /// the steps.
  int grows_along = -1;
};

/// In the name of a node that belongs to one step of a recurrent layer or a loop.
inline constexpr std::string_view kStepMark = "/step#";

/// An output of which only the first elements along an axis count.
struct PaddedOutput {
  int axis;
  int count;  // the output that says how many; such outputs come last, and users do not see them
};

struct Usage {
  std::int64_t frames = 1;                           // that one run computes
  std::map<int, PictureRecipe> pictures;             // by input
  std::map<int, std::vector<std::int64_t>> settled;  // the inputs that decided its control flow
  std::map<int, std::int64_t> classes;               // of the outputs that hold class numbers
  std::map<int, Filler> fillers;
  std::map<int, PaddedOutput> padded;  // by output
  std::vector<StatePair> states;
  std::int64_t context = 0;          // the capacity of the state that grows
  std::int64_t recurrent_batch = 0;  // the least among its recurrent layers; 0 without any
  /// Of a float model that becomes int8: 4 or 8, or 0 for 4 only where its weights came so.
  int weight_bits = 0;
};

}  // namespace takt
