networks: [lenet, {network: digits, runs_per_frame: 3}]
shared: true
base: kv260
sweep: {conv.threads: [32, 64], conv.weight_memory: [1, 4096]}
constraints: {watts: {max: 3}}
