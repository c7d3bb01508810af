"""Convolution against SciPy, and frames against PyTorch."""

import numpy as np
import pytest
import scipy.signal
import torch
from support import (
    CONVOLUTION_BOUND,
    HALF_CONVOLUTION_BOUND,
    assert_close,
    bound,
    bound_in,
    check_derivatives,
    convolution_bound_in,
    dtype_of,
    exact,
    noise,
)

import tcfft
import tcfft.torch


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    ("data", "taps", "axes"),
    [
        ((300,), (17,), None),
        ((20,), (64,), None),
        ((40,), (1,), None),
        ((2, 3, 100), (8,), None),
        ((2, 3, 100), (3, 8), -1),
        ((2, 50, 3), (1, 6, 3), 1),
        ((2, 3, 2, 40), (2, 1, 2, 5), -1),
        ((2, 20, 24), (4, 5), None),
        ((6, 7, 8), (3, 2, 3), None),
    ],
)
def test_convolution(library, data, taps, axes, mode, precision):
    x, h = library.array(noise(data)), library.array(noise(taps, seed=1))
    full_rank = exact(h).reshape((1,) * (x.ndim - h.ndim) + taps)
    wanted = scipy.signal.fftconvolve(exact(x), full_rank, mode, axes)
    got = tcfft.fftconvolve(x, h, mode, axes, precision=precision)
    assert type(got) is type(x)
    assert_close(got, wanted, convolution_bound_in(precision))


def test_a_bank_of_filters_on_one_signal(library):
    x, h = library.array(noise((1, 90))), library.array(noise((3, 9)))
    wanted = scipy.signal.fftconvolve(exact(x), exact(h), axes=1)
    assert_close(tcfft.fftconvolve(x, h, axes=1), wanted, CONVOLUTION_BOUND)


@pytest.mark.parametrize(
    ("data", "taps"),
    [
        ("complex64", "complex64"),
        ("complex64", "float16"),
        ("float32", "complex64"),
        ("float16", "float32"),
        ("int16", "int8"),
    ],
)
def test_convolution_types_and_strides(library, data, taps):
    x = library.array((noise((200, 3), "c" in data) * 100).astype(data), data).T
    h = library.array((noise((18,), "c" in taps, 1) * 9).astype(taps), taps)[::2]
    got = tcfft.fftconvolve(x, h)
    most = HALF_CONVOLUTION_BOUND if data in ("float16", "int16") else CONVOLUTION_BOUND
    assert_close(got, scipy.signal.fftconvolve(exact(x), exact(h)[None]), most)
    assert (dtype_of(got) == "float16") == (library.is_torch and data == "float16")


def test_circular_convolution_reads_each_call_s_taps(library):
    x = library.array(noise((2, 128), True))
    for seed in (1, 2):
        h = noise((128,), True, seed).astype(np.complex64)
        wanted = np.fft.ifft(np.fft.fft(exact(x)) * np.fft.fft(exact(h)))
        assert_close(tcfft.fftconvolve(x, h, "circular"), wanted, CONVOLUTION_BOUND)


FRAMINGS = [
    {"n_fft": 64},
    {"n_fft": 400, "hop_length": 160, "window": 400},
    {"n_fft": 64, "hop_length": 10, "win_length": 41, "window": 41, "normalized": True},
    {"n_fft": 32, "hop_length": 8, "win_length": 20},
    {"n_fft": 45, "hop_length": 15, "window": 45},
    {"n_fft": 64, "hop_length": 24, "window": 64, "center": False},
    {"n_fft": 32, "hop_length": 16, "window": 32, "onesided": False},
]


def with_windows(library, options):
    """The options for us and for PyTorch."""
    size = options.get("window")
    flat = np.ones(options.get("win_length", options["n_fft"]))
    values = np.hamming(size).astype(np.float32) if size else flat
    ours = {**options, "window": library.array(values) if size else None}
    return ours, {**options, "window": torch.tensor(exact(values))}


def torch_stft(x, **options):
    return torch.stft(torch.tensor(exact(x)), **options, return_complex=True)


@pytest.mark.parametrize("pad_mode", ["reflect", "constant"])
@pytest.mark.parametrize("options", FRAMINGS)
def test_stft_and_power(library, options, pad_mode, precision):
    ours, theirs = with_windows(library, {**options, "pad_mode": pad_mode})
    ours["precision"] = precision
    x = library.array(noise((2, 600)))
    wanted, most = torch_stft(x, **theirs), bound_in(precision, options["n_fft"])
    assert_close(tcfft.stft(x, **ours), wanted, most)
    assert_close(tcfft.power_spectrum(x, **ours), wanted.abs() ** 2, 2 * most)
    mean = tcfft.power_spectrum(x, **ours, average=True)
    assert_close(mean, (wanted.abs() ** 2).mean(-1), 2 * most)


@pytest.mark.filterwarnings("ignore:The length of signal is shorter")
@pytest.mark.parametrize("length", [None, 333, 900])
@pytest.mark.parametrize("options", FRAMINGS)
def test_istft(library, options, length, precision):
    ours, theirs = with_windows(library, options)
    if length == 900 and "win_length" in options:
        length = 600  # Past that, the padded window covers nothing.
    spectra = library.array(exact(torch_stft(noise((2, 600)), **theirs)))
    wanted = torch.istft(torch.tensor(exact(spectra)), **theirs, length=length)
    got = tcfft.istft(spectra, **ours, length=length, precision=precision)
    assert_close(got, wanted, 2 * bound_in(precision, options["n_fft"]))


@pytest.mark.parametrize("is_complex", [False, True])
def test_there_and_back_on_a_strided_batch(library, is_complex):
    x = library.permute(library.array(noise((300, 3, 2), is_complex)), (2, 1, 0))
    window = np.hanning(65)[:-1]
    spectra = tcfft.stft(x, 64, 16, window=window)
    assert tuple(spectra.shape) == (2, 3, 64 if is_complex else 33, 19)
    back = tcfft.istft(
        spectra, 64, 16, window=window, length=300, return_complex=is_complex
    )
    assert_close(back, x, 2 * bound(64))


def test_a_changed_window_is_noticed(library):
    x, window = library.array(noise((200,))), library.array(np.ones(32))
    before = exact(tcfft.stft(x, 32, window=window))
    window *= 2
    assert_close(tcfft.stft(x, 32, window=window), 2 * before, bound(32))


@pytest.mark.parametrize("dtype", ["float16", "int16"])
def test_power_of_a_whole_row_is_fp32(library, dtype):
    power = tcfft.power_spectrum(library.array(np.ones((2, 1024)), dtype))
    wanted = np.zeros((2, 513))
    wanted[:, 0] = 1024**2
    assert dtype_of(power) == "float32"
    assert_close(power, wanted, 2e-3)


@pytest.mark.parametrize(
    ("x", "taps"),
    [(1e17, 1e17), (3e38, 1e-10), (1e-10, 3e38), (1e-37, 1e20), (1e-18, 1e-18)],
)
@pytest.mark.parametrize("turn", [1, 1j])
def test_long_taps_keep_the_range_of_fp32(library, x, taps, turn, precision):
    x, taps = library.array(np.full(100, x * turn)), library.array(np.full(5000, taps))
    wanted = np.convolve(exact(x), exact(taps))
    got = tcfft.fftconvolve(x, taps, precision=precision)
    assert_close(got, wanted, convolution_bound_in(precision))


def test_a_convolution_with_a_gradient_keeps_each_row_s_range(tensors):
    heights = np.array([[1e17], [1e-30]])
    x = tensors.array(np.ones((2, 300)) * heights).requires_grad_()
    taps = tensors.array(np.full(200, 1e17))
    got = tcfft.fftconvolve(x, taps)
    for row in range(2):
        wanted = np.convolve(exact(x[row]), exact(taps))
        assert_close(got[row], wanted, CONVOLUTION_BOUND)
    got.sum().backward()
    assert_close(x.grad, np.full((2, 300), 2e19), CONVOLUTION_BOUND)


@pytest.mark.parametrize(
    ("height", "tap", "pull"),
    [(1e-3, 0, 1e-12), (1e17, 1e17, 1e4), (1e-20, 1e-20, 1e-6)],
)
def test_the_gradient_of_taps_keeps_its_range(tensors, height, tap, pull):
    x = tensors.array(np.full(500, height))
    taps = tensors.array(np.full(33, tap)).requires_grad_()
    (tcfft.fftconvolve(x, taps) * pull).sum().backward()
    assert_close(taps.grad, np.full(33, 500 * height * pull), CONVOLUTION_BOUND)


@pytest.mark.parametrize("is_complex", [False, True])
def test_taps_in_double_precision_and_scipy_s_names(library, is_complex):
    x, taps = (
        library.array(noise((300,))),
        scipy.signal.firwin(9, 0.2) * (1j if is_complex else 1),
    )
    wanted = scipy.signal.fftconvolve(exact(x), taps)
    for form in (taps, library.array(taps, taps.dtype.name)):
        got = tcfft.fftconvolve(in1=x, in2=form)
        assert dtype_of(got) == ("complex64" if is_complex else "float32")
        assert_close(got, wanted, CONVOLUTION_BOUND)


@pytest.mark.parametrize("function", [tcfft.fftconvolve, tcfft.correlate])
@pytest.mark.parametrize("shapes", [((0,), (3,)), ((5,), (0,)), ((4, 0), (2, 2))])
def test_an_empty_operand_gives_scipy_s_empty_result(library, function, shapes):
    got = function(*(library.array(np.ones(shape)) for shape in shapes))
    assert (tuple(got.shape), dtype_of(got)) == ((0,), "float32")


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("shapes", [((200,), (8,)), ((30,), (71,)), ((20, 31), (5, 4))])
def test_correlate(library, shapes, is_complex, mode):
    x, taps = (library.array(noise(shape, is_complex)) for shape in shapes)
    wanted = scipy.signal.correlate(exact(x), exact(taps), mode, "direct")
    assert_close(tcfft.correlate(x, taps, mode), wanted, CONVOLUTION_BOUND)


@pytest.mark.parametrize("dtype", ["float32", "complex32"])
def test_correlate_is_a_network_s_convolution(tensors, dtype):
    shapes, is_half = ((2, 3, 50), (3, 9)), dtype == "complex32"
    check_derivatives(
        tensors,
        lambda x, h: tcfft.torch.correlate(x, h, "valid", dim=-1),
        lambda x, h: torch.nn.functional.conv1d(x, h.conj()[:, None], groups=3),
        [tensors.array(noise(shape, is_half), dtype) for shape in shapes],
        convolution_bound_in("half" if is_half else None),
    )
