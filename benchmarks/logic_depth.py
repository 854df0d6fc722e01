#!/usr/bin/env python3
"""logic_depth.py NETLIST.json LEVELS WIDE_LEVELS

Prints the most LUTs on a path between registers of a Xilinx netlist, for each module in which
such a path ends, and fails if any has more than LEVELS. A read of LUT memory counts as a LUT.
Carry chains, the multiplexers between LUTs and DSP slices without registers count as none.

It then lists the enables and resets of at least 256 flip-flops or RAMs that do not come straight
from a register, and fails if any has more than WIDE_LEVELS.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

Net = tuple[int, int | str]  # an instance, and a bit of its module
Json = dict[str, Any]

WIDE = 256


def passes(cell: Json, source: str, target: str) -> int | None:
    """The levels from one of a primitive's inputs to an output, or None through a register."""
    kind: str = cell["type"]
    if kind.startswith("LUT"):
        return 1
    if re.match("INV|MUXF|CARRY|[IO]BUF", kind):
        return 0
    if re.match(r"RAM\d+M", kind):
        return 1 if source == "ADDR" + target[-1] else None
    if re.match(r"RAM\d+X", kind):
        return 1 if re.match("DPRA" if target == "DPO" else "A", source) else None
    if kind.startswith("DSP") and int(cell["parameters"].get("PREG", "1"), 2) == 0:
        return 0
    return None


class Netlist:
    def __init__(self, modules: dict[str, Json]) -> None:
        self.modules = modules
        self.instances: list[tuple[str, str]] = []  # path and module
        self.sources: dict[Net, list[tuple[Net, int]]] = defaultdict(list)
        self.ends: list[Net] = []
        self.controls: list[Net] = []  # enables and resets, once for each cell
        self.depths: dict[Net, tuple[int, Net]] = {}
        top = next(name for name, module in modules.items() if "top" in module["attributes"])
        self.add_instance("", top)

    def add_instance(self, path: str, name: str) -> int:
        own = len(self.instances)
        self.instances.append((path, name))
        for label, cell in self.modules[name]["cells"].items():
            child = self.modules.get(cell["type"])
            if child is None or child["attributes"].keys() & {"blackbox", "whitebox"}:
                self.add_primitive(own, cell)
                continue
            inner = self.add_instance(f"{path}.{label}", cell["type"])
            for port, bits in cell["connections"].items():
                for outside, inside in zip(bits, child["ports"][port]["bits"]):
                    if child["ports"][port]["direction"] == "input":
                        self.sources[inner, inside].append(((own, outside), 0))
                    else:
                        self.sources[own, outside].append(((inner, inside), 0))
        return own

    def add_primitive(self, own: int, cell: Json) -> None:
        ports, directions = cell["connections"], cell["port_directions"]
        for source in (port for port in ports if directions[port] == "input"):
            self.ends += [(own, bit) for bit in ports[source] if self.is_clocked(cell)]
            if re.match("FD|RAM", cell["type"]) and source in ("CE", "R", "S", "WE"):
                self.controls += [(own, bit) for bit in ports[source]]
            for target in (port for port in ports if directions[port] == "output"):
                levels = passes(cell, source, target)
                if levels is None:
                    continue
                for bit in ports[target]:
                    self.sources[own, bit] += [((own, b), levels) for b in ports[source]]

    @staticmethod
    def is_clocked(cell: Json) -> bool:
        return re.match("FD|RAM|URAM|SRL|DSP", cell["type"]) is not None

    def depth(self, net: Net) -> tuple[int, Net]:
        """With the net at which the deepest path to it starts."""
        if net not in self.depths:
            self.depths[net] = best = (0, net)
            if isinstance(net[1], int):  # else a constant
                for source, levels in self.sources.get(net, []):
                    deepest, start = self.depth(source)
                    if deepest + levels >= best[0]:
                        best = (deepest + levels, start)
            self.depths[net] = best
        return self.depths[net]

    def origin(self, net: Net) -> Net:
        """Follows a net back through ports and inverters."""
        sources = self.sources.get(net, [])
        return self.origin(sources[0][0]) if len(sources) == 1 and sources[0][1] == 0 else net

    def name(self, net: Net) -> str:
        path, module = self.instances[net[0]]
        wires = self.modules[module]["netnames"]
        names = [n for n, wire in wires.items() if net[1] in wire["bits"]]
        return f"{path}.{min(names, key=lambda n: (n.startswith('$'), len(n)))}"[1:][-70:]


def main() -> int:
    sys.setrecursionlimit(100000)
    with Path(sys.argv[1]).open(encoding="utf-8") as file:
        netlist = Netlist(json.load(file)["modules"])
    worst: dict[str, tuple[int, Net, Net]] = {}
    for end in netlist.ends:
        found = re.search(r"takt_\w+", netlist.instances[end[0]][1])
        module = found[0] if found else "top level"
        levels, start = netlist.depth(end)
        if levels > worst.get(module, (0,))[0]:
            worst[module] = (levels, start, end)
    for module, (levels, start, end) in sorted(worst.items(), key=lambda item: -item[1][0]):
        print(f"{levels:2} {module:24} {netlist.name(start)} -> {netlist.name(end)}")
    too_deep = any(levels > int(sys.argv[2]) for levels, _, _ in worst.values())

    print("Wide enables and resets behind LUTs:")
    for net, loads in Counter(map(netlist.origin, netlist.controls)).most_common():
        levels = netlist.depth(net)[0]
        if loads >= WIDE and levels > 0:
            print(f"{levels:2} {loads:5} loads {netlist.name(net)}")
            too_deep |= levels > int(sys.argv[3])
    return int(too_deep)


if __name__ == "__main__":
    sys.exit(main())
