"""Times the Python package on a GPU: its cost on the host, and large calls beside C and torch.fft."""

import argparse
import csv
import functools
import importlib.util
import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator

import torch

import tcfft
import tcfft.torch

SHAPES = [
    "4096",
    "65536",
    "2^20",
    "256x256",
    "1024x1024",
    "r2c:4096",
    "1200",
    "224x224",
]
MOST_HALF_ERROR, MOST_SINGLE_ERROR = 1e-3, 1.5e-6
SAMPLES = 15

Work = Callable[[], object]


def host_microseconds(work: Work, calls: int = 200) -> float:
    """Few enough calls at a time that the GPU's queue never fills."""
    samples = []
    for _ in range(SAMPLES):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            work()
        samples.append((time.perf_counter() - start) / calls * 1e6)
    return statistics.median(samples)


def gpu_milliseconds(work: Work) -> float:
    """The median over pairs of calls in a queue that never runs dry, as tcfft-bench has it."""
    events = [torch.Event("cuda", enable_timing=True) for _ in range(SAMPLES + 1)]
    for event in events:
        work()
        work()
        event.record()
    torch.cuda.synchronize()
    return statistics.median(
        a.elapsed_time(b) / 2 for a, b in itertools.pairwise(events)
    )


def noise(shape: list[int], is_complex: bool) -> torch.Tensor:
    parts = torch.empty(
        shape + [2] * is_complex, dtype=torch.half, device="cuda"
    ).uniform_(-1, 1)
    return torch.view_as_complex(parts) if is_complex else parts


def small_calls() -> Iterator[tuple[str, Work]]:
    half, real, long = (
        noise([1, 1024], True),
        noise([1, 1024], False),
        noise([1, 2**20], True),
    )
    single, image = half.to(torch.complex64), noise([64, 64], False)
    learnt = half.clone().requires_grad_()
    plan, out = tcfft.Plan(half), torch.empty_like(half)
    taps, window = noise([32], False), torch.hann_window(256, device="cuda")
    yield "tcfft.fft, complex32", lambda: tcfft.fft(half)
    yield "tcfft.fft, complex64", lambda: tcfft.fft(single)
    yield "tcfft.rfft2, float16, 64x64", lambda: tcfft.rfft2(image, norm="ortho")
    yield "tcfft.fft, complex32, 2^20 (two launches)", lambda: tcfft.fft(long)
    yield "tcfft.torch.fft, complex32", lambda: tcfft.torch.fft(half)
    yield "tcfft.torch.fft, complex32, for autograd", lambda: tcfft.torch.fft(learnt)
    with torch.cuda.stream(torch.cuda.Stream()):
        yield "tcfft.fft, complex32, on another stream", lambda: tcfft.fft(half)
    yield "Plan, with out", lambda: plan(half, out)
    yield (
        "tcfft.fftconvolve, 32 taps (two launches)",
        lambda: tcfft.fftconvolve(real, taps),
    )
    yield "tcfft.stft, frames of 256", lambda: tcfft.stft(real, 256, window=window)
    yield "a DLPack export alone", half.__dlpack__
    yield "torch.fft.fft, complex32", lambda: torch.fft.fft(half)
    yield "torch.fft.fft, complex32, for autograd", lambda: torch.fft.fft(learnt)
    with tcfft.torch.override():
        yield "the same under override()", lambda: torch.fft.fft(learnt)
    yield "torch.fft.fft, complex64", lambda: torch.fft.fft(single)
    if importlib.util.find_spec("cupy"):
        import cupy

        array = cupy.from_dlpack(single)
        yield "tcfft.fft, CuPy complex64", lambda: tcfft.fft(array)
        yield "cupy.fft.fft, complex64", lambda: cupy.fft.fft(array)


def large_call(row: dict[str, str]) -> bool:
    """Prints one shape's line, given tcfft-bench's. Says whether the result was right."""
    is_real = row["shape"].startswith("r2c:")
    n = [int(length) for length in row["shape"].removeprefix("r2c:").split("x")]
    axes, name = tuple(range(-len(n), 0)), "rfftn" if is_real else "fftn"
    half = noise([int(row["batch"]), *n], not is_real)
    single = half.to(torch.float32 if is_real else torch.complex64)
    ours = functools.partial(getattr(tcfft, name), axes=axes)
    theirs = functools.partial(getattr(torch.fft, name), dim=axes)

    ends = slice(None, None, max(len(half) - 1, 1))
    wanted = theirs(half[ends].to(torch.float64 if is_real else torch.complex128))
    half_error, single_error = (
        float(
            (ours(x)[ends].to(wanted.dtype) - wanted).abs().norm() / wanted.abs().norm()
        )
        for x in (half, single)
    )
    takes_half = all(length & (length - 1) == 0 for length in n)
    times = [
        gpu_milliseconds(lambda: ours(half)),
        gpu_milliseconds(lambda: ours(single)),
        gpu_milliseconds(lambda: theirs(half)) if takes_half else None,
        gpu_milliseconds(lambda: theirs(single)),
    ]
    in_c = float(row["tcfft_ms"])
    ratios = "".join(f"{t / in_c:13.3f}" if t else f"{'refused':>13}" for t in times)
    print(f"{row['shape']:12}{in_c:8.3f}{ratios}{half_error:12.1e}{single_error:12.1e}")
    return half_error <= MOST_HALF_ERROR and single_error <= MOST_SINGLE_ERROR


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "shapes", nargs="*", default=SHAPES, help="complex, or r2c:SHAPE"
    )
    parser.add_argument(
        "--bench", default="build/tcfft-bench", help="from 'make bench'"
    )
    options = parser.parse_args()
    if tcfft.backend() != "cuda" or not torch.cuda.is_available():
        parser.error("this needs a GPU, and the CUDA back end")
    command = [options.bench, "--no-peers", "--format", "csv", *options.shapes]
    report = subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True
    ).stdout

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}\n")
    print(
        "Microseconds on the host for a cached call, of 1024 points unless it says otherwise"
    )
    for label, work in small_calls():
        print(f"{label:44}{host_microseconds(work):6.1f}")
    print("\nTime on the GPU, as a multiple of the C library's in FP16")
    columns = ("tcfft half", "tcfft FP32", "torch half", "torch FP32")
    errors = f"{'half error':>12}{'FP32 error':>12}"
    print(f"{'shape':12}{'C, ms':>8}{''.join(f'{c:>13}' for c in columns)}{errors}")
    verdicts = [large_call(row) for row in csv.DictReader(report.splitlines())]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
