"""NumPy's arrays."""

import functools
from collections.abc import Callable

import numpy as np

from .base import HOST, Array, Arrays, Description, Shape


def _is_plain(x: Array) -> bool:
    return bool(x.dtype.isnative and x.ctypes.data % max(x.itemsize, 1) == 0)


class NumPy(Arrays):
    name = "numpy"

    def describe(self, x: Array) -> Description:
        return self, x.shape, x.strides if _is_plain(x) else None, x.dtype, HOST

    def pointer(self, x: Array) -> int:
        return int(x.ctypes.data)

    def allocator(self, shape: Shape, dtype: str, device: int) -> Callable[[], Array]:
        return functools.partial(np.empty, shape, dtype)

    def dense(self, x: Array, dtype: str) -> Array:
        return x.astype(dtype, order="C", copy=not _is_plain(x))

    def bring(self, x: Array, device: int) -> Array:
        return x


NUMPY = NumPy()
