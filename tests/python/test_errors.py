"""Bad calls raise, and say why."""

import os
import pickle
import subprocess
import sys

import jax
import numpy as np
import pytest
import torch

import tcfft


@pytest.mark.parametrize(
    ("dtype", "advice"), [("float64", "float32"), ("complex128", "complex64")]
)
def test_double_precision_is_refused_with_advice(library, dtype, advice):
    x = library.array(np.ones(16), dtype)
    narrow = library.array(np.ones(16))
    calls = [
        lambda: tcfft.fft(x),
        lambda: tcfft.stft(x, 4),
        lambda: tcfft.fftconvolve(x, narrow),
    ]
    for call in calls:
        with pytest.raises(
            TypeError, match=rf"is {dtype}.*astype\('{advice}'\).*torch\.{advice}"
        ):
            call()


def mel(x, filters, **options):
    return tcfft.mel_spectrogram(x, 6, window=None, filters=filters, **options)


def bank(x, **options):
    return tcfft.channelize(x, 4, [1.0] * 8, **options)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: tcfft.fft(x, 0), ValueError, "length of 0"),
        (lambda x: tcfft.fft(x, -1), ValueError, "length of -1"),
        (lambda x: tcfft.fft(x, 2.5), TypeError, "integer"),
        (lambda x: tcfft.fft(x, 2**64 + 8), ValueError, "cannot be"),
        (lambda x: tcfft.fft(x[:, :0]), ValueError, "0 values"),
        (lambda x: tcfft.irfft(x[:, :1]), ValueError, "length of 0"),
        (lambda x: tcfft.fft(x, axis=2), IndexError, "axis 2 is out of bounds"),
        (lambda x: tcfft.fft(x, axis=None), TypeError, "integer"),
        (lambda x: tcfft.fft(x, axis=(0, 1)), TypeError, "integer"),
        (lambda x: tcfft.fft(x[0, 0]), IndexError, "dimension 0"),
        (lambda x: tcfft.fft(x, norm="unit"), ValueError, "norm is 'unit'"),
        (lambda x: tcfft.fftn(x, axes=(1, -1)), ValueError, "each once"),
        (lambda x: tcfft.fft2(x, s=(8,)), ValueError, "s has 1 lengths"),
        (lambda x: tcfft.rfft(x * 1j), TypeError, "real values"),
        (
            lambda x: tcfft.fftconvolve(x, x[0], "middle"),
            ValueError,
            "mode is 'middle'",
        ),
        (lambda x: tcfft.fftconvolve(x[0], x), ValueError, "taps has 2 axes"),
        (
            lambda x: tcfft.fftconvolve(x.T, x[0], "circular"),
            ValueError,
            "16 circular taps",
        ),
        (lambda x: tcfft.fftconvolve(x, in1=x, in2=x), TypeError, "either x or in1"),
        (lambda x: tcfft.fftconvolve(x), TypeError, "either taps or in2"),
        (lambda x: tcfft.correlate(x, x, "circular"), ValueError, "mode is 'circular'"),
        (
            lambda x: tcfft.correlate(x, x, "full", "fast"),
            ValueError,
            "method is 'fast'",
        ),
        (lambda x: tcfft.fft(x, centered="both"), ValueError, "centered is 'both'"),
        (
            lambda x: tcfft.fft(x, centred=True),
            TypeError,
            "no keyword argument 'centred'",
        ),
        (lambda x: tcfft.rfft(x, crop=10), ValueError, r"crop is \(10,\).*\(9,\)"),
        (lambda x: tcfft.fft(x, crop=0), ValueError, r"crop is \(0,\)"),
        (lambda x: tcfft.fft2(x, crop=2), ValueError, "each transformed axis"),
        (lambda x: tcfft.fft(x, packing="nibbles"), ValueError, "packing is 'nibbles'"),
        (lambda x: tcfft.fft(x, packing="pairs"), ValueError, "samples, 2"),
        (lambda x: tcfft.fft(x, out=x), ValueError, "out is float32 .* complex64"),
        (lambda x: tcfft.rfft(x, out=x * 1j), ValueError, r"\(4, 16\), .* \(4, 9\)"),
        (lambda x: tcfft.ihfft(x * 1j), TypeError, "real values"),
        (lambda x: tcfft.hfft(x, norm="unit"), ValueError, "norm is 'unit'"),
        (lambda x: tcfft.stft(x, 8, align_to_window=True), ValueError, "center=False"),
        (lambda x: tcfft.fftconvolve(x, x.T, "valid"), ValueError, "fit in the other"),
        (
            lambda x: tcfft.fftconvolve(x, x[:3], axes=1),
            ValueError,
            "axis 0 is not convolved",
        ),
        (
            lambda x: tcfft.fftconvolve(x, x[0], input_gate=x[0]),
            ValueError,
            r"input_gate .* x's shape \(4, 16\)",
        ),
        (
            lambda x: tcfft.fftconvolve(x, x[0], output_gate=x),
            ValueError,
            r"output_gate .* result's shape \(4, 31\)",
        ),
        (
            lambda x: tcfft.fftconvolve(x, x[0], input_gate=x * 1j),
            ValueError,
            "must be real",
        ),
        (lambda x: mel(x, x), ValueError, r"\(4, 16\), but .* \(bands, 4\)"),
        (lambda x: mel(x, x[0, :4]), ValueError, r"shape \(4,\), but"),
        (lambda x: mel(x, x[:0, :4]), ValueError, r"shape \(0, 4\), but"),
        (lambda x: mel(x, x[:, :4] * 1j), ValueError, "filters is complex64"),
        (lambda x: mel(x, np.full((1, 4), np.nan)), ValueError, "must be finite"),
        (lambda x: mel(x, x[:, :4], log_floor=0), ValueError, "log_floor is 0"),
        (lambda x: mel(x, x[:, :4], log_floor=-10), ValueError, "such as 1e-10"),
        (lambda x: tcfft.cross_spectrum(x, x[0], 8), ValueError, "one type and shape"),
        (lambda x: tcfft.cross_spectrum(x, x * 1j, 8), ValueError, "y is complex64"),
        (lambda x: tcfft.channelize(x, 0, x[0]), ValueError, "channels is 0"),
        (lambda x: tcfft.channelize(x, 2.5, x[0]), TypeError, "integer"),
        (lambda x: tcfft.channelize(x, 4, x), ValueError, "taps must be real and 1D"),
        (lambda x: tcfft.channelize(x, 4, x[0, :0]), ValueError, "0 taps"),
        (lambda x: tcfft.channelize(x.T, 4, x[0]), ValueError, "16 taps for samples"),
        (lambda x: bank(x, packing="iq"), ValueError, "packing is 'iq'"),
        (lambda x: bank(x, packing="pairs"), ValueError, "samples, 2"),
        (lambda x: bank(x, packing="nibbles"), TypeError, "int8 or uint8"),
        (lambda x: bank(x, offset=1), TypeError, "an offset is for int8"),
        (lambda x: bank(x, int8_scale=0), ValueError, "int8_scale is 0"),
        (lambda x: tcfft.stft(x, 32, center=False), ValueError, "need 32 samples"),
        (lambda x: tcfft.stft(x, 32), ValueError, "need 17 samples"),
        (lambda x: tcfft.stft(x, 8, 0), ValueError, "hop_length 0"),
        (lambda x: tcfft.stft(x, 8, window=x[0]), ValueError, "length is 16"),
        (lambda x: tcfft.stft(x, 8, 2, 8, x[0, :4]), ValueError, "has 4 values"),
        (lambda x: tcfft.stft(x, 8, window=x), ValueError, "real and 1D"),
        (lambda x: tcfft.stft(x, 8, pad_mode="edge"), ValueError, "pad_mode is 'edge'"),
        (lambda x: tcfft.stft(x * 1j, 8, onesided=True), ValueError, "one-sided"),
        (lambda x: tcfft.istft(x, 8), ValueError, r"not \(\.\.\., 5, frames\)"),
        (lambda x: tcfft.istft(x, 6, 7), ValueError, "hop_length of at most"),
        (
            lambda x: tcfft.istft(x, 6, 2, 6, np.hanning(6), False),
            ValueError,
            "sample 0 uncovered",
        ),
    ],
)
def test_bad_arguments(library, call, error, words):
    with pytest.raises(error, match=words):
        call(library.array(np.ones((4, 16))))


def test_arrays_that_are_not_numbers():
    for x in (
        np.array(["a", "b"]),
        np.array([None, 1]),
        torch.ones(4).to(torch.float8_e5m2),
    ):
        with pytest.raises(TypeError, match="must hold integers"):
            tcfft.fft(x)


@pytest.mark.parametrize("trace", [jax.jit, jax.vmap, jax.grad])
def test_a_jax_tracer_is_refused_with_the_cure(trace):
    with pytest.raises(TypeError, match="jax.pure_callback"):
        trace(tcfft.rfft)(jax.numpy.ones((2, 8)))


def test_the_cure_for_a_jax_tracer_works():
    shape = jax.ShapeDtypeStruct((3,), np.complex64)
    traced = jax.jit(lambda x: jax.pure_callback(tcfft.rfft, shape, x))
    assert traced(jax.numpy.ones(4)).tolist() == [4, 0, 0]


def test_a_gpu_array_never_goes_through_the_host_in_silence(monkeypatch):
    class OnGpu:
        __cuda_array_interface__ = None

        def __array__(self, dtype=None, copy=None):
            return np.ones(2, np.float32)

    monkeypatch.setattr(tcfft._arrays, "_gpu_library", lambda: None)
    with pytest.warns(RuntimeWarning, match="copied through the host"):
        assert tcfft.rfft(OnGpu()).tolist() == [2, 0]


def test_the_c_library_s_message_and_code():
    with pytest.raises(tcfft.Error, match=str(2**40)) as raised:
        tcfft.fft(np.ones(4, np.float32), 2**40)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert isinstance(copy, ValueError)
    assert (copy.code, str(copy)) == ("TCFFT_INVALID_SIZE", str(raised.value))


def run_with_backend(name, code):
    environment = {**os.environ, "TCFFT_BACKEND": name}
    command = [sys.executable, "-c", f"import sys, tcfft; {code}"]
    return subprocess.run(
        command, env=environment, capture_output=True, text=True, check=False
    )


def test_the_variable_selects_the_emulator_and_nothing_imports_torch():
    code = "print(tcfft.backend(), tcfft.rfft([1, 2]), 'torch' in sys.modules)"
    assert (
        run_with_backend("emulator", code).stdout
        == "emulator [ 3.+0.j -1.+0.j] False\n"
    )


def test_an_unknown_back_end_is_refused():
    assert "TCFFT_BACKEND is 'gpu'" in run_with_backend("gpu", "tcfft.fft([1])").stderr


def test_cuda_never_falls_back():
    ran = run_with_backend("cuda", "tcfft.fft([1]); print(tcfft.backend())")
    if tcfft.backend() == "cuda" or ran.returncode == 0:
        assert ran.stdout == "cuda\n"
    else:
        assert "emulator" in ran.stderr.splitlines()[-1]
