//===- FoldOps.td - Reduce and scan ------------------------*- tablegen -*-===//

#ifndef CCCL_FOLD_OPS_TD
#define CCCL_FOLD_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

class CCCL_FoldOp<string mnemonic, list<CCCL_Clause> ownClauses>
    : CCCL_AlgorithmOp<mnemonic, ownClauses # [
        CCCL_AlongClause, CCCL_KeysClause, CCCL_TableClause<"segments">,
        CCCL_InitClause]> {
  code commonDeclaration = [{
    DenseI64ArrayAttr getLineDimsAttr() { return getAlongAttr(); }
    unsigned getNumKeys() { return getKeys().value_or(0); }
    /// The item's types, after those of its keys.
    SmallVector<Type> getAccumulatorTypes() {
      return llvm::to_vector(
          llvm::drop_begin(detail::getItemTypes(*this), getNumKeys()));
    }
  }];
}

def CCCL_ReduceOp : CCCL_FoldOp<"reduce", [CCCL_Flag<"commutative">,
                                           CCCL_OutCountClause]> {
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

    One of three clauses divides the items into groups. Each group is reduced
    alone, and starts from `init`.

    | Clause | Groups | Results |
    |---|---|---|
    | `along [1]` | the lines that span those dimensions | the other dimensions |
    | `segments(...)` | ranges of a 1-d domain, which may overlap | one for each segment |
    | `keys 1` | runs in which that many first values of the item are equal | the run's first keys and its total; `out_count` gets how many |

    ```mlir
    func.func @row_sums(%x: memref<?x?xf32>, %sums: memref<?xf32>,
                        %add: !cccl.operator<(f32, f32) -> f32>) {
      cccl.reduce along [1] ins(%x : memref<?x?xf32>) outs(%sums : memref<?xf32>)
        using(%add : !cccl.operator<(f32, f32) -> f32>)
      return
    }
    func.func @ragged_sums(%x: memref<?xf32>, %offsets: memref<?xi64>,
                           %sums: memref<?xf32>,
                           %add: !cccl.operator<(f32, f32) -> f32>) {
      cccl.reduce segments(%offsets : memref<?xi64>) ins(%x : memref<?xf32>)
          outs(%sums : memref<?xf32>)
        using(%add : !cccl.operator<(f32, f32) -> f32>)
      return
    }
    func.func @run_sums(%k: memref<?xi32>, %x: memref<?xf32>,
                        %keys: memref<?xi32>, %sums: memref<?xf32>,
                        %runs: memref<i64>,
                        %add: !cccl.operator<(f32, f32) -> f32>) {
      cccl.reduce keys 1 ins(%k, %x : memref<?xi32>, memref<?xf32>)
          outs(%keys, %sums : memref<?xi32>, memref<?xf32>)
          out_count(%runs : memref<i64>)
        using(%add : !cccl.operator<(f32, f32) -> f32>)
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    ResultSpace getResultSpace();
    Value emitResultLength(OpBuilder &) { return getTableLength(); }
    bool maySkipResults() { return getInit().empty() || getTableCount(); }

    /// Whether the operator is declared commutative, or each of its results is
    /// one commutative op on an earlier value or field and the matching later
    /// one, or a struct of those.
    bool isCommutative();
  }];
}

def CCCL_ScanOp : CCCL_FoldOp<"scan", [CCCL_Flag<"exclusive">,
                                       CCCL_Flag<"reverse">]> {
  let summary = "Combines each prefix of the items";
  let description = [{
    The accumulator, operator and `init` are those of `cccl.reduce`. The result
    at an index combines `init`, the items before it in row-major order, and,
    unless the scan is `exclusive`, its own item. An exclusive scan with no
    `init` has no first result, and leaves that element as it was.

    A `reverse` scan starts at the last item. "Earlier" then means nearer to the
    end.

    With `along`, `segments` or `keys`, each group is scanned alone, and starts
    from `init`. Segments must not overlap. Keys are not stored.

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
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes() { return getAccumulatorTypes(); }
    bool canRunInPlace() { return true; }
    bool maySkipResults() {
      return hasTable() || (getExclusive() && getInit().empty());
    }
  }];
}

#endif // CCCL_FOLD_OPS_TD
