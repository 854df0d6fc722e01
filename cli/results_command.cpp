#include "api/results.h"
#include "cli/config_options.h"
#include "cli/terminal.h"
#include "support/error.h"

namespace takt {
namespace {

void print_results(const Arguments& arguments) {
  if (arguments.has("--csv") && arguments.has("--json")) refuse("give --csv or --json, not both");
  const ResultTable table = results({.db = arguments.text("DB"),
                                     .pareto = arguments.has("--pareto"),
                                     .best = arguments.integer("--best", 1, INT32_MAX),
                                     .point = arguments.text("--point"),
                                     .network = arguments.text("--network"),
                                     .all = arguments.has("--all")},
                                    terminal());
  if (!arguments.has("--json"))
    return fmt::print("{}", arguments.has("--csv") ? to_csv(table) : to_text(table));
  // A row at a time, as the tree of a million configs would fill the memory. A damaged row is
  // refused before any is printed.
  for (const ResultRow& row : table.rows) to_json(table, row);
  fmt::print("[");
  for (const ResultRow& row : table.rows) {
    fmt::print("{}{}", &row == table.rows.data() ? "" : ",\n ", json_text(to_json(table, row)));
  }
  fmt::print("]\n");
}

}  // namespace

Command results_command() {
  return {
      "results",
      "List a sweep's results",
      {"takt results results.db --pareto", "takt results results.db --csv > results.csv"},
      {{"DB", "", "A database from takt sweep", Occurs::Once},
       {"--pareto", "", "Only the front over the objectives (default: milliseconds, dsp, bram)"},
       {"--best", "N", "Only the N fastest points that fit"},
       {"--point", "ID|best", "Only one point"},
       {"--network", "NAME", "Only one network, and rank by it alone"},
       {"--all", "", "Rank the points of earlier sweeps too, and list retired results"},
       {"--csv", "", "Print CSV"},
       json_option()},
      print_results};
}

}  // namespace takt
