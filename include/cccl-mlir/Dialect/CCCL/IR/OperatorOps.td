//===- OperatorOps.td - Making and applying operators ------*- tablegen -*-===//

#ifndef CCCL_OPERATOR_OPS_TD
#define CCCL_OPERATOR_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLTypes.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def CCCL_ExternOp : CCCL_Op<"extern", [Symbol]> {
  let summary = "Declares a function that LTO-IR or CUDA C++ defines";
  let description = [{
    The function is `extern "C" __device__` and returns `void`. It takes a
    pointer to its state if it has any, a pointer to each argument, and a
    pointer to its result if it has any. Several results form a C struct.

    The state is a C struct of the values in `state`, with a pointer to the
    first element for an array. A `tensor` is only read, and admits a memref too;
    a `memref` may be written. A memref that is bound must be contiguous, and a
    tensor is copied if it is not.

    `pure` promises that the function only reads its state and writes its
    result, so that a call may be dropped or merged with another. `source` is
    CUDA C++ that defines the function; without it a link input must.

    ```mlir
    cccl.extern pure @my_add(f32, f32) -> f32
    cccl.extern @lookup state(tensor<?xf32>, f32) (i64) -> f32
    cccl.extern @negate(f32) -> f32 source
        "extern \"C\" __device__ void negate(float *x, float *y) { *y = -*x; }"
    ```
  }];
  let arguments = (ins SymbolNameAttr:$sym_name,
                       TypeAttrOf<FunctionType>:$signature,
                       OptionalAttr<TypeArrayAttr>:$state,
                       UnitAttr:$pure, OptionalAttr<StrAttr>:$source);
  let assemblyFormat = [{
    (`pure` $pure^)? $sym_name `` custom<ExternSignature>($state, $signature)
    (`source` $source^)? attr-dict
  }];
  let extraClassDeclaration = [{
    SmallVector<Type> getStateTypes();
  }];
  let hasVerifier = 1;
}

def CCCL_OperatorOp : CCCL_Op<"operator", [
    Pure, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Binds state to a function";
  let description = [{
    The state fills the leading parameters of a `func.func`, or the `state` of a
    `cccl.extern`. It reaches kernels as arguments, so a new value, pointer or
    length compiles nothing.

    ```mlir
    func.func private @scale(%factor: f32, %x: f32) -> f32 {
      %y = arith.mulf %factor, %x : f32
      return %y : f32
    }
    func.func @double(%x: f32) -> f32 {
      %two = arith.constant 2.0 : f32
      %op = cccl.operator @scale state(%two : f32) : !cccl.operator<(f32) -> f32>
      %y = cccl.apply %op(%x) : !cccl.operator<(f32) -> f32>
      return %y : f32
    }
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee, Variadic<AnyType>:$state);
  let results = (outs CCCL_OperatorType:$result);
  let assemblyFormat = [{
    $callee (`state` `(` $state^ `:` type($state) `)`)? attr-dict
    `:` qualified(type($result))
  }];
}

def CCCL_LambdaOp : CCCL_Op<"lambda", [Pure, AutomaticAllocationScope]> {
  let summary = "Makes an operator from a region";
  let description = [{
    The values that the region uses from above are its state.

    ```mlir
    func.func @shift(%x: f32, %offset: f32) -> f32 {
      %op = cccl.lambda (%v: f32) {
        %sum = arith.addf %v, %offset : f32
        cccl.yield %sum : f32
      }
      %y = cccl.apply %op(%x) : !cccl.operator<(f32) -> f32>
      return %y : f32
    }
    ```
  }];
  let results = (outs CCCL_OperatorType:$result);
  let regions = (region SizedRegion<1>:$body);
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

class CCCL_MatchesOperator<string values, string getter>
    : RangedTypesMatchWith<values # " have the operator's types", "callee",
        values, "::llvm::cast<::mlir::cccl::OperatorType>($_self)"
                ".getSignature()." # getter # "()">;

def CCCL_ApplyOp : CCCL_Op<"apply", [
    MemoryEffects<[MemRead, MemWrite]>,
    CCCL_MatchesOperator<"arguments", "getInputs">,
    CCCL_MatchesOperator<"results", "getResults">]> {
  let summary = "Applies an operator";
  let description = [{
    Any region may apply an operator. Once the operator's definition is in
    sight, canonicalization turns this into a call or the body of the lambda.

    ```mlir
    func.func private @twice(%op: !cccl.operator<(f32) -> f32>, %x: f32) -> f32 {
      %y = cccl.apply %op(%x) : !cccl.operator<(f32) -> f32>
      %z = cccl.apply %op(%y) : !cccl.operator<(f32) -> f32>
      return %z : f32
    }
    ```
  }];
  let arguments = (ins CCCL_OperatorType:$callee,
                       Variadic<CCCL_Element>:$arguments);
  let results = (outs Variadic<CCCL_Element>:$results);
  let builders = [OpBuilder<(ins "Value":$callee, "ValueRange":$arguments), [{
    auto type = cast<OperatorType>(callee.getType());
    build($_builder, $_state, type.getSignature().getResults(), callee,
          arguments);
  }]>];
  let assemblyFormat =
      "$callee `(` $arguments `)` attr-dict `:` qualified(type($callee))";
  let hasCanonicalizeMethod = 1;
}

def CCCL_CallExternOp : CCCL_Op<"call_extern", [
    AttrSizedOperandSegments,
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Calls a `cccl.extern`";
  let description = [{
    What external operators and iterators become. Each call gets a fresh copy of
    the state. With `advance`, that function first moves the copy by an offset.
    `pure` requires that the functions are declared so.

    ```mlir
    cccl.extern @step state(i64) (i64)
    cccl.extern @peek state(i64) () -> f32
    func.func @at(%seed: i64, %i: i64) -> f32 {
      %x = cccl.call_extern @peek() state(%seed : i64) advance @step(%i)
          : () -> f32
      return %x : f32
    }
    ```
  }];
  let arguments = (ins FlatSymbolRefAttr:$callee,
                       Variadic<CCCL_Element>:$arguments,
                       Variadic<CCCL_ElementOrArray>:$state,
                       OptionalAttr<FlatSymbolRefAttr>:$advance,
                       Optional<I64>:$offset, UnitAttr:$pure);
  let results = (outs Variadic<CCCL_Element>:$results);
  let builders = [
    OpBuilder<(ins "ExternOp":$callee, "ValueRange":$arguments,
                   "ValueRange":$state, "ExternOp":$advance, "Value":$offset)>
  ];
  let assemblyFormat = [{
    (`pure` $pure^)? $callee `(` $arguments `)`
    (`state` `(` $state^ `:` type($state) `)`)?
    (`advance` $advance^ `(` $offset `)`)? attr-dict
    `:` functional-type($arguments, $results)
  }];
}

#endif // CCCL_OPERATOR_OPS_TD
