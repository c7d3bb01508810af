"""Convolution as an operator, or from differentiable transforms where no one plan can do it."""

from collections.abc import Sequence

import torch
from torch import Tensor

from .. import _convolve, _dtypes
from .._arrays import Shape
from .._arrays.torch import TORCH
from .._geometry import geometry, result_dtype
from .filter import filter_partial
from .operators import dtype_of, needs_derivative, new_result, schema, storage_of
from .transform import transform


@torch.library.custom_op(
    "tcfft::convolve",
    mutates_args=(),
    schema=schema("Tensor x, Tensor taps, str mode, SymInt[]? axes"),
)
def _operator(
    x: Tensor,
    taps: Tensor,
    mode: str,
    axes: Sequence[int] | None,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    named = None if axes is None else tuple(axes)
    result: Tensor = _convolve.convolve(TORCH, x, taps, mode, named, storage, precision)
    return result


@_operator.register_fake
def _fake(
    x: Tensor,
    taps: Tensor,
    mode: str,
    axes: Sequence[int] | None,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    shapes = geometry(x.shape, taps.shape, mode, None if axes is None else tuple(axes))
    dtype = result_dtype(dtype_of(x), dtype_of(taps), storage)
    return new_result(x, shapes.result, dtype)


def _as_floats(x: Tensor, storage: str, is_complex: bool) -> Tensor:
    return x.to(getattr(torch, _dtypes.stored_as(storage, is_complex)))


def convolve(
    x: Tensor,
    taps: Tensor,
    mode: str,
    axes: Shape | None,
    storage: str | None,
    precision: str | None,
    before: Tensor | None = None,
    after: Tensor | None = None,
) -> Tensor:
    storage = storage or storage_of(x)
    if before is None and after is None and not needs_derivative(x, taps):
        plain: Tensor = _operator(x, taps, mode, axes, storage, precision)
        return plain

    shapes = geometry(x.shape, taps.shape, mode, axes)
    dtype = result_dtype(dtype_of(x), dtype_of(taps), storage)
    if mode == "causal" and shapes.outlasts(x.shape):
        taps = taps.reshape(shapes.taps)[shapes.causal_taps(x.shape)]
        shapes = geometry(x.shape, taps.shape, mode, shapes.axes)
    if not shapes.fits_one_plan(x.shape, mode):
        in_steps: Tensor = _convolve.from_transforms(
            transform, TORCH, x, taps, mode, shapes, dtype, precision
        )
        return in_steps

    # Without a gate, SciPy's modes and "circular" let the caller overwrite both before backward.
    if mode != "causal" and before is None and after is None:
        x, taps = (
            x.clone() if taps.requires_grad else x,
            taps.clone() if x.requires_grad else taps,
        )
    precision = _dtypes.precision_for(dtype_of(x), precision)
    is_complex, whole = _dtypes.is_complex(dtype), shapes.broadcast(x.shape)
    # The plans of gradients take no integers. Data that broadcasts has a sum of them, in FP32.
    data = storage_of(x) if whole == tuple(x.shape) else "float32"
    return filter_partial(
        _as_floats(x, data, is_complex).expand(whole),
        _as_floats(taps, storage_of(taps), is_complex).reshape(shapes.taps),
        None,
        None if before is None else _as_floats(before, data, False).expand(whole),
        after,
        shapes.result,
        mode,
        shapes.axes,
        storage,
        precision,
    )
