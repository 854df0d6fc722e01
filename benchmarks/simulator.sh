#!/bin/bash
# The simulator's time and memory, and how they grow with the work. BERT names a file to run in
# place of the shipped BERT-base.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"

int8=(--config zcu102_int8)
report "ResNet-18, zcu102_int8, timing only" 9 "$takt" run resnet18 "${int8[@]}"
report "  ten times the area" 5 "$takt" run resnet18 "${int8[@]}" --input-shape 1x3x708x708
report "  ten times the batch" 5 "$takt" run resnet18 "${int8[@]}" --input-shape 10x3x224x224
for blocks in 8 80 800; do
  cat >"$scratch/deep.yaml" <<EOF
inputs: {image: [1, 64, 56, 56]}
blocks:
  basic:
    layers:
      - conv: {channels: 64, kernel: 3, pad: 1, activation: relu}
      - conv: {channels: 64, kernel: 3, pad: 1}
      - add: {from: [conv2, input], activation: relu}
layers:
  - basic: {repeat: $blocks}
EOF
  report "$blocks residual blocks, timing only" 5 "$takt" run "$scratch/deep.yaml" "${int8[@]}"
done
for preset in kv260 mma64; do
  report "BERT-base, $preset, timing only" 3 "$takt" run "${BERT:-bert_base}" --config "$preset" \
    --set bus.indexed=true
done
for preset in zcu102_single zcu102_int8; do
  report "ResNet-50, $preset, seeded values" 3 "$takt" run resnet50 --config "$preset" --seed 1
done
