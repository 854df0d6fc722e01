#include <fmt/core.h>

#include <cstring>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/engine/layer_parts.h"
#include "compiler/backend/engine/layers.h"
#include "compiler/backend/engine/neighbours.h"
#include "compiler/backend/engine/numerics.h"
#include "compiler/backend/engine/product.h"
#include "compiler/backend/engine/weight_packing.h"

namespace takt {
namespace {

std::vector<Unit> matmul_units(const Hardware& hardware, std::int64_t rows, ElementType type) {
  const ConvConfig& conv = hardware.config.conv;
  // A few rows are a fully connected layer; more are a matrix product, which the conv array can
  // fill.
  if (conv.fully_connected || rows > conv.taps)
    return usable_engines(hardware, {Unit::Fc, Unit::Conv, Unit::Mma}, type);
  return usable_engines(hardware, {Unit::Fc, Unit::Mma}, type);
}

/// Reads matrix `matrix` of constant weights [..., K, N], whose rows are in the order `row_order`
/// gives.
decltype(EngineLayer::weights) matrix_weights(const Tensor& weights, std::int64_t matrix,
                                              std::optional<View> row_order) {
  return [&weights, matrix, row_order = std::move(row_order)](
             Tap tap, std::int64_t first, std::int64_t count, std::uint8_t* to) {
    std::int64_t row = row_order ? 0 : tap.channel;
    for (int axis = row_order ? row_order->rank() - 1 : -1; axis >= 0; --axis) {
      row += tap.channel % row_order->shape[axis] * row_order->strides[axis];
      tap.channel /= row_order->shape[axis];
    }
    const int size = size_of(weights.type);
    const std::int64_t element =
        (matrix * weights.shape.end()[-2] + row) * weights.shape.back() + first;
    std::memcpy(to, &weights.constant.values().bytes[element * size], count * size);
  };
}

/// The steps of a recurrence multiply by one matrix, which begins at `element` of the weights.
void name_constants(EngineLayer& layer, const Graph& graph, const Node& node,
                    std::int64_t element) {
  const Tensor &x = graph[node.inputs[0]], &weights = graph[node.inputs[1]],
               &y = graph[node.outputs[0]];
  layer.weights_name =
      fmt::format("weights {} {} {}", weights.constant.identity(), element, weights.zero_point());
  if (size_of(y.type) == 1)
    return;  // each step has its own scale, and may have layers fused into it
  const std::uint64_t bias = node.inputs.size() > 2 ? graph[node.inputs[2]].constant.identity() : 0;
  layer.parameters_name =
      fmt::format("records {} {} {} {} {} {} {}", x.quantisation ? node.inputs[1] : -1, element,
                  bias, layer.settings.output_type, x.scale(), x.zero_point(), y.scale());
}

/// [..., N] as NHWC with a frame for each row, so that a hybrid layer scales each on its own.
std::optional<View> as_frames(const View& view) {
  return view.reshaped({view.size() / view.shape.back(), 1, 1, view.shape.back()});
}

/// The epilogue of a product of many matrices, whose tensors must have contiguous rows.
Epilogue epilogue_of_matrices(Context& context, TensorId output, std::span<const Unit> units) {
  const Shape& shape = context.graph[output].shape;
  const auto has_rows = [&](TensorId id) {
    return shape.back() == 1 || context.view(id).broadcast(shape).strides.back() == 1;
  };
  Epilogue epilogue = epilogue_after(context, output, units);
  if (epilogue.addition &&
      !(has_rows(epilogue.addition->other) && has_rows(epilogue.output(context.graph))))
    epilogue.addition.reset();
  if (epilogue.addition || epilogue.chain.empty() || has_rows(epilogue.chain_output))
    return epilogue;
  return no_epilogue(output);
}

class MatMulLowering {
 public:
  MatMulLowering(Context& context, const Node& node, const op::MatMul& matmul)
      : context_(context),
        node_(node),
        matmul_(matmul),
        b_(context.graph[node.inputs[1]]),
        output_(node.outputs[0]),
        shape_(context.graph[output_].shape),
        hybrid_(matmul.hybrid != op::Hybrid::No),
        type_(product_type(context.graph, node, matmul.hybrid)),
        a_(with_long_runs(context, context.view(node.inputs[0]))),
        matrices_(b_.constant ? View{0, b_.shape, dense_strides(b_.shape)}
                              : with_long_runs(context, context.view(node.inputs[1]))) {}

  void run() {
    const bool one_matrix = element_count(b_.shape) == depth() * shape_.back();
    const std::optional<View> rows = as_frames(a_);
    if (!one_matrix || !rows || (context_.has_place(output_) && !as_frames(context_.view(output_))))
      return multiply_each();
    const std::vector<Unit> units = matmul_units(context_.hardware, rows->shape[kBatch], type_);
    multiply(*rows, Shape(b_.shape.size()), units,
             hybrid_ ? Destination{*as_frames(context_.view(output_))}
                     : destination_of(context_, node_, units, as_frames));
  }

 private:
  std::int64_t depth() const { return b_.shape.end()[-2]; }

  void multiply_each() {
    const int rank = static_cast<int>(shape_.size()), added = rank - matrices_.rank();
    Shape box(rank, 1), a_shape = shape_;
    std::copy(shape_.end() - 2, shape_.end(), box.end() - 2);
    a_shape.back() = depth();
    // Heads that share a computed matrix go through it together.
    const int heads = rank - 3;
    if (heads >= 0 && !b_.constant)
      box[heads] = shape_[heads] / (heads < added ? 1 : matrices_.shape[heads - added]);
    const std::int64_t shared = heads < 0 ? 1 : box[heads];
    const std::vector<Unit> units = matmul_units(context_.hardware, shared * box.end()[-2], type_);
    const Epilogue epilogue =
        hybrid_ ? no_epilogue(output_) : epilogue_of_matrices(context_, output_, units);
    for_each_box(shape_, box, [&](const Shape& start, const Shape&) {
      const auto rows_of = [&](const View& view, const Shape& whole) {
        Shape counts = box;
        counts.back() = whole.back();
        const View part = view.broadcast(whole).box(start, counts);
        return shared == 1 ? *as_frames(part)
                           : *part.reshaped({1, shared, counts.end()[-2], counts.back()});
      };
      Shape b_start(start.begin() + added, start.end());
      for (int axis = 0; axis + 2 < matrices_.rank(); ++axis)
        b_start[axis] /= shape_[added + axis] / matrices_.shape[axis];
      Destination destination{rows_of(context_.view(epilogue.output(context_.graph)), shape_),
                              epilogue};
      if (epilogue.addition)
        destination.drain_residual = rows_of(context_.view(epilogue.addition->other), shape_);
      multiply(rows_of(a_, a_shape), b_start, units, std::move(destination));
    });
  }

  /// Multiplies `rows` by the matrix that begins at `b_start` of b.
  void multiply(const View& rows, const Shape& b_start, std::span<const Unit> units,
                Destination destination) {
    const Graph& graph = context_.graph;
    EngineLayer layer{.input = rows, .output = destination.view};
    set_product_numerics(layer, graph, node_, matmul_.clamp, hybrid_, context_.engine_rounding());
    Shape b_counts(b_.shape.size(), 1);
    std::copy(b_.shape.end() - 2, b_.shape.end(), b_counts.end() - 2);
    const View matrix = matrices_.box(b_start, b_counts);
    if (b_.constant) {
      const std::optional<View> row_order = folded_flatten(context_, node_.inputs[0]);
      layer.weights = matrix_weights(b_, matrix.address / matrix.size(), row_order);
      if (!row_order || four_bit_group(b_) == FourBitGroups::kWholeTensor)
        layer.four_bit_group = four_bit_group(b_);
      if (!row_order) name_constants(layer, graph, node_, matrix.address);
    } else {
      layer.computed_weights = matrix.reshaped({depth(), shape_.back()});
      layer.weights_name = context_.name_of_content(node_.inputs[1]) + " " + shape_text(b_start);
      layer.parameters_name = fmt::format("records of {}", output_);
      layer.is_part = matrix.size() < matrices_.size() || context_.is_stand_in(output_);
    }
    if (hybrid_) return run_hybrid(context_, node_, units, std::move(layer), matmul_.clamp);
    if (!b_.constant || destination.residual)
      return run_into(context_, units, std::move(layer), std::move(destination));
    set_destination(layer, context_, destination);
    finish_epilogue(context_, *destination.epilogue,
                    run_beside_vector_unit(units, layer, *destination.epilogue));
  }

  /// To overlap the vector unit, a product goes in bands of rows, and each band needs all its
  /// weights. If those do not stay on chip, only its first and last channels go in bands.
  Unit run_beside_vector_unit(std::span<const Unit> units, EngineLayer layer,
                              const Epilogue& epilogue) {
    const Hardware& hardware = context_.hardware;
    const std::int64_t rows = layer.input.size() / depth(), channels = shape_.back();
    const bool follows = follows_vector_unit(context_, node_.inputs[0], rows);
    const bool feeds = feeds_vector_unit(context_, epilogue.output(context_.graph), rows);
    const Unit array = main_array(hardware);
    if (follows || feeds) layer.overlap.emplace();
    if (!layer.overlap || !has_bands(hardware, rows) || !hardware.has(array) ||
        channels * depth() * size_of(b_.type) <= hardware.capacity(array, Role::Weights))
      return run_on_engine(context_, units, std::move(layer));

    layer.overlap.reset();
    const std::int64_t staying =
        round_down(half_of(hardware, array, Role::Weights) / (depth() * size_of(b_.type)),
                   hardware.engine(array).threads);
    if (!is_in_buffer(layer.input)) return run_on_engine(context_, units, std::move(layer));
    const std::array<std::int64_t, 4> bounds{
        0, follows ? staying : 0,
        feeds && staying > 0 ? round_up(channels - staying, hardware.engine(array).threads)
                             : channels,
        channels};
    Unit unit = array;
    for (std::size_t part = 0; part + 1 < bounds.size(); ++part) {
      if (bounds[part] == bounds[part + 1]) continue;
      layer.overlap = part != 1 ? std::optional(Overlap{}) : std::nullopt;
      unit =
          run_on_engine(context_, units,
                        output_channels_of(layer, bounds[part], bounds[part + 1] - bounds[part]));
    }
    return unit;
  }

  Context& context_;
  const Node& node_;
  const op::MatMul& matmul_;
  const Tensor& b_;
  TensorId output_;
  const Shape& shape_;
  bool hybrid_;
  ElementType type_;
  View a_, matrices_;  // for a constant b, its elements' positions
};

}  // namespace

void lower_matmul(Context& context, const Node& node, const op::MatMul& matmul) {
  MatMulLowering(context, node, matmul).run();
}

}  // namespace takt
