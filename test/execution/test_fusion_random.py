"""Random programs give the same results fused, unfused and in NumPy."""

from functools import cache

import numpy as np
import pytest

import cccl_mlir

from .fusion import kernels
from .random_programs import RandomProgram
from .support import SMALL, check

HOST_SEEDS = range(60)
KERNEL_SEEDS = range(60, 72)


@cache
def compile_seed(seed, device, backend, fuse):
    ir = RandomProgram(seed).ir
    return cccl_mlir.compile(ir, device=device, backend=backend, fuse=fuse, tuning=SMALL.tuning)


def check_seed(seed, device, backend):
    model = RandomProgram(seed)
    for fuse in (False, True):
        program = compile_seed(seed, device, backend, fuse)
        for arguments in model.inputs():
            note = f"fuse={fuse}, shape {arguments[0].shape}"
            copies = [np.array(x) for x in arguments]
            results = program(*copies)
            check(
                results if len(model.results) > 1 else (results,), model.evaluate(arguments), note
            )
            for copy, x, is_writable in zip(copies, arguments, model.writable, strict=True):
                if not is_writable:
                    check(copy, x, f"{note}, a read-only argument")


@pytest.mark.devices("host")
@pytest.mark.parametrize("seed", HOST_SEEDS)
def test_results_on_the_host(device, backend, seed):
    check_seed(seed, device, backend)


@pytest.mark.devices("sim", "cuda")
@pytest.mark.parametrize("seed", KERNEL_SEEDS)
def test_results_of_kernels(device, backend, seed):
    check_seed(seed, device, backend)


def test_fusion_leaves_fewer_kernels(device, backend):
    seeds = HOST_SEEDS if device == "host" else KERNEL_SEEDS
    fused, unfused = (
        sum(len(kernels(compile_seed(seed, device, backend, fuse))) for seed in seeds)
        for fuse in (True, False)
    )
    assert fused < 0.8 * unfused
