#include "hardware/emit/project.h"

#include <algorithm>
#include <cstring>

#include "hardware/emit/board_flow.h"
#include "hardware/emit/image.h"
#include "hardware/emit/masters.h"
#include "hardware/generate/family.h"
#include "hardware/generate/sources.h"
#include "isa/config/config_file.h"
#include "isa/config/config_keys.h"
#include "isa/dram_image.h"
#include "isa/fingerprint.h"
#include "isa/instructions/control_delays.h"
#include "isa/program/memory_map.h"
#include "models/dram_timing.h"
#include "models/simulate.h"
#include "support/error.h"
#include "support/number_text.h"
#include "support/shipped_files.h"
#include "support/text.h"

namespace takt {
namespace {

constexpr Cycle kLeastOnChipLatency = 2;
constexpr Cycle kLeastWriteLatency = delay::kGrantToWriteData - delay::kGrantToAddress;

std::string lane_waivers(const Config& config) {
  std::string lines;
  for (const CustomLayer& layer : config.custom.layers)
    lines += fmt::format("lint_off -file \"rtl/{}.*\"\n", lane_module(layer));
  return lines;
}

/// DramConfig's members lie in the order of their keys.
std::string dram_initialisers(const Config& config) {
  constexpr std::string_view kGroup = "dram.";
  std::string lines;
  for (const ConfigKey& key : config_keys()) {
    if (!key.name.starts_with(kGroup)) continue;
    lines += fmt::format("\n      .{} = {},", key.name.substr(kGroup.size()), key.json(config));
  }
  return lines;
}

Variables processor_variables(const Program& program, const Board& board) {
  const Hardware hardware(program.config);
  const Config& config = program.config;
  const DramCycles cycles(config);
  const std::int64_t last_byte = std::max<std::int64_t>(program.dram_bytes - 1, 0);
  if (bits_for(board.base_address + last_byte) > config.bus.address_bits) {
    refuse("bus.address_bits: {} bits do not reach the board's memory at {:#x}; raise it",
           config.bus.address_bits, board.base_address);
  }
  return {{"BOARD_TITLE", board.title},
          {"SYNTH_COMMAND", std::string(family_named(board.family).synthesis)},
          {"LANE_WAIVERS", lane_waivers(config)},
          {"FREQUENCY_MHZ", fmt::format("{}", config.frequency_mhz)},
          {"CLOCK_PERIOD_NS", fmt::format("{:.3f}", 1000 / config.frequency_mhz)},
          {"ADDRESS_MSB", std::to_string(config.bus.address_bits - 1)},
          {"FINGERPRINT", fmt::format("{:#010x}", hardware_fingerprint(hardware))},
          {"BASE_ADDRESS", std::to_string(board.base_address)},
          {"CODE_ADDRESS", std::to_string(program.code_address)},
          {"CODE_BYTES", std::to_string(program.code.size())},
          {"MEMORY_MAP", memory_map_text(program)},
          {"READ_LATENCY", std::to_string(std::max(cycles.read_latency, kLeastOnChipLatency))},
          {"WRITE_LATENCY", std::to_string(std::max(cycles.write_latency, kLeastWriteLatency))},
          {"DRAM_CONFIG", dram_initialisers(config)}};
}

/// A line for each 32-bit word that holds part of an output: offset, mask and value.
std::string expected_words(const Program& program, const Bytes& dram) {
  Bytes mask(round_up(std::ssize(dram), 4)), values = dram;
  values.resize(mask.size());
  for (const Binding& output : program.outputs) {
    const Bytes ones(size_of(output.stored.type), 0xff);
    copy_strided(output.shape, static_cast<int>(ones.size()), ones.data(),
                 Shape(output.shape.size(), 0), mask.data() + output.address, output.strides);
  }
  std::string lines;
  for (std::size_t offset = 0; offset < mask.size(); offset += 4) {
    std::uint32_t kept = 0, word = 0;
    std::memcpy(&kept, &mask[offset], sizeof kept);
    std::memcpy(&word, &values[offset], sizeof word);
    if (kept != 0) lines += fmt::format("{:#x} {:#010x} {:#010x}\n", offset, kept, word & kept);
  }
  return lines;
}

void add_test_network(const ProjectSource& source, bool for_jtag, Project& project) {
  const Program& program = source.program;
  ProjectFiles& files = project.files;
  Bytes dram = make_dram_image(program, source.inputs);
  for (std::size_t i = 0; i < program.inputs.size(); ++i)
    files[fmt::format("network/input{}.bin", i)] = stored_tensor(program.inputs[i], dram);
  if (for_jtag) files["network/memory.bin"].assign(dram.begin(), dram.end());
  const Timeline timeline = simulate(program, dram, {.lanes = source.lanes});
  for (std::size_t i = 0; i < program.outputs.size(); ++i)
    files[fmt::format("network/output{}.bin", i)] = stored_tensor(program.outputs[i], dram);
  if (for_jtag) files["network/expected.txt"] = expected_words(program, dram);
  files["network/image.bin"] = driver_image(program, timeline);
  project.cycles = timeline.cycles;
}

/// A file that ends in .in is a template, and is left out if it expands to nothing.
void add_folder(const std::string& from, const std::string& to, const Variables& variables,
                ProjectFiles& files) {
  for (const auto& entry : std::filesystem::directory_iterator(data_path("hardware") / from)) {
    if (!entry.is_regular_file()) continue;
    std::filesystem::path name = std::filesystem::path(to) / entry.path().filename();
    std::string text = read_source(entry.path()).text;
    if (name.extension() == ".in") {
      text = expand_template(text, variables);
      name.replace_extension();
    }
    if (!text.empty()) files[name] = text;
  }
}

Variables project_variables(const Program& program, const TopLevel& top) {
  const Board board = load_board(program.config.board);
  BoardFlow flow = board_flow(board);
  Variables variables = top_level_variables(top, Hardware(program.config).port_bytes);
  variables.merge(master_variables(program.config.bus));
  variables.merge(processor_variables(program, board));
  variables.merge(flow.variables);
  return variables;
}

}  // namespace

WholeRtl whole_rtl(const Program& program, const TopLevel& top) {
  const Variables variables = project_variables(program, top);
  const std::string& flow = variables.at("FLOW");
  ProjectFiles files;
  add_folder("rtl/system", "rtl", variables, files);
  std::string top_text = std::move(files.extract("rtl/top.sv").mapped());
  for (const SourceFile& source : rtl_sources(Hardware(program.config)))
    files["rtl/" + source.name] = source.text;
  if (!files.try_emplace("rtl/" + top.name + ".sv", std::move(top_text)).second)
    refuse("{} '{}': a custom layer's module has that name; choose another", option("name"),
           top.name);
  if (flow != "nextpnr") return {files, top.name};
  if (program.config.bus.ports > 1) {
    refuse("bus.ports is {}, but this board's memory has one port; set it to 1",
           program.config.bus.ports);
  }
  add_folder("rtl/board", flow, variables, files);
  return {files, "takt_board"};
}

Project make_project(const ProjectSource& source) {
  const TopLevel& top = source.top;
  const Resources& resources = source.resources;
  Variables variables = project_variables(source.program, top);
  const std::string& flow = variables.at("FLOW");
  Project project{whole_rtl(source.program, top).files};
  const bool shares_memory = variables.at("SHARED_MEMORY") == "1";
  add_test_network(source, flow == "vivado" && !shares_memory, project);
  variables["CYCLES"] = std::to_string(project.cycles);
  variables["RESOURCES"] = fmt::format("{} DSPs, {} block RAMs, {} LUTs and {} flip-flops",
                                       with_commas(resources.dsp), with_commas(resources.bram),
                                       with_commas(resources.lut), with_commas(resources.ff));
  add_folder("project", "", variables, project.files);
  add_folder("driver", "driver", variables, project.files);
  add_folder("bench", "sim", variables, project.files);
  add_folder("flows/" + flow, flow, variables, project.files);
  if (flow == "vivado") add_folder("flows/linux", "linux", variables, project.files);
  for (const char* other_way :
       shares_memory
           ? std::vector{"vivado/own_memory.tcl", "vivado/deploy.tcl"}
           : std::vector{"vivado/shared_memory.tcl", "linux/deploy.sh", "linux/takt_pynq.py"}) {
    project.files.erase(other_way);
  }
  // The test bench times its memory with the models' own code.
  const std::string listed = read_source(data_path("hardware/project/dram_model/files.txt")).text;
  for (const std::string& name : split(trimmed(listed), '\n'))
    project.files["sim/" + name] = read_source(data_path(name)).text;
  project.files["config.json"] = config_to_json(source.program.config) + "\n";
  return project;
}

}  // namespace takt
