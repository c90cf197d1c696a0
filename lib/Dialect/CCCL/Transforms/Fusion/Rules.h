//===- Rules.h - The rules of fusion ----------------------------*- C++ -*-===//
//
// Each looks at one op of host code, and says whether it changed anything. It
// erases ops through the `Fuser`, and may leave dead code.
//
//===----------------------------------------------------------------------===//

#ifndef CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_RULES_H
#define CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_RULES_H

#include "Arguments.h"
#include "Emission.h"

namespace mlir::cccl::fusion {

// Operands.cpp: the forms that the other rules expect.
bool useCheckedSizes(Fuser &f, AssertOp op);
bool makeScalarFill(Fuser &f, Operation *op);
bool flattenTransform(Fuser &f, TransformOp op);
bool simplifyInputs(Fuser &f, Algorithm op);
bool skipOverwrittenResults(Fuser &f, Algorithm op);

// DeadValues.cpp
bool dropUnusedOutputs(Fuser &f, Algorithm op);
bool dropUnusedValues(Fuser &f, Algorithm op);

// Counts.cpp
bool foldBoundOfCount(Fuser &f, arith::CmpIOp op);
bool foldClampOfCount(Fuser &f, arith::MaxSIOp op);
bool fitOutputsToItems(Fuser &f, Algorithm op);
bool useCountOnDevice(Fuser &f, Algorithm op);
bool useTableCountOnDevice(Fuser &f, SearchOp op);
/// Not a rule, but what is done once at the end.
void delayReadOfCount(tensor::ExtractOp op);

// Scalars.cpp
bool keepScalarOnDevice(Fuser &f, tensor::ExtractOp op);

// Slices.cpp
bool dropWholeSlice(Fuser &f, tensor::ExtractSliceOp op);
bool sortOnlySlice(Fuser &f, SortOp op);
bool computeOnlySlice(Fuser &f, tensor::ExtractSliceOp op);

// Reshapes.cpp
bool expandDomain(Fuser &f, Algorithm op);

// Producers.cpp
bool fuseProducer(Fuser &f, Algorithm op);
/// Whether `consumer` should compute for itself what it reads through `uses`.
/// `loadsPerElement` may be a guess.
enum class Loads : uint8_t { Once, Few, Many };
bool shouldInline(Fuser &f, TransformOp producer, Operation *consumer,
                  ArrayRef<OpOperand *> uses, Loads loadsPerElement);

// Consumers.cpp
bool fuseConsumer(Fuser &f, TransformOp op);
bool mergeTransforms(Fuser &f, TransformOp early, TransformOp late);

// Selections.cpp
bool fuseSelection(Fuser &f, Algorithm op);
bool countWithoutSelecting(Fuser &f, SelectOp op);
bool movePredicateToLoad(Fuser &f, SelectOp op);

// Siblings.cpp
bool mergeSiblings(Fuser &f, Algorithm op);

// Lines.cpp
bool fuseLines(Fuser &f, TransformOp op);

// Riders.cpp
bool rideOnLoad(Fuser &f, Algorithm op);

} // namespace mlir::cccl::fusion

#endif // CCCL_MLIR_LIB_DIALECT_CCCL_TRANSFORMS_FUSION_RULES_H
