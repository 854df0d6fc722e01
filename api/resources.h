#pragma once

#include <string>
#include <vector>

#include "isa/config/resources.h"
#include "support/json.h"
#include "support/observer.h"

namespace takt {

struct ResourcesFitRequest {
  std::string plan, work;
  bool check = false;
  std::string output;  // to write
};

/// A module of the RTL, such as "takt_accumulators", in a module of the processor, such as "conv".
struct FittedPart {
  std::string module, part;
  Resources synthesised, estimated;
};

struct FittedConfig {
  std::string name;  // "fit 1" or "check 2": its list in the plan, and its place there
  Resources synthesised, estimated;
  std::vector<FittedPart> parts;  // one, if the family's flow flattens the design
};

struct ResourcesFitResult {
  std::vector<FittedConfig> configs;
};

/// Fits a family's model of LUTs and flip-flops to Yosys.
ResourcesFitResult fit_resources(const ResourcesFitRequest& request, const Observer& observer = {});

Json to_json(const ResourcesFitResult& result);
std::string to_text(const ResourcesFitResult& result);

}  // namespace takt
