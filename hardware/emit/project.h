// A hardware project: the RTL, the driver, a test bench, a board's flow and a test network.
#pragma once

#include "hardware/emit/project_folder.h"
#include "hardware/emit/top_level.h"
#include "isa/config/resources.h"
#include "isa/program/program.h"
#include "models/datapath/lane_function.h"
#include "support/integer.h"

namespace takt {

struct ProjectSource {
  const Program& program;  // the test network, with values
  const std::vector<Array>& inputs;
  TopLevel top;
  Resources resources;  // for the README
  LaneProvider lanes = expression_lane;
};

struct Project {
  ProjectFiles files;
  Cycle cycles = 0;  // that the test bench expects
};

/// What `make synth` reads, by its path in the project, and the module that holds it all.
struct WholeRtl {
  ProjectFiles files;
  std::string top;
};

/// Of `program` only the config and the place of the code matter.
WholeRtl whole_rtl(const Program& program, const TopLevel& top);

/// The same source gives the same bytes.
Project make_project(const ProjectSource& source);

}  // namespace takt
