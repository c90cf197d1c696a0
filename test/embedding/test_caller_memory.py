"""Device memory from the caller's allocator, or from one buffer."""

import ctypes
import itertools

import numpy as np
import pytest

from .capi import Allocate, Allocator, CApiError, Deallocate, address
from .programs import (
    OVERLAPPING,
    PIPELINE,
    POSITIVES,
    SORT_IN_PLACE,
    ZEROS_FOR_SUM,
    check_pipeline,
    draw,
)

pytestmark = pytest.mark.devices("sim", "cuda")


class Arrays:
    """An allocator that has only `limit` arrays to give."""

    def __init__(self, xp, limit=None):
        self.xp, self.left, self.live, self.freed = xp, limit, {}, []
        self.c = Allocator(Allocate(self.allocate), Deallocate(self.deallocate))

    def allocate(self, _, size, stream):
        if self.left == 0:
            return None
        self.left = self.left and self.left - 1
        array = self.xp.full(size + 255, 0xA5, np.uint8)
        pointer = -(-address(array) // 256) * 256
        self.live[pointer, size] = array
        return pointer

    def deallocate(self, _, pointer, size, stream):
        self.freed.append(self.live.pop((pointer, size)))


@pytest.mark.parametrize("size", [0, 1, 20_001])
@pytest.mark.parametrize("offset", [0, 1])
def test_scratch_holds_everything(api, device, xp, size, offset):
    pipeline, x = api.compile(PIPELINE, device), draw(size)
    on_device = xp.asarray(x)
    needed = pipeline.get_scratch_size(on_device)
    buffer = xp.full(offset + needed + 300, 0xA5, np.uint8)
    scratch = buffer[offset : offset + needed]
    for _ in range(2):
        results = pipeline(on_device, scratch=scratch)
        check_pipeline(results, x)
    assert 0 <= results[1].view.data - address(scratch) < needed
    assert (buffer[:offset] == 0xA5).all()
    assert (buffer[offset + needed :] == 0xA5).all()


def test_too_little_scratch_leaves_the_input_and_the_program(api, device, xp):
    sort, x = api.compile(SORT_IN_PLACE, device), draw(5000)
    on_device = xp.array(x)
    needed = sort.get_scratch_size(on_device)
    with pytest.raises(CApiError, match="the scratch memory has 100 bytes, but the call needs"):
        sort(on_device, scratch=xp.empty(100, np.uint8))
    assert on_device.tolist() == x.tolist()
    sort(on_device, scratch=xp.empty(needed, np.uint8))
    assert on_device.tolist() == sorted(x)


@pytest.mark.devices("cuda")
def test_a_longer_sort_needs_no_less_scratch(api, device, xp):
    sort, x = api.compile(SORT_IN_PLACE, device), xp.empty(3_000_000, np.int32)
    needed = [sort.get_scratch_size(x[:length]) for length in range(0, len(x), 20_000)]
    assert needed == sorted(needed)


def test_host_arrays_are_staged_in_the_scratch(api, device, xp):
    pipeline, x = api.compile(PIPELINE, device), draw(3001)[1:]
    scratch = xp.empty(pipeline.get_scratch_size(x), np.uint8)
    check_pipeline(pipeline(x, scratch=scratch), x)


def test_a_last_wait_does_not_hide_the_size(api, device, xp, capfd):
    positives, x = api.compile(POSITIVES, device), draw(3000)
    scratch = xp.empty(positives.get_scratch_size(xp.asarray(x)), np.uint8)
    (kept,) = positives(xp.asarray(x), scratch=scratch)
    np.testing.assert_array_equal(kept.read(np.int32), x[x > 0])
    ctypes.CDLL(None).fflush(None)
    assert capfd.readouterr().out == "positives\n"


def test_results_may_share_the_scratch(api, device, xp):
    twice, x = api.compile(OVERLAPPING, device), draw(30_000)
    on_device = xp.asarray(x)
    scratch = xp.empty(twice.get_scratch_size(on_device), np.uint8)
    two, kept = twice(on_device, scratch=scratch)
    np.testing.assert_array_equal(two.read(np.int32), x[x > 0][:2])
    np.testing.assert_array_equal(kept.read(np.int32), x[x > 0])


def test_a_size_that_depends_on_data_needs_an_allocator(api, device, xp):
    zeros, x = api.compile(ZEROS_FOR_SUM, device), xp.full(5, 3, np.int32)
    with pytest.raises(CApiError, match="not known beforehand; give it an allocator"):
        zeros.get_scratch_size(x)
    arrays = Arrays(xp)
    assert zeros(x, allocator=arrays.c)[0].read(np.int32).tolist() == [0] * 15


def test_each_failed_allocation_leaks_nothing(api, device, xp):
    pipeline, x = api.compile(PIPELINE, device), draw(5000)
    on_device = xp.asarray(x)
    for limit in itertools.count():
        arrays = Arrays(xp, limit)
        try:
            results = pipeline(on_device, allocator=arrays.c)
            break
        except CApiError as error:
            message = str(error)
        assert "the caller's allocator has no" in message
        assert not arrays.live
    assert limit > 3
    check_pipeline(results, x)
    assert len(arrays.live) == 2
    del results
    assert not arrays.live


def test_a_long_chain_holds_few_arrays_at_once(api, device, xp):
    steps = "".join(
        f"%v{i + 1} = cccl.adjacent_difference ins(%v{i} : !t) outs(%empty : !t) using(%op : !op)\n"
        for i in range(40)
    )
    chain = api.compile(
        f"""
        !t = tensor<4096xi32>
        !op = !cccl.operator<(i32, i32) -> i32>
        func.func private @xor(%a: i32, %b: i32) -> i32 {{
          %c = arith.xori %a, %b : i32
          return %c : i32
        }}
        func.func @chain(%v0: !t) -> !t {{
          %op = cccl.operator @xor : !op
          %empty = tensor.empty() : !t
          {steps}
          return %v40 : !t
        }}""",
        device,
    )
    x = draw(4096)
    on_device = xp.array(x)
    needed = chain.get_scratch_size(on_device)
    assert needed < 5 * x.nbytes
    for _ in range(40):
        x[1:] ^= x[:-1].copy()
    scratch = xp.empty(needed, np.uint8)
    np.testing.assert_array_equal(chain(on_device, scratch=scratch)[0].read(np.int32), x)


@pytest.mark.devices("host")
def test_the_host_needs_none(api, device):
    pipeline, x = api.compile(PIPELINE, device), draw(100)
    assert pipeline.get_scratch_size(x) == 0
    check_pipeline(pipeline(x, scratch=np.empty(0, np.uint8)), x)
    check_pipeline(pipeline(x, allocator=Arrays(np, limit=0).c), x)
