//===- HistogramOps.td - Algorithms that fill bins ---------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_HISTOGRAMOPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_HISTOGRAMOPS_TD

include "cccl-mlir/Dialect/CCCL/IR/AlgorithmBase.td"

// These give one result for each bin.
class CCCL_BinningOp<string mnemonic, list<CCCL_Clause> ownClauses>
    : CCCL_AlgorithmOp<mnemonic,
                       ownClauses # [CCCL_ResultLengthClause<"bins">]> {
  code commonDeclaration = [{
    ResultSpace getResultSpace() { return ResultSpace::OwnLength; }
    Value emitResultLength(OpBuilder &) { return getResultLength(); }
  }];
}

def CCCL_HistogramOp : CCCL_BinningOp<"histogram", [
    CCCL_Clause<(ins UnitAttr:$is_unsigned), "`unsigned` $is_unsigned">,
    CCCL_Clause<(ins Variadic<CCCL_Element>:$range),
                "`range` `(` $range `:` type($range) `)`">,
    CCCL_TableClause<"edges">]> {
  let summary = "Counts the items in each bin";
  let description = [{
    The item is one integer or float, and the result for a bin is an `index`.
    There is no operator. A bin holds its lower bound but not its upper, and an
    item that is in no bin, such as NaN, is ignored.

    `range(%lower, %upper)` divides a range into even bins, as many as `bins`
    says or the outputs have, and fewer than 2^31. `edges` gives the bounds of
    the bins, which must not decrease.

    The bounds have the item's type, or a wider one of the same kind. Integers
    are signed unless the op says `unsigned`, and are binned exactly. A float
    `x` in range goes to bin `(x - lower) * (bins / (upper - lower))`, computed
    in the bounds' type but at least `f32`, or to the last if that is past it.

    ```mlir
    func.func @brightness(%pixels: memref<?x?xi8>, %counts: memref<256xi32>) {
      %lower = arith.constant 0 : i32
      %upper = arith.constant 256 : i32
      cccl.histogram unsigned range(%lower, %upper : i32, i32)
          ins(%pixels : memref<?x?xi8>) outs(%counts : memref<256xi32>)
      return
    }
    func.func @uneven(%x: memref<?xf32>, %edges: memref<?xf32>,
                      %counts: memref<?xi64>) {
      cccl.histogram edges(%edges : memref<?xf32>) ins(%x : memref<?xf32>)
          outs(%counts : memref<?xi64>)
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes() {
      return {IndexType::get(getContext())};
    }
    bool storesIndex() { return true; }
  }];
}

def CCCL_ReduceByIndexOp
    : CCCL_BinningOp<"reduce_by_index", [CCCL_InitClause]> {
  let summary = "Combines the items that name the same bin";
  let description = [{
    The item is a bin, as a signed integer, and then an accumulator. An item
    whose bin is out of range is ignored. The operator must be associative and
    commutative: the order of combining is not fixed, so a float result may
    differ from run to run.

    Each bin starts from `init`. Without `init`, a bin that has no item keeps
    its value.

    ```mlir
    func.func @weighted_bincount(%bins: memref<?xi32>, %weights: memref<?xf32>,
                                 %totals: memref<?xf32>) {
      %zero = arith.constant 0.0 : f32
      cccl.reduce_by_index init(%zero : f32)
          ins(%bins, %weights : memref<?xi32>, memref<?xf32>)
          outs(%totals : memref<?xf32>)
        operator (%a: f32, %b: f32) {
          %ab = arith.addf %a, %b : f32
          cccl.yield %ab : f32
        }
      return
    }
    ```
  }];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Type> getStoredTypes() {
      return llvm::to_vector(llvm::drop_begin(detail::getItemTypes(*this)));
    }
    bool maySkipResults() { return getInit().empty(); }
  }];
}

def CCCL_TallyOp : CCCL_Op<"tally"> {
  let summary = "Adds one to a bin, by the end of the algorithm around it";
  let description = [{
    An index that is out of range is ignored. Nothing in the algorithm may read
    the bins. So if there is a static number of them, up to 4096, each block of
    a native kernel counts in shared memory, in 32 bits.

    ```mlir
    func.func @sum_and_count(%x: memref<?xindex>, %sum: memref<index>,
                             %bins: memref<256xi32>) {
      cccl.reduce ins(%x : memref<?xindex>) outs(%sum : memref<index>)
        load (%i: index, %v: index) {
          cccl.tally %bins[%v] : memref<256xi32>
          cccl.yield %v : index
        }
        operator (%a: index, %b: index) {
          %ab = arith.addi %a, %b : index
          cccl.yield %ab : index
        }
      return
    }
    ```
  }];
  let arguments = (ins Arg<MemRefRankOf<[I32, I64], [1]>, "",
                           [MemRead, MemWrite]>:$bins,
                       Index:$index);
  let assemblyFormat = "$bins `[` $index `]` attr-dict `:` type($bins)";
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_HISTOGRAMOPS_TD
