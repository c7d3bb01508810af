"""Sparse 3D convolution, over libtcsparse."""

from contextlib import ExitStack
from ctypes import c_longlong, c_size_t, c_void_p

from . import _sparse_abi as abi
from ._arrays import Array, Arrays, adopt, adopt_beside, give_back
from ._cache import retrying
from ._dtypes import check_supported
from ._layout import check_device
from ._memory import Memory, reaching
from ._sparse_abi import PerAxis, per_axis

__all__ = ["conv"]


def _as_coords(coords: Array, arrays: Arrays, device: int) -> Array:
    coords = adopt_beside(coords, arrays, device)
    dtype = arrays.dtype_name(coords.dtype)
    if not dtype.startswith(("int", "uint")):
        raise TypeError(f"coordinates are {dtype}, but must be integers")
    if coords.ndim != 2 or coords.shape[1] not in (3, 4):
        raise ValueError(
            f"coordinates have shape {tuple(coords.shape)}, not (N, 3) or (N, 4)"
        )
    narrow = arrays.dense(coords, "int32")
    may_not_fit = len(coords) and dtype in ("int64", "uint32", "uint64")
    if may_not_fit and not -(2**31) <= int(coords.min()) <= int(coords.max()) < 2**31:
        raise ValueError("coordinates must fit in int32")
    return narrow


def _as_real(name: str, x: Array, arrays: Arrays, device: int) -> Array:
    x = adopt_beside(x, arrays, device)
    check_supported(arrays.dtype_name(x.dtype), name)
    if arrays.is_complex(x):
        raise TypeError(f"{name} is complex, but must be real")
    if arrays.is_traced(x):
        raise ValueError(
            f"{name} needs a gradient or is being traced, but sparse.conv only runs forward; "
            "use tcfft.torch.sparse, or torch.no_grad()"
        )
    return x


def _dtypes_for(arrays: Arrays, *operands: Array) -> list[str]:
    """Products are BF16 if both sides are. Beside another type, BF16 is scaled as FP32 is."""
    names = [arrays.dtype_name(x.dtype) for x in operands if x is not None]
    if "bfloat16" not in names:
        return ["float16"] * 3
    products = "bfloat16" if names[0] == names[1] == "bfloat16" else "float32"
    return [products, products, "float32"]


class _Objects:
    """The C objects of one call."""

    def __init__(self, memory: Memory, cleanup: ExitStack) -> None:
        self._memory, self._cleanup = memory, cleanup
        self._pool = abi.pool(memory.arrays, memory.device)

    def create(self, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        abi.library().call(name, handle, *arguments, self._memory.stream)
        destroy = "DestroyMap" if name == "Plan" else "DestroySites"
        self._cleanup.callback(abi.library().functions[destroy], handle)
        return handle

    def sites(self, coords: Array) -> c_void_p:
        count, columns = coords.shape
        address = self._memory.input(coords)
        cloud = abi.Cloud(count=count, columns=columns, coords=address, **self._pool)
        return self.create("CreateSites", cloud)

    def coords(self, sites: c_void_p, columns: int) -> Array:
        memory, count = self._memory, c_longlong()
        abi.library().call("GetSiteCount", sites, count)
        coords = memory.arrays.allocator(
            (count.value, columns), "int32", memory.device
        )()
        abi.library().call("GetCoords", sites, memory.output(coords), memory.stream)
        return coords


@retrying
def conv(
    coords: Array,
    features: Array,
    weights: Array,
    stride: PerAxis = 1,
    *,
    dilation: PerAxis = 1,
    bias: Array = None,
    relu: bool = False,
    output_coords: Array = None,
    transposed: bool = False,
    padding: PerAxis | None = None,
    grow: bool = False,
) -> tuple[Array, Array]:
    """Convolves a cloud's features, and returns the output's int32 coords and float16 features.

    `coords` is (N, 3), or (N, 4) with the batch index first, and `features` is (N, in). `weights`
    is (kx, ky, kz, in, out), and output o reads through index i the input at
    o * stride + i * dilation - padding. The padding's default is k // 2 * dilation. Features,
    weights and bias are rounded to float16 unless one of them is bfloat16, and sums are FP32.

    At stride 1 the output's sites are the input's, in the same order. At other strides they are
    sorted, in units of the coarse grid. With `grow` they are all whose window holds an input, sorted.
    `output_coords` names other sites; a transposed convolution needs it. The results are in the
    library of `features`, and on its device.
    """
    arrays, data = adopt(features)
    device = arrays.device(data)
    check_device(device)
    inputs = _as_coords(coords, arrays, device)
    outputs = (
        None if output_coords is None else _as_coords(output_coords, arrays, device)
    )
    data = _as_real("features", data, arrays, device)
    weights = _as_real("weights", weights, arrays, device)
    bias = None if bias is None else _as_real("bias", bias, arrays, device)
    _check_shapes(inputs, data, weights, bias)
    dtypes = _dtypes_for(arrays, data, weights, bias)
    data, weights = arrays.dense(data, dtypes[0]), arrays.dense(weights, dtypes[1])
    bias = None if bias is None else arrays.dense(bias, dtypes[2])
    strides = per_axis("stride", stride)
    if transposed and outputs is None and strides != (1, 1, 1):
        raise ValueError("a transposed convolution with a stride needs output_coords")
    if grow and (transposed or outputs is not None):
        raise ValueError("grow does not go with transposed or with output_coords")
    window = abi.window(
        weights.shape[:3],
        strides,
        per_axis("dilation", dilation),
        None if padding is None else per_axis("padding", padding, least=0),
        (abi.TRANSPOSED if transposed else 0) | (abi.GROW if grow else 0),
    )

    with reaching(arrays, device) as memory, ExitStack() as cleanup:
        objects = _Objects(memory, cleanup)
        source = target = objects.sites(inputs)
        if outputs is not None:
            target = objects.sites(outputs)
        elif strides == (1, 1, 1) and not grow:
            outputs = inputs
        else:
            target = objects.create("CreateStridedSites", source, window)
            outputs = objects.coords(target, inputs.shape[1])
        plan = objects.create("Plan", source, target, window)
        result = arrays.allocator((len(outputs), weights.shape[4]), "float16", device)()
        layer = abi.Layer(
            input=memory.input(data),
            weights=memory.input(weights),
            bias=None if bias is None else memory.input(bias),
            output=memory.output(result),
            inputChannels=weights.shape[3],
            outputChannels=weights.shape[4],
            flags=abi.RELU if relu else 0,
            inputFormat=abi.FORMATS[dtypes[0]],
            weightsFormat=abi.FORMATS[dtypes[1]],
            biasFormat=abi.FORMATS[dtypes[2]],
        )
        work_bytes = c_size_t()
        abi.library().call("GetWorkSize", plan, layer, work_bytes)
        if work_bytes.value:
            layer.workArea = memory.scratch(work_bytes.value)
            layer.workBytes = work_bytes
        abi.library().call("Exec", plan, layer, memory.stream)
    return give_back(outputs, features), give_back(result, features)


def _check_shapes(coords: Array, features: Array, weights: Array, bias: Array) -> None:
    if weights.ndim != 5 or 0 in weights.shape:
        raise ValueError(
            f"weights has shape {tuple(weights.shape)}, not (kx, ky, kz, in, out)"
        )
    if tuple(features.shape) != (len(coords), weights.shape[3]):
        raise ValueError(
            f"features has shape {tuple(features.shape)}, but there are {len(coords)} sites and "
            f"the weights take {weights.shape[3]} channels"
        )
    if bias is not None and tuple(bias.shape) != (weights.shape[4],):
        raise ValueError(
            f"bias has shape {tuple(bias.shape)}, not ({weights.shape[4]},)"
        )
