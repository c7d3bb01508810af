"""Sites and maps over PyTorch's tensors, each built once and kept as long as something uses it."""

import weakref
from ctypes import c_longlong, c_void_p
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import _sparse_abi as abi
from ._arrays import HOST
from ._arrays.torch import TORCH
from ._library import backend

Triple = tuple[int, ...]


class Geometry(NamedTuple):
    """With no padding, it is a submanifold convolution's."""

    kernel: Triple
    stride: Triple
    dilation: Triple
    padding: Triple | None

    def output_shape(self, shape: Triple) -> Triple:
        sizes = zip(shape, self.kernel, self.stride, self.dilation, self.padding or ())
        return tuple((n + 2 * p - d * (k - 1) - 1) // s + 1 for n, k, s, d, p in sizes)


_POINTWISE = Geometry((1, 1, 1), (1, 1, 1), (1, 1, 1), (0, 0, 0))


class _Object:
    """A C object, and the pool that its memory goes back to."""

    def __init__(
        self, place: torch.device, pool: dict[str, Any], call: str, *arguments: object
    ) -> None:
        self.place, self.pool, self.handle = place, pool, c_void_p()
        self.device = place.index if place.type == "cuda" else HOST
        self.call(call, self.handle, *arguments)
        destroy = abi.library().functions[
            "DestroyMap" if call == "Plan" else "DestroySites"
        ]
        weakref.finalize(self, _destroy, destroy, self.handle, pool).atexit = False

    def call(self, name: str, *arguments: object) -> None:
        with TORCH.on_device(self.device):
            abi.library().call(name, *arguments, TORCH.stream(self.device))


def _destroy(destroy: Any, handle: c_void_p, pool: object) -> None:
    """The pool's callbacks must live until this returns."""
    destroy(handle)


class Sites(_Object):
    """With the maps that start from them, and the sites that have grown from them."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        count = c_longlong()
        abi.library().call("GetSiteCount", self.handle, count)
        self.count = count.value
        self.maps: dict[object, Map] = {}
        self.grown: dict[object, tuple[Sites, Triple]] = {}

    def map_to(
        self, target: "Sites", geometry: Geometry, key: object, backward: bool
    ) -> "Map":
        found = self.maps.get(key)
        if found is None or backward > found.backward:
            found = self.maps[key] = Map(self, target, geometry, backward, found)
        return found


class Map(_Object):
    def __init__(
        self,
        source: Sites,
        target: Sites,
        geometry: Geometry,
        backward: bool,
        replaced: "Map | None",
    ) -> None:
        window = abi.window(*geometry, abi.BACKWARD if backward else 0)
        super().__init__(
            source.place, source.pool, "Plan", source.handle, target.handle, window
        )
        self.backward, self.kernel = backward, geometry.kernel
        self.inputs, self.outputs = source.count, target.count
        self.device_type = self.place.type
        self.has_other_devices = self.device != HOST and torch.cuda.device_count() > 1
        self.replaced = replaced  # a CUDA graph may still use it
        # What a layer's best tile depends on. Clouds within a factor of four count as alike.
        self.kind = str((self.device, geometry, self.inputs.bit_length() // 2))


class Cloud:
    """Indices [n, 4] that the user may write to, and the sites that they were at first.

    Either is made from the other when it is first needed.
    """

    def __init__(
        self, indices: Tensor | None, sites: Sites | None = None, shape: Triple = ()
    ) -> None:
        self._indices, self._sites = (
            None if indices is None else _checked(indices),
            sites,
        )
        self._version = 0 if self._indices is None else self._indices._version
        self._inside = shape  # one that is known to hold the sites

    def __reduce__(self) -> tuple[Any, ...]:
        return Cloud, (self.indices(),)

    def has(self, indices: Tensor) -> bool:
        return self._indices is indices

    def current(self) -> "Cloud":
        """Itself, unless its indices were written to."""
        indices = self._indices
        return (
            self
            if indices is None or indices._version == self._version
            else Cloud(indices)
        )

    def matches(self, other: "Cloud") -> bool:
        if self is other or (self._sites is not None and self._sites is other._sites):
            return True
        return torch.equal(self.indices(), other.indices())

    def indices(self) -> Tensor:
        if self._indices is None:
            sites = self.sites()
            with torch.inference_mode(False):
                indices = torch.empty(
                    sites.count, 4, dtype=torch.int32, device=sites.place
                )
            sites.call("GetCoords", sites.handle, indices.data_ptr())
            self._indices = indices
        return self._indices

    def sites(self) -> Sites:
        if self._sites is None:
            coords = self.indices().contiguous()
            if coords.device.type != ("cuda" if backend() == "cuda" else "cpu"):
                raise ValueError(
                    f"the indices are on {coords.device}, but the back end is {backend()}: it is "
                    "cuda for tensors on a GPU, or with TCFFT_BACKEND=emulator for those on the CPU"
                )
            pool = abi.pool(TORCH, TORCH.device(coords))
            cloud = abi.Cloud(
                count=len(coords), columns=4, coords=coords.data_ptr(), **pool
            )
            self._sites = Sites(coords.device, pool, "CreateSites", cloud)
        return self._sites

    def check_inside(self, shape: Triple) -> None:
        if shape == self._inside or len(self.indices()) == 0:
            return
        low, high = torch.stack(self.indices()[:, 1:].aminmax(dim=0)).tolist()
        if min(low) < 0 or any(index >= size for index, size in zip(high, shape)):
            raise ValueError(
                f"the indices reach from {low} to {high}, outside the spatial_shape {list(shape)}"
            )
        self._inside = shape

    def grow(
        self, geometry: Geometry, shape: Triple, backward: bool
    ) -> tuple["Cloud", Triple, Map]:
        """The sites of a dense convolution's result that some input feeds, its shape, and the map."""
        fine, key = self.sites(), (geometry, shape)
        if geometry == _POINTWISE:
            return self, shape, fine.map_to(fine, geometry, geometry, backward)
        found = fine.grown.get(key)
        if found is None:
            output_shape = geometry.output_shape(shape)
            if min(output_shape) < 1:
                raise ValueError(
                    f"the spatial_shape {list(shape)} is smaller than the window, even with its padding"
                )
            self.check_inside(shape)
            window = abi.window(*geometry, abi.GROW, output_shape)
            coarse = Sites(
                fine.place, fine.pool, "CreateStridedSites", fine.handle, window
            )
            found = fine.grown[key] = coarse, output_shape
        return (
            Cloud(None, *found),
            found[1],
            fine.map_to(found[0], geometry, key, backward),
        )


def _checked(indices: Tensor) -> Tensor:
    if indices.dtype != torch.int32:
        raise TypeError(f"indices are {indices.dtype}, but must be torch.int32")
    if indices.ndim != 2 or indices.shape[1] != 4:
        raise ValueError(
            f"indices have shape {tuple(indices.shape)}, not (N, 4) with the batch index first"
        )
    if not indices.is_inference():
        return indices
    # Such a tensor would not show that it was written to.
    with torch.inference_mode(False):
        return indices.clone()
