#!/usr/bin/env python3
"""Doubles a memory, a queue or the bandwidth of random processors, and lists what got slower.

A chain starts from a preset whose keys are scaled at random, and doubles one key after another, so
that each simulation ends one doubling and begins the next. The exit status is 1 if any doubling
costs more than 3%.
"""

import argparse
import collections
import itertools
import json
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

TAKT = os.environ.get("TAKT", str(Path(__file__).resolve().parent.parent / "build" / "takt"))
NETWORKS = ["lenet", "resnet18", "mobilenet_v1", "mobilenet_v2"]
PRESETS = ["kv260", "zcu102_int8", "zcu102_mma", "pynq_z2", "mma64", "zcu102_single"]
# The endings of keys, and the largest value that each is doubled to.
CAPACITIES = {
    "loop_memory": 1 << 20,
    "_memory": 1 << 23,
    ".accumulators": 4096,
    ".outstanding": 64,
    ".queue_depth": 256,
    ".blocks": 64,
    ".bandwidth_gbps": 10000,
}
WIDTHS = {".threads": 256, ".taps": 16, "vector.lanes": 256, "bus.ports": 8}
CHAIN_LENGTH = 10
ALLOWED_LOSS = 0.03

Point = dict[str, float]


class Doubling(NamedTuple):
    loss: float
    network: str
    preset: str
    key: str
    before: Point  # the keys that differ from the preset's


def flattened(config: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in config.items():
        if not isinstance(value, dict):
            yield prefix + name, value
        elif value.get("enabled", True):
            yield from flattened(value, f"{prefix}{name}.")


def limit_of(key: str, limits: dict[str, int]) -> int:
    return next((limit for ending, limit in limits.items() if key.endswith(ending)), 0)


def varied_keys(preset: str) -> Point:
    shown = subprocess.check_output([TAKT, "config", "show", "--config", preset, "--json"])
    keys = flattened(json.loads(shown)["config"])
    return {key: value for key, value in keys if limit_of(key, CAPACITIES | WIDTHS) and value}


def chain_from(preset: Point, doubled: dict[str, int], rng: random.Random) -> list[Point]:
    point = dict(preset)
    for key, value in preset.items():
        scaled = value * rng.choice(
            [0.5, 1, 1] if limit_of(key, WIDTHS) else [1 / 8, 1 / 4, 1 / 2, 1, 1, 2]
        )
        point[key] = scaled if key.endswith("gbps") else max(1, int(scaled))
    chain = [point]
    for _ in range(CHAIN_LENGTH):
        keys = [key for key, value in point.items() if 2 * value <= limit_of(key, doubled)]
        if not keys:
            break
        key = rng.choice(keys)
        point = point | {key: 2 * point[key]}
        chain.append(point)
    return chain


def cycles_of(network: str, preset: str, points: list[Point], workers: int) -> list[int | None]:
    """None stands for a point that is invalid, or too small for the network."""
    keys = list(points[0])
    distinct = list(dict.fromkeys(tuple(point.values()) for point in points))
    sweep = {"networks": [network], "base": preset, "sweep": {", ".join(keys): distinct}}
    with tempfile.TemporaryDirectory() as folder:
        file, database = Path(folder, "sweep.yaml"), Path(folder, "results.db")
        file.write_text(json.dumps(sweep))
        command = [TAKT, "sweep", str(file), "--db", str(database), "-j", str(workers)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode > 1:
            sys.exit(done.stderr)
        with closing(sqlite3.connect(database)) as results:
            rows = results.execute(
                "SELECT cycles, status, reason FROM results ORDER BY point"
            ).fetchall()
    for _, status, reason in rows:
        if status == "failed":
            sys.exit(f"{network} on {preset}: {reason}")
    cycles = dict(zip(distinct, (row[0] for row in rows), strict=True))
    return [cycles[tuple(point.values())] for point in points]


def doublings_of(
    network: str, preset: str, count: int, options: argparse.Namespace
) -> list[Doubling]:
    rng = random.Random(f"{options.seed} {Path(network).name} {preset}")
    base = varied_keys(preset)
    found: list[Doubling] = []
    while len(found) < count:
        wanted = -((len(found) - count) // CHAIN_LENGTH)
        chains = [
            chain_from(base, WIDTHS if options.widths else CAPACITIES, rng) for _ in range(wanted)
        ]
        cycles = iter(cycles_of(network, preset, list(itertools.chain(*chains)), options.workers))
        known = len(found)
        for chain in chains:
            timed = [(point, next(cycles)) for point in chain]
            for (before, old), (after, new) in itertools.pairwise(timed):
                if old and new:
                    key = next(key for key in before if before[key] != after[key])
                    changed = {key: value for key, value in before.items() if value != base[key]}
                    found.append(
                        Doubling(new / old - 1, network, preset, key, changed | {key: before[key]})
                    )
        if len(found) == known and wanted > 2:
            break  # the preset cannot run this network
    return found[:count]


def report(doublings: list[Doubling]) -> bool:
    cliffs = sorted((d for d in doublings if d.loss > ALLOWED_LOSS), key=lambda d: -d.loss)
    for d in cliffs:
        settings = " ".join(f"--set {key}={value}" for key, value in d.before.items())
        command = f"takt run {d.network} --config {d.preset} {settings}"
        print(f"{d.loss:+.1%} from doubling {d.key}: {command}")
    for key, count in collections.Counter(d.key for d in cliffs).most_common():
        print(f"{key}: {count} of {sum(d.key == key for d in doublings)}")
    over = ", ".join(
        f"{sum(d.loss > bar for d in doublings)} over {bar:.0%}"
        for bar in (0.01, ALLOWED_LOSS, 0.1)
    )
    print(
        f"{len(doublings)} doublings: {over}; the worst costs {max(d.loss for d in doublings):.1%}"
    )
    return not cliffs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("networks", nargs="*", default=NETWORKS)
    parser.add_argument("--presets", nargs="+", default=PRESETS)
    parser.add_argument("--count", type=int, default=10000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    parser.add_argument(
        "--widths", action="store_true", help="double threads, taps, lanes and ports instead"
    )
    options = parser.parse_args()
    networks = [str(Path(n).resolve()) if Path(n).is_file() else n for n in options.networks]
    pairs = list(itertools.product(networks, options.presets))
    doublings: list[Doubling] = []
    for done, (network, preset) in enumerate(pairs):
        share = (options.count - len(doublings)) // (len(pairs) - done)
        doublings += doublings_of(network, preset, share, options)
    return 0 if report(doublings) else 1


if __name__ == "__main__":
    sys.exit(main())
