"""How torch.stft and torch.istft cut a signal into frames, and the checks on their arguments."""

import functools
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np

from . import _dtypes
from ._arrays import Array, Shape
from ._transform import integer
from ._warnings import warn

LEAST_ENVELOPE = 1e-11
# Of the window's largest square. Below it a sample's error grows 100 times, which leaves about one
# of half precision's digits.
FAINT_ENVELOPE = 1e-4
MEANS = "mean power", "mean product"  # the outputs that have no axis of frames
POWERS = "power", "mean power"


class Framing(NamedTuple):
    n_fft: int
    hop: int
    win_length: int
    center: bool
    normalized: bool
    onesided: bool

    @property
    def bins(self) -> int:
        return self.n_fft // 2 + 1 if self.onesided else self.n_fft

    @property
    def margin(self) -> int:
        """Samples from the first frame's start to the signal's."""
        return self.n_fft // 2 if self.center else 0

    @property
    def padding(self) -> tuple[int, int]:
        """Zeros before and after the window."""
        left = (self.n_fft - self.win_length) // 2
        return left, self.n_fft - self.win_length - left

    def frames(self, samples: int) -> int:
        return 1 + (samples + 2 * self.margin - self.n_fft) // self.hop

    def reach(self, frames: int) -> int:
        """Samples from the first frame's start to the last one's end."""
        return self.n_fft + self.hop * (frames - 1)


# As the caller gave them: n_fft, hop_length, win_length, center, normalized and onesided.
Options: TypeAlias = tuple[int, int | None, int | None, bool, bool, bool]


def as_options(
    n_fft: int,
    hop: int | None,
    window: int | None,
    center: bool,
    normalized: bool,
    onesided: bool,
) -> Options:
    """A length may come as an array, which a cache would compare by identity."""
    hop = None if hop is None else integer(hop)
    window = None if window is None else integer(window)
    return integer(n_fft), hop, window, center, normalized, onesided


def framing(options: Options, window_length: int | None) -> Framing:
    n_fft, hop_length, win_length, center, normalized, onesided = options
    n_fft = integer(n_fft)
    hop = max(n_fft // 4, 1) if hop_length is None else integer(hop_length)
    if win_length is None:
        win_length = n_fft if window_length is None else window_length
    if n_fft < 1 or hop < 1:
        raise ValueError(
            f"n_fft is {n_fft} and hop_length {hop}, but both must be 1 or more"
        )
    if not 1 <= integer(win_length) <= n_fft:
        raise ValueError(
            f"the window's length is {win_length}, but must be from 1 to {n_fft}"
        )
    if window_length is not None and window_length != win_length:
        raise ValueError(
            f"the window has {window_length} values, but win_length is {win_length}"
        )
    return Framing(
        n_fft, hop, integer(win_length), bool(center), bool(normalized), bool(onesided)
    )


def refuse_window(name: str, dtype: str, shape: Shape) -> NoReturn:
    raise ValueError(f"{name} must be real and 1D, not {dtype} of shape {tuple(shape)}")


def check_signal(shape: Shape, dtype: str, cut: Framing, pad_mode: str) -> None:
    _dtypes.check_supported(dtype)
    if pad_mode not in ("reflect", "constant"):
        raise ValueError(
            f"pad_mode is {pad_mode!r}, but must be 'reflect', 'constant', 'replicate' or 'circular'"
        )
    if cut.onesided and _dtypes.is_complex(dtype):
        raise ValueError("a complex signal has no one-sided spectrum")
    least = max(
        cut.n_fft - 2 * cut.margin, cut.margin + 1 if pad_mode == "reflect" else 1
    )
    if len(shape) == 0 or shape[-1] < least:
        raise ValueError(
            f"the signal has shape {tuple(shape)}, but these frames need {least} samples or more"
        )


def signal_length(
    shape: Shape, cut: Framing, length: int | None, is_complex: bool
) -> int:
    """Checks the spectra that istft was given."""
    if len(shape) < 2 or shape[-2] != cut.bins or shape[-1] < 1:
        raise ValueError(
            f"the spectra have shape {tuple(shape)}, not (..., {cut.bins}, frames)"
        )
    if cut.onesided and is_complex:
        raise ValueError(
            "a one-sided spectrum gives a real signal, so return_complex must be off"
        )
    samples = (
        cut.reach(shape[-1]) - 2 * cut.margin if length is None else integer(length)
    )
    if samples < 1 or cut.hop > cut.win_length:
        raise ValueError(
            f"the signal needs a length of 1 or more, not {samples}, and a hop_length of at most "
            f"the window's {cut.win_length}, not {cut.hop}"
        )
    return samples


def frames_shape(shape: Shape, cut: Framing, output: str) -> Shape:
    """As stored: frames come before bins."""
    frames = () if output in MEANS else (cut.frames(shape[-1]),)
    return (*shape[:-1], *frames, cut.bins)


def frames_dtype(output: str, storage: str) -> str:
    if output in ("spectra", "adjoint"):
        return _dtypes.stored_as(storage, complex_values=True)
    return "complex64" if output == "mean product" else "float32"


def padded(window: bytes | None, cut: Framing) -> Array:
    values = (
        np.ones(cut.win_length, np.float32)
        if window is None
        else np.frombuffer(window, "f4")
    )
    return np.pad(values, cut.padding)


def _envelope(window: Array, cut: Framing, frames: int, samples: int) -> Array:
    """The overlap-added squares of the window, at each sample that a frame reaches."""
    envelope = np.zeros((frames + cut.n_fft // cut.hop + 1, cut.hop), np.float32)
    for row, start in enumerate(range(0, cut.n_fft, cut.hop)):
        part = window[start : start + cut.hop] ** 2
        envelope[row : row + frames, : len(part)] += part
    return envelope.ravel()[cut.margin : min(cut.margin + samples, cut.reach(frames))]


def check_envelope(envelope: Array) -> None:
    if envelope.min() < LEAST_ENVELOPE:
        sample = int(envelope.argmin()) % envelope.shape[-1]
        raise ValueError(
            f"the windows leave sample {sample} uncovered, so it cannot be recovered; "
            "use center=True, a shorter hop or another window"
        )


def is_faint(envelope: Array, window: Array) -> bool:
    return bool(envelope.min() < FAINT_ENVELOPE * (window**2).max())


def has_half_digits(dtype: str, precision: str | None) -> bool:
    """Of istft's frames. Spectra of a half type lost the others before it was called."""
    return precision == "half" or _dtypes.storage_of(dtype) != "float32"


def warn_of_faint_windows() -> None:
    warn(
        "some samples lie only under the window's tails, and dividing by those magnifies half "
        "precision's error over 100 times; keep the spectra in complex64, with precision='single' "
        "in stft and istft, or else use center=True, a shorter hop, or a signal padded to a "
        "multiple of hop_length"
    )


@functools.lru_cache(16)
def check_coverage(
    window: bytes | None, cut: Framing, frames: int, samples: int
) -> bool:
    """Raises if the windows leave a sample uncovered, and says whether they cover one faintly.

    Between its ends the envelope repeats with the hop, so a few frames stand for the middle.
    """
    weights = padded(window, cut)
    reaching = min(frames, (cut.margin + samples) // cut.hop + 1)
    kept = 2 * (cut.n_fft // cut.hop + 2)
    spare = max(min(reaching, samples // cut.hop) - kept, 0)
    short = _envelope(weights, cut, reaching - spare, samples - spare * cut.hop)
    if short.min() < LEAST_ENVELOPE:
        check_envelope(_envelope(weights, cut, frames, samples))
    return is_faint(short, weights)
