"""What holds for every algorithm."""

import pytest

from cccl_mlir import compute

from .cases import CASES, make
from .support import MANY, SIZES

every_algorithm = pytest.mark.parametrize("name", CASES)


def test_every_algorithm_has_a_case():
    assert {f"make_{name}" for name in CASES} == {x for x in compute.__all__ if "make_" in x}


@every_algorithm
def test_one_compile_serves_every_size(xp, compiles, name):
    for n in SIZES:
        xp.check(getattr(compute, name), **CASES[name](n))
    assert len(compiles) <= 1


@every_algorithm
def test_two_phases(xp, compiles, name):
    # Another test may have compiled what a call would.
    compute.clear_all_caches()
    made = make(name, xp.place(CASES[name](1)))
    compiles.clear()

    def run(**arguments):
        size = made(temp_storage=None, **arguments)
        assert size > 0
        assert made(temp_storage=xp.blank(size, "u1"), **arguments) is None

    for n in SIZES:
        xp.check(run, **CASES[name](n))
    xp.check(made, **CASES[name](MANY // 2))
    assert not compiles
