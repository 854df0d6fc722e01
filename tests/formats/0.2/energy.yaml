integer_mac_pj: 1.25
float_mac_pj: {value: 30, assumption: "Made up"}
integer_lane_pj: {value: 10, source: "A test"}
float_lane_pj: 30
scratchpad_read_byte_pj: 4
scratchpad_write_byte_pj: 5
dram_read_byte_pj: 48
dram_write_byte_pj: 49
dram_activation_pj: 1000
flip_flop_cycle_pj: 0.02
leakage_mw_per_1000_luts: 3
dram_background_mw: 200
