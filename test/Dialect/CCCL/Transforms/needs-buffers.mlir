// RUN: cccl-opt %s --split-input-file --verify-diagnostics --cccl-insert-table-checks
// RUN: cccl-opt %s --split-input-file --verify-diagnostics --cccl-insert-index-checks
// RUN: cccl-opt %s --split-input-file --verify-diagnostics --cccl-decompose

func.func @no_table_length(%x: memref<4xi32>, %offsets: memref<?xi32>) {
  // expected-error @below {{is not in normal form; run 'cccl-normalize' first}}
  cccl.sort by [signed] segments(%offsets : memref<?xi32>) ins(%x : memref<4xi32>)
      outs(%x : memref<4xi32>) shape(4)
    table (%i: index, %v: i32) { cccl.yield %v : i32 }
    load (%i: index, %v: i32) { cccl.yield %v : i32 }
    store (%i: index, %v: i32) { cccl.write %v : i32 }
  return
}

// -----

func.func @no_bins(%x: memref<4xindex>, %out: memref<?xindex>, %n: index) {
  // expected-error @below {{is not in normal form; run 'cccl-normalize' first}}
  cccl.histogram table_length(%n) ins(%x : memref<4xindex>) outs(%out : memref<?xindex>) shape(4)
    table (%i: index) { cccl.yield %i : index }
    load (%i: index, %v: index) { cccl.yield %v : index }
    store (%bin: index, %tally: index) { cccl.write %tally : index }
  return
}

// -----

func.func @table_is_a_tensor(%x: memref<4xi32>, %offsets: tensor<?xi32>, %n: index) {
  // expected-error @below {{works on tensors; run 'one-shot-bufferize' first}}
  cccl.sort by [signed] segments(%offsets : tensor<?xi32>) table_length(%n) ins(%x : memref<4xi32>)
      outs(%x : memref<4xi32>) shape(4)
    table (%i: index, %v: i32) { cccl.yield %v : i32 }
    load (%i: index, %v: i32) { cccl.yield %v : i32 }
    store (%i: index, %v: i32) { cccl.write %v : i32 }
  return
}
