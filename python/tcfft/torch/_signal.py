"""The signal functions, with PyTorch's arguments."""

import torch
from torch import Tensor

from .._arrays import Array
from .._dtypes import Precision
from .._filtering import Axes, LinearMode, Mode, convolution, correlation, either
from .._signal import PadMode, Signals
from ._autocast import autocast_storage


class _AutocastSignals(Signals):
    def storage(self, x: Tensor) -> str | None:
        return autocast_storage(x)


_signals = _AutocastSignals()
power_spectrum = _signals.power_spectrum
cross_spectrum = _signals.cross_spectrum
mel_spectrogram = _signals.mel_spectrogram
channelize = _signals.channelize


def stft(
    x: Tensor | None = None,
    n_fft: int = 0,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array = None,
    center: bool = True,
    pad_mode: PadMode = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = True,
    align_to_window: bool | None = None,
    *,
    input: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.stft`, with any batch axes. `x` and `input` are the same."""
    x = either("x", x, "input", input)
    cut = n_fft, hop_length, win_length, window, center, pad_mode, normalized, onesided
    spectra: Tensor = _signals.stft(x, *cut, True, align_to_window, precision=precision)
    is_complex = return_complex is None or return_complex
    return spectra if is_complex else torch.view_as_real(spectra)


def istft(
    x: Tensor | None = None,
    n_fft: int = 0,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Array = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
    *,
    input: Tensor | None = None,
    precision: Precision = None,
) -> Tensor:
    """As `torch.istft`, with any batch axes. `x` and `input` are the same."""
    x = either("x", x, "input", input)
    cut = n_fft, hop_length, win_length, window, center, normalized, onesided
    signal: Tensor = _signals.istft(
        x, *cut, length, return_complex, precision=precision
    )
    return signal


def fftconvolve(
    x: Tensor | None = None,
    taps: Array = None,
    mode: Mode = "full",
    dim: Axes = None,
    *,
    in1: Tensor | None = None,
    in2: Array = None,
    input_gate: Array = None,
    output_gate: Array = None,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.fftconvolve`, with `dim` for `axes`."""
    data, taps = either("x", x, "in1", in1), either("taps", taps, "in2", in2)
    arguments = mode, dim, autocast_storage(data), precision, input_gate, output_gate
    result: Tensor = convolution(data, taps, *arguments)
    return result


def correlate(
    in1: Tensor,
    in2: Array,
    mode: LinearMode = "full",
    dim: Axes = None,
    *,
    precision: Precision = None,
) -> Tensor:
    """As `tcfft.correlate`, with `dim` for `axes`."""
    result: Tensor = correlation(in1, in2, mode, dim, autocast_storage(in1), precision)
    return result
