// RUN: cccl-opt %s --canonicalize | FileCheck %s

!ints = memref<?xi32>
!floats = memref<?xf32>

// CHECK-LABEL: @integers
// CHECK-NEXT: cccl.sort by [signed] ins
// CHECK-NEXT: cccl.sort by [signed descending] ins
// CHECK-NEXT: cccl.sort by [unsigned] ins
// CHECK-NEXT: cccl.sort by [unsigned descending] ins
// CHECK-NEXT: return
func.func @integers(%x: !ints) {
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi slt, %a, %b : i32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi sgt, %a, %b : i32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi ult, %a, %b : i32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi ugt, %a, %b : i32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @floats
// CHECK-NEXT: cccl.sort by [float] ins
// CHECK-NEXT: cccl.sort by [float descending] ins
// CHECK-NEXT: return
func.func @floats(%x: !floats) {
  cccl.sort ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) {
      %first = arith.cmpf olt, %a, %b : f32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) {
      %first = arith.cmpf ogt, %a, %b : f32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @swapped_operands
// CHECK-NEXT: cccl.sort by [signed descending] ins
// CHECK-NEXT: cccl.sort by [unsigned] ins
// CHECK-NEXT: return
func.func @swapped_operands(%x: !ints) {
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi slt, %b, %a : i32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi ugt, %b, %a : i32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @lambda_with_payload_and_segments
// CHECK-NEXT: cccl.sort by [signed] segments(%arg2 : memref<?xi32>) ins(%arg0, %arg1 :
// CHECK-NEXT: return
func.func @lambda_with_payload_and_segments(%k: !ints, %v: !floats, %offsets: !ints) {
  %less = cccl.lambda (%a: i32, %b: i32) {
    %first = arith.cmpi slt, %a, %b : i32
    cccl.yield %first : i1
  }
  cccl.sort segments(%offsets : !ints) ins(%k, %v : !ints, !floats) outs(%k, %v : !ints, !floats)
    using(%less : !cccl.operator<(i32, i32) -> i1>)
  return
}

//===----------------------------------------------------------------------===//
// These keep their operators.
//===----------------------------------------------------------------------===//

// CHECK-LABEL: @not_strict
// CHECK-COUNT-2: cccl.sort ins
func.func @not_strict(%x: !ints) {
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi sle, %a, %b : i32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi ne, %a, %b : i32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @true_of_nan
// CHECK: cccl.sort ins
func.func @true_of_nan(%x: !floats) {
  cccl.sort ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) {
      %first = arith.cmpf ult, %a, %b : f32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @not_the_two_items
// CHECK-COUNT-2: cccl.sort ins
func.func @not_the_two_items(%x: !floats, %pivot: f32) {
  cccl.sort ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) {
      %first = arith.cmpf olt, %a, %pivot : f32
      cccl.yield %first : i1
    }
  cccl.sort ins(%x : !floats) outs(%x : !floats)
    operator (%a: f32, %b: f32) {
      %first = arith.cmpf olt, %a, %a : f32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @side_effect
// CHECK: cccl.sort ins
// CHECK:   gpu.printf
func.func @side_effect(%x: !ints) {
  cccl.sort ins(%x : !ints) outs(%x : !ints)
    operator (%a: i32, %b: i32) {
      %first = arith.cmpi slt, %a, %b : i32
      gpu.printf "compared"
      cccl.yield %first : i1
    }
  return
}

// The first two arguments belong to one item.
// CHECK-LABEL: @two_keys
// CHECK: cccl.sort ins
func.func @two_keys(%x: !ints, %y: !ints) {
  cccl.sort ins(%x, %y : !ints, !ints) outs(%x, %y : !ints, !ints)
    operator (%a: i32, %b: i32, %c: i32, %d: i32) {
      %first = arith.cmpi slt, %a, %b : i32
      cccl.yield %first : i1
    }
  return
}

// CHECK-LABEL: @decomposer_that_compares
// CHECK: cccl.sort by [unsigned] ins
// CHECK:   arith.cmpi slt
func.func @decomposer_that_compares(%x: !ints, %y: !ints) {
  cccl.sort by [unsigned] ins(%x, %y : !ints, !ints) outs(%x, %y : !ints, !ints)
    operator (%a: i32, %b: i32) {
      %key = arith.cmpi slt, %a, %b : i32
      cccl.yield %key : i1
    }
  return
}
