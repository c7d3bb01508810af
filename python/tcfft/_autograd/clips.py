"""The STFT, its adjoint and its inverse, as operators of one plan each.

Each has a signal or its spectra, a window that gets no gradient, and a packed `Framing`. The
gradient of each is one of them.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from .. import _clips, _dtypes, _frames
from .._arrays.torch import TORCH
from .._frames import Framing
from . import steps
from .operators import differentiable, dtype_of, new_result, schema


def packed(cut: Framing) -> list[int]:
    flags = int(cut.center), int(cut.normalized), int(cut.onesided)
    return [cut.n_fft, cut.hop, cut.win_length, *flags]


def _remember(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    """Power keeps its input. The window is one that no caller can overwrite."""
    x, window, *ctx.arguments = inputs
    ctx.shape, ctx.dtype = x.shape, dtype_of(x)
    ctx.save_for_backward(x if ctx.arguments[2] in _frames.POWERS else None, window)
    ctx.save_for_forward(window)


def _remember_a_copy(ctx: Any, inputs: tuple[Any, ...], output: Tensor | None) -> None:
    """For the caller's own window: the inverse has checked that one before, and a graph that was
    traced without gradients has made no copy."""
    x, window, *arguments = inputs
    _remember(ctx, (x, None if window is None else window.clone(), *arguments), output)


def _operator(
    name: str,
    leading: str,
    run: Callable[..., Tensor],
    fake: Callable[..., Tensor],
    gradient_of: Callable[..., Tensor],
    remember: Callable[..., None] = _remember,
    tags: Sequence[torch.Tag] = (),
) -> Callable[..., Tensor]:
    """`gradient_of` takes the context, the result's gradient, the window, and the arguments for
    the storage and the precision of the input's."""
    operator = torch.library.custom_op(
        f"tcfft::{name}",
        run,
        mutates_args=(),
        schema=schema(f"Tensor x, Tensor? window, SymInt[] cut, {leading}"),
        tags=tags,
    )
    operator.register_fake(fake)

    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        precision = _dtypes.precision_for(ctx.dtype, ctx.arguments[-1])
        ends = _dtypes.storage_of(ctx.dtype), precision
        gradient = gradient_of(ctx, gradient, ctx.saved_tensors[1], ends)
        return gradient, *[None] * (1 + len(ctx.arguments))

    # Only linear ones meet these two, in a backward pass.
    def jvp(ctx: Any, tangent: Tensor, *_: None) -> Tensor:
        return apply(tangent, *ctx.saved_tensors, *ctx.arguments)

    def vmap(
        info: Any, dims: Sequence[int], x: Tensor, *rest: Any
    ) -> tuple[Tensor, int]:
        return apply(x.movedim(dims[0], 0), *rest), 0

    apply = differentiable(
        operator, run, 2, remember=remember, backward=backward, jvp=jvp, vmap=vmap
    )
    operator.register_autograd(backward, setup_context=_remember_a_copy)
    return apply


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


def _fake_analysis(x: Tensor, window: Tensor | None, *arguments: Any) -> Tensor:
    cut, _, output, storage, *_ = arguments
    shape = _frames.frames_shape(x.shape, Framing._make(cut), output)
    stored = new_result(x, shape, _frames.frames_dtype(output, storage))
    return stored if output == "mean power" else stored.mT


def _as_adjoint(spectra: Tensor, cut: Framing) -> Tensor:
    """Times the factors by which the output "adjoint" differs. Only second derivatives need it."""
    bins = torch.arange(cut.bins, device=spectra.device)[:, None]
    is_mirrored = (2 * bins % cut.n_fft != 0) & bool(cut.onesided)
    return spectra * (1 + is_mirrored) / (1 if cut.normalized else cut.n_fft)


def _analysis_gradient(
    ctx: Any, gradient: Tensor, window: Tensor | None, ends: tuple[str, str]
) -> Tensor:
    """That of |X|^2 is 2 X, which is made again: the signal is less to keep."""
    fields, pad_mode, output, *_ = ctx.arguments
    cut, length = Framing._make(fields), ctx.shape[-1]
    if output == "adjoint":
        gradient = _as_adjoint(gradient, cut)
    elif output != "spectra":
        x = ctx.saved_tensors[0]
        spectra = analysis(x, window, fields, pad_mode, "spectra", "float32", ends[1])
        if output == "mean power":
            gradient = gradient[..., None] / spectra.shape[-1]
        gradient = spectra * gradient
        window = (
            x.new_full([cut.win_length], 2, dtype=torch.float32)
            if window is None
            else 2 * window
        )
    arguments = gradient, window, fields, length, pad_mode
    if ends[0] == "float32" or not (
        cut.center and cut.onesided and pad_mode == "reflect"
    ):
        return overlap_add(*arguments, *ends)
    # The fast kernels reflect only into FP32.
    return overlap_add(*arguments, "float32", ends[1]).to(getattr(torch, ends[0]))


def _overlap_add(
    x: Tensor,
    window: Tensor | None,
    cut: Sequence[int],
    length: int,
    pad_mode: str,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    framing = Framing._make(cut)
    arguments = length, not framing.onesided, storage, precision, pad_mode
    result: Tensor = _clips.analysis_adjoint(TORCH, x, window, framing, *arguments)
    return result


def _fake_overlap_add(x: Tensor, window: Tensor | None, *arguments: Any) -> Tensor:
    cut, length, _, storage, *_ = arguments
    return _fake_signal(
        x, window, cut, length, not Framing._make(cut).onesided, storage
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
    arguments = Framing._make(cut), length, is_complex, storage, precision
    result: Tensor = _clips.synthesise(TORCH, x, window, *arguments)
    return result


def _fake_signal(x: Tensor, window: Tensor | None, *arguments: Any) -> Tensor:
    _, length, is_complex, storage, *_ = arguments
    return new_result(
        x, (*x.shape[:-2], length), _dtypes.stored_as(storage, is_complex)
    )


def _overlap_add_gradient(
    ctx: Any, gradient: Tensor, window: Tensor | None, ends: tuple[str, str]
) -> Tensor:
    cut, _, pad_mode, *_ = ctx.arguments
    return analysis(gradient, window, cut, pad_mode, "spectra", *ends)


def _synthesis_gradient(
    ctx: Any, gradient: Tensor, window: Tensor | None, ends: tuple[str, str]
) -> Tensor:
    cut, length, frames = (
        Framing._make(ctx.arguments[0]),
        gradient.shape[-1],
        ctx.shape[-1],
    )
    weights = steps.padded(window, cut, gradient.device)
    divisors = steps.envelope(weights, cut, frames, length)
    covered = divisors.shape[0]
    gradient = (gradient if covered == length else gradient[..., :covered]) / divisors
    missing = cut.reach(frames) - cut.margin - covered
    if missing != cut.margin:  # and so centred frames would be more or fewer
        gradient, cut = pad(gradient, (cut.margin, missing)), cut._replace(center=False)
    return analysis(gradient, window, packed(cut), "constant", "adjoint", *ends)


analysis = _operator(
    "analyse", "str pad_mode, str output", _analyse, _fake_analysis, _analysis_gradient
)
overlap_add = _operator(
    "overlap_add",
    "SymInt length, str pad_mode",
    _overlap_add,
    _fake_overlap_add,
    _overlap_add_gradient,
)
# It checks the window on the host, which a replay would skip. The tag keeps it out of the graphs
# that torch.compile captures by itself.
synthesis = _operator(
    "synthesise",
    "SymInt length, bool is_complex",
    _synthesise,
    _fake_signal,
    _synthesis_gradient,
    _remember_a_copy,
    (torch.Tag.cudagraph_unsafe,),
)
