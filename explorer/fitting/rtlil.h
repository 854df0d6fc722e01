// The modules of an elaborated design, from the text that Yosys's write_rtlil gives.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace takt {

/// A module of the RTL with one set of parameters.
struct ElaboratedModule {
  std::string name;  // as Yosys spells it, with the parameters or their hash
  std::string text;  // without places in the source

  /// The same for the same logic, whatever design the module was elaborated in.
  std::string hash() const;
  /// The text of a module with these ports and no body.
  std::string black_box() const;
  /// Empty if it has no such parameter.
  std::string parameter(std::string_view parameter_name) const;
};

std::vector<ElaboratedModule> elaborated_modules(std::string_view rtlil);

}  // namespace takt
