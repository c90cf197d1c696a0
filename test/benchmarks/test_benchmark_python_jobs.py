"""The programs of python_calls.py give what their checks want, and the checks can fail."""

import numpy as np
import pytest
from bench.python_jobs import JOBS, check

import cccl_mlir
from cccl_mlir import compute


@pytest.mark.parametrize("name", JOBS)
def test_job(name):
    job = JOBS[name](compute, np, 1000)
    with pytest.raises(AssertionError):
        check(job, np)
    with cccl_mlir.settings(device="host"):
        getattr(compute, job.algorithm)(**job.arguments, num_items=1000)
    check(job, np)
