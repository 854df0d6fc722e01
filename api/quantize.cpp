#include "api/quantize.h"

#include <filesystem>

#include "api/common/fields.h"
#include "api/common/resolve.h"
#include "compiler/quantise/input_moments.h"
#include "compiler/quantise/layer_errors.h"
#include "compiler/quantise/quantise.h"
#include "compiler/session/calibration_data.h"
#include "compiler/session/decoder_calibration.h"
#include "compiler/session/open_batch.h"
#include "support/call.h"
#include "support/output_file.h"
#include "support/progress.h"
#include "support/table.h"

namespace takt {
namespace {

/// Each of these runs takes three passes of the reference interpreter.
constexpr std::int64_t kErrorRuns = 32;
/// A decoder's run is one row, and a block of moments wants several times its size in rows.
constexpr std::int64_t kMomentRuns = 4 * InputMoments::kBlock;

/// The frames as they are, for a network without layers that convert its input.
NetworkRequest calibration_request(const NetworkRequest& given, const std::vector<Input>& data) {
  NetworkRequest network{
      .network = given.network, .import = given.import, .stacks_frames = true, .fit = given.fit};
  network.layer_compiler = given.layer_compiler;
  for (const Input& input : data) network.inputs.push_back(input_of(input, "calibration"));
  return network;
}

double percentile_of(const QuantizeRequest& request) {
  const auto given = in_range("percentile", request.percentile, 50, 100);
  const bool clips = chosen("method", request.method, {"minmax", "percentile"}) == 1;
  if (given && !clips && !request.method.empty()) {
    refuse("{} does not apply to {}; drop one of them", option("percentile"),
           option("method", "minmax"));
  }
  return given.value_or(clips ? kDefaultPercentile : 100);
}

}  // namespace

QuantizeResult quantize(const QuantizeRequest& request, const Observer& observer) {
  const Call call(observer);
  if (request.output.empty()) refuse("{} needs a file name", option("output"));
  declare_output(request.output);
  const double percentile = percentile_of(request);
  const NetworkRequest given = request_of(request.model);
  const Config config = config_of(request.processor);
  NetworkRequest network = calibration_request(given, request.calibration);
  const bool decodes = settle_caches(network, config);
  const Graph floats = float_network(import_request(network, config));
  const Samples samples = decodes ? decoder_samples(floats, network)
                                  : calibration_samples(floats, network, given.adapter.pixels);

  const std::int64_t error_runs = std::min(samples.runs, kErrorRuns);
  const std::int64_t moment_runs = needs_moments(floats) ? std::min(samples.runs, kMomentRuns) : 0;
  Progress progress("batches", samples.runs + moment_runs + error_runs);
  const auto spread_over = [&](std::int64_t runs) {
    return Samples{runs, [&, runs](std::int64_t index) {
                     progress.advance();
                     return samples.inputs(index * samples.runs / runs);
                   }};
  };
  const std::vector<Range> ranges = calibrate(floats, spread_over(samples.runs), percentile);
  const Graph int8 = int8_network(floats, ranges, input_moments(floats, spread_over(moment_runs)));
  write_file(request.output, quantised_file(int8, network, samples));
  return {request.output, layer_errors(floats, int8, spread_over(error_runs))};
}

Json to_json(const QuantizeResult& result) {
  Json layers = Json::array();
  for (const LayerError& layer : result.layers) {
    layers.push_back({{"name", layer.name},
                      {"kind", layer.kind},
                      {"scale", layer.scale},
                      {"zero_point", layer.zero_point},
                      {"own_error", layer.own},
                      {"total_error", layer.total},
                      {"clipped", layer.clipped}});
  }
  return {{"file", result.file}, {"layers", layers}};
}

std::string to_text(const QuantizeResult& result) {
  Table table{{{"Layer", ColumnKind::Text},
               {"Kind", ColumnKind::Text},
               {"Scale"},
               {"Zero point"},
               {"Own error"},
               {"Total error"},
               {"Clipped"}}};
  const auto percent = [](double share) { return fmt::format("{:.2f}%", 100 * share); };
  for (const LayerError& layer : result.layers) {
    table.rows.push_back({layer.name, layer.kind, fmt::format("{:.4g}", layer.scale),
                          std::to_string(layer.zero_point), percent(layer.own),
                          percent(layer.total), percent(layer.clipped)});
  }
  return fmt::format("{}Wrote {}\n", table.text(), result.file);
}

}  // namespace takt
