"""Sparse 3D convolution, over libtcsparse."""

import functools
import operator
from collections.abc import Sequence
from contextlib import ExitStack
from ctypes import CFUNCTYPE, POINTER, c_int, c_longlong, c_size_t, c_uint, c_void_p
from typing import Any

from ._arrays import HOST, Array, Arrays, adopt, adopt_beside, give_back
from ._cache import retrying
from ._dtypes import check_supported
from ._layout import check_device
from ._library import Library, Sized
from ._memory import Memory, reaching

__all__ = ["conv"]

_TRANSPOSED = _RELU = 0x1
_Allocate = CFUNCTYPE(c_void_p, c_void_p, c_size_t)
_Release = CFUNCTYPE(None, c_void_p, c_void_p)


class _Cloud(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_longlong),
        ("columns", c_longlong),
        ("coords", c_void_p),
        ("allocate", _Allocate),
        ("release", _Release),
        ("pool", c_void_p),
    )


class _Window(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("kernel", c_int * 3),
        ("stride", c_int * 3),
        ("dilation", c_int * 3),
        ("flags", c_uint),
    )


class _Layer(Sized):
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
    )


@functools.cache
def _library() -> Library:
    handle, new, stream = c_void_p, POINTER(c_void_p), c_void_p
    return Library(
        "tcsparse",
        {
            "CreateSites": [new, POINTER(_Cloud), stream],
            "CreateStridedSites": [new, handle, POINTER(_Window), stream],
            "Plan": [new, handle, handle, POINTER(_Window), stream],
            "GetSiteCount": [handle, POINTER(c_longlong)],
            "GetCoords": [handle, c_void_p, stream],
            "GetWorkSize": [handle, POINTER(_Layer), POINTER(c_size_t)],
            "Exec": [handle, POINTER(_Layer), stream],
            "DestroySites": [handle],
            "DestroyMap": [handle],
        },
    )


def _pool(arrays: Arrays, device: int) -> dict[str, Any]:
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


def _per_axis(name: str, value: int | Sequence[int]) -> list[int]:
    values = [
        operator.index(v)
        for v in (value if isinstance(value, Sequence) else [value] * 3)
    ]
    if len(values) != 3 or min(values) < 1:
        raise ValueError(
            f"{name} is {value}, but must be 1 or more, for all axes or for each of 3"
        )
    return values


def _as_coords(coords: Array, arrays: Arrays, device: int) -> Array:
    coords = adopt_beside(coords, arrays, device)
    dtype = arrays.dtype_name(coords.dtype)
    if not dtype.startswith(("int", "uint")):
        raise TypeError(f"coordinates are {dtype}, but must be integers")
    if coords.ndim != 2 or coords.shape[1] not in (3, 4):
        raise ValueError(
            f"coordinates have shape {tuple(coords.shape)}, not (N, 3) or (N, 4)"
        )
    narrow = arrays.dense(coords, "int32")
    may_not_fit = len(coords) and dtype in ("int64", "uint32", "uint64")
    if may_not_fit and not -(2**31) <= int(coords.min()) <= int(coords.max()) < 2**31:
        raise ValueError("coordinates must fit in int32")
    return narrow


def _as_halves(name: str, x: Array, arrays: Arrays, device: int) -> Array:
    x = adopt_beside(x, arrays, device)
    check_supported(arrays.dtype_name(x.dtype), name)
    if arrays.is_complex(x):
        raise TypeError(f"{name} is complex, but must be real")
    if arrays.is_traced(x):
        raise ValueError(
            f"{name} needs a gradient or is being traced, but sparse convolution only runs "
            "forward; use torch.no_grad()"
        )
    return arrays.dense(x, "float16")


class _Objects:
    """The C objects of one call."""

    def __init__(self, memory: Memory, cleanup: ExitStack) -> None:
        self._memory, self._cleanup = memory, cleanup
        self._pool = _pool(memory.arrays, memory.device)

    def create(self, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        _library().call(name, handle, *arguments, self._memory.stream)
        destroy = "DestroyMap" if name == "Plan" else "DestroySites"
        self._cleanup.callback(_library().functions[destroy], handle)
        return handle

    def sites(self, coords: Array) -> c_void_p:
        count, columns = coords.shape
        address = self._memory.input(coords)
        cloud = _Cloud(count=count, columns=columns, coords=address, **self._pool)
        return self.create("CreateSites", cloud)

    def coords(self, sites: c_void_p, columns: int) -> Array:
        memory, count = self._memory, c_longlong()
        _library().call("GetSiteCount", sites, count)
        coords = memory.arrays.allocator(
            (count.value, columns), "int32", memory.device
        )()
        _library().call("GetCoords", sites, memory.output(coords), memory.stream)
        return coords


@retrying
def conv(
    coords: Array,
    features: Array,
    weights: Array,
    stride: int | Sequence[int] = 1,
    *,
    dilation: int | Sequence[int] = 1,
    bias: Array = None,
    relu: bool = False,
    output_coords: Array = None,
    transposed: bool = False,
) -> tuple[Array, Array]:
    """Convolves a cloud's features, and returns the output's int32 coords and float16 features.

    `coords` is (N, 3), or (N, 4) with the batch index first, and `features` is (N, in). `weights`
    is (kx, ky, kz, in, out), and index i reads the neighbour at offset i - k // 2. Features,
    weights and bias are rounded to float16, and sums are FP32.

    At stride 1 the output's sites are the input's, in the same order. At other strides they are
    sorted, in units of the coarse grid. `output_coords` names other sites; a transposed convolution
    needs it. The results are in the library of `features`, and on its device.
    """
    arrays, data = adopt(features)
    device = arrays.device(data)
    check_device(device)
    inputs = _as_coords(coords, arrays, device)
    outputs = (
        None if output_coords is None else _as_coords(output_coords, arrays, device)
    )
    data = _as_halves("features", data, arrays, device)
    weights = _as_halves("weights", weights, arrays, device)
    bias = None if bias is None else _as_halves("bias", bias, arrays, device)
    _check_shapes(inputs, data, weights, bias)
    strides = _per_axis("stride", stride)
    if transposed and outputs is None and strides != [1, 1, 1]:
        raise ValueError("a transposed convolution with a stride needs output_coords")
    window = _Window(
        kernel=weights.shape[:3],
        stride=strides,
        dilation=_per_axis("dilation", dilation),
        flags=_TRANSPOSED if transposed else 0,
    )

    with reaching(arrays, device) as memory, ExitStack() as cleanup:
        objects = _Objects(memory, cleanup)
        source = target = objects.sites(inputs)
        if outputs is not None:
            target = objects.sites(outputs)
        elif strides == [1, 1, 1]:
            outputs = inputs
        else:
            target = objects.create("CreateStridedSites", source, window)
            outputs = objects.coords(target, inputs.shape[1])
        plan = objects.create("Plan", source, target, window)
        result = arrays.allocator((len(outputs), weights.shape[4]), "float16", device)()
        layer = _Layer(
            input=memory.input(data),
            weights=memory.input(weights),
            bias=None if bias is None else memory.input(bias),
            output=memory.output(result),
            inputChannels=weights.shape[3],
            outputChannels=weights.shape[4],
            flags=_RELU if relu else 0,
        )
        work_bytes = c_size_t()
        _library().call("GetWorkSize", plan, layer, work_bytes)
        if work_bytes.value:
            layer.workArea = memory.scratch(work_bytes.value)
            layer.workBytes = work_bytes
        _library().call("Exec", plan, layer, memory.stream)
    return give_back(outputs, features), give_back(result, features)


def _check_shapes(coords: Array, features: Array, weights: Array, bias: Array) -> None:
    if weights.ndim != 5 or 0 in weights.shape:
        raise ValueError(
            f"weights has shape {tuple(weights.shape)}, not (kx, ky, kz, in, out)"
        )
    if tuple(features.shape) != (len(coords), weights.shape[3]):
        raise ValueError(
            f"features has shape {tuple(features.shape)}, but there are {len(coords)} sites and "
            f"the weights take {weights.shape[3]} channels"
        )
    if bias is not None and tuple(bias.shape) != (weights.shape[4],):
        raise ValueError(
            f"bias has shape {tuple(bias.shape)}, not ({weights.shape[4]},)"
        )
