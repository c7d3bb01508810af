"""Measures one case: a row for each form of its layer."""

import contextlib
import math
import statistics
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, field

import torch
from python_calls import gpu_milliseconds, host_microseconds

from .errors import Check, Errors
from .layer import Case
from .steps import Problem

FORMS = ("torch", "override", "fast")
ROUNDS = 5


@dataclass
class Row:
    form: str
    verdict: str = "ok"  # or "WRONG", or "FAILED" for an exception
    errors: Errors = field(default_factory=dict)
    bounds: Errors = field(default_factory=dict)
    cpu_errors: Errors = field(default_factory=dict)  # PyTorch's in FP32
    ms: float | None = None
    host_ms: float | None = None  # close to `ms` if the GPU waits for the host
    ratio: float | None = None


@contextlib.contextmanager
def catching(row: Row) -> Iterator[None]:
    try:
        yield
    except Exception:  # noqa: BLE001
        traceback.print_exc()
        row.verdict = "FAILED"


def check_forms(case: Case, size: tuple[int, ...], device: str) -> list[Row]:
    """PyTorch's own errors on the device are shown, but not judged."""
    check = Check(case.layer, size)
    rows = [Row(form, cpu_errors=check.in_torch) for form in FORMS]
    for row in rows:
        with catching(row):
            row.errors = check.errors(row.form, device)
            if row.form != "torch":
                row.bounds = check.bounds(row.form)
            if not all(row.errors[n] <= b < math.inf for n, b in row.bounds.items()):
                row.verdict = "WRONG"
    return rows


def time_forms(case: Case, rows: list[Row], device: str) -> None:
    """The forms take turns, so that a drift of the clocks meets them all."""
    problem = Problem(case.layer, case.timed, device)
    samples: dict[str, list[float]] = {row.form: [] for row in rows}
    for turn in range(ROUNDS):
        for row in (row for row in rows if row.verdict != "FAILED"):
            with catching(row), problem.running(row.form, device) as step:
                if turn == 0:
                    if not all(x.isfinite().all() for x in step().values()):
                        row.verdict = "WRONG"
                    row.host_ms = host_microseconds(step, calls=4) / 1000
                samples[row.form].append(gpu_milliseconds(step))
    for row in (row for row in rows if row.verdict != "FAILED"):
        row.ms = statistics.median(samples[row.form])
        row.ratio = rows[0].ms and row.ms / rows[0].ms


def measure(case: Case, on_gpu: bool) -> list[Row]:
    if not on_gpu:
        return check_forms(case, case.emulated, "cpu")
    rows = check_forms(case, case.checked, "cuda")
    if any(row.verdict != "FAILED" for row in rows[1:]):
        time_forms(case, rows, "cuda")
        torch.cuda.empty_cache()
    return rows
