// RUN: cccl-opt %s --split-input-file --verify-diagnostics

func.func @along_past_rank(%m: memref<?x?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{must run along increasing dimensions of its 2-d domain, but has 2}}
  cccl.reduce along [2] ins(%m : memref<?x?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_negative(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{must run along increasing dimensions of its 1-d domain, but has -1}}
  cccl.scan along [-1] ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_unordered(%m: memref<?x?xf32>, %total: memref<f32>) {
  // expected-error @below {{must run along increasing dimensions of its 2-d domain, but has 0}}
  cccl.reduce along [1, 0] ins(%m : memref<?x?xf32>) outs(%total : memref<f32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_repeated(%m: memref<?x?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{must run along increasing dimensions of its 2-d domain, but has 1}}
  cccl.reduce along [1, 1] ins(%m : memref<?x?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_output_rank(%m: memref<?x?xf32>) {
  // expected-error @below {{output 0 has rank 2, but is written with 1 indices}}
  cccl.reduce along [1] ins(%m : memref<?x?xf32>) outs(%m : memref<?x?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_output_length(%fixed: memref<2x3xf32>, %three: memref<3xf32>) {
  // expected-error @below {{output 0 has length 3 in dimension 0, but the domain has 2}}
  cccl.reduce along [1] ins(%fixed : memref<2x3xf32>) outs(%three : memref<3xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @along_and_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{may have only one of 'along', 'keys' and 'segments'}}
  cccl.scan along [0] keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @keys_and_segments(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{may have only one of 'along', 'keys' and 'segments'}}
  cccl.scan keys 1 segments(%k : memref<?xi32>) ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @segments_of_matrix(%k: memref<?xi32>, %m: memref<?x?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has segments, which need a 1-d domain, but the domain has rank 2}}
  cccl.reduce segments(%k : memref<?xi32>) ins(%m : memref<?x?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @float_offsets(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{segments must be one or two integers each, but are f32}}
  cccl.reduce segments(%x : memref<?xf32>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @boolean_offsets(%flags: memref<?xi1>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{segments must be one or two integers each, but are i1}}
  cccl.reduce segments(%flags : memref<?xi1>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @three_offsets(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{segments must be one or two integers each, but are (i32, i32, i32)}}
  cccl.reduce segments(%k, %k, %k : memref<?xi32>, memref<?xi32>, memref<?xi32>)
      ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @empty_entry(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{segments must be one or two integers each, but are nothing}}
  cccl.reduce ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
    table (%j: index) { cccl.yield }
  return
}

// -----

func.func @table_rank(%k: memref<?xi32>, %grid: memref<?x?xi32>, %x: memref<?xf32>,
                      %y: memref<?xf32>) {
  // expected-error @below {{table operand 1 has rank 2, but a table is 1-d}}
  cccl.reduce segments(%k, %grid : memref<?xi32>, memref<?x?xi32>) ins(%x : memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @output_iterator_as_table(%sink: !cccl.output_iterator<f32>, %x: memref<?xf32>,
                                    %y: memref<?xf32>) {
  // expected-error @below {{must be variadic of ranked tensor or strided memref of elements or input iterator}}
  cccl.reduce segments(%sink : !cccl.output_iterator<f32>) ins(%x : memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @length_of_no_table(%x: memref<?xf32>, %y: memref<?xf32>, %n: index) {
  // expected-error @below {{has a size for a table, but no table}}
  cccl.scan table_length(%n) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @count_of_no_table(%c: memref<i64>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has a size for a table, but no table}}
  cccl.scan table_count(%c : memref<i64>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @table_count_type(%k: memref<?xi32>, %total: memref<f32>, %x: memref<?xf32>,
                            %y: memref<?xf32>) {
  // expected-error @below {{must be 0-d array of i32, i64 or index}}
  cccl.scan segments(%k : memref<?xi32>) table_count(%total : memref<f32>) ins(%x : memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @table_terminator(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{table must end with 'cccl.yield'}}
  cccl.reduce ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
    table (%j: index) { cccl.write %j : index }
  return
}

// -----

func.func @table_arguments(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{table must take the index and the table's elements, (index, i32), but takes i32}}
  cccl.reduce segments(%k : memref<?xi32>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
    table (%v: i32) { cccl.yield %v : i32 }
  return
}

// -----

func.func @repeated_table(%x: memref<?xf32>, %y: memref<?xf32>) {
  cccl.reduce ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    table (%j: index) { cccl.yield %j : index }
    // expected-error @below {{'table' repeats a region that the op already has}}
    table (%j: index) { cccl.yield %j : index }
  return
}

// -----

func.func @zero_keys(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{attribute 'keys' failed to satisfy constraint}}
  cccl.scan keys 0 ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @too_many_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has 3 keys, but the item is (i32, f32)}}
  cccl.scan keys 3 ins(%k, %x : memref<?xi32>, memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @keys_past_32_bits(%x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has 4294967296 keys, but the item is f32}}
  cccl.scan keys 4294967296 ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @only_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{has nothing to combine in the item (i32, f32)}}
  cccl.scan keys 2 ins(%k, %x : memref<?xi32>, memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @init_has_no_keys(%i: i32, %f: f32, %k: memref<?xi32>, %x: memref<?xf32>,
                            %y: memref<?xf32>) {
  // expected-error @below {{init is (i32, f32), but the accumulator is f32}}
  cccl.scan keys 1 init(%i, %f : i32, f32) ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @reduce_stores_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes (i32, f32), but its outputs hold f32}}
  cccl.reduce keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>) outs(%y : memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @scan_stores_no_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>) {
  // expected-error @below {{writes f32, but its outputs hold (i32, f32)}}
  cccl.scan keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>)
      outs(%k, %y : memref<?xi32>, memref<?xf32>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}

// -----

func.func @out_count_without_keys(%k: memref<?xi32>, %x: memref<?xf32>, %y: memref<?xf32>,
                                  %c: memref<i64>) {
  // expected-error @below {{gives 0 counts, but has 1 in 'out_count'}}
  cccl.reduce segments(%k : memref<?xi32>) ins(%x : memref<?xf32>) outs(%y : memref<?xf32>)
      out_count(%c : memref<i64>)
    operator (%a: f32, %b: f32) { cccl.yield %b : f32 }
  return
}
