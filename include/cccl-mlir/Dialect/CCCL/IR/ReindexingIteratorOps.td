//===- ReindexingIteratorOps.td - Reordering iterators -----*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_REINDEXINGITERATOROPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_REINDEXINGITERATOROPS_TD

include "cccl-mlir/Dialect/CCCL/IR/IteratorOps.td"

// An iterator that accesses its base at the index that `mapIndex` emits. That
// is never folded to the item's index, at which a base must match the domain.
class CCCL_ReindexingOp<string mnemonic> : CCCL_AdaptorOp<mnemonic> {
  let extraClassDeclaration = [{
    Value mapIndex(OpBuilder &b, Value index, ReadFn readBase);
  }];
  let extraClassDefinition = [{
    SmallVector<Value> $cppClass::read(OpBuilder &b, Value index,
                                       ReadFn readBase) {
      return readBase(getBase(), mapIndex(b, index, readBase));
    }
    void $cppClass::write(OpBuilder &b, Value index, ValueRange values,
                          ReadFn readBase, WriteFn writeBase) {
      writeBase(getBase(), mapIndex(b, index, readBase), values);
    }
  }];
}

def CCCL_OffsetIteratorOp : CCCL_ReindexingOp<"offset_iterator"> {
  let summary = "Accesses `base[index + offset]`";
  let description = [{
    The offset is at least 0, and at most the length of the base.

    ```mlir
    func.func @skip(%x: memref<?xf32>, %k: index, %out: memref<?xf32>) {
      %items = cccl.offset_iterator %x, %k
          : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
      cccl.transform ins(%items : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_ArrayOrIterator:$base, Index:$offset);
}

def CCCL_StridedIteratorOp : CCCL_ReindexingOp<"strided_iterator"> {
  let summary = "Accesses `base[index * stride]`";
  let description = [{
    The stride is at least 1.

    ```mlir
    func.func @thin(%x: memref<?xf32>, %k: index, %out: memref<?xf32>) {
      %items = cccl.strided_iterator %x, %k
          : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
      cccl.transform ins(%items : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_ArrayOrIterator:$base, Index:$stride);
}

def CCCL_ReverseIteratorOp : CCCL_ReindexingOp<"reverse_iterator"> {
  let summary = "Accesses `base[length - 1 - index]`";
  let description = [{
    The length is at most that of the base, which may have no end.

    ```mlir
    func.func @flip(%x: memref<?xf32>, %n: index, %out: memref<?xf32>) {
      %items = cccl.reverse_iterator %x, %n
          : (memref<?xf32>, index) -> !cccl.input_iterator<f32>
      cccl.transform ins(%items : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_ArrayOrIterator:$base, Index:$length);
}

def CCCL_PermutationIteratorOp : CCCL_ReindexingOp<"permutation_iterator"> {
  let summary = "Accesses `base[indices[index]]`: a gather or a scatter";
  let description = [{
    `indices` gives one signed integer at each index. They need not be distinct,
    and must be in range, which only checked mode verifies.

    ```mlir
    func.func @gather(%x: memref<?xf32>, %i: memref<?xi32>, %out: memref<?xf32>) {
      %items = cccl.permutation_iterator %x, %i
          : (memref<?xf32>, memref<?xi32>) -> !cccl.input_iterator<f32>
      cccl.transform ins(%items : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_ArrayOrIterator:$base, CCCL_Source:$indices);
}

def CCCL_ShuffleIteratorOp
    : CCCL_InputIteratorOp<"shuffle_iterator", ["emitLength"]> {
  let summary = "Gives each index below `length` once, in a random order";
  let description = [{
    The order depends only on the length and the seed, and takes no memory. It is
    not meant to be hard to predict.

    ```mlir
    func.func @deal(%n: index, %seed: i64, %out: memref<?xindex>) {
      %order = cccl.shuffle_iterator %n, %seed
      cccl.transform ins(%order : !cccl.input_iterator<index>)
          outs(%out : memref<?xindex>)
      return
    }
    ```
  }];
  let arguments = (ins Index:$length, I64:$seed);
  let assemblyFormat = "$length `,` $seed attr-dict";
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_REINDEXINGITERATOROPS_TD
