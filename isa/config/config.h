// A processor, parsed and validated. configs/processors/default.yaml holds every default.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "isa/config/arithmetic.h"
#include "support/element_type.h"

namespace takt {

/// Memory sizes count elements of `data_type`, which is F32 or I8.
struct EngineConfig {
  bool enabled = false;
  ElementType data_type = ElementType::F32;
  std::int64_t input_memory = 0, output_memory = 0, weight_memory = 0;
  std::int64_t parameter_memory = 0;  // output channels
  std::int64_t accumulators = 0;      // per thread, in each of two banks
  std::int64_t requantisers = 0;      // results drained a cycle; 0 picks a number to suit the bus
  bool cascade = false;               // sums in its multipliers, which then take only plain int8
  bool narrow_results = false;        // only clamped bytes, from smaller requantisers
  bool table = false;                 // the drain can look each result up
  std::int64_t residual_memory = 0;   // if not 0, the drain can add a residual
  bool int4_weights = false;          // a cascade also unpacks weights of 4 bits
  bool operator==(const EngineConfig&) const = default;
};

struct ConvConfig : EngineConfig {
  std::int64_t threads = 0, taps = 0, feature_size_limit = 0;
  bool lrn = false, segmentation = false;
  bool fully_connected = false;  // takes the fc module's layers too
  bool operator==(const ConvConfig&) const = default;
};

struct FcConfig : EngineConfig {
  std::int64_t threads = 0;
  bool softmax = false, sigmoid = false;
  bool operator==(const FcConfig&) const = default;
};

struct MmaConfig : EngineConfig {
  std::int64_t size = 0;
  std::string use;  // "auto", "always" or "never": which layers the compiler gives it
  bool operator==(const MmaConfig&) const = default;
};

/// The engine fields describe the datapath of WINDOW, whose memories MAP and GATHER share.
struct VectorConfig : EngineConfig {
  std::int64_t lanes = 0;
  bool sums = false;             // WINDOW adds and weighs; without it, it only finds maxima
  bool alu = false;              // MAP and GATHER
  bool fp32 = false;             // float operations in the ALU, even if `data_type` is int8
  bool rows = false;             // ROW
  std::int64_t work_memory = 0;  // 32-bit words
  std::int64_t alu_lanes = 0;    // 0 makes the ALU as wide in bytes as WINDOW
  bool operator==(const VectorConfig&) const = default;
};

struct LayerProperty {
  std::string name;
  double value = 0;
  bool operator==(const LayerProperty&) const = default;
};

/// A registered layer folder, as its layer.yaml describes it.
struct CustomLayer {
  std::string name;
  std::string folder;  // absolute
  int inputs = 1;
  ElementType data_type = ElementType::F32;
  std::vector<LayerProperty> properties;  // in the order of CUSTOM's property fields
  std::string function, model;
  int latency = 1;
  double tolerance = 0;
  /// False if only a stored file names the folder. Its C++ and its Verilog are then never run.
  bool trusted = true;
  /// An int8 layer's function takes and gives real values, as an fp32 layer's does, and not the
  /// stored integers. With two inputs, its last properties are then kScaleProperties.
  bool dequantises = false;
  bool operator==(const CustomLayer&) const = default;
};

struct CustomConfig {
  bool enabled = false, addition = false, multiplication = false;
  ElementType data_type = ElementType::F32;
  std::int64_t input_memory = 0, output_memory = 0;  // bus words
  std::int64_t lanes = 0;                            // 0 picks a number to suit the bus
  std::vector<CustomLayer> layers;                   // those that get a lane
  std::vector<CustomLayer> tables;  // those that the compiler turns into tables, and need none
  bool operator==(const CustomConfig&) const = default;
};

struct BusConfig {
  std::int64_t ports = 0;  // AXI masters
  std::int64_t bits = 0, address_bits = 0;
  std::int64_t burst_beats = 0;  // the longest burst
  std::int64_t outstanding = 0;  // bursts granted and not finished, for each port
  bool indexed = false;          // INDEX, and the transfers that use it
  bool operator==(const BusConfig&) const = default;
};

struct FetchConfig {
  std::int64_t queue_depth = 0;   // instructions waiting for each unit
  std::int64_t block_beats = 0;   // read in one burst
  std::int64_t blocks = 0;        // held or asked for at once
  std::int64_t counter_bits = 0;  // of each unit's count of retired instructions
  std::int64_t loop_memory = 0;   // bytes; 0 for a processor without loops
  bool operator==(const FetchConfig&) const = default;
};

struct DramConfig {
  double bandwidth_gbps = 0, latency_ns = 0;
  std::int64_t banks = 0, row_bytes = 0;
  double row_miss_ns = 0, turnaround_ns = 0, refresh_ns = 0, refresh_interval_ns = 0;
  // A board need not state those below.
  double write_latency_ratio = 1;
  double read_efficiency = 1, write_efficiency = 1, mixed_efficiency = 1;
  double lookahead_ns = 100000;
  double others_share = 0;
  bool operator==(const DramConfig&) const = default;
};

struct Config {
  std::string board;         // a name in configs/boards, or an absolute path
  std::string energy_table;  // as isa/config/energy_table.h describes it
  double frequency_mhz = 0;
  ElementType data_type = ElementType::F32;  // of the tensors between layers
  Rounding rounding = Rounding::Double;
  bool wide_memories = false;  // two banks of wide words for a scratchpad, and not many of bytes
  std::int64_t buffer_memory = 0;  // bytes in which tensors stay between layers
  ConvConfig conv;
  FcConfig fc;
  MmaConfig mma;
  VectorConfig vector;
  CustomConfig custom;
  BusConfig bus;
  FetchConfig fetch;
  DramConfig dram;
  bool operator==(const Config&) const = default;
};

}  // namespace takt
