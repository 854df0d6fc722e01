# The default processor of MathWorks' Deep Learning HDL Toolbox, and the default of every key.
# A module takes the processor's data_type unless it sets its own; dram comes from the board.
board: zcu102
frequency_mhz: 200
data_type: fp32
energy_table: auto
rounding: double
wide_memories: false
buffer_memory: 0
conv:
  enabled: true
  threads: 16
  taps: 9
  input_memory: [227, 227, 3]
  output_memory: [227, 227, 3]
  weight_memory: 81920
  parameter_memory: 1024
  accumulators: 64
  requantisers: 0
  narrow_results: false
  table: false
  residual_memory: 0
  cascade: false
  int4_weights: false
  feature_size_limit: 2048
  lrn: false
  segmentation: true
  fully_connected: false
fc:
  enabled: true
  threads: 4
  input_memory: 25088
  output_memory: 4096
  weight_memory: 8192
  parameter_memory: 512
  accumulators: 16
  requantisers: 1
  narrow_results: false
  table: false
  residual_memory: 0
  softmax: false
  sigmoid: false
mma:
  enabled: false
  data_type: int8
  size: 64
  use: auto
  input_memory: 262144
  output_memory: 131072
  weight_memory: 262144
  parameter_memory: 1024
  accumulators: 256
  requantisers: 0
  narrow_results: false
  table: false
  residual_memory: 0
  cascade: false
  int4_weights: false
vector:
  enabled: true
  lanes: 8
  sums: true
  alu: true
  alu_lanes: 0
  rows: false
  fp32: false
  input_memory: 16384
  output_memory: 8192
  weight_memory: 8192
  work_memory: 8192
  parameter_memory: 512
  accumulators: 16
  requantisers: 0
  narrow_results: false
  table: false
custom:
  enabled: true
  addition: true
  multiplication: true
  input_memory: 40
  output_memory: 40
  lanes: 0
  layers: []
bus: {ports: 1, bits: 128, address_bits: 32, burst_beats: 16, outstanding: 8, indexed: false}
fetch: {queue_depth: 16, block_beats: 16, blocks: 4, counter_bits: 24, loop_memory: 0}
