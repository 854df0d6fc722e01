// What runs before and after a layer, so that the layer can overlap it.
#pragma once

#include "compiler/backend/context.h"
#include "compiler/backend/engine/engine_layer.h"

namespace takt {

bool vector_takes(const Hardware& hardware, ElementType type);
/// Whether a convolution or deconvolution is depthwise, and WINDOW can take it.
bool runs_per_lane(const Context& context, const Node& node, std::int64_t groups,
                   op::Hybrid hybrid);

/// The layer whose instructions write a tensor, behind any views and layers that a drain takes.
const Node* writer_of(const Context& context, TensorId tensor);
bool runs_on_vector_unit(const Context& context, const Node& node);

/// Whether so many pixels, cut into bands, would still keep the array full.
bool has_bands(const Hardware& hardware, std::int64_t pixels);
/// Whether an array's layer of so many pixels can follow the vector unit band by band, as that
/// makes its input.
bool follows_vector_unit(const Context& context, TensorId input, std::int64_t pixels);
/// The same the other way round, where a single pixel is handed on by channels.
bool feeds_vector_unit(const Context& context, TensorId output, std::int64_t pixels);

/// The first node that reduces the tensor's maps to one pixel.
std::optional<int> global_pool_of(const Context& context, TensorId tensor);

/// The larger of the arrays that layers may use. The processor may lack it.
Unit main_array(const Hardware& hardware);
/// Roughly how long that array takes for a layer; 0 for one that it does not run.
double array_cycles(const Context& context, const Node& node);
/// The same for the layers that make `input` and that read `output`.
double array_cycles_beside(const Context& context, TensorId input, TensorId output);

/// For a layer of the vector unit, and for an array's layer of so many pixels.
Overlap overlap_with_array(const Context& context, TensorId input, TensorId output);
std::optional<Overlap> overlap_with_vector_unit(const Context& context, TensorId input,
                                                TensorId output, std::int64_t pixels);

}  // namespace takt
