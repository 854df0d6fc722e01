// Colour conversion and normalisation of pixels, as 1 x 1 convolutions that the processor runs.
#pragma once

#include "compiler/import/common/layer_builder.h"

namespace takt {

struct ColourOptions {
  enum class Standard : std::uint8_t { Bt601, Bt709 } standard = Standard::Bt601;
  bool full_range = false;  // otherwise luma is 16 to 235 and chroma 16 to 240
  bool bgr = false;
};

/// NV12 frames [batch, rows * 3 / 2, columns] become NHWC pixels from 0 to 255, quantised as the
/// frames are. A chroma sample covers its 2 x 2 pixels.
TensorId nv12_to_rgb(LayerBuilder& layer, TensorId frames, const ColourOptions& options);

/// y[o] = sum of matrix[o][i] * x[i] + offsets[o], over the channels of an NHWC tensor. If x is
/// quantised, so is the matrix, and y takes `encoding`.
TensorId mix_channels(LayerBuilder& layer, TensorId x,
                      const std::vector<std::vector<double>>& matrix,
                      const std::vector<double>& offsets, op::Clamp clamp,
                      const ValueFormat& encoding);

}  // namespace takt
