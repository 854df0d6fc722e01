inputs: {x: [1, 3, 8, 8]}
layers:
  - conv: {name: first, channels: 8, kernel: 3, pad: 1}
  - sigmoid
  - conv: {channels: 8, kernel: 1}
  - add: {from: [conv2, first], activation: relu}
  - max_pool: {kernel: 2}
  - reshape: {shape: [1, 2, 64]}
  - gru: {hidden: 6, stateful: true, output: last}
  - fc: {name: y, outputs: 12}
