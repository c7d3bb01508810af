"""A DCT along one axis, as a real FFT of the same length n (Makhoul, 1980).

Let v be the even samples and then the odd ones backwards, and V its half spectrum. Type II is

    y[n - k] + i y[k] = 2i exp(-i pi k / 2n) V[k],  for k from 0 to n / 2,

and type III solves that for v. Either is a gather, the FFT and a product, and a gather. The values
between the gathers are FP32, for its range, and have the axis last. The product's terms can
be 1.21 times the result, which must therefore stay under 2.8e38.
"""

import math
from typing import Any, NamedTuple

from ._arrays import Array, Arrays
from ._cache import plan_cache
from ._fft import transform
from ._transform import swapped

# What the twiddles of type II add to the FFT's own scale. Type III's add half of that.
GAINS = {"backward": 2.0, "ortho": math.sqrt(2), "forward": 1.0}


class Tables(NamedTuple):
    before: Array  # the first gather's indices
    twiddles: Array  # [n // 2 + 1, 2]
    after: Array

    @property
    def nbytes(self) -> int:
        return sum(table.nbytes for table in self)


def _make_tables(
    arrays: Arrays, place: Any, n: int, type: int, gain: float, orthogonalize: bool
) -> Tables:
    """On the data's device, so that nothing waits for a copy."""
    xp = arrays.xp
    j, k = arrays.arange(n, place), arrays.arange(n // 2 + 1, place)
    if type == 2:
        before = xp.minimum(2 * j, 2 * (n - j) - 1)
        after = xp.minimum(2 * j + 1, 2 * (n - j))
        sign, first = 1, math.sqrt(0.5)
    else:
        # y[n] is 0, but any value serves: irfft ignores the imaginary part of bin 0.
        before = xp.stack([(n - k) % n, k], -1).reshape(-1)
        after = xp.where(j % 2 == 0, j // 2, n - 1 - j // 2)
        gain, sign, first = gain / 2, -1, math.sqrt(2)
    angles = arrays.dense(k, "float32") * (math.pi / 2) / n
    real, imaginary = gain * xp.sin(angles), sign * gain * xp.cos(angles)
    if orthogonalize:
        imaginary = xp.where(k == 0, first * imaginary, imaginary)
    return Tables(before, xp.stack([real, imaginary], -1), after)


def _tables(arrays: Arrays, x: Array, *options: Any) -> Tables:
    arguments: tuple[Any, ...] = arrays, arrays.place(x), *options
    scope = arrays.cache_scope(x)
    if scope is None:
        return _make_tables(*arguments)
    tables: Tables = plan_cache.lookup(_tables_in, scope, *arguments)
    return tables


def _tables_in(_scope: object, *arguments: Any) -> Tables:
    return _make_tables(*arguments)


def dct_along(
    arrays: Arrays,
    x: Array,
    axis: int,
    type: int,
    norm: str,
    scale: float,
    orthogonalize: bool,
    storage: str,
    precision: str,
) -> Array:
    """Of real values, times `scale`. Type III's result is of type `storage`, and type II's is FP32."""
    n, last = x.shape[axis], x.ndim - 1
    to_end = [*range(axis), *range(axis + 1, last + 1), axis]
    back = [*range(axis), last, *range(axis, last)]
    before, twiddles, after = _tables(
        arrays, x, n, type, GAINS[norm] * scale, orthogonalize
    )
    if type == 2:
        x = arrays.permute(arrays.take(x, before, axis), to_end)
        x = transform(x, "rfft", n, (-1,), norm, "float32", precision)
        x = arrays.multiply_pairs(arrays.as_pairs(x), twiddles)
        x = arrays.permute(x.reshape(*x.shape[:-2], 2 * (n // 2 + 1)), back)
    else:
        x = arrays.dense(
            arrays.take(arrays.permute(x, to_end), before, last), "float32"
        )
        x = arrays.multiply_pairs(x.reshape(*x.shape[:-1], n // 2 + 1, 2), twiddles)
        x = arrays.permute(arrays.as_complex(x), back)
        x = transform(x, "irfft", n, (axis,), swapped(norm), storage, precision)
    return arrays.take(x, after, axis)
