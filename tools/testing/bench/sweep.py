# SPDX-License-Identifier: GPL-2.0-only
"""Makes the copies that sweep.c asks for on standard input, and answers each with one byte."""

import ctypes
import mmap
import os
import sys
from ctypes import c_size_t, c_uint, c_uint64, c_void_p

lib = ctypes.CDLL("libneuron-tpb.so.1")
lib.ntpb_error.restype = ctypes.c_char_p
lib.ntpb_upload.argtypes = [c_void_p, c_uint, c_uint64, c_void_p, c_size_t]
lib.ntpb_download.argtypes = [c_void_p, c_void_p, c_uint, c_uint64, c_size_t]


def main(room: int) -> None:
    core = c_void_p()
    memory = mmap.mmap(-1, room, mmap.MAP_PRIVATE | mmap.MAP_POPULATE)
    address = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    result = lib.ntpb_inherit(ctypes.byref(core))
    while not result and (request := os.read(0, 64).split()):
        up, host, chip, size = map(int, request)
        if size and up:
            result = lib.ntpb_upload(core, 0, chip, address + host, size)
        elif size:
            result = lib.ntpb_download(core, address + host, 0, chip, size)
        if not result:
            os.write(1, b".")
    if result:
        sys.exit(lib.ntpb_error().decode())


main(int(sys.argv[1]))
