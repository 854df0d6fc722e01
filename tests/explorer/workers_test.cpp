#include <catch2/catch.hpp>
#include <random>

#include "explorer/store/ranking.h"
#include "explorer/sweep/estimator.h"
#include "explorer/sweep/run_sweep.h"
#include "explorer/workers/worker_program.h"
#include "isa/instructions/encoding.h"
#include "support/shipped_files.h"
#include "support/text.h"
#include "tests/common/paths.h"

namespace takt {
namespace {

/// Changes a path of Takt's own for a scope.
class PathOverride {
 public:
  PathOverride(std::filesystem::path& path, const std::filesystem::path& value)
      : path_(path), before_(std::exchange(path, value)) {}
  ~PathOverride() { path_ = before_; }

 private:
  std::filesystem::path& path_;
  std::filesystem::path before_;
};

}  // namespace

TEST_CASE("only a refusal makes a point infeasible; a fault of Takt's makes the run fail") {
  const ConfigDraft draft("zcu102_int8");
  const Config config = draft.resolve();
  const auto status = [&](const Compile& compile) {
    return evaluate_point(config, draft.board(), compile).status;
  };
  Program program = Evaluator(network_entry("digits").request).compile_for(config);
  CHECK(status([&] { return program; }) == RunStatus::Ok);
  CHECK(status([]() -> Program { refuse("too small"); }) == RunStatus::Infeasible);
  CHECK(status([]() -> Program { throw std::out_of_range("index"); }) == RunStatus::Failed);
  CHECK(status([]() -> Program { throw std::bad_alloc(); }) == RunStatus::Failed);
  // The simulator refuses such a program, as it would a user's file.
  std::ranges::fill(program.code, 0xff);
  CHECK(status([&] { return program; }) == RunStatus::Failed);
}

TEST_CASE("a program that lacks its waits fails its race check") {
  const Config config = ConfigDraft("zcu102_int8").resolve();
  Program program = Evaluator(network_entry("digits").request).compile_for(config);
  CHECK(check_for_races([&] { return program; }).status == RunStatus::Ok);
  const Hardware hardware(config);
  const Encoding encoding(hardware);
  const std::vector<Instruction> instructions = encoding.decode_all(program.code);
  program.code.clear();
  for (Instruction instruction : instructions) {
    instruction.waits = {};
    encoding.append(instruction, program.code);
  }
  CHECK(check_for_races([&] { return program; }).status == RunStatus::Failed);
}

TEST_CASE("a run whose workers die is stored as failed, and the next sweep tries it again") {
  const test::TemporaryDirectory here;
  const Sweep sweep =
      parse_sweep(parse_yaml("{networks: [digits], sweep: {conv.threads: [4]}}", "text"));
  {
    const PathOverride dying(worker_program(), "/bin/false");
    CHECK(run_sweep(sweep, here / "r.db", 1).failed == 1);
  }
  CHECK(Ranking(Database(here / "r.db")).designs().at(0).status == RunStatus::Failed);
  CHECK(run_sweep(sweep, here / "r.db", 1).simulated == 1);
  CHECK(Ranking(Database(here / "r.db")).designs().at(0).ok());
}

TEST_CASE("the hashes that retire results cover the tables and the code of what fits") {
  const test::TemporaryDirectory here;
  const ConfigDraft draft("zcu102_int8");
  const auto hash = [&] { return DataHasher().hash(draft.resolve(), draft.board()); };
  const std::string before = hash();
  std::filesystem::copy(data_path("configs"), here / "configs",
                        std::filesystem::copy_options::recursive);
  const PathOverride copied(data_root(), here.path());
  CHECK(hash() == before);
  const std::string table = GENERATE("configs/resources/ecp5.yaml", "configs/resources/terms.csv");
  here.write(table, read_small_file(here / table, 1 << 20) + "\n");
  CHECK(hash() != before);

  const std::string hashed =
      read_small_file(test::takt_program().parent_path() / "explorer/model_sources.txt", 1 << 24);
  for (const char* source : {"explorer/resources/fit.cpp", "explorer/workers/evaluator.cpp",
                             "explorer/metrics/metrics.cpp", "lanes/verification/lane_cost.cpp",
                             "isa/config/board.cpp", "reports/profile.cpp"}) {
    CHECK_THAT(hashed, Catch::Contains(source));
  }
}

TEST_CASE("every option of a network survives being stored") {
  const std::string options =
      R"({"weights": "/w x.caffemodel", "input_shape": ["1x3x8x8", {"a: b": "2x4"}], "outputs": ["y,z", "caf)"
      "\xe9"
      R"("], )"
      R"("frames": 3, "strict": true, "mean": [1.5, 2, 3], "scale": [0.00392156862745098], "channel_order": "rgb", )"
      R"("input_nv12": "bt709-full", "input_type": "int8", "input_layout": "nhwc", "input_gap": 0})";
  CHECK(network_options_text(network_request("digits", options)) == options);
}

TEST_CASE("the estimate that prunes a search is never worse than the simulation") {
  const Sweep sweep = parse_sweep(parse_yaml(
      "networks: [digits, " +
          quoted_bytes(data_path("configs/networks/layers/deconvolution.yaml").string()) + R"(]
base: full_int8
sweep:
  conv.threads: [1, 4, 64]
  conv.taps: [1, 9]
  fc.threads: [1, 16]
  vector.lanes: [1, 16]
  bus.bits: [8, 128]
  dram.bandwidth_gbps: [0.05, 19.2]
  frequency_mhz: [50, 250]
)",
      "text"));
  Estimator estimator(sweep.workload);
  std::mt19937_64 random(1);
  for (int i = 0; i < 20; ++i) {
    const ConfigDraft draft = sweep.draft(static_cast<PointIndex>(random() % sweep.grid().count()));
    const Config config = draft.resolve();
    std::vector<Outcome> outcomes;
    for (Evaluator& evaluator : estimator.evaluators()) {
      outcomes.push_back(
          evaluate_point(config, draft.board(), [&] { return evaluator.compile_for(config); }));
    }
    const Design simulated = design_of(std::vector<NetworkRecord>(2), false, {}, outcomes),
                 hoped = estimator.optimistic(draft);
    REQUIRE(simulated.ok());
    CHECK(hoped.milliseconds() <= simulated.milliseconds());
    CHECK(hoped.frames_per_second() >= simulated.frames_per_second());
    CHECK(hoped.figures["cost"] == simulated.figures["cost"]);
  }
}

}  // namespace takt
