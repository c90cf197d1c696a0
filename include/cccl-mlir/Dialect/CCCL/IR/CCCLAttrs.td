//===- CCCLAttrs.td - Attributes ---------------------------*- tablegen -*-===//

#ifndef CCCL_ATTRS_TD
#define CCCL_ATTRS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"

def CCCL_NVVMTargetAttr : AttrDef<CCCL_Dialect, "NVVMTarget"> {
  let mnemonic = "nvvm_target";
  let summary = "A `gpu.module` target that serializes to LTO-IR";
  let description = [{
    `gpu-module-to-binary` compiles a module with this target through libNVVM.
    Unlike PTX, the result can have a user's operator inlined at link time.

    ```mlir
    gpu.module @kernels [#cccl.nvvm_target<sm = 90>] {}
    ```
  }];
  let parameters = (ins "unsigned":$sm);
  let assemblyFormat = "`<` struct(params) `>`";
}

def CCCL_OrderingAttr : AttrDef<CCCL_Dialect, "Ordering"> {
  let mnemonic = "ordering";
  let summary = "How keys compare, from the most significant to the least";
  let description = [{
    | Kind | Keys | Order |
    |---|---|---|
    | `signed`, `unsigned` | integers | by value |
    | `float` | floats, complex numbers | NumPy's: -0.0 equals 0.0, and all NaNs are equal and greatest |
    | `total` | floats | IEEE 754's total order |

    `descending` reverses the order of one key. Equal keys still keep their
    order.

    ```mlir
    #by_year_then_best_score = #cccl.ordering<[signed, float descending]>
    ```
  }];
  let parameters = (ins ArrayRefParameter<"KeyOrder">:$keys);
  let hasCustomAssemblyFormat = 1;
}

def CCCL_CacheModifier : I32Enum<"CacheModifier", "cache modifier", [
    I32EnumCase<"Streaming", 0, "streaming">,
    I32EnumCase<"Global", 1, "global">,
    I32EnumCase<"ReadOnly", 2, "read_only">]> {
  let cppNamespace = "::mlir::cccl";
}

def CCCL_CacheModifierAttr
    : EnumAttr<CCCL_Dialect, CCCL_CacheModifier, "cache">;

def CCCL_Backend : I32Enum<"Backend", "back end", [
    I32EnumCase<"Auto", 0, "auto">,
    I32EnumCase<"Native", 1, "native">,
    I32EnumCase<"Cub", 2, "cub">]> {
  let cppNamespace = "::mlir::cccl";
}

def CCCL_BackendAttr : EnumAttr<CCCL_Dialect, CCCL_Backend, "backend"> {
  let assemblyFormat = "`<` $value `>`";
}

#endif // CCCL_ATTRS_TD
