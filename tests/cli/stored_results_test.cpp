// What a database ranks, keeps and gives back as sweeps, files and Takt itself change.
#include "tests/cli/sweep_workspace.h"

namespace takt {

using Catch::Contains;
using test::SweepWorkspace;

TEST_CASE("the best point takes the least time, and not the fewest cycles") {
  const SweepWorkspace here("set: {dram.latency_ns: 1000}\nsweep: {frequency_mhz: [80, 250]}\n");
  here.sweep();
  REQUIRE(here.ask("SELECT point FROM results ORDER BY cycles LIMIT 1") == "1");
  CHECK(here.best().at("frequency_mhz") == 250);
  const Json front = here.run("results r.db --pareto --json").json();
  CHECK((front.size() == 1 && front[0].at("point") == 2));
  CHECK(here.ask("SELECT sum(abs(milliseconds * frames_per_second - 1000) < 1e-6) FROM results") ==
        "2");
}

TEST_CASE("damage that SQLite cannot see is bad input, and no fault of Takt's") {
  const SweepWorkspace here("sweep: {conv.threads: [4]}\n");
  here.sweep();
  here.ask("UPDATE runs SET exceeds = '[n_'");
  here.check_refused("results r.db --json", "is damaged");
  here.check_refused("report r.db -o r.html", "is damaged");
}

TEST_CASE("only what the latest sweep describes is ranked, and the rest stays within reach") {
  const SweepWorkspace here("sweep: {conv.threads: [4, 16]}\n");
  here.sweep();
  const std::string first = here.ask(test::kAllRows);
  here.describe(
      "set: {board: kv260, frequency_mhz: 100, conv.input_memory: 4096, conv.output_memory: 4096, "
      "conv.weight_memory: 4096, vector.enabled: false, custom.enabled: false}\n"
      "sweep: {conv.threads: [4, 16]}\n");
  CHECK_THAT(here.sweep().out, Contains("2 points: ") && Contains("2 runs of earlier sweeps"));
  CHECK(here.best().at("config").at("board") == "kv260");
  CHECK_THAT(here.run("emit --db r.db -o project").err, Contains("Point 4:"));
  CHECK(here.ask("SELECT group_concat(latest, '') FROM results") == "0011");
  CHECK_THAT(here.run("results r.db --point 2").out, Contains("earlier sweep"));
  CHECK(here.run("results r.db --all --best 1 --json").json().at(0).at("point") == 2);

  here.describe("sweep: {conv.threads: [4]}\n");
  CHECK_THAT(here.sweep().err, Contains("Simulated 0 runs"));
  CHECK(here.best().at("point") == 1);
  // A search that asks for one point still describes both.
  here.describe("sweep: {conv.threads: [4, 16]}\nsearch: {strategy: random, budget: 1}\n");
  here.sweep();
  CHECK(here.ask("SELECT * FROM results WHERE latest ORDER BY point") == first);
}

TEST_CASE("of two merged sweeps the later is ranked, in whichever order they are merged") {
  const SweepWorkspace here("sweep: {conv.threads: [16]}\n");
  here.run("sweep s.yaml --db old.db");
  here.describe("sweep: {conv.threads: [4]}\n");
  here.run("sweep s.yaml --db new.db");
  REQUIRE(
      here.run(GENERATE("merge old.db new.db --db r.db", "merge new.db old.db --db r.db")).status ==
      0);
  CHECK(here.best().at("conv.threads") == 4);
  CHECK(here.ask("SELECT count(*) FROM results") == "2");
}

TEST_CASE("a result is not ranked once its board has been edited, and says what it exceeds") {
  const std::string body = "set: {board: board.yaml}\nsweep: {conv.threads: [4, 16]}\n";
  const SweepWorkspace here(body);
  here.copy_shipped("configs/boards/zcu102.yaml", "board.yaml");
  here.sweep();
  CHECK(here.ask("SELECT fits, exceeds, uram FROM results WHERE point = 1") == "1|[]|0");
  here.write("board.yaml", here.read("board.yaml") + "logic_share: 0.01\n");
  here.describe(body + "search: {strategy: random, budget: 1}\n");
  CHECK_THAT(here.sweep().out,
             Contains("1 points: 0 infeasible, 0 fit") && Contains("exceeds the board's lut ("));
  CHECK(here.ask("SELECT fits, exceeds ->> '$[0].resource' FROM results WHERE latest") == "0|lut");
  here.check_refused("emit --db r.db -o project", "The nearest is point");
}

TEST_CASE("0.1's rows keep their figures, and are marked wherever they show") {
  const SweepWorkspace here;
  here.copy_shipped("tests/formats/0.1/results.db", "r.db");
  here.ask(
      "UPDATE runs SET reason = 'internal error: x', cycles = NULL WHERE point = 1;"
      "CREATE VIEW mine AS SELECT point FROM results");
  const std::string columns =
      "SELECT point, cycles, frames_per_second, dsp, bram, lut, fits, config FROM ";
  const std::string rows = here.ask(columns + "results ORDER BY point"), bytes = here.read("r.db");
  CHECK_THAT(here.run("results r.db --best 1").out,
             Contains("54,365") && Contains("from Takt 0.1"));
  CHECK(here.best().at("takt_version") == "0.1");
  CHECK_THAT(here.run("results r.db --csv").out, Contains(",failed,internal error: x,,0.1,"));
  CHECK_THAT(here.run("merge r.db --db merged.db").out, Contains("figures of Takt 0.1"));
  CHECK_THAT(here.run("emit --db r.db --network net.yaml -o project").err,
             Contains("from Takt 0.1"));
  CHECK(here.read("r.db") == bytes);

  here.write("s.yaml", "{networks: [lenet], base: zcu102_int8, sweep: {conv.threads: [4]}}");
  CHECK_THAT(here.sweep().err, Contains("Simulated 1 runs"));
  CHECK(here.ask("PRAGMA user_version") == "2");
  CHECK(here.ask(columns + "all_results WHERE takt_version = '0.1' AND retired ORDER BY point") ==
        rows);
  CHECK(here.ask("SELECT count(*) FROM mine") == "1");
  CHECK(here.best().at("takt_version") != "0.1");
  CHECK_THAT(here.run("results r.db --point 4").out, Contains("from Takt 0.1; retired"));
}

TEST_CASE("emit --db keeps every option of the sweep's network, also in a folder that has moved") {
  const SweepWorkspace here;
  here.copy_shipped("configs/boards/zcu102.yaml", "here/boards/mine.yaml");
  here.write("here/net.yaml",
             "inputs: {x: [1, 3, 12, 12]}\nlayers:\n- conv: {name: c, channels: 8, kernel: 3}\n- "
             "conv: {channels: 8, kernel: 3}\n");
  here.write("here/s.yaml",
             "networks: [{network: net.yaml, input_shape: 1x3x8x8, outputs: [c], input_nv12: "
             "bt709, scale: 1/255}]\n"
             "base: full_int8\nset: {board: boards/mine.yaml}\nsweep: {conv.threads: [4]}\n");
  const Json cycles = here.run("sweep here/s.yaml --db here/r.db --json").json().at(0).at("cycles");
  CHECK(cycles ==
        here.run("run here/net.yaml --config full_int8 --set conv.threads=4 --input-shape 1x3x8x8 "
                 "--outputs c --input-nv12 bt709 --scale 1/255 --json")
            .json()
            .at("cycles"));
  std::filesystem::rename(here / "here", here / "there");
  const test::TaktResult emitted = here.run("emit --db there/r.db -o project --json");
  CHECK(emitted.json().at("cycles") == cycles);
  CHECK_THAT(emitted.err, !Contains("warning"));
  CHECK_THAT(here.run("sweep there/s.yaml --db there/r.db").err, Contains("Simulated 0 runs"));
  CHECK_THAT(here.query("there/r.db", "SELECT config FROM results"),
             Contains("there/boards/mine.yaml"));
}

TEST_CASE("a 0.1 database finds its board again in a folder that has moved") {
  const SweepWorkspace here;
  here.copy_shipped("tests/formats/0.1/results.db", "r.db");
  here.copy_shipped("configs/boards/zcu102.yaml", "boards/mine.yaml");
  here.ask(
      R"(UPDATE points SET config = replace(config, '"zcu102"', '"/gone/work/boards/mine.yaml"'))");
  CHECK(here.best().at("config").at("board") == (here / "boards/mine.yaml").string());
}

TEST_CASE("a reader in the middle of a transaction does not hold up a sweep") {
  const SweepWorkspace here("sweep: {conv.threads: [4]}\n");
  here.sweep();
  here.describe("sweep: {conv.threads: [4, 8]}\n");
  const std::string count = "SELECT count(*) FROM results";
  const std::string sweep = fmt::format(
      ".system timeout 60 {} sweep s.yaml --db r.db >out.txt 2>&1", test::takt_program().string());
  CHECK(run_process({"sqlite3", "r.db", "BEGIN", count, sweep, count, "COMMIT", count}, here.path())
            .output == "1\n1\n2\n");
}

TEST_CASE("the best points of a sweep are proved free of races") {
  const SweepWorkspace here("sweep: {conv.threads: [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 16, 32]}\n");
  here.sweep();
  CHECK(here.ask("SELECT point FROM all_results WHERE race_free ORDER BY milliseconds, dsp") ==
        here.ask("SELECT point FROM results WHERE fits ORDER BY milliseconds, dsp LIMIT 10"));
  CHECK(here.ask("SELECT sum(race_free) FROM all_results") == "10");
}

TEST_CASE("SQL, JSON and CSV give the same figure for every metric, and the manual names each") {
  const SweepWorkspace here("sweep: {conv.threads: [4]}\n");
  here.sweep();
  const Json row = here.best();
  const Json stored =
      Json::parse(
          run_process({"sqlite3", "-json", "r.db", "SELECT * FROM results"}, here.path()).output)
          .at(0);
  const std::vector<std::string> lines = split(here.run("results r.db --csv").out, '\n');
  const std::vector<std::string> titles = split(trimmed(lines.at(0)), ','),
                                 cells = split(trimmed(lines.at(1)), ',');
  const std::string manual = read_small_file(test::source_dir() / "docs/sweeps.md", 1 << 20);
  for (const auto& [column, value] : stored.items()) {
    INFO(column);
    CHECK_THAT(manual, Contains("`" + column + "`"));
    if (!value.is_number()) continue;
    const Json& shown = row.at(column);
    CHECK((shown.is_boolean() ? shown.get<bool>() * 1.0 : shown.get<double>()) ==
          Approx(value.get<double>()));
    CHECK(std::stod(cells.at(std::ranges::find(titles, column) - titles.begin())) ==
          Approx(value.get<double>()));
  }
}

}  // namespace takt
