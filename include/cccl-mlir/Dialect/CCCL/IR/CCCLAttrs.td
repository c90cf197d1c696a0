//===- CCCLAttrs.td - Attributes ---------------------------*- tablegen -*-===//

#ifndef CCCL_ATTRS_TD
#define CCCL_ATTRS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLBase.td"
include "mlir/IR/AttrTypeBase.td"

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

#endif // CCCL_ATTRS_TD
