"""NumPy's layouts for gufuncs, which name the last dimensions of each array."""

import re
from typing import NamedTuple

from .._ir.builder import commas
from .tensors import Shape, broadcast, check_shape

Core = tuple[str, ...]


class Layout(NamedTuple):
    inputs: tuple[Core, ...]
    outputs: tuple[Core, ...]

    @property
    def cores(self) -> tuple[Core, ...]:
        return self.inputs + self.outputs


def parse_layout(layout: str) -> Layout:
    """The names of each input's and each output's dimensions, from such as "(m,n),(n)->(m)"."""
    name = r"[^\W\d]\w*"
    core = rf"\((?:{name}(?:,{name})*,?)?\)"
    cores = rf"{core}(?:,{core})*"
    text = re.sub(r"\s*([(),]|->)\s*", r"\1", layout)
    if not re.fullmatch(f"{cores}->{cores}", text):
        raise ValueError(f"{layout!r} is not a layout such as '(m,n),(n)->(m)'")
    inputs, outputs = (
        tuple(tuple(re.findall(name, one)) for one in re.findall(core, side))
        for side in text.split("->")
    )
    if unknown := sorted({x for one in outputs for x in one} - {x for one in inputs for x in one}):
        raise NameError(f"no input has the dimension {', '.join(unknown)} of {layout!r}")
    return Layout(inputs, outputs)


def resolve_shapes(layout: Layout, operands: tuple[Shape, ...]) -> tuple[Shape, ...]:
    """The shape of the loop, and then of each output, from those of the inputs and any outputs."""
    sizes: dict[str, int] = {}
    loops = []
    for i, (shape, core) in enumerate(zip(operands, layout.inputs, strict=False)):
        if (split := len(shape) - len(core)) < 0:
            raise ValueError(
                f"argument {i} has the shape {shape}, too few dimensions for ({commas(core)})"
            )
        loops.append(shape[:split])
        for name, size in zip(core, shape[split:], strict=True):
            if sizes.setdefault(name, size) != size:
                raise ValueError(
                    f"argument {i} has {size} for {name}, which was {sizes[name]} before"
                )
    loop = broadcast(*loops)
    outputs = [loop + tuple(sizes[name] for name in core) for core in layout.outputs]
    for found, expected in zip(operands[len(layout.inputs) :], outputs, strict=False):
        # A loop of one step may be left out, as Numba allows.
        check_shape(
            expected if found == expected[len(loop) :] and set(loop) == {1} else found, expected
        )
    return loop, *outputs
