#include "explorer/fitting/cells.h"

#include <fmt/core.h>

#include <utility>

namespace takt {
namespace {

/// The first prefix that matches counts. RAM made of LUTs counts as those LUTs.
constexpr std::pair<std::string_view, Area> kCellKinds[] = {{"LUT", {.lut = 1}},
                                                            {"INV", {.lut = 1}},
                                                            {"SRL", {.lut = 1}},
                                                            {"FD", {.ff = 1}},
                                                            {"DSP48", {.dsp = 1}},
                                                            {"RAMB18", {.bram = 0.5}},
                                                            {"RAMB36", {.bram = 1}},
                                                            {"URAM288", {.uram = 1}},
                                                            {"RAM32M16", {.lut = 8}},
                                                            {"RAM64M8", {.lut = 8}},
                                                            {"RAM32X16", {.lut = 8}},
                                                            {"RAM", {.lut = 4}},
                                                            {"CARRY", {}},
                                                            {"MUXF", {}},
                                                            {"IBUF", {}},
                                                            {"OBUF", {}},
                                                            {"SB_LUT4", {.lut = 1}},
                                                            {"SB_DFF", {.ff = 1}},
                                                            {"SB_MAC16", {.dsp = 1}},
                                                            {"SB_RAM40", {.bram = 1}},
                                                            {"CCU2C", {.lut = 2}},
                                                            {"TRELLIS_DPR16X4", {.lut = 6}},
                                                            {"TRELLIS_FF", {.ff = 1}},
                                                            {"MULT18X18D", {.dsp = 1}},
                                                            {"DP16KD", {.bram = 1}},
                                                            {"PDPW16KD", {.bram = 1}},
                                                            {"MISTRAL_ALUT", {.lut = 1}},
                                                            {"MISTRAL_NOT", {.lut = 1}},
                                                            {"MISTRAL_MLAB", {.lut = 1}},
                                                            {"MISTRAL_FF", {.ff = 1}},
                                                            {"MISTRAL_MUL", {.dsp = 1}},
                                                            {"altsyncram", {.bram = 1}}};

}  // namespace

Area area_of_cell(std::string_view type) {
  for (const auto& [prefix, area] : kCellKinds) {
    if (type.starts_with(prefix)) return area;
  }
  return {};
}

std::string selection_of_used_cells() {
  std::string selection;
  for (const auto& [prefix, area] : kCellKinds)
    selection += fmt::format(" ={}*{}", prefix, selection.empty() ? "" : " %u");
  return selection;
}

}  // namespace takt
