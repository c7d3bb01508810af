"""Sparse 3D convolutions as PyTorch modules, with spconv 2's names, arguments and checkpoints.

Layers on the same sites share a map whenever their windows agree, with or without an `indice_key`.
`algo`, `fp32_accum`, `record_voxel_count` and `large_kernel_fast_algo` have no effect.
"""

import math
from typing import Any

import torch
from torch import Tensor, nn
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling

from .._autograd.sparse import convolve
from .._sparse_abi import OUTPUT_MAJOR, REVERSED, PerAxis, per_axis
from .._sparse_maps import Geometry
from ._sparse_tensor import Descent, SparseConvTensor

__all__ = [
    "SparseConv3d",
    "SparseConvTensor",
    "SparseInverseConv3d",
    "SparseModule",
    "SparseSequential",
    "SubMConv3d",
]

_ONES = (1, 1, 1)
_LARGEST_KERNEL = 5


class SparseModule(nn.Module):
    """The base of modules that take a SparseConvTensor, and not only its features."""

    def __init__(self, name: str | None = None) -> None:
        super().__init__()
        self.name = name


class SparseSequential(nn.Sequential, SparseModule):
    """Runs its modules in order. Those that are not SparseModules get the features alone."""

    def __init__(self, *modules: Any, **named: nn.Module) -> None:
        super().__init__(*modules)
        for name, module in named.items():
            self.add(module, name)

    def add(self, module: nn.Module, name: str | None = None) -> None:
        name = str(len(self)) if name is None else name
        if name in self._modules:
            raise KeyError(f"there is already a module named {name!r}")
        self.add_module(name, module)

    def forward(self, input: Any) -> Any:
        for module in self:
            if isinstance(module, SparseModule) or not isinstance(
                input, SparseConvTensor
            ):
                input = module(input)
            elif input.features.shape[0]:
                input = input.replace_feature(module(input.features))
        return input


class _Convolution(SparseModule):
    """`weight` is [out, kx, ky, kz, in].

    With kernel and stride 1 it has that shape too, but is read as `weight.view(in, out)`, since
    spconv reads it so and its checkpoints must keep their meaning.
    """

    def __init__(
        self,
        channels: tuple[int, int],
        geometry: Geometry,
        groups: int,
        bias: bool,
        indice_key: object,
        name: str | None,
    ) -> None:
        super().__init__(name)
        if groups != 1:
            raise ValueError(f"groups is {groups}, but must be 1")
        if min(channels) < 1:
            raise ValueError(f"the channels are {channels}, but must be 1 or more")
        if max(geometry.kernel) > _LARGEST_KERNEL:
            raise ValueError(
                f"kernel_size is {geometry.kernel}, but the limit is {_LARGEST_KERNEL}"
            )
        self.in_channels, self.out_channels = channels
        self.kernel_size, self.stride = list(geometry.kernel), list(geometry.stride)
        self.dilation, self.padding = (
            list(geometry.dilation),
            list(geometry.padding or (0, 0, 0)),
        )
        self.groups, self.indice_key, self._geometry = groups, indice_key, geometry

        self._flags = 0 if geometry.kernel == geometry.stride == _ONES else OUTPUT_MAJOR
        self.weight = nn.Parameter(
            torch.empty(self.out_channels, *geometry.kernel, self.in_channels)
        )
        self.bias: nn.Parameter | None
        self.register_parameter(
            "bias", nn.Parameter(torch.empty(self.out_channels)) if bias else None
        )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        """As a dense convolution's: uniform within one over the root of the fan-in."""
        bound = 1 / math.sqrt(self.in_channels * math.prod(self.kernel_size))
        nn.init.uniform_(self.weight, -bound, bound)
        if self.bias is not None:
            nn.init.uniform_(self.bias, -bound, bound)

    def extra_repr(self) -> str:
        names = "kernel_size", "stride", "padding", "dilation", "indice_key"
        options = "".join(f", {name}={getattr(self, name)!r}" for name in names)
        return f"{self.in_channels}, {self.out_channels}{options}, bias={self.bias is not None}"

    def forward(self, input: SparseConvTensor) -> SparseConvTensor:
        if is_dynamo_compiling():
            return _outside_graph(self, input)  # type: ignore[no-any-return]
        if not isinstance(input, SparseConvTensor):
            raise TypeError(
                f"the input is a {type(input).__name__}, not a SparseConvTensor"
            )
        # Module.__getattr__ is slow, and needed only once pruning or the like has taken one away.
        held: dict[str, Any] = self._parameters
        try:
            weight, bias = held["weight"], held["bias"]
        except KeyError:
            weight, bias = self.weight, self.bias
        records = torch.is_grad_enabled() and (
            weight.requires_grad
            or input.features.requires_grad
            or (bias is not None and bias.requires_grad)
        )
        # Forward mode must be refused, and not ignored.
        return self._convolve(
            input, weight, bias, records or forward_ad._current_level >= 0
        )

    def _convolve(
        self, x: SparseConvTensor, weight: Tensor, bias: Tensor | None, records: bool
    ) -> SparseConvTensor:
        raise NotImplementedError


# As torch.compiler.disable, but it imports the compiler only when it is called.
_outside_graph: Any = torch._disable_dynamo(_Convolution.forward)  # type: ignore[attr-defined]


class SubMConv3d(_Convolution):
    """The output's sites are the input's. As in spconv, stride and padding have no effect."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        bias: bool = True,
        indice_key: object = None,
        algo: object = None,
        fp32_accum: bool | None = None,
        large_kernel_fast_algo: bool = False,
        name: str | None = None,
    ) -> None:
        geometry = Geometry(
            per_axis("kernel_size", kernel_size),
            _ONES,
            per_axis("dilation", dilation),
            None,
        )
        super().__init__(
            (in_channels, out_channels), geometry, groups, bias, indice_key, name
        )

    def _convolve(
        self, x: SparseConvTensor, weight: Tensor, bias: Tensor | None, records: bool
    ) -> SparseConvTensor:
        sites = x.current_cloud().sites()
        plan = sites.map_to(sites, self._geometry, self._geometry, records)
        return x.replace_feature(
            convolve(x.features, weight, bias, plan, self._flags, records)
        )


class SparseConv3d(_Convolution):
    """conv3d, at those sites of its result that some input feeds, in ascending order."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        stride: PerAxis = 1,
        padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        bias: bool = True,
        indice_key: object = None,
        algo: object = None,
        fp32_accum: bool | None = None,
        record_voxel_count: bool = False,
        large_kernel_fast_algo: bool = False,
        name: str | None = None,
    ) -> None:
        geometry = Geometry(
            per_axis("kernel_size", kernel_size),
            per_axis("stride", stride),
            per_axis("dilation", dilation),
            per_axis("padding", padding, least=0),
        )
        super().__init__(
            (in_channels, out_channels), geometry, groups, bias, indice_key, name
        )

    def _convolve(
        self, x: SparseConvTensor, weight: Tensor, bias: Tensor | None, records: bool
    ) -> SparseConvTensor:
        source, shape = x.current_cloud(), tuple(x.spatial_shape)
        target, output_shape, plan = source.grow(self._geometry, shape, records)
        features = convolve(x.features, weight, bias, plan, self._flags, records)
        result = x.moved_to(features, target, output_shape)
        if self.indice_key is not None:
            descent = Descent(source, target, self._geometry, shape)
            result.indice_dict = {**x.indice_dict, self.indice_key: descent}
        return result


class SparseInverseConv3d(_Convolution):
    """conv_transpose3d, back to the sites that the SparseConv3d with this `indice_key` took."""

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: PerAxis,
        indice_key: object,
        bias: bool = True,
        algo: object = None,
        fp32_accum: bool | None = None,
        large_kernel_fast_algo: bool = False,
        name: str | None = None,
    ) -> None:
        geometry = Geometry(per_axis("kernel_size", kernel_size), _ONES, _ONES, None)
        super().__init__(
            (in_channels, out_channels), geometry, 1, bias, indice_key, name
        )

    def _convolve(
        self, x: SparseConvTensor, weight: Tensor, bias: Tensor | None, records: bool
    ) -> SparseConvTensor:
        key, descent = self.indice_key, x.indice_dict.get(self.indice_key)
        if descent is None:
            raise ValueError(f"no SparseConv3d with the indice_key {key!r} came before")
        source, target, geometry, shape = descent
        if geometry.kernel != self._geometry.kernel:
            raise ValueError(
                f"kernel_size is {self.kernel_size}, but the SparseConv3d {key!r} has {list(geometry.kernel)}"
            )
        if not x.current_cloud().matches(target):
            raise ValueError(
                f"the input's indices are not those that the SparseConv3d {key!r} gave"
            )
        _, _, plan = source.grow(geometry, shape, True)
        return x.moved_to(
            convolve(x.features, weight, bias, plan, self._flags | REVERSED, records),
            source,
            shape,
        )
