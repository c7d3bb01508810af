"""Short-time transforms: PyTorch's further arguments, and gradients that stay fused."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from support import (
    assert_close,
    bound,
    check_derivatives,
    compiled,
    exact,
    half_bound,
    noise,
)

import tcfft
import tcfft.torch as tt


def drawn(seed, tensors):
    random = np.random.default_rng(seed)
    n = int(random.choice([2, 15, 16, 48, 256, 400]))
    length = n if seed % 3 else int(random.integers(n // 2 + 1, n + 1))
    options = {
        "n_fft": n,
        "hop_length": int(random.integers(max(length // 5, 1), length // 2 + 1)),
        "win_length": length,
        "center": bool(random.random() < 0.7) or length < n,
        "normalized": bool(random.random() < 0.3),
    }
    window = tensors.array(1 + noise((length,), seed=seed) / 4) if seed % 5 else None
    return random, options, window


def wide(window, x):
    return None if window is None else window.to(x.real.dtype)


@pytest.mark.filterwarnings("ignore:A window was not provided")
@pytest.mark.parametrize("seed", range(48))
def test_gradients_of_spectra_and_power(tensors, seed):
    random, options, window = drawn(seed, tensors)
    n, is_complex = options["n_fft"], seed % 7 == 0
    options["hop_length"] += n * (seed % 11 == 0)  # with gaps
    options["pad_mode"] = ["reflect", "reflect", "constant", "replicate", "circular"][
        random.integers(5)
    ]
    options["onesided"] = False if seed % 4 == 0 else None
    x = tensors.array(noise((3, int(random.integers(n + 1, 6 * n))), is_complex))

    def spectra(x):
        return torch.stft(x, window=wide(window, x), return_complex=True, **options)

    def check(ours, theirs, **more):
        check_derivatives(
            tensors,
            lambda x: ours(x, window=window, **options, **more),
            theirs,
            [x.detach()],
            2 * bound(n),
        )

    check(tt.stft, spectra)
    check(tt.power_spectrum, lambda x: spectra(x).abs() ** 2)
    check(tt.power_spectrum, lambda x: (spectra(x).abs() ** 2).mean(-1), average=True)


@pytest.mark.filterwarnings(
    "ignore:A window was not provided", "ignore:The length of signal"
)
@pytest.mark.parametrize("seed", range(40))
def test_gradients_of_the_inverse(tensors, seed):
    random, options, window = drawn(seed, tensors)
    n, frames = options["n_fft"], int(random.integers(3, 12))
    options["return_complex"] = seed % 7 == 0
    options["onesided"] = onesided = seed % 4 > 0 and seed % 7 > 0
    if seed % 2 and options["win_length"] == n:
        options["length"] = int(
            random.integers(n, 2 * n + frames * options["hop_length"])
        )
    check_derivatives(
        tensors,
        lambda x: tt.istft(x, window=window, **options),
        lambda x: torch.istft(
            x.cpu(),
            window=wide(window if window is None else window.cpu(), x),
            **options,
        ).to(x.device),
        [tensors.array(noise((2, n // 2 + 1 if onesided else n, frames), True))],
        2 * bound(n),
    )


@pytest.mark.parametrize("n", [48, 512])
def test_half_precision_s_gradients(tensors, n):
    window = torch.hann_window(n, device=tensors.name)

    def there_and_back(module, x):
        w = window.to(torch.promote_types(x.dtype, torch.float32))
        spectra = module.stft(x, n, window=w, normalized=True, return_complex=True)
        return module.istft(spectra, n, n // 8, window=w, normalized=True)

    x = tensors.array(noise((2, 4 * n)), "float16")
    check_derivatives(
        tensors,
        lambda x: there_and_back(tt, x),
        lambda x: there_and_back(torch, x),
        [x],
        2 * half_bound(n),
    )


def chain(module, x, window):
    spectra = module.stft(x, 16, window=window, return_complex=True)
    signal = module.istft(spectra * spectra, 16, window=window, length=50)
    if module is tt:
        return (
            signal.square().sum()
            + tt.power_spectrum(x, 16, window=window).square().sum()
        )
    return signal.square().sum() + (spectra.abs() ** 4).sum()


def test_second_and_batched_derivatives(tensors):
    x, window = tensors.array(noise((48,))), tensors.array(np.hamming(16))
    hessian = torch.autograd.functional.hessian
    wanted = hessian(lambda x: chain(torch, x, window.double().cpu()), x.double().cpu())
    assert_close(hessian(lambda x: chain(tt, x, window), x), wanted, 4 * bound(16))
    assert_close(
        hessian(lambda x: chain(tt, x, window), x, vectorize=True),
        wanted,
        4 * bound(16),
    )
    (slope,) = torch.autograd.grad(
        chain(tt, x.requires_grad_(), window), x, create_graph=True
    )
    rows = torch.vmap(lambda row: torch.autograd.grad(slope, x, row)[0])
    assert_close(rows(torch.eye(48, device=x.device)), wanted, 4 * bound(16))


def test_each_backward_is_one_plan(tensors, operations):
    x, window = (
        tensors.array(noise((2, 2048))).requires_grad_(),
        tensors.array(np.hamming(256)),
    )
    spectra = tt.stft(x, 256, window=window)
    assert operations(lambda: torch.autograd.grad(spectra, x, spectra)) == [
        "overlap_add"
    ]
    signal = tt.istft(spectra, 256, window=window)
    names = operations(lambda: torch.autograd.grad(signal, spectra, signal))
    assert names == [
        "mul",
        "unfold_backward",
        "div",
        "analyse",
    ]  # the envelope, and the plan


def test_the_signal_s_gradient_is_dense(tensors):
    x = tensors.array(noise((2, 40))).requires_grad_()
    assert torch.autograd.grad(tt.stft(x, 8, 2).abs().sum(), x)[0].is_contiguous()


def test_a_length_may_be_a_tensor_that_changes(tensors):
    x, length = tensors.array(noise((40,))), torch.tensor(0)
    for frames in (21, 11):
        length += 2
        spectra = tt.stft(x, 8, length)
        assert spectra.shape == (5, frames)
        assert len(tt.istft(spectra[:, :9], 8, 2, length=length)) == length


def test_operands_may_be_overwritten_before_backward(tensors):
    leaf, window = (
        tensors.array(noise((64,))).requires_grad_(),
        tensors.array(np.hamming(16)),
    )
    (wanted,) = torch.autograd.grad(chain(tt, leaf, window), leaf)
    x = leaf.clone()
    loss = chain(tt, x, window)
    x.zero_(), window.zero_()
    assert_close(torch.autograd.grad(loss, leaf)[0], wanted, bound(16))


def test_gradients_compile_for_any_length(tensors):
    window = tensors.array(np.hamming(16))
    fast = compiled(lambda x: chain(tt, x, window), tensors, dynamic=True)
    for samples in (48, 70):
        x = tensors.array(noise((2, samples))).requires_grad_()
        losses = fast(x), chain(tt, x, window)
        assert_close(
            *(torch.autograd.grad(loss, x)[0] for loss in losses), 2 * bound(16)
        )


@pytest.mark.parametrize("is_learnt", [False, True])
def test_lengths_that_are_arguments_compile(tensors, is_learnt):
    window = tensors.array(np.hamming(12)).requires_grad_(is_learnt)

    def there_and_back(x, n, hop, width, length):
        spectra = tt.stft(x, n, hop, width, window)
        return tt.istft(2 * spectra, n, hop, width, window, length=length)

    fast = compiled(there_and_back, tensors, dynamic=True)
    for samples in (48, 70):
        x = tensors.array(noise((2, samples))).requires_grad_()
        assert_close(
            fast(x, 16, 4, 12, samples - 3), 2 * exact(x)[:, :-3], 2 * bound(16)
        )


def test_a_process_s_first_call_may_be_compiled():
    code = """import torch, tcfft
stft = torch.compile(lambda x: tcfft.stft(x, 16), backend="eager", fullgraph=True)
assert abs(stft(torch.ones(40))[0, 5] - 16) < 1e-4"""
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning", "ignore:`torch.jit")
def test_a_graph_traced_without_gradients_keeps_its_own_window(tensors):
    x, window = tensors.array(noise((64,))), tensors.array(np.hamming(16))
    traced = torch.jit.trace(lambda x, w: tt.stft(x, 16, window=w), (x, window))
    spectra = traced(x.requires_grad_(), window)
    (wanted,) = torch.autograd.grad(tt.stft(x, 16, window=window), x, spectra)
    window.data.zero_()
    assert_close(torch.autograd.grad(spectra, x, spectra)[0], wanted, bound(16))


@pytest.mark.parametrize(
    "options",
    [
        {"pad_mode": "replicate"},
        {"pad_mode": "circular"},
        {"center": False, "align_to_window": True},
        {"center": False, "align_to_window": False},
        {"return_complex": None},
    ],
    ids=str,
)
def test_pytorch_s_further_arguments(library, options):
    x, window = library.array(noise((2, 203))), library.array(np.hamming(20))
    wanted = torch.stft(
        torch.tensor(exact(x)),
        32,
        7,
        20,
        torch.tensor(exact(window)),
        **options | {"return_complex": True},
    )
    assert_close(tcfft.stft(x, 32, 7, 20, window, **options), wanted, bound(32))


def test_operands_by_either_name_and_spectra_as_pairs(tensors):
    x = tensors.array(noise((2, 64)))
    spectra = tt.stft(x=x, n_fft=16)
    assert torch.equal(tt.stft(input=x, n_fft=16), spectra)
    assert torch.equal(
        tt.stft(x, 16, return_complex=False), torch.view_as_real(spectra)
    )
    assert torch.equal(tt.istft(input=spectra, n_fft=16), tt.istft(x=spectra, n_fft=16))


def test_a_complex_window(tensors):
    def both(module, x, window):
        spectra = module.stft(x, 16, window=window, return_complex=None)
        return module.istft(spectra * spectra, 16, window=window, return_complex=True)

    x, window = tensors.array(noise((2, 64))), tensors.array(2 + noise((16,), True) / 2)
    assert_close(
        both(tt, x, window), both(torch, x.double(), window.cdouble()), 2 * bound(16)
    )
    check_derivatives(
        tensors,
        lambda *v: both(tt, *v),
        lambda *v: both(torch, *v),
        [x, window],
        4 * bound(16),
    )


def test_vmap_over_the_inverse_s_window(tensors):
    x, windows = tensors.array(noise((9, 6), True)), tensors.array(2 + noise((3, 16)))
    mapped = torch.vmap(lambda window: tt.istft(x, 16, window=window))
    wanted = torch.stack([tt.istft(x, 16, window=window) for window in windows])
    assert_close(mapped(windows), wanted, 2 * bound(16))
    windows[1, 2::4] = 0
    with pytest.raises(ValueError, match="sample 2 uncovered"):
        mapped(windows)
