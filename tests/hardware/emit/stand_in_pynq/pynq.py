"""Stands in for PYNQ, and for a processor that has just run the project's test network.

As a program, it writes that processor as a file for UIO: NETWORK_FOLDER FILE.
"""

import mmap
import struct
import sys
from pathlib import Path

import numpy as np

HEADER_BYTES, SEGMENT_BYTES, TENSOR_BYTES, TENSOR_ADDRESS = 72, 32, 368, 72
STATUS, FINGERPRINT, DONE = 1, 3, 2


def finished_processor(folder):
    image = Path(folder, "image.bin").read_bytes()
    fingerprint, _, _, sets, *_, segments, inputs = struct.unpack_from("<10I", image, 24)
    registers = np.zeros(1 << 14, np.uint32)
    registers[[STATUS, FINGERPRINT]] = DONE, fingerprint
    output = HEADER_BYTES + segments * SEGMENT_BYTES + sets * inputs * TENSOR_BYTES
    (address,) = struct.unpack_from("<Q", image, output + TENSOR_ADDRESS)
    return registers, bytes(address) + Path(folder, "output0.bin").read_bytes()


class Overlay:
    def __init__(self, bitstream):
        assert Path(bitstream).with_suffix(".hwh").exists()
        self.ip_dict = {"core": {"phys_addr": 0xA0000000, "addr_range": 0x10000}}


class MMIO:
    def __init__(self, address, length):
        assert (address, length) == (0xA0000000, 0x10000)
        self.array, _ = finished_processor("network")


class Buffer(np.ndarray):
    device_address = 0x16900000


def allocate(shape, dtype, cacheable):
    assert not cacheable
    buffer = np.zeros(shape, dtype).view(Buffer)
    _, memory = finished_processor("network")
    buffer[: len(memory)] = np.frombuffer(memory, np.uint8)
    return buffer


if __name__ == "__main__":
    registers, memory = finished_processor(sys.argv[1])
    first_page = registers.tobytes()[: mmap.PAGESIZE]
    Path(sys.argv[2]).write_bytes(first_page + memory.ljust(1 << 20, b"\0"))
