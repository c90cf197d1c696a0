// RUN: cccl-opt %s --canonicalize --split-input-file | FileCheck %s

// CHECK: #[[$COLUMN:.+]] = affine_map<(d0, d1) -> (d1)>
// CHECK-LABEL: @drop_unused_input
// CHECK-NEXT: cccl.transform ins(%arg1 : memref<3xf32>) outs(%arg0 : memref<2x3xf32>) shape(2, 3) maps [#[[$COLUMN]]]
// CHECK-NEXT:   load (%{{[^:]+}}: index, %{{[^:]+}}: index, %[[V:[^:]+]]: f32) {
// CHECK-NEXT:     cccl.yield %[[V]]
func.func @drop_unused_input(%x: memref<2x3xf32>, %row: memref<3xf32>) {
  cccl.transform ins(%x, %row : memref<2x3xf32>, memref<3xf32>) outs(%x : memref<2x3xf32>)
      shape(2, 3) maps [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>]
    load (%i: index, %j: index, %unused: f32, %v: f32) { cccl.yield %v : f32 }
  return
}

// CHECK-LABEL: @keep_input_that_gives_the_shape
// CHECK-NEXT: cccl.transform ins(%arg0 :
func.func @keep_input_that_gives_the_shape(%x: memref<?xf32>, %out: memref<?xindex>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<?xindex>)
    load (%i: index, %unused: f32) { cccl.yield %i : index }
  return
}

// Reading an iterator may have effects.
// CHECK-LABEL: @keep_unused_iterator
// CHECK-NEXT: cccl.transform ins(%arg0 :
func.func @keep_unused_iterator(%x: !cccl.input_iterator<f32>, %out: memref<4xindex>) {
  cccl.transform ins(%x : !cccl.input_iterator<f32>) outs(%out : memref<4xindex>) shape(4)
    load (%i: index, %unused: f32) { cccl.yield %i : index }
  return
}

// A size that is wrong stays dynamic, and fails only if the op runs.
// CHECK-LABEL: @constant_shape
// CHECK: cccl.transform {{.+}} shape(4, %arg1)
// CHECK: cccl.transform {{.+}} shape(%c5, %arg1)
// CHECK: cccl.transform {{.+}} shape(4, %c-1)
func.func @constant_shape(%x: memref<4x?xf32>, %n: index) {
  %four = arith.constant 4 : index
  %five = arith.constant 5 : index
  %negative = arith.constant -1 : index
  cccl.transform ins(%x : memref<4x?xf32>) outs(%x : memref<4x?xf32>) shape(%four, %n)
  cccl.transform ins(%x : memref<4x?xf32>) outs(%x : memref<4x?xf32>) shape(%five, %n)
  cccl.transform ins(%x : memref<4x?xf32>) outs(%x : memref<4x?xf32>) shape(4, %negative)
  return
}

// CHECK-LABEL: @dim_of_result
// CHECK: %[[N:.+]] = tensor.dim %arg3
// CHECK: return %[[N]]
func.func @dim_of_result(%x: tensor<?xf32>, %a: memref<?xf32>, %b: tensor<?xf32>,
                         %c: tensor<?xf32>) -> index {
  %zero = arith.constant 0 : index
  %r:2 = cccl.transform ins(%x : tensor<?xf32>)
      outs(%a, %b, %c : memref<?xf32>, tensor<?xf32>, tensor<?xf32>)
    operator (%v: f32) { cccl.yield %v, %v, %v : f32, f32, f32 }
  %n = tensor.dim %r#1, %zero : tensor<?xf32>
  return %n : index
}

// CHECK-LABEL: @dim_of_result_under_iterator
// CHECK: %[[R:.+]] = cccl.transform
// CHECK: tensor.dim %[[R]]
!sink = !cccl.output_iterator<f32 into tensor<?xf32>>
func.func @dim_of_result_under_iterator(%x: tensor<?xf32>, %out: !sink) -> index {
  %zero = arith.constant 0 : index
  %r = cccl.transform ins(%x : tensor<?xf32>) outs(%out : !sink)
  %n = tensor.dim %r, %zero : tensor<?xf32>
  return %n : index
}

// -----

!pair = !cccl.struct<i32, i32>
!blob = !cccl.opaque<size = 8, align = 4>

// CHECK-LABEL: @field_of_new_struct
// CHECK-NEXT: return %arg1
func.func @field_of_new_struct(%a: i32, %b: i32) -> i32 {
  %pair = cccl.make_struct %a, %b : !pair
  %field = cccl.get_field %pair[1] : !pair
  return %field : i32
}

// CHECK-LABEL: @words_of_words
// CHECK-NEXT: return %arg1, %arg0
func.func @words_of_words(%a: i32, %b: i32) -> (i32, i32) {
  %blob = cccl.from_words %a, %b : !blob
  %words:2 = cccl.to_words %blob : !blob
  return %words#1, %words#0 : i32, i32
}

// CHECK-LABEL: @element_of_its_words
// CHECK: %[[SWAPPED:.+]] = cccl.from_words
// CHECK: %[[RETYPED:.+]] = cccl.from_words
// CHECK: return %arg0, %[[SWAPPED]], %[[RETYPED]]
func.func @element_of_its_words(%blob: !blob) -> (!blob, !blob, !pair) {
  %words:2 = cccl.to_words %blob : !blob
  %same = cccl.from_words %words#0, %words#1 : !blob
  %swapped = cccl.from_words %words#1, %words#0 : !blob
  %retyped = cccl.from_words %words#0, %words#1 : !pair
  return %same, %swapped, %retyped : !blob, !blob, !pair
}

// -----

!unary = !cccl.operator<(f32) -> f32>
func.func private @scale(f32, f32) -> f32
cccl.extern pure @pure_scale state(f32) (f32) -> f32
cccl.extern @any_scale state(f32) (f32) -> f32

// CHECK-LABEL: @apply_lambda
// CHECK-NEXT: %[[Y:.+]] = arith.subf %arg0, %arg1
// CHECK-NEXT: return %[[Y]]
func.func @apply_lambda(%x: f32, %k: f32) -> f32 {
  %op = cccl.lambda (%v: f32) {
    %difference = arith.subf %v, %k : f32
    cccl.yield %difference : f32
  }
  %y = cccl.apply %op(%x) : !unary
  return %y : f32
}

// CHECK-LABEL: @apply_symbols
// CHECK-NEXT: %[[A:.+]] = call @scale(%arg1, %arg0)
// CHECK-NEXT: %[[B:.+]] = cccl.call_extern pure @pure_scale(%[[A]]) state(%arg1 : f32)
// CHECK-NEXT: %[[C:.+]] = cccl.call_extern @any_scale(%[[B]]) state(%arg1 : f32)
// CHECK-NEXT: cccl.apply %arg2(%[[C]])
func.func @apply_symbols(%x: f32, %k: f32, %unknown: !unary) -> f32 {
  %function = cccl.operator @scale state(%k : f32) : !unary
  %pure = cccl.operator @pure_scale state(%k : f32) : !unary
  %impure = cccl.operator @any_scale state(%k : f32) : !unary
  %a = cccl.apply %function(%x) : !unary
  %b = cccl.apply %pure(%a) : !unary
  %c = cccl.apply %impure(%b) : !unary
  %d = cccl.apply %unknown(%c) : !unary
  return %d : f32
}

// -----

!source = !cccl.input_iterator<f32>

// CHECK-LABEL: @zip_of_one
// CHECK-NEXT: %[[ARRAY:.+]] = cccl.zip_iterator %arg1
// CHECK-NEXT: return %arg0, %[[ARRAY]]
func.func @zip_of_one(%it: !source, %x: memref<?xf32>) -> (!source, !source) {
  %a = cccl.zip_iterator %it : (!source) -> !source
  %b = cccl.zip_iterator %x : (memref<?xf32>) -> !source
  return %a, %b : !source, !source
}

// CHECK-LABEL: @constant_assert
// CHECK-NOT: "holds"
// CHECK: cccl.assert %false, "fails"
func.func @constant_assert() {
  %true = arith.constant true
  %false = arith.constant false
  cccl.assert %true, "holds"
  cccl.assert %false, "fails"
  return
}

// -----

// A module is a graph region, where a value may be defined by itself. Rewriting
// these would never end.

// CHECK: %[[ZIP:.+]] = cccl.zip_iterator %[[ZIP]]
%zip = cccl.zip_iterator %zip : (!cccl.input_iterator<f32>) -> !cccl.input_iterator<f32>
cccl.for_each ins(%zip : !cccl.input_iterator<f32>) operator (%i: index, %v: f32) { cccl.yield }

// CHECK: cccl.lambda
// CHECK-COUNT-2: cccl.apply
%op = cccl.lambda () {
  cccl.apply %op() : !cccl.operator<() -> ()>
  cccl.yield
}
cccl.apply %op() : !cccl.operator<() -> ()>

// CHECK-LABEL: @dim_of_result_beside_a_count
// CHECK: %[[N:.+]] = tensor.dim %arg1
// CHECK: return %[[N]]
func.func @dim_of_result_beside_a_count(%x: tensor<?xf32>, %out: tensor<?xf32>,
                                        %count: tensor<i64>) -> index {
  %c0 = arith.constant 0 : index
  %kept, %n = cccl.unique ins(%x : tensor<?xf32>) outs(%out : tensor<?xf32>)
      out_count(%count : tensor<i64>)
  %length = tensor.dim %kept, %c0 : tensor<?xf32>
  return %length : index
}
