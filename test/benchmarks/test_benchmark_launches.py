"""What each row puts on its stream, as the runtime's mock driver counts it."""

import json
import os
import subprocess
import sys

import pytest
from bench import BENCHMARKS
from bench.library import find_library

# The launches and the memsets of one call with 2^20 items.
WORK = {
    "transform-f32": [1, 0],
    "reduce-f32": [1, 0],
    "scan-f32": [1, 1],
    "select": [1, 1],
    "unique-by-key": [1, 1],
    "reduce-by-key": [1, 1],
    "histogram-256": [3, 0],
    "segmented-reduce-1k": [2, 1],
    "segmented-sort-1k": [3, 1],
    "axis-reduce-square-rows": [1, 0],
    "sort-u32": [5, 1],
    "sort-u64": [9, 1],
    "sort-pairs": [5, 1],
    "sort-comparator": [8, 0],
    "pipeline-squared-distance": [1, 0],
    "pipeline-statistics": [1, 0],
    "pipeline-root-of-cumsum": [1, 1],
    "pipeline-masked-sum": [1, 0],
    "pipeline-recurrence": [1, 1],
    "pipeline-argsort": [5, 1],
}
CUB_WORK = {"sort-u32": [6, 1], "sort-pairs": [6, 1]}

CHILD = """
import ctypes, json, sys, numpy
from bench.arrays import Arrays
from bench.library import Library, find_library, to_c_arrays
from bench.options import select_rows
driver = ctypes.CDLL("libcuda.so.1")
driver.mockEveryKernel()
library, work = Library(find_library()), {}
def count():
    return numpy.array([driver.countMockCalls(x) for x in (b"cuLaunchKernel", b"cuMemsetD8Async")])
for row in select_rows(sys.argv[1]):
    function = library.compile(row.ours, {"device": "cuda", "backend": sys.argv[2]}, [])
    arguments = [make(Arrays(numpy, seed=1), 2**20) for make in (*row.inputs, *row.outputs)]
    arrays, results = to_c_arrays(arguments), (ctypes.c_void_p * len(row.results))()
    # The first call also clears the stream's workspace.
    for _ in range(2):
        before = count()
        error = library._api.ccclFunctionCall(
            function, arrays, len(arrays), results, len(results), None
        )
        library._check(error)
    work[row.name] = (count() - before).tolist()
print(json.dumps(work))
"""


@pytest.mark.parametrize(("name", "work"), [("native", WORK), ("cub", CUB_WORK)])
def test_a_row_launches_no_more_than_it_needs(name, work):
    mock = find_library().parents[1] / "test" / "Runtime" / "mock-driver"
    if not mock.exists():
        pytest.skip("only a build folder has the mock driver")
    environment = os.environ | {"LD_LIBRARY_PATH": str(mock)}
    command = sys.executable, "-c", CHILD, ",".join(work), name
    assert json.loads(subprocess.check_output(command, cwd=BENCHMARKS, env=environment)) == work
