"""Runs the transforms of a signal's frames. Signals of about one length share a plan."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from . import _abi, _dtypes, _frames
from ._arrays import HOST, Array, Arrays, Description, adopt, dense_strides
from ._cache import plan_cache
from ._call import Call, Clip
from ._frames import Framing, Options
from ._layout import Layout, alike, layout_of, merged_axes
from ._transform import mirror_weights

# A shared plan has room for a power of two of frames, with at least these points in its batch.
LEAST_POINTS = 2**21
# Its tiles keep to one signal, which wastes nothing if signals are few, or long.
FEW_SIGNALS, LONG_SIGNAL_POINTS = 256, 2**15
# Strides often change with the length. Up to here, a dense copy takes less time than a new plan.
MOST_COPIED_ELEMENTS = 2**23
MOST_ELEMENTS = 2**38  # short of the C library's limits

# None, the length of a window on the host, or the description of one beside the data.
WindowForm: TypeAlias = int | Description | None
OUTPUTS = {
    "spectra": 0,
    "adjoint": 0,  # of the overlap-add in an inverse STFT
    "power": _abi.POWER,
    "mean power": _abi.POWER | _abi.SUM_FRAMES,
    "mean product": _abi.CROSS_SPECTRUM | _abi.SUM_FRAMES,
}


class Job(NamedTuple):
    """All that a call's arguments settle. It holds no plan and no window."""

    plan: tuple[Any, ...]  # _plan's arguments after the window
    clip: Clip
    cut: Framing
    prepare_window: Callable[[Array], Array] | None
    prepare_second: Callable[[Array], Array] | None = None


def _is_beside(arrays: Arrays, window: Array, data: Description) -> bool:
    return arrays is data[0] and arrays.device(window) == data[4] != HOST


def as_bytes(values: Array) -> bytes:
    return values.astype(np.float32, copy=False).tobytes()  # type: ignore[no-any-return]


def sort_window(
    window: Array, data: Description, name: str = "the window"
) -> tuple[WindowForm, bytes | None, Array]:
    """A window beside the data is read there by each call. The plan holds a copy of any other."""
    if window is None:
        return None, None, None
    arrays, window = adopt(window)
    if window.ndim != 1 or arrays.is_complex(window):
        _frames.refuse_window(name, arrays.dtype_name(window.dtype), window.shape)
    if _is_beside(arrays, window, data):
        return arrays.describe(window), None, window
    values = arrays.to_numpy(window)
    return len(values), as_bytes(values), None


def values_to_hold(operand: Array, data: Description) -> Array:
    """On the host, for a plan. None if each call would have to wait to see that they still hold."""
    arrays, operand = adopt(operand)
    if not _is_beside(arrays, operand, data):
        return arrays.to_numpy(operand)
    is_followed = arrays.counts_writes(operand) and not arrays.is_captured(operand)
    return arrays.recent_values(operand) if is_followed else None


def window_length(window: WindowForm) -> int | None:
    return window[1][0] if isinstance(window, tuple) else window


def _window_preparer(
    window: WindowForm, cut: Framing
) -> Callable[[Array], Array] | None:
    if not isinstance(window, tuple):
        return None
    arrays, _, strides, dtype, _ = window
    is_ready = (
        arrays.dtype_name(dtype) == "float32"
        and strides is not None
        and arrays.element_strides(strides, dtype) == (1,)
    )
    dense = None if is_ready else functools.partial(arrays.dense, dtype="float32")
    left, right = cut.padding
    if left or right:
        return lambda values: arrays.pad(
            dense(values) if dense else values, left, right
        )
    return dense


def _room(source: Layout, signals: int, cut: Framing, frames: int) -> int:
    """The frames of a plan that this call can share, or 0."""
    if frames == 1 or (
        signals > FEW_SIGNALS and frames * cut.n_fft < LONG_SIGNAL_POINTS
    ):
        return 0
    least = max(frames, LEAST_POINTS // (max(signals, 1) * cut.n_fft))
    room = 1 << (least - 1).bit_length()
    step = 1 if source.is_dense else max(source.strides[-2:])
    elements = (room + 1) * max(cut.hop, cut.n_fft) * max(signals, step)
    return room if elements < MOST_ELEMENTS else 0


def input_fields(source: Layout, axes: int, room: int) -> tuple[Layout, dict[str, Any]]:
    """The batch is the first so many axes. Then come samples, or frames and bins."""
    if room and not source.is_dense and math.prod(source.shape) <= MOST_COPIED_ELEMENTS:
        source = source.copied()
    if source.is_dense:  # and so no stride depends on the length
        return source, {"batchRank": 1, "batch": (math.prod(source.shape[:axes]),)}
    batch = merged_axes(range(axes), source, dense_strides(source.shape[:axes]))
    if len(batch) > _abi.MOST_AXES:
        return input_fields(source.copied(), axes, room)
    return source, {
        "batchRank": len(batch),
        "batch": tuple(axis.length for axis in batch),
        "inputBatchStride": tuple(axis.input_step for axis in batch),
        "inputStride": source.strides[-1:],
        "frameStride": source.strides[-2] if len(source.shape) > axes + 1 else 0,
    }


def new_job(
    source: Layout,
    cut: Framing,
    window: WindowForm,
    clip: Clip,
    dtype: str,
    room: int,
    flags: int,
    **fields: Any,
) -> Job:
    """A shared plan's length is a multiple of 16, so that it finds aligned rows aligned."""
    samples = -(-cut.reach(room + 1) // 16) * 16 if room else clip.samples
    fields.setdefault("n", (cut.n_fft,))
    fields.update(
        flags=flags
        | _abi.OUT_OF_PLACE_ONLY
        | (_abi.CENTER_FRAMES if cut.center else 0)
        | (_abi.VARIABLE_LENGTH if room else 0)
        | (_abi.WINDOW_PER_CALL if isinstance(window, tuple) else 0),
        hop=cut.hop,
        frames=room or clip.frames,
        signalLength=samples,
    )
    shapeless = source._replace(shape=(), strides=(), prepare=None)
    plan = shapeless, dtype, cut, *fields.items()
    return Job(plan, clip, cut, _window_preparer(window, cut))


def _plan(
    window: bytes | None,
    source: Layout,
    dtype: str,
    cut: Framing,
    *items: tuple[str, Any],
) -> Call:
    fields = dict(items)
    adds = fields["flags"] & _abi.OVERLAP_ADD
    is_flat = window is None and not any(cut.padding) and not adds
    if not is_flat and not fields["flags"] & _abi.WINDOW_PER_CALL:
        values = _frames.padded(window, cut).tobytes()
        fields["outputWindow" if adds else "inputWindow"] = [values]
    return Call(source, (), dtype, **fields)


def _mirror_window(cut: Framing, name: str) -> dict[str, tuple[bytes]]:
    weights = mirror_weights(cut.n_fft, cut.bins, name == "inputWindow")
    return {name: (weights,)} if cut.onesided else {}


@functools.lru_cache(1024)
def analysis(
    description: Description,
    window: WindowForm,
    options: Options,
    pad_mode: str,
    output: str,
    storage: str | None,
    precision: str | None,
    second: Description | None = None,
    bands: int = 0,
    log_floor: float = 0.0,
) -> Job:
    """`second` is for the mean product, and `bands` and `log_floor` are for power."""
    layout, cut = (
        layout_of(description),
        _frames.framing(options, window_length(window)),
    )
    _frames.check_signal(layout.shape, layout.dtype, cut, pad_mode)
    arrays, (*batch, samples) = layout.arrays, layout.shape
    frames, averages = cut.frames(samples), output in _frames.MEANS
    source = layout.read_as(not cut.onesided)
    if second:
        source, other = alike(source, layout_of(second).read_as(not cut.onesided))
    # The library has no cross-spectrum of a variable length.
    room = 0 if second else _room(layout, math.prod(batch), cut, frames)
    source, fields = input_fields(source, len(batch), room)
    dtype = _frames.frames_dtype(output, layout.result_storage(storage))
    allocator = arrays.allocator if averages else arrays.transposed_allocator
    shape = _frames.frames_shape(layout.shape, cut, output)
    if bands:
        shape = (*shape[:-1], bands)
        fields.update(bands=bands, logFloor=log_floor)
    divisor = (cut.n_fft if cut.normalized else 1) * (frames if averages else 1)
    if output == "adjoint":
        divisor = cut.n_fft ** (1 if cut.normalized else 2)
        fields.update(_mirror_window(cut, "outputWindow"))
    new_output = allocator(shape, dtype, layout.device)
    reflects = cut.center and pad_mode == "reflect"
    job = new_job(
        source,
        cut,
        window,
        Clip(source.prepare, new_output, divisor**-0.5, samples, frames),
        dtype,
        room,
        OUTPUTS[output] | (_abi.REFLECT_EDGES if reflects else 0),
        precision=_dtypes.precision_for(layout.dtype, precision),
        type=_abi.R2C if cut.onesided else _abi.C2C,
        **fields,
    )
    return (
        job._replace(prepare_second=alike(source, other)[1].prepare) if second else job
    )


@functools.lru_cache(1024)
def _synthesis(
    description: Description,
    window: WindowForm,
    options: Options,
    length: int | None,
    is_complex: bool,
    storage: str | None,
    precision: str | None,
    pad_mode: str | None = None,
) -> Job:
    """`description` has frames before bins. With a `pad_mode`, it is the adjoint of that analysis."""
    is_adjoint = pad_mode is not None
    layout, cut = (
        layout_of(description),
        _frames.framing(options, window_length(window)),
    )
    *batch, frames, bins = layout.shape
    if is_adjoint and length:
        samples = length
    else:
        samples = _frames.signal_length((*batch, bins, frames), cut, length, is_complex)
    room = _room(layout, math.prod(batch), cut, max(frames, samples // cut.hop))
    source = layout.read_as(complex_values=True)
    # The kernels that invert and add up at once read only bins that are neighbours.
    source = source if source.strides[-1] == 1 else source.copied()
    source, fields = input_fields(source, len(batch), room)
    # Of a two-sided spectrum of a real signal, PyTorch reads only as far as Nyquist.
    if not is_complex and not cut.onesided and "inputStride" not in fields:
        fields.update(
            inputStride=(1,), frameStride=bins, inputBatchStride=(frames * bins,)
        )
    dtype = _dtypes.stored_as(layout.result_storage(storage), is_complex)
    new_output = layout.arrays.allocator((*batch, samples), dtype, layout.device)
    scale = cut.n_fft ** (-0.5 if cut.normalized else 0.0 if is_adjoint else -1.0)
    if is_adjoint:
        fields.update(_mirror_window(cut, "inputWindow"))
    return new_job(
        source,
        cut,
        window,
        Clip(source.prepare, new_output, scale, samples, frames),
        dtype,
        room,
        _abi.OVERLAP_ADD
        | (0 if is_adjoint else _abi.DIVIDE_BY_WINDOW)
        | (_abi.REFLECT_EDGES if cut.center and pad_mode == "reflect" else 0),
        direction=_abi.INVERSE,
        precision=_dtypes.precision_for(layout.dtype, precision),
        type=_abi.C2C if is_complex else _abi.C2R,
        **fields,
    )


def run(
    job: Job, x: Array, values: bytes | None, window: Array, y: Array = None
) -> Array:
    if job.prepare_window:
        window = job.prepare_window(window)
    if job.prepare_second:
        y = job.prepare_second(y)
    call = plan_cache.lookup(_plan, values, *job.plan)
    return call(x, window, None, job.clip, () if y is None else (y, None, None))


def analyse(arrays: Arrays, x: Array, window: Array, *arguments: Any) -> Array:
    """`arguments` are the options, the padding mode, one of OUTPUTS, the storage and the precision."""
    description = arrays.describe(x)
    form, values, window = sort_window(window, description)
    return run(analysis(description, form, *arguments), x, values, window)


def cross(
    arrays: Arrays,
    x: Array,
    y: Array,
    window: Array,
    options: Options,
    pad_mode: str,
    precision: str | None,
) -> Array:
    description = arrays.describe(x)
    form, values, window = sort_window(window, description)
    arguments = options, pad_mode, "mean product", None, precision
    job = analysis(description, form, *arguments, arrays.describe(y))
    return run(job, x, values, window, y)


def analysis_adjoint(arrays: Arrays, x: Array, window: Array, *arguments: Any) -> Array:
    """The arguments are those of `synthesise`, and the padding mode."""
    x = x.swapaxes(-1, -2)
    description = arrays.describe(x)
    form, values, window = sort_window(window, description)
    return run(_synthesis(description, form, *arguments), x, values, window)


def _check_window_beside(arrays: Arrays, window: Array, job: Job) -> bool:
    """`check_coverage`, after a read from the GPU, which waits, and which a capture cannot do."""
    if arrays.is_captured(window):
        return False
    extent = job.cut, job.clip.frames, job.clip.samples
    try:
        return _frames.check_coverage(as_bytes(arrays.recent_values(window)), *extent)
    except ValueError:
        return _frames.check_coverage(as_bytes(arrays.to_numpy(window)), *extent)


def synthesise(
    arrays: Arrays,
    x: Array,
    window: Array,
    options: Options,
    length: int | None,
    is_complex: bool,
    storage: str | None,
    precision: str | None,
) -> Array:
    if x.ndim < 2:
        raise ValueError(
            f"the spectra have shape {tuple(x.shape)}, not (..., bins, frames)"
        )
    x = x.swapaxes(-1, -2)
    description = arrays.describe(x)
    form, values, window = sort_window(window, description)
    job = _synthesis(description, form, options, length, is_complex, storage, precision)
    if window is None:
        extent = job.cut, job.clip.frames, job.clip.samples
        is_faint = _frames.check_coverage(values, *extent)
    else:
        is_faint = _check_window_beside(arrays, window, job)
    if is_faint and _frames.has_half_digits(arrays.dtype_name(x.dtype), precision):
        _frames.warn_of_faint_windows()
    return run(job, x, values, window)
