"""One transform across many GPUs and machines, over libtcfft_mp and mpi4py."""

import functools
import importlib
import operator
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from ctypes import POINTER, Structure, c_double, c_int, c_size_t, c_uint, c_void_p
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import numpy as np

from . import _abi, _dtypes
from ._arrays import HOST, Array, Arrays, Shape, check_writable, give_back
from ._fft import Norm
from ._layout import layout_of
from ._library import Error, Library, Sized, is_installed
from ._memory import current_gpu, on_gpu, reaching
from ._plan import adopt_untraced
from ._transform import check_norm, scale_of

if TYPE_CHECKING:
    from typing_extensions import Self

__all__ = ["Plan"]

_NATURAL_ORDER, _PENCILS = 0x1, 0x2
_TRANSPORTS = (None, "nccl", "mpi", "mpi-host")


class _Options(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("flags", c_uint),
        ("transport", c_int),
        ("grid", c_int * 2),
        ("nccl", c_void_p),
        ("chunkBytes", c_size_t),
        ("messageBytes", c_size_t),
    )


class _Box(Structure):
    _fields_ = (("start", _abi.Axes), ("length", _abi.Axes))


class _Info(Sized):
    _fields_ = (
        ("size", c_size_t),
        ("transport", c_int),
        ("grid", c_int * 2),
        ("reserved", c_int),
        ("workBytes", c_size_t),
        ("pinnedBytes", c_size_t),
        ("sentBytes", c_size_t),
        ("packedBytes", c_size_t),
    )


@functools.cache
def _library() -> Library:
    if not is_installed("tcfft_mp"):
        raise Error(
            "tcfft was built without MPI. Install it (on Debian, libopenmpi-dev), and then tcfft "
            "from its source: pip install --force-reinstall --no-cache-dir --no-binary tcfft tcfft"
        )
    plan = [POINTER(c_int), POINTER(_abi.Problem), c_int, POINTER(_Options)]
    signatures: dict[str, Sequence[Any]] = {
        "PlanFint": plan,
        "GetBoxes": [c_int, c_int, POINTER(_Box), POINTER(_Box)],
        "GetInfo": [c_int, POINTER(_Info)],
        "SetScale": [c_int, c_double, c_double],
        "SetStream": [c_int, c_void_p],
        "Exec": [c_int, c_void_p, c_void_p, c_int],
        "Destroy": [c_int],
    }
    return Library("tcfft_mp", signatures, prefix="tcfftMp")


@contextmanager
def _together(comm: Any) -> Iterator[None]:
    """An exception on one rank is raised on all, which would otherwise wait for it for ever."""
    own = None
    try:
        yield
    except Exception as error:  # noqa: BLE001 - raised again below
        own = error
    culprit = comm.allreduce(comm.size if own is None else comm.rank, op=min)
    if culprit == comm.size:
        return
    shared: Exception | None = None
    if comm.rank == culprit:
        message = f"rank {culprit}: {own}"
        if isinstance(own, Error):
            shared = type(own)(message, own.code)
        else:
            kinds = TypeError, ValueError, MemoryError
            shared = next((k for k in kinds if isinstance(own, k)), Error)(message)
    raise comm.bcast(shared, culprit) from own


def _agree_on(comm: Any, name: str, value: object) -> None:
    first = comm.bcast(value)
    with _together(comm):
        if value != first:
            raise ValueError(
                f"{name} is {value}, but {first} on rank 0; they must agree"
            )


def _dtype_name(dtype: Any) -> str:
    name = str(dtype).removeprefix("torch.")
    name = (
        name
        if name in _abi.FORMATS
        else np.dtype(name if name.isalnum() else dtype).name
    )
    _dtypes.check_supported(name, "dtype")
    if _dtypes.is_integer(name):
        raise TypeError(f"dtype is {name}, but must be a 16- or 32-bit float")
    return name


class Plan:
    """The transform of an array of `shape`, with 1 to 3 axes, that the ranks of `comm` share.

    Every rank makes each call, in the same order, and a failure on one raises on all. Close the
    plan, or use it in a `with` statement: the garbage collector cannot do that in step.

    `dtype` is the signal's, as a type or a name such as "complex32". If it is real the transform is
    too, and the spectrum has n // 2 + 1 values on its last axis; `real=False` makes it complex.
    Complex values may always come as pairs, which are real with a last axis of 2. They go as they
    came, and a real signal's spectrum is pairs where the array's library has no complex type for it.

    `comm` is mpi4py's, by default COMM_WORLD. `norm` and `precision` are those of `fftn`. `pencils`
    is True or a grid's (rows, columns). `transport` is "nccl", "mpi" or "mpi-host", and `nccl` is
    the address of your own ncclComm_t. `device` is this rank's GPU, by default the current one.
    """

    def __init__(
        self,
        shape: int | Sequence[int],
        dtype: Any = "complex64",
        comm: Any = None,
        *,
        real: bool | None = None,
        norm: Norm = None,
        precision: _dtypes.Precision = None,
        natural_order: bool = False,
        pencils: bool | tuple[int, int] = False,
        transport: Literal["nccl", "mpi", "mpi-host"] | None = None,
        nccl: int | None = None,
        device: int | None = None,
    ) -> None:
        self._handles: dict[int, int] = {}
        if comm is None:
            comm = importlib.import_module("mpi4py.MPI").COMM_WORLD
        if not hasattr(comm, "py2f") or not comm:
            raise TypeError(f"comm is {comm!r}, but must be a communicator of mpi4py's")
        with _together(comm):
            _library()
            self.shape: Shape = tuple(map(operator.index, np.atleast_1d(shape)))
            if not 1 <= len(self.shape) <= _abi.MOST_AXES or min(self.shape) < 1:
                raise ValueError(
                    f"shape is {shape}, but must be 1 to 3 lengths of 1 or more"
                )
            name = _dtype_name(dtype)
            self._is_real = not _dtypes.is_complex(name) if real is None else bool(real)
            self._storage = _dtypes.storage_of(name)
            check_norm(norm)
            self._scales = [
                scale_of(kind, self.shape, norm) for kind in ("fft", "ifft")
            ]
            self._device = current_gpu() if device is None else operator.index(device)
            self._problem = _abi.Problem(
                rank=len(self.shape),
                n=self.shape,
                flags=_abi.OUT_OF_PLACE_ONLY if self._is_real else 0,
                inputFormat=_abi.FORMATS[name],
                outputFormat=_abi.FORMATS[name],
                precision=_abi.PRECISIONS[_dtypes.precision_for(name, precision)],
            )
            if transport not in _TRANSPORTS:
                raise ValueError(
                    f"transport is {transport!r}, but must be one of {_TRANSPORTS}"
                )
            self._options = _Options(
                flags=_NATURAL_ORDER * bool(natural_order) | _PENCILS * bool(pencils),
                transport=_TRANSPORTS.index(transport),
                grid=(0, 0) if isinstance(pencils, bool) else tuple(pencils),
                nccl=nccl,
            )
        _agree_on(comm, "norm", norm or "backward")
        self._comm = comm.Dup()
        try:
            self._handle(_abi.FORWARD)
        except BaseException:
            self._comm.Free()
            raise
        self.signal_box, self.spectrum_box = self.boxes(comm.rank)

    def _handle(self, direction: int) -> int:
        """A real inverse is a plan of its own, which is made when it is first needed."""
        forward, inverse = (_abi.R2C, _abi.C2R) if self._is_real else (_abi.C2C,) * 2
        kind = forward if direction == _abi.FORWARD else inverse
        if kind not in self._handles:
            handle = c_int()
            self._problem.type = kind
            with ExitStack() as stack:
                with _together(self._comm):
                    stack.enter_context(on_gpu(self._device))
                _library().call(
                    "PlanFint", handle, self._problem, self._comm.py2f(), self._options
                )
            self._handles[kind] = handle.value
            _library().call("SetScale", handle, *self._scales)
        return self._handles[kind]

    def _check_open(self) -> None:
        if not self._handles:
            raise ValueError("the plan is closed")

    def boxes(self, rank: int) -> tuple[tuple[slice, ...], tuple[slice, ...]]:
        """Any rank's part of the signal and of the spectrum. This one's are `signal_box` and
        `spectrum_box`, and it alone need call."""
        self._check_open()
        both = _Box(), _Box()
        _library().call("GetBoxes", self._handle(_abi.FORWARD), rank, *both)
        signal, spectrum = (
            tuple(
                slice(b.start[i], b.start[i] + b.length[i])
                for i in range(len(self.shape))
            )
            for b in both
        )
        return signal, spectrum

    @property
    def transport(self) -> str | None:
        """As chosen."""
        self._check_open()
        info = _Info()
        _library().call("GetInfo", self._handle(_abi.FORWARD), info)
        return _TRANSPORTS[int(info.transport)]

    def forward(self, x: Array, out: Array = None) -> Array:
        """From the signal's box to the spectrum's: a new array, or the dense array `out`. A complex
        transform runs in place if both start at one address."""
        return self._run(x, out, _abi.FORWARD)

    def inverse(self, x: Array, out: Array = None) -> Array:
        """From the spectrum's box to the signal's, as `forward`."""
        return self._run(x, out, _abi.INVERSE)

    def _forms(self, is_spectrum: bool) -> dict[str, Shape]:
        """The types that a side may have, and its shape in each. The usual one comes first."""
        box = self.spectrum_box if is_spectrum else self.signal_box
        shape = tuple(part.stop - part.start for part in box)
        if self._is_real and not is_spectrum:
            return {self._storage: shape}
        pairs = {self._storage: (*shape, 2)}
        if self._storage == "bfloat16":
            return pairs
        return {_dtypes.stored_as(self._storage, True): shape} | pairs

    def _checked(self, arrays: Arrays, x: Array, name: str, is_spectrum: bool) -> str:
        dtype, forms = arrays.dtype_name(x.dtype), self._forms(is_spectrum)
        if forms.get(dtype) != tuple(x.shape):
            wanted = " or ".join(
                f"{kind} of shape {shape}" for kind, shape in forms.items()
            )
            raise (ValueError if dtype in forms else TypeError)(
                f"{name} is {dtype} of shape {tuple(x.shape)}, but this rank's box is {wanted}"
            )
        if arrays.device(x) not in (HOST, self._device):
            raise ValueError(
                f"{name} is on GPU {arrays.device(x)}, but the plan is on GPU {self._device}"
            )
        return dtype

    def _new_result(
        self, arrays: Arrays, x: Array, dtype: str, is_spectrum: bool
    ) -> Array:
        forms = self._forms(is_spectrum)
        if self._is_real:
            dtype = next(
                kind for kind in forms if kind != "complex32" or arrays.has_complex32
            )
        return arrays.allocator(forms[dtype], dtype, arrays.device(x))()

    def _writable(
        self, out: Array, arrays: Arrays, device: int, is_spectrum: bool
    ) -> Array:
        check_writable(out)
        own, out = adopt_untraced(out)
        self._checked(own, out, "out", is_spectrum)
        layout = layout_of(own.describe(out))
        if (
            own is not arrays
            or layout.device != device
            or layout.prepare
            or not layout.is_dense
        ):
            raise ValueError(
                "out must be dense, in the input's library and on its device"
            )
        arrays.mark_written(out)
        return out

    def _run(self, x: Array, out: Array, direction: int) -> Array:
        self._check_open()
        if self._is_real:  # whose two plans would each wait for the other's ranks
            _agree_on(self._comm, "direction", direction)
        handle, is_forward = self._handle(direction), direction == _abi.FORWARD
        with ExitStack() as stack:
            with _together(self._comm):
                arrays, source = adopt_untraced(x)
                dtype = self._checked(arrays, source, "x", not is_forward)
                device = layout_of(arrays.describe(source)).device
                memory = stack.enter_context(reaching(arrays, device, self._device))
                if out is None:
                    target = self._new_result(arrays, source, dtype, is_forward)
                else:
                    target = self._writable(out, arrays, device, is_forward)
                ends = memory.input(arrays.dense(source, dtype)), memory.output(target)
                _library().call("SetStream", handle, memory.stream)
            _library().call("Exec", handle, *ends, direction)
        return give_back(target, x) if out is None else out

    def close(self) -> None:
        """Waits for the GPU, and frees the workspace."""
        if self._handles:
            while self._handles:
                _library().call("Destroy", self._handles.popitem()[1])
            self._comm.Free()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __del__(self) -> None:
        if getattr(self, "_handles", None):
            warnings.warn(
                "a tcfft.mp.Plan was not closed", ResourceWarning, stacklevel=1
            )

    def __reduce__(self) -> NoReturn:
        raise TypeError(
            "a tcfft.mp.Plan belongs to its ranks, so it cannot be copied or pickled"
        )
