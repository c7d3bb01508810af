"""SciPy, with tcFFT as its back end, against SciPy alone."""

import subprocess
import sys

import numpy as np
import pytest
import scipy.fft
import torch
from scipy import signal
from support import CONVOLUTION_BOUND, Library, assert_close, bound, exact, noise

import tcfft
from tcfft.scipy_fft import tally

FFTS = "fft", "ifft", "rfft", "irfft", "hfft", "ihfft"
NAMES = [name + rank for name in FFTS for rank in ("", "2", "n")]
NAMES += ["dct", "idct", "dctn", "idctn"]
REAL = noise((4, 6, 10)).astype(np.float32)
COMPLEX = noise((4, 6, 10), True).astype(np.complex64)


@pytest.fixture(autouse=True)
def empty_tally():
    tally.clear()


def on_tcfft(function, *arguments, **options):
    with scipy.fft.set_backend(tcfft.scipy_fft, only=True):
        return function(*arguments, **options)


def check_taken(name, x, **options):
    function = getattr(scipy.fft, name)
    got = on_tcfft(function, x=x, **options)
    assert (tally.taken, tally.declined) == ({name: 1}, {})
    assert (type(got), got.dtype) == (np.ndarray, function(x.copy(), **options).dtype)
    assert_close(got, function(exact(x), **options), bound(4, 6, 10))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("dtype", ["float16", "float32", "complex64"])
def test_types_and_digits_are_scipys(name, dtype):
    x = COMPLEX if dtype == "complex64" else REAL.astype(dtype)
    if dtype == "complex64" and name.startswith(("rfft", "ihfft")):
        with pytest.raises(TypeError, match="x must be a real sequence"):
            on_tcfft(getattr(scipy.fft, name), x)
    else:
        check_taken(name, x)


@pytest.mark.parametrize(
    "name, x, options",
    [
        ("fft", COMPLEX, {"n": np.int64(7), "axis": 1, "workers": -1, "plan": None}),
        ("ifft", COMPLEX[::-1, :, ::2], {"norm": "ortho", "overwrite_x": True}),
        ("fft", REAL.astype(">f4"), {"workers": 2}),
        ("rfft", REAL[:0], {}),
        ("fftn", COMPLEX, {"s": 12, "axes": 1}),
        ("fftn", COMPLEX, {"s": np.array([-1, 8])}),
        ("rfft2", REAL, {"axes": None, "norm": "forward"}),
        ("irfftn", COMPLEX, {"s": (-1, -1), "axes": [2, 0]}),
        ("hfftn", COMPLEX, {"s": (5, -1), "norm": "ortho"}),
        ("hfft", COMPLEX, {"n": 7, "norm": "forward"}),
        ("ihfft2", REAL, {"s": (3, 7), "axes": (2, 0)}),
        ("dct", REAL, {"type": 3, "n": 5, "norm": "ortho", "orthogonalize": False}),
        ("idctn", REAL, {"s": (-1, 3), "axes": range(2), "overwrite_x": True}),
    ],
)
def test_scipys_arguments(name, x, options):
    check_taken(name, x.copy() if options.get("overwrite_x") else x, **options)


@pytest.mark.parametrize(
    "name, x, options, reason",
    [
        ("fft", exact(REAL), {}, "float64"),
        ("ifft", exact(COMPLEX), {}, "complex128"),
        ("rfft", REAL.astype(np.longdouble), {}, np.dtype(np.longdouble).name),
        ("fft", np.arange(4, dtype=np.int8), {}, "int8"),
        ("dct", [1.0, 2.0], {}, "list"),
        ("fft", torch.ones(4), {}, "Tensor"),
        ("fftn", REAL, {"axes": ()}, "axes"),
        ("fft", REAL[..., :0], {"n": 4}, "0 values"),
        ("dct", REAL, {"type": 4}, "type is 4"),
        ("dct", COMPLEX, {"orthogonalize": True}, "orthogonalize"),
        ("dst", REAL, {}, "no such transform"),
        ("fht", REAL, {"dln": 0.1, "mu": 0}, "no such transform"),
    ],
)
def test_the_rest_goes_to_scipy(name, x, options, reason):
    function = getattr(scipy.fft, name)
    got, wanted = on_tcfft(function, x, **options), function(x, **options)
    assert got.dtype == wanted.dtype
    assert np.array_equal(got, wanted)
    assert not tally.taken
    assert str(tally).startswith(f"{name}: 1 passed on")
    assert reason in str(tally)


@pytest.mark.parametrize(
    "name, options",
    [
        ("fft", {"n": 0}),
        ("fft", {"n": -1}),
        ("fft", {"n": 10.0}),
        ("fft", {"axis": 3}),
        ("fft", {"axis": None}),
        ("fft", {"norm": "unit"}),
        ("fft", {"workers": 0}),
        ("fft", {"workers": -(10**6)}),
        ("fft", {"plan": object()}),
        ("fft", {"precision": "half"}),
        ("fftn", {"s": (None, 4)}),
        ("fftn", {"axes": (0, 0)}),
        ("fftn", {"s": (2, 2, 2, 2)}),
        ("fft2", {"s": (2,)}),
        ("rfftn", {"axes": ()}),
        ("dct", {"type": 5}),
        ("dct", {"type": 2.0}),
        ("dct", {"orthogonalize": "yes"}),
    ],
)
def test_errors_are_scipys(name, options):
    function = getattr(scipy.fft, name)
    with pytest.raises(Exception) as theirs:
        function(REAL, **options)
    with pytest.raises(theirs.type) as ours:
        on_tcfft(function, REAL, **options)
    assert (ours.type, str(ours.value)) == (theirs.type, str(theirs.value))


def test_as_the_global_back_end_in_a_new_process():
    program = """
import sys, numpy as np, tcfft, tcfft.scipy_fft
assert not {"scipy", "torch"} & set(sys.modules)
import scipy.fft
scipy.fft.set_global_backend(tcfft.scipy_fft, only=True)
for dtype in "float32", "float64", "float32":
    print(scipy.fft.fft(np.ones(4, dtype)).dtype)
print(tcfft.scipy_fft.tally)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.splitlines() == [
        "complex64",
        "complex128",
        "complex64",
        "fft: 2 on tcFFT",
        "fft: 1 passed on, since the input is float64",
    ]


def hann(x, n=64):
    return signal.get_window("hann", n).astype(x.dtype)


# With a named window, or stft's padding, SciPy itself may turn the frames to float64.
JOBS = {
    "fftconvolve": lambda x: signal.fftconvolve(x, x[:31]),
    "fftconvolve, 2D": lambda x: signal.fftconvolve(*[x.reshape(20, 30)] * 2, "same"),
    "oaconvolve": lambda x: signal.oaconvolve(x, x[:9]),
    "correlate": lambda x: signal.correlate(x + 1j * x[::-1], x[:50], method="fft"),
    "welch": lambda x: signal.welch(x, window=hann(x))[1],
    "periodogram": lambda x: signal.periodogram(x, window=hann(x, 600))[1],
    "spectrogram": lambda x: signal.spectrogram(x, nperseg=64)[2],
    "stft": lambda x: signal.stft(x, nperseg=64, padded=False)[2],
    "istft": lambda x: signal.istft(signal.stft(x, nperseg=64, padded=False)[2])[1],
    "ShortTimeFFT": lambda x: signal.ShortTimeFFT(hann(x), 32, 1.0).stft(x),
    "hilbert": signal.hilbert,
    "resample": lambda x: signal.resample(x, 450),
}


@pytest.mark.parametrize("name", JOBS)
def test_scipy_signal_runs_on_it(name):
    job, x = JOBS[name], noise((600,)).astype(np.float32)
    got = on_tcfft(job, x)
    assert tally.taken and not tally.declined, str(tally)
    assert got.dtype == job(x).dtype
    assert_close(got, job(exact(x)), CONVOLUTION_BOUND)


@pytest.mark.gpu
@pytest.mark.parametrize("name", ["rfft2", "hfft", "dct"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_cupys_arrays_stay_on_the_gpu(name, dtype):
    function, x = getattr(scipy.fft, name), Library("cupy").array(REAL, dtype)
    got = on_tcfft(function, x)
    assert (type(got), got.dtype) == (type(x), function(x.get()).dtype)
    assert tally.taken[name] == (dtype == "float32")
    assert_close(got, function(exact(x)), bound(6, 10))
