"""The rows, one family to a file. Each reference works in NumPy and in CuPy.

CuPy compiles a kernel for each operation and dtype that it meets, and takes
seconds over some reductions. So the references keep to `uint32` and `float32`
where they can, and are built on its sort, `cumsum` and `searchsorted`.
"""

from . import axes, basic, histograms, keyed, segmented, selection, sorting

ROWS = [
    row
    for family in (basic, selection, keyed, histograms, segmented, axes, sorting)
    for row in family.ROWS
]
