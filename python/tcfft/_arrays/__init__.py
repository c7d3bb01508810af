"""Finds the library of an array. Others come in through DLPack or the CUDA array interface."""

import importlib.util
import sys
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from .._library import backend
from .base import HOST, Array, Arrays, Description, Shape, dense_strides
from .numpy import NUMPY

__all__ = ["HOST", "Array", "Arrays", "Description", "Shape", "dense_strides"]

DLPACK_CUDA, DLPACK_CUDA_MANAGED = 2, 13

GPU_LIBRARIES = {"cupy": "ndarray", "torch": "Tensor"}
KNOWN: dict[type, Arrays] = {np.ndarray: NUMPY}


def arrays_named(name: str) -> Arrays:
    """Imports that library, by statements, which torch.compile can follow."""
    if name == "torch":
        from .torch import TORCH

        return TORCH
    if name == "cupy":
        from .cupy import CUPY

        return CUPY
    return NUMPY


def free_unused_memory() -> None:
    for name in GPU_LIBRARIES:
        if sys.modules.get(name):
            arrays_named(name).free_unused_memory()


def _is_a(x: Array, module: str, name: str) -> bool:
    """Without importing the module."""
    return isinstance(x, getattr(sys.modules.get(module), name, ()))


def _learn(x: Array) -> Arrays | None:
    for module, name in GPU_LIBRARIES.items():
        if _is_a(x, module, name):
            KNOWN[type(x)] = arrays_named(module)
    return KNOWN.get(type(x))


def _gpu_library() -> str | None:
    return next(filter(importlib.util.find_spec, GPU_LIBRARIES), None)


def _import(x: Array) -> Array:
    if _is_a(x, "jax.core", "Tracer"):
        raise TypeError(
            "the array is being traced by jax.jit, jax.grad or jax.vmap, so it has no values yet; "
            "call tcfft outside those, or through jax.pure_callback"
        )
    if hasattr(x, "__dlpack__") and not isinstance(x, (np.ndarray, np.generic)):
        if x.__dlpack_device__()[0] not in (DLPACK_CUDA, DLPACK_CUDA_MANAGED):
            return np.from_dlpack(x)
        if name := _gpu_library():
            return importlib.import_module(name).from_dlpack(x)
        raise TypeError(
            f"a {type(x).__name__} on the GPU needs CuPy or PyTorch installed"
        )
    if hasattr(x, "__cuda_array_interface__"):
        if backend() == "cuda" and (name := _gpu_library()):
            return arrays_named(name).from_cuda_interface(x)
        warnings.warn(
            f"a {type(x).__name__} on the GPU is copied through the host; reading it where it "
            "lies needs the CUDA back end, and CuPy or PyTorch installed",
            RuntimeWarning,
            stacklevel=2,
        )
    values = np.asarray(x)
    if hasattr(x, "dtype") or values.dtype.kind not in "fc":
        return values
    # Python's own numbers did not ask for double precision.
    return values.astype(np.float32 if values.dtype.kind == "f" else np.complex64)


def adopt(x: Array) -> tuple[Arrays, Array]:
    """Any array or sequence as one of NumPy, CuPy or PyTorch; for an array, in the same memory."""
    arrays = KNOWN.get(type(x)) or _learn(x)
    return (arrays, x) if arrays else adopt(_import(x))


def check_writable(x: Array) -> None:
    """Refuses an `out` whose library would not see, or does not allow, a write to what is adopted."""
    if type(x) in KNOWN or _learn(x) or isinstance(x, np.ndarray):
        return
    interface = getattr(x, "__cuda_array_interface__", None)
    if _is_a(x, "jax", "Array") or (interface and interface["data"][1]):
        raise TypeError(f"out is a {type(x).__name__}, which cannot be changed")
    (arrays, one), (_, other) = adopt(x), adopt(x)
    if 0 not in one.shape and arrays.pointer(one) != arrays.pointer(other):
        raise TypeError(
            f"out is a {type(x).__name__}, which has no memory to write to; pass an array"
        )


def adopt_beside(x: Array, arrays: Arrays, device: int) -> Array:
    """A call's further operand, in the first one's library and on its device."""
    own, x = adopt(x)
    if own is not arrays:
        if own.is_traced(x):
            raise TypeError(
                "a tensor that needs a gradient works only with other tensors"
            )
        x = own.to_numpy(x)
    return arrays.bring(x, device)


def needs_gradient(operand: Array) -> bool:
    """All else that traces a call shows in its first operand."""
    return getattr(operand, "requires_grad", False) and adopt(operand)[0].is_traced(
        operand
    )


def give_back(result: Array, original: Array) -> Array:
    """`result` in the library of the array that it was computed from."""
    is_native = type(original) in KNOWN or isinstance(
        original, (np.ndarray, np.generic)
    )
    if is_native:
        return result
    if hasattr(original, "__array_namespace__"):
        return original.__array_namespace__().from_dlpack(result)
    if hasattr(original, "__cuda_ndarray__") and not isinstance(result, np.ndarray):
        numba = importlib.import_module("numba.cuda")
        return numba.as_cuda_array(result, sync=False)
    return result


def call_adopted(function: Callable[..., Array], x: Array, *arguments: Any) -> Array:
    """The slow path of a function that did not find the type of `x` in KNOWN."""
    return give_back(function(adopt(x)[1], *arguments), x)
