"""Operators in LTO-IR, in CUDA C++ and from Numba."""

import math
import pickle

import numpy as np
import pytest
from python_programs import assert_same

import cccl_mlir
from cccl_mlir import ExternalOperator, compute

SOURCE = """
struct Pair { char tag; double value; };
struct Table { float *entries; int *misses; int length; };
extern "C" __device__ void plus(int *a, int *b, int *sum) { *sum = *a + *b; }
extern "C" __device__ void affine(Pair *state, int *x, double *y) {
  *y = *x * state->value + state->tag;
}
extern "C" __device__ void swap(Pair *pair, Pair *swapped) {
  *swapped = {(char)pair->value, (double)pair->tag};
}
extern "C" __device__ void look_up(Table *table, int *i, float *entry) {
  if (*i >= table->length)
    table->misses[*i] = 1;
  *entry = *i < table->length ? table->entries[*i] : 0;
}
extern "C" __device__ void is_odd(int *x, bool *odd) { *odd = *x & 1; }
"""
PAIR = np.dtype([("tag", "i1"), ("value", "f8")], align=True)
X = np.arange(3000, dtype="i4")
X.flags.writeable = False


@pytest.fixture(autouse=True)
def on_device(device):
    with cccl_mlir.settings(device=device):
        yield


@pytest.fixture(params=["ltoir", "source"])
def external(request, ltoir, device):
    """Makes an ExternalOperator of SOURCE."""
    code = ltoir(SOURCE)
    if device != "cuda" and request.param == "source":
        pytest.skip("the CPU runs the host library either way")
    given = {"source": SOURCE} if request.param == "source" else {"ltoir": code.ltoir.read_bytes()}
    return lambda name, **options: ExternalOperator(
        name, host_library=code.host, **given, **options
    )


def transform(op, x, dtype):
    out = np.zeros(len(x), dtype)
    compute.unary_transform(d_in=x, d_out=out, op=op, num_items=len(x))
    return out


def test_as_an_algorithms_operator(external):
    out, count = np.zeros_like(X), np.zeros(1, "i8")
    compute.inclusive_scan(d_in=X, d_out=out, op=external("plus"), num_items=len(X))
    assert_same(out, X.cumsum(dtype="i4"))
    cond = external("is_odd", pure=True)
    compute.select(d_in=X, d_out=out, d_num_selected_out=count, cond=cond, num_items=len(X))
    assert_same(out[: count[0]], X[1::2])


def test_raw_op_reads_its_state_at_each_call(ltoir):
    code = ltoir(SOURCE)
    op = compute.op.RawOp(
        ltoir=code.ltoir.read_bytes(), name="affine", state_alignment=8, host_library=code.host
    )
    for tag, value in (1, 0.5), (-3, 2.0):
        op.state = np.array((tag, value), PAIR).tobytes()
        assert_same(transform(op, X, "f8"), X * value + tag)


@pytest.mark.devices("cuda")
def test_raw_op_links_its_extra_code(ltoir):
    caller = """
    extern "C" __device__ void plus(int *, int *, int *);
    extern "C" __device__ void twice(int *x, int *y) { plus(x, x, y); }
    """
    first, second = (ltoir(source).ltoir.read_bytes() for source in (caller, SOURCE))
    op = compute.op.RawOp(ltoir=first, name="twice", extra_ltoirs=[second])
    assert_same(transform(op, X, "i4"), 2 * X)
    with pytest.raises(cccl_mlir.CompileError, match="plus"):
        transform(compute.op.RawOp(ltoir=first, name="twice"), X, "i4")


def test_arrays_as_state(external):
    entries, misses = np.float32([5, 6]), np.zeros(4, "i4")
    entries.flags.writeable = False
    op = external("look_up", state=(entries, misses, np.int32(2)))
    assert_same(transform(op, np.int32([1, 3, 0]), "f4"), np.float32([6, 0, 5]))
    assert_same(misses, np.int32([0, 0, 0, 1]))


def test_called_from_python(external):
    plus = external("plus", arguments=["i4", "i4"], result="i4", pure=True)
    swap = external("swap", arguments=[PAIR], result=PAIR)

    def op(x):
        swapped = swap((x % 100, 7))
        return plus(swapped.value, swapped.tag * 2) if x > 5 else plus(x, -9)

    assert_same(transform(op, X, "i4"), np.where(X > 5, X % 100 + 14, X - 9))


def test_a_made_algorithm_pickles_with_its_code(external):
    arguments = {"d_in": X, "d_out": np.zeros(1, "i4"), "op": external("plus")}
    made, arguments = pickle.loads(pickle.dumps((compute.make_reduce_into(**arguments), arguments)))
    compute.clear_all_caches()
    made(**arguments, num_items=len(X))
    assert arguments["d_out"][0] == X.sum()


@pytest.mark.devices("host")
def test_source_and_ltoir_compile_with_no_gpu(ltoir):
    array = compute.ProxyArray("i4")
    for given in {"source": SOURCE}, {"ltoir": ltoir(SOURCE).ltoir.read_bytes()}:
        op = ExternalOperator("plus", **given)
        made = compute.make_reduce_into(d_in=array, d_out=array, op=op, compute_capability=90)
        ptx = made.get_ptx()
        assert ".entry" in ptx
        assert "add.s32" in ptx
        assert "call" not in ptx


@pytest.mark.devices("host")
def test_errors(external):
    with pytest.raises(cccl_mlir.CompileError, match=r"no symbol 'plus'.*shared library"):
        transform(ExternalOperator("plus", source=SOURCE), X, "i4")
    with pytest.raises(TypeError, match="takes 2 arguments, but was given 1"):
        transform(external("plus", arguments=["i4", "i4"]), X, "i4")
    untyped = external("plus", result="i4")
    with pytest.raises(TypeError, match="two signatures"):
        transform(lambda x: untyped(x, x) + untyped(x, 1.5), X, "i4")
    with pytest.raises(ValueError, match="whole, contiguous"):
        transform(external("look_up", state=(X[::2],)), X, "f4")
    with pytest.raises(ValueError, match="more than 1024"):
        transform(external("affine", state=bytes(2000)), X, "f8")
    with pytest.raises(ValueError, match="not a C identifier"):
        ExternalOperator('a"b')
    with pytest.raises(TypeError, match="ltoir: expected bytes"):
        ExternalOperator("plus", ltoir="plus.ltoir")


@pytest.fixture
def cuda(monkeypatch):
    # Some releases of numba-cuda still use this name.
    monkeypatch.setattr(np, "row_stack", np.vstack, raising=False)
    return pytest.importorskip("numba.cuda")


@pytest.mark.devices("cuda")
def test_numba_function_as_an_operator(cuda):
    @cuda.jit(device=True)
    def larger(a, b):
        return a if a > b else b

    x, out = np.random.default_rng(1).random(5000, "f4"), np.zeros(5000, "f4")
    compute.inclusive_scan(d_in=x, d_out=out, op=larger, num_items=len(x))
    assert_same(out, np.maximum.accumulate(x))


@pytest.mark.devices("cuda")
def test_numba_function_called_from_python(cuda):
    @cuda.jit(device=True)
    def square(x):
        return x * x

    @cuda.jit(device=True)
    def weigh(matrix, place):
        return square(matrix[place[0], place[1]]), place[0] > 0

    matrix = np.arange(6.0).reshape(2, 3)

    def op(i):
        weight, is_later = weigh(matrix, divmod(i, 3))
        return math.copysign(weight + square(i) + square(0.5), -1 if is_later else 1)

    expected = (2 * np.arange(6) ** 2 + 0.25) * [1, 1, 1, -1, -1, -1]
    assert_same(transform(op, X[:6], "f8"), expected)


@pytest.mark.devices("cuda")
def test_numbas_names_in_a_python_operator(cuda):
    numba = pytest.importorskip("numba")
    halve, total = numba.njit(lambda x: x / 2), np.zeros(1, "i4")
    cccl_mlir.bulk(9, lambda i: cuda.atomic.add(total, 0, numba.int32(halve(i))))
    assert total[0] == sum(i // 2 for i in range(9))


@pytest.mark.devices("cuda")
def test_numbas_error_is_a_compile_error(cuda):
    broken = cuda.jit(lambda x: x.no_such_thing, device=True)
    with pytest.raises(cccl_mlir.CompileError, match=r"(?s)Numba cannot compile.*no_such_thing"):
        transform(broken, X, "i4")
