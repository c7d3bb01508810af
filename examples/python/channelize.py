"""Finds the strongest channels of raw IQ samples: python channelize.py modes1.bin --rate 2e6"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tcfft

# A part's type, its offset and its full scale.
FORMATS = {
    "cu8": ("u1", 127.5, 127.5),
    "cs8": ("i1", 0, 128),
    "cs16": ("<i2", 0, 32768),
    "cf32": ("<f4", 0, 1),
}
HEADERS = b"RIFF", b"RF64", b"fLaC", b"\x93NUMPY", b"PK\x03\x04", b"\x1f\x8b\x08"
TAPS_PER_CHANNEL, SHOWN = 8, 5
# Read as cu8, the other formats' bytes are on average 64 or more from the offset.
MOST_CU8_SWING = 48


def read(path: Path, name: str | None) -> tuple[NDArray[Any], str]:
    """(samples, 2) as the file has them, and their format."""
    data = path.read_bytes()
    if data.startswith(HEADERS):
        raise ValueError(
            "it has a header or is compressed; write its samples raw, I then Q"
        )
    name = name or path.suffix[1:].lower()
    if name not in FORMATS:
        name, start = "cu8", np.frombuffer(data[: 2**20], np.uint8)
        if data and abs(start - 127.5).mean() > MOST_CU8_SWING:
            raise ValueError("it does not look like cu8; name its format with --format")
    sample = np.dtype((FORMATS[name][0], 2))
    if len(data) % sample.itemsize:
        print(f"{path} ends within a sample, which is left out", file=sys.stderr)
    return np.frombuffer(data, sample, len(data) // sample.itemsize), name


def decibels(samples: NDArray[Any], name: str, channels: int) -> NDArray[np.float32]:
    """Each channel's mean power, where a tone of full scale at its centre is at 0 dB."""
    _, offset, full_scale = FORMATS[name]
    length = TAPS_PER_CHANNEL * channels
    if len(samples) < length:
        raise ValueError(
            f"it has {len(samples)} samples, but {channels} channels need {length}"
        )
    taps = np.sinc((np.arange(length) - (length - 1) / 2) / channels) * np.hamming(
        length
    )
    taps /= taps.sum() * full_scale
    spectra = tcfft.channelize(samples, channels, taps, packing="pairs", offset=offset)
    power = np.mean(abs(spectra) ** 2, axis=0)
    if not np.isfinite(power).all():
        raise ValueError(f"as {name}, its power is a NaN or does not fit in FP32")
    levels: NDArray[np.float32] = 10 * np.log10(power + 1e-20)
    return levels


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "--format", choices=FORMATS, help="default: the extension, or else cu8"
    )
    parser.add_argument("--channels", type=int, default=64)
    parser.add_argument("--rate", type=float, default=2e6, help="samples a second")
    options = parser.parse_args(arguments)
    if options.channels < 1 or not 0 < options.rate < np.inf:
        parser.error("--channels and --rate must be positive")
    try:
        samples, name = read(options.file, options.format)
        levels = decibels(samples, name, options.channels)
    except (OSError, tcfft.Error) as error:
        sys.exit(str(error))
    except ValueError as error:
        sys.exit(f"{options.file}: {error}")
    print(
        f"{len(samples)} samples of {name} at {options.rate / 1e6:g} MS/s (back end: {tcfft.backend()})"
    )
    hertz = np.fft.fftfreq(options.channels, 1 / options.rate)
    for channel in np.argsort(-levels)[:SHOWN]:
        print(
            f"channel {channel}: {levels[channel]:.1f} dB at {hertz[channel] / 1e3:+.2f} kHz"
        )


if __name__ == "__main__":
    main()
