"""Small programs for the tests of the Python package."""

import numpy as np

import cccl_mlir

SUM = """
func.func @sum(%x: tensor<?xf32>) -> tensor<f32> {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<f32>
  %sum = cccl.reduce init(%zero : f32) ins(%x : tensor<?xf32>) outs(%empty : tensor<f32>)
    operator (%a: f32, %b: f32) {
      %ab = arith.addf %a, %b : f32
      cccl.yield %ab : f32
    }
  return %sum : tensor<f32>
}
"""

# Takes a view, and writes to it.
INCREMENT = """
!view = memref<?xi32, strided<[?], offset: ?>>
func.func @increment(%x: !view) {
  %one = arith.constant 1 : i32
  cccl.transform ins(%x : !view) outs(%x : !view)
    operator (%a: i32) {
      %b = arith.addi %a, %one : i32
      cccl.yield %b : i32
    }
  return
}
"""

# Takes no array.
IOTA = """
func.func @iota(%n: index) -> tensor<?xindex> {
  %empty = tensor.empty(%n) : tensor<?xindex>
  %iota = cccl.transform outs(%empty : tensor<?xindex>)
    load (%i: index) { cccl.yield %i : index }
  return %iota : tensor<?xindex>
}
"""

PADDED = '!cccl.struct<"a": i32, "b": f32 at 8, size = 16>'
PADDED_DTYPE = np.dtype(
    {"names": ["a", "b"], "formats": ["i4", "f4"], "offsets": [0, 8], "itemsize": 16}
)


def compile_copy(element, device, rank=1):
    """A program that returns a copy of an array."""
    tensor = f"tensor<{'?x' * rank}{element}>"
    sizes = "".join(
        f"%c{dim} = arith.constant {dim} : index\n%n{dim} = tensor.dim %x, %c{dim} : {tensor}\n"
        for dim in range(rank)
    )
    ir = f"""
    func.func @copy(%x: {tensor}) -> {tensor} {{
      {sizes}
      %empty = tensor.empty({", ".join(f"%n{dim}" for dim in range(rank))}) : {tensor}
      %y = cccl.transform ins(%x : {tensor}) outs(%empty : {tensor})
      return %y : {tensor}
    }}
    """
    return cccl_mlir.compile(ir, device=device)


def compile_echo(element, device):
    """A program that returns its scalar argument."""
    ir = f"func.func @echo(%x: {element}) -> {element} {{ return %x : {element} }}"
    return cccl_mlir.compile(ir, device=device)


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


class OnlyDLPack:
    """Hides all of an array but DLPack, and records what the consumer asked for."""

    def __init__(self, array):
        self.array = array
        self.requests = []

    def __dlpack__(self, **options):
        self.requests.append(options)
        return self.array.__dlpack__(**options)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class OnlyLegacyDLPack(OnlyDLPack):
    def __dlpack__(self, stream=None):
        return super().__dlpack__(stream=stream)


class OnlyCudaArrayInterface:
    """Hides all of an array but the interface, in which it replaces some entries."""

    def __init__(self, array, **entries):
        self.array = array
        self.__cuda_array_interface__ = array.__cuda_array_interface__ | entries
