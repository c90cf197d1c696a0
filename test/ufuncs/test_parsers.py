"""Any signature or layout is either read as it was meant, or refused with a clear error."""

import itertools
import warnings

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cccl_mlir import guvectorize, vectorize
from cccl_mlir._ir.types import spell
from cccl_mlir._ufuncs.layouts import parse_layout
from cccl_mlir._ufuncs.signatures import Parameter, Signature, parse_signature, parse_signatures

pytestmark = pytest.mark.devices("host")
# An example compiles nothing.
many = settings(max_examples=4 * settings.default.max_examples)

# Numba's names.
NAMES = {
    "bool": "boolean bool_ b1",
    "int8": "int8 i1 char",
    "int16": "int16 i2 short",
    "int32": "int32 i4 intc",
    "int64": "int64 i8 int_ intp long_ longlong ssize_t",
    "uint8": "uint8 u1 byte uchar",
    "uint16": "uint16 u2 ushort",
    "uint32": "uint32 u4 uintc",
    "uint64": "uint64 u8 uint uintp ulong ulonglong size_t",
    "float16": "float16 f2",
    "float32": "float32 f4 float_",
    "float64": "float64 f8 double",
    "complex64": "complex64 c8",
    "complex128": "complex128 c16",
}
DTYPES = {name: np.dtype(dtype) for dtype, names in NAMES.items() for name in names.split()}

names = st.sampled_from(sorted(DTYPES))
spaces = st.lists(st.sampled_from(["", " ", "\t", "  "]), min_size=1, max_size=5)
parameters = st.lists(st.tuples(names, st.lists(st.sampled_from([":", "::1"]), max_size=3)))
cores = st.lists(st.sampled_from(["m", "n", "n1", "_", "größe"]), max_size=3).map(tuple)


def separated(parts):
    return [token for part in parts for token in (",", *part)][1:]


def spaced(tokens, gaps):
    return "".join(gap + token for token, gap in zip([*tokens, ""], itertools.cycle(gaps)))


def soup(words):
    """Text that is often nearly right."""
    pieces = st.sampled_from(words.split()) | st.text(max_size=2)
    return st.lists(pieces, max_size=12).map("".join)


def test_every_name():
    for name, dtype in DTYPES.items():
        assert parse_signature(f"{name}({name})") == Signature((Parameter(dtype),), dtype)


@many
@given(names | st.just("void"), parameters, spaces)
def test_a_signature_is_read_back(result, declared, gaps):
    types = [
        [name, "[", *separated([x] for x in slices), "]"] if slices else [name]
        for name, slices in declared
    ]
    expected = tuple(Parameter(DTYPES[name], len(slices)) for name, slices in declared)
    found = parse_signature(spaced([result, "(", *separated(types), ")"], gaps))
    assert found == Signature(expected, DTYPES.get(result))
    assert parse_signature(tuple(map("".join, types))) == Signature(expected, None)
    # What an error shows can be typed in.
    assert parse_signature(str(found)) == found


def check_read_or_refused(signatures):
    """What is read has only types that a kernel can take."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            parsed = parse_signatures(signatures)
        except TypeError as error:
            assert "signature" in str(error)  # noqa: PT017
            return
    for signature in parsed:
        for dtype in *(x.dtype for x in signature.parameters), signature.result or DTYPES["b1"]:
            assert spell(dtype)


@many
@given(soup("f4 i8 void O a g longdouble ( ( ) ) [ ] : , , * - . 1 = ' \\d # lambda"))
@example("f4(a)")
@example("longdouble(f4)")
@example("f4(" + "-" * 5000 + "f4)")
@example("f4(f4" + "[:]" * 900 + ")")
@example("f4(\ud800)")
def test_any_text_as_a_signature(text):
    check_read_or_refused(text)


ODD_TYPES = [str, object, np.floating, np.longdouble, np.dtype(">f4"), np.ndarray, np.zeros(2)]


@many
@given(
    st.recursive(
        names | st.sampled_from([None, 3, b"f4", float, np.float32, "f4(f4)", *ODD_TYPES]),
        lambda inner: st.lists(inner, max_size=3) | st.lists(inner, max_size=3).map(tuple),
        max_leaves=6,
    )
)
def test_any_object_as_a_signature(signatures):
    check_read_or_refused(signatures)


@pytest.mark.parametrize("odd", [*ODD_TYPES, "f4[()]", ("f4",)], ids=str)
def test_a_type_that_no_kernel_takes(odd):
    with pytest.raises(TypeError, match="is not a signature: "):
        parse_signature((odd,))


def test_several_signatures_in_a_tuple():
    double = vectorize(("i4(i4)", "f8(f8)"))(lambda x: x * 2)
    for x in np.int32([1, 2]), np.float64([0.5]):
        np.testing.assert_array_equal(double(x), x * 2, strict=True)


def test_a_scalar_for_a_record():
    record = np.dtype([("a", "f4")])
    with pytest.raises(TypeError, match="no signature for"):
        vectorize((record,))(lambda x: x.a)(1.0)


@many
@given(st.lists(cores, min_size=1, max_size=3), st.lists(cores, min_size=1, max_size=2), spaces)
def test_a_layout_is_read_back(inputs, outputs, gaps):
    def side(cores):
        return separated(["(", *separated([name] for name in core), ")"] for core in cores)

    text = spaced([*side(inputs), "->", *side(outputs)], gaps)
    if {*itertools.chain(*outputs)} <= {*itertools.chain(*inputs)}:
        assert parse_layout(text) == (tuple(inputs), tuple(outputs))
    else:
        with pytest.raises(NameError, match="no input has the dimension"):
            parse_layout(text)


@many
@given(soup("( ( ) ) (n) () , , -> -> )->( n m 3 ? - >"))
@example("(n m)->()")
@example("(n,)->()")
def test_any_text_as_a_layout(text):
    try:
        guvectorize(text)
    except (ValueError, NameError) as error:
        assert repr(text) in str(error)  # noqa: PT017
        return
    shown = "->".join(",".join(f"({','.join(x)})" for x in side) for side in parse_layout(text))
    assert shown == "".join(text.split()).replace(",)", ")")
