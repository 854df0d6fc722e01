#include "isa/config/config_file.h"

#include "isa/config/config_draft.h"
#include "support/json.h"

namespace takt {

Config load_config(const std::string& file_or_preset, const std::vector<std::string>& settings) {
  ConfigDraft draft(file_or_preset);
  for (const std::string& setting : settings) draft.apply(parse_settings(setting));
  try {
    return draft.resolve();
  } catch (const InputError& error) {
    refuse("{}{}: {}", file_or_preset, settings.empty() ? "" : " with " + option("set"),
           error.what());
  }
}

std::string config_to_json(const Config& config) {
  // A sweep asks several times for each point, so this builds no tree.
  std::string json = "{";
  std::string_view open_group;
  for (const ConfigKey& key : config_keys()) {
    const std::string_view name = key.name, group = name.substr(0, name.find('.') + 1);
    if (group != open_group && !open_group.empty()) json += '}';
    if (json.size() > 1) json += ',';
    if (group != open_group && !group.empty()) {
      json.append("\"").append(group.substr(0, group.size() - 1)).append("\":{");
    }
    open_group = group;
    // Databases identify a point by this text, so a fraction is written as the library writes it.
    const std::string value = key.json(config);
    const bool is_plain =
        value.starts_with('"') || value.find_first_of(".-+[{") == std::string::npos;
    json.append("\"").append(name.substr(group.size())).append("\":");
    json += is_plain ? value : json_text(Json::parse(value));
  }
  return json + (open_group.empty() ? "}" : "}}");
}

Config config_from_json(const std::string& json, const Config* for_newer_keys) {
  const Yaml stored = parse_yaml(json, "the stored config");
  if (for_newer_keys == nullptr) return ConfigDraft(stored).resolve();
  ConfigDraft draft(parse_yaml(config_to_json(*for_newer_keys), "the config"));
  draft.apply(parse_settings(stored));
  return draft.resolve();
}

}  // namespace takt
