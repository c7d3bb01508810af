"""The bins' frequencies and order, and the lengths to pad to."""

import operator
from ctypes import c_longlong
from typing import Any

import numpy as np

from . import _abi
from ._arrays import KNOWN, Array, call_adopted
from ._compiling import run_while_compiling
from ._fft import Ints, as_tuple
from ._transform import resolve_axes


def _shift(x: Array, axes: int | Ints, sign: int) -> Array:
    if isinstance(x, (list, tuple)):
        x = np.asarray(x)  # No kernel reads these, so they stay in double precision.
    arrays = KNOWN.get(type(x))
    if arrays is None:
        return call_adopted(_shift, x, axes, sign)
    given = as_tuple(axes)
    listed = range(x.ndim) if given is None else given
    indices = tuple([resolve_axes(axis, x.ndim)[0] for axis in listed])
    steps = tuple([sign * (x.shape[axis] // 2) for axis in indices])
    with arrays.working_on(x):
        return arrays.xp.roll(x, steps, indices) if indices else arrays.xp.roll(x, 0)


def fftshift(x: Array, axes: int | Ints = None) -> Array:
    """Moves frequency zero to the middle, as `numpy.fft.fftshift`."""
    return _shift(x, axes, 1)


def ifftshift(x: Array, axes: int | Ints = None) -> Array:
    """Moves frequency zero back to the start, as `numpy.fft.ifftshift`."""
    return _shift(x, axes, -1)


def _frequencies(name: str, n: int, d: float, xp: Any, device: Any) -> Array:
    if operator.index(n) < 1:
        raise ValueError(f"n is {n}, but must be 1 or more")
    placement = {} if device is None else {"device": device}
    return getattr((xp or np).fft, name)(n, d=d, **placement)


def fftfreq(n: int, d: float = 1.0, device: Any = None, *, xp: Any = None) -> Array:
    """The frequencies of `fft`'s bins, as `scipy.fft.fftfreq`. `xp` is NumPy unless given."""
    return _frequencies("fftfreq", n, d, xp, device)


def rfftfreq(n: int, d: float = 1.0, device: Any = None, *, xp: Any = None) -> Array:
    """The frequencies of `rfft`'s bins, as `scipy.fft.rfftfreq`. `xp` is NumPy unless given."""
    return _frequencies("rfftfreq", n, d, xp, device)


@run_while_compiling
def _ask_library(target: int, real: bool) -> int:
    if c_longlong(target).value != target:
        raise ValueError(f"target is {target}, which is beyond any transform's length")
    length = c_longlong()
    kind = _abi.R2C if real else _abi.C2C
    _abi.library().call("NextFastLength", target, kind, length)
    return length.value


def next_fast_len(target: int, real: bool = False) -> int:
    """The least length from `target` on with no prime factor over 13; if `real`, 1 or even."""
    return _ask_library(operator.index(target), real)
