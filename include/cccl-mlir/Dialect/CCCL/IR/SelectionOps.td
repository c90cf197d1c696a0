//===- SelectionOps.td - Algorithms that compact -----------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_SELECTIONOPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_SELECTIONOPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

// These keep the row-major order of the items, and fill 1-d outputs from the
// front.
class CCCL_SelectionOp<string mnemonic, list<CCCL_Clause> ownClauses = []>
    : CCCL_AlgorithmOp<mnemonic, ownClauses # [CCCL_OutCountClause]> {
  code commonDeclaration = [{
    ResultSpace getResultSpace() { return ResultSpace::Compacted; }
  }];
}

def CCCL_SelectOp : CCCL_SelectionOp<"select"> {
  let summary = "Keeps the items for which a predicate holds";
  let description = [{
    The operator takes the item and gives an `i1`. Without an operator, the last
    value of the item is an integer flag, which is not stored, and the item is
    kept unless the flag is zero.

    ```mlir
    func.func @positive(%x: tensor<?xf32>, %out: tensor<?xf32>)
        -> (tensor<?xf32>, tensor<index>) {
      %zero = arith.constant 0.0 : f32
      %empty = tensor.empty() : tensor<index>
      %kept, %count = cccl.select ins(%x : tensor<?xf32>)
          outs(%out : tensor<?xf32>) out_count(%empty : tensor<index>)
        operator (%v: f32) {
          %keep = arith.cmpf ogt, %v, %zero : f32
          cccl.yield %keep : i1
        }
      return %kept, %count : tensor<?xf32>, tensor<index>
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes();
  }];
}

def CCCL_PartitionOp : CCCL_SelectionOp<"partition"> {
  let summary = "Divides the items into two or three parts";
  let description = [{
    The operator takes the item and gives one or two `i1`s. An item goes to the
    part of the first that is true, or else to the last part. Without an
    operator there are two parts, and a flag as in `cccl.select`.

    The outputs hold an item of each part in turn. `out_count` gets the sizes of
    as many parts as it has arrays. A store region takes the index within the
    part, the number of the part as an `index`, and the item.

    ```mlir
    func.func @around(%pivot: i32, %x: memref<?xi32>, %less: memref<?xi32>,
                      %same: memref<?xi32>, %more: memref<?xi32>,
                      %m: memref<i64>, %n: memref<i64>) {
      cccl.partition ins(%x : memref<?xi32>)
          outs(%less, %same, %more : memref<?xi32>, memref<?xi32>, memref<?xi32>)
          out_count(%m, %n : memref<i64>, memref<i64>)
        operator (%v: i32) {
          %first = arith.cmpi slt, %v, %pivot : i32
          %second = arith.cmpi eq, %v, %pivot : i32
          cccl.yield %first, %second : i1, i1
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes();
    unsigned getNumParts();
  }];
}

def CCCL_UniqueOp : CCCL_SelectionOp<"unique", [CCCL_KeysClause]> {
  let summary = "Keeps the first item of each run of equal keys";
  let description = [{
    `keys` says how many first values of the item are compared, which by default
    is all. An operator replaces that comparison: it takes the keys of two
    neighbours, the earlier first, and gives true if the later one is dropped.

    ```mlir
    func.func @first_of_each(%k: memref<?xi32>, %v: memref<?xf32>,
                             %keys: memref<?xi32>, %values: memref<?xf32>,
                             %count: memref<i64>) {
      cccl.unique keys 1 ins(%k, %v : memref<?xi32>, memref<?xf32>)
          outs(%keys, %values : memref<?xi32>, memref<?xf32>)
          out_count(%count : memref<i64>)
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    unsigned getNumKeys() {
      return getKeys().value_or(detail::getItemTypes(*this).size());
    }
  }];
}

def CCCL_RunLengthEncodeOp : CCCL_SelectionOp<"run_length_encode"> {
  let summary = "Gives the first item and the length of each run of equal items";
  let description = [{
    There is no operator. The length is an `index`.

    ```mlir
    func.func @encode(%x: memref<?xf32>, %values: memref<?xf32>,
                      %lengths: memref<?xi32>, %runs: memref<i64>) {
      cccl.run_length_encode ins(%x : memref<?xf32>)
          outs(%values, %lengths : memref<?xf32>, memref<?xi32>)
          out_count(%runs : memref<i64>)
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes();
    bool storesIndex() { return true; }
  }];
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_SELECTIONOPS_TD
