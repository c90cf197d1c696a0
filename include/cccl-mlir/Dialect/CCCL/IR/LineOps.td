//===- LineOps.td - Maps that see a whole line -------------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_LINEOPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_LINEOPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

def CCCL_LineTransformOp
    : CCCL_AlgorithmOp<"line_transform", [CCCL_AlongClause]> {
  let summary = "A transform whose operator may use totals of the item's line";
  let description = [{
    The operator takes the indices and the item, and gives the result. In it,
    `cccl.all_reduce` combines a value of every item of the line, which spans
    the dimensions that `along` names, or else all.

    The load and the operator may run any number of times for an item. A native
    kernel reads a line once if it fits in a block's registers.

    ```mlir
    func.func @shares_of_row(%x: memref<?x?xf32>, %out: memref<?x?xf32>) {
      cccl.line_transform along [1] ins(%x : memref<?x?xf32>)
          outs(%out : memref<?x?xf32>)
        operator (%i: index, %j: index, %v: f32) {
          %total = cccl.all_reduce %v : f32 operator (%a: f32, %b: f32) {
            %sum = arith.addf %a, %b : f32
            cccl.yield %sum : f32
          }
          %share = arith.divf %v, %total : f32
          cccl.yield %share : f32
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    DenseI64ArrayAttr getLineDimsAttr() { return getAlongAttr(); }
    SmallVector<Type> getStoredTypes();
  }];
}

def CCCL_AllReduceOp : CCCL_Op<"all_reduce", [
    HasParent<"LineTransformOp">, RecursiveMemoryEffects,
    RangedTypesMatchWith<"has a total for each value", "values", "totals",
                         "$_self">,
    DeclareOpInterfaceMethods<RegionBranchOpInterface>]> {
  let summary = "Combines a value of each item of a line";
  let description = [{
    It stands directly in the operator of a `cccl.line_transform`, and gives
    each item of the line the same totals. Its own operator takes two
    accumulators, and must be associative and commutative. It may use only
    values from outside the `cccl.line_transform`, and what ops without effects
    make of those.

    ```mlir
    func.func @distance_from_least(%x: memref<?xi32>, %out: memref<?xi32>) {
      cccl.line_transform ins(%x : memref<?xi32>) outs(%out : memref<?xi32>)
        operator (%i: index, %v: i32) {
          %least = cccl.all_reduce %v : i32 operator (%a: i32, %b: i32) {
            %min = arith.minsi %a, %b : i32
            cccl.yield %min : i32
          }
          %distance = arith.subi %v, %least : i32
          cccl.yield %distance : i32
        }
      return
    }
    ```
  }];
  let arguments = (ins Variadic<CCCL_Element>:$values);
  let results = (outs Variadic<CCCL_Element>:$totals);
  let regions = (region SizedRegion<1>:$operator_region);
  let assemblyFormat = [{
    $values attr-dict `:` type($values)
    `operator` `` custom<RegionWithArguments>($operator_region)
  }];
  let extraClassDeclaration = [{
    /// The ops of the enclosing operator that this one needs, in their order.
    /// Fails if one of them may differ from item to item.
    FailureOr<SmallVector<Operation *>> getSharedSteps();
  }];
  let hasRegionVerifier = 1;
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_LINEOPS_TD
