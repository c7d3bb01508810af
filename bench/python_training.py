"""Times a causal convolution's forward and backward on a GPU, over PyTorch's by torch.fft in FP32."""

import argparse
import sys
from collections.abc import Callable

import torch
from python_calls import gpu_milliseconds

import tcfft
import tcfft.torch

LENGTHS = [1024, 2048, 4096, 8192, 16384]
MOST_ERROR = {torch.float16: 1.5e-3, torch.bfloat16: 3.5e-3}

Convolution = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def ours(x: torch.Tensor, taps: torch.Tensor) -> torch.Tensor:
    return tcfft.torch.fftconvolve(x, taps, "causal", dim=-1)


def theirs(x: torch.Tensor, taps: torch.Tensor) -> torch.Tensor:
    """In FP32, or in FP64 if the data is."""
    n, wide = x.shape[-1], torch.promote_types(x.dtype, torch.float32)
    product = torch.fft.rfft(x.to(wide), 2 * n) * torch.fft.rfft(taps.to(wide), 2 * n)
    result: torch.Tensor = torch.fft.irfft(product, 2 * n)
    return result[..., :n].to(x.dtype)


def step(
    convolve: Convolution, x: torch.Tensor, taps: torch.Tensor, upstream: torch.Tensor
) -> tuple[torch.Tensor, ...]:
    """The result, and the gradients of the data and of the taps."""
    x, taps = x.detach().requires_grad_(), taps.detach().requires_grad_()
    result = convolve(x, taps)
    return result.detach(), *torch.autograd.grad(result, (x, taps), upstream)


def errors(convolve: Convolution, arrays: list[torch.Tensor]) -> list[float]:
    """Of a whole step's first, middle and last channel, against float64."""
    channels = len(arrays[1])
    some = [0, channels // 2, channels - 1]
    wanted = step(theirs, *(array[..., some, :].double() for array in arrays))
    return [
        float((got[..., some, :].double() - exact).norm() / exact.norm())
        for got, exact in zip(step(convolve, *arrays), wanted, strict=True)
    ]


def operands(shape: list[int], dtype: torch.dtype, device: str) -> list[torch.Tensor]:
    """Data, taps that keep its size, and the result's gradient."""
    x, taps, upstream = (
        torch.empty(each, dtype=dtype, device=device).uniform_(-1, 1)
        for each in (shape, shape[1:], shape)
    )
    return [x, taps / shape[-1] ** 0.5, upstream]


def compare(shape: list[int], dtype: torch.dtype) -> bool:
    """Prints one line. Says whether our results were right."""
    arrays = operands(shape, dtype, "cuda")
    misses = errors(ours, arrays)
    our_ms = gpu_milliseconds(lambda: step(ours, *arrays))
    their_ms = gpu_milliseconds(lambda: step(theirs, *arrays))
    # At the longest, PyTorch's steps leave most of the GPU's memory in its cache.
    torch.cuda.empty_cache()
    is_right = all(miss <= MOST_ERROR[dtype] for miss in misses)
    print(
        f"{str(dtype).removeprefix('torch.'):9}{shape[-1]:8}"
        f"{our_ms:10.3f}{their_ms:10.3f}{our_ms / their_ms:8.3f}"
        f"{''.join(f'{miss:10.1e}' for miss in misses)}  {'ok' if is_right else 'WRONG'}",
        flush=True,
    )
    return is_right


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lengths", nargs="*", type=int, default=LENGTHS)
    parser.add_argument("--batch", type=int, default=64)
    parser.add_argument("--channels", type=int, default=768)
    options = parser.parse_args()
    if min(options.batch, options.channels, *options.lengths) < 1:
        parser.error("the lengths, the batch and the channels must be at least 1")
    if tcfft.backend() != "cuda" or not torch.cuda.is_available():
        parser.error("this needs a GPU, and the CUDA back end")
    torch.manual_seed(1)
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"Data [{options.batch}, {options.channels}, n], with n taps a channel.")
    print("Errors are relative L2, of the result and of the two gradients.\n")
    print(
        f"{'format':9}{'n':>8}{'tcFFT ms':>10}{'torch ms':>10}{'ratio':>8}"
        f"{'result':>10}{'data':>10}{'taps':>10}"
    )
    verdicts = [
        compare([options.batch, options.channels, n], dtype)
        for n in options.lengths
        for dtype in MOST_ERROR
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
