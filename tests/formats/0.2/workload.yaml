frames_per_second: 30
networks:
  - {network: network.yaml, name: own, input_nv12: bt601, mean: [1, 2, 3], scale: 1/255}
  - {network: digits, runs_per_frame: 3}
set: {dram.others_share: 0.25}
