"""The package's copies of the headers' structs and constants are those of the released ABI."""

import struct
from pathlib import Path

import pytest

from tcfft import _abi, sparse, stencil

FACTS = [
    line.split() for line in (Path(__file__).parents[1] / "abi/released.txt").open()
]


def released_fields(name):
    fields = [
        fact for fact in FACTS if fact[0] == "field" and fact[1].startswith(name + ".")
    ]
    return {f[1].split(".")[1]: (int(f[2]), int(f[3])) for f in fields}


@pytest.mark.parametrize(
    ("name", "copy"),
    [
        ("tcfftProblem", _abi.Problem),
        ("tcfftInfo", _abi.Info),
        ("tcstencilProblem", stencil._Problem),
        ("tcstencilExecOptions", stencil._ExecOptions),
        ("tcsparseCloud", sparse._Cloud),
        ("tcsparseWindow", sparse._Window),
        ("tcsparseLayer", sparse._Layer),
    ],
)
def test_structs(name, copy):
    fields = {field: getattr(copy, field) for field, _ in copy._fields_}
    assert {
        n: (f.offset, f.size) for n, f in fields.items()
    }.items() <= released_fields(name).items()


def test_packed_options():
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
    ]
    offsets = [
        struct.calcsize(_abi.OPTIONS.format[:count]) for count in range(len(order))
    ]
    assert offsets == [released_fields("tcfftExecOptions")[name][0] for name in order]


def test_constants():
    released = {fact[1]: int(fact[2]) for fact in FACTS if fact[0] == "constant"}
    ours = {name: value for name, value in vars(_abi).items() if isinstance(value, int)}
    del ours["MOST_AXES"]
    ours |= {mode.upper(): value for mode, value in _abi.MODES.items()}
    assert ours == {name: released["TCFFT_" + name] for name in ours}
