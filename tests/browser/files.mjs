// Makes the reports that the tests open, and gives what the commands and SQLite say of the same data.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const AWKWARD_NAME = "=<img src=x onerror=alert(1)></script> é&a=%41+#";
export const folder = mkdtempSync(join(tmpdir(), "takt-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
export const pathOf = (/** @type {string} */ name) => join(folder, name);

/** @type {(program: string, args: string[], mayFail?: boolean) => string} */
export function command(program, args, mayFail = false) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, encoding: "utf8" });
  if (status !== 0 && !(mayFail && status === 1))
    throw new Error(`${program} ${args.join(" ")}: ${stderr}`);
  return stdout;
}
export const taktPath = resolve(process.argv[2]);
export const takt = (/** @type {string[]} */ ...args) => command(taktPath, args);

/** @type {(query: string, database?: string) => number[]} */
export const sql = (query, database = "sweep.db") =>
  command("sqlite3", [database, query]).split(/\s+/).filter(Boolean).map(Number);

/** Writes NAME.html, NAME.json and the trace NAME.csv. @type {(name: string, ...args: string[]) => any} */
function run(name, ...args) {
  const json = takt("run", ...args, "--json", "--report", `${name}.html`, "--trace", `${name}.csv`);
  writeFileSync(pathOf(`${name}.json`), json);
  return JSON.parse(json);
}

/** Writes NAME.db and NAME.html, naming every file by its absolute path. @type {(name: string, text: string, networks?: string[]) => void} */
function sweep(name, text, networks = [pathOf("net.yaml")]) {
  writeFileSync(
    pathOf(`${name}.yaml`),
    `networks: ${JSON.stringify(networks)}\nbase: zcu102_int8\n${text}`,
  );
  // A sweep that finds no point exits with 1.
  command(taktPath, ["sweep", `${name}.yaml`, "--db", `${name}.db`, "-j", "1"], true);
  takt("report", pathOf(`${name}.db`), "-o", `${name}.html`);
}

writeFileSync(
  pathOf("net.yaml"),
  `inputs: {image: [1, 3, 32, 32]}
layers:
  - conv: {name: "${AWKWARD_NAME}", channels: 64, kernel: 3}
  - conv: {channels: 64, kernel: 3}
  - global_average_pool
  - fc: {outputs: 10}
`,
);
writeFileSync(pathOf("other.yaml"), "inputs: {x: [1, 64]}\nlayers: [fc: {outputs: 10}]\n");
writeFileSync(
  pathOf("board.yaml"),
  readFileSync(fileURLToPath(new URL("../../configs/boards/zcu102.yaml", import.meta.url))),
);

export const runs = {
  small: run("small", pathOf("net.yaml"), "--set", `board=${pathOf("board.yaml")}`),
  ported: run("ported", "net.yaml", "--config", "zcu102_int8", "--set", "bus.ports=2"),
  resnet: run("resnet", "resnet18", "--config", "zcu102_int8"),
  mobilenet: run("mobilenet", "mobilenet_v2", "--config", "mma64"),
};
writeFileSync(
  pathOf("camera.yaml"),
  "frames_per_second: 2000\nnetworks: [{network: net.yaml}, {network: other.yaml, runs_per_frame: 50}]\n",
);
// It misses its rate.
export const workload = JSON.parse(
  command(
    taktPath,
    ["run", "--workload", "camera.yaml", "--json", "--report", "camera.html"],
    true,
  ),
);
takt("report", "small.json", "ported.json", "-o", "compared.html");

// The memory is slow enough that a faster clock takes more cycles.
sweep(
  "sweep",
  `set: {board: ${pathOf("board.yaml")}, conv.taps: 18, dram.latency_ns: 600}
sweep:
  conv.threads: [4, 16, 64, 256]
  frequency_mhz: [100, 250]
  bus.bits: [32, 64, 256]
  vector.enabled: [true, false]
  fc.input_memory, fc.output_memory: [1024, 2048, 4096]
constraints: {frames_per_second: 400}
`,
);
sweep("unmet", "sweep: {conv.threads: [4, 8]}\nconstraints: {frames_per_second: 1e6}\n");
sweep("infeasible", "set: {conv.enabled: false}\nsweep: {bus.bits: [32, 64]}\n");
sweep("single", "sweep: {conv.threads: [8]}\n");
sweep("pair", "sweep: {conv.threads: [4, 8], fc.threads: [4, 8]}\n", ["net.yaml", "other.yaml"]);
command("sqlite3", ["single.db", ".backup empty.db"]);
command("sqlite3", ["empty.db", "DELETE FROM runs"]);
takt("report", "empty.db", "-o", "empty.html");
takt(
  "report",
  fileURLToPath(new URL("../formats/0.1/results.db", import.meta.url)),
  "-o",
  "old.html",
);
