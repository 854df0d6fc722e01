#include "api/run.h"

#include <algorithm>
#include <set>

#include "api/common/resolve.h"
#include "api/common/stepper.h"
#include "api/scoring/evaluation.h"
#include "api/scoring/label_files.h"
#include "api/scoring/top_classes.h"
#include "compiler/session/step_inputs.h"
#include "explorer/energy/accelergy.h"
#include "explorer/energy/estimate.h"
#include "explorer/resources/fit.h"
#include "explorer/workload/rows_alone.h"
#include "isa/config/board.h"
#include "isa/dram_image.h"
#include "reports/html/page.h"
#include "reports/profiler.h"
#include "reports/traces/trace.h"
#include "support/call.h"
#include "support/error.h"
#include "support/npy.h"
#include "support/output_file.h"
#include "support/progress.h"

namespace takt {
namespace {

/// A tensor's name may hold slashes or anything else.
std::string output_file_name(const std::string& tensor, std::set<std::string>& taken) {
  constexpr std::size_t kMostLetters = 200;
  std::string stem = tensor.substr(0, kMostLetters);
  std::ranges::replace_if(
      stem, [](unsigned char c) { return !std::isalnum(c) && c != '-'; }, '_');
  while (stem.empty() || !taken.insert(stem).second) stem += '_';
  return stem + ".npy";
}

/// For each of the program's outputs; empty without a folder.
std::vector<std::string> declare_output_files(const Program& program,
                                              const std::filesystem::path& folder) {
  std::vector<std::string> files(program.outputs.size());
  if (folder.empty()) return files;
  std::set<std::string> taken;
  for (std::size_t i = 0; i < files.size(); ++i) {
    files[i] = folder / output_file_name(program.outputs[i].name, taken);
    declare_output(files[i]);
  }
  return files;
}

DataSetRun run_once(Session& session, const Backend& backend, const SimulateOptions& options) {
  if (session.inputs.empty()) return {.timeline = backend.run(session.program, {}, options)};
  // A board is sent the regions themselves.
  Bytes dram = backend.name == "board" ? make_dram_image(session.program, session.inputs)
                                       : take_dram_image(session.program, session.inputs);
  Timeline timeline = backend.run(session.program, dram, options);
  return {.timeline = std::move(timeline), .outputs = read_outputs(session.program, dram)};
}

/// Stacks the outputs. The timeline is that of the last step, as are the parts that `options` gets.
DataSetRun run_steps(const NetworkRequest& network, const Program& program, const Backend& backend,
                     const SimulateOptions& options) {
  if (!program.has_values) return {.timeline = backend.run(program, {}, options)};
  const std::int64_t steps = step_count(network);
  if (program.context > 0 && steps > program.context) {
    refuse("the inputs hold {} steps, and the cache has room for {}; give a larger {}", steps,
           program.context, option("context"));
  }
  DataSetRun ran;
  for (const Binding& output : program.outputs) {
    Array& stack = ran.outputs.emplace_back(Array{output.model.type, output.shape});
    stack.shape.insert(stack.shape.begin(), steps);
  }
  Stepper stepper(program, backend);
  Progress progress("steps", steps);
  for (std::int64_t step = 0; step < steps; ++step) {
    const auto inputs =
        bound_inputs(inputs_of_step(network, program, step), network, program, step);
    ran.timeline = stepper.step(inputs, step + 1 == steps ? options : SimulateOptions{});
    for (std::size_t i = 0; const Array& values : stepper.outputs()) {
      Bytes& stack = ran.outputs[i].bytes;
      if (is_returned(program.outputs[i++], network))
        stack.insert(stack.end(), values.bytes.begin(), values.bytes.end());
    }
    progress.advance();
  }
  return ran;
}

void check_run_request(const RunRequest& request, const Backend& backend) {
  if (backend.name == "board" && (!request.report.empty() || !request.trace.empty())) {
    refuse("a board keeps no timeline; run {} and {} without {}", option("report"), option("trace"),
           option("backend", "board"));
  }
  if (!request.output_dir.empty() && request.model.inputs.empty() && !request.model.seed) {
    refuse("{}: a run without inputs is timing only; add {} or {}", option("output_dir"),
           option("inputs", "FILE.npy"), option("seed", "N"));
  }
  if (!request.trace.empty()) trace_writer_for(request.trace);
}

bool runs_data_set(const RunRequest& request, const NetworkRequest& network) {
  return request.labels || !request.compare.empty() ||
         std::ranges::any_of(network.inputs, is_folder, &NamedInput::file);
}

/// The original runs in floats, on a processor that has every block.
Program original_program(const RunRequest& request, NetworkRequest network,
                         const Program& program) {
  network.network = request.compare;
  network.import.weights = request.compare_weights;
  Program original = session_of(network, {"full_fp32"}).program;
  require_same_outputs(program, original);
  return original;
}

DataSetRun run_data_set(const RunRequest& request, const NetworkRequest& network,
                        const DataSet& data, const Program& program, const Backend& backend,
                        const SimulateOptions& options, RunResult& result) {
  const Evaluation evaluation(data, network, program, request.labels, request.class_names,
                              request.boxes);
  const auto original = request.compare.empty()
                            ? std::nullopt
                            : std::optional(original_program(request, network, program));
  DataSetRun ran = data.run(program, backend, options);
  result.scores = evaluation.score(program, ran);
  if (original)
    result.comparison =
        evaluation.compare(program, ran, *original, data.run(*original, backend_of({}), {}));
  return ran;
}

/// The best classes or the boxes of a lone run.
void describe_answer(const RunRequest& request, const Program& program,
                     const std::vector<Array>& outputs, RunResult& result) {
  const std::optional<BoxReader> detector =
      outputs.empty() ? std::nullopt : BoxReader::of(program, request.boxes);
  if (!detector || (request.boxes.empty() && program.frames != 1)) {
    result.top_classes = top_classes(program, outputs, request.class_names);
    return;
  }
  const std::vector<std::string> names = read_class_names(request.class_names);
  result.boxes = detector->read(outputs, request.boxes.empty() ? 1 : outputs[0].shape[0])[0];
  std::erase_if(*result.boxes, [](const Box& box) { return box.score < kLeastShownScore; });
  for (Box& box : names.empty() ? std::span<Box>() : *result.boxes) {
    if (box.index < 0 || box.index >= std::ssize(names))
      refuse("{} has no line for class {}; give one name a line", request.class_names, box.index);
    box.name = names[box.index];
  }
}

void write_run_files(const RunRequest& request, const RunResult& result) {
  if (!request.output_dir.empty()) {
    std::filesystem::create_directories(request.output_dir);
    for (const RunOutput& output : result.outputs) write_npy(output.file, output.values);
  }
  if (!request.report.empty()) write_file(request.report, to_html(result));
  if (!request.action_counts.empty())
    write_file(request.action_counts, accelergy_action_counts(result.profile.activity));
  if (!request.trace.empty()) {
    write_file(request.trace, [&](std::ostream& out) {
      trace_writer_for(request.trace)(out, result.program, result.timeline);
    });
  }
}

}  // namespace

RunResult run(const RunRequest& request, const Observer& observer) {
  const Call call(observer);
  return run(request, request_of(request.model));
}

RunResult run(const RunRequest& request, NetworkRequest network) {
  const Backend backend = backend_of(request.device);
  check_run_request(request, backend);
  declare_output(request.report);
  declare_output(request.trace);
  declare_output(request.action_counts);
  require_page_name(request.report);
  note_input(request.class_names);
  if (request.rows_alone && !is_topology(network))
    refuse("{} is for a topology, whose rows are separate layers", option("rows_alone"));
  network.stacks_frames = runs_data_set(request, network);
  if (network.stacks_frames && network.steps)
    refuse("every frame of a data set starts from fresh state; leave out {}", option("steps"));
  const auto data = network.stacks_frames ? std::optional<DataSet>(network) : std::nullopt;
  Session session = session_of(network, request.processor);
  const Program& program = session.program;
  const std::vector<std::string> files = declare_output_files(program, request.output_dir);

  SimulateOptions options{.record_bursts = !request.report.empty() || !request.trace.empty()};
  Profiler profiler(program);
  if (!options.record_bursts && !data) {
    options.on_part = [&](const Timeline& part) { profiler.add(part); };
  }
  RunResult result;
  DataSetRun ran = data ? run_data_set(request, network, *data, program, backend, options, result)
                   : network.steps ? run_steps(network, program, backend, options)
                                   : run_once(session, backend, options);

  result.profile = std::move(profiler).finish(ran.timeline);
  const Board board = load_board(program.config.board);
  result.fit = fit_on_board(Hardware(program.config), board, program.dram_bytes);
  result.energy = estimate_energy(program.config, board, result.fit, result.profile);
  if (result.profile.assumed_indices > 0) {
    note("a run without inputs takes every index that comes from data to be 0");
  }
  if (request.rows_alone) result.cycles_alone = cycles_of_rows_alone(network, program);
  if (!data && !network.steps &&
      (!network.inputs.empty() || !request.class_names.empty() || !request.boxes.empty())) {
    describe_answer(request, program, ran.outputs, result);
  }
  for (std::size_t i = 0; i < ran.outputs.size(); ++i) {
    if (!is_returned(program.outputs[i], network)) continue;
    result.outputs.push_back({program.outputs[i].name, std::move(ran.outputs[i]), files[i]});
  }
  result.timeline = std::move(ran.timeline);
  result.program = std::move(session.program);
  for (Region& region : result.program.regions) region.content = Bytes();
  write_run_files(request, result);
  return result;
}

}  // namespace takt
