inputs: {x: [1, 3, 8, 8], ids: {shape: [1, 2], type: int32}}
layers:
  - conv: {name: first, channels: 8, kernel: 3, pad: 1}
  - sigmoid
  - conv: {channels: 8, kernel: 1}
  - add: {from: [conv2, first], activation: relu}
  - max_pool: {kernel: 2}
  - reshape: {shape: [1, 2, 64]}
  - embedding: {from: ids, entries: 4, width: 64}
  - multiply: {from: [embedding1, reshape1]}
  - layer_norm: {name: norm}
  - attention: {from: [norm, norm, norm], heads: 2}
  - gru: {hidden: 6, stateful: true, output: last}
  - fc: {name: y, outputs: 12}
