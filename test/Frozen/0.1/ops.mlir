// Every op, type and attribute, as release 0.1 printed it.

module @types {
  func.func private @struct(!cccl.struct<i32, f32>)
  func.func private @every_scalar(!cccl.struct<i1, i8, i16, i32, i64, index, f16, bf16, f32, f64, complex<f32>, complex<f64>>)
  func.func private @named(!cccl.struct<"size": i32, "a \22b\22": f32>)
  func.func private @padded(!cccl.struct<i32, f32 at 8, i8, size = 32>)
  func.func private @packed(!cccl.struct<i8, i64 at 1, align = 1>)
  func.func private @overaligned(!cccl.struct<f32, align = 16>)
  func.func private @default_layout(!cccl.struct<i1, complex<f32>, i16, index, i8>)
  func.func private @nested(!cccl.struct<i8, !cccl.struct<i16, i8>, !cccl.opaque<size = 8, align = 4>>)
  func.func private @largest_opaque(!cccl.opaque<size = 1024, align = 256>)
  func.func private @arrays(tensor<?x!cccl.struct<i32, f32>>, memref<4x!cccl.opaque<size = 3, align = 1>>)
  func.func private @operators(!cccl.operator<() -> ()>, !cccl.operator<(f32, i1) -> f32>, !cccl.operator<(index) -> (f32, i8)>)
  func.func private @input_iterators(!cccl.input_iterator<f32>, !cccl.input_iterator<!cccl.struct<i8>, index>)
  func.func private @output_iterators(!cccl.output_iterator<f32>, !cccl.output_iterator<f32, i8 into tensor<?xf16>, tensor<i8>>)
  gpu.module @target [#cccl.nvvm_target<sm = 90>] {
  }
}

module @algorithms {
  func.func @clauses_in_any_order(%arg0: memref<?xf32>, %arg1: memref<?xf32, strided<[?], offset: ?>>, %arg2: index, %arg3: tensor<i32>) {
    cccl.transform ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32, strided<[?], offset: ?>>) shape(%arg2) count(%arg3 : tensor<i32>) attributes {note}
    return
  }
  func.func @maps(%arg0: tensor<4x?xf32>, %arg1: tensor<4xi8>, %arg2: memref<?x4xf32>, %arg3: memref<?x4xi8>, %arg4: index) {
    cccl.transform ins(%arg0, %arg1 : tensor<4x?xf32>, tensor<4xi8>) outs(%arg2, %arg3 : memref<?x4xf32>, memref<?x4xi8>) shape(%arg4, 4) maps [affine_map<(d0, d1) -> (d1, d0)>, affine_map<(d0, d1) -> (d1)>]
    return
  }
  func.func @one_result_for_each_tensor(%arg0: !cccl.input_iterator<f32, f32, f32>, %arg1: memref<4xf32>, %arg2: tensor<4xf32>, %arg3: !cccl.output_iterator<f32 into tensor<?xf16>>) -> (tensor<4xf32>, tensor<?xf16>) {
    %0:2 = cccl.transform ins(%arg0 : !cccl.input_iterator<f32, f32, f32>) outs(%arg1, %arg2, %arg3 : memref<4xf32>, tensor<4xf32>, !cccl.output_iterator<f32 into tensor<?xf16>>)
    return %0#0, %0#1 : tensor<4xf32>, tensor<?xf16>
  }
  func.func @regions(%arg0: memref<?xf32>, %arg1: memref<?x?xf32>, %arg2: memref<index>, %arg3: i1) {
    cccl.transform ins(%arg0 : memref<?xf32>) outs(%arg0, %arg1, %arg2, %arg0 : memref<?xf32>, memref<?x?xf32>, memref<index>, memref<?xf32>)
      load (%arg4: index, %arg5: f32) {
        cccl.yield %arg5, %arg4 : f32, index
      }
      operator (%arg4: f32, %arg5: index) {
        cccl.yield {note} %arg4 : f32
      }
      store (%arg4: index, %arg5: f32) {
        cccl.write {note} %arg5, %arg5[%arg4, %arg4], %arg4 if %arg3, %arg5[%arg4] if %arg3 : f32, f32, index, f32
      }
    return
  }
  func.func @regions_in_any_order(%arg0: memref<?xindex>) {
    cccl.transform outs(%arg0 : memref<?xindex>)
      load (%arg1: index) {
        cccl.yield %arg1 : index
      }
      store (%arg1: index, %arg2: index) {
        cccl.write %arg2 : index
      }
    return
  }
  func.func @store_without_outputs(%arg0: memref<?xf32>) {
    cccl.transform ins(%arg0 : memref<?xf32>)
      store (%arg1: index, %arg2: f32) {
        cccl.write
      }
    return
  }
  func.func @using(%arg0: memref<?xf32>, %arg1: !cccl.operator<(f32, f32) -> f32>) {
    cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg1 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg1 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      operator (%arg2: f32, %arg3: f32) {
        %0 = cccl.apply %arg1(%arg3, %arg2) : !cccl.operator<(f32, f32) -> f32>
        cccl.yield %0 : f32
      }
    cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      operator (%arg2: f32, %arg3: f32) {
        %0 = cccl.apply %arg1(%arg2, %arg3) {note} : !cccl.operator<(f32, f32) -> f32>
        cccl.yield %0 : f32
      }
    return
  }
}

module @backend {
  func.func @clause(%arg0: memref<4xi32>) {
    cccl.transform ins(%arg0 : memref<4xi32>) outs(%arg0 : memref<4xi32>) backend<auto>
    cccl.sort by [signed] ins(%arg0 : memref<4xi32>) outs(%arg0 : memref<4xi32>) backend<native> attributes {note}
    cccl.for_each shape(4) backend<cub>
      operator (%arg1: index) {
        cccl.yield
      }
    return
  }
}

module @cache_ops {
  func.func @iterators(%arg0: memref<?xf32>, %arg1: tensor<?xi8>) {
    %0 = cccl.cache_modified_iterator read_only %arg0 : (memref<?xf32>) -> !cccl.input_iterator<f32>
    %1 = cccl.cache_modified_iterator streaming %arg1 : (tensor<?xi8>) -> !cccl.output_iterator<i8 into tensor<?xi8>>
    return
  }
  func.func @hints(%arg0: memref<?x4xf32, strided<[?, 1]>>, %arg1: tensor<i8>) {
    %0 = cccl.cache_hint global %arg0 : memref<?x4xf32, strided<[?, 1]>>
    %1 = cccl.cache_hint streaming %arg1 {note} : tensor<i8>
    return
  }
}

module @element_ops {
  func.func @struct(%arg0: i32, %arg1: f32) -> f32 {
    %0 = cccl.make_struct %arg0, %arg1 : !cccl.struct<"a": i32, "b": f32>
    %1 = cccl.get_field %0[1] : !cccl.struct<"a": i32, "b": f32>
    return %1 : f32
  }
  func.func @words(%arg0: !cccl.struct<i8, i16>) -> i16 {
    %0:2 = cccl.to_words %arg0 : !cccl.struct<i8, i16>
    %1 = cccl.from_words %0#1, %0#0 : !cccl.opaque<size = 4, align = 2>
    return %0#0 : i16
  }
  func.func @words_are_at_most_8_bytes(%arg0: !cccl.opaque<size = 32, align = 16>) -> i64 {
    %0:4 = cccl.to_words %arg0 : !cccl.opaque<size = 32, align = 16>
    return %0#3 : i64
  }
}

module @fold_ops {
  func.func @reduce(%arg0: tensor<?x?xf32>, %arg1: tensor<f32>, %arg2: !cccl.operator<(f32, f32) -> f32>) -> tensor<f32> {
    %0 = cccl.reduce ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<f32>)
      using(%arg2 : !cccl.operator<(f32, f32) -> f32>)
    %1 = cccl.reduce commutative init(%0 : tensor<f32>) ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<f32>)
      using(%arg2 : !cccl.operator<(f32, f32) -> f32>)
    return %1 : tensor<f32>
  }
  func.func @variadic_reduce(%arg0: memref<?xf32>, %arg1: f32, %arg2: memref<index>) {
    cccl.reduce init(%arg1, %arg2 : f32, memref<index>) ins(%arg0 : memref<?xf32>) outs(%arg2 : memref<index>)
      load (%arg3: index, %arg4: f32) {
        cccl.yield %arg4, %arg3 : f32, index
      }
      operator (%arg3: f32, %arg4: index, %arg5: f32, %arg6: index) {
        cccl.yield %arg5, %arg6 : f32, index
      }
      store (%arg3: f32, %arg4: index) {
        cccl.write %arg4 : index
      }
    return
  }
  func.func @scan(%arg0: memref<?xf32>, %arg1: f32, %arg2: memref<index>, %arg3: !cccl.operator<(f32, f32) -> f32>) {
    cccl.scan ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan exclusive ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan reverse ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan exclusive reverse init(%arg1 : f32) ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>) count(%arg2 : memref<index>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    return
  }
}

module @group_ops {
  func.func @along(%arg0: tensor<2x3x4xf32>, %arg1: tensor<3xf32>, %arg2: f32, %arg3: !cccl.operator<(f32, f32) -> f32>) {
    %0 = cccl.reduce along [0, 2] ins(%arg0 : tensor<2x3x4xf32>) outs(%arg1 : tensor<3xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    %1 = cccl.reduce along [] ins(%arg0 : tensor<2x3x4xf32>) outs(%arg0 : tensor<2x3x4xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    %2 = cccl.scan exclusive reverse along [1] init(%arg2 : f32) ins(%arg0 : tensor<2x3x4xf32>) outs(%arg0 : tensor<2x3x4xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    return
  }
  func.func @segments(%arg0: memref<?xf32>, %arg1: memref<?xi32>, %arg2: !cccl.input_iterator<i64>, %arg3: index, %arg4: memref<i64>, %arg5: !cccl.operator<(f32, f32) -> f32>) {
    cccl.reduce segments(%arg1 : memref<?xi32>) ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg5 : !cccl.operator<(f32, f32) -> f32>)
    cccl.scan segments(%arg1, %arg2 : memref<?xi32>, !cccl.input_iterator<i64>) table_length(%arg3) table_count(%arg4 : memref<i64>) ins(%arg0 : memref<?xf32>) outs(%arg0 : memref<?xf32>)
      using(%arg5 : !cccl.operator<(f32, f32) -> f32>)
    return
  }
  func.func @computed_segments(%arg0: memref<?xf32>, %arg1: memref<?xf32>, %arg2: i32, %arg3: !cccl.operator<(f32, f32) -> f32>) {
    cccl.reduce ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
      table (%arg4: index) {
        cccl.yield %arg4, %arg2 : index, i32
      }
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    return
  }
  func.func @keys(%arg0: tensor<?xi8>, %arg1: tensor<?xf32>, %arg2: tensor<i32>, %arg3: !cccl.operator<(f32, f32) -> f32>) -> (tensor<i32>, tensor<?xf32>) {
    %0:3 = cccl.reduce out_count(%arg2 : tensor<i32>) keys 1 ins(%arg0, %arg1 : tensor<?xi8>, tensor<?xf32>) outs(%arg0, %arg1 : tensor<?xi8>, tensor<?xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    %1 = cccl.scan keys 2 ins(%arg0, %arg0, %arg1 : tensor<?xi8>, tensor<?xi8>, tensor<?xf32>) outs(%arg1 : tensor<?xf32>)
      using(%arg3 : !cccl.operator<(f32, f32) -> f32>)
    return %0#2, %1 : tensor<i32>, tensor<?xf32>
  }
}

module @histogram_ops {
  func.func @even_bins(%arg0: tensor<?x?xi8>, %arg1: i32, %arg2: i32, %arg3: tensor<?xi16>, %arg4: index) {
    %0 = cccl.histogram range(%arg1, %arg2 : i32, i32) ins(%arg0 : tensor<?x?xi8>) outs(%arg3 : tensor<?xi16>)
    %1 = cccl.histogram unsigned range(%arg1, %arg2 : i32, i32) bins(%arg4) ins(%arg0 : tensor<?x?xi8>) outs(%arg3 : tensor<?xi16>)
    return
  }
  func.func @edges(%arg0: memref<?xf16>, %arg1: memref<?xf64>, %arg2: memref<?xindex>, %arg3: index) {
    cccl.histogram edges(%arg1 : memref<?xf64>) table_length(%arg3) ins(%arg0 : memref<?xf16>) outs(%arg2 : memref<?xindex>)
    return
  }
  func.func @reduce_by_index(%arg0: memref<?xi8>, %arg1: memref<?xf32>, %arg2: memref<4xf32>, %arg3: f32, %arg4: index, %arg5: !cccl.operator<(f32, f32) -> f32>) {
    cccl.reduce_by_index ins(%arg0, %arg1 : memref<?xi8>, memref<?xf32>) outs(%arg2 : memref<4xf32>)
      using(%arg5 : !cccl.operator<(f32, f32) -> f32>)
    cccl.reduce_by_index init(%arg3 : f32) bins(%arg4) ins(%arg0, %arg1 : memref<?xi8>, memref<?xf32>) outs(%arg2 : memref<4xf32>)
      using(%arg5 : !cccl.operator<(f32, f32) -> f32>)
    return
  }
}

module @iterator_ops {
  func.func @generators(%arg0: bf16, %arg1: !cccl.struct<i8, f32>) -> (!cccl.input_iterator<bf16>, !cccl.input_iterator<!cccl.struct<i8, f32>>) {
    %0 = cccl.counting_iterator %arg0 : bf16
    %1 = cccl.constant_iterator %arg1 : !cccl.struct<i8, f32>
    return %0, %1 : !cccl.input_iterator<bf16>, !cccl.input_iterator<!cccl.struct<i8, f32>>
  }
  func.func @zip(%arg0: tensor<?xf32>, %arg1: memref<i32>, %arg2: !cccl.input_iterator<i8, i16>) {
    %0 = cccl.zip_iterator %arg0, %arg2 : (tensor<?xf32>, !cccl.input_iterator<i8, i16>) -> !cccl.input_iterator<f32, i8, i16>
    %1 = cccl.zip_iterator %arg1, %arg0 : (memref<i32>, tensor<?xf32>) -> !cccl.output_iterator<i32, f32 into tensor<?xf32>>
    return
  }
  func.func @transform(%arg0: memref<?xf32>, %arg1: tensor<?xi8>, %arg2: !cccl.operator<(f32) -> i8>) {
    %0 = cccl.transform_iterator %arg0, %arg2 : (memref<?xf32>, !cccl.operator<(f32) -> i8>) -> !cccl.input_iterator<i8>
    %1 = cccl.transform_iterator %arg1, %arg2 : (tensor<?xi8>, !cccl.operator<(f32) -> i8>) -> !cccl.output_iterator<f32 into tensor<?xi8>>
    return
  }
  cccl.extern @step state(memref<?xf32>, i64) (i64)
  cccl.extern @peek state(memref<?xf32>, i64) () -> f32
  cccl.extern @poke state(memref<?xf32>, i64) (f32)
  func.func @external(%arg0: memref<?xf32>, %arg1: i64) {
    %0 = cccl.external_iterator state(%arg0, %arg1 : memref<?xf32>, i64) advance @step dereference @peek : !cccl.input_iterator<f32>
    %1 = cccl.external_iterator state(%arg0, %arg1 : memref<?xf32>, i64) advance @step dereference @poke : !cccl.output_iterator<f32>
    return
  }
}

module @line_ops {
  func.func @two_totals(%arg0: tensor<?x?xf32>, %arg1: tensor<?x?xi32>) {
    %0 = cccl.line_transform along [1] ins(%arg0, %arg1 : tensor<?x?xf32>, tensor<?x?xi32>) outs(%arg0 : tensor<?x?xf32>)
      operator (%arg2: index, %arg3: index, %arg4: f32, %arg5: i32) {
        %1:2 = cccl.all_reduce %arg4, %arg5 : f32, i32 operator (%arg6: f32, %arg7: i32, %arg8: f32, %arg9: i32) {
          %2 = arith.addf %arg6, %arg8 : f32
          %3 = arith.maxsi %arg7, %arg9 : i32
          cccl.yield %2, %3 : f32, i32
        }
        cccl.yield %1#0 : f32
      }
    return
  }
}

module @map_ops {
  func.func @transform(%arg0: tensor<?x?xf32>, %arg1: tensor<f32>) -> tensor<?x?xf32> {
    %0 = cccl.transform ins(%arg0, %arg1 : tensor<?x?xf32>, tensor<f32>) outs(%arg0 : tensor<?x?xf32>)
      operator (%arg2: f32, %arg3: f32) {
        %1 = arith.mulf %arg3, %arg2 : f32
        cccl.yield %1 : f32
      }
    return %0 : tensor<?x?xf32>
  }
  func.func @transform_without_inputs(%arg0: memref<?xindex>) {
    cccl.transform outs(%arg0 : memref<?xindex>)
      load (%arg1: index) {
        cccl.yield %arg1 : index
      }
    return
  }
  func.func @for_each(%arg0: memref<?xf32>, %arg1: index) {
    cccl.for_each ins(%arg0 : memref<?xf32>)
      operator (%arg2: index, %arg3: f32) {
        cccl.yield
      }
    cccl.for_each shape(2, %arg1)
      operator (%arg2: index, %arg3: index) {
        cccl.yield
      }
    cccl.for_each shape()
      operator () {
        cccl.yield
      }
    return
  }
  func.func @adjacent_difference(%arg0: tensor<?xf32>) {
    %0 = cccl.adjacent_difference ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>)
      operator (%arg1: f32, %arg2: f32) {
        cccl.yield %arg1 : f32
      }
    %1 = cccl.adjacent_difference reverse ins(%arg0 : tensor<?xf32>) outs(%arg0 : tensor<?xf32>)
      operator (%arg1: f32, %arg2: f32) {
        cccl.yield %arg1 : f32
      }
    return
  }
}

module @operator_ops {
  cccl.extern @effect()
  cccl.extern pure @split(f64) -> (f32, f32)
  cccl.extern @lookup state(tensor<?xf32>, i8) (i64) -> f32
  cccl.extern @step state(tensor<?xf32>, i8) (i64) source "#include \22step.h\22\0A" {note}
  func.func private @gather(memref<?xf32>, index) -> f32
  func.func @operator(%arg0: memref<?xf32>, %arg1: tensor<4xf32>, %arg2: i8) {
    %0 = cccl.operator @effect : !cccl.operator<() -> ()>
    %1 = cccl.operator @gather state(%arg0 : memref<?xf32>) : !cccl.operator<(index) -> f32>
    %2 = cccl.operator @lookup state(%arg0, %arg2 : memref<?xf32>, i8) : !cccl.operator<(i64) -> f32>
    %3 = cccl.operator @lookup state(%arg1, %arg2 : tensor<4xf32>, i8) : !cccl.operator<(i64) -> f32>
    return
  }
  func.func @lambda(%arg0: f32, %arg1: index) {
    %0 = cccl.lambda (%arg2: index) {
      cccl.yield %arg0, %arg2 : f32, index
    } {note}
    %1:2 = cccl.apply %0(%arg1) : !cccl.operator<(index) -> (f32, index)>
    return
  }
  func.func @call_extern(%arg0: f64, %arg1: tensor<?xf32>, %arg2: i8, %arg3: i64, %arg4: i64) {
    cccl.call_extern @effect() : () -> ()
    %0:2 = cccl.call_extern pure @split(%arg0) : (f64) -> (f32, f32)
    %1 = cccl.call_extern @lookup(%arg3) state(%arg1, %arg2 : tensor<?xf32>, i8) advance @step(%arg4) : (i64) -> f32
    return
  }
}

module @runtime_ops {
  func.func @runtime_ops(%arg0: i1, %arg1: index, %arg2: memref<2xi32>) {
    cccl.assert %arg0, "failed"
    cccl.assert %arg0, "{} is not {}"(%arg1, %arg1)
    %0 = cccl.workspace %arg1 : memref<?xi8>
    %1 = cccl.device_global %arg2 : memref<2xi32>
    return
  }
  func.func private @stateless() attributes {cccl.export = array<i32: 0>}
  func.func private @visit(index, memref<?xf32>, index) attributes {cccl.export = array<i32: 2, 1>}
  func.func @cub_call(%arg0: index, %arg1: index, %arg2: memref<?xf32>) {
    cccl.cub_call "for_each" {} as "bare" functions {count = @stateless} sizes(%arg0)
    cccl.cub_call "scan" {item = "bytes<8, 4>", mode = "inclusive"} as "full" functions {store = @visit} sizes(%arg0, %arg1) addresses(%arg1) state(%arg0, %arg2 : index, memref<?xf32>) {note}
    return
  }
}

module @selection_ops {
  func.func @select(%arg0: tensor<?x?xf32>, %arg1: tensor<?xf32>, %arg2: tensor<index>, %arg3: i1) -> (tensor<?xf32>, tensor<index>) {
    %0:2 = cccl.select out_count(%arg2 : tensor<index>) ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<?xf32>)
      operator (%arg4: f32) {
        cccl.yield %arg3 : i1
      }
    return %0#0, %0#1 : tensor<?xf32>, tensor<index>
  }
  func.func @flags(%arg0: memref<?xf32>, %arg1: memref<?xi8>, %arg2: memref<?xf32>, %arg3: memref<?xf32>) {
    cccl.select ins(%arg0, %arg1 : memref<?xf32>, memref<?xi8>) outs(%arg2 : memref<?xf32>)
    cccl.partition ins(%arg0, %arg1 : memref<?xf32>, memref<?xi8>) outs(%arg2, %arg3 : memref<?xf32>, memref<?xf32>)
    return
  }
  func.func @three_parts(%arg0: memref<?xf32>, %arg1: memref<3x?xf32>, %arg2: memref<i32>, %arg3: memref<i64>, %arg4: i1) {
    cccl.partition out_count(%arg2, %arg3 : memref<i32>, memref<i64>) ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<3x?xf32>)
      operator (%arg5: f32) {
        cccl.yield %arg4, %arg4 : i1, i1
      }
      store (%arg5: index, %arg6: index, %arg7: f32) {
        cccl.write %arg7[%arg6, %arg5] : f32
      }
    return
  }
  func.func @unique(%arg0: memref<?xf32>, %arg1: memref<?xf32>, %arg2: memref<?xf32>, %arg3: memref<i64>, %arg4: i1) {
    cccl.unique ins(%arg0 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    cccl.unique keys 1 out_count(%arg3 : memref<i64>) ins(%arg0, %arg0 : memref<?xf32>, memref<?xf32>) outs(%arg1, %arg2 : memref<?xf32>, memref<?xf32>)
      operator (%arg5: f32, %arg6: f32) {
        cccl.yield %arg4 : i1
      }
    return
  }
  func.func @run_length_encode(%arg0: memref<?xf32>, %arg1: memref<?xf32>, %arg2: memref<?xi8>, %arg3: memref<i64>) {
    cccl.run_length_encode out_count(%arg3 : memref<i64>) ins(%arg0 : memref<?xf32>) outs(%arg1, %arg2 : memref<?xf32>, memref<?xi8>)
    return
  }
}

module @sorting_ops {
  func.func private @ordering_attribute() attributes {all = #cccl.ordering<[signed, unsigned descending, float, total descending]>, one = #cccl.ordering<[float descending]>}
  func.func @sort(%arg0: memref<?xi32>, %arg1: memref<?xf32>, %arg2: index, %arg3: index) {
    cccl.sort by [signed] ins(%arg0, %arg1 : memref<?xi32>, memref<?xf32>) outs(%arg0, %arg1 : memref<?xi32>, memref<?xf32>)
    cccl.sort by [unsigned descending, total] bits(%arg2, %arg3) ins(%arg0, %arg1 : memref<?xi32>, memref<?xf32>) outs(%arg0, %arg1 : memref<?xi32>, memref<?xf32>)
    cccl.sort by [float] segments(%arg0 : memref<?xi32>) table_length(%arg2) ins(%arg1 : memref<?xf32>) outs(%arg1 : memref<?xf32>)
    return
  }
  func.func @comparator(%arg0: memref<?x?xf32>, %arg1: !cccl.operator<(f32, f32) -> i1>) {
    cccl.sort along [0] ins(%arg0 : memref<?x?xf32>) outs(%arg0 : memref<?x?xf32>)
      using(%arg1 : !cccl.operator<(f32, f32) -> i1>)
    return
  }
  func.func @decomposer(%arg0: memref<?x!cccl.struct<i8, f32>>, %arg1: !cccl.operator<(!cccl.struct<i8, f32>) -> (f32, i8)>) {
    cccl.sort by [float, signed descending] ins(%arg0 : memref<?x!cccl.struct<i8, f32>>) outs(%arg0 : memref<?x!cccl.struct<i8, f32>>)
      using(%arg1 : !cccl.operator<(!cccl.struct<i8, f32>) -> (f32, i8)>)
    return
  }
  func.func @top_k(%arg0: tensor<?x?xf32>, %arg1: tensor<3xf32>, %arg2: index) {
    %0 = cccl.top_k by [float descending] ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<3xf32>)
    %1 = cccl.top_k by [total] k(%arg2) ins(%arg0 : tensor<?x?xf32>) outs(%arg1 : tensor<3xf32>)
    return
  }
  func.func @merge(%arg0: memref<?xi32>, %arg1: memref<?xi32>, %arg2: memref<?xi32>, %arg3: memref<i32>, %arg4: memref<i64>) {
    cccl.merge by [signed] with(%arg1 : memref<?xi32>) table_count(%arg3 : memref<i32>) ins(%arg0 : memref<?xi32>) outs(%arg2 : memref<?xi32>) count(%arg4 : memref<i64>)
    return
  }
  func.func @search(%arg0: memref<?xf32>, %arg1: memref<?xf32>, %arg2: memref<?xi32>) {
    cccl.search by [float] within(%arg1 : memref<?xf32>) ins(%arg0 : memref<?xf32>) outs(%arg2 : memref<?xi32>)
    cccl.search by [float] upper within(%arg1 : memref<?xf32>) ins(%arg0 : memref<?xf32>) outs(%arg2 : memref<?xi32>)
    return
  }
}

module @tally {
  func.func @tally(%arg0: memref<?xindex>, %arg1: memref<256xi32>, %arg2: memref<?xi64>) {
    cccl.for_each ins(%arg0 : memref<?xindex>)
      operator (%arg3: index, %arg4: index) {
        cccl.tally %arg1[%arg4] : memref<256xi32>
        cccl.tally %arg2[%arg4] : memref<?xi64>
        cccl.yield
      }
    return
  }
}

module @iterator_0 {
  func.func @iota(%arg0: i32, %arg1: memref<?xi32>) {
    %0 = cccl.counting_iterator %arg0 : i32
    cccl.transform ins(%0 : !cccl.input_iterator<i32>) outs(%arg1 : memref<?xi32>)
    return
  }
}

module @iterator_1 {
  func.func @fill(%arg0: f32, %arg1: memref<?xf32>) {
    %0 = cccl.constant_iterator %arg0 : f32
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg1 : memref<?xf32>)
    return
  }
}

module @iterator_2 {
  func.func @copy_both(%arg0: memref<?xf32>, %arg1: memref<?xi32>, %arg2: memref<?xf32>, %arg3: memref<?xi32>) {
    %0 = cccl.zip_iterator %arg0, %arg1 : (memref<?xf32>, memref<?xi32>) -> !cccl.input_iterator<f32, i32>
    %1 = cccl.zip_iterator %arg2, %arg3 : (memref<?xf32>, memref<?xi32>) -> !cccl.output_iterator<f32, i32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32, i32>) outs(%1 : !cccl.output_iterator<f32, i32>)
    return
  }
}

module @iterator_3 {
  func.func @square_into(%arg0: memref<?xf32>, %arg1: memref<?xf32>) {
    %0 = cccl.lambda (%arg2: f32) {
      %2 = arith.mulf %arg2, %arg2 : f32
      cccl.yield %2 : f32
    }
    %1 = cccl.transform_iterator %arg0, %0 : (memref<?xf32>, !cccl.operator<(f32) -> f32>) -> !cccl.input_iterator<f32>
    cccl.transform ins(%1 : !cccl.input_iterator<f32>) outs(%arg1 : memref<?xf32>)
    return
  }
}

module @iterator_4 {
  func.func @keep_second(%arg0: memref<?xf32>, %arg1: memref<?xi32>, %arg2: memref<?xi32>) {
    %0 = cccl.discard_iterator : !cccl.output_iterator<f32>
    cccl.transform ins(%arg0, %arg1 : memref<?xf32>, memref<?xi32>) outs(%0, %arg2 : !cccl.output_iterator<f32>, memref<?xi32>)
    return
  }
}

module @iterator_5 {
  cccl.extern @step state(i64) (i64)
  cccl.extern @peek state(i64) () -> f32
  func.func @generate(%arg0: i64, %arg1: memref<?xf32>) {
    %0 = cccl.external_iterator state(%arg0 : i64) advance @step dereference @peek : !cccl.input_iterator<f32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg1 : memref<?xf32>)
    return
  }
}

module @iterator_6 {
  func.func @skip(%arg0: memref<?xf32>, %arg1: index, %arg2: memref<?xf32>) {
    %0 = cccl.offset_iterator %arg0, %arg1 : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg2 : memref<?xf32>)
    return
  }
}

module @iterator_7 {
  func.func @thin(%arg0: memref<?xf32>, %arg1: index, %arg2: memref<?xf32>) {
    %0 = cccl.strided_iterator %arg0, %arg1 : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg2 : memref<?xf32>)
    return
  }
}

module @iterator_8 {
  func.func @flip(%arg0: memref<?xf32>, %arg1: index, %arg2: memref<?xf32>) {
    %0 = cccl.reverse_iterator %arg0, %arg1 : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg2 : memref<?xf32>)
    return
  }
}

module @iterator_9 {
  func.func @gather(%arg0: memref<?xf32>, %arg1: memref<?xi32>, %arg2: memref<?xf32>) {
    %0 = cccl.permutation_iterator %arg0, %arg1 : (memref<?xf32>, memref<?xi32>) -> !cccl.input_iterator<f32>
    cccl.transform ins(%0 : !cccl.input_iterator<f32>) outs(%arg2 : memref<?xf32>)
    return
  }
}

module @iterator_10 {
  func.func @deal(%arg0: index, %arg1: i64, %arg2: memref<?xindex>) {
    %0 = cccl.shuffle_iterator %arg0, %arg1
    cccl.transform ins(%0 : !cccl.input_iterator<index>) outs(%arg2 : memref<?xindex>)
    return
  }
}

module @target attributes {test.target = #cccl.nvvm_target<sm = 90>} {
}
