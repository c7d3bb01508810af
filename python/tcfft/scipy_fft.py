"""A back end for `scipy.fft.set_backend` and `set_global_backend`.

It takes the FFTs, and DCTs of types II and III, of NumPy's and CuPy's float16, float32 and complex64
arrays, and computes them in FP32. Other calls go to SciPy, or to cupyx.scipy.fft for CuPy's arrays.
`tally` counts both kinds.
"""

import functools
import importlib
import inspect
import operator
import os
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

import tcfft

from ._arrays import Array
from ._fft import as_tuple
from ._tally import Tally

__all__ = ["tally"]
__ua_domain__ = "numpy.scipy.fft"

_FFTS = "fft", "ifft", "rfft", "irfft", "hfft", "ihfft"
_FUNCTIONS = {name + rank for name in _FFTS for rank in ("", "2", "n")}
_FUNCTIONS |= {"dct", "idct", "dctn", "idctn"}
_DTYPES = "float16", "float32", "complex64"  # SciPy computes all others in FP64 or more

tally = Tally()
_signature = functools.cache(inspect.signature)


def _is_cupy(x: Array) -> bool:
    return isinstance(x, getattr(sys.modules.get("cupy"), "ndarray", ()))


def _check_input(x: Array) -> None:
    if not (isinstance(x, np.ndarray) or _is_cupy(x)):
        raise TypeError(f"the input is a {type(x).__name__}")
    if x.dtype.name not in _DTYPES:
        raise TypeError(f"the input is {x.dtype.name}")


def _check_workers(workers: int | None) -> None:
    if workers is None or operator.index(workers) > 0:
        return
    if not -(os.cpu_count() or 1) <= workers < 0:
        raise ValueError(f"workers is {workers}")


def _run(name: str, x: Array, **options: Any) -> Array:
    """Raises a TypeError or a ValueError for whatever SciPy should answer or refuse."""
    _check_input(x)
    _check_workers(options.pop("workers", None))
    options.pop("overwrite_x", None)
    if options.pop("plan", None) is not None:
        raise ValueError("a plan is given")
    if options.get("orthogonalize") is not None:
        if x.dtype.kind == "c":  # for which SciPy ignores it
            raise ValueError("orthogonalize is given with complex input")
        if not isinstance(options["orthogonalize"], (bool, np.bool_)):
            raise TypeError("orthogonalize is not a bool")
    # SciPy takes only integers here, while tcFFT also takes None in `s`.
    for key, value in options.items():
        if key in ("n", "axis", "type") and value is not None:
            options[key] = operator.index(value)
        elif key in ("s", "axes") and value is not None:
            options[key] = tuple(map(operator.index, as_tuple(value) or ()))
    return getattr(tcfft, name)(x, **options, precision="single")


def _pass_on(method: Callable[..., Array], args: Any, kwargs: Any) -> Array:
    """NotImplemented would fail with only=True, or once this is the global back end."""
    from scipy.fft import set_backend

    on_gpu = _is_cupy(args[0] if args else kwargs.get("x"))
    other = importlib.import_module("cupyx.scipy.fft") if on_gpu else "scipy"
    with set_backend(other, only=True):
        return method(*args, **kwargs)


def __ua_function__(method: Callable[..., Array], args: Any, kwargs: Any) -> Array:
    name = method.__name__
    reason = "tcFFT has no such transform"
    if name in _FUNCTIONS:
        try:
            result = _run(name, **_signature(method).bind(*args, **kwargs).arguments)
        except (TypeError, ValueError) as error:
            reason = str(error)
        else:
            tally.count(name)
            return result
    tally.count(name, reason)
    return _pass_on(method, args, kwargs)
