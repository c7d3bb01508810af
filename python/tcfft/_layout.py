"""An array's layout, and how it maps onto the axes of a plan."""

import functools
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import _dtypes
from ._arrays import HOST, Array, Arrays, Description, Shape, dense_strides
from ._library import backend


class Layout(NamedTuple):
    """An array as a kernel will find it, after `prepare` if there is one."""

    arrays: Arrays
    shape: Shape
    strides: Shape  # in elements
    dtype: str
    device: int
    prepare: Callable[[Array], Array] | None = None

    @property
    def is_dense(self) -> bool:
        steps = zip(self.shape, self.strides, dense_strides(self.shape))
        return 0 in self.shape or all(
            n == 1 or step == dense for n, step, dense in steps
        )

    def copied(self, dtype: str | None = None) -> "Layout":
        dtype = dtype or self.dtype
        return self._replace(
            strides=dense_strides(self.shape),
            dtype=dtype,
            prepare=functools.partial(self.arrays.dense, dtype=dtype),
        )

    def as_dense(self) -> "Layout":
        return self if self.is_dense else self.copied()

    def read_as(self, complex_values: bool) -> "Layout":
        dtype = _dtypes.read_as(self.dtype, complex_values, self.arrays.has_complex32)
        return self if dtype == self.dtype else self.copied(dtype)

    def paired(self) -> "Layout":
        """With a step for each pair of the last axis, not for each of its parts."""
        is_even = self.strides[-1] == 1 and not any(s % 2 for s in self.strides[:-1])
        parts = self if is_even else self.copied()
        strides = tuple(step // 2 for step in parts.strides[:-1])
        return parts._replace(shape=parts.shape[:-1], strides=strides)

    def result_storage(self, storage: str | None) -> str:
        return result_storage(self.arrays, self.dtype, storage)


def shape_of_pairs(shape: Shape, dtype: str) -> Shape:
    if len(shape) < 2 or shape[-1] != 2 or _dtypes.is_complex(dtype):
        raise ValueError(
            f"x is {dtype} of shape {tuple(shape)}, but pairs are real, and of shape "
            "(..., samples, 2)"
        )
    return tuple(shape[:-1])


def result_storage(arrays: Arrays, dtype: str, storage: str | None) -> str:
    if not arrays.has_complex32:
        return "float32"
    return storage or _dtypes.storage_of(dtype)


def check_device(device: int) -> None:
    if device != HOST and backend() == "emulator":
        raise ValueError(
            "the array is on a GPU, but the back end is the emulator; move the array to the CPU, "
            "or use a package built with CUDA and unset TCFFT_BACKEND"
        )


def dense_layout(arrays: Arrays, shape: Shape, dtype: str, device: int) -> Layout:
    return Layout(arrays, shape, dense_strides(shape), dtype, device)


def layout_of(description: Description) -> Layout:
    arrays, shape, strides, dtype, device = description
    check_device(device)
    shape = tuple(shape)
    _dtypes.check_supported(arrays.dtype_name(dtype))
    layout = dense_layout(arrays, shape, arrays.dtype_name(dtype), device)
    strides = None if strides is None else arrays.element_strides(strides, dtype)
    if strides is None:
        return layout.copied()
    strided = layout._replace(strides=strides)
    if strided.is_dense:
        return layout
    steps = [step for n, step in zip(shape, strides) if n > 1]
    # The library takes no negative step, and reads steps that are all zero as "dense".
    if min(steps) < 0 or max(steps) == 0 or (device == HOST and backend() == "cuda"):
        return layout.copied()
    return layout._replace(strides=tuple(abs(step) for step in strides))


def alike(one: Layout, other: Layout) -> tuple[Layout, Layout]:
    """Two arrays on one side of a plan, which has only one set of strides for them."""
    if (one.shape, one.dtype, one.device) != (other.shape, other.dtype, other.device):
        raise ValueError(
            f"{other.dtype} of shape {other.shape} cannot go with {one.dtype} of shape "
            f"{one.shape}; they must be the same in both, and on one device"
        )
    if one.strides == other.strides:
        return one, other
    return one.as_dense(), other.as_dense()


class Axis(NamedTuple):
    length: int
    input_step: int
    output_step: int


def merged_axes(
    axes: Iterable[int], source: Layout, output_strides: Shape
) -> list[Axis]:
    """Those batch axes, with neighbours that step evenly on both sides counted as one."""
    merged: list[Axis] = []
    for index in axes:
        axis = Axis(source.shape[index], source.strides[index], output_strides[index])
        if axis.length == 1:
            continue
        span = (axis.length * axis.input_step, axis.length * axis.output_step)
        if merged and merged[-1][1:] == span:
            axis = axis._replace(length=axis.length * merged.pop().length)
        merged.append(axis)
    return merged


def batch_fields(batch: list[Axis]) -> dict[str, Any]:
    return {
        "batchRank": len(batch),
        "batch": [axis.length for axis in batch],
        "inputBatchStride": [axis.input_step for axis in batch],
        "outputBatchStride": [axis.output_step for axis in batch],
    }
