"""What the package asks of an array library."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from threading import get_ident
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
# The library, then shape, strides, dtype and device in that library's own terms. Strides are None
# if the array's memory does not hold its values as they are.
Description: TypeAlias = tuple["Arrays", Shape, Shape | None, Any, int]

HOST = -1
PER_THREAD_STREAM = 2


def dense_strides(shape: Sequence[int]) -> Shape:
    strides = [1] * len(shape)
    for axis in range(len(shape) - 1, 0, -1):
        strides[axis - 1] = strides[axis] * max(shape[axis], 1)
    return tuple(strides)


class Arrays(ABC):
    """The defaults suit NumPy's interface, and host memory."""

    name: str  # of its module
    xp: Any = np  # that module, for the functions that all three spell alike
    has_complex32 = False

    @abstractmethod
    def describe(self, x: Array) -> Description:
        """All that a plan depends on, as a cache key. Every call pays for this."""

    @abstractmethod
    def pointer(self, x: Array) -> int: ...

    @abstractmethod
    def allocator(
        self, shape: Shape, dtype: str, device: int
    ) -> Callable[[], Array]: ...

    @abstractmethod
    def dense(self, x: Array, dtype: str) -> Array:
        """`x` itself if it is row-major and of that type already, or else such a copy."""

    @abstractmethod
    def bring(self, x: Array, device: int) -> Array:
        """An array of this library or of NumPy, as this library's on `device`."""

    def transposed_allocator(
        self, shape: Shape, dtype: str, device: int
    ) -> Callable[[], Array]:
        """For row-major memory of that shape, seen with its last two axes swapped."""
        allocate = self.allocator(shape, dtype, device)
        return lambda: allocate().swapaxes(-1, -2)

    def device(self, x: Array) -> int:
        return HOST

    def is_complex(self, x: Array) -> bool:
        return bool(x.dtype.kind == "c")

    def dtype_name(self, dtype: Any) -> str:
        return str(dtype.name)

    def element_strides(self, strides: Shape, dtype: Any) -> Shape | None:
        if any(stride % max(dtype.itemsize, 1) for stride in strides):
            return None
        return tuple(stride // max(dtype.itemsize, 1) for stride in strides)

    def permute(self, x: Array, order: Sequence[int]) -> Array:
        return x.transpose(order)

    def broadcast(self, x: Array, shape: Shape) -> Array:
        return np.broadcast_to(x, shape)

    def matmul(self, left: Array, right: Array) -> Array:
        """In the operands' own type."""
        return left @ right

    def log10(self, x: Array) -> Array:
        return np.log10(x)

    def to_numpy(self, x: Array) -> Array:
        return x

    def from_cuda_interface(self, x: Array) -> Array:
        """The memory of an object with `__cuda_array_interface__`, once its stream is done with it."""
        raise NotImplementedError

    def stored_dtype(self, dtype: Any) -> str:
        """A name for a pickle, which `loaded_dtype` turns back."""
        return str(dtype.name if dtype.isnative else dtype.str)

    def loaded_dtype(self, name: str) -> Any:
        return np.dtype(name)

    def pad(self, x: Array, left: int, right: int, mode: str = "constant") -> Array:
        """The last axis, in one of PyTorch's modes of padding."""
        name = {"replicate": "edge", "circular": "wrap"}.get(mode, mode)
        with self.on_device(self.device(x)):
            return self.xp.pad(x, [(0, 0)] * (x.ndim - 1) + [(left, right)], name)

    def pad_axis(self, x: Array, axis: int, n: int) -> Array:
        """With zeros, to length `n`."""
        longer = self.xp.zeros((*x.shape[:axis], n, *x.shape[axis + 1 :]), x.dtype)
        longer[(slice(None),) * axis + (slice(x.shape[axis]),)] = x
        return longer

    def take(self, x: Array, indices: Array, axis: int) -> Array:
        return self.xp.take(x, indices, axis)

    def as_pairs(self, x: Array) -> Array:
        """Complex values, as real ones with a last axis of 2."""
        return self.dense(x, "complex64").view("float32").reshape(*x.shape, 2)

    def as_complex(self, pairs: Array) -> Array:
        """Of row-major pairs."""
        return pairs.reshape(-1).view("complex64").reshape(pairs.shape[:-1])

    def multiply_pairs(self, left: Array, right: Array) -> Array:
        """As complex values."""
        return self.as_pairs(self.as_complex(left) * self.as_complex(right))

    def place(self, x: Array) -> Any:
        """The device, in the library's own terms."""
        return self.device(x)

    def arange(self, n: int, place: Any) -> Array:
        """Call it while `working_on` an array in that place."""
        return self.xp.arange(n)

    def working_on(self, x: Array) -> AbstractContextManager[object]:
        """For the library's own operations on `x`, and their temporaries."""
        return nullcontext()

    def cache_scope(self, x: Array) -> object:
        """A key for the calls that may share a table made now beside `x`, or None if none may.
        On one stream a table is written, read and freed in order, without waiting."""
        if self.is_captured(x):
            return None
        stream = self.stream(self.device(x))
        return stream, get_ident() if stream == PER_THREAD_STREAM else 0

    def peaks(self, x: Array, axes: Shape) -> Array:
        """The largest magnitudes along those axes, which stay. They have no gradient."""
        return abs(x).max(axes, keepdims=True)

    def counts_writes(self, x: Array) -> bool:
        """Whether `recent_values` follows updates in place, and waits only after one."""
        return False

    def recent_values(self, x: Array) -> Array:
        """`to_numpy`, or what that gave before if `x` does not seem to have changed since."""
        return self.to_numpy(x)

    def free_unused_memory(self) -> None:
        """Returns what the library's allocator has cached to the GPU."""

    def is_traced(self, x: Array) -> bool:
        """Whether the library must see each operation on `x`, to differentiate or compile it."""
        return False

    def current_device(self) -> int:
        return HOST

    def on_device(self, device: int) -> AbstractContextManager[object]:
        return nullcontext()

    def stream(self, device: int) -> int:
        return 0

    def is_capturing(self, stream: int) -> bool:
        return False

    def is_captured(self, x: Array) -> bool:
        """Whether work on `x` would now be recorded in a graph."""
        stream = self.stream(self.device(x))
        return bool(stream) and self.is_capturing(stream)

    def keep_for_graph(self, *arrays: Array) -> None:
        """Keeps the memory of a captured call's temporaries from being used again."""

    def may_overlap(self, x: Array, y: Array) -> bool:
        return bool(np.may_share_memory(x, y))

    def conjugate(self, x: Array) -> Array:
        return x.conj()

    def flip(self, x: Array, axes: Shape) -> Array:
        return np.flip(x, axes)

    def mark_written(self, x: Array) -> None:
        """Called before a kernel writes into the caller's own array."""
        if not x.flags.writeable:
            raise ValueError("out is read-only")
