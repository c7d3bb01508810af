"""What the operators share."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch._C import _any_requires_grad, _has_storage
from torch.autograd import forward_ad

from .. import _dtypes
from .._arrays.torch import TORCH


def dtype_of(x: Tensor) -> str:
    return TORCH.dtype_name(x.dtype)


def storage_of(x: Tensor) -> str:
    return _dtypes.storage_of(dtype_of(x))


def new_result(x: Tensor, shape: Sequence[int], dtype: str) -> Tensor:
    return x.new_empty(shape, dtype=getattr(torch, dtype))


def schema(leading: str, optional: str = "") -> str:
    """An operator has the storage and the precision. Saved programs refer to arguments by name,
    and know the storage as `precision`."""
    return f"({leading}, str precision, str? arithmetic=None{optional}) -> Tensor"


def needs_derivative(*tensors: Tensor | None) -> bool:
    if forward_ad._current_level >= 0 or torch._C._are_functorch_transforms_active():
        return True
    return torch.is_grad_enabled() and any(
        x is not None and x.requires_grad for x in tensors
    )


def is_eager(*tensors: Tensor | None) -> bool:
    """Whether a plan can read them, and at most eager autograd traces the call. Autograd's batched
    gradients, and its lazy zeros, have no memory."""
    for x in tensors:
        if x is not None and (
            TORCH.is_watched(x) or not (_has_storage(x) and x.data_ptr())
        ):
            return False
    return True


def recorder(function: type[torch.autograd.Function]) -> Callable[..., Tensor]:
    """Its `apply` for tensors that have memory, without the Python that serves torch.func."""
    apply: Callable[..., Tensor] = super(torch.autograd.Function, function).apply  # type: ignore[misc]
    return apply


def differentiable(
    operator: Any,
    run: Callable[..., Tensor],
    tensors: int,
    *,
    remember: Callable[..., None],
    backward: Callable[..., Any],
    jvp: Callable[..., Any],
    vmap: Callable[..., Any],
) -> Callable[..., Tensor]:
    """`operator`, which calls `run`, with its derivatives in the first so many arguments. Each call
    takes the cheapest form that serves it."""
    operator.register_autograd(backward, setup_context=remember)

    def forward(*inputs: Any) -> Tensor:
        """The dispatcher costs more than a small transform, so it is left out if nothing watches."""
        result: Tensor = (run if is_eager(*inputs[:tensors]) else operator)(*inputs)
        return result

    def remembering(compute: Callable[..., Tensor]) -> Callable[..., Tensor]:
        def with_context(ctx: Any, *inputs: Any) -> Tensor:
            remember(ctx, inputs, None)
            return compute(*inputs)

        return with_context

    def function(name: str, **methods: Callable[..., Any]) -> Any:
        methods.update(backward=backward, jvp=jvp)
        members = {key: staticmethod(method) for key, method in methods.items()}
        return type(name, (torch.autograd.Function,), members)

    record = recorder(function("_Recorded", forward=remembering(run)))
    # This adds forward mode, which an operator's own formula does not serve.
    watched = function("_Watched", forward=remembering(forward))
    # And this is the slower form of the same, which torch.func demands.
    functional = function(
        "_Functional", forward=forward, setup_context=remember, vmap=vmap
    )

    def apply(*inputs: Any) -> Tensor:
        chosen: Callable[..., Tensor]
        operands = inputs[:tensors]
        if is_eager(*operands):
            is_recorded = torch.is_grad_enabled() and _any_requires_grad(*operands)
            chosen = record if is_recorded else run
        elif torch.compiler.is_compiling() or torch._C._is_tracing():
            # torch.compile then runs the caller eagerly, unless it may not break the graph.
            if forward_ad._current_level >= 0:
                raise NotImplementedError(
                    "tcfft's forward mode cannot be compiled or traced"
                )
            chosen = operator
        elif torch._C._are_functorch_transforms_active():
            chosen = functional.apply
        else:
            chosen = watched.apply if needs_derivative(*operands) else operator
        return chosen(*inputs)

    return apply
