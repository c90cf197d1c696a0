"""The programs that the tools' tests run."""


def identity(*types):
    parameters = ", ".join(f"%x{i}: {type_}" for i, type_ in enumerate(types))
    values = ", ".join(f"%x{i}" for i in range(len(types)))
    results = ", ".join(types)
    return f"func.func @f({parameters}) -> ({results}) {{ return {values} : {results} }}"


def tensor(element, rank=1):
    return f"tensor<{'?x' * rank}{element}>"


def copy(element):
    """Writes its first argument over its second."""
    memref = f"memref<?x{element}>"
    return f"""
    func.func @copy(%from: {memref}, %to: {memref}) {{
      cccl.transform ins(%from : {memref}) outs(%to : {memref})
      return
    }}"""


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
}"""

# Each pair is the map x -> scale * x + shift, and the operator composes two of them.
COMPOSE_PAIRS = """
!pair = !cccl.struct<"scale": i32, "shift": i32>
func.func @compose(%x: tensor<?x!pair>) -> tensor<?x!pair> {
  %y = cccl.scan ins(%x : tensor<?x!pair>) outs(%x : tensor<?x!pair>)
    operator (%earlier: !pair, %later: !pair) {
      %a = cccl.get_field %earlier[0] : !pair
      %b = cccl.get_field %earlier[1] : !pair
      %c = cccl.get_field %later[0] : !pair
      %d = cccl.get_field %later[1] : !pair
      %scale = arith.muli %c, %a : i32
      %cb = arith.muli %c, %b : i32
      %shift = arith.addi %cb, %d : i32
      %both = cccl.make_struct %scale, %shift : !pair
      cccl.yield %both : !pair
    }
  return %y : tensor<?x!pair>
}"""

LOOKUP = """
cccl.extern @lookup state(tensor<?xf32>, f32) (i32) -> f32
func.func @gather(%table: tensor<?xf32>, %factor: f32, %keys: tensor<?xi32>) -> tensor<?xf32> {
  %op = cccl.operator @lookup state(%table, %factor : tensor<?xf32>, f32)
      : !cccl.operator<(i32) -> f32>
  %c0 = arith.constant 0 : index
  %n = tensor.dim %keys, %c0 : tensor<?xi32>
  %empty = tensor.empty(%n) : tensor<?xf32>
  %y = cccl.transform ins(%keys : tensor<?xi32>) outs(%empty : tensor<?xf32>)
    using(%op : !cccl.operator<(i32) -> f32>)
  return %y : tensor<?xf32>
}"""

LOOKUP_SOURCE = """
struct State { const float *table; float factor; };
extern "C" __device__ void lookup(const State *state, const int *key, float *result) {
  *result = state->factor * state->table[*key];
}
"""


def combine_with_extern(algorithm):
    """A reduce, a scan or a transform whose operator is COMBINE_SOURCE."""
    vector = "memref<?xf32>"
    output = "memref<f32>" if algorithm == "reduce" else vector
    inputs = f"%x, %y : {vector}, {vector}" if algorithm == "transform" else f"%x : {vector}"
    return f"""
    cccl.extern pure @combine(f32, f32) -> f32
    func.func @f(%x: {vector}, %y: {vector}, %out: {output}) {{
      %op = cccl.operator @combine : !cccl.operator<(f32, f32) -> f32>
      cccl.{algorithm} ins({inputs}) outs(%out : {output})
        using(%op : !cccl.operator<(f32, f32) -> f32>)
      return
    }}"""


COMBINE_SOURCE = """
extern "C" __device__ void combine(const float *a, const float *b, float *result) {
  *result = fmaxf(*a, *b);
}
"""
