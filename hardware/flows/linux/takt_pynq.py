"""A Takt processor under PYNQ, through the C driver. PYNQ allocates the memory.

Build the driver beside this file, and keep the bitstream's .hwh beside the bitstream:

    cc -O2 -shared -fPIC driver/takt.c driver/takt_mapped.c driver/takt_linux.c -o linux/libtakt.so

    processor = Processor("build/accelerator.bit")
    network = processor.load("image.bin")
    (scores,) = network.run(pixels)
"""

from __future__ import annotations

import ctypes as c
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pynq

_driver = c.CDLL(str(Path(__file__).resolve().with_name("libtakt.so")))
_driver.takt_explain.restype = c.c_char_p
_driver.takt_cycles.restype = c.c_uint64
_driver.takt_linux_attach.restype = c.c_void_p
_driver.takt_linux_attach.argtypes = [c.c_void_p, c.c_void_p, c.c_uint64, c.c_uint64]
_ABORT_TIMEOUT_US = 1_000_000


class DriverError(RuntimeError):
    """`code` is the driver's takt_result."""

    def __init__(self, code: int) -> None:
        super().__init__(_driver.takt_explain(code).decode())
        self.code = code


def _check(code: int) -> None:
    if code != 0:
        raise DriverError(code)


class _Part(c.Structure):
    _fields_ = (("length", c.c_uint32), ("scale", c.c_float), ("zero_point", c.c_int32))


class Tensor(c.Structure):
    """An input or an output: takt_tensor of takt_image.h."""

    _fields_ = (
        ("name", c.c_char * 64),
        ("type", c.c_char * 8),
        ("_place", c.c_uint64 * 3),
        ("_shape", c.c_uint64 * 8),
        ("_strides", c.c_int64 * 8),
        ("_axes", c.c_uint32),
        ("_element_bytes", c.c_uint32),
        ("scale", c.c_float),
        ("zero_point", c.c_int32),
        ("softmax_axis", c.c_int32),
        ("softmax_beta", c.c_float),
        ("is_state", c.c_uint32),
        ("_padded_axis", c.c_int32),
        ("_count_address", c.c_uint64),
        ("_parts", c.c_uint32),
        ("_parts_axis", c.c_uint32),
        ("_part", _Part * 8),
    )

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self._shape[: self._axes])

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self.type.decode().replace("fp", "float"))

    def stored(self, values: Any) -> Any:
        """Real values are quantised if the tensor is of integers. Its own type passes as it is."""
        array = np.asarray(values)
        if array.shape not in (self.shape, self.shape[1:]) or array.size != np.prod(self.shape):
            raise ValueError(f"{self.name!r} takes the shape {self.shape}, not {array.shape}")
        if array.dtype != self.dtype and self.dtype.kind in "iu":
            limits = np.iinfo(self.dtype)
            array = np.clip(np.rint(array / self.scale) + self.zero_point, limits.min, limits.max)
        return np.ascontiguousarray(array, self.dtype)

    def real(self, stored: Any) -> Any:
        """What an output's stored values stand for, after any softmax that is left to the host."""
        scale, zero_point = self.scale, self.zero_point
        if self._parts:
            parts = self._part[: self._parts]
            lengths = [part.length for part in parts]
            steps = np.repeat([(part.scale, part.zero_point) for part in parts], lengths, 0)
            scale, zero_point = steps.T.reshape(2, -1, *[1] * (self._axes - 1 - self._parts_axis))
        values = (stored.astype(np.float64) - zero_point) * scale
        if self.softmax_axis < 0:
            return values
        values = np.exp(self.softmax_beta * (values - values.max(self.softmax_axis, keepdims=True)))
        return values / values.sum(self.softmax_axis, keepdims=True)


class _Header(c.Structure):
    _fields_ = (("_before", c.c_uint32 * 15), ("inputs", c.c_uint32), ("outputs", c.c_uint32))


class _Network(c.Structure):
    _fields_ = (
        ("header", c.POINTER(_Header)),
        ("segments", c.c_void_p),
        ("inputs", c.POINTER(Tensor)),
        ("outputs", c.POINTER(Tensor)),
        ("layers", c.c_void_p),
        ("buffers", c.c_uint32),
    )


class Processor:
    """Programs the FPGA, and allocates `memory_bytes` for the networks that will be loaded."""

    def __init__(self, bitstream: str | Path, memory_bytes: int = 64 << 20) -> None:
        self.overlay = pynq.Overlay(str(bitstream))
        core = self.overlay.ip_dict["core"]
        self._registers = pynq.MMIO(core["phys_addr"], core["addr_range"])
        self._memory = pynq.allocate((memory_bytes,), np.uint8, cacheable=False)
        self._networks: list[Network] = []  # the driver points into their images
        registers, memory = self._registers.array.ctypes.data, self._memory.ctypes.data
        self.device = c.c_void_p(
            _driver.takt_linux_attach(registers, memory, self._memory.device_address, memory_bytes)
        )
        if not self.device:
            raise MemoryError

    def load(self, image: str | Path) -> Network:
        """Makes an image from `takt pack` resident, beside those loaded before."""
        self._networks.append(Network(self, Path(image).read_bytes()))
        return self._networks[-1]


class Network:
    """`inputs` leaves out state, which stays on the device from one run to the next."""

    def __init__(self, processor: Processor, image: bytes) -> None:
        self._processor = processor
        self._image = np.frombuffer(image + bytes(-len(image) % 8), np.uint64).copy()
        self._network = opened = _Network()
        image_at = c.c_void_p(self._image.ctypes.data)
        _check(_driver.takt_open(c.byref(opened), image_at, c.c_size_t(len(image))))
        _check(_driver.takt_load(processor.device, c.byref(opened)))
        header = opened.header.contents
        self.all_inputs: list[Tensor] = [opened.inputs[i] for i in range(header.inputs)]
        self.inputs = [tensor for tensor in self.all_inputs if not tensor.is_state]
        self.outputs: list[Tensor] = [opened.outputs[i] for i in range(header.outputs)]
        self.cycles = 0  # of its last run

    def clear_state(self) -> None:
        _check(_driver.takt_clear_state(self._processor.device, c.byref(self._network)))

    def write(self, tensor: Tensor, values: Any) -> None:
        data = tensor.stored(values)
        at = c.c_void_p(data.ctypes.data)
        _check(_driver.takt_write_input(self._processor.device, c.byref(tensor), at))

    def run(self, *inputs: Any, timeout: float = 60) -> list[Any]:
        """Returns each output as it is stored, less any padding; `Tensor.real` converts one."""
        if len(inputs) != len(self.inputs):
            raise ValueError(f"the network takes {len(self.inputs)} inputs, not {len(inputs)}")
        device = self._processor.device
        for i, tensor in enumerate(self.inputs):
            self.write(tensor, inputs[i])
        _check(_driver.takt_start(device, c.byref(self._network)))
        ended = _driver.takt_wait(device, c.c_uint32(min(int(timeout * 1e6), 2**32 - 1)))
        _check(_driver.takt_abort(device, _ABORT_TIMEOUT_US) or ended)
        self.cycles = _driver.takt_cycles(device)
        arrays = [np.empty(tensor.shape, tensor.dtype) for tensor in self.outputs]
        for i, tensor in enumerate(self.outputs):
            at = c.c_void_p(arrays[i].ctypes.data)
            _check(_driver.takt_read_output(device, c.byref(tensor), at))
            shape = (c.c_uint64 * len(tensor.shape))()
            _check(_driver.takt_output_shape(device, c.byref(tensor), shape))
            if tensor.shape:
                arrays[i] = arrays[i][tuple(slice(count) for count in shape)]
        return arrays


def main(bitstream: str, image: str, *files: str) -> None:
    """`files` are a raw file for each input, and then one to write for each output."""
    network = Processor(bitstream).load(image)
    names = iter(files)
    given = [(t, np.fromfile(next(names), t.dtype).reshape(t.shape)) for t in network.all_inputs]
    for tensor, values in given:
        if tensor.is_state:
            network.write(tensor, values)
    for output in network.run(*(values for tensor, values in given if not tensor.is_state)):
        output.tofile(next(names))
    print(f"{network.cycles} cycles")


if __name__ == "__main__":
    main(*sys.argv[1:])
