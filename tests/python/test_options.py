"""Centring, crops, pairs and `out`, the hfft family, and gradients of one plan."""

import warnings

import numpy as np
import pytest
import scipy.fft
import torch
from support import (
    BF16_BOUND,
    assert_close,
    bound,
    check_derivatives,
    compiled,
    dtype_of,
    exact,
    half_bound,
    noise,
)
from torch.fx.experimental.proxy_tensor import make_fx

import tcfft
import tcfft.torch as tt
from tcfft.torch import _autocast

KINDS = ["fft", "ifft", "rfft", "irfft"]


def resized(x, axis, n, is_centered):
    """Padded or cut, with index len // 2 staying the origin if it is centred."""
    has = x.shape[axis]
    before = n // 2 - has // 2 if is_centered else 0
    return torch.constant_pad_nd(
        x.movedim(axis, -1), (before, n - has - before)
    ).movedim(-1, axis)


def model(x, kind, s, dim, norm, centered=False, crop=None):
    """From PyTorch's separate steps, on the CPU."""
    device, x = x.device, x.cpu()
    for axis, n in zip(dim, s):
        is_halved = kind == "irfft" and axis == dim[-1]
        shifts = centered in (True, "input") and not is_halved
        x = resized(x, axis, n // 2 + 1 if is_halved else n, shifts)
        x = torch.fft.ifftshift(x, axis) if shifts else x
    x = getattr(torch.fft, kind + "n")(x, s, dim, norm)
    for axis, n in zip(dim, crop or [None] * len(dim)):
        shifts = centered in (True, "output") and not (
            kind == "rfft" and axis == dim[-1]
        )
        x = torch.fft.fftshift(x, axis) if shifts else x
        x = resized(x, axis, n or x.shape[axis], shifts)
    return x.to(device)


def drawn(seed):
    random = np.random.default_rng(seed)
    kind, ndim = KINDS[seed % 4], int(random.integers(1, 6))
    shape = [int(n) for n in random.integers(2, 4 + 40 // ndim**2, ndim)]
    dim = [int(a) for a in random.permutation(ndim)[: random.integers(1, ndim + 1)]]
    s = [int(random.integers(2, 2 * shape[a] + 2)) for a in dim]
    whole = [*s[:-1], s[-1] // 2 + 1 if kind == "rfft" else s[-1]]
    crop = [
        int(random.integers((n + 1) // 2, n + 1)) if random.random() < 0.8 else None
        for n in whole
    ]
    options = {
        "centered": [False, True, "input", "output"][random.integers(4)],
        "crop": crop if random.random() < 0.7 else None,
    }
    return (
        kind,
        shape,
        (s, dim, [None, "ortho", "forward"][random.integers(3)]),
        options,
    )


@pytest.mark.parametrize("seed", range(48))
def test_centring_and_crops(library, seed):
    kind, shape, arguments, options = drawn(seed)
    x = library.array(noise(shape, kind != "rfft"))
    wanted = model(torch.tensor(exact(x)), kind, *arguments, **options)
    assert_close(
        getattr(tcfft, kind + "n")(x, *arguments, **options),
        wanted,
        bound(*arguments[0]),
    )


@pytest.mark.parametrize("seed", range(100, 180))
def test_their_gradients(tensors, seed):
    kind, shape, arguments, options = drawn(seed)
    takes_pairs, gives_pairs = (seed % 3 == 0 and kind != k for k in ("rfft", "irfft"))

    def theirs(x):
        x = torch.view_as_complex(x) if takes_pairs else x
        y = model(x, kind, *arguments, **options)
        return torch.view_as_real(y) if gives_pairs else y

    def ours(x):
        packing = None if seed % 3 else "pairs"
        return getattr(tt, kind + "n")(x, *arguments, **options, packing=packing)

    values = noise((*shape, 2)) if takes_pairs else noise(shape, kind != "rfft")
    check_derivatives(
        tensors, ours, theirs, [tensors.array(values)], bound(*arguments[0])
    )


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32"])
def test_pairs_keep_their_type(library, dtype):
    if dtype == "bfloat16" and not library.is_torch:
        pytest.importorskip("ml_dtypes")
    most = {"float16": half_bound(40), "bfloat16": BF16_BOUND}.get(dtype, bound(40))
    x = library.array(noise((24, 40)), dtype)
    spectrum = tcfft.rfft2(x, norm="ortho", packing="pairs")
    values = exact(spectrum) @ [1, 1j]
    assert_close(values, np.fft.rfft2(exact(x), norm="ortho"), most)
    columns = tcfft.ifft(spectrum[::2, 1:], axis=0, packing="pairs")
    assert_close(exact(columns) @ [1, 1j], np.fft.ifft(values[::2, 1:], axis=0), most)
    back = tcfft.irfft2(spectrum, norm="ortho", packing="pairs")
    assert_close(back, np.fft.irfft2(values, norm="ortho"), most)
    assert dtype_of(spectrum) == dtype_of(columns) == dtype_of(back) == dtype


def test_pairs_of_integers_and_pairs_that_lie_apart(library):
    planes = library.array(noise((2, 5, 32)) * 100, "int8")
    wanted = np.fft.fft(exact(planes)[0] + 1j * exact(planes)[1])
    got = tcfft.fft(library.permute(planes, (1, 2, 0)), packing="pairs")
    assert dtype_of(got) == "float32"
    assert_close(exact(got) @ [1, 1j], wanted, half_bound(32))


def operator(x, gains):
    modes = tt.rfft2(x, centered="output", crop=(6, 4), packing="pairs")
    return tt.irfft2(modes * gains, x.shape[-2:], centered="input", packing="pairs")


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_each_transform_and_each_backward_is_one_plan(
    tensors, planned, operations, dtype
):
    x = tensors.array(noise((3, 20, 16)), dtype).requires_grad_()
    modes = tt.rfft2(x, centered="output", crop=(6, 4), packing="pairs")
    y = tt.irfft2(modes, (20, 16), centered="input", packing="pairs")
    assert operations(lambda: torch.autograd.grad(y, x, x)) == ["transform"] * 2
    assert len(planned) == 4


@pytest.mark.parametrize("dynamic", [False, True])
def test_options_compile(tensors, dynamic):
    fast, gains = (
        compiled(operator, tensors, dynamic=dynamic),
        tensors.array(noise((6, 4, 1))),
    )
    for shape in [(2, 12, 20), (3, 10, 15)][: 1 + dynamic]:
        x = tensors.array(noise(shape)).requires_grad_()
        results = [f(x, gains) for f in (fast, operator)]
        assert torch.equal(*results)
        assert_close(
            *(torch.autograd.grad(y, x, x.detach())[0] for y in results), bound(1)
        )


@pytest.mark.parametrize("norm", [None, "ortho", "forward"])
@pytest.mark.parametrize(
    ("suffix", "sizes"), [("", None), ("", 15), ("2", (8, 9)), ("n", None)]
)
@pytest.mark.parametrize("kind", ["hfft", "ihfft"])
def test_the_hfft_family(library, kind, suffix, sizes, norm):
    x, name = library.array(noise((3, 6, 9), kind == "hfft")), kind + suffix
    wanted = getattr(scipy.fft, name)(exact(x), sizes, norm=norm)
    assert_close(getattr(tcfft, name)(x, sizes, norm=norm), wanted, bound(1))
    if library.is_torch:
        theirs = getattr(torch.fft, name)
        check_derivatives(
            library,
            lambda x: getattr(tt, name)(x, sizes, norm=norm),
            lambda x: theirs(x.cpu(), sizes, norm=norm).to(x.device),
            [x],
            bound(1),
        )


@pytest.mark.parametrize("function", ["fft", "irfft2", "hfft", "ihfftn"])
@pytest.mark.parametrize("form", ["dense", "strided", "double"])
def test_out(library, function, form):
    x = library.array(noise((6, 9), function != "ihfftn"))
    wanted = getattr(tcfft, function)(x)
    values = np.zeros_like(exact(wanted))
    out = library.array(values, values.dtype.name if form == "double" else None)
    if form == "strided":
        out = library.array(np.repeat(values, 2, 1))[:, ::2]
    assert getattr(tcfft, function)(x, out=out) is out
    assert np.array_equal(exact(out), exact(wanted))


def test_out_may_overlap_the_input(library):
    x = library.array(noise((5, 16), True))
    wanted = np.fft.fft(exact(x)[:4])
    assert_close(tcfft.fft(x[:4], out=x[1:]), wanted, bound(16))


def test_out_sets_the_range_and_an_empty_one_is_resized(tensors):
    x = tensors.array(np.full((2, 256), 1000.0), "float16")
    out = tensors.array(np.zeros((2, 129), complex))
    version = out._version
    tt.rfft(x, out=out)
    assert out._version > version
    assert_close(out, np.fft.rfft(exact(x)), half_bound(256))
    empty = out.new_empty(0)
    assert tt.rfft(x, out=empty) is empty
    assert torch.equal(empty, out)


def test_a_half_result_that_may_not_fit_warns_once(tensors):
    image = tensors.array(noise((272, 256)))
    _autocast._check_range.cache_clear()
    with torch.autocast(tensors.name, torch.float16):
        with pytest.warns(
            RuntimeWarning, match="69632 times as large.*norm='ortho'"
        ) as caught:
            assert tt.rfft2(image).dtype == torch.complex32
        assert caught.pop(RuntimeWarning).filename == __file__
        with warnings.catch_warnings():
            warnings.simplefilter("error")
            tt.rfft2(image)
            tt.rfft2(image, norm="ortho")


def test_sizes_and_axes_may_be_arrays_or_symbols(tensors):
    x = tensors.array(noise((4, 16)), "float16").requires_grad_()
    assert tt.rfft(x, np.array(8), np.array(0)).shape == (5, 16)
    traced = make_fx(lambda x: tt.rfft(x), tracing_mode="symbolic")(x.detach())
    assert_close(traced(x.detach()), np.fft.rfft(exact(x)), half_bound(16))
