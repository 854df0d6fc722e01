#include "explorer/fitting/parts.h"

#include <map>
#include <utility>

namespace takt {

std::vector<PartSample> part_samples(const ModuleStructures& modules, const Synthesis& synthesis) {
  using Place = std::pair<std::string, std::string>;
  const bool is_flat = synthesis.modules.size() == 1;
  std::map<Place, PartSample> parts;
  for (const auto& [module, structure] : modules) {
    const auto place = [&, owner = module](std::string_view part) {
      return is_flat ? Place("all", kTopPart) : Place(owner, part);
    };
    for (const LogicTerm& term : structure.terms)
      parts[place(term.part)].structure.terms.push_back(term);
    for (const auto& counted : structure.counted)
      parts[place(counted.first)].structure.counted.push_back(counted);
  }
  for (const auto& [owner, path, area] : synthesis.modules) {
    Place place(is_flat ? "all" : owner, kTopPart);
    for (std::size_t depth = 1; depth < path.size(); ++depth) {
      if (!path[depth].starts_with("takt_")) {
        place.second = kUsersLanes;
        break;
      }
      if (parts.contains({owner, path[depth]})) place.second = path[depth];
    }
    parts[place].synthesised.add(area);
  }
  std::vector<PartSample> samples;
  samples.reserve(parts.size());
  for (auto& [place, sample] : parts)
    samples.push_back({place.first, place.second, std::move(sample.structure), sample.synthesised});
  return samples;
}

}  // namespace takt
