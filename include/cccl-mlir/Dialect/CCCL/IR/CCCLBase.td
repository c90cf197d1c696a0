//===- CCCLBase.td - The cccl dialect ----------------------*- tablegen -*-===//

#ifndef CCCL_BASE_TD
#define CCCL_BASE_TD

include "mlir/IR/OpBase.td"

def CCCL_Dialect : Dialect {
  let name = "cccl";
  let cppNamespace = "::mlir::cccl";
  let summary = "Device-wide algorithms, operators and iterators";
  let description = [{
    The `cccl` dialect holds the parallel algorithms of NVIDIA's CCCL as IR, on
    tensors and memrefs, with operators and iterators as values.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::func::FuncDialect",
    "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect"
  ];
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let hasCanonicalizer = 1;
  let extraClassDeclaration = [{
  private:
    void registerAttributes();
    void registerTypes();
  }];
}

class CCCL_Op<string mnemonic, list<Trait> traits = []>
    : Op<CCCL_Dialect, mnemonic, traits>;

#endif // CCCL_BASE_TD
