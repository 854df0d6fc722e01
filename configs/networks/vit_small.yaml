# The vision transformer ViT-S/16, which is also DeiT-small (Touvron et al., 2021).
inputs:
  image: [1, 3, 224, 224]

blocks:
  encoder:
    layers:
      - layer_norm: {name: norm1, epsilon: 1e-6}
      - linear: {name: qkv, outputs: 1152}
      - slice: {name: parts, parts: 3, axis: -1}
      - attention: {name: attention, from: [parts.0, parts.1, parts.2], heads: 6}
      - linear: {name: project, outputs: 384}
      - add: {name: attended, from: [project, input]}
      - layer_norm: {name: norm2, epsilon: 1e-6}
      - linear: {name: fc1, outputs: 1536}
      - gelu
      - linear: {name: fc2, outputs: 384}
      - add: {from: [fc2, attended]}

layers:
  - conv: {name: patches, channels: 384, kernel: 16, stride: 16}
  - reshape: {shape: [1, 384, -1]}
  - transpose: {order: [0, 2, 1]}
  - class_token: {name: class_token}
  - position_embedding: {name: positions}
  - encoder: {name: blocks, repeat: 12}
  - slice: {name: tokens, sizes: [1, -1], axis: 1}
  - layer_norm: {name: norm, from: tokens.0, epsilon: 1e-6}
  - fc: {name: logits, outputs: 1000}
