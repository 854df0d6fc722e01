#include "explorer/fitting/yosys.h"

#include <vector>

#include "hardware/generate/sources.h"
#include "support/error.h"
#include "support/process.h"

namespace takt {
namespace {

std::string yosys_output(const std::vector<std::string>& command,
                         const std::filesystem::path& folder) {
  const ProcessResult run = run_process(command, folder);
  if (run.status != 0) throw CheckFailure("Yosys failed:\n" + run.output);
  return run.output;
}

}  // namespace

std::string yosys_version() { return yosys_output({"yosys", "-V"}, "."); }

void run_yosys(const std::string& script, const std::filesystem::path& folder) {
  yosys_output({"yosys", "-q", "-p", script}, folder);
}

Json count_cells(const std::string& script, const std::filesystem::path& folder) {
  run_yosys(script + "; tee -o cells.json stat -json", folder);
  const std::string text = read_source(folder / "cells.json").text;
  // Yosys 0.23 garbles what follows the modules.
  const Json statistics = parse_json(text.substr(0, text.find("\n   }")) + "}}");
  Json cells;
  for (const auto& [name, module] : statistics.at("modules").items())
    cells[name] = module.at("num_cells_by_type");
  return cells;
}

}  // namespace takt
