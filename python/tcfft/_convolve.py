"""Convolution: in one plan where the library has one for it, or else from three transforms."""

import math
from collections.abc import Callable

from . import _dtypes
from ._arrays import Array, Arrays, Description, Shape
from ._cache import plan_cache, retrying
from ._filter import RESULT, plan_filter
from ._geometry import Geometry, geometry, result_dtype
from ._layout import dense_layout, layout_of
from ._transform import Axes, Sizes, plan_transform

Transform = Callable[[Array, str, Sizes, Axes, str | None, str, str | None], Array]


def _plan(
    data: Description,
    taps: Description,
    before: Description | None,
    after: Description | None,
    mode: str,
    axes: Shape | None,
    storage: str | None,
    precision: str | None,
) -> Callable[..., Array]:
    """It is called as a `Filter` is."""
    arrays = data[0]
    layout, taps_dtype = layout_of(data), arrays.dtype_name(taps[3])
    dtype = result_dtype(layout.dtype, taps_dtype, layout.result_storage(storage))
    shapes = geometry(layout.shape, taps[1], mode, axes)
    precision = _dtypes.precision_for(layout.dtype, precision)
    if mode == "causal" and shapes.outlasts(layout.shape):
        kept = shapes.causal_taps(layout.shape)

        def cropping(x: Array, h: Array, _: None, a: Array, b: Array) -> Array:
            h = h.reshape(shapes.taps)[kept]
            return convolve(arrays, x, h, mode, shapes.axes, storage, precision, a, b)

        return cropping

    if not shapes.fits_one_plan(layout.shape, mode):
        in_steps = retrying(from_transforms)
        return lambda x, h, *_: in_steps(
            _transform(arrays), arrays, x, h, mode, shapes, dtype, precision
        )

    whole = shapes.broadcast(layout.shape)
    if whole != layout.shape:

        def broadcasting(x: Array, h: Array, _: None, a: Array, b: Array) -> Array:
            x, a = (v if v is None else arrays.broadcast(v, whole) for v in (x, a))
            return convolve(arrays, x, h, mode, axes, storage, precision, a, b)

        return broadcasting

    weights = layout_of(taps).read_as(_dtypes.is_complex(dtype))
    if _dtypes.is_integer(weights.dtype):
        weights = weights.copied("float32")
    operands = (
        layout.read_as(_dtypes.is_complex(dtype)),
        weights,
        dense_layout(arrays, shapes.result, dtype, layout.device),
        before and layout_of(before),
        after and layout_of(after),
    )
    return plan_filter(RESULT, *operands, shapes, mode, precision)


def _transform(arrays: Arrays) -> Transform:
    return lambda x, *rest: plan_cache.lookup(
        plan_transform, arrays.describe(x), *rest
    )(x)


def _fast_length(n: int) -> int:
    """The least of 2^k and 3 * 2^k that is at least n."""
    length = 1
    while length < n:
        length *= 2
    return length * 3 // 4 if length >= 8 and length * 3 // 4 >= n else length


def _levelled(
    arrays: Arrays, x: Array, axes: Shape, points: int
) -> tuple[Array, Array]:
    """Each signal in FP32 over a divisor, and the divisors. They keep the product of two spectra in
    range, and are as near 1 as that allows, since a gradient is times its divisor on the way."""
    x = arrays.dense(x, _dtypes.stored_as("float32", arrays.is_complex(x)))
    peaks = arrays.peaks(x, axes)
    divisors = (peaks / peaks.clip(2.0**-55, 2.0**62 / points)).clip(0, 2.0**100)
    divisors = divisors + (divisors == 0)
    return x * (1 / divisors), divisors


def from_transforms(
    transform: Transform,
    arrays: Arrays,
    x: Array,
    taps: Array,
    mode: str,
    shapes: Geometry,
    dtype: str,
    precision: str | None,
) -> Array:
    """x * h = g g (x / p) * (h / q), with g = sqrt(p q), so only the result has to fit."""
    lengths = [(x.shape[axis], shapes.taps[axis]) for axis in shapes.axes]
    s = tuple(n if mode == "circular" else _fast_length(n + k - 1) for n, k in lengths)
    kind = "fft" if _dtypes.is_complex(dtype) else "rfft"
    x, p = _levelled(arrays, x, shapes.axes, math.prod(s))
    taps, q = _levelled(arrays, taps.reshape(shapes.taps), shapes.axes, math.prod(s))
    arguments = s, shapes.axes, None, "float32", precision
    product = transform(x, kind, *arguments) * transform(taps, kind, *arguments)
    whole = transform(product, "i" + kind, *arguments)
    kept = [slice(None)] * x.ndim
    for axis, (n, k) in zip(shapes.axes, lengths):
        start = {"same": (k - 1) // 2, "valid": min(n, k) - 1}.get(mode, 0)
        kept[axis] = slice(start, start + shapes.result[axis])
    g = p**0.5 * q**0.5
    return arrays.dense(whole[tuple(kept)] * g * g, dtype)


def convolve(
    arrays: Arrays,
    x: Array,
    taps: Array,
    mode: str,
    axes: Shape | None,
    storage: str | None,
    precision: str | None,
    before: Array = None,
    after: Array = None,
) -> Array:
    """The gates are those that `_gates` leaves to the plan."""
    describe = arrays.describe
    plan = plan_cache.lookup(
        _plan,
        describe(x),
        describe(taps),
        None if before is None else describe(before),
        None if after is None else describe(after),
        mode,
        axes,
        storage,
        precision,
    )
    return plan(x, taps, None, before, after)
