"""The benchmarks notice a wrong result, and report the right figures."""

import json
import subprocess
import sys
from dataclasses import replace
from itertools import accumulate, count

import numpy as np
import pytest
from bench import BENCHMARKS, BenchmarkError
from bench.arrays import Arrays, address, compare, empty, random_bits
from bench.harness import Contender, Timing, count_rounds
from bench.library import take_result, to_c_arrays
from bench.measure import Bench
from bench.options import expand_tunings, select_rows
from bench.report import Report
from bench.row import Cub, Ir, Problem, Row
from bench.table import ROWS
from bench.table.basic import compose_affine


@pytest.mark.parametrize(
    ("found", "dtype"), [(2.001, np.float32), (np.nan, np.float32), (3, np.uint8)]
)
@pytest.mark.parametrize("tolerance", [0, 1e-4])
def test_one_wrong_element_is_named(found, dtype, tolerance):
    with pytest.raises(BenchmarkError, match=r"element 1 is .*, expected 2"):
        compare(np.array([1, found, 3], dtype), np.array([1, 2, 3]), tolerance)


def test_affine_reference_composes_in_order():
    def then(earlier, later):
        return [later[0] * earlier[0] % 2**32, (later[0] * earlier[1] + later[1]) % 2**32]

    pairs = np.random.default_rng(1).integers(2**32, size=(37, 2), dtype=np.uint32) | 1
    result = compose_affine(pairs.view(np.uint64).ravel())
    assert result.view(np.uint32).reshape(-1, 2).tolist() == list(accumulate(pairs.tolist(), then))


@pytest.mark.parametrize("row", select_rows("*-unaligned"), ids=lambda row: row.name)
def test_unaligned_rows_are_unaligned(row):
    assert row.items % 2
    assert address(Problem(row, Arrays(np, seed=1), 101).arguments[0]) % 16


COPY = Row(
    "copy",
    Ir("copy.mlir", "copy"),
    peers={Cub("copy"): 0.97},
    inputs=[random_bits(np.uint32)],
    outputs=[empty(np.uint32)],
    reference=lambda x: x,
    items=1000,
)


class FakeGpu:
    """The library and the harness. Ours takes 4 ms, and CUB 3 ms."""

    scratch = 2200

    def __init__(self, skipped_calls=()):
        self.skipped_calls = skipped_calls
        self.calls = count()
        self.compiled_tunings = []
        self.compiled_fusion = []

    def compile(self, _code, settings, _link):
        self.compiled_tunings.append(settings.get("tuning"))
        self.compiled_fusion.append(settings.get("fuse", "true"))
        if settings.get("tuning") == "bad":
            raise BenchmarkError("unknown tuning")
        return 1

    def find_peer(self, _):
        return Contender(peer=1)

    def call(self, _, arguments):
        if next(self.calls) not in self.skipped_calls:
            arguments[1][:] = arguments[0]
        return []

    def measure_scratch(self, *_):
        return self.scratch

    def get_scratch_size(self, *_):
        return 2000

    def time(self, contenders, _):
        return [Timing(3.0 if side.peer else 4.0, 0.01) for side in contenders]


def make_bench(gpu):
    return Bench(gpu, gpu, {}, np, seed=1, copy_bytes_per_ms=4000)


def report_copy(path, skipped_calls=(), row=COPY):
    bench = make_bench(FakeGpu(skipped_calls))
    Report({"card": "fake"}, path).add(bench.measure(row, [""]))
    return json.loads(path.read_text())


def test_report_has_the_ratio_and_the_floor(tmp_path, capsys):
    document = report_copy(tmp_path / "results.json")
    [line] = document["rows"]
    assert (document["card"], document["errors"]) == ("fake", [])
    assert (line["ratio"], line["floor_ms"]) == (0.75, 2.0)
    printed = capsys.readouterr().out.splitlines()[-1]
    figures = "4.0000 CUB 3.0000 0.750 0.97 2.0000 2.00 - 1.0% 2.2kB 2kB"
    assert " ".join(printed.split()) == f"copy {figures} below"


@pytest.mark.parametrize(
    ("items", "scratch", "limit"), [(1000, 2200, 2200), (1000, 2201, 2200), (10**5, 3000, 4000)]
)
def test_scratch_is_held_to_cubs_or_to_a_share_of_the_input(items, scratch, limit):
    gpu = FakeGpu()
    gpu.scratch = scratch
    [line] = make_bench(gpu).measure(replace(COPY, items=items), [""])
    assert (line.scratch_limit, line.exceeds_scratch) == (limit, scratch > limit)


@pytest.mark.parametrize(("limit", "mark"), [(1.5, " below"), (2.5, "")])
def test_a_row_with_no_peer_is_held_to_the_floor(limit, mark, tmp_path, capsys):
    row = replace(COPY, peers={}, floor_target=limit)
    [line] = report_copy(tmp_path / "results.json", row=row)["rows"]
    assert (line["ratio"], line["floor_multiple"]) == (None, 2.0)
    printed = capsys.readouterr().out.splitlines()[-1]
    figures = f"4.0000 - - - - 2.0000 2.00 {limit:.2f} 1.0% 2.2kB -"
    assert " ".join(printed.split()) == f"copy {figures}{mark}"


def test_the_floor_omits_what_only_a_peer_reads():
    problem = Problem(replace(COPY, peer_inputs=[np.sort]), Arrays(np, seed=1), 100)
    assert (len(problem.arguments), problem.fewest_bytes) == (3, 800)


RETURNED_COPY = replace(COPY, outputs=[], results=[np.uint32])


@pytest.mark.parametrize(
    ("results", "message"),
    [
        (lambda x: [], "0 results, expected 1"),
        (lambda x: [np.append(x, x)], r"\(200,\) elements of 4 bytes, expected \(100,\) of 4"),
        (lambda x: [x.astype(np.uint64)], "elements of 8 bytes"),
        (lambda x: [x + 1], "element 0 is"),
    ],
)
def test_a_wrong_returned_tensor_is_noticed(results, message):
    problem = Problem(RETURNED_COPY, Arrays(np, seed=1), 100)
    assert (len(problem.arguments), problem.fewest_bytes) == (1, 800)
    with pytest.raises(BenchmarkError, match=message):
        problem.check(lambda arguments: results(*arguments))


def test_cub_writes_what_ours_returns():
    problem = Problem(RETURNED_COPY, Arrays(np, seed=1), 100)
    problem.check_cub(lambda arguments: np.copyto(arguments[1], arguments[0]))
    with pytest.raises(BenchmarkError, match="element 0 is"):
        problem.check_cub(lambda arguments: None)


def test_a_result_is_poisoned_once_it_is_copied():
    x = np.arange(6, dtype=np.uint8).reshape(2, 3)
    assert take_result(to_c_arrays([x])[0]).tolist() == [[0, 1, 2], [3, 4, 5]]
    assert x.min() == 0xFF


def test_an_unfused_peer_is_compiled_without_fusion_and_has_no_target_on_cub():
    gpu = FakeGpu()
    row = replace(COPY, peers={replace(COPY.ours, fuse=False): None}).on_cub()
    [line] = make_bench(gpu).measure(row, [""])
    assert (line.peer_name, line.target, line.errors) == ("unfused", None, [])
    assert sorted(gpu.compiled_fusion) == ["false", "true"]


def test_a_sweep_compiles_each_tuning_once_and_survives_a_bad_one():
    gpu, tunings = FakeGpu(), ["a", "bad", "c"]
    bench = make_bench(gpu)
    bench.prepare([COPY, replace(COPY, name="again")], {COPY.name: tunings, "again": tunings})
    lines = bench.measure(COPY, tunings)
    assert sorted(gpu.compiled_tunings) == tunings
    assert [line.ratio for line in lines] == [0.75, None, 0.75]
    assert [line.errors for line in lines] == [[], ["ours: unknown tuning"], []]


def test_a_fault_while_timing_keeps_the_earlier_error():
    class FaultyGpu(FakeGpu):
        def time(self, *_):
            raise BenchmarkError("illegal address")

    [line] = make_bench(FaultyGpu(skipped_calls=[0])).measure(COPY, [""])
    assert line.errors[0].startswith("ours: wrong result")
    assert line.errors[1] == "CUB: not timed: illegal address"


@pytest.mark.parametrize(("ms", "rounds"), [(0.01, 1001), (1, 25), (10, 11), (73, 3), (5000, 1)])
def test_slower_rows_get_fewer_rounds(ms, rounds):
    assert count_rounds(ms) == rounds


def test_each_row_can_be_chosen_alone():
    assert [select_rows(row.name) for row in ROWS] == [[row] for row in ROWS]


@pytest.mark.parametrize(("call", "side"), [(0, "ours"), (1, "CUB"), (2, "ours"), (3, "CUB")])
def test_a_side_that_writes_nothing_before_or_after_timing_gets_no_time(call, side, tmp_path):
    document = report_copy(tmp_path / "results.json", skipped_calls=[call])
    [line], [error] = document["rows"], document["errors"]
    assert error.startswith(f"copy: {side}: wrong result")
    assert (line["ours"] is None, line["peer"] is None) == (side == "ours", side == "CUB")


def test_a_sweep_is_laid_over_the_tuning():
    assert expand_tunings("", []) == [""]
    assert expand_tunings("a_b=1,c=2", ["c=2/3,d=4/5", "a-b=1", "a-b=6"]) == [
        "a-b=1,c=2",
        "a-b=1,c=2,d=4",
        "a-b=1,c=2,d=5",
        "a-b=1,c=3,d=4",
        "a-b=1,c=3,d=5",
        "a-b=6,c=2",
    ]


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--rows=scan-*,typo", "no row matches 'typo'"),
        ("--sweep=block-threads", "expected key=value"),
        ("--tuning=block-threads=64/128", "use --sweep"),
        ("--library=missing.so", "missing.so"),
    ],
)
def test_a_bad_option_is_an_error(argument, message):
    command = [sys.executable, BENCHMARKS / "run.py", argument]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("error: ")
    assert message in done.stderr
