// RUN: cccl-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{a struct needs at least one field}}
!type = !cccl.struct<>

// -----

// expected-error @below {{name all fields or none}}
!type = !cccl.struct<"a": i32, f32>

// -----

// expected-error @below {{a field's name cannot be empty}}
!type = !cccl.struct<"": i32>

// -----

// expected-error @below {{two fields are named "a"}}
!type = !cccl.struct<"a": i32, "a": f32>

// -----

// expected-error @below {{expected ':'}}
!type = !cccl.struct<"a" i32>

// -----

// expected-error @below {{'i24' is not an element type}}
!type = !cccl.struct<i24>

// -----

// expected-error @below {{'ui32' is not an element type}}
!type = !cccl.struct<ui32>

// -----

// expected-error @below {{'f80' is not an element type}}
!type = !cccl.struct<f80>

// -----

// expected-error @below {{'complex<f16>' is not an element type}}
!type = !cccl.struct<complex<f16>>

// -----

// expected-error @below {{field 1 is at 2, but the first free byte is 4}}
!type = !cccl.struct<i32, i32 at 2>

// -----

// expected-error @below {{field 0 is at -4, but the first free byte is 0}}
!type = !cccl.struct<i32 at -4, i64 at 8>

// -----

// expected-error @below {{integer value too large}}
!type = !cccl.struct<i32 at 9223372036854775807>

// -----

// expected-error @below {{field 1 ends past the size of 4 bytes}}
!type = !cccl.struct<i32, i32, size = 4>

// -----

// expected-error @below {{size 6 is not a multiple of the alignment 4}}
!type = !cccl.struct<i32, size = 6>

// -----

// expected-error @below {{alignment must be a power of two up to 256, but is 0}}
!type = !cccl.struct<i32, align = 0>

// -----

// expected-error @below {{alignment must be a power of two up to 256, but is 3}}
!type = !cccl.opaque<size = 12, align = 3>

// -----

// expected-error @below {{alignment must be a power of two up to 256, but is 512}}
!type = !cccl.opaque<size = 512, align = 512>

// -----

// expected-error @below {{size must be from 1 to 1024 bytes, but is 0}}
!type = !cccl.opaque<size = 0, align = 1>

// -----

// expected-error @below {{size must be from 1 to 1024 bytes, but is 1025}}
!type = !cccl.opaque<size = 1025, align = 1>

// -----

// expected-error @below {{'tensor<f32>' is not an element type}}
!type = !cccl.operator<(tensor<f32>) -> f32>

// -----

// expected-error @below {{'vector<2xf32>' is not an element type}}
!type = !cccl.operator<(f32) -> vector<2xf32>>

// -----

// expected-error @below {{'memref<f32>' is not an element type}}
!type = !cccl.input_iterator<memref<f32>>

// -----

// expected-error @below {{'i4' is not an element type}}
!type = !cccl.output_iterator<i4>

// -----

// expected-error @below {{expected a ranked tensor of elements after 'into', but found 'memref<?xf32>'}}
!type = !cccl.output_iterator<f32 into memref<?xf32>>

// -----

// expected-error @below {{expected a ranked tensor of elements after 'into', but found 'tensor<*xf32>'}}
!type = !cccl.output_iterator<f32 into tensor<*xf32>>
