"""Layers that mix a model's tokens or grid points. The fast forms' weights stay in FP32."""

from typing import Any

import torch
from torch import Tensor

import tcfft.torch

from .layer import HALF_LOOSE, SINGLE, SINGLE_LOOSE, Layer, Operands, learnt


def convolution_operands(batch: int, channels: int, n: int) -> Operands:
    return {
        "x": learnt(batch, channels, n),
        "taps": learnt(channels, n, scale=n**-0.5),
        "skip": learnt(channels, 1),
    }


def long_convolution(x: Tensor, taps: Tensor, skip: Tensor) -> Tensor:
    n = x.shape[-1]
    response = torch.fft.rfft(taps, n=2 * n) / (2 * n)
    product = torch.fft.rfft(x, n=2 * n) * response
    y: Tensor = torch.fft.irfft(product, n=2 * n, norm="forward")[..., :n]
    return y + x * skip


def fast_long_convolution(x: Tensor, taps: Tensor, skip: Tensor) -> Tensor:
    """The skip connection is a part of the first tap."""
    taps = taps.index_add(1, taps.new_zeros(1, dtype=torch.long), skip)
    return tcfft.torch.fftconvolve(x, taps, "causal", dim=-1)


def operator_operands(batch: int, width: int, n: int, modes: int) -> Operands:
    """There are weights for the positive and the negative frequencies of the first axis."""
    shape = width, width, modes, modes
    return {
        "x": learnt(batch, width, n, n),
        "positive": learnt(*shape, scale=width**-0.5, dtype=torch.complex64),
        "negative": learnt(*shape, scale=width**-0.5, dtype=torch.complex64),
    }


def mix_channels(modes: Tensor, weights: Tensor) -> Tensor:
    return torch.einsum("bixy,ioxy->boxy", modes, weights)


def fourier_operator(x: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    m = positive.shape[-1]
    spectrum = torch.fft.rfft2(x)
    mixed = spectrum.new_zeros(spectrum.shape)
    mixed[..., :m, :m] = mix_channels(spectrum[..., :m, :m], positive)
    mixed[..., -m:, :m] = mix_channels(spectrum[..., -m:, :m], negative)
    y: Tensor = torch.fft.irfft2(mixed, s=x.shape[-2:])
    return y


def fast_fourier_operator(x: Tensor, positive: Tensor, negative: Tensor) -> Tensor:
    """The few modes are mixed in FP32, and "ortho" keeps them in FP16's range."""
    m = positive.shape[-1]
    modes = tcfft.torch.rfft2(
        x, norm="ortho", centered="output", crop=(2 * m, m), packing="pairs"
    )
    weights = torch.cat((negative, positive), dim=-2)
    mixed = mix_channels(torch.view_as_complex(modes.float()), weights)
    pairs = torch.view_as_real(mixed).to(x.dtype, memory_format=torch.contiguous_format)
    return tcfft.torch.irfft2(
        pairs, x.shape[-2:], norm="ortho", centered="input", packing="pairs"
    )


def filter_operands(batch: int, n: int, channels: int) -> Operands:
    return {
        "x": learnt(batch, n, n, channels),
        "weights": learnt(n, n // 2 + 1, channels, 2, scale=0.02),
    }


def global_filter(x: Tensor, weights: Tensor) -> Tensor:
    spectrum = torch.fft.rfft2(x, dim=(1, 2), norm="ortho")
    product = spectrum * torch.view_as_complex(weights)
    y: Tensor = torch.fft.irfft2(product, s=x.shape[1:3], dim=(1, 2), norm="ortho")
    return y


def fast_global_filter(x: Tensor, weights: Tensor) -> Tensor:
    """The weights broadcast as real values, since a CPU cannot sum complex32's gradients."""
    spectrum = tcfft.torch.rfft2(x, dim=(1, 2), norm="ortho")
    gains = torch.view_as_complex(weights.to(x.dtype).expand(*spectrum.shape, 2))
    return tcfft.torch.irfft2(spectrum * gains, x.shape[1:3], dim=(1, 2), norm="ortho")


def fnet(x: Tensor) -> Tensor:
    y: Tensor = torch.fft.fftn(x, dim=(1, 2)).real
    return y


class FastFNet(torch.autograd.Function):
    """The map is its own transpose."""

    @staticmethod
    def forward(ctx: Any, x: Tensor) -> Tensor:
        return tcfft.torch.fft2(x).real

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Tensor:
        return tcfft.torch.fft2(gradient).real


IN_HALF = SINGLE_LOOSE, HALF_LOOSE, torch.float16
LONG_CONVOLUTION = Layer(
    convolution_operands, long_convolution, fast_long_convolution, 3, *IN_HALF
)
FOURIER_OPERATOR = Layer(
    operator_operands, fourier_operator, fast_fourier_operator, 2, *IN_HALF
)
GLOBAL_FILTER = Layer(filter_operands, global_filter, fast_global_filter, 2, *IN_HALF)
# FP32: FNet does not scale its sums, so a mean of 0.17 would overflow FP16. BF16 would have to
# mirror a half spectrum, which takes longer.
FNET = Layer(lambda *shape: {"x": learnt(*shape)}, fnet, FastFNet.apply, 1, SINGLE)
