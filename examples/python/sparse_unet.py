"""Trains a small sparse U-Net to tell floor, wall, ceiling and other apart in a room's voxels.

The room is a laser scan with z up, or else one that this program makes. The labels come from its
geometry, and the network sees only which voxels are occupied, and their height.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

import tcfft
from tcfft.torch import sparse

FLOOR, WALL, CEILING, OTHER = range(4)
FARTHEST_METRES = 10_000
SLAB_METRES = 0.1  # how thick a floor, a ceiling or a wall may look


def read_points(path: Path) -> Tensor:
    """Scanners write a NaN where no echo came back."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SystemExit(f"{path}: {error.strerror}") from None
    if not data or len(data) % 12 or data[:4096].isascii():
        raise SystemExit(
            f"{path} is not raw float32 x, y, z: it is text, empty, or not a multiple of 12 bytes"
        )
    points = torch.from_numpy(np.frombuffer(data, "<f4").reshape(-1, 3).copy())
    points = points[points.isfinite().all(1)]
    if len(points) == 0 or points.abs().max() > FARTHEST_METRES:
        raise SystemExit(
            f"{path} has no points, or one over {FARTHEST_METRES} m away; is it float32 in metres?"
        )
    return points


def made_room(count: int) -> Tensor:
    """Points on the faces of a room of 4 x 3 x 2.5 m, and of a cupboard and a table in it."""
    boxes = [
        ((0, 0, 0), (4, 3, 2.5)),
        ((0.4, 0.4, 0), (1, 0.6, 1.2)),
        ((2, 1.2, 0.7), (1.4, 0.9, 0.05)),
    ]
    parts = []
    for (corner, size), share in zip(boxes, (0.85, 0.1, 0.05)):
        points = torch.rand(int(share * count), 3)
        on_face = nn.functional.one_hot(torch.randint(3, (len(points),)), 3).bool()
        points = torch.where(on_face, points.round(), points)
        parts.append(torch.tensor(corner) + points * torch.tensor(size))
    return torch.cat(parts)


def voxels_of(points: Tensor, metres: float) -> Tensor:
    voxels = (points.double() / metres).floor().int()
    distinct: Tensor = (voxels - voxels.amin(0)).unique(dim=0)
    return distinct


def labels_of(voxels: Tensor, metres: float) -> Tensor:
    """Floor and ceiling are the fullest level of each half. A wall is a column that spans the room."""
    heights, slab = voxels[:, 2].long(), max(round(SLAB_METRES / metres), 1)
    counts, middle = heights.bincount(), int(heights.max()) // 2
    floor, ceiling = counts[: middle + 1].argmax(), middle + counts[middle:].argmax()
    labels = torch.full_like(heights, OTHER)
    labels[heights < floor + slab] = FLOOR
    labels[heights > ceiling - slab] = CEILING

    between = labels == OTHER
    _, columns = (voxels[:, :2] // slab).unique(dim=0, return_inverse=True)
    ends = [
        heights.new_zeros(len(voxels)).scatter_reduce(
            0, columns[between], heights[between], end, include_self=False
        )
        for end in ("amin", "amax")
    ]
    labels[between & ((ends[1] - ends[0])[columns] > (ceiling - floor) / 2)] = WALL
    return labels


class UNet(nn.Module):
    """Three levels. `layers` is tcfft.torch.sparse, or any module with spconv's names."""

    def __init__(self, layers: ModuleType, width: int) -> None:
        super().__init__()
        self.layers = layers

        def block(
            kind: Any, inputs: int, outputs: int, *window: int, key: str
        ) -> nn.Module:
            convolution = kind(inputs, outputs, *window, bias=False, indice_key=key)
            stages: nn.Module = layers.SparseSequential(
                convolution, nn.BatchNorm1d(outputs), nn.ReLU()
            )
            return stages

        self.stem = block(layers.SubMConv3d, 2, width, 3, key="level0")
        self.down, self.up, self.merge = (
            nn.ModuleList(),
            nn.ModuleList(),
            nn.ModuleList(),
        )
        for level in range(2):
            fine, coarse, key = width << level, width << level + 1, f"down{level}"
            self.down.append(
                nn.Sequential(
                    block(layers.SparseConv3d, fine, coarse, 3, 2, 1, key=key),
                    block(
                        layers.SubMConv3d, coarse, coarse, 3, key=f"level{level + 1}"
                    ),
                )
            )
            self.up.append(block(layers.SparseInverseConv3d, coarse, fine, 3, key=key))
            self.merge.append(
                block(layers.SubMConv3d, 2 * fine, fine, 3, key=f"level{level}")
            )
        self.head = nn.Linear(width, OTHER + 1)

    def forward(self, x: Any) -> Tensor:
        skips = [self.stem(x)]
        for down in self.down:
            skips.append(down(skips[-1]))
        x = skips.pop()
        for level in reversed(range(len(skips))):
            x = self.up[level](x)
            x = self.merge[level](
                x.replace_feature(torch.cat([x.features, skips[level].features], 1))
            )
        scores: Tensor = self.head(x.features)
        return scores


def training_step(
    model: UNet, voxels: Tensor, labels: Tensor, new_maps: bool = True
) -> Callable[[], Tensor]:
    """A function that takes a step of Adam under FP16 autocast, and gives the loss before it.

    With `new_maps` each step builds its maps, as it must when each batch is another cloud.
    """
    device = voxels.device.type
    height = voxels[:, 2] / voxels[:, 2].max().clamp(min=1)
    features = torch.stack([torch.ones_like(height), 2 * height - 1], 1)
    indices = nn.functional.pad(voxels, (1, 0))
    cloud = features, indices, (voxels.amax(0) + 1).tolist(), 1
    kept = model.layers.SparseConvTensor(*cloud)
    optimiser = torch.optim.Adam(model.parameters(), 0.01, fused=True)
    scaler = torch.GradScaler(device, init_scale=1024)

    def step() -> Tensor:
        with torch.autocast(device, torch.float16):
            scores = model(model.layers.SparseConvTensor(*cloud) if new_maps else kept)
        loss = nn.functional.cross_entropy(scores.float(), labels)
        optimiser.zero_grad()
        scaler.scale(loss).backward()
        scaler.step(optimiser)
        scaler.update()
        return loss.detach()

    return step


def main(arguments: list[str] | None = None) -> None:
    on_gpu = tcfft.backend() == "cuda"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", type=Path, nargs="?", help="float32 x, y, z in metres")
    parser.add_argument(
        "--voxel", type=float, default=0.02 if on_gpu else 0.25, help="metres"
    )
    parser.add_argument(
        "--width", type=int, default=32 if on_gpu else 8, help="channels"
    )
    parser.add_argument("--steps", type=int, default=100 if on_gpu else 20)
    options = parser.parse_args(arguments)
    if not options.voxel >= 0.001 or min(options.width, options.steps) < 1:
        parser.error("a voxel must be 0.001 or more, and the others 1 or more")

    torch.manual_seed(0)
    points = read_points(options.scan) if options.scan else made_room(100_000)
    voxels = voxels_of(points, options.voxel)
    if int(voxels.max()) < 8:
        raise SystemExit("the cloud spans 8 voxels or fewer; choose a smaller --voxel")
    labels = labels_of(voxels, options.voxel)
    counts = labels.bincount(minlength=OTHER + 1).tolist()
    print("{} voxels of floor, {} of wall, {} of ceiling and {} others".format(*counts))
    device = "cuda" if on_gpu else "cpu"
    step = training_step(
        UNet(sparse, options.width).to(device), voxels.to(device), labels.to(device)
    )
    for number in range(options.steps):
        loss = step()
        if number % 10 == 0 or number == options.steps - 1:
            print(f"step {number:3}: loss {loss:.4f}")


if __name__ == "__main__":
    main()
