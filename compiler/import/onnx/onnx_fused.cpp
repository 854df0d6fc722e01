// Einsum, and the fused products and activations that onnxruntime's tools write.
#include <algorithm>
#include <utility>

#include "compiler/import/common/einsum.h"
#include "compiler/import/onnx/onnx_layers.h"
#include "support/integer.h"

namespace takt::onnx_layers {
namespace {

/// Weights [columns, blocks, block] of a few bits each, with a scale and a zero point for each
/// block.
struct BlockWeights {
  std::int64_t depth, columns, block, bits;
  Constant packed, scales, zero_points;

  std::int64_t blocks() const { return ceil_div(depth, block); }

  int field(const Array& rows, std::int64_t column, std::int64_t index) const {
    const std::int64_t bit = index * bits;
    return rows.bytes[column * (rows.size() / columns) + bit / 8] >> (bit % 8) & ((1 << bits) - 1);
  }

  double zero_point(std::int64_t column, std::int64_t of_block) const {
    if (!zero_points) return 1 << (bits - 1);
    const Array& stored = zero_points.values();
    return is_float(stored.type) ? stored.get(column * blocks() + of_block)
                                 : field(stored, column, of_block);
  }

  /// [depth, columns] in floats.
  Array operator()() const {
    Array reals = Array::zeros(ElementType::F32, {depth, columns});
    for (std::int64_t column = 0; column < columns; ++column) {
      for (std::int64_t k = 0; k < depth; ++k) {
        reals.set(k * columns + column,
                  (field(packed.values(), column, k) - zero_point(column, k / block)) *
                      scales.values().get(column * blocks() + k / block));
      }
    }
    return reals;
  }
};

}  // namespace

Tensors summation(OnnxNode& node) {
  return {einsum(node.layer, node.attributes.text("equation", ""), node.inputs.all())};
}

Tensors matmul_n_bits(OnnxNode& node) {
  LayerBuilder& layer = node.layer;
  node.attributes.accept({"accuracy_level"});  // the least precision that it allows
  BlockWeights weights{node.attributes.integer("K"), node.attributes.integer("N"),
                       node.attributes.integer("block_size"), node.attributes.integer("bits", 4)};
  if (weights.bits != 2 && weights.bits != 4 && weights.bits != 8)
    not_supported("its bits must be 2, 4 or 8");
  if (node.given(4)) not_supported("its groups are reordered by g_idx");
  if (std::min({weights.depth, weights.columns, weights.block}) < 1)
    refuse("its sizes must be positive");
  bool missing = false;
  const auto stored = [&](std::size_t index, std::int64_t bytes_or_floats) {
    const Tensor& tensor = layer.tensor(node.inputs[index]);
    if (!tensor.constant) not_supported("its input '{}' depends on data", tensor.name);
    if (element_count(tensor.shape) / weights.columns != bytes_or_floats)
      refuse("its input '{}' must have {} elements for each column", tensor.name, bytes_or_floats);
    missing = missing || tensor.constant.missing();
    return tensor.constant;
  };
  weights.packed = stored(1, weights.blocks() * ceil_div(weights.block * weights.bits, 8));
  weights.scales = stored(2, weights.blocks());
  if (node.given(3)) {
    const bool floats = is_float(layer.tensor(node.inputs[3]).type);
    weights.zero_points =
        stored(3, floats ? weights.blocks() : ceil_div(weights.blocks() * weights.bits, 8));
  }
  Tensor reals{"weights",
               {weights.depth, weights.columns},
               ElementType::F32,
               {},
               Constant(weights, missing)};
  if (weights.bits <= 4) reals.constant.mark_four_bits(FourBitGroups{weights.block, 0});
  const Operands own =
      std::exchange(node.inputs, Operands({node.inputs[0], layer.constant(reals)}));
  const Formula y = node.term(matmul(node)[0]);
  node.inputs = own;
  return {(node.given(5) ? y + node.input(5) : y).id};
}

Tensors biased_gelu(OnnxNode& node, bool by_tanh) {
  return {(node.given(1) ? node.input(0) + node.input(1) : node.input(0))
              .then(gelu_function(by_tanh))
              .id};
}

Tensors quick_gelu(OnnxNode& node) {
  const Formula x = node.input(0);
  return {(x * (x * node.attributes.number("alpha", 1.702F)).then(op::Unary::Kind::Sigmoid)).id};
}

}  // namespace takt::onnx_layers
