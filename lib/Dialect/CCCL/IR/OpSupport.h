//===- OpSupport.h - What the ops' definitions share ------------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_IR_OPSUPPORT_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_IR_OPSUPPORT_H

#include "cccl-mlir/Dialect/CCCL/IR/CCCLOps.h"

namespace mlir::cccl::detail {

/// Checks all of an algorithm but its operator's type.
LogicalResult verifyAlgorithm(AlgorithmOpInterface op);

/// Checks that the operator, if there is one, takes `expected`, which the
/// message calls `role`.
LogicalResult verifyOperatorArguments(AlgorithmOpInterface op,
                                      TypeRange expected, StringRef role);

LogicalResult verifyTakesIndicesAndItem(AlgorithmOpInterface op);

/// Checks that the operator, if there is one, gives `expected`.
LogicalResult verifyOperatorResults(AlgorithmOpInterface op, TypeRange expected,
                                    StringRef role);

/// Checks an op that must have items, and what `verifyAlgorithm` does.
LogicalResult verifyWithItems(AlgorithmOpInterface op);

/// Checks that an item has at least `numKeys` values.
LogicalResult verifyNumKeys(AlgorithmOpInterface op, size_t numKeys);

/// Checks that at most one clause divides the items into groups, and the
/// table's entries if that is `segments`.
LogicalResult verifyGroups(AlgorithmOpInterface op, bool hasKeys);

/// Checks that the operator combines two `accumulator`s, and `init` is one.
LogicalResult verifyCombiner(AlgorithmOpInterface op,
                             ArrayRef<Type> accumulator, ValueRange init);

/// Checks that what the operator gives is stored in the outputs.
LogicalResult verifyStore(AlgorithmOpInterface op);

template <typename Adaptor>
void inferAlgorithmResults(Adaptor adaptor, SmallVectorImpl<Type> &types) {
  llvm::append_range(types, getTensorTypes(adaptor.getOutputs()));
  if constexpr (requires { adaptor.getOutCounts(); })
    llvm::append_range(types, getTensorTypes(adaptor.getOutCounts()));
}

void getAlgorithmEffects(
    AlgorithmOpInterface op,
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects);
void getAlgorithmSuccessors(Operation *op,
                            SmallVectorImpl<RegionSuccessor> &successors);
void populateAlgorithmCanonicalizations(RewritePatternSet &patterns,
                                        StringRef opName);

/// Checks that an iterator can wrap `bases`, and has the type that follows from
/// them and its `elementTypes`.
LogicalResult verifyAdaptor(Operation *op, TypeRange bases,
                            ArrayRef<Type> elementTypes);

/// Checks that `name` is an external function with this state and signature.
FailureOr<ExternOp> verifyExternUse(Operation *user, FlatSymbolRefAttr name,
                                    TypeRange state, FunctionType signature,
                                    SymbolTableCollection &symbols);

inline SmallVector<Type> getYieldedTypes(Region &region) {
  return llvm::to_vector(region.front().getTerminator()->getOperandTypes());
}

/// The arguments of an operator that takes two of something.
inline SmallVector<Type> twice(ArrayRef<Type> types) {
  return llvm::to_vector(llvm::concat<const Type>(types, types));
}

/// Whether `type` can be an offset or a position.
inline bool isNumberingType(Type type) {
  return type.isIntOrIndex() && !type.isInteger(1);
}

/// Turns a sort's comparator that is one `<` or `>` into an ordering.
LogicalResult recognizeComparator(SortOp op, PatternRewriter &rewriter);

/// Spells types for a message: "f32", "(f32, i32)" or "nothing".
std::string spell(TypeRange types);

/// `(%a: f32, ...) { ... }`
ParseResult parseRegionWithArguments(OpAsmParser &parser, Region &region);
void printRegionWithArguments(OpAsmPrinter &printer, Region &region);
inline void printRegionWithArguments(OpAsmPrinter &printer, Operation *,
                                     Region &region) {
  printRegionWithArguments(printer, region);
}

// The custom directives of the assembly formats.

ParseResult parseShape(OpAsmParser &parser,
                       SmallVectorImpl<OpAsmParser::UnresolvedOperand> &sizes,
                       DenseI64ArrayAttr &staticSizes);
void printShape(OpAsmPrinter &printer, Operation *op, OperandRange sizes,
                DenseI64ArrayAttr staticSizes);

/// These take the op's regions in order: load, operator, store and any table.
ParseResult parseRegionList(OpAsmParser &parser, ArrayRef<Region *> regions);
void printRegionList(OpAsmPrinter &printer, MutableArrayRef<Region> regions);

template <typename... Regions>
ParseResult parseRegions(OpAsmParser &parser, Regions &...regions) {
  return parseRegionList(parser, {&regions...});
}
template <typename... Regions>
void printRegions(OpAsmPrinter &printer, Operation *op, Regions &...) {
  printRegionList(printer, op->getRegions());
}

ParseResult parseDims(AsmParser &parser, DenseI64ArrayAttr &dims);
void printDims(AsmPrinter &printer, Operation *op, DenseI64ArrayAttr dims);
ParseResult parseBackend(AsmParser &parser, BackendAttr &backend);
void printBackend(AsmPrinter &printer, Operation *op, BackendAttr backend);

ParseResult parseOrdering(AsmParser &parser, OrderingAttr &ordering);
void printOrdering(AsmPrinter &printer, Operation *op, OrderingAttr ordering);

ParseResult parseExternSignature(OpAsmParser &parser, ArrayAttr &state,
                                 TypeAttr &signature);
void printExternSignature(OpAsmPrinter &printer, Operation *op, ArrayAttr state,
                          TypeAttr signature);

} // namespace mlir::cccl::detail

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_IR_OPSUPPORT_H
