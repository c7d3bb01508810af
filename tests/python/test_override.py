"""tcfft.torch.override(), on PyTorch's own samples and with its other machinery."""

import threading

import pytest
import torch
from support import Library, assert_close, bound, compiled, half_bound, noise
from torch.fft import rfft as imported_rfft
from torch.testing._internal.common_methods_invocations import op_db
from torch.utils.checkpoint import checkpoint

import tcfft
from tcfft.torch import override

DEVICE = "cuda" if tcfft.backend() == "cuda" else "cpu"
TENSORS = Library(DEVICE)
OPERATORS = {
    op.name: op
    for op in op_db
    if op.name in ("stft", "istft")
    or (op.name.startswith("fft.") and "shift" not in op.name)
}
pytestmark = pytest.mark.filterwarnings(
    "ignore:A window was not provided", "ignore:stft with"
)


def in_double(value):
    if not isinstance(value, torch.Tensor):
        return value
    wide = torch.complex128 if value.is_complex() else torch.float64
    return value.detach().cpu().to(wide).requires_grad_(value.requires_grad)


def leaves(sample):
    values = sample.input, *sample.args, *sample.kwargs.values()
    return [value for value in values if getattr(value, "requires_grad", False)]


def test_pytorch_has_samples_of_every_function():
    assert len(OPERATORS) == 20


@pytest.mark.parametrize("dtype", ["float32", "complex64", "int32", "bool"])
@pytest.mark.parametrize("name", OPERATORS)
def test_pytorch_s_samples(name, dtype):
    op, dtype = OPERATORS[name], getattr(torch, dtype)
    if dtype not in op.supported_dtypes(DEVICE):
        pytest.skip("PyTorch refuses that type")
    torch.manual_seed(1)
    is_learnt = dtype.is_floating_point or dtype.is_complex
    samples = list(op.sample_inputs(DEVICE, dtype, requires_grad=is_learnt))
    assert samples
    for sample in samples:
        # Without a window's gradient, short-time transforms stay fused.
        for learnt in range(len(leaves(sample)), -1 + is_learnt, -1):
            for leaf in leaves(sample)[learnt:]:
                leaf.requires_grad_(False)
            check_sample(op, sample)


def check_sample(op, sample):
    def call(sample):
        return op(sample.input, *sample.args, **sample.kwargs)

    wide = sample.transform(in_double)
    with override() as tally:
        got = call(sample)
    assert tally.taken.total() == 1, str(tally)
    theirs, wanted = call(sample), call(wide)
    assert (got.dtype, got.shape) == (theirs.dtype, theirs.shape)
    most = bound(17)  # some lengths are prime
    assert_close(got, wanted, most)
    if leaves(sample):
        seed = torch.randn_like(got)
        gradients = torch.autograd.grad(got, leaves(sample), seed)
        references = torch.autograd.grad(wanted, leaves(wide), in_double(seed))
        for gradient, reference in zip(gradients, references):
            assert_close(gradient, reference, most)


@pytest.mark.parametrize(
    "name", [n for n, op in OPERATORS.items() if op.error_inputs_func]
)
def test_pytorch_s_bad_samples_get_its_own_errors(name):
    op = OPERATORS[name]
    for bad in op.error_inputs(DEVICE):
        sample = bad.sample_input
        with override(), pytest.raises(bad.error_type, match=bad.error_regex):
            op(sample.input, *sample.args, **sample.kwargs)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda x: torch.stft(x, 8), "return_complex"),
        (lambda x: torch.stft(x[None], 8, return_complex=True), "1D or 2D|padding"),
        (
            lambda x: torch.stft(x, 8, window=x[0, :4], return_complex=True),
            "win_length",
        ),
        (lambda x: torch.istft(x[:3], 4), "complex"),
        (lambda x: torch.istft(x * 1j, 6, window=0 * x[0, :6]), "overlap add"),
        (lambda x: torch.fft.rfft(x * 1j), "real input"),
        (lambda x: torch.stft(x, 2, return_complex=True), "hop_length"),
        (
            lambda x: torch.stft(x, 8, return_complex=True, align_to_window=False),
            "center",
        ),
        (lambda x: torch.fft.irfft(x, 16, out=x * 1j), "floating point output"),
        (lambda x: torch.fft.fft(x, norm="unit"), "normalization"),
        (lambda x: torch.fft.fft(x, out=x.clone()), "complex output"),
    ],
)
def test_so_do_other_bad_calls(call, words):
    with override(), pytest.raises(RuntimeError, match=words):
        call(TENSORS.array(noise((4, 16))))


def test_it_says_what_ran_where():
    class Image(torch.Tensor):
        pass

    x = TENSORS.array(noise((4, 16)))
    with override() as tally:
        (
            imported_rfft(x),
            x.stft(8, return_complex=True).istft(8),
            torch.fft.rfft(input=x, n=8),
        )
        assert torch.fft.fft(x.double()).dtype == torch.complex128
        assert type(torch.fft.fft(x.as_subclass(Image))) is Image
        assert torch.fft.ifft(x.to("meta")).is_meta
    assert str(tally).splitlines() == [
        "rfft: 2 on tcFFT",
        "stft: 1 on tcFFT",
        "istft: 1 on tcFFT",
        "fft: 1 passed on, since the result has double precision",
        "fft: 1 passed on, since this Image is no plain, strided tensor",
        "ifft: 1 passed on, since the tensor is on meta",
    ]


@pytest.mark.gpu
def test_host_tensors_stay_with_pytorch():
    with override() as tally:
        torch.fft.fft(torch.ones(8))
    assert list(tally.declined) == [("fft", "the tensor is on cpu")]


def test_it_nests_keeps_to_its_thread_and_leaves_nothing_behind():
    x, outer = TENSORS.array(noise((16,))), override()

    @outer
    def work():
        with override() as inner, outer:
            torch.fft.fft(x)
        with pytest.raises(ZeroDivisionError), inner:
            torch.fft.ifft(x), 1 / 0
        thread = threading.Thread(target=torch.fft.hfft, args=(x,))
        thread.start(), thread.join()
        torch.fft.rfft(x)
        return inner

    inner = work()
    torch.fft.irfft(x)
    assert (dict(outer.taken), dict(inner.taken)) == (
        {"fft": 1, "rfft": 1},
        {"ifft": 1},
    )
    assert torch.fft.rfft is imported_rfft
    assert not torch.overrides.has_torch_function((x,))


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_autocast_leaves_pytorch_s_types_and_digits(dtype):
    image = TENSORS.array(noise((512, 512)) / 2 + 0.5)
    with torch.autocast(DEVICE, dtype), override():
        spectrum = torch.fft.rfft2(image)
        assert torch.stft(image[0], 16, return_complex=True).dtype == torch.complex64
    assert spectrum.dtype == torch.complex64
    assert_close(spectrum, torch.fft.rfft2(image.double()), bound(512))


def test_half_tensors_get_pytorch_s_types():
    x, window = TENSORS.array(noise((2, 64)), "float16"), torch.ones(16, device=DEVICE)
    with torch.autocast(DEVICE, torch.float16):
        theirs = torch.fft.rfft(x)
        with override():
            assert torch.fft.rfft(x).dtype == theirs.dtype
    with override():
        spectrum = torch.fft.rfft(x)
        assert torch.fft.irfft(spectrum).dtype == torch.float16
        for w, wanted in (window, torch.complex64), (window.half(), torch.complex32):
            assert torch.stft(x, 16, window=w, return_complex=True).dtype == wanted
    assert_close(spectrum, torch.fft.rfft(x.double()), half_bound(64))


def layer(x, window):
    spectra = torch.stft(x, 16, window=window, return_complex=True)
    y = torch.istft(spectra * spectra, 16, window=window, length=x.shape[-1])
    return torch.fft.irfft(torch.fft.rfft(y) * torch.fft.rfft(x), x.shape[-1])


def check_layer(function, samples=48):
    x = TENSORS.array(noise((2, samples))).requires_grad_()
    window, wide = torch.hamming_window(16, device=DEVICE), in_double(x)
    got, wanted = function(x, window), layer(wide, in_double(window))
    assert_close(got, wanted, 2 * bound(16))
    gradients = (
        torch.autograd.grad(y, v, v.detach())[0] for y, v in ((got, x), (wanted, wide))
    )
    assert_close(*gradients, 2 * bound(16))


@pytest.mark.parametrize("dynamic", [False, True])
def test_compiled_code_follows_it_in_and_out(dynamic, cache):
    fast = compiled(layer, TENSORS, dynamic=dynamic)

    def inside(x, window):
        with override():
            return fast(x, window)

    override.compiled.clear()
    with override():
        check_layer(fast)
    assert dict(override.compiled.taken) == {
        "stft": 1,
        "istft": 1,
        "rfft": 2,
        "irfft": 1,
    }
    with torch.compiler.set_stance("fail_on_recompile"):
        check_layer(inside, 60 if dynamic else 48)
    assert cache.info().misses
    cache.clear()
    check_layer(fast)
    assert not cache.info().misses


def test_compiled_code_may_enter_it_and_pass_calls_on(cache):
    def inside(x, window):
        with override():
            return layer(x, window) + 0 * torch.fft.hfft(x.double(), 48)

    check_layer(compiled(inside, TENSORS))
    assert cache.info().misses


@pytest.mark.parametrize("reentrant", [False, True])
def test_checkpoints_keep_their_gradients(reentrant):
    x = TENSORS.array(noise((2, 48))).requires_grad_()
    window = torch.hamming_window(16, device=DEVICE)
    (wanted,) = torch.autograd.grad(layer(x, window).square().sum(), x)
    with override():
        loss = checkpoint(layer, x, window, use_reentrant=reentrant).square().sum()
    loss.backward()
    assert_close(x.grad, wanted, 4 * bound(16))


def test_torch_func_and_inference_mode():
    x = TENSORS.array(noise((3, 32)))
    with override() as tally:
        energy = torch.func.grad(
            lambda row: torch.fft.fft(row, norm="ortho").abs().square().sum()
        )
        assert_close(torch.vmap(energy)(x), 2 * x, 2 * bound(32))
        with torch.inference_mode():
            assert_close(torch.fft.irfft(torch.fft.rfft(x)), x, 2 * bound(32))
    assert tally.taken.total() == 3


@pytest.mark.gpu
def test_a_cuda_graph_captures_forward_and_backward():
    x, window = (
        TENSORS.array(noise((2, 48))).requires_grad_(),
        torch.hamming_window(16, device=DEVICE),
    )
    with override() as tally:
        graphed = torch.cuda.make_graphed_callables(layer, (x, window))
    assert tally.taken and not tally.declined
    check_layer(graphed)


@pytest.mark.parametrize("module", [torch.fft, tcfft.torch])
def test_forward_mode_is_right_when_compiled(module):
    def slope(x):
        return torch.func.jvp(lambda x: module.irfft(module.rfft(x)), (x,), (x + 1,))[1]

    x = TENSORS.array(noise((8,)))
    torch.compiler.reset()
    with override():
        assert_close(torch.compile(slope, backend="aot_eager")(x), x + 1, 2 * bound(8))


def test_pytorch_keeps_what_torch_func_cannot_pass_to_an_operator():
    x = TENSORS.array(noise((8,)))
    slope = torch.func.grad(
        lambda x: torch.fft.fft(x, norm="ortho").abs().square().sum()
    )
    with override() as tally:
        assert_close(compiled(slope, TENSORS)(x), 2 * x, 2 * bound(8))
        got = torch.func.functionalize(torch.fft.rfft)(x)
    assert torch.equal(got, torch.fft.rfft(x))
    assert list(tally.declined) == [("rfft", "it is inside torch.func.functionalize")]
