# MobileNetV3-Large (Howard et al., 2019, table 1) at width 1.0, with batch normalisation folded into
# the convolutions. A gate squeezes its channels to a quarter, rounded to a multiple of eight.
inputs:
  image: [1, 3, 224, 224]

blocks:
  gate:
    parameters: {hidden: null, squeezed: null}
    layers:
      - global_average_pool: {name: pool}
      - conv: {name: squeeze, channels: $squeezed, kernel: 1, activation: relu}
      - conv: {name: excite, channels: $hidden, kernel: 1}
      - hard_sigmoid: {name: factors}
      - multiply: {name: scale, from: [input, factors]}
  relu_block:
    parameters: {hidden: null, channels: null, stride: 1}
    layers:
      - conv: {name: expand, channels: $hidden, kernel: 1, activation: relu}
      - depthwise: {name: depthwise, kernel: 3, stride: $stride, pad: 1, activation: relu}
      - conv: {name: project, channels: $channels, kernel: 1}
  gated_relu_block:
    parameters: {hidden: null, squeezed: null, channels: null, stride: 1}
    layers:
      - conv: {name: expand, channels: $hidden, kernel: 1, activation: relu}
      - depthwise: {name: depthwise, kernel: 5, stride: $stride, pad: 2, activation: relu}
      - gate: {name: gate, hidden: $hidden, squeezed: $squeezed}
      - conv: {name: project, channels: $channels, kernel: 1}
  swish_block:
    parameters: {hidden: null, channels: null, stride: 1}
    layers:
      - conv: {name: expand, channels: $hidden, kernel: 1}
      - hard_swish
      - depthwise: {name: depthwise, kernel: 3, stride: $stride, pad: 1}
      - hard_swish
      - conv: {name: project, channels: $channels, kernel: 1}
  gated_swish_block:
    parameters: {hidden: null, squeezed: null, channels: null, kernel: 5, pad: 2, stride: 1}
    layers:
      - conv: {name: expand, channels: $hidden, kernel: 1}
      - hard_swish
      - depthwise: {name: depthwise, kernel: $kernel, stride: $stride, pad: $pad}
      - hard_swish
      - gate: {name: gate, hidden: $hidden, squeezed: $squeezed}
      - conv: {name: project, channels: $channels, kernel: 1}

layers:
  - conv: {name: first, channels: 16, kernel: 3, stride: 2, pad: 1}
  - hard_swish: {name: stem}
  - depthwise: {name: b1_depthwise, kernel: 3, pad: 1, activation: relu}
  - conv: {name: b1, channels: 16, kernel: 1}
  - add: {from: [b1, stem]}
  - relu_block: {name: b2, hidden: 64, channels: 24, stride: 2}
  - relu_block: {name: b3, hidden: 72, channels: 24}
  - add: {from: [b3, b2]}
  - gated_relu_block: {name: b4, hidden: 72, squeezed: 24, channels: 40, stride: 2}
  - gated_relu_block: {name: b5, hidden: 120, squeezed: 32, channels: 40}
  - add: {name: sum5, from: [b5, b4]}
  - gated_relu_block: {name: b6, hidden: 120, squeezed: 32, channels: 40}
  - add: {from: [b6, sum5]}
  - swish_block: {name: b7, hidden: 240, channels: 80, stride: 2}
  - swish_block: {name: b8, hidden: 200, channels: 80}
  - add: {name: sum8, from: [b8, b7]}
  - swish_block: {name: b9, hidden: 184, channels: 80}
  - add: {name: sum9, from: [b9, sum8]}
  - swish_block: {name: b10, hidden: 184, channels: 80}
  - add: {from: [b10, sum9]}
  - gated_swish_block: {name: b11, hidden: 480, squeezed: 120, channels: 112, kernel: 3, pad: 1}
  - gated_swish_block: {name: b12, hidden: 672, squeezed: 168, channels: 112, kernel: 3, pad: 1}
  - add: {from: [b12, b11]}
  - gated_swish_block: {name: b13, hidden: 672, squeezed: 168, channels: 160, stride: 2}
  - gated_swish_block: {name: b14, hidden: 960, squeezed: 240, channels: 160}
  - add: {name: sum14, from: [b14, b13]}
  - gated_swish_block: {name: b15, hidden: 960, squeezed: 240, channels: 160}
  - add: {from: [b15, sum14]}
  - conv: {name: last, channels: 960, kernel: 1}
  - hard_swish
  - global_average_pool: {name: pool}
  - fc: {name: features, outputs: 1280}
  - hard_swish
  - fc: {name: logits, outputs: 1000}
