"""tcFFT with PyTorch's arguments, for autograd, autocast, torch.compile and CUDA graphs."""

from torch.fft import fftfreq, fftshift, ifftshift, rfftfreq

from .._arrays import KNOWN
from .._arrays.torch import PLAIN_TYPES, TORCH

# Importing these registers the operators, before anything is traced.
from .._autograd import channels, convolve, frames  # noqa: F401
from .._frequencies import next_fast_len
from . import sparse
from ._dct import dct, dctn, idct, idctn
from ._fft import (
    fft,
    fft2,
    fftn,
    hfft,
    hfft2,
    hfftn,
    ifft,
    ifft2,
    ifftn,
    ihfft,
    ihfft2,
    ihfftn,
    irfft,
    irfft2,
    irfftn,
    rfft,
    rfft2,
    rfftn,
)
from ._override import override
from ._signal import (
    channelize,
    correlate,
    cross_spectrum,
    fftconvolve,
    istft,
    mel_spectrogram,
    power_spectrum,
    stft,
)

__all__ = [
    "channelize",
    "correlate",
    "cross_spectrum",
    "dct",
    "dctn",
    "fft",
    "fft2",
    "fftconvolve",
    "fftfreq",
    "fftn",
    "fftshift",
    "hfft",
    "hfft2",
    "hfftn",
    "idct",
    "idctn",
    "ifft",
    "ifft2",
    "ifftn",
    "ifftshift",
    "ihfft",
    "ihfft2",
    "ihfftn",
    "irfft",
    "irfft2",
    "irfftn",
    "istft",
    "mel_spectrogram",
    "next_fast_len",
    "override",
    "power_spectrum",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "sparse",
    "stft",
]

KNOWN.update(dict.fromkeys(PLAIN_TYPES, TORCH))
