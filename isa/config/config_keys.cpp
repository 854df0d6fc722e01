#include "isa/config/config_keys.h"

#include <algorithm>
#include <bit>

#include "isa/config/custom_layer_file.h"
#include "isa/config/energy_table.h"
#include "support/json.h"
#include "support/text.h"

namespace takt {
namespace {

constexpr std::int64_t kMostMemoryElements = std::int64_t{64} << 20;

template <typename T>
using ConfigMember = std::function<T&(Config&)>;

template <typename T>
const T& member_of(const ConfigMember<T>& member, const Config& config) {
  return member(const_cast<Config&>(config));
}

/// Collects keys; each method adds one of its kind.
struct KeyTable {
  std::vector<ConfigKey> keys;

  template <typename T>
  void plain(std::string name, ConfigMember<T> member, std::string values, std::string meaning,
             std::function<ConfigValue(const Yaml&)> parse) {
    keys.push_back({std::move(name), std::move(values), std::move(meaning), std::move(parse),
                    [=](Config& c, const ConfigValue& value) { member(c) = std::get<T>(value); },
                    [=](const Config& c) { return fmt::format("{}", member_of(member, c)); }});
  }

  void flag(const std::string& name, const ConfigMember<bool>& member, const char* meaning) {
    plain(name, member, "true, false", meaning, [](const Yaml& value) { return value.flag(); });
  }

  void real(const std::string& name, const ConfigMember<double>& member, double lowest,
            double highest, const char* meaning) {
    plain(name, member, fmt::format("{} to {}", lowest, highest), meaning,
          [=](const Yaml& value) { return value.number(lowest, highest); });
  }

  void count(const std::string& name, const ConfigMember<std::int64_t>& member, std::int64_t lowest,
             std::int64_t highest, const char* meaning) {
    plain(name, member, fmt::format("{} to {}", lowest, highest), meaning,
          [=](const Yaml& value) { return value.integer(lowest, highest); });
  }

  void power(const std::string& name, const ConfigMember<std::int64_t>& member, std::int64_t lowest,
             std::int64_t highest, const char* meaning) {
    plain(name, member, fmt::format("{} to {}, a power of two", lowest, highest), meaning,
          [=](const Yaml& value) {
            const auto number = static_cast<std::uint64_t>(value.integer(lowest, highest));
            if (!std::has_single_bit(number)) {
              value.fail("{} is not a power of two; use {} or {}", number, std::bit_floor(number),
                         std::bit_ceil(number));
            }
            return static_cast<std::int64_t>(number);
          });
  }

  void memory(const std::string& name, const ConfigMember<std::int64_t>& member,
              const char* meaning, std::int64_t least = 1) {
    plain(name, member, least == 0 ? "a size, or 0" : "a size", meaning, [=](const Yaml& value) {
      if (!value.is_list()) return value.integer(least, kMostMemoryElements);
      value.require_clear_commas();
      if (value.items().empty()) value.fail("an empty list is no size; give a count");
      std::int64_t product = 1;
      for (const Yaml& factor : value.items()) {
        product *= factor.integer(1, kMostMemoryElements);
        if (product > kMostMemoryElements) value.fail("use at most {}", kMostMemoryElements);
      }
      return product;
    });
  }

  /// The first word for a value is the one that is written out.
  template <typename T>
  void choice(std::string name, ConfigMember<T> member, std::vector<std::string> words,
              std::vector<T> values, const char* meaning) {
    keys.push_back({std::move(name), join(words, ", "), meaning,
                    [=](const Yaml& value) { return words[value.choice(words)]; },
                    [=](Config& c, const ConfigValue& value) {
                      const auto word = std::ranges::find(words, std::get<std::string>(value));
                      member(c) = values[word - words.begin()];
                    },
                    [=](const Config& c) {
                      const auto value = std::ranges::find(values, member_of(member, c));
                      return json_string(words.at(value - values.begin()));
                    }});
  }

  void data_type(const std::string& name, const ConfigMember<ElementType>& member,
                 const char* meaning = "Of its operands; the processor's unless set") {
    choice(name, member, {"fp32", "single", "int8"},
           {ElementType::F32, ElementType::F32, ElementType::I8}, meaning);
  }
};

#define TAKT_KEY(path) \
#path, [](Config & config) -> auto& { return config.path; }

void add_processor_keys(KeyTable& table) {
  table.keys.push_back({"board", "a name or a path",
                        "Gives the resources to fit in, and the defaults of `dram`",
                        [](const Yaml& value) {
                          const std::string& name = value.text();
                          try {
                            return load_board(name, value.folder());
                          } catch (const InputError& error) {
                            value.fail("{}", error.what());
                          }
                        },
                        [](Config& config, const ConfigValue& value) {
                          config.board = std::get<Board>(value).name;
                          config.dram = std::get<Board>(value).dram;
                        },
                        [](const Config& config) { return json_string(config.board); }});
  table.real(TAKT_KEY(frequency_mhz), 1, 5000, "The one clock");
  table.data_type(TAKT_KEY(data_type), "Of the tensors between layers");
  table.keys.back().store = [store = table.keys.back().store](Config& c, const ConfigValue& value) {
    store(c, value);
    c.conv.data_type = c.fc.data_type = c.vector.data_type = c.custom.data_type = c.data_type;
  };
  table.choice<Rounding>(TAKT_KEY(rounding), {"double", "single"},
                         {Rounding::Double, Rounding::Single}, "TFLite's requantisation mode");
  table.plain<std::string>(
      TAKT_KEY(energy_table), "auto, a name or a path",
      "The [costs of actions](energy.md#tables); `auto` takes those of the board's family",
      parse_energy_table_key);
  table.keys.back().json = [](const Config& c) { return energy_table_key_json(c.energy_table); };
  table.flag(TAKT_KEY(wide_memories),
             "Scratchpads of wide words, which share their rotators and suit UltraRAM");
  table.memory(TAKT_KEY(buffer_memory), "Bytes in which tensors stay on chip between layers", 0);
}

/// The keys that every dot-product engine has, but `enabled` and `data_type`.
void add_engine_keys(KeyTable& table, const std::string& name,
                     const ConfigMember<EngineConfig>& engine) {
#define TAKT_ENGINE_KEY(field) \
  name + "." #field, [=](Config & config) -> auto& { return engine(config).field; }
  table.memory(TAKT_ENGINE_KEY(input_memory), "Input scratchpad, in elements");
  table.memory(TAKT_ENGINE_KEY(output_memory), "Output scratchpad, in elements");
  table.memory(TAKT_ENGINE_KEY(weight_memory), "Weight scratchpad, in elements");
  table.memory(TAKT_ENGINE_KEY(parameter_memory), "Biases and scales held, in output channels");
  table.count(TAKT_ENGINE_KEY(accumulators), 1, 4096, "Sums for each thread, in each of two banks");
  table.count(TAKT_ENGINE_KEY(requantisers), 0, 256, "Results drained a cycle; 0 suits the bus");
  table.flag(TAKT_ENGINE_KEY(narrow_results),
             "Smaller requantisers, which give only clamped bytes");
  table.flag(TAKT_ENGINE_KEY(table), "The drain can pass results through a table of 256 entries");
  if (name == "vector") return;
  table.memory(TAKT_ENGINE_KEY(residual_memory), "Scratchpad of residuals that the drain adds", 0);
  if (name == "fc") return;
  table.flag(TAKT_ENGINE_KEY(cascade), "Sums in the multipliers' cascades, of plain int8 operands");
  table.flag(TAKT_ENGINE_KEY(int4_weights),
             "With `cascade`: 4-bit weights stay packed, and load two rows a cycle");
}

void add_array_keys(KeyTable& table) {
  table.flag(TAKT_KEY(conv.enabled), "The convolution module");
  table.data_type(TAKT_KEY(conv.data_type));
  table.count(TAKT_KEY(conv.threads), 1, 256, "Output channels computed side by side");
  table.count(TAKT_KEY(conv.taps), 1, 64, "Products a thread sums each cycle; at most 16 in fp32");
  add_engine_keys(
      table, "conv", [](Config & config) -> auto& { return config.conv; });
  table.count(TAKT_KEY(conv.feature_size_limit), 1, 1 << 20, "Most channels in one tile");
  table.flag(TAKT_KEY(conv.lrn), "Allows local response normalisation");
  table.flag(TAKT_KEY(conv.segmentation), "Allows max-unpooling");
  table.flag(TAKT_KEY(conv.fully_connected), "Takes the fully connected layers too");

  table.flag(TAKT_KEY(fc.enabled), "The fully connected module");
  table.data_type(TAKT_KEY(fc.data_type));
  table.count(TAKT_KEY(fc.threads), 1, 256, "Outputs computed side by side");
  add_engine_keys(
      table, "fc", [](Config & config) -> auto& { return config.fc; });
  table.flag(TAKT_KEY(fc.softmax), "Allows softmax on the processor");
  table.flag(TAKT_KEY(fc.sigmoid), "Allows sigmoid");

  table.flag(TAKT_KEY(mma.enabled), "The matrix array");
  table.choice<ElementType>(TAKT_KEY(mma.data_type), {"int8"}, {ElementType::I8},
                            "Of its operands");
  table.count(TAKT_KEY(mma.size), 8, 64, "Its rows, and its columns");
  const std::vector<std::string> uses{"auto", "always", "never"};
  table.choice<std::string>(TAKT_KEY(mma.use), uses, uses, "Which layers the compiler gives it");
  add_engine_keys(
      table, "mma", [](Config & config) -> auto& { return config.mma; });
}

void add_lane_keys(KeyTable& table) {
  table.flag(TAKT_KEY(vector.enabled), "The vector unit");
  table.data_type(TAKT_KEY(vector.data_type));
  table.count(TAKT_KEY(vector.lanes), 1, 256, "Channels pooled or weighed side by side");
  table.flag(TAKT_KEY(vector.sums), "Sums and weighted sums; without them, only maxima");
  table.flag(TAKT_KEY(vector.alu), "Lane arithmetic and table look-up");
  table.count(TAKT_KEY(vector.alu_lanes), 0, 256,
              "32-bit lanes of the ALU; 0 makes it as wide in bytes as `lanes`");
  table.flag(TAKT_KEY(vector.fp32), "Float arithmetic in the ALU of an int8 unit");
  table.flag(TAKT_KEY(vector.rows),
             "Softmax, normalisation and products of bytes on a lane for each requantiser; built "
             "only with `alu` and `narrow_results`");
  add_engine_keys(
      table, "vector", [](Config & config) -> auto& { return config.vector; });
  table.memory(TAKT_KEY(vector.work_memory), "The ALU's scratchpad, in 32-bit words");

  table.flag(TAKT_KEY(custom.enabled), "The element-wise module");
  table.data_type(TAKT_KEY(custom.data_type));
  table.flag(TAKT_KEY(custom.addition), "Its adder");
  table.flag(TAKT_KEY(custom.multiplication), "Its multiplier");
  table.memory(TAKT_KEY(custom.input_memory), "Each operand's scratchpad, in bus words");
  table.memory(TAKT_KEY(custom.output_memory), "Output scratchpad, in bus words");
  table.count(TAKT_KEY(custom.lanes), 0, 256, "Elements a cycle; 0 suits the bus");
  table.keys.push_back({"custom.layers", fmt::format("up to {} folders", kMostCustomLayers),
                        "Your own layers, each a folder with a `layer.yaml`", load_custom_layers,
                        [](Config& config, const ConfigValue& value) {
                          config.custom.layers = std::get<std::vector<CustomLayer>>(value);
                        },
                        [](const Config& config) {
                          Json folders = Json::array();
                          for (const CustomLayer& layer : registered_layers(config)) {
                            folders.push_back(
                                layer.trusted ? Json(layer.folder)
                                              : Json{{"folder", layer.folder}, {"trusted", false}});
                          }
                          return json_text(folders);
                        }});
}

void add_memory_system_keys(KeyTable& table) {
  table.power(TAKT_KEY(bus.ports), 1, 16, "AXI masters, which share the bursts");
  table.power(TAKT_KEY(bus.bits), 8, 1024, "Width of each AXI master");
  table.count(TAKT_KEY(bus.address_bits), 12, 40, "Width of a DRAM address");
  table.power(TAKT_KEY(bus.burst_beats), 1, 256, "The longest burst");
  table.count(TAKT_KEY(bus.outstanding), 1, 64, "Unfinished bursts, for each port");
  table.flag(TAKT_KEY(bus.indexed), "Transfers whose address comes from data, as embeddings need");

  table.count(TAKT_KEY(fetch.queue_depth), 1, 256, "Instructions waiting for each unit");
  table.power(TAKT_KEY(fetch.block_beats), 1, 256, "Beats of code read in one burst");
  table.count(TAKT_KEY(fetch.blocks), 1, 64, "Blocks held or asked for at once");
  table.count(TAKT_KEY(fetch.counter_bits), 4, 31, "Width of a count of retired instructions");
  table.count(TAKT_KEY(fetch.loop_memory), 0, 1 << 20, "Bytes that hold a loop; 0 for no loops");

  table.real(TAKT_KEY(dram.bandwidth_gbps), 0.001, 10000, "Its peak, in gigabytes a second");
  table.real(TAKT_KEY(dram.latency_ns), 0, 100000, "From a read's address to its first beat");
  table.power(TAKT_KEY(dram.banks), 1, 256, "Each keeps one row open");
  table.power(TAKT_KEY(dram.row_bytes), 64, 1 << 20, "Size of a row");
  table.real(TAKT_KEY(dram.row_miss_ns), 0, 100000, "Opening another row");
  table.real(TAKT_KEY(dram.turnaround_ns), 0, 100000, "Changing between reads and writes");
  table.real(TAKT_KEY(dram.refresh_ns), 0, 100000, "Length of a refresh; 0 for none");
  table.real(TAKT_KEY(dram.refresh_interval_ns), 0, 1e9, "From one refresh to the next");
  table.real(TAKT_KEY(dram.write_latency_ratio), 0, 10, "A write's latency over a read's");
  table.real(TAKT_KEY(dram.read_efficiency), 0.01, 1, "Share of the peak at which it reads");
  table.real(TAKT_KEY(dram.write_efficiency), 0.01, 1, "Share of the peak at which it writes");
  table.real(TAKT_KEY(dram.mixed_efficiency), 0.01, 1, "The same while it does both");
  table.real(TAKT_KEY(dram.lookahead_ns), 0, 100000, "How far ahead its controller plans");
  table.real(TAKT_KEY(dram.others_share), 0, 0.95, "Share of its time that other masters take");
}

}  // namespace

const std::vector<ConfigKey>& config_keys() {
  static const std::vector<ConfigKey> keys = [] {
    KeyTable table;
    add_processor_keys(table);
    add_array_keys(table);
    add_lane_keys(table);
    add_memory_system_keys(table);
    return table.keys;
  }();
  return keys;
}

const ConfigKey* find_config_key(std::string_view name) {
  const auto found = std::ranges::find(config_keys(), name, &ConfigKey::name);
  return found == config_keys().end() ? nullptr : &*found;
}

}  // namespace takt
