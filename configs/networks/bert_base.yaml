# BERT-base (Devlin et al., 2018) at 128 tokens, with its pooler.
inputs:
  input_ids: {shape: [1, 128], type: int32}
  attention_mask: {shape: [1, 128], type: int32}
  token_type_ids: {shape: [1, 128], type: int32}

blocks:
  encoder:
    layers:
      - linear: {name: query, outputs: 768}
      - linear: {name: key, from: input, outputs: 768}
      - linear: {name: value, from: input, outputs: 768}
      - attention: {name: attention, from: [query, key, value, input.1], heads: 12}
      - linear: {name: project, outputs: 768}
      - add: {from: [project, input]}
      - layer_norm: {name: norm1, epsilon: 1e-12}
      - linear: {name: fc1, outputs: 3072}
      - gelu
      - linear: {name: fc2, outputs: 768}
      - add: {from: [fc2, norm1]}
      - layer_norm: {name: norm2, epsilon: 1e-12}

layers:
  - embedding: {name: words, entries: 30522, width: 768}
  - embedding: {name: token_types, from: token_type_ids, entries: 2, width: 768}
  - add: {from: [words, token_types]}
  - position_embedding: {name: positions, entries: 512}
  - layer_norm: {name: norm, epsilon: 1e-12}
  - encoder: {name: hidden, from: [norm, attention_mask], repeat: 12}
  - slice: {name: tokens, sizes: [1, -1], axis: 1}
  - fc: {name: pooler, from: tokens.0, outputs: 768}
  - tanh: {name: pooled}

outputs: [hidden, pooled]
