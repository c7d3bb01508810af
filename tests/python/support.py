"""The array libraries under test, and the C library's error bounds."""

import math
from dataclasses import dataclass

import numpy as np
import torch


@dataclass(frozen=True)
class Library:
    name: str  # numpy, cupy, or a PyTorch device

    @property
    def is_torch(self):
        return self.name in ("cpu", "cuda")

    @property
    def module(self):
        return torch if self.is_torch else __import__(self.name)

    def array(self, values, dtype=None):
        """In the narrowest type that every library has, unless `dtype` names another."""
        values = np.asarray(values)
        dtype = dtype or ("complex64" if values.dtype.kind == "c" else "float32")
        if self.is_torch:
            return torch.tensor(values).to(getattr(torch, dtype)).to(self.name)
        return self.module.asarray(values.astype(dtype))

    def permute(self, x, order):
        return x.permute(order) if self.is_torch else x.transpose(order)

    def reference(self, function, x, *arguments):
        """The library's own transform, in float64."""
        values = exact(x)
        wide = self.array(values, values.dtype.name)
        return exact(getattr(self.module.fft, function)(wide, *arguments))


def dtype_of(x):
    return str(x.dtype).removeprefix("torch.")


def exact(x):
    """Any library's array in NumPy and double precision."""
    if isinstance(x, torch.Tensor):
        wide = torch.complex128 if x.is_complex() else torch.float64
        return x.detach().cpu().to(wide).numpy(force=True)
    x = x.get() if hasattr(x, "get") else np.asarray(x)
    return x.astype(np.complex128 if x.dtype.kind == "c" else np.float64)


def noise(shape, is_complex=False, seed=0):
    parts = np.random.default_rng(seed).uniform(-1, 1, (2, *shape))
    return parts[0] + 1j * parts[1] if is_complex else parts[0]


def is_smooth(*lengths):
    return (2 * 3 * 5 * 7 * 11 * 13) ** 40 % math.prod(lengths) == 0


def bound(*lengths):
    """For uniform noise, transformed in FP32 over axes of these lengths."""
    return 5e-7 if is_smooth(*lengths) else 1.5e-6


def half_bound(*lengths):
    """The same in half precision."""
    points = math.prod(lengths)
    if points & (points - 1) == 0:
        return 8e-4
    return 1e-3 if is_smooth(points) else 1.5e-3


def bound_in(precision, *lengths):
    """For FP32 data."""
    return (half_bound if precision == "half" else bound)(*lengths)


CONVOLUTION_BOUND = 1.5e-6
HALF_CONVOLUTION_BOUND = 1.5e-3
ROUNDED_ONCE_BOUND = 2.2e-4  # FP32 arithmetic with an FP16 result
BF16_BOUND = 2.5e-3


def convolution_bound_in(precision):
    return HALF_CONVOLUTION_BOUND if precision == "half" else CONVOLUTION_BOUND


def assert_close(got, wanted, most):
    got, wanted = exact(got), exact(wanted)
    assert got.shape == wanted.shape
    assert got.dtype == wanted.dtype
    assert np.isfinite(got).all()
    assert np.linalg.norm(got - wanted) <= most * np.linalg.norm(wanted), (
        f"the error is {np.linalg.norm(got - wanted) / np.linalg.norm(wanted):.2e}"
    )


def check_derivatives(tensors, ours, theirs, inputs, most):
    """The value, and each input's gradient for one random gradient of the value."""
    inputs = [x.requires_grad_() for x in inputs]
    wide = [
        tensors.array(exact(x), exact(x).dtype.name).requires_grad_() for x in inputs
    ]
    got, wanted = ours(*inputs), theirs(*wide)
    assert_close(got, wanted, most)
    seed = tensors.array(noise(got.shape, got.is_complex(), 7)).to(got.dtype)
    gradients = torch.autograd.grad(got, inputs, seed)
    references = torch.autograd.grad(wanted, wide, seed.to(wanted.dtype))
    for x, gradient, reference in zip(inputs, gradients, references):
        assert gradient.dtype == x.dtype
        assert_close(gradient, reference, most)


def compiled(function, tensors, **options):
    """Inductor needs a C++ compiler and half a minute for the CPU, so there it only traces."""
    torch.compiler.reset()
    backend = "inductor" if tensors.name == "cuda" else "aot_eager"
    return torch.compile(function, fullgraph=True, backend=backend, **options)
