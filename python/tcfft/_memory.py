"""Gives the C libraries addresses that their kernels can reach."""

import ctypes
import functools
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from ctypes import byref, c_char_p, c_size_t, c_ulonglong, c_void_p
from typing import Any

from ._arrays import HOST, Array, Arrays
from ._library import Error, backend

ADVICE = "(TCFFT_BACKEND=emulator runs on the CPU)"
NOT_INITIALIZED = 3
AFTER_FORK = (
    "CUDA does not work in a process that was forked after its parent had used it, as a "
    "DataLoader's worker is, and tcfft transforms host arrays on the GPU too. Pass "
    "multiprocessing_context='spawn', or transform in the main process"
)


class Memory:
    """For arrays that kernels can reach as they are."""

    def __init__(self, arrays: Arrays, device: int) -> None:
        self.arrays = arrays
        self.device = device
        self.stream = arrays.stream(device)
        self._held: list[Array] = []

    def input(self, x: Array) -> int:
        self._held.append(x)
        return self.arrays.pointer(x)

    def output(self, x: Array) -> int:
        return self.arrays.pointer(x)

    def scratch(self, size: int) -> int:
        return self.input(self.arrays.allocator((size,), "uint8", self.device)())


class Staging(Memory):
    """For dense host arrays, which pass through copies on the GPU."""

    def __init__(self, arrays: Arrays, cleanup: ExitStack) -> None:
        super().__init__(arrays, HOST)
        self._cleanup = cleanup
        self._inputs: dict[tuple[int, int], int] = {}
        self._outputs: list[tuple[Array, int]] = []

    def input(self, x: Array) -> int:
        address = self.scratch(x.nbytes)
        self._copy("cuMemcpyHtoD_v2", address, self.arrays.pointer(x), x.nbytes)
        self._inputs[self.arrays.pointer(x), x.nbytes] = address
        return address

    def output(self, x: Array) -> int:
        in_place = self._inputs.get((self.arrays.pointer(x), x.nbytes))
        address = in_place or self.scratch(x.nbytes)
        self._outputs.append((x, address))
        return address

    def scratch(self, size: int) -> int:
        address = c_void_p()
        _call("cuMemAlloc_v2", byref(address), c_size_t(max(size, 1)))
        self._cleanup.callback(_driver().cuMemFree_v2, address)
        return address.value or 0

    def download(self) -> None:
        for x, address in self._outputs:
            self._copy("cuMemcpyDtoH_v2", self.arrays.pointer(x), address, x.nbytes)

    @staticmethod
    def _copy(name: str, to: int, source: int, size: int) -> None:
        if size:
            _call(name, c_void_p(to), c_void_p(source), c_size_t(size))


@functools.cache
def _driver() -> Any:
    try:
        return ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise Error(
            f"no NVIDIA driver was found {ADVICE}", "TCFFT_SETUP_FAILED"
        ) from None


def _call(name: str, *arguments: object) -> None:
    if code := getattr(_driver(), name)(*arguments):
        text = c_char_p()
        _driver().cuGetErrorString(code, byref(text))
        cause = text.value.decode() if text.value else f"error {code}"
        if code == NOT_INITIALIZED:
            raise Error(f"{name} failed: {cause}. {AFTER_FORK}", "TCFFT_SETUP_FAILED")
        if name == "cuInit":
            raise Error(f"CUDA did not start: {cause} {ADVICE}", "TCFFT_SETUP_FAILED")
        kind = "ALLOC" if name == "cuMemAlloc_v2" else "EXEC"
        raise Error(f"{name} failed: {cause}", f"TCFFT_{kind}_FAILED")


@functools.cache
def _primary_context(gpu: int) -> c_void_p:
    context = c_void_p()
    _call("cuInit", 0)
    _call("cuDevicePrimaryCtxRetain", byref(context), gpu)
    return context


def current_gpu() -> int:
    """Or the first, if no context is current."""
    gpu = ctypes.c_int()
    if backend() == "cuda":
        _driver().cuCtxGetDevice(byref(gpu))
    return gpu.value


def context_of(stream: int) -> tuple[int, int]:
    """The context's handle, and an id that no later context shares."""
    context, unique_id = c_void_p(), c_ulonglong()
    _call("cuStreamGetCtx", c_void_p(stream), byref(context))
    _call("cuCtxGetId", context, byref(unique_id))
    return context.value or 0, unique_id.value


@contextmanager
def inside(context: int) -> Iterator[None]:
    _call("cuCtxPushCurrent_v2", c_void_p(context))
    try:
        yield
    finally:
        _driver().cuCtxPopCurrent_v2(byref(c_void_p()))


def on_gpu(gpu: int) -> AbstractContextManager[None]:
    """Without any array library's help."""
    if backend() == "emulator":
        return nullcontext()
    return inside(_primary_context(gpu).value or 0)


@contextmanager
def reaching(arrays: Arrays, device: int, gpu: int = 0) -> Iterator[Memory]:
    """Makes the arrays' GPU current, or `gpu` for host arrays."""
    if device != HOST or backend() == "emulator":
        with arrays.on_device(device):
            yield Memory(arrays, device)
        return
    with on_gpu(gpu), ExitStack() as cleanup:
        staging = Staging(arrays, cleanup)
        yield staging
        staging.download()
