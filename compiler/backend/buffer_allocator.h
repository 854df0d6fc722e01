// Places tensors in the on-chip buffer.
#pragma once

#include <map>
#include <memory>

#include "compiler/backend/dram_allocator.h"
#include "compiler/backend/layout.h"
#include "compiler/graph/graph.h"

namespace takt {

/// For each tensor, whether the driver may touch its storage, which must then be DRAM: an input or
/// an output, or what one may be a view or a conversion of. So must a table that is read by index.
std::vector<bool> tensors_at_edges(const Graph& graph);

/// For each tensor, the last node that reads it or anything that may share its storage.
std::vector<int> last_uses(const Graph& graph, const Layouts& layouts);

/// A block is freed with its last owner, and the allocator must outlive it.
class BufferAllocator {
 public:
  BufferAllocator(std::int64_t capacity, std::int64_t alignment)
      : capacity_(capacity), alignment_(alignment) {}

  /// A block with an address from kBufferBase on, or null if no gap holds it.
  std::shared_ptr<DramBlock> allocate(std::int64_t bytes);
  std::int64_t largest_gap() const;

 private:
  std::int64_t capacity_, alignment_;
  std::map<std::int64_t, std::int64_t> taken_;  // first byte to end
};

}  // namespace takt
