//===- Run.cpp - The C API for running a program --------------------------===//

#include "../Wrap.h"

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

CcclError *ccclProgramLoadEmbedded(const CcclEmbeddedProgram *embedded,
                                   const char *device, CcclProgram **program) {
  *program = nullptr;
  Result<Device> chosen = device ? parseDevice(device) : getDefaultDevice();
  if (chosen.failed())
    return toError(chosen);
  return giveProgram(Program::loadEmbedded(*embedded, *chosen), program);
}

void ccclProgramDestroy(CcclProgram *program) { delete unwrap(program); }

static CcclError *call(const CcclFunction *function, const CcclArray *arguments,
                       size_t numArguments, CcclResult **results,
                       size_t numResults, void *stream, CallerMemory *memory) {
  const Signature &signature = unwrap(function)->signature;
  if (numResults != signature.results.size())
    return invalidArgument("@" + signature.name + " has " +
                           std::to_string(signature.results.size()) +
                           " results, but there is room for " +
                           std::to_string(numResults));
  auto returned =
      unwrap(function)->call({arguments, numArguments}, stream, memory);
  for (size_t i = 0; i < numResults; ++i)
    results[i] = returned.failed() ? nullptr : wrap((*returned)[i].release());
  return toError(returned);
}

CcclError *ccclFunctionCall(const CcclFunction *function,
                            const CcclArray *arguments, size_t numArguments,
                            CcclResult **results, size_t numResults,
                            void *stream) {
  return call(function, arguments, numArguments, results, numResults, stream,
              /*memory=*/nullptr);
}

CcclError *ccclFunctionCallWithAllocator(const CcclFunction *function,
                                         const CcclArray *arguments,
                                         size_t numArguments,
                                         CcclResult **results,
                                         size_t numResults, void *stream,
                                         const CcclAllocator *allocator) {
  if (!allocator || !allocator->allocate || !allocator->deallocate)
    return invalidArgument("expected an allocator with both of its functions");
  AllocatorMemory memory(*allocator, stream);
  return call(function, arguments, numArguments, results, numResults, stream,
              &memory);
}

CcclError *ccclFunctionGetScratchSize(const CcclFunction *function,
                                      const CcclArray *arguments,
                                      size_t numArguments, void *stream,
                                      size_t *scratchSize) {
  Result<size_t> size =
      unwrap(function)->getScratchSize({arguments, numArguments}, stream);
  *scratchSize = size.failed() ? 0 : *size;
  return toError(size);
}

CcclError *ccclFunctionCallWithScratch(const CcclFunction *function,
                                       const CcclArray *arguments,
                                       size_t numArguments,
                                       CcclResult **results, size_t numResults,
                                       void *stream, void *scratch,
                                       size_t scratchSize) {
  if (!scratch && scratchSize != 0)
    return invalidArgument("expected scratch memory, got a null pointer");
  ScratchMemory memory(scratch, scratchSize);
  return call(function, arguments, numArguments, results, numResults, stream,
              &memory);
}

int ccclResultGetGpuOrdinal(const CcclResult *result) {
  return unwrap(result)->getGpuOrdinal();
}

CcclArray ccclResultGetArray(const CcclResult *result) {
  return unwrap(result)->getView();
}

CcclError *ccclResultCopyToHost(const CcclResult *result, void *destination) {
  return toError(unwrap(result)->copyToHost(destination));
}

void ccclResultDestroy(CcclResult *result) { delete unwrap(result); }

CcclError *ccclProgramSynchronize(const CcclProgram *program, void *stream) {
  return toError(unwrap(program)->synchronize(stream));
}

CcclError *ccclProgramOrderStreams(const CcclProgram *program, void *producer,
                                   void *waiter) {
  return toError(unwrap(program)->orderStreams(producer, waiter));
}
