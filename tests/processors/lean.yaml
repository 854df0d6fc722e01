# The parts of kv260, small.
extends: kv260
buffer_memory: 6000
conv: {threads: 4, taps: 10, input_memory: 2000, output_memory: 900, residual_memory: 800,
       weight_memory: 2500, parameter_memory: 512, accumulators: 20, requantisers: 2}
vector: {lanes: 8, alu_lanes: 1, input_memory: 4500, output_memory: 2000, weight_memory: 2500,
         work_memory: 1000, accumulators: 8, requantisers: 2}
bus: {ports: 2, bits: 128, outstanding: 2}
fetch: {loop_memory: 2048}
