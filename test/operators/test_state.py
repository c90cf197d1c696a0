"""What an operator captures is read at each call, compiles once, and is not kept."""

import dataclasses
import enum
import functools
import gc
import math
import types
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import cccl_mlir
from cccl_mlir import _programs, compute
from cccl_mlir._dispatch import Dispatcher
from cccl_mlir._trace import Trace

from .oracle import each

VALUE = 4


def read_global(i):
    return VALUE


@pytest.fixture
def work(monkeypatch):
    """Counts traces and compiles, from empty caches."""
    counts = types.SimpleNamespace(traces=0, compiles=0)

    def counting(name, function):
        def call(*args, **kwargs):
            setattr(counts, name, getattr(counts, name) + 1)
            return function(*args, **kwargs)

        return call

    monkeypatch.setattr(Trace, "finish", counting("traces", Trace.finish))
    monkeypatch.setattr(_programs, "compile", counting("compiles", _programs.compile))
    Dispatcher.clear_all()
    _programs.clear_programs()
    return counts


@pytest.fixture
def without_gc():
    gc.disable()
    yield
    gc.enable()


@dataclasses.dataclass
class Model:
    weights: np.ndarray
    options: dict

    def __call__(self, i):
        return self.weights[i] * self.options["scale"]


def make_operator(n):
    """A new operator, with state of every kind, and its results."""
    data, cell = np.arange(n % 50 + 1, dtype="f4"), n / 4
    model = Model(data + n, {"scale": np.int16(n % 7)})
    bound = functools.partial(lambda a, i, *, b: a[-1] + b, [0, n], b=n % 2 == 0)

    def callee(i, default=data * 2, *, keyword=-n):
        return default[i] + keyword + cell + VALUE

    def op(i, pair=(n, range(n, 2 * n + 1))):
        return callee(i) + model(i) + bound(i) + pair[1][-1] + len(data)

    return op, [op(i) for i in range(len(data))]


def test_a_thousand_calls_compile_once(on_device, work, monkeypatch):
    for n in range(1000):
        monkeypatch.setitem(globals(), "VALUE", n % 11)
        op, expected = make_operator(n)
        assert each(op, len(expected), "f8") == expected
    assert (work.traces, work.compiles) == (1, 1)


def test_a_transform_compiles_once(on_device, work):
    for n in range(1, 30):
        table, out = np.arange(n) * n, np.zeros(n, "i8")
        op = lambda x, table=table, n=n: table[x] - n  # noqa: E731
        compute.unary_transform(d_in=np.arange(n), d_out=out, op=op, num_items=n)
        np.testing.assert_array_equal(out, table - n)
    assert (work.traces, work.compiles) == (1, 1)


def test_a_global_may_change_its_type(on_host, work, monkeypatch):
    class Level(enum.IntEnum):
        HIGH = 9

    values = [4, 8, -1, 2**63, 2.5, True, np.float32(1.5), np.uint8(200), np.int8(-3), Level.HIGH]
    for _ in range(2):
        traces = work.traces
        for value in values:
            monkeypatch.setitem(globals(), "VALUE", value)
            assert each(read_global, 1, "f8") == [value]
    assert work.traces == traces


def test_a_global_may_become_another_function(on_host, monkeypatch):
    functions = [math.sqrt, np.square, abs, lambda x: x + 1, lambda x: x + 2, np.float32, math.sqrt]
    for function in functions:
        monkeypatch.setitem(globals(), "VALUE", function)
        assert each(lambda i: VALUE(i + 4), 1, "f8") == [function(4)]


def test_a_global_may_hide_a_builtin(on_host, monkeypatch):
    def op(i):
        return abs(i - 3)

    assert each(op) == [3]
    monkeypatch.setitem(globals(), "abs", lambda x: x)
    assert each(op) == [-3]


def test_a_function_may_be_changed_in_place(on_host):
    def op(i, a=1, b=2):
        return a * 10 + b

    assert each(op) == [12]
    op.__defaults__ = (7, 3, 4)
    assert each(op) == [34]
    op.__code__ = (lambda i, a, b: a - b).__code__
    assert each(op) == [-1]
    op.__defaults__ = None
    with pytest.raises(TypeError, match="needs the argument 'a'"):
        each(op)


def test_what_decides_the_code_is_seen_to_change(on_host):
    class Mode(enum.Enum):
        ADD = 1
        SUBTRACT = 2

    state = types.SimpleNamespace(items=[1], name="a", mode=Mode.ADD, extra=None, type=np.int8)

    def op(i):
        total = sum(state.items) + (100 if state.name == "a" else 200)
        if state.extra is not None:
            total += state.extra[0]
        return state.type(total if state.mode is Mode.ADD else -total)

    changes = {"type": np.int16, "items": [1, 2], "name": "b", "mode": Mode.SUBTRACT}
    for name, value in [*changes.items(), ("extra", np.array([5])), ("extra", (6,))]:
        assert each(op) == [op(0)]
        setattr(state, name, value)
    assert each(op) == [op(0)]


def test_an_array_may_change_its_kind(on_host):
    square = np.arange(9).reshape(3, 3)
    for array in square, square.T, square[::-1], square.astype("f4"), square.astype("u8"):
        assert each(lambda i, a=array: a[i, 1], 3) == array[:, 1].tolist()


def test_objects_that_were_one_may_become_two(on_host):
    first, second = np.array([1]), np.array([2])
    for a, b in (first, first), (first, second):
        assert each(lambda i, a=a, b=b: a[0] * 10 + b[0]) == [a[0] * 10 + b[0]]


def test_state_that_has_gone_is_an_error_with_its_line(on_host, monkeypatch):
    assert each(read_global) == [4]
    monkeypatch.delitem(globals(), "VALUE")
    with pytest.raises(NameError, match="return VALUE"):
        each(read_global)


def succeed(model, i):
    return model(i)


def fail_in_a_branch(model, i):
    for k in range(i):
        if k:
            return model(k) + model.missing
    return 0


def fail_in_a_call(model, i):
    return model(i) + math.sqrt(model) + model(1, 2)


def fail_to_bind(model, i):
    return model(i, i)


def fail_to_merge(model, i):
    return model.weights if i else model


def fail_to_look_up(model, i):
    return model(i) + model.options["missing"]


def fail_for_a_time(model, i):
    count = total = 0
    for k in range(3):
        if k > i:
            total += (model(0),)[count - 2]
        count += 1  # noqa: SIM113
    return total


BODIES = [succeed, fail_in_a_branch, fail_in_a_call, fail_to_bind, fail_to_merge, fail_to_look_up]


@pytest.mark.parametrize("body", [*BODIES, fail_for_a_time])
def test_nothing_captured_is_kept(on_device, without_gc, body):
    for _ in range(2):
        model = Model(np.ones(3), {"scale": 2})
        op = functools.partial(body, model)
        references = [weakref.ref(x) for x in (model, model.weights, op)]
        try:
            each(op)
        except (cccl_mlir.Error, AttributeError, TypeError):
            assert body in BODIES[1:]
        else:
            assert body not in BODIES[1:]
        del model, op
        assert [reference() for reference in references] == [None] * 3


def test_a_local_class_is_not_kept(on_host):
    def run():
        table = np.array([3])

        class Lookup:
            def __call__(self, i):
                return table[i]

        assert each(Lookup()) == [3]
        return weakref.ref(table)

    reference = run()
    # A class is always in a cycle.
    gc.collect()
    assert reference() is None


def test_threads(on_device, work):
    def run(first):
        with cccl_mlir.settings(device=on_device):
            for n in range(first, first + 40):
                op, expected = make_operator(n)
                assert each(op, len(expected), "f8") == expected

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(run, range(0, 400, 100)))
    assert work.traces <= 4
