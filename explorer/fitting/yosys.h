#pragma once

#include <filesystem>
#include <string>

#include "support/json.h"

namespace takt {

/// These throw CheckFailure if Yosys fails.
std::string yosys_version();
void run_yosys(const std::string& script, const std::filesystem::path& folder);
/// Runs `script`, and gives the cells of each module by their type.
Json count_cells(const std::string& script, const std::filesystem::path& folder);

}  // namespace takt
