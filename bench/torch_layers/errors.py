"""The errors of a layer's result and gradients against float64 on the CPU, and their bounds."""

import math
import statistics

import torch
from torch import Tensor

from .layer import Layer
from .steps import Problem

Errors = dict[str, float]


def error(got: Tensor, exact: Tensor) -> float:
    """Relative L2. Infinite if the shape is wrong or a value is not finite."""
    if got.shape != exact.shape or not got.isfinite().all():
        return math.inf
    difference = got.detach().cpu().to(exact.dtype) - exact.detach()
    return float(difference.norm() / exact.detach().norm())


class Check:
    """The same random problems, for each form of a layer."""

    def __init__(self, layer: Layer, size: tuple[int, ...]) -> None:
        torch.manual_seed(1)
        self.layer = layer
        self.problems = [Problem(layer, size, "cpu") for _ in range(layer.draws)]
        self.exact = [problem.exact()() for problem in self.problems]
        # On the CPU, since cuFFT departs from NumPy where a C2R's input is not Hermitian.
        self.in_torch = self.errors("torch", "cpu")

    def errors(self, form: str, device: str) -> Errors:
        draws: dict[str, list[float]] = {}
        for problem, exact in zip(self.problems, self.exact, strict=True):
            with problem.running(form, device) as step:
                for name, got in step().items():
                    draws.setdefault(name, []).append(error(got, exact[name]))
        return {
            name: math.inf if math.inf in each else statistics.median(each)
            for name, each in draws.items()
        }

    def bounds(self, form: str) -> Errors:
        ours = self.layer.single_bound
        if form == "fast":
            ours = max(ours, self.layer.half_bound)
        return {name: max(ours, 2 * theirs) for name, theirs in self.in_torch.items()}
