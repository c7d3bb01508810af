"""spconv's layers in plain PyTorch: one gather, a matmul for each offset, and one scatter.

Maps come from searching sorted keys, and layers with the same `indice_key` share one.
"""

import copy
import itertools
from dataclasses import dataclass, field
from typing import NamedTuple

import torch
from torch import Tensor, nn


class Pairs(NamedTuple):
    inputs: Tensor
    outputs: Tensor
    counts: list[int]  # of each offset


@dataclass
class SparseConvTensor:
    features: Tensor
    indices: Tensor
    spatial_shape: list[int]
    batch_size: int
    maps: dict[str, tuple[Pairs, "SparseConvTensor", "SparseConvTensor"]] = field(
        default_factory=dict
    )

    def replace_feature(self, features: Tensor) -> "SparseConvTensor":
        other = copy.copy(self)
        other.features = features
        return other


class SparseSequential(nn.Sequential):
    """A convolution, and then modules for its features."""

    def forward(self, x: SparseConvTensor) -> SparseConvTensor:
        convolution, *others = self
        y: SparseConvTensor = convolution(x)
        for module in others:
            y = y.replace_feature(module(y.features))
        return y


def keys_of(batch: Tensor, places: Tensor, shape: list[int]) -> Tensor:
    x, y, z = places.unbind(-1)
    return ((batch.long() * shape[0] + x) * shape[1] + y) * shape[2] + z


class SparseConv3d(nn.Module):
    def __init__(
        self,
        inputs: int,
        outputs: int,
        kernel: int,
        stride: int = 1,
        padding: int = 0,
        *,
        bias: bool,
        indice_key: str,
    ) -> None:
        super().__init__()
        if bias:
            raise ValueError("these layers have no bias")
        self.kernel, self.stride, self.padding, self.key = (
            kernel,
            stride,
            padding,
            indice_key,
        )
        self.weight = nn.Parameter(torch.zeros(outputs, kernel, kernel, kernel, inputs))
        self.offsets = nn.Buffer(
            torch.tensor(list(itertools.product(range(kernel), repeat=3))),
            persistent=False,
        )

    def reached(
        self, x: SparseConvTensor, padding: int, shape: list[int]
    ) -> tuple[Tensor, Tensor]:
        """For each offset and input, the key of the output that it feeds, and whether there is one."""
        places = x.indices[:, 1:] + (padding - self.offsets[:, None])
        whole = places % self.stride == 0
        places = places // self.stride
        inside = (whole & (places >= 0) & (places < places.new_tensor(shape))).all(-1)
        return keys_of(x.indices[:, 0], places, shape), inside

    def plan(self, x: SparseConvTensor) -> tuple[Pairs, SparseConvTensor]:
        shape = [
            (n + 2 * self.padding - self.kernel) // self.stride + 1
            for n in x.spatial_shape
        ]
        keys, found = self.reached(x, self.padding, shape)
        sites, outputs = keys[found].unique(return_inverse=True)
        indices = torch.stack(torch.unravel_index(sites, (x.batch_size, *shape)), 1)
        pairs = Pairs(found.nonzero()[:, 1], outputs, found.sum(1).tolist())
        return pairs, SparseConvTensor(x.features, indices, shape, x.batch_size)

    def convolve(
        self, x: SparseConvTensor, pairs: Pairs, sites: SparseConvTensor
    ) -> SparseConvTensor:
        dtype = torch.get_autocast_dtype(x.features.device.type)
        gathered = (
            x.features.to(dtype).index_select(0, pairs.inputs).split(pairs.counts)
        )
        matrices = self.weight.to(dtype).flatten(1, 3).permute(1, 2, 0).unbind()
        products = torch.cat(
            [rows @ matrix for rows, matrix in zip(gathered, matrices)]
        )
        sums = products.new_zeros(len(sites.indices), len(self.weight))
        result = sites.replace_feature(sums.index_add(0, pairs.outputs, products))
        result.maps = x.maps
        return result

    def forward(self, x: SparseConvTensor) -> SparseConvTensor:
        if self.key not in x.maps:
            pairs, target = self.plan(x)
            # Only their sites are kept.
            ends = [
                SparseConvTensor(
                    torch.empty(0), end.indices, end.spatial_shape, end.batch_size
                )
                for end in (x, target)
            ]
            x.maps[self.key] = pairs, ends[0], ends[1]
        pairs, _, target = x.maps[self.key]
        return self.convolve(x, pairs, target)


class SubMConv3d(SparseConv3d):
    def plan(self, x: SparseConvTensor) -> tuple[Pairs, SparseConvTensor]:
        sites, rows = keys_of(x.indices[:, 0], x.indices[:, 1:], x.spatial_shape).sort()
        keys, found = self.reached(x, self.kernel // 2, x.spatial_shape)
        places = torch.searchsorted(sites, keys).clamp(max=len(sites) - 1)
        found &= sites[places] == keys
        return Pairs(
            found.nonzero()[:, 1], rows[places[found]], found.sum(1).tolist()
        ), x


class SparseInverseConv3d(SparseConv3d):
    def forward(self, x: SparseConvTensor) -> SparseConvTensor:
        pairs, source, _ = x.maps[self.key]
        return self.convolve(
            x, Pairs(pairs.outputs, pairs.inputs, pairs.counts), source
        )
