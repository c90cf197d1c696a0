// RUN: cccl-opt %s | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --mlir-print-op-generic | cccl-opt | FileCheck %s
// RUN: cccl-opt %s --emit-bytecode | cccl-opt | FileCheck %s

// CHECK: @struct(!cccl.struct<i32, f32>)
func.func private @struct(!cccl.struct<i32, f32>)

// CHECK: @every_scalar(!cccl.struct<i1, i8, i16, i32, i64, index, f16, bf16, f32, f64, complex<f32>, complex<f64>>)
func.func private @every_scalar(!cccl.struct<i1, i8, i16, i32, i64, index, f16, bf16, f32, f64, complex<f32>, complex<f64>>)

// CHECK: @named(!cccl.struct<"size": i32, "a \22b\22": f32>)
func.func private @named(!cccl.struct<"size": i32, "a \"b\"": f32>)

// CHECK: @padded(!cccl.struct<i32, f32 at 8, i8, size = 32>)
func.func private @padded(!cccl.struct<i32, f32 at 8, i8, size = 32>)

// CHECK: @packed(!cccl.struct<i8, i64 at 1, align = 1>)
func.func private @packed(!cccl.struct<i8, i64 at 1, size = 9, align = 1>)

// CHECK: @overaligned(!cccl.struct<f32, align = 16>)
func.func private @overaligned(!cccl.struct<f32, size = 16, align = 16>)

// What a C compiler would choose is not printed.
// CHECK: @default_layout(!cccl.struct<i1, complex<f32>, i16, index, i8>)
func.func private @default_layout(!cccl.struct<i1 at 0, complex<f32> at 4, i16 at 12, index at 16, i8 at 24, size = 32, align = 8>)

// CHECK: @nested(!cccl.struct<i8, !cccl.struct<i16, i8>, !cccl.opaque<size = 8, align = 4>>)
func.func private @nested(!cccl.struct<i8, !cccl.struct<i16, i8> at 2, !cccl.opaque<size = 8, align = 4> at 8>)

// CHECK: @largest_opaque(!cccl.opaque<size = 1024, align = 256>)
func.func private @largest_opaque(!cccl.opaque<align = 256, size = 1024>)

// CHECK: @arrays(tensor<?x!cccl.struct<i32, f32>>, memref<4x!cccl.opaque<size = 3, align = 1>>)
func.func private @arrays(tensor<?x!cccl.struct<i32, f32>>, memref<4x!cccl.opaque<size = 3, align = 1>>)

// CHECK: @operators(!cccl.operator<() -> ()>, !cccl.operator<(f32, i1) -> f32>, !cccl.operator<(index) -> (f32, i8)>)
func.func private @operators(!cccl.operator<() -> ()>, !cccl.operator<(f32, i1) -> f32>, !cccl.operator<(index) -> (f32, i8)>)

// CHECK: @input_iterators(!cccl.input_iterator<f32>, !cccl.input_iterator<!cccl.struct<i8>, index>)
func.func private @input_iterators(!cccl.input_iterator<f32>, !cccl.input_iterator<!cccl.struct<i8>, index>)

// CHECK: @output_iterators(!cccl.output_iterator<f32>, !cccl.output_iterator<f32, i8 into tensor<?xf16>, tensor<i8>>)
func.func private @output_iterators(!cccl.output_iterator<f32>, !cccl.output_iterator<f32, i8 into tensor<?xf16>, tensor<i8>>)

// CHECK: gpu.module @target [#cccl.nvvm_target<sm = 90>]
gpu.module @target [#cccl.nvvm_target<sm = 90>] {}
