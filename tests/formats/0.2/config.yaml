extends: kv260
board: ./board.yaml
energy_table: ./energy.yaml
buffer_memory: 8192
conv: {threads: 8, taps: 8, requantisers: 4, input_memory: 1024, weight_memory: 4096}
bus: {ports: 2}
custom: {layers: [layer]}
