"""Sites and maps over PyTorch's tensors, each built once and kept as long as something uses it."""

import weakref
from ctypes import c_longlong, c_void_p
from typing import Any, NamedTuple

import torch
from torch import Tensor

from . import _sparse_abi as abi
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


class _Object:
    """A C object, and the pool that its memory goes back to."""

    def __init__(
        self, device: int, pool: dict[str, Any], call: str, *arguments: object
    ) -> None:
        self.device, self.pool, self.handle = device, pool, c_void_p()
        with TORCH.on_device(device):
            abi.library().call(call, self.handle, *arguments, TORCH.stream(device))
        destroy = "DestroyMap" if call == "Plan" else "DestroySites"
        weakref.finalize(
            self, _destroy, abi.library().functions[destroy], self.handle, pool
        ).atexit = False


def _destroy(destroy: Any, handle: c_void_p, pool: object) -> None:
    """The pool's callbacks must live until this returns."""
    destroy(handle)


class Map(_Object):
    def __init__(
        self, source: "Cloud", target: "Cloud", geometry: Geometry, backward: bool
    ) -> None:
        sites = source.sites()
        window = abi.window(*geometry, abi.BACKWARD if backward else 0)
        super().__init__(
            sites.device,
            sites.pool,
            "Plan",
            sites.handle,
            target.sites().handle,
            window,
        )
        self.backward = backward
        self.place = source.indices.device
        self.kernel = geometry.kernel
        self.inputs, self.outputs = source.count, target.count
        # What a layer's best tile depends on. Clouds within a factor of four count as alike.
        self.kind = str((self.device, geometry, self.inputs.bit_length() // 2))


class Growth(NamedTuple):
    """`target` is None for a pointwise convolution, which keeps its sites and their order."""

    target: "Cloud | None"
    shape: Triple
    plan: Map


def _with_version(indices: Tensor) -> Tensor:
    """A tensor from inference mode would not show that it was written to."""
    if not indices.is_inference():
        return indices
    with torch.inference_mode(False):
        return indices.clone()


class Cloud:
    """Coordinates [n, 4], and the maps that start from them."""

    def __init__(self, indices: Tensor, sites: _Object | None = None) -> None:
        if indices.dtype != torch.int32:
            raise TypeError(f"indices are {indices.dtype}, but must be torch.int32")
        if indices.ndim != 2 or indices.shape[1] != 4:
            raise ValueError(
                f"indices have shape {tuple(indices.shape)}, not (N, 4) with the batch index first"
            )
        self.indices = _with_version(indices)
        self.version = self.indices._version
        self.count = len(indices)
        self._sites = sites
        self._maps: dict[Geometry, Map] = {}
        self._grown: dict[tuple[Geometry, Triple], Growth] = {}
        self._inside: Triple | None = None  # a shape that is known to hold the sites

    def __reduce__(self) -> tuple[Any, ...]:
        return Cloud, (self.indices,)

    def sites(self) -> _Object:
        if self._sites is None:
            coords = self.indices.contiguous()
            if coords.device.type != ("cuda" if backend() == "cuda" else "cpu"):
                raise ValueError(
                    f"the indices are on {coords.device}, but the back end is {backend()}: it is "
                    "cuda for tensors on a GPU, or with TCFFT_BACKEND=emulator for those on the CPU"
                )
            device = TORCH.device(coords)
            pool = abi.pool(TORCH, device)
            cloud = abi.Cloud(
                count=self.count, columns=4, coords=coords.data_ptr(), **pool
            )
            self._sites = _Object(device, pool, "CreateSites", cloud)
        return self._sites

    def submanifold(self, geometry: Geometry, backward: bool) -> Map:
        found = self._maps.get(geometry)
        if found is None or backward > found.backward:
            found = self._maps[geometry] = Map(self, self, geometry, backward)
        return found

    def grown(self, geometry: Geometry, shape: Triple, backward: bool) -> Growth:
        """The sites of a dense convolution's result that some input feeds, and the map to them."""
        found = self._grown.get((geometry, shape))
        if found is None or backward > found.plan.backward:
            target = found.target if found else self._grow(geometry, shape)
            plan = Map(self, target or self, geometry, backward)
            found = self._grown[geometry, shape] = Growth(
                target, geometry.output_shape(shape), plan
            )
        return found

    def check_inside(self, shape: Triple) -> None:
        if shape == self._inside or self.count == 0:
            return
        low, high = torch.stack(self.indices[:, 1:].aminmax(dim=0)).tolist()
        if min(low) < 0 or any(index >= size for index, size in zip(high, shape)):
            raise ValueError(
                f"the indices reach from {low} to {high}, outside the spatial_shape {list(shape)}"
            )
        self._inside = shape

    def _grow(self, geometry: Geometry, shape: Triple) -> "Cloud | None":
        if geometry.kernel == geometry.stride == (1, 1, 1) and geometry.padding == (
            0,
            0,
            0,
        ):
            return None
        output_shape = geometry.output_shape(shape)
        if min(output_shape) < 1:
            raise ValueError(
                f"the spatial_shape {list(shape)} is smaller than the window, even with its padding"
            )
        fine, count = self.sites(), c_longlong()
        self.check_inside(shape)
        window = abi.window(*geometry, abi.GROW, output_shape)
        sites = _Object(
            fine.device, fine.pool, "CreateStridedSites", fine.handle, window
        )
        abi.library().call("GetSiteCount", sites.handle, count)
        indices = self.indices.new_empty((count.value, 4))
        with TORCH.on_device(fine.device):
            abi.library().call(
                "GetCoords", sites.handle, indices.data_ptr(), TORCH.stream(fine.device)
            )
        target = Cloud(indices, sites)
        target._inside = output_shape
        return target
