# Each entry is a preset, then its settings. The `fit` configs are small, and between them vary all
# that each module grows with. No `check` config takes part in the fit.
board: zcu102
fit:
  - kv260 board=kv260 conv.threads=16 conv.taps=20 conv.requantisers=4 conv.input_memory=200000 conv.weight_memory=40000 conv.output_memory=2048 conv.residual_memory=4096 buffer_memory=300000 vector.lanes=8 vector.alu_lanes=1 vector.requantisers=2 bus.ports=2 bus.bits=64 bus.outstanding=4
  - full_int8 conv.threads=6 conv.requantisers=2 conv.input_memory=20000 conv.output_memory=9000 fc.threads=3 vector.lanes=6 custom.lanes=1 bus.bits=64 bus.address_bits=40 fetch.counter_bits=16
  - tiny conv.enabled=false mma.enabled=true mma.size=10 mma.requantisers=2 mma.input_memory=3000 mma.weight_memory=3000 mma.output_memory=1500 mma.accumulators=32 vector.enabled=true vector.lanes=3 bus.bits=256 bus.address_bits=32
  - kv260 conv.threads=8 conv.taps=6 conv.int4_weights=false conv.requantisers=8 conv.residual_memory=0 conv.accumulators=256 conv.input_memory=16384 conv.weight_memory=16384 conv.output_memory=16384 buffer_memory=0 vector.lanes=8 vector.alu_lanes=3 vector.requantisers=8 vector.table=false vector.input_memory=16384 vector.weight_memory=16384 vector.output_memory=16384 fc.softmax=false bus.ports=8 bus.bits=32 fetch.counter_bits=31 fetch.queue_depth=64
  - kv260 board=kv260 conv.threads=4 conv.taps=8 conv.requantisers=2 conv.input_memory=2048 conv.weight_memory=2048 conv.output_memory=2048 conv.residual_memory=2048 buffer_memory=300000 fc.enabled=true fc.data_type=fp32 fc.threads=1 fc.input_memory=512 fc.weight_memory=512 fc.output_memory=512 mma.enabled=true mma.size=8 mma.requantisers=2 mma.accumulators=16 mma.input_memory=2048 mma.weight_memory=2048 mma.output_memory=2048 vector.lanes=2 vector.alu_lanes=1 vector.requantisers=2 vector.input_memory=2048 vector.weight_memory=2048 vector.output_memory=2048 custom.enabled=true custom.lanes=1 custom.input_memory=128 custom.output_memory=128 bus.ports=2 bus.bits=64 bus.outstanding=4
  - full_fp32 conv.threads=2 conv.taps=3 conv.input_memory=9000 conv.accumulators=200 fc.threads=1 vector.lanes=2 custom.lanes=1 bus.bits=32 bus.address_bits=34 bus.indexed=true fetch.loop_memory=2048 fetch.queue_depth=4
check:
  - kv260 board=kv260
  - zcu102_mma board=zcu102-ps
  - kv260 board=kv260 conv.threads=32 conv.requantisers=16 buffer_memory=524288 conv.weight_memory=1048576
  - kv260 board=zcu104 conv.threads=32 conv.taps=16 conv.cascade=false conv.int4_weights=false conv.requantisers=8
  - full_int8 conv.threads=12 conv.requantisers=4 conv.input_memory=30000 conv.output_memory=12000 fc.threads=5 vector.lanes=6 custom.lanes=1 bus.bits=64 bus.address_bits=40 fetch.counter_bits=16
  - tiny conv.threads=4 conv.taps=3 conv.weight_memory=4096 bus.bits=32 bus.address_bits=32
  - zcu102_int8 conv.enabled=false mma.enabled=true mma.size=16 fc.threads=4 vector.lanes=4 custom.lanes=1 bus.bits=64
  - full_hybrid conv.threads=8 fc.threads=2 vector.lanes=1 bus.bits=32
  - default conv.threads=2 conv.taps=5 fc.threads=1 vector.lanes=3 vector.alu=false custom.enabled=false bus.bits=64
  - zcu102_int8
