// A decoder's KV cache, at a fixed capacity and updated in place.
//
// The model is imported as for its last step, with a full cache. It attends to every slot and then
// to its new token. A counter on the device masks the slots that are still empty, and says in which
// slot to store the new token's keys and values.
#pragma once

#include "compiler/import/import.h"

namespace takt {

/// The one axis along which `after` is longer than `before`, by one; otherwise -1.
int growing_axis(const Shape& before, const Shape& after);

/// For a graph whose usage lists state that grows. That state becomes hidden.
void fix_cache_capacity(Graph& graph, const ImportOptions& options);

}  // namespace takt
