#include "compiler/backend/attention.h"

#include <algorithm>
#include <deque>
#include <span>

#include "compiler/backend/data_movement.h"
#include "compiler/backend/lowering.h"
#include "compiler/graph/traits.h"
#include "support/integer.h"

namespace takt {
namespace {

using StandIn = Context::StandIn;

/// Two blocks of scores and two of probabilities are alive at once, and one gap may go to waste.
constexpr std::int64_t kLiveBlocks = 5;
/// The units take turns during the first block and the last, so there should be several.
constexpr std::int64_t kFewestBlocks = 6;
/// The instructions of a smaller block would spend much of their time in starting.
constexpr std::int64_t kSmallestBlockBytes = 8192;

/// Rows of consecutive matrices, which are numbered in row-major order.
struct Block {
  std::int64_t first_matrix, matrices, first_row, rows;
};

const Tensor& scores_of(const Context& context, const Attention& attention) {
  return context.graph[context.graph.nodes[attention.nodes.front()].outputs[0]];
}

std::int64_t row_bytes(const Tensor& scores) { return scores.shape.back() * size_of(scores.type); }

std::int64_t array_taps(const Hardware& hardware) {
  return std::max({hardware.engine(Unit::Conv).taps, hardware.engine(Unit::Mma).taps, 1});
}

std::int64_t best_block_bytes(const Context& context, const Attention& attention) {
  const Tensor& scores = scores_of(context, attention);
  const std::int64_t all = element_count(scores.shape) * size_of(scores.type);
  const std::int64_t full_array =
      std::min(scores.shape.end()[-2], array_taps(context.hardware)) * row_bytes(scores);
  const std::int64_t most = context.hardware.capacity(Unit::Vector, Role::Input);
  return std::max({std::min(all / kFewestBlocks, most), full_array, kSmallestBlockBytes});
}

/// One matrix of keys, which may need a transposed copy.
std::int64_t key_bytes(const Context& context, const Attention& attention) {
  const Tensor& keys = context.graph[context.graph.nodes[attention.nodes.front()].inputs[1]];
  return keys.shape.end()[-2] * row_bytes(keys);
}

/// The box of `matrices` consecutive matrices among those of `shape`, if they always form one.
std::optional<Shape> box_of_matrices(const Shape& shape, std::int64_t matrices) {
  Shape box = shape;
  for (auto axis = std::ssize(shape) - 3; axis >= 0; --axis) {
    box[axis] = std::min(matrices, shape[axis]);
    if (std::max(matrices, shape[axis]) % box[axis] != 0) return std::nullopt;
    matrices /= box[axis];
  }
  return box;
}

/// The start and the counts of a block in a tensor that has all matrices and rows.
std::pair<Shape, Shape> box_of(const Shape& shape, const Block& block) {
  Shape start(shape.size()), counts = *box_of_matrices(shape, block.matrices);
  std::int64_t matrix = block.first_matrix;
  for (auto axis = std::ssize(shape) - 3; axis >= 0; matrix /= shape[axis--])
    start[axis] = matrix % shape[axis];
  start.end()[-2] = block.first_row;
  counts.end()[-2] = block.rows;
  return {start, counts};
}

/// Has stand-ins in their tensors' places while it lives.
class Narrowing {
 public:
  explicit Narrowing(Context& context) : context_(context) {}
  Narrowing(const Narrowing&) = delete;
  Narrowing& operator=(const Narrowing&) = delete;
  ~Narrowing() {
    for (StandIn* stand_in : placed_) context_.exchange(*stand_in);
  }

  void place(StandIn& stand_in) {
    context_.exchange(stand_in);
    placed_.push_back(&stand_in);
  }

 private:
  Context& context_;
  std::vector<StandIn*> placed_;
};

/// Has three stages: the scores, the layers from the softmax on, and the last product.
class BlockPipeline {
 public:
  BlockPipeline(Context& context, const Attention& attention,
                const std::function<void(const Node&)>& lower)
      : context_(context), graph_(context.graph), attention_(attention), lower_(lower) {
    const std::span nodes(attention.nodes);
    const auto softmax = std::ranges::find_if(
        nodes, [&](int n) { return is_one_of<op::Softmax>(graph_.nodes[n].operation); });
    stages_ = {{{nodes.begin(), softmax}, {softmax, nodes.end() - 1}, nodes.last(1)}};
  }

  void run() {
    // What outlasts the blocks takes its place first.
    context_.view(graph_.nodes[attention_.nodes.back()].outputs[0]);
    const std::vector<Block> blocks = cut();
    std::vector<std::vector<StandIn>> inner(blocks.size());
    for (std::int64_t step = 0; step + 1 < std::ssize(blocks) + kStages; ++step) {
      for (int stage = 0; stage < kStages; ++stage) {
        const std::int64_t b = step - stage;
        if (b >= 0 && b < std::ssize(blocks)) run_stage(stage, blocks[b], inner[b]);
      }
    }
  }

 private:
  static constexpr int kStages = 3;

  std::vector<Block> cut() {
    const Tensor& scores = scores_of(context_, attention_);
    const std::int64_t height = scores.shape.end()[-2];
    const std::int64_t matrices = element_count(scores.shape) / (height * scores.shape.back());
    const std::int64_t gap = context_.largest_gap();
    const std::int64_t room = std::max(gap - key_bytes(context_, attention_), gap / 2);
    const std::int64_t most_rows = std::max<std::int64_t>(
        std::min(best_block_bytes(context_, attention_), room / kLiveBlocks) / row_bytes(scores),
        1);
    const std::int64_t rows = ceil_div(height, ceil_div(height, most_rows));
    std::int64_t together = std::clamp<std::int64_t>(most_rows / height, 1, matrices);
    while (!cuts_evenly(together)) --together;
    std::vector<Block> blocks;
    for (std::int64_t matrix = 0; matrix < matrices; matrix += together) {
      for (std::int64_t row = 0; row < height; row += rows)
        blocks.push_back({matrix, together, row, std::min(rows, height - row)});
    }
    return blocks;
  }

  bool cuts_evenly(std::int64_t matrices) {
    return std::ranges::all_of(attention_.nodes, [&](int n) {
      const Node& node = graph_.nodes[n];
      const Shape& shape = graph_[node.outputs[0]].shape;
      const std::optional<Shape> box = box_of_matrices(shape, matrices);
      if (!box || !is_one_of<op::MatMul>(node.operation)) return box.has_value();
      // Heads that share a matrix stay together, or one group is cut evenly.
      const View& b = context_.view(node.inputs[1]);
      for (int back = 3; back <= b.rank(); ++back) {
        const std::int64_t repeats = shape.end()[-back] / b.shape.end()[-back];
        const std::int64_t count = box->end()[-back];
        if (std::max(repeats, count) % std::min(repeats, count) != 0) return false;
      }
      return true;
    });
  }

  /// The part of an input from outside that a block of the node's output reads.
  StandIn part_of(const Node& node, std::size_t input, const Block& block) {
    const TensorId id = node.inputs[input];
    const Shape& whole = graph_[node.outputs[0]].shape;
    const auto [start, counts] = box_of(whole, block);
    const bool is_matrix = input == 1 && is_one_of<op::MatMul>(node.operation);
    View view = context_.view(id);
    Shape shape = graph_[id].shape;
    for (int back = is_matrix ? 3 : 2; back <= view.rank(); ++back) {
      const int axis = view.rank() - back;
      const std::int64_t repeats = whole.end()[-back] / view.shape[axis];
      view = view.slice(axis, start.end()[-back] / repeats, ceil_div(counts.end()[-back], repeats));
      shape[axis] = std::min(shape[axis], counts.end()[-back]);
    }
    return context_.stand_in(id, shape, view);
  }

  /// Keys or values, with contiguous rows. They serve all blocks of their matrices.
  StandIn& matrices_of(int stage, int n, const Block& block) {
    std::optional<StandIn>& kept = matrices_[stage];
    if (block.first_row > 0) return *kept;
    kept = part_of(graph_.nodes[n], 1, block);
    if (const View from = *kept->storage.view; needs_long_runs(context_, from)) {
      context_.emitter.set_layer(n);
      copy_view(context_, from, context_.relocate(*kept, from.shape));
    }
    return *kept;
  }

  bool is_inner(TensorId id) const {
    return std::ranges::any_of(attention_.nodes,
                               [&](int n) { return graph_.nodes[n].outputs[0] == id; });
  }

  /// `inner` are the block's own tensors, which pass from stage to stage.
  void run_stage(int stage, const Block& block, std::vector<StandIn>& inner) {
    const std::span<const int> nodes = stages_[stage];
    std::deque<StandIn> outer;
    std::vector<StandIn*> all;
    for (const int n : nodes) {
      const Node& node = graph_.nodes[n];
      const bool multiplies = is_one_of<op::MatMul>(node.operation);
      // A product's bias is the same for all rows.
      for (std::size_t i = 0; i < (multiplies ? 2 : node.inputs.size()); ++i) {
        const TensorId id = node.inputs[i];
        if (multiplies && i == 1) {
          all.push_back(&matrices_of(stage, n, block));
        } else if (!is_inner(id) && element_count(graph_[id].shape) > 1) {
          all.push_back(&outer.emplace_back(part_of(node, i, block)));
        }
      }
      const TensorId output = node.outputs[0];
      const auto [start, counts] = box_of(graph_[output].shape, block);
      if (n == attention_.nodes.back()) {
        all.push_back(&outer.emplace_back(
            context_.stand_in(output, counts, context_.view(output).box(start, counts))));
      } else {
        inner.push_back(context_.stand_in(output, counts));
      }
    }
    for (StandIn& stand_in : inner) all.push_back(&stand_in);
    {
      Narrowing narrowing(context_);
      for (StandIn* stand_in : all) narrowing.place(*stand_in);
      for (const int n : nodes) lower_part(n);
    }
    std::erase_if(inner, [&](const StandIn& stand_in) {
      return context_.readers(stand_in.id).back() <= nodes.back();
    });
  }

  void lower_part(int n) {
    const Node& node = graph_.nodes[n];
    // A drain may have taken it over.
    if (context_.computed(node.outputs[0])) return;
    context_.emitter.set_layer(n);
    lower_(node);
    context_.set_computed(node.outputs[0]);
    context_.end_part();
  }

  Context& context_;
  const Graph& graph_;
  const Attention& attention_;
  const std::function<void(const Node&)>& lower_;
  std::array<std::span<const int>, kStages> stages_;
  std::array<std::optional<StandIn>, kStages> matrices_;
};

}  // namespace

std::int64_t room_for_blocks(const Context& context, const Attention& attention) {
  const Tensor& scores = scores_of(context, attention);
  const std::int64_t block = best_block_bytes(context, attention);
  if (2 * block > element_count(scores.shape) * size_of(scores.type)) return 0;
  return kLiveBlocks * block + key_bytes(context, attention);
}

void lower_in_blocks(Context& context, const Attention& attention,
                     const std::function<void(const Node&)>& lower) {
  BlockPipeline(context, attention, lower).run();
}

}  // namespace takt
