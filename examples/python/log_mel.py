"""Turns a recording into Whisper's log-mel features: python log_mel.py voice.wav voice.npy"""

import argparse
import io
import sys
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy.signal import resample_poly

import tcfft

RATE, SIZE, HOP, BANDS = 16000, 400, 160, 80
WINDOW = np.hanning(SIZE + 1)[:-1]


def read(path: Path) -> NDArray[np.float32]:
    """The mean of the channels, from -1 to 1, at 16 kHz."""
    with soundfile.SoundFile(io.BytesIO(path.read_bytes())) as sound:  # A pipe too.
        samples = sound.read(sound.frames, always_2d=True).mean(axis=1)
    if not np.isfinite(samples).all():
        raise ValueError("it holds a NaN or an infinity")
    if len(samples) * RATE < SIZE * sound.samplerate:
        raise ValueError(f"it has {len(samples)} samples, less than a frame of 25 ms")
    return np.asarray(resample_poly(samples, RATE, sound.samplerate), np.float32)


def slaney_filters() -> NDArray[np.float64]:
    """(bands, bins): triangles of unit area, on a scale that is linear below 1 kHz, or 15 mels."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2000) / step, BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    hertz = np.fft.rfftfreq(SIZE, 1 / RATE)
    corners = np.lib.stride_tricks.sliding_window_view(edges, 3)
    return np.array([np.interp(hertz, c, [0, 2 / (c[2] - c[0]), 0]) for c in corners])


def features(samples: NDArray[np.float32]) -> NDArray[np.float32]:
    """(bands, frames). Whisper drops the last frame, and keeps a range of 80 dB."""
    levels = tcfft.mel_spectrogram(
        samples, SIZE, HOP, window=WINDOW, filters=slaney_filters(), log_floor=1e-10
    )[:, :-1]
    if not np.isfinite(levels).all():
        raise ValueError("its power does not fit in FP32")
    return np.ascontiguousarray((levels.clip(levels.max() - 8, None) + 4) / 4)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sound", type=Path)
    parser.add_argument("features", type=Path, nargs="?", default="log_mel.npy")
    options = parser.parse_args(arguments)
    if options.features.suffix != ".npy":
        parser.error(f"{options.features} must end in .npy")
    try:
        result = features(read(options.sound))
        np.save(options.features, result)
    except soundfile.LibsndfileError as error:
        sys.exit(f"{options.sound}: {error.error_string}")
    except (OSError, tcfft.Error) as error:
        sys.exit(str(error))
    except ValueError as error:
        sys.exit(f"{options.sound}: {error}")
    frames = result.shape[1]
    print(
        f"{frames * HOP / RATE:.2f} s: {BANDS} bands of {frames} frames, "
        f"from {result.min():.3f} to {result.max():.3f}"
    )
    print(f"Wrote {options.features} (back end: {tcfft.backend()}).")


if __name__ == "__main__":
    main()
