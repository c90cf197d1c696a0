//===- FoldOps.td - Reduce and scan ------------------------*- tablegen -*-===//

#ifndef CCCL_FOLD_OPS_TD
#define CCCL_FOLD_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

class CCCL_FoldOp<string mnemonic, dag flags, string flagClauses>
    : CCCL_AlgorithmOp<mnemonic,
        !con((ins Variadic<CCCL_ElementOrArray>:$init), flags),
        flagClauses # "`init` `(` $init `:` type($init) `)` |">;

def CCCL_ReduceOp : CCCL_FoldOp<"reduce", (ins UnitAttr:$commutative),
                                "`commutative` $commutative |"> {
  let summary = "Combines all items into one";
  let description = [{
    The item is the accumulator. The operator takes an earlier and a later
    accumulator, and must be associative. Items are combined in row-major order,
    unless the operator is declared `commutative` or seen to be.

    `init` has a scalar or a 0-d array for each value of the accumulator, and
    comes before the first item. The outputs are 0-d. With no `init` and no
    items they keep their values.

    ```mlir
    func.func @sum(%x: tensor<?xf32>) -> tensor<f32> {
      %zero = arith.constant 0.0 : f32
      %empty = tensor.empty() : tensor<f32>
      %sum = cccl.reduce init(%zero : f32) ins(%x : tensor<?xf32>)
          outs(%empty : tensor<f32>)
        operator (%a: f32, %b: f32) {
          %ab = arith.addf %a, %b : f32
          cccl.yield %ab : f32
        }
      return %sum : tensor<f32>
    }
    ```
  }];
  let extraClassDeclaration = [{
    unsigned getResultRank() { return 0; }
    bool canRunInPlace() { return false; }
    bool maySkipResults() { return getInit().empty(); }

    /// Whether the operator is declared commutative, or each of its results is
    /// one commutative op on an earlier value and the matching later one.
    bool isCommutative();
  }];
}

def CCCL_ScanOp : CCCL_FoldOp<"scan", (ins UnitAttr:$exclusive,
                                           UnitAttr:$reverse),
                              "`exclusive` $exclusive | `reverse` $reverse |"> {
  let summary = "Combines each prefix of the items";
  let description = [{
    The accumulator, operator and `init` are those of `cccl.reduce`. The result
    at an index combines `init`, the items before it in row-major order, and,
    unless the scan is `exclusive`, its own item. An exclusive scan with no
    `init` has no first result, and leaves that element as it was.

    A `reverse` scan starts at the last item. "Earlier" then means nearer to the
    end.

    ```mlir
    func.func @running_maximum(%x: memref<?xi32>) {
      cccl.scan ins(%x : memref<?xi32>) outs(%x : memref<?xi32>)
        operator (%a: i32, %b: i32) {
          %max = arith.maxsi %a, %b : i32
          cccl.yield %max : i32
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    bool maySkipResults() { return getExclusive() && getInit().empty(); }
  }];
}

#endif // CCCL_FOLD_OPS_TD
