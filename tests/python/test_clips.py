"""Signals of many lengths on one plan, and windows that each call reads where they lie."""

import numpy as np
import pytest
import torch
from support import assert_close, bound, bound_in, exact, noise

import tcfft
import tcfft.torch as tt
from tcfft import _clips, _frames

HANN = torch.hann_window(64, dtype=torch.float64)
LENGTHS = (33, 64, 700, 701, 1234)


def stft(x, window=HANN, **options):
    x, window = torch.tensor(exact(x)), torch.tensor(exact(window))
    return torch.stft(x, 64, 24, len(window), window, return_complex=True, **options)


def test_clips_of_many_lengths_share_their_plans(library, cache, precision):
    options = {"window": library.array(HANN), "precision": precision}
    most = bound_in(precision, 64)
    for length in LENGTHS:
        x = library.array(noise((3, length), seed=length))
        wanted = stft(x)
        spectra = tcfft.stft(x, 64, 24, **options)
        assert_close(spectra, wanted, most)
        mean = tcfft.power_spectrum(x, 64, 24, **options, average=True)
        assert_close(mean, wanted.abs().square().mean(-1), 2 * most)
        again = tcfft.istft(spectra, 64, 24, **options, length=length)
        assert_close(again, x, 2 * most)
    assert cache.info().misses == 3


def test_strides_that_follow_the_length_need_no_plans_of_their_own(library, cache):
    for length in LENGTHS[2:]:
        x = library.array(noise((2, 2, length)))[:, 0]
        assert_close(tcfft.stft(x, 64, 24, window=HANN.numpy()), stft(x), bound(64))
        by_bins = library.array(stft(x).contiguous())
        again = tcfft.istft(by_bins, 64, 24, window=HANN.numpy(), length=length)
        assert_close(again, x, 2 * bound(64))
    assert cache.info().misses == 2


@pytest.fixture
def never_copied(monkeypatch):
    """As large inputs are."""
    monkeypatch.setattr(_clips, "MOST_COPIED_ELEMENTS", 0)


def test_slices_of_one_buffer_share_a_plan(library, cache, never_copied):
    buffer = library.array(noise((2, 4000)))
    for length in LENGTHS[2:]:
        x = buffer[:, 1 : 2 * length : 2]
        got = tcfft.stft(x, 64, 24, window=HANN.numpy(), center=False)
        assert_close(got, stft(x, center=False), bound(64))
    assert cache.info().misses == 1


def test_slices_of_one_spectrogram_share_a_plan(library, cache, never_copied):
    x = noise((2, 1500))
    by_bins = library.array(stft(x).contiguous())
    for frames in (20, 33, 60):
        got = tcfft.istft(by_bins[..., :frames], 64, 24, window=HANN.numpy())
        assert_close(got, x[:, : 24 * (frames - 1)], 2 * bound(64))
    assert cache.info().misses == 1


def test_a_window_that_an_optimiser_changes_is_seen(beside):
    x, window = beside.array(noise((2, 500))), torch.nn.Parameter(beside.array(HANN))
    optimiser = torch.optim.AdamW([window], lr=0.1, fused=True)
    for _ in range(3):
        with torch.no_grad():
            spectra = tt.stft(x, 64, 24, window=window)
            assert_close(spectra, stft(x, window), bound(64))
            again = tt.istft(spectra, 64, 24, window=window, length=500)
            assert_close(again, x, 2 * bound(64))
        window.grad = beside.array(noise((64,)))
        optimiser.step()


def test_a_write_behind_pytorch_s_back_is_seen(beside):
    x, window = beside.array(noise((500,))), beside.array(np.zeros(64))
    spectra = tt.stft(x, 64, 24, window=window)
    assert not spectra.any()
    with pytest.raises(ValueError, match="uncovered"):
        tt.istft(spectra, 64, 24, window=window)
    window.data += 1e20
    spectra = tt.stft(x, 64, 24, window=window)
    assert_close(spectra, stft(x, window), bound(64))
    window.data /= 1e20
    again = tt.istft(spectra / 1e20, 64, 24, window=window, length=500)
    assert_close(again, x, 2 * bound(64))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32"])
@pytest.mark.parametrize("step", [1, 2])
@pytest.mark.parametrize("length", [64, 45])
def test_any_window_can_be_read_in_place(beside, dtype, step, length, precision):
    x = beside.array(noise((2, 300)))
    window = beside.array(9 * noise((length * step + 1,)), dtype)[1::step]
    got = tt.stft(x, 64, 24, window=window, precision=precision)
    assert_close(got, stft(x, window), bound_in(precision, 64))


def test_a_few_frames_show_whether_windows_cover_the_signal():
    random, verdicts = np.random.default_rng(0), set()
    for _ in range(3000):
        n, frames = random.integers(1, 12), random.integers(1, 60)
        cut = _frames.framing(
            (n, random.integers(1, n + 1), n, random.random() < 0.7, 0, 1), n
        )
        window = (random.random(n) < 0.8).astype(np.float32)
        samples = random.integers(1, cut.reach(frames) + 5)
        envelope = np.zeros(cut.reach(frames))
        for frame in range(frames):
            envelope[frame * cut.hop :][:n] += window
        is_covered = envelope[cut.margin :][:samples].all()
        verdicts.add(bool(is_covered))
        if is_covered:
            _frames.check_coverage(window.tobytes(), cut, frames, samples)
        else:
            with pytest.raises(ValueError, match="uncovered"):
                _frames.check_coverage(window.tobytes(), cut, frames, samples)
    assert verdicts == {False, True}
