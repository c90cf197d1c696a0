"""cccl-run from .npy files to NumPy's results, on every device."""

import itertools

import numpy as np
import pytest
from tool_programs import COMPOSE_PAIRS, LOOKUP, LOOKUP_SOURCE, SUM


@pytest.fixture
def length(device):
    """Many tiles, and a partial one."""
    return 1_000_003 if device == "cuda" else 20_011


@pytest.fixture
def compute(cccl_run, tmp_path, device):
    def run(program, *arrays, link=()):
        flags = [f"--device={device}", *(f"--link={path}" for path in link)]
        for index, array in enumerate(arrays):
            np.save(tmp_path / f"{index}.npy", array)
            flags.append(f"--input=@{index}.npy")
        process = cccl_run.start(program, *flags, "--output=@y.npy")
        assert process.returncode == 0, process.stderr.decode()
        assert f" on {device}\n" in process.stderr.decode()
        return np.load(tmp_path / "y.npy")

    return run


def test_sum(compute, length):
    # Small integers add exactly in any order.
    x = np.random.default_rng(0).integers(0, 16, length).astype(np.float32)
    np.testing.assert_array_equal(compute(SUM, x), x.sum(), strict=True)


def test_non_commutative_scan_of_pairs(compute, length):
    x = np.frombuffer(np.random.default_rng(0).bytes(8 * length), "u4,u4").copy()
    # With odd scales, no pair is ever multiplied away.
    x["f0"] |= 1
    y = compute(COMPOSE_PAIRS, x)
    shifts = itertools.accumulate(x.tolist(), lambda v, p: (p[0] * v + p[1]) % 2**32, initial=0)
    np.testing.assert_array_equal(y["scale"].view("u4"), np.cumprod(x["f0"], dtype="u4"))
    np.testing.assert_array_equal(y["shift"].view("u4"), list(shifts)[1:])


def test_transform_with_a_stateful_external_operator(compute, length, device, ltoir):
    rng = np.random.default_rng(0)
    table, factor = rng.random(100, np.float32), np.float32(2.5)
    keys = rng.integers(0, len(table), length, np.int32)
    y = compute(LOOKUP, table, factor, keys, link=ltoir(LOOKUP_SOURCE).link(device))
    np.testing.assert_array_equal(y, factor * table[keys], strict=True)
