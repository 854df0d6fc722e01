# 25,082,265,600 points for the KV260. The preset gives only the keys that are not axes: a search
# starts from random points. search_kv260.sh adds the network and the strategy.
base: kv260
sweep:
  conv.threads: [16, 24, 32, 48, 64, 96, 128]
  conv.taps: [8, 16, 32, 64]
  conv.requantisers: [4, 8, 16, 32]
  conv.accumulators: [16, 32, 64, 128]
  conv.input_memory: {from: 32768, to: 1048576, times: 2}
  conv.output_memory: {from: 16384, to: 262144, times: 2}
  conv.residual_memory: [0, 32768, 65536, 131072]
  conv.weight_memory: {from: 65536, to: 1048576, times: 2}
  conv.parameter_memory: [512, 1024]
  conv.int4_weights: [false, true]
  buffer_memory: [0, 262144, 524288, 1048576]
  vector.lanes: [16, 32, 64]
  vector.requantisers: [4, 8, 16]
  vector.rows: [false, true]
  vector.alu_lanes: [4, 8]
  vector.input_memory, vector.output_memory, vector.weight_memory: [16384, 32768, 65536]
  bus.ports: [1, 2, 4]
  bus.outstanding: [4, 8, 16]
  fetch.queue_depth: [2, 4, 8]
  fetch.loop_memory: [0, 16384]
constraints: {fits: true}
objectives: [milliseconds]
