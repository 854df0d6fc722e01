// The fixed-point routines that TFLite's quantised kernels are defined by.
#pragma once

#include "compiler/backend/vector/value.h"
#include "compiler/graph/graph.h"

namespace takt::alu {

/// exp(-distance * step) with 31 fraction bits, as the softmax finds it for a stored value that is
/// `distance` below the largest.
std::int32_t softmax_exponential(std::int32_t distance, double step);

/// 1 / x with 31 fraction bits, for x from 1 to 2 given as an unsigned number with 31 fraction
/// bits.
Value softmax_reciprocal(const Value& x);

/// 1 / sqrt(x) with kInverseRootBits fraction bits, within 2e-6, for x from 1/4 to 1 with 31.
Value inverse_square_root(const Value& x);
inline constexpr int kInverseRootBits = 26;

/// The stored result for one stored input, which the caller saturates. It is TFLite's, or under
/// Rounding::Even that of ONNX's DequantizeLinear, function and QuantizeLinear.
double unary_table_entry(const op::Unary& unary, const Tensor& x, const Tensor& y,
                         std::int32_t stored, Rounding rounding);

}  // namespace takt::alu
