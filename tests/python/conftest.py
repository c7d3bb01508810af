"""Tests run on the package's back end. With CUDA, they take GPU arrays too."""

import os

import pytest
import torch
from support import Library
from torch.utils._python_dispatch import TorchDispatchMode

import tcfft
from tcfft import _abi, _clips

torch.set_num_threads(1)
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # or JAX takes most of the GPU


def choices(*names):
    on_gpu = ("cuda", "cupy")
    return [pytest.param(n, marks=[pytest.mark.gpu] * (n in on_gpu)) for n in names]


def pytest_report_header():
    return f"tcfft: back end {tcfft.backend()}, from {tcfft.__file__}"


def pytest_collection_modifyitems(config, items):
    if tcfft.backend() != "cuda":
        left_out = [item for item in items if item.get_closest_marker("gpu")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if not item.get_closest_marker("gpu")]


@pytest.fixture(params=choices("numpy", "cpu", "cuda", "cupy"))
def library(request):
    return Library(request.param)


@pytest.fixture(params=choices("cpu", "cuda"))
def tensors(request):
    return Library(request.param)


@pytest.fixture
def beside(tensors, monkeypatch):
    """Host tensors stand in for the GPU's."""
    monkeypatch.setattr(_clips, "_is_beside", lambda arrays, _, data: arrays is data[0])
    return tensors


@pytest.fixture(params=[None, "half"], ids=["default", "half"])
def precision(request):
    """For FP32 data."""
    return request.param


@pytest.fixture
def cache():
    """Empty, and with room for three plans."""
    cache = tcfft.plan_cache
    capacity, max_bytes = cache.info().capacity, cache.max_bytes
    cache.resize(3)
    yield cache
    cache.resize(capacity, max_bytes=max_bytes)


@pytest.fixture
def planned(monkeypatch, cache):
    """The problems that C was asked to plan."""
    functions, problems = _abi.library().functions, []
    make = functions["MakePlan"]

    def record(handle, problem, work_bytes):
        problems.append(problem)
        return make(handle, problem, work_bytes)

    monkeypatch.setitem(functions, "MakePlan", record)
    return problems


@pytest.fixture
def operations():
    """The names of the operators that some work runs, other than views."""

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            if not function.is_view:
                self.names.append(function.overloadpacket.__name__)
            return function(*args, **(kwargs or {}))

    def record(work):
        with Recorder() as recorder:
            recorder.names = []
            work()
        return recorder.names

    return record
