"""A C plan, bound to one layout of its input. Calling it is the package's hot path."""

import weakref
from collections.abc import Callable, Sequence
from ctypes import c_int, c_size_t, create_string_buffer
from typing import Any, NamedTuple

from . import _abi
from ._abi import OPTIONS
from ._arrays import HOST, Array, Shape, dense_strides
from ._cache import plan_cache, retrying
from ._handles import info_of, retire
from ._layout import Layout
from ._library import Error
from ._memory import context_of, inside, reaching

# A CUDA graph reads its plans' tables at each replay, and nothing tells us when it is gone.
_captured: set["Call"] = set()

NO_ADDRESSES = 0, 0, 0
SECOND_INPUTS = _abi.CROSS_SPECTRUM | _abi.FILTER_GRADIENT
GATES = _abi.GATE_INPUT | _abi.GATE_OUTPUT


class Clip(NamedTuple):
    """What the calls of one plan may differ in, besides their arrays."""

    prepare: Callable[[Array], Array] | None
    new_output: Callable[[], Array]
    scale: float = 0.0
    samples: int = 0
    frames: int = 0


def _addresses(operands: Sequence[Array], find: Callable[[Array], int]) -> list[int]:
    return [0 if x is None else find(x) for x in operands]


class Call:
    """It never changes, so it serves any number of threads and streams."""

    def __init__(
        self,
        source: Layout,
        shape: Shape,
        dtype: str,
        *,
        precision: str,
        direction: int = _abi.FORWARD,
        scale: float = 1.0,
        flags: int = _abi.OUT_OF_PLACE_ONLY,
        **fields: Any,
    ) -> None:
        arrays, device = source.arrays, source.device
        self.source = source
        self.shape, self.dtype, self.flags = shape, dtype, flags
        self._arrays, self._device = arrays, device
        self._direction = direction
        self._arguments: dict[str, Any] = dict(
            fields, precision=precision, direction=direction, scale=scale, flags=flags
        )
        self._library = library = _abi.library()
        self._execute = library.functions["ExecWithOptions"]
        fields.setdefault("inputFormat", _abi.FORMATS[source.dtype])
        fields.setdefault("outputFormat", _abi.FORMATS[dtype])
        problem = _abi.Problem(
            flags=flags | _abi.TRACK_CALLS,
            precision=_abi.PRECISIONS[precision],
            **fields,
        )

        handle, work_bytes = c_int(), c_size_t()
        library.call("Create", handle)
        self._handle = handle.value
        weakref.finalize(self, retire, self._handle).atexit = False
        library.call("SetAutoAllocation", handle, 0)
        library.call("SetScale", handle, scale, scale)
        with reaching(arrays, device):
            retrying(library.call)("MakePlan", handle, problem, work_bytes)

        self.work_bytes = work_bytes.value
        windows = (*fields.get("inputWindow", ()), *fields.get("outputWindow", ()))
        self.nbytes: int = (
            info_of(self._handle).tableBytes
            + getattr(source.prepare, "nbytes", 0)
            + 2 * sum(len(window or b"") for window in windows)  # ours, and the key's
            + 2 * len(fields.get("bandWeights", b""))
        )
        self._clip = Clip(source.prepare, arrays.allocator(shape, dtype, device))
        self._new_work_area = arrays.allocator((self.work_bytes,), "uint8", device)
        self._flags = (
            _abi.WITH_STREAM
            | (_abi.WITH_WORK_AREA if self.work_bytes else 0)
            | (_abi.WITH_FILTER if problem.operation else 0)
            | (_abi.WITH_WINDOW if flags & _abi.WINDOW_PER_CALL else 0)
            | (_abi.WITH_SCALE if problem.hop else 0)
            | (_abi.WITH_SIGNAL_LENGTH if flags & _abi.VARIABLE_LENGTH else 0)
            | (_abi.WITH_SECOND_INPUT if flags & SECOND_INPUTS else 0)
            | (_abi.WITH_GATES if flags & GATES else 0)
        )
        self._plain_options = self._options(0, 0, 0, self._clip, NO_ADDRESSES)

    def result(self) -> Layout:
        """The output, as the input of a further call."""
        strides = dense_strides(self.shape)
        return Layout(self._arrays, self.shape, strides, self.dtype, self._device, self)

    def __call__(
        self,
        x: Array,
        operand: Array = None,
        out: Array = None,
        clip: Clip | None = None,
        others: Sequence[Array] = (),
    ) -> Array:
        """`operand` is the taps or the window. A plan of frames takes a `clip`. `others`, if any,
        are the second input and the two gates, each None or lying as its side of the plan does."""
        try:
            return self._run(x, operand, out, clip or self._clip, others)
        except Exception as error:
            call = self._second_try_after(error)
            if call is None:
                raise
        return call._run(x, operand, out, clip or self._clip, others)

    def _second_try_after(self, error: Exception) -> "Call | None":
        """Neither failure has written anything."""
        if plan_cache.make_room_after(error):
            return self
        refused = isinstance(error, Error) and error.code == "TCFFT_INVALID_DEVICE"
        if not refused or self._device == HOST:
            return None
        # The stream has only a part of the GPU, or the plan's own context is gone.
        with self._arrays.on_device(self._device):
            context = context_of(self._arrays.stream(self._device))
        twin: Call = plan_cache.lookup(Call._planned_in, self, *context)
        return twin

    def _planned_in(self, context: int, _unique_id: int) -> "Call":
        with self._arrays.on_device(self._device), inside(context):
            return Call(self.source, self.shape, self.dtype, **self._arguments)

    def _run(
        self, x: Array, operand: Array, out: Array, clip: Clip, others: Sequence[Array]
    ) -> Array:
        arrays, device = self._arrays, self._device
        if device != HOST and arrays.current_device() != device:
            with arrays.on_device(device):
                return self._run(x, operand, out, clip, others)
        if clip.prepare:
            x = clip.prepare(x)
        if out is None:
            out = clip.new_output()
        if device == HOST:
            return self._run_on_host(x, operand, out, clip, others)
        # The array library's allocator hands this out again only in stream order.
        work = self._new_work_area() if self.work_bytes else None
        stream = arrays.stream(device)
        if stream and arrays.is_capturing(stream):
            _captured.add(self)
            arrays.keep_for_graph(x, operand, work, *others)
        pointer = arrays.pointer
        is_plain = work is None and operand is None and not others
        if is_plain and not stream and clip is self._clip:
            options = self._plain_options
        else:
            work_area = 0 if work is None else pointer(work)
            address = 0 if operand is None else pointer(operand)
            more = _addresses(others, pointer) if others else NO_ADDRESSES
            options = self._options(stream, work_area, address, clip, more)
        if code := self._execute(
            self._handle, pointer(x), pointer(out), self._direction, options
        ):
            raise self._library.failure(code)
        return out

    def _run_on_host(
        self, x: Array, operand: Array, out: Array, clip: Clip, others: Sequence[Array]
    ) -> Array:
        with reaching(self._arrays, HOST) as memory:
            work_area = memory.scratch(self.work_bytes) if self.work_bytes else 0
            address = 0 if operand is None else memory.input(operand)
            more = _addresses(others, memory.input) if others else NO_ADDRESSES
            options = self._options(0, work_area, address, clip, more)
            ends = memory.input(x), memory.output(out)
            self._library.call(
                "ExecWithOptions", self._handle, *ends, self._direction, options
            )
        return out

    def _options(
        self,
        stream: int,
        work_area: int,
        operand: int,
        clip: Clip,
        others: Sequence[int],
    ) -> bytes:
        return OPTIONS.pack(
            OPTIONS.size,
            self._flags,
            stream,
            work_area,
            clip.scale,
            0,
            operand,
            0,
            clip.samples,
            clip.frames,
            operand,
            *others,
        )

    def describe(self) -> str:
        length = c_size_t()
        self._library.call("Describe", self._handle, None, 0, length)
        text = create_string_buffer(length.value + 1)
        self._library.call("Describe", self._handle, text, len(text), None)
        prepare = self.source.prepare
        if isinstance(prepare, Call):
            return prepare.describe() + text.value.decode()
        copy = f"a copy of the input as dense {self.source.dtype}, then\n"
        return (copy if prepare else "") + text.value.decode()
