// RUN: cccl-opt %s --cccl-normalize --convert-cccl-to-cub --canonicalize --split-input-file \
// RUN:   | FileCheck %s --implicit-check-not=cccl.cub_call

// CUB fetches the inputs, and one function does all the rest. The state has what
// the functions use of the host's values, but for constants.
// CHECK-LABEL: func.func private @cccl_axpy_cub_transform_count
// CHECK: func.func private @cccl_axpy_cub_transform_store(
// CHECK-SAME: %[[N:[^:]+]]: index, %[[A:[^:]+]]: f32, %[[OUT:[^:]+]]: memref<?xf32>, %[[I:[^:]+]]: index, %[[U:[^:]+]]: f32, %{{[^:]+}}: i8)
// CHECK-SAME: attributes {cccl.device, cccl.export = array<i32: 3, 1, 1, 1>}
// CHECK-NOT: memref.load
// CHECK:   arith.constant 2.5
// CHECK:   arith.mulf %[[A]], %[[U]]
// CHECK:   memref.store %{{.+}}, %[[OUT]][%[[I]]]
// CHECK: func.func @axpy
// CHECK: cccl.cub_call "transform" {elements = "tuple<u32, u8>"} as "cccl_axpy_cub_transform"
// CHECK-SAME: functions {count = @cccl_axpy_cub_transform_count, store = @cccl_axpy_cub_transform_store}
// CHECK-SAME: sizes(%[[SIZE:.+]], %c2) addresses(%{{[^,]+}}, %{{[^,]+}}) state(%[[SIZE]], %arg0, %arg3 :
func.func @axpy(%a: f32, %x: memref<?xf32>, %y: memref<?xi8>, %out: memref<?xf32>) {
  %scale = arith.constant 2.5 : f32
  cccl.transform ins(%x, %y : memref<?xf32>, memref<?xi8>) outs(%out : memref<?xf32>) backend<cub>
    operator (%u: f32, %v: i8) {
      %au = arith.mulf %a, %u : f32
      %wide = arith.sitofp %v : i8 to f32
      %scaled = arith.mulf %wide, %scale : f32
      %sum = arith.addf %au, %scaled : f32
      cccl.yield %sum : f32
    }
  return
}

// -----

// A repeated input is fetched once. The function loads a strided or a large one.
// CHECK-LABEL: func.func private @cccl_fetched_cub_transform_store
// CHECK-DAG: memref.load {{.+}} : memref<8xi16, strided<[2]>>
// CHECK-DAG: memref.load {{.+}} : memref<8x!cccl.opaque
// CHECK: cccl.cub_call "transform" {elements = "tuple<bytes<8, 4>>"}
!pairs = memref<8xcomplex<f32>>
!gaps = memref<8xi16, strided<[2]>>
!blobs = memref<8x!cccl.opaque<size = 32, align = 8>>
func.func @fetched(%x: !pairs, %y: !gaps, %z: !blobs, %a: !pairs, %b: !pairs, %c: !gaps, %d: !blobs) {
  cccl.transform ins(%x, %x, %y, %z : !pairs, !pairs, !gaps, !blobs)
      outs(%a, %b, %c, %d : !pairs, !pairs, !gaps, !blobs) backend<cub>
  return
}

// -----

// With nothing to fetch, each index is visited. Only the device reads the count.
// CHECK-LABEL: func.func private @cccl_visit_cub_for_each_count
// CHECK:   memref.load %{{.+}}[] : memref<i64>
// CHECK: func.func private @cccl_visit_cub_for_each_store
// CHECK:   gpu.printf
// CHECK: func.func @visit
// CHECK-NEXT: cccl.cub_call "for_each" {} {{.+}} sizes(%arg0) state(
func.func @visit(%n: index, %count: memref<i64>) {
  cccl.for_each shape(%n) count(%count : memref<i64>) backend<cub>
    operator (%i: index) {
      gpu.printf "%ld", %i : index
      cccl.yield
    }
  return
}

// -----

// CHECK-LABEL: func.func @histogram_of_an_array
// CHECK: cccl.assert {{.+}} bins, but CUB's offsets hold 2147483647
// CHECK: cccl.cub_call "histogram" {counter = "u32", element = "u32", input = "pointer"}
// CHECK-SAME: functions {convert = @{{[a-z_]+}}, count = @{{[a-z_]+}}, store = @{{[a-z_]+}}}
func.func @histogram_of_an_array(%x: memref<?xi32>, %bins: memref<?xi32>) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  cccl.reduce_by_index init(%zero : i32) ins(%x : memref<?xi32>) outs(%bins : memref<?xi32>) backend<cub>
    load (%i: index, %bin: i32) { cccl.yield %bin, %one : i32, i32 }
    operator (%a: i32, %b: i32) {
      %sum = arith.addi %a, %b : i32
      cccl.yield %sum : i32
    }
  return
}

// -----

// CUB passes a bin's number through the type of a sample, so a byte serves for 256 bins.
// CHECK-LABEL: func.func @histogram_of_bytes
// CHECK: cccl.cub_call "histogram" {counter = "u64", element = "u8", input = "pointer"}
// CHECK: cccl.cub_call "histogram" {counter = "u64", element = "u32", input = "function"}
!add = !cccl.operator<(i64, i64) -> i64>
func.func @histogram_of_bytes(%x: memref<?xi8>, %few: memref<256xi64>, %many: memref<257xi64>) {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %add = cccl.lambda (%a: i64, %b: i64) {
    %sum = arith.addi %a, %b : i64
    cccl.yield %sum : i64
  }
  cccl.reduce_by_index init(%zero : i64) ins(%x : memref<?xi8>) outs(%few : memref<256xi64>) backend<cub>
    load (%i: index, %bin: i8) { cccl.yield %bin, %one : i8, i64 }
    using(%add : !add)
  cccl.reduce_by_index init(%zero : i64) ins(%x : memref<?xi8>) outs(%many : memref<257xi64>) backend<cub>
    load (%i: index, %bin: i8) { cccl.yield %bin, %one : i8, i64 }
    using(%add : !add)
  return
}
