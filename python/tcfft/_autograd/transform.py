"""The transforms as one operator. Each is linear, so its derivatives are transforms too."""

import functools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import _dtypes
from .._arrays import Shape
from .._arrays.torch import TORCH
from .._cache import plan_cache
from .._transform import (
    ADJOINT,
    CENTERED_INPUT,
    CENTERED_OUTPUT,
    PAIRS,
    Axes,
    Sizes,
    plan_transform,
    resolve,
    resolve_crop,
    result_form,
    side_lengths,
    swapped,
    values_shape,
)
from .operators import differentiable, dtype_of, is_eager, new_result, recorder, schema

ADJOINTS = {"fft": "ifft", "ifft": "fft", "rfft": "irfft", "irfft": "rfft"}


def _run(
    x: Tensor,
    kind: str,
    sizes: Sequence[int],
    axes: Sequence[int],
    norm: str,
    storage: str,
    precision: str | None = None,
    crop: Sequence[int] | None = None,
    options: int = 0,
) -> Tensor:
    lengths = None if crop is None else tuple(crop)
    arguments = (
        kind,
        tuple(sizes),
        tuple(axes),
        norm,
        storage,
        precision,
        lengths,
        options,
    )
    result: Tensor = plan_cache.lookup(plan_transform, TORCH.describe(x), *arguments)(x)
    return result


_operator = torch.library.custom_op(
    "tcfft::transform",
    _run,
    mutates_args=(),
    schema=schema(
        "Tensor x, str kind, SymInt[] sizes, SymInt[] axes, str norm",
        ", SymInt[]? crop=None, int options=0",
    ),
)


@_operator.register_fake
def _fake(
    x: Tensor,
    kind: str,
    sizes: Sequence[int],
    axes: Sequence[int],
    norm: str,
    storage: str,
    precision: str | None = None,
    crop: Sequence[int] | None = None,
    options: int = 0,
) -> Tensor:
    shape = values_shape(x.shape, dtype_of(x), kind, options)
    lengths = crop or side_lengths(sizes, kind == "rfft")
    return new_result(x, *result_form(shape, kind, lengths, axes, storage, options))


def _resolved(
    shape: Shape,
    dtype: torch.dtype,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
    crop: Sequence[int | None] | None,
    options: int,
) -> tuple[Any, ...]:
    """Checks a call, and gives the operator's arguments after its input."""
    name = TORCH.dtype_name(dtype)
    sizes, indices = resolve(
        values_shape(shape, name, kind, options), kind, s, axes, norm
    )
    kept = None if crop is None else resolve_crop(crop, kind, sizes)
    storage = storage or _dtypes.storage_of(name)
    return kind, sizes, indices, norm or "backward", storage, precision, kept, options


def _adjoint(shape: Shape, dtype: torch.dtype, *arguments: Any) -> tuple[Any, ...]:
    """Padding and a crop change places, as the two sides do."""
    kind, sizes, axes, norm, _, precision, _, options = arguments
    storage = _dtypes.storage_of(TORCH.dtype_name(dtype))
    # Under autocast, FP32 input has a half result, whose gradient must not pick the arithmetic.
    if precision is None and storage == "float32":
        precision = "single"
    whole = side_lengths(sizes, kind == "irfft")
    crop = tuple([torch.sym_min(shape[axis], n) for axis, n in zip(axes, whole)])
    options = (
        options & PAIRS
        | (0 if options & ADJOINT or kind in ("fft", "ifft") else ADJOINT)
        | (CENTERED_OUTPUT if options & CENTERED_INPUT else 0)
        | (CENTERED_INPUT if options & CENTERED_OUTPUT else 0)
    )
    norm = swapped(norm)
    return ADJOINTS[kind], sizes, axes, norm, storage, precision, crop, options


def _as_input(gradient: Tensor, shape: Shape, dtype: torch.dtype) -> Tensor:
    """A real input had no imaginary parts, and one longer than its transform a part unread."""
    if gradient.shape == shape and gradient.dtype == dtype:
        return gradient
    if gradient.is_complex() and not dtype.is_complex:
        gradient = gradient.real
    if gradient.shape != shape:
        amounts = [wanted - has for wanted, has in zip(shape, gradient.shape)]
        gradient = torch.nn.functional.pad(
            gradient, [n for a in amounts[::-1] for n in (0, a)]
        )
    return gradient.to(dtype)


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    x, *ctx.arguments = inputs
    ctx.form = x.shape, x.dtype


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    gradient = _apply(gradient, *_adjoint(*ctx.form, *ctx.arguments))
    return _as_input(gradient, *ctx.form), *(None for _ in ctx.arguments)


def _jvp(ctx: Any, tangent: Tensor, *_: None) -> Tensor:
    return _apply(tangent, *ctx.arguments)


def _vmap(info: Any, dims: Sequence[int], *inputs: Any) -> tuple[Tensor, int]:
    x, kind, sizes, axes, *rest = inputs
    shifted = tuple(axis + 1 for axis in axes)
    return _apply(x.movedim(dims[0], 0), kind, sizes, shifted, *rest), 0


_apply = differentiable(
    _operator, _run, 1, remember=_remember, backward=_backward, jvp=_jvp, vmap=_vmap
)


@functools.lru_cache(1024)
def _adjoint_of_call(shape: Shape, dtype: torch.dtype, *given: Any) -> tuple[Any, ...]:
    return _adjoint(shape, dtype, *_resolved(shape, dtype, *given))


class _Recorded(torch.autograd.Function):
    """The usual call in training. It takes its arguments as given, so that only a plan that is
    new, and the first backward, resolve them."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, given: tuple[Any, ...]) -> Any:
        ctx.call = description, _ = TORCH.describe(x), given
        return plan_cache.lookup(plan_transform, description, *given)(x)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        (_, shape, _, dtype, _), given = ctx.call
        adjoint = _adjoint_of_call(shape, dtype, *given)
        if is_eager(gradient) and not torch.is_grad_enabled():
            plan = plan_cache.lookup(plan_transform, TORCH.describe(gradient), *adjoint)
            return _as_input(plan(gradient), shape, dtype), None
        gradient = _apply(gradient, *adjoint)
        return _as_input(gradient, shape, dtype), None


_record = recorder(_Recorded)


def transform(
    x: Tensor,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
    crop: tuple[int | None, ...] | None = None,
    options: int = 0,
) -> Tensor:
    given = kind, s, axes, norm, storage, precision, crop, options
    if is_eager(x):
        return _record(x, given)
    return _apply(x, *_resolved(x.shape, x.dtype, *given))
