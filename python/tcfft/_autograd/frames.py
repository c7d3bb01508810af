"""Short-time transforms of tensors that are traced: as operators, or else in separate steps."""

import operator
from collections.abc import Sequence

import torch
from torch import Tensor

from .. import _bands, _clips, _dtypes, _frames
from .._arrays import Array
from .._arrays.torch import TORCH
from .._frames import Framing, Options
from . import clips, steps
from .clips import packed
from .operators import dtype_of, needs_derivative, new_result, storage_of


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


def _as_tensor(x: Array, operand: Array) -> Tensor:
    if not isinstance(x, Tensor):
        raise TypeError(
            "an operand that needs a gradient, or a complex window, works only with a tensor"
        )
    return operand if isinstance(operand, Tensor) else torch.tensor(operand)


def as_window(
    x: Array, window: Array, name: str = "the window", may_be_complex: bool = False
) -> Tensor:
    tensor = _as_tensor(x, window)
    if tensor.ndim != 1 or (tensor.is_complex() and not may_be_complex):
        _frames.refuse_window(name, dtype_of(tensor), tensor.shape)
    return tensor


def _fixed(options: Options) -> Options:
    """torch.compile cannot read a Framing's properties if any of its fields is symbolic."""
    n_fft, hop, length, center, normalized, onesided = options
    hop, length = (None if n is None else operator.index(n) for n in (hop, length))
    # It keeps bool() of a symbol symbolic, but not a branch.
    if onesided:
        return operator.index(n_fft), hop, length, center, normalized, True
    return operator.index(n_fft), hop, length, center, normalized, False


def _framed(
    x: Tensor, window: Array, options: Options, may_be_complex: bool = False
) -> tuple[Tensor | None, Framing]:
    if torch.compiler.is_dynamo_compiling():
        options = _fixed(options)
    if window is None:
        return None, _frames.framing(options, None)
    tensor = as_window(x, window, may_be_complex=may_be_complex)
    return tensor, _frames.framing(options, operator.index(tensor.shape[0]))


def _takes_steps(window: Tensor | None) -> bool:
    return needs_derivative(window) or (window is not None and window.is_complex())


def _as_complex(x: Tensor) -> Tensor:
    return x.to(getattr(torch, _dtypes.stored_as(storage_of(x), complex_values=True)))


def _with_own_window(
    window: Tensor | None, cut: Framing
) -> tuple[Tensor | None, Framing]:
    """The caller may overwrite it before backward. Padding copies it, and then serves both ways."""
    if window is None or cut.win_length == cut.n_fft:
        return None if window is None else window.clone(), cut
    whole = Framing(cut.n_fft, cut.hop, cut.n_fft, *cut[3:])
    return torch.constant_pad_nd(window, cut.padding), whole


def analyse(
    x: Tensor,
    window: Array,
    options: Options,
    pad_mode: str,
    output: str,
    storage: str | None,
    precision: str | None,
) -> Tensor:
    window, cut = _framed(x, window, options, may_be_complex=True)
    dtype = dtype_of(x)
    _frames.check_signal(x.shape, dtype, cut, pad_mode)
    arguments = pad_mode, output, storage or _dtypes.storage_of(dtype), precision
    if _takes_steps(window):
        return steps.analyse(x, window, cut, *arguments)
    if needs_derivative(x):
        window, cut = _with_own_window(window, cut)
        if not cut.onesided and not x.is_complex():
            arguments = *arguments[:3], _dtypes.precision_for(dtype, precision)
            x = _as_complex(x)
        elif output != "spectra":  # The caller may overwrite this too.
            x = x.clone()
    return clips.analysis(x, window, packed(cut), *arguments)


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
        result = _banded(x, window, filters, packed(cut), log_floor, precision)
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
        fused: Tensor = _cross(x, y, window, packed(cut), pad_mode, precision)
        return fused
    arguments = window, options, pad_mode, "spectra", "float32", precision
    return (analyse(x, *arguments) * analyse(y, *arguments).conj()).mean(-1)


def synthesise(
    x: Tensor,
    window: Array,
    options: Options,
    length: int | None,
    is_complex: bool,
    storage: str | None,
    precision: str | None,
) -> Tensor:
    window, cut = _framed(x, window, options, may_be_complex=is_complex)
    length = _frames.signal_length(x.shape, cut, length, is_complex)
    arguments = length, is_complex, storage or storage_of(x), precision
    if _takes_steps(window):
        return steps.synthesise(x, window, cut, *arguments)
    if needs_derivative(x):
        x = x if x.is_complex() else _as_complex(x)
        if not is_complex and not cut.onesided:  # PyTorch reads only as far as Nyquist.
            cut = cut._replace(onesided=True)
            x = x[..., : cut.bins, :]
    return clips.synthesis(x, window, packed(cut), *arguments)
