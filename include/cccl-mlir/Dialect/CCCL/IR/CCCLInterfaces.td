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
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getCountMutable">,
    InterfaceMethod<"", "::mlir::ArrayAttr", "getMapsAttr">,
    InterfaceMethod<"", "void", "setMapsAttr", (ins "::mlir::ArrayAttr":$maps)>,
    InterfaceMethod<"", "::std::optional<::mlir::cccl::Backend>", "getBackend">,
    InterfaceMethod<"", "void", "setBackend",
                    (ins "::std::optional<::mlir::cccl::Backend>":$backend)>,
    InterfaceMethod<"", "::mlir::Region &", "getLoadRegion">,
    InterfaceMethod<"", "::mlir::Region &", "getOperatorRegion">,
    InterfaceMethod<"", "::mlir::Region &", "getStoreRegion">,
    InterfaceMethod<"", "::mlir::cccl::ResultSpace", "getResultSpace", (ins),
      "", "return ::mlir::cccl::ResultSpace::Domain;">,
    InterfaceMethod<"Emits the length of a `ResultSpace::OwnLength`.",
      "::mlir::Value", "emitResultLength", (ins "::mlir::OpBuilder &":$b), "",
      [{ llvm_unreachable("the results have no length of their own"); }]>,
    InterfaceMethod<"The dimensions that one line spans, or null for all.",
      "::mlir::DenseI64ArrayAttr", "getLineDimsAttr", (ins), "", "return {};">,
    InterfaceMethod<"What the store region takes after the indices.",
      "::llvm::SmallVector<::mlir::Type>", "getStoredTypes", (ins), "",
      "return ::mlir::cccl::detail::getItemTypes($_op);">,
    InterfaceMethod<[{
        Whether the last stored value is a position or a tally, which the
        default store converts to its output's integer type.
      }], "bool", "storesIndex", (ins), "", "return false;">,
    InterfaceMethod<[{
        Whether an output may lie exactly over an input that is read at the
        item's index.
      }], "bool", "canRunInPlace", (ins), "", "return false;">,
    InterfaceMethod<"Whether some index of the results may get no value.",
      "bool", "maySkipResults", (ins), "", "return false;">,
  ];
  let extraClassDeclaration = [{
    /// The rank of the domain.
    unsigned getRank();
    /// The sizes of the domain, which the op must state.
    SmallVector<OpFoldResult> getMixedShape();
    /// The dimensions of the domain that one line spans, and the others.
    SmallVector<unsigned> getLineDims();
    SmallVector<unsigned> getCrossDims();
    /// The rank of the space of indices that results have.
    unsigned getResultRank();
    /// For each input, a map from an item's index to the index that it reads.
    SmallVector<AffineMap> getInputMaps();
    /// What the load region yields.
    SmallVector<Type> getItemTypes() { return detail::getItemTypes(*this); }
    /// The outputs, and then the counts that the op writes.
    SmallVector<OpOperand *> getDestinations();
    /// The dimensions of arrays that must equal one of the domain.
    SmallVector<Extent> getExtents();
    /// Whether the `index`th output is written at other than a result's index.
    bool scattersOutput(unsigned index);
    /// Whether each result goes to its own index of the `index`th output.
    bool writesEachResult(unsigned index);
    /// Whether every element of the `index`th output gets a new value.
    bool overwritesOutput(unsigned index);
    /// Whether the op has only arrays as inputs and outputs, and states its
    /// sizes and how it loads and stores.
    bool isInNormalForm();
  }];
}

def CCCL_TableOpInterface : OpInterface<"TableOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = [{
    An algorithm that may read a second, 1-d sequence beside its items: segment
    offsets, bin edges or sorted values.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::OperandRange", "getTable">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getTableMutable">,
    InterfaceMethod<"", "::mlir::Value", "getTableLength">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getTableLengthMutable">,
    InterfaceMethod<"", "::mlir::Value", "getTableCount">,
    InterfaceMethod<"", "::mlir::Region &", "getTableRegion">,
    InterfaceMethod<"Whether the table bounds segments or bins.", "bool",
      "holdsBounds", (ins), "", "return true;">,
  ];
  let extraSharedClassDeclaration = [{
    bool hasTable() {
      return !$_op.getTable().empty() || !$_op.getTableRegion().empty();
    }
  }];
  let extraClassDeclaration = [{
    /// What the table region yields.
    SmallVector<Type> getEntryTypes();
    /// Whether each entry ends one range and starts the next, so that there is
    /// one more entry than the table's length says.
    bool sharesBounds() { return holdsBounds() && getEntryTypes().size() == 1; }
  }];
}

def CCCL_CompactingOpInterface : OpInterface<"CompactingOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = "An algorithm that can say how many results it stored.";
  let methods = [
    InterfaceMethod<"", "::mlir::OperandRange", "getOutCounts">,
    InterfaceMethod<"", "::mlir::MutableOperandRange", "getOutCountsMutable">,
  ];
}

def CCCL_SizedOpInterface : OpInterface<"SizedOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = "An algorithm that is told how many results to give.";
  let methods = [
    InterfaceMethod<"", "::mlir::Value", "getResultLength">,
    InterfaceMethod<"", "::mlir::MutableOperandRange",
                    "getResultLengthMutable">,
  ];
}

def CCCL_OrderedOpInterface : OpInterface<"OrderedOpInterface"> {
  let cppNamespace = "::mlir::cccl";
  let description = [{
    An algorithm that compares keys, which are the first values of an item. With
    an ordering its operator, if any, is a decomposer. Otherwise the operator is
    a comparator.
  }];
  let methods = [
    InterfaceMethod<"", "::mlir::cccl::OrderingAttr", "getOrderingAttr">,
    InterfaceMethod<"", "void", "setOrderingAttr",
                    (ins "::mlir::cccl::OrderingAttr":$ordering)>,
    InterfaceMethod<"", "::mlir::Region &", "getOperatorRegion">,
  ];
  let extraClassDeclaration = [{
    unsigned getNumKeys();
    /// The types that the ordering applies to: those of the keys, or what the
    /// decomposer makes of them.
    SmallVector<Type> getFieldTypes();
    /// The bits in all the fields together.
    int64_t getNumKeyBits();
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
