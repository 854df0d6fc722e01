# An int8 processor of 2,048 MACs that fills a Kria KV260. One array does convolutions and fully
# connected layers, and its drain adds residuals, so it needs neither fc nor custom.
extends: default
board: kv260
frequency_mhz: 250
data_type: int8
wide_memories: true
buffer_memory: 1048576
conv:
  threads: 64
  taps: 32
  cascade: true
  int4_weights: true
  narrow_results: true
  table: true
  requantisers: 32
  accumulators: 64
  input_memory: 524288
  output_memory: 65536
  residual_memory: 65536
  weight_memory: 524288
  parameter_memory: 1024
  fully_connected: true
  segmentation: false
fc: {enabled: false, softmax: true, sigmoid: true}
vector:
  lanes: 64
  alu_lanes: 4
  rows: true
  narrow_results: true
  table: true
  requantisers: 16
  accumulators: 16
  input_memory: 65536
  output_memory: 65536
  weight_memory: 65536
  work_memory: 4096
  parameter_memory: 512
custom: {enabled: false}
bus: {ports: 4, bits: 128, burst_beats: 16, outstanding: 8, indexed: true}
fetch: {loop_memory: 16384}
