//===- Grid.cpp - One simulated launch ------------------------------------===//
//
// Each thread runs on a fiber until it must wait, and then switches straight to
// the next. A fault abandons every fiber, so no frame on one may hold an object
// with a destructor at that point.
//
//===----------------------------------------------------------------------===//

#include "Simulator/Grid.h"

#include "Errors.h"
#include "Simulator/Fiber.h"
#include "Simulator/Scheduler.h"
#include "cccl-mlir/Runtime/SimulatorAbi.h"

#include <algorithm>
#include <mutex>

using namespace mlir::cccl;
using namespace mlir::cccl::runtime;

/// Bounds the stacks in use. The largest blocks still get four in flight.
constexpr unsigned kMaxThreadsInFlight = 4096;

/// Polls with no progress between them, after which none is expected.
constexpr uint64_t kMaxFruitlessPolls = 1 << 20;

namespace {
struct Thread {
  /// Null until the thread starts.
  Fiber *fiber = nullptr;
  /// Brent's cycle detection, on the addresses of the thread's atomic reads.
  const void *watched = nullptr;
  uint64_t numOtherReads = 0;
};

/// Threads that gather at a barrier, a shuffle or a ballot.
struct Meeting {
  unsigned numWaiting = 0;
  /// Of the first to arrive.
  unsigned thread = 0;
  int64_t site = 0;
  const char *name = nullptr;
  const char *location = nullptr;
};

using LaneValues = std::array<int32_t, kWarpSize>;

struct Warp {
  Meeting meeting;
  bool hasLaneAtBarrier = false;
  std::optional<unsigned> exitedThread;
  /// Two copies, as a lane may reach the next meeting before all leave this.
  LaneValues offered, exchanged;
};

struct Block {
  unsigned id = 0;
  unsigned numLive = 0;
  Meeting barrier;
  std::optional<unsigned> exitedThread;
  std::vector<Thread> threads;
  std::vector<Warp> warps;
  /// These pass from each block in a slot to the next.
  std::vector<Region> sharedArrays;
  std::vector<HostBuffer> sharedBuffers;
};

class Grid {
public:
  Grid(const Launch &launch, std::mt19937_64 &random, FiberPool &fibers)
      : launch(launch), fibers(fibers), scheduler(random) {}

  Status run();

  // What the running thread calls.
  unsigned getThreadId() const { return place.warp * kWarpSize + place.lane; }
  unsigned getBlockId() const { return block->id; }
  void *getSharedArray(int64_t index, size_t bytes);
  void barrier(int64_t site, const char *location);
  const LaneValues &exchange(int32_t value, const char *name, int64_t site,
                             const char *location);
  void checkAccess(Access access, size_t alignment, bool isAtomic,
                   const char *location);

  template <typename... Parts>
  [[noreturn, gnu::cold, gnu::noinline]] void fail(const char *location,
                                                   const Parts &...parts) {
    setFault(location, concat(parts...));
    leave();
  }

  const Launch &launch;

private:
  void startBlock(unsigned slot);
  void wakeBlock(unsigned slot);
  [[noreturn]] void runThreads();
  void exitThread();
  void chooseNext();
  Fiber &getOrStartFiber();
  void suspend();
  void arrive(Meeting &meeting, const char *name, int64_t site,
              const char *location);
  void yieldBefore(Access access, const char *location);
  [[noreturn]] void failDivergent(const char *name, const char *location,
                                  const Meeting &other);
  [[noreturn]] void failAccess(Access access, size_t alignment,
                               const char *location);
  void setFault(const char *location, const std::string &message);
  [[noreturn]] void leave();

  FiberPool &fibers;
  Scheduler scheduler;
  std::vector<Block> slots;
  unsigned numStartedBlocks = 0;

  /// Threads that have repeated an atomic read. They sleep until an atomic
  /// write, or until no other thread can run.
  ThreadSet polling;
  uint64_t numFruitlessPolls = 0;

  /// The thread that is running.
  ThreadPlace place = {};
  Block *block = nullptr;
  Thread *thread = nullptr;

  Fiber launcher;
  Fiber *fiber = &launcher;
  Status outcome;
};
} // namespace

/// Guarded by the lock in `simulate`, and cheaper to reach than a thread-local.
static Grid *grid = nullptr;

//===----------------------------------------------------------------------===//
// Starting, switching and ending threads
//===----------------------------------------------------------------------===//

Status Grid::run() {
  slots.resize(std::min({launch.blocks, kMaxBlocksInFlight,
                         kMaxThreadsInFlight / launch.threads}));
  RETURN_IF_FAILED(fibers.reset(slots.size() * launch.threads));
  for (unsigned slot = 0; slot < slots.size(); ++slot)
    startBlock(slot);
  suspend();
  return outcome;
}

void Grid::startBlock(unsigned slot) {
  Block &started = slots[slot];
  started.id = numStartedBlocks++;
  started.numLive = launch.threads;
  started.exitedThread.reset();
  started.threads.assign(launch.threads, {});
  started.warps.assign((launch.threads + kWarpSize - 1) / kWarpSize, {});
  for (const Region &array : started.sharedArrays)
    poison(array.range);
  wakeBlock(slot);
}

void Grid::wakeBlock(unsigned slot) {
  Mask lanes = launch.threads == 1 ? 1 : ~Mask{0};
  for (unsigned warp = 0; warp < slots[slot].warps.size(); ++warp) {
    slots[slot].warps[warp].hasLaneAtBarrier = false;
    scheduler.ready.insert(slot, warp, lanes);
  }
}

/// Divergence is reported as it arises, so a thread that waits at a meeting
/// always waits for one that is ready or polling.
void Grid::chooseNext() {
  if (scheduler.ready.empty())
    polling.moveTo(scheduler.ready);
  place = scheduler.takeNext();
  block = &slots[place.slot];
  thread = &block->threads[getThreadId()];
}

Fiber &Grid::getOrStartFiber() {
  if (!thread->fiber) {
    thread->fiber = &fibers.acquire();
    thread->fiber->restart([] { grid->runThreads(); });
  }
  return *thread->fiber;
}

void Grid::suspend() {
  chooseNext();
  if (Fiber &next = getOrStartFiber(); &next != fiber)
    std::exchange(fiber, &next)->switchTo(next);
}

void Grid::runThreads() {
  // Threads that never wait all run on one stack, with no switch.
  do {
    thread->fiber = fiber;
    launch.kernel(launch.parameters);
    exitThread();
    if (scheduler.ready.empty() && polling.empty()) {
      fibers.release(*fiber);
      leave();
    }
    chooseNext();
  } while (!thread->fiber);
  fibers.release(*fiber);
  std::exchange(fiber, thread->fiber)->switchTo(*thread->fiber);
  __builtin_unreachable();
}

void Grid::exitThread() {
  Warp &warp = block->warps[place.warp];
  for (const Meeting *meeting : {&warp.meeting, &block->barrier})
    if (meeting->numWaiting != 0)
      fail(meeting->location, "divergent ", meeting->name, ": thread ",
           meeting->thread, " waits here for a thread that has exited");
  warp.exitedThread = block->exitedThread = getThreadId();
  numFruitlessPolls = 0;
  if (--block->numLive == 0 && numStartedBlocks < launch.blocks)
    startBlock(place.slot);
}

void Grid::setFault(const char *location, const std::string &message) {
  outcome = makeLocatedError(
      location, concat(message, " (kernel '", launch.name, "', block ",
                       block->id, ", thread ", getThreadId(), ")"));
}

void Grid::leave() {
  fiber->switchTo(launcher);
  __builtin_unreachable();
}

//===----------------------------------------------------------------------===//
// Barriers, shuffles and ballots
//===----------------------------------------------------------------------===//

void Grid::failDivergent(const char *name, const char *location,
                         const Meeting &other) {
  fail(location, "divergent ", name, ": other threads wait at a different ",
       other.name, *other.location ? ", at " : "", other.location);
}

void Grid::arrive(Meeting &meeting, const char *name, int64_t site,
                  const char *location) {
  if (meeting.numWaiting == 0)
    meeting = {0, getThreadId(), site, name, location};
  else if (meeting.site != site)
    failDivergent(name, location, meeting);
  ++meeting.numWaiting;
}

void Grid::barrier(int64_t site, const char *location) {
  Warp &warp = block->warps[place.warp];
  if (block->exitedThread)
    fail(location, "divergent barrier: thread ", *block->exitedThread,
         " has exited");
  if (warp.meeting.numWaiting != 0)
    failDivergent("barrier", location, warp.meeting);
  arrive(block->barrier, "barrier", site, location);
  warp.hasLaneAtBarrier = true;
  if (block->barrier.numWaiting == launch.threads) {
    block->barrier.numWaiting = 0;
    wakeBlock(place.slot);
    scheduler.forgetPlace();
  }
  suspend();
}

const LaneValues &Grid::exchange(int32_t value, const char *name, int64_t site,
                                 const char *location) {
  Warp &warp = block->warps[place.warp];
  if (launch.threads == 1)
    fail(location, "divergent ", name, ": the block has only one thread");
  if (warp.exitedThread)
    fail(location, "divergent ", name, ": thread ", *warp.exitedThread,
         " has exited");
  if (warp.hasLaneAtBarrier)
    failDivergent(name, location, block->barrier);
  arrive(warp.meeting, name, site, location);
  warp.offered[place.lane] = value;
  if (warp.meeting.numWaiting == kWarpSize) {
    warp.meeting.numWaiting = 0;
    warp.exchanged = warp.offered;
    scheduler.ready.insert(place.slot, place.warp, ~Mask{0});
    scheduler.mayForgetPlace();
  }
  suspend();
  return warp.exchanged;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

void *Grid::getSharedArray(int64_t index, size_t bytes) {
  auto found = std::ranges::find(block->sharedArrays, index, &Region::index);
  if (found != block->sharedArrays.end())
    return found->range.data;
  if (Result<HostBuffer> buffer = allocateHostBuffer(bytes); buffer.failed()) {
    outcome = buffer.error();
  } else {
    ByteRange range = {buffer->get(), bytes};
    poison(range);
    block->sharedArrays.push_back({range, Region::SharedArray, index});
    block->sharedBuffers.push_back(std::move(*buffer));
    return range.data;
  }
  leave();
}

void Grid::yieldBefore(Access access, const char *location) {
  bool isPolling = !access.isWrite && access.pointer == thread->watched;
  if (!access.isWrite && !isPolling &&
      std::has_single_bit(++thread->numOtherReads))
    thread->watched = access.pointer;
  if (isPolling && ++numFruitlessPolls > kMaxFruitlessPolls &&
      scheduler.ready.empty())
    fail(location, "deadlock: no thread in flight writes the value that this "
                   "atomic read waits for");
  (isPolling ? polling : scheduler.ready)
      .insert(place.slot, place.warp, Mask{1} << place.lane);
  scheduler.forgetPlace();
  suspend();
  if (access.isWrite) {
    polling.moveTo(scheduler.ready);
    numFruitlessPolls = 0;
  }
}

void Grid::failAccess(Access access, size_t alignment, const char *location) {
  if (size_t excess = getAddress(access.pointer) % alignment) {
    setFault(location,
             concat(describe(access), " is misaligned: its address is ", excess,
                    " past a multiple of ", alignment));
  } else {
    std::vector<Region> regions = block->sharedArrays;
    regions.insert(regions.end(), launch.regions.begin(), launch.regions.end());
    setFault(location, explainRefusal(regions, access));
  }
  leave();
}

void Grid::checkAccess(Access access, size_t alignment, bool isAtomic,
                       const char *location) {
  if ((getAddress(access.pointer) & (alignment - 1)) != 0)
    failAccess(access, alignment, location);
  if (!fiber->getStack().contains(access.pointer, access.bytes) &&
      !admits(block->sharedArrays, access)) {
    if (!admits(launch.regions, access))
      failAccess(access, alignment, location);
    if (access.isWrite)
      numFruitlessPolls = 0;
  }
  if (isAtomic)
    yieldBefore(access, location);
}

//===----------------------------------------------------------------------===//
// Entry points
//===----------------------------------------------------------------------===//

Status runtime::simulate(const Launch &launch, std::mt19937_64 &random) {
  if (launch.threads != 1 && launch.threads % kWarpSize != 0)
    return makeError(
        CcclErrorExecution, "cannot simulate kernel '", launch.name,
        "': expected a block of one thread or of whole warps, got ",
        launch.threads, " threads");
  // One set of stacks serves the process, which may have only so many mappings.
  static std::mutex mutex;
  static auto &fibers = *new FiberPool;
  std::lock_guard lock(mutex);
  Grid launched(launch, random, fibers);
  grid = &launched;
  Status status = launched.run();
  grid = nullptr;
  return status;
}

int64_t ccclSimThreadId() { return grid->getThreadId(); }
int64_t ccclSimBlockId() { return grid->getBlockId(); }
int64_t ccclSimBlockDim() { return grid->launch.threads; }
int64_t ccclSimGridDim() { return grid->launch.blocks; }

void *ccclSimSharedMemory(int64_t index, int64_t bytes) {
  return grid->getSharedArray(index, bytes);
}

void ccclSimBarrier(int64_t site, const char *location) {
  grid->barrier(site, location);
}

int32_t ccclSimShuffle(int32_t value, int32_t sourceLane, int64_t site,
                       const char *location) {
  const LaneValues &values = grid->exchange(value, "shuffle", site, location);
  return static_cast<unsigned>(sourceLane) < kWarpSize ? values[sourceLane]
                                                       : value;
}

int32_t ccclSimBallot(int32_t predicate, int64_t site, const char *location) {
  const LaneValues &values =
      grid->exchange(predicate, "ballot", site, location);
  Mask votes = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    votes |= Mask{values[lane] != 0} << lane;
  return static_cast<int32_t>(votes);
}

int32_t ccclSimMatch(int32_t value, int64_t site, const char *location) {
  const LaneValues &values = grid->exchange(value, "match", site, location);
  Mask peers = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    peers |= Mask{values[lane] == value} << lane;
  return static_cast<int32_t>(peers);
}

void ccclSimCheckAccess(const void *pointer, int64_t bytes, int64_t alignment,
                        CcclSimAccess access, const char *location) {
  bool isWrite = access == CcclSimWrite || access == CcclSimAtomicWrite;
  bool isAtomic = access == CcclSimAtomicRead || access == CcclSimAtomicWrite;
  grid->checkAccess({pointer, static_cast<size_t>(bytes), isWrite},
                    std::max<int64_t>(alignment, 1), isAtomic, location);
}

void ccclSimFail(const char *location, const char *message) {
  grid->fail(location, message);
}
