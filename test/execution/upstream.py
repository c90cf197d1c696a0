"""Writing and compiling functions of upstream ops."""

import re
from string import Template

import pytest

import cccl_mlir

from .support import SMALL, check


def generic(loops, ins, outs, body, result="%r"):
    """A `linalg.generic` whose operands are written "%X: type [indices]", with ";" between them.

    The body calls an element of %X "%x".
    """
    ins, outs = parse_operands(ins), parse_operands(outs)
    maps = ", ".join(f"affine_map<({loops}) -> ({indices})>" for *_, indices in ins + outs)
    kinds = ", ".join(
        '"parallel"' if all(loop in indices for *_, indices in outs) else '"reduction"'
        for loop in re.findall(r"\w+", loops)
    )
    clauses = " ".join(
        f"{word}({', '.join(o[0] for o in operands)} : {', '.join(o[1] for o in operands)})"
        for word, operands in (("ins", ins), ("outs", outs))
        if operands
    )
    elements = ", ".join(f"{name.lower()}: {element_of(kind)}" for name, kind, _ in ins + outs)
    op = f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} {clauses} {{
      ^bb0({elements}): {body} }}"""
    results = [kind for _, kind, _ in outs if kind.startswith("tensor")]
    return f"{result}:{len(results)} = {op} -> ({', '.join(results)})" if results else op


def generic_function(loops, ins, outs, body):
    """A function of one `generic`, which takes its inputs and its outputs."""
    operands = parse_operands(f"{ins}; {outs}")
    results = [kind for _, kind, _ in parse_operands(outs) if kind.startswith("tensor")]
    values = ", ".join(f"%r#{i}" for i in range(len(results)))
    return function(
        ", ".join(f"{name}: {kind}" for name, kind, _ in operands),
        ", ".join(results),
        generic(loops, ins, outs, body),
        values,
    )


def function(arguments, results, body, values="%r"):
    """The body starts on line 2, and may use the indices %c0, %c1 and %c2."""
    constants = " ".join(f"%c{i} = arith.constant {i} : index" for i in range(3))
    returned = f"{values} : {results}" if results else ""
    header = f"func.func @main({arguments}) -> ({results}) {{ {constants}"
    return f"{header}\n{body.strip()}\nreturn {returned}\n}}"


def parse_operands(text):
    return re.findall(r"(%\w+): ([^;]+) \[([^;]*)\]", text)


def element_of(kind):
    array = re.match(r"(?:tensor|memref)<(?:[\d?]+x)*(\w+(?:<\w+>)?)", kind)
    return array[1] if array else kind


class BothWays:
    """A program with and without fusion."""

    def __init__(self, programs):
        self.programs = programs
        self.remarks = "\n".join(programs["fused"].remarks)

    def gives(self, expected, *arguments, compare=check):
        __tracebackhide__ = True
        for name, program in self.programs.items():
            compare(program(*arguments), expected, name)

    def refuses(self, message, *arguments):
        for program in self.programs.values():
            with pytest.raises(cccl_mlir.ExecutionError, match=message):
                program(*arguments)


def compile_both_ways(build, device, ir, **names):
    ir = Template(ir).substitute(names)
    programs = {"fused": build(ir)}
    # Compiling for `sim` is slow, and `host` already shows what fusion changes.
    if device != "sim":
        programs["unfused"] = cccl_mlir.compile(ir, device=device, tuning=SMALL.tuning, fuse=False)
    return BothWays(programs)
