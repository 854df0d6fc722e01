// Attention runs block by block, so that its scores stay in the buffer, and so that the array's
// products overlap the vector unit's softmax.
#pragma once

#include <functional>

#include "compiler/backend/context.h"

namespace takt {

/// A product, the layers through which each row of its scores passes on its own, and the product
/// that alone reads their result.
struct Attention {
  std::vector<int> nodes;  // in the graph's order
};

/// Those that are worth cutting into blocks on this processor.
std::vector<Attention> find_attention(const Context& context);

/// The room in the buffer that its blocks would like.
std::int64_t room_for_blocks(const Context& context, const Attention& attention);

/// Calls `lower` for each node and block, with the node's tensors narrowed to the block. All that
/// the nodes read from outside must be computed.
void lower_in_blocks(Context& context, const Attention& attention,
                     const std::function<void(const Node&)>& lower);

}  // namespace takt
