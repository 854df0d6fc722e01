// What Yosys makes of the RTL of an emitted project.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "explorer/resources/area.h"
#include "isa/config/config.h"

namespace takt {

/// The cells of a module of the RTL, without those of the modules in it, over all its instances
/// at one place in the hierarchy.
struct SynthesisedModule {
  std::string owner;              // as in `resources_by_module`
  std::vector<std::string> path;  // the modules from the top down to it, by their names in the RTL
  Area area;
};

struct Synthesis {
  Area total;
  std::vector<SynthesisedModule> modules;  // one, if the family's flow flattens the design
};

/// Does what `make synth` does, and keeps the result in `work`. Where the flow keeps the hierarchy,
/// it keeps each module's too, so that a module is synthesised once for all the designs that have
/// it.
Synthesis synthesise(const Config& config, const std::filesystem::path& work);

}  // namespace takt
