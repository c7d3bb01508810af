"""Convolution with SciPy's conventions, and short-time transforms with PyTorch's."""

import functools
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

from . import _bands, _channels
from ._arrays import Array, adopt, adopt_beside, give_back
from ._channels import Packing
from ._clips import analyse, cross, synthesise
from ._convolve import convolve
from ._dtypes import Precision, check_precision
from ._fft import as_tuple
from ._gates import gated

Mode: TypeAlias = Literal["full", "same", "valid", "circular", "causal"]
PadMode: TypeAlias = Literal["reflect", "constant"]


def _needs_gradient(operand: Array) -> bool:
    """All else that traces a call shows in its first operand."""
    return getattr(operand, "requires_grad", False) and adopt(operand)[0].is_traced(
        operand
    )


class Signals:
    """The functions below, for one way of choosing the result's storage."""

    def storage(self, x: Array) -> str | None:
        return None

    def fftconvolve(
        self,
        x: Array,
        taps: Array,
        mode: Mode = "full",
        axes: int | Sequence[int] | None = None,
        *,
        input_gate: Array = None,
        output_gate: Array = None,
        precision: Precision = None,
    ) -> Array:
        """Convolves as `scipy.signal.fftconvolve`, over the last `taps.ndim` axes by default.

        Other axes broadcast, so taps of shape (C, K) with `axes=-1` filter each channel of
        (B, C, L) in its own way. Of the further modes, "circular" treats `x` as periodic, and
        "causal" keeps the first values of "full", as many as `x` has.

        With gates it is `output_gate * fftconvolve(input_gate * x, ...)`, in the same type as
        without. A gate is real, and has the shape of what it multiplies.
        """
        check_precision(precision)
        arrays, data = adopt(x)
        device = arrays.device(data)
        taps = adopt_beside(taps, arrays, device)
        arguments = mode, as_tuple(axes), self.storage(data), precision
        is_traced = arrays.is_traced(data) or _needs_gradient(taps)
        if input_gate is not None:
            input_gate = adopt_beside(input_gate, arrays, device)
            is_traced = is_traced or _needs_gradient(input_gate)
        if output_gate is not None:
            output_gate = adopt_beside(output_gate, arrays, device)
            is_traced = is_traced or _needs_gradient(output_gate)
        function: Callable[..., Array]
        if is_traced:
            from ._autograd import convolve as differentiable

            function = differentiable.convolve
        else:
            function = functools.partial(convolve, arrays)
        if input_gate is None and output_gate is None:
            result = function(data, taps, *arguments)
        else:
            result = gated(
                function, arrays, data, taps, input_gate, output_gate, *arguments
            )
        return result if is_traced else give_back(result, x)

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
        return_complex: Literal[True] = True,
        *,
        precision: Precision = None,
    ) -> Array:
        """The spectra of the last axis's frames, as `torch.stft`: (..., bins, frames)."""
        if not return_complex:
            raise ValueError(
                "the spectra are always complex; view_as_real gives their parts"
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
        options = n_fft, hop_length, win_length, center, normalized, onesided
        arguments = y, window, options, pad_mode, precision
        if arrays.is_traced(data) or _needs_gradient(y) or _needs_gradient(window):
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
        options = n_fft, hop_length, None, True, False, not arrays.is_complex(data)
        arguments = window, filters, options, _bands.checked_floor(log_floor), precision
        if (
            arrays.is_traced(data)
            or _needs_gradient(window)
            or _needs_gradient(filters)
        ):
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
        if arrays.is_traced(data) or _needs_gradient(taps):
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
        if onesided is None:
            onesided = not arrays.is_complex(data)
        options = n_fft, hop_length, win_length, center, normalized, onesided
        arguments = options, pad_mode, output, self.storage(data), precision
        if arrays.is_traced(data) or _needs_gradient(window):
            from ._autograd import frames

            return frames.analyse(data, window, *arguments)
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
        options = n_fft, hop_length, win_length, center, normalized, onesided
        arguments = options, length, return_complex, self.storage(data), precision
        if arrays.is_traced(data) or _needs_gradient(window):
            from ._autograd import frames

            return frames.synthesise(data, window, *arguments)
        return give_back(synthesise(arrays, data, window, *arguments), x)


_signals = Signals()
fftconvolve = _signals.fftconvolve
stft = _signals.stft
power_spectrum = _signals.power_spectrum
istft = _signals.istft
cross_spectrum = _signals.cross_spectrum
mel_spectrogram = _signals.mel_spectrogram
channelize = _signals.channelize
