#include <fmt/core.h>

#include <algorithm>

#include "api/explain.h"
#include "reports/bound.h"
#include "reports/layer_groups.h"
#include "reports/short_names.h"
#include "support/number_text.h"
#include "support/text.h"

namespace takt {
namespace {

std::string share_text(Cycle part, Cycle whole) {
  return whole == 0 ? ""
                    : fmt::format("{:.0f}%",
                                  100.0 * static_cast<double>(part) / static_cast<double>(whole));
}

Table bounds_table(const char* first, Column second) {
  return {{{first, ColumnKind::Text},
           std::move(second),
           {"Cycles"},
           {"Compute"},
           {"DRAM"},
           {"Link"},
           {"Fetch"},
           {"Bound by", ColumnKind::Text}}};
}

void add_bounds(Table& table, const std::string& first, const std::string& second,
                const CriticalCycles& critical) {
  const BoundShares shares(critical);
  const Cycle total = shares.total();
  table.rows.push_back({first, second, with_commas(total), share_text(shares.compute, total),
                        share_text(shares.dram, total), share_text(shares.link, total),
                        share_text(shares.fetch, total), std::string(shares.bound())});
}

std::string bounds_text(const ExplainedNetwork& network) {
  const Profile& profile = network.profile;
  Table layers = bounds_table("Layer", {"Unit", ColumnKind::Text}),
        kinds = bounds_table("Kind", {"Layers"});
  if (!network.cycles_alone.empty()) layers.columns.push_back({"Alone"});
  add_bounds(layers, "Network", "", profile.critical);
  for (std::size_t i = 0; i < profile.layers.size(); ++i) {
    const LayerProfile& layer = profile.layers[i];
    if (layer.instructions == 0) continue;
    add_bounds(layers, layer.name, layer.unit, layer.critical);
    if (!network.cycles_alone.empty())
      layers.rows.back().push_back(with_commas(network.cycles_alone[i]));
  }
  shorten_names(layers, 0);
  for (const LayerGroup& kind : groups_by_kind(profile))
    add_bounds(kinds, kind.name, std::to_string(kind.layers.size()), kind.critical);
  return layers.text() + "\n" + kinds.text();
}

std::string doublings_text(const std::vector<DoublingGain>& doublings) {
  constexpr double kLeastGainShown = 0.001;
  Table table{{{"Doubling", ColumnKind::Text},
               {"To"},
               {"Cycles"},
               {"Speed"},
               {"DSP"},
               {"BRAM"},
               {"URAM"},
               {"LUT"},
               {"Fits"}}};
  std::vector<std::string> useless;
  for (const DoublingGain& doubling : doublings) {
    if (doubling.gain < kLeastGainShown) {
      useless.push_back(doubling.key);
      continue;
    }
    const Resources& more = doubling.more;
    auto& row = table.rows.emplace_back(std::vector{doubling.key, fmt::format("{}", doubling.to),
                                                    with_commas(doubling.cycles),
                                                    fmt::format("{:+.1f}%", 100 * doubling.gain)});
    for (const std::int64_t count : {more.dsp, more.bram, more.uram, more.lut})
      row.push_back(fmt::format("{:+}", count));
    row.emplace_back(doubling.fits ? "yes" : "no");
  }
  std::ranges::sort(useless);
  return table.text() +
         (useless.empty() ? "" : "\nLess than 0.1% from: " + join(useless, ", ") + "\n");
}

Json with_bounds(Json json, const CriticalCycles& critical) {
  const BoundShares shares(critical);
  json.update({{"bound", shares.bound()},
               {"cycles", shares.total()},
               {"compute", shares.compute},
               {"dram", shares.dram},
               {"link", shares.link},
               {"fetch", shares.fetch}});
  return json;
}

Json bounds_json(const ExplainedNetwork& network) {
  const Profile& profile = network.profile;
  Json json = with_bounds(Json::object(), profile.critical);
  json["layers"] = json["kinds"] = Json::array();
  for (std::size_t i = 0; i < profile.layers.size(); ++i) {
    const LayerProfile& layer = profile.layers[i];
    json["layers"].push_back(
        with_bounds({{"name", layer.name}, {"unit", layer.unit}}, layer.critical));
    if (!network.cycles_alone.empty())
      json["layers"].back()["cycles_alone"] = network.cycles_alone[i];
  }
  for (const LayerGroup& kind : groups_by_kind(profile)) {
    json["kinds"].push_back(
        with_bounds({{"name", kind.name}, {"layers", kind.layers.size()}}, kind.critical));
  }
  return json;
}

}  // namespace

Json to_json(const ExplainResult& result) {
  Json json = result.frame ? result.frame->figures : bounds_json(result.networks.front());
  for (const ExplainedNetwork& network : result.networks) {
    if (!result.frame) break;
    Json named{{"name", network.name}, {"runs_per_frame", network.runs_per_frame}};
    named.update(bounds_json(network));
    json["networks"].push_back(std::move(named));
  }
  json["doublings"] = Json::array();
  for (const DoublingGain& doubling : result.doublings) {
    json["doublings"].push_back({{"key", doubling.key},
                                 {"from", doubling.from},
                                 {"to", doubling.to},
                                 {"cycles", doubling.cycles},
                                 {"fits", doubling.fits}});
  }
  return json;
}

std::string to_text(const ExplainResult& result) {
  std::string text;
  for (const ExplainedNetwork& network : result.networks) {
    if (result.frame)
      text += fmt::format("{}, runs a frame: {:.4g}\n", network.name, network.runs_per_frame);
    text += bounds_text(network) + "\n";
  }
  if (result.frame) {
    text += fmt::format("A frame takes {} cycles\n{}\n",
                        with_commas(result.frame->figures.at("cycles")), to_text(*result.frame));
  }
  return text + doublings_text(result.doublings);
}

}  // namespace takt
