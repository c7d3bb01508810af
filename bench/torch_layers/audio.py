"""Layers of short-time transforms."""

import math
from functools import partial

import torch
from torch import Tensor

import tcfft.torch

from .layer import HALF_LOOSE, SINGLE, SINGLE_LOOSE, Layer, Operands, learnt

LEVEL, BANDS = 0.1, 80
RESOLUTIONS = [(1024, 120, 600), (2048, 240, 1200), (512, 50, 240)]  # FFT, hop, window
LEAST_POWER = 1e-7


def mel_operands(n_fft: int, rate: int, batch: int, samples: int) -> Operands:
    """The filters are triangles, evenly spaced in log(700 Hz + f)."""
    edges = torch.linspace(0, math.log1p(rate / 1400), BANDS + 2).expm1() * 700
    low, peak, high = edges[:-2, None], edges[1:-1, None], edges[2:, None]
    hertz = torch.linspace(0, rate / 2, n_fft // 2 + 1)
    slopes = torch.minimum((hertz - low) / (peak - low), (high - hertz) / (high - peak))
    return {
        "audio": learnt(batch, samples, scale=LEVEL),
        "window": torch.hann_window(n_fft),
        "filters": slopes.clamp(min=0) * 2 / (high - low),
    }


def top_80_db(levels: Tensor) -> Tensor:
    return (torch.maximum(levels, levels.max() - 8) + 4) / 4


def whisper(audio: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    spectra = torch.stft(audio, 400, 160, window=window, return_complex=True)
    bands = filters @ spectra[..., :-1].abs() ** 2
    return top_80_db(bands.clamp(min=1e-10).log10())


def fast_whisper(audio: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    # FP32: the features span 80 dB, and half precision is good for 60.
    levels = tcfft.torch.mel_spectrogram(
        audio, 400, 160, window=window, filters=filters, log_floor=1e-10
    )
    return top_80_db(levels[..., :-1])


def mel(audio: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    spectra = torch.stft(
        input=audio,
        n_fft=1024,
        hop_length=256,
        win_length=1024,
        window=window,
        center=True,
        pad_mode="reflect",
        normalized=False,
        onesided=True,
        return_complex=True,
    )
    return (spectra.abs().pow(2.0).mT @ filters.T).mT


def fast_mel(audio: Tensor, window: Tensor, filters: Tensor) -> Tensor:
    bands: Tensor = tcfft.torch.mel_spectrogram(
        audio, 1024, 256, window=window, filters=filters, precision="half"
    )
    return bands


def loss_operands(batch: int, samples: int) -> Operands:
    return {
        "audio": learnt(batch, samples, scale=LEVEL),
        "target": LEVEL * torch.randn(batch, samples),
        **{f"window {n}": torch.hann_window(n) for _, _, n in RESOLUTIONS},
    }


def distance(power: Tensor, target_power: Tensor) -> Tensor:
    """Spectral convergence, plus the mean distance of the log magnitudes."""
    got, wanted = (p.clamp(min=LEAST_POWER).sqrt() for p in (power, target_power))
    convergence: Tensor = torch.norm(wanted - got) / torch.norm(wanted)
    return convergence + torch.nn.functional.l1_loss(got.log(), wanted.log())


def stft_loss(audio: Tensor, target: Tensor, *windows: Tensor) -> Tensor:
    def power(x: Tensor, cut: tuple[int, int, int], window: Tensor) -> Tensor:
        spectra = torch.stft(x, *cut, window, return_complex=True)
        return spectra.real**2 + spectra.imag**2

    terms = [
        distance(power(audio, cut, window), power(target, cut, window))
        for cut, window in zip(RESOLUTIONS, windows, strict=True)
    ]
    return torch.stack(terms).mean()


def fast_stft_loss(audio: Tensor, target: Tensor, *windows: Tensor) -> Tensor:
    # FP32: a logarithm's gradient is largest in the weakest bins, which have the fewest digits.
    power = tcfft.torch.power_spectrum
    terms = [
        distance(power(audio, *cut, window), power(target, *cut, window))
        for cut, window in zip(RESOLUTIONS, windows, strict=True)
    ]
    return torch.stack(terms).mean()


def head_operands(batch: int, frames: int) -> Operands:
    """The features are what the head's linear map gives: 513 log magnitudes and 513 phases."""
    return {"features": learnt(batch, frames, 1026), "window": torch.hann_window(1024)}


def istft_head(features: Tensor, window: Tensor) -> Tensor:
    levels, phases = features.mT.chunk(2, dim=1)
    spectra = levels.exp().clamp(max=100) * (phases.cos() + 1j * phases.sin())
    return torch.istft(spectra, 1024, 256, 1024, window, center=True)


def fast_istft_head(features: Tensor, window: Tensor) -> Tensor:
    # FP32: half precision's noise, 67 dB down, would show in 16-bit audio.
    levels, phases = features.chunk(2, dim=-1)
    spectra = torch.polar(levels.exp().clamp(max=100), phases)
    audio: Tensor = tcfft.torch.istft(spectra.mT, 1024, 256, window=window)
    return audio


# A logarithm's gradient owes its error to a few weak bins, so on one draw two equally good FFTs
# can differ several times over.
DRAWS = 21
WHISPER = Layer(
    partial(mel_operands, 400, 16000),
    whisper,
    fast_whisper,
    1,
    SINGLE_LOOSE,
    draws=DRAWS,
)
MEL = Layer(
    partial(mel_operands, 1024, 22050),
    mel,
    fast_mel,
    1,
    SINGLE_LOOSE,
    HALF_LOOSE,
)
STFT_LOSS = Layer(loss_operands, stft_loss, fast_stft_loss, 6, SINGLE, draws=DRAWS)
ISTFT_HEAD = Layer(head_operands, istft_head, fast_istft_head, 1, SINGLE)
