"""Features on a cloud's sites, with the maps that layers have built for them."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from torch import Tensor

from .._sparse_abi import per_axis
from .._sparse_maps import Cloud, Geometry, Triple


class Descent(NamedTuple):
    """What a SparseConv3d leaves under its `indice_key`, for the way back."""

    source: Cloud
    target: Cloud
    geometry: Geometry
    shape: Triple


class SparseConvTensor:
    """`features` [n, channels] at the distinct int32 `indices` [n, 4], with the batch index first.

    The arguments are spconv 2's. `grid`, `voxel_num` and those after `indice_dict` have no effect.
    """

    def __init__(
        self,
        features: Tensor,
        indices: Tensor,
        spatial_shape: Iterable[int],
        batch_size: int,
        grid: Tensor | None = None,
        voxel_num: Tensor | None = None,
        indice_dict: dict[object, Descent] | None = None,
        benchmark: bool = False,
        permanent_thrust_allocator: bool = False,
        enable_timer: bool = False,
        force_algo: object = None,
    ) -> None:
        self.features = features
        self.spatial_shape = list(
            per_axis("spatial_shape", [int(n) for n in spatial_shape])
        )
        self.batch_size = batch_size
        self.grid, self.voxel_num, self.benchmark = grid, voxel_num, benchmark
        self.indice_dict = {} if indice_dict is None else indice_dict
        self.indices = indices

    @property
    def indices(self) -> Tensor:
        return self._cloud.indices()

    @indices.setter
    def indices(self, indices: Tensor) -> None:
        clouds = (
            cloud
            for way in self.indice_dict.values()
            for cloud in (way.source, way.target)
        )
        self._cloud = next((c for c in clouds if c.has(indices)), None) or Cloud(
            indices
        )

    def current_cloud(self) -> Cloud:
        """The sites and their maps, which start afresh if the indices were written to."""
        cloud = self._cloud = self._cloud.current()
        return cloud

    def replace_feature(self, feature: Tensor) -> "SparseConvTensor":
        """The same sites and maps, with other features."""
        other = object.__new__(type(self))
        other.__dict__ = self.__dict__.copy()
        other.features = feature
        return other

    def moved_to(
        self, features: Tensor, cloud: Cloud, shape: Triple
    ) -> "SparseConvTensor":
        other = self.replace_feature(features)
        other._cloud, other.spatial_shape = cloud, list(shape)
        return other

    def shadow_copy(self) -> "SparseConvTensor":
        return self.replace_feature(self.features)

    def find_indice_pair(self, key: object) -> Descent | None:
        return self.indice_dict.get(key)

    @property
    def spatial_size(self) -> int:
        return math.prod(self.spatial_shape)

    @classmethod
    def from_dense(cls, x: Tensor) -> "SparseConvTensor":
        """The voxels of [batch, x, y, z, channels] that have any value but zero."""
        occupied = (x != 0).any(-1)
        return cls(x[occupied], occupied.nonzero().int(), x.shape[1:-1], len(x))

    def dense(self, channels_first: bool = True) -> Tensor:
        """[batch, channels, x, y, z], or with the channels last."""
        self.current_cloud().check_inside(tuple(self.spatial_shape))
        grid = self.features.new_zeros(
            self.batch_size, *self.spatial_shape, self.features.shape[1]
        )
        grid[self.indices.long().unbind(1)] = self.features
        return grid.movedim(-1, 1).contiguous() if channels_first else grid

    def minus(self) -> "SparseConvTensor":
        return self.replace_feature(-self.features)

    def __add__(self, other: "SparseConvTensor | Tensor") -> "SparseConvTensor":
        if isinstance(other, SparseConvTensor):
            if not self.current_cloud().matches(other.current_cloud()):
                raise ValueError(
                    "only tensors with the same indices, in the same order, can be added"
                )
            other = other.features
        return self.replace_feature(self.features + other)

    __radd__ = __add__

    def __repr__(self) -> str:
        return f"SparseConvTensor(features={tuple(self.features.shape)}, spatial_shape={self.spatial_shape})"
