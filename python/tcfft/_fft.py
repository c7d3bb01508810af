"""The transforms, with NumPy's arguments."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from ._arrays import KNOWN, Array, adopt, give_back
from ._cache import plan_cache
from ._dtypes import Precision, check_precision
from ._options import Options, fit_centered, parse
from ._out import fill, storage_for, takes_result
from ._transform import Axes, Sizes, as_key, integer, plan_transform, swapped

if TYPE_CHECKING:
    from typing_extensions import Unpack

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Ints: TypeAlias = Sequence[int] | None

HERMITIAN_KINDS = {"hfft": "irfft", "ihfft": "rfft"}


def transform(
    x: Array,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
    out: Array = None,
    options: Options | None = None,
) -> Array:
    if precision is not None:
        check_precision(precision)
    arrays = KNOWN.get(type(x))
    if arrays is None:
        arguments = kind, s, axes, norm, storage, precision, out, options
        result = transform(adopt(x)[1], *arguments)
        return give_back(result, x) if out is None else out
    if s is not None and type(s) is not int:
        s = as_key(s)
    if type(axes) is tuple and set(map(type, axes)) != {int}:
        axes = tuple([integer(axis) for axis in axes])
    crop, flags = None, 0
    if options:
        crop, flags = parse(**options)
        x = fit_centered(arrays, x, kind, s, axes, flags)
    if out is not None:
        storage = storage_for(out)
    if arrays.is_traced(x):
        from ._autograd.transform import transform as differentiable

        result = differentiable(x, kind, s, axes, norm, storage, precision, crop, flags)
        return result if out is None else fill(out, result)
    call = plan_cache.lookup(
        plan_transform,
        arrays.describe(x),
        kind,
        s,
        axes,
        norm,
        storage,
        precision,
        crop,
        flags,
    )
    if out is None:
        return call(x)
    return call(x, None, out) if takes_result(out, call, x) else fill(out, call(x))


def hermitian(
    x: Array,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
    out: Array,
) -> Array:
    """hfft(x) = irfft(conj x) and ihfft(x) = conj rfft(x), each with the other direction's scale."""
    arrays, data = adopt(x)
    storage = storage if out is None else storage_for(out)
    arguments = (
        HERMITIAN_KINDS[kind],
        s,
        axes,
        swapped(norm),
        storage,
        precision,
    )
    with arrays.working_on(data):
        if kind == "hfft":
            result = transform(data.conj(), *arguments, out)
        else:
            result = arrays.conjugate(transform(data, *arguments))
            result = result if out is None else fill(out, result)
    return give_back(result, x) if out is None else out


def as_tuple(values: int | Ints) -> tuple[int, ...] | None:
    if values is None:
        return None
    return tuple(values) if hasattr(values, "__iter__") else (values,)


def fft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The FFT, along one axis, as `numpy.fft.fft`."""
    return transform(a, "fft", n, (axis,), norm, None, precision, out, options)


def ifft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The inverse FFT, along one axis, as `numpy.fft.ifft`."""
    return transform(a, "ifft", n, (axis,), norm, None, precision, out, options)


def rfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The half spectrum of real data, along one axis, as `numpy.fft.rfft`."""
    return transform(a, "rfft", n, (axis,), norm, None, precision, out, options)


def irfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The real data of a half spectrum, along one axis, as `numpy.fft.irfft`."""
    return transform(a, "irfft", n, (axis,), norm, None, precision, out, options)


def hfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, along one axis, as `numpy.fft.hfft`."""
    return hermitian(a, "hfft", n, (axis,), norm, None, precision, out)


def ihfft(
    a: Array,
    n: int | None = None,
    axis: int = -1,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum, along one axis, as `numpy.fft.ihfft`."""
    return hermitian(a, "ihfft", n, (axis,), norm, None, precision, out)


def fft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The FFT, over two axes, as `numpy.fft.fft2`."""
    return transform(
        a, "fft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def ifft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The inverse FFT, over two axes, as `numpy.fft.ifft2`."""
    return transform(
        a, "ifft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def rfft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The half spectrum of real data, over two axes, as `numpy.fft.rfft2`."""
    return transform(
        a, "rfft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def irfft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The real data of a half spectrum, over two axes, as `numpy.fft.irfft2`."""
    return transform(
        a, "irfft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def hfft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, over two axes, as `scipy.fft.hfft2`."""
    return hermitian(a, "hfft", as_tuple(s), as_tuple(axes), norm, None, precision, out)


def ihfft2(
    a: Array,
    s: Ints = None,
    axes: Ints = (-2, -1),
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum, over two axes, as `scipy.fft.ihfft2`."""
    return hermitian(
        a, "ihfft", as_tuple(s), as_tuple(axes), norm, None, precision, out
    )


def fftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The FFT, over any axes, as `numpy.fft.fftn`."""
    return transform(
        a, "fft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def ifftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The inverse FFT, over any axes, as `numpy.fft.ifftn`."""
    return transform(
        a, "ifft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def rfftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The half spectrum of real data, over any axes, as `numpy.fft.rfftn`."""
    return transform(
        a, "rfft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def irfftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
    **options: "Unpack[Options]",
) -> Array:
    """The real data of a half spectrum, over any axes, as `numpy.fft.irfftn`."""
    return transform(
        a, "irfft", as_tuple(s), as_tuple(axes), norm, None, precision, out, options
    )


def hfftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """The real spectrum of half a Hermitian signal, over any axes, as `scipy.fft.hfftn`."""
    return hermitian(a, "hfft", as_tuple(s), as_tuple(axes), norm, None, precision, out)


def ihfftn(
    a: Array,
    s: Ints = None,
    axes: Ints = None,
    norm: Norm = None,
    out: Array = None,
    *,
    precision: Precision = None,
) -> Array:
    """Half the Hermitian signal of a real spectrum, over any axes, as `scipy.fft.ihfftn`."""
    return hermitian(
        a, "ihfft", as_tuple(s), as_tuple(axes), norm, None, precision, out
    )
