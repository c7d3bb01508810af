"""A transform that is planned once, by hand."""

import functools
import operator
from collections.abc import Sequence
from typing import Any, Literal

from . import _abi
from ._arrays import (
    Array,
    Arrays,
    Description,
    Shape,
    adopt,
    arrays_named,
    check_writable,
    give_back,
)
from ._call import Call
from ._dtypes import Precision
from ._fft import Norm, as_tuple
from ._layout import layout_of
from ._library import backend
from ._transform import plan_transform

PICKLE_VERSION = 2


class Plan:
    """A transform of arrays with the library, shape, strides, dtype and device of `example`.

    `s`, `axes`, `norm` and `precision` are those of `fftn`, but the default is the last axis. A plan
    stays outside the cache, and any number of threads and streams may use it at once. With
    `in_place`, a complex transform of a dense array also takes that array as `out`. A copy or a
    pickle holds the arguments, and plans again when it is first used.
    """

    __module__ = "tcfft"  # which is what a pickle names
    _checked_out: Description | None = None

    def __init__(
        self,
        example: Array,
        kind: Literal["fft", "ifft", "rfft", "irfft"] = "fft",
        s: int | Sequence[int] | None = None,
        axes: int | Sequence[int] | None = None,
        norm: Norm = None,
        *,
        in_place: bool = False,
        precision: Precision = None,
    ) -> None:
        arrays, example = adopt(example)
        _, shape, strides, dtype, device = arrays.describe(example)
        self._arguments: dict[str, Any] = {
            "library": arrays.name,
            "shape": tuple(shape),
            "strides": strides,  # in the library's own unit
            "dtype": arrays.stored_dtype(dtype),
            "device": device,
            "kind": kind,
            "s": _plain(s),
            "axes": _plain(-1 if s is None and axes is None else axes),
            "norm": norm,
            "in_place": bool(in_place),
            "precision": precision,
        }
        self._call = self._planned()

    def __getstate__(self) -> dict[str, Any]:
        derived = "_input", "_call", "_checked_out"
        kept = {name: v for name, v in vars(self).items() if name not in derived}
        return {"version": PICKLE_VERSION, "attributes": kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] > PICKLE_VERSION:
            raise ValueError(
                f"the Plan was stored in format {state['version']}, but this tcfft reads only up "
                f"to {PICKLE_VERSION}; update it"
            )
        vars(self).update(state["attributes"])
        if state["version"] < 2:
            self._arguments = {**self._arguments, "precision": None}

    @functools.cached_property
    def _input(self) -> Description:
        given = self._arguments
        arrays = arrays_named(given["library"])
        dtype = arrays.loaded_dtype(given["dtype"])
        return arrays, given["shape"], given["strides"], dtype, given["device"]

    @functools.cached_property
    def _call(self) -> Call:
        return self._planned()

    def _planned(self) -> Call:
        kind, s, axes, norm, precision = operator.itemgetter(
            "kind", "s", "axes", "norm", "precision"
        )(self._arguments)
        flags = 0 if self._arguments["in_place"] else _abi.OUT_OF_PLACE_ONLY
        arguments = kind, s, axes, norm, None, precision
        return plan_transform(self._input, *arguments, flags=flags)

    @property
    def shape(self) -> Shape:
        """The result's shape."""
        return self._call.shape

    @property
    def dtype(self) -> str:
        """The name of the result's type."""
        return self._call.dtype

    @property
    def backend(self) -> str:
        return backend()

    def describe(self) -> str:
        """The plan's kernels, passes and workspace."""
        return self._call.describe()

    def __call__(self, x: Array, out: Array = None) -> Array:
        """Transforms `x` into a new array, or into the dense array `out`."""
        arrays, adopted = adopt_untraced(x)
        if arrays.describe(adopted) != self._input:
            raise ValueError(
                f"the plan is for {_in_words(self._input)}, "
                f"not {_in_words(arrays.describe(adopted))}"
            )
        if out is None:
            result = self._call(adopted)
            return result if adopted is x else give_back(result, x)
        target = self._writable(out)
        if self._call.flags & _abi.REAL_INPUT and arrays.may_overlap(adopted, target):
            target[...] = self._call(adopted)  # which may be the real part of `out`
        else:
            self._call(adopted, None, target)
        return out

    def _writable(self, out: Array) -> Array:
        check_writable(out)
        arrays, out = adopt_untraced(out)
        description = arrays.describe(out)
        if description != self._checked_out:
            wanted = self._call.result()._replace(prepare=None)
            if layout_of(description) != wanted:
                raise ValueError(
                    f"out is {_in_words(description)}, but must be dense {self.dtype} of shape "
                    f"{self.shape}, in the input's library and on its device"
                )
            self._checked_out = description
        arrays.mark_written(out)
        return out


def _plain(values: int | Sequence[int] | None) -> Any:
    """Python's own integers, whatever they came as."""
    given = as_tuple(values)
    return given and tuple(None if n is None else operator.index(n) for n in given)


def adopt_untraced(x: Array) -> tuple[Arrays, Array]:
    arrays, x = adopt(x)
    if arrays.is_traced(x):
        raise ValueError(
            "a Plan cannot be differentiated or traced; tcfft.torch's functions can"
        )
    return arrays, x


def _in_words(description: Description) -> str:
    arrays, shape, strides, dtype, device = description
    place = "the host" if device < 0 else f"GPU {device}"
    return (
        f"{type(arrays).__name__} {arrays.dtype_name(dtype)} of shape {tuple(shape)} "
        f"and strides {strides} on {place}"
    )
