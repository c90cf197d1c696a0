"""Random control flow, against Python. `--hypothesis-profile=long` runs many more programs."""

import numpy as np
import pytest
from hypothesis import settings

from .oracle import check_functions, pairs
from .programs import write_program

VALUES = np.array([-5, 0, 1, 2, 7, 12])
BATCH = 4


@pytest.mark.parametrize("first", range(0, settings().max_examples, BATCH))
def test_random_programs(on_native, first):
    functions = []
    for seed in range(first, first + BATCH):
        source, scope = write_program(seed), {"cells": np.zeros((20, 20, 2), np.int64)}
        print(source)
        exec(source, scope)
        functions.append(scope[f"program_{seed}"])
    check_functions(functions, *pairs(VALUES, VALUES))
