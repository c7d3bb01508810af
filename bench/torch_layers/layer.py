"""What the benchmark needs to know of a layer."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor

# The bounds in docs/api.md. The loose ones are for prime factors over 13, bands and convolutions.
SINGLE, SINGLE_LOOSE = 5e-7, 1.5e-6
HALF_LOOSE = 1.5e-3

Operands = dict[str, Tensor]
Form = Callable[..., Tensor]


@dataclass(frozen=True)
class Layer:
    """Both forms take the operands in order, and are differentiated in those that require it."""

    operands: Callable[..., Operands]
    plain: Form
    fast: Form
    transforms: int  # the plain form's calls of torch.fft, torch.stft and torch.istft
    single_bound: float
    half_bound: float = 0.0  # for a fast form in half precision
    storage: torch.dtype = torch.float32  # of the fast form's first operand
    draws: int = 1  # of random operands, over which an error is the median


@dataclass(frozen=True)
class Case:
    """A layer, and the arguments of its `operands` for each purpose."""

    layer: Layer
    timed: tuple[int, ...]
    checked: tuple[int, ...]
    emulated: tuple[int, ...]


def learnt(*shape: int, scale: float = 1, dtype: torch.dtype = torch.float32) -> Tensor:
    """Gaussian noise that requires a gradient."""
    return (scale * torch.randn(shape, dtype=dtype)).requires_grad_()
