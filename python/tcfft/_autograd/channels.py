"""The filter bank as an operator, or in differentiable steps where it needs a derivative."""

import torch
from torch import Tensor
from torch.nn.functional import pad

from .. import _channels
from .._arrays import Array
from .._arrays.torch import TORCH
from .._channels import Bank
from .frames import as_window
from .operators import dtype_of, needs_derivative, new_result, schema, storage_of
from .transform import transform


@torch.library.custom_op(
    "tcfft::channelize",
    mutates_args=(),
    schema=schema(
        "Tensor x, Tensor taps, SymInt channels, str? packing, float offset, float? int8_scale"
    ),
)
def _operator(
    x: Tensor,
    taps: Tensor,
    channels: int,
    packing: str | None,
    offset: float,
    int8_scale: float | None,
    storage: str,
    precision: str | None = None,
) -> Tensor:
    bank = Bank(channels, packing, offset, int8_scale)
    result: Tensor = _channels.channelize(TORCH, x, taps, bank, storage, precision)
    return result


@_operator.register_fake
def _fake(x: Tensor, taps: Tensor, *arguments: Array) -> Tensor:
    bank, storage = Bank._make(arguments[:4]), arguments[4]
    return new_result(x, *bank.result(x.shape, dtype_of(x), taps.shape[0], storage))


def _unpacked(x: Tensor, bank: Bank) -> Tensor:
    if bank.packing == "nibbles":
        signed = x.to(torch.int8)
        x = torch.stack([signed >> 4, signed << 4 >> 4], -1)
    x = x.to(torch.complex64 if x.is_complex() else torch.float32) - bank.offset
    return torch.complex(x[..., 0], x[..., 1]) if bank.packing else x


def channelize(
    x: Tensor, taps: Array, bank: Bank, storage: str | None, precision: str | None
) -> Tensor:
    taps = as_window(x, taps, "taps")
    length, storage = taps.shape[0], storage or storage_of(x)
    bank.result(x.shape, dtype_of(x), length, storage)
    if not needs_derivative(x, taps):
        fused: Tensor = _operator(x, taps, *bank, storage, precision)
        return fused

    x = _unpacked(x, bank)
    frames = x.unfold(-1, length, bank.channels) * taps.to(x.device, torch.float32)
    blocks = pad(frames, (0, -length % bank.channels)).unflatten(
        -1, (-1, bank.channels)
    )
    kind = "fft" if x.is_complex() else "rfft"
    if bank.int8_scale is None:
        return transform(blocks.sum(-2), kind, None, -1, None, storage, precision)
    spectra = transform(blocks.sum(-2), kind, None, -1, None, "float32", precision)
    parts = torch.view_as_real(spectra) * bank.int8_scale
    return parts.nan_to_num().round().clamp(-128, 127).to(torch.int8)
