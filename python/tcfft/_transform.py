"""Plans a transform from NumPy's arguments."""

import math
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.exceptions import AxisError

from . import _abi, _dtypes
from ._arrays import Description, Shape, dense_strides
from ._call import Call
from ._layout import Layout, batch_fields, layout_of, merged_axes, shape_of_pairs

# A lone size comes from the 1D functions, in which -1 is no length.
Sizes: TypeAlias = int | tuple[int | None, ...] | None
Axes: TypeAlias = int | tuple[int, ...] | None

TYPES = {"fft": _abi.C2C, "ifft": _abi.C2C, "rfft": _abi.R2C, "irfft": _abi.C2R}

# A transform's options, as one number, which an operator's schema and a cache's key both take.
CENTERED_INPUT, CENTERED_OUTPUT = (
    1,
    2,
)  # index len // 2 is the origin, but on a halved axis
PAIRS = 4  # a complex side is real, with a last axis of 2
ADJOINT = 8  # a real transform is its inverse's adjoint, and has `mirror_weights`


def integer(value: int) -> int:
    # operator.index would fix the value of a size that torch.compile keeps symbolic.
    return value if isinstance(value, int) else operator.index(value)


def as_key(sizes: int | tuple[int | None, ...]) -> Any:
    """A size may come as an array, which a cache would compare by identity."""
    if isinstance(sizes, tuple):
        return tuple([None if n is None else integer(n) for n in sizes])
    return integer(sizes)


def swapped(norm: str | None) -> str:
    """For a transform of the other direction with the same scale."""
    norm = "backward" if norm is None else norm
    return {"backward": "forward", "forward": "backward"}.get(norm, norm)


def resolve_axes(axes: int | Sequence[int], ndim: int) -> Shape:
    listed = [
        integer(axis) for axis in (axes if isinstance(axes, Sequence) else [axes])
    ]
    for axis in listed:
        if not -ndim <= axis < ndim:
            raise AxisError(axis, ndim)
    resolved = tuple(axis % ndim for axis in listed)
    if not resolved or len(set(resolved)) < len(resolved):
        raise ValueError(
            f"axes is {tuple(listed)}, but must name one or more, each once"
        )
    return resolved


def check_norm(norm: str | None) -> None:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(
            f"norm is {norm!r}, but must be 'backward', 'ortho' or 'forward'"
        )


def resolve(
    shape: Shape, kind: str, s: Sizes, axes: Axes, norm: str | None
) -> tuple[Shape, Shape]:
    """Checks a call, and gives the length and index of each transformed axis."""
    if kind not in TYPES:
        raise ValueError(f"kind is {kind!r}, but must be one of {', '.join(TYPES)}")
    check_norm(norm)
    given = s if s is None or isinstance(s, tuple) else (s,)
    if axes is None:
        axes = tuple(range(-len(shape if given is None else given), 0))
    indices = resolve_axes(axes, len(shape))
    if given is not None and len(given) != len(indices):
        raise ValueError(f"s has {len(given)} lengths, but axes has {len(indices)}")

    sizes = []
    for position, axis in enumerate(indices):
        n = None if given is None else given[position]
        if n is None:
            is_halved = kind == "irfft" and axis == indices[-1]
            n = 2 * (shape[axis] - 1) if is_halved else shape[axis]
        elif isinstance(s, tuple) and n == -1:
            n = shape[axis]
        if integer(n) < 1 or shape[axis] < 1:
            raise ValueError(
                f"axis {axis} has {shape[axis]} values and a transform length of {n}, "
                "but both must be 1 or more"
            )
        sizes.append(integer(n))
    return tuple(sizes), indices


def values_shape(shape: Shape, dtype: str, kind: str, options: int) -> Shape:
    """Checks the input's type, and gives its shape without an axis of pairs."""
    _dtypes.check_supported(dtype)
    if kind == "rfft" and _dtypes.is_complex(dtype):
        raise TypeError(f"the input is {dtype}, but a real transform takes real values")
    return shape_of_pairs(shape, dtype) if options & PAIRS and kind != "rfft" else shape


def side_lengths(sizes: Sequence[int], is_halved: bool) -> Shape:
    """Without padding or a crop."""
    return (*sizes[:-1], sizes[-1] // 2 + 1 if is_halved else sizes[-1])


def starts(whole: Shape, lengths: Sequence[int], is_halved: bool) -> list[int]:
    """Where so many values of a centred side lie in the whole of it."""
    offsets = [n // 2 - length // 2 for n, length in zip(whole, lengths)]
    return [*offsets[:-1], 0] if is_halved else offsets


def resolve_crop(crop: Sequence[int | None] | None, kind: str, sizes: Shape) -> Shape:
    """The result's length along each transformed axis."""
    whole = side_lengths(sizes, kind == "rfft")
    if crop is None:
        return whole
    kept = tuple([n if m is None else integer(m) for n, m in zip(whole, crop)])
    if len(crop) != len(whole) or not all(1 <= m <= n for n, m in zip(whole, kept)):
        raise ValueError(
            f"crop is {tuple(crop)}, but must have a length for each transformed axis, from 1 "
            f"to the result's {whole}"
        )
    return kept


def result_form(
    shape: Shape,
    kind: str,
    lengths: Sequence[int],
    axes: Sequence[int],
    storage: str,
    options: int,
) -> tuple[Shape, str]:
    """The shape and the type, from the `values_shape` and the result's lengths."""
    result = list(shape)
    for axis, n in zip(axes, lengths):
        result[axis] = n
    if options & PAIRS and kind != "irfft":
        return (*result, 2), storage
    return tuple(result), _dtypes.stored_as(storage, complex_values=kind != "irfft")


def scale_of(kind: str, sizes: Sequence[int], norm: str | None) -> float:
    inverse = kind.startswith("i")
    power = {"ortho": 0.5, "forward": not inverse}.get(norm or "", inverse)
    return float(math.prod(sizes) ** -float(power))


def mirror_weights(n: int, bins: int, is_input: bool) -> bytes:
    """The window with which a real transform is its inverse's adjoint: in a half spectrum, every
    bin but DC and Nyquist stands for its mirror image too."""
    weights = np.full(bins, 0.5 if is_input else 2, np.float32)
    weights[:: n if n % 2 else n // 2] = 1
    return weights.tobytes()


class _Axis(NamedTuple):
    n: int
    kept: int


def plan_transform(
    description: Description,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
    crop: tuple[int | None, ...] | None = None,
    options: int = 0,
    flags: int = _abi.OUT_OF_PLACE_ONLY,
) -> Call:
    """A centred input must be no longer than its transform."""
    layout = layout_of(description)
    shape = values_shape(layout.shape, layout.dtype, kind, options)
    sizes, indices = resolve(shape, kind, s, axes, norm)
    lengths = zip(indices, map(_Axis, sizes, resolve_crop(crop, kind, sizes)))
    precision = _dtypes.precision_for(layout.dtype, precision)
    if options & PAIRS:
        source = layout.read_as(complex_values=False)
        source = source if kind == "rfft" else source.paired()
        storage = storage or _dtypes.storage_of(layout.dtype)
    else:
        # FP32 kernels read real values as complex ones.
        is_fp32 = precision == "single" or layout.dtype == "float32"
        if TYPES[kind] == _abi.C2C and is_fp32 and not _dtypes.is_complex(layout.dtype):
            flags |= _abi.REAL_INPUT
        source = layout.read_as(kind != "rfft" and not flags & _abi.REAL_INPUT)
        storage = layout.result_storage(storage)
    return _plan(source, kind, dict(lengths), norm, storage, precision, options, flags)


def _plan(
    source: Layout,
    kind: str,
    lengths: dict[int, _Axis],
    norm: str | None,
    storage: str,
    precision: str,
    options: int,
    flags: int = _abi.OUT_OF_PLACE_ONLY,
) -> Call:
    axes = list(lengths)
    # Slowest first, but for the halved axis of a real transform.
    axes = sorted(axes) if TYPES[kind] == _abi.C2C else [*sorted(axes[:-1]), axes[-1]]
    n, kept = zip(*(lengths[axis] for axis in axes))
    shape, dtype = result_form(source.shape, kind, kept, axes, storage, options)
    strides = dense_strides(shape[: len(source.shape)])
    batch = merged_axes(
        (i for i in range(len(strides)) if i not in lengths), source, strides
    )
    inverse = kind.startswith("i")

    if len(batch) > _abi.MOST_AXES and not source.is_dense:
        return _plan(
            source.copied(), kind, lengths, norm, storage, precision, options, flags
        )
    if max(len(axes), len(batch)) > _abi.MOST_AXES:
        # Two calls, which meet in FP32 so that the first cannot overflow.
        head = (
            ("ifft" if inverse else "fft"),
            {a: lengths[a] for a in axes[: len(axes) // 2]},
        )
        tail = kind, {a: lengths[a] for a in axes[len(axes) // 2 :]}
        first, second = (head, tail) if kind == "irfft" else (tail, head)
        flags |= _abi.OUT_OF_PLACE_ONLY
        between = _plan(
            source, *first, norm, "float32", precision, options & ~PAIRS, flags
        )
        return _plan(between.result(), *second, norm, storage, precision, options)

    present = [source.shape[axis] for axis in axes]
    fields = _side_fields("input", n, present, kind == "irfft", options)
    fields |= _side_fields("output", n, kept, kind == "rfft", options)
    if options & CENTERED_INPUT and (kind != "irfft" or len(n) > 1):
        flags |= _abi.IFFTSHIFT_INPUT
    if options & CENTERED_OUTPUT and (kind != "rfft" or len(n) > 1):
        flags |= _abi.FFTSHIFT_OUTPUT
    return Call(
        source,
        shape,
        dtype,
        precision=precision,
        direction=_abi.INVERSE if inverse else _abi.FORWARD,
        scale=scale_of(kind, n, norm),
        flags=flags,
        type=TYPES[kind],
        rank=len(axes),
        n=n,
        inputStride=[source.strides[axis] for axis in axes],
        outputStride=[strides[axis] for axis in axes],
        **fields,
        **batch_fields(batch),
    )


def _side_fields(
    side: str, n: Shape, lengths: Sequence[int], is_halved: bool, options: int
) -> dict[str, Any]:
    whole = side_lengths(n, is_halved)
    lengths = list(map(min, lengths, whole))
    fields: dict[str, Any] = {f"{side}Length": lengths}
    if options & (CENTERED_INPUT if side == "input" else CENTERED_OUTPUT):
        fields[f"{side}Start"] = starts(whole, lengths, is_halved)
    if options & ADJOINT and is_halved:
        weights = mirror_weights(n[-1], lengths[-1], side == "input")
        fields[f"{side}Window"] = [None] * (len(n) - 1) + [weights]
    return fields
