"""tcsparse.h for ctypes, and the arguments that its callers share."""

import functools
import operator
from collections.abc import Iterable, Sequence
from ctypes import CFUNCTYPE, POINTER, c_int, c_longlong, c_size_t, c_uint, c_void_p
from typing import Any

from ._arrays import HOST, Array, Arrays
from ._library import Library, Sized

TRANSPOSED, PADDED, GROW, BACKWARD = 0x1, 0x10, 0x20, 0x40
RELU, REVERSED, OUTPUT_MAJOR = 0x1, 0x100, 0x200
FORMATS = {"float16": 0, "bfloat16": 1, "float32": 2}

PerAxis = int | Iterable[int]

_Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
_Release = CFUNCTYPE(None, c_void_p, c_void_p)


class Cloud(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_longlong),
        ("columns", c_longlong),
        ("coords", c_void_p),
        ("allocate", _Allocate),
        ("release", _Release),
        ("pool", c_void_p),
    )


class Window(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("kernel", c_int * 3),
        ("stride", c_int * 3),
        ("dilation", c_int * 3),
        ("flags", c_uint),
        ("padding", c_int * 3),
        ("outputShape", c_int * 3),
    )


class Layer(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("input", c_void_p),
        ("weights", c_void_p),
        ("bias", c_void_p),
        ("output", c_void_p),
        ("inputRows", c_longlong),
        ("outputRows", c_longlong),
        ("kernel", c_int * 3),
        ("inputChannels", c_int),
        ("outputChannels", c_int),
        ("inputPitch", c_int),
        ("outputPitch", c_int),
        ("flags", c_uint),
        ("tile", c_longlong),
        ("workArea", c_void_p),
        ("workBytes", c_size_t),
        ("inputFormat", c_int),
        ("weightsFormat", c_int),
        ("biasFormat", c_int),
        ("outputFormat", c_int),
    )


class Gradients(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("output", c_void_p),
        ("input", c_void_p),
        ("weights", c_void_p),
        ("bias", c_void_p),
        ("inputPitch", c_int),
        ("outputPitch", c_int),
        ("tile", c_longlong),
        ("workArea", c_void_p),
        ("workBytes", c_size_t),
    )


@functools.cache
def library() -> Library:
    handle, new, stream = c_void_p, POINTER(c_void_p), c_void_p
    backward = [handle, POINTER(Layer), POINTER(Gradients)]
    return Library(
        "tcsparse",
        {
            "CreateSites": [new, POINTER(Cloud), stream],
            "CreateStridedSites": [new, handle, POINTER(Window), stream],
            "Plan": [new, handle, handle, POINTER(Window), stream],
            "GetSiteCount": [handle, POINTER(c_longlong)],
            "GetCoords": [handle, c_void_p, stream],
            "GetWorkSize": [handle, POINTER(Layer), POINTER(c_size_t)],
            "Exec": [handle, POINTER(Layer), stream],
            "Tune": [handle, POINTER(Layer), stream],
            "GetBackwardWorkSize": [*backward, POINTER(c_size_t)],
            "ExecBackward": [*backward, stream],
            "TuneBackward": [*backward, stream],
            "DestroySites": [handle],
            "DestroyMap": [handle],
        },
    )


def pool(arrays: Arrays, device: int) -> dict[str, Any]:
    """The array library's allocator, which unlike the driver's does not wait for the GPU."""
    if device == HOST:
        return {}
    blocks: dict[int, Array] = {}

    def allocate(pool: object, size: int) -> int | None:
        try:
            block = arrays.allocator((size,), "uint8", device)()
        except (MemoryError, RuntimeError):
            return None
        blocks[arrays.pointer(block)] = block
        return arrays.pointer(block)

    def release(pool: object, address: int) -> None:
        blocks.pop(address, None)

    return {"allocate": _Allocate(allocate), "release": _Release(release)}


def per_axis(name: str, value: Any, least: int = 1) -> tuple[int, ...]:
    """From one integer or three, which may be an array's."""
    given = value.tolist() if hasattr(value, "tolist") else value
    try:
        values = tuple(
            map(operator.index, given if isinstance(given, Iterable) else [given] * 3)
        )
    except TypeError:
        raise TypeError(
            f"{name} is {value!r}, but must be an integer, or three"
        ) from None
    if len(values) != 3 or min(values) < least:
        raise ValueError(
            f"{name} is {given}, but must be {least} or more, for all axes or for each of 3"
        )
    return values


def window(
    kernel: Sequence[int],
    stride: Sequence[int],
    dilation: Sequence[int],
    padding: Sequence[int] | None,
    flags: int,
    output_shape: Sequence[int] = (),
) -> Window:
    return Window(
        kernel=kernel,
        stride=stride,
        dilation=dilation,
        flags=flags if padding is None else flags | PADDED,
        padding=padding or (),
        outputShape=output_shape,
    )
