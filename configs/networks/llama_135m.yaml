# One step of a Llama-style decoder of 135 million weights. It attends to its cache and the new
# token, which are 512 in all; --context gives another capacity.
inputs:
  input_ids: {shape: [1, 1], type: int32}
context: 511

blocks:
  decoder:
    layers:
      - rms_norm: {name: norm1, epsilon: 1e-5}
      - linear: {name: query, outputs: 576, bias: false}
      - linear: {name: key, from: norm1, outputs: 192, bias: false}
      - linear: {name: value, from: norm1, outputs: 192, bias: false}
      - attention: {name: attention, from: [query, key, value], heads: 9, kv_heads: 3,
                    causal: true, rotary: halves}
      - linear: {name: project, outputs: 576, bias: false}
      - add: {name: attended, from: [project, input]}
      - rms_norm: {name: norm2, epsilon: 1e-5}
      - linear: {name: gate, outputs: 1536, bias: false}
      - silu
      - linear: {name: up, from: norm2, outputs: 1536, bias: false}
      - multiply: {from: [silu1, up]}
      - linear: {name: down, outputs: 576, bias: false}
      - add: {from: [down, attended]}

layers:
  - embedding: {name: words, entries: 49152, width: 576}
  - decoder: {name: blocks, repeat: 30}
  - rms_norm: {name: norm, epsilon: 1e-5}
  - linear: {name: logits, outputs: 49152, bias: false}
