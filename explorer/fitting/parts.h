// Sets the parts of a structure beside the cells that Yosys made of them.
#pragma once

#include <string>
#include <vector>

#include "explorer/fitting/synthesis.h"
#include "explorer/resources/weights.h"

namespace takt {

/// One part of one module of `resources_by_module`.
struct PartSample {
  std::string module, part;
  Structure structure;
  Area synthesised;
};

/// A design whose hierarchy synthesis has flattened is one part.
std::vector<PartSample> part_samples(const ModuleStructures& modules, const Synthesis& synthesis);

}  // namespace takt
