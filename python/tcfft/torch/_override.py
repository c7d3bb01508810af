"""Runs PyTorch's own calls on tcFFT, with PyTorch's result types and digits."""

from collections.abc import Callable
from contextlib import ContextDecorator
from typing import Any

import torch
from torch import Tensor
from torch._C import _are_functorch_transforms_active
from torch._C._autograd import _top_saved_tensors_default_hooks
from torch._C._functorch import TransformType, get_interpreter_stack
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling
from torch.overrides import TorchFunctionMode

from .. import _signal
from .._arrays.torch import PLAIN_TYPES
from .._compiling import run_while_compiling
from .._fft import Ints, Norm, as_tuple
from .._library import backend
from .._tally import Tally
from ._autocast import HALF_TYPES
from ._fft import run, sizes_of

DOUBLE_TYPES = torch.float64, torch.complex128


@run_while_compiling
def _has_cuda() -> bool:
    return backend() == "cuda"


def _is_checkpointed() -> bool:
    """Backward runs such a part again outside any override, and both runs must save the same."""
    hooks = _top_saved_tensors_default_hooks(True)
    return (
        hooks is not None
        and getattr(hooks[0], "__module__", "") == "torch.utils.checkpoint"
    )


def _obstacle() -> str | None:
    """What is around a call that tcFFT's operators cannot follow."""
    is_transformed = _are_functorch_transforms_active()
    if is_dynamo_compiling():
        is_transformed = is_transformed or forward_ad._current_level >= 0
        return (
            "torch.func or forward mode is being compiled" if is_transformed else None
        )
    if is_transformed and any(
        layer.key() == TransformType.Functionalize for layer in get_interpreter_stack()
    ):
        return "it is inside torch.func.functionalize"
    if torch._C._is_tracing():
        return "torch.jit is tracing"
    return "it is inside torch.utils.checkpoint" if _is_checkpointed() else None


def _check_tensor(x: Tensor) -> None:
    if type(x) not in PLAIN_TYPES or x.is_nested or x.layout != torch.strided:
        raise TypeError(f"this {type(x).__name__} is no plain, strided tensor")
    if not (x.is_cuda if _has_cuda() else x.is_cpu):
        raise TypeError(f"the tensor is on {x.device.type}")
    dtype = x.dtype
    is_integer = not (dtype.is_floating_point or dtype.is_complex)
    if dtype in DOUBLE_TYPES or (
        is_integer and torch.get_default_dtype() != torch.float32
    ):
        raise TypeError("the result has double precision")


def _check(x: Tensor) -> None:
    _check_tensor(x)
    if reason := _obstacle():
        raise TypeError(reason)


def _is_half(x: Tensor) -> bool:
    """On the CPU alone, autocast widens a transform's input."""
    return x.dtype in HALF_TYPES and not (x.is_cpu and torch.is_autocast_enabled("cpu"))


def _transform(
    kind: str, x: Tensor, s: Any, dim: Any, norm: Norm, out: Tensor | None
) -> Tensor:
    _check(x)
    if out is not None and out.is_complex() == (kind in ("irfft", "hfft")):
        raise TypeError(f"out is {out.dtype}")
    if _is_half(x):
        return run(x, kind, s, dim, norm, "float16", None, out)
    return run(x, kind, s, dim, norm, "float32", "single", out)


def _handlers(kind: str) -> dict[str, Callable[..., Tensor]]:
    def one(
        input: Tensor,
        n: int | None = None,
        dim: int = -1,
        norm: Norm = None,
        *,
        out: Tensor | None = None,
    ) -> Tensor:
        return _transform(kind, input, n, (dim,), norm, out)

    def two(
        input: Tensor,
        s: Ints = None,
        dim: Ints = (-2, -1),
        norm: Norm = None,
        *,
        out: Tensor | None = None,
    ) -> Tensor:
        return _transform(kind, input, sizes_of(s), as_tuple(dim), norm, out)

    def many(
        input: Tensor,
        s: Ints = None,
        dim: Ints = None,
        norm: Norm = None,
        *,
        out: Tensor | None = None,
    ) -> Tensor:
        return two(input, s, dim, norm, out=out)

    return {kind: one, kind + "2": two, kind + "n": many}


def _with_window(x: Tensor, window: Tensor | None, most_axes: int) -> Tensor:
    """In the type that their product has."""
    _check(x)
    if x.ndim > most_axes or not (x.dtype.is_floating_point or x.dtype.is_complex):
        raise ValueError(f"PyTorch has no such call for {x.dtype} with {x.ndim} axes")
    if window is not None:
        _check_tensor(window)
        if window.get_device() != x.get_device():
            raise ValueError("the window is on another device")
    if _is_half(x) and (window is None or _is_half(window)):
        return x
    wide = torch.complex64 if x.dtype.is_complex else torch.float32
    return x if x.dtype == wide else x.to(wide)


def _lengths(n_fft: int, hop: int | None, window: int | None) -> tuple[int, int]:
    """tcFFT's own defaults would take calls that PyTorch refuses."""
    return n_fft // 4 if hop is None else hop, n_fft if window is None else window


def _stft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    pad_mode: _signal.PadMode = "reflect",
    normalized: bool = False,
    onesided: bool | None = None,
    return_complex: bool | None = None,
    align_to_window: bool | None = None,
) -> Tensor:
    x = _with_window(input, window, 2)
    is_complex = x.is_complex() or (window is not None and window.is_complex())
    if return_complex is None and not is_complex:
        raise ValueError("a real signal needs return_complex")
    if center and align_to_window is not None:
        raise ValueError("align_to_window is given with center")
    cut = (
        n_fft,
        *_lengths(n_fft, hop_length, win_length),
        window,
        center,
        pad_mode,
        normalized,
        onesided,
    )
    spectra: Tensor = _signal.stft(x, *cut, True, align_to_window)
    return torch.view_as_real(spectra) if return_complex is False else spectra


def _istft(
    input: Tensor,
    n_fft: int,
    hop_length: int | None = None,
    win_length: int | None = None,
    window: Tensor | None = None,
    center: bool = True,
    normalized: bool = False,
    onesided: bool | None = None,
    length: int | None = None,
    return_complex: bool = False,
) -> Tensor:
    x = _with_window(input, window, 3)
    if not x.is_complex():
        raise ValueError("the spectra are real")
    cut = (
        n_fft,
        *_lengths(n_fft, hop_length, win_length),
        window,
        center,
        normalized,
        onesided,
    )
    signal: Tensor = _signal.istft(x, *cut, length, return_complex)
    return signal


HANDLERS: dict[Any, tuple[str, Callable[..., Tensor]]] = {
    getattr(torch.fft, name): (name, handler)
    for kind in ("fft", "ifft", "rfft", "irfft", "hfft", "ihfft")
    for name, handler in _handlers(kind).items()
}
for owner in (torch, Tensor):
    HANDLERS[owner.stft] = "stft", _stft
    HANDLERS[owner.istft] = "istft", _istft


COMPILED = Tally()


@run_while_compiling
def _count_compiled(name: str, reason: str | None) -> None:
    """Code that read a count would be compiled again as that changed."""
    COMPILED.count(name, reason)


class override(TorchFunctionMode, Tally, ContextDecorator):
    """Inside it, this thread's `torch.fft` transforms, `torch.stft` and `torch.istft` run on tcFFT.

    PyTorch keeps the calls that tcFFT does not take, and so refuses bad ones in its own words.
    Print the override to see which went where. Compiled code outlives it, so its calls count in
    `override.compiled`, once for each time that they are compiled.
    """

    compiled = COMPILED

    def __init__(self) -> None:
        Tally.__init__(self)

    def __torch_function__(
        self, func: Any, types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func in HANDLERS:
            name, handler = HANDLERS[func]
            count = _count_compiled if is_dynamo_compiling() else self.count
            try:
                result = handler(*args, **(kwargs or {}))
            except (TypeError, ValueError) as error:
                count(name, error.args[0])
            else:
                count(name, None)
                return result
        return func(*args, **kwargs) if kwargs else func(*args)
