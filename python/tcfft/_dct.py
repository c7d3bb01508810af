"""The DCTs of types II and III, with SciPy's arguments."""

import math

from . import _dtypes
from ._arrays import KNOWN, Array, Arrays, Shape, call_adopted
from ._dtypes import Precision
from ._fft import Ints, Norm, as_tuple
from ._layout import result_storage
from ._makhoul import dct_along
from ._transform import Axes, Sizes, resolve, swapped


def _resized(arrays: Arrays, x: Array, axis: int, n: int) -> Array:
    if n > x.shape[axis]:
        return arrays.pad_axis(x, axis, n)
    return x if n == x.shape[axis] else x[(slice(None),) * axis + (slice(n),)]


def _scalings(type: int, norm: str, sizes: Shape) -> list[tuple[str, float]]:
    """Each axis's norm and further scale. Between "ortho" axes, values could exceed both the input
    and the result. So the earlier axes divide by 2n, and the last one's twiddles make up for it."""
    if norm != "ortho" or len(sizes) == 1:
        return [(norm, 1.0)] * len(sizes)
    root = math.sqrt(math.prod([2 * n for n in sizes]))
    last = ("forward", root) if type == 2 else ("backward", root / (2 * sizes[-1]))
    return [("forward", 1.0)] * (len(sizes) - 1) + [last]


def cosine_transform(
    x: Array,
    inverse: bool,
    type: int,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    orthogonalize: bool | None,
    storage: str | None,
    precision: str | None,
) -> Array:
    arrays = KNOWN.get(x.__class__)
    if arrays is None:
        arguments = inverse, type, s, axes, norm, orthogonalize, storage, precision
        return call_adopted(cosine_transform, x, *arguments)
    if type not in (2, 3):
        raise ValueError(f"type is {type!r}, but tcfft has only DCT types 2 and 3")
    dtype = arrays.dtype_name(x.dtype)
    is_complex = _dtypes.is_complex(dtype)
    readable = _dtypes.read_as(dtype, is_complex, arrays.has_complex32)
    sizes, indices = resolve(x.shape, "fft", s, axes, norm)
    precision = _dtypes.precision_for(dtype, precision)
    result = _dtypes.stored_as(result_storage(arrays, dtype, storage), is_complex)
    storage = _dtypes.storage_of(result)
    orthogonalize = norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    norm = norm or "backward"
    if inverse:
        type, norm = 5 - type, swapped(norm)

    with arrays.working_on(x):
        if is_complex:
            x = arrays.as_pairs(x)
        elif readable != dtype:
            x = arrays.dense(x, readable)
        for axis, n, scaling in zip(indices, sizes, _scalings(type, norm, sizes)):
            x = _resized(arrays, x, axis, n)
            stored = storage if axis == indices[-1] else "float32"
            x = dct_along(
                arrays, x, axis, type, *scaling, orthogonalize, stored, precision
            )
        x = arrays.dense(x, storage)
        return arrays.as_complex(x) if is_complex else x


def dct(
    x: Array,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Array:
    """The DCT, along one axis, as `scipy.fft.dct`."""
    return cosine_transform(
        x, False, type, n, (axis,), norm, orthogonalize, None, precision
    )


def idct(
    x: Array,
    type: int = 2,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Array:
    """The inverse DCT, along one axis, as `scipy.fft.idct`."""
    return cosine_transform(
        x, True, type, n, (axis,), norm, orthogonalize, None, precision
    )


def dctn(
    x: Array,
    type: int = 2,
    s: int | Ints = None,
    axes: int | Ints = None,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Array:
    """The DCT, over any axes, as `scipy.fft.dctn`."""
    return cosine_transform(
        x,
        False,
        type,
        as_tuple(s),
        as_tuple(axes),
        norm,
        orthogonalize,
        None,
        precision,
    )


def idctn(
    x: Array,
    type: int = 2,
    s: int | Ints = None,
    axes: int | Ints = None,
    norm: Norm = None,
    *,
    orthogonalize: bool | None = None,
    precision: Precision = None,
) -> Array:
    """The inverse DCT, over any axes, as `scipy.fft.idctn`."""
    return cosine_transform(
        x, True, type, as_tuple(s), as_tuple(axes), norm, orthogonalize, None, precision
    )
