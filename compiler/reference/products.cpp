#include <algorithm>

#include "compiler/reference/image_view.h"
#include "compiler/reference/kernels.h"

namespace takt::reference {
namespace {

/// Output channels that are summed side by side: a fixed count, so that the loop vectorises.
constexpr std::int64_t kBlock = 16;
using Block = std::array<float, kBlock>;

/// Columns `first` to `first + count` of a row-major matrix.
std::vector<Block> column_block(const double* matrix, std::int64_t rows, std::int64_t columns,
                                std::int64_t first, std::int64_t count) {
  std::vector<Block> block(rows);
  for (std::int64_t r = 0; r < rows; ++r) {
    std::copy_n(matrix + r * columns + first, count, block[r].begin());
  }
  return block;
}

Block add_products(Block sums, const float* x, const Block* weights, std::int64_t length) {
  for (std::int64_t k = 0; k < length; ++k) {
#pragma GCC unroll 16
    for (std::int64_t j = 0; j < kBlock; ++j) sums[j] += x[k] * weights[k][j];
  }
  return sums;
}

/// The first operand in fp32, with each run of `row` values as a hybrid layer sees it.
std::vector<float> activations(const Reals& x, op::Hybrid hybrid, std::int64_t row) {
  std::vector<float> values(x.values.begin(), x.values.end());
  if (hybrid == op::Hybrid::No) return values;
  for (auto first = values.begin(); first != values.end(); first += row) {
    const float lowest = std::min(0.0F, *std::min_element(first, first + row));
    const float highest = std::max(0.0F, *std::max_element(first, first + row));
    const float step = hybrid == op::Hybrid::Symmetric ? std::max(-lowest, highest) / 127
                                                       : (highest - lowest) / 255;
    if (step == 0) continue;
    std::transform(first, first + row, first, [&](float v) { return std::round(v / step) * step; });
  }
  return values;
}

std::vector<float> channels_last(const std::vector<float>& values, const ImageView& view) {
  std::vector<float> result;
  result.reserve(values.size());
  view.for_each_pixel([&](std::int64_t n, op::Pair pixel) {
    for (std::int64_t c = 0; c < view.channels; ++c) result.push_back(values[view.at(n, c, pixel)]);
  });
  return result;
}

void add_bias(const Operands& x, int axis, Reals& y) {
  if (x.size() < 3) return;
  const AxisSplit split(y.shape, axis);
  auto value = y.values.begin();
  for (std::int64_t o = 0; o < split.outer; ++o) {
    for (const double bias : x[2].values) {
      for (std::int64_t i = 0; i < split.inner; ++i) *value++ += bias;
    }
  }
}

/// A convolution gathers from the input under each output pixel's window; a deconvolution
/// scatters to the output under each input pixel's.
template <typename Filter>
void filter(const Filter& layer, op::Hybrid hybrid, const Operands& x, Reals& y) {
  const ImageView model_input(x[0].shape, layer.layout), output(y.shape, layer.layout);
  const ImageView input(model_input.in(op::Layout::Nhwc), op::Layout::Nhwc);
  const std::vector<float> values =
      channels_last(activations(x[0], hybrid, input.strides.batch), model_input);
  const std::int64_t depth = x[1].shape[2], group_size = output.channels / layer.groups;
  const std::int64_t rows = x[1].shape[0] * x[1].shape[1] * depth;

  for (std::int64_t first = 0, count = 0; first < output.channels; first += count) {
    count = std::min(kBlock, group_size - first % group_size);
    const auto weights = column_block(x[1].values.data(), rows, output.channels, first, count);
    const float* group = values.data() + first / group_size * depth;
    const auto add_tap = [&](const Block& sums, std::int64_t n, op::Pair pixel, std::int64_t tap) {
      return add_products(sums, group + input.at(n, 0, pixel), &weights[tap * depth], depth);
    };
    const auto deposit = [&](const Block& sums, std::int64_t n, op::Pair pixel) {
      for (std::int64_t j = 0; j < count; ++j) y.values[output.at(n, first + j, pixel)] += sums[j];
    };
    if constexpr (std::is_same_v<Filter, op::Convolution>) {
      output.for_each_pixel([&](std::int64_t n, op::Pair place) {
        Block sums{};
        for_each_tap(layer.window, place, [&](std::int64_t tap, op::Pair pixel) {
          if (input.contains(pixel)) sums = add_tap(sums, n, pixel, tap);
        });
        deposit(sums, n, place);
      });
    } else {
      input.for_each_pixel([&](std::int64_t n, op::Pair place) {
        for_each_tap(layer.window, place, [&](std::int64_t tap, op::Pair pixel) {
          if (output.contains(pixel)) deposit(add_tap({}, n, place, tap), n, pixel);
        });
      });
    }
  }
  add_bias(x, channel_axis(layer.layout), y);
}

/// For each matrix of a product's result, the number of the operand's matrix that it uses.
Reals matrix_numbers(const Shape& operand, const Shape& result) {
  Reals numbers({operand.begin(), operand.end() - 2});
  for (std::size_t i = 0; i < numbers.values.size(); ++i)
    numbers.values[i] = static_cast<double>(i);
  return expanded(numbers, {result.begin(), result.end() - 2});
}

}  // namespace

void compute(const op::Convolution& convolution, const Operands& x, Reals& y) {
  filter(convolution, convolution.hybrid, x, y);
}

void compute(const op::Deconvolution& deconvolution, const Operands& x, Reals& y) {
  filter(deconvolution, op::Hybrid::No, x, y);
}

void compute(const op::MatMul& product, const Operands& x, Reals& y) {
  const std::int64_t depth = x[0].shape.back(), columns = y.shape.back();
  const std::int64_t rows = y.shape[y.shape.size() - 2];
  const std::vector<float> left = activations(x[0], product.hybrid, depth);
  const Reals lefts = matrix_numbers(x[0].shape, y.shape),
              rights = matrix_numbers(x[1].shape, y.shape);
  for (std::int64_t m = 0; m < std::ssize(lefts.values); ++m) {
    const float* a = left.data() + std::llround(lefts.values[m]) * rows * depth;
    const double* b = x[1].values.data() + std::llround(rights.values[m]) * depth * columns;
    for (std::int64_t first = 0; first < columns; first += kBlock) {
      const std::int64_t count = std::min(kBlock, columns - first);
      const auto weights = column_block(b, depth, columns, first, count);
      for (std::int64_t r = 0; r < rows; ++r) {
        const Block sums = add_products({}, a + r * depth, weights.data(), depth);
        std::copy_n(sums.begin(), count, &y.values[(m * rows + r) * columns + first]);
      }
    }
  }
  add_bias(x, static_cast<int>(y.shape.size()) - 1, y);
  for (double& value : y.values) value *= product.factor;
}

}  // namespace takt::reference
