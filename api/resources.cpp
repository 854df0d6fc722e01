#include "api/resources.h"

#include <filesystem>
#include <system_error>
#include <utility>

#include "explorer/fitting/least_squares.h"
#include "hardware/emit/project.h"
#include "isa/config/board.h"
#include "isa/config/config_file.h"
#include "support/call.h"
#include "support/number_text.h"
#include "support/output_file.h"
#include "support/progress.h"
#include "support/table.h"
#include "support/text.h"
#include "support/yaml.h"

namespace takt {
namespace {

using ConfigSamples = std::vector<PartSample>;

struct PlannedConfig {
  std::string place;
  Config config;
};

/// Each entry is a preset or file, then KEY=VALUE settings.
std::vector<PlannedConfig> read_configs(const Yaml* entries, const Board& board) {
  std::vector<PlannedConfig> configs;
  if (!entries) return configs;
  for (const Yaml& entry : entries->items()) {
    std::vector<std::string> settings = split(entry.text(), ' ');
    const std::string base = std::exchange(settings.at(0), "board=" + quoted_bytes(board.name));
    const Config config = load_config(base, settings);
    const Board own_board = load_board(config.board);
    if (own_board.family != board.family)
      entry.fail("its board is of the family {}; choose one of {}", own_board.family, board.family);
    // This refuses what cannot be emitted, before the entries above it have taken their minutes.
    whole_rtl({.config = config}, default_top_level(own_board));
    configs.push_back({entry.place(), config});
  }
  return configs;
}

std::vector<ConfigSamples> synthesise_all(const std::vector<PlannedConfig>& configs,
                                          const std::string& work) {
  std::vector<ConfigSamples> samples;
  for (const auto& [place, config] : configs) {
    note("{}: synthesising", place);
    samples.push_back(part_samples(module_structures(Hardware(config), load_board(config.board)),
                                   synthesise(config, work)));
  }
  return samples;
}

LogicWeights fitted_weights(const Yaml& plan, const std::vector<ConfigSamples>& configs) {
  std::vector<PartSample> samples;
  for (const ConfigSamples& parts : configs)
    samples.insert(samples.end(), parts.begin(), parts.end());
  const Yaml* scale = plan.find("scale");
  return scale ? fit_scale(samples, installed_weights(family_named(scale->text())))
               : fit_terms(samples);
}

FittedConfig compared(std::string name, const ConfigSamples& parts, const LogicWeights& weights) {
  Area synthesised, estimated;
  std::vector<FittedPart> fitted;
  for (const PartSample& sample : parts) {
    const Area estimate = weigh(sample.structure, weights);
    fitted.push_back(
        {sample.module, sample.part, sample.synthesised.rounded(), estimate.rounded()});
    synthesised.add(sample.synthesised);
    estimated.add(estimate);
  }
  return {std::move(name), synthesised.rounded(), estimated.rounded(), fitted};
}

void add_counts(Json& json, const Resources& synthesised, const Resources& estimated) {
  for (const ResourceKind& kind : kResourceKinds) {
    json["synthesised"][kind.name] = synthesised.*kind.count;
    json["estimated"][kind.name] = estimated.*kind.count;
  }
}

}  // namespace

ResourcesFitResult fit_resources(const ResourcesFitRequest& request, const Observer& observer) {
  const Call call(observer);
  const Yaml plan = read_yaml(request.plan);
  plan.allow_keys({"board", "scale", "fit", "check"});
  const Board board = load_board(plan.at("board").text(), plan.folder());
  const Yaml& configs = plan.at(request.check ? "check" : "fit");
  if (configs.items().empty()) configs.fail("list at least one config");
  declare_output(request.output);
  const std::vector<PlannedConfig> to_fit = read_configs(request.check ? nullptr : &configs, board),
                                   to_check = read_configs(plan.find("check"), board);
  const std::vector<ConfigSamples> samples = synthesise_all(to_fit, request.work);
  const LogicWeights own =
      request.check ? installed_weights(family_named(board.family)) : fitted_weights(plan, samples);
  if (!request.output.empty()) write_weights(request.output, own);
  std::error_code no_such_file;
  const bool is_reference =
      std::filesystem::equivalent(request.output, reference_weights_file(), no_such_file);
  const LogicWeights weights = is_reference ? own : completed_weights(own);
  ResourcesFitResult result;
  const auto add = [&](const char* use, const std::vector<ConfigSamples>& of) {
    for (std::size_t i = 0; i < of.size(); ++i)
      result.configs.push_back(compared(fmt::format("{} {}", use, i + 1), of[i], weights));
  };
  add("fit", samples);
  add("check", synthesise_all(to_check, request.work));
  return result;
}

Json to_json(const ResourcesFitResult& result) {
  Json configs = Json::array();
  for (const FittedConfig& config : result.configs) {
    Json& json = configs.emplace_back(Json{{"name", config.name}});
    add_counts(json, config.synthesised, config.estimated);
    for (const auto& [module, part, synthesised, estimated] : config.parts) {
      add_counts(json["parts"].emplace_back(Json{{"module", module}, {"part", part}}), synthesised,
                 estimated);
    }
  }
  return {{"configs", configs}};
}

std::string to_text(const ResourcesFitResult& result) {
  Table table{{{"Config", ColumnKind::Text}}};
  for (const char* title : {"DSP", "Block RAM", "UltraRAM", "LUT", "FF"})
    table.columns.insert(table.columns.end(), {Column{title}, Column{"Error"}});
  for (const auto& [name, synthesised, estimated, parts] : result.configs) {
    auto& row = table.rows.emplace_back(1, name);
    for (const ResourceKind& kind : kResourceKinds) {
      const std::int64_t measured = synthesised.*kind.count,
                         excess = estimated.*kind.count - measured;
      row.push_back(with_commas(measured));
      row.push_back(excess == 0 ? "0"
                                : fmt::format("{:+.1f}%", 100.0 * static_cast<double>(excess) /
                                                              static_cast<double>(measured)));
    }
  }
  return table.text();
}

}  // namespace takt
