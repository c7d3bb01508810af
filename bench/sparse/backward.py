"""Times the gradients of features, weights and bias beside the forward kernel and PyTorch.

On a scan and on 25 copies of it, in CUDA graphs. Both passes are tuned, and have their maps.
"""

import argparse
from ctypes import c_void_p
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from binding import Library, cubic_window, make_gradients, make_layer, read_scan
from layers import error, microseconds, tile_voxels
from torch import Tensor

BACKWARD = 0x40
TRANSPOSED = 0x1
BOUNDS = {"float16": 1e-3, "bfloat16": 4e-3}
# Kernel, stride and flags.
KINDS = {
    "submanifold": (3, 1, 0),
    "wide": (5, 1, 0),
    "strided": (3, 2, 0),
    "transposed": (2, 2, TRANSPOSED),
}


class Pairs(NamedTuple):
    plan: c_void_p
    rows: tuple[int, int]
    inputs: Tensor
    outputs: Tensor
    counts: list[int]


def plan_pairs(library: Library, coords: Tensor, kind: str) -> Pairs:
    kernel, stride, flags = KINDS[kind]
    ends = [(library.sites(coords), coords)] * 2
    if stride > 1:
        ends[1] = library.strided_sites(ends[0][0], cubic_window(kernel, stride))
    (source, inputs), (target, outputs) = ends[::-1] if flags else ends
    plan = library.plan(
        source, target, cubic_window(kernel, stride, 1, flags | BACKWARD)
    )
    table = library.neighbors(plan, kernel**3, len(outputs))
    found = table >= 0
    return Pairs(
        plan,
        (len(inputs), len(outputs)),
        table[found],
        found.nonzero()[:, 1].int(),
        found.sum(1).tolist(),
    )


def by_gathering(
    pairs: Pairs, features: Tensor, weights: Tensor, given: Tensor
) -> list[Tensor]:
    """Two gathers, two matmuls for each offset, and one scatter."""
    inputs, outputs = (
        features.index_select(0, pairs.inputs),
        given.index_select(0, pairs.outputs),
    )
    products, of_weights = torch.empty_like(inputs), torch.empty_like(weights)
    lists = (rows.split(pairs.counts) for rows in (inputs, outputs, products))
    for matrix, of_matrix, x, dy, product in zip(weights, of_weights, *lists):
        torch.mm(dy, matrix.T, out=product)
        torch.mm(x.T, dy, out=of_matrix)
    return [
        torch.zeros_like(features).index_add_(0, pairs.inputs, products),
        of_weights,
        given.sum(0),
    ]


def measure(library: Library, pairs: Pairs, channels: list[int], dtype: str) -> str:
    draw = partial(torch.randn, device="cuda", dtype=getattr(torch, dtype))
    features, given = (
        draw(pairs.rows[0], channels[0]),
        draw(pairs.rows[1], channels[-1]),
    )
    weights = draw(len(pairs.counts), channels[0], channels[-1]) / channels[0] ** 0.5
    output = torch.empty_like(given)
    results = [
        torch.empty_like(features),
        torch.empty_like(weights).float(),
        given[0].float(),
    ]
    layer, gradients = (
        make_layer(features, weights, output),
        make_gradients(given, *results),
    )
    _areas = (
        library.add_work_area(pairs.plan, layer),
        library.add_work_area(pairs.plan, layer, gradients),
    )
    library.tune(pairs.plan, layer)
    library.tune(pairs.plan, layer, gradients)
    for result in results:
        result.fill_(torch.nan)

    timed = partial(microseconds, repeats=10 if max(pairs.rows) < 200_000 else 2)
    forward = timed(partial(library.run, pairs.plan, layer))
    backward = timed(partial(library.run, pairs.plan, layer, gradients))
    exact = by_gathering(pairs, features.double(), weights.double(), given.double())
    errors = [error(*both) for both in zip(results, exact)]
    if not all(e <= BOUNDS[dtype] for e in errors):
        raise SystemExit(f"{pairs.rows}, {channels}: the errors are {errors}")
    gradients.input = None
    parameters = timed(partial(library.run, pairs.plan, layer, gradients))
    theirs = timed(partial(by_gathering, pairs, features, weights, given))
    copy = timed(partial(results[0].copy_, features))
    times = ",".join(
        f"{time:.1f}" for time in (forward, backward, parameters, theirs, copy)
    )
    return f"{channels[0]},{channels[-1]},{times},{backward / forward:.2f}," + ",".join(
        f"{e:.1e}" for e in errors
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="libtcsparse.so")
    parser.add_argument("scan", type=Path, help="a file of float32 x, y, z in metres")
    parser.add_argument(
        "--channels", nargs="+", default=["32", "64", "128", "256"], metavar="IN[xOUT]"
    )
    parser.add_argument("--kinds", nargs="+", default=["submanifold"], choices=KINDS)
    parser.add_argument("--dtypes", nargs="+", default=list(BOUNDS), choices=BOUNDS)
    options = parser.parse_args()
    library, scan = Library(options.library), read_scan(options.scan)
    torch.manual_seed(0)
    torch.cuda.set_stream(torch.cuda.Stream())
    print(
        "kind,dtype,voxels,in,out,forward,backward,weights_and_bias,torch,copy_of_input,ratio,"
        "features_error,weights_error,bias_error"
    )
    for kind in options.kinds:
        for coords in (scan, tile_voxels(scan)):
            pairs = plan_pairs(library, coords, kind)
            for dtype in options.dtypes:
                for channels in options.channels:
                    row = measure(
                        library, pairs, [int(n) for n in channels.split("x")], dtype
                    )
                    print(f"{kind},{dtype},{len(coords)},{row}", flush=True)
                    torch.cuda.empty_cache()


if __name__ == "__main__":
    main()
