//===- Harness.cu - Calls and times both sides from native code -----------===//
//
// Mirrored by bench/harness.py. The cccl functions are left undefined, and come
// from the libcccl-mlir.so that is already loaded.
//
//===----------------------------------------------------------------------===//

#include "Peer.h"

#include <cub/version.cuh>

#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

/// One side of a comparison. Exactly one member is set.
struct Contender {
  const CcclFunction *function;
  Peer peer;
};

#define RETURN_IF_FAILED(call)                                                 \
  do {                                                                         \
    if (Failure failure = describe(call, #call))                               \
      return failure;                                                          \
  } while (false)

namespace {

/// Null on success, or a message that lasts until the next failure.
using Failure = const char *;

Failure fail(std::string message) {
  static std::string last;
  last = std::move(message);
  return last.c_str();
}

Failure describe(Failure failure, const char *) { return failure; }

Failure describe(cudaError_t error, const char *call) {
  if (error == cudaSuccess)
    return nullptr;
  // Clears the error, or it would be blamed on the next contender too.
  (void)cudaGetLastError();
  return fail(std::string(call) + ": " + cudaGetErrorString(error));
}

Failure describe(CcclError *error, const char *) {
  if (!error)
    return nullptr;
  Failure failure = fail(ccclErrorGetMessage(error));
  ccclErrorDestroy(error);
  return failure;
}

/// The stream, events and scratch memory, which last as long as the process.
class Harness {
public:
  /// Allocates all that the contenders need, and waits for their arguments.
  Failure prepare(std::span<const Contender> contenders,
                  std::span<const CcclArray> newArguments) {
    if (!stream) {
      RETURN_IF_FAILED(cudaEventCreate(&start));
      RETURN_IF_FAILED(cudaEventCreate(&stop));
      RETURN_IF_FAILED(
          cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    }
    arguments = newArguments;
    for (const Contender &contender : contenders) {
      if (!contender.peer)
        continue;
      PeerCall query{arguments.data(), stream};
      RETURN_IF_FAILED(contender.peer(query));
      RETURN_IF_FAILED(reserveScratch(std::max<size_t>(query.scratchBytes, 1)));
    }
    RETURN_IF_FAILED(cudaDeviceSynchronize());
    return nullptr;
  }

  /// The stream is idle at the first event, so the time includes the launches.
  Failure time(const Contender &contender, float &milliseconds) {
    RETURN_IF_FAILED(freeResults());
    if (contender.function)
      results.resize(ccclFunctionGetNumResults(contender.function));
    RETURN_IF_FAILED(cudaEventRecord(start, stream));
    RETURN_IF_FAILED(enqueue(contender));
    RETURN_IF_FAILED(cudaEventRecord(stop, stream));
    RETURN_IF_FAILED(cudaEventSynchronize(stop));
    RETURN_IF_FAILED(cudaGetLastError());
    RETURN_IF_FAILED(cudaEventElapsedTime(&milliseconds, start, stop));
    return nullptr;
  }

  /// What the last call returned.
  std::span<CcclResult *const> getResults() const { return results; }

  Failure freeResults() {
    if (results.empty())
      return nullptr;
    for (CcclResult *result : std::exchange(results, {}))
      ccclResultDestroy(result);
    // They are freed on another stream. Until that is done, the pool would
    // grow during the next call.
    RETURN_IF_FAILED(cudaDeviceSynchronize());
    return nullptr;
  }

private:
  Failure reserveScratch(size_t bytes) {
    if (bytes <= scratchBytes)
      return nullptr;
    scratchBytes = 0;
    RETURN_IF_FAILED(cudaFree(std::exchange(scratch, nullptr)));
    RETURN_IF_FAILED(cudaMalloc(&scratch, bytes));
    scratchBytes = bytes;
    return nullptr;
  }

  Failure enqueue(const Contender &contender) {
    if (contender.peer) {
      PeerCall call{arguments.data(), stream, scratch, scratchBytes};
      RETURN_IF_FAILED(contender.peer(call));
      return nullptr;
    }
    // A peer's arrays for the results come last.
    size_t numArguments = std::min(
        arguments.size(), ccclFunctionGetNumArguments(contender.function));
    RETURN_IF_FAILED(ccclFunctionCall(contender.function, arguments.data(),
                                      numArguments, results.data(),
                                      results.size(), stream));
    return nullptr;
  }

  std::span<const CcclArray> arguments;
  std::vector<CcclResult *> results;
  cudaStream_t stream = nullptr;
  cudaEvent_t start = nullptr;
  cudaEvent_t stop = nullptr;
  void *scratch = nullptr;
  size_t scratchBytes = 0;
};

Harness harness;

} // namespace

BENCHMARK_EXPORT int benchmarkGetCubVersion() { return CUB_VERSION; }

/// Calls a contender exactly once, and waits for it. Its results last until the
/// next call, or until `benchmarkFreeResults`.
BENCHMARK_EXPORT Failure benchmarkCall(const Contender *contender,
                                       const CcclArray *arguments,
                                       size_t numArguments) {
  RETURN_IF_FAILED(harness.prepare({contender, 1}, {arguments, numArguments}));
  float ignored;
  return harness.time(*contender, ignored);
}

BENCHMARK_EXPORT Failure benchmarkGetScratchSize(Peer peer,
                                                 const CcclArray *arguments,
                                                 size_t *size) {
  PeerCall query{arguments, /*stream=*/nullptr};
  RETURN_IF_FAILED(peer(query));
  *size = query.scratchBytes;
  return nullptr;
}

/// False past the last result.
BENCHMARK_EXPORT bool benchmarkGetResult(size_t index, CcclArray *view) {
  std::span<CcclResult *const> results = harness.getResults();
  if (index >= results.size())
    return false;
  *view = ccclResultGetArray(results[index]);
  return true;
}

BENCHMARK_EXPORT Failure benchmarkFreeResults() {
  return harness.freeResults();
}

/// Fills `milliseconds[round][contender]`.
BENCHMARK_EXPORT Failure benchmarkTime(const Contender *contenders,
                                       size_t numContenders,
                                       const CcclArray *arguments,
                                       size_t numArguments, size_t numRounds,
                                       float *milliseconds) {
  RETURN_IF_FAILED(
      harness.prepare({contenders, numContenders}, {arguments, numArguments}));
  for (size_t round = 0; round < numRounds; ++round) {
    for (size_t i = 0; i < numContenders; ++i) {
      // The second time is kept, so that a contender finds the L2 cache as it
      // leaves it, and does not pay to write back what another has stored.
      float &time = milliseconds[round * numContenders + i];
      RETURN_IF_FAILED(harness.time(contenders[i], time));
      RETURN_IF_FAILED(harness.time(contenders[i], time));
    }
  }
  return harness.freeResults();
}
