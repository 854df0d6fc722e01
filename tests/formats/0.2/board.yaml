title: A board of one's own
part: xck26-sfvc784-2LV-c
family: ultrascale+
flow: vivado
resources: {lut: 100000, ff: 200000, dsp: 999, bram: 144, uram: 64}
allowance: {lut: 3001, ff: 4000}
ports: {count: 2, bits: 128}
dram_bytes: 2Gi
dram: {bandwidth_gbps: 17.5, latency_ns: 250, banks: 8, row_bytes: 2048, row_miss_ns: 30,
       turnaround_ns: 15, refresh_ns: 350, refresh_interval_ns: 7800, write_latency_ratio: 0.55,
       read_efficiency: 0.95, write_efficiency: 0.75, mixed_efficiency: 0.75}
project: {board_part: kv260_som, memory: ps, base_address: 0x40000000}
