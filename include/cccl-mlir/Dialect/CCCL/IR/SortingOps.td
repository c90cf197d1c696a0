//===- SortingOps.td - Algorithms that compare keys --------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_SORTINGOPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_SORTINGOPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

class CCCL_OrderedOp<string mnemonic, list<CCCL_Clause> ownClauses>
    : CCCL_AlgorithmOp<mnemonic, [CCCL_OrderingClause] # ownClauses>;

def CCCL_BitsClause : CCCL_Clause<(ins Variadic<Index>:$bits),
                                  "`bits` `(` $bits `)`">;

def CCCL_SortOp : CCCL_OrderedOp<"sort", [
    CCCL_BitsClause, CCCL_AlongClause, CCCL_TableClause<"segments">]> {
  let summary = "Sorts the items by their keys, keeping equal ones in order";
  let description = [{
    The first values of an item are its keys, and the rest are payloads.

    | Given | The keys | They compare |
    |---|---|---|
    | `by [...]` | one for each entry | as the [ordering](CCCLAttrs.td) says |
    | `by [...]` and an operator | what this decomposer takes | as the ordering says of what it gives |
    | an operator | what this comparator takes, of each of two items | it gives true if the first must come before the second |

    A comparator must be a strict weak order. If it is not, the sort ends and
    stays in bounds, but may lose or repeat items. One that is a single `<` or
    `>` becomes an ordering.

    `bits(%begin, %end)` compares only that range of the bits which the ordering
    makes of the keys. Bit 0 is the lowest of the last key. A signed key has its
    sign bit flipped, and a float all its bits if it is negative.

    By default all items are sorted together, in row-major order. `along` and
    `segments` are those of `cccl.scan`.

    ```mlir
    func.func @argsort(%x: memref<?xf32>, %sorted: memref<?xf32>,
                       %order: memref<?xindex>) {
      cccl.sort by [float] ins(%x : memref<?xf32>)
          outs(%sorted, %order : memref<?xf32>, memref<?xindex>)
        load (%i: index, %v: f32) {
          cccl.yield %v, %i : f32, index
        }
      return
    }
    func.func @sort_rows_by_magnitude(%x: memref<?x?xi32>) {
      cccl.sort along [1] ins(%x : memref<?x?xi32>) outs(%x : memref<?x?xi32>)
        operator (%a: i32, %b: i32) {
          %m = math.absi %a : i32
          %n = math.absi %b : i32
          %less = arith.cmpi ult, %m, %n : i32
          cccl.yield %less : i1
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    DenseI64ArrayAttr getLineDimsAttr() { return getAlongAttr(); }
    bool canRunInPlace() { return true; }
    bool maySkipResults() { return hasTable(); }
  }];
}

def CCCL_TopKOp : CCCL_OrderedOp<"top_k", [CCCL_ResultLengthClause<"k">]> {
  let summary = "Gives the first `k` results of a sort, without sorting the rest";
  let description = [{
    It needs an ordering, and may have a decomposer. By default `k` is the
    length of the outputs. It is at most the number of items, but if a `count`
    is less, there are only that many results.

    ```mlir
    func.func @largest(%x: memref<?xf32>, %values: memref<10xf32>,
                       %positions: memref<10xindex>) {
      cccl.top_k by [float descending] ins(%x : memref<?xf32>)
          outs(%values, %positions : memref<10xf32>, memref<10xindex>)
        load (%i: index, %v: f32) {
          cccl.yield %v, %i : f32, index
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    ResultSpace getResultSpace() { return ResultSpace::OwnLength; }
    Value emitResultLength(OpBuilder &) { return getResultLength(); }
    bool maySkipResults() { return getCount() != nullptr; }
  }];
}

def CCCL_MergeOp : CCCL_OrderedOp<"merge", [CCCL_TableClause<"with">]> {
  let summary = "Merges two sorted sequences";
  let description = [{
    The items, of a 1-d domain, and the table's entries have the same types, and
    compare as in `cccl.sort`. An item comes before an equal entry. If either is
    not sorted, the op stays in bounds, but may lose or repeat items.

    ```mlir
    func.func @merge(%a: memref<?xi32>, %b: memref<?xi32>, %out: memref<?xi32>) {
      cccl.merge by [signed] ins(%a : memref<?xi32>) with(%b : memref<?xi32>)
          outs(%out : memref<?xi32>)
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    ResultSpace getResultSpace() { return ResultSpace::OwnLength; }
    Value emitResultLength(OpBuilder &b);
    bool maySkipResults() { return getCount() || getTableCount(); }
    bool holdsBounds() { return false; }
  }];
}

def CCCL_SearchOp : CCCL_OrderedOp<"search", [CCCL_Flag<"upper">,
                                              CCCL_TableClause<"within">]> {
  let summary = "Finds the lower or upper bound of each item in a sorted table";
  let description = [{
    The items and the table's entries are keys of the same types, and compare as
    in `cccl.sort`. The result is an `index`: the number of entries that come
    before the item or, with `upper`, that do not come after it.

    ```mlir
    func.func @digitize(%x: memref<?xf32>, %edges: memref<?xf32>,
                        %bins: memref<?xi32>) {
      cccl.search upper by [float] ins(%x : memref<?xf32>)
          within(%edges : memref<?xf32>) outs(%bins : memref<?xi32>)
      return
    }
    ```
  }];
  let extraClassDeclaration = [{
    SmallVector<Type> getStoredTypes() {
      return {IndexType::get(getContext())};
    }
    bool storesIndex() { return true; }
    bool holdsBounds() { return false; }
  }];
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_SORTINGOPS_TD
