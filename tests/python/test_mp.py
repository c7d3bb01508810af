"""tcfft.mp, on ranks that mpirun starts. The checks are in on_ranks.py."""

import fcntl
import re
import subprocess
import sys
from pathlib import Path

import pytest

import tcfft.mp
from tcfft import _library

ROOT = Path(__file__).parents[2]


def run_on_ranks(ranks, *arguments):
    # With -m mpi4py, an exception ends every rank.
    command = ["-n", str(ranks), sys.executable, "-m", "mpi4py", *arguments]
    run = subprocess.run(
        ["timeout", "600", ROOT / "examples/mp/mpirun-here", *command],
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


@pytest.mark.parametrize(
    ("ranks", "transport"),
    [
        (2, "mpi"),
        (3, "mpi-host"),
        pytest.param(2, "nccl", marks=pytest.mark.gpu),
    ],
)
def test_on_ranks(library, ranks, transport):
    script = ROOT / "tests/python/on_ranks.py"
    assert run_on_ranks(ranks, script, library.name, transport).count("passed") == ranks


@pytest.mark.gpu
@pytest.mark.parametrize(("ranks", "transport"), [(1, "mpi"), (2, "mpi"), (2, "nccl")])
def test_large_boxes(ranks, transport, tmp_path_factory):
    with (tmp_path_factory.getbasetemp().parent / "large-boxes").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Together they would not fit.
        script = ROOT / "tests/python/large_on_ranks.py"
        assert run_on_ranks(ranks, script, transport).count("passed") == ranks


def test_the_manuals_example():
    page = (ROOT / "docs/distributed.md").read_text()
    code = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    peak = "\nassert plan.spectrum_box[1].start or round(abs(spectrum[0, 0, 0])) == 512"
    run_on_ranks(4, "-c", code + peak)


def test_a_package_without_mpi_says_what_to_install(monkeypatch, tmp_path):
    tcfft.backend()
    monkeypatch.setattr(_library, "FOLDER", tmp_path)
    with pytest.raises(tcfft.Error, match="libopenmpi-dev"):
        tcfft.mp._library.__wrapped__()
