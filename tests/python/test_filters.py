"""Causal and gated convolution, and the plans of its gradients, against direct sums in float64."""

import numpy as np
import pytest
import torch
from support import (
    BF16_BOUND,
    CONVOLUTION_BOUND,
    HALF_CONVOLUTION_BOUND,
    assert_close,
    check_derivatives,
    compiled,
    dtype_of,
    exact,
    noise,
)
from torch.autograd import forward_ad

import tcfft
import tcfft.torch as tt
from tcfft import _abi

MODES = ["full", "same", "valid", "causal", "circular"]
BOUNDS = {
    "float32": CONVOLUTION_BOUND,
    "float16": HALF_CONVOLUTION_BOUND,
    "bfloat16": BF16_BOUND,
}
GRADIENTS = _abi.DATA_GRADIENT | _abi.FILTER_GRADIENT
GATES = _abi.GATE_INPUT | _abi.GATE_OUTPUT


def direct(x, taps, mode="causal", axes=(-1,)):
    """With a matrix for each axis, which says where the product of a sample and a tap goes."""
    taps = taps[(None,) * (x.ndim - taps.ndim)]
    last, places = tuple(range(-len(axes), 0)), []
    for axis in axes:
        n, k = x.shape[axis], taps.shape[axis]
        start = {"same": (k - 1) // 2, "valid": min(n, k) - 1}.get(mode, 0)
        length = {"full": n + k - 1, "valid": abs(n - k) + 1}.get(mode, n)
        sums = (torch.arange(n)[:, None] + torch.arange(k)) % (
            n if mode == "circular" else n + k
        )
        places.append((sums[..., None] == start + torch.arange(length)).to(x))
    formula = ["...i,...j,ijm->...m", "...ia,...jb,ijm,abn->...mn"][len(axes) - 1]
    moved = x.movedim(axes, last), taps.movedim(axes, last)
    return torch.einsum(formula, *moved, *places).movedim(last, axes)


def wide(*arrays):
    return [torch.tensor(exact(x)) for x in arrays]


def hyena(x, taps, before, after):
    return tt.fftconvolve(x, taps, "causal", -1, input_gate=before, output_gate=after)


def direct_hyena(x, taps, before, after):
    return after * direct(before * x, taps)


def hyena_inputs(library, dtypes=("float32",) * 4, n=24):
    shapes = (2, 3, n), (3, 7), (2, 3, n), (2, 3, n)
    return [
        library.array(
            noise(shape, "complex" in dtype, seed) * (9 if "int" in dtype else 1), dtype
        )
        for seed, (shape, dtype) in enumerate(zip(shapes, dtypes))
    ]


@pytest.mark.parametrize(
    ("data", "taps", "axes"),
    [
        ((70,), (9,), (-1,)),
        ((2, 3, 32), (3, 32), (-1,)),
        ((2, 20), (50,), (-1,)),
        ((1, 30), (3, 4), (-1,)),
        ((2, 9, 12), (3, 4), (1, 2)),
    ],
)
def test_causal_convolution_is_one_plan(library, planned, data, taps, axes):
    x, h = library.array(noise(data)), library.array(noise(taps, seed=1))
    got = tcfft.fftconvolve(x, h, "causal", axes)
    assert_close(got, direct(*wide(x, h), "causal", axes), CONVOLUTION_BOUND)
    assert [problem.mode for problem in planned] == [_abi.MODES["causal"]]
    assert planned[0].filterLength[0] <= planned[0].n[0]


def test_causal_convolution_of_a_volume(library):
    x, h = library.array(noise((4, 5, 6))), library.array(noise((2, 3, 2), seed=1))
    wanted = exact(tcfft.fftconvolve(x, h))[:4, :5, :6]
    assert_close(tcfft.fftconvolve(x, h, "causal"), wanted, CONVOLUTION_BOUND)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    ("data", "taps", "axes", "is_complex"),
    [
        ((2, 3, 20), (3, 6), (-1,), False),
        ((2, 20), (5,), (-1,), True),
        ((2, 20, 3), (1, 6, 3), (1,), False),
        ((2, 1, 20), (3, 4), (-1,), False),
        ((2, 3, 2, 12), (2, 1, 2, 5), (-1,), True),
        ((2, 7, 10), (3, 4), (1, 2), False),
    ],
)
def test_each_gradient_is_one_plan(
    tensors, planned, data, taps, axes, is_complex, mode
):
    check_derivatives(
        tensors,
        lambda x, h: tt.fftconvolve(x, h, mode, axes),
        lambda x, h: direct(x, h, mode, axes),
        [tensors.array(noise(shape, is_complex, len(shape))) for shape in (data, taps)],
        CONVOLUTION_BOUND,
    )
    flags = [problem.flags & GRADIENTS for problem in planned]
    assert flags == [0, _abi.DATA_GRADIENT, _abi.FILTER_GRADIENT]


@pytest.mark.parametrize("mode", ["full", "same", "valid", "causal"])
def test_gradients_with_taps_longer_than_the_data(tensors, mode):
    check_derivatives(
        tensors,
        lambda x, h: tt.fftconvolve(x, h, mode),
        lambda x, h: direct(x, h, mode),
        [tensors.array(noise((2, 10))), tensors.array(noise((25,), seed=1))],
        CONVOLUTION_BOUND,
    )


def test_gradients_of_real_taps_on_complex_data_and_on_integers(tensors):
    z, taps = tensors.array(noise((2, 20), True)), tensors.array(noise((5,)))
    check_derivatives(
        tensors,
        tt.fftconvolve,
        lambda x, h: direct(x, h.to(x), "full"),
        [z, taps],
        CONVOLUTION_BOUND,
    )
    x = tensors.array(noise((2, 20)) * 100, "int8")
    check_derivatives(
        tensors,
        lambda h: tt.fftconvolve(x, h),
        lambda h: direct(x.double(), h, "full"),
        [taps],
        HALF_CONVOLUTION_BOUND,
    )


def test_gradients_of_half_data_that_broadcasts(tensors):
    check_derivatives(
        tensors,
        lambda x, h: tt.fftconvolve(x, h, "causal", -1),
        direct,
        [tensors.array(noise(shape, True), "complex32") for shape in ((1, 20), (3, 5))],
        HALF_CONVOLUTION_BOUND,
    )


def test_an_empty_batch_has_a_gradient_of_zero(tensors):
    x, taps = tensors.array(np.ones((0, 2, 9))), tensors.array(np.ones((2, 3)))
    assert tt.fftconvolve(x, taps, dim=-1).shape == (0, 2, 11)
    tt.fftconvolve(x, taps.requires_grad_(), dim=-1).sum().backward()
    assert taps.grad.tolist() == [[0] * 3] * 2


def test_data_may_be_overwritten_if_the_taps_are_fixed(tensors):
    x = tensors.array(noise((8,))).requires_grad_()
    y = x.clone()
    y += tt.fftconvolve(y, [2.0], "causal")
    y.sum().backward()
    assert_close(x.grad, np.full(8, 3.0), CONVOLUTION_BOUND)


@pytest.mark.parametrize("dtype", BOUNDS)
def test_gates_and_their_gradients_are_fused_in_the_tensors_own_type(
    tensors, planned, dtype
):
    inputs = hyena_inputs(tensors, [dtype] * 4)
    check_derivatives(tensors, hyena, direct_hyena, inputs, BOUNDS[dtype])
    assert len(planned) == 3
    for problem in planned:
        formats = {problem.inputFormat, problem.outputFormat, problem.filterFormat}
        assert (formats, problem.flags & GATES) == ({_abi.FORMATS[dtype]}, GATES)


@pytest.mark.parametrize(
    "dtypes",
    [
        ("float32", "float32", "float32", "float32"),
        ("float32", "float16", "float16", "int8"),
        ("float16", "float32", "float32", "float32"),
        ("int8", "float32", "int8", "float16"),
        ("complex64", "float32", "float32", "float32"),
    ],
)
def test_gates_of_any_type(library, dtypes):
    x, taps, before, after = inputs = hyena_inputs(library, dtypes)
    got = tcfft.fftconvolve(x, taps, "causal", -1, input_gate=before, output_gate=after)
    assert dtype_of(got) == dtype_of(tcfft.fftconvolve(x, taps, "causal", -1))
    x, *others = wide(*inputs)
    most = (
        CONVOLUTION_BOUND
        if dtypes[0] in ("float32", "complex64")
        else HALF_CONVOLUTION_BOUND
    )
    assert_close(got, direct_hyena(x, *(v.to(x) for v in others)), most)


@pytest.mark.parametrize(
    ("data", "taps", "mode"),
    [
        ((1, 20), (3, 4), "full"),
        ((2, 6), (20,), "valid"),
        ((2, 3, 2, 9), (2, 1, 2, 3), "same"),
    ],
)
@pytest.mark.parametrize("name", ["input_gate", "output_gate"])
def test_one_gate_on_any_shapes(tensors, name, data, taps, mode):
    def ours(x, h, gate):
        return tt.fftconvolve(x, h, mode, -1, **{name: gate})

    def theirs(x, h, gate):
        return (
            direct(gate * x, h, mode)
            if name == "input_gate"
            else gate * direct(x, h, mode)
        )

    x, h = tensors.array(noise(data)), tensors.array(noise(taps, seed=1))
    side = x if name == "input_gate" else direct(x, h, mode)
    inputs = [x, h, tensors.array(noise(side.shape, seed=2))]
    assert_close(ours(*inputs), theirs(*wide(*inputs)), CONVOLUTION_BOUND)
    check_derivatives(tensors, ours, theirs, inputs, CONVOLUTION_BOUND)


@pytest.mark.parametrize("transposed", [False, True])
def test_gates_that_are_slices_of_one_projection(tensors, transposed):
    def layer(function):
        def run(projection, taps):
            x, before, after = (projection.mT if transposed else projection).chunk(3, 1)
            return function(x, taps, before, after).mT

        return run

    shape = (2, 16, 9) if transposed else (2, 9, 16)
    inputs = [tensors.array(noise(shape)), tensors.array(noise((5, 3))).T]
    check_derivatives(
        tensors, layer(hyena), layer(direct_hyena), inputs, CONVOLUTION_BOUND
    )


@pytest.mark.parametrize("is_complex", [False, True])
def test_second_derivatives(tensors, is_complex):
    def curvatures(function, inputs):
        inputs = [x.requires_grad_() for x in inputs]
        slopes = torch.autograd.grad(
            function(*inputs).abs().square().sum(), inputs, create_graph=True
        )
        return torch.autograd.grad(sum(s.abs().square().sum() for s in slopes), inputs)

    inputs = hyena_inputs(
        tensors, ["complex64" if is_complex else "float32"] * 2 + ["float32"] * 2
    )
    wanted = curvatures(direct_hyena, wide(*inputs))
    for got, reference in zip(curvatures(hyena, inputs), wanted):
        assert_close(got, reference, 4 * CONVOLUTION_BOUND)


def test_forward_mode(tensors):
    inputs = hyena_inputs(tensors)
    tangents = [x.flip(-1) for x in inputs]
    wanted = torch.func.jvp(direct_hyena, tuple(wide(*inputs)), tuple(wide(*tangents)))[
        1
    ]
    assert_close(
        torch.func.jvp(hyena, tuple(inputs), tuple(tangents))[1],
        wanted,
        CONVOLUTION_BOUND,
    )
    x, taps, *gates = inputs
    with forward_ad.dual_level():
        got = forward_ad.unpack_dual(
            hyena(x, forward_ad.make_dual(taps, tangents[1]), *gates)
        )
    assert_close(
        got.tangent, direct_hyena(*wide(x, tangents[1], *gates)), CONVOLUTION_BOUND
    )


@pytest.mark.parametrize(
    "dims", [(0, None, 0, 0), (None, 2, None, None), (None, None, None, 1)]
)
def test_vmap_of_gradients(tensors, dims):
    def gradients(function, inputs):
        slopes = torch.func.grad(lambda *v: function(*v).square().sum(), (0, 1, 2, 3))
        return torch.vmap(slopes, dims)(*inputs)

    inputs = [
        x if dim is None else torch.stack([x, x.flip(-1)], dim)
        for x, dim in zip(hyena_inputs(tensors, n=12), dims)
    ]
    for got, wanted in zip(
        gradients(hyena, inputs), gradients(direct_hyena, wide(*inputs))
    ):
        assert_close(got, wanted, 2 * CONVOLUTION_BOUND)


def test_gradients_that_have_no_memory(tensors):
    inputs = tensors.array(noise((6,))), tensors.array(noise((3,), seed=1))
    jacobian = torch.autograd.functional.jacobian
    wanted = jacobian(lambda x, h: direct(x, h, "full"), tuple(wide(*inputs)))
    for got, reference in zip(jacobian(tt.fftconvolve, inputs, vectorize=True), wanted):
        assert_close(got, reference, CONVOLUTION_BOUND)
    taps = inputs[1].requires_grad_()
    (zeros,) = torch.autograd.grad(tt.fftconvolve(*inputs).sgn().sum(), taps)
    assert zeros.tolist() == [0] * 3


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_autocast(tensors, dtype):
    def cast(*inputs):
        with torch.autocast(tensors.name, getattr(torch, dtype)):
            result = hyena(*inputs)
        assert dtype_of(result) == dtype
        return result

    check_derivatives(tensors, cast, direct_hyena, hyena_inputs(tensors), BOUNDS[dtype])


@pytest.mark.parametrize("dynamic", [False, True])
def test_a_gated_layer_compiles(tensors, dynamic):
    fast = compiled(hyena, tensors, dynamic=dynamic)
    for n in (24, 17)[: 1 + dynamic]:
        check_derivatives(
            tensors, fast, direct_hyena, hyena_inputs(tensors, n=n), CONVOLUTION_BOUND
        )


def test_released_modes_let_both_operands_be_overwritten(tensors):
    device = tensors.array(noise((1,))).device
    data = torch.linspace(-1, 1, 40, device=device, requires_grad=True)
    taps = torch.linspace(1, 2, 5, device=device, requires_grad=True)
    expected = torch.autograd.grad(
        tt.fftconvolve(data, taps, "same").sum(), (data, taps)
    )
    x, h = data * 1, taps * 1
    y = tt.fftconvolve(x, h, "same")
    x += y
    h.zero_()
    for result, wanted in zip(torch.autograd.grad(y.sum(), (data, taps)), expected):
        assert torch.equal(result, wanted)


def test_eager_gradients_skip_the_dispatcher(tensors):
    x, taps = (tensors.array(noise((n,))).requires_grad_() for n in (64, 5))
    cpu = torch.profiler.ProfilerActivity.CPU
    with torch.profiler.profile(activities=[cpu]) as profile:
        torch.autograd.grad(tt.fftconvolve(x, taps).sum(), (x, taps))
    names = {event.name for event in profile.events()}
    assert "aten::sum" in names
    assert "tcfft::filter_partial" not in names
