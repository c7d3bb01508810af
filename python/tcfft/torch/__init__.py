"""tcFFT with PyTorch's arguments, for autograd, autocast, torch.compile and CUDA graphs."""

from collections.abc import Sequence

import torch

from .._arrays import KNOWN, Array
from .._arrays.torch import PLAIN_TYPES, TORCH

# Importing these registers the operators, before anything is traced.
from .._autograd import channels, convolve, frames  # noqa: F401
from .._dtypes import Precision
from .._signal import Mode, Signals
from ._autocast import autocast_storage
from ._fft import (
    fft,
    fft2,
    fftn,
    ifft,
    ifft2,
    ifftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)

__all__ = [
    "channelize",
    "cross_spectrum",
    "fft",
    "fft2",
    "fftconvolve",
    "fftn",
    "ifft",
    "ifft2",
    "ifftn",
    "irfft",
    "irfft2",
    "irfftn",
    "istft",
    "mel_spectrogram",
    "power_spectrum",
    "rfft",
    "rfft2",
    "rfftn",
    "stft",
]

KNOWN.update(dict.fromkeys(PLAIN_TYPES, TORCH))


class _AutocastSignals(Signals):
    def storage(self, x: torch.Tensor) -> str | None:
        return autocast_storage(x)


_signals = _AutocastSignals()
stft = _signals.stft
power_spectrum = _signals.power_spectrum
istft = _signals.istft
cross_spectrum = _signals.cross_spectrum
mel_spectrogram = _signals.mel_spectrogram
channelize = _signals.channelize


def fftconvolve(
    x: torch.Tensor,
    taps: Array,
    mode: Mode = "full",
    dim: int | Sequence[int] | None = None,
    *,
    input_gate: Array = None,
    output_gate: Array = None,
    precision: Precision = None,
) -> torch.Tensor:
    """As `tcfft.fftconvolve`, with `dim` for `axes`."""
    result: torch.Tensor = _signals.fftconvolve(
        x,
        taps,
        mode,
        dim,
        input_gate=input_gate,
        output_gate=output_gate,
        precision=precision,
    )
    return result
