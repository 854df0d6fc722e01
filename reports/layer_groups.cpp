#include "reports/layer_groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

namespace takt {
namespace {

/// With fewer layers in a block on average, the blocks only repeat the list of layers.
constexpr std::size_t kFewestLayersInBlock = 2;
/// A sequence of kinds that is shorter than this repeats by chance, as convolutions do in a row.
constexpr std::size_t kShortestRepeat = 3;
/// Far above a transformer's block, and keeps the search for repeats linear in the layers.
constexpr std::size_t kLongestRepeat = 512;

using Places = std::vector<std::size_t>;

Places layers_with_instructions(const Profile& profile) {
  Places places;
  for (std::size_t i = 0; i < profile.layers.size(); ++i)
    if (profile.layers[i].instructions > 0) places.push_back(i);
  return places;
}

LayerGroup group_of(const Profile& profile, std::string name, std::span<const std::size_t> places) {
  LayerGroup group{std::move(name), {places.begin(), places.end()}};
  for (const std::size_t place : places) {
    const LayerProfile& layer = profile.layers[place];
    group.cycles += layer.cycles;
    group.macs += layer.macs;
    group.dram_bytes += layer.dram_bytes;
    group.critical.fetching += layer.critical.fetching;
    group.critical.moving += layer.critical.moving;
    for (int unit = 0; unit < kUnitCount; ++unit)
      group.critical.running[unit] += layer.critical.running[unit];
  }
  return group;
}

/// In order of each group's first layer.
template <typename NameOf>
std::vector<LayerGroup> groups_named(const Profile& profile, NameOf name_of_group) {
  std::map<std::string, Places> members;
  for (const std::size_t place : layers_with_instructions(profile))
    members[name_of_group(profile.layers[place])].push_back(place);
  std::vector<LayerGroup> groups;
  groups.reserve(members.size());
  for (const auto& [name, places] : members) groups.push_back(group_of(profile, name, places));
  std::ranges::sort(groups, {}, [](const LayerGroup& group) { return group.layers.front(); });
  return groups;
}

/// A name is a path. Its block is the path up to the first numbered scope, or else its own scope.
std::string block_in_name(const Layer& layer) {
  const std::string name = layer.name.substr(0, layer.name.find(';'));  // TFLite joins fused names
  const char separator = name.find('/') == std::string::npos ? '.' : '/';
  const std::size_t last = name.rfind(separator);
  if (last == std::string::npos || last == 0) return name;
  const std::size_t end = name.find(separator, name.find_first_of("0123456789"));
  return name.substr(0, std::min(end, last));
}

/// Looks past a scope that nearly all layers share, as the model's own is in "resnet50/conv2/...".
std::vector<LayerGroup> blocks_by_name(const Profile& profile) {
  std::vector<LayerGroup> blocks = groups_named(profile, block_in_name);
  const std::size_t count = layers_with_instructions(profile).size();
  const auto holds_nearly_all = [&](const LayerGroup& block) {
    return 4 * block.layers.size() > 3 * count;
  };
  const auto model = std::ranges::find_if(blocks, holds_nearly_all);
  if (model == blocks.end()) return blocks;
  const std::size_t scope = model->name.size() + 1;
  const std::string prefix = model->name;
  return groups_named(profile, [&](const Layer& layer) {
    if (layer.name.size() <= scope || !layer.name.starts_with(prefix)) return block_in_name(layer);
    return layer.name.substr(0, scope) + block_in_name({layer.name.substr(scope)});
  });
}

struct Repeat {
  std::size_t first = 0, period = 0, times = 0;
  /// The layers that it explains: all but those of its first time.
  std::size_t gain() const { return times < 2 ? 0 : period * (times - 1); }
};

Repeat longest_repeat(const Profile& profile, std::span<const std::size_t> places) {
  Repeat best;
  for (std::size_t period = kShortestRepeat; period <= std::min(places.size() / 2, kLongestRepeat);
       ++period) {
    std::size_t matches = 0;
    for (std::size_t i = period; i < places.size(); ++i) {
      const bool same = profile.layers[places[i]].kind == profile.layers[places[i - period]].kind;
      matches = same ? matches + 1 : 0;
      const Repeat found{i + 1 - matches - period, period, matches / period + 1};
      if (found.gain() > best.gain()) best = found;
    }
  }
  return best;
}

void add_repeats(const Profile& profile, std::span<const std::size_t> places,
                 std::vector<LayerGroup>& blocks) {
  const auto add = [&](std::span<const std::size_t> block) {
    if (block.empty()) return;
    const std::string& first = profile.layers[block.front()].name;
    const std::string& last = profile.layers[block.back()].name;
    blocks.push_back(
        group_of(profile, block.size() == 1 ? first : fmt::format("{} to {}", first, last), block));
  };
  const Repeat repeat = longest_repeat(profile, places);
  if (repeat.gain() == 0) return add(places);
  add_repeats(profile, places.first(repeat.first), blocks);
  for (std::size_t time = 0; time < repeat.times; ++time)
    add(places.subspan(repeat.first + time * repeat.period, repeat.period));
  add_repeats(profile, places.subspan(repeat.first + repeat.times * repeat.period), blocks);
}

}  // namespace

std::vector<LayerGroup> groups_by_kind(const Profile& profile) {
  auto groups = groups_named(profile, [](const Layer& layer) { return layer.kind; });
  std::ranges::stable_sort(groups, std::ranges::greater{}, &LayerGroup::cycles);
  return groups;
}

std::vector<LayerGroup> groups_by_block(const Profile& profile) {
  const Places places = layers_with_instructions(profile);
  const auto useful = [&](const std::vector<LayerGroup>& blocks) {
    return blocks.size() > 1 && blocks.size() * kFewestLayersInBlock <= places.size();
  };
  std::vector<LayerGroup> named = blocks_by_name(profile), repeated;
  // Names that only tell the parts of one operator leave most layers on their own.
  const std::size_t alone =
      std::ranges::count(named, 1U, [](const LayerGroup& block) { return block.layers.size(); });
  if (useful(named) && 2 * alone <= named.size()) return named;
  add_repeats(profile, places, repeated);
  return useful(repeated) ? repeated : std::vector<LayerGroup>{};
}

}  // namespace takt
