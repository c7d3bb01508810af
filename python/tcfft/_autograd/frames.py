"""Short-time transforms as operators, or in differentiable steps where they need a derivative."""

import operator
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import pad

from .. import _bands, _clips, _dtypes, _frames
from .._arrays import Array
from .._arrays.torch import TORCH
from .._frames import Framing, Options
from .operators import dtype_of, needs_derivative, new_result, schema, storage_of
from .transform import transform


def _packed(cut: Framing) -> list[int]:
    flags = int(cut.center), int(cut.normalized), int(cut.onesided)
    return [cut.n_fft, cut.hop, cut.win_length, *flags]


@torch.library.custom_op(
    "tcfft::analyse",
    mutates_args=(),
    schema=schema("Tensor x, Tensor? window, SymInt[] cut, str pad_mode, str output"),
)
def _analyse(
    x: Tensor,
    window: Tensor | None,
    cut: Sequence[int],
    pad_mode: str,
    output: str,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    result: Tensor = _clips.analyse(
        TORCH, x, window, Framing._make(cut), pad_mode, output, storage, precision
    )
    return result


@_analyse.register_fake
def _fake_analysis(x: Tensor, window: Tensor | None, *arguments: Array) -> Tensor:
    cut, _, output, storage, *_ = arguments
    dtype = _frames.frames_dtype(output, storage)
    stored = new_result(
        x, _frames.frames_shape(x.shape, Framing._make(cut), output), dtype
    )
    return stored if output == "mean power" else stored.mT


@torch.library.custom_op(
    "tcfft::bands",
    mutates_args=(),
    schema="(Tensor x, Tensor? window, Tensor filters, SymInt[] cut, float log_floor, "
    "str? precision) -> Tensor",
)
def _banded(
    x: Tensor,
    window: Tensor | None,
    filters: Tensor,
    cut: Sequence[int],
    log_floor: float,
    precision: str | None,
) -> Tensor:
    result: Tensor = _bands.banded_power(
        TORCH, x, window, filters, Framing._make(cut), log_floor, precision
    )
    return result


@_banded.register_fake
def _fake_bands(
    x: Tensor, window: Tensor | None, filters: Tensor, cut: Sequence[int], *_: Array
) -> Tensor:
    frames = Framing._make(cut).frames(x.shape[-1])
    return new_result(x, (*x.shape[:-1], frames, filters.shape[0]), "float32").mT


@torch.library.custom_op(
    "tcfft::cross",
    mutates_args=(),
    schema="(Tensor x, Tensor y, Tensor? window, SymInt[] cut, str pad_mode, "
    "str? precision) -> Tensor",
)
def _cross(
    x: Tensor,
    y: Tensor,
    window: Tensor | None,
    cut: Sequence[int],
    pad_mode: str,
    precision: str | None,
) -> Tensor:
    result: Tensor = _clips.cross(
        TORCH, x, y, window, Framing._make(cut), pad_mode, precision
    )
    return result


@_cross.register_fake
def _fake_cross(
    x: Tensor, y: Tensor, window: Tensor | None, cut: Sequence[int], *_: Array
) -> Tensor:
    return new_result(x, (*x.shape[:-1], Framing._make(cut).bins), "complex64")


# It checks the window on the host, which a replay would skip. The tag keeps it out of the graphs
# that torch.compile captures by itself.
@torch.library.custom_op(
    "tcfft::synthesise",
    mutates_args=(),
    schema=schema(
        "Tensor x, Tensor? window, SymInt[] cut, SymInt length, bool is_complex"
    ),
    tags=(torch.Tag.cudagraph_unsafe,),
)
def _synthesise(
    x: Tensor,
    window: Tensor | None,
    cut: Sequence[int],
    length: int,
    is_complex: bool,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    result: Tensor = _clips.synthesise(
        TORCH, x, window, Framing._make(cut), length, is_complex, storage, precision
    )
    return result


@_synthesise.register_fake
def _fake_synthesis(x: Tensor, window: Tensor | None, *arguments: Array) -> Tensor:
    _, length, is_complex, storage, *_ = arguments
    return new_result(
        x, (*x.shape[:-2], length), _dtypes.stored_as(storage, is_complex)
    )


def _as_tensor(x: Array, operand: Array) -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError("an operand that needs a gradient works only with a tensor")
    return operand if isinstance(operand, Tensor) else torch.tensor(operand)


def as_window(x: Array, window: Array, name: str = "the window") -> Tensor:
    tensor = _as_tensor(x, window)
    if tensor.ndim != 1 or tensor.is_complex():
        _frames.refuse_window(name, dtype_of(tensor), tensor.shape)
    return tensor


def _framed(
    x: Tensor, window: Array, options: Options
) -> tuple[Tensor | None, Framing]:
    if window is None:
        return None, _frames.framing(options, None)
    tensor = as_window(x, window)
    # torch.compile cannot read a Framing's properties if this length is symbolic.
    return tensor, _frames.framing(options, operator.index(len(tensor)))


def _padded(window: Tensor | None, cut: Framing, device: torch.device) -> Tensor:
    if window is None:
        window = torch.ones(cut.win_length, device=device)
    return pad(window.to(device, torch.float32), cut.padding)


def analyse(
    x: Tensor,
    window: Array,
    options: Options,
    pad_mode: str,
    output: str,
    storage: str | None,
    precision: str | None,
) -> Tensor:
    window, cut = _framed(x, window, options)
    _frames.check_signal(x.shape, dtype_of(x), cut, pad_mode)
    storage = storage or storage_of(x)
    if not needs_derivative(x, window):
        fused: Tensor = _analyse(
            x, window, _packed(cut), pad_mode, output, storage, precision
        )
        return fused

    x = x.to(torch.complex64 if x.is_complex() else torch.float32)
    if cut.center:
        rows = pad(x.reshape(-1, 1, x.shape[-1]), (cut.margin, cut.margin), pad_mode)
        x = rows.reshape(*x.shape[:-1], rows.shape[-1])
    frames = x.unfold(-1, cut.n_fft, cut.hop) * _padded(window, cut, x.device)
    kind, norm = "rfft" if cut.onesided else "fft", "ortho" if cut.normalized else None
    if output == "spectra":
        return transform(frames, kind, None, -1, norm, storage, precision).mT
    power = (
        torch.view_as_real(
            transform(frames, kind, None, -1, norm, "float32", precision)
        )
        .square()
        .sum(-1)
    )
    return power.mean(-2) if output == "mean power" else power.mT


def banded_power(
    x: Tensor,
    window: Array,
    filters: Array,
    options: Options,
    log_floor: float,
    precision: str | None,
) -> Tensor:
    filters = _as_tensor(x, filters)
    window, cut = _framed(x, window, options)
    _frames.check_signal(x.shape, dtype_of(x), cut, "reflect")
    _bands.check_filters(TORCH, filters, cut)
    result: Tensor
    if needs_derivative(x, window, filters):
        power = analyse(x, window, options, "reflect", "power", None, precision)
        result = _bands.from_power(TORCH, power, filters.to(x.device), log_floor)
    else:
        result = _banded(x, window, filters, _packed(cut), log_floor, precision)
    return result


def cross(
    x: Tensor,
    y: Tensor,
    window: Array,
    options: Options,
    pad_mode: str,
    precision: str | None,
) -> Tensor:
    window, cut = _framed(x, window, options)
    _frames.check_signal(x.shape, dtype_of(x), cut, pad_mode)
    if not needs_derivative(x, y, window):
        fused: Tensor = _cross(x, y, window, _packed(cut), pad_mode, precision)
        return fused
    arguments = window, options, pad_mode, "spectra", "float32", precision
    return (analyse(x, *arguments) * analyse(y, *arguments).conj()).mean(-1)


def _overlap_add(frames: Tensor, cut: Framing) -> Tensor:
    shape = [*frames.shape[:-2], cut.reach(frames.shape[-2])]
    added: Tensor = torch.ops.aten.unfold_backward(
        frames, shape, len(shape) - 1, cut.n_fft, cut.hop
    )
    return added


def synthesise(
    x: Tensor,
    window: Array,
    options: Options,
    length: int | None,
    is_complex: bool,
    storage: str | None,
    precision: str | None,
) -> Tensor:
    window, cut = _framed(x, window, options)
    length = _frames.signal_length(x.shape, cut, length, is_complex)
    storage = storage or storage_of(x)
    if not needs_derivative(x, window):
        fused: Tensor = _synthesise(
            x, window, _packed(cut), length, is_complex, storage, precision
        )
        return fused

    kind, norm = "ifft" if is_complex else "irfft", "ortho" if cut.normalized else None
    weights = _padded(window, cut, x.device)
    frames = (
        transform(x.swapaxes(-1, -2), kind, cut.n_fft, -1, norm, "float32", precision)
        * weights
    )
    kept = slice(cut.margin, cut.margin + length)
    envelope = _overlap_add(weights.square().expand(x.shape[-1], -1), cut)[kept]
    if not (
        torch.compiler.is_compiling()
        or (x.is_cuda and torch.cuda.is_current_stream_capturing())
    ):
        _frames.check_envelope(envelope)
        is_half = _frames.has_half_digits(dtype_of(x), precision)
        if is_half and _frames.is_faint(envelope, weights):
            _frames.warn_of_faint_windows()
    signal = _overlap_add(frames, cut)[..., kept] / envelope
    dtype = getattr(torch, _dtypes.stored_as(storage, is_complex))
    return pad(signal, (0, length - signal.shape[-1])).to(dtype)
