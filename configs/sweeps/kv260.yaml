# Shapes of array, drain and memories around the preset kv260: 144 points, of which only
# some fit the board.
networks: [resnet18, resnet50, mobilenet_v1, mobilenet_v2, vgg16]
base: kv260
sweep:
  conv.threads: [32, 64]
  conv.taps: [16, 32, 64]
  conv.requantisers: [16, 32]
  conv.weight_memory: [524288, 1048576]
  buffer_memory: [0, 524288, 1048576]
  vector.lanes: [32, 64]
constraints: {fits: true}
