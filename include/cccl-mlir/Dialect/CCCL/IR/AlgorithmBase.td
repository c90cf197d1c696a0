//===- AlgorithmBase.td - What all algorithms share --------*- tablegen -*-===//

#ifndef CCCL_ALGORITHM_BASE_TD
#define CCCL_ALGORITHM_BASE_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.td"
include "cccl-mlir/Dialect/CCCL/IR/CCCLInterfaces.td"
include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def CCCL_Count : Type<And<[
    CCCL_Array.predicate, HasAnyRankOfPred<[0]>,
    SubstLeaves<"$_self", "::mlir::getElementTypeOrSelf($_self)",
                AnyTypeOf<[I32, I64, Index]>.predicate>]>,
    "0-d array of i32, i64 or index">;

//===----------------------------------------------------------------------===//
// Clauses that several algorithms have
//===----------------------------------------------------------------------===//

class CCCL_Clause<dag ownArguments, string ownSyntax,
                  list<Trait> ownTraits = [], bit ownsTable = 0> {
  dag arguments = ownArguments;
  string syntax = ownSyntax;
  list<Trait> traits = ownTraits;
  bit hasTable = ownsTable;
}

class CCCL_Flag<string name>
    : CCCL_Clause<!dag(ins, [UnitAttr], [name]), "`" # name # "` $" # name>;

class CCCL_TableClause<string keyword> : CCCL_Clause<
    (ins Variadic<CCCL_Source>:$table, Optional<Index>:$table_length,
         Optional<CCCL_Count>:$table_count),
    "`" # keyword # "`" # [{ `(` $table `:` type($table) `)`
      | `table_length` `(` $table_length `)`
      | `table_count` `(` $table_count `:` type($table_count) `)` }],
    [CCCL_TableOpInterface], /*ownsTable=*/1>;

class CCCL_ResultLengthClause<string keyword> : CCCL_Clause<
    (ins Optional<Index>:$result_length),
    "`" # keyword # "` `(` $result_length `)`", [CCCL_SizedOpInterface]>;

def CCCL_OutCountClause : CCCL_Clause<
    (ins Variadic<CCCL_Count>:$out_counts),
    "`out_count` `(` $out_counts `:` type($out_counts) `)`",
    [CCCL_CompactingOpInterface]>;

def CCCL_InitClause : CCCL_Clause<
    (ins Variadic<CCCL_ElementOrArray>:$init),
    "`init` `(` $init `:` type($init) `)`">;

def CCCL_AlongClause : CCCL_Clause<
    (ins OptionalAttr<DenseI64ArrayAttr>:$along),
    "`along` custom<Dims>($along)">;

def CCCL_KeysClause : CCCL_Clause<
    (ins OptionalAttr<ConfinedAttr<I64Attr, [IntPositive]>>:$keys),
    "`keys` $keys">;

def CCCL_OrderingClause : CCCL_Clause<
    (ins OptionalAttr<CCCL_OrderingAttr>:$ordering),
    "`by` custom<Ordering>($ordering)", [CCCL_OrderedOpInterface]>;

//===----------------------------------------------------------------------===//
// Algorithms
//===----------------------------------------------------------------------===//

// An algorithm adds its own clauses, and a `verifyRegions` with the rules of
// its operator.
//
// Algorithms are in destination style, but DestinationStyleOpInterface requires
// that each destination is an array, and these may be iterators.
class CCCL_AlgorithmOp<string mnemonic, list<CCCL_Clause> clauses = []>
    : CCCL_Op<mnemonic, !foldl([
        AttrSizedOperandSegments, AutomaticAllocationScope,
        CCCL_AlgorithmOpInterface, InferTypeOpAdaptor, RecursiveMemoryEffects,
        DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
        DeclareOpInterfaceMethods<RegionBranchOpInterface>],
        clauses, all, clause, all # clause.traits)> {
  defvar hasTable = !foldl(0, clauses, any, clause, !or(any, clause.hasTable));

  let arguments = !foldl((ins Variadic<CCCL_Source>:$inputs,
                              Variadic<CCCL_Sink>:$outputs,
                              Variadic<Index>:$shape,
                              Optional<CCCL_Count>:$count,
                              OptionalAttr<DenseI64ArrayAttr>:$static_shape,
                              OptionalAttr<AffineMapArrayAttr>:$maps,
                              OptionalAttr<CCCL_BackendAttr>:$backend),
                         clauses, all, clause, !con(all, clause.arguments));
  let results = (outs Variadic<AnyRankedTensor>:$results);
  let regions = !con(
      (region MaxSizedRegion<1>:$load_region,
              MaxSizedRegion<1>:$operator_region,
              MaxSizedRegion<1>:$store_region),
      !if(hasTable, (region MaxSizedRegion<1>:$table_region), (region)));

  let assemblyFormat = "oilist(" #
    !foldl("", clauses, all, clause, all # clause.syntax # " | ") # [{
        `ins` `(` $inputs `:` type($inputs) `)`
      | `outs` `(` $outputs `:` type($outputs) `)`
      | `shape` `` custom<Shape>($shape, $static_shape)
      | `count` `(` $count `:` type($count) `)`
      | `maps` $maps
      | `backend` `` custom<Backend>($backend))
    attr-dict-with-keyword
    `` custom<Regions>($load_region, $operator_region, $store_region
  }] # !if(hasTable, ", $table_region)", ")");
  let hasRegionVerifier = 1;
  let hasCanonicalizer = 1;

  let extraClassDefinition = [{
    LogicalResult $cppClass::inferReturnTypes(
        MLIRContext *, std::optional<Location>, Adaptor adaptor,
        SmallVectorImpl<Type> &types) {
      detail::inferAlgorithmResults(adaptor, types);
      return success();
    }
    void $cppClass::getEffects(
        SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
      detail::getAlgorithmEffects(*this, effects);
    }
    void $cppClass::getSuccessorRegions(
        RegionBranchPoint, SmallVectorImpl<RegionSuccessor> &successors) {
      detail::getAlgorithmSuccessors(*this, successors);
    }
    void $cppClass::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                                MLIRContext *) {
      detail::populateAlgorithmCanonicalizations(patterns, getOperationName());
    }
  }];
}

// The operands are for the algorithm, and flow to no region or result.
class CCCL_TerminatorOp<string mnemonic, list<Trait> traits = []>
    : CCCL_Op<mnemonic, traits # [
        Pure, Terminator, RegionBranchTerminatorOpInterface]> {
  code commonDeclaration = [{
    MutableOperandRange getMutableSuccessorOperands(RegionSuccessor) {
      return MutableOperandRange(*this, /*start=*/0, /*length=*/0);
    }
  }];
  let extraClassDeclaration = commonDeclaration;
}

def CCCL_YieldOp : CCCL_TerminatorOp<"yield"> {
  let summary = "Ends a load, an operator, a table or a lambda";
  let arguments = (ins Variadic<CCCL_Element>:$values);
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
  let hasVerifier = 1;
}

def CCCL_WriteOp : CCCL_TerminatorOp<"write", [AttrSizedOperandSegments]> {
  let summary = "Ends a store region";
  let description = [{
    Gives one value for each element of the outputs. A value goes to the index
    of the result, unless it names another, and only where its mask is true. If
    several values go to one index, one of them is kept. The values for one
    iterator share an index and a mask.

    ```mlir
    func.func @scatter_positive(%x: memref<?xf32>, %to: memref<?xindex>,
                                %out: memref<?xf32>) {
      %zero = arith.constant 0.0 : f32
      cccl.transform ins(%x, %to : memref<?xf32>, memref<?xindex>)
          outs(%out : memref<?xf32>)
        store (%i: index, %v: f32, %j: index) {
          %positive = arith.cmpf ogt, %v, %zero : f32
          cccl.write %v[%j] if %positive : f32
        }
      return
    }
    ```
  }];
  let arguments = (ins Variadic<CCCL_Element>:$values,
                       VariadicOfVariadic<Index, "index_counts">:$indices,
                       VariadicOfVariadic<I1, "mask_counts">:$masks,
                       DenseI32ArrayAttr:$index_counts,
                       DenseI32ArrayAttr:$mask_counts);
  let builders = [OpBuilder<(ins "ArrayRef<Write>":$writes)>];
  let extraClassDeclaration = commonDeclaration # [{
    SmallVector<Write> getWrites();
  }];
  let hasCustomAssemblyFormat = 1;
  let hasVerifier = 1;
}

#endif // CCCL_ALGORITHM_BASE_TD
