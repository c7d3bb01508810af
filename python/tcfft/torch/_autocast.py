"""Under autocast a result is stored in its type, while the input is read as it is."""

import functools
import math

import torch

from .._arrays import Shape
from .._options import Options
from .._transform import SWAPPED_NORMS, Axes, Sizes, resolve, scale_of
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
    shape: Shape,
    kind: str,
    s: Sizes,
    dim: Axes,
    norm: str | None,
    options: Options | None,
) -> None:
    """Warns, once for such a call, if values up to 1 could give more than FP16 holds."""
    if not torch.compiler.is_compiling():
        has_pairs = options and options.get("packing") and kind != "rfft"
        _check_range(shape[:-1] if has_pairs else shape, kind, s, dim, norm)


@functools.lru_cache(1024)
def _check_range(
    shape: Shape, kind: str, s: Sizes, dim: Axes, norm: str | None
) -> None:
    if kind[-4:] == "hfft":
        kind, norm = (
            "irfft" if kind == "hfft" else "rfft",
            SWAPPED_NORMS.get(norm, norm),
        )
    sizes, _ = resolve(shape, kind, s, dim, norm)
    gain = math.prod(sizes) * scale_of(kind, sizes, norm)
    if gain > LARGEST_HALF:
        warn(
            f"this transform can make values {gain:.0f} times as large, and its FP16 result holds "
            f"only {LARGEST_HALF}; pass norm='ortho', or FP32 data outside autocast"
        )
