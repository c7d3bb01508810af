"""The package's copies of the headers' structs and constants are the same as the headers'."""

import struct
import subprocess
from pathlib import Path

import pytest

from tcfft import _abi, _sparse_abi, mp, stencil

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def facts():
    """As in the record of the released ABI, which lacks what was added since."""
    headers = [
        f"include/{name}.h" for name in ("tcfft", "tcfft_mp", "tcstencil", "tcsparse")
    ]
    text = subprocess.check_output(
        ["tests/abi/describe", *headers], cwd=ROOT, text=True
    )
    return [line.split() for line in text.splitlines()]


def fields_of(facts, name):
    fields = [
        fact for fact in facts if fact[0] == "field" and fact[1].startswith(name + ".")
    ]
    return {f[1].split(".")[1]: (int(f[2]), int(f[3])) for f in fields}


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("tcfftProblem", _abi.Problem),
        ("tcfftInfo", _abi.Info),
        ("tcfftMpOptions", mp._Options),
        ("tcfftMpBox", mp._Box),
        ("tcfftMpInfo", mp._Info),
        ("tcstencilProblem", stencil._Problem),
        ("tcstencilExecOptions", stencil._ExecOptions),
        ("tcsparseCloud", _sparse_abi.Cloud),
        ("tcsparseWindow", _sparse_abi.Window),
        ("tcsparseLayer", _sparse_abi.Layer),
        ("tcsparseGradients", _sparse_abi.Gradients),
    ],
)
def test_structs(facts, name, copy):
    fields = {field: getattr(copy, field) for field, _ in copy._fields_}
    assert {n: (f.offset, f.size) for n, f in fields.items()}.items() <= fields_of(
        facts, name
    ).items()


def test_packed_options(facts):
    order = [
        "size",
        "flags",
        "stream",
        "workArea",
        "scale",
        "batch",
        "filter",
        "overflowFlag",
        "signalLength",
        "frames",
        "window",
        "secondInput",
        "inputGate",
        "outputGate",
    ]
    offsets = [
        struct.calcsize(_abi.OPTIONS.format[:count]) for count in range(len(order))
    ]
    assert offsets == [fields_of(facts, "tcfftExecOptions")[name][0] for name in order]


def test_constants(facts):
    theirs = {fact[1]: int(fact[2]) for fact in facts if fact[0] == "constant"}
    ours = {name: value for name, value in vars(_abi).items() if isinstance(value, int)}
    del ours["MOST_AXES"]
    ours |= {mode.upper(): value for mode, value in _abi.MODES.items()}
    ours |= {f"PRECISION_{name.upper()}": v for name, v in _abi.PRECISIONS.items()}
    assert ours == {name: theirs["TCFFT_" + name] for name in ours}
