"""tcfft.torch.sparse against float64 conv3d and conv_transpose3d."""

import copy
import gc
import pickle
import weakref
from collections import Counter, OrderedDict

import numpy as np
import pytest
import torch
from torch import nn
from torch.autograd import forward_ad
from torch.nn.functional import conv3d, conv_transpose3d

import tcfft
from tcfft import _sparse_abi
from tcfft._autograd import sparse as running
from tcfft.torch import sparse

ON_GPU = tcfft.backend() == "cuda"
DEVICE = "cuda" if ON_GPU else "cpu"
FP16, BF16, FP32 = torch.float16, torch.bfloat16, torch.float32


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


def cloud(channels, dtype=FP16, shape=(7, 6, 8), count=60, batch=2):
    places = torch.randperm(batch * int(np.prod(shape)))[:count]
    indices = torch.stack(torch.unravel_index(places, (batch, *shape)), 1).int()
    features = torch.randn(len(indices), channels).to(DEVICE, dtype).requires_grad_()
    return sparse.SparseConvTensor(features, indices.to(DEVICE), shape, batch)


def error(got, wanted):
    return float(
        (got.detach().cpu().double() - wanted.detach()).norm() / wanted.detach().norm()
    )


def densely(layer, x, y, features, weight, bias, couple=None):
    """The layer's result at y's sites, from these operands."""
    grid = features.new_zeros(x.batch_size, *x.spatial_shape, features.shape[1])
    grid = grid.index_put(x.indices.cpu().long().unbind(1), features).movedim(-1, 1)
    if layer.kernel_size == layer.stride == [1, 1, 1]:
        weight = weight.reshape(weight.shape[::-1]).transpose(
            0, -1
        )  # as spconv reads it
    if couple:
        # The crop is left to the indices, since the last inputs may lie past every window.
        whole = conv_transpose3d(
            grid,
            weight.permute(4, 0, 1, 2, 3),
            None,
            couple.stride,
            dilation=couple.dilation,
        )
        whole = nn.functional.pad(whole, [0, 8] * 3)
        indices = y.indices.cpu().long() + torch.tensor([0, *couple.padding])
    else:
        padding = layer.padding
        if isinstance(layer, sparse.SubMConv3d):
            padding = [k // 2 * d for k, d in zip(layer.kernel_size, layer.dilation)]
        whole = conv3d(
            grid,
            weight.permute(0, 4, 1, 2, 3),
            None,
            layer.stride,
            padding,
            layer.dilation,
        )
        indices = y.indices.cpu().long()
    return whole.movedim(1, -1)[indices.unbind(1)] + bias


def check_layer(layer, x, bound, couple=None, size=1.0):
    """Values and gradients, of which `size` is the given one's. Returns the output."""
    y = layer(x)
    operands = x.features, layer.weight, layer.bias
    given = torch.randn_like(y.features) * size
    got = torch.autograd.grad(y.features, operands, given)
    wide = [value.detach().cpu().double().requires_grad_() for value in operands]
    with torch.autocast(DEVICE, enabled=False):
        exact = densely(layer, x, y, *wide, couple)
        wanted = torch.autograd.grad(exact, wide, given.cpu().double())
    errors = [error(*both) for both in zip((y.features, *got), (exact, *wanted))]
    assert all(e <= bound for e in errors), errors
    return y


@pytest.mark.parametrize("seed", range(270 if ON_GPU else 72))
def test_a_drawn_layer_has_conv3d_s_values_and_gradients(seed):
    draw = np.random.default_rng(seed)
    torch.manual_seed(seed)
    dtype = (FP16, BF16, FP32)[seed // 3 % 3]
    most = 140 if ON_GPU and seed % 2 else 24
    inputs, outputs = (int(n) for n in draw.integers(2, most, 2))
    kernel, stride, dilation = (
        np.resize(draw.integers(1, top, draw.choice([1, 3])), 3).tolist()
        for top in (5, 4, 3)
    )
    padding = [int(draw.integers(0, (k - 1) * d + 1)) for k, d in zip(kernel, dilation)]
    x = cloud(
        inputs,
        dtype,
        draw.integers(7, 11, 3).tolist(),
        int(draw.integers(40, 900 if ON_GPU else 90)),
    )
    parameters = draw.choice([dtype, FP32])
    down = sparse.SparseConv3d(
        inputs, outputs, kernel, stride, padding, dilation, indice_key="a"
    )
    down.to(DEVICE, parameters)
    bound = 4e-3 if dtype == BF16 else 1e-3

    if seed % 3 == 0:
        layer = sparse.SubMConv3d(inputs, outputs, kernel, dilation=dilation)
        y = check_layer(layer.to(DEVICE, parameters), x, bound)
        assert y.indices is x.indices
    elif seed % 3 == 1:
        y = check_layer(down, x, bound)
        occupied = (
            x.replace_feature(torch.ones(len(x.indices), 1, device=DEVICE))
            .dense()
            .cpu()
        )
        reached = conv3d(
            occupied, torch.ones(1, 1, *kernel), None, stride, padding, dilation
        )
        assert y.spatial_shape == list(reached.shape[2:])
        assert sorted(y.indices.tolist()) == (reached[:, 0] > 0.5).nonzero().tolist()
    else:
        layer = sparse.SparseInverseConv3d(outputs, inputs, kernel, "a")
        y = check_layer(layer.to(DEVICE, parameters), down(x), bound, down)
        assert (y.indices is x.indices, y.spatial_shape) == (True, x.spatial_shape)
    assert y.features.dtype == dtype


@pytest.mark.parametrize(("dtype", "bound"), [(BF16, 4e-3), (FP32, 1e-3)])
@pytest.mark.parametrize(
    "sizes", [(1e30, 1e-25, 1e-3), (1e-20, 1e10, 1e-12), (1, 1, 1e-9)]
)
def test_wide_types_keep_their_range(dtype, bound, sizes):
    x, layer = cloud(8, dtype), sparse.SubMConv3d(8, 8, 3).to(DEVICE)
    with torch.no_grad():
        layer.weight *= sizes[1]
        layer.bias *= sizes[0] * sizes[1]
    check_layer(layer, x.replace_feature(x.features * sizes[0]), bound, size=sizes[2])


@pytest.mark.parametrize(("dtype", "bound"), [(FP16, 1e-3), (BF16, 4e-3)])
def test_autocast_chooses_the_type(dtype, bound):
    layer = sparse.SparseConv3d(6, 8, 3, 2, 1).to(DEVICE)
    with torch.autocast(DEVICE, dtype):
        assert check_layer(layer, cloud(6, FP32), bound).features.dtype == dtype


def test_the_weights_gradient_passes_fp16_s_range():
    x, layer = cloud(8), sparse.SubMConv3d(8, 8, 1).to(DEVICE)
    y = layer(x.replace_feature(torch.full_like(x.features, 1000)))
    y.features.backward(torch.full_like(y.features, 2000))
    assert layer.weight.grad.unique().tolist() == [60 * 2e6]
    assert layer.bias.grad.unique().tolist() == [60 * 2000]


@pytest.mark.parametrize("learnt", range(3))
def test_each_gradient_alone_has_the_same_value(learnt):
    x, layer = cloud(8, FP32), sparse.SparseConv3d(8, 8, 2, 2).to(DEVICE)
    operands = [x.features, layer.weight, layer.bias]
    wanted = torch.autograd.grad(layer(x).features.square().sum(), operands)[learnt]
    for i, operand in enumerate(operands):
        operand.requires_grad_(i == learnt)
    layer(x).features.square().sum().backward()
    assert torch.equal(operands[learnt].grad, wanted)


@pytest.fixture
def calls(monkeypatch):
    functions, counts = _sparse_abi.library().functions, Counter()

    def counted(name, function):
        return lambda *arguments: counts.update([name]) or function(*arguments)

    for name, function in functions.items():
        monkeypatch.setitem(functions, name, counted(name, function))
    return counts


def network():
    return sparse.SparseSequential(
        sparse.SubMConv3d(4, 4, 3),
        nn.ReLU(),
        sparse.SparseConv3d(4, 4, 2, 2, indice_key="down"),
        sparse.SparseSequential(up=sparse.SparseInverseConv3d(4, 4, 2, "down")),
        sparse.SubMConv3d(4, 4, 3, padding=1, indice_key="other"),
    ).to(DEVICE)


def test_layers_share_maps_which_end_with_their_tensors(calls):
    gc.disable()
    try:
        x = cloud(4)
        (network()(x) + network()(x)).features.sum().backward()
        assert [
            calls[name] for name in ("CreateSites", "CreateStridedSites", "Plan")
        ] == [1, 1, 2]
        indices = weakref.ref(x.indices)
        del x
        assert (calls["DestroySites"], calls["DestroyMap"], indices()) == (2, 2, None)
    finally:
        gc.enable()


def test_a_loss_that_is_kept_does_not_keep_its_maps(calls):
    loss = sparse.SubMConv3d(4, 4, 3).to(DEVICE)(cloud(4)).features.sum()
    loss.backward(retain_graph=True)
    assert calls["DestroyMap"] == 0
    loss.backward()
    assert calls["DestroyMap"] == 1
    with pytest.raises(RuntimeError, match="a second time"):
        loss.backward()


def test_results_share_their_maps_but_not_their_indices(calls):
    x = cloud(4)
    one, other = down(x), down(x)
    wanted = one.indices.clone()
    one.indices[:, 1:] *= 2
    assert torch.equal(other.indices, wanted) and torch.equal(down(x).indices, wanted)
    assert calls["Plan"] == 1


def test_forward_mode_is_refused():
    x, layer = cloud(4), sparse.SubMConv3d(4, 4, 3).to(DEVICE).requires_grad_(False)
    with forward_ad.dual_level(), pytest.raises(NotImplementedError, match="jvp"):
        dual = forward_ad.make_dual(x.features.detach(), torch.ones_like(x.features))
        layer(x.replace_feature(dual))


def test_each_shape_is_tuned_once(calls, monkeypatch):
    monkeypatch.setattr(running, "_can_tune", lambda plan: True)
    monkeypatch.setattr(running, "_shapes", {})
    for count in (9, 12):
        sparse.SubMConv3d(8, 8, 1).to(DEVICE)(
            cloud(8, count=count)
        ).features.sum().backward()
    assert [calls[a + b] for a in ("Tune", "Exec") for b in ("", "Backward")] == [1] * 4


def test_a_map_from_inference_is_joined_by_one_for_training(calls):
    x, layer = cloud(4), sparse.SparseConv3d(4, 4, 3, 2).to(DEVICE)
    with torch.inference_mode():
        wanted = layer(x)
    assert torch.equal(check_layer(layer, x, 1e-3).features, wanted.features)
    assert (calls["Plan"], calls["DestroyMap"]) == (2, 0)  # a graph may hold the first


@pytest.mark.parametrize("inference", [False, True])
def test_indices_that_change_get_new_maps(inference):
    layer = sparse.SubMConv3d(4, 4, 3, bias=False).to(DEVICE)
    with torch.inference_mode(inference):
        x = cloud(4)
        near, indices = layer(x).features, x.indices.clone()
        x.indices[:, 1:] *= 2
        assert (
            error(
                layer(x).features,
                (x.features.double() @ layer.weight[:, 1, 1, 1].T.double()).cpu(),
            )
            < 1e-3
        )
        x.indices = indices
        assert torch.equal(layer(x).features, near)


@pytest.mark.parametrize("kernel", [1, 3])
def test_a_checkpoint_of_spconv_s_loads_and_is_saved_as_it_was(kernel):
    state = {
        "weight": torch.randn(5, kernel, kernel, kernel, 3),
        "bias": torch.randn(5),
    }
    layer = sparse.SubMConv3d(3, 5, kernel)
    layer.load_state_dict(state)
    x = cloud(3, FP32, count=1)
    # spconv reads a pointwise layer's weight as [in, out].
    matrix = (
        state["weight"].view(3, 5) if kernel == 1 else state["weight"][:, 1, 1, 1].T
    )
    for model in (layer, copy.deepcopy(layer), pickle.loads(pickle.dumps(layer))):
        saved = model.to(DEVICE).state_dict()
        assert all(torch.equal(saved[name].cpu(), state[name]) for name in state)
        assert torch.equal(saved["weight"], model.weight)
        assert (
            error(
                model(x).features, (x.features.cpu() @ matrix + state["bias"]).double()
            )
            < 1e-3
        )


def test_operands_in_any_order():
    x, layer = cloud(6), sparse.SubMConv3d(6, 8, 3).to(DEVICE)
    layer.weight.data = layer.weight.data.transpose(1, 4).contiguous().transpose(1, 4)
    layer.bias.data = torch.randn(8, 2, device=DEVICE)[:, 0]
    x.indices = x.indices.T.contiguous().T
    with torch.autograd.graph.save_on_cpu(pin_memory=ON_GPU):
        check_layer(layer, x.replace_feature(x.features.T.contiguous().T), 1e-3)


def test_one_shape_at_other_sizes_and_alignments():
    layer = sparse.SubMConv3d(8, 8, 1).to(DEVICE)
    for count, start in [(40, 0), (40, 1), (60, 1), (60, 0)]:
        x = cloud(8, count=count)
        moved = nn.functional.pad(x.features.flatten(), (start, 0))[start:]
        check_layer(layer, x.replace_feature(moved.view(count, 8)), 1e-3)


def test_a_weight_that_is_computed():
    layer = nn.utils.parametrizations.weight_norm(sparse.SubMConv3d(4, 4, 3).to(DEVICE))
    with nn.utils.parametrize.cached():
        check_layer(layer, cloud(4), 1e-3)


def test_an_empty_cloud_has_gradients_of_zero():
    x, model = cloud(4, FP32, count=0), network()
    y = model(x)
    y.features.sum().backward()
    assert y.features.shape == x.features.grad.shape == (0, 4)
    assert all(not p.grad.any() for p in model.parameters())


def test_dense_tensors_and_copies():
    x = sparse.SparseConv3d(4, 4, 2, 2, indice_key="a").to(DEVICE)(cloud(4))
    grid = x.dense(channels_first=False)
    assert torch.equal(x.dense(), grid.movedim(-1, 1))
    again = sparse.SparseConvTensor.from_dense(grid)
    assert torch.equal(again.indices, x.indices) and torch.equal(
        again.features, x.features
    )
    up = sparse.SparseSequential(
        OrderedDict(up=sparse.SparseInverseConv3d(4, 2, 2, "a"))
    ).to(DEVICE)
    rebuilt = sparse.SparseConvTensor(
        x.features, x.indices, x.spatial_shape, 2, indice_dict=x.indice_dict
    )
    for other in (
        rebuilt,
        pickle.loads(pickle.dumps(x.replace_feature(x.features.detach()))),
    ):
        assert torch.equal(up(other).features, up(x).features)


def test_a_compiled_model_runs_its_layers_eagerly():
    x, model = cloud(4), network()
    got, wanted = (
        m(x).features for m in (torch.compile(model, backend="aot_eager"), model)
    )
    assert torch.equal(got, wanted)
    assert torch.equal(
        *(torch.autograd.grad(y.sum(), x.features)[0] for y in (got, wanted))
    )


@pytest.mark.gpu
def test_a_step_on_existing_maps_is_captured():
    x, model = cloud(4), network()
    graph, stream = torch.cuda.CUDAGraph(), torch.cuda.Stream()

    def step():
        return torch.autograd.grad(model(x).features.sum(), model[0].weight)[0]

    with torch.cuda.stream(stream):
        step()
    with torch.cuda.graph(graph, stream=stream):
        got = step()
    with torch.no_grad():
        x.features *= 2
    graph.replay()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        assert torch.equal(got, step())


def changed(x, **attributes):
    for name, value in attributes.items():
        setattr(x, name, value)
    return x


def down(x, kernel=2):
    return sparse.SparseConv3d(4, 4, kernel, 2, indice_key="a").to(DEVICE)(x)


def up(x, kernel=2):
    return sparse.SparseInverseConv3d(4, 4, kernel, "a").to(DEVICE)(x)


@pytest.mark.parametrize(
    ("call", "kind", "words"),
    [
        (lambda x: down(x.features), TypeError, "not a SparseConvTensor"),
        (lambda x: down(x.replace_feature(x.features.double())), TypeError, "float64"),
        (lambda x: down(x.replace_feature(x.features[1:])), ValueError, "60 sites"),
        (
            lambda x: down(x.replace_feature(x.features[:, 1:])),
            ValueError,
            "4 channels",
        ),
        (lambda x: changed(x, indices=x.indices.long()), TypeError, "torch.int32"),
        (
            lambda x: changed(x, indices=x.indices[:, 1:]),
            ValueError,
            "batch index first",
        ),
        (lambda x: down(changed(x, indices=x.indices * 0)), ValueError, "duplicate"),
        (
            lambda x: down(changed(x, spatial_shape=[5, 5, 5])),
            ValueError,
            "outside the spatial_shape",
        ),
        (lambda x: changed(x, indices=x.indices - 1).dense(), ValueError, "outside"),
        (lambda x: down(down(x), 5), ValueError, "smaller than the window"),
        (lambda x: up(x), ValueError, "indice_key 'a'"),
        (lambda x: up(down(x), 3), ValueError, "kernel_size is"),
        (lambda x: up(up(down(x))), ValueError, "indices are not those"),
        (lambda x: x + cloud(4), ValueError, "same indices"),
        (lambda x: sparse.SubMConv3d(4, 4, 7), ValueError, "limit is 5"),
        (lambda x: sparse.SubMConv3d(4, 4, 3, groups=2), ValueError, "groups is 2"),
        (
            lambda x: sparse.SubMConv3d(4, 4, 3).to("meta")(x),
            ValueError,
            "the weight on meta",
        ),
    ],
)
def test_bad_arguments(call, kind, words):
    with pytest.raises(kind, match=words):
        call(cloud(4))
