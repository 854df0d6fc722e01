// What runs before and after a layer, so that the layer can overlap it.
#pragma once

#include "compiler/backend/context.h"

namespace takt {

bool vector_takes(const Hardware& hardware, ElementType type);
/// Whether a convolution or deconvolution is depthwise, and WINDOW can take it.
bool runs_per_lane(const Context& context, const Node& node, std::int64_t groups,
                   op::Hybrid hybrid);

/// The layer whose instructions write a tensor, behind any views and layers that a drain takes.
const Node* writer_of(const Context& context, TensorId tensor);
bool runs_on_vector_unit(const Context& context, const Node& node);

/// Whether the processor has a buffer, and the vector unit makes `input` or reads `output`.
bool is_beside_vector_layer(const Context& context, TensorId input, TensorId output);

/// Roughly how long `engine` takes for the products that make `input` and that read `output`.
double array_cycles_beside(const Context& context, const Engine& engine, TensorId input,
                           TensorId output);

}  // namespace takt
