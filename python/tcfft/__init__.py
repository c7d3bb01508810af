"""Half- and single-precision FFTs on NVIDIA GPUs, for NumPy, CuPy and PyTorch arrays."""

import importlib
from importlib.metadata import version
from typing import TYPE_CHECKING

from . import sparse, stencil
from ._cache import plan_cache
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
from ._library import Error, InvalidArgument, backend
from ._plan import Plan
from ._signal import (
    channelize,
    cross_spectrum,
    fftconvolve,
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
    "plan_cache",
    "power_spectrum",
    "rfft",
    "rfft2",
    "rfftn",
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
