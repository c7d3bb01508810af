"""Plan, and its copies."""

import copy
import gc
import pickle
import weakref
from pathlib import Path

import jax.numpy as jnp
import numpy as np
import pytest
import torch
from support import (
    ROUNDED_ONCE_BOUND,
    assert_close,
    bound,
    bound_in,
    exact,
    half_bound,
    noise,
)

import tcfft
from tcfft import _abi


def test_a_plan_runs_on_other_arrays(library):
    plan = tcfft.Plan(
        library.array(np.zeros((3, 8, 20))), "rfft", s=(8, 32), norm="ortho"
    )
    assert (plan.shape, plan.dtype, plan.backend) == (
        (3, 8, 17),
        "complex64",
        tcfft.backend(),
    )
    assert "pass" in plan.describe()
    x = library.array(noise((3, 8, 20)))
    wanted = np.fft.rfft2(exact(x), (8, 32), norm="ortho")
    assert_close(plan(x), wanted, bound(1))
    out = library.array(np.zeros(plan.shape, complex))
    assert plan(x, out) is out
    assert_close(out, wanted, bound(1))


def test_in_place(library, precision):
    x = library.array(noise((4, 64), True))
    wanted = np.fft.fft(exact(x))
    with pytest.raises(tcfft.Error, match="OUT_OF_PLACE_ONLY"):
        tcfft.Plan(x)(x, out=x)
    tcfft.Plan(x, in_place=True, precision=precision)(x, out=x)
    assert_close(x, wanted, bound_in(precision, 64))


def test_a_plan_refuses_other_layouts(library):
    x = library.array(noise((16, 16), True))
    plan = tcfft.Plan(x)
    for other in (x[:8], x.T, x.real):
        with pytest.raises(ValueError, match=r"plan is for .* \(16, 16\)"):
            plan(other)
        with pytest.raises(ValueError, match="must be dense complex64"):
            plan(x, out=other)


def test_a_plan_respects_read_only_arrays_and_autograd():
    x = np.ones(8, np.complex64)
    with pytest.raises(ValueError, match="read-only"):
        tcfft.Plan(x)(x, out=np.frombuffer(bytes(64), np.complex64))
    tensor = torch.ones(8, requires_grad=True)
    with pytest.raises(ValueError, match="tcfft.torch"):
        tcfft.Plan(tensor)(tensor)


def test_strided_input_is_not_copied(tensors):
    x = tensors.array(noise((8, 6, 64), True), "complex32")[::2, 1:, ::2].transpose(
        0, 2
    )
    assert "a copy of the input" not in tcfft.Plan(x, axes=0).describe() or (
        tensors.name == "cpu" and tcfft.backend() == "cuda"
    )
    assert "a copy of the input" in tcfft.Plan(x.conj(), axes=0).describe()


def test_dropped_plans_are_destroyed():
    plan = tcfft.Plan(np.ones(8, np.float32))
    call, handle = weakref.ref(plan._call), plan._call._handle
    gc.disable()
    try:
        del plan
        assert call() is None
    finally:
        gc.enable()
    with pytest.raises(tcfft.Error) as raised:
        _abi.library().call("SetScale", handle, 1, 1)
    assert raised.value.code == "TCFFT_INVALID_PLAN"


def test_out_must_be_memory_that_can_be_written():
    x = np.ones(4, np.complex64)
    nested, frozen = [0j] * 4, jnp.zeros(4, jnp.complex64)
    with pytest.raises(TypeError, match="list, which has no memory"):
        tcfft.Plan(x)(x, out=nested)
    for source in (x, frozen + 1):
        with pytest.raises(TypeError, match="cannot be changed"):
            tcfft.Plan(source)(source, out=frozen)
    assert not frozen.any()


def test_out_may_be_another_library_s_view():
    class Wrapper:
        dtype = np.dtype("complex64")
        values = np.zeros(4, dtype)

        def __array__(self, dtype=None, copy=None):
            return self.values

    x = np.ones(4, np.complex64)
    assert tcfft.Plan(x)(x, out=Wrapper()).values.tolist() == [4, 0, 0, 0]


class Layer(torch.nn.Module):
    def __init__(self, plan):
        super().__init__()
        self.plan = plan


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_a_copy_of_a_plan_works(library, clone, precision):
    x = library.array(noise((6, 3, 20)))[:, 1]
    plan = tcfft.Plan(x, "rfft", s=np.array([4, 30]), norm="ortho", precision=precision)
    wanted, text = exact(plan(x)), plan.describe()
    copies = clone(plan), clone(clone(Layer(plan))).plan
    del plan
    for twin in copies:
        assert (twin.shape, twin.describe()) == ((4, 16), text)
        assert np.array_equal(exact(twin(x)), wanted)


def test_plans_stored_in_the_first_format_open():
    stored = (Path(__file__).parent / "plans-1.pickle").read_bytes()
    in_place, strided = pickle.loads(stored)
    x = noise((4, 64), True).astype(np.complex64)
    wanted = np.fft.ifft(exact(x), norm="ortho")
    assert_close(in_place(x, out=x), wanted, bound(64))
    tensor = torch.tensor(noise((20, 6))).half().T
    assert_close(strided(tensor), np.fft.rfft2(exact(tensor), (8, 32)), half_bound(256))


def test_plans_stored_in_the_second_format_open():
    stored = (Path(__file__).parent / "plans-2.pickle").read_bytes()
    half, single = pickle.loads(stored)
    x = noise((4, 64), True).astype(np.complex64)
    assert half.describe() == tcfft.Plan(x, precision="half").describe()
    assert_close(half(x), np.fft.fft(exact(x)), half_bound(64))
    tensor = torch.tensor(noise((20, 60))).half()
    assert_close(single(tensor), np.fft.rfft(exact(tensor)), ROUNDED_ONCE_BOUND)


def test_a_plan_of_a_later_format_is_refused():
    plan = tcfft.Plan(np.ones(8, np.float32))
    with pytest.raises(ValueError, match="format 3"):
        plan.__setstate__({**plan.__getstate__(), "version": 3})


@pytest.mark.parametrize("dtype", [jnp.bfloat16, ">f4"])
def test_a_plan_keeps_an_unusual_type(dtype):
    x = np.ones(16, dtype)
    assert copy.deepcopy(tcfft.Plan(x, "rfft"))(x).round(1).tolist() == [16] + [0] * 8


def test_real_input_to_a_complex_transform_is_not_copied_but_may_lie_in_out(library):
    out = library.array(noise((6, 15), True))
    wanted = np.fft.fft2(exact(out).real)
    plan = tcfft.Plan(out.real, axes=(0, 1))
    assert "real as complex" in plan.describe()
    assert_close(plan(out.real, out=out), wanted, bound(15))
