#include "explorer/workers/versions.h"

#include <set>

#include <algorithm>
#include "isa/config/custom_layer_file.h"
#include "lanes/verification/lane_cost.h"
#include "support/hash.h"
#include "support/shipped_files.h"

namespace takt {

NetworkRecord network_record(const NetworkEntry& network, const Config& config) {
  namespace fs = std::filesystem;
  const fs::path file = fs::absolute(network.request.network).lexically_normal();
  const Graph graph = import_request(network.request, config);
  NetworkRequest pathless = network.request;
  pathless.import.weights.clear();
  std::string content = kModelVersion + hash_of_file(file) + network_options_text(pathless);
  // The tensors stand for what other files add: external data and weights.
  for (const Tensor& tensor : graph.tensors) {
    content += fmt::format("{} {};", info(tensor.type).name, shape_text(tensor.shape));
  }
  // A shipped network is found again wherever Takt is installed.
  const bool shipped = file.parent_path() == data_path("configs/networks");
  return {network.name,
          shipped ? file.stem() : file,
          network_options_text(network.request),
          hash_of_text(content),
          network.weight,
          network.runs_per_frame};
}

DataHasher::DataHasher() {
  // Any other folder of configs/ counts as tables, so that a new one cannot be missed.
  const std::set<std::string> others{"boards", "layers", "mma", "networks", "processors", "sweeps"};
  std::set<std::filesystem::path> files;
  for (const auto& folder : std::filesystem::directory_iterator(data_path("configs"))) {
    if (!folder.is_directory() || others.contains(folder.path().filename())) continue;
    for (const auto& entry : std::filesystem::directory_iterator(folder)) {
      if (entry.is_regular_file()) files.insert(entry);
    }
  }
  for (const std::filesystem::path& file : files)
    tables_ += file.filename().string() + hash_of_file(file);
  tables_ = hash_of_text(tables_);
}

std::string DataHasher::hash(const Config& config, const Board& board) {
  std::string& of_board = of_path_[board.file];
  if (of_board.empty()) of_board = hash_of_file(board.file);
  std::string text = tables_ + of_board;
  for (const CustomLayer& layer : registered_layers(config)) {
    std::string& description = of_path_[layer.folder + "/layer.yaml"];
    if (description.empty()) description = hash_of_file(layer.folder + "/layer.yaml");
    text += description;
    if (!config.custom.enabled || std::ranges::count(config.custom.tables, layer) > 0) continue;
    std::string& cost = of_path_[layer.folder];
    if (cost.empty()) {
      const std::optional<Resources> lane = lane_cost(layer);
      for (const ResourceKind& kind : kResourceKinds) {
        cost += fmt::format(" {}", lane ? *lane.*kind.count : -1);
      }
    }
    text += cost;
  }
  return hash_of_text(text);
}

}  // namespace takt
