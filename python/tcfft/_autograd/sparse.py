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
_BYTES = torch.uint8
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
        if bias is not None and bias.shape != (self.outputs,):
            raise ValueError(
                f"the bias has shape {tuple(bias.shape)}, not ({self.outputs},)"
            )
        for name, x in ("features", features), ("weight", weight), ("bias", bias):
            if x is not None and x.device != plan.place:
                raise ValueError(
                    f"the indices are on {plan.place}, but the {name} on {x.device}"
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
        self.dtype, self.strides = features.dtype, (self.outputs, 1)
        # As compiled graphs allocate: on the current device, at a third of torch.empty's cost.
        self.empty = getattr(
            torch._C._dynamo.guards, f"_empty_strided_{plan.device_type}"
        )
        # The last work size, after all else that it depends on.
        self.work: tuple[object, int] = None, 0


_Job = tuple[Map, _Shape, int]  # the last is the output's rows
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
    features: Tensor, weight: Tensor, bias: Tensor | None, job: _Job
) -> Tensor:
    plan, shape, rows = job
    result: Tensor = shape.empty((rows, shape.outputs), shape.strides, shape.dtype)
    # A copy, since other threads run while a C call does.
    layer = _copy_layer(shape.layer)
    layer.input = inputs = features.data_ptr()
    layer.weights = weights = weight.data_ptr()
    layer.output = result.data_ptr()
    if bias is not None:
        layer.bias = bias.data_ptr()
    layout = plan.inputs, plan.outputs, inputs % 16, weights % 16
    known, size = shape.work
    if known != layout:
        asked = c_size_t()
        shape.library.call("GetWorkSize", plan.handle, layer, asked)
        _, size = shape.work = layout, asked.value
    if size:
        work = shape.empty((size,), (1,), _BYTES)
        layer.workArea, layer.workBytes = work.data_ptr(), size
    stream = TORCH.stream(plan.device)
    if not layer.tile and _can_tune(plan):
        shape.library.call("Tune", plan.handle, layer, stream)
        shape.layer.tile = layer.tile
    elif code := shape.library.functions["Exec"](plan.handle, layer, stream):
        raise shape.library.failure(code)
    return result


class _Convolve(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, features: Tensor, weight: Tensor, bias: Tensor | None, job: _Job
    ) -> Tensor:
        ctx.save_for_backward(features, weight)
        ctx.job = job
        return _forward(features, weight, bias, job)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, given: Tensor) -> tuple[Tensor | None, ...]:
        # Hooks on saved tensors may give them back in another order.
        features, weight, given = (x.contiguous() for x in (*ctx.saved_tensors, given))
        plan, shape, _ = ctx.job
        if not torch._C._autograd._get_current_graph_task_keep_graph():
            del ctx.job  # or a loss that is kept would keep its maps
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
    if plan.has_other_devices and plan.device != TORCH.current_device():
        with torch.cuda.device(plan.device):
            return convolve(features, weight, bias, plan, flags, records)
    dtype = features.dtype
    if torch.is_autocast_enabled(plan.device_type):
        given, dtype = dtype, torch.get_autocast_dtype(plan.device_type)
        features = features if given is dtype else features.to(dtype)
    features, weight, bias_key = features.contiguous(), weight.contiguous(), None
    if bias is not None:
        bias, bias_key = bias.contiguous(), (bias.shape, bias.dtype, bias.device)
    key = (
        plan.kind,
        flags,
        dtype,
        features.device,
        weight.shape,
        weight.dtype,
        weight.device,
        bias_key,
    )
    shape = _shapes.get(key)
    if shape is None:
        shape = _shapes[key] = _Shape(plan, flags, features, weight, bias)
    inputs, outputs = plan.inputs, plan.outputs
    if flags & abi.REVERSED:
        inputs, outputs = outputs, inputs
    if features.shape != (inputs, shape.inputs):
        raise ValueError(
            f"features has shape {tuple(features.shape)}, but there are {inputs} sites and the "
            f"weight takes {shape.inputs} channels"
        )
    return (_record if records else _forward)(
        features, weight, bias, (plan, shape, outputs)
    )
