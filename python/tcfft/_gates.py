"""The gates of a convolution. The plan takes those that it can, and the rest are products."""

from collections.abc import Callable

from . import _dtypes
from ._arrays import Array, Arrays, Shape
from ._geometry import geometry, result_dtype
from ._layout import result_storage


def _check(arrays: Arrays, gate: Array, name: str, side: str, shape: Shape) -> None:
    dtype = arrays.dtype_name(gate.dtype)
    _dtypes.check_supported(dtype, name)
    if _dtypes.is_complex(dtype) or tuple(gate.shape) != tuple(shape):
        raise ValueError(
            f"{name} is {dtype} of shape {tuple(gate.shape)}, but must be real, and of "
            f"{side}'s shape {tuple(shape)}"
        )


def _for_plan(arrays: Arrays, gate: Array, dtype: str) -> Array:
    """A plan reads a gate in its side's type. None if that would round it."""
    if arrays.dtype_name(gate.dtype) == dtype and not _dtypes.is_integer(dtype):
        return gate
    return arrays.dense(gate, dtype) if dtype == "float32" else None


def _product(arrays: Arrays, x: Array, gate: Array) -> Array:
    wide = _dtypes.stored_as("float32", arrays.is_complex(x))
    return arrays.dense(x, wide) * arrays.dense(gate, "float32")


def gated(
    convolve: Callable[..., Array],
    arrays: Arrays,
    x: Array,
    taps: Array,
    before: Array,
    after: Array,
    mode: str,
    axes: Shape | None,
    storage: str | None,
    precision: str | None,
) -> Array:
    data = arrays.dtype_name(x.dtype)
    storage = result_storage(arrays, data, storage)
    dtype = result_dtype(data, arrays.dtype_name(taps.dtype), storage)
    precision = _dtypes.precision_for(data, precision)
    shapes = geometry(x.shape, taps.shape, mode, axes)
    fuses = shapes.fits_one_plan(x.shape, mode) and not _dtypes.is_complex(dtype)
    first = last = None
    if before is not None:
        _check(arrays, before, "input_gate", "x", x.shape)
        first = _for_plan(arrays, before, data) if fuses else None
        if first is None:
            x = _product(arrays, x, before)
    if after is not None:
        _check(arrays, after, "output_gate", "the result", shapes.result)
        last = _for_plan(arrays, after, dtype) if fuses else None
        if last is None:
            ungated = convolve(x, taps, mode, axes, "float32", precision, first)
            return arrays.dense(_product(arrays, ungated, after), dtype)
    return convolve(x, taps, mode, axes, storage, precision, first, last)
