"""Decoders on the corpus' models: their tokens, their cache, their speed, and the tutorial."""

import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import takt

ROOT = Path(__file__).resolve().parents[2]
CORPUS = ROOT.parent / "shared/corpus"
STORIES = CORPUS / "transformer/stories260k_step_ts.onnx"
TFLITE_INT4 = CORPUS / "vision/mobile_int4.tflite"
# Fed the float model's tokens, onnxruntime predicts this many with the corpus' MatMulNBits file.
PREDICTED_BY_MATMUL_N_BITS = 55

pytestmark = [
    pytest.mark.skipif(not STORIES.exists(), reason="no model corpus beside the checkout"),
    pytest.mark.filterwarnings("ignore:the host runs"),
]


@pytest.fixture(scope="module")
def greedy():
    """onnxruntime's tokens and text."""
    return json.loads(STORIES.with_name("stories260k.greedy.json").read_text())


def generated(count, **options):
    tokens = [1]
    with takt.load(STORIES, context=count, **options) as device:
        for _ in range(count):
            logits = device.run({"input_ids": np.array([[tokens[-1]]])}).outputs["logits"]
            tokens.append(int(logits.argmax()))
    return tokens


def fed(model, tokens, **options):
    steps = {"input_ids": np.reshape(tokens[:-1], (-1, 1, 1))}
    return takt.run(model, config="kv260", steps=True, inputs=steps, **options)


def predicted(model, tokens):
    logits = fed(model, tokens).outputs["logits"]
    return int((logits.reshape(len(logits), -1).argmax(axis=1) == tokens[1:]).sum())


def write_vocabulary(file):
    """llama2.c's file has a header, and then a score, a length and a text for each token."""
    data, at, pieces = STORIES.with_name("stories260k.tokenizer.bin").read_bytes(), 4, []
    while at < len(data):
        (length,) = struct.unpack_from("<i", data, at + 4)
        pieces.append(data[at + 8 : at + 8 + length].decode().replace(" ", "▁"))
        at += 8 + length
    vocabulary = {piece: token for token, piece in enumerate(pieces)}
    file.write_text(json.dumps({"model": {"vocab": vocabulary}}))


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """The folder in which the tutorial has run, and what each of its commands printed."""
    here = tmp_path_factory.mktemp("tutorial")
    page = (ROOT / "docs/text-generation.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    (here / "decoder.onnx").symlink_to(STORIES)
    write_vocabulary(here / "tokenizer.json")
    (here / "generate.py").write_text(dict(blocks)["python"], encoding="utf-8")
    programs = {"takt": [sys.executable, "-m", "takt"], "python3": [sys.executable]}
    printed = {"shown": dict(blocks)["text"].strip()}
    for line in "".join(text for kind, text in blocks if kind == "sh").splitlines():
        program, *words = line.split()
        environment = os.environ | {"PYTHONUTF8": "1"}
        done = subprocess.run(
            programs[program] + words, cwd=here, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        printed[line] = done.stdout
    return here, printed


def test_the_tutorial_tells_the_story(tutorial, greedy):
    printed = tutorial[1]
    floats = printed["python3 generate.py decoder.onnx full_fp32 tokens.npy"]
    assert floats.startswith(greedy["text"]) and floats.startswith(printed["shown"])
    for model in ("int8", "int4"):
        assert printed[f"python3 generate.py {model}.onnx kv260"].startswith("Once upon a time")
    assert "Tokens/s" in printed["takt run decoder.onnx --config kv260 --context 64"]


def test_floats_give_the_tokens_of_onnxruntime(greedy):
    assert generated(64, config="full_fp32") == greedy["tokens"]


def test_the_rtl_gives_the_first_tokens(greedy):
    config = ROOT / "tests/processors/fp32.yaml"
    assert generated(8, config=config, backend="rtl") == greedy["tokens"][:9]


def test_quantised_models_predict_the_tokens(tutorial, greedy):
    here, tokens = tutorial[0], greedy["tokens"]
    assert predicted(here / "int8.onnx", tokens) >= 58
    assert predicted(here / "int4.onnx", tokens) >= PREDICTED_BY_MATMUL_N_BITS - 3


def test_packed_weights_give_the_same_bytes_from_less_dram(tutorial, greedy):
    model, tokens = tutorial[0] / "int4.onnx", greedy["tokens"][:5]
    packed, plain = fed(model, tokens), fed(model, tokens, set={"conv.int4_weights": False})
    assert np.array_equal(packed.outputs["logits"], plain.outputs["logits"])
    weights = 260_000
    assert plain.dram_bytes - packed.dram_bytes > 0.4 * weights


def test_the_rtl_agrees_on_packed_weights():
    config = ROOT / "tests/processors/lean.yaml"
    assert takt.verify(TFLITE_INT4, config=config, inputs=[TFLITE_INT4.with_suffix(".in0.npy")])


@pytest.mark.parametrize(("model", "bits"), [("int8.onnx", 8), ("int4.onnx", 4)])
def test_a_float_model_is_timed_as_it_would_be_quantised(tutorial, model, bits):
    quantised = takt.run(tutorial[0] / model, config="kv260", context=64)
    floats = takt.run(STORIES, config="kv260", context=64, weight_bits=bits)
    assert floats.cycles == pytest.approx(quantised.cycles, rel=0.02)
    assert quantised.tokens_per_second == pytest.approx(250e6 / quantised.cycles)


def test_matmul_n_bits_keeps_its_codes(tutorial, greedy):
    came = STORIES.with_name("stories260k_step_ts_int4.onnx")
    for bits in (4, 8):
        chosen = {"weight_bits": 8} if bits == 8 else {}
        takt.quantize(came, tutorial[0] / "tokens.npy", f"{bits}.onnx", **chosen)
    steps = {"input_ids": np.reshape(greedy["tokens"][:-1], (-1, 1, 1))}
    exact = takt.run(came, config="full_fp32", steps=True, inputs=steps).outputs["logits"]
    four, eight = (fed(f"{bits}.onnx", greedy["tokens"]) for bits in (4, 8))
    errors = [np.linalg.norm(run.outputs["logits"] - exact) for run in (four, eight)]
    # Rounding it to 4 bits afresh would double the error.
    assert errors[0] < 1.25 * errors[1]
    assert four.dram_bytes < eight.dram_bytes - 100_000
    assert takt.run(came, config="kv260", context=64).dram_bytes == pytest.approx(
        four.dram_bytes, rel=0.02
    )


def test_a_cache_that_the_host_gives_is_extended_in_place(tutorial, greedy):
    model, random = tutorial[0] / "int8.onnx", np.random.default_rng(0)
    names = [f"past_key_values.{n}.{part}" for n in range(5) for part in ("key", "value")]
    inputs = {name: random.normal(0, 0.1, (1, 4, 64, 8)).astype(np.float32) for name in names}
    inputs |= {"input_ids": [[1]], "position_ids": [[0]], "attention_mask": [[0] * 64 + [1]]}
    with pytest.warns(takt.TaktWarning, match=r"the host runs .{0,200} \d+ more and .{0,200}$"):
        whole = takt.run(model, config="kv260", inputs=inputs)
    first = fed(model, greedy["tokens"][:2]).outputs["logits"][0]
    assert np.array_equal(whole.outputs["logits"], first)
    for name in names:
        present = whole.outputs[name.replace("past_key_values", "present")]
        assert np.abs(present[:, :, :64] - inputs[name]).max() < 0.2
    assert whole.dram_bytes <= takt.run(model, config="kv260", context=64).dram_bytes


@pytest.mark.parametrize(("bits", "most"), [(8, 3_000_000), (4, 1_800_000)])
@pytest.mark.parametrize("state", [{}, {"context": 511}])
def test_a_step_of_llama_is_bound_by_its_weights(bits, most, state):
    model = CORPUS / "large/llama_135m_step_512_dynamo.onnx"
    assert takt.run(model, config="kv260", weight_bits=bits, **state).cycles <= most


def test_tflite_int4_is_packed_and_exact():
    packed = takt.run(TFLITE_INT4, config="kv260", inputs=[TFLITE_INT4.with_suffix(".in0.npy")])
    assert np.array_equal(packed.outputs[0], np.load(TFLITE_INT4.with_suffix(".out0.npy")))
    plain = takt.run(TFLITE_INT4, config="kv260", set={"conv.int4_weights": False})
    fewer, more = (run.activity["dram"]["weights"]["read_bytes"] for run in (packed, plain))
    assert fewer < 0.9 * more
