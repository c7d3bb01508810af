"""Layers of imaging."""

import torch
from torch import Tensor

import tcfft.torch

from .layer import HALF_LOOSE, SINGLE_LOOSE, Layer, Operands, learnt


def blur_operands(batch: int, height: int, width: int, taps: int) -> Operands:
    bell = torch.linspace(-3, 3, taps).square().div(-2).softmax(0)
    return {
        "images": torch.rand(batch, 3, height, width, requires_grad=True),
        "kernel": torch.outer(bell, bell),
    }


def blur(images: Tensor, kernel: Tensor) -> Tensor:
    """Padded to multiples of 128, which are fast lengths: 1152 x 2048 for 1080p."""
    height, width = images.shape[-2:]
    reach = len(kernel) // 2
    s = [(n + 2 * reach + 127) // 128 * 128 for n in (height, width)]
    product = torch.fft.rfft2(images, s=s) * torch.fft.rfft2(kernel, s=s)
    whole: Tensor = torch.fft.irfft2(product, s=s)
    return whole[..., reach : reach + height, reach : reach + width]


def fast_blur(images: Tensor, kernel: Tensor) -> Tensor:
    return tcfft.torch.fftconvolve(images, kernel, "same")


def coil_operands(batch: int, coils: int, height: int, width: int) -> Operands:
    return {"kspace": learnt(batch, coils, height, width, 2)}


def coil_images(kspace: Tensor) -> Tensor:
    shifted = torch.view_as_complex(torch.fft.ifftshift(kspace, dim=(-3, -2)))
    pairs = torch.view_as_real(torch.fft.ifftn(shifted, dim=(-2, -1), norm="ortho"))
    images: Tensor = torch.fft.fftshift(pairs, dim=(-3, -2))
    return (images**2).sum(dim=-1).sum(dim=1).sqrt()


def fast_coil_images(kspace: Tensor) -> Tensor:
    """FP16 needs k-space scaled for images of about 1: a scanner's units can underflow."""
    images = tcfft.torch.ifft2(kspace, norm="ortho", centered=True, packing="pairs")
    combined: Tensor = torch.linalg.vector_norm(images, dim=(1, -1))
    return combined


IN_HALF = SINGLE_LOOSE, HALF_LOOSE, torch.float16
BLUR = Layer(blur_operands, blur, fast_blur, 3, *IN_HALF)
COIL_IMAGES = Layer(coil_operands, coil_images, fast_coil_images, 1, *IN_HALF)
