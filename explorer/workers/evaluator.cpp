#include "explorer/workers/evaluator.h"

#include "compiler/compile.h"
#include "explorer/resources/fit.h"
#include "isa/checks/race_checker.h"
#include "isa/config/config_keys.h"
#include "models/simulate.h"
#include "reports/profiler.h"
#include "support/json.h"

namespace takt {
namespace {

void record_measurement(const Measurement& measurement, Outcome& outcome) {
  outcome.figures = measure_figures(measurement);
  outcome.exceeds =
      measurement.fit.fits() ? "[]" : json_text(fit_json(measurement.fit).at("exceeds"));
}

void record_failure(const std::exception& error, Outcome& outcome) {
  outcome.status = RunStatus::Failed;
  outcome.reason = dynamic_cast<const std::bad_alloc*>(&error) != nullptr
                       ? "out of memory"
                       : fmt::format("internal error: {}", error.what());
}

/// A point that cannot run the network still has the figures of its processor.
Program compile_or_measure(const Config& config, const Board& board, const Compile& compile,
                           Outcome& outcome) {
  try {
    return compile();
  } catch (const std::exception&) {
    record_measurement({board, fit_on_board(Hardware(config), board)}, outcome);
    throw;
  }
}

}  // namespace

const Graph& Evaluator::graph_for(const Config& config) {
  const PrepareOptions options = prepare_options_for(config);
  // Whether a layer is a table depends on the module, but on none of its sizes.
  const CustomConfig user_layers{.enabled = config.custom.enabled && !config.custom.layers.empty(),
                                 .layers = config.custom.layers,
                                 .tables = config.custom.tables};
  for (const Prepared& known : prepared_) {
    if (known.options == options && known.user_layers == user_layers) return known.graph;
  }
  prepared_.push_back({options, user_layers, prepare(import_request(request_, config), options)});
  return prepared_.back().graph;
}

Program Evaluator::compile_for(const Config& config) {
  return compile(graph_for(config), config, {.strict = request_.strict});
}

Outcome evaluate_point(const Config& config, const Board& board, const Compile& compile) {
  Outcome outcome;
  try {
    Program program;
    try {
      check_config(config);
      program = compile_or_measure(config, board, compile, outcome);
    } catch (const InputError& error) {
      outcome.status = RunStatus::Infeasible;
      outcome.reason = error.what();
      return outcome;
    }
    // The compiler has accepted it, so from here on even a refusal is an internal error.
    Profiler profiler(program);
    const Timeline timeline =
        simulate(program, {}, {.on_part = [&](const Timeline& part) { profiler.add(part); }});
    const Profile profile = std::move(profiler).finish(timeline);
    const BoardFit fit = fit_on_board(Hardware(config), board, program.dram_bytes);
    outcome.layers = layers_text(profile);
    record_measurement({board, fit, &program, &timeline, &profile}, outcome);
  } catch (const std::exception& error) {
    record_failure(error, outcome);
  }
  return outcome;
}

Outcome check_for_races(const Compile& compile) {
  Outcome outcome;
  try {
    prove_race_free(compile());
  } catch (const std::exception& error) {
    record_failure(error, outcome);
  }
  return outcome;
}

}  // namespace takt
