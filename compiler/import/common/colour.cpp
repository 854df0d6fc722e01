#include "compiler/import/common/colour.h"

#include <algorithm>

#include "compiler/import/common/rearrange.h"

namespace takt {
namespace {

/// How many neighbours go through the colour matrix as one wide pixel. Single pixels would be
/// copied a byte at a time, and use three of an engine's taps; many would waste a small engine's
/// time on the matrix's zeros.
std::int64_t pixels_at_once(std::int64_t columns) {
  constexpr std::int64_t kMostPixels = 8;
  std::int64_t pixels = kMostPixels;
  while (columns % pixels != 0) pixels -= 2;
  return pixels;
}

}  // namespace

TensorId mix_channels(LayerBuilder& layer, TensorId x,
                      const std::vector<std::vector<double>>& matrix,
                      const std::vector<double>& offsets, op::Clamp clamp,
                      const ValueFormat& encoding) {
  const bool integer = layer.tensor(x).quantisation.has_value();
  const std::int64_t outputs = std::ssize(matrix), inputs = std::ssize(matrix[0]);
  Array weights =
      Array::zeros(integer ? ElementType::I8 : ElementType::F32, {1, 1, inputs, outputs});
  Array bias = Array::zeros(integer ? ElementType::I32 : ElementType::F32, {outputs});
  Quantisation of_weights{.axis = 3}, of_bias;
  for (std::int64_t o = 0; o < outputs; ++o) {
    double largest = 1e-30;
    for (const double factor : matrix[o]) largest = std::max(largest, std::abs(factor));
    const float step = integer ? static_cast<float>(largest / 127) : 1;
    const float bias_step = step * layer.tensor(x).scale();
    double drift = 0;  // what rounding the weights adds at mid-grey
    for (std::int64_t i = 0; i < inputs; ++i) {
      weights.set(i * outputs + o, matrix[o][i] / step);
      drift += (weights.get(i * outputs + o) * step - matrix[o][i]) * 128;
    }
    bias.set(o, (offsets[o] - drift) / bias_step);
    of_weights.scales.push_back(step);
    of_bias.scales.push_back(bias_step);
  }
  of_weights.zero_points = of_bias.zero_points = std::vector<std::int32_t>(outputs);
  const auto add = [&](const char* role, const Array& values, const Quantisation& scales) {
    return layer.constant(role, values, integer ? std::optional(scales) : std::nullopt);
  };
  return layer.add(op::Convolution{.layout = op::Layout::Nhwc, .clamp = clamp},
                   {x, add("matrix", weights, of_weights), add("offsets", bias, of_bias)},
                   encoding);
}

TensorId nv12_to_rgb(LayerBuilder& layer, TensorId frames, const ColourOptions& options) {
  const Shape shape = layer.shape(frames);
  if (shape.size() != 3 || shape[1] % 3 != 0 || shape[2] % 2 != 0) {
    refuse("NV12 frames are [batch, rows * 3 / 2, columns] with even rows and columns, not {}",
           shape_text(shape));
  }
  const std::int64_t n = shape[0], h = shape[1] / 3 * 2, w = shape[2];
  const std::int64_t group = pixels_at_once(w);
  // Rows go in pairs, which share their chroma. A group's luma is followed by its chroma.
  const auto plane = [&](std::int64_t first, std::int64_t rows) {
    const op::Slice slice{{0, first, 0}, {1, 1, 1}, {n, rows, w}};
    return reshaped(layer, layer.add_part(slice, {frames}),
                    {n, h / 2, rows / (h / 2), w / group, group});
  };
  const TensorId luma = plane(0, h), sparse = plane(h, h / 2);
  const TensorId chroma = layer.add_part(op::Expand{layer.shape(luma)}, {sparse});
  const TensorId yuv =
      reshaped(layer, layer.add_part(op::Concat{4}, {luma, chroma}), {n, h, w / group, 2 * group});

  const bool bt601 = options.standard == ColourOptions::Standard::Bt601;
  const double red = bt601 ? 0.299 : 0.2126, blue = bt601 ? 0.114 : 0.0722, green = 1 - red - blue;
  const double y = options.full_range ? 1 : 255.0 / 219, c = options.full_range ? 1 : 255.0 / 224;
  const double black = options.full_range ? 0 : 16;
  const double from_v = 2 * (1 - red) * c, from_u = 2 * (1 - blue) * c;
  std::vector<std::vector<double>> matrix{
      {y, 0, from_v}, {y, -from_u * blue / green, -from_v * red / green}, {y, from_u, 0}};
  if (options.bgr) std::ranges::reverse(matrix);
  std::vector<std::vector<double>> wide;
  std::vector<double> offsets;
  for (std::int64_t pixel = 0; pixel < group; ++pixel) {
    for (const auto& row : matrix) {
      std::vector<double>& factors = wide.emplace_back(2 * group);
      factors[pixel] = row[0];
      std::copy_n(&row[1], 2, &factors[group + pixel / 2 * 2]);
      offsets.push_back(-row[0] * black - (row[1] + row[2]) * 128);
    }
  }
  return reshaped(layer, mix_channels(layer, yuv, wide, offsets, {0, 255}, layer.encoding(frames)),
                  {n, h, w, 3});
}

}  // namespace takt
