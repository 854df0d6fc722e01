#include "explorer/fitting/rtlil.h"

#include <fmt/core.h>

#include <unordered_map>

#include "support/hash.h"
#include "support/text.h"

namespace takt {

std::string ElaboratedModule::hash() const {
  // Yosys numbers what it names with one counter for the whole design, so number them anew.
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::string renumbered;
  std::string_view rest = text;
  for (std::size_t sign = 0; (sign = rest.find('$')) != std::string_view::npos;) {
    renumbered += rest.substr(0, sign + 1);
    rest.remove_prefix(sign + 1);
    const std::string_view digits = rest.substr(0, rest.find_first_not_of("0123456789"));
    renumbered += std::to_string(numbers.try_emplace(digits, numbers.size()).first->second);
    rest.remove_prefix(digits.size());
  }
  return hash_of_text(renumbered += rest);
}

std::string ElaboratedModule::black_box() const {
  std::string box = fmt::format("attribute \\blackbox 1\nmodule {}\n", name);
  for (const std::string& line : split(text, '\n')) {
    const auto has = [&](const char* word) { return line.find(word) != std::string::npos; };
    if (line.starts_with("  wire ") && (has(" input ") || has(" output "))) box += line + "\n";
  }
  return box + "end\n";
}

std::string ElaboratedModule::parameter(std::string_view parameter_name) const {
  const std::string lead = fmt::format("\n  parameter \\{} ", parameter_name);
  const std::size_t found = text.find(lead);
  if (found == std::string::npos) return {};
  const std::size_t value = found + lead.size();
  return text.substr(value, text.find('\n', value) - value);
}

std::vector<ElaboratedModule> elaborated_modules(std::string_view rtlil) {
  constexpr std::string_view kOpening = "module ";
  std::vector<ElaboratedModule> modules;
  ElaboratedModule open;
  for (const std::string& line : split(rtlil, '\n')) {
    if (line.starts_with('#') || line.starts_with("autoidx ")) continue;
    if (trimmed(line).starts_with("attribute \\src ")) continue;
    if (line.starts_with(kOpening)) open.name = line.substr(kOpening.size());
    open.text += line + "\n";
    if (line != "end") continue;
    modules.push_back(open);
    open = {};
  }
  return modules;
}

}  // namespace takt
