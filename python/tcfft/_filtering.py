"""Convolution and correlation, with SciPy's conventions."""

import functools
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from . import _dtypes
from ._arrays import Array, Arrays, adopt, adopt_beside, give_back, needs_gradient
from ._convolve import convolve
from ._dtypes import Precision, check_precision
from ._fft import as_tuple
from ._gates import gated
from ._geometry import named_axes, result_dtype
from ._layout import result_storage

LinearMode: TypeAlias = Literal["full", "same", "valid"]
Mode: TypeAlias = LinearMode | Literal["circular", "causal"]
Axes: TypeAlias = int | Sequence[int] | None


def either(name: str, value: Array, alias: str, other: Array) -> Array:
    """An operand that has two names."""
    if (value is None) == (other is None):
        raise TypeError(f"the call needs either {name} or {alias}, which are the same")
    return other if value is None else value


def _as_taps(taps: Array, arrays: Arrays, device: int) -> Array:
    """Filters are designed in double precision, which does not ask for it."""
    taps = adopt_beside(taps, arrays, device)
    if taps.dtype.itemsize >= 8 and _dtypes.is_double(arrays.dtype_name(taps.dtype)):
        return arrays.dense(taps, _dtypes.stored_as("float32", arrays.is_complex(taps)))
    return taps


def convolution(
    x: Array,
    taps: Array,
    mode: str,
    axes: Axes,
    storage: str | None,
    precision: str | None,
    input_gate: Array = None,
    output_gate: Array = None,
) -> Array:
    check_precision(precision)
    arrays, data = adopt(x)
    device, axes = arrays.device(data), as_tuple(axes)
    taps = _as_taps(taps, arrays, device)
    if 0 in data.shape or 0 in taps.shape:
        shape, named = named_axes(data.shape, taps.shape, mode, axes)
        if any(data.shape[axis] == 0 or shape[axis] == 0 for axis in named):
            types = [arrays.dtype_name(v.dtype) for v in (data, taps)]
            dtype = result_dtype(
                types[0], types[1], result_storage(arrays, types[0], storage)
            )
            return give_back(arrays.allocator((0,), dtype, device)(), x)
    arguments = mode, axes, storage, precision
    is_traced = arrays.is_traced(data) or needs_gradient(taps)
    if input_gate is not None:
        input_gate = adopt_beside(input_gate, arrays, device)
        is_traced = is_traced or needs_gradient(input_gate)
    if output_gate is not None:
        output_gate = adopt_beside(output_gate, arrays, device)
        is_traced = is_traced or needs_gradient(output_gate)
    function: Callable[..., Array]
    if is_traced:
        from ._autograd import convolve as differentiable

        function = differentiable.convolve
    else:
        function = functools.partial(convolve, arrays)
    if input_gate is None and output_gate is None:
        result = function(data, taps, *arguments)
    else:
        result = gated(
            function, arrays, data, taps, input_gate, output_gate, *arguments
        )
    return result if is_traced else give_back(result, x)


def correlation(
    x: Array,
    taps: Array,
    mode: str,
    axes: Axes,
    storage: str | None,
    precision: str | None,
) -> Array:
    """A convolution with the conjugate taps in reverse."""
    if mode not in ("full", "same", "valid"):
        raise ValueError(f"mode is {mode!r}, but must be one of full, same, valid")
    arrays, data = adopt(x)
    device = arrays.device(data)
    taps = _as_taps(taps, arrays, device)
    shape, named = named_axes(data.shape, taps.shape, mode, as_tuple(axes))
    with arrays.working_on(data):
        taps = arrays.flip(taps.reshape(shape), named)
        taps = taps.conj() if arrays.is_complex(taps) else taps
    return convolution(x, taps, mode, named, storage, precision)


def fftconvolve(
    x: Array = None,
    taps: Array = None,
    mode: Mode = "full",
    axes: Axes = None,
    *,
    in1: Array = None,
    in2: Array = None,
    input_gate: Array = None,
    output_gate: Array = None,
    precision: Precision = None,
) -> Array:
    """Convolves as `scipy.signal.fftconvolve`, over the last `taps.ndim` axes by default.

    Other axes broadcast, so taps of shape (C, K) with `axes=-1` filter each channel of
    (B, C, L) in its own way. Of the further modes, "circular" treats `x` as periodic, and
    "causal" keeps the first values of "full", as many as `x` has.

    With gates it is `output_gate * fftconvolve(input_gate * x, ...)`, in the same type as
    without. A gate is real, and has the shape of what it multiplies.
    """
    x, taps = either("x", x, "in1", in1), either("taps", taps, "in2", in2)
    return convolution(x, taps, mode, axes, None, precision, input_gate, output_gate)


def correlate(
    in1: Array,
    in2: Array,
    mode: LinearMode = "full",
    method: Literal["auto", "direct", "fft"] = "auto",
    *,
    axes: Axes = None,
    precision: Precision = None,
) -> Array:
    """As `scipy.signal.correlate`, with the `axes` of `fftconvolve`. The plan picks the method."""
    if method not in ("auto", "direct", "fft"):
        raise ValueError(f"method is {method!r}, but must be one of auto, direct, fft")
    return correlation(in1, in2, mode, axes, None, precision)
