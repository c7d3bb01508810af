"""The examples, and the code in the README and the docs."""

import os
import re
import runpy
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch

import tcfft

ROOT = Path(__file__).parents[2]
RATE, SIZE = 8000, 200


def example(name):
    return runpy.run_path(str(ROOT / "examples/python" / f"{name}.py"))


@pytest.fixture
def spectrogram(tmp_path, capsys):
    """Runs the example, and gives each channel's peak in dB and Hz, and any warning."""
    pytest.importorskip("soundfile")

    def run(sound, size=SIZE):
        picture = tmp_path / "picture.png"
        example("spectrogram")["main"]([str(sound), str(picture), f"--size={size}"])
        assert picture.read_bytes().startswith(b"\x89PNG")
        out, warning = capsys.readouterr()
        peaks = re.findall(r"peak of (\S+) dB at (\d+) Hz", out)
        return [(float(level), int(hertz)) for level, hertz in peaks], warning

    return run


def write_tones(path, subtype, tones=((0.5, 1000),), container="WAV"):
    import soundfile

    time = np.arange(2001) / RATE
    channels = [level * np.cos(2 * np.pi * hertz * time) for level, hertz in tones]
    soundfile.write(path, np.transpose(channels), RATE, subtype, format=container)
    return path


@pytest.mark.parametrize(
    "subtype", ["PCM_U8", "PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE"]
)
def test_spectrogram_of_each_encoding(spectrogram, tmp_path, subtype):
    [(level, hertz)], warning = spectrogram(write_tones(tmp_path / "a.wav", subtype))
    assert (level, hertz, warning) == (pytest.approx(-6, abs=0.15), 1000, "")


def test_spectrogram_of_stereo(spectrogram, tmp_path):
    sound = write_tones(tmp_path / "a.wav", "PCM_24", [(0.5, 1000), (0.001, 3000)])
    assert spectrogram(sound) == ([(-6.0, 1000), (-60.0, 3000)], "")


@pytest.mark.parametrize("container", ["WAV", "WAVEX", "RF64"])
@pytest.mark.parametrize(("subtype", "width"), [("PCM_16", 2), ("FLOAT", 4)])
def test_spectrogram_of_a_truncated_file(
    spectrogram, tmp_path, container, subtype, width
):
    sound = write_tones(tmp_path / "a.wav", subtype, container=container)
    assert spectrogram(sound) == ([(-6.0, 1000)], "")
    sound.write_bytes(sound.read_bytes()[: 1 - 1000 * width])
    peaks, warning = spectrogram(sound)
    assert peaks == [(-6.0, 1000)]
    assert "cut short; using its 1001 samples" in warning


def test_spectrogram_of_a_codec_that_cannot_seek(spectrogram, tmp_path):
    [(_, hertz)], _ = spectrogram(write_tones(tmp_path / "a.wav", "G721_32"))
    assert hertz == 1000


@pytest.mark.parametrize(("level", "words"), [(np.nan, "a NaN"), (1e30, "fit in FP32")])
def test_spectrogram_of_wild_samples(spectrogram, tmp_path, level, words):
    with pytest.raises(SystemExit, match=words):
        spectrogram(write_tones(tmp_path / "a.wav", "FLOAT", [(level, 1000)]))


@pytest.mark.parametrize(
    ("kept", "words"),
    [
        (0, "not recognised"),
        (30, "a.wav: "),
        (44, "has 0 samples"),
        (None, "No such file"),
    ],
)
def test_spectrogram_of_an_unusable_file(spectrogram, tmp_path, kept, words):
    sound = tmp_path / "a.wav"
    if kept is not None:
        sound.write_bytes(write_tones(sound, "PCM_16").read_bytes()[:kept])
    with pytest.raises(SystemExit, match=words):
        spectrogram(sound)
    assert not (tmp_path / "picture.png").exists()


def test_spectrogram_of_a_recording(spectrogram):
    import scipy.signal

    sound = Path(os.environ.get("TCFFT_DATA", "")) / "voice.wav"
    if not sound.exists():
        pytest.skip("TCFFT_DATA has no voice.wav")
    samples = np.fromfile(sound, "<i2", offset=44) / 32768
    hertz, _, spectra = scipy.signal.stft(
        samples, 48000, "hann", 1024, 768, boundary="even"
    )
    levels = 20 * np.log10(2 * abs(spectra).max(axis=1))
    [(level, at)], _ = spectrogram(sound, 1024)
    assert (level, at) == (
        pytest.approx(levels.max(), abs=0.1),
        round(hertz[levels.argmax()]),
    )


def whisper(samples):
    """The features of samples at 16 kHz, in float64."""
    padded = np.pad(samples.astype(float), 200, "reflect")
    frames = np.lib.stride_tricks.sliding_window_view(padded, 400)[::160][:-1]
    power = abs(np.fft.rfft(frames * np.hanning(401)[:-1])) ** 2
    levels = np.log10(
        np.maximum(example("log_mel")["slaney_filters"]() @ power.T, 1e-10)
    )
    return (np.maximum(levels, levels.max() - 8) + 4) / 4


def test_the_mel_filters_are_whisper_s():
    filters = example("log_mel")["slaney_filters"]()
    assert filters.shape == (80, 201)
    assert filters[0, :3] == pytest.approx([0, 0.02486259, 0], abs=1e-8)
    assert filters[-1, -2:] == pytest.approx([0.00044876, 0], abs=1e-8)


def test_features_of_a_voice_of_wide_range_are_within_1e_3():
    time = np.arange(16000) / 16000
    phase = 2 * np.pi * (110 * time + 30 * time**2)
    harmonics = sum(np.sin(k * phase) / k**3 for k in range(1, 45))
    syllables = 10 ** (-4 * np.sin(3 * np.pi * time) ** 2)
    breath = 1e-5 * np.random.default_rng(0).normal(size=len(time))
    samples = (0.8 * harmonics * syllables + breath).astype(np.float32)
    wanted = whisper(samples)
    assert np.ptp(wanted) == pytest.approx(2)  # all of the 80 dB that the features keep
    assert abs(example("log_mel")["features"](samples) - wanted).max() < 1e-3


@pytest.fixture
def log_mel(tmp_path):
    def run(sound):
        example("log_mel")["main"]([str(sound), str(tmp_path / "features.npy")])
        return np.load(tmp_path / "features.npy")

    return run


@pytest.mark.parametrize(
    ("name", "subtype", "rate", "gains"),
    [
        ("a.wav", "FLOAT", 16000, [1]),
        ("a.wav", "PCM_16", 44100, [1.5, 0.5]),
        ("a.wav", "PCM_U8", 8000, [1]),
        ("a.flac", "PCM_24", 48000, [1]),
    ],
)
def test_log_mel_of_each_kind_of_file(log_mel, tmp_path, name, subtype, rate, gains):
    import soundfile

    def tone(rate):
        return 0.5 * np.cos(2 * np.pi * 1000 * np.arange(rate // 5) / rate)

    soundfile.write(tmp_path / name, np.outer(tone(rate), gains), rate, subtype)
    got, wanted = log_mel(tmp_path / name), whisper(tone(16000))
    assert (got.shape, got.dtype) == ((80, 20), np.float32)
    assert got[25:28, 2:-2] == pytest.approx(wanted[25:28, 2:-2], abs=2e-3)


@pytest.mark.parametrize(
    ("level", "kept", "words"),
    [
        (np.nan, None, "a NaN"),
        (1e30, None, "fit in FP32"),
        (0.5, 0, "not recognised"),
        (0.5, 400, "less than a frame"),
    ],
)
def test_log_mel_of_an_unusable_file(log_mel, tmp_path, level, kept, words):
    sound = write_tones(tmp_path / "a.wav", "FLOAT", [(level, 1000)])
    sound.write_bytes(sound.read_bytes()[:kept])
    with pytest.raises(SystemExit, match=words):
        log_mel(sound)


def radio(dtype):
    """Of 16 channels, tones at -14 dB in channel 3 and at -26 dB in channel 11."""
    turns = 2j * np.pi * np.arange(1000) / 16
    parts = (0.2 * np.exp(3 * turns) + 0.05 * np.exp(11 * turns)).view(float)
    if dtype == "f4":
        return parts.astype(dtype).tobytes()
    limits = np.iinfo(dtype)
    centre = 127.5 if dtype == "u1" else 0
    return (
        np.round(centre + parts * (limits.max - limits.min) / 2).astype(dtype).tobytes()
    )


@pytest.fixture
def channelize(tmp_path, capsys):
    def run(name, data, *options):
        (tmp_path / name).write_bytes(data)
        example("channelize")["main"]([str(tmp_path / name), "--channels=16", *options])
        out, warning = capsys.readouterr()
        found = re.findall(r"channel (\d+): (\S+) dB at (\S+) kHz", out)
        return np.array(found[:2], float), warning

    return run


@pytest.mark.parametrize(
    ("name", "dtype", "options", "rest"),
    [
        ("a.bin", "u1", [], b""),
        ("a.bin", "u1", [], b"\x80"),
        ("a.bin", "i1", ["--format=cs8"], b""),
        ("a.CS16", "i2", [], b"\0\0"),
        ("a.cf32", "f4", [], b""),
    ],
)
def test_the_strongest_channels_in_each_format(channelize, name, dtype, options, rest):
    found, warning = channelize(name, radio(dtype) + rest, *options)
    assert found == pytest.approx(np.array([[3, -14, 375], [11, -26, -625]]), abs=0.25)
    assert ("ends within a sample" in warning) == bool(rest)


@pytest.mark.parametrize(
    ("name", "data", "words"),
    [
        *(("a.bin", radio(dtype), "--format") for dtype in ("i1", "i2", "f4")),
        ("a.cu8", b"RIFF" + radio("u1"), "has a header"),
        ("a.bin", b"", "has 0 samples"),
        ("a.cf32", b"\xff" * 2000, "NaN"),
    ],
    ids=["cs8", "cs16", "cf32", "wav", "empty", "nan"],
)
def test_channels_of_an_unusable_file(channelize, name, data, words):
    with pytest.raises(SystemExit, match=words):
        channelize(name, data)


def test_the_neural_operator_learns(capsys):
    errors = example("neural_operator")["train"](size=12, batch=4, steps=60)
    assert errors[0] > 0.5
    assert errors[-1] < 0.05
    assert "torch.float16" in capsys.readouterr().out


def test_the_sparse_unet_learns_as_a_gather_and_scatter_does(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench/sparse")
    unet = example("sparse_unet")
    device = "cuda" if tcfft.backend() == "cuda" else "cpu"
    torch.manual_seed(0)
    voxels = unet["voxels_of"](unet["made_room"](600), 0.25)
    labels = unet["labels_of"](voxels, 0.25)
    assert labels.bincount().min() > 20
    models = [
        unet["UNet"](layers, 8).to(device)
        for layers in (unet["sparse"], import_module("plain"))
    ]
    models[1].load_state_dict(models[0].state_dict())
    steps = [
        unet["training_step"](model, voxels.to(device), labels.to(device))
        for model in models
    ]
    ours, theirs = ([step().item() for _ in range(12)] for step in steps)
    assert ours == pytest.approx(theirs, rel=0.05)
    assert ours[-1] < 0.6 * ours[0]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (None, "No such file"),
        (b"", "empty"),
        (b"1.0 2.0 3.0\n" * 9, "it is text"),
        (np.ones(4, "f4").tobytes(), "multiple of 12"),
        (np.full(3, np.nan, "f4").tobytes(), "no points"),
        (np.linspace(0.1, 3, 300).tobytes(), "float32 in metres"),
        (np.ones(3, "f4").tobytes(), "smaller --voxel"),
    ],
    ids=["missing", "empty", "text", "cut", "nan", "float64", "point"],
)
def test_the_sparse_unet_on_an_unusable_file(tmp_path, data, words):
    if data is not None:
        (tmp_path / "a.f32").write_bytes(data)
    with pytest.raises(SystemExit, match=words):
        example("sparse_unet")["main"]([str(tmp_path / "a.f32")])


def test_the_sparse_unet_reads_a_scan(tmp_path, capsys):
    unet = example("sparse_unet")
    points = np.vstack([unet["made_room"](300).numpy(), [np.nan] * 3])
    points.astype("f4").tofile(tmp_path / "a.f32")
    unet["main"]([str(tmp_path / "a.f32"), "--voxel=0.25", "--width=4", "--steps=2"])
    first, second = map(float, re.findall(r"loss (\S+)", capsys.readouterr().out))
    assert second < first


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/sparse.md"])
def test_python_in_the_docs(page, capsys):
    """A comment after a print is what it prints."""
    code = "".join(
        re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    )
    promised = re.findall(r"^print\(.*\)  # (.*)$", code, re.MULTILINE)
    assert promised
    exec(compile(code, page, "exec"), {})  # noqa: S102
    printed = capsys.readouterr().out.splitlines()
    assert [line for line in printed if line in promised] == promised
