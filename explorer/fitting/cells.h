// What the cells of a synthesised netlist take of a chip.
#pragma once

#include <string>
#include <string_view>

#include "explorer/resources/area.h"

namespace takt {

/// Nothing for a cell that the resource model does not count, such as a carry chain or a pad.
Area area_of_cell(std::string_view type);

/// A Yosys selection of the library's cells that synthesis makes of Takt's RTL.
std::string selection_of_used_cells();

}  // namespace takt
