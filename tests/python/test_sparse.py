"""tcfft.sparse against a dictionary of sites."""

import numpy as np
import pytest
import torch
from support import assert_close, dtype_of, exact, noise

import tcfft


def cloud(columns):
    coords = np.unique(np.random.default_rng(0).integers(-4, 4, (150, columns)), axis=0)
    coords[:, :-3] += 4
    return np.random.default_rng(1).permutation(coords)


def neighbours(coarse, fine, kernel, stride, dilation, padding=None):
    """Each row of `coarse`, weight index and row of `fine` that the window joins."""
    rows = {tuple(site): row for row, site in enumerate(fine)}
    padding = np.array(kernel) // 2 * dilation if padding is None else padding
    for row, site in enumerate(coarse):
        for index in np.ndindex(*kernel):
            offset = np.array(index) * dilation - padding
            if (key := (*site[:-3], *(site[-3:] * stride + offset))) in rows:
                yield row, index, rows[key]


@pytest.mark.parametrize(
    ("columns", "kernel", "stride", "dilation"),
    [
        (3, (3, 3, 3), 1, 1),
        (4, (3, 1, 2), 1, 2),
        (3, (3, 3, 3), 2, 1),
        (4, (3, 3, 3), 2, 1),
    ],
)
def test_convolution(library, columns, kernel, stride, dilation):
    coords = cloud(columns)
    x = library.array(noise((5, len(coords))), "float16").T
    weights = library.array(noise((*kernel, 5, 7)), "float16")
    sites, got = tcfft.sparse.conv(
        library.array(coords, "int64"), x, weights, stride, dilation=dilation
    )
    assert type(sites) is type(got) is type(x)
    assert (dtype_of(sites), dtype_of(got)) == ("int32", "float16")
    coarse = (
        np.unique(coords // [1, 2, 2, 2][-columns:], axis=0) if stride == 2 else coords
    )
    assert np.array_equal(exact(sites), coarse)
    wanted, x, weights = np.zeros((len(coarse), 7)), exact(x), exact(weights)
    for row, index, source in neighbours(coarse, coords, kernel, stride, dilation):
        wanted[row] += x[source] @ weights[index]
    assert_close(got, wanted, 1e-3)


def test_transposed_with_bias_and_relu(library):
    fine = cloud(3)
    coarse = np.unique(fine // 2, axis=0)
    x, weights, bias = noise((len(coarse), 4)), noise((3, 3, 3, 4, 6)), noise((6,))
    operands = [library.array(values) for values in (x, weights, bias)]
    options = {
        "bias": operands[2],
        "relu": True,
        "output_coords": fine,
        "transposed": True,
    }
    sites, got = tcfft.sparse.conv(coarse, *operands[:2], 2, **options)
    assert np.array_equal(exact(sites), fine)
    wanted = np.tile(bias, (len(fine), 1))
    for source, index, row in neighbours(coarse, fine, (3, 3, 3), 2, 1):
        wanted[row] += x[source] @ weights[index]
    assert_close(got, wanted.clip(0), 1e-3)


@pytest.mark.parametrize("grow", [False, True])
@pytest.mark.parametrize(("stride", "padding"), [(1, 0), (2, 0), (2, (2, 1, 0))])
def test_padding_and_growth(library, stride, padding, grow):
    coords = cloud(3)[:40]
    x, weights = noise((len(coords), 2)), noise((3, 3, 3, 2, 3))
    operands = (library.array(values) for values in (x, weights))
    sites, got = tcfft.sparse.conv(
        coords, *operands, stride, padding=padding, grow=grow
    )
    everywhere = np.array(list(np.ndindex(12, 12, 12))) - 6
    wanted = {}
    for row, index, source in neighbours(
        everywhere, coords, (3, 3, 3), stride, 1, np.array(padding)
    ):
        site = tuple(everywhere[row])
        wanted[site] = wanted.get(site, 0) + x[source] @ weights[index]
    sites = [tuple(site) for site in exact(sites)]
    if grow:
        assert sites == sorted(wanted)
    else:
        assert set(sites) < set(wanted)
    assert_close(got, np.array([wanted[site] for site in sites]), 1e-3)


def test_a_block_with_no_padding_becomes_one_site(library):
    coords = list(np.ndindex(2, 2, 2))
    x, weights = (library.array(np.ones(s)) for s in [(8, 1), (2, 2, 2, 1, 1)])
    sites, got = tcfft.sparse.conv(coords, x, weights, 2, padding=0)
    assert (exact(sites).tolist(), exact(got).tolist()) == ([[0, 0, 0]], [[8]])
    assert exact(tcfft.sparse.conv(coords, x, weights, 2)[1]).tolist() == [[1]] * 8


@pytest.mark.parametrize(
    ("dtypes", "power"),
    [
        (("bfloat16", "bfloat16"), 17),
        (("bfloat16", "bfloat16"), 120),
        (("bfloat16", "bfloat16"), -110),
        (("bfloat16", "float16"), 17),
        (("float32", "bfloat16"), 100),
        (("float16", "bfloat16"), -12),
    ],
)
def test_bf16_keeps_its_range(tensors, dtypes, power):
    x = tensors.array(np.full((2, 1), 2.0**power), dtypes[0])
    weights = tensors.array(np.full((3, 3, 3, 1, 1), 2.0 ** (7 - power)), dtypes[1])
    _, got = tcfft.sparse.conv([[0, 0, 0], [0, 0, 1]], x, weights)
    assert (dtype_of(got), got.tolist()) == ("float16", [[256], [256]])


@pytest.mark.parametrize("others", ["bfloat16", "float16", "float32"])
def test_bf16_features_give_all_of_float16_s_digits(tensors, others):
    coords = cloud(3)
    x = tensors.array(noise((len(coords), 8)), "bfloat16")
    weights, bias = (tensors.array(noise(s), others) for s in [(3, 3, 3, 8, 4), (4,)])
    wanted = np.tile(exact(bias), (len(coords), 1))
    for row, index, source in neighbours(coords, coords, (3, 3, 3), 1, 1):
        wanted[row] += exact(x)[source] @ exact(weights)[index]
    assert_close(tcfft.sparse.conv(coords, x, weights, bias=bias)[1], wanted, 5e-4)


@pytest.mark.parametrize(
    "two", [np.array([2, 2, 2]), np.array(2), np.int64(2), torch.tensor([2] * 3)]
)
def test_sizes_may_be_arrays(two):
    operands = cloud(3)[:9], np.ones((9, 1), "f2"), np.ones((3, 3, 3, 1, 1), "f2")
    got, wanted = (
        tcfft.sparse.conv(*operands, n, dilation=n, padding=n) for n in (two, (2, 2, 2))
    )
    assert all(map(np.array_equal, got, wanted))


@pytest.mark.parametrize("stride", [1, 2])
def test_an_empty_cloud(library, stride):
    x, weights = (
        library.array(np.zeros((0, 2))),
        library.array(np.ones((3, 3, 3, 2, 4))),
    )
    sites, got = tcfft.sparse.conv(np.zeros((0, 3), int), x, weights, stride)
    assert (tuple(sites.shape), tuple(got.shape)) == ((0, 3), (0, 4))


@pytest.mark.parametrize(
    ("change", "error", "words"),
    [
        ({"coords": [[1, 2, 3]] * 2}, tcfft.Error, "TCSPARSE_DUPLICATE_COORDS"),
        (
            {"coords": [[-(2**31)] * 3, [2**31 - 1] * 3]},
            tcfft.Error,
            "TCSPARSE_RANGE_TOO_WIDE",
        ),
        ({"coords": [[0, 0, 0], [0, 0, 2**32 + 1]]}, ValueError, "fit in int32"),
        ({"coords": np.ones((2, 3), "f4")}, TypeError, "must be integers"),
        ({"coords": [[0, 0], [0, 1]]}, ValueError, "not (N, 3)"),
        ({"features": np.ones((3, 2), "f2")}, ValueError, "there are 2 sites"),
        ({"features": np.ones((2, 2))}, TypeError, "features is float64"),
        (
            {"features": torch.ones(2, 2, requires_grad=True)},
            ValueError,
            "only runs forward",
        ),
        ({"weights": np.ones((7, 1, 1, 2, 4), "f2")}, tcfft.Error, "7"),
        ({"bias": np.ones(3, "f2")}, ValueError, "not (4,)"),
        ({"stride": 1.5}, TypeError, "stride is 1.5"),
        ({"padding": -1}, ValueError, "padding is -1"),
        ({"padding": 2**21}, ValueError, "padding[0] is 2097152"),
        ({"grow": True, "transposed": True}, ValueError, "grow does not go with"),
        ({"stride": 0}, ValueError, "stride is 0"),
        ({"stride": 2, "transposed": True}, ValueError, "needs output_coords"),
    ],
)
def test_bad_arguments(change, error, words):
    good = {
        "coords": [[0, 0, 0], [0, 0, 1]],
        "features": np.ones((2, 2), "f2"),
        "weights": np.ones((3, 3, 3, 2, 4), "f2"),
    }
    with pytest.raises(error) as raised:
        tcfft.sparse.conv(**good | change)
    assert words in f"{getattr(raised.value, 'code', '')} {raised.value}"
