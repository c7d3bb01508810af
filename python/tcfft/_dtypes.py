"""Which element types the kernels read and write. Types are named as in NumPy and PyTorch.

A storage is the real type that holds a result's parts, and a precision is that of the arithmetic.
"""

from typing import Literal, TypeAlias

from ._abi import FORMATS, PRECISIONS

Precision: TypeAlias = Literal["half", "single"] | None

STORAGES = {"float16": "float16", "complex32": "float16", "bfloat16": "bfloat16"}


def is_complex(dtype: str) -> bool:
    return dtype.startswith("complex")


def is_integer(dtype: str) -> bool:
    return dtype.startswith(("int", "uint", "bool"))


def is_double(dtype: str) -> bool:
    return dtype in ("float64", "float128", "complex128", "complex256")


def storage_of(dtype: str) -> str:
    return STORAGES.get(dtype, "float32")


def stored_as(storage: str, complex_values: bool) -> str:
    """No array library has a complex BF16."""
    if complex_values:
        return "complex32" if storage == "float16" else "complex64"
    return storage


def check_precision(precision: object) -> None:
    if not (
        precision is None or (isinstance(precision, str) and precision in PRECISIONS)
    ):
        raise ValueError(
            f"precision is {precision!r}, but must be None, 'half' or 'single'"
        )


def precision_for(dtype: str, precision: str | None) -> str:
    """The default goes by the caller's type, not by that of a copy which the kernels read."""
    check_precision(precision)
    is_narrow = dtype in FORMATS and dtype not in ("float32", "complex64")
    return precision or ("half" if is_narrow else "single")


def check_supported(dtype: str, name: str = "the input") -> None:
    if is_double(dtype):
        narrow = stored_as("float32", is_complex(dtype))
        raise TypeError(
            f"{name} is {dtype}, but tcfft computes in FP32 at most; convert it with "
            f".astype('{narrow}'), or .to(torch.{narrow}) for a tensor"
        )
    if dtype not in FORMATS and not is_integer(dtype):
        raise TypeError(
            f"{name} is {dtype}, but must hold integers, or 16- or 32-bit floats"
        )


def read_as(dtype: str, complex_values: bool, has_complex32: bool) -> str:
    """`dtype` if a kernel can read it as real or complex values, else what to convert it to."""
    check_supported(dtype)
    if dtype in FORMATS and is_complex(dtype) == complex_values:
        return dtype
    return stored_as(storage_of(dtype) if has_complex32 else "float32", complex_values)
