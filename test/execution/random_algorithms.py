"""Steps of random programs that add a `cccl` algorithm."""

from itertools import accumulate, pairwise

import numpy as np

from .random_builder import Size, listed, type_of, typed


def wrap(number):
    return (number + 2**31) % 2**32 - 2**31


COMMUTATIVE = {
    "%r = arith.addi %a, %b : i32": lambda a, b: wrap(a + b),
    "%r = arith.maxsi %a, %b : i32": max,
    "%r = arith.minsi %a, %b : i32": min,
    "%r = arith.xori %a, %b : i32": lambda a, b: a ^ b,
    # It has no identity that the compiler knows.
    "%s = arith.addi %a, %b : i32 %r = arith.addi %s, %c1 : i32": lambda a, b: wrap(a + b + 1),
}
OPERATORS = {
    **COMMUTATIVE,
    "%s = arith.andi %b, %c3 : i32 %p = arith.cmpi eq, %s, %c0 : i32 "
    "%r = arith.select %p, %b, %a : i32": lambda a, b: a if b & 3 else b,
    # The parity of the first says whether the second is added or subtracted.
    "%s = arith.andi %a, %c1 : i32 %p = arith.cmpi eq, %s, %c0 : i32 "
    "%t = arith.addi %a, %b : i32 %u = arith.subi %a, %b : i32 "
    "%r = arith.select %p, %t, %u : i32": lambda a, b: wrap(a - b if a & 1 else a + b),
}


def operator(b, table=OPERATORS):
    body, function = b.choice(list(table.items()))
    return f"operator (%a: i32, %b: i32) {{ {body} cccl.yield %r : i32 }}", function


def prefixes(function, items, init):
    return list(accumulate(items.ravel().tolist(), function, initial=init and int(init[0])))


def first(init):
    return None if init is None else [init]


def clause(name, *values):
    return f"{name}({typed(*values)})" if values[0] else ""


def scalar(b):
    """Read on the host, and perhaps computed with there."""
    x = b.like(())
    read = b.define(f"tensor.extract {x}[] : {x.type}", None, lambda x: x, x)
    if b.chance(0.6):
        return read
    return b.define(f"arith.xori {read}, %c3 : i32", None, lambda x: x ^ 3, read)


def some_init(b):
    return b.choice([lambda: None, lambda: b.constant(b.randint(-2, 5)), lambda: None,
                     lambda: b.constant(0), lambda: b.like(()), lambda: scalar(b)])()  # fmt: skip


def source(b, *ranks):
    """An array, another of its shape, and perhaps a count of their items."""
    if b.counted and b.chance(0.5):
        x, n = b.choice(b.counted[-3:])
        return x, b.choice([y for y, m in b.counted if m == n]), n
    x, n = b.pick(*ranks), None
    if len(x.shape) == 1 and b.chance(0.08):
        n = b.like(())
        n = b.define(f"arith.andi {n}, {b.fill((), b.constant(63))} : {n.type}", (),
                     lambda n: n & 63, n)  # fmt: skip
    return x, b.like(x.shape), n


def cut(x, n):
    return x if n is None else x[: int(n)]


def over(out, head):
    out = out.copy()
    out[: len(head)] = head
    return out


def add_domain_op(b, head, inputs, n, regions, function, *operands, outputs=1, skips=False):
    """`function` takes the first output, the inputs and `operands`, and gives the results."""
    shape = b.measure(inputs[0])
    has_tail = n and not skips and any(n == m and inputs[0] == x for x, m in b.counted)
    has_tail = has_tail and b.chance(0.6)
    outs = [
        b.empty(shape) if has_tail else b.destination(shape, skips or n) for _ in range(outputs)
    ]

    def evaluate(n, *rest):
        old, arrays = rest[:outputs], rest[outputs : outputs + len(inputs)]
        others = rest[outputs + len(inputs) :]
        made = function(cut(old[0], n), *(cut(x, n) for x in arrays), *others)
        return [over(*pair) for pair in zip(old, made, strict=True)]

    text = f"{head} {clause('count', n)} ins({typed(*inputs)}) outs({typed(*outs)}) {regions}"
    results = b.define_all(text, [(shape,)] * outputs, evaluate, n, *outs, *inputs, *operands)
    if has_tail:
        b.counted += [(result, n) for result in results]
    else:
        b.keep(*results)
    return results


def add_compaction(b, head, inputs, n, regions, function, *operands, outputs=1):
    shape = inputs[0].shape
    size = b.measure(inputs[0])[0] if len(shape) == 1 else b.derive("muli", *shape)
    outs = [b.destination((size,)) for _ in range(outputs)]
    cell = b.empty((), b.choice(["i64", "i64", "i64", "i32", "index"]))

    def evaluate(n, out, *rest):
        made = function(*(cut(x, n).ravel() for x in rest[: len(inputs)]), *rest[len(inputs) :])
        return [*(over(out, x) for x in made), len(made[0])]

    *results, total = b.define_all(
        f"{head} {clause('count', n)} ins({typed(*inputs)}) outs({typed(*outs)}) "
        f"out_count({typed(cell)}) {regions}",
        [((size,),)] * outputs + [((), cell.element)],
        evaluate, n, outs[0], *inputs, *operands,
    )  # fmt: skip
    if total.element == "i32":
        b.keep(total)
    if b.chance(0.35):
        b.counted += [(result, total) for result in results]
        if b.chance(0.7):
            return
    text = f"tensor.extract {total}[] : {total.type}"
    read = b.define(text, None, int, total, element=total.element)
    if total.element != "index":
        text = f"arith.index_cast {read} : {read.type} to index"
        read = b.define(text, None, int, read, element="index")
    length = Size(read.name, read.name, 0, size.most)
    for x in results:
        text = f"tensor.extract_slice {x}[0] [{length}] [1] : {x.type} to tensor<?xi32>"
        b.keep(b.define(text, (length,), cut, x, length))


def indices(x):
    return "".join(f"%i{axis}: index, " for axis in range(len(x.shape)))


def transform(b):
    x, y, n = source(b, 1, 1, 2)
    s = scalar(b) if b.chance(0.4) else b.constant(b.randint(2, 5))
    body = f"""operator (%a: i32, %b: i32) {{ %s = arith.muli %a, {s} : i32
      %r = arith.subi %s, %b : i32 cccl.yield %r : i32 }}"""
    add_domain_op(b, "cccl.transform", [x, y], n, body, lambda _, x, y, s: [x * s - y], s)


def masked_transform(b):
    x, y, n = source(b, 1, 2)
    body = f"""store ({indices(x)}%a: i32, %b: i32) {{ %p = arith.cmpi slt, %a, %b : i32
      cccl.write %a if %p : i32 }}"""
    add_domain_op(b, "cccl.transform", [x, y], n, body,
                  lambda old, x, y: [np.where(x < y, x, old)], skips=True)  # fmt: skip


def differences(b):
    x, _, n = source(b, 1)
    body = "operator (%a: i32, %b: i32) { %r = arith.subi %b, %a : i32 cccl.yield %r : i32 }"
    add_domain_op(b, "cccl.adjacent_difference", [x], n, body,
                  lambda _, x: [np.diff(x, prepend=0)])  # fmt: skip


def reduce(b):
    x, _, n = source(b, 1, 2)
    for _ in range(b.choice([1, 1, 2, 3])):
        (body, function), init = operator(b), some_init(b)
        out = b.destination((), is_read=not init)
        text = f"cccl.reduce {clause('init', init)} {clause('count', n)} ins({typed(x)})"

        def evaluate(x, n, init, out, function=function):
            return [out, *prefixes(function, cut(x, n), first(init))][-1]

        b.keep(b.define(f"{text} outs({typed(out)}) {body}", (), evaluate, x, n, init, out))


def add_reduce_along(b, x, axis, operators=OPERATORS):
    (body, function), init = operator(b, operators), some_init(b)
    shape = (b.measure(x)[1 - axis],)
    out = b.destination(shape, is_read=not init)

    def evaluate(x, init, out):
        lines = zip(x if axis else x.T, out, strict=True)
        return [[old, *prefixes(function, line, first(init))][-1] for line, old in lines]

    text = f"cccl.reduce along [{axis}] {clause('init', init)} ins({typed(x)}) outs({typed(out)})"
    return b.define(f"{text} {body}", shape, evaluate, x, init, out)


def reduce_along(b):
    x, axis = b.pick(2), b.randrange(2)
    b.keep(*(add_reduce_along(b, x, axis) for _ in range(b.randint(1, 2))))


def center_rows(b):
    """Like a softmax or a z-score."""
    x = b.pick(2)
    for _ in range(b.randint(1, 2)):
        totals, out = add_reduce_along(b, x, 1, COMMUTATIVE), b.destination(x.shape)
        text = f"""cccl.transform ins({typed(x, totals)}) outs({typed(out)})
      maps [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>]
      operator (%a: i32, %b: i32) {{ %r = arith.subi %a, %b : i32 cccl.yield %r : i32 }}"""
        x = b.define(text, x.shape, lambda x, totals: x - totals[:, None], x, totals)
        b.keep(*([totals] if b.chance(0.2) else []), x)


def segments(b, x):
    """Offsets that cut `x` into three, and a function that gives them for its length."""
    size = b.measure(x)[0]
    text = f"""tensor.generate {{ ^bb0(%i: index):
      %k = arith.muli %i, {size.name} : index %three = arith.constant 3 : index
      %j = arith.divui %k, %three : index %r = arith.index_cast %j : index to i32
      tensor.yield %r : i32 }} : tensor<4xi32>"""
    return b.define(text, (b.static(4),), lambda n: np.arange(4) * n // 3, size)


def reduce_segments(b):
    x, _, n = source(b, 1)
    offsets, shape = segments(b, x), (b.static(3),)
    for _ in range(b.randint(1, 2)):
        (body, function), init = operator(b), some_init(b)
        out = b.destination(shape, is_read=not init)

        def evaluate(x, n, offsets, init, out, function=function):
            return [
                [old, *prefixes(function, cut(x, n)[start:end], first(init))][-1]
                for old, (start, end) in zip(out, pairwise(offsets), strict=True)
            ]

        text = f"""cccl.reduce segments({typed(offsets)}) {clause("init", init)}
      {clause("count", n)} ins({typed(x)}) outs({typed(out)}) {body}"""
        b.keep(b.define(text, shape, evaluate, x, n, offsets, init, out))


LOAD_KEY = """load (%i: index, %k: i32, %v: i32) { %r = arith.andi %k, %c3 : i32
      cccl.yield %r, %v : i32, i32 }"""


def runs(k):
    return list(pairwise([*np.flatnonzero(np.diff(k & 3, prepend=-1)), len(k)]))


def reduce_by_key(b):
    k, x, n = source(b, 1)
    for _ in range(b.randint(1, 2)):
        (body, function), init = operator(b), some_init(b)

        def evaluate(k, x, init, function=function):
            totals = [prefixes(function, x[i:j], first(init))[-1] for i, j in runs(k)]
            return [k[i] & 3 for i, _ in runs(k)], totals

        head = f"cccl.reduce keys 1 {clause('init', init)}"
        add_compaction(b, head, [k, x], n, f"{LOAD_KEY} {body}", evaluate, init, outputs=2)


def add_scan(b, x, k, n, group, exclusive, reverse):
    (body, function), init = operator(b), some_init(b)
    offsets = segments(b, x) if group == "segments" else None

    def evaluate(out, x, *rest):
        *k, init, offsets = rest
        out = out.copy()
        if group.startswith("along"):
            lines = zip(x, out, strict=True) if "1" in group else zip(x.T, out.T, strict=True)
        else:
            ends = runs(*k) if k else [(0, x.size)] if offsets is None else pairwise(offsets)
            lines = [(x.ravel()[i:j], out.reshape(-1)[i:j]) for i, j in ends]
        for items, line in lines:
            items, line = (items[::-1], line[::-1]) if reverse else (items, line)
            totals = prefixes(function, items, first(init))
            totals = [*line[:1], *totals] if init is None else totals
            line[:] = totals[:-1] if exclusive else totals[1:]
        return [out]

    head = f"cccl.scan {clause('segments', offsets) or group} {clause('init', init)}"
    head += " exclusive" * exclusive + " reverse" * reverse
    inputs, body = ([k, x], f"{LOAD_KEY} {body}") if group == "keys 1" else ([x], body)

    def by_key(out, k, x, *rest):
        return evaluate(out, x, k, *rest)

    add_domain_op(b, head, inputs, n, body, by_key if len(inputs) == 2 else evaluate, init, offsets,
                  skips=bool(offsets) or (exclusive and not init))  # fmt: skip


def scan(b):
    x, k, n = source(b, 1, 2)
    groups = ["keys 1", "segments", ""] if len(x.shape) == 1 else ["along [0]", "along [1]"]
    kind = b.choice(["", *groups]), b.chance(0.3), b.chance(0.3)
    for _ in range(b.choice([1, 1, 2])):
        add_scan(b, x, k, n, *kind)


def select(b):
    x, y, n = source(b, 1, 1, 1, 2) if b.chance(0.3) else source(b, 1)
    mask = scalar(b) if b.chance(0.15) else b.constant(b.choice([0, 1, 1, 2, 3, 6]))
    test = f"%s = arith.andi %a, {mask} : i32 %p = arith.cmpi ne, %s, %c0 : i32"
    if b.chance(0.5):
        body = f"operator (%a: i32, %b: i32) {{ {test} cccl.yield %p : i1 }}"
        add_compaction(b, "cccl.select", [x, y], n, body,
                       lambda x, y, m: [x[x & m != 0], y[x & m != 0]], mask, outputs=2)  # fmt: skip
        return
    body = f"load ({indices(x)}%a: i32, %b: i32) {{ {test} cccl.yield %b, %p : i32, i1 }}"
    for items in [y, x][: b.randint(1, 2)]:
        add_compaction(b, "cccl.select", [x, items], n, body, lambda x, y, m: [y[x & m != 0]], mask)


def unique(b):
    k, x, n = source(b, 1)

    def evaluate(k, x):
        starts = [start for start, _ in runs(k)]
        return k[starts] & 3, x[starts]

    for items in [x, k][: b.randint(1, 2)]:
        add_compaction(b, "cccl.unique keys 1", [k, items], n, LOAD_KEY, evaluate, outputs=2)


def sort(b):
    k, x, n = source(b, 1)
    sign, load = b.choice([1, -1]), b.choice(["", LOAD_KEY])

    def evaluate(_, k, x):
        k = k & 3 if load else k
        order = np.argsort(sign * k.astype(np.int64), kind="stable")
        return k[order], x[order]

    head = f"cccl.sort by [signed{' descending' * (sign < 0)}]"
    results = add_domain_op(b, head, [k, x], n, load, evaluate, outputs=2)
    if results[0] not in b.arrays or b.chance(0.4):
        if b.chance(0.3):
            add_domain_op(b, head, [k, k], n, load, evaluate, outputs=2)
        return
    del b.arrays[-2:]
    size = b.measure(results[0])[0]
    length = b.static(b.choice([1, 2, 5]))
    length = length if length.key <= size.least else b.derive("minsi", size, length)
    start = b.derive("subi", size, length) if b.chance(0.5) else b.static(0)
    b.keep(*(add_slice(b, result, [start], [length], [1]) for result in results))


def add_slice(b, x, starts, shape, strides):
    def evaluate(x, *sizes):
        for axis, stride in enumerate(strides):
            start, size = sizes[axis], sizes[len(strides) + axis]
            x = x.take(start + stride * np.arange(size), axis)
        return x

    text = f"tensor.extract_slice {x}[{listed(starts)}] [{listed(shape)}] [{listed(strides)}]"
    text += f" : {x.type} to {type_of(shape)}"
    return b.define(text, tuple(shape), evaluate, x, *starts, *shape)


def histogram(b):
    x, _, n = source(b, 1, 2)
    for _ in range(b.randint(1, 2)):
        bins, width, lower = b.choice([1, 3, 8]), b.choice([1, 4, 10]), b.randint(-20, 3)
        bounds = b.constant(lower), b.constant(lower + bins * width)
        out = b.destination((b.static(bins),))

        def evaluate(x, n, bins=bins, width=width, lower=lower):
            places = (cut(x, n).astype(np.int64) - lower) // width
            return np.bincount(places[(places >= 0) & (places < bins)], minlength=bins)

        text = f"cccl.histogram range({typed(*bounds)}) {clause('count', n)} ins({typed(x)})"
        b.keep(b.define(f"{text} outs({typed(out)})", out.shape, evaluate, x, n))


def reduce_by_index(b):
    k, x, n = source(b, 1, 2)
    shape = (b.static(b.choice([3, 8])),) if b.chance(0.7) else b.pick(1).shape
    for _ in range(b.randint(1, 2)):
        (body, function), init = operator(b, COMMUTATIVE), some_init(b)
        out, counts = b.destination(shape, is_read=not init), b.chance(0.3)
        load = f"""load ({indices(x)}%k: i32, %v: i32) {{ %s = arith.andi %k, %c7 : i32
      %r = arith.subi %s, %c1 : i32 cccl.yield %r, {"%c1" if counts else "%v"} : i32, i32 }}"""

        def evaluate(k, x, n, init, out, function=function, counts=counts):
            k, x = (cut(k, n) & 7) - 1, cut(x, n) ** (not counts)
            return [
                [old, *prefixes(function, x[k == i], first(init))][-1] for i, old in enumerate(out)
            ]

        text = f"""cccl.reduce_by_index {clause("init", init)} {clause("count", n)}
      ins({typed(k, x)}) outs({typed(out)}) {load} {body}"""
        b.keep(b.define(text, shape, evaluate, k, x, n, init, out))


# Each step with its weight.
ALGORITHMS = {
    transform: 5, masked_transform: 1, differences: 1, reduce: 6, reduce_along: 2, center_rows: 2,
    reduce_segments: 1, reduce_by_key: 1, scan: 4, select: 6, unique: 1, sort: 2, histogram: 2,
    reduce_by_index: 2,
}  # fmt: skip
