"""The keywords of a transform that its plan does on load and store."""

from collections.abc import Sequence
from typing import Literal, TypedDict

from ._arrays import Array, Arrays
from ._transform import (
    CENTERED_INPUT,
    CENTERED_OUTPUT,
    PAIRS,
    Axes,
    Sizes,
    as_key,
    resolve,
    side_lengths,
    starts,
    values_shape,
)

SIDES = {
    False: 0,
    "input": CENTERED_INPUT,
    "output": CENTERED_OUTPUT,
    True: CENTERED_INPUT | CENTERED_OUTPUT,
}


class Options(TypedDict, total=False):
    centered: bool | Literal["input", "output"]
    crop: int | Sequence[int | None] | None
    packing: Literal["pairs"] | None


def parse(
    centered: bool | str = False,
    crop: int | Sequence[int | None] | None = None,
    packing: str | None = None,
    **unknown: object,
) -> tuple[tuple[int | None, ...] | None, int]:
    """The `crop` and the `options` of `plan_transform`."""
    if unknown:
        raise TypeError(f"a transform has no keyword argument {next(iter(unknown))!r}")
    if centered not in SIDES:
        raise ValueError(
            f"centered is {centered!r}, but must be False, True, 'input' or 'output'"
        )
    if packing not in (None, "pairs"):
        raise ValueError(f"packing is {packing!r}, but must be None or 'pairs'")
    options = SIDES[centered] | (PAIRS if packing else 0)
    if crop is None:
        return None, options
    return as_key(tuple(crop) if hasattr(crop, "__iter__") else (crop,)), options


def fit_centered(
    arrays: Arrays, x: Array, kind: str, s: Sizes, axes: Axes, options: int
) -> Array:
    """A centred input that is longer than its transform loses both ends."""
    if s is None or not options & CENTERED_INPUT:
        return x
    shape = values_shape(x.shape, arrays.dtype_name(x.dtype), kind, options)
    sizes, indices = resolve(shape, kind, s, axes, None)
    has = tuple([shape[axis] for axis in indices])
    needs = side_lengths(sizes, kind == "irfft")
    for axis, start, n in zip(indices, starts(has, needs, kind == "irfft"), needs):
        if start > 0:
            x = x[(slice(None),) * axis + (slice(start, start + n),)]
    return x
