"""A critically sampled polyphase filter bank."""

import functools
import math
from typing import Literal, NamedTuple, TypeAlias

from . import _abi, _clips, _dtypes
from ._arrays import Array, Arrays, Description, Shape
from ._call import Clip
from ._frames import Framing
from ._layout import layout_of, shape_of_pairs
from ._transform import integer

Packing: TypeAlias = Literal["pairs", "nibbles"] | None


class Bank(NamedTuple):
    channels: int
    packing: str | None
    offset: float
    int8_scale: float | None

    def is_complex(self, dtype: str) -> bool:
        return self.packing is not None or _dtypes.is_complex(dtype)

    def samples_shape(self, shape: Shape, dtype: str) -> Shape:
        """Checks how the samples are packed."""
        _dtypes.check_supported(dtype)
        if self.offset and not (_dtypes.is_integer(dtype) and dtype in _abi.FORMATS):
            raise TypeError(f"x is {dtype}, but an offset is for int8, uint8 or int16")
        if self.packing == "nibbles" and dtype not in ("int8", "uint8"):
            raise TypeError(f"x is {dtype}, but nibbles come in int8 or uint8")
        return shape_of_pairs(shape, dtype) if self.packing == "pairs" else tuple(shape)

    def result(
        self, shape: Shape, dtype: str, taps: int, storage: str
    ) -> tuple[Shape, str]:
        """Checks a call, and gives the shape and the type of its spectra."""
        shape = self.samples_shape(shape, dtype)
        if not 1 <= taps <= (shape[-1] if shape else 0):
            raise ValueError(
                f"there are {taps} taps for samples of shape {shape}, but a spectrum needs 1 or "
                "more, and a sample for each"
            )
        bins = self.channels if self.is_complex(dtype) else self.channels // 2 + 1
        spectra = *shape[:-1], 1 + (shape[-1] - taps) // self.channels, bins
        if self.int8_scale is None:
            return spectra, _dtypes.stored_as(storage, complex_values=True)
        return (*spectra, 2), "int8"


def bank(
    channels: int, packing: str | None, offset: float, int8_scale: float | None
) -> Bank:
    if integer(channels) < 1:
        raise ValueError(f"channels is {channels}, but must be 1 or more")
    if packing not in (None, "pairs", "nibbles"):
        raise ValueError(
            f"packing is {packing!r}, but must be None, 'pairs' or 'nibbles'"
        )
    if int8_scale is not None and not 0 < int8_scale < math.inf:
        raise ValueError(f"int8_scale is {int8_scale}, but must be positive and finite")
    scale = None if int8_scale is None else float(int8_scale)
    return Bank(integer(channels), packing, float(offset), scale)


@functools.lru_cache(1024)
def _job(
    description: Description,
    taps: _clips.WindowForm,
    bank: Bank,
    storage: str | None,
    precision: str | None,
) -> _clips.Job:
    layout, length = layout_of(description), _clips.window_length(taps) or 0
    storage = layout.result_storage(storage)
    shape, dtype = bank.result(layout.shape, layout.dtype, length, storage)
    is_complex = bank.is_complex(layout.dtype)
    source = layout.read_as(_dtypes.is_complex(layout.dtype))
    if bank.packing == "pairs":
        source = source.paired()
    source, fields = _clips.input_fields(source, len(source.shape) - 1, 0)
    if bank.packing == "nibbles":
        fields["inputFormat"] = _abi.INT4
    cut = Framing(length, bank.channels, length, False, False, not is_complex)
    new_output = layout.arrays.allocator(shape, dtype, layout.device)
    samples, scale = source.shape[-1], bank.int8_scale or 1.0
    return _clips.new_job(
        source,
        cut,
        taps,
        Clip(source.prepare, new_output, scale, samples, cut.frames(samples)),
        dtype,
        0,
        _abi.POLYPHASE,
        precision=_dtypes.precision_for(layout.dtype, precision),
        type=_abi.C2C if is_complex else _abi.R2C,
        n=(bank.channels,),
        inputLength=(length,),
        inputOffset=bank.offset,
        **fields,
    )


def channelize(
    arrays: Arrays,
    x: Array,
    taps: Array,
    bank: Bank,
    storage: str | None,
    precision: str | None,
) -> Array:
    description = arrays.describe(x)
    form, values, taps = _clips.sort_window(taps, description, "taps")
    return _clips.run(
        _job(description, form, bank, storage, precision), x, values, taps
    )
