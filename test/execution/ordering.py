"""Orders of keys, each as IR and as a NumPy oracle, and Hypothesis strategies for their inputs."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from .support import DTYPES, around, bf16, check, f32, i8, i16, i32, i64

RECORD = "!cccl.struct<f32, i16, i8, i8>"
STRUCT_256 = f"!cccl.struct<{', '.join(['i64'] * 32)}>"
OPAQUE_1024 = "!cccl.opaque<size = 1024, align = 8>"
ELEMENTS = DTYPES | {
    RECORD: np.dtype([("", f32), ("", i16), ("", i8), ("", i8)]),
    STRUCT_256: np.dtype([("", i64)] * 32),
    OPAQUE_1024: np.dtype("V1024"),
}


def unsigned(x):
    return x.view(f"u{x.itemsize}")


def check_bits(actual, expected, note=""):
    """Unlike `check`, tells one NaN from another, and -0.0 from 0.0."""
    __tracebackhide__ = True
    for position, (ours, theirs) in enumerate(zip(actual, expected, strict=True)):
        assert ours.shape == theirs.shape, f"{note} result {position}"
        if ours.tobytes() != theirs.tobytes():
            check(ours, theirs, f"{note} result {position}")
            raise AssertionError(f"{note} result {position} has equal values, but other bits")


def take(columns, positions):
    return [column[positions] for column in columns]


def blank(columns, shape=None):
    """Outputs for these columns, filled with a pattern that shows what is left unwritten."""
    outputs = [np.empty(c.shape if shape is None else shape, c.dtype) for c in columns]
    for output in outputs:
        output.reshape(-1).view(np.uint8)[:] = 1 if output.dtype == bool else 0x5A
    return outputs


def extremes(dtype):
    """As floats, these are zeros, subnormals, infinities, and NaNs of each sign and kind."""
    bits = np.dtype(f"u{dtype.itemsize}")
    sign = 1 << (8 * dtype.itemsize - 1)
    magnitudes = [0, 1, sign - 1]
    if dtype.kind != "i":
        infinity, nan = unsigned(np.array([np.inf, np.nan], dtype)).tolist()
        magnitudes += [infinity - 1, infinity, infinity + 1, nan]
    return np.array([m | s for m in magnitudes for s in (0, sign)], bits).view(dtype)


SPREADS = ("uniform", "few", "extreme", "low entropy", "constant", "sorted", "reversed")


@dataclass
class Sample:
    """A source of arrays whose values have one kind of distribution."""

    seed: int
    spread: str = "uniform"

    def __post_init__(self):
        self.rng = np.random.default_rng(self.seed)

    def bits(self, dtype, n):
        if np.dtype(dtype) == bool:
            return self.rng.random(n) < 0.5
        return np.frombuffer(self.rng.bytes(n * np.dtype(dtype).itemsize), dtype).copy()

    def values(self, dtype, n):
        dtype = np.dtype(dtype)
        x = self.bits(dtype, n)
        if dtype.names:
            for name in dtype.names:
                x[name] = self.values(dtype[name], n)
        elif dtype.kind == "c":
            x.real, x.imag = self.values(x.real.dtype, n), self.values(x.real.dtype, n)
        elif self.spread in ("few", "constant"):
            x = self.bits(dtype, 5)[self.rng.integers(5 if self.spread == "few" else 1, size=n)]
        elif self.spread == "low entropy":
            for _ in range(4):
                x.view(np.uint8)[:] &= self.bits(dtype, n).view(np.uint8)
        elif self.spread == "extreme" and dtype.type not in (np.bool_, np.void):
            x = self.rng.choice(np.concatenate([extremes(dtype), self.bits(dtype, 2)]), n)
        return x


seeds = st.integers(0, 2**32 - 1)
samples = st.builds(Sample, seeds, st.sampled_from(SPREADS))


def lengths(device, on_gpu=50_000):
    """Anything up to several small tiles, often around the end of one. A GPU gets more too."""
    choices = [range(1400), around([1, 4, 32, 64, 256, 288, 512, 768, 1024]), range(600, 1400)]
    if device == "cuda":
        choices.append(range(on_gpu))
    return st.one_of(*map(st.sampled_from, choices))


def with_extremes(*sizes):
    """An example to add to the drawn ones, which may miss NaNs, zeros and the limits of a type."""
    return [(*sizes, Sample(0, "extreme"))]


def near(n):
    """Counts for `n` items, of which some must be clamped."""
    return st.sampled_from([n // 2, n, 0, 1, n - 1, n + 1, -1, 2**40]) | st.integers(0, n)


@np.errstate(invalid="ignore")
def sortable(x, order):
    """Integers that compare as `x` does under an entry of an ordering."""
    kind, *descending = order.split()
    if kind == "unsigned":
        integers = unsigned(x)
    elif kind == "signed":
        integers = -x.astype(i8) if x.dtype == bool else x
    elif kind == "total":
        signed = x.view(f"i{x.itemsize}")
        magnitude = signed & np.iinfo(signed.dtype).max
        integers = np.where(signed < 0, -1 - magnitude, magnitude)
    else:
        wide = x.astype(f32) if x.dtype in (np.float16, bf16) else x
        integers = np.searchsorted(np.sort(wide, axis=None), wide)
    return ~integers if descending else integers


@dataclass(frozen=True)
class Order:
    name: str
    elements: tuple[str, ...]
    # Takes the columns of keys, and gives integer columns, the most significant first.
    criteria: Callable
    by: str = ""
    operator: str = ""

    def __str__(self):
        return self.name

    def expand(self, ir):
        """Fills in `$by` and `$operator`, and repeats each `{{...}}` for every key.

        There, `!key` is the key's type, and `*` its position.
        """

        def repeat(match):
            keys = enumerate(self.elements)
            return ", ".join(match[1].replace("!key", t).replace("*", str(k)) for k, t in keys)

        ir = ir.replace("$by", self.by).replace("$operator", self.operator)
        return re.sub(r"\{\{(.*?)\}\}", repeat, ir)

    def ranks(self, keys):
        """One integer for each item, which compares as its keys do."""
        first, *others = self.criteria(*keys)
        for column in others:
            major, minor = (np.unique(c, return_inverse=True)[1] for c in (first, column))
            first = major * column.size + minor
        return first

    def argsort(self, keys):
        return np.argsort(self.ranks(keys), kind="stable")

    def draw(self, sample, n):
        keys = [sample.values(ELEMENTS[element], n) for element in self.elements]
        if sample.spread in ("sorted", "reversed"):
            return take(keys, self.argsort(keys)[:: 1 if sample.spread == "sorted" else -1])
        return keys

    def draw_two(self, sample, m, n):
        """Two sets of keys, from one distribution and with some keys in common."""
        pool = self.draw(sample, m + n)
        positions = np.arange(m + n)
        repeated = sample.rng.random(m + n) < 0.3
        positions[repeated] = sample.rng.integers(m + n, size=repeated.sum())
        if sample.spread in ("sorted", "reversed"):
            positions.sort()
        return take(pool, positions[:m]), take(pool, positions[m:])

    def sort(self, keys):
        return take(keys, self.argsort(keys))


def by(*entries):
    """The ordering with entries such as "f32 float descending"."""
    elements, orders = zip(*(entry.split(" ", 1) for entry in entries), strict=True)
    return Order(
        "+".join(entries).replace(" ", "-"),
        elements,
        lambda *keys: list(map(sortable, keys, orders)),
        by=f"by [{', '.join(orders)}]",
    )


SIGNED = by("i32 signed")

MAGNITUDE = Order(
    "comparator",
    ("i32",),
    lambda x: [np.abs(x.astype(i64))],
    operator="""
    operator (%a: i32, %b: i32) {
      %a_size = math.absi %a : i32
      %b_size = math.absi %b : i32
      %less = arith.cmpi ult, %a_size, %b_size : i32
      cccl.yield %less : i1
    }""",
)

TWO_KEY_COMPARATOR = Order(
    "comparator-of-two-keys",
    ("i8", "i64"),
    lambda a, b: [~a, b],
    operator="""
    operator (%a0: i8, %a1: i64, %b0: i8, %b1: i64) {
      %tied = arith.cmpi eq, %a0, %b0 : i8
      %major = arith.cmpi sgt, %a0, %b0 : i8
      %minor = arith.cmpi slt, %a1, %b1 : i64
      %before = arith.select %tied, %minor, %major : i1
      cccl.yield %before : i1
    }""",
)

# Two of the fields take no part in the order.
DECOMPOSED = Order(
    "decomposer",
    (RECORD,),
    lambda x: [unsigned(x["f2"]), sortable(x["f0"], "float descending")],
    by="by [unsigned, float descending]",
    operator=f"""
    operator (%record: {RECORD}) {{
      %major = cccl.get_field %record[2] : {RECORD}
      %minor = cccl.get_field %record[0] : {RECORD}
      cccl.yield %major, %minor : i8, f32
    }}""",
)

HUGE_COMPARED = Order(
    "comparator-of-256-bytes",
    (STRUCT_256,),
    lambda x: [x["f0"] ^ x["f31"]],
    operator=f"""
    operator (%a: {STRUCT_256}, %b: {STRUCT_256}) {{
      %a_first = cccl.get_field %a[0] : {STRUCT_256}
      %a_last = cccl.get_field %a[31] : {STRUCT_256}
      %b_first = cccl.get_field %b[0] : {STRUCT_256}
      %b_last = cccl.get_field %b[31] : {STRUCT_256}
      %a_mix = arith.xori %a_first, %a_last : i64
      %b_mix = arith.xori %b_first, %b_last : i64
      %less = arith.cmpi slt, %a_mix, %b_mix : i64
      cccl.yield %less : i1
    }}""",
)

HUGE_DECOMPOSED = Order(
    "decomposer-of-1024-bytes",
    (OPAQUE_1024,),
    lambda x: [x.view(i32)[254::256]],
    by="by [signed]",
    operator=f"""
    operator (%blob: {OPAQUE_1024}) {{
      %words:128 = cccl.to_words %blob : {OPAQUE_1024}
      %low = arith.trunci %words#127 : i64 to i32
      cccl.yield %low : i32
    }}""",
)
