"""What the package uses of tcfft.h."""

import functools
import struct
from ctypes import (
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_longlong,
    c_size_t,
    c_uint,
    c_void_p,
)

from ._library import Library, Sized

C2C, R2C, C2R, R2R = 0x29, 0x2A, 0x2C, 0x100
FORWARD, INVERSE = -1, 1
CONVOLVE = 1
MODES = {"circular": 0, "full": 1, "same": 2, "valid": 3, "causal": 4}
PRECISIONS = {"half": 1, "single": 2}
MOST_AXES = 3

OUT_OF_PLACE_ONLY = 0x1
IFFTSHIFT_INPUT, FFTSHIFT_OUTPUT = 0x8, 0x10
POWER = 0x20
CENTER_FRAMES = 0x40
REFLECT_EDGES = 0x80
SUM_FRAMES = 0x100
OVERLAP_ADD = 0x200
DIVIDE_BY_WINDOW = 0x400
FILTER_PER_CHANNEL = 0x800
VARIABLE_LENGTH = 0x1000
WINDOW_PER_CALL = 0x2000
TRACK_CALLS = 0x4000
POLYPHASE = 0x8000
CROSS_SPECTRUM = 0x10000
GATE_INPUT, GATE_OUTPUT = 0x20000, 0x40000
DATA_GRADIENT, FILTER_GRADIENT = 0x80000, 0x100000
REAL_INPUT = 0x200000

WITH_STREAM, WITH_WORK_AREA, WITH_SCALE, WITH_FILTER = 0x1, 0x2, 0x4, 0x10
WITH_SIGNAL_LENGTH, WITH_WINDOW = 0x40, 0x80
WITH_SECOND_INPUT, WITH_GATES = 0x100, 0x200

FORMATS = {
    "float16": 0,
    "complex32": 0,
    "bfloat16": 1,
    "float32": 2,
    "complex64": 2,
    "int8": 3,
    "uint8": 4,
    "int16": 5,
}
INT4 = 6  # which no array library has as a type

Axes = c_longlong * MOST_AXES


class Problem(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("rank", c_int),
        ("batchRank", c_int),
        ("n", Axes),
        ("batch", Axes),
        ("type", c_int),
        ("flags", c_uint),
        ("inputFormat", c_int),
        ("outputFormat", c_int),
        ("inputStride", Axes),
        ("inputBatchStride", Axes),
        ("outputStride", Axes),
        ("outputBatchStride", Axes),
        ("memoryBudget", c_size_t),
        ("inputOffset", c_double),
        ("inputPlane", c_longlong),
        ("inputLength", Axes),
        ("inputWindow", c_char_p * MOST_AXES),
        ("outputPlane", c_longlong),
        ("outputStart", Axes),
        ("outputLength", Axes),
        ("outputWindow", c_char_p * MOST_AXES),
        ("overflowFlag", c_void_p),
        ("hop", c_longlong),
        ("signalLength", c_longlong),
        ("frames", c_longlong),
        ("frameStride", c_longlong),
        ("operation", c_int),
        ("mode", c_int),
        ("filterLength", Axes),
        ("filter", c_void_p),
        ("filterFormat", c_int),
        ("reserved", c_int),
        ("precision", c_int),
        ("reserved2", c_int),
        ("bands", c_longlong),
        ("bandWeights", c_char_p),
        ("logFloor", c_double),
        ("inputStart", Axes),
    )


class Info(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("tableBytes", c_size_t),
        ("busy", c_int),
        ("reserved", c_int),
        ("spectrumBytes", c_size_t),
    )


# tcfftExecOptions: size, flags, stream, workArea, scale, batch, filter, overflowFlag, signalLength,
# frames, window, secondInput, inputGate and outputGate. Packing bytes is several times as fast as
# filling a ctypes struct.
OPTIONS = struct.Struct("NQPPdqPPqqPPPP")


@functools.cache
def library() -> Library:
    return Library(
        "tcfft",
        {
            "Create": [POINTER(c_int)],
            "SetAutoAllocation": [c_int, c_int],
            "SetScale": [c_int, c_double, c_double],
            "MakePlan": [c_int, POINTER(Problem), POINTER(c_size_t)],
            "ExecWithOptions": [c_int, c_void_p, c_void_p, c_int, c_char_p],
            "Describe": [c_int, c_char_p, c_size_t, POINTER(c_size_t)],
            "GetInfo": [c_int, POINTER(Info)],
            "Destroy": [c_int],
            "NextFastLength": [c_longlong, c_int, POINTER(c_longlong)],
        },
    )
