"""Under autocast a result is stored in its type, while the input is read as it is."""

import functools
import math

import torch

from .._arrays import Shape
from .._arrays.torch import TORCH
from .._fft import HERMITIAN_KINDS
from .._options import Options
from .._transform import Axes, Sizes, as_key, resolve, scale_of, swapped
from .._warnings import warn

HALF_TYPES = torch.float16, torch.complex32
LARGEST_HALF = 65504


def autocast_storage(x: torch.Tensor) -> str | None:
    if not isinstance(x, torch.Tensor):
        raise TypeError(f"tcfft.torch takes tensors, not {type(x).__name__}")
    device = "cuda" if x.is_cuda else "cpu"
    if not torch.is_autocast_enabled(device):
        return None
    return str(torch.get_autocast_dtype(device)).removeprefix("torch.")


def check_range(
    x: torch.Tensor,
    kind: str,
    s: Sizes,
    dim: Axes,
    norm: str | None,
    options: Options | None,
) -> None:
    """Warns, once for such a call, if values up to 1 could give more than FP16 holds."""
    if not TORCH.is_watched(x):  # and so has a shape of numbers
        has_pairs = options and options.get("packing") and kind != "rfft"
        keys = [None if v is None else as_key(v) for v in (s, dim)]
        _check_range(x.shape[:-1] if has_pairs else x.shape, kind, *keys, norm)


@functools.lru_cache(1024)
def _check_range(
    shape: Shape, kind: str, s: Sizes, dim: Axes, norm: str | None
) -> None:
    if kind in HERMITIAN_KINDS:
        kind, norm = HERMITIAN_KINDS[kind], swapped(norm)
    sizes, _ = resolve(shape, kind, s, dim, norm)
    gain = math.prod(sizes) * scale_of(kind, sizes, norm)
    if gain > LARGEST_HALF:
        warn(
            f"this transform can make values {gain:.0f} times as large, and its FP16 result holds "
            f"only {LARGEST_HALF}; pass norm='ortho', or FP32 data outside autocast"
        )
