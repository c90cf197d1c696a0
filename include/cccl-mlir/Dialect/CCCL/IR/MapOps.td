//===- MapOps.td - Algorithms on independent items ---------*- tablegen -*-===//

#ifndef CCCL_MAP_OPS_TD
#define CCCL_MAP_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

def CCCL_TransformOp : CCCL_AlgorithmOp<"transform"> {
  let summary = "Applies an operator to each item";
  let description = [{
    The operator takes an item and gives a result. Without an operator, the item
    is the result.

    ```mlir
    func.func @axpy(%a: f32, %x: tensor<?xf32>, %y: tensor<?xf32>)
        -> tensor<?xf32> {
      %result = cccl.transform ins(%x, %y : tensor<?xf32>, tensor<?xf32>)
          outs(%y : tensor<?xf32>)
        operator (%u: f32, %v: f32) {
          %au = arith.mulf %a, %u : f32
          %sum = arith.addf %au, %v : f32
          cccl.yield %sum : f32
        }
      return %result : tensor<?xf32>
    }
    ```
  }];
  let builders = [OpBuilder<(ins "ValueRange":$inputs, "ValueRange":$outputs), [{
    build($_builder, $_state, getTensorTypes(outputs), inputs, outputs,
          /*shape=*/{}, /*count=*/{}, /*static_shape=*/{}, /*maps=*/{},
          /*backend=*/{});
  }]>];
  let extraClassDeclaration = [{
    SmallVector<Type> getStoredTypes();
    bool canRunInPlace() { return true; }
  }];
}

def CCCL_ForEachOp : CCCL_AlgorithmOp<"for_each"> {
  let summary = "Runs an operator for its effects, once at each index";
  let description = [{
    The operator takes the index and then the item, and gives nothing. There are
    no outputs and no store region. The calls run in any order, or at once.

    ```mlir
    func.func @count_values(%x: memref<?xindex>, %bins: memref<?xi32>) {
      %one = arith.constant 1 : i32
      cccl.for_each ins(%x : memref<?xindex>)
        operator (%i: index, %bin: index) {
          memref.atomic_rmw addi %one, %bins[%bin] : (i32, memref<?xi32>) -> i32
          cccl.yield
        }
      return
    }
    ```
  }];
  let builders = [OpBuilder<(ins "ArrayRef<OpFoldResult>":$shape)>];
  let extraClassDeclaration = [{
    SmallVector<Type> getStoredTypes() { return {}; }
  }];
}

def CCCL_AdjacentDifferenceOp
    : CCCL_AlgorithmOp<"adjacent_difference", [CCCL_Flag<"reverse">]> {
  let summary = "Applies an operator to each item and the one before it";
  let description = [{
    The operator takes an earlier and a later item of a 1-d domain, and gives
    the result at the later one's index, which has the item's types. The first
    result is the first item.

    With `reverse`, "earlier" means nearer to the end.

    ```mlir
    func.func @steps(%x: memref<?xi32>, %out: memref<?xi32>) {
      cccl.adjacent_difference ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
        operator (%earlier: i32, %later: i32) {
          %step = arith.subi %later, %earlier : i32
          cccl.yield %step : i32
        }
      return
    }
    ```
  }];
}

#endif // CCCL_MAP_OPS_TD
