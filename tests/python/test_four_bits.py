"""Weights of 4 bits in a small CNN, from `quantize` to the processor."""

from pathlib import Path

import numpy as np
import pytest

import takt

pytestmark = pytest.mark.filterwarnings("ignore:the host runs")

NETWORK = """
inputs: {x: [1, 3, 4, 4]}
weights: wide
layers:
- conv: {name: first, channels: 64, kernel: 1, activation: relu}
- conv: {name: second, channels: 70, kernel: 3, activation: relu}
- flatten
- fc: {name: y, outputs: 128}
"""
SHAPES = {"first": (64, 3, 1, 1), "second": (70, 64, 3, 3), "y": (128, 280)}
NARROWED = 70 * 64 * 9 + 128 * 280


@pytest.fixture
def frames():
    random = np.random.default_rng(2)
    Path("wide.yaml").write_text(NETWORK)
    Path("wide").mkdir()
    for name, shape in SHAPES.items():
        # Groups differ in size, and one channel is dead.
        weights = random.normal(size=shape) * random.uniform(0.3, 1, (1, *shape[1:]))
        weights[1] = 0
        np.save(f"wide/{name}.weight.npy", weights.astype(np.float32))
        np.save(f"wide/{name}.bias.npy", random.normal(size=shape[0]).astype(np.float32))
    data = random.normal(size=(8, 3, 4, 4)).astype(np.float32)
    takt.quantize("wide.yaml", data, "int4.onnx", weight_bits=4)
    return data


def error(got, wanted):
    return np.linalg.norm(got.outputs[0] - wanted.outputs[0]) / np.linalg.norm(wanted.outputs[0])


def test_the_file_computes_nearly_what_the_floats_do(frames):
    def run(network, config):
        return takt.run(network, config=config, inputs=[frames[:1]])

    as_defined = run("int4.onnx", "full_fp32")
    assert error(as_defined, run("wide.yaml", "full_fp32")) < 0.13
    assert error(run("int4.onnx", "kv260"), as_defined) < 0.01


@pytest.mark.parametrize(
    ("settings", "bytes_saved"),
    [
        ({}, 0.4),
        ({"conv.taps": 16, "conv.weight_memory": 8192}, 0.3),
        # Steps that cross groups stay in bytes, and only the code differs.
        ({"conv.taps": 24}, -0.01),
        ({"conv.taps": 64}, -0.01),
    ],
)
def test_packing_changes_no_byte_of_the_results(frames, settings, bytes_saved):
    def run(packs):
        keys = settings | {"conv.int4_weights": packs}
        return takt.run("int4.onnx", config="kv260", set=keys, inputs=[frames[:1]])

    packed, plain = run(True), run(False)
    assert np.array_equal(packed.outputs[0], plain.outputs[0])
    assert plain.dram_bytes - packed.dram_bytes >= bytes_saved * NARROWED


def test_runs_sweeps_and_workloads_time_what_quantize_writes(frames):
    cycles = takt.run("wide.yaml", config="kv260", weight_bits=4).cycles
    assert cycles == pytest.approx(takt.run("int4.onnx", config="kv260").cycles, rel=0.02)
    assert cycles < takt.run("wide.yaml", config="kv260").cycles

    Path("w.yaml").write_text("networks: [{network: wide.yaml, weight_bits: 4}]\n")
    assert takt.run(workload="w.yaml", config="kv260").cycles == cycles
    networks = [{"network": "wide.yaml", "weight_bits": 4}]
    takt.sweep({"networks": networks, "base": "kv260", "sweep": {"conv.taps": [32]}}, db="r.db")
    assert takt.results("r.db")[0]["cycles"] == cycles


@pytest.mark.parametrize(
    ("network", "options", "message"),
    [
        ("wide.yaml", {"weight_bits": 3}, "expected 4 or 8"),
        ("wide.yaml", {"weight_bits": 4, "config": "full_fp32"}, "computes in floats"),
        ("int4.onnx", {"weight_bits": 8, "config": "kv260"}, "quantised already"),
    ],
)
def test_weight_bits_that_cannot_apply_are_refused(frames, network, options, message):
    with pytest.raises(takt.InputError, match=message):
        takt.run(network, **options)


def test_a_context_is_only_for_a_decoder(frames):
    with pytest.raises(takt.InputError, match="is for a decoder"):
        takt.quantize("wide.yaml", frames, "other.onnx", context=8)
