"""The shifts, the bins' frequencies and the fast lengths."""

import itertools

import jax.numpy as jnp
import numpy as np
import pytest
import torch
from support import compiled, dtype_of, exact, is_smooth, noise

import tcfft
import tcfft.torch as tt

SHIFTS = "fftshift", "ifftshift"


@pytest.mark.parametrize("name", SHIFTS)
@pytest.mark.parametrize("axes", [None, 0, -1, (2, 0), [1], ()])
@pytest.mark.parametrize("dtype", ["float16", "complex64", "float64", "int32"])
def test_a_shift_is_numpys_and_keeps_the_type(library, name, axes, dtype):
    x = library.array(99 * noise((3, 4, 5), dtype == "complex64"), dtype)
    got = getattr(tcfft, name)(x, axes)
    assert (type(got), got.dtype) == (type(x), x.dtype)
    wanted = exact(x) if axes == () else getattr(np.fft, name)(exact(x), axes)
    assert np.array_equal(exact(got), wanted)


@pytest.mark.parametrize("module", [tcfft, tt])
@pytest.mark.parametrize("name, adjoint", [SHIFTS, SHIFTS[::-1]])
def test_shifts_of_complex32_and_their_gradients(tensors, module, name, adjoint):
    x = tensors.array(noise((3, 5), True), "complex32").requires_grad_()
    got = getattr(module, name)(x)
    (gradient,) = torch.autograd.grad(got, x, x.detach())
    assert dtype_of(got) == dtype_of(gradient) == "complex32"
    assert np.array_equal(exact(got), getattr(np.fft, name)(exact(x)))
    assert np.array_equal(exact(gradient), getattr(np.fft, adjoint)(exact(x)))


def test_shifts_of_other_inputs():
    assert tcfft.fftshift([0.1, 0.2, 0.3]).tolist() == [0.3, 0.1, 0.2]
    assert tcfft.fftshift(np.array(2.0)) == 2
    assert tcfft.fftshift(np.ones((0, 3))).shape == (0, 3)
    x = jnp.arange(3)
    got = tcfft.ifftshift(x)
    assert (type(got), got.tolist()) == (type(x), [1, 2, 0])
    with pytest.raises(np.exceptions.AxisError, match="axis 2"):
        tcfft.fftshift(np.ones((2, 2)), 2)


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
@pytest.mark.parametrize("n", [1, 4, 7])
def test_frequencies(library, name, n):
    wanted = getattr(np.fft, name)(n, 0.25)
    assert np.array_equal(getattr(tcfft, name)(n, 0.25), wanted)
    placement = {"device": library.name} if library.is_torch else {}
    got = getattr(tcfft, name)(n, 0.25, xp=library.module, **placement)
    assert type(got) is type(library.array(wanted))
    np.testing.assert_allclose(exact(got), wanted, rtol=2e-7)
    assert getattr(tt, name)(n, dtype=torch.float16).dtype == torch.float16
    with pytest.raises(ValueError, match="n is 0"):
        getattr(tcfft, name)(0)


@pytest.mark.parametrize("real", [False, True])
def test_the_next_fast_length_is_the_least_one(real):
    for target in [*range(1, 300), np.int64(100003)]:
        lengths = filter(is_smooth, itertools.count(int(target)))
        wanted = next(n for n in lengths if not real or n == 1 or n % 2 == 0)
        assert tcfft.next_fast_len(target, real) == wanted


@pytest.mark.parametrize("target", [0, -3, 2**62, 2**64 + 5])
def test_a_length_out_of_range_is_refused(target):
    with pytest.raises(ValueError, match=str(target)):
        tcfft.next_fast_len(target)


@pytest.mark.parametrize("dynamic", [False, True])
def test_they_compile_without_a_break(tensors, dynamic):
    def padded(x):
        n = tt.next_fast_len(2 * x.shape[-1] - 1, real=True)
        ramp = tt.fftfreq(n, device=x.device)
        return tcfft.fftshift(torch.constant_pad_nd(x, (0, n - x.shape[-1])) + ramp, -1)

    fast = compiled(padded, tensors, dynamic=dynamic)
    for length, n in (9, 18), (17, 36):
        x = tensors.array(noise((2, length)))
        assert fast(x).shape == (2, n)
        torch.testing.assert_close(fast(x), padded(x))
