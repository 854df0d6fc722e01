// The lowerings onto DOT and WINDOW.
#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

void lower_convolution(Context& context, const Node& node, const op::Convolution& convolution);
void lower_deconvolution(Context& context, const Node& node,
                         const op::Deconvolution& deconvolution);
void lower_matmul(Context& context, const Node& node, const op::MatMul& matmul);
EngineLayer maximum_layer(Context& context, const Node& node, const op::Pool& pool);
void lower_pool(Context& context, const Node& node, const op::Pool& pool);

/// A mean over rows and columns is a global average pool. Returns false, and does nothing, for any
/// other reduction, or if WINDOW cannot take it.
bool lower_spatial_mean(Context& context, const Node& node, const op::Reduce& reduce);

/// The WINDOW layer of a node that reduces maps of this layout to one pixel, if it averages them.
std::optional<EngineLayer> global_average_layer(Context& context, const Node& node,
                                                op::Layout layout);

/// An element-wise layer on quantised bytes. Returns false, and emits nothing, if no engine can
/// take it.
bool lower_bytes_on_engine(Context& context, const Node& node);

}  // namespace takt
