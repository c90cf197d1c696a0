//===- CacheOps.td - Hints for a GPU's caches --------------*- tablegen -*-===//

#ifndef CCCL_MLIR_DIALECT_CCCL_IR_CACHEOPS_TD
#define CCCL_MLIR_DIALECT_CCCL_IR_CACHEOPS_TD

include "cccl-mlir/Dialect/CCCL/IR/CCCLAttrs.td"
include "cccl-mlir/Dialect/CCCL/IR/IteratorOps.td"
include "mlir/Interfaces/ViewLikeInterface.td"

def CCCL_CacheModifiedIteratorOp : CCCL_AdaptorOp<"cache_modified_iterator"> {
  let summary = "Accesses an array with a hint for the GPU's caches";
  let description = [{
    | Modifier | PTX | For data that |
    |---|---|---|
    | `streaming` | `.cs` | is touched once, and should be evicted first |
    | `global` | `.cg` | should be cached in L2 only |
    | `read_only` | `.nc` | nothing writes while the op runs; not for an output |

    The hint changes no result.

    ```mlir
    func.func @copy_once(%x: memref<?xf32>, %out: memref<?xf32>) {
      %items = cccl.cache_modified_iterator streaming %x
          : (memref<?xf32>) -> !cccl.input_iterator<f32>
      cccl.transform ins(%items : !cccl.input_iterator<f32>)
          outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_CacheModifierAttr:$modifier, CCCL_Array:$base);
  let assemblyFormat =
      "`` $modifier $base attr-dict `:` functional-type($base, $result)";
}

def CCCL_CacheHintOp : CCCL_Op<"cache_hint", [
    Pure, AllTypesMatch<["source", "result"]>, ViewLikeOpInterface]> {
  let summary = "A view of an array that kernels access with a cache modifier";
  let description = [{
    This is what a `cccl.cache_modified_iterator` leaves in the normal form.

    ```mlir
    func.func @copy_once(%x: memref<?xf32>, %out: memref<?xf32>) {
      %hinted = cccl.cache_hint streaming %x : memref<?xf32>
      cccl.transform ins(%hinted : memref<?xf32>) outs(%out : memref<?xf32>)
      return
    }
    ```
  }];
  let arguments = (ins CCCL_CacheModifierAttr:$modifier, CCCL_Array:$source);
  let results = (outs CCCL_Array:$result);
  let assemblyFormat = "`` $modifier $source attr-dict `:` type($source)";
  let extraClassDeclaration = [{
    Value getViewSource() { return getSource(); }
  }];
}

#endif // CCCL_MLIR_DIALECT_CCCL_IR_CACHEOPS_TD
