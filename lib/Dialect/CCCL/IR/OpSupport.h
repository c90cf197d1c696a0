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

/// Checks that what the operator gives is stored in the outputs.
LogicalResult verifyStore(AlgorithmOpInterface op);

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

/// Spells types for a message: "f32", "(f32, i32)" or "nothing".
std::string spell(TypeRange types);

/// `(%a: f32, ...) { ... }`
ParseResult parseRegionWithArguments(OpAsmParser &parser, Region &region);
void printRegionWithArguments(OpAsmPrinter &printer, Region &region);

// The custom directives of the assembly formats.

ParseResult parseShape(OpAsmParser &parser,
                       SmallVectorImpl<OpAsmParser::UnresolvedOperand> &sizes,
                       DenseI64ArrayAttr &staticSizes);
void printShape(OpAsmPrinter &printer, Operation *op, OperandRange sizes,
                DenseI64ArrayAttr staticSizes);

ParseResult parseRegions(OpAsmParser &parser, Region &load, Region &function,
                         Region &store);
void printRegions(OpAsmPrinter &printer, Operation *op, Region &load,
                  Region &function, Region &store);

ParseResult parseExternSignature(OpAsmParser &parser, ArrayAttr &state,
                                 TypeAttr &signature);
void printExternSignature(OpAsmPrinter &printer, Operation *op, ArrayAttr state,
                          TypeAttr signature);

} // namespace mlir::cccl::detail

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_IR_OPSUPPORT_H
