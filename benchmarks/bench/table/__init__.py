"""The rows, one family to a file. Each reference works in NumPy and in CuPy.

CuPy compiles a kernel for each operation and dtype that it meets, and takes
seconds over some reductions. So the references keep to `uint32` and `float32`
where they can, and are built on its sort, `cumsum` and `searchsorted`.
"""

from . import (
    axes,
    basic,
    examples,
    histograms,
    keyed,
    pipelines,
    segmented,
    selection,
    sorting,
    variations,
)

_FAMILIES = (
    basic,
    selection,
    keyed,
    histograms,
    segmented,
    axes,
    sorting,
    pipelines,
    examples,
    variations,
)

ROWS = [row for family in _FAMILIES for row in family.ROWS]
