"""A layer's step of training, forward and backward, in each of its forms."""

import contextlib
from collections.abc import Callable, Iterator

import torch
from torch import Tensor

import tcfft.torch

from .layer import Form, Layer, Operands

Step = Callable[[], dict[str, Tensor]]


class Problem:
    """Random operands and a gradient of the result, which every form's types hold exactly."""

    def __init__(self, layer: Layer, size: tuple[int, ...], device: str) -> None:
        self.layer = layer
        with torch.device(device), torch.no_grad():
            self.operands = layer.operands(*size)
        with torch.no_grad():
            self.first, data = next(iter(self.operands.items()))
            data.copy_(data.to(layer.storage))
            shape = layer.plain(*self.operands.values()).shape
        self.upstream = torch.randn(shape, device=device).to(layer.storage)

    def exact(self) -> Step:
        wide = {
            name: torch.promote_types(x.dtype, torch.float64)
            for name, x in self.operands.items()
        }
        return self._step(self.layer.plain, "cpu", wide)

    @contextlib.contextmanager
    def running(self, form: str, device: str) -> Iterator[Step]:
        """The step of "torch", "override" or "fast". Raises if the override missed an FFT."""
        layer = self.layer
        if form == "fast":
            yield self._step(layer.fast, device, {self.first: layer.storage})
        elif form == "torch":
            yield self._step(layer.plain, device, {})
        else:
            step = self._step(layer.plain, device, {})
            with tcfft.torch.override() as tally:
                step()
                taken = tally.taken.total()
                yield step
            if tally.declined or taken != layer.transforms:
                raise RuntimeError(
                    f"tcFFT took {taken} of a step's {layer.transforms} FFTs:\n{tally}"
                )

    def _step(self, form: Form, device: str, types: dict[str, torch.dtype]) -> Step:
        """It gives the result, and each gradient under its operand's name."""
        operands: Operands = {
            name: x.detach().to(device, types.get(name)).requires_grad_(x.requires_grad)
            for name, x in self.operands.items()
        }
        names = [name for name, x in operands.items() if x.requires_grad]
        leaves = [operands[name] for name in names]
        upstream = self.upstream.to(device, operands[self.first].dtype)

        def step() -> dict[str, Tensor]:
            result = form(*operands.values())
            gradients = torch.autograd.grad(result, leaves, upstream)
            return {"result": result, **dict(zip(names, gradients, strict=True))}

        return step
