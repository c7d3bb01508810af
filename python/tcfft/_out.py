"""Results that go into the caller's own array."""

from . import _dtypes
from ._arrays import KNOWN, Array, adopt, adopt_beside, check_writable
from ._call import Call


def storage_for(out: Array) -> str:
    """So that a result is rounded once, and has the range of `out`."""
    check_writable(out)
    arrays, target = adopt(out)
    return _dtypes.storage_of(arrays.dtype_name(target.dtype))


def takes_result(out: Array, call: Call, x: Array) -> bool:
    """Whether the plan can write to `out` itself. If so, that counts as written."""
    arrays = KNOWN.get(type(out))
    if arrays is not call.source.arrays or arrays.is_traced(out):
        return False
    _, shape, strides, dtype, device = arrays.describe(out)
    form = tuple(shape), arrays.dtype_name(dtype), device
    if strides is None or form != (call.shape, call.dtype, call.source.device):
        return False
    is_dense = arrays.element_strides(strides, dtype) == call.result().strides
    if not is_dense or arrays.may_overlap(x, out):
        return False
    arrays.mark_written(out)
    return True


def fill(out: Array, result: Array) -> Array:
    arrays, target = adopt(out)
    source = adopt(result)[0]
    dtype = arrays.dtype_name(target.dtype)
    is_lossy = source.is_complex(result) and not _dtypes.is_complex(dtype)
    if target.shape != result.shape or is_lossy or _dtypes.is_integer(dtype):
        raise ValueError(
            f"out is {dtype} of shape {tuple(target.shape)}, which cannot hold the result: "
            f"{source.dtype_name(result.dtype)} of shape {tuple(result.shape)}"
        )
    target[...] = adopt_beside(result, arrays, arrays.device(target))
    return out
