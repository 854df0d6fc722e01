# A detector with the shape of YOLOv8n, for 80 classes, with batch normalisation folded into the
# convolutions. For each of 8,400 places it gives a box's centre and size, and the classes' scores.
inputs:
  image: [1, 3, 640, 640]

blocks:
  unit:
    parameters: {channels: null, kernel: 1, pad: 0, stride: 1}
    layers:
      - conv: {name: conv, channels: $channels, kernel: $kernel, pad: $pad, stride: $stride}
      - silu
  halving:
    parameters: {channels: null}
    layers:
      - unit: {name: unit, channels: $channels, kernel: 3, pad: 1, stride: 2}
  pair:
    parameters: {channels: null}
    layers:
      - unit: {name: unit, channels: $channels, kernel: 3, pad: 1, repeat: 2}
  residual:
    parameters: {channels: null}
    layers:
      - pair: {name: branch, channels: $channels}
      - add: {from: [branch, input]}
  # In these three, half of the channels go through further layers, and all are then mixed.
  stage:
    parameters: {channels: null, half: null}
    layers:
      - unit: {name: spread, channels: $channels}
      - slice: {name: halves, parts: 2}
      - residual: {name: first, from: halves.1, channels: $half}
      - concat: {from: [spread, first]}
      - unit: {name: mix, channels: $channels}
  deep_stage:
    parameters: {channels: null, half: null}
    layers:
      - unit: {name: spread, channels: $channels}
      - slice: {name: halves, parts: 2}
      - residual: {name: first, from: halves.1, channels: $half}
      - residual: {name: second, channels: $half}
      - concat: {from: [spread, first, second]}
      - unit: {name: mix, channels: $channels}
  merge:
    parameters: {channels: null, half: null}
    layers:
      - concat: {from: [input, input.1]}
      - unit: {name: spread, channels: $channels}
      - slice: {name: halves, parts: 2}
      - pair: {name: first, from: halves.1, channels: $half}
      - concat: {from: [spread, first]}
      - unit: {name: mix, channels: $channels}
  pyramid:
    layers:
      - unit: {name: narrow, channels: 128}
      - max_pool: {kernel: 5, stride: 1, pad: 2}
      - max_pool: {kernel: 5, stride: 1, pad: 2}
      - max_pool: {kernel: 5, stride: 1, pad: 2}
      - concat: {from: [narrow, max_pool1, max_pool2, max_pool3]}
      - unit: {name: mix, channels: 256}
  head:
    parameters: {channels: null}
    layers:
      - pair: {name: hidden, channels: $channels}
      - conv: {name: last, channels: $channels, kernel: 1}
  classes:
    layers:
      - head: {name: head, channels: 80}
      - sigmoid
      - reshape: {shape: [1, 80, -1]}

layers:
  - halving: {name: down1, channels: 16}
  - halving: {name: down2, channels: 32}
  - stage: {name: stage2, channels: 32, half: 16}
  - halving: {name: down3, channels: 64}
  - deep_stage: {name: stage3, channels: 64, half: 32}
  - halving: {name: down4, channels: 128}
  - deep_stage: {name: stage4, channels: 128, half: 64}
  - halving: {name: down5, channels: 256}
  - stage: {name: stage5, channels: 256, half: 128}
  - pyramid: {name: pyramid}

  - resize: {name: up4, factor: 2}
  - merge: {name: neck4, from: [up4, stage4], channels: 128, half: 64}
  - resize: {name: up3, factor: 2}
  - merge: {name: p3, from: [up3, stage3], channels: 64, half: 32}
  - halving: {name: back4, channels: 64}
  - merge: {name: p4, from: [back4, neck4], channels: 128, half: 64}
  - halving: {name: back5, channels: 128}
  - merge: {name: p5, from: [back5, pyramid], channels: 256, half: 128}

  - head: {name: sides3, from: p3, channels: 64}
  - classes: {name: scores3, from: p3}
  - head: {name: sides4, from: p4, channels: 64}
  - classes: {name: scores4, from: p4}
  - head: {name: sides5, from: p5, channels: 64}
  - classes: {name: scores5, from: p5}
  - distribution_boxes: {name: boxes, from: [sides3, sides4, sides5], strides: [8, 16, 32]}
  - concat: {name: scores, from: [scores3, scores4, scores5], axis: 2}
  - concat: {name: detections, from: [boxes, scores]}
