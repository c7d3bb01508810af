"""What test_mp.py runs on ranks that share a GPU: large_on_ranks.py TRANSPORT.

The boxes pass 2^32 bytes, or 2^27 points on one rank. The signal is a few impulses, so that each
rank can work out its own part of the spectrum.
"""

import math
import os
import sys

import numpy as np
import torch
from mpi4py import MPI

from tcfft.mp import Plan

comm = MPI.COMM_WORLD
os.environ["NCCL_HOSTID"] = f"rank-{comm.rank}"  # or NCCL refuses to share the GPU
SAMPLES = 2**20


def check(shape, dtype, limit, **options):
    random = np.random.default_rng(1)
    impulses = [[n - 1 for n in shape], *random.integers(shape, size=(15, len(shape)))]
    with Plan(shape, dtype, transport=sys.argv[1], **options) as plan:
        box = plan.signal_box
        lengths = [part.stop - part.start for part in box]
        storage = torch.float16 if dtype == "complex32" else torch.float32
        x = torch.zeros((*lengths, 2), dtype=storage, device="cuda")
        for place in impulses:
            if all(part.start <= i < part.stop for i, part in zip(place, box)):
                x[(*(i - part.start for i, part in zip(place, box)), 0)] = 1024
        y = plan.forward(x)
        bins = [random.integers(p.start, p.stop, SAMPLES) for p in plan.spectrum_box]
        local = (torch.tensor(k - p.start) for k, p in zip(bins, plan.spectrum_box))
        got = y[tuple(local)].double().cpu().numpy() @ [1, 1j]
        turns = (
            sum(k * i % n / n for k, i, n in zip(bins, at, shape)) for at in impulses
        )
        wanted = 1024 * sum(np.exp(-2j * np.pi * turn) for turn in turns)
        error = np.linalg.norm(got - wanted) / np.linalg.norm(wanted)
        assert error <= limit, (shape, error)
        back = plan.inverse(y).sub_(x)
        squares = comm.allreduce(
            sum(part.float().norm().item() ** 2 for part in back.chunk(16))
        )
        assert math.sqrt(squares) <= 2 * limit * 1024 * 4, (shape, squares)
    torch.cuda.empty_cache()


check((3 * 2**27,), "complex64", 7.5e-7)
check((2**29,), "complex32", 1.2e-3)
check((4, 2**14, 2**14), "complex64", 1.5e-3, precision="half")
if comm.size > 1:
    check((2049, 1024, 1024), "complex32", 2.25e-3)
print(f"rank {comm.rank} passed")
