"""Times a step of the example's U-Net beside plain PyTorch's, and a layer's cost to the host.

Both networks start from the same weights, and their losses must fall alike. Needs the tcfft package.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import plain
import torch
from binding import VOXEL_METRES
from layers import tile_voxels

from tcfft.torch import sparse

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples" / "python"))
import sparse_unet as example

WIDTH = 32
STEPS = 40


def timed(step: Callable[[], torch.Tensor]) -> tuple[float, list[float]]:
    """The median in milliseconds, and each loss."""
    times, losses = [], []
    for _ in range(STEPS):
        start = time.perf_counter()
        losses.append(step().item())
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times), losses


def compare(voxels: torch.Tensor, labels: torch.Tensor, new_maps: bool) -> str:
    torch.manual_seed(0)
    models = [example.UNet(layers, WIDTH).cuda() for layers in (sparse, plain)]
    models[1].load_state_dict(models[0].state_dict())
    (ours, losses), (theirs, their_losses) = (
        timed(example.training_step(model, voxels.cuda(), labels.cuda(), new_maps))
        for model in models
    )
    if not all(abs(a - b) <= 0.03 * losses[0] for a, b in zip(losses, their_losses)):
        raise SystemExit(f"the losses differ:\n{losses}\n{their_losses}")
    ends = ",".join(
        f"{curve[i]:.4f}" for i in (0, -1) for curve in (losses, their_losses)
    )
    return f"{len(voxels)},{'new' if new_maps else 'kept'},{ours:.2f},{theirs:.2f},{theirs / ours:.2f},{ends}"


def host_microseconds(call: Callable[[], object]) -> float:
    """In bursts that are too short to fill the GPU's queue."""
    burst, times = 50, []
    for _ in range(41):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(burst):
            call()
        times.append(1e6 * (time.perf_counter() - start) / burst)
    return statistics.median(times)


def host_costs(voxels: torch.Tensor) -> None:
    print(
        "features,weights,gradients,submanifold_us,strided_us,inverse_us,pointwise_us,linear_us"
    )
    indices = torch.nn.functional.pad(voxels, (1, 0)).cuda()
    for kind in ("float16", "autocast", "float32"):
        dtypes = [
            torch.float32 if kind == "float32" else torch.float16,
            torch.float16 if kind == "float16" else torch.float32,
        ]
        features = torch.randn(
            len(voxels), 64, device="cuda", dtype=dtypes[0], requires_grad=True
        )
        x = sparse.SparseConvTensor(features, indices, (voxels.amax(0) + 1).tolist(), 1)
        modules = torch.nn.ModuleList(
            [
                sparse.SubMConv3d(64, 64, 3),
                sparse.SparseConv3d(64, 64, 3, 2, 1, indice_key="down"),
                sparse.SparseInverseConv3d(64, 64, 3, "down"),
                sparse.SubMConv3d(64, 64, 1),
                torch.nn.Linear(64, 64),
            ]
        ).to("cuda", dtypes[1])
        for gradients in (False, True):
            with (
                torch.set_grad_enabled(gradients),
                torch.autocast("cuda", enabled=kind == "autocast"),
            ):
                inputs = x, x, modules[1](x), x, features
                costs = [
                    host_microseconds(partial(m, given))
                    for m, given in zip(modules, inputs)
                ]
            names = (str(dtype).removeprefix("torch.") for dtype in dtypes)
            print(
                *names,
                gradients,
                *(f"{cost:.1f}" for cost in costs),
                sep=",",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", type=Path, help="a file of float32 x, y, z in metres")
    scan = example.voxels_of(
        example.read_points(parser.parse_args().scan), VOXEL_METRES
    )
    labels = example.labels_of(scan, VOXEL_METRES)
    print(f"# {torch.cuda.get_device_name()}; PyTorch {torch.__version__}")
    host_costs(scan)
    print(
        "voxels,maps,step_ms,torch_ms,speedup,first_loss,torch_first_loss,last_loss,torch_last_loss"
    )
    for voxels in (scan, tile_voxels(scan).int()):
        for new_maps in (True, False):
            print(
                compare(voxels, labels.repeat(len(voxels) // len(scan)), new_maps),
                flush=True,
            )


if __name__ == "__main__":
    main()
