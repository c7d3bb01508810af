"""The DCTs, against SciPy's in float64."""

import jax.numpy as jnp
import numpy as np
import pytest
import scipy.fft
import torch
from support import (
    BF16_BOUND,
    ROUNDED_ONCE_BOUND,
    Library,
    assert_close,
    bound,
    check_derivatives,
    compiled,
    dtype_of,
    exact,
    half_bound,
    noise,
)

import tcfft
import tcfft.torch as tt

NORMS = None, "ortho", "forward"
both_types = pytest.mark.parametrize("type", [2, 3])


def check(name, x, *arguments, most, **options):
    got = getattr(tcfft, name)(x, *arguments, **options)
    assert_close(got, getattr(scipy.fft, name)(exact(x), *arguments, **options), most)
    return got


def by_matrix(type, n, norm):
    """A differentiable reference along the last axis."""

    def reference(x):
        matrix = scipy.fft.dct(np.eye(x.shape[-1]), type, n, norm=norm)
        return x @ torch.tensor(matrix).to(x)

    return reference


@both_types
@pytest.mark.parametrize("n", [1, 2, 3, 4, 15, 17, 34, 64, 101, 1000, 1155, 4096])
def test_lengths(library, type, n):
    x = library.array(noise((3, n)))
    before = exact(x)
    got = check("dct", x, type, most=bound(n))
    assert (got.__class__, got.dtype) == (x.__class__, x.dtype)
    assert np.array_equal(exact(x), before)


@both_types
@pytest.mark.parametrize("name", ["dct", "idct"])
@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("orthogonalize", [None, False, True])
def test_norms(type, name, norm, orthogonalize):
    x = noise((2, 12)).astype(np.float32)
    check(name, x, type, norm=norm, orthogonalize=orthogonalize, most=bound(12))


@both_types
@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize(
    "name, s, axes",
    [
        ("dct", 9, 0),
        ("idct", 3, -2),
        ("dct", 1, -1),
        ("dctn", None, None),
        ("idctn", (8, -1), None),
        ("dctn", (4, 7), [2, 0]),
        ("idctn", 6, 1),
    ],
)
def test_sizes_and_axes_of_a_strided_array(library, type, is_complex, name, s, axes):
    x = library.permute(library.array(noise((5, 12, 4), is_complex)), (2, 0, 1))
    got = check(name, x[..., ::2], type, s, axes, "ortho", most=bound(4, 5, 6))
    assert got.dtype == x.dtype
    assert got.is_contiguous() if library.is_torch else got.flags.c_contiguous


@both_types
@pytest.mark.parametrize("dtype", ["float16", "int8", "int32", "bool"])
def test_result_types_are_irffts(library, type, dtype):
    x = library.array(50 * noise((2, 32)), dtype)
    narrow = dtype in ("float16", "int8")
    got = check("dct", x, type, most=(half_bound if narrow else bound)(32))
    assert got.dtype == tcfft.irfft(x).dtype
    most = ROUNDED_ONCE_BOUND if dtype_of(got) == "float16" else bound(32)
    single = tcfft.dct(x, type, precision="single")
    wanted = scipy.fft.dct(exact(x), type)
    if dtype_of(got) == "float16":  # So few values may round worse than the average.
        wanted = wanted.astype(np.float16)
    assert_close(single, wanted, most)


@both_types
@pytest.mark.parametrize(
    "dtype, most", [("bfloat16", BF16_BOUND), ("complex32", half_bound(8, 16))]
)
def test_pytorchs_own_types(tensors, type, dtype, most):
    x = tensors.array(noise((8, 16), dtype == "complex32"), dtype).conj()
    assert check("dctn", x, type, most=most).dtype == x.dtype


def test_other_inputs(library):
    assert tcfft.dct(library.array(np.ones((0, 4))), 2).shape == (0, 4)
    assert tcfft.dct(library.array(np.ones((0, 4), complex)), 3).shape == (0, 4)
    check("dct", [1.0, 2.0, 4.0], most=bound(3))
    check("dct", noise((6,)).astype(">f4")[::-1], most=bound(6))
    x = jnp.arange(4.0)
    assert type(check("idct", x, most=bound(4))) is type(x)


@both_types
@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize("dtype, top", [("float16", 6e4), ("float32", 2.8e38)])
def test_a_result_that_fits_does_not_overflow(tensors, type, norm, dtype, top):
    flat = scipy.fft.idctn(np.ones((16, 64)), type, norm=norm)
    for values in np.ones((16, 64)), noise((16, 64)), flat / abs(flat).max():
        peak = max(1, abs(scipy.fft.dctn(values, type, norm=norm)).max())
        x = tensors.array(values * top / peak, dtype)
        most = (half_bound if dtype == "float16" else bound)(16, 64)
        check("dctn", x, type, norm=norm, most=most)


@both_types
def test_no_overflow_between_orthonormal_axes(type):
    wanted = np.zeros((16, 16))
    wanted[:, 0] = 2e38  # Orthonormal axes would meet in values of up to 8e38.
    x = scipy.fft.idctn(wanted, type, norm="ortho").astype(np.float32)
    check("dctn", x, type, None, (1, 0), "ortho", most=bound(16, 16))


@pytest.mark.parametrize(
    "options, error, message",
    [
        ({"type": 1}, ValueError, "type is 1"),
        ({"type": 4}, ValueError, "only DCT types 2 and 3"),
        ({"n": 0}, ValueError, "length of 0"),
        ({"axis": 1}, ValueError, "axis 1"),
        ({"norm": "unit"}, ValueError, "norm is 'unit'"),
        ({"precision": "double"}, ValueError, "precision is 'double'"),
        ({"x": np.ones(4)}, TypeError, "float64"),
    ],
)
def test_bad_calls(options, error, message):
    with pytest.raises(error, match=message):
        tcfft.idct(**{"x": np.ones(4, np.float32), **options})


def test_tables_are_made_once(library, cache):
    x = library.array(noise((2, 10)))
    tcfft.dct(x)
    tcfft.dct(x)
    assert cache.info()[:2] == (2, 2)


@both_types
@pytest.mark.parametrize("is_complex", [False, True])
@pytest.mark.parametrize("n, norm", [(1, None), (7, "ortho"), (12, "forward")])
def test_gradients(tensors, type, is_complex, n, norm):
    x = tensors.array(noise((3, 10), is_complex))
    with torch.inference_mode():  # Its tables must not serve autograd.
        tt.dct(x, type, n, norm=norm)
    check_derivatives(
        tensors,
        lambda x: tt.dct(x, type, n, norm=norm),
        by_matrix(type, n, norm),
        [x],
        bound(n),
    )


@both_types
def test_functional_transforms(tensors, type):
    x = tensors.array(noise((6,)))
    matrix = scipy.fft.idct(np.eye(6), type, axis=0)
    for jacobian in torch.func.jacrev, torch.func.jacfwd:
        assert_close(jacobian(lambda x: tt.idct(x, type))(x), matrix, bound(6))
    columns = torch.vmap(lambda x: tt.idct(x, type), 1, 1)(x.diag())
    assert_close(columns, matrix * exact(x), bound(6))
    hessian = torch.func.hessian(lambda x: tt.idct(x, type).square().sum())(x)
    assert_close(hessian, 2 * matrix.T @ matrix, 2 * bound(6))


@both_types
def test_autocast_keeps_the_inputs_range(tensors, type):
    x = tensors.array(1e5 * noise((4, 64))).requires_grad_()
    with torch.autocast(tensors.name, torch.float16):
        got = tt.dctn(x, type, norm="forward")
    assert got.dtype == torch.float16
    assert_close(got, scipy.fft.dctn(exact(x), type, norm="forward"), half_bound(256))
    assert torch.autograd.grad(got.sum(), x)[0].dtype == torch.float32


@both_types
def test_one_compiled_graph_serves_many_lengths(tensors, type):
    fast = compiled(lambda x: tt.dct(x, type, norm="ortho"), tensors, dynamic=True)
    reference = by_matrix(type, None, "ortho")
    with torch._dynamo.config.patch(recompile_limit=1):
        for shape in (3, 10), (4, 15), (5, 16):
            x = tensors.array(noise(shape))
            check_derivatives(tensors, fast, reference, [x], bound(shape[1]))


def test_compiling_complex_input_over_two_axes(tensors):
    x = tensors.array(noise((5, 6), True))
    fast = compiled(
        lambda x: tt.idctn(x, 2, (-1, 9), norm="ortho"), tensors, dynamic=True
    )
    wanted = scipy.fft.idctn(exact(x), 2, (-1, 9), norm="ortho")
    assert_close(fast(x), wanted, bound(5, 9))


@pytest.mark.gpu
@both_types
def test_a_first_call_in_a_graph(type):
    x = torch.zeros(2, 90, device="cuda")
    tcfft.plan_cache.clear()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        got = tt.dct(x, type)
    x.copy_(Library("cuda").array(noise((2, 90))))
    assert_close(tt.dct(x, type), scipy.fft.dct(exact(x), type), bound(90))
    tcfft.plan_cache.clear()
    graph.replay()
    assert_close(got, scipy.fft.dct(exact(x), type), bound(90))


@pytest.mark.gpu
@both_types
def test_a_cupy_graph_keeps_its_temporaries(type):
    import cupy

    x = Library("cupy").array(noise((2, 90)))
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        got = tcfft.dct(x, type)
        graph = stream.end_capture()
        others = [cupy.zeros(90) for _ in range(20)]
        graph.launch()
        stream.synchronize()
    assert_close(got, scipy.fft.dct(exact(x), type), bound(90))
    assert not any(other.any() for other in others)
