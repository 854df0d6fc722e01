// Layers that only rearrange: most become views of their input, and cost nothing.
#pragma once

#include "compiler/backend/context.h"

namespace takt {

bool only_moves_data(const Node& node);
/// The view of a product's second operand may have fewer matrices along an axis than its tensor.
/// Each then stands for several consecutive ones.
void lower_data_movement(Context& context, const Node& node);

/// As copy_view, but refuses with the key to switch on if there is no ALU.
void copy_on_alu(Context& context, const View& from, const View& to);

/// `view` if its innermost axis is contiguous, so that DMA moves it in runs. Otherwise a dense
/// copy, where there is an ALU to make one.
View with_long_runs(Context& context, const View& view);
/// Whether that would make a copy.
bool needs_long_runs(const Context& context, const View& view);

/// If `tensor` flattens a tensor that is stored in another order, and only a MatMul with constant
/// weights reads it, its elements stay as they are and the weights' rows are permuted instead.
/// This is then the shape of one flattened frame in storage order, with the row-major strides.
std::optional<View> folded_flatten(const Context& context, TensorId tensor);

}  // namespace takt
