"""What test_mp.py runs on every rank: on_ranks.py LIBRARY TRANSPORT."""

import copy
import os
import sys

import numpy as np
import pytest
from mpi4py import MPI
from support import Library, bound, dtype_of, exact, noise

import tcfft
from tcfft.mp import Plan

comm = MPI.COMM_WORLD
library, transport = Library(sys.argv[1]), sys.argv[2]
os.environ["NCCL_HOSTID"] = f"rank-{comm.rank}"  # or NCCL refuses to share the GPU
LAST = comm.size - 1


def as_pairs(values):
    return np.stack([values.real, values.imag], -1)


def check(result, whole, box, limit):
    got = exact(result)
    if got.ndim > whole.ndim:
        got = got[..., 0] + 1j * got[..., 1]
    assert got.shape == whole[box].shape
    squares = comm.allreduce(np.sum(abs(got - whole[box]) ** 2))
    assert np.sqrt(squares) <= limit * np.linalg.norm(whole)


def there_and_back(shape, dtype, limit, *, in_pairs=False, norm="ortho", **options):
    is_complex = in_pairs or dtype.startswith("complex")
    values = noise(shape, is_complex)
    rounded = exact(library.array(as_pairs(values) if in_pairs else values, dtype))
    whole = rounded[..., 0] + 1j * rounded[..., 1] if in_pairs else rounded
    spectrum = (np.fft.fftn if is_complex else np.fft.rfftn)(whole, norm=norm)
    real = False if in_pairs else None
    with Plan(
        shape, dtype, real=real, norm=norm, transport=transport, **options
    ) as plan:
        x = library.array(rounded[plan.signal_box], dtype)
        y = plan.forward(x)
        check(y, spectrum, plan.spectrum_box, limit)
        back = plan.inverse(y)
        check(back, whole, plan.signal_box, 2 * limit)
        assert (type(back), back.dtype, back.shape) == (type(x), x.dtype, x.shape)
        assert comm.allgather((plan.signal_box, plan.spectrum_box)) == [
            plan.boxes(rank) for rank in range(comm.size)
        ]
        assert plan.transport in (transport, "mpi-host")
    return dtype_of(y)


def test_every_type_and_division():
    single = 1.5 * bound(12)
    there_and_back((12, 10, 7), "complex64", single, norm=None)
    there_and_back((1, 10, 7), "complex64", single, natural_order=True)
    there_and_back((35 * 36,), "complex64", 1.5e-3, precision="half", norm="forward")
    assert there_and_back((2, 9, 14), "float32", single, pencils=True) == "complex64"
    there_and_back((9, 8, 6), "float16", 1.5e-3, in_pairs=True, pencils=(1, comm.size))
    spectrum_type = there_and_back((33, 20), "float16", 1.5e-3)
    assert spectrum_type == ("complex32" if library.is_torch else "float16")
    if library.is_torch:
        there_and_back((16, 8, 8), "complex32", 1.2e-3)
        there_and_back((16, 8, 8), "bfloat16", 3.75e-3, in_pairs=True)
        assert there_and_back((33, 20), "bfloat16", 3.75e-3) == "bfloat16"


def test_views_out_and_in_place():
    whole = exact(library.array(noise((12, 24), True)))
    spectrum = np.fft.fft2(whole)
    x = library.array(whole)
    with Plan(whole.shape, x.dtype, comm, transport=transport) as plan:
        view = library.permute(library.array(whole[plan.signal_box].T.copy()), (1, 0))
        out = library.array(0 * spectrum[plan.spectrum_box])
        assert plan.forward(view, out) is out
        check(out, spectrum, plan.spectrum_box, 1e-6)
        signal = out.reshape(view.shape)
        plan.inverse(out, out=signal)
        check(signal, whole, plan.signal_box, 1e-6)


def test_a_failure_on_one_rank_raises_on_all():
    def only_last(bad, good):
        return bad if comm.rank == LAST else good

    with pytest.raises(TypeError, match=f"rank {LAST}: dtype is float64"):
        Plan((8, 8), only_last(np.float64, np.float32))
    with pytest.raises(ValueError, match=f"rank {LAST}: .*norm"):
        Plan((8, 8), norm=only_last("both", None))
    with pytest.raises(
        tcfft.InvalidArgument, match=rf"rank {LAST}: n\[1\] is 9, but 8"
    ):
        Plan((8, only_last(9, 8)))
    with pytest.raises(tcfft.InvalidArgument, match="1 x 4099") as refusal:
        Plan(4099)
    assert refusal.value.code == "TCFFT_INVALID_SIZE"
    with pytest.raises(ValueError, match=f"rank {LAST}: norm is ortho, but backward"):
        Plan((8, 8), norm=only_last("ortho", None))
    with Plan((8, 8), "float32") as plan, pytest.raises(ValueError, match="direction"):
        only_last(plan.inverse, plan.forward)(
            library.array(np.ones((8, 8))[plan.signal_box])
        )
    with pytest.raises(TypeError, match="communicator"):
        Plan((8, 8), comm=MPI.COMM_NULL)

    with Plan((12, 12), transport=transport) as plan:
        x = library.array(noise((12, 12), True)[plan.signal_box])
        y = plan.forward(x)
        with pytest.raises(ValueError, match=f"rank {LAST}: x is complex64 of shape"):
            plan.forward(only_last(x[1:], x))
        with pytest.raises(TypeError, match=f"rank {LAST}: x is complex128"):
            plan.forward(only_last(exact(x), x))
        with pytest.raises(ValueError, match=f"rank {LAST}: out must be dense"):
            plan.forward(x, only_last(library.permute(x + 0, (1, 0)), y))
        with pytest.raises(tcfft.InvalidArgument, match="direction"):
            plan.inverse(y) if comm.rank == LAST else plan.forward(x)
        with pytest.raises(TypeError, match="copied"):
            copy.copy(plan)
        assert np.array_equal(exact(plan.forward(x)), exact(y))
    with pytest.raises(ValueError, match="closed"):
        plan.forward(x)
    with pytest.warns(ResourceWarning):
        Plan((8, 8), transport="mpi")


for name, test in list(globals().items()):
    if name.startswith("test_"):
        test()
print(f"rank {comm.rank} passed")
