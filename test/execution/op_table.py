"""Checks many scalar ops with one compile: each is an output of a single transform."""

import itertools
from dataclasses import dataclass

import ml_dtypes
import numpy as np

from .support import COMPLEXES, DTYPES, FLOATS, Tiling, f64

ONE_ITEM_A_THREAD = Tiling(64, 1, tree_radix=2, max_blocks=3, tree_levels=0)


def all_pairs(values):
    return np.repeat(values, len(values)), np.tile(values, len(values))


@dataclass
class Row:
    ir: str
    element: str
    expected: np.ndarray
    # In units of the type's epsilon. Zero asks for the exact value, and the sign of a zero.
    tolerance: float

    @np.errstate(all="ignore")
    def mismatches(self, actual):
        if self.element not in FLOATS | COMPLEXES:
            return actual != self.expected
        wide = f64 if self.element in FLOATS else np.complex128
        actual, expected = actual.astype(wide), self.expected.astype(wide)
        info = ml_dtypes.finfo(DTYPES[self.element])
        relative, absolute = (
            self.tolerance * float(x) for x in (info.eps, info.smallest_subnormal)
        )
        wrong = ~np.isclose(actual, expected, relative, absolute, equal_nan=True)
        if self.tolerance == 0:
            wrong |= (expected == 0) & (np.signbit(actual.real) != np.signbit(expected.real))
        return wrong


class OpTable:
    def __init__(self, **inputs):
        """Each input is a type and its values, and the rows know it as `%name`."""
        self.inputs = {
            name: (element, np.asarray(values).astype(DTYPES[element]))
            for name, (element, values) in inputs.items()
        }
        self.rows = []

    @np.errstate(all="ignore")
    def add(self, ir, element, expected, tolerance=0):
        """Adds one op, or several lines that define `%r`."""
        ir = ir if "%r" in ir.replace(",", " ").split() else f"%r = {ir}"
        self.rows.append(Row(ir, element, np.asarray(expected).astype(DTYPES[element]), tolerance))

    def to_ir(self):
        inputs = [element for element, _ in self.inputs.values()]
        outputs = [row.element for row in self.rows]
        parameters = ", ".join(f"%{name}: {element}" for name, (element, _) in self.inputs.items())
        arguments = ", ".join(f"%{name}" for name in self.inputs)
        names = (f"%array{k}" for k in itertools.count())
        ins, outs = ({next(names): f"memref<?x{t}>" for t in types} for types in (inputs, outputs))

        def clause(arrays):
            return f"{', '.join(arrays)} : {', '.join(arrays.values())}"

        functions = "".join(
            f"""
            func.func private @row{k}({parameters}) -> {row.element} {{
              {row.ir}
              return %r : {row.element}
            }}"""
            for k, row in enumerate(self.rows)
        )
        calls = "\n".join(
            f"%r{k} = func.call @row{k}({arguments}) : ({', '.join(inputs)}) -> {element}"
            for k, element in enumerate(outputs)
        )
        return f"""{functions}
        func.func @main({", ".join(f"{name}: {t}" for name, t in (ins | outs).items())}) {{
          cccl.transform ins({clause(ins)}) outs({clause(outs)})
            operator ({parameters}) {{
              {calls}
              cccl.yield {clause({f"%r{k}": element for k, element in enumerate(outputs)})}
            }}
          return
        }}"""

    def check(self, build):
        __tracebackhide__ = True
        inputs = {name: values for name, (_, values) in self.inputs.items()}
        length = len(next(iter(inputs.values())))
        outputs = [np.zeros(length, DTYPES[row.element]) for row in self.rows]
        build(self.to_ir(), ONE_ITEM_A_THREAD)(*inputs.values(), *outputs)
        failures = []
        for row, actual in zip(self.rows, outputs, strict=True):
            if len(wrong := np.flatnonzero(row.mismatches(actual))):
                i = wrong[0]
                given = ", ".join(f"%{k}={v[i]!r}" for k, v in inputs.items() if f"%{k}" in row.ir)
                expected = np.broadcast_to(row.expected, length)[i]
                failures.append(
                    f"{row.ir}\n  {len(wrong)} wrong; {given} gave {actual[i]!r}, not {expected!r}"
                )
        assert not failures, "\n".join(failures)
