"""PyTorch's tensors."""

import functools
import weakref
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from types import SimpleNamespace
from typing import Any

import torch
from torch._C import (
    _are_functorch_transforms_active,
    _is_tracing,
    _len_torch_dispatch_stack,
)
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling

from .._abi import FORMATS
from .base import HOST, Array, Arrays, Description, Shape, dense_strides

DEFAULT_STREAMS = (1, 2)  # the legacy one, which also follows each thread's own
PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)
DTYPE_NAMES = {getattr(torch, name): name for name in FORMATS}


class Torch(Arrays):
    name = "torch"
    xp = torch
    has_complex32 = True

    def __init__(self) -> None:
        self._read: dict[object, tuple[object, Array]] = {}

    def describe(self, x: torch.Tensor) -> Description:
        if not (x.is_cuda or x.is_cpu):
            raise TypeError(
                f"the tensor is on {x.device}, but must be on a CPU or CUDA"
            )
        strides = None if x.is_conj() or x.is_neg() else x.stride()
        return self, x.shape, strides, x.dtype, x.get_device()

    pointer = staticmethod(torch.Tensor.data_ptr)  # type: ignore[assignment]

    def allocator(self, shape: Shape, dtype: str, device: int) -> Callable[[], Array]:
        return _allocator(shape, dense_strides(shape), dtype, device)

    def transposed_allocator(
        self, shape: Shape, dtype: str, device: int
    ) -> Callable[[], Array]:
        sizes, strides = (
            (*v[:-2], v[-1], v[-2]) for v in (shape, dense_strides(shape))
        )
        return _allocator(sizes, strides, dtype, device)

    def dense(self, x: torch.Tensor, dtype: str) -> Array:
        converted = x.to(getattr(torch, dtype), memory_format=torch.contiguous_format)
        return converted.contiguous().resolve_conj().resolve_neg()

    def bring(self, x: Array, device: int) -> Array:
        if isinstance(x, torch.Tensor):
            return x if self.device(x) == device else x.to(_device(device))
        return torch.from_numpy(x.copy()).to(_device(device))

    def device(self, x: torch.Tensor) -> int:
        return x.get_device() if x.is_cuda else HOST

    def is_complex(self, x: torch.Tensor) -> bool:
        return x.is_complex()

    def dtype_name(self, dtype: Any) -> str:
        return DTYPE_NAMES.get(dtype) or str(dtype).removeprefix("torch.")

    def element_strides(self, strides: Shape, dtype: Any) -> Shape:
        return strides

    def permute(self, x: torch.Tensor, order: Sequence[int]) -> Array:
        return x.permute(*order)

    def broadcast(self, x: torch.Tensor, shape: Shape) -> Array:
        return x.expand(shape)

    def matmul(self, left: torch.Tensor, right: torch.Tensor) -> Array:
        with torch.autocast("cuda" if left.is_cuda else "cpu", enabled=False):
            return left @ right

    def log10(self, x: torch.Tensor) -> Array:
        return x.log10()

    def to_numpy(self, x: torch.Tensor) -> Array:
        wider = {torch.bfloat16: torch.float32, torch.complex32: torch.complex64}
        return x.to(wider.get(x.dtype, x.dtype)).numpy(force=True)

    def from_cuda_interface(self, x: Array) -> Array:
        # PyTorch ignores the stream, and refuses memory that is only to be read.
        interface = dict(x.__cuda_array_interface__)
        interface["data"] = interface["data"][0], False
        view = SimpleNamespace(__cuda_array_interface__=interface, owner=x)
        tensor = torch.as_tensor(view)
        if stream := interface.get("stream"):
            theirs = (
                torch.cuda.default_stream(tensor.device)
                if stream in DEFAULT_STREAMS
                else torch.cuda.ExternalStream(stream, tensor.device)
            )
            torch.cuda.current_stream(tensor.device).wait_stream(theirs)
        return tensor

    def stored_dtype(self, dtype: Any) -> str:
        return self.dtype_name(dtype)

    def loaded_dtype(self, name: str) -> Any:
        return getattr(torch, name)

    def pad(
        self, x: torch.Tensor, left: int, right: int, mode: str = "constant"
    ) -> Array:
        if mode == "constant":
            return torch.constant_pad_nd(x, (left, right))
        rows = torch.nn.functional.pad(
            x.reshape(-1, 1, x.shape[-1]), (left, right), mode
        )
        return rows.reshape(*x.shape[:-1], rows.shape[-1])

    def pad_axis(self, x: torch.Tensor, axis: int, n: int) -> Array:
        later = [0, 0] * (x.ndim - 1 - axis)
        return torch.constant_pad_nd(x, [*later, 0, n - x.shape[axis]])

    def take(self, x: torch.Tensor, indices: Array, axis: int) -> Array:
        return x.index_select(axis, indices)

    def as_pairs(self, x: torch.Tensor) -> Array:
        return torch.view_as_real(x.resolve_conj())

    def as_complex(self, pairs: torch.Tensor) -> Array:
        return torch.view_as_complex(pairs)

    def multiply_pairs(self, left: torch.Tensor, right: torch.Tensor) -> Array:
        if not torch.compiler.is_compiling():
            return super().multiply_pairs(left, right)
        # Inductor fuses only real arithmetic.
        (a, b), (c, d) = left.unbind(-1), right.unbind(-1)
        return torch.stack([a * c - b * d, a * d + b * c], -1)

    def place(self, x: torch.Tensor) -> Any:
        return x.device

    def arange(self, n: int, place: Any) -> Array:
        return torch.arange(n, device=place)

    def cache_scope(self, x: torch.Tensor) -> object:
        """Autograd cannot save what was made in inference mode."""
        scope = None if self.is_traced(x.detach()) else super().cache_scope(x)
        return scope and (scope, torch.is_inference_mode_enabled())

    def peaks(self, x: torch.Tensor, axes: Shape) -> Array:
        return x.detach().abs().amax(axes, keepdim=True)

    def counts_writes(self, x: torch.Tensor) -> bool:
        """Fused optimisers count no version, nor do the writes to `.data` that parameters get."""
        owner = _owner(x)
        is_learnt = owner.requires_grad or isinstance(owner, torch.nn.Parameter)
        return not (is_learnt or x.is_inference())

    def recent_values(self, x: torch.Tensor) -> Array:
        """Without `counts_writes`, this is good for checks only."""
        if x.is_inference():
            return self.to_numpy(x)
        # A view such as `filters.T` is a new object in each call.
        owner = _owner(x)
        key = id(owner), x.storage_offset(), x.shape, x.stride(), x.dtype
        state = x._version, x.data_ptr()
        known = self._read.get(key)
        if known is None:
            weakref.finalize(owner, self._read.pop, key, None)
        if known is None or known[0] != state:
            known = self._read[key] = state, self.to_numpy(x)
        return known[1]

    def free_unused_memory(self) -> None:
        torch.cuda.empty_cache()

    def is_traced(self, x: torch.Tensor) -> bool:
        return (x.requires_grad and torch.is_grad_enabled()) or self.is_watched(x)

    def is_watched(self, x: torch.Tensor) -> bool:
        """Whether anything but eager autograd traces it."""
        return (
            is_dynamo_compiling()
            or type(x) not in PLAIN_TYPES
            or x.is_meta
            or forward_ad._current_level >= 0
            or _are_functorch_transforms_active()
            or _len_torch_dispatch_stack() > 0
            or _is_tracing()
        )

    def current_device(self) -> int:
        return torch._C._cuda_getDevice()

    def on_device(self, device: int) -> AbstractContextManager[object]:
        if device == HOST or device == self.current_device():
            return nullcontext()
        return torch.cuda.device(device)

    def stream(self, device: int) -> int:
        # As compiled graphs do: torch.cuda.current_stream() alone costs microseconds.
        return 0 if device == HOST else torch._C._cuda_getCurrentRawStream(device)

    def is_capturing(self, stream: int) -> bool:
        return torch.cuda.is_current_stream_capturing()

    def may_overlap(self, x: torch.Tensor, y: torch.Tensor) -> bool:
        a, b = x.untyped_storage(), y.untyped_storage()
        return -a.nbytes() < a.data_ptr() - b.data_ptr() < b.nbytes()

    def conjugate(self, x: torch.Tensor) -> Array:
        return x.conj().resolve_conj()

    def flip(self, x: torch.Tensor, axes: Shape) -> Array:
        if x.dtype != torch.complex32:  # which has no such kernel
            return x.flip(axes)
        return self.as_complex(self.as_pairs(x).flip([axis % x.ndim for axis in axes]))

    def mark_written(self, x: torch.Tensor) -> None:
        torch._C._increment_version((x,))


def _owner(x: torch.Tensor) -> torch.Tensor:
    return x if x._base is None else x._base


def _allocator(
    shape: Shape, strides: Shape, dtype: str, device: int
) -> Callable[[], Array]:
    """torch.empty takes longer to parse its arguments."""
    return functools.partial(
        torch.empty_strided,
        shape,
        strides,
        dtype=getattr(torch, dtype),
        device=_device(device),
    )


def _device(device: int) -> torch.device:
    return torch.device("cpu") if device == HOST else torch.device("cuda", device)


TORCH = Torch()
