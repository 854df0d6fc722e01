// Post-training quantisation: float_network, calibrate, int8_network, then qdq_onnx.
#pragma once

#include "compiler/passes/four_bits.h"
#include "compiler/quantise/calibration.h"

namespace takt {

/// An imported model folded and fused, in NCHW, with a name of its own for each layer. Refuses one
/// that is quantised already, lacks weights or has a layer that ONNX cannot express.
Graph float_network(Graph imported);

/// With int8 tensors over `ranges`, int8 weights per channel and int32 biases. Layers keep their
/// names, and the inputs and outputs their types. `moments` guide the rounding of 4-bit weights.
Graph int8_network(Graph floats, const std::vector<Range>& ranges,
                   const MomentsOfWeights& moments = {});

}  // namespace takt
