#include "reports/activity_json.h"
#include "reports/bound.h"
#include "reports/layer_groups.h"
#include "reports/profile.h"
#include "support/json.h"

namespace takt {
namespace {

Json critical_json(const CriticalCycles& critical) {
  Json parts;
  for (int unit = 0; unit < kUnitCount; ++unit) parts[kUnitNames[unit]] = critical.running[unit];
  parts["fetch"] = critical.fetching;
  return parts;
}

Json groups_json(const std::vector<LayerGroup>& groups) {
  Json rows = Json::array();
  for (const LayerGroup& group : groups) {
    rows.push_back({{"name", group.name},
                    {"layers", group.layers},
                    {"cycles", group.cycles},
                    {"macs", group.macs},
                    {"dram_bytes", group.dram_bytes},
                    {"bound", BoundShares(group.critical).bound()},
                    {"critical_path", critical_json(group.critical)}});
  }
  return rows;
}

}  // namespace

std::string profile_json(const Profile& profile, const BoardFit& fit,
                         const std::vector<OutputFile>& outputs) {
  Json document;
  document["network"] = profile.network;
  document["cycles"] = profile.cycles;
  document["frames"] = profile.frames;
  document["frequency_mhz"] = profile.frequency_mhz;
  document["frames_per_second"] = profile.frames_per_second;
  if (profile.tokens_per_second > 0) document["tokens_per_second"] = profile.tokens_per_second;
  document["macs"] = profile.macs;
  for (const Unit unit : {Unit::Conv, Unit::Fc, Unit::Mma, Unit::Vector}) {
    document["peak_macs_per_cycle"][name_of(unit)] = profile.peak_macs_per_cycle[index(unit)];
    document["utilisation"][name_of(unit)] = profile.utilisation(unit);
  }
  document["dram_bytes"] = profile.dram_bytes;
  document["instructions"] = profile.instructions;
  if (profile.assumed_indices > 0) document["assumed_index"] = 0;
  document.update(fit_json(fit));
  for (int unit = 0; unit < kUnitCount; ++unit) {
    document["busy"][kUnitNames[unit]] = profile.busy[unit];
    for (int cause = 0; cause < kCauseCount; ++cause)
      document["waits"][kUnitNames[unit]][kCauseNames[cause]] = profile.waits[unit][cause];
  }
  document["activity"] = activity_json(profile.activity, true);
  document["critical_path"] = critical_json(profile.critical);
  document["bound"] = BoundShares(profile.critical).bound();
  document["layers"] = Json::array();
  for (const LayerProfile& layer : profile.layers) {
    Json& row = document["layers"].emplace_back();
    row["name"] = layer.name;
    row["kind"] = layer.kind;
    row["unit"] = layer.unit;
    row["start"] = layer.start;
    row["end"] = layer.end;
    row["cycles"] = layer.cycles;
    row["macs"] = layer.macs;
    row["utilisation"] = layer.utilisation;
    row["dram_bytes"] = layer.dram_bytes;
    row["instructions"] = layer.instructions;
    row["fused"] = layer.fused;
    row["bound"] = BoundShares(layer.critical).bound();
    row["activity"] = activity_json(layer.activity, false);
    row["busy"] = layer.busy;
    for (int cause = 0; cause < kCauseCount; ++cause)
      row["waits"][kCauseNames[cause]] = layer.waits[cause];
  }
  document["kinds"] = groups_json(groups_by_kind(profile));
  document["blocks"] = groups_json(groups_by_block(profile));
  document["outputs"] = Json::array();
  for (const OutputFile& output : outputs)
    document["outputs"].push_back({{"name", output.name}, {"file", output.file}});
  return json_text(document, 2) + '\n';
}

}  // namespace takt
