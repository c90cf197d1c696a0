"""Every kind of element, through the algorithms that group or select items."""

import numpy as np
import pytest

from cccl_mlir import CompileError

from .groups import heads_of, keys_of, lengths_with_total, offsets_of, run_heads
from .support import COMPLEXES, DEFAULT, DTYPES, FLOATS, TINY, check, i64
from .test_elements import AGGREGATES, ELEMENTS, PADDED, struct


def record(size):
    words = size // 8
    return f"!cccl.struct<{', '.join(['i64'] * words)}>", struct(*[i64] * words)


LARGEST = record(1024)
UNIQUE = """
!array = memref<?x$T>
func.func @main(%x: !array, %out: !array, %count: memref<i64>) {
  cccl.unique ins(%x : !array) outs(%out : !array) out_count(%count : memref<i64>)
  return
}"""


def unique(program, x):
    out, count = np.zeros_like(x), np.array(-1)
    program(x, out, count)
    return out[:count]


def leaves(x):
    """Views of each part of the elements that is compared on its own."""
    if x.dtype.names:
        return [leaf for name in x.dtype.names for leaf in leaves(x[name])]
    if x.dtype.type is np.void:
        return list(x[:, None].view(np.uint8).T)
    return [x.real, x.imag] if x.dtype.kind == "c" else [x]


def lengths_for(dtype):
    """The last is more than a default tile."""
    return 1, 70, min(13_001, 200_001 // dtype.itemsize)


@pytest.mark.parametrize("name", [*ELEMENTS, "1024-bytes"])
def test_unique_compares_every_part_of_an_element(build, draw, rng, name):
    spelling, dtype = ELEMENTS.get(name, LARGEST)
    program = build(UNIQUE, DEFAULT, T=spelling)
    for n in lengths_for(np.dtype(dtype)):
        # Each item starts as a copy of the one before, and some then get one new part.
        x, fresh = draw(dtype, n), draw(dtype, n)
        changed = rng.integers(2 * len(leaves(x)), size=n)
        for k, (part, source) in enumerate(zip(leaves(x), leaves(fresh), strict=True)):
            part[:] = source[np.cumsum(changed == k) - (changed[0] == k)]
        check(unique(program, x), x[run_heads(*leaves(x))], f"n={n}")


def test_fields_compare_as_numbers_and_padding_is_ignored(build, draw, rng):
    program = build(UNIQUE, T=PADDED[0])
    x = draw("V16", 600).view(PADDED[1])
    x["f0"], x["f1"] = 7, rng.choice([0.0, -0.0, np.nan, 1], 600)
    check(unique(program, x), x[run_heads(x["f1"])])


@pytest.mark.parametrize("element", ["f16", "bf16", "complex<f32>"])
def test_nan_equals_nothing_and_zeros_are_equal(build, rng, element):
    program = build(UNIQUE, DEFAULT, T=element)
    x = np.zeros(600, DTYPES[element])
    for part in leaves(x):
        part[:] = rng.choice([0.0, -0.0, 0.0, np.nan], 600)
    check(unique(program, x).view(np.uint8), x[run_heads(x)].view(np.uint8))


AWKWARD = ("i1", "f16", "bf16", "complex<f32>", "3-bytes", "padded", "packed", "opaque-5")
BUNDLES = {
    "small": [ELEMENTS[name] for name in AWKWARD],
    "256-bytes": [AGGREGATES["256-bytes"]],
    "1024-bytes": [LARGEST],
    # With its flag, the largest item that may wait in shared memory.
    "1528-bytes": [LARGEST, record(504)],
}
# The operator keeps the earlier item, which is associative and suits every type.
KEEP_EARLIER = "operator ($earlier, $later) { cccl.yield $values : $types }"
MOVERS = {
    "partition": "partition ins($ins, %k : $arrays, !k) outs($outs, $rest : $arrays, $arrays)",
    "reduce-keys": "reduce keys 1 ins(%k, $ins : !k, $arrays) outs(%keys, $outs : !k, $arrays)",
    "scan-keys": "scan keys 1 ins(%k, $ins : !k, $arrays) outs($outs : $arrays)",
    "scan-segments": "scan segments(%offsets : !k) ins($ins : $arrays) outs($outs : $arrays)",
    "adjacent_difference": "adjacent_difference ins($ins : $arrays) outs($outs : $arrays)",
}


def bundle_names(spellings):
    def each(pattern):
        return ", ".join(pattern.format(k=k, t=t) for k, t in enumerate(spellings))

    patterns = {"ins": "%x{k}", "outs": "%out{k}", "rest": "%rest{k}", "values": "%a{k}"}
    patterns |= {"types": "{t}", "arrays": "memref<?x{t}>"}
    patterns |= {"earlier": "%a{k}: {t}", "later": "%b{k}: {t}"}
    patterns["parameters"] = "%x{k}: memref<?x{t}>, %out{k}: memref<?x{t}>, %rest{k}: memref<?x{t}>"
    return {name: each(pattern) for name, pattern in patterns.items()}


def build_mover(build, op, spellings):
    ir = f"""
    !k = memref<?xi64>
    func.func @main(%k: !k, %keys: !k, %offsets: !k, $parameters) {{
      cccl.{MOVERS[op]} {"" if op == "partition" else KEEP_EARLIER}
      return
    }}"""
    return build(ir, DEFAULT, **bundle_names(spellings))


def check_mover(build, draw, rng, op, bundle):
    spellings, dtypes = zip(*BUNDLES[bundle], strict=True)
    program = build_mover(build, op, spellings)
    for lengths in (lengths_with_total(rng, 70), np.array([1, 9, 150, 2100, 2])):
        k, heads, n = keys_of(rng, lengths, i64), heads_of(lengths), lengths.sum()
        arrays = [(draw(dtype, n), np.zeros(n, dtype), np.zeros(n, dtype)) for dtype in dtypes]
        program(k, np.zeros_like(k), offsets_of(lengths), *(a for three in arrays for a in three))
        sources = {
            "partition": [np.flatnonzero(k), np.flatnonzero(k == 0)],
            "reduce-keys": [heads],
            "adjacent_difference": [np.append(0, np.arange(n - 1))],
        }.get(op, [heads.repeat(lengths)])
        for x, *outputs in arrays:
            for out, at in zip(outputs, sources, strict=False):
                check(out[: len(at)], x[at], f"{x.dtype} n={n}")


@pytest.mark.parametrize(
    ("op", "bundle"),
    [
        *((op, "small") for op in MOVERS),
        ("partition", "1528-bytes"),
        ("scan-keys", "256-bytes"),
        ("scan-segments", "1024-bytes"),
        ("adjacent_difference", "1024-bytes"),
    ],
)
def test_values_pass_through_intact(build, draw, rng, op, bundle):
    check_mover(build, draw, rng, op, bundle)


# This takes too long to compile twice, and the test on `sim` makes a cubin too.
@pytest.mark.devices("host", "sim")
def test_largest_element_is_reduced_by_key(build, draw, rng):
    check_mover(build, draw, rng, "reduce-keys", "1024-bytes")


@pytest.mark.parametrize("name", ["3-bytes", "256-bytes"])
def test_records_along_the_columns(build, draw, name):
    ir = """
    !t = $T
    func.func @main(%x: memref<?x?x!t>, %out: memref<?x!t>) {
      cccl.reduce along [0] ins(%x : memref<?x?x!t>) outs(%out : memref<?x!t>)
        operator (%earlier: !t, %later: !t) { cccl.yield %later : !t }
      return
    }"""
    spelling, dtype = ELEMENTS[name]
    program = build(ir, DEFAULT, T=spelling)
    for shape in [(3, 300), (50, 37), (2100, 2)]:
        x, out = draw(dtype, shape), np.zeros(shape[1], dtype)
        program(x, out)
        check(out, x[-1], f"{shape}")


def test_sums_of_narrow_floats_and_complex_numbers(build, rng):
    elements = [*FLOATS, *COMPLEXES]
    adds = "\n".join(
        f"%s{k} = {'complex.add' if t in COMPLEXES else 'arith.addf'} %a{k}, %b{k} : {t}"
        for k, t in enumerate(elements)
    )
    ir = """
    func.func @main(%offsets: memref<?xi64>, $parameters) {
      cccl.reduce segments(%offsets : memref<?xi64>) ins($ins : $arrays) outs($outs : $arrays)
        operator ($earlier, $later) {
          $adds
          cccl.yield $sums : $types
        }
      return
    }"""
    sums = ", ".join(f"%s{k}" for k in range(len(elements)))
    program = build(ir, TINY, **bundle_names(elements), adds=adds, sums=sums)
    lengths = np.array([1, 2, 3, 30, 200, 1100])
    # So few are not zero that every partial sum is exact in bf16.
    n, arrays = lengths.sum(), []
    values = (rng.random(n) < 0.15) * rng.choice([1, 1j, -1, -1j, 1], n)
    for element in elements:
        x = (values if element in COMPLEXES else values.real).astype(DTYPES[element])
        arrays.append((x, np.zeros(len(lengths), x.dtype), x[:0].copy()))
    program(offsets_of(lengths), *(a for three in arrays for a in three))
    expected = np.add.reduceat(values, heads_of(lengths))
    for element, (_, out, _) in zip(elements, arrays, strict=True):
        check(out, expected if element in COMPLEXES else expected.real, element)


@pytest.mark.devices("sim", "cuda")
@pytest.mark.parametrize("op", ["reduce-keys", "scan-keys"])
def test_item_too_large_for_shared_memory(build, backend, op):
    limit = r"(?=.*\b1544\b).*\b1536\b" if backend == "native" else ".*shared memory.*49152"
    with pytest.raises(CompileError, match=f"(?s):4:7{limit}"):
        build_mover(build, op, [LARGEST[0], record(512)[0]])
