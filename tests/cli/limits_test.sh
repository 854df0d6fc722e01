#!/bin/bash
# Inputs past a limit are refused by its name, in 500 MB of address space.
# shellcheck source=tests/hardware/emit/common.sh
source "$(dirname "$0")/../hardware/emit/common.sh"

# AddressSanitizer reserves terabytes.
grep -q __asan_init "$TAKT" || ulimit -v 500000

truncate -s 5G big.{onnx,tflite,pb,prototxt,yaml,csv,npy,png,cfg}
exits 2 'past 2 GiB' takt run big.onnx
for file in big.{tflite,pb,prototxt,yaml,csv}; do exits 2 'larger than the limit' takt run "$file"; done
for file in big.{npy,png}; do exits 2 'larger than the limit' takt run lenet --seed 1 --input "$file"; done
exits 2 'larger than the limit' takt config import big.cfg

printf '[%.0s' {1..1000} >deep.yaml
printf ']%.0s' {1..1000} >>deep.yaml
exits 2 'more than 32 deep' takt run deep.yaml
printf 'layer {%.0s' {1..1000} >deep.prototxt
exits 2 'limit of 32' takt run deep.prototxt

echo 'a0: &a0 1' >aliases.yaml
for i in {1..40}; do echo "a$i: &a$i [*a$((i - 1)), *a$((i - 1))]"; done >>aliases.yaml
exits 2 'limit of 1000000 values' takt run aliases.yaml

echo '{inputs: {x: [1, 4]}, layers: [relu: {repeat: 2000000000}]}' >repeat.yaml
exits 2 'more than 20000 layers' takt run repeat.yaml
printf 'Layer,M,N,K\na,30000,30000,30000\n' >large.csv
exits 2 'over 8000000 instructions' takt run large.csv --set bus.address_bits=40
# Its fastest tiling is too long, and another is not.
printf 'Layer,M,N,K\na,262144,8192,4096\n' >long.csv
takt check long.csv --config full_int8 >/dev/null
# No layer alone is too long, and only the long ones are blamed.
echo '{inputs: {x: [1, 64, 48, 48]}, layers: [conv: {channels: 64, kernel: 3, pad: 1, repeat: 5}, sigmoid]}' >five.yaml
small=(--config zcu102_int8 --set fc.sigmoid=true --set 'conv={accumulators: 1, input_memory: 256, weight_memory: 256}')
exits 2 'or conv.accumulators' takt run five.yaml "${small[@]}"
takt check five.yaml "${small[@]}" >check.txt 2>&1 || true
grep -q 'Sigmoid  *vector' check.txt
exits 2 'raise fetch.counter_bits' takt run lenet --set fetch.counter_bits=4
echo '{inputs: {x: [1, 2000000000]}, layers: [softmax]}' >softmax.yaml
exits 2 'softmax1 (Softmax): the network needs' takt run softmax.yaml --config full_fp32
exits 2 'past the limits' takt run lenet --input-shape 2000000000x1x28x28
echo '{networks: [lenet], sweep: {dram.latency_ns: {from: 1, to: 1000000000, step: 1}}}' >sweep.yaml
exits 2 'limit of 10000 values' takt sweep sweep.yaml --db results.db
