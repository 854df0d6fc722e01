# The tests check each module of this config against its estimate. It has every kind of unit, array,
# drain and memory, and all are small.
board: kv260
check:
  - >-
    kv260 conv.threads=4 conv.taps=8 conv.requantisers=2 conv.input_memory=2048 conv.weight_memory=2048
    conv.output_memory=2048 conv.residual_memory=2048 buffer_memory=300000
    fc.enabled=true fc.data_type=fp32 fc.threads=1 fc.input_memory=512 fc.weight_memory=512 fc.output_memory=512
    mma.enabled=true mma.size=8 mma.requantisers=2 mma.accumulators=16 mma.input_memory=2048
    mma.weight_memory=2048 mma.output_memory=2048
    vector.lanes=2 vector.alu_lanes=1 vector.requantisers=2 vector.input_memory=2048
    vector.weight_memory=2048 vector.output_memory=2048
    custom.enabled=true custom.lanes=1 custom.input_memory=128 custom.output_memory=128
    bus.ports=2 bus.bits=64 bus.outstanding=4
