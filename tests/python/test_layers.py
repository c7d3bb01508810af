"""The benchmark of layers, as it runs without a GPU."""

import csv
import importlib
import math
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import tcfft

BENCH = Path(__file__).parents[2] / "bench"

pytestmark = pytest.mark.skipif(
    tcfft.backend() != "emulator", reason="with a GPU, the benchmark is its own test"
)


@pytest.fixture
def program(monkeypatch):
    monkeypatch.syspath_prepend(BENCH)
    return importlib.import_module("python_layers")


def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_every_layer_is_right_in_every_form(program, tmp_path):
    table = tmp_path / "layers.csv"
    command = [sys.executable, "-B", BENCH / "python_layers.py", "--csv", table]
    subprocess.run(command, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
    rows = read(table)
    assert [(row["layer"], row["form"]) for row in rows] == [
        (name, form) for name in program.CASES for form in ("torch", "override", "fast")
    ]
    assert {(row["verdict"], row["ms"]) for row in rows} == {("ok", "")}


def verdicts(program, **changes):
    case = program.CASES["fnet"]
    changed = replace(case, layer=replace(case.layer, **changes))
    return [row.verdict for row in program.measure(changed, on_gpu=False)]


@pytest.mark.parametrize(
    ("spoil", "verdict"),
    [
        (lambda y: y, "ok"),
        (lambda y: y + y.detach() / 100, "WRONG"),
        (lambda y: y + (y - y.detach()) / 100, "WRONG"),
        (lambda y: y * math.nan, "WRONG"),
        (lambda y: y.no_such_method(), "FAILED"),
    ],
    ids=["nothing", "result", "gradient", "nan", "exception"],
)
def test_a_spoilt_form_is_noticed(program, spoil, verdict):
    fast = program.CASES["fnet"].layer.fast
    assert verdicts(program, fast=lambda x: spoil(fast(x))) == ["ok", "ok", verdict]


@pytest.mark.parametrize(
    "plain",
    [
        lambda x: torch.fft.fft2(x.double()).real.to(x.dtype),
        lambda x: torch.ops.aten.fft_fft2(x).real,
    ],
    ids=["declined", "unseen"],
)
def test_an_fft_that_stays_in_pytorch_is_noticed(program, plain):
    assert verdicts(program, plain=plain) == ["ok", "FAILED", "ok"]


def test_it_goes_on_after_a_failing_layer(program, monkeypatch, tmp_path, capsys):
    """The process that measures has its own table, without this name."""
    monkeypatch.setitem(program.CASES, "absent", program.CASES["fnet"])
    assert program.main(["absent", "fnet", f"--csv={tmp_path / 'a.csv'}"]) == 1
    assert [r["verdict"] for r in read(tmp_path / "a.csv")] == 3 * ["FAILED"] + 3 * [
        "ok"
    ]
    assert "Wrong or failed: absent torch, absent override" in capsys.readouterr().out


def test_times_become_ratios_and_a_summary(program, monkeypatch):
    rows, results = importlib.import_module("torch_layers.rows"), []
    monkeypatch.setattr(rows, "host_microseconds", lambda step, calls: 500)
    for name, times in [("fnet", [2, 1, 0.5]), ("coils", [1, 2, 1])]:
        clock = iter(times * rows.ROUNDS)
        monkeypatch.setattr(rows, "gpu_milliseconds", lambda _, c=clock: next(c))
        case, timed = program.CASES[name], [rows.Row(form) for form in rows.FORMS]
        rows.time_forms(replace(case, timed=case.emulated), timed, "cpu")
        results += [(name, row) for row in timed]
    assert program.record(*results[1], on_gpu=True)[4:7] == ["1.000", "0.500", "0.500"]
    override, fast, wrong = program.summary(results)
    assert override.startswith("override: 1.000 in the geometric mean of 2 of 2")
    assert "worst coils 2.000, fnet 0.500" in override
    assert fast.startswith("fast: 0.500 ")
    assert wrong == "Wrong or failed: none"
