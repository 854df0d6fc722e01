// One operator of a TFLite model, as its builder sees it.
#pragma once

#include "compiler/import/common/space_to_batch.h"
#include "compiler/import/support.h"
#include "compiler/import/tflite/tflite_model.h"

namespace takt {

class TfliteWalk;

struct TfliteNode {
  LayerBuilder& layer;  // gives its nodes the encoding of the operator's output
  const Operands& inputs;
  const tfl::Operator& source;
  ValueFormat output;
  SpaceToBatch& dilations;
  const TfliteModel* model = nullptr;  // at the operator's subgraph
  TfliteWalk* walk = nullptr;

  /// The defaults, if the operator has none.
  template <typename Options>
  const Options& options() const {
    if (const auto* given = source.options_as<Options>()) return *given;
    alignas(4) static constexpr std::uint8_t kEmptyTable[] = {4, 0, 4, 0, 4, 0, 0, 0};
    return *reinterpret_cast<const Options*>(kEmptyTable + 4);
  }
};

using TfliteOperator = OperatorEntry<Tensors(TfliteNode&)>;
const std::vector<TfliteOperator>& tflite_operator_table();

/// The builders, by file.
namespace tflite_layers {
using Builder = Tensors(TfliteNode&);
// tflite_windows.cpp
Builder conv, depthwise, transpose_conv, fully_connected, batch_matmul, max_pool, average_pool,
    l2_pool;
// tflite_recurrent.cpp
Builder lstm, sequence_lstm, bidirectional_lstm, rnn, sequence_rnn, bidirectional_rnn;
// tflite_walk.cpp
Builder branch, loop;
// tflite_kernels.cpp
/// `y`, or for a 16-bit layer that gives it, the same in the integer steps of TFLite's kernel.
TensorId as_its_kernel_computes(LayerBuilder& layer, TensorId y);
/// Of 8-bit values along the last axis.
TensorId normalised_bytes(LayerBuilder& layer, TensorId x, const ValueFormat& output);
/// DIV of uint8 values.
TensorId byte_quotient(LayerBuilder& layer, TensorId dividend, TensorId divisor, op::Clamp clamp,
                       const ValueFormat& output);
/// SUM, whose kernels for int8 and uint8 rescale in different ways.
Builder sum_along_axes;
// tflite_custom.cpp
Builder detection_postprocess;
Tensors user_layer(TfliteNode& node, const std::string& name);

op::Clamp clamp_of(tfl::Activation activation);
/// Applies a fused activation that the last operation could not hold.
TensorId activated(TfliteNode& node, TensorId x, tfl::Activation activation);
}  // namespace tflite_layers

}  // namespace takt
