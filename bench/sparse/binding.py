"""As much of tcsparse.h as the comparisons with PyTorch need, over tensors."""

import ctypes
from ctypes import c_int, c_longlong, c_size_t, c_uint, c_void_p
from pathlib import Path

import numpy as np
import torch

VOXEL_METRES = 0.02
Triple = c_int * 3


class Cloud(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("count", c_longlong),
        ("columns", c_longlong),
        *((name, c_void_p) for name in ("coords", "allocate", "release", "pool")),
    )


class Window(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, Triple) for name in ("kernel", "stride", "dilation")),
        ("flags", c_uint),
    )


class Layer(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_void_p) for name in ("input", "weights", "bias", "output")),
        *((name, c_longlong) for name in ("inputRows", "outputRows")),
        ("kernel", Triple),
        *((name, c_int) for name in ("inputChannels", "outputChannels")),
        *((name, c_int) for name in ("inputPitch", "outputPitch")),
        ("flags", c_uint),
        ("tile", c_longlong),
        ("workArea", c_void_p),
        ("workBytes", c_size_t),
        ("formats", c_int * 4),
    )


class Gradients(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        *((name, c_void_p) for name in ("output", "input", "weights", "bias")),
        *((name, c_int) for name in ("inputPitch", "outputPitch")),
        ("tile", c_longlong),
        ("workArea", c_void_p),
        ("workBytes", c_size_t),
    )


def read_scan(path: Path) -> torch.Tensor:
    """The distinct voxels of a file of float32 x, y, z, in ascending order."""
    points = np.fromfile(path, np.float32).reshape(-1, 3).astype(np.float64)
    voxels = np.floor(points[np.isfinite(points).all(1)] / VOXEL_METRES)
    return torch.from_numpy(np.unique(voxels.astype(np.int32), axis=0))


def cubic_window(
    kernel: int, stride: int = 1, dilation: int = 1, flags: int = 0
) -> Window:
    sizes = (Triple(size, size, size) for size in (kernel, stride, dilation))
    return Window(ctypes.sizeof(Window), *sizes, flags)


def make_layer(
    features: torch.Tensor, weights: torch.Tensor, output: torch.Tensor
) -> Layer:
    """The tensors are contiguous, and must outlive the layer."""
    return Layer(
        size=ctypes.sizeof(Layer),
        input=features.data_ptr(),
        weights=weights.data_ptr(),
        output=output.data_ptr(),
        inputChannels=features.shape[1],
        outputChannels=output.shape[1],
        formats=(int(features.dtype == torch.bfloat16),) * 4,
    )


def make_gradients(*arrays: torch.Tensor) -> Gradients:
    """From those of the output, the input, the weights and the bias."""
    return Gradients(ctypes.sizeof(Gradients), *(x.data_ptr() for x in arrays))


class Library:
    """Works on PyTorch's current stream. What it creates lasts as long as the process."""

    def __init__(self, path: Path) -> None:
        self.calls = ctypes.CDLL(str(path.resolve()))
        self.calls.tcsparseGetBackend.restype = ctypes.c_char_p
        self.calls.tcsparseGetLastErrorMessage.restype = ctypes.c_char_p
        self.device = "cuda" if self.calls.tcsparseGetBackend() == b"cuda" else "cpu"

    def call(self, name: str, *arguments: object) -> None:
        stream = (
            torch.cuda.current_stream().cuda_stream if self.device == "cuda" else None
        )
        if getattr(self.calls, f"tcsparse{name}")(*arguments, c_void_p(stream)):
            raise RuntimeError(self.calls.tcsparseGetLastErrorMessage().decode())

    def create(self, name: str, *arguments: object) -> c_void_p:
        made = c_void_p()
        self.call(name, ctypes.byref(made), *arguments)
        return made

    def sites(self, coords: torch.Tensor) -> c_void_p:
        coords = coords.to(self.device, torch.int32).contiguous()
        cloud = Cloud(ctypes.sizeof(Cloud), *coords.shape, coords.data_ptr())
        return self.create("CreateSites", ctypes.byref(cloud))

    def strided_sites(
        self, sites: c_void_p, window: Window
    ) -> tuple[c_void_p, torch.Tensor]:
        coarse = self.create("CreateStridedSites", sites, ctypes.byref(window))
        count = c_longlong()
        self.calls.tcsparseGetSiteCount(coarse, ctypes.byref(count))
        coords = torch.empty(count.value, 3, dtype=torch.int32, device=self.device)
        self.call("GetCoords", coarse, c_void_p(coords.data_ptr()))
        return coarse, coords

    def plan(self, inputs: c_void_p, outputs: c_void_p, window: Window) -> c_void_p:
        return self.create("Plan", inputs, outputs, ctypes.byref(window))

    def neighbors(self, plan: c_void_p, offsets: int, outputs: int) -> torch.Tensor:
        table = torch.empty(offsets, outputs, dtype=torch.int32, device=self.device)
        self.call("GetNeighbors", plan, c_void_p(table.data_ptr()))
        return table

    # These three take a layer, and after it gradients for the backward pass.

    def add_work_area(
        self, plan: c_void_p, *structs: Layer | Gradients
    ) -> torch.Tensor:
        """The result must outlive the last struct."""
        size = c_size_t()
        ask = "tcsparseGetBackwardWorkSize" if structs[1:] else "tcsparseGetWorkSize"
        self.calls[ask](plan, *map(ctypes.byref, structs), ctypes.byref(size))
        area = torch.empty(size.value, dtype=torch.uint8, device=self.device)
        structs[-1].workArea, structs[-1].workBytes = area.data_ptr(), size.value
        return area

    def run(self, plan: c_void_p, *structs: Layer | Gradients) -> None:
        self.call(
            "ExecBackward" if structs[1:] else "Exec", plan, *map(ctypes.byref, structs)
        )

    def tune(self, plan: c_void_p, *structs: Layer | Gradients) -> None:
        self.call(
            "TuneBackward" if structs[1:] else "Tune", plan, *map(ctypes.byref, structs)
        )
