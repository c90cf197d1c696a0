// RUN: cccl-opt %s --cccl-normalize --split-input-file > %t
// RUN: FileCheck %s < %t --implicit-check-not=_iterator --implicit-check-not=cccl.operator \
// RUN:   --implicit-check-not=cccl.lambda --implicit-check-not=cccl.apply

// The normal form is a fixed point.
// RUN: cccl-opt %t --cccl-normalize --split-input-file | diff %t -

// CHECK-LABEL: @defaults
// CHECK: %[[N:.+]] = memref.dim %arg0, %c0
// CHECK: cccl.transform ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32>) shape(%[[N]]){{$}}
// CHECK-NEXT: load (%{{.+}}: index, %[[A:.+]]: f32) {
// CHECK-NEXT:   cccl.yield %[[A]]
// CHECK:      operator (%[[B:.+]]: f32) {
// CHECK-NEXT:   cccl.yield %[[B]]
// CHECK:      store (%{{.+}}: index, %[[C:.+]]: f32) {
// CHECK-NEXT:   cccl.write %[[C]] : f32
func.func @defaults(%x: memref<?xf32>, %out: memref<?xf32>) {
  cccl.transform ins(%x : memref<?xf32>) outs(%out : memref<?xf32>)
  return
}

// CHECK-LABEL: @shape_through_map
// CHECK: %[[N:.+]] = tensor.dim %arg0, %c0
// CHECK: cccl.transform {{.+}} shape(3, %[[N]]) maps
func.func @shape_through_map(%x: tensor<?x3xf32>, %out: memref<?x?xf32>) {
  cccl.transform ins(%x : tensor<?x3xf32>) outs(%out : memref<?x?xf32>)
      maps [affine_map<(i, j) -> (j, i)>]
  return
}

// CHECK-LABEL: @generators
// CHECK: cccl.transform outs({{.+}}) shape(4){{$}}
// CHECK-NEXT: load (%[[I:.+]]: index) {
// CHECK-NEXT:   %[[STEP:.+]] = arith.index_cast %[[I]] : index to i8
// CHECK-NEXT:   %[[A:.+]] = arith.addi %arg0, %[[STEP]]
// CHECK-NEXT:   %[[WIDE:.+]] = arith.index_cast %[[I]] : index to i64
// CHECK-NEXT:   %[[REAL:.+]] = arith.sitofp %[[WIDE]]
// CHECK-NEXT:   %[[B:.+]] = arith.addf %arg1, %[[REAL]]
// CHECK-NEXT:   cccl.yield %[[A]], %[[B]], %arg1
func.func @generators(%n: i8, %x: f32, %a: memref<4xi8>, %b: memref<4xf32>, %c: memref<4xf32>) {
  %integers = cccl.counting_iterator %n : i8
  %reals = cccl.counting_iterator %x : f32
  %copies = cccl.constant_iterator %x : f32
  cccl.transform
      ins(%integers, %reals, %copies
          : !cccl.input_iterator<i8>, !cccl.input_iterator<f32>, !cccl.input_iterator<f32>)
      outs(%a, %b, %c : memref<4xi8>, memref<4xf32>, memref<4xf32>)
  return
}

// -----

// The arrays beneath iterators become operands, and the user's load comes last.
// CHECK-LABEL: @nested_inputs
// CHECK: cccl.transform ins(%arg0, %arg1 : tensor<4xf32>, memref<f32>) outs(%arg2 : memref<4xf32>) shape(4){{$}}
// CHECK-NEXT: load (%{{.+}}: index, %[[A:.+]]: f32, %[[B:.+]]: f32) {
// CHECK-NEXT:   %[[D:.+]] = arith.subf %[[A]], %[[B]]
// CHECK-NEXT:   %[[E:.+]] = math.absf %[[D]]
// CHECK-NEXT:   cccl.yield %[[E]]
func.func @nested_inputs(%x: tensor<4xf32>, %mean: memref<f32>, %out: memref<4xf32>) {
  %subtract = cccl.lambda (%a: f32, %b: f32) {
    %d = arith.subf %a, %b : f32
    cccl.yield %d : f32
  }
  %pairs = cccl.zip_iterator %x, %mean
      : (tensor<4xf32>, memref<f32>) -> !cccl.input_iterator<f32, f32>
  %errors = cccl.transform_iterator %pairs, %subtract
      : (!cccl.input_iterator<f32, f32>, !cccl.operator<(f32, f32) -> f32>)
      -> !cccl.input_iterator<f32>
  cccl.transform ins(%errors : !cccl.input_iterator<f32>) outs(%out : memref<4xf32>)
    load (%i: index, %v: f32) {
      %e = math.absf %v : f32
      cccl.yield %e : f32
    }
  return
}

// CHECK-LABEL: @nested_outputs
// CHECK: %[[R:.+]] = cccl.reduce ins(%arg0 : tensor<4xf32>) outs(%arg1, %arg2 : memref<f32>, tensor<f16>) shape(4)
// CHECK:      store (%[[V:.+]]: f32) {
// CHECK:        %[[H:.+]] = arith.truncf %[[V]]
// CHECK-NEXT:   cccl.write %[[V]], %[[H]] : f32, f16
// CHECK: return %[[R]]
!pair_sink = !cccl.output_iterator<f32, f16 into tensor<f16>>
!sink = !cccl.output_iterator<f32 into tensor<f16>>
func.func @nested_outputs(%x: tensor<4xf32>, %a: memref<f32>, %b: tensor<f16>) -> tensor<f16> {
  %both = cccl.lambda (%v: f32) {
    %h = arith.truncf %v : f32 to f16
    cccl.yield %v, %h : f32, f16
  }
  %pairs = cccl.zip_iterator %a, %b : (memref<f32>, tensor<f16>) -> !pair_sink
  %out = cccl.transform_iterator %pairs, %both
      : (!pair_sink, !cccl.operator<(f32) -> (f32, f16)>) -> !sink
  %r = cccl.reduce ins(%x : tensor<4xf32>) outs(%out : !sink)
    operator (%u: f32, %v: f32) { cccl.yield %v : f32 }
  return %r : tensor<f16>
}

// A reduction's output says nothing about its domain.
// CHECK-LABEL: @reduce_one_item
// CHECK: cccl.reduce ins(%arg0 : memref<f32>) outs(%arg1 : memref<f32>) shape()
func.func @reduce_one_item(%x: memref<f32>, %y: memref<f32>) {
  %out = cccl.zip_iterator %y : (memref<f32>) -> !cccl.output_iterator<f32>
  cccl.reduce ins(%x : memref<f32>) outs(%out : !cccl.output_iterator<f32>)
    operator (%u: f32, %v: f32) { cccl.yield %v : f32 }
  return
}

// -----

cccl.extern pure @step state(i64) (i64)
cccl.extern pure @peek state(i64) () -> f32
cccl.extern @poke state(i64) (f32)

// CHECK-LABEL: @external
// CHECK: cccl.transform shape(4)
// CHECK-NEXT: load (%[[I:.+]]: index) {
// CHECK-NEXT:   %[[FROM:.+]] = arith.index_cast %[[I]] : index to i64
// CHECK-NEXT:   cccl.call_extern pure @peek() state(%arg0 : i64) advance @step(%[[FROM]])
// CHECK:      store (%[[J:.+]]: index, %[[V:.+]]: f32) {
// CHECK-NEXT:   %[[TO:.+]] = arith.index_cast %[[J]] : index to i64
// CHECK-NEXT:   cccl.call_extern @poke(%[[V]]) state(%arg1 : i64) advance @step(%[[TO]])
// CHECK-NEXT:   cccl.write{{$}}
func.func @external(%from: i64, %to: i64) {
  %in = cccl.external_iterator state(%from : i64) advance @step dereference @peek
      : !cccl.input_iterator<f32>
  %out = cccl.external_iterator state(%to : i64) advance @step dereference @poke
      : !cccl.output_iterator<f32>
  cccl.transform ins(%in : !cccl.input_iterator<f32>) outs(%out : !cccl.output_iterator<f32>)
      shape(4)
  return
}

// -----

!unary = !cccl.operator<(f32) -> f32>

// CHECK: func.func private @negate
func.func private @negate(%x: f32) -> f32 {
  %y = arith.negf %x : f32
  return %y : f32
}

func.func private @apply_twice(%op: !unary, %x: f32) -> f32 {
  %y = cccl.apply %op(%x) : !unary
  %z = cccl.apply %op(%y) : !unary
  return %z : f32
}

func.func private @twice(%op: !unary) -> !unary {
  %bound = cccl.operator @apply_twice state(%op : !unary) : !unary
  return %bound : !unary
}

// CHECK-LABEL: @operator_as_state
// CHECK:      operator (%[[X:.+]]: f32) {
// CHECK-NEXT:   %[[Y:.+]] = func.call @negate(%[[X]])
// CHECK-NEXT:   %[[Z:.+]] = func.call @negate(%[[Y]])
// CHECK-NEXT:   cccl.yield %[[Z]]
func.func @operator_as_state(%x: memref<4xf32>) {
  %negate = cccl.operator @negate : !unary
  %op = call @twice(%negate) : (!unary) -> !unary
  cccl.transform ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) using(%op : !unary)
  return
}

// CHECK-LABEL: @algorithm_in_lambda
// CHECK: cccl.for_each shape(2)
// CHECK:   cccl.transform outs(%arg0 : memref<4xindex>) shape(4)
// CHECK:     arith.addi
func.func @algorithm_in_lambda(%out: memref<4xindex>) {
  %fill = cccl.lambda (%start: index) {
    %numbers = cccl.counting_iterator %start : index
    cccl.transform ins(%numbers : !cccl.input_iterator<index>) outs(%out : memref<4xindex>)
    cccl.yield
  }
  cccl.for_each shape(2) using(%fill : !cccl.operator<(index) -> ()>)
  return
}
