#!/bin/bash
# Decoders on kv260: the cycles of a step of the corpus' large ones, and how many of TinyStories' 64
# greedy tokens its quantisations predict. With `rtl`, it also verifies a step on the Verilated kv260.
set -euo pipefail
# shellcheck source=benchmarks/measure.sh
source "$(dirname "$0")/measure.sh"
corpus=$root/../shared/corpus
stories=$corpus/transformer/stories260k
cd "$scratch"

for model in llama_135m gpt2; do
  for bits in 8 4; do
    printf '%-10s %s bits' "$model" "$bits"
    "$takt" run "$corpus/large/${model}_step_512_dynamo.onnx" --config kv260 --weight-bits "$bits" \
      --context 511 --json 2>/dev/null | /usr/bin/python3 -c '
import json, sys
print("{cycles:>10,} cycles {tokens_per_second:6.1f} tokens/s".format(**json.load(sys.stdin)))'
  done
done

# The calibration text is drawn from the float model, as in the tutorial, so it is not the text predicted.
PYTHONPATH=$(dirname "$takt")/python /usr/bin/python3 -W ignore - "$stories" <<'PYTHON'
import json
import sys

import numpy as np
import takt

stories, random, rows = sys.argv[1], np.random.default_rng(0), []
with open(f"{stories}.greedy.json", encoding="utf-8") as file:
    greedy = json.load(file)["tokens"]
with takt.load(f"{stories}_step_ts.onnx", config="full_fp32", context=64) as device:
    for _ in range(4):
        device.reset()
        row = [1]
        while len(row) < 64:
            logits = device.run({"input_ids": [[row[-1]]]}).outputs["logits"].ravel()
            row.append(int(np.argmax(logits + random.gumbel(size=logits.size))))
        rows.append(row)


def score(label, model, config):
    steps = {"input_ids": np.reshape(greedy[:-1], (-1, 1, 1))}
    logits = takt.run(model, config=config, steps=True, inputs=steps).outputs["logits"]
    print(f"{label}: {(logits.reshape(64, -1).argmax(axis=1) == greedy[1:]).sum()} of 64")


score("MatMulNBits on full_fp32", f"{stories}_step_ts_int4.onnx", "full_fp32")
for name, source, bits in ("int8", "", 8), ("int4", "", 4), ("from_n_bits", "_int4", 4):
    takt.quantize(f"{stories}_step_ts{source}.onnx", np.array(rows), f"{name}.onnx", weight_bits=bits)
    score(f"{name} on kv260", f"{name}.onnx", "kv260")
np.save("token.npy", [[1]])
PYTHON

[[ ${1:-} != rtl ]] || "$takt" verify int4.onnx --config kv260 --context 64 --input input_ids=token.npy
