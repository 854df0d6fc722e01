#!/usr/bin/env python3
"""prove.py FIRST.json SECOND.json

Proves that two word-level Yosys netlists give the same outputs for every sequence of inputs, once
each register has been loaded. Multipliers defeat SAT, so this uses algebra: each output word
becomes a polynomial in the input bits of earlier cycles, and the two must have equal coefficients.
The method is sound but not complete: it may fail on netlists that are equal.
"""

import json
import sys
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cache
from pathlib import Path
from typing import Any

Polynomial = dict[frozenset[int], int]  # a coefficient for each product of variables, all 0 or 1
Net = int | str
Json = dict[str, Any]
# A chain of steps back from now, each to the last earlier cycle in which some enable was on.
Time = tuple[Hashable, ...]

NOW: Time = ()
ONE: Polynomial = {frozenset(): 1}
VARIABLES: dict[Hashable, int] = {}  # by meaning, so that both netlists share them


def variable(*meaning: Hashable) -> Polynomial:
    return {frozenset([VARIABLES.setdefault(meaning, len(VARIABLES))]): 1}


def frozen(value: Polynomial) -> Hashable:
    return frozenset(value.items())


def total(terms: Iterable[tuple[int, Polynomial]]) -> Polynomial:
    result: Polynomial = defaultdict(int)
    for weight, term in terms:
        for factors, coefficient in term.items():
            result[factors] += weight * coefficient
    return {factors: coefficient for factors, coefficient in result.items() if coefficient}


def product(a: Polynomial, b: Polynomial) -> Polynomial:
    return total((x, {f | g: y}) for f, x in a.items() for g, y in b.items())


def wrapped(value: Polynomial, width: int) -> Polynomial:
    """The same modulo 2^width, with the smallest coefficients."""
    half = 1 << width - 1
    return total([(1, {f: (x + half) % (2 * half) - half for f, x in value.items()})])


def bits_of(value: Polynomial, width: int) -> list[Polynomial]:
    """New variables for all bits but the lowest, which is the value less the others."""
    value = wrapped(value, width)
    lowest = sum(x for f, x in value.items() if x < 0 or not f)
    highest = sum(x for f, x in value.items() if x > 0 or not f)
    weights = [1 << k for k in range(width)]
    if not 0 <= lowest <= highest < 1 << width:
        # Two's complement, with as many more bits as hold any overflow.
        size = max(width, 2, max(-lowest - 1, highest).bit_length() + 1)
        weights = [1 << k for k in range(size - 1)] + [-1 << size - 1]
    key = frozen(value)
    upper = [variable("bit", key, k, weight) for k, weight in enumerate(weights) if k > 0]
    rest = total(zip(weights[1:], upper))
    return [total([(1, value), (-1, rest)]), *upper][:width]


class Netlist:
    def __init__(self, path: str) -> None:
        modules = json.loads(Path(path).read_text(encoding="utf-8"))["modules"].values()
        top = next(module for module in modules if "top" in module["attributes"])
        self.cells: Json = top["cells"]
        self.inputs: dict[Net, tuple[str, int]] = {}
        self.outputs: dict[str, list[Net]] = {}
        for name, port in top["ports"].items():
            if port["direction"] == "input":
                self.inputs |= {net: (name, k) for k, net in enumerate(port["bits"])}
            else:
                self.outputs[name] = port["bits"]
        self.drivers = {
            net: (name, k)
            for name, cell in self.cells.items()
            for k, net in enumerate(cell["connections"].get("Y") or cell["connections"]["Q"])
        }
        self.evaluate = cache(self.cell_bits)

    def bit(self, net: Net, when: Time) -> Polynomial:
        """A net's value at that time."""
        if net in ("0", "1"):
            return ONE if net == "1" else {}
        if net in self.inputs:
            return variable("input", self.inputs[net], when)
        if net not in self.drivers:
            sys.exit("an output depends on unknown bits")
        name, k = self.drivers[net]
        if self.cells[name]["type"] in ("$dff", "$dffe"):
            return self.register_bit(self.cells[name], k, when)
        return self.evaluate(name, when)[k]

    def register_bit(self, cell: Json, k: int, when: Time) -> Polynomial:
        ports = cell["connections"]
        settings = {key: int(text, 2) for key, text in cell["parameters"].items()}
        if self.inputs.get(ports["CLK"][0]) != ("clk_i", 0) or not settings["CLK_POLARITY"]:
            sys.exit("a register has another clock")
        enable = self.bit(ports["EN"][0], NOW) if "EN" in ports else ONE
        return self.bit(ports["D"][k], (*when, (frozen(enable), settings.get("EN_POLARITY", 1))))

    def word(self, nets: list[Net], when: Time) -> Polynomial:
        return wrapped(total((1 << k, self.bit(n, when)) for k, n in enumerate(nets)), len(nets))

    def cell_bits(self, name: str, when: Time) -> list[Polynomial]:
        cell = self.cells[name]
        kind, ports = cell["type"], cell["connections"]
        width = len(ports["Y"])

        def operand(port: str) -> list[Net]:
            signed = int(cell["parameters"].get(f"{port}_SIGNED", "0"), 2)
            nets: list[Net] = ports[port]
            return (nets + [nets[-1] if signed else "0"] * width)[:width]

        if kind in ("$add", "$sub", "$mul"):
            a, b = (self.word(operand(port), when) for port in "AB")
            if kind == "$sub" and b:
                # A pre-adder's result wraps. As unknown bits, it keeps its product's range tight.
                difference = frozen(wrapped(total([(1, a), (-1, b)]), width))
                return [variable("difference", difference, k) for k in range(width)]
            return bits_of(product(a, b) if kind == "$mul" else total([(1, a), (1, b)]), width)
        if kind not in ("$and", "$mux"):
            sys.exit(f"{name}: there is no rule for {kind}")
        pairs = [(self.bit(x, when), self.bit(y, when)) for x, y in zip(operand("A"), operand("B"))]
        if kind == "$and":
            return [product(a, b) for a, b in pairs]
        select = self.bit(ports["S"][0], when)
        return [
            total([(1, a), (1, product(select, b)), (-1, product(select, a))]) for a, b in pairs
        ]


def main() -> int:
    first, second = (Netlist(path) for path in sys.argv[1:3])
    for name in first.outputs.keys() | second.outputs.keys():
        ours, theirs = first.outputs[name], second.outputs[name]
        if len(ours) != len(theirs) or first.word(ours, NOW) != second.word(theirs, NOW):
            sys.exit(f"{name} is not proved equal")
    return 0


if __name__ == "__main__":
    sys.exit(main())
