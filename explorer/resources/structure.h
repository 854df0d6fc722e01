// A processor's RTL as the resource model sees it. It follows hardware/rtl, module by module.
#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <vector>

#include "explorer/resources/area.h"
#include "isa/config/board.h"
#include "isa/config/hardware.h"

namespace takt {

/// LUTs, then flip-flops.
using Logic = std::array<double, 2>;

/// A part is a module of the RTL, with those modules in it that are no parts themselves. This one
/// is the top level, whatever its name.
inline constexpr std::string_view kTopPart = "top";
/// The lanes of custom layers, which are counted and not estimated.
inline constexpr std::string_view kUsersLanes = "custom_layers";

/// Something that a part's logic grows with, such as lanes or the bits of an address. A fit finds
/// the LUTs and flip-flops that one of it takes.
struct LogicTerm {
  std::string_view part, name;
  Logic amount{};
};

struct Structure {
  std::vector<LogicTerm> terms;
  /// What follows from the rules of synthesis, for each part: DSPs, and RAMs of every kind.
  std::vector<std::pair<std::string_view, Area>> counted;
};

/// "control", each unit by its name, and "board" for the memory and link of a Lattice project.
using ModuleStructures = std::vector<std::pair<std::string_view, Structure>>;

ModuleStructures module_structures(const Hardware& hardware, const Board& board);

}  // namespace takt
