"""CuPy's arrays."""

import functools
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import cupy

from .base import Array, Arrays, Description, Shape


class CuPy(Arrays):
    name = "cupy"
    xp = cupy

    def __init__(self) -> None:
        self._kept: list[Array] = []

    def describe(self, x: Array) -> Description:
        return self, x.shape, x.strides, x.dtype, x.data.device_id

    def pointer(self, x: Array) -> int:
        return int(x.data.ptr)

    def allocator(self, shape: Shape, dtype: str, device: int) -> Callable[[], Array]:
        return functools.partial(cupy.ndarray, shape, cupy.dtype(dtype))

    def dense(self, x: Array, dtype: str) -> Array:
        with self.on_device(x.data.device_id):
            return x.astype(dtype, order="C", copy=False)

    def bring(self, x: Array, device: int) -> Array:
        if isinstance(x, cupy.ndarray) and x.data.device_id == device:
            return x
        with cupy.cuda.Device(device):
            return cupy.array(x)

    def device(self, x: Array) -> int:
        return int(x.data.device_id)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        return cupy.broadcast_to(x, shape)

    def log10(self, x: Array) -> Array:
        return cupy.log10(x)

    def to_numpy(self, x: Array) -> Array:
        return x.get()

    def from_cuda_interface(self, x: Array) -> Array:
        return cupy.asarray(x)

    @contextmanager
    def working_on(self, x: Array) -> Iterator[None]:
        with self.on_device(x.data.device_id):
            if not self.is_captured(x):
                yield
                return
            # A graph writes its temporaries at each replay, so no other array may get their memory.
            pool = cupy.cuda.MemoryPool()
            self.keep_for_graph(pool)
            with cupy.cuda.using_allocator(pool.malloc):
                yield

    def free_unused_memory(self) -> None:
        cupy.get_default_memory_pool().free_all_blocks()

    current_device = staticmethod(cupy.cuda.runtime.getDevice)

    def on_device(self, device: int) -> AbstractContextManager[object]:
        # Leaving a Device would swap a green context for the primary one.
        if device == self.current_device():
            return nullcontext()
        return cupy.cuda.Device(device)  # type: ignore[no-any-return]

    def stream(self, device: int) -> int:
        return int(cupy.cuda.get_current_stream(device).ptr)

    def is_capturing(self, stream: int) -> bool:
        return bool(cupy.cuda.runtime.streamIsCapturing(stream))

    def keep_for_graph(self, *arrays: Array) -> None:
        self._kept.extend(arrays)

    def mark_written(self, x: Array) -> None:
        pass


CUPY = CuPy()
