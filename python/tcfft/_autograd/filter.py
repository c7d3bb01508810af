"""A convolution and its gradients as one operator, of one plan each.

The real number <gradient, after * convolve(before * x, taps)> is linear in each of its five
operands, and the operator is its partial derivative in x, the taps or the gradient: whichever is
None. So its own derivatives, of any order, are the operator again.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from .. import _dtypes
from .._arrays.torch import TORCH
from .._filter import AFTER, BEFORE, DATA, RESULT, TAPS, run_partial
from .operators import differentiable, new_result, storage_of

OPERANDS = 5
SIDES = {BEFORE: DATA, AFTER: RESULT}


def _written(operands: Sequence[Tensor | None]) -> int:
    return [x is None for x in operands].index(True)


def _first(operands: Sequence[Tensor | None]) -> Tensor:
    return next(x for x in operands if x is not None)


def _run(*inputs: Any) -> Tensor:
    operands, (shape, mode, axes, storage, precision) = (
        inputs[:OPERANDS],
        inputs[OPERANDS:],
    )
    dtype = _dtypes.stored_as(storage, _first(operands).is_complex())
    result: Tensor = run_partial(
        TORCH, operands, tuple(shape), mode, tuple(axes), dtype, precision
    )
    return result


_operator = torch.library.custom_op(
    "tcfft::filter_partial",
    _run,
    mutates_args=(),
    schema="(Tensor? x, Tensor? taps, Tensor? gradient, Tensor? before, Tensor? after, "
    "SymInt[] shape, str mode, SymInt[] axes, str storage, str precision) -> Tensor",
)


@_operator.register_fake
def _fake(*inputs: Any) -> Tensor:
    first, (shape, _, _, storage, _) = _first(inputs[:OPERANDS]), inputs[OPERANDS:]
    return new_result(first, shape, _dtypes.stored_as(storage, first.is_complex()))


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    operands, ctx.arguments = inputs[:OPERANDS], inputs[OPERANDS:]
    ctx.written = _written(operands)
    ctx.forms = [None if x is None else (x.shape, storage_of(x)) for x in operands]
    # An operand is needed only for the others' gradients, and may else be overwritten.
    needs = ctx.needs_input_grad[:OPERANDS]
    ctx.save_for_backward(
        *(x if sum(needs) > own else None for x, own in zip(operands, needs))
    )
    ctx.save_for_forward(*operands)


def _backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
    _, mode, axes, _, precision = ctx.arguments
    saved = list(ctx.saved_tensors)
    saved[ctx.written] = gradient

    def partial(index: int) -> Tensor:
        # A gate and the array that it multiplies can change places.
        operands, side = saved.copy(), SIDES.get(index, index)
        operands[index], operands[side] = saved[side], None
        shape, storage = ctx.forms[index]
        return filter_partial(*operands, shape, mode, axes, storage, precision)

    return tuple(
        partial(i) if needs else None for i, needs in enumerate(ctx.needs_input_grad)
    )


def _jvp(ctx: Any, *tangents: Tensor | None) -> Tensor:
    saved = ctx.saved_tensors
    first, *rest = (
        filter_partial(*saved[:index], tangent, *saved[index + 1 :], *ctx.arguments)
        for index, tangent in enumerate(tangents)
        if tangent is not None
    )
    return sum(rest, first)


def _vmap(info: Any, dims: Sequence[int | None], *inputs: Any) -> tuple[Tensor, int]:
    operands, (shape, mode, axes, *rest) = list(inputs[:OPERANDS]), inputs[OPERANDS:]
    for index, (x, dim) in enumerate(zip(operands, dims)):
        if dim is not None:
            operands[index] = x.movedim(dim, 0)
        elif x is not None:
            operands[index] = x.expand(
                1 if index == TAPS else info.batch_size, *x.shape
            )
    shifted = tuple(axis + 1 for axis in axes)
    return filter_partial(*operands, (info.batch_size, *shape), mode, shifted, *rest), 0


filter_partial = differentiable(
    _operator,
    _run,
    OPERANDS,
    remember=_remember,
    backward=_backward,
    jvp=_jvp,
    vmap=_vmap,
)
