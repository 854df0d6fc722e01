# What `takt optimize` may change, written as a sweep's axes, each from small to large.
conv.threads: [1, 2, 4, 6, 8, 12, 16, 22, 32, 43, 48, 64, 86, 128, 256]
conv.taps: [1, 2, 3, 4, 6, 8, 9, 12, 16, 24, 32]
conv.input_memory: {from: 512, to: 524288, times: 2}
conv.output_memory: {from: 512, to: 262144, times: 2}
conv.weight_memory: {from: 512, to: 1048576, times: 2}
conv.parameter_memory: [32, 256, 512, 1024]
conv.accumulators: [16, 32, 64]
conv.requantisers: [1, 2, 4, 8, 16, 32]
conv.residual_memory: [0, 4096, 16384, 65536]
buffer_memory: [0, 65536, 262144, 524288, 1048576]
fc.enabled, conv.fully_connected, fc.threads:
  - [false, true, 1]
  - [true, false, 1]
  - [true, false, 4]
  - [true, false, 16]
  - [true, false, 32]
fc.input_memory, fc.weight_memory, fc.output_memory: [1024, 4096, 16384]
mma.size: [8, 16, 32, 64]
mma.input_memory, mma.weight_memory: {from: 16384, to: 524288, times: 2}
mma.output_memory: {from: 16384, to: 262144, times: 2}
vector.lanes: {from: 1, to: 64, times: 2}
vector.alu_lanes: [1, 2, 4, 8, 16]
vector.requantisers: [1, 2, 4, 8, 16]
vector.rows: [false, true]
vector.input_memory, vector.output_memory, vector.weight_memory, vector.work_memory:
  - [512, 512, 512, 512]
  - [4096, 2048, 2048, 1024]
  - [16384, 8192, 8192, 2048]
  - [65536, 32768, 8192, 8192]
  - [65536, 65536, 65536, 4096]
custom.lanes: [1, 2, 4, 8]
custom.input_memory, custom.output_memory: [32, 128, 512]
bus.bits: [8, 16, 32, 64, 128, 256, 512]
bus.ports: [1, 2, 4]
bus.outstanding: [1, 2, 4, 8, 16]
fetch.queue_depth: [1, 2, 4, 8, 16]
