#include "explorer/resources/weights.h"

#include <fmt/core.h>

#include <optional>
#include <vector>

#include "support/error.h"
#include "support/output_file.h"
#include "support/shipped_files.h"
#include "support/text.h"
#include "support/yaml.h"

namespace takt {

namespace {

constexpr std::string_view kCsvHeader = "term,lut,ff";
constexpr std::int64_t kMostCsvBytes = 1 << 20;

/// Every run reads the reference, for which YAML would take a quarter of a short run's time.
LogicWeights read_csv_weights(const std::filesystem::path& file) {
  LogicWeights weights;
  for (int number = 0;
       const std::string& line : split(read_small_file(file, kMostCsvBytes), '\n')) {
    if (++number == 1 || trimmed(line).empty()) continue;
    const std::vector<std::string> cells = split(trimmed(line), ',');
    const auto weight = [&](std::size_t column) {
      const std::optional<double> value =
          cells.size() == 3 ? parse_number(cells[column]) : std::nullopt;
      if (!value || *value < 0)
        refuse("{}:{}: write {}, with no weight below 0", file.string(), number, kCsvHeader);
      return *value;
    };
    weights[cells[0]] = {weight(1), weight(2)};
  }
  return weights;
}

}  // namespace

LogicWeights read_weights(const std::filesystem::path& file) {
  if (file.extension() == ".csv") return read_csv_weights(file);
  LogicWeights weights;
  const Yaml root = read_yaml(file);
  for (const Yaml& term : root.entries())
    weights[term.key()] = {term.at("lut").number(0), term.at("ff").number(0)};
  return weights;
}

void write_weights(const std::filesystem::path& file, const LogicWeights& weights) {
  const bool is_csv = file.extension() == ".csv";
  std::string text(is_csv ? kCsvHeader
                          : "# Written by `takt resources fit`; see docs/resources.md.");
  for (const auto& [term, logic] : weights) {
    text += is_csv ? fmt::format("\n{},{:.4g},{:.4g}", term, logic[0], logic[1])
                   : fmt::format("\n{}: {{lut: {:.4g}, ff: {:.4g}}}", term, logic[0], logic[1]);
  }
  write_file(file, text + "\n");
}

std::filesystem::path reference_weights_file() { return data_path("configs/resources/terms.csv"); }

LogicWeights completed_weights(const LogicWeights& own) {
  LogicWeights weights = own;
  const Logic factor = weights.try_emplace(kOtherTerms, Logic{1, 1}).first->second;
  for (const auto& [term, logic] : read_weights(reference_weights_file()))
    weights.try_emplace(term, Logic{factor[0] * logic[0], factor[1] * logic[1]});
  return weights;
}

LogicWeights installed_weights(const Family& family) {
  return read_weights(data_path("configs/resources") / (std::string(family.name) + ".yaml"));
}

Area weigh(const LogicTerm& term, const LogicWeights& weights) {
  const auto found = weights.find(term.name);
  const Logic each = found == weights.end() ? Logic{1, 1} : found->second;
  return {.lut = term.amount[0] * each[0], .ff = term.amount[1] * each[1]};
}

Area weigh(const Structure& structure, const LogicWeights& weights) {
  Area total;
  for (const LogicTerm& term : structure.terms) total.add(weigh(term, weights));
  for (const auto& [part, area] : structure.counted) total.add(area);
  return total;
}

}  // namespace takt
