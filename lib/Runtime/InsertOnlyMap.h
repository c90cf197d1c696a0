//===- InsertOnlyMap.h - A map that is read with no lock --------*- C++ -*-===//

#ifndef CCCL_MLIR_LIB_RUNTIME_INSERTONLYMAP_H
#define CCCL_MLIR_LIB_RUNTIME_INSERTONLYMAP_H

#include "Errors.h"

#include <array>
#include <atomic>
#include <forward_list>
#include <functional>
#include <mutex>

namespace mlir::cccl::runtime {

/// For small caches that every call reads. `KeyView` is what finds a `Key`.
template <typename Key, typename Value, typename KeyView = Key>
class InsertOnlyMap {
public:
  const Value *find(KeyView key) const {
    for (const Node *node =
             buckets[getBucket(key)].load(std::memory_order_acquire);
         node; node = node->next)
      if (node->key == key)
        return &node->value;
    return nullptr;
  }

  /// `create` returns a Result<Value>. It runs under a lock, and only if `key`
  /// is absent.
  template <typename Create>
  Result<const Value *> findOrCreate(KeyView key, Create create) {
    if (const Value *value = find(key))
      return value;
    std::lock_guard lock(mutex);
    if (const Value *value = find(key))
      return value;
    Result<Value> created = create();
    RETURN_IF_FAILED(created);
    std::atomic<const Node *> &bucket = buckets[getBucket(key)];
    nodes.push_front({Key(key), std::move(*created), bucket.load()});
    bucket.store(&nodes.front(), std::memory_order_release);
    return &nodes.front().value;
  }

  /// Must not run during an insertion.
  template <typename Visit>
  void forEachValue(Visit visit) const {
    for (const Node &node : nodes)
      visit(node.value);
  }

private:
  struct Node {
    Key key;
    Value value;
    const Node *next;
  };

  /// A prime, because aligned pointers hash to themselves.
  static constexpr size_t kNumBuckets = 61;

  static size_t getBucket(KeyView key) {
    return std::hash<KeyView>()(key) % kNumBuckets;
  }

  std::array<std::atomic<const Node *>, kNumBuckets> buckets{};
  std::forward_list<Node> nodes;
  std::mutex mutex;
};

} // namespace mlir::cccl::runtime

#endif // CCCL_MLIR_LIB_RUNTIME_INSERTONLYMAP_H
