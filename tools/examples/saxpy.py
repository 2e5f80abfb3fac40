#!/usr/bin/python3
# SPDX-License-Identifier: MIT
"""Launch kernels/saxpy.c from Python, through ctypes. usage: saxpy.py saxpy.elf [CORE]"""

import ctypes
import os
import sys
from ctypes import byref, c_char_p, c_double, c_float, c_size_t, c_uint32, c_uint64, c_void_p

COUNT = 5000
SECOND = 10**9
UINT, FLOAT, BUFFER = 2, 3, 4  # enum ntpb_argument_kind


class Buffer(ctypes.Structure):
    _fields_ = (("index", c_uint32), ("addr", c_uint64), ("size", c_uint64))


class Argument(ctypes.Structure):
    _fields_ = (
        ("kind", c_uint32),
        ("buffer", c_uint32),
        ("value", c_uint64),
        ("size", c_uint64),
        ("real", c_double),
    )


# Without argtypes, ctypes would cut pointers, sizes and time-outs to 32 bits.
lib = ctypes.CDLL("libneuron-tpb.so.1")
lib.ntpb_error.restype = c_char_p
lib.ntpb_open.argtypes = [c_char_p, c_uint32, c_void_p]
lib.ntpb_close.argtypes = [c_void_p]
lib.ntpb_hbm_alloc.argtypes = [c_void_p, c_uint64, c_void_p]
lib.ntpb_upload.argtypes = [c_void_p, c_uint32, c_uint64, c_void_p, c_size_t]
lib.ntpb_download.argtypes = [c_void_p, c_void_p, c_uint32, c_uint64, c_size_t]
lib.ntpb_module_load.argtypes = [c_void_p, c_char_p, c_void_p]
lib.ntpb_launch.argtypes = [c_void_p, c_char_p, c_uint32, c_void_p, c_uint32, c_uint32, c_void_p]
lib.ntpb_launch_wait.argtypes = [c_void_p, c_uint64, c_uint64]


def must(result: int) -> None:
    if result < 0:
        sys.exit(os.fsdecode(lib.ntpb_error()))


def to_chip(core: c_void_p, values: "ctypes.Array[c_float]") -> Buffer:
    buffer = Buffer()
    must(lib.ntpb_hbm_alloc(core, ctypes.sizeof(values), byref(buffer)))
    must(lib.ntpb_upload(core, buffer.index, 0, values, ctypes.sizeof(values)))
    return buffer


def main(elf: str, name: str = "any") -> None:
    core, module = c_void_p(), c_void_p()
    must(lib.ntpb_open(os.fsencode(name), 0, byref(core)))
    must(lib.ntpb_module_load(core, os.fsencode(elf), byref(module)))

    x = (c_float * COUNT)(*range(COUNT))
    y = (c_float * COUNT)(*range(COUNT, 0, -1))
    wanted = [2.5 * x[i] + y[i] for i in range(COUNT)]
    x_buffer, y_buffer = to_chip(core, x), to_chip(core, y)

    arguments = (Argument * 4)(
        Argument(FLOAT, real=2.5),
        Argument(BUFFER, x_buffer.index),
        Argument(BUFFER, y_buffer.index),
        Argument(UINT, value=COUNT),
    )
    must(lib.ntpb_launch(module, b"saxpy", 0, arguments, len(arguments), 0, None))
    must(lib.ntpb_launch_wait(module, 0, 30 * SECOND))
    must(lib.ntpb_download(core, y, y_buffer.index, 0, ctypes.sizeof(y)))
    lib.ntpb_close(core)

    if list(y) != wanted:
        sys.exit("the chip's result differs from the host's")
    print(f"all {COUNT} results are right")


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*sys.argv[1:])
