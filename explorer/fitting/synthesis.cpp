#include "explorer/fitting/synthesis.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "explorer/fitting/cells.h"
#include "explorer/fitting/rtlil.h"
#include "explorer/fitting/yosys.h"
#include "hardware/emit/project.h"
#include "hardware/generate/family.h"
#include "hardware/generate/sources.h"
#include "isa/config/board.h"
#include "support/hash.h"
#include "support/json.h"
#include "support/output_file.h"
#include "support/scratch_folder.h"

namespace takt {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPackageFile = "rtl/takt_pkg.sv";

/// A flow that keeps the hierarchy maps each module by itself, and needs only the ports of those in
/// it. So the modules that `kept` lacks are synthesised among black boxes.
void synthesise_modules(const std::vector<ElaboratedModule>& modules,
                        const std::vector<fs::path>& kept, const Family& family,
                        const fs::path& folder) {
  std::string bodies;
  std::vector<std::size_t> missing;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    if (fs::exists(kept[i])) continue;
    missing.push_back(i);
    bodies += modules[i].text;
  }
  if (missing.empty()) return;
  std::string boxes;
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const bool is_used = bodies.find(" cell " + modules[i].name + " ") != std::string::npos;
    if (is_used && !std::ranges::binary_search(missing, i)) boxes += modules[i].black_box();
  }
  write_file(folder / "missing.il", boxes + bodies);
  // Every pass walks the library, most of which is never used. The steps from `finalize` on add
  // only clock buffers.
  const Json cells =
      count_cells(fmt::format("{0} -run :prepare; delete =*{1} %d; "
                              "read_rtlil missing.il; {0} -run prepare:finalize; clean",
                              family.synthesis, selection_of_used_cells()),
                  folder);
  for (const std::size_t i : missing) write_file(kept[i], json_text(cells.at(modules[i].name)));
}

/// Each module's cells, and the unit of each compute slot.
Json synthesise_design(const WholeRtl& rtl, const Family& family, const std::string& tool,
                       const fs::path& work) {
  const ScratchFolder scratch;
  const fs::path& folder = scratch.path();
  std::string reading = fmt::format("read_verilog -sv -defer {}", kPackageFile);
  for (const auto& [name, text] : rtl.files) {
    fs::create_directories((folder / name).parent_path());
    write_file(folder / name, text);
    if (name != kPackageFile) reading += " " + name;
  }
  if (family.flattens) {
    return {{"cells", count_cells(fmt::format("{}; {} -top {}", reading, family.synthesis, rtl.top),
                                  folder)},
            {"units", Json::object()}};
  }
  run_yosys(fmt::format("{}; hierarchy -top {}; write_rtlil all.il", reading, rtl.top), folder);
  const std::vector<ElaboratedModule> modules =
      elaborated_modules(read_source(folder / "all.il").text);
  std::vector<fs::path> kept;
  kept.reserve(modules.size());
  for (const ElaboratedModule& module : modules)
    kept.push_back(work / "modules" / (hash_of_text(tool + module.hash()) + ".json"));
  synthesise_modules(modules, kept, family, folder);
  Json design{{"cells", Json::object()}, {"units", Json::object()}};
  for (std::size_t i = 0; i < modules.size(); ++i) {
    const ElaboratedModule& module = modules[i];
    design["cells"][module.name] = parse_json(read_source(kept[i]).text);
    if (module.name.find("\\takt_compute_slot") != std::string::npos)
      design["units"][module.name] = name_of(Unit(std::stoi(module.parameter("Unit"))));
  }
  return design;
}

/// Yosys puts a module's parameters, or their hash, around its name, between backslashes.
std::string name_in_rtl(const std::string& spelling) {
  const std::size_t first = spelling.find('\\') + 1;
  return spelling.substr(first, spelling.find('\\', first) - first);
}

void add_instances(const Json& design, const std::string& name, double count,
                   SynthesisedModule module, Synthesis& synthesis) {
  const Json& modules = design.at("cells");
  module.owner = design.at("units").value(name, module.owner);
  module.path.push_back(name_in_rtl(name));
  Area own;
  for (const auto& [type, number] : modules.at(name).items()) {
    const std::string inner = type.starts_with('$') ? type : "\\" + type;
    const double instances = count * number.get<double>();
    if (modules.contains(inner)) {
      add_instances(design, inner, instances, module, synthesis);
    } else {
      own.add(area_of_cell(type), instances);
    }
  }
  module.area = own;
  synthesis.total.add(own);
  synthesis.modules.push_back(std::move(module));
}

}  // namespace

Synthesis synthesise(const Config& config, const fs::path& work) {
  const Board board = load_board(config.board);
  const Family& family = family_named(board.family);
  const WholeRtl rtl = whole_rtl({.config = config}, default_top_level(board));
  const std::string tool = yosys_version() + std::string(family.synthesis);
  std::string sources = tool;
  for (const auto& [name, text] : rtl.files) sources += text;
  const fs::path kept = work / "designs" / (hash_of_text(sources) + ".json");
  if (!fs::exists(kept)) {
    for (const char* folder : {"designs", "modules"}) fs::create_directories(work / folder);
    write_file(kept, json_text(synthesise_design(rtl, family, tool, work)));
  }
  Synthesis synthesis;
  add_instances(parse_json(read_source(kept).text), "\\" + rtl.top, 1, {.owner = "control"},
                synthesis);
  return synthesis;
}

}  // namespace takt
