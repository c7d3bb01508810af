"""The transforms as one operator. Each is linear, so its derivatives are transforms too."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import _dtypes
from .._arrays.torch import TORCH
from .._cache import plan_cache
from .._transform import Axes, Sizes, check_input, plan_transform, resolve, result_shape
from .operators import differentiable, dtype_of, new_result, schema, storage_of

ADJOINTS = {"fft": "ifft", "ifft": "fft", "rfft": "irfft", "irfft": "rfft"}
ADJOINT_NORMS = {"backward": "forward", "ortho": "ortho", "forward": "backward"}


def _run(
    x: Tensor,
    kind: str,
    sizes: Sequence[int],
    axes: Sequence[int],
    norm: str,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    arguments = kind, tuple(sizes), tuple(axes), norm, storage, precision
    result: Tensor = plan_cache.lookup(plan_transform, TORCH.describe(x), *arguments)(x)
    return result


_operator = torch.library.custom_op(
    "tcfft::transform",
    _run,
    mutates_args=(),
    schema=schema("Tensor x, str kind, SymInt[] sizes, SymInt[] axes, str norm"),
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
) -> Tensor:
    dtype = _dtypes.stored_as(storage, complex_values=kind != "irfft")
    return new_result(x, result_shape(x.shape, kind, sizes, axes), dtype)


def _weigh_mirrored(spectrum: Tensor, axis: int, n: int, weight: float) -> Tensor:
    """Scales the bins of a half spectrum that also stand for their mirror images."""
    parts = torch.view_as_real(spectrum.resolve_conj())
    bins = torch.arange(parts.shape[axis], device=parts.device)
    weights = torch.where((bins == 0) | (2 * bins == n), 1.0, weight).to(parts.dtype)
    weighted = parts * weights.reshape([-1] + [1] * (parts.ndim - 1 - axis))
    return torch.view_as_complex(weighted.contiguous())


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    x, *ctx.arguments = inputs
    ctx.shape, ctx.dtype = x.shape, dtype_of(x)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    kind, sizes, axes, norm, _, precision = ctx.arguments
    if kind == "rfft":
        gradient = _weigh_mirrored(gradient, axes[-1], sizes[-1], 0.5)
    storage = _dtypes.storage_of(ctx.dtype)
    # Under autocast, FP32 input has a half result, whose gradient must not pick the arithmetic.
    if precision is None and storage == "float32":
        precision = "single"
    gradient = _apply(
        gradient, ADJOINTS[kind], sizes, axes, ADJOINT_NORMS[norm], storage, precision
    )
    if kind == "irfft":
        gradient = _weigh_mirrored(gradient, axes[-1], sizes[-1], 2.0)
    if gradient.is_complex() and not _dtypes.is_complex(ctx.dtype):
        gradient = gradient.real
    if gradient.shape != ctx.shape:
        # Padding by a negative amount crops.
        amounts = [wanted - has for wanted, has in zip(ctx.shape, gradient.shape)]
        gradient = torch.nn.functional.pad(
            gradient, [n for a in amounts[::-1] for n in (0, a)]
        )
    return gradient.to(getattr(torch, ctx.dtype)), None, None, None, None, None, None


def _jvp(ctx: Any, tangent: Tensor, *_: None) -> Tensor:
    return _apply(tangent, *ctx.arguments)


def _vmap(info: Any, dims: Sequence[int], *inputs: Any) -> tuple[Tensor, int]:
    x, kind, sizes, axes, *rest = inputs
    shifted = tuple(axis + 1 for axis in axes)
    return _apply(x.movedim(dims[0], 0), kind, sizes, shifted, *rest), 0


_apply = differentiable(
    _operator, _run, 1, remember=_remember, backward=_backward, jvp=_jvp, vmap=_vmap
)


def transform(
    x: Tensor,
    kind: str,
    s: Sizes,
    axes: Axes,
    norm: str | None,
    storage: str | None,
    precision: str | None,
) -> Tensor:
    check_input(dtype_of(x), kind)
    sizes, indices = resolve(x.shape, kind, s, axes, norm)
    return _apply(
        x, kind, sizes, indices, norm or "backward", storage or storage_of(x), precision
    )
