"""Sums of products. Each is a plain reduction."""

import functools
import itertools
import operator
from typing import Any

import numpy as np

from .array import TracedArray
from .graph import current
from .maps import cast, to_array, to_strong
from .registry import implements, refuse
from .shapes import expand_dims, ravel, to_axes, transpose

implements(np.outer)(lambda a, b: ravel(a)[:, None] * ravel(b))


@implements(np.matmul)
def _matmul(x1: Any, x2: Any, /) -> Any:
    a, b = to_array(x1), to_array(x2)
    if not a.ndim or not b.ndim:
        raise ValueError("matmul needs arrays with at least one dimension")
    inner = a.sizes[-1], b.sizes[-min(b.ndim, 2)]
    if inner[0] is not inner[1]:
        current().require(operator.eq, inner, ValueError, "the inner dimensions differ")
    if b.ndim > 1:
        a, b = (a[..., None, :], b.mT[..., None, :, :]) if a.ndim > 1 else (a, b.mT)
    products = a * b
    return products.sum(-1, products.dtype)


@implements(np.dot)
def _dot(a: Any, b: Any) -> Any:
    first, second = to_strong(a), to_strong(b)
    if second.ndim > 2 and first.ndim > 1:
        raise refuse("numpy.dot with a second array of over 2 dimensions")
    return _matmul(first, second) if first.ndim and second.ndim else first * second


def _labels(term: str, rank: int) -> list[str | int]:
    """The dimensions of an ellipsis are numbered from its end, as they broadcast."""
    before, _, after = term.partition("...")
    return [*before, *range(len(before) + len(after) - rank, 0), *after]


@implements(np.einsum)
def _einsum(subscripts: Any, *operands: Any, optimize: Any = False) -> Any:
    if not isinstance(subscripts, str):
        raise refuse("numpy.einsum with lists as its subscripts")
    arrays = list(map(to_strong, operands))
    # This raises what NumPy would.
    sample = np.einsum(subscripts, *(np.zeros((1,) * x.ndim, x.dtype) for x in arrays))
    terms, arrow, output = subscripts.replace(" ", "").partition("->")
    if not arrow:
        output = "..." + "".join(sorted(x for x in terms if x.isalpha() and terms.count(x) == 1))
    kept = _labels(output, sample.ndim)
    inputs = [_labels(term, x.ndim) for term, x in zip(terms.split(","), arrays, strict=True)]
    domain = list(dict.fromkeys(itertools.chain(kept, *inputs)))

    def align(array: TracedArray, labels: list[str | int]) -> TracedArray:
        if len(set(labels)) < len(labels):
            raise refuse("numpy.einsum of a diagonal")
        ordered = transpose(array, [labels.index(x) for x in domain if x in labels])
        return expand_dims(ordered, [i for i, x in enumerate(domain) if x not in labels])

    factors = (x.astype(sample.dtype, copy=False) for x in map(align, arrays, inputs))
    products = functools.reduce(operator.mul, factors)
    summed = tuple(range(len(kept), len(domain)))
    return products.sum(summed, sample.dtype) if summed else products


@implements(np.linalg.norm)
def _norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    array = to_array(x)
    array = cast(array, np.result_type(array.dtype, 1.0))
    if ord is None or (len(to_axes(axis, array.ndim)) == 1 and ord == 2):
        return np.sqrt((array * array.conj()).real.sum(axis, keepdims=keepdims))
    if len(to_axes(axis, array.ndim)) != 1 or ord not in (1, np.inf):
        raise refuse("this order of numpy.linalg.norm")
    return (np.sum if ord == 1 else np.max)(abs(array), axis, keepdims=keepdims, initial=0)
