#include <fmt/format.h>

#include <algorithm>

#include "reports/bound.h"
#include "reports/layer_groups.h"
#include "reports/profile.h"
#include "reports/short_names.h"
#include "support/number_text.h"
#include "support/table.h"

namespace takt {
namespace {

/// A shorter list of layers is read at a glance.
constexpr std::size_t kFewestLayersForBlocks = 100;
/// With it, the whole table of layers takes 120 columns.
constexpr std::size_t kWidestFused = 20;

std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

std::string fused_text(const Layer& layer) {
  return fmt::format("{}", fmt::join(layer.fused, ", "));
}

std::string wait_text(const LayerProfile& layer) {
  const Cycle longest = std::ranges::max(layer.waits);
  const Cycle share = longest > 0 ? 100 * longest / (layer.end - layer.start) : 0;
  return share > 0 ? fmt::format("{} {}%", layer.waited_for(), share) : "";
}

std::string group_summary(const Profile& profile, const std::string& title,
                          const std::vector<LayerGroup>& groups) {
  if (groups.size() < 2) return "";
  Table table{{{title, ColumnKind::Text},
               {"Layers"},
               {"Cycles"},
               {"Share"},
               {"DRAM bytes"},
               {"Bound by", ColumnKind::Text}}};
  for (const LayerGroup& group : groups) {
    table.rows.push_back(
        {group.name, std::to_string(group.layers.size()), with_commas(group.cycles),
         percent_text(static_cast<double>(group.cycles) / static_cast<double>(profile.cycles)),
         with_commas(group.dram_bytes), std::string(BoundShares(group.critical).bound())});
  }
  shorten_names(table, 0);
  return table.text() + '\n';
}

std::string unit_summary(const Profile& profile) {
  Table table{
      {{"Unit", ColumnKind::Text}, {"Busy"}, {"Critical path"}, {"MACs/cycle"}, {"MAC use"}}};
  const auto share = [&](Cycle cycles) {
    return percent_text(static_cast<double>(cycles) /
                        static_cast<double>(std::max<Cycle>(profile.cycles, 1)));
  };
  for (int unit = 0; unit < kUnitCount; ++unit) {
    const std::int64_t peak = profile.peak_macs_per_cycle[unit];
    if (profile.busy[unit] == 0 && peak == 0) continue;
    table.rows.push_back({std::string(kUnitNames[unit]), share(profile.busy[unit]),
                          share(profile.critical.running[unit]), peak > 0 ? with_commas(peak) : "",
                          peak > 0 ? percent_text(profile.utilisation(Unit(unit))) : ""});
  }
  table.rows.push_back({"fetch", "", share(profile.critical.fetching)});
  return table.text();
}

}  // namespace

std::string profile_text(const Profile& profile) {
  const auto seconds = [&](Cycle cycles) {
    return fmt::format("{:.6f}", static_cast<double>(cycles) / (profile.frequency_mhz * 1e6));
  };
  const Cycle frame = ceil_div(profile.cycles, profile.frames);
  Table network{{{"", ColumnKind::Text},
                 {"Frame latency (cycles)"},
                 {"Frame latency (seconds)"},
                 {"Frames"},
                 {"Total latency"},
                 {"Frames/s"},
                 {"MACs"},
                 {"DRAM bytes"}},
                {{"Network", with_commas(frame), seconds(frame), with_commas(profile.frames),
                  with_commas(profile.cycles), fmt::format("{:.1f}", profile.frames_per_second),
                  with_commas(profile.macs), with_commas(profile.dram_bytes)}}};
  if (profile.tokens_per_second > 0) {
    network.columns.insert(network.columns.end() - 2, {"Tokens/s"});
    network.rows[0].insert(network.rows[0].end() - 2,
                           fmt::format("{:.1f}", profile.tokens_per_second));
  }
  if (profile.layers.empty()) {
    network.columns.pop_back();
    network.rows[0].pop_back();
    return network.text();
  }
  Table layers{{{"Layer", ColumnKind::Text},
                {"Unit", ColumnKind::Text},
                {"Cycles"},
                {"Seconds"},
                {"MAC use"},
                {"DRAM bytes"},
                {"Waited for", ColumnKind::Text},
                {"Fused", ColumnKind::Text}}};
  for (const LayerProfile& layer : profile.layers) {
    layers.rows.push_back({layer.name, layer.unit, with_commas(layer.cycles), seconds(layer.cycles),
                           layer.macs > 0 ? percent_text(layer.utilisation) : "",
                           with_commas(layer.dram_bytes), wait_text(layer), fused_text(layer)});
  }
  shorten_names(layers, 0);
  shorten_names(layers, layers.columns.size() - 1, kWidestFused);
  const bool long_list = profile.layers.size() >= kFewestLayersForBlocks;
  return fmt::format(
      "{}\n{}\n{}{}{}\nThe clock is {:g} MHz. Layers overlap: a layer's cycles are its "
      "share of the critical path.\n",
      network.text(), layers.text(),
      long_list ? group_summary(profile, "Block", groups_by_block(profile)) : "",
      group_summary(profile, "Kind", groups_by_kind(profile)), unit_summary(profile),
      profile.frequency_mhz);
}

std::string profile_csv(const Profile& profile) {
  Table table{{{"layer", ColumnKind::Text},
               {"kind", ColumnKind::Text},
               {"unit", ColumnKind::Text},
               {"fused", ColumnKind::Text},
               {"start"},
               {"end"},
               {"cycles"},
               {"macs"},
               {"utilisation"},
               {"dram_bytes"},
               {"busy"}}};
  for (const std::string_view cause : kCauseNames)
    table.columns.push_back({fmt::format("waited for {}", cause)});
  for (const LayerProfile& layer : profile.layers) {
    auto& row = table.rows.emplace_back(
        std::vector<std::string>{layer.name, layer.kind, layer.unit, fused_text(layer)});
    for (const std::int64_t number : {layer.start, layer.end, layer.cycles, layer.macs})
      row.push_back(std::to_string(number));
    row.push_back(fmt::format("{:.4f}", layer.utilisation));
    row.push_back(std::to_string(layer.dram_bytes));
    row.push_back(std::to_string(layer.busy));
    for (const Cycle wait : layer.waits) row.push_back(std::to_string(wait));
  }
  return table.csv();
}

}  // namespace takt
