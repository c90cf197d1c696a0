//===- Run.cpp - The C API for running a program --------------------------===//

#include "Wrap.h"

using namespace mlir::cccl;

CcclError *ccclFunctionCall(const CcclFunction *function,
                            const CcclArray *arguments, size_t numArguments,
                            CcclResult **results, size_t numResults,
                            void *stream) {
  const auto &[signature, entry, executable] = *unwrap(function);
  if (numResults != signature.results.size())
    return invalidArgument("@" + signature.name + " has " +
                           std::to_string(signature.results.size()) +
                           " results, but there is room for " +
                           std::to_string(numResults));
  auto returned =
      executable->call(signature, entry, {arguments, numArguments}, stream);
  for (size_t i = 0; i < numResults; ++i)
    results[i] = returned.failed() ? nullptr : wrap((*returned)[i].release());
  return toError(returned);
}

CcclArray ccclResultGetArray(const CcclResult *result) {
  return unwrap(result)->getView();
}

CcclError *ccclResultCopyToHost(const CcclResult *result, void *destination) {
  return toError(unwrap(result)->copyToHost(destination));
}

void ccclResultDestroy(CcclResult *result) { delete unwrap(result); }

CcclError *ccclProgramSynchronize(const CcclProgram *program, void *stream) {
  return toError(unwrap(program)->executable->synchronize(stream));
}

CcclError *ccclProgramOrderStreams(const CcclProgram *program, void *producer,
                                   void *waiter) {
  return toError(unwrap(program)->executable->orderStreams(producer, waiter));
}
