# One of DeiT-small's twelve encoder blocks, for search_kv260.sh.
inputs:
  tokens: [1, 197, 384]

layers:
  - layer_norm: {name: norm1, epsilon: 1e-6}
  - linear: {name: qkv, outputs: 1152}
  - slice: {name: parts, parts: 3, axis: -1}
  - attention: {name: attention, from: [parts.0, parts.1, parts.2], heads: 6}
  - linear: {name: project, outputs: 384}
  - add: {name: attended, from: [project, tokens]}
  - layer_norm: {name: norm2, epsilon: 1e-6}
  - linear: {name: fc1, outputs: 1536}
  - gelu
  - linear: {name: fc2, outputs: 384}
  - add: {from: [fc2, attended]}
