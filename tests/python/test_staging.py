"""Host arrays under the CUDA back end, with the emulator behind a stand-in for the driver."""

import ctypes

import numpy as np
import pytest
from support import CONVOLUTION_BOUND, assert_close, exact, noise

import tcfft
from tcfft import _layout, _memory

OUT_OF_MEMORY = 2


class Driver:
    def __init__(self):
        self.blocks = {}
        self.contexts = 0
        self.room = 99

    def cuCtxPushCurrent_v2(self, context):
        self.contexts += 1

    def cuCtxPopCurrent_v2(self, context):
        self.contexts -= 1

    def cuMemAlloc_v2(self, address, size):
        if len(self.blocks) == self.room:
            return OUT_OF_MEMORY
        block = np.full(size.value, 0xFF, np.uint8)
        address._obj.value = block.ctypes.data
        self.blocks[block.ctypes.data] = block

    def cuMemFree_v2(self, address):
        del self.blocks[address.value]

    def cuMemcpyHtoD_v2(self, to, source, size):
        assert size.value == self.blocks[to.value].size
        ctypes.memmove(to, source, size.value)

    def cuMemcpyDtoH_v2(self, to, source, size):
        assert size.value == self.blocks[source.value].size
        ctypes.memmove(to, source, size.value)

    def cuGetErrorString(self, code, text):
        text._obj.value = b"out of memory"


@pytest.fixture
def driver(monkeypatch):
    if tcfft.backend() == "cuda":
        pytest.skip("the other tests stage through the real driver")
    driver = Driver()
    monkeypatch.setattr(_memory, "_driver", lambda: driver)
    monkeypatch.setattr(_memory, "_primary_context", ctypes.c_void_p)
    for module in (_memory, _layout):
        monkeypatch.setattr(module, "backend", lambda: "cuda")
    tcfft.plan_cache.clear()
    yield driver
    tcfft.plan_cache.clear()
    assert (driver.blocks, driver.contexts) == ({}, 0)


def test_strided_operands_go_there_and_back(driver, library):
    x, taps = library.array(noise((200,)))[::2], library.array(noise((9,)))
    wanted = np.convolve(exact(x), exact(taps))
    assert_close(tcfft.fftconvolve(x, taps), wanted, CONVOLUTION_BOUND)


def test_gates_go_there_too(driver, library):
    x, before, after = (
        library.array(noise((60,), seed=seed))[::2] for seed in range(3)
    )
    got = tcfft.fftconvolve(x, [2.0], input_gate=before, output_gate=after)
    assert_close(got, 2 * exact(x) * exact(before) * exact(after), CONVOLUTION_BOUND)


def test_a_strided_cloud_goes_there_and_back(driver):
    weights = np.ones((2, 2, 2, 1, 1), "f2")
    coords, features = tcfft.sparse.conv([[4, 4, 4], [3, 4, 4]], [[1], [2]], weights, 2)
    assert (coords.tolist(), features.tolist()) == ([[2, 2, 2]], [[3]])


def test_in_place_takes_one_buffer(driver):
    x, driver.room = np.ones(2, np.complex64), 1
    assert tcfft.Plan(x, in_place=True)(x, out=x).tolist() == [2, 0]


def test_running_out_of_memory_leaks_nothing(driver):
    driver.room = 1
    with pytest.raises(tcfft.Error, match="out of memory") as raised:
        tcfft.fft(np.ones(8, np.complex64))
    assert raised.value.code == "TCFFT_ALLOC_FAILED"


def test_a_forked_process_is_told_the_cure(driver):
    driver.cuCtxPushCurrent_v2 = lambda context: _memory.NOT_INITIALIZED
    with pytest.raises(tcfft.Error, match="forked.*multiprocessing_context='spawn'"):
        tcfft.fft(np.ones(8, np.complex64))
