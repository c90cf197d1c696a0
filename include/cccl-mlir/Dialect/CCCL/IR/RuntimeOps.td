//===- RuntimeOps.td - What lowerings ask of the runtime ---*- tablegen -*-===//

#ifndef CCCL_RUNTIME_OPS_TD
#define CCCL_RUNTIME_OPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLBase.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def CCCL_AssertOp : CCCL_Op<"assert", [MemoryEffects<[MemWrite]>]> {
  let summary = "Ends the call with an error unless a condition holds";
  let description = [{
    Like `cf.assert` in host code, but each `{}` in the message stands for the
    next value.

    ```mlir
    func.func @same(%m: index, %n: index) {
      %equal = arith.cmpi eq, %m, %n : index
      cccl.assert %equal, "expected {} items, but found {}"(%m, %n)
      return
    }
    ```
  }];
  let arguments = (ins I1:$condition, StrAttr:$message,
                       Variadic<Index>:$values);
  let assemblyFormat = "$condition `,` $message (`(` $values^ `)`)? attr-dict";
  let extraClassDeclaration = [{
    /// For where the values cannot be formatted.
    std::string getMessageWithoutValues();
  }];
  let hasCanonicalizeMethod = 1;
  let hasVerifier = 1;
}

def CCCL_WorkspaceOp : CCCL_Op<"workspace"> {
  let summary = "Device memory for a single launch";
  let description = [{
    The first 16 bytes are zero, and the kernel must leave them so. A stream can
    then reuse one workspace with no allocation and no memset. `gpu.dealloc`
    releases it.

    ```mlir
    func.func @borrow(%bytes: index) {
      %workspace = cccl.workspace %bytes : memref<?xi8>
      gpu.dealloc %workspace : memref<?xi8>
      return
    }
    ```
  }];
  let arguments = (ins Index:$bytes);
  let results = (outs Res<MemRefRankOf<[I8], [1]>, "", [MemAlloc]>:$result);
  let assemblyFormat = "$bytes attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def CCCL_DeviceGlobalOp
    : CCCL_Op<"device_global", [Pure, AllTypesMatch<["global", "result"]>]> {
  let summary = "The program's device copy of a `memref.global`";
  let description = [{
    The copy is made at first use, and lives as long as the program.

    ```mlir
    memref.global "private" constant @table : memref<2xi32> = dense<[3, 5]>
    func.func @table_on_device() -> memref<2xi32> {
      %host = memref.get_global @table : memref<2xi32>
      %device = cccl.device_global %host : memref<2xi32>
      return %device : memref<2xi32>
    }
    ```
  }];
  let arguments = (ins AnyStaticShapeMemRef:$global);
  let results = (outs AnyStaticShapeMemRef:$result);
  let assemblyFormat = "$global attr-dict `:` type($result)";
}

def CCCL_CubCallOp : CCCL_Op<"cub_call", [
    AttrSizedOperandSegments, DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let summary = "Runs one of CUB's device-wide algorithms";
  let description = [{
    `convert-cccl-to-cub` makes these. The descriptor has all that CUB's kernels
    are compiled for: the types of the items, which sequences are pointers, and
    which operators are CUB's own. The kernels' names start with the call's.

    Everything else is a function, by its role. Each takes the `state` first,
    and is exported with the external ABI. Its `cccl.export` says how many of
    its arguments form each C struct, beginning with the state.

    `sizes` and `addresses` are for the host's dispatch. The first size is an
    upper bound on what `count` gives on the device.

    ```mlir
    func.func private @count(%n: index) -> index
        attributes {cccl.device, cccl.export = array<i32: 1>} {
      return %n : index
    }
    func.func private @visit(%n: index, %i: index)
        attributes {cccl.device, cccl.export = array<i32: 1, 1>} {
      gpu.printf "%d\n", %i : index
      return
    }
    func.func @print_indices(%n: index) {
      cccl.cub_call "for_each" {} as "print" functions {count = @count, store = @visit}
          sizes(%n) state(%n : index)
      return
    }
    ```
  }];
  let arguments = (ins StrAttr:$algorithm, DictionaryAttr:$descriptor,
                       StrAttr:$name, DictionaryAttr:$functions,
                       Variadic<Index>:$sizes, Variadic<Index>:$addresses,
                       Variadic<AnyType>:$state);
  let assemblyFormat = [{
    $algorithm $descriptor `as` $name `functions` $functions
    `sizes` `(` $sizes `)` (`addresses` `(` $addresses^ `)`)?
    (`state` `(` $state^ `:` type($state) `)`)? attr-dict
  }];
}

#endif // CCCL_RUNTIME_OPS_TD
