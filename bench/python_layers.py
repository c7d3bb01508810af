"""Times and checks well-known layers, forward and backward, in three forms: PyTorch's FP32, the same
code under tcfft.torch.override(), and written with tcfft.torch. The emulator only checks small ones."""

import argparse
import csv
import multiprocessing
import statistics
import sys
import traceback
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import torch
from torch_layers import CASES
from torch_layers.errors import Errors
from torch_layers.rows import FORMS, Row, measure

import tcfft

TARGETS = {"override": (0.85, 1.05), "fast": (0.6, 0.9)}  # geometric mean, worst
COLUMNS = "layer,size,form,verdict,ms,host_ms,ratio,errors,bounds,torch_cpu_errors"


def measure_named(name: str, on_gpu: bool) -> list[Row]:
    return measure(CASES[name], on_gpu)


def measure_all(names: list[str], on_gpu: bool) -> Iterator[tuple[str, list[Row]]]:
    """In another process, replaced after a failure: a fault on the GPU spoils all later calls."""
    waiting = list(names)
    while waiting:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            while waiting:
                name = waiting.pop(0)
                try:
                    rows = worker.submit(measure_named, name, on_gpu).result()
                except Exception:  # noqa: BLE001
                    traceback.print_exc()
                    rows = [Row(form, "FAILED") for form in FORMS]
                yield name, rows
                if any(row.verdict == "FAILED" for row in rows):
                    break


def figures(row: Row) -> list[str]:
    return ["" if x is None else f"{x:.3f}" for x in (row.ms, row.host_ms, row.ratio)]


def listed(errors: Errors) -> str:
    return " ".join(f"{name}={error:.2e}" for name, error in errors.items())


def line(name: str, row: Row) -> str:
    errors = ", ".join(
        f"{of} {error:.1e}" + (f" ({row.bounds[of]:.1e})" if row.bounds else "")
        for of, error in row.errors.items()
    )
    times = "".join(f"{figure:>9}" for figure in figures(row))
    return f"{name:12}{row.form:9}{times}  {row.verdict:8}{errors}"


def record(name: str, row: Row, on_gpu: bool) -> list[str]:
    size = "x".join(map(str, CASES[name].timed if on_gpu else CASES[name].emulated))
    errors = map(listed, (row.errors, row.bounds, row.cpu_errors))
    return [name, size, row.form, row.verdict, *figures(row), *errors]


def summary(results: list[tuple[str, Row]]) -> Iterator[str]:
    for form, (mean, most) in TARGETS.items():
        own = [(name, row) for name, row in results if row.form == form]
        ratios = sorted(((row.ratio, n) for n, row in own if row.ratio), reverse=True)
        if ratios:
            worst = ", ".join(f"{name} {ratio:.3f}" for ratio, name in ratios[:3])
            yield (
                f"{form}: {statistics.geometric_mean(r for r, _ in ratios):.3f} in the "
                f"geometric mean of {len(ratios)} of {len(own)} (target {mean}); "
                f"worst {worst} (target {most})"
            )
    bad = [f"{name} {row.form}" for name, row in results if row.verdict != "ok"]
    yield f"Wrong or failed: {', '.join(bad) or 'none'}"


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("layers", nargs="*", help=f"of {', '.join(CASES)}")
    parser.add_argument("--csv", type=Path, default=Path("build/layers.csv"))
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.layers if name not in CASES]:
        parser.error(f"no layer is called {unknown[0]}: try {', '.join(CASES)}")
    on_gpu = tcfft.backend() == "cuda"
    if on_gpu and not torch.cuda.is_available():
        parser.error("this needs a GPU, or TCFFT_BACKEND=emulator")

    machine = torch.cuda.get_device_name() if on_gpu else "The emulator, so no times"
    print(f"{machine}; PyTorch {torch.__version__}")
    print("Errors are relative L2, of the result and each gradient (and the bound).\n")
    print(f"{'layer':12}{'form':9}{'ms':>9}{'host ms':>9}{'ratio':>9}", flush=True)
    results = []
    options.csv.parent.mkdir(parents=True, exist_ok=True)
    with options.csv.open("w", buffering=1) as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS.split(","))
        for name, rows in measure_all(options.layers or list(CASES), on_gpu):
            for row in rows:
                print(line(name, row), flush=True)
                table.writerow(record(name, row, on_gpu))
                results.append((name, row))
    print("", *summary(results), sep="\n")
    return 0 if all(row.verdict == "ok" for _, row in results) else 1


if __name__ == "__main__":
    sys.exit(main())
