"""Each verb's keywords, for type checkers and editors. docs/commands.md says what they mean."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Callable, Literal, TypedDict, Union

from ._listener import Progress

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

File = Union[str, PathLike[str]]
Values = Union[File, "ArrayLike"]
Inputs = Union[Values, Sequence[Values], Mapping[str, Values]]
Shape = Union[str, Sequence[int]]


class CallOptions(TypedDict, total=False):
    progress: Callable[[Progress], object] | bool | None


class _Processor(TypedDict, total=False):
    config: File | Mapping[str, object]
    set: Mapping[str, object] | Sequence[str]


class ImportOptions(CallOptions, total=False):
    weights: File
    input_shape: Shape | Sequence[Shape] | Mapping[str, Shape]
    outputs: str | Sequence[str]
    resize: Literal["stretch", "crop", "none"]
    channel_order: Literal["rgb", "bgr"]
    mean: float | Sequence[float]
    scale: float | Sequence[float]
    context: int
    weight_bits: Literal[4, 8]


class ShapingOptions(ImportOptions, _Processor, total=False):
    strict: bool
    frames: int
    state: Mapping[str, str]
    input_nv12: Literal["bt601", "bt709", "bt601-full", "bt709-full"]
    input_type: str
    input_layout: Literal["nchw", "nhwc"]
    input_gap: int


class NetworkOptions(ShapingOptions, total=False):
    inputs: Inputs
    seed: int
    steps: bool


class BackendOptions(TypedDict, total=False):
    backend: Literal["tlm", "rtl", "board"]
    port: File


class LoadOptions(NetworkOptions, BackendOptions, total=False):
    pass


class RunOptions(LoadOptions, total=False):
    workload: File
    labels: Values
    class_names: File
    output_dir: File
    report: File
    trace: File
    action_counts: File
    rows_alone: bool
    boxes: Literal["yolov5", "yolov8", "rows"]
    compare: File
    compare_weights: File


class CompileOptions(NetworkOptions, total=False):
    timing_only: bool


class VerifyOptions(NetworkOptions, total=False):
    stalls: int
    waveform: File


class QuantizeOptions(ImportOptions, _Processor, total=False):
    method: Literal["minmax", "percentile"]
    percentile: float


class SweepOptions(CallOptions, total=False):
    jobs: int
    shard: str
    slurm: bool
    tasks: int
    sbatch: Sequence[str]


class ResultsOptions(CallOptions, total=False):
    pareto: bool
    best: int
    point: int | Literal["best"]
    network: str
    all: bool


class OptimizeOptions(CallOptions, total=False):
    config: File
    set: Mapping[str, object] | Sequence[str]
    workload: File
    fps: float
    watts: float
    each: bool
    strict: bool
    board: File
    budget: int
    seed: int
    jobs: int
    output: File
    db: File


class ExplainOptions(ShapingOptions, total=False):
    workload: File
    jobs: int


class EmitOptions(CallOptions, _Processor, total=False):
    db: File
    point: int | Literal["best"]
    network: File
    name: str
    control: Literal["register", "port"]
    status: Literal["register", "port"]
    input_stream: Literal["register", "port", "none"]
    output_stream: Literal["register", "port", "none"]
    force: bool
