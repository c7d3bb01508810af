"""A sparse convolution on a map, and its gradients. Small layers are bound by this file's cost."""

from ctypes import c_size_t
from typing import Any

import torch
from torch import Tensor
from torch.autograd.function import once_differentiable

from .. import _sparse_abi as abi
from .._arrays import HOST
from .._arrays.torch import TORCH
from .._sparse_maps import Map
from .operators import recorder

_FORMATS = {getattr(torch, name): number for name, number in abi.FORMATS.items()}
_copy_layer = abi.Layer.from_buffer_copy


class _Shape:
    """What layers share that differ only in their values: checks, and tiles that are timed once."""

    def __init__(
        self,
        plan: Map,
        flags: int,
        features: Tensor,
        weight: Tensor,
        bias: Tensor | None,
    ) -> None:
        self.outputs, *kernel, self.inputs = weight.shape
        if tuple(kernel) != plan.kernel:
            raise ValueError(
                f"the weight has shape {tuple(weight.shape)}, not (out, *{plan.kernel}, in)"
            )
        self.layer = abi.Layer(
            inputChannels=self.inputs,
            outputChannels=self.outputs,
            flags=flags,
            inputFormat=_format("features", features),
            weightsFormat=_format("weight", weight),
            biasFormat=0 if bias is None else _format("bias", bias),
            outputFormat=_format("features", features),
        )
        self.gradients = abi.Gradients()
        self.library = abi.library()
        self.dtype = features.dtype
        # As compiled graphs allocate: on the current device, at a third of torch.empty's cost.
        self.empty = getattr(
            torch._C._dynamo.guards, f"_empty_strided_{plan.place.type}"
        )
        self._work: tuple[object, int] = None, 0

    def work_bytes(self, plan: Map, layer: abi.Layer, arrays: object) -> int:
        """`arrays` is all else that the size depends on. The last answer is remembered."""
        known, size = self._work
        if known != arrays:
            asked = c_size_t()
            self.library.call("GetWorkSize", plan.handle, layer, asked)
            known, size = self._work = arrays, asked.value
        return size


_shapes: dict[object, _Shape] = {}


def _format(name: str, x: Tensor) -> int:
    if x.dtype not in _FORMATS:
        raise TypeError(
            f"{name} is {x.dtype}, but must be float16, bfloat16 or float32"
        )
    return _FORMATS[x.dtype]


def _can_tune(plan: Map) -> bool:
    """The emulator's times say nothing, and a graph cannot wait."""
    return plan.device != HOST and not torch.cuda.is_current_stream_capturing()


def _forward(
    features: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    plan: Map,
    shape: _Shape,
    rows: int,
) -> Tensor:
    result: Tensor = shape.empty((rows, shape.outputs), (shape.outputs, 1), shape.dtype)
    # A copy, since other threads run while a C call does.
    layer = _copy_layer(shape.layer)
    layer.input = inputs = features.data_ptr()
    layer.weights = weights = weight.data_ptr()
    layer.output = result.data_ptr()
    if bias is not None:
        layer.bias = bias.data_ptr()
    layout = plan.inputs, plan.outputs, inputs % 16, weights % 16
    if size := shape.work_bytes(plan, layer, layout):
        work = shape.empty((size,), (1,), torch.uint8)
        layer.workArea, layer.workBytes = work.data_ptr(), size
    tunes = not layer.tile and _can_tune(plan)
    call = shape.library.functions["Tune" if tunes else "Exec"]
    if code := call(plan.handle, layer, TORCH.stream(plan.device)):
        raise shape.library.failure(code)
    if tunes:
        shape.layer.tile = layer.tile
    return result


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        features: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        job: tuple[Map, _Shape, int],
    ) -> Tensor:
        ctx.save_for_backward(features, weight)
        ctx.job = job
        return _forward(features, weight, bias, *job)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, given: Tensor) -> tuple[Tensor | None, ...]:
        # Hooks on saved tensors may give them back in another order.
        features, weight, given = (x.contiguous() for x in (*ctx.saved_tensors, given))
        plan, shape, _ = ctx.job
        if not torch._C._autograd._get_current_graph_task_keep_graph():  # type: ignore[attr-defined]
            del (
                ctx.job
            )  # with the saved tensors, or a loss that is kept would keep its maps
        needed = ctx.needs_input_grad
        results = (
            torch.empty_like(features) if needed[0] else None,
            torch.empty_like(weight, dtype=torch.float32) if needed[1] else None,
            given.new_empty(shape.outputs, dtype=torch.float32) if needed[2] else None,
        )
        layer, size = _copy_layer(shape.layer), c_size_t()
        layer.input, layer.weights = features.data_ptr(), weight.data_ptr()
        gradients = abi.Gradients.from_buffer_copy(shape.gradients)
        gradients.output = given.data_ptr()
        gradients.input, gradients.weights, gradients.bias = (
            None if result is None else result.data_ptr() for result in results
        )
        shape.library.call("GetBackwardWorkSize", plan.handle, layer, gradients, size)
        work = given.new_empty(size.value // given.itemsize)
        gradients.workArea, gradients.workBytes = work.data_ptr(), size
        tunes = needed[0] and not gradients.tile and _can_tune(plan)
        with TORCH.on_device(plan.device):
            call = "TuneBackward" if tunes else "ExecBackward"
            shape.library.call(
                call, plan.handle, layer, gradients, TORCH.stream(plan.device)
            )
        if tunes:
            shape.gradients.tile = gradients.tile
        return *results, None


_record = recorder(_Convolve)


def convolve(
    features: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    plan: Map,
    flags: int,
    records: bool,
) -> Tensor:
    """`weight` is [out, kx, ky, kz, in]. `flags` are the C layer's."""
    device = plan.device
    if device != HOST and device != TORCH.current_device():
        with torch.cuda.device(device):
            return convolve(features, weight, bias, plan, flags, records)
    place = "cpu" if device == HOST else "cuda"
    if torch.is_autocast_enabled(place) and features.dtype != (
        dtype := torch.get_autocast_dtype(place)
    ):
        features = features.to(dtype)

    bias_dtype = None if bias is None else bias.dtype
    key = plan.kind, flags, weight.shape, features.dtype, weight.dtype, bias_dtype
    shape = _shapes.get(key)
    if shape is None:
        shape = _shapes[key] = _Shape(plan, flags, features, weight, bias)
    inputs, outputs = (
        (plan.outputs, plan.inputs)
        if flags & abi.REVERSED
        else (plan.inputs, plan.outputs)
    )
    if features.shape != (inputs, shape.inputs):
        raise ValueError(
            f"features has shape {tuple(features.shape)}, but there are {inputs} sites and the "
            f"weight takes {shape.inputs} channels"
        )
    if features.device != plan.place or weight.device != plan.place:
        raise ValueError(
            f"the features are on {features.device} and the weight on {weight.device}, but both "
            f"must be on {plan.place}, as the indices are"
        )
    if bias is not None:
        if bias.shape != (shape.outputs,) or bias.device != plan.place:
            raise ValueError(
                f"the bias has shape {tuple(bias.shape)} on {bias.device}, not "
                f"({shape.outputs},) on {weight.device}"
            )
        bias = bias.contiguous()
    features, weight = features.contiguous(), weight.contiguous()
    if records:
        return _record(features, weight, bias, (plan, shape, outputs))
    return _forward(features, weight, bias, plan, shape, outputs)
