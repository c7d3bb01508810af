"""Mel bands, cross-spectra and the polyphase filter bank, against their definitions in float64."""

import numpy as np
import pytest
import torch
from support import (
    assert_close,
    bound,
    bound_in,
    check_derivatives,
    compiled,
    dtype_of,
    exact,
    half_bound,
    noise,
)

import tcfft
import tcfft.torch as tt
from tcfft._arrays.torch import TORCH

HANN = np.hanning(65)[:-1].astype(np.float32)
FILTERS = np.triu(np.tril(abs(noise((6, 33))), 27)).astype(np.float32)
TAPS = noise((64,), seed=5).astype(np.float32)


def wide(x):
    return torch.tensor(exact(x))


def stft(x, window, **options):
    return torch.stft(x, 64, 24, window=window, return_complex=True, **options)


def direct_mel(x, window, filters, log_floor=None):
    bands = filters @ stft(x, window).abs().square()
    return bands.clamp(min=log_floor).log10() if log_floor else bands


def direct_cross(x, y, window, **options):
    return (stft(x, window, **options) * stft(y, window, **options).conj()).mean(-1)


def direct_channels(x, taps, channels=16):
    turns = (
        torch.outer(torch.arange(len(taps)), torch.arange(channels)).double() / channels
    )
    frames = (x.unfold(-1, len(taps), channels) * taps).to(torch.complex128)
    spectra = frames @ torch.exp(-2j * np.pi * turns).to(x.device)
    return spectra if x.is_complex() else spectra[..., : channels // 2 + 1]


def mel(x, window=HANN, filters=FILTERS, **options):
    return tcfft.mel_spectrogram(x, 64, 24, window=window, filters=filters, **options)


@pytest.mark.parametrize("log_floor", [None, 1e-10, 40.0])
def test_mel_spectrograms_of_many_lengths_share_a_plan(
    library, planned, log_floor, precision
):
    filters = library.array(FILTERS)
    for length in (200, 333):
        x = library.array(noise((2, length)))
        got = mel(x, filters=filters, log_floor=log_floor, precision=precision)
        assert (type(got), dtype_of(got)) == (type(x), "float32")
        wanted = direct_mel(wide(x), wide(HANN), wide(FILTERS), log_floor)
        assert_close(got, wanted, 2 * bound_in(precision, 64))
    assert len(planned) == 1


def test_silence_lies_on_the_floor(library):
    got = mel(library.array(np.zeros(100), "int16"), None, log_floor=1e-10)
    assert_close(got, np.full((6, 5), -10.0), bound(64))


def test_bands_of_a_complex_signal(library):
    x, filters = library.array(noise((150,), True)), abs(noise((64, 3))).T
    assert_close(
        mel(x, filters=filters),
        direct_mel(*map(wide, (x, HANN, filters))),
        2 * bound(64),
    )


def test_a_change_in_any_one_weight_is_noticed(library):
    x, filters = library.array(noise((100,))), library.array(FILTERS)
    for column in (1, 2):
        mel(x, filters=filters)
        filters[0, column] += 5
        wanted = direct_mel(*map(wide, (x, HANN, filters)))
        assert_close(mel(x, filters=filters), wanted, 2 * bound(64))


def test_filters_on_the_gpu_are_read_once_for_each_update(beside, planned, monkeypatch):
    reads, to_numpy = [], TORCH.to_numpy
    monkeypatch.setattr(TORCH, "to_numpy", lambda x: reads.append(1) or to_numpy(x))
    x, by_bins = beside.array(noise((100,))), beside.array(FILTERS.T)
    for updates in (1, 2):
        for _ in range(2):
            wanted = direct_mel(*map(wide, (x, HANN, by_bins.T)))
            assert_close(mel(x, filters=by_bins.T), wanted, 2 * bound(64))
        assert len(reads) == updates
        by_bins[3] += 1
    assert [problem.bands for problem in planned] == [6, 6]


@pytest.mark.parametrize("kind", ["parameter", "inference", "captured"])
def test_filters_whose_updates_are_not_counted_are_never_read(
    beside, monkeypatch, kind
):
    monkeypatch.setattr(TORCH, "to_numpy", None)
    monkeypatch.setattr(TORCH, "is_captured", lambda _: kind == "captured")
    with torch.inference_mode(kind == "inference"), torch.no_grad():
        x, filters = beside.array(noise((100,))), beside.array(FILTERS)
        filters = torch.nn.Parameter(filters) if kind == "parameter" else filters
        for _ in range(2):
            with torch.autocast(beside.name, torch.bfloat16):
                got = mel(x, filters=filters, log_floor=40.0)
            assert_close(
                got, direct_mel(*map(wide, (x, HANN, filters)), 40.0), 2 * bound(64)
            )
            filters.data += 1


@pytest.mark.parametrize("log_floor", [None, 40.0])
def test_mel_gradients(tensors, log_floor):
    check_derivatives(
        tensors,
        lambda *inputs: mel(*inputs, log_floor=log_floor),
        lambda *inputs: direct_mel(*inputs, log_floor),
        [tensors.array(v) for v in (noise((2, 150)), HANN, FILTERS)],
        2 * bound(64),
    )


@pytest.mark.parametrize("options", [{}, {"center": False, "normalized": True}])
@pytest.mark.parametrize("dtype", ["float32", "complex64", "int8"])
def test_cross_spectrum(library, planned, dtype, options):
    x, y = (
        library.array(99 * noise((2, 300), "c" in dtype, seed), dtype)
        for seed in (0, 1)
    )
    y[:, ::2] = x[:, ::2]
    got = tcfft.cross_spectrum(x, y, 64, 24, window=HANN, **options)
    assert (dtype_of(got), len(planned)) == ("complex64", 1)
    most = (half_bound if dtype == "int8" else bound)(64)
    assert_close(got, direct_cross(wide(x), wide(y), wide(HANN), **options), 2 * most)


def test_cross_spectra_of_any_strides(library):
    both, dense = (
        library.array(noise((2, 200, 2))),
        library.array(noise((2, 200), seed=1)),
    )
    for x, y in [
        (both[..., 0], both[..., 1]),
        (both[..., 0], dense),
        (dense, both[..., 1]),
    ]:
        got = tcfft.cross_spectrum(x, y, 64, 24, window=HANN)
        assert_close(got, direct_cross(*map(wide, (x, y, HANN))), 4 * bound(64))


def test_cross_spectrum_gradients(tensors):
    check_derivatives(
        tensors,
        lambda x, y, window: tt.cross_spectrum(x, y, 64, 24, window=window),
        direct_cross,
        [tensors.array(v) for v in (noise((150,)), noise((150,), seed=1), HANN)],
        2 * bound(64),
    )


@pytest.mark.parametrize(
    ("channels", "length"), [(16, 64), (15, 50), (16, 16), (16, 9), (1, 4)]
)
@pytest.mark.parametrize("is_complex", [False, True])
def test_channelize(library, is_complex, channels, length, precision):
    x, taps = library.array(noise((150, 2), is_complex)).T, library.array(TAPS[:length])
    got = tcfft.channelize(x, channels, taps, precision=precision)
    assert_close(
        got,
        direct_channels(wide(x), wide(taps), channels),
        bound_in(precision, channels),
    )


def test_taps_on_the_gpu_are_read_by_each_call(beside, planned):
    x, taps = beside.array(noise((150,), True)), beside.array(TAPS, "float16")
    for _ in range(2):
        assert_close(
            tt.channelize(x, 16, taps), direct_channels(wide(x), wide(taps)), bound(16)
        )
        taps.data += 1
    assert len(planned) == 1


def packed(library, packing, dtype):
    """Two interleaved signals, and their values."""
    parts = np.random.default_rng(0).integers(-8, 8, (150, 2, 2))
    if packing == "nibbles":
        stored = ((parts[..., 0] & 15) << 4 | parts[..., 1] & 15).astype(dtype)
    else:
        stored = parts = parts + 128 * (dtype == "uint8")
    return library.array(stored, dtype).swapaxes(0, 1), wide((parts @ [1, 1j]).T)


PACKINGS = [
    ("pairs", "int8", 0),
    ("pairs", "uint8", 127.5),
    ("pairs", "float16", 0),
    ("nibbles", "uint8", 0),
    ("nibbles", "int8", -0.5),
]


@pytest.mark.parametrize(("packing", "dtype", "offset"), PACKINGS)
def test_packed_samples(library, packing, dtype, offset):
    x, values = packed(library, packing, dtype)
    got = tcfft.channelize(x, 16, TAPS, packing=packing, offset=offset)
    assert_close(
        got, direct_channels(values - offset * (1 + 1j), wide(TAPS)), half_bound(16)
    )


def test_pairs_whose_parts_lie_apart(library):
    planes = library.array(noise((2, 100)))
    wanted = direct_channels(wide(planes[0]) + 1j * wide(planes[1]), wide(TAPS))
    assert_close(
        tcfft.channelize(planes.T, 16, TAPS, packing="pairs"), wanted, bound(16)
    )


def assert_rounded(got, spectra):
    wanted = torch.view_as_real(spectra).clamp(-128, 127).numpy()
    assert (dtype_of(got), wanted.min(), wanted.max()) == ("int8", -128, 127)
    assert abs(exact(got) - wanted).max() < 0.501


def test_int8_spectra_are_rounded_and_saturated(library):
    x, values = packed(library, "pairs", "int8")
    got = tcfft.channelize(
        x, 16, TAPS, packing="pairs", int8_scale=4, precision="single"
    )
    assert_rounded(got, 4 * direct_channels(values, wide(TAPS)))


@pytest.mark.parametrize(("packing", "dtype", "offset"), PACKINGS)
def test_packed_samples_under_vmap(tensors, packing, dtype, offset):
    x, values = packed(tensors, packing, dtype)
    options = {"packing": packing, "offset": offset, "int8_scale": 4}
    got = torch.vmap(lambda row: tt.channelize(row, 16, TAPS, **options))(x)
    assert_rounded(got, 4 * direct_channels(values - offset * (1 + 1j), wide(TAPS)))


@pytest.mark.parametrize("is_complex", [False, True])
def test_channelize_gradients(tensors, is_complex):
    inputs = [tensors.array(noise((2, 120), is_complex)), tensors.array(TAPS[:50])]
    check_derivatives(
        tensors,
        lambda x, taps: tt.channelize(x, 16, taps),
        direct_channels,
        inputs,
        bound(16),
    )


def all_three(x, window, filters):
    return (
        tt.mel_spectrogram(x, 64, 24, window=window, filters=filters, log_floor=1e-10),
        tt.cross_spectrum(x, x.flip(-1), 64, 24, window=window),
        tt.channelize(x, 16, window),
    )


def test_autocast_rounds_only_the_channels(tensors):
    inputs = [tensors.array(v) for v in (noise((150,)), HANN, FILTERS)]
    for training in (False, True):
        inputs[0].requires_grad_(training)
        with torch.autocast(tensors.name, torch.float16):
            results = all_three(*inputs)
        assert list(map(dtype_of, results)) == ["float32", "complex64", "complex32"]
        assert_close(results[0], direct_mel(*map(wide, inputs), 1e-10), 2 * bound(64))


@pytest.mark.parametrize("way", ["vmap", "compiled", "dynamic", "training"])
def test_traced_calls_give_the_same(tensors, way):
    inputs = [tensors.array(v) for v in (noise((2, 150)), HANN, FILTERS)]
    wanted = all_three(*inputs)
    inputs[0].requires_grad_(way == "training")
    if way == "vmap":
        traced = torch.vmap(all_three, (0, None, None))
    else:
        traced = compiled(all_three, tensors, dynamic=way == "dynamic")
    for got, reference in zip(traced(*inputs), wanted):
        assert_close(got, reference, 4 * bound(64))


def test_the_operators_registrations_agree(tensors):
    x, window, filters = (tensors.array(v) for v in (noise((2, 150)), HANN, FILTERS))
    ops, cut = torch.ops.tcfft, [64, 24, 64, 1, 0, 1]
    for operator, arguments in [
        (ops.bands, (x, window, filters, cut, 1e-10, None)),
        (ops.cross, (x, x, window, cut, "reflect", None)),
        (ops.channelize, (x.T, window, 16, "pairs", 0.0, 2.0, "float32")),
        (
            ops.filter_partial,
            (x, None, x, None, x, [2, 5], "same", [1], "float16", "single"),
        ),
    ]:
        checks = "test_schema", "test_faketensor"
        outcome = torch.library.opcheck(operator, arguments, test_utils=checks)
        assert set(outcome.values()) == {"SUCCESS"}
