"""tcfft.torch: derivatives against PyTorch's in float64, autocast and torch.compile."""

import numpy as np
import pytest
import torch
from support import (
    CONVOLUTION_BOUND,
    Library,
    assert_close,
    bound,
    bound_in,
    check_derivatives,
    compiled,
    convolution_bound_in,
    exact,
    half_bound,
    noise,
)
from torch.autograd import forward_ad

import tcfft
import tcfft.torch as tt

KINDS = ["fft", "ifft", "rfft", "irfft"]


def torch_irfftn(x, s, dim, norm):
    """The same as torch.fft.irfftn, but also on CUDA it ignores what NumPy ignores."""
    return torch.fft.irfftn(x.cpu(), s, dim, norm).to(x.device)


@pytest.mark.parametrize("half", [False, True])
@pytest.mark.parametrize(
    ("s", "dim", "norm"),
    [
        (None, (-1,), None),
        ((15,), (1,), "ortho"),
        ((40,), (2,), "forward"),
        ((20, 9), (1, 2), "ortho"),
        ((16, -1), (2, 1), None),
        (None, None, "ortho"),
    ],
)
@pytest.mark.parametrize("kind", KINDS)
def test_gradients(tensors, kind, s, dim, norm, half):
    dtypes = ("float32", "float16") if kind == "rfft" else ("complex64", "complex32")
    x = tensors.array(noise((3, 12, 17), kind != "rfft"), dtypes[half])
    theirs = torch_irfftn if kind == "irfft" else getattr(torch.fft, kind + "n")
    ours = getattr(tt, kind + "n")
    check_derivatives(
        tensors,
        lambda x: ours(x, s, dim, norm),
        lambda x: theirs(x, s, dim, norm),
        [x],
        half_bound(17) if half else bound(1 if s or kind == "irfft" else 17),
    )


@pytest.mark.parametrize(
    "function", ["fft", "ifft", "fft2", "ifft2", "rfft", "rfft2", "irfft"]
)
@pytest.mark.parametrize("module", [tcfft, tt])
def test_gradient_of_real_input_in_either_module(tensors, module, function):
    x = tensors.array(noise((16, 33 if function == "irfft" else 64)), "float16")
    check_derivatives(
        tensors, getattr(module, function), getattr(torch.fft, function), [x], 8e-4
    )


@pytest.mark.gpu
@pytest.mark.parametrize("n", [(2**20,), (256, 256), (224, 224), (64, 64, 64)])
@pytest.mark.parametrize("kind", KINDS)
def test_gradients_at_sizes_too_large_to_emulate(kind, n):
    tensors, dim = Library("cuda"), tuple(range(-len(n), 0))
    dtype = "float16" if kind == "rfft" else "complex32"
    theirs = torch_irfftn if kind == "irfft" else getattr(torch.fft, kind + "n")
    check_derivatives(
        tensors,
        lambda x: getattr(tt, kind + "n")(x, n, dim, "ortho"),
        lambda x: theirs(x, n, dim, "ortho"),
        [tensors.array(noise((2, *n), kind != "rfft"), dtype)],
        half_bound(*n),
    )


def test_second_derivative(tensors):
    def curvature(fft, x):
        x.requires_grad_()
        (slope,) = torch.autograd.grad(
            fft.rfft(x).abs().square().sum(), x, create_graph=True
        )
        return torch.autograd.grad(slope.square().sum(), x)[0]

    x = tensors.array(noise((4, 64)))
    assert_close(
        curvature(tt, x.clone()), curvature(torch.fft, x.double()), 4 * bound(64)
    )


def test_gradients_that_have_no_memory(tensors):
    x = tensors.array(noise((8,))).requires_grad_()

    def parts(fft):
        return lambda x: torch.view_as_real(fft.fft(x))

    jacobian = torch.autograd.functional.jacobian
    got = jacobian(parts(tt), x, vectorize=True)
    assert_close(got, jacobian(parts(torch.fft), x.double()), bound(8))
    (zeros,) = torch.autograd.grad(tt.irfft(tt.rfft(x)).sgn().sum(), x)
    assert zeros.tolist() == [0] * 8


def test_forward_mode_and_torch_func(tensors):
    x, tangent = tensors.array(noise((4, 32))), tensors.array(noise((4, 32), seed=1))
    with forward_ad.dual_level():
        got = forward_ad.unpack_dual(tt.rfft(forward_ad.make_dual(x, tangent))).tangent
    assert_close(got, np.fft.rfft(exact(tangent)), bound(32))
    assert_close(torch.vmap(tt.rfft, in_dims=1)(x), np.fft.rfft(exact(x).T), bound(4))
    energy = torch.func.grad(lambda row: tt.fft(row, norm="ortho").abs().square().sum())
    assert_close(torch.vmap(energy)(x), 2 * x, 2 * bound(32))


@pytest.mark.parametrize("is_complex", [False, True])
def test_convolution_gradients(tensors, is_complex, precision):
    def direct(x, taps):
        return torch.nn.functional.conv1d(
            x, taps.flip(-1)[:, None], padding=4, groups=3
        )

    inputs = [tensors.array(noise(shape, is_complex)) for shape in ((2, 3, 50), (3, 9))]
    check_derivatives(
        tensors,
        lambda x, h: tt.fftconvolve(x, h, "same", dim=-1, precision=precision),
        direct,
        inputs,
        convolution_bound_in(precision),
    )


@pytest.mark.parametrize("center", [False, True])
def test_frame_gradients(tensors, center, precision):
    options = {"n_fft": 48, "hop_length": 12, "center": center}

    def stft(x, window):
        return torch.stft(x, window=window, **options, return_complex=True)

    def check(ours, theirs, x):
        inputs = [x.detach(), tensors.array(np.hamming(48))]
        check_derivatives(
            tensors,
            lambda x, w: ours(x, window=w, **options, precision=precision),
            theirs,
            inputs,
            2 * bound_in(precision, 48),
        )

    x = tensors.array(noise((2, 240)))
    check(tt.stft, stft, x)
    check(tt.power_spectrum, lambda x, w: stft(x, w).abs().square(), x)
    spectra = stft(x, torch.ones(48, device=x.device))
    check(tt.istft, lambda x, w: torch.istft(x, window=w, **options), spectra)


@pytest.mark.parametrize(
    ("dtype", "spectrum"),
    [(torch.float16, torch.complex32), (torch.bfloat16, torch.complex64)],
)
def test_autocast(tensors, dtype, spectrum):
    # Past FP16's range, which only the result has to fit.
    x = tensors.array(noise((4, 60)) * 1e5).requires_grad_()
    with torch.autocast(tensors.name, dtype):
        got = tt.rfft(x, norm="forward")
        assert got.dtype == tt.stft(x.detach() / 1e5, 16).dtype == spectrum
        assert tt.irfft(got).dtype == tt.fftconvolve(x.detach(), [1e-3]).dtype == dtype
        assert tt.power_spectrum(x).dtype == torch.float32
        assert tcfft.rfft(x).dtype == torch.complex64
    most = half_bound(60) if spectrum == torch.complex32 else bound(60)
    assert_close(got, np.fft.rfft(exact(x), norm="forward"), most)
    got.real[:, 0].sum().backward()
    assert_close(x.grad, np.full((4, 60), 1 / 60), bound(60))


def filtered(x, gains):
    spectrum = torch.view_as_real(tt.rfft2(x, norm="ortho")) * gains
    return tt.irfft2(torch.view_as_complex(spectrum), x.shape[-2:], norm="ortho")


def signal_chain(x, taps, window):
    spectra = tt.stft(tt.fftconvolve(x, taps, "same"), 32, 8, window=window)
    return tt.istft(spectra, 32, 8, window=window), tt.power_spectrum(
        x, 32, average=True
    )


@pytest.mark.parametrize("dynamic", [False, True])
def test_compiles_with_no_graph_break(tensors, dynamic):
    fast = compiled(filtered, tensors, dynamic=dynamic)
    for shape in [(2, 12, 20), (3, 10, 15)][: 1 + dynamic]:
        x = tensors.array(noise(shape), "float16").requires_grad_()
        gains = tensors.array(
            noise((shape[-1] // 2 + 1, 1)), "float16"
        ).requires_grad_()
        results = [f(x, gains) for f in (fast, filtered)]
        assert torch.equal(*results)
        gradients = [torch.autograd.grad(y, (x, gains), x.detach()) for y in results]
        for got, wanted in zip(*gradients):
            assert_close(got, wanted, 1e-3)


@pytest.mark.parametrize("training", [False, True])
def test_signal_functions_compile(tensors, training):
    x = tensors.array(noise((2, 160))).requires_grad_(training)
    inputs = x, tensors.array(noise((7,))), tensors.array(np.hamming(32))
    results = [f(*inputs) for f in (compiled(signal_chain, tensors), signal_chain)]
    for got, wanted in zip(*results):
        assert_close(got, wanted, CONVOLUTION_BOUND)
    if training:
        gradients = [
            torch.autograd.grad(y.square().sum() + p.sum(), x)[0] for y, p in results
        ]
        assert_close(*gradients, 2 * CONVOLUTION_BOUND)


def test_autocast_and_the_numpy_names_compile(tensors):
    def both(x):
        with torch.autocast(tensors.name, torch.float16):
            return tt.fft(x), tcfft.fft(x, axis=0)

    x = tensors.array(noise((8, 32)))
    half, single = compiled(both, tensors)(x)
    assert (half.dtype, single.dtype) == (torch.complex32, torch.complex64)
    assert_close(single, np.fft.fft(exact(x), axis=0), bound(8))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("recorder", ["export", "trace"])
def test_export_and_trace_record_the_calls(tensors, recorder):
    if recorder == "trace" and not hasattr(torch.jit, "trace"):
        pytest.skip("this PyTorch has dropped torch.jit.trace")

    class Model(torch.nn.Module):
        def forward(self, x):
            return tt.power_spectrum(tt.irfft(tt.rfft(x)), 16)

    x, other = (tensors.array(noise((2, 64), seed=seed)) for seed in (0, 1))
    if recorder == "export":
        recorded = torch.export.export(Model(), (x,)).module()
    else:
        recorded = torch.jit.trace(Model(), x)
    assert torch.equal(recorded(other), Model()(other))


@pytest.mark.parametrize("last", [(), (None,), ("half",)])
def test_the_operator_s_registrations_agree(tensors, last):
    x = tensors.array(noise((6, 16))).T.requires_grad_()
    arguments = x, "rfft", (8,), (1,), "ortho", "float32", *last
    checks = ("test_schema", "test_autograd_registration", "test_faketensor")
    outcome = torch.library.opcheck(
        torch.ops.tcfft.transform, arguments, test_utils=checks
    )
    assert set(outcome.values()) == {"SUCCESS"}
    assert tt.rfft(torch.empty(3, 10, device="meta")).shape == (3, 6)
