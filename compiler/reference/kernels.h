// The interpreter's layers. Each fills `y`, which arrives zeroed and in its final shape; the
// interpreter applies fused clamps and rounds.
#pragma once

#include "compiler/reference/reals.h"

namespace takt::reference {

using Operands = std::vector<Reals>;

void compute(const op::Convolution& convolution, const Operands& x, Reals& y);
void compute(const op::Deconvolution& deconvolution, const Operands& x, Reals& y);
void compute(const op::MatMul& product, const Operands& x, Reals& y);

void compute(const op::Pool& pool, const Operands& x, Reals& y);
void compute(const op::PoolIndices& pool, const Operands& x, Reals& y);
void compute(const op::Unpool& unpool, const Operands& x, Reals& y);

void compute(const op::Binary& binary, const Operands& x, Reals& y);
void compute(const op::UserLayer& use, const Operands& x, Reals& y);
void compute(const op::Select& select, const Operands& x, Reals& y);
void compute(const op::Unary& unary, const Operands& x, Reals& y);

void compute(const op::Softmax& softmax, const Operands& x, Reals& y);
void compute(const op::Reduce& reduce, const Operands& x, Reals& y);
void compute(const op::Normalise& norm, const Operands& x, Reals& y);
void compute(const op::Lrn& lrn, const Operands& x, Reals& y);

void compute(const op::Resize& resize, const Operands& x, Reals& y);
void compute(const op::Take& take, const Operands& x, Reals& y);
void compute(const op::TopK& top, const Operands& x, Reals& y);
void compute(const op::NonZero& search, const Operands& x, Reals& y);
void compute(const op::Suppression& suppression, const Operands& x, Reals& y);
void compute(const op::Concat& concat, const Operands& x, Reals& y);
void compute(const op::Pad& pad, const Operands& x, Reals& y);

void compute(const op::DetectionOutput& head, const Operands& x, Reals& y);
void compute(const op::DetectionPostProcess& head, const Operands& x, std::vector<Reals>& y);

/// On plain integers, which a double may not hold.
Array integer_arithmetic(op::Binary::Kind kind, const Array& a, const Array& b, const Tensor& y);

std::vector<Array> lstm_step(const op::IntegerLstm& lstm, const std::vector<const Array*>& x);

/// An operation that only moves data, on stored values of any type.
Array rearranged(const Operation& operation, const Array& x, const Shape& output_shape);

/// `x` broadcast to `shape`.
Reals expanded(const Reals& x, const Shape& shape);

}  // namespace takt::reference
