"""Functions that are a long chain of ops, each of which takes the result of the one before."""

_ARRAY = "tensor<?xf32>"
_ADD = """operator (%a: f32, %b: f32) {
      %sum = arith.addf %a, %b : f32
      cccl.yield %sum : f32
    }"""

# Each makes %next from %last.
_STEPS = {
    "map": f"""
  %next = linalg.map ins(%last : {_ARRAY}) outs(%empty : {_ARRAY}) (%x: f32, %unused: f32) {{
    %y = arith.subf %one, %x : f32
    linalg.yield %y : f32
  }}""",
    "scan": f"""
  %next = cccl.scan ins(%last : {_ARRAY}) outs(%empty : {_ARRAY}) {_ADD}""",
    "in-place": f"""
  %next = cccl.scan ins(%last : {_ARRAY}) outs(%last : {_ARRAY}) {_ADD}""",
    "center": f"""
  %next_sum = cccl.reduce init(%one : f32) ins(%last : {_ARRAY}) outs(%cell : tensor<f32>) {_ADD}
  %next_shift = tensor.extract %next_sum[] : tensor<f32>
  %next = linalg.map ins(%last : {_ARRAY}) outs(%empty : {_ARRAY}) (%x: f32, %unused: f32) {{
    %y = arith.subf %x, %next_shift : f32
    linalg.yield %y : f32
  }}""",
}
_MIXED = ("map", "scan", "center", "map")

KINDS = (*_STEPS, "mixed")


def list_steps(kind: str, length: int) -> list[str]:
    return [_MIXED[i % len(_MIXED)] if kind == "mixed" else kind for i in range(length)]


def make_chain(kind: str, length: int) -> str:
    body = "".join(
        _STEPS[step].replace("%last", f"%v{i}").replace("%next", f"%v{i + 1}")
        for i, step in enumerate(list_steps(kind, length))
    )
    return f"""
func.func @chain(%v0: {_ARRAY}) -> {_ARRAY} {{
  %c0 = arith.constant 0 : index
  %one = arith.constant 1.0 : f32
  %n = tensor.dim %v0, %c0 : {_ARRAY}
  %empty = tensor.empty(%n) : {_ARRAY}
  %cell = tensor.empty() : tensor<f32>{body}
  return %v{length} : {_ARRAY}
}}
"""
