"""Short-time transforms in separate steps: for a window that is learnt or complex, and for
forward mode and torch.func."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from .. import _dtypes, _frames
from .._arrays.torch import TORCH
from .._frames import Framing
from .operators import dtype_of
from .transform import transform

_unfold_backward = torch.ops.aten.unfold_backward.default


def _in_fp32(x: Tensor, device: torch.device) -> Tensor:
    return x.to(device, torch.complex64 if x.is_complex() else torch.float32)


def padded(window: Tensor | None, cut: Framing, device: torch.device) -> Tensor:
    if window is None:
        window = torch.ones(cut.win_length, device=device)
    if window.dtype != torch.float32 or window.device != device:
        window = _in_fp32(window, device)
    return pad(window, cut.padding) if cut.win_length < cut.n_fft else window


def _overlap_add(frames: Tensor, cut: Framing, length: int) -> Tensor:
    """Up to `length` samples, as far as the frames reach."""
    shape = [*frames.shape[:-2], cut.reach(frames.shape[-2])]
    added: Tensor = _unfold_backward(frames, shape, len(shape) - 1, cut.n_fft, cut.hop)
    return added[..., cut.margin : cut.margin + length]


def envelope(weights: Tensor, cut: Framing, frames: int, length: int) -> Tensor:
    return _overlap_add((weights * weights).expand(frames, -1), cut, length)


def analyse(
    x: Tensor,
    window: Tensor | None,
    cut: Framing,
    pad_mode: str,
    output: str,
    storage: str,
    precision: str | None,
) -> Tensor:
    x = _in_fp32(x, x.device)
    if cut.center:
        x = TORCH.pad(x, cut.margin, cut.margin, pad_mode)
    frames = x.unfold(-1, cut.n_fft, cut.hop) * padded(window, cut, x.device)
    kind, norm = "rfft" if cut.onesided else "fft", "ortho" if cut.normalized else None
    if output == "spectra":
        return transform(frames, kind, None, -1, norm, storage, precision).mT
    spectra = transform(frames, kind, None, -1, norm, "float32", precision)
    power = torch.view_as_real(spectra).square().sum(-1)
    return power.mean(-2) if output == "mean power" else power.mT


def _is_readable(x: Tensor) -> bool:
    return not (
        torch.compiler.is_compiling()
        or (x.is_cuda and torch.cuda.is_current_stream_capturing())
    )


def _unwrapped(x: Tensor) -> Tensor:
    """Under vmap, that of the whole batch."""
    return torch.func.debug_unwrap(x.detach().abs())


def synthesise(
    x: Tensor,
    window: Tensor | None,
    cut: Framing,
    length: int,
    is_complex: bool,
    storage: str,
    precision: str | None,
) -> Tensor:
    kind, norm = "ifft" if is_complex else "irfft", "ortho" if cut.normalized else None
    weights = padded(window, cut, x.device)
    frames = transform(x.mT, kind, cut.n_fft, -1, norm, "float32", precision) * weights
    divisors = envelope(weights, cut, x.shape[-1], length)
    if _is_readable(x):
        sizes = _unwrapped(divisors)
        _frames.check_envelope(sizes)
        is_half = _frames.has_half_digits(dtype_of(x), precision)
        if is_half and _frames.is_faint(sizes, _unwrapped(weights)):
            _frames.warn_of_faint_windows()
    signal = _overlap_add(frames, cut, length) / divisors
    dtype = getattr(torch, _dtypes.stored_as(storage, is_complex))
    return pad(signal, (0, length - signal.shape[-1])).to(dtype)
