"""Short-time transforms, with PyTorch's conventions."""

from typing import Literal, TypeAlias

from . import _bands, _channels, _frames
from ._arrays import Array, Arrays, adopt, adopt_beside, give_back, needs_gradient
from ._channels import Packing
from ._clips import analyse, cross, synthesise
from ._dtypes import Precision, check_precision
from ._frames import Options, as_options
from ._transform import integer

PadMode: TypeAlias = Literal["reflect", "constant", "replicate", "circular"]


def _takes_steps(window: Array) -> bool:
    """Only PyTorch's separate steps serve a window that is learnt, or complex."""
    return hasattr(window, "requires_grad") and (
        window.is_complex() or needs_gradient(window)
    )


def _extended(
    arrays: Arrays, x: Array, options: Options, pad_mode: str
) -> tuple[Array, Options, str]:
    """For the modes of padding that a plan lacks, which take a copy."""
    if pad_mode not in ("replicate", "circular"):
        return x, options, pad_mode
    cut = _frames.framing(options, None)
    _frames.check_signal(x.shape, arrays.dtype_name(x.dtype), cut, "constant")
    if cut.center:
        x = arrays.pad(x, cut.margin, cut.margin, pad_mode)
    return x, (*options[:3], False, *options[4:]), "constant"


class Signals:
    """The functions below, for one way of choosing the result's storage."""

    def storage(self, x: Array) -> str | None:
        return None

    def stft(
        self,
        x: Array,
        n_fft: int,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: Array = None,
        center: bool = True,
        pad_mode: PadMode = "reflect",
        normalized: bool = False,
        onesided: bool | None = None,
        return_complex: Literal[True] | None = True,
        align_to_window: bool | None = None,
        *,
        precision: Precision = None,
    ) -> Array:
        """The spectra of the last axis's frames, as `torch.stft`: (..., bins, frames)."""
        if return_complex is not None and not return_complex:
            raise ValueError(
                "the spectra are always complex; view_as_real gives their parts"
            )
        if align_to_window and center:
            raise ValueError("align_to_window needs center=False")
        if align_to_window:  # so that the first window starts with the signal
            arrays, data = adopt(x)
            options = as_options(n_fft, hop_length, win_length, False, False, False)
            length = None if window is None else len(window)
            padding = _frames.framing(options, length).padding
            padded = arrays.pad(data, *padding)
            cut = n_fft, hop_length, win_length, window, False, normalized, onesided
            return give_back(
                self._frames(padded, *cut, pad_mode, "spectra", precision), x
            )
        cut = n_fft, hop_length, win_length, window, center, normalized, onesided
        return self._frames(x, *cut, pad_mode, "spectra", precision)

    def power_spectrum(
        self,
        x: Array,
        n_fft: int | None = None,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: Array = None,
        center: bool = True,
        pad_mode: PadMode = "reflect",
        normalized: bool = False,
        onesided: bool | None = None,
        *,
        average: bool = False,
        precision: Precision = None,
    ) -> Array:
        """`abs(stft(...)) ** 2` in FP32, or with `average` its mean over frames: (..., bins).

        Without `n_fft` the whole last axis is one frame, and the result is (..., bins) too.
        """
        if n_fft is None:
            shape = adopt(x)[1].shape
            n_fft, center, average = shape[-1] if len(shape) else 1, False, True
        cut = n_fft, hop_length, win_length, window, center, normalized, onesided
        return self._frames(
            x, *cut, pad_mode, "mean power" if average else "power", precision
        )

    def cross_spectrum(
        self,
        x: Array,
        y: Array,
        n_fft: int,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: Array = None,
        center: bool = True,
        pad_mode: PadMode = "reflect",
        normalized: bool = False,
        onesided: bool | None = None,
        *,
        precision: Precision = None,
    ) -> Array:
        """The mean over frames of `stft(x, ...) * stft(y, ...).conj()` in FP32: (..., bins).

        `x` and `y` have one shape and type.
        """
        check_precision(precision)
        arrays, data = adopt(x)
        self.storage(data)  # for its check of the array
        y = adopt_beside(y, arrays, arrays.device(data))
        given = [(arrays.dtype_name(v.dtype), tuple(v.shape)) for v in (data, y)]
        if given[0] != given[1]:
            raise ValueError(
                f"x is {given[0][0]} of shape {given[0][1]} and y is {given[1][0]} of shape "
                f"{given[1][1]}, but they must have one type and shape"
            )
        if onesided is None:
            onesided = not arrays.is_complex(data)
        options = as_options(
            n_fft, hop_length, win_length, center, normalized, onesided
        )
        y = _extended(arrays, y, options, pad_mode)[0]
        data, options, mode = _extended(arrays, data, options, pad_mode)
        arguments = y, window, options, mode, precision
        if arrays.is_traced(data) or needs_gradient(y) or needs_gradient(window):
            from ._autograd import frames

            return frames.cross(data, *arguments)
        return give_back(cross(arrays, data, *arguments), x)

    def mel_spectrogram(
        self,
        x: Array,
        n_fft: int,
        hop_length: int | None = None,
        *,
        window: Array,
        filters: Array,
        log_floor: float | None = None,
        precision: Precision = None,
    ) -> Array:
        """`filters @ power_spectrum(x, ...)` in FP32: (..., bands, frames).

        `filters` is any real matrix of (bands, bins). With `log_floor`, the result is log10 of
        that, clamped below at `log_floor` first.
        """
        check_precision(precision)
        arrays, data = adopt(x)
        self.storage(data)  # for its check of the array
        options = as_options(
            n_fft, hop_length, None, True, False, not arrays.is_complex(data)
        )
        arguments = window, filters, options, _bands.checked_floor(log_floor), precision
        if arrays.is_traced(data) or needs_gradient(window) or needs_gradient(filters):
            from ._autograd import frames

            return frames.banded_power(data, *arguments)
        return give_back(_bands.banded_power(arrays, data, *arguments), x)

    def channelize(
        self,
        x: Array,
        channels: int,
        taps: Array,
        *,
        packing: Packing = None,
        offset: float = 0.0,
        int8_scale: float | None = None,
        precision: Precision = None,
    ) -> Array:
        """A critically sampled polyphase filter bank: (..., spectra, channels).

        Spectrum s is the FFT of the `len(taps)` samples from `s * channels` on, times `taps`,
        summed in blocks of `channels`. Of real samples, half a spectrum is kept.

        With `packing="pairs"`, a last axis of 2 holds each sample's real and imaginary part. With
        "nibbles" a byte does, in two's complement and with the real part in the high four bits.
        `offset` is subtracted from each integer, such as 127.5 for uint8. With `int8_scale`, the
        result is times that, rounded and saturated, in int8 pairs: (..., spectra, channels, 2).
        """
        check_precision(precision)
        arrays, data = adopt(x)
        bank = _channels.bank(channels, packing, offset, int8_scale)
        arguments = taps, bank, self.storage(data), precision
        if arrays.is_traced(data) or needs_gradient(taps):
            from ._autograd import channels as differentiable

            return differentiable.channelize(data, *arguments)
        return give_back(_channels.channelize(arrays, data, *arguments), x)

    def _frames(
        self,
        x: Array,
        n_fft: int,
        hop_length: int | None,
        win_length: int | None,
        window: Array,
        center: bool,
        normalized: bool,
        onesided: bool | None,
        pad_mode: str,
        output: str,
        precision: Precision,
    ) -> Array:
        check_precision(precision)
        arrays, data = adopt(x)
        takes_steps = _takes_steps(window)
        if onesided is None:
            onesided = not (
                arrays.is_complex(data) or (takes_steps and window.is_complex())
            )
        options = as_options(
            n_fft, hop_length, win_length, center, normalized, onesided
        )
        data, options, pad_mode = _extended(arrays, data, options, pad_mode)
        arguments = options, pad_mode, output, self.storage(data), precision
        if takes_steps or arrays.is_traced(data):
            from ._autograd.frames import analyse as differentiable

            return differentiable(data, window, *arguments)
        result = analyse(arrays, data, window, *arguments)
        return result if data is x else give_back(result, x)

    def istft(
        self,
        x: Array,
        n_fft: int,
        hop_length: int | None = None,
        win_length: int | None = None,
        window: Array = None,
        center: bool = True,
        normalized: bool = False,
        onesided: bool | None = None,
        length: int | None = None,
        return_complex: bool = False,
        *,
        precision: Precision = None,
    ) -> Array:
        """The signal whose `stft` is closest to `x`, as `torch.istft`."""
        check_precision(precision)
        arrays, data = adopt(x)
        if onesided is None:
            onesided = not return_complex and (data.ndim < 2 or data.shape[-2] != n_fft)
        options = as_options(
            n_fft, hop_length, win_length, center, normalized, onesided
        )
        length = None if length is None else integer(length)
        arguments = options, length, return_complex, self.storage(data), precision
        if arrays.is_traced(data) or _takes_steps(window):
            from ._autograd.frames import synthesise as differentiable

            return differentiable(data, window, *arguments)
        return give_back(synthesise(arrays, data, window, *arguments), x)


_signals = Signals()
stft = _signals.stft
power_spectrum = _signals.power_spectrum
istft = _signals.istft
cross_spectrum = _signals.cross_spectrum
mel_spectrogram = _signals.mel_spectrogram
channelize = _signals.channelize
