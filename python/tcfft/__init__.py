"""Half- and single-precision FFTs on NVIDIA GPUs, for NumPy, CuPy and PyTorch arrays."""

import importlib
from importlib.metadata import version
from typing import TYPE_CHECKING

from . import mp, scipy_fft, sparse, stencil
from ._cache import plan_cache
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
from ._filtering import correlate, fftconvolve
from ._frequencies import fftfreq, fftshift, ifftshift, next_fast_len, rfftfreq
from ._library import Error, InvalidArgument, backend
from ._plan import Plan
from ._signal import (
    channelize,
    cross_spectrum,
    istft,
    mel_spectrogram,
    power_spectrum,
    stft,
)

__all__ = [
    "Error",
    "InvalidArgument",
    "Plan",
    "backend",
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
    "mp",
    "next_fast_len",
    "plan_cache",
    "power_spectrum",
    "rfft",
    "rfft2",
    "rfftfreq",
    "rfftn",
    "scipy_fft",
    "sparse",
    "stencil",
    "stft",
]

# A type checker that saw __getattr__ would accept any misspelt name.
if TYPE_CHECKING:
    from . import torch as torch

    __version__: str
else:

    def __getattr__(name: str) -> object:
        if name == "torch":  # Importing PyTorch takes seconds, and it may be missing.
            return importlib.import_module(".torch", __name__)
        if name == "__version__":
            return version(__name__)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
