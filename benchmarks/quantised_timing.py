#!/usr/bin/python3
"""quantised_timing.py [GROUP or case-name prefix ...]

Quantises each float model of the corpus on its own inputs, and compares the cycles of the result
with those of a timing-only run of the float model. Fails if any differ by more than 2%. Models that
the quantiser or the processor refuses are listed, and not compared.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

GROUPS = ["core", "edge", "onnx", "caffe", "tf", "tflite", "recurrent", "transformer", "vision"]
MOST_DIFFERENCE = 0.02

Json = dict[str, Any]


class Refused(Exception):
    pass


def takt(options: argparse.Namespace, *words: str | Path) -> Json:
    run = subprocess.run([options.takt, *words, "--json"], capture_output=True, text=True)
    if run.returncode == 2:
        raise Refused(" ".join(run.stderr.split())[:200])
    run.check_returncode()
    result: Json = json.loads(run.stdout)
    return result


def each(option: str, values: list[Any]) -> list[str]:
    return [word for value in values for word in (option, str(value))]


def compare(case: Json, options: argparse.Namespace, folder: Path) -> tuple[Json, Json]:
    """The timing-only run of the float model, and the run of its quantisation with values."""
    inputs = [options.corpus / file for file in case["inputs"]]
    shapes = ["x".join(map(str, np.load(file).shape)) for file in inputs]
    shaped = each("--input-shape", [shape for shape in shapes if shape])
    model = [options.corpus / case["model"], *case.get("args", []), *shaped]
    if "weights" in case:
        model += ["--weights", options.corpus / case["weights"]]
    if names := [output["name"] for output in case["outputs"] if "name" in output]:
        model += ["--outputs", ",".join(names)]
    processor = ["--config", options.config, *each("--set", options.set)]
    timed = takt(options, "run", *model, *processor)
    file = folder / "int8.onnx"
    takt(options, "quantize", *model, *each("--calibration", inputs), "-o", file)
    return timed, takt(options, "run", file, *shaped, *processor, *each("--input", inputs))


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("only", nargs="*", default=GROUPS)
    parser.add_argument("--takt", default=root / "build/takt")
    parser.add_argument("--corpus", type=Path, default=root.parent / "shared/corpus")
    parser.add_argument("--config", default="kv260")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()

    prefixes = tuple(word for word in options.only if "/" in word)
    differences = []
    for case in json.loads((options.corpus / "cases.json").read_text()):
        chosen = case["group"] in options.only or case["name"].startswith(prefixes)
        if not chosen or case["rule"] != "float":
            continue
        try:
            with tempfile.TemporaryDirectory() as folder:
                timed, quantised = compare(case, options, Path(folder))
        except Refused as reason:
            print(f"{case['name']:50} {reason}", flush=True)
            continue
        differences.append(timed["cycles"] / quantised["cycles"] - 1)
        cycles = f"{timed['cycles']:10} {quantised['cycles']:10}"
        print(f"{case['name']:50} {cycles} {differences[-1]:+7.2%}", flush=True)
    if not differences:
        parser.error("no model was compared")
    worst = max(map(abs, differences))
    print(f"{len(differences)} compared, {differences.count(0)} equal, at most {worst:.2%} apart")
    return int(worst > MOST_DIFFERENCE)


if __name__ == "__main__":
    sys.exit(main())
