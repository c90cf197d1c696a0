//===- CCCLInterfaces.td - Op interfaces -------------------*- tablegen -*-===//

#ifndef CCCL_INTERFACES_TD
#define CCCL_INTERFACES_TD

include "mlir/IR/OpBase.td"

def CCCL_AlgorithmOpInterface : OpInterface<"AlgorithmOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = [{
    An op that loads an item at each index of a domain, applies an operator, and
    stores results. Normalization, bufferization and the back ends see
    algorithms through this interface.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::OperandRange", "getInputs">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getInputsMutable">,
    InterfaceMethod<"", "::mlir::OperandRange", "getOutputs">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getOutputsMutable">,
    InterfaceMethod<"", "::mlir::OperandRange", "getShape">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getShapeMutable">,
    InterfaceMethod<"", "::std::optional<::llvm::ArrayRef<int64_t>>",
                    "getStaticShape">,
    InterfaceMethod<"", "void", "setStaticShapeAttr",
                    (ins "::mlir::DenseI64ArrayAttr":$shape)>,
    InterfaceMethod<"", "::mlir::Value", "getCount">,
    InterfaceMethod<"", "::mlir::ArrayAttr", "getMapsAttr">,
    InterfaceMethod<"", "void", "setMapsAttr", (ins "::mlir::ArrayAttr":$maps)>,
    InterfaceMethod<"", "::mlir::Region &", "getLoadRegion">,
    InterfaceMethod<"", "::mlir::Region &", "getOperatorRegion">,
    InterfaceMethod<"", "::mlir::Region &", "getStoreRegion">,
    InterfaceMethod<"The rank of the space of indices that results have.",
      "unsigned", "getResultRank", (ins), "",
      "return ::mlir::cccl::detail::getDomainRank($_op);">,
    InterfaceMethod<[{
        Whether the item at an index is loaded before the result at that index
        is stored, so that an output may lie exactly over an input.
      }], "bool", "canRunInPlace", (ins), "", "return true;">,
    InterfaceMethod<"Whether some index of the results may get no value.",
      "bool", "maySkipResults", (ins), "", "return false;">,
  ];
  let extraClassDeclaration = [{
    /// The rank of the domain.
    unsigned getRank() { return detail::getDomainRank(*this); }
    /// The sizes of the domain, which the op must state.
    SmallVector<OpFoldResult> getMixedShape();
    /// For each input, a map from an item's index to the index that it reads.
    SmallVector<AffineMap> getInputMaps();
    /// What the load region yields.
    SmallVector<Type> getItemTypes();
    /// What the store region takes after the indices.
    SmallVector<Type> getStoredTypes();
    /// The dimensions of arrays that must equal one of the domain.
    SmallVector<Extent> getExtents();
    /// Whether the `index`th output is written at other than a result's index.
    bool scattersOutput(unsigned index);
    /// Whether every element of the `index`th output gets a new value.
    bool overwritesOutput(unsigned index);
    /// Whether the op has only arrays as inputs and outputs, and states its
    /// shape and all its regions.
    bool isInNormalForm();
  }];
}

def CCCL_IteratorOpInterface : OpInterface<"IteratorOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = [{
    An op that makes an iterator, defined by what reading or writing it at an
    index rewrites to. No pass or back end knows the list of iterators.
  }];
  let methods = [
    InterfaceMethod<"Emits a read of an input iterator.",
      "::llvm::SmallVector<::mlir::Value>", "read",
      (ins "::mlir::OpBuilder &":$b, "::mlir::Value":$index,
           "::mlir::cccl::ReadFn":$readBase),
      "", [{ llvm_unreachable("not an input iterator"); }]>,
    InterfaceMethod<[{
        Emits a write to an output iterator. It writes each of its bases once,
        in the order of its operands.
      }], "void", "write",
      (ins "::mlir::OpBuilder &":$b, "::mlir::Value":$index,
           "::mlir::ValueRange":$values, "::mlir::cccl::ReadFn":$readBase,
           "::mlir::cccl::WriteFn":$writeBase),
      "", [{ llvm_unreachable("not an output iterator"); }]>,
    InterfaceMethod<[{
        Emits the number of elements, or returns null if there is no end. Also
        emits the run-time checks of the op's own operands.
      }], "::mlir::Value", "emitLength",
      (ins "::mlir::OpBuilder &":$b, "::mlir::cccl::LengthFn":$getBaseLength),
      "", "return {};">,
  ];
}

#endif // CCCL_INTERFACES_TD
