"""The results of the verbs. Each is the JSON document of its command, as a dict."""

from __future__ import annotations

import html
import io
import json
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _native
from ._listener import Listener
from .errors import InputError

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Record(dict[str, Any]):
    """A JSON object whose members are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"there is no '{name}'; the fields are {', '.join(self)}")
        return self[name]

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self)]


def parse_record(text: str) -> Record:
    record: Record = json.loads(text, object_hook=Record)
    return record


def in_frame(page: str) -> str:
    """A whole page, to show inside a notebook's."""
    return (
        f'<iframe srcdoc="{html.escape(page)}" sandbox="allow-scripts allow-downloads" '
        'style="width: 100%; height: 720px; border: 0"></iframe>'
    )


class Result(Record):
    """It prints as its command does."""

    def __init__(self, answer: _native.Answer) -> None:
        super().__init__(parse_record(answer.json))
        self._text = answer.text.rstrip()

    def __repr__(self) -> str:
        return self._text

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self._text)


class Outputs(list["NDArray[Any]"]):
    """A run's arrays, by position or by name."""

    def __init__(self, named: list[tuple[str, bytes]]) -> None:
        self.names = [name for name, _ in named]
        if named:
            import numpy as np

            self.extend(np.load(io.BytesIO(content)) for _, content in named)

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key not in self.names:
            raise KeyError(f"there is no output {key!r} among {self.names}")
        return super().__getitem__(self.names.index(key) if isinstance(key, str) else key)


class RunResult(Result):
    """`outputs` holds the arrays, and the item `["outputs"]` the files that were written."""

    cycles: int
    frames: int
    frames_per_second: float
    tokens_per_second: float  # only a decoder has it
    macs: int
    dram_bytes: int
    fits: bool
    exceeds: list[Record]
    resources: Record
    layers: list[Record]

    def __init__(self, run: _native.Run | _native.Workload) -> None:
        super().__init__(run.answer())
        self._run: _native.Run | _native.Workload | None = run
        self.outputs = Outputs(run.outputs() if isinstance(run, _native.Run) else [])

    @cached_property
    def html(self) -> str:
        """The interactive timing report, as one page."""
        if self._run is None:
            raise InputError("a result that was pickled has a report only if it was read before")
        return self._run.html(Listener())

    def _repr_html_(self) -> str | None:
        try:
            return in_frame(self.html)
        except InputError:  # a board keeps no timeline
            return None

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_run": None}


class CheckResult(Result):
    """True if the processor can run the network."""

    passed: bool
    failure: str | None
    layers: list[Record]

    def __bool__(self) -> bool:
        return self.passed


class CompileResult(Result):
    file: str | None
    has_values: bool
    dram_bytes: int
    regions: list[Record]


class VerifyResult(Result):
    """True if the models and the RTL agree."""

    equal: bool
    difference: str | None
    cycles: int
    rtl_cycles: int
    compared_with_itself: list[Record]

    def __bool__(self) -> bool:
        return self.equal


class QuantizeResult(Result):
    file: str
    layers: list[Record]


class ReportResult(Result):
    def __init__(self, answer: _native.Answer, page: str) -> None:
        super().__init__(answer)
        self.html = page

    def _repr_html_(self) -> str:
        return in_frame(self.html)


class SweepResult(Result):
    """`front` is what the command prints as JSON."""

    points: int
    simulated: int
    reused: int
    best: list[Record]
    front: list[Record]
    findings: list[str]


class OptimizeResult(Result):
    """True if the goal is met. Otherwise it describes the nearest design."""

    met: bool
    frames_per_second: float
    resources: Record
    config: Record

    def __bool__(self) -> bool:
        return self.met


class ExplainResult(Result):
    doublings: list[Record]


class EmitResult(Result):
    folder: str
    cycles: int
